/* SPDX-License-Identifier: MIT */

/* The object: its properties, its signals and its load. */

#include "analysis/weft-facts.h"
#include "document/weft-document-private.h"

#include <glib/gi18n.h>

enum
{
  PROP_0,
  PROP_FILE,
  PROP_TRACE,
  PROP_LOADING,
  PROP_PROGRESS,
  PROP_FINDINGS,
  PROP_SEARCH,
  PROP_ORDER,
  PROP_HIDE_SLICES,
  PROP_HIDE_EMPTY,
  PROP_MERGE_NAMES,
  PROP_SUM_PROCESSES,
  PROP_SPLIT_INTERRUPTS,
  PROP_NEST_QUEUES,
  PROP_BAR_HEIGHT,
  PROP_DEFAULT_BUDGET,
  PROP_COMMON_TERMS,
  N_PROPS,
};

enum
{
  LOAD_CHANGED,
  VIEW_CHANGED,
  RANGE_CHANGED,
  SELECTION_CHANGED,
  SUBSET_CHANGED,
  MARKERS_CHANGED,
  PIN_TOGGLED,
  STEP_FAILED,
  NOTICE,
  N_SIGNALS,
};

G_DEFINE_FINAL_TYPE (WeftDocument, weft_document, G_TYPE_OBJECT)

static GParamSpec *properties[N_PROPS];
static guint signals[N_SIGNALS];

WeftDocument *
weft_document_new (void)
{
  return g_object_new (WEFT_TYPE_DOCUMENT, NULL);
}

void
weft_document_send_notice (WeftDocument *self, const WeftNotice *notice)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));
  g_return_if_fail (notice != NULL && notice->text != NULL);

  g_signal_emit (self, signals[NOTICE], 0, notice);
}

void
weft_document_notice (WeftDocument *self, const char *text)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  weft_document_send_notice (self, &(WeftNotice){ text });
}

void
weft_document_report (WeftDocument *self, const char *text, const GError *error)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  weft_document_send_notice (self, &(WeftNotice){ text, error });
}

void
weft_document_view_changed (WeftDocument *self)
{
  WeftRange range;

  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  if (self->view.trace == NULL)
    return;
  weft_document_update_view_actions (self);
  g_signal_emit (self, signals[VIEW_CHANGED], 0);

  range = weft_view_get_range (&self->view);
  if (range.start != self->announced_range.start || range.end != self->announced_range.end)
    {
      self->announced_range = range;
      if (weft_row_options_follow_view (self->rows.options))
        weft_document_queue_rows (self);
      g_signal_emit (self, signals[RANGE_CHANGED], 0);
    }
}

void
weft_document_selection_changed (WeftDocument *self)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  weft_document_follow_incident_selection (self);
  weft_document_view_changed (self);
  weft_document_update_marker_actions (self);
  weft_document_update_incident_actions (self);
  weft_document_update_subset (self, WEFT_SUBSET_OF_SELECTION);
  g_signal_emit (self, signals[SELECTION_CHANGED], 0);
}

void
weft_document_markers_changed (WeftDocument *self)
{
  weft_document_update_incidents (self);
  weft_document_update_incident_actions (self);
  weft_document_update_marker_actions (self);
  g_signal_emit (self, signals[MARKERS_CHANGED], 0);
}

static void
set_loaded (WeftDocument *self, WeftTrace *trace)
{
  if (trace == self->loaded && self->search.growing == NULL)
    return;

  /* The early findings stay until those of the whole trace replace them. */
  weft_document_reset_search (self, trace != NULL && trace == self->search.growing);
  weft_document_close_notes (self);
  weft_set_trace (&self->loaded, trace);
  if (trace != NULL)
    {
      weft_document_open_notes (self);
      weft_document_update_subset (self, WEFT_SUBSET_OF_LOAD);
    }
  weft_document_markers_changed (self);
}

void
weft_document_follow_trace (WeftDocument *self)
{
  WeftTrace *trace = weft_document_get_trace (self);

  if (trace == NULL || trace != self->view.trace)
    set_loaded (self, NULL);
  else if (!weft_document_is_loading (self))
    set_loaded (self, trace);
  else if (trace != self->search.growing)
    {
      set_loaded (self, NULL);
      weft_document_search_growing_trace (self, trace);
    }
}

