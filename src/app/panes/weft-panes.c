/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-panes.h"

#include "app/panes/weft-pane-switcher.h"
#include "app/panes/weft-why-pane.h"
#include "app/weft-compat.h"
#include "app/weft-export.h"
#include "config.h"
#include "document/weft-actions.h"

#include <glib/gi18n.h>

struct _WeftPanes
{
  AdwBin parent_instance;

  /* Template */
  WeftPaneSwitcher *switcher;
  GtkLabel *caption;
  GtkWidget *clear;
  GtkStack *stack; /* a pane is made when it is first shown, to start sooner */

  GSimpleActionGroup *actions;
  WeftDocument *document;
  const WeftPaneType *chosen;
  const WeftPaneType *last_of_group[WEFT_N_PANE_GROUPS];
  guint64 offered;    /* a bit for each type that the trace has data for */
  guint64 up_to_date; /* likewise, for each pane that has been shown the subset */
  guint focus_tick;
};

G_DEFINE_FINAL_TYPE (WeftPanes, weft_panes, ADW_TYPE_BIN)

static guint64
get_bit (const WeftPaneType *type)
{
  return (guint64) 1 << (type - weft_list_pane_types ());
}

/* NULL if there is none of that name. */
static const WeftPaneType *
find_type (const char *name)
{
  for (const WeftPaneType *type = weft_list_pane_types (); type->name != NULL; type++)
    if (g_str_equal (type->name, name))
      return type;
  return NULL;
}

static WeftPane *
get_pane (WeftPanes *self)
{
  return WEFT_PANE (gtk_stack_get_visible_child (self->stack));
}

static char *
dup_caption (const WeftPaneType *type, const WeftSubset *subset)
{
  g_autoptr (WeftSubset) listed =
      weft_subset_with_thread (subset, type->lists_threads ? WEFT_NO_THREAD : subset->thread);

  return weft_subset_dup_caption (listed);
}

static void
update_caption (WeftPanes *self, const WeftSubset *subset)
{
  gboolean has_caption = subset != NULL && self->chosen->has_caption;
  g_autofree char *caption =
      !has_caption ? g_strdup ("")
      : weft_document_is_loading (self->document)
          ? g_strdup (_ ("Part of the trace. This is measured again once it is loaded"))
          : dup_caption (self->chosen, subset);

  gtk_label_set_text (self->caption, caption);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->caption), has_caption ? caption : NULL);
  gtk_widget_set_visible (self->clear, has_caption && !weft_subset_is_all (subset));
}

static void
set_state (WeftPanes *self, const char *action, GVariant *state)
{
  g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), action)), state);
}

static void
choose (WeftPanes *self, const WeftPaneType *type)
{
  WeftSubset *subset = weft_document_get_subset (self->document);

  self->last_of_group[type->group] = self->chosen = type;
  if (gtk_stack_get_child_by_name (self->stack, type->name) == NULL)
    gtk_stack_add_titled (self->stack, weft_pane_type_create (type, self->document), type->name,
                          _ (type->title));
  gtk_stack_set_visible_child_name (self->stack, type->name);
  if (subset != NULL && !(self->up_to_date & get_bit (type)))
    {
      self->up_to_date |= get_bit (type);
      weft_pane_show_subset (get_pane (self), subset);
    }

  update_caption (self, subset);
  weft_pane_switcher_show (self->switcher, type, self->offered);
  set_state (self, "show", g_variant_new_string (type->name));
  set_state (self, "group", g_variant_new_uint32 (type->group));
  weft_enable_action (self->actions, "copy-table", weft_pane_get_rows (get_pane (self)) != NULL);
  weft_enable_action (self->actions, "save-table", weft_pane_get_rows (get_pane (self)) != NULL);
}

static const WeftPaneType *
choose_in_group (WeftPanes *self, WeftPaneGroup group)
{
  const WeftPaneType *type = self->last_of_group[group];

  if (type != NULL && self->offered & get_bit (type))
    return type;
  for (type = weft_list_pane_types (); type->group != group || !(self->offered & get_bit (type));)
    type++;
  return type;
}

gboolean
weft_panes_has_chart (WeftPanes *self)
{
  g_return_val_if_fail (WEFT_IS_PANES (self), FALSE);

  return self->chosen->has_chart;
}

void
weft_panes_update (WeftPanes *self)
{
  const WeftTrace *trace;

  g_return_if_fail (WEFT_IS_PANES (self));

  trace = weft_document_get_view (self->document)->trace;
  self->offered = self->up_to_date = 0;
  for (const WeftPaneType *type = weft_list_pane_types (); type->name != NULL; type++)
    self->offered |= weft_pane_type_applies_to (type, trace) ? get_bit (type) : 0;
  choose (self, choose_in_group (self, self->chosen->group));
}

void
weft_panes_suggest (WeftPanes *self, const char *name)
{
  g_return_if_fail (WEFT_IS_PANES (self));
  g_return_if_fail (find_type (name) != NULL);

  /* Someone in a summary or a list is looking into something there. */
  if (self->chosen->group == WEFT_PANES_DETAILS)
    choose (self, find_type (name));
}

static void
selection_changed_cb (WeftPanes *self)
{
  const WeftSelection *selection = &weft_document_get_view (self->document)->selection;

  if ((selection->has_marker && selection->marker.note_id == NULL) || selection->is_incident
      || selection->late.start < selection->late.end)
    weft_panes_suggest (self, "why");
}

