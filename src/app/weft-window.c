/* SPDX-License-Identifier: MIT */

#include "app/weft-window.h"

#include "analysis/weft-facts.h"
#include "app/weft-application.h"
#include "app/weft-compat.h"
#include "app/weft-problems-button.h"
#include "app/weft-welcome.h"
#include "config.h"

#include <glib/gi18n.h>

struct _WeftWindow
{
  AdwApplicationWindow parent_instance;

  /* Template */
  AdwWindowTitle *window_title;
  WeftProblemsButton *problems;
  GtkStack *stack;
  GtkWidget *welcome;
  WeftPage *page;
  AdwStatusPage *failure;

  WeftDocument *document;
};

G_DEFINE_FINAL_TYPE (WeftWindow, weft_window, ADW_TYPE_APPLICATION_WINDOW)

WeftWindow *
weft_window_new (GtkApplication *application)
{
  return g_object_new (WEFT_TYPE_WINDOW, "application", application, NULL);
}

WeftPage *
weft_window_get_page (WeftWindow *self)
{
  return self->page;
}

gboolean
weft_window_is_vacant (WeftWindow *self)
{
  return self->document == NULL || weft_document_get_error (self->document) != NULL;
}

static void
show_failure (WeftWindow *self, const GError *error)
{
  g_autofree char *escaped = g_markup_escape_text (error->message, -1);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      gtk_window_set_title (GTK_WINDOW (self), _ ("Weft"));
      gtk_stack_set_visible_child (self->stack, self->welcome);
      return;
    }
  adw_status_page_set_description (self->failure, escaped);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->failure));
}

static void
document_changed_cb (WeftWindow *self)
{
  WeftTrace *trace = weft_document_get_trace (self->document);
  const GError *error = weft_document_get_error (self->document);
  g_autofree char *outline = trace != NULL ? weft_dup_trace_outline (trace)
                                           : g_strdup (error != NULL ? "" : _ ("Loading…"));

  adw_window_title_set_subtitle (self->window_title, outline);
  weft_problems_button_show (self->problems, trace);
  if (error != NULL)
    show_failure (self, error);
}

/* `encoding` is empty for the usual one. */
static void
load (WeftWindow *self, GFile *file, const char *encoding)
{
  g_autoptr (WeftDocument) document = weft_document_new (file, *encoding != '\0' ? encoding : NULL);
  g_autofree char *title = weft_document_dup_title (document);
  GSimpleAction *choice =
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), "encoding"));

  g_simple_action_set_enabled (choice, TRUE);
  g_simple_action_set_state (choice, g_variant_new_string (encoding));
  if (self->document != NULL)
    g_signal_handlers_disconnect_by_data (self->document, self);

  g_set_object (&self->document, document);
  g_signal_connect_object (document, "changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  document_changed_cb (self);

  gtk_window_set_title (GTK_WINDOW (self), title);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->page));
  weft_page_set_document (self->page, document);
}

void
weft_window_open (WeftWindow *self, GFile *file)
{
  load (self, file, "");
}

static void
encoding_cb (GSimpleAction *action, GVariant *encoding, gpointer self)
{
  load (self, weft_document_get_file (WEFT_WINDOW (self)->document),
        g_variant_get_string (encoding, NULL));
}

static void
open_file (gpointer window, GFile *file)
{
  if (weft_window_is_vacant (WEFT_WINDOW (window)))
    weft_window_open (WEFT_WINDOW (window), file);
  else
    weft_application_open_file (WEFT_APPLICATION (gtk_window_get_application (GTK_WINDOW (window))),
                                file);
}

static void
open_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_choose_file_to_open (self, _ ("Open a Trace"), G_FILE_TYPE_REGULAR, open_file, self);
}

static void
open_folder_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_choose_file_to_open (self, _ ("Open a Folder of Raw Pages"), G_FILE_TYPE_DIRECTORY,
                            open_file, self);
}

static void
open_demo_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (GFile) demo = g_file_new_for_uri (WEFT_DEMO_URI);

  open_file (self, demo);
}

static void
weft_window_dispose (GObject *object)
{
  WeftWindow *self = WEFT_WINDOW (object);

  if (self->document != NULL)
    weft_document_cancel (self->document);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (weft_window_parent_class)->dispose (object);
}

static void
weft_window_class_init (WeftWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_window_dispose;

  g_type_ensure (WEFT_TYPE_PAGE);
  g_type_ensure (WEFT_TYPE_PROBLEMS_BUTTON);
  g_type_ensure (WEFT_TYPE_WELCOME);
  gtk_widget_class_set_template_from_resource (widget_class, WEFT_RESOURCE_PATH "/weft-window.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, window_title);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, problems);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, welcome);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, page);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, failure);
}

static void
weft_window_init (WeftWindow *self)
{
  static const GActionEntry actions[] = {
    { "open", open_cb },
    { "open-folder", open_folder_cb },
    { "open-demo", open_demo_cb },
    { "encoding", NULL, "s", "''", encoding_cb },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), "encoding")), FALSE);
  weft_page_offer_actions (self->page, GTK_WIDGET (self));
}
