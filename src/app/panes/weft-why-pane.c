/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-why-pane.h"

#include "analysis/incidents/weft-incident-words.h"
#include "analysis/weft-why-words.h"
#include "app/weft-settings.h"
#include "config.h"
#include "document/weft-refresher.h"
#include "query/weft-answer-models.h"
#include "timeline/weft-navigation.h"
#include "timeline/weft-theme.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftTrace *trace;
  WeftThreadId thread;
  WeftRange range;
  GArray *parts;     /* of a selected slice, in place of the thread and the range */
  const char *slice; /* the name of the one that is explained, if any */
  gboolean gathers;
  WeftWhy *why;
  WeftTableModel *model;
  char *sentence;
} Job;

struct _WeftWhyPane
{
  AdwBin parent_instance;

  /* Template */
  GtkLabel *sentence;
  GtkWidget *breakdown;
  GtkDrawingArea *bar;
  WeftTableModelView *rows;

  WeftRefresher refresher;
  WeftDocument *document;
  WeftWhy *why;
  gboolean gathers;
  gboolean has_columns;
};

G_DEFINE_FINAL_TYPE (WeftWhyPane, weft_why_pane, ADW_TYPE_BIN)

static void
show (WeftWhyPane *self, const char *sentence, WeftWhy *why, WeftTableModel *model)
{
  g_clear_pointer (&self->why, weft_why_unref);
  self->why = why != NULL ? weft_why_ref (why) : NULL;
  if (model != NULL && !self->has_columns)
    weft_table_model_view_set_columns (self->rows, &model->table, NULL);
  self->has_columns |= model != NULL;

  gtk_label_set_text (self->sentence, sentence);
  gtk_widget_set_visible (self->breakdown, why != NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self->bar));
  weft_table_model_view_set_model (self->rows, model);
  weft_document_set_why (self->document, why);
}

static const char *
get_selected_slice (const WeftView *view)
{
  WeftSpan span;

  return weft_view_get_selected_span (view, &span) && span.track.type == WEFT_TRACK_LANE
                 && weft_trace_get_lane (view->trace, span.track.index).kind != WEFT_LANE_COUNTER
                 && span.state == WEFT_STATE_RUNNING
             ? weft_trace_get_string (view->trace, span.value.of_slice.name)
             : NULL;
}

/* It has been explained already, and may be selected on a CPU's row. */
static void
show_incident (WeftWhyPane *self, const WeftIncident *incident, const WeftTrace *trace)
{
  g_autofree char *sentence = weft_incident_dup_summary (incident, trace);
  g_autoptr (WeftTableModel) model =
      incident->why != NULL ? weft_share_model_new (incident->why) : NULL;

  show (self, sentence, incident->why, model);
}

static gpointer
prepare (gpointer owner)
{
  WeftWhyPane *self = owner;
  const WeftView *view = weft_document_get_view (self->document);
  const WeftMarker *marker = view->selection.has_marker ? &view->selection.marker : NULL;
  Job job = { view->trace, .gathers = self->gathers || marker != NULL };
  g_autofree char *sentence = NULL;
  WeftSpan span;

  if (view->trace == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return NULL;
  self->gathers = FALSE;
  if (weft_document_get_selected_incident (self->document) != NULL)
    {
      show_incident (self, weft_document_get_selected_incident (self->document), view->trace);
      return NULL;
    }
  job.thread = weft_view_get_selected_thread (view);
  if (job.thread != WEFT_NO_THREAD && !weft_view_get_selected_range (view, &job.range))
    job.range = weft_trace_get_thread_life (view->trace, job.thread);
  if (marker != NULL && marker->note_id == NULL)
    sentence = weft_marker_dup_sentence (marker, view->trace);

  if (weft_range_length (job.range) == 0)
    {
      show (self,
            sentence != NULL
                ? sentence
                : _ ("Select a state, a slice or a finding, or drag along a thread’s row"),
            NULL, NULL);
      return NULL;
    }
  weft_trace_ref (job.trace);
  job.slice = get_selected_slice (view);
  if (job.slice != NULL && weft_view_get_selected_span (view, &span))
    job.parts = weft_span_list_why_parts (view->trace, &span);
  job.sentence = g_steal_pointer (&sentence);
  return g_memdup2 (&job, sizeof job);
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autofree char *slice = job->slice != NULL ? weft_dup_printable_name (job->slice) : NULL;

  job->why = job->parts != NULL ? weft_why_new_for_parts (job->trace, job->parts, cancellable)
                                : weft_why_new (job->trace, job->thread, job->range, cancellable);
  if (job->why == NULL)
    return;
  job->model = weft_share_model_new (job->why);
  if (job->sentence == NULL)
    job->sentence = slice != NULL ? weft_why_dup_sentence_about (job->why, slice)
                                  : weft_why_dup_sentence (job->why);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftWhyPane *self = owner;
  const Job *job = data;

  show (self, job->sentence, job->why, job->model);
  if (job->gathers)
    weft_document_gather_chain (self->document, job->why);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->why, weft_why_unref);
  g_clear_pointer (&job->model, weft_table_model_unref);
  g_clear_pointer (&job->parts, g_array_unref);
  g_free (job->sentence);
  weft_trace_unref (job->trace);
  g_free (job);
}

