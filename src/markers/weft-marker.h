/* SPDX-License-Identifier: MIT */

/* A stretch of a trace that deserves a look: a finding, a deadline or a note. */

#pragma once

#include "model/weft-span.h"

/* The names of these, and of the severities, are a promise to scripts. */
typedef enum
{
  WEFT_MARKER_WAKEUP_LATENCY,
  WEFT_MARKER_STARVATION,
  WEFT_MARKER_PRIORITY_INVERSION,
  WEFT_MARKER_IO_WAIT,
  WEFT_MARKER_BLOCKED,
  WEFT_MARKER_IDLE_WHILE_WAITING,
  WEFT_MARKER_INTERRUPT_STORM,
  WEFT_MARKER_MIGRATION_CHURN,
  WEFT_MARKER_TASK_LATENCY,
  WEFT_MARKER_TASK_STUCK,
  WEFT_MARKER_LATE_FRAME,
  WEFT_MARKER_LOST_EVENTS,
  WEFT_MARKER_VSYNC,
  WEFT_MARKER_PERIOD,
  WEFT_MARKER_RULE,
  WEFT_MARKER_BOOKMARK,
  WEFT_N_MARKER_KINDS,
} WeftMarkerKind;

/* A bit for each kind. */
typedef guint32 WeftMarkerKinds;
#define WEFT_KIND(kind) (1U << (kind))
#define WEFT_ALL_KINDS (WEFT_KIND (WEFT_N_MARKER_KINDS) - 1)
/* Those that are drawn as lines through all rows. */
#define WEFT_GRID_KINDS (WEFT_KIND (WEFT_MARKER_VSYNC) | WEFT_KIND (WEFT_MARKER_PERIOD))

/* Those that come from the user's notes. */
#define WEFT_NOTE_KINDS (WEFT_KIND (WEFT_MARKER_RULE) | WEFT_KIND (WEFT_MARKER_BOOKMARK))

/* Those that the `markers` table folds. */
#define WEFT_FOLDED_KINDS (WEFT_KIND (WEFT_MARKER_LATE_FRAME) - 1)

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

/* Its texts live as long as the markers that it came from. */
typedef struct
{
  WeftRange range;
  gint64 cost;
  const char *detail;  /* what its source needs for the sentence; may be NULL */
  const char *note_id; /* of the bookmark or the rule; else NULL */
  WeftThreadId victim; /* each of the three may be WEFT_NO_THREAD */
  WeftThreadId culprit;
  WeftThreadId go_between;
  guint32 amount; /* interrupts, migrations, lost events or waiting threads */
  guint16 cpu;    /* may be WEFT_NO_CPU */
  guint8 kind;
  guint8 severity;
  guint8 hue;
  guint8 is_open : 1;   /* it goes on past the end of the trace */
  guint8 is_shared : 1; /* the culprit had less than half of the time */
  guint8 is_unsure : 1; /* the waker may be a thread that an interrupt landed on */
} WeftMarker;

static inline WeftMarker
weft_marker_over (WeftRange range)
{
  return (WeftMarker){ range,
                       weft_range_length (range),
                       .victim = WEFT_NO_THREAD,
                       .culprit = WEFT_NO_THREAD,
                       .go_between = WEFT_NO_THREAD,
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

/* By time, and then by whatever tells two apart. 0 for one marker, also from two searches. */
int weft_marker_compare (const WeftMarker *a, const WeftMarker *b);

/* Plain text: "render was ready for 23.0 ms while audio held CPU 2". */
char *weft_marker_dup_sentence (const WeftMarker *self, const WeftTrace *trace);
/* "Slow wake-up · 23.0 ms", or a note's own words. */
char *weft_marker_dup_label (const WeftMarker *self, const WeftTrace *trace);

const char *weft_marker_kind_get_name (WeftMarkerKind kind);
const char *weft_marker_kind_get_title (WeftMarkerKind kind);
const char *weft_severity_get_name (WeftSeverity severity);
const char *weft_severity_get_title (WeftSeverity severity);
const char *weft_hue_get_name (WeftHue hue);
