/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-scope-list.h"

#include "config.h"
#include "notes/weft-incident-notes.h"

#include <glib/gi18n.h>

/* Each line is a widget, and a file of notes can have any number. */
#define MOST_LINES 100

struct _WeftScopeList
{
  GtkBox parent_instance;

  char *listed; /* all that the lines show, to tell when it changes */
};

G_DEFINE_FINAL_TYPE (WeftScopeList, weft_scope_list, GTK_TYPE_BOX)

typedef struct
{
  const char *key;
  char *text;
  gboolean is_deadline;
  gboolean is_common;
} Line;

static char *
dup_term_text (const char *term)
{
  g_autofree char *name = weft_term_dup_subject (term);
  WeftTermKind kind = weft_term_parse (term, NULL);

  return g_strdup_printf (kind == WEFT_FOCUS_PROCESS  ? _ ("Only the process “%s”")
                          : kind == WEFT_FOCUS_THREAD ? _ ("Only the thread “%s”")
                          : kind == WEFT_MUTE_THREAD  ? _ ("Muted thread: %s")
                                                      : _ ("Muted cause: %s"),
                          name);
}

static char *
dup_deadline_text (const char *key, gint64 allowed, WeftClock clock)
{
  const char *raw = key;
  WeftDeadlineKind kind = weft_deadline_key_parse (key, &raw);
  g_autofree char *name = weft_dup_printable_name (raw);

  if (allowed == 0)
    return g_strdup_printf (_ ("“%s” has no deadline"), name);
  return g_strdup_printf (kind == WEFT_DEADLINE_OF_THREAD ? _ ("“%s” has a period of %s")
                                                          : _ ("“%s” may take %s"),
                          name, weft_format_duration (allowed, clock).text);
}

static void
offer (GtkBuilder *builder, const char *id, const char *action, GVariant *target)
{
  GObject *button = gtk_builder_get_object (builder, id);

  gtk_actionable_set_action_target_value (GTK_ACTIONABLE (button), target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_set_visible (GTK_WIDGET (button), TRUE);
}

static void
add_line (WeftScopeList *self, const Line *line)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (WEFT_RESOURCE_PATH "/weft-scope-line.ui");

  gtk_label_set_text (GTK_LABEL (gtk_builder_get_object (builder, "text")), line->text);
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (gtk_builder_get_object (builder, "common")),
                                line->is_common);
  if (line->is_deadline)
    offer (builder, "edit", "notes.edit-deadline", g_variant_new ("(sx)", line->key, (gint64) 0));
  else
    offer (builder, "common", "incidents.toggle-common", g_variant_new_string (line->key));
  offer (builder, "remove", "incidents.remove", g_variant_new_string (line->key));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (gtk_builder_get_object (builder, "line")));
}

static void
clear_line (gpointer data)
{
  g_free (((Line *) data)->text);
}

static void
show_lines (WeftScopeList *self, const GArray *lines)
{
  g_autoptr (GString) listed = g_string_new (NULL);
  GtkWidget *child;

  for (guint i = 0; i < lines->len; i++)
    {
      const Line *line = &g_array_index (lines, Line, i);

      g_string_append_printf (listed, "%s\n%s\n%d\n", line->key, line->text, line->is_common);
    }
  if (g_strcmp0 (listed->str, self->listed) == 0)
    return;
  g_free (self->listed);
  self->listed = g_strdup (listed->str);

  /* The page's keys work only while something in it has the focus. */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "page.focus-graph", NULL);
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL)
    gtk_box_remove (GTK_BOX (self), child);
  for (guint i = 0; i < lines->len; i++)
    add_line (self, &g_array_index (lines, Line, i));
  gtk_widget_set_visible (GTK_WIDGET (self), lines->len > 0);
}

void
weft_scope_list_update (WeftScopeList *self, WeftDocument *document)
{
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_auto (GStrv) terms = NULL, deadlines = NULL;
  const WeftNotes *notes = NULL;
  const WeftTrace *trace;

  g_return_if_fail (WEFT_IS_SCOPE_LIST (self));
  g_return_if_fail (WEFT_IS_DOCUMENT (document));

  g_array_set_clear_func (lines, clear_line);
  trace = weft_document_get_loaded_trace (document);
  if (weft_document_get_notebook (document) != NULL)
    {
      notes = weft_notebook_get_notes (weft_document_get_notebook (document));
      terms = weft_document_dup_terms (document);
      deadlines = weft_notes_list_deadline_keys (notes);
    }

  for (char **term = terms; term != NULL && *term != NULL && lines->len < MOST_LINES; term++)
    {
      gboolean is_common = weft_document_is_common_term (document, *term);

      if (!is_common || weft_term_applies (*term, trace))
        g_array_append_vals (lines, &(Line){ *term, dup_term_text (*term), FALSE, is_common }, 1);
    }
  for (char **key = deadlines; key != NULL && *key != NULL && lines->len < MOST_LINES; key++)
    g_array_append_vals (lines,
                         &(Line){ *key,
                                  dup_deadline_text (*key, weft_notes_get_deadline (notes, *key),
                                                     weft_trace_get_clock (trace)),
                                  TRUE },
                         1);
  show_lines (self, lines);
}

static void
weft_scope_list_finalize (GObject *object)
{
  g_free (WEFT_SCOPE_LIST (object)->listed);

  G_OBJECT_CLASS (weft_scope_list_parent_class)->finalize (object);
}

static void
weft_scope_list_class_init (WeftScopeListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_scope_list_finalize;
}

static void
weft_scope_list_init (WeftScopeList *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
}
