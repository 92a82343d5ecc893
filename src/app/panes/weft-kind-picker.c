/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-kind-picker.h"

#include "analysis/weft-search.h"
#include "config.h"

#include <glib/gi18n.h>

#define NAME "weft-name"
/* Each takes several widgets. The search reaches the rest. */
#define MOST_LISTED 200

struct _WeftKindPicker
{
  AdwBin parent_instance;

  /* Template */
  GtkLabel *label;
  GtkPopover *popover;
  GtkEditable *search;
  GtkBox *list;
  GtkWidget *more;

  WeftTrace *trace;
  GHashTable *chosen; /* a set of names */
};

G_DEFINE_FINAL_TYPE (WeftKindPicker, weft_kind_picker, ADW_TYPE_BIN)

static guint changed_signal;

static int
compare_names (gconstpointer a, gconstpointer b, gpointer trace)
{
  return strcmp (weft_trace_get_event_type_name (trace, *(const guint *) a),
                 weft_trace_get_event_type_name (trace, *(const guint *) b));
}

static GArray *
list_types (WeftKindPicker *self, gboolean (*is_wanted) (WeftKindPicker *self, const char *name))
{
  GArray *types = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; self->trace != NULL && i < weft_trace_count_event_types (self->trace); i++)
    if (weft_trace_count_events_of_type (self->trace, i) > 0
        && is_wanted (self, weft_trace_get_event_type_name (self->trace, i)))
      g_array_append_val (types, i);
  g_array_sort_with_data (types, compare_names, self->trace);
  return types;
}

static gboolean
is_chosen (WeftKindPicker *self, const char *name)
{
  return g_hash_table_contains (self->chosen, name);
}

static gboolean
is_sought (WeftKindPicker *self, const char *name)
{
  return weft_text_matches (name, gtk_editable_get_text (self->search));
}

GArray *
weft_kind_picker_dup_types (WeftKindPicker *self)
{
  g_autoptr (GArray) types = NULL;

  g_return_val_if_fail (WEFT_IS_KIND_PICKER (self), NULL);

  types = list_types (self, is_chosen);
  return types->len > 0 ? g_steal_pointer (&types) : NULL;
}

static void
update_label (WeftKindPicker *self)
{
  g_autoptr (GArray) types = weft_kind_picker_dup_types (self);
  g_autofree char *text =
      types == NULL    ? g_strdup (_ ("All Events"))
      : types->len > 1 ? g_strdup_printf (ngettext ("%u Kind", "%u Kinds", types->len), types->len)
                       : weft_dup_printable_name (weft_trace_get_event_type_name (
                           self->trace, g_array_index (types, guint, 0)));

  gtk_label_set_text (self->label, text);
}

static void
announce_change (WeftKindPicker *self)
{
  update_label (self);
  g_signal_emit (self, changed_signal, 0);
}

static void
toggled_cb (WeftKindPicker *self, GtkCheckButton *check)
{
  const char *name = g_object_get_data (G_OBJECT (check), NAME);

  if (gtk_check_button_get_active (check))
    g_hash_table_add (self->chosen, g_strdup (name));
  else
    g_hash_table_remove (self->chosen, name);
  announce_change (self);
}

static void
add_row (WeftKindPicker *self, guint type)
{
  const char *name = weft_trace_get_event_type_name (self->trace, type);
  g_autofree char *title = weft_dup_printable_name (name);
  GtkWidget *check = gtk_check_button_new ();
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  GtkWidget *count =
      gtk_label_new (weft_format_count (weft_trace_count_events_of_type (self->trace, type)).text);

  gtk_widget_set_css_classes (count, (const char *[]){ "dim-label", "numeric", NULL });
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "hexpand", TRUE,
                                     "margin-start", 4, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (box, count);
  g_object_set (check, "child", box, "active", is_chosen (self, name), NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  g_object_set_data_full (G_OBJECT (check), NAME, g_strdup (name), g_free);
  g_signal_connect_swapped (check, "toggled", G_CALLBACK (toggled_cb), self);
  gtk_box_append (self->list, check);
}

static void
fill_list_cb (WeftKindPicker *self)
{
  g_autoptr (GArray) types = list_types (self, is_sought);
  GtkWidget *row;

  while ((row = gtk_widget_get_first_child (GTK_WIDGET (self->list))) != NULL)
    gtk_box_remove (self->list, row);
  for (guint i = 0; i < MIN (types->len, MOST_LISTED); i++)
    add_row (self, g_array_index (types, guint, i));
  gtk_widget_set_visible (self->more, types->len > MOST_LISTED);
}

static void
choose_all_cb (WeftKindPicker *self)
{
  g_hash_table_remove_all (self->chosen);
  gtk_popover_popdown (self->popover);
  announce_change (self);
}

static void
choose_found_cb (WeftKindPicker *self)
{
  g_autoptr (GArray) types = list_types (self, is_sought);

  if (types->len == 0)
    return;
  g_hash_table_remove_all (self->chosen);
  for (guint i = 0; i < types->len && *gtk_editable_get_text (self->search) != '\0'; i++)
    g_hash_table_add (self->chosen, g_strdup (weft_trace_get_event_type_name (
                                        self->trace, g_array_index (types, guint, i))));
  gtk_popover_popdown (self->popover);
  announce_change (self);
}

static void
stop_search_cb (WeftKindPicker *self)
{
  gtk_popover_popdown (self->popover);
}

void
weft_kind_picker_set_trace (WeftKindPicker *self, WeftTrace *trace)
{
  g_return_if_fail (WEFT_IS_KIND_PICKER (self));

  weft_set_trace (&self->trace, trace);
  update_label (self);
}

static void
weft_kind_picker_finalize (GObject *object)
{
  WeftKindPicker *self = WEFT_KIND_PICKER (object);

  weft_set_trace (&self->trace, NULL);
  g_hash_table_unref (self->chosen);

  G_OBJECT_CLASS (weft_kind_picker_parent_class)->finalize (object);
}

static void
weft_kind_picker_class_init (WeftKindPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weft_kind_picker_finalize;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-kind-picker.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftKindPicker, label);
  gtk_widget_class_bind_template_child (widget_class, WeftKindPicker, popover);
  gtk_widget_class_bind_template_child (widget_class, WeftKindPicker, search);
  gtk_widget_class_bind_template_child (widget_class, WeftKindPicker, list);
  gtk_widget_class_bind_template_child (widget_class, WeftKindPicker, more);
  gtk_widget_class_bind_template_callback (widget_class, choose_all_cb);
  gtk_widget_class_bind_template_callback (widget_class, choose_found_cb);
  gtk_widget_class_bind_template_callback (widget_class, fill_list_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_search_cb);
}

static void
weft_kind_picker_init (WeftKindPicker *self)
{
  self->chosen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
}