void
weft_panes_explain (WeftPanes *self)
{
  g_return_if_fail (WEFT_IS_PANES (self));

  choose (self, find_type ("why"));
  weft_why_pane_gather (WEFT_WHY_PANE (get_pane (self)));
}

void
weft_panes_set_document (WeftPanes *self, WeftDocument *document)
{
  g_return_if_fail (WEFT_IS_PANES (self));
  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (self->document == NULL);

  self->document = document;
  g_signal_connect_object (document, "subset-changed", G_CALLBACK (weft_panes_update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (selection_changed_cb), self,
                           G_CONNECT_SWAPPED);
  weft_panes_update (self);
}

static void
export_table (gpointer widget, GFile *file)
{
  WeftPanes *self = WEFT_PANES (widget);
  WeftTableModelView *rows = weft_pane_get_rows (get_pane (self));
  WeftTableModel *model = rows != NULL ? weft_table_model_view_get_model (rows) : NULL;

  if (file == NULL && weft_pane_get_headline (get_pane (self)) != NULL)
    weft_copy_headed_table (weft_pane_get_headline (get_pane (self)), model, self->document);
  else if (model != NULL)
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
  g_autofree char *name = g_strconcat (WEFT_PANES (widget)->chosen->name, ".csv", NULL);

  weft_choose_file_to_save (widget, _ ("Save the Table"), name, export_table, widget);
}

/* A new pane has no size yet, and its table no rows, so nothing in it takes the focus at once. */
static gboolean
focus_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer deadline)
{
  WeftPanes *self = WEFT_PANES (widget);
  GtkWidget *pane = GTK_WIDGET (get_pane (self));

  if (!(gtk_widget_get_state_flags (pane) & GTK_STATE_FLAG_FOCUS_WITHIN)
      && (gtk_widget_get_width (pane) == 0 || !gtk_widget_child_focus (pane, GTK_DIR_TAB_FORWARD))
      && g_get_monotonic_time () < *(gint64 *) deadline)
    return G_SOURCE_CONTINUE;
  self->focus_tick = 0;
  return G_SOURCE_REMOVE;
}

static void
go_to_pane (WeftPanes *self, const WeftPaneType *type)
{
  gint64 deadline = g_get_monotonic_time () + G_TIME_SPAN_SECOND;

  choose (self, type);
  if (self->focus_tick != 0)
    gtk_widget_remove_tick_callback (GTK_WIDGET (self), self->focus_tick);
  if (focus_cb (GTK_WIDGET (self), NULL, &deadline) == G_SOURCE_CONTINUE)
    self->focus_tick = gtk_widget_add_tick_callback (
        GTK_WIDGET (self), focus_cb, g_memdup2 (&deadline, sizeof deadline), g_free);
}

/* "go-to" is for keys, and moves the focus too. */
static void
show_cb (GSimpleAction *action, GVariant *name, gpointer data)
{
  WeftPanes *self = data;
  const WeftPaneType *type = find_type (g_variant_get_string (name, NULL));

  if (type == NULL || !(self->offered & get_bit (type)))
    weft_document_notice (self->document, _ ("This trace has nothing for that pane"));
  else if (g_str_equal (g_action_get_name (G_ACTION (action)), "go-to"))
    go_to_pane (self, type);
  else
    choose (self, type);
}

static void
group_cb (GSimpleAction *action, GVariant *group, gpointer self)
{
  choose (self, choose_in_group (self, MIN (g_variant_get_uint32 (group), WEFT_PANES_LISTS)));
}

static void
step_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeftPanes *self = data;
  const WeftPaneType *types = weft_list_pane_types ();
  gboolean forward = g_str_equal (g_action_get_name (G_ACTION (action)), "next");
  guint i = (guint) (self->chosen - types), n = 0;

  while (types[n].name != NULL)
    n++;
  do
    i = (forward ? i + 1 : i + n - 1) % MAX (n, 1);
  while (!(self->offered & get_bit (&types[i])));
  go_to_pane (self, &types[i]);
}

static void
show_all_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeftPanes *self = data;

  g_object_set (self->document, "search", "", NULL);
  g_action_group_activate_action (weft_document_get_view_actions (self->document), "select-nothing",
                                  NULL);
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

  if (self->document != NULL)
    g_signal_handlers_disconnect_by_data (self->document, self);
  self->document = NULL;
  g_clear_object (&self->actions);

  G_OBJECT_CLASS (weft_panes_parent_class)->dispose (object);
}

static void
weft_panes_class_init (WeftPanesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_panes_dispose;

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK,
                                       "panes.copy-table", NULL);
  g_type_ensure (WEFT_TYPE_PANE_SWITCHER);
  gtk_widget_class_set_template_from_resource (widget_class, WEFT_RESOURCE_PATH "/weft-panes.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, switcher);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, caption);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, clear);
  gtk_widget_class_bind_template_child (widget_class, WeftPanes, stack);
}

static void
weft_panes_init (WeftPanes *self)
{
  static const GActionEntry actions[] = {
    { "show", show_cb, "s", "'details'" },
    { "go-to", show_cb, "s" },
    { "group", group_cb, "u", "uint32 0" },
    { "next", step_cb },
    { "previous", step_cb },
    { "show-all", show_all_cb },
    { "copy-table", copy_table_cb },
    { "save-table", save_table_cb },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions),
                                   self);
  self->chosen = weft_list_pane_types ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
