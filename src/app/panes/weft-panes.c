/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-panes.h"

#include "app/panes/weft-details-pane.h"
#include "app/panes/weft-domain-pane.h"
#include "app/panes/weft-events-pane.h"
#include "app/panes/weft-query-pane.h"
#include "app/panes/weft-threads-pane.h"
#include "app/panes/weft-why-pane.h"
#include "app/weft-compat.h"
#include "app/weft-export.h"
#include "config.h"
#include "document/weft-actions.h"

#include "model/weft-time-display.h"

#include <glib/gi18n.h>

/* Details are worked out again this often while the trace grows. */
#define DETAILS_INTERVAL G_TIME_SPAN_SECOND
/* So much of the next tab stays in sight, to show that there is one. */
#define TAB_MARGIN 30

struct _WeftPanes
{
  AdwBin parent_instance;

  /* Template */
  GtkWidget *switcher;
  GtkAdjustment *tabs_adjustment;
  GtkMenuButton *list_button;
  GtkLabel *range_label;
  GtkStack *stack;
  WeftDetailsPane *details;
  AdwBin *threads_place;
  WeftTableView *slices;
  AdwBin *why_place;
  AdwBin *events_place;

  GtkStackPage *stats_page;
  WeftTableView *stats;

  AdwBin *query_place; /* it is added after the domains' panes */

  /* Made when first shown, to start sooner */
  WeftWhyPane *why;
  WeftEventsPane *events;

  WeftThreadsPane *threads;
  WeftQueryPane *query;
  GSimpleActionGroup *actions;

  WeftDocument *document;
  WeftTrace *trace;

  WeftRange table_range;
  gint64 next_details_time;
};

G_DEFINE_FINAL_TYPE (WeftPanes, weft_panes, ADW_TYPE_BIN)

static gboolean
is_on_show (WeftPanes *self, gpointer pane)
{
  return gtk_stack_get_visible_child (self->stack) == pane;
}

/* The domain whose pane is visible, or NULL. */
static const WeftPaneInfo *
get_shown_info (WeftPanes *self)
{
  WEFT_FOREACH (domain, weft_domains)
    if (domain->pane != NULL
        && g_strcmp0 (gtk_stack_get_visible_child_name (self->stack), domain->pane->name) == 0)
      return domain->pane;
  return NULL;
}

static void
update_domain_pane (WeftPanes *self, const WeftPaneInfo *info)
{
  GtkWidget *place = gtk_stack_get_child_by_name (self->stack, info->name);
  GtkWidget *pane = adw_bin_get_child (ADW_BIN (place));

  if (pane != NULL)
    weft_domain_pane_show (WEFT_DOMAIN_PANE (pane), self->trace, self->table_range);
  gtk_stack_page_set_visible (gtk_stack_get_page (self->stack, place),
                              info->applies_to (self->trace));
}

static void
update_tables (WeftPanes *self)
{
  WeftRange range = self->table_range;
  WeftClock clock = weft_trace_get_clock (self->trace);
  g_autofree char *caption = NULL;

  if (range.end == WEFT_TIME_MAX && weft_document_is_loading (self->document))
    caption = g_strdup (_ ("Part of the trace. This is measured again once it is loaded"));
  else if (range.end == WEFT_TIME_MAX)
    caption = g_strdup (_ ("The whole trace. Drag in the graph to measure a range"));
  else
    caption = g_strdup_printf (_ ("The %s from %s"),
                               weft_format_duration (weft_range_length (range), clock).text,
                               weft_trace_format_time (self->trace, range.start).text);
  gtk_label_set_text (self->range_label, caption);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->range_label), caption);
  if (self->threads != NULL)
    weft_threads_pane_show (self->threads, self->trace, range);
  weft_table_view_show (self->stats, self->trace, WEFT_RANGE_ALL);
  weft_table_view_show (self->slices, self->trace, range);
  WEFT_FOREACH (domain, weft_domains)
    if (domain->pane != NULL)
      update_domain_pane (self, domain->pane);
  gtk_stack_page_set_visible (self->stats_page, weft_trace_has_call_means (self->trace));
}

