/* SPDX-License-Identifier: MIT */

#include "app/graph/weft-row-tools.h"

#include "analysis/weft-thread-pattern.h"
#include "config.h"

struct _WeftRowTools
{
  AdwBin parent_instance;

  /* Template */
  GtkEditable *entry;
  GtkEventControllerFocus *focus;
  GtkWidget *mistake_popover;
  GtkLabel *mistake_label;
};

G_DEFINE_FINAL_TYPE (WeftRowTools, weft_row_tools, ADW_TYPE_BIN)

/* In the order of WeftRowOrder */
static const char *const order_names[] = { "busiest", "worst-wait", "name", "id" };

/* The document's properties that the menu toggles */
static const char *const switches[] = { "hide-empty", "merge-names", "sum-processes",
                                        "split-interrupts", "nest-queues" };

static void
activate_cb (WeftRowTools *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "page.focus-graph", NULL);
}

static void
stop_search_cb (WeftRowTools *self)
{
  gtk_editable_set_text (self->entry, "");
  activate_cb (self);
}

/* The entry stays red, but the reason would cover the rows once the user has moved on. */
static void
show_mistake_cb (WeftRowTools *self)
{
  g_autoptr (WeftThreadPattern) pattern =
      weft_thread_pattern_new (gtk_editable_get_text (self->entry));
  const char *mistake = weft_thread_pattern_get_mistake (pattern);

  if (mistake != NULL)
    gtk_widget_add_css_class (GTK_WIDGET (self->entry), "error");
  else
    gtk_widget_remove_css_class (GTK_WIDGET (self->entry), "error");
  gtk_accessible_update_state (
      GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_STATE_INVALID,
      mistake != NULL ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
  gtk_label_set_text (self->mistake_label, mistake != NULL ? mistake : "");
  gtk_widget_set_visible (self->mistake_popover,
                          mistake != NULL
                              && gtk_event_controller_focus_contains_focus (self->focus));
}

static void
order_chosen_cb (GSimpleAction *action, GVariant *name, WeftDocument *document)
{
  for (guint i = 0; i < G_N_ELEMENTS (order_names); i++)
    if (g_str_equal (g_variant_get_string (name, NULL), order_names[i]))
      g_object_set (document, "order", i, NULL);
}

static void
order_changed_cb (WeftDocument *document, GParamSpec *pspec, GSimpleAction *action)
{
  g_simple_action_set_state (
      action, g_variant_new_string (order_names[weft_document_get_row_options (document)->order]));
}

void
weft_row_tools_set_document (WeftRowTools *self, WeftDocument *document)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GSimpleAction) order =
      g_simple_action_new_stateful ("order", G_VARIANT_TYPE_STRING, g_variant_new_string (""));

  g_return_if_fail (WEFT_IS_ROW_TOOLS (self));
  g_return_if_fail (WEFT_IS_DOCUMENT (document));

  g_signal_connect_object (order, "change-state", G_CALLBACK (order_chosen_cb), document, 0);
  g_signal_connect_object (document, "notify::order", G_CALLBACK (order_changed_cb), order, 0);
  order_changed_cb (document, NULL, order);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (order));
  for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
    {
      g_autoptr (GPropertyAction) action =
          g_property_action_new (switches[i], document, switches[i]);

      g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (action));
    }
  gtk_widget_insert_action_group (GTK_WIDGET (self), "rows", G_ACTION_GROUP (actions));
  g_object_bind_property (document, "search", self->entry, "text", G_BINDING_BIDIRECTIONAL);
  g_signal_connect_object (self->focus, "notify::contains-focus", G_CALLBACK (show_mistake_cb),
                           self, G_CONNECT_SWAPPED);
}

void
weft_row_tools_focus_filter (WeftRowTools *self)
{
  g_return_if_fail (WEFT_IS_ROW_TOOLS (self));

  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
weft_row_tools_dispose (GObject *object)
{
  WeftRowTools *self = WEFT_ROW_TOOLS (object);

  if (self->focus != NULL)
    g_signal_handlers_disconnect_by_data (self->focus, self);
  gtk_widget_dispose_template (GTK_WIDGET (self), WEFT_TYPE_ROW_TOOLS);

  G_OBJECT_CLASS (weft_row_tools_parent_class)->dispose (object);
}

static void
weft_row_tools_class_init (WeftRowToolsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_row_tools_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-row-tools.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftRowTools, entry);
  gtk_widget_class_bind_template_child (widget_class, WeftRowTools, focus);
  gtk_widget_class_bind_template_child (widget_class, WeftRowTools, mistake_popover);
  gtk_widget_class_bind_template_child (widget_class, WeftRowTools, mistake_label);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_mistake_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_search_cb);
}

static void
weft_row_tools_init (WeftRowTools *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
