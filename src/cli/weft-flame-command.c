/* SPDX-License-Identifier: MIT */

/* weft-cli flame, and weft-cli functions. */

#include "analysis/incidents/weft-late-work.h"
#include "cli/weft-command.h"
#include "export/weft-folded.h"
#include "query/weft-function-model.h"
#include "timeline/weft-flame-svg.h"

#include <glib/gi18n.h>

typedef struct
{
  const WeftRequest *request;
  WeftFlame *flame;
} Picture;

static gboolean
is_folded (const WeftRequest *request)
{
  return request->type != NULL ? g_str_equal (request->type, "folded")
                               : g_str_has_suffix (request->output, ".folded");
}

gboolean
weft_flame_arguments_check (const WeftRequest *request, GError **error)
{
  if (request->flame.late && request->before != NULL)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Give --late or --before, and not both"));
  if (!(request->command.options & WEFT_TAKES_FLAME_FILE))
    return TRUE;
  if (request->output == NULL)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Name the flame graph with -o OUT.svg"));
  return is_folded (request)
         || (request->type != NULL
                 ? g_str_equal (request->type, "svg")
                 : g_str_has_suffix (request->output, ".svg") || g_str_equal (request->output, "-")
                       || g_str_has_prefix (request->output, "/dev/"))
         || weft_fail (error, WEFT_ERROR_USAGE,
                       _ ("A flame graph is svg or folded. End its name so, or use --as"));
}

static WeftFlame *
compare_late_work (const WeftRequest *request, WeftFlameStacks stacks, GError **error)
{
  g_auto (GStrv) terms = NULL;
  g_autoptr (WeftMarkers) markers = weft_request_find_incident_markers (request, &terms, error);
  g_autoptr (WeftIncidents) incidents =
      markers != NULL ? weft_incidents_find (markers, NULL) : NULL;
  g_auto (WeftLateWork) work = { 0 };
  g_autofree char *outline = NULL;

  if (incidents == NULL || !weft_late_work_init (&work, incidents, &request->filter, error))
    return NULL;
  outline = weft_late_work_dup_outline (&work);
  weft_print_stderr (outline);
  return weft_flame_new (&(WeftFlameSource){ request->trace, .parts = work.late },
                         &(WeftFlameSource){ request->trace, .parts = work.normal }, stacks,
                         request->event, NULL, error);
}

static WeftFlame *
compare_traces (const WeftRequest *request, WeftFlameStacks stacks, GError **error)
{
  WeftDocument *before = weft_request_load (request, request->before, error);
  WeftFlameSource after = { request->trace, &request->filter };
  g_auto (WeftFilter) filter = WEFT_FILTER_ALL;

  if (before == NULL)
    return NULL;
  filter =
      weft_filter_match_names (&request->filter, request->trace, weft_document_get_trace (before));
  return weft_flame_new (&after, &(WeftFlameSource){ weft_document_get_trace (before), &filter },
                         stacks, request->event, NULL, error);
}

static WeftFlame *
make_flame (const WeftRequest *request, GError **error)
{
  WeftFlameStacks stacks = request->flame.off_cpu ? WEFT_FLAME_OFF_CPU : WEFT_FLAME_ALL_TIME;

  if (!weft_request_check_filter (request, error))
    return NULL;
  if (request->flame.late && weft_trace_has_flame (request->trace))
    return compare_late_work (request, stacks, error);
  if (request->before != NULL)
    return compare_traces (request, request->flame.off_cpu ? stacks : WEFT_FLAME_ON_CPU, error);
  return weft_flame_new (&(WeftFlameSource){ request->trace, &request->filter }, NULL,
                         request->flame.off_cpu ? stacks : WEFT_FLAME_ON_CPU, request->event, NULL,
                         error);
}

static gboolean
write_picture (FILE *out, gpointer data, GError **error)
{
  const Picture *picture = data;
  const WeftRequest *request = picture->request;
  g_autofree char *title = weft_document_dup_title (request->document);

  if (is_folded (request))
    weft_flame_write_folded (picture->flame, out);
  else
    weft_flame_write_svg (picture->flame, WEFT_ROOT_NODE, title, request->width,
                          request->dark ? WEFT_STYLE_DARK : 0, out);
  return TRUE;
}

gboolean
weft_run_flame (const WeftRequest *request, GError **error)
{
  g_autoptr (WeftFlame) flame = make_flame (request, error);

  if (flame == NULL)
    return FALSE;
  if (weft_call_tree_get_node (flame->tree, WEFT_ROOT_NODE)->weight.total == 0)
    weft_print_stderr (_ ("There are no such stacks in that part of the trace"));
  return weft_request_write (request, write_picture, &(Picture){ request, flame }, error);
}

gboolean
weft_run_functions (const WeftRequest *request, GError **error)
{
  g_autoptr (WeftFlame) flame = make_flame (request, error);
  g_autoptr (WeftTableModel) model = flame != NULL ? weft_function_model_new (flame, NULL) : NULL;

  return model != NULL && weft_print_table (request, &model->table, error);
}
