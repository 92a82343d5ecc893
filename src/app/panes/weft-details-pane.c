/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-details-pane.h"

#include "analysis/markers/weft-bookmark-notes.h"
#include "analysis/weft-facts.h"
#include "config.h"
#include "document/weft-refresher.h"
#include "timeline/weft-navigation.h"

#include <glib/gi18n.h>

/* Short facts stand in groups of this many, side by side as far as there is room. Longer ones get a
 * line of their own below. */
#define FACTS_PER_GROUP 3
#define LONGEST_SHORT_FACT 30
/* They are worked out again this often while the trace grows. */
#define INTERVAL G_TIME_SPAN_SECOND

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
  GtkLabel *notes;
  GtkFlowBox *groups;
  GtkGrid *long_facts;

  WeftRefresher refresher;
  WeftDocument *document; /* weak */
  gint64 next_time;       /* while the trace grows */
};

static void pane_init (WeftPaneInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftDetailsPane, weft_details_pane, ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_PANE, pane_init))

static gpointer
prepare (gpointer owner)
{
  WeftDetailsPane *self = owner;

  const WeftView *view = self->document != NULL ? weft_document_get_view (self->document) : NULL;

  if (view == NULL || view->trace == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return NULL;
  return g_memdup2 (&(Job){ weft_trace_ref (view->trace), view->selection }, sizeof (Job));
}

static WeftFacts *
describe_range (const WeftTrace *trace, const WeftSelection *selection)
{
  WeftFacts *facts = weft_facts_of_range (trace, selection->range);
  g_autoptr (WeftFacts) of_row = NULL;

  if (!selection->has_track || selection->track.type != WEFT_TRACK_THREAD
      || !weft_trace_is_thread (trace, selection->track.index)
      || weft_range_length (selection->range) == 0)
    return facts;

  of_row = weft_facts_of_track (trace, selection->track, selection->range);
  weft_facts_add (facts, _ ("Thread"), of_row->title);
  for (guint i = 0; i < of_row->facts->len; i++)
    weft_facts_add (facts, g_array_index (of_row->facts, WeftFact, i).label,
                    g_array_index (of_row->facts, WeftFact, i).value);
  return facts;
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  const WeftSelection *selection = &job->selection;
  WeftSpan span;

  if (weft_selection_find_span (selection, job->trace, &span))
    {
      job->facts = weft_facts_of_span (job->trace, &span);
      weft_facts_add_event (job->facts, job->trace, &span);
    }
  else if (selection->kind == WEFT_SELECTION_EVENT)
    job->facts = weft_facts_of_event (job->trace, selection->index);
  else if (selection->kind == WEFT_SELECTION_TRACK)
    job->facts = weft_facts_of_track (job->trace, selection->track, WEFT_RANGE_ALL);
  else if (selection->kind == WEFT_SELECTION_RANGE)
    job->facts = describe_range (job->trace, selection);
  else
    job->facts = weft_facts_of_trace (job->trace);
}

/* Returns the label of its name. */
static GtkWidget *
attach_fact (GtkGrid *grid, const WeftFact *fact, int row, gboolean wraps)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", fact->label, "xalign", 1.0, "yalign", 0.0, NULL);
  GtkWidget *value =
      g_object_new (GTK_TYPE_LABEL, "label", fact->value, "xalign", 0.0, "yalign", 0.0,
                    "selectable", TRUE, "wrap", wraps, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  gtk_widget_add_css_class (label, "dim-label");
  gtk_accessible_update_relation (GTK_ACCESSIBLE (value), GTK_ACCESSIBLE_RELATION_DESCRIBED_BY,
                                  label, NULL, -1);
  gtk_grid_attach (grid, label, 0, row, 1, 1);
  gtk_grid_attach (grid, value, 1, row, 1, 1);
  return label;
}

static GtkGrid *
add_group (WeftDetailsPane *self)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 4, NULL);

  gtk_flow_box_append (self->groups, grid);
  gtk_widget_set_focusable (gtk_widget_get_parent (grid), FALSE);
  return GTK_GRID (grid);
}