static void
reload_events (WeftPanes *self)
{
  if (self->events != NULL && self->trace != NULL)
    weft_events_pane_reload (self->events);
}

static void
selection_changed_cb (WeftPanes *self)
{
  const WeftView *view = weft_document_get_view (self->document);
  WeftSelection selection = view->selection;

  if (view->trace != self->trace)
    {
      weft_set_trace (&self->trace, view->trace);
      reload_events (self);
    }
  weft_details_pane_show (self->details, view->trace, &selection);
  /* Someone in Query or Events is looking into the findings there. */
  if (selection.has_marker && selection.marker.note_id == NULL
      && !is_on_show (self, self->query_place) && !is_on_show (self, self->events_place))
    gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->why_place));

  /* Picking a span leaves the tables alone, so that one can go through their rows. */
  if (selection.kind == WEFT_SELECTION_NONE)
    self->table_range = WEFT_RANGE_ALL;
  else if (selection.kind == WEFT_SELECTION_RANGE && weft_range_length (selection.range) > 0)
    self->table_range = selection.range;
  else
    return;
  update_tables (self);
}

void
weft_panes_explain (WeftPanes *self)
{
  g_return_if_fail (WEFT_IS_PANES (self));

  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->why_place));
  weft_why_pane_gather (self->why);
}

void
weft_panes_update (WeftPanes *self)
{
  gboolean loading;

  g_return_if_fail (WEFT_IS_PANES (self));

  loading = weft_document_is_loading (self->document);
  if (self->trace == NULL || weft_document_get_trace (self->document) == NULL
      || (loading && g_get_monotonic_time () < self->next_details_time))
    return;

  self->next_details_time = g_get_monotonic_time () + DETAILS_INTERVAL;
  weft_details_pane_show (self->details, self->trace,
                          &weft_document_get_view (self->document)->selection);
  /* Filling a table again loses its selection, so it is not done while loading goes on. */
  if (!loading)
    {
      update_tables (self);
      reload_events (self);
    }
}

static void
show_activated_rows (WeftPanes *self, WeftTableView *table)
{
  g_signal_connect_object (weft_table_view_get_rows (table), "row-activated",
                           G_CALLBACK (weft_document_show), self->document, G_CONNECT_SWAPPED);
}