static void
load_changed_cb (WeftDocument *self)
{
  WeftTrace *trace = weft_document_get_trace (self);
  gboolean loading = weft_document_is_loading (self);

  weft_document_follow_trace (self);
  if (trace == NULL || trace != self->rows.trace)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_TRACE]);
  if (trace != NULL)
    weft_document_set_row_trace (self, trace, loading);
  if (trace != NULL && !loading && weft_trace_get_caveat (trace) != NULL)
    weft_document_notice (self, weft_trace_get_caveat (trace));

  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PROGRESS]);
  if (!loading)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_LOADING]);
  /* Last, for a handler may close the document. */
  g_signal_emit (self, signals[LOAD_CHANGED], 0);
}

static void
cache_failed_cb (WeftDocument *self, const GError *error)
{
  weft_document_report (self, _ ("The trace was not cached, so it will be loaded again next time"),
                        error);
}

/* Takes `load`, which may be NULL. */
static void
set_load (WeftDocument *self, WeftLoadTask *load)
{
  if (self->load != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->load, self);
      weft_load_task_cancel (self->load);
      g_object_unref (self->load);
    }
  if ((self->load = load) == NULL)
    return;
  g_signal_connect_swapped (load, "changed", G_CALLBACK (load_changed_cb), self);
  g_signal_connect_swapped (load, "cache-failed", G_CALLBACK (cache_failed_cb), self);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_FILE]);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_LOADING]);
}

void
weft_document_load (WeftDocument *self, GFile *file, const WeftReadOptions *options)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));
  g_return_if_fail (G_IS_FILE (file));

  weft_document_keep_notes_for_reload (self);
  set_load (self, weft_load_task_new (file, options));
  load_changed_cb (self);
}

gboolean
weft_document_load_sync (WeftDocument *self, GFile *file, const WeftLoadOptions *options,
                         gboolean use_cache, GError **error)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (G_IS_FILE (file), FALSE);
  g_return_val_if_fail (self->load == NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  set_load (self, weft_load_task_new_sync (file, options, use_cache));
  if (weft_document_get_error (self) != NULL)
    g_propagate_error (error, g_error_copy (weft_document_get_error (self)));
  weft_set_trace (&self->loaded, weft_document_get_trace (self));
  return self->loaded != NULL;
}

void
weft_document_wait_for_cache (WeftDocument *self)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  while (self->load != NULL && weft_load_task_is_caching (self->load))
    g_main_context_iteration (NULL, TRUE);
}

void
weft_document_cancel (WeftDocument *self)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  if (self->load != NULL)
    weft_load_task_cancel (self->load);
}

GFile *
weft_document_get_file (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->load != NULL ? weft_load_task_get_file (self->load) : NULL;
}

char *
weft_document_dup_title (WeftDocument *self)
{
  GFile *file;
  g_autofree char *uri = NULL;
  g_autofree char *name = NULL;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  file = weft_document_get_file (self);
  uri = file != NULL ? g_file_get_uri (file) : g_strdup ("");
  name = file != NULL ? g_file_get_basename (file) : NULL;

  if (g_str_equal (uri, WEFT_DEMO_URI))
    return g_strdup (_ ("Demo: A Media Player"));
  return g_filename_display_name (name != NULL ? name : uri);
}

WeftTrace *
weft_document_get_trace (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->load != NULL ? weft_load_task_get_trace (self->load) : NULL;
}

WeftTrace *
weft_document_get_loaded_trace (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->loaded;
}

gboolean
weft_document_is_loading (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), FALSE);

  return self->load != NULL && weft_load_task_is_loading (self->load);
}

double
weft_document_get_progress (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), -1);

  return self->load != NULL ? weft_load_task_get_progress (self->load) : -1;
}

const GError *
weft_document_get_error (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->load != NULL ? weft_load_task_get_error (self->load) : NULL;
}

void
weft_document_close (WeftDocument *self)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  set_load (self, NULL);
  weft_document_close_notes (self);
  weft_document_reset_search (self, FALSE);
  weft_refresher_stop (&self->rows.refresher);
  weft_set_trace (&self->rows.trace, NULL);
  weft_set_trace (&self->loaded, NULL);
  weft_view_clear (&self->view);
  weft_set_subset (&self->subset, NULL);
  weft_document_update_view_actions (self);
  weft_document_markers_changed (self);
}