static gboolean
is_short (const WeftFact *fact)
{
  return g_utf8_strlen (fact->value, -1) <= LONGEST_SHORT_FACT
         && g_utf8_strlen (fact->label, -1) <= LONGEST_SHORT_FACT
         && strchr (fact->value, '\n') == NULL;
}

static void
clear_facts (WeftDetailsPane *self)
{
  GtkWidget *child;

  /* The focus would go with its label. */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL)
    gtk_widget_grab_focus (adw_bin_get_child (ADW_BIN (self)));
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self->groups))) != NULL)
    gtk_flow_box_remove (self->groups, child);
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self->long_facts))) != NULL)
    gtk_grid_remove (self->long_facts, child);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  const WeftFacts *facts = ((Job *) data)->facts;
  WeftDetailsPane *self = owner;
  g_autoptr (GtkSizeGroup) first_column = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
  int n_short = 0, n_long = 0;
  GtkGrid *group = NULL;

  clear_facts (self);
  gtk_label_set_text (self->title, facts->title);

  for (guint i = 0; i < facts->facts->len; i++)
    {
      const WeftFact *fact = &g_array_index (facts->facts, WeftFact, i);
      GtkWidget *label;

      if (is_short (fact) && n_short % FACTS_PER_GROUP == 0)
        group = add_group (self);
      label = is_short (fact) ? attach_fact (group, fact, n_short++ % FACTS_PER_GROUP, FALSE)
                              : attach_fact (self->long_facts, fact, n_long++, TRUE);
      if (!is_short (fact) || n_short == 1)
        gtk_size_group_add_widget (first_column, label);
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

static void
show_notes_cb (WeftDetailsPane *self)
{
  const WeftView *view = self->document != NULL ? weft_document_get_view (self->document) : NULL;
  WeftRange range;
  g_autofree char *notes =
      view != NULL && view->markers != NULL && weft_view_get_selected_range (view, &range)
          ? weft_markers_dup_bookmark_notes (view->markers, weft_view_get_selected_thread (view),
                                             range)
          : g_strdup ("");

  gtk_label_set_text (self->notes, notes);
  gtk_widget_set_visible (GTK_WIDGET (self->notes), *notes != '\0');
}

static void
update_cb (WeftDetailsPane *self)
{
  show_notes_cb (self);
  self->next_time = g_get_monotonic_time () + INTERVAL;
  weft_refresher_queue (&self->refresher);
}

static void
load_changed_cb (WeftDetailsPane *self)
{
  if (g_get_monotonic_time () >= self->next_time)
    update_cb (self);
}

GtkWidget *
weft_details_pane_new (WeftDocument *document)
{
  WeftDetailsPane *self;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);

  self = g_object_new (WEFT_TYPE_DETAILS_PANE, NULL);
  g_set_weak_pointer (&self->document, document);
  g_signal_connect (self, "map", G_CALLBACK (update_cb), NULL);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (update_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "markers-changed", G_CALLBACK (show_notes_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "load-changed", G_CALLBACK (load_changed_cb), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static void
show_subset (WeftPane *pane, WeftSubset *subset)
{
  weft_refresher_queue (&WEFT_DETAILS_PANE (pane)->refresher);
}

static void
pane_init (WeftPaneInterface *iface)
{
  iface->show_subset = show_subset;
}

static void
weft_details_pane_dispose (GObject *object)
{
  WeftDetailsPane *self = WEFT_DETAILS_PANE (object);

  weft_refresher_stop (&self->refresher);
  g_clear_weak_pointer (&self->document);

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
  gtk_widget_class_bind_template_child (widget_class, WeftDetailsPane, notes);
  gtk_widget_class_bind_template_child (widget_class, WeftDetailsPane, groups);
  gtk_widget_class_bind_template_child (widget_class, WeftDetailsPane, long_facts);
}

static void
weft_details_pane_init (WeftDetailsPane *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
}
