/* SPDX-License-Identifier: MIT */

#include "analysis/markers/weft-markers.h"

#include "analysis/markers/weft-marker-search.h"
#include "base/weft-cancel.h"
#include "base/weft-error.h"
#include "base/weft-parallel.h"
#include "model/weft-task.h"

#include <glib/gi18n.h>

/* Sums up a stretch of markers. */
typedef struct
{
  gint64 end;
  const WeftMarker *worst;
} Node;

/* The markers of one kind. */
typedef struct
{
  const WeftMarkerKind *kind;
  GArray *markers; /* in order */
  Node *nodes;     /* a binary tree; the node for markers `low` to `high` is at the middle index */
  GStringChunk *texts;
  char *caveat;
  gboolean lacks_subject;
  gboolean has_applied_rule;
  GError *error;
} Layer;

struct _WeftMarkers
{
  guint serial;
  WeftTrace *trace;
  gboolean are_early;
  WeftMarkerOptions *options;
  Layer **layers; /* a list, in the order of the registry */
};

typedef struct
{
  const Layer *layer;
  WeftRange range;
  gint64 resolution;
  WeftMarkerFunc func;
  gpointer data;
} Query;

static const WeftMarker *
get_marker (const Layer *self, guint index)
{
  return &g_array_index (self->markers, WeftMarker, index);
}

static Node
get_node (const Layer *self, guint low, guint high)
{
  return high - low > 1 ? self->nodes[low + (high - low) / 2]
                        : (Node){ get_marker (self, low)->range.end, get_marker (self, low) };
}

static Node
build_nodes (Layer *self, guint low, guint high)
{
  guint middle = low + (high - low) / 2;
  Node left, right;

  if (high - low == 1)
    return get_node (self, low, high);
  left = build_nodes (self, low, middle);
  right = build_nodes (self, middle, high);
  return self->nodes[middle] =
             (Node){ MAX (left.end, right.end),
                     weft_marker_is_worse (right.worst, left.worst) ? right.worst : left.worst };
}

static Layer *
layer_find (WeftMarkers *markers, const WeftMarkerKind *kind, GCancellable *cancellable)
{
  WeftMarkerSearch search = { markers->trace,
                              markers->options,
                              weft_marker_options_get_budget (
                                  markers->options, weft_trace_get_clock (markers->trace)),
                              cancellable,
                              kind,
                              g_array_new (FALSE, FALSE, sizeof (WeftMarker)),
                              g_string_chunk_new (256) };
  Layer *self = g_atomic_rc_box_new (Layer);

  if (kind->find != NULL)
    kind->find (&search);
  g_array_sort (search.found, (GCompareFunc) weft_marker_compare);
  *self =
      (Layer){ kind,          search.found,         g_new (Node, search.found->len), search.texts,
               search.caveat, search.lacks_subject, search.has_applied_rule,         search.error };
  if (search.found->len > 0)
    build_nodes (self, 0, search.found->len);
  return self;
}

static void
layer_clear (gpointer data)
{
  Layer *self = data;

  g_array_unref (self->markers);
  g_free (self->nodes);
  g_string_chunk_free (self->texts);
  g_free (self->caveat);
  g_clear_error (&self->error);
}

typedef struct
{
  WeftMarkers *markers;
  GCancellable *cancellable;
} Finding;

static void
find_missing_cb (guint index, gpointer data)
{
  const Finding *self = data;
  WEFT_CANCEL_SCOPE (self->cancellable);

  if (self->markers->layers[index] == NULL)
    self->markers->layers[index] =
        layer_find (self->markers, weft_registry.marker_kinds[index], self->cancellable);
}