static void
weft_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftDocument *self = WEFT_DOCUMENT (object);
  const WeftRowOptions *options = self->rows.options;

  switch (id)
    {
    case PROP_FILE:
      g_value_set_object (value, weft_document_get_file (self));
      break;
    case PROP_TRACE:
      g_value_set_pointer (value, weft_document_get_trace (self));
      break;
    case PROP_LOADING:
      g_value_set_boolean (value, weft_document_is_loading (self));
      break;
    case PROP_PROGRESS:
      g_value_set_double (value, weft_document_get_progress (self));
      break;
    case PROP_FINDINGS:
      g_value_set_pointer (value, self->search.findings);
      break;
    case PROP_SEARCH:
      g_value_set_string (value, options->search != NULL ? options->search : "");
      break;
    case PROP_ORDER:
      g_value_set_uint (value, options->order);
      break;
    case PROP_HIDE_SLICES:
      g_value_set_boolean (value, options->hide_slices);
      break;
    case PROP_HIDE_EMPTY:
      g_value_set_boolean (value, options->hide_empty);
      break;
    case PROP_MERGE_NAMES:
      g_value_set_boolean (value, options->merge_names);
      break;
    case PROP_SUM_PROCESSES:
      g_value_set_boolean (value, options->sum_processes);
      break;
    case PROP_SPLIT_INTERRUPTS:
      g_value_set_boolean (value, options->split_interrupts);
      break;
    case PROP_NEST_QUEUES:
      g_value_set_boolean (value, options->nest_queues);
      break;
    case PROP_BAR_HEIGHT:
      g_value_set_int (value, options->bar_height);
      break;
    case PROP_DEFAULT_BUDGET:
      g_value_set_int64 (value, self->search.default_budget);
      break;
    case PROP_COMMON_TERMS:
      g_value_set_boxed (value, self->incidents.common_terms);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_document_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WeftDocument *self = WEFT_DOCUMENT (object);
  WeftRowOptions *options = self->rows.options;

  switch (id)
    {
    case PROP_SEARCH:
      g_free (options->search);
      options->search = g_value_dup_string (value);
      weft_document_update_subset (self, WEFT_SUBSET_OF_FILTER);
      break;
    case PROP_ORDER:
      options->order = g_value_get_uint (value);
      break;
    case PROP_HIDE_SLICES:
      options->hide_slices = g_value_get_boolean (value);
      break;
    case PROP_HIDE_EMPTY:
      options->hide_empty = g_value_get_boolean (value);
      break;
    case PROP_MERGE_NAMES:
      options->merge_names = g_value_get_boolean (value);
      break;
    case PROP_SUM_PROCESSES:
      options->sum_processes = g_value_get_boolean (value);
      weft_row_options_set_folding (options, WEFT_FOLD_USUAL);
      break;
    case PROP_SPLIT_INTERRUPTS:
      options->split_interrupts = g_value_get_boolean (value);
      break;
    case PROP_NEST_QUEUES:
      options->nest_queues = g_value_get_boolean (value);
      break;
    case PROP_BAR_HEIGHT:
      options->bar_height = g_value_get_int (value);
      break;
    case PROP_DEFAULT_BUDGET:
      self->search.default_budget = g_value_get_int64 (value);
      weft_document_update_search (self);
      return;
    case PROP_COMMON_TERMS:
      g_strfreev (self->incidents.common_terms);
      self->incidents.common_terms =
          g_value_get_boxed (value) != NULL ? g_value_dup_boxed (value) : g_new0 (char *, 1);
      weft_document_markers_changed (self);
      return;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }

  self->rows.pending.keep_selection = id != PROP_SEARCH && id != PROP_ORDER;
  if (!self->rows.pending.keep_selection)
    {
      self->view.scroll = 0;
      self->rows.pending.show_matches = options->search != NULL && *options->search != '\0';
    }
  weft_document_queue_rows (self);
}

static void
weft_document_dispose (GObject *object)
{
  weft_document_close (WEFT_DOCUMENT (object));

  G_OBJECT_CLASS (weft_document_parent_class)->dispose (object);
}

static void
weft_document_finalize (GObject *object)
{
  WeftDocument *self = WEFT_DOCUMENT (object);

  g_clear_pointer (&self->notes.before_reload, weft_notes_free);
  weft_row_options_free (self->rows.options);
  g_object_unref (self->view_actions);
  g_object_unref (self->marker_actions);
  g_object_unref (self->incident_actions);
  g_strfreev (self->incidents.common_terms);
  g_strfreev (self->incidents.terms);

  G_OBJECT_CLASS (weft_document_parent_class)->finalize (object);
}

