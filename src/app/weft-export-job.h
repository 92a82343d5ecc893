/* SPDX-License-Identifier: MIT */

/* One export of a trace: what was asked for, and the work of writing it off the main thread.
 *
 * Main thread only. The job holds its own references. The caller frees what is returned. */

#pragma once

#include "export/weft-conversion.h"
#include "timeline/weft-view.h"

/* It is a g_atomic_rc_box, and owns all that it points to. */
typedef struct
{
  WeftConversion conversion;
  WeftFilter filter;
  GFile *input;
  /* If names are replaced, these say who is involved. Otherwise `rows` is NULL. */
  WeftView view;
  WeftRowOptions *rows;
  const WeftIncident *incident;
} WeftExportJob;

/* For the whole of `trace`, which was read from `input`. `markers` may be NULL. */
WeftExportJob *weft_export_job_new (WeftTrace *trace, WeftMarkers *markers, GFile *input);
void weft_export_job_unref (WeftExportJob *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftExportJob, weft_export_job_unref)

/* Has it replace the names of the processes that the selection does not involve, and leave out the
 * markers, whose texts have the real names. `incident` is of the view's, and may be NULL. */
void weft_export_job_replace_names (WeftExportJob *self, const WeftView *view,
                                    const WeftRowOptions *rows, const WeftIncident *incident);

/* "trace.dat.zst" gives "trace.json". It is never the input's own name. */
char *weft_export_job_suggest_name (const WeftExportJob *self);

void weft_export_job_run_async (WeftExportJob *self, GFile *file, GAsyncReadyCallback callback,
                                gpointer data);
/* Gives what the user is to be told, which is more than a line if `has_caveat` is set. */
char *weft_export_job_run_finish (GAsyncResult *result, gboolean *has_caveat, GError **error);
