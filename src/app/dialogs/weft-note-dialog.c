/* SPDX-License-Identifier: MIT */

#include "app/dialogs/weft-note-dialog.h"

#include "analysis/markers/weft-rule.h"
#include "app/dialogs/weft-form.h"
#include "base/weft-error.h"
#include "config.h"
#include "model/weft-time-display.h"
#include "notes/weft-note-entries.h"

#include <glib/gi18n.h>

#define WEFT_TYPE_NOTE_DIALOG (weft_note_dialog_get_type ())
G_DECLARE_FINAL_TYPE (WeftNoteDialog, weft_note_dialog, WEFT, NOTE_DIALOG, WeftForm)

struct _WeftNoteDialog
{
  WeftForm parent_instance;

  /* Template */
  GtkEditable *match;
  GtkEditable *words;
  GtkEditable *start;
  GtkEditable *end;
  AdwComboRow *color;
  GtkWidget *examples;

  WeftNotebook *notebook;
  WeftTrace *trace;
  WeftSection section;
  char *id;
  char *original;     /* the entry as the dialog opened */
  WeftBookmark place; /* with no texts */
};

G_DEFINE_FINAL_TYPE (WeftNoteDialog, weft_note_dialog, WEFT_TYPE_FORM)

static JsonObject *
read_rule (WeftNoteDialog *self, GError **error)
{
  g_autofree char *title = gtk_editable_get_chars (self->words, 0, -1),
                  *match = gtk_editable_get_chars (self->match, 0, -1);
  g_autoptr (WeftRule) rule = weft_rule_parse (match, error);

  return rule != NULL ? weft_rule_note_to_entry (
             &(WeftRuleNote){ NULL, title, match, adw_combo_row_get_selected (self->color) })
                      : NULL;
}

static JsonObject *
read_bookmark (WeftNoteDialog *self, GError **error)
{
  g_autofree char *note = gtk_editable_get_chars (self->words, 0, -1);
  WeftBookmark bookmark = self->place;
  WeftRange whole = weft_trace_get_range (self->trace), *range = &bookmark.range;
  WeftClock clock = weft_trace_get_clock (self->trace);
  gboolean is_point = *gtk_editable_get_text (self->end) == '\0';

  bookmark.note = note;
  bookmark.hue = adw_combo_row_get_selected (self->color);
  if (!weft_parse_time (gtk_editable_get_text (self->start), whole.start, clock, &range->start,
                        error)
      || !weft_parse_time (gtk_editable_get_text (is_point ? self->start : self->end), whole.start,
                           clock, &range->end, error))
    return NULL;
  *range = (WeftRange){ MIN (range->start, range->end), MAX (range->start, range->end) };
  return weft_check_overlap (whole, *range, clock, error) ? weft_bookmark_to_entry (&bookmark)
                                                          : NULL;
}

static gboolean
save (WeftForm *form, GError **error)
{
  WeftNoteDialog *self = WEFT_NOTE_DIALOG (form);
  JsonObject *entry =
      (self->section == WEFT_SECTION_RULES ? read_rule : read_bookmark) (self, error);

  if (entry != NULL)
    weft_notebook_replace (self->notebook, self->section, self->id, self->original, entry);
  return entry != NULL;
}

static WeftNoteDialog *
dialog_new (GtkWidget *parent, WeftDocument *document, WeftSection section, const char *id,
            const char *words, WeftHue hue)
{
  gboolean is_rule = section == WEFT_SECTION_RULES;
  WeftNoteDialog *self =
      g_object_new (WEFT_TYPE_NOTE_DIALOG, "title", is_rule ? _ ("Rule") : _ ("Bookmark"), NULL);

  self->notebook = g_object_ref (weft_document_get_notebook (document));
  self->trace = weft_trace_ref (weft_document_get_loaded_trace (document));
  self->section = section;
  self->id = id != NULL ? g_strdup (id) : g_uuid_string_random ();
  self->original =
      weft_notes_dup_entry (weft_notebook_get_notes (self->notebook), section, self->id);
  gtk_editable_set_text (self->words, words != NULL ? words : "");
  adw_combo_row_set_selected (self->color, hue);
  gtk_widget_set_visible (GTK_WIDGET (self->match), is_rule);
  gtk_widget_set_visible (self->examples, is_rule);
  gtk_widget_set_visible (GTK_WIDGET (self->start), !is_rule);
  gtk_widget_set_visible (GTK_WIDGET (self->end), !is_rule);
  weft_form_present (WEFT_FORM (self), parent);
  return self;
}

void
weft_ask_bookmark (GtkWidget *parent, WeftDocument *document, const WeftBookmark *bookmark)
{
  WeftNoteDialog *self;

  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (GTK_IS_WIDGET (parent));
  g_return_if_fail (bookmark != NULL);

  self = dialog_new (parent, document, WEFT_SECTION_BOOKMARKS, bookmark->id, bookmark->note,
                     bookmark->hue);
  self->place = *bookmark;
  self->place.id = self->place.note = NULL;
  gtk_editable_set_text (self->start,
                         weft_trace_format_time (self->trace, bookmark->range.start).text);
  if (bookmark->range.end > bookmark->range.start)
    gtk_editable_set_text (self->end,
                           weft_trace_format_time (self->trace, bookmark->range.end).text);
  gtk_widget_grab_focus (GTK_WIDGET (self->words));
}

void
weft_ask_rule (GtkWidget *parent, WeftDocument *document, const WeftRuleNote *rule)
{
  WeftNoteDialog *self;

  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (GTK_IS_WIDGET (parent));
  g_return_if_fail (rule != NULL);

  self = dialog_new (parent, document, WEFT_SECTION_RULES, rule->id, rule->title, rule->hue);
  gtk_editable_set_text (self->match, rule->match != NULL ? rule->match : "");
  gtk_widget_grab_focus (GTK_WIDGET (self->match));
}

static void
weft_note_dialog_finalize (GObject *object)
{
  WeftNoteDialog *self = WEFT_NOTE_DIALOG (object);

  g_object_unref (self->notebook);
  weft_trace_unref (self->trace);
  g_free (self->id);
  g_free (self->original);

  G_OBJECT_CLASS (weft_note_dialog_parent_class)->finalize (object);
}

static void
weft_note_dialog_class_init (WeftNoteDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weft_note_dialog_finalize;
  WEFT_FORM_CLASS (klass)->save = save;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-note-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftNoteDialog, match);
  gtk_widget_class_bind_template_child (widget_class, WeftNoteDialog, words);
  gtk_widget_class_bind_template_child (widget_class, WeftNoteDialog, start);
  gtk_widget_class_bind_template_child (widget_class, WeftNoteDialog, end);
  gtk_widget_class_bind_template_child (widget_class, WeftNoteDialog, color);
  gtk_widget_class_bind_template_child (widget_class, WeftNoteDialog, examples);
  gtk_widget_class_bind_template_callback (widget_class, weft_form_submit);
}

static void
weft_note_dialog_init (WeftNoteDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
