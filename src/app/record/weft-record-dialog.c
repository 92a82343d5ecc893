/* SPDX-License-Identifier: MIT */

#include "app/record/weft-record-dialog.h"

#include "app/record/weft-event-picker.h"
#include "app/record/weft-record-choices.h"
#include "app/record/weft-record-failure.h"
#include "app/record/weft-recordings.h"
#include "config.h"

#include <glib/gi18n.h>

#define WIDTH 540
#define HEIGHT 720

struct _WeftRecordDialog
{
  AdwWindow parent_instance;

  /* Template */
  GtkStack *pages;
  GtkWidget *record;
  GtkLabel *error;
  WeftEventPicker *picker;
  AdwComboRow *target, *preset, *end;
  GtkStringList *preset_titles;
  GtkEditable *address, *command, *late_thread;
  GtkSpinButton *seconds, *ring_seconds, *late_limit;
  GtkSwitch *stacks, *ring, *watch, *keep_watching;
  GtkWidget *events_row, *clear_events, *stacks_row, *seconds_row, *ring_row, *ring_seconds_row;
  GtkWidget *watch_row, *late_limit_row, *keep_watching_row;

  GSettings *choices;
};

G_DEFINE_FINAL_TYPE (WeftRecordDialog, weft_record_dialog, ADW_TYPE_WINDOW)

static guint chosen_signal;

/* In the order of the template's list. */
static const struct
{
  const char *summary, *address;
} targets[WEFT_N_TARGET_KINDS] = {
  [WEFT_TARGET_LOCAL] = { N_ ("You may be asked for your password") },
  [WEFT_TARGET_SSH] = { N_ ("With your own ssh keys and settings"),
                        N_ ("Host, Such as user@host") },
  [WEFT_TARGET_ADB] = { N_ ("With adb"), N_ ("Serial, If There Are Several Devices") },
  [WEFT_TARGET_HDC] = { N_ ("With hdc"), N_ ("Key, If There Are Several Devices") },
  [WEFT_TARGET_MACOS] = { N_ ("With DTrace, over ssh"), N_ ("Host, Such as user@host") },
};

WeftRecordDialog *
weft_record_dialog_new (GtkWindow *parent)
{
  g_return_val_if_fail (GTK_IS_WINDOW (parent), NULL);

  return g_object_new (
      WEFT_TYPE_RECORD_DIALOG, "transient-for", parent, "default-width", WIDTH, "default-height",
      CLAMP (gtk_widget_get_height (GTK_WIDGET (parent)), HEIGHT / 2, HEIGHT), NULL);
}

static void
update_events (WeftRecordDialog *self)
{
  const WeftPreset *preset = weft_record_choices_get_preset (self->choices);
  g_auto (GStrv) events = weft_record_choices_dup_events (self->choices);
  g_autofree char *names = g_strjoinv (", ", events);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->preset),
                               preset != NULL ? _ (preset->summary)
                                              : _ ("Only the events that you pick"));
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->events_row),
                                 preset != NULL ? _ ("More _Events") : _ ("_Events"));
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->events_row), names);
  gtk_widget_set_visible (self->clear_events, *events != NULL);
}

static void
update_cb (WeftRecordDialog *self)
{
  WeftTargetKind target = (WeftTargetKind) g_settings_get_enum (self->choices, "record-target");
  WeftTargetAbilities can = weft_target_kind_get_abilities (target);
  int end = g_settings_get_enum (self->choices, "record-end");
  gboolean has_ring = can.ring && g_settings_get_boolean (self->choices, "record-ring");
  gboolean watches =
      has_ring && can.watch && g_settings_get_boolean (self->choices, "record-watch");

  gtk_widget_set_visible (GTK_WIDGET (self->error), FALSE);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->target), _ (targets[target].summary));
  gtk_widget_set_visible (GTK_WIDGET (self->address), targets[target].address != NULL);
  if (targets[target].address != NULL)
    adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->address),
                                   _ (targets[target].address));
  update_events (self);
  gtk_widget_set_sensitive (self->stacks_row, can.stacks);
  gtk_widget_set_visible (self->seconds_row, end == WEFT_RECORD_FOR_A_TIME);
  gtk_widget_set_visible (GTK_WIDGET (self->command), end == WEFT_RECORD_DURING_COMMAND);
  gtk_widget_set_sensitive (self->ring_row, can.ring);
  gtk_widget_set_visible (self->ring_seconds_row, has_ring);
  gtk_widget_set_visible (self->watch_row, has_ring);
  gtk_widget_set_sensitive (self->watch_row, can.watch);
  gtk_widget_set_visible (GTK_WIDGET (self->late_thread), watches);
  gtk_widget_set_visible (self->late_limit_row, watches);
  gtk_widget_set_visible (self->keep_watching_row, watches);
}

