/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-details-pane.h"

#include "analysis/weft-facts.h"
#include "config.h"
#include "document/weft-refresher.h"

/* Short facts stand in columns of this many; longer ones get a line of their own below. */
#define FACTS_PER_COLUMN 3
#define N_COLUMNS 3
#define LONGEST_SHORT_FACT 26
#define COLUMN_GAP 24

typedef struct
{
  WeftTrace *trace;
  WeftSelection selection;
  WeftFacts *facts;
} Job;

struct _WeftDetailsPane
{
  AdwBin parent_instance;

  GtkLabel *title;
  GtkGrid *grid;

  WeftRefresher refresher;
  WeftTrace *trace;
  WeftSelection selection;
};

G_DEFINE_FINAL_TYPE (WeftDetailsPane, weft_details_pane, ADW_TYPE_BIN)

static gpointer
prepare (gpointer owner)
{
  WeftDetailsPane *self = owner;

  return g_memdup2 (&(Job){ weft_trace_ref (self->trace), self->selection }, sizeof (Job));
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  const WeftSelection *selection = &job->selection;
  WeftSpan span;

  if (selection->kind == WEFT_SELECTION_SPAN
      && weft_span_get (job->trace, selection->track, selection->index, &span))
    {
      job->facts = weft_facts_of_span (job->trace, &span);
      weft_facts_add_event (job->facts, job->trace, &span);
    }
  else if (selection->kind == WEFT_SELECTION_EVENT)
    job->facts = weft_facts_of_event (job->trace, selection->index);
  else if (selection->kind == WEFT_SELECTION_TRACK)
    job->facts = weft_facts_of_track (job->trace, selection->track, WEFT_RANGE_ALL);
  else if (selection->kind == WEFT_SELECTION_RANGE)
    job->facts = weft_facts_of_range (job->trace, selection->range);
  else
    job->facts = weft_facts_of_trace (job->trace);
}

static void
attach_fact (WeftDetailsPane *self, const WeftFact *fact, int column, int row, int n_columns)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", fact->label, "xalign", 1.0, "yalign",
                                   0.0, "margin-start", column > 0 ? COLUMN_GAP : 0, NULL);
  GtkWidget *value =
      g_object_new (GTK_TYPE_LABEL, "label", fact->value, "xalign", 0.0, "yalign", 0.0,
                    "selectable", TRUE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  gtk_widget_add_css_class (label, "dim-label");
  gtk_accessible_update_relation (GTK_ACCESSIBLE (value), GTK_ACCESSIBLE_RELATION_DESCRIBED_BY,
                                  label, NULL, -1);
  gtk_grid_attach (self->grid, label, column * 2, row, 1, 1);
  gtk_grid_attach (self->grid, value, column * 2 + 1, row, n_columns * 2 - 1, 1);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  const WeftFacts *facts = ((Job *) data)->facts;
  WeftDetailsPane *self = owner;
  int n_short = 0, n_long = 0;
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self->grid))) != NULL)
    gtk_grid_remove (self->grid, child);
  gtk_label_set_text (self->title, facts->title);
  /* An empty last column takes the width that long facts need, so the short ones stay together. */
  gtk_grid_attach (self->grid, g_object_new (ADW_TYPE_BIN, "hexpand", TRUE, NULL), N_COLUMNS * 2, 0,
                   1, 1);

  for (guint i = 0; i < facts->facts->len; i++)
    {
      const WeftFact *fact = &g_array_index (facts->facts, WeftFact, i);

      if (g_utf8_strlen (fact->value, -1) > LONGEST_SHORT_FACT || strchr (fact->value, '\n') != NULL
          || n_short == FACTS_PER_COLUMN * N_COLUMNS)
        attach_fact (self, fact, 0, FACTS_PER_COLUMN + n_long++, N_COLUMNS + 1);
      else
        {
          attach_fact (self, fact, n_short / FACTS_PER_COLUMN, n_short % FACTS_PER_COLUMN, 1);
          n_short++;
        }
    }
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->facts, weft_facts_free);
  weft_trace_unref (job->trace);
  g_free (job);
}

void
weft_details_pane_show (WeftDetailsPane *self, WeftTrace *trace, const WeftSelection *selection)
{
  g_return_if_fail (WEFT_IS_DETAILS_PANE (self));
  g_return_if_fail (selection != NULL);

  weft_set_trace (&self->trace, trace);
  self->selection = *selection;
  weft_refresher_queue (&self->refresher);
}

static void
weft_details_pane_dispose (GObject *object)
{
  WeftDetailsPane *self = WEFT_DETAILS_PANE (object);

  weft_refresher_stop (&self->refresher);
  weft_set_trace (&self->trace, NULL);

  G_OBJECT_CLASS (weft_details_pane_parent_class)->dispose (object);
}

static void
weft_details_pane_class_init (WeftDetailsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_details_pane_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-details-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftDetailsPane, title);
  gtk_widget_class_bind_template_child (widget_class, WeftDetailsPane, grid);
}

static void
weft_details_pane_init (WeftDetailsPane *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
}
