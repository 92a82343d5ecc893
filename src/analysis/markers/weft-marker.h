/* SPDX-License-Identifier: MIT */

/* A stretch of a trace that deserves a look: a finding, a deadline or a note.
 *
 * Any thread. Arguments are borrowed. The caller frees what "dup" functions return; other
 * strings are borrowed. */

#pragma once

#include "model/weft-span.h"

/* The most that are kept of one kind. */
#define WEFT_MAX_MARKERS 1000000

/* What the markers of a kind depend on, and how they are shown. */
typedef enum
{
  WEFT_MARKERS_USE_BUDGET = 1 << 0, /* the repeats of one cause are folded into one finding */
  WEFT_MARKERS_USE_FRAMES = 1 << 1,
  WEFT_MARKERS_USE_GRID = 1 << 2,
  WEFT_MARKERS_USE_RULES = 1 << 3,
  WEFT_MARKERS_USE_BOOKMARKS = 1 << 4,
  WEFT_MARKERS_ARE_LINES = 1 << 5, /* drawn as lines through all rows; not listed as findings */
  WEFT_MARKERS_FOLD_IN_SIDEBAR = 1 << 6,
  WEFT_MARKERS_USE_DEADLINES = 1 << 7, /* the user's, on which incidents depend */

  WEFT_MARKERS_FROM_NOTES = WEFT_MARKERS_USE_RULES | WEFT_MARKERS_USE_BOOKMARKS,
} WeftMarkerFlags;

/* Events that a recorder may or may not have been asked for. */
typedef enum
{
  WEFT_EVIDENCE_WAKEUPS = 1 << 0,
  WEFT_EVIDENCE_END_STATES = 1 << 1,
  WEFT_EVIDENCE_INTERRUPTS = 1 << 2,
  WEFT_EVIDENCE_BLOCKED_REASONS = 1 << 3,

  WEFT_EVIDENCE_OF_WAITS = WEFT_EVIDENCE_WAKEUPS | WEFT_EVIDENCE_END_STATES,
} WeftEvidence;

/* A choice among the kinds. All zeros is all of them. */
typedef struct
{
  const WeftMarkerKind *only;
  WeftMarkerFlags with_any;
  WeftMarkerFlags without;
  const char *hidden; /* names, separated by spaces; interned, and NULL for none */
} WeftMarkerKinds;

#define WEFT_ALL_KINDS ((WeftMarkerKinds){ 0 })
#define WEFT_KIND(kind) ((WeftMarkerKinds){ .only = (kind) })

gboolean weft_marker_kinds_have (WeftMarkerKinds self, const WeftMarkerKind *kind);

/* Scripts depend on the names of the severities, so they must not change. */
typedef enum
{
  WEFT_SEVERITY_INFO,
  WEFT_SEVERITY_WARNING,
  WEFT_SEVERITY_CRITICAL,
  WEFT_N_SEVERITIES,
} WeftSeverity;

typedef enum
{
  WEFT_SCOPE_TRACE,
  WEFT_SCOPE_CPU,
  WEFT_SCOPE_THREAD,
} WeftMarkerScope;

/* Of bookmarks and rules. */
typedef enum
{
  WEFT_HUE_BLUE,
  WEFT_HUE_GREEN,
  WEFT_HUE_YELLOW,
  WEFT_HUE_ORANGE,
  WEFT_HUE_RED,
  WEFT_HUE_PURPLE,
  WEFT_N_HUES,
} WeftHue;

/* The strings belong to the WeftMarkers that the marker came from. */
typedef struct
{
  WeftRange range;
  gint64 cost;
  const WeftMarkerKind *kind;
  const char *detail;  /* extra text for the kind's describe(); may be NULL */
  const char *note_id; /* of the bookmark or the rule; else NULL */
  WeftThreadId victim; /* each of the three may be WEFT_NO_THREAD */
  WeftThreadId culprit;
  WeftThreadId intermediary;
  guint32 amount; /* interrupts, migrations, lost events or waiting threads */
  guint16 cpu;    /* may be WEFT_NO_CPU */

  guint8 severity;
  guint8 hue;
  guint8 is_open : 1;   /* it goes on past the end of the trace */
  guint8 is_shared : 1; /* the culprit had less than half of the time */
  guint8 is_unsure : 1; /* the waker may be a thread that an interrupt landed on */
} WeftMarker;

