/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-why-pane.h"

#include "analysis/incidents/weft-incident-words.h"
#include "analysis/weft-why-words.h"
#include "app/weft-settings.h"
#include "config.h"
#include "document/weft-refresher.h"
#include "query/weft-answer-models.h"
#include "timeline/weft-theme.h"
#include "timeline/weft-why-question.h"

#include <glib/gi18n.h>

#define HINT N_ ("Select a state, a slice or a finding, or drag along a thread’s row")

typedef struct
{
  WeftWhyQuestion question; /* with a reference to its trace */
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

static void pane_init (WeftPaneInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftWhyPane, weft_why_pane, ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_PANE, pane_init))

static void
show (WeftWhyPane *self, const char *sentence, WeftWhy *why, WeftTableModel *model)
{
  g_clear_pointer (&self->why, weft_why_unref);
  self->why = why != NULL ? weft_why_ref (why) : NULL;
  if (model != NULL && !self->has_columns)
    weft_table_model_view_set_columns (self->rows, &model->table, NULL);
  self->has_columns |= model != NULL;

  gtk_label_set_text (self->sentence, sentence);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->sentence), sentence);
  gtk_widget_set_visible (self->breakdown, why != NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self->bar));
  weft_table_model_view_set_model (self->rows, model);
  weft_document_set_why (self->document, why);
}

/* It has been explained already, and may be selected on a CPU's row. */
static void
show_incident (WeftWhyPane *self, const WeftIncident *incident, const WeftTrace *trace)
{
  g_autofree char *sentence = weft_incident_dup_summary (incident, trace);
  g_autoptr (WeftTableModel) model =
      incident->why != NULL ? weft_share_model_new_with_priorities (incident->why) : NULL;

  show (self, sentence, incident->why, model);
}

static gpointer
prepare (gpointer owner)
{
  WeftWhyPane *self = owner;
  const WeftView *view = weft_document_get_view (self->document);
  const WeftMarker *marker = view->selection.has_marker ? &view->selection.marker : NULL;
  Job job = { .gathers = self->gathers || marker != NULL };
  g_autofree char *sentence = NULL;

  if (view->trace == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return NULL;
  self->gathers = FALSE;
  if (weft_document_get_selected_incident (self->document) != NULL)
    {
      show_incident (self, weft_document_get_selected_incident (self->document), view->trace);
      return NULL;
    }
  job.question = weft_view_dup_why_question (view);
  if (marker != NULL && marker->note_id == NULL)
    sentence = weft_marker_dup_sentence (marker, view->trace);

  if (weft_range_length (job.question.range) == 0)
    {
      weft_why_question_clear (&job.question);
      show (self, sentence != NULL ? sentence : _ (HINT), NULL, NULL);
      return NULL;
    }
  weft_trace_ref (job.question.trace);
  job.sentence = g_steal_pointer (&sentence);
  return g_memdup2 (&job, sizeof job);
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autofree char *slice =
      job->question.slice != NULL ? weft_dup_printable_name (job->question.slice) : NULL;

  job->why = weft_why_question_answer (&job->question, cancellable);
  if (job->why == NULL)
    return;
  job->model = weft_share_model_new_with_priorities (job->why);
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
  weft_why_question_clear (&job->question);
  g_free (job->sentence);
  weft_trace_unref (job->question.trace);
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

GtkWidget *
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
  return GTK_WIDGET (self);
}

void
weft_why_pane_gather (WeftWhyPane *self)
{
  g_return_if_fail (WEFT_IS_WHY_PANE (self));

  self->gathers = TRUE;
  update_cb (self);
}

static WeftTableModelView *
get_rows (WeftPane *pane)
{
  return WEFT_WHY_PANE (pane)->rows;
}

static const char *
get_headline (WeftPane *pane)
{
  const char *sentence = gtk_label_get_text (WEFT_WHY_PANE (pane)->sentence);

  return !g_str_equal (sentence, _ (HINT)) ? sentence : NULL;
}

static void
pane_init (WeftPaneInterface *iface)
{
  iface->get_headline = get_headline;
  iface->get_rows = get_rows;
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