void
weft_panes_set_document (WeftPanes *self, WeftDocument *document)
{
  g_return_if_fail (WEFT_IS_PANES (self));
  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (self->document == NULL);

  self->document = document;
  g_signal_connect_object (document, "load-changed", G_CALLBACK (weft_panes_update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->document, "selection-changed", G_CALLBACK (selection_changed_cb),
                           self, G_CONNECT_SWAPPED);
  show_activated_rows (self, self->slices);
}

/* NULL if the pane has none. */
static WeftTableModelView *
get_rows_on_show (WeftPanes *self)
{
  if (is_on_show (self, self->why_place))
    return weft_why_pane_get_rows (self->why);
  if (is_on_show (self, self->events_place))
    return weft_events_pane_get_rows (self->events);
  if (is_on_show (self, self->query_place))
    return weft_query_pane_get_rows (self->query);
  if (get_shown_info (self) != NULL)
    return weft_table_view_get_rows (weft_domain_pane_get_table (WEFT_DOMAIN_PANE (
        adw_bin_get_child (ADW_BIN (gtk_stack_get_visible_child (self->stack))))));
  if (is_on_show (self, self->threads_place))
    return weft_table_view_get_rows (weft_threads_pane_get_table (self->threads));
  return is_on_show (self, self->details) ? NULL
                                          : weft_table_view_get_rows (WEFT_TABLE_VIEW (
                                              gtk_stack_get_visible_child (self->stack)));
}

static void
fill_place (WeftPanes *self, AdwBin *place)
{
  if (place == self->events_place)
    {
      adw_bin_set_child (place, GTK_WIDGET (self->events = weft_events_pane_new (self->document)));
      reload_events (self);
    }
  else if (place == self->why_place)
    adw_bin_set_child (place, GTK_WIDGET (self->why = weft_why_pane_new (self->document)));
  else if (place == self->query_place)
    adw_bin_set_child (place, GTK_WIDGET (self->query = weft_query_pane_new (self->document)));
  else if (get_shown_info (self) != NULL)
    {
      adw_bin_set_child (place,
                         GTK_WIDGET (weft_domain_pane_new (get_shown_info (self), self->document)));
      update_domain_pane (self, get_shown_info (self));
    }
  else if (place == self->threads_place)
    {
      adw_bin_set_child (place,
                         GTK_WIDGET (self->threads = g_object_new (WEFT_TYPE_THREADS_PANE, NULL)));
      show_activated_rows (self, weft_threads_pane_get_table (self->threads));
      g_object_bind_property (self->document, "search", weft_threads_pane_get_table (self->threads),
                              "search", G_BINDING_SYNC_CREATE);
      weft_threads_pane_show (self->threads, self->trace, self->table_range);
    }
}

/* The tabs scroll when there is no room for them all. */
static void
reveal_tab (WeftPanes *self)
{
  graphene_rect_t bounds;

  for (GtkWidget *tab = gtk_widget_get_first_child (self->switcher); tab != NULL;
       tab = gtk_widget_get_next_sibling (tab))
    if (gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (tab))
        && gtk_widget_compute_bounds (tab, self->switcher, &bounds))
      gtk_adjustment_clamp_page (self->tabs_adjustment, bounds.origin.x - TAB_MARGIN,
                                 bounds.origin.x + bounds.size.width + TAB_MARGIN);
}

static void
pane_changed_cb (WeftPanes *self)
{
  GtkWidget *pane = gtk_stack_get_visible_child (self->stack);

  if (ADW_IS_BIN (pane) && adw_bin_get_child (ADW_BIN (pane)) == NULL)
    fill_place (self, ADW_BIN (pane));
  reveal_tab (self);

  gtk_widget_set_visible (GTK_WIDGET (self->range_label), is_on_show (self, self->threads_place)
                                                              || is_on_show (self, self->slices)
                                                              || get_shown_info (self) != NULL);
  weft_enable_action (self->actions, "copy-table", get_rows_on_show (self) != NULL);
  weft_enable_action (self->actions, "save-table", get_rows_on_show (self) != NULL);
}

static void
export_table (gpointer widget, GFile *file)
{
  WeftPanes *self = WEFT_PANES (widget);
  WeftTableModelView *rows = get_rows_on_show (self);
  WeftTableModel *model = rows != NULL ? weft_table_model_view_get_model (rows) : NULL;

  if (model != NULL)
    weft_export_table (model, file, self->document);
  else
    weft_document_notice (self->document, _ ("The table is not ready yet"));
}

static void
copy_table_cb (GSimpleAction *action, GVariant *parameter, gpointer widget)
{
  export_table (widget, NULL);
}

static void
save_table_cb (GSimpleAction *action, GVariant *parameter, gpointer widget)
{
  g_autofree char *name =
      g_strconcat (gtk_stack_get_visible_child_name (WEFT_PANES (widget)->stack), ".csv", NULL);

  weft_choose_file_to_save (widget, _ ("Save the Table"), name, export_table, widget);
}

static gboolean
has_tab (WeftPanes *self, GtkWidget *pane)
{
  return pane != NULL && gtk_stack_page_get_visible (gtk_stack_get_page (self->stack, pane));
}

static void
go_to_pane (WeftPanes *self, GtkWidget *pane)
{
  gtk_stack_set_visible_child (self->stack, pane);
  if (!(gtk_widget_get_state_flags (pane) & GTK_STATE_FLAG_FOCUS_WITHIN))
    gtk_widget_child_focus (pane, GTK_DIR_TAB_FORWARD);
}