/* `marker` may not outlive the call. */
typedef void (*WeftMarkerFunc) (const WeftMarker *marker, gpointer data);

typedef struct _WeftMarkers WeftMarkers;
typedef struct _WeftMarkerSearch WeftMarkerSearch;

/* A marker's fields as printable strings, for describe(). */
typedef struct
{
  const WeftTrace *trace;
  const char *victim;
  const char *culprit;
  const char *duration;
  const char *detail;
} WeftMarkerStrings;

/* Each domain lists its kinds of marker. The functions may be called on any thread: see
 * weft-marker-search.h. */
struct _WeftMarkerKind
{
  const char *name;  /* stable: scripts depend on it */
  const char *title; /* untranslated */
  /* Set exactly one: find() collects all markers in advance, and query() generates those of a
   * range on demand. */
  void (*find) (WeftMarkerSearch *search);
  void (*query) (const WeftMarkers *markers, WeftRange range, gint64 resolution,
                 WeftMarkerFunc func, gpointer data);
  /* NULL if the detail is the sentence. */
  char *(*describe) (const WeftMarker *marker, const WeftMarkerStrings *words);
  WeftMarkerFlags flags;
  WeftEvidence needs; /* traces are compared by this kind only if both have it, or neither */
  /* Untranslated. For a kind whose title claims more than is known of some markers; else NULL. */
  const char *(*get_title) (const WeftMarker *marker);
};

const char *weft_marker_get_title (const WeftMarker *self);

static inline WeftMarker
weft_marker_over (WeftRange range)
{
  return (WeftMarker){ range,
                       weft_range_length (range),
                       .victim = WEFT_NO_THREAD,
                       .culprit = WEFT_NO_THREAD,
                       .intermediary = WEFT_NO_THREAD,
                       .cpu = WEFT_NO_CPU };
}

static inline WeftMarkerScope
weft_marker_get_scope (const WeftMarker *self)
{
  if (self->victim != WEFT_NO_THREAD)
    return WEFT_SCOPE_THREAD;
  return self->cpu != WEFT_NO_CPU ? WEFT_SCOPE_CPU : WEFT_SCOPE_TRACE;
}

/* The victim's track, or else the CPU's. FALSE if its scope is the trace. */
gboolean weft_marker_get_track (const WeftMarker *self, WeftTrackId *track);

/* Warnings come before what is only information, and within each the costlier first. */
static inline gboolean
weft_marker_is_worse (const WeftMarker *a, const WeftMarker *b)
{
  gboolean a_warns = a->severity > WEFT_SEVERITY_INFO, b_warns = b->severity > WEFT_SEVERITY_INFO;

  return a_warns != b_warns ? a_warns : a->cost > b->cost;
}

/* Orders by start time, then by the other fields. Returns 0 for the same marker, even if two
 * searches found it. */
int weft_marker_compare (const WeftMarker *a, const WeftMarker *b);

/* Plain text: "render was ready for 23.0 ms while audio held CPU 2". */
char *weft_marker_dup_sentence (const WeftMarker *self, const WeftTrace *trace);
/* "Slow wake-up · 23.0 ms", or a note's own words. */
char *weft_marker_dup_label (const WeftMarker *self, const WeftTrace *trace);

/* NULL if there is none of that name. */
const WeftMarkerKind *weft_marker_kind_find (const char *name);
/* Its place in the registry. */
guint weft_marker_kind_get_index (const WeftMarkerKind *kind);
const char *weft_marker_kind_get_title (const WeftMarkerKind *kind);
const char *weft_severity_get_name (WeftSeverity severity);
const char *weft_severity_get_title (WeftSeverity severity);
const char *weft_hue_get_name (WeftHue hue);
