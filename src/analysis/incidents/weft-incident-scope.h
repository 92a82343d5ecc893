/* SPDX-License-Identifier: MIT */

/* Which incidents the user wants to hear of. Any thread may call these.
 *
 * A scope is a list of terms such as "mute-cause:io", which the notes and the settings store as
 * they are. Terms go by names and not by ids, so that they hold for the next recording too. */

#pragma once

#include "analysis/incidents/weft-incidents.h"

typedef enum
{
  WEFT_FOCUS_PROCESS,
  WEFT_FOCUS_THREAD,
  WEFT_MUTE_THREAD,
  WEFT_MUTE_CAUSE,
  WEFT_N_TERM_KINDS,
} WeftTermKind;

/* `id` is a WeftProcessId, a WeftThreadId or a WeftDelayCause. NULL if it stands for none. */
char *weft_term_new (WeftTermKind kind, const WeftTrace *trace, guint32 id);
/* WEFT_N_TERM_KINDS if it is no term. `name` may be NULL, and is set to a part of `term`. */
WeftTermKind weft_term_parse (const char *term, const char **name);
/* The name in a term, as people read it. */
char *weft_term_dup_subject (const char *term);
/* FALSE for a process or a thread that the trace lacks. Such a term has no effect. */
gboolean weft_term_applies (const char *term, const WeftTrace *trace);

/* The entries within a scope. Do not change it once it is shared. */
typedef struct
{
  WeftIncidents *incidents;
  GPtrArray *entries; /* of WeftIncident, worst first until they are grouped */
  guint n_hidden;
} WeftScopedIncidents;

WeftScopedIncidents *weft_scoped_incidents_new (WeftIncidents *incidents, const char *const *terms);
WeftScopedIncidents *weft_scoped_incidents_ref (WeftScopedIncidents *self);
void weft_scoped_incidents_unref (WeftScopedIncidents *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftScopedIncidents, weft_scoped_incidents_unref)

/* Keeps each process's entries together. Processes are in the order of their worst entries. */
void weft_scoped_incidents_group (WeftScopedIncidents *self);