static void
install_properties (GObjectClass *object_class)
{
  const GParamFlags readable = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  const GParamFlags writable = readable | G_PARAM_WRITABLE;

  properties[PROP_FILE] = g_param_spec_object ("file", NULL, NULL, G_TYPE_FILE, readable);
  properties[PROP_TRACE] = g_param_spec_pointer ("trace", NULL, NULL, readable);
  properties[PROP_LOADING] = g_param_spec_boolean ("loading", NULL, NULL, FALSE, readable);
  properties[PROP_PROGRESS] = g_param_spec_double ("progress", NULL, NULL, -1, 1, -1, readable);
  properties[PROP_FINDINGS] = g_param_spec_pointer ("findings", NULL, NULL, readable);
  properties[PROP_SEARCH] = g_param_spec_string ("search", NULL, NULL, "", writable);
  properties[PROP_ORDER] =
      g_param_spec_uint ("order", NULL, NULL, 0, WEFT_ROW_ORDER_ID, 0, writable);
  properties[PROP_HIDE_SLICES] = g_param_spec_boolean ("hide-slices", NULL, NULL, FALSE, writable);
  properties[PROP_HIDE_EMPTY] = g_param_spec_boolean ("hide-empty", NULL, NULL, FALSE, writable);
  properties[PROP_MERGE_NAMES] = g_param_spec_boolean ("merge-names", NULL, NULL, FALSE, writable);
  properties[PROP_SUM_PROCESSES] =
      g_param_spec_boolean ("sum-processes", NULL, NULL, FALSE, writable);
  properties[PROP_SPLIT_INTERRUPTS] =
      g_param_spec_boolean ("split-interrupts", NULL, NULL, FALSE, writable);
  properties[PROP_NEST_QUEUES] = g_param_spec_boolean ("nest-queues", NULL, NULL, FALSE, writable);
  properties[PROP_BAR_HEIGHT] =
      g_param_spec_int ("bar-height", NULL, NULL, 1, G_MAXINT, WEFT_BAR_HEIGHT, writable);
  properties[PROP_DEFAULT_BUDGET] = g_param_spec_int64 ("default-budget", NULL, NULL, 0, G_MAXINT64,
                                                        WEFT_DEFAULT_BUDGET, writable);
  properties[PROP_COMMON_TERMS] =
      g_param_spec_boxed ("common-terms", NULL, NULL, G_TYPE_STRV, writable);
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

#define ADD_SIGNAL(name, ...)                                                                      \
  g_signal_new (name, WEFT_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,     \
                __VA_ARGS__)

static void
weft_document_class_init (WeftDocumentClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = weft_document_get_property;
  object_class->set_property = weft_document_set_property;
  object_class->dispose = weft_document_dispose;
  object_class->finalize = weft_document_finalize;
  install_properties (object_class);

  signals[LOAD_CHANGED] = ADD_SIGNAL ("load-changed", 0);
  signals[VIEW_CHANGED] = ADD_SIGNAL ("view-changed", 0);
  signals[RANGE_CHANGED] = ADD_SIGNAL ("range-changed", 0);
  signals[SELECTION_CHANGED] = ADD_SIGNAL ("selection-changed", 0);
  signals[SUBSET_CHANGED] = ADD_SIGNAL ("subset-changed", 0);
  signals[MARKERS_CHANGED] = ADD_SIGNAL ("markers-changed", 0);
  signals[PIN_TOGGLED] = ADD_SIGNAL ("pin-toggled", 2, G_TYPE_POINTER, G_TYPE_BOOLEAN);
  signals[STEP_FAILED] = ADD_SIGNAL ("step-failed", 0);
  signals[NOTICE] = ADD_SIGNAL ("notice", 1, G_TYPE_POINTER);
}

static void
weft_document_init (WeftDocument *self)
{
  self->pointer_x = -1;
  self->incidents.common_terms = g_new0 (char *, 1);
  weft_document_init_rows (self);
  weft_document_init_search (self);
  weft_document_init_view_actions (self);
  weft_document_init_marker_actions (self);
  weft_document_init_incident_actions (self);
}