static void
show_cb (GSimpleAction *action, GVariant *name, gpointer data)
{
  WeftPanes *self = data;
  GtkWidget *pane = gtk_stack_get_child_by_name (self->stack, g_variant_get_string (name, NULL));

  if (has_tab (self, pane))
    go_to_pane (self, pane);
}

static void
step_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeftPanes *self = data;
  gboolean forward = g_str_equal (g_action_get_name (G_ACTION (action)), "next");
  GtkWidget *stack = GTK_WIDGET (self->stack);
  GtkWidget *pane = gtk_stack_get_visible_child (self->stack);

  do
    {
      pane = forward ? gtk_widget_get_next_sibling (pane) : gtk_widget_get_prev_sibling (pane);
      if (pane == NULL)
        pane = forward ? gtk_widget_get_first_child (stack) : gtk_widget_get_last_child (stack);
    }
  while (!has_tab (self, pane));
  go_to_pane (self, pane);
}

static void
list_panes_cb (GtkMenuButton *button, gpointer data)
{
  WeftPanes *self = data;
  g_autoptr (GMenu) menu = g_menu_new ();

  for (GtkWidget *pane = gtk_widget_get_first_child (GTK_WIDGET (self->stack)); pane != NULL;
       pane = gtk_widget_get_next_sibling (pane))
    {
      GtkStackPage *page = gtk_stack_get_page (self->stack, pane);
      g_autofree char *action = g_strconcat ("panes.show::", gtk_stack_page_get_name (page), NULL);

      if (has_tab (self, pane))
        g_menu_append (menu, gtk_stack_page_get_title (page), action);
    }
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

GActionGroup *
weft_panes_get_actions (WeftPanes *self)
{
  g_return_val_if_fail (WEFT_IS_PANES (self), NULL);

  return G_ACTION_GROUP (self->actions);
}

static void
weft_panes_dispose (GObject *object)
{
  WeftPanes *self = WEFT_PANES (object);

  if (self->stack != NULL)
    g_signal_handlers_disconnect_by_data (self->stack, self);
  self->stack = NULL;
  g_clear_object (&self->actions);
  weft_set_trace (&self->trace, NULL);

  G_OBJECT_CLASS (weft_panes_parent_class)->dispose (object);
}

static void
weft_panes_class_init (WeftPanesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_panes_dispose;

  g_type_ensure (WEFT_TYPE_DETAILS_PANE);
  g_type_ensure (WEFT_TYPE_TABLE_VIEW);

  gtk_widget_class_set_template_from_resource (widget_class, WEFT_RESOURCE_PATH "/weft-panes.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, switcher);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, tabs_adjustment);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, list_button);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, range_label);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, stack);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, details);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, threads_place);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, stats_page);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, stats);

  gtk_widget_class_bind_template_child (widget_class, WeftPanes, slices);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, why_place);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, events_place);
}

static void
weft_panes_init (WeftPanes *self)
{
  static const GActionEntry actions[] = {
    { "show", show_cb, "s" },        { "next", step_cb },
    { "previous", step_cb },         { "copy-table", copy_table_cb },
    { "save-table", save_table_cb },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions),
                                   self);
  self->table_range = WEFT_RANGE_ALL;
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->list_button, list_panes_cb, self, NULL);
  WEFT_FOREACH (domain, weft_domains)
    if (domain->pane != NULL)
      gtk_stack_page_set_visible (gtk_stack_add_titled (self->stack, adw_bin_new (),
                                                        domain->pane->name,
                                                        _ (domain->pane->title)),
                                  FALSE);
  self->query_place = ADW_BIN (adw_bin_new ());
  gtk_stack_add_titled (self->stack, GTK_WIDGET (self->query_place), "query", _ ("Query"));
  g_signal_connect_swapped (self->stack, "notify::visible-child", G_CALLBACK (pane_changed_cb),
                            self);
  weft_table_view_set_table (self->stats, &weft_call_means_table, "mean_ns");
  weft_table_view_set_table (self->slices, &weft_slice_totals_table, "total_ns");
  pane_changed_cb (self);
}