static void
target_selected_cb (WeftRecordDialog *self)
{
  g_autofree char *address = NULL;

  g_settings_set_enum (self->choices, "record-target",
                       (int) adw_combo_row_get_selected (self->target));
  address = weft_record_choices_dup_address (self->choices);
  gtk_editable_set_text (self->address, address);
}

static void
address_changed_cb (WeftRecordDialog *self)
{
  weft_record_choices_set_address (self->choices, gtk_editable_get_text (self->address));
}

/* The last item is no preset, and so is the last of weft_presets. */
static void
preset_selected_cb (WeftRecordDialog *self)
{
  const char *name = weft_presets[adw_combo_row_get_selected (self->preset)].name;

  g_settings_set_string (self->choices, "record-preset", name != NULL ? name : "");
}

static void
end_selected_cb (WeftRecordDialog *self)
{
  g_settings_set_enum (self->choices, "record-end", (int) adw_combo_row_get_selected (self->end));
}

static void
show_error (WeftRecordDialog *self, const GError *error)
{
  gtk_label_set_text (self->error, error->message);
  gtk_widget_set_visible (GTK_WIDGET (self->error), TRUE);
}

static void
pick_events_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftRecordDialog *self = WEFT_RECORD_DIALOG (widget);
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftRecordOptions) target = weft_record_choices_dup_target (self->choices, &error);
  g_auto (GStrv) picked = weft_record_choices_dup_events (self->choices);

  if (target == NULL)
    {
      show_error (self, error);
      return;
    }
  gtk_stack_set_visible_child_name (self->pages, "events");
  weft_event_picker_load (self->picker, target, (const char *const *) picked);
}

static void
back_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftRecordDialog *self = WEFT_RECORD_DIALOG (widget);

  gtk_stack_set_visible_child_name (self->pages, "choices");
  /* A window forgets a default that is hidden. */
  gtk_window_set_default_widget (GTK_WINDOW (self), self->record);
  gtk_widget_grab_focus (self->events_row);
}

static void
clear_events_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  weft_record_choices_set_events (WEFT_RECORD_DIALOG (widget)->choices, (const char *[]){ NULL });
}

static void
events_changed_cb (WeftRecordDialog *self)
{
  g_auto (GStrv) picked = weft_event_picker_dup_picked (self->picker);

  weft_record_choices_set_events (self->choices, (const char *const *) picked);
}

static void
listing_failed_cb (WeftRecordDialog *self, const GError *error)
{
  back_cb (GTK_WIDGET (self), NULL, NULL);
  weft_show_record_failure (GTK_WIDGET (self), _ ("Cannot List the Events"), error);
}

static void
submit_cb (WeftRecordDialog *self)
{
  g_autoptr (WeftRecordOptions) options = NULL;
  g_autoptr (GError) error = NULL;

  /* A number that is still being typed counts too. */
  gtk_spin_button_update (self->seconds);
  gtk_spin_button_update (self->ring_seconds);
  gtk_spin_button_update (self->late_limit);
  options = weft_record_choices_dup_options (self->choices, &error);
  if (options == NULL
      || (options->output = weft_recordings_choose_file (options->target, &error)) == NULL)
    {
      show_error (self, error);
      return;
    }
  g_settings_apply (self->choices);
  g_signal_emit (self, chosen_signal, 0, options);
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
record_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  submit_cb (WEFT_RECORD_DIALOG (widget));
}

