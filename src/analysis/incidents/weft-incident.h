/* SPDX-License-Identifier: MIT */

/* One story: what was late, what held it up, and who else it touched. Any thread may read one. */

#pragma once

#include "analysis/flame/weft-hot-functions.h"
#include "analysis/incidents/weft-harm.h"
#include "analysis/weft-load.h"

typedef struct _WeftIncident WeftIncident;
struct _WeftIncident
{
  WeftHarm harm;   /* the worst of its repeats, with the severity of the story */
  WeftDelay delay; /* what held most of the lost time */
  char *slice;     /* that the held-up thread was in meanwhile; may be NULL */
  WeftWhy *why;    /* of the worst; may be NULL */
  /* From stacks, where the trace has them. Any of the names may be NULL. */
  WeftHotFunction hot; /* what ran: in the held-up thread, or in one that would not yield */
  char *blocked_in;    /* where the held-up thread slept */
  char *waited_in;     /* where the victim slept, if that is another thread */
  /* By cause, how much longer the worst took than normal work does. */
  gint64 lost[WEFT_N_DELAY_CAUSES];

  /* If many threads held it up and hardly a CPU was idle. Else `busy` is 0. */
  WeftLoad load;

  guint count;
  gint64 cost; /* of all its repeats */
  GPtrArray
      *repeats; /* of WeftIncident: the others of its victim, cause and culprit, worst first */
  GPtrArray *effects; /* of WeftIncident: what else the same trouble did, worst first */
};

/* Explains one harm. NULL if that shows it to be none, or on a cancel. It may block. */
WeftIncident *weft_incident_new (WeftTrace *trace, const WeftHarm *harm, GCancellable *cancellable);
/* Fills in `load`. This is slow, so it is only for those that are told. */
void weft_incident_measure_load (WeftIncident *self, const WeftTrace *trace);
void weft_incident_free (WeftIncident *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftIncident, weft_incident_free)
