/* SPDX-License-Identifier: MIT */

#include "app/window/weft-tab.h"

#include "app/weft-file-watch.h"
#include "app/weft-settings.h"
#include "app/window/weft-recent.h"
#include "config.h"
#include "model/weft-stack.h"

#include <glib/gi18n.h>

struct _WeftTab
{
  AdwBin parent_instance;

  /* Template */
  GtkRevealer *banner;
  GtkStack *stack;
  WeftPage *page;
  AdwStatusPage *failure;

  WeftDocument *document; /* the page's */
  WeftFileWatch *watch;
  char *encoding;
};

G_DEFINE_FINAL_TYPE (WeftTab, weft_tab, ADW_TYPE_BIN)

static guint changed_signal;

static void
document_changed_cb (WeftTab *self)
{
  const GError *error = weft_document_get_error (self->document);

  if (error != NULL)
    {
      g_autofree char *escaped = g_markup_escape_text (error->message, -1);

      adw_status_page_set_description (self->failure, escaped);
      gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->failure));
    }
  else if (!weft_document_is_loading (self->document))
    weft_recent_add (weft_document_get_file (self->document));
  g_signal_emit (self, changed_signal, 0);
}

static void
file_changed_cb (WeftTab *self)
{
  gtk_revealer_set_reveal_child (self->banner, TRUE);
}

static void
dismiss_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_revealer_set_reveal_child (WEFT_TAB (widget)->banner, FALSE);
}

static void
load (WeftTab *self, GFile *file, const char *encoding)
{
  g_autofree char *old_encoding = self->encoding;
  g_auto (GStrv) folders = g_settings_get_strv (weft_get_settings (), "symbol-folders");
  WeftReadOptions options = {
    *encoding != '\0' ? encoding : NULL,
    .symbols = { (const char *const *) folders,
                 g_settings_get_boolean (weft_get_settings (), "use-debuginfod") },
  };

  self->encoding = g_strdup (encoding);
  g_clear_object (&self->watch);
  self->watch = weft_file_watch_new (file);
  g_signal_connect_object (self->watch, "changed", G_CALLBACK (file_changed_cb), self,
                           G_CONNECT_SWAPPED);

  gtk_revealer_set_reveal_child (self->banner, FALSE);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->page));
  weft_document_load (self->document, file, &options);
  weft_page_focus_graph (self->page);
}

/* A load that is under way may yet meet stacks. A pipe cannot be read again, and notes that could
 * not be saved would be lost. */
static void
symbols_changed_cb (WeftTab *self)
{
  const WeftTrace *trace = weft_document_get_trace (self->document);
  WeftNotebook *notebook = weft_document_get_notebook (self->document);
  GFile *file = weft_document_get_file (self->document);

  if ((weft_document_is_loading (self->document)
       || (trace != NULL && weft_trace_count_frames (trace) > 0))
      && !weft_file_is_private_to_process (file)
      && (notebook == NULL || !weft_notebook_has_unsaved_work (notebook)))
    load (self, file, self->encoding);
}

WeftTab *
weft_tab_new (GFile *file)
{
  WeftTab *self;

  g_return_val_if_fail (G_IS_FILE (file), NULL);

  self = g_object_new (WEFT_TYPE_TAB, NULL);
  load (self, file, "");
  return self;
}

void
weft_tab_reload (WeftTab *self, const char *encoding)
{
  g_return_if_fail (WEFT_IS_TAB (self));

  load (self, weft_document_get_file (self->document), encoding);
}

void
weft_tab_check_file (WeftTab *self)
{
  g_return_if_fail (WEFT_IS_TAB (self));

  weft_file_watch_check (self->watch);
}

WeftPage *
weft_tab_get_page (WeftTab *self)
{
  g_return_val_if_fail (WEFT_IS_TAB (self), NULL);

  return self->page;
}

WeftDocument *
weft_tab_get_document (WeftTab *self)
{
  g_return_val_if_fail (WEFT_IS_TAB (self), NULL);

  return self->document;
}

const char *
weft_tab_get_encoding (WeftTab *self)
{
  g_return_val_if_fail (WEFT_IS_TAB (self), NULL);

  return self->encoding;
}

/* "document" is the only property. */
static void
weft_tab_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_object (value, WEFT_TAB (object)->document);
}

static void
weft_tab_dispose (GObject *object)
{
  WeftTab *self = WEFT_TAB (object);

  g_signal_handlers_disconnect_by_data (weft_get_settings (), self);
  g_clear_object (&self->watch);
  g_clear_pointer (&self->encoding, g_free);

  G_OBJECT_CLASS (weft_tab_parent_class)->dispose (object);
}

static void
weft_tab_class_init (WeftTabClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_tab_dispose;
  G_OBJECT_CLASS (klass)->get_property = weft_tab_get_property;
  g_object_class_install_property (G_OBJECT_CLASS (klass), 1,
                                   g_param_spec_object ("document", NULL, NULL, WEFT_TYPE_DOCUMENT,
                                                        G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (WEFT_TYPE_PAGE);
  gtk_widget_class_install_action (widget_class, "tab.dismiss", NULL, dismiss_cb);
  gtk_widget_class_set_template_from_resource (widget_class, WEFT_RESOURCE_PATH "/weft-tab.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftTab, banner);
  gtk_widget_class_bind_template_child (widget_class, WeftTab, stack);
  gtk_widget_class_bind_template_child (widget_class, WeftTab, page);
  gtk_widget_class_bind_template_child (widget_class, WeftTab, failure);
}

static void
weft_tab_init (WeftTab *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->document = weft_page_get_document (self->page);
  g_signal_connect_object (weft_get_settings (), "changed::symbol-folders",
                           G_CALLBACK (symbols_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (weft_get_settings (), "changed::use-debuginfod",
                           G_CALLBACK (symbols_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->document, "load-changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
}
