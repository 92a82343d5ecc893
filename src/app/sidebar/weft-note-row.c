/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-note-row.h"

#include "config.h"

struct _WeftNoteRow
{
  AdwBin parent_instance;

  /* Template */
  GtkWidget *stripe;
  GtkLabel *note;
  GtkLabel *place;
  GtkActionable *edit;
  GtkActionable *remove;
};

G_DEFINE_FINAL_TYPE (WeftNoteRow, weft_note_row, ADW_TYPE_BIN)

static void
offer (GtkActionable *button, const char *action, const char *id)
{
  gtk_actionable_set_action_target (button, "s", id);
  gtk_actionable_set_action_name (button, action);
}

GtkWidget *
weft_note_row_new (const char *id, const char *note, const char *place, WeftHue hue)
{
  WeftNoteRow *self = g_object_new (WEFT_TYPE_NOTE_ROW, NULL);
  g_autofree char *printable = weft_shorten (weft_dup_printable (note), WEFT_LONGEST_PARAGRAPH);
  g_autofree char *style = g_strconcat ("weft-", weft_hue_get_name (hue), NULL);

  gtk_label_set_text (self->note, printable);
  gtk_label_set_text (self->place, place);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->place), place);
  gtk_widget_set_css_classes (self->stripe, (const char *[]){ "weft-stripe", style, NULL });
  offer (self->edit, "notes.edit", id);
  offer (self->remove, "markers.delete", id);
  return GTK_WIDGET (self);
}

static void
weft_note_row_class_init (WeftNoteRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-note-row.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftNoteRow, stripe);
  gtk_widget_class_bind_template_child (widget_class, WeftNoteRow, note);
  gtk_widget_class_bind_template_child (widget_class, WeftNoteRow, place);
  gtk_widget_class_bind_template_child (widget_class, WeftNoteRow, edit);
  gtk_widget_class_bind_template_child (widget_class, WeftNoteRow, remove);
}

static void
weft_note_row_init (WeftNoteRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
