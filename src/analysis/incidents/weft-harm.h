/* SPDX-License-Identifier: MIT */

/* Work that somebody waited for and that was late. The domains find it, each in its own subject,
 * and incidents then explain it. A search is used by one thread at a time. */

#pragma once

#include "analysis/incidents/weft-delay.h"
#include "analysis/markers/weft-markers.h"

#define WEFT_MAX_NORMAL_WORKS 3
/* So many of its siblings before a late one are searched for those. */
#define WEFT_NORMAL_WORK_REACH 64

typedef enum
{
  WEFT_HARM_LATE_FRAME,
  WEFT_HARM_MISSED_PERIOD,
  WEFT_HARM_SLOW_STARTUP,
  WEFT_HARM_LATENCY_SPIKE,
  WEFT_HARM_STALL,
  WEFT_HARM_SYSTEM,
  WEFT_N_HARM_KINDS,
} WeftHarmKind;

/* Where Weft inferred the deadline, only some explanations make the work late. */
typedef enum
{
  WEFT_HARM_ALWAYS,
  WEFT_HARM_IF_AWAKE,       /* it did not merely sleep */
  WEFT_HARM_IF_HELD_UP,     /* nor merely work */
  WEFT_HARM_IF_MOSTLY_IDLE, /* one known cause that is not its own work took half of its time */
} WeftHarmCondition;

/* A frame, a cycle, a start or a wait. */
typedef struct
{
  WeftRange range;
  WeftThreadId thread; /* may be WEFT_NO_THREAD */
  WeftSubject slice;   /* if it is one; then Why follows that slice's threads */
} WeftWork;

typedef struct _WeftHarm WeftHarm;
/* Adds all the time of the work to `delays`, which is of WeftDelay. */
typedef void (*WeftSplitFunc) (const WeftTrace *trace, const WeftHarm *harm, GArray *delays);

struct _WeftHarm
{
  WeftHarmKind kind;
  WeftSeverity severity;
  WeftWork work;
  WeftProcessId process;
  gint64 cost;      /* the time that was lost */
  gint64 allowed;   /* the deadline, or the usual time; may be 0 */
  const char *name; /* of the slice or the package; the trace's, or NULL */
  guint cpu;        /* may be WEFT_NO_CPU */
  /* If it is not 0, a timer on `cpu` was due as the work began, and fired only at this time. */
  gint64 timer_fired;

  /* Like work that was on time, to tell what grew. */
  WeftWork normal[WEFT_MAX_NORMAL_WORKS];
  guint n_normal;

  /* If its time is not 0, this is the cause, and Why is not asked. */
  WeftDelay known_delay;
  WeftSplitFunc split; /* likewise, if it is not NULL */
  /* What the platform blames. It stands for the time that the events leave unexplained. */
  WeftDelayCause blamed;
  WeftHarmCondition needs;
  gboolean stopped_trace; /* a tracer's threshold ended the recording here */
  gboolean is_caught;     /* Weft's flight recorder saved the trace for it */
  gboolean is_gap;        /* in the run of a tracer's thread, and not a late wake-up */
  gboolean was_demoted;   /* its thread had been real-time, and no longer was */
  gboolean is_last;       /* a cycle after which the loop did not go on */
  gboolean is_inferred;   /* no event shows that it was one piece of work */
};

/* A frame, a cycle or a start, late or not. */
typedef struct
{
  WeftHarmKind kind; /* of the harm, if it is late */
  WeftWork work;
  WeftProcessId process;
  const char *name; /* of the package; may be NULL */
  gint64 late;      /* 0 if it was in time */
} WeftJudgedWork;

struct _WeftHarmSearch
{
  WeftTrace *trace;
  WeftMarkers *markers;

  gint64 budget;
  GCancellable *cancellable;

  GArray *harms;
  GPtrArray *checked; /* phrases such as "154 frames" */
  GHashTable *judged; /* the WeftThreadId of those that are known to have deadlines */
  /* The platform says what its user waits for, so other threads' waits are no harm. */
  gboolean knows_subject;

  GArray *works; /* of WeftJudgedWork; NULL if nobody wants them */

  GPtrArray *gaps;   /* sentences on what could not be checked */
  GPtrArray *quoted; /* the names that those quote */
  gboolean has_unused_deadline;
};

/* Whether the trace was saved because of it. */
static inline int
weft_harm_is_subject (const WeftHarm *self)
{
  return self->stopped_trace || self->is_caught;
}

/* Work that took three periods in all is. */
static inline gboolean
weft_overrun_is_critical (gint64 overrun, gint64 period)
{
  return overrun / 2 >= period;
}

/* With its process and CPU filled in, and the work's whole time as the cost. */
WeftHarm weft_harm_new (const WeftTrace *trace, WeftHarmKind kind, WeftWork work);
WeftWork weft_work_of_slice (const WeftTrace *trace, const WeftSpan *slice);
/* NULL if no thread is known, or on a cancel. Reads the file, so it may block. */
WeftWhy *weft_work_explain (const WeftWork *self, WeftTrace *trace, GCancellable *cancellable);

/* Appends a WeftFlamePart for each thread that did some of the work. */
void weft_work_add_flame_parts (const WeftWork *self, const WeftTrace *trace, double scale,
                                GArray *flame_parts);

/* Drops it if events were lost meanwhile. */
void weft_harm_search_add (WeftHarmSearch *self, const WeftHarm *harm);
static inline void
weft_harm_search_count (const WeftHarmSearch *self, const WeftJudgedWork *work)
{
  if (self->works != NULL)
    g_array_append_vals (self->works, work, 1);
}

/* A name as a phrase may quote it. A shared report must tell it from Weft's own words. The search
 * owns the result. */
const char *weft_harm_search_quote (WeftHarmSearch *self, const char *name);
/* Takes `phrase`. */
void weft_harm_search_add_checked (WeftHarmSearch *self, char *phrase);
/* Says that the user's deadline for `name` had nothing to judge. */
void weft_harm_search_add_unused_deadline (WeftHarmSearch *self, const char *name);
/* NULL if the user has set none for this thread. */
const WeftDeadline *weft_harm_search_find_deadline (const WeftHarmSearch *self,
                                                    WeftThreadId thread);

/* The word in tables, which scripts rely on. */
const char *weft_harm_kind_get_name (WeftHarmKind kind);