WeftMarkers *
weft_markers_find (WeftTrace *trace, WeftMarkerOptions *options, const WeftMarkers *earlier,
                   GCancellable *cancellable)
{
  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (options != NULL, NULL);

  static _Atomic guint last_serial;
  g_autoptr (WeftMarkers) self = g_atomic_rc_box_new0 (WeftMarkers);
  guint n_kinds = weft_list_length (weft_registry.marker_kinds);
  gboolean reuses = earlier != NULL && earlier->trace == trace && !earlier->are_early;
  WeftMarkerFlags changed = reuses ? weft_marker_options_diff (earlier->options, options) : 0;

  self->serial = ++last_serial;
  self->trace = weft_trace_ref (trace);
  self->are_early = weft_trace_get_fingerprint (trace) == NULL;
  self->options = options;
  self->layers = g_new0 (Layer *, n_kinds + 1);
  for (guint i = 0; reuses && i < n_kinds; i++)
    if (!(earlier->layers[i]->kind->flags & changed))
      self->layers[i] = g_atomic_rc_box_acquire (earlier->layers[i]);
  weft_parallel_for (n_kinds, find_missing_cb, &(Finding){ self, cancellable });
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

WeftMarkers *
weft_markers_ref (WeftMarkers *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftMarkers *self = data;

  WEFT_FOREACH (layer, self->layers)
    g_atomic_rc_box_release_full (layer, layer_clear);
  g_free (self->layers);
  weft_marker_options_free (self->options);
  weft_trace_unref (self->trace);
}

void
weft_markers_unref (WeftMarkers *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

guint
weft_markers_get_serial (const WeftMarkers *self)
{
  return self->serial;
}

WeftTrace *
weft_markers_get_trace (const WeftMarkers *self)
{
  return self->trace;
}

const WeftMarkerOptions *
weft_markers_get_options (const WeftMarkers *self)
{
  return self->options;
}

gboolean
weft_markers_are_early (const WeftMarkers *self)
{
  return self->are_early;
}

static void
add_line (GString *lines, const char *line)
{
  if (line != NULL)
    g_string_append_printf (lines, "%s%s", lines->len > 0 ? "\n" : "", line);
}

char *
weft_markers_dup_caveats (const WeftMarkers *self)
{
  GString *lines;

  g_return_val_if_fail (self != NULL, NULL);

  lines = g_string_new (NULL);
  if (self->are_early)
    add_line (lines, _ ("Only the part that was loaded has been judged so far"));
  if (weft_trace_is_partial (self->trace))
    add_line (lines, _ ("The trace could be read only in part, and the rest is not judged"));
  add_line (lines, weft_trace_get_caveat (self->trace));
  if (weft_marker_options_get_budget (self->options, weft_trace_get_clock (self->trace)) == 0)
    add_line (lines,
              _ ("This trace counts ticks, so waits are judged only against a budget in ticks"));
  if (weft_trace_has_problem (self->trace, WEFT_PROBLEM_SHIFTED_STATES))
    add_line (lines, _ ("This kernel prints the wrong state letters, so no wait is judged"));
  else if (weft_trace_count_losses (self->trace) > 0)
    add_line (lines, _ ("No wait is judged while a CPU was not being recorded"));
  WEFT_FOREACH (layer, self->layers)
    add_line (lines, layer->caveat);
  return g_string_free (lines, lines->len == 0);
}

gboolean
weft_markers_check_rules (const WeftMarkers *self, GError **error)
{
  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  WEFT_FOREACH (layer, self->layers)
    if (layer->error != NULL)
      return weft_propagate_if_error (g_error_copy (layer->error), error);
  return TRUE;
}

gboolean
weft_markers_could_judge (const WeftMarkers *self)
{
  gboolean has_applied_rule = FALSE;

  g_return_val_if_fail (self != NULL, FALSE);

  WEFT_FOREACH (layer, self->layers)
    {
      if (layer->lacks_subject)
        return FALSE;
      has_applied_rule |= layer->has_applied_rule;
    }
  return has_applied_rule || self->options->frames != NULL
         || ((weft_trace_has_runs (self->trace) || weft_trace_has_tasks (self->trace))
             && !weft_trace_has_problem (self->trace, WEFT_PROBLEM_SHIFTED_STATES)
             && weft_marker_options_get_budget (self->options, weft_trace_get_clock (self->trace))
                    > 0);
}

static void
query_nodes (const Query *self, guint low, guint high)
{
  Node node = get_node (self->layer, low, high);
  WeftRange starts = { get_marker (self->layer, low)->range.start,
                       get_marker (self->layer, high - 1)->range.start };

  if (node.end < self->range.start || starts.start > self->range.end)
    return;
  /* The worst marker may replace the others only if it covers as much time as they do. */
  if (high - low == 1
      || (weft_range_length (starts) <= self->resolution
          && node.end - node.worst->range.end <= self->resolution
          && node.worst->range.end >= self->range.start
          && node.worst->range.start <= self->range.end))
    self->func (node.worst, self->data);
  else
    {
      query_nodes (self, low, low + (high - low) / 2);
      query_nodes (self, low + (high - low) / 2, high);
    }
}

void
weft_markers_query (const WeftMarkers *self, WeftMarkerKinds kinds, WeftRange range,
                    gint64 resolution, WeftMarkerFunc func, gpointer data)
{
  if (self == NULL)
    return;

  WEFT_FOREACH (layer, self->layers)
    if (!weft_marker_kinds_have (kinds, layer->kind))
      continue;
    else if (layer->kind->query != NULL)
      layer->kind->query (self, range, resolution, func, data);
    else if (layer->markers->len > 0)
      query_nodes (&(Query){ layer, range, resolution, func, data }, 0, layer->markers->len);
}

/* How many markers come before `marker`, or with a `bias` of 1 do not come after it. */
static guint
count_before (const Layer *self, const WeftMarker *marker, int bias)
{
  guint low = 0;

  for (guint high = self->markers->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (weft_marker_compare (get_marker (self, middle), marker) < bias)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

gboolean
weft_markers_step (const WeftMarkers *self, WeftMarkerKinds kinds, const WeftMarker *from, int step,
                   WeftMarker *found)
{
  const WeftMarker *best = NULL;

  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (from != NULL, FALSE);
  g_return_val_if_fail (step >= -1 && step <= 1, FALSE);
  g_return_val_if_fail (found != NULL, FALSE);

  WEFT_FOREACH (layer, self->layers)
    {
      guint index = count_before (layer, from, step > 0) - (step < 0);
      const WeftMarker *next =
          weft_marker_kinds_have (kinds, layer->kind) && index < layer->markers->len
              ? get_marker (layer, index)
              : NULL;

      if (next != NULL
          && (step == 0 ? weft_marker_compare (next, from) == 0
                        : best == NULL || weft_marker_compare (best, next) * step > 0))
        best = next;
    }
  if (best != NULL)
    *found = *best;
  return best != NULL;
}
