/* SPDX-License-Identifier: MIT */

/* Restores a document's view and pinned rows from its notes, and from then on saves them there. */

#include "document/weft-document-private.h"
#include "notes/weft-note-entries.h"

#define SAVE_DELAY_MS 400

typedef struct
{
  WeftTrace *trace;
  char *notes;
  GArray *pins;
} Job;

struct _WeftViewSaver
{
  WeftDocument *document;
  WeftNotebook *notebook;
  WeftTrace *trace;
  WeftRefresher pin_finder;
  char *sought_notes;
  JsonObject *view; /* that waits to be saved */
  guint save_source;
  int scroll;
};

static const char *const order_names[] = { [WEFT_ROW_ORDER_BUSIEST] = "busiest",
                                           [WEFT_ROW_ORDER_WORST_WAIT] = "worst-wait",
                                           [WEFT_ROW_ORDER_NAME] = "name",
                                           [WEFT_ROW_ORDER_ID] = "id" };

static gpointer
prepare (gpointer owner)
{
  WeftViewSaver *self = owner;

  return g_memdup2 (&(Job){ weft_trace_ref (self->trace), g_strdup (self->sought_notes),
                            g_array_new (FALSE, FALSE, sizeof (WeftTrackId)) },
                    sizeof (Job));
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (WeftNotes) notes = weft_notes_parse (weft_text_of (job->notes), NULL);

  weft_notes_find_pins (notes, job->trace, job->pins, cancellable);
}

static void
pin_toggled_cb (WeftViewSaver *self, const WeftTrackId *track, gboolean is_pinned)
{
  g_autofree char *key = NULL;
  g_autoptr (JsonObject) entry = weft_pin_to_entry (self->trace, *track, &key);

  weft_notebook_put (self->notebook, WEFT_SECTION_PINNED, key,
                     is_pinned ? g_steal_pointer (&entry) : NULL);
}

/* Pins that came from another recording, or were made during the load, are saved again with this
 * trace's ids. */
static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftViewSaver *self = owner;
  const Job *job = data;
  const GArray *pins = self->document->rows.options->pinned;

  weft_document_add_pins (self->document, job->trace, job->pins);
  for (guint i = 0; i < pins->len; i++)
    pin_toggled_cb (self, &g_array_index (pins, WeftTrackId, i), TRUE);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_array_unref (job->pins);
  g_free (job->notes);
  weft_trace_unref (job->trace);
  g_free (job);
}

void
weft_view_saver_restore (WeftViewSaver *self, const WeftNotes *notes, gboolean force)
{
  JsonObject *view = weft_notes_get_setting (notes, WEFT_SETTING_VIEW);

  g_free (self->sought_notes);
  self->sought_notes = weft_notes_to_string (notes);
  weft_refresher_queue (&self->pin_finder);
  if (view == NULL || (!force && weft_document_get_view (self->document)->zoomed))
    return;

  for (guint order = 1; order < G_N_ELEMENTS (order_names); order++)
    if (g_str_equal (order_names[order],
                     json_object_get_string_member_with_default (view, "order", "")))
      g_object_set (self->document, "order", order, NULL);
  weft_document_set_place (
      self->document,
      (WeftRange){ json_object_get_int_member_with_default (view, "start_ns", 0),
                   json_object_get_int_member_with_default (view, "end_ns", WEFT_TIME_MAX) },
      (int) MIN (json_object_get_int_member_with_default (view, "scroll", 0), G_MAXINT));
}

static void
save_cb (gpointer data)
{
  WeftViewSaver *self = data;

  self->save_source = 0;
  weft_notebook_put (self->notebook, WEFT_SECTION_SETTINGS, WEFT_SETTING_VIEW,
                     g_steal_pointer (&self->view));
}

static void
view_changed_cb (WeftViewSaver *self)
{
  const WeftView *view = weft_document_get_view (self->document);
  guint order;

  if (view->trace != self->trace)
    return;
  g_object_get (self->document, "order", &order, NULL);
  g_clear_pointer (&self->view, json_object_unref);
  self->view = json_object_new ();
  json_object_set_int_member (self->view, "start_ns", weft_view_get_range (view).start);
  json_object_set_int_member (self->view, "end_ns", weft_view_get_range (view).end);
  json_object_set_int_member (self->view, "scroll", view->scroll);
  json_object_set_string_member (self->view, "order", order_names[order]);
  if (self->save_source == 0)
    self->save_source = g_timeout_add_once (SAVE_DELAY_MS, save_cb, self);
}

static void
check_scroll_cb (WeftViewSaver *self)
{
  if (self->scroll != self->document->view.scroll)
    view_changed_cb (self);
  self->scroll = self->document->view.scroll;
}

WeftViewSaver *
weft_view_saver_new (WeftDocument *document, WeftNotebook *notebook)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };
  WeftViewSaver *self = g_new0 (WeftViewSaver, 1);

  self->document = document;
  self->notebook = notebook;
  self->trace = weft_trace_ref (weft_document_get_view (document)->trace);
  weft_refresher_init (&self->pin_finder, &funcs, self);
  weft_view_saver_restore (self, weft_notebook_get_notes (notebook), FALSE);

  g_signal_connect_swapped (document, "range-changed", G_CALLBACK (view_changed_cb), self);
  g_signal_connect_swapped (document, "notify::order", G_CALLBACK (view_changed_cb), self);
  g_signal_connect_swapped (document, "view-changed", G_CALLBACK (check_scroll_cb), self);
  g_signal_connect_swapped (document, "pin-toggled", G_CALLBACK (pin_toggled_cb), self);
  return self;
}

void
weft_view_saver_flush (WeftViewSaver *self)
{
  g_clear_handle_id (&self->save_source, g_source_remove);
  if (self->view != NULL)
    save_cb (self);
}

void
weft_view_saver_free (WeftViewSaver *self)
{
  g_signal_handlers_disconnect_by_data (self->document, self);

  weft_refresher_stop (&self->pin_finder);
  weft_view_saver_flush (self);
  weft_trace_unref (self->trace);
  g_free (self->sought_notes);
  g_free (self);
}
