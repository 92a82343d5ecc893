/* SPDX-License-Identifier: MIT */

#include "app/record/weft-event-picker.h"

#include "config.h"
#include "record/weft-recorder.h"

struct _WeftEventPicker
{
  AdwBin parent_instance;

  /* Template */
  GtkSearchEntry *search;
  GtkStack *stack;
  GtkStringList *events;
  GListModel *matches;

  GHashTable *picked;
  GCancellable *cancellable; /* while the target is being asked */
};

G_DEFINE_FINAL_TYPE (WeftEventPicker, weft_event_picker, ADW_TYPE_BIN)

static guint changed_signal, failed_signal;

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

GStrv
weft_event_picker_dup_picked (WeftEventPicker *self)
{
  g_autofree char **names = NULL;
  guint count;

  g_return_val_if_fail (WEFT_IS_EVENT_PICKER (self), NULL);

  names = (char **) g_hash_table_get_keys_as_array (self->picked, &count);
  qsort (names, count, sizeof *names, compare_names);
  return g_strdupv (names);
}

static void
update_page_cb (WeftEventPicker *self)
{
  gtk_stack_set_visible_child_name (self->stack, self->cancellable != NULL ? "asking"
                                                 : g_list_model_get_n_items (self->matches) > 0
                                                     ? "list"
                                                     : "empty");
}

static void
offer (WeftEventPicker *self, GStrvBuilder *rows, const char *name)
{
  if (!g_hash_table_contains (self->picked, name) && g_utf8_validate (name, -1, NULL))
    g_strv_builder_add (rows, name);
}

/* Those picked come first, even if the target has lost them. Each system begins with "SYSTEM:*". */
static void
show_events (WeftEventPicker *self, char **events)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) picked = weft_event_picker_dup_picked (self);
  g_auto (GStrv) rows = NULL;

  g_strv_builder_addv (builder, (const char **) picked);
  for (char **event = events; *event != NULL; event++)
    {
      size_t system = strcspn (*event, ":");

      if ((*event)[system] == ':'
          && (event == events || strncmp (event[-1], *event, system + 1) != 0))
        {
          g_autofree char *all = g_strdup_printf ("%.*s:*", (int) system, *event);

          offer (self, builder, all);
        }
      offer (self, builder, *event);
    }
  rows = g_strv_builder_end (builder);
  gtk_string_list_splice (self->events, 0, 0, (const char *const *) rows);
}

static void
list_in_thread (GTask *task, gpointer source, gpointer target, GCancellable *cancellable)
{
  GError *error = NULL;
  GStrv events = weft_list_target_events (target, cancellable, &error);

  if (events != NULL)
    g_task_return_pointer (task, events, (GDestroyNotify) g_strfreev);
  else
    g_task_return_error (task, error);
}

static void
listed_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  WeftEventPicker *self = WEFT_EVENT_PICKER (source);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) events = g_task_propagate_pointer (G_TASK (result), &error);

  g_application_release (g_application_get_default ());
  if (g_task_get_cancellable (G_TASK (result)) != self->cancellable)
    return;

  g_clear_object (&self->cancellable);
  if (events != NULL)
    show_events (self, events);
  else
    g_signal_emit (self, failed_signal, 0, error);
  update_page_cb (self);
}

static void
stop_asking_cb (WeftEventPicker *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}

void
weft_event_picker_load (WeftEventPicker *self, const WeftRecordOptions *target,
                        const char *const *picked)
{
  g_autoptr (GTask) task = NULL;

  g_return_if_fail (WEFT_IS_EVENT_PICKER (self));
  g_return_if_fail (target != NULL && picked != NULL);

  stop_asking_cb (self);
  self->cancellable = g_cancellable_new ();
  gtk_string_list_splice (self->events, 0, g_list_model_get_n_items (G_LIST_MODEL (self->events)),
                          NULL);
  g_hash_table_remove_all (self->picked);
  for (; *picked != NULL; picked++)
    g_hash_table_add (self->picked, g_strdup (*picked));
  gtk_editable_set_text (GTK_EDITABLE (self->search), "");
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  update_page_cb (self);

  /* Quitting must not leave the target's tool running. */
  g_application_hold (g_application_get_default ());
  task = g_task_new (self, self->cancellable, listed_cb, NULL);
  g_task_set_source_tag (task, weft_event_picker_load);
  g_task_set_task_data (task, weft_record_options_copy (target),
                        (GDestroyNotify) weft_record_options_free);
  g_task_run_in_thread (task, list_in_thread);
}

static void
toggled_cb (WeftEventPicker *self, GtkCheckButton *check)
{
  const char *name = gtk_check_button_get_label (check);

  if (gtk_check_button_get_active (check) ? g_hash_table_add (self->picked, g_strdup (name))
                                          : g_hash_table_remove (self->picked, name))
    g_signal_emit (self, changed_signal, 0);
}

static void
set_up_row_cb (WeftEventPicker *self, GtkListItem *item)
{
  GtkWidget *check = gtk_check_button_new ();

  g_signal_connect_object (check, "toggled", G_CALLBACK (toggled_cb), self, G_CONNECT_SWAPPED);
  gtk_list_item_set_activatable (item, FALSE);
  gtk_list_item_set_child (item, check);
}

static void
bind_row_cb (WeftEventPicker *self, GtkListItem *item)
{
  GtkCheckButton *check = GTK_CHECK_BUTTON (gtk_list_item_get_child (item));
  const char *name = gtk_string_object_get_string (gtk_list_item_get_item (item));

  gtk_check_button_set_label (check, name);
  gtk_check_button_set_active (check, g_hash_table_contains (self->picked, name));
}

static void
go_back_cb (GtkWidget *self)
{
  gtk_widget_activate_action (self, "dialog.back", NULL);
}

static void
weft_event_picker_finalize (GObject *object)
{
  g_hash_table_unref (WEFT_EVENT_PICKER (object)->picked);

  G_OBJECT_CLASS (weft_event_picker_parent_class)->finalize (object);
}

static void
weft_event_picker_class_init (WeftEventPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weft_event_picker_finalize;
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
  failed_signal = g_signal_new ("failed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "dialog.back", NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-event-picker.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftEventPicker, search);
  gtk_widget_class_bind_template_child (widget_class, WeftEventPicker, stack);
  gtk_widget_class_bind_template_child (widget_class, WeftEventPicker, events);
  gtk_widget_class_bind_template_child (widget_class, WeftEventPicker, matches);
  gtk_widget_class_bind_template_callback (widget_class, bind_row_cb);
  gtk_widget_class_bind_template_callback (widget_class, go_back_cb);
  gtk_widget_class_bind_template_callback (widget_class, set_up_row_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_asking_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_page_cb);
}

static void
weft_event_picker_init (WeftEventPicker *self)
{
  self->picked = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
}
