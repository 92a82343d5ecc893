/* SPDX-License-Identifier: MIT */

#include "export/weft-ids.h"

/* Linux hands out no id from here on. */
#define FIRST_INVENTED (1 << 22)

struct _WeftIds
{
  const WeftTrace *trace;
  GHashTable *used;
  gint32 *tids; /* by thread; 0 until one is needed */
  gint32 *pids; /* likewise, and the last is for no process */
  gint32 next;
};

static gint32
use (WeftIds *self, gint64 id, gboolean may_share)
{
  return id > 0 && id <= G_MAXINT32
                 && (g_hash_table_add (self->used, GINT_TO_POINTER (id)) || may_share)
             ? (gint32) id
             : 0;
}

WeftIds *
weft_ids_new (const WeftTrace *trace)
{
  WeftIds *self;

  g_return_val_if_fail (trace != NULL, NULL);

  self = g_new (WeftIds, 1);
  *self = (WeftIds){ trace, g_hash_table_new (NULL, NULL),
                     g_new0 (gint32, weft_trace_count_threads (trace)),
                     g_new0 (gint32, weft_trace_count_processes (trace) + 1), FIRST_INVENTED };

  /* Kernels reuse tids, so several threads may keep the same one. */
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    self->tids[thread] = use (self, weft_trace_get_tid (trace, thread),
                              weft_trace_view_thread (trace, thread).length > 1);
  for (WeftProcessId process = 0; process < weft_trace_count_processes (trace); process++)
    self->pids[process] = use (self, weft_trace_get_pid (trace, process), TRUE);
  return self;
}

void
weft_ids_free (WeftIds *self)
{
  g_hash_table_unref (self->used);
  g_free (self->tids);
  g_free (self->pids);
  g_free (self);
}

gint32
weft_ids_take (WeftIds *self, gint32 wanted)
{
  while (use (self, wanted, FALSE) == 0)
    wanted = self->next++;
  return wanted;
}

static gint32
get_or_invent (WeftIds *self, gint32 *id)
{
  return *id != 0 ? *id : (*id = weft_ids_take (self, 0));
}

gint32
weft_ids_get_tid (WeftIds *self, WeftThreadId thread)
{
  return weft_thread_id_is_real (thread) ? get_or_invent (self, &self->tids[thread]) : 0;
}

gint32
weft_ids_get_pid (WeftIds *self, WeftProcessId process)
{
  return get_or_invent (self, &self->pids[MIN (process, weft_trace_count_processes (self->trace))]);
}

gint32
weft_ids_get_thread_pid (WeftIds *self, WeftThreadId thread)
{
  WeftProcessId process = weft_trace_get_thread_process (self->trace, thread);

  return process != WEFT_NO_PROCESS ? weft_ids_get_pid (self, process)
                                    : weft_ids_get_tid (self, thread);
}