static void
update_cb (WeftWhyPane *self)
{
  weft_refresher_stop (&self->refresher);
  weft_refresher_queue (&self->refresher);
}

static void
unmap_cb (WeftWhyPane *self)
{
  weft_refresher_stop (&self->refresher);
  if (self->document != NULL)
    weft_document_set_why (self->document, NULL);
}

static void
draw_bar_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const WeftWhy *why = WEFT_WHY_PANE (data)->why;
  WeftTheme theme;
  double x = 0;

  weft_theme_init (&theme, weft_get_style ());
  for (guint i = 0; why != NULL && i < why->shares->len; i++)
    {
      const WeftShare *share = &g_array_index (why->shares, WeftShare, i);
      double length =
          (double) width * (double) share->time / (double) weft_range_length (why->range);

      weft_set_cairo_color (cr, theme.states[share->reason.state], 1);
      cairo_rectangle (cr, x, 0, length - (length > 3), height);
      cairo_fill (cr);
      x += length;
    }
}

WeftWhyPane *
weft_why_pane_new (WeftDocument *document)
{
  WeftWhyPane *self;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);

  self = g_object_new (WEFT_TYPE_WHY_PANE, NULL);
  g_set_weak_pointer (&self->document, document);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (update_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->rows, "row-activated", G_CALLBACK (weft_document_show), document,
                           G_CONNECT_SWAPPED);
  return self;
}

WeftTableModelView *
weft_why_pane_get_rows (WeftWhyPane *self)
{
  g_return_val_if_fail (WEFT_IS_WHY_PANE (self), NULL);

  return self->rows;
}

void
weft_why_pane_gather (WeftWhyPane *self)
{
  g_return_if_fail (WEFT_IS_WHY_PANE (self));

  self->gathers = TRUE;
  update_cb (self);
}

static void
weft_why_pane_dispose (GObject *object)
{
  WeftWhyPane *self = WEFT_WHY_PANE (object);

  weft_refresher_stop (&self->refresher);
  g_clear_pointer (&self->why, weft_why_unref);
  g_clear_weak_pointer (&self->document);

  G_OBJECT_CLASS (weft_why_pane_parent_class)->dispose (object);
}

static void
weft_why_pane_class_init (WeftWhyPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_why_pane_dispose;
  g_type_ensure (WEFT_TYPE_TABLE_MODEL_VIEW);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-why-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftWhyPane, sentence);
  gtk_widget_class_bind_template_child (widget_class, WeftWhyPane, breakdown);
  gtk_widget_class_bind_template_child (widget_class, WeftWhyPane, bar);
  gtk_widget_class_bind_template_child (widget_class, WeftWhyPane, rows);
  gtk_widget_class_bind_template_callback (widget_class, unmap_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_cb);
}

static void
weft_why_pane_init (WeftWhyPane *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->bar, draw_bar_cb, self, NULL);
}