static void
weft_record_dialog_dispose (GObject *object)
{
  WeftRecordDialog *self = WEFT_RECORD_DIALOG (object);

  if (self->choices != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->choices, self);
      g_signal_handlers_disconnect_by_data (self->target, self);
      g_signal_handlers_disconnect_by_data (self->preset, self);
      g_signal_handlers_disconnect_by_data (self->end, self);
      g_signal_handlers_disconnect_by_data (self->address, self);
    }
  g_clear_object (&self->choices);

  G_OBJECT_CLASS (weft_record_dialog_parent_class)->dispose (object);
}

static void
weft_record_dialog_class_init (WeftRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_record_dialog_dispose;
  chosen_signal = g_signal_new ("chosen", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_install_action (widget_class, "dialog.record", NULL, record_cb);
  gtk_widget_class_install_action (widget_class, "dialog.pick-events", NULL, pick_events_cb);
  gtk_widget_class_install_action (widget_class, "dialog.clear-events", NULL, clear_events_cb);
  gtk_widget_class_install_action (widget_class, "dialog.back", NULL, back_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  g_type_ensure (WEFT_TYPE_EVENT_PICKER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-record-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, pages);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, record);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, error);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, picker);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, target);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, preset);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, end);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, preset_titles);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, address);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, command);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, late_thread);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, seconds);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, ring_seconds);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, late_limit);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, stacks);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, ring);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, watch);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, keep_watching);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, events_row);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, clear_events);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, stacks_row);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, seconds_row);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, ring_row);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, ring_seconds_row);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, watch_row);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, late_limit_row);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordDialog, keep_watching_row);
  gtk_widget_class_bind_template_callback (widget_class, events_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, listing_failed_cb);
  gtk_widget_class_bind_template_callback (widget_class, submit_cb);
}

static void
list_presets (WeftRecordDialog *self)
{
  const WeftPreset *preset, *chosen = weft_record_choices_get_preset (self->choices);

  for (preset = weft_presets; preset->name != NULL; preset++)
    gtk_string_list_append (self->preset_titles, _ (preset->title));
  gtk_string_list_append (self->preset_titles, _ ("Custom"));
  adw_combo_row_set_selected (self->preset,
                              (guint) ((chosen != NULL ? chosen : preset) - weft_presets));
}

static void
bind_choice (WeftRecordDialog *self, const char *key, gpointer widget, const char *property)
{
  g_settings_bind (self->choices, key, widget, property, G_SETTINGS_BIND_DEFAULT);
}

static void
weft_record_dialog_init (WeftRecordDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->choices = weft_record_choices_new ();

  adw_combo_row_set_selected (self->target,
                              (guint) g_settings_get_enum (self->choices, "record-target"));
  target_selected_cb (self);
  list_presets (self);
  adw_combo_row_set_selected (self->end, (guint) g_settings_get_enum (self->choices, "record-end"));
  bind_choice (self, "record-stacks", self->stacks, "active");
  bind_choice (self, "record-seconds", self->seconds, "value");
  bind_choice (self, "record-command", self->command, "text");
  bind_choice (self, "record-ring", self->ring, "active");
  bind_choice (self, "record-ring-seconds", self->ring_seconds, "value");
  bind_choice (self, "record-watch", self->watch, "active");
  bind_choice (self, "record-late-thread", self->late_thread, "text");
  bind_choice (self, "record-late-limit-ms", self->late_limit, "value");
  bind_choice (self, "record-keep-watching", self->keep_watching, "active");

  /* Only now, or filling the rows would change the choices. */
  g_signal_connect_swapped (self->target, "notify::selected", G_CALLBACK (target_selected_cb),
                            self);
  g_signal_connect_swapped (self->preset, "notify::selected", G_CALLBACK (preset_selected_cb),
                            self);
  g_signal_connect_swapped (self->end, "notify::selected", G_CALLBACK (end_selected_cb), self);
  g_signal_connect_swapped (self->address, "changed", G_CALLBACK (address_changed_cb), self);
  g_signal_connect_swapped (self->choices, "changed", G_CALLBACK (update_cb), self);
  update_cb (self);
  gtk_window_set_focus (GTK_WINDOW (self), self->record);
}
