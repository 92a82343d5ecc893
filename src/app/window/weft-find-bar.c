/* SPDX-License-Identifier: MIT */

#include "app/window/weft-find-bar.h"

#include "analysis/weft-search.h"
#include "config.h"
#include "document/weft-refresher.h"

#include <glib/gi18n.h>

/* Names are in memory and events are in the file, so the names are offered first. */
typedef enum
{
  STAGE_NAMES,
  STAGE_EVENTS,
  STAGE_DONE,
} Stage;

typedef struct
{
  WeftTrace *trace;
  char *sought;
  Stage stage;
  GArray *found;
  GError *error;
} Job;

struct _WeftFindBar
{
  AdwBin parent_instance;

  /* Template */
  GtkSearchBar *bar;
  GtkEditable *entry;
  GtkLabel *count;

  WeftRefresher refresher;
  WeftDocument *document;
  WeftTrace *trace;
  Stage stage;
  GArray *found; /* of WeftSubject */
  guint current; /* from 1; 0 before the first step */
};

G_DEFINE_FINAL_TYPE (WeftFindBar, weft_find_bar, ADW_TYPE_BIN)

static void
update_count (WeftFindBar *self)
{
  guint count = self->found->len;
  gboolean is_whole = self->stage == STAGE_DONE && count < WEFT_MAX_FOUND;
  g_autofree char *text = NULL;

  if (self->current > 0)
    text = g_strdup_printf (is_whole ? _ ("%s of %s") : _ ("%s of at least %s"),
                            weft_format_count (self->current).text, weft_format_count (count).text);
  else if (count == 0 && !is_whole)
    text = g_strdup (_ ("Looking…"));
  else if (*gtk_editable_get_text (self->entry) != '\0')
    text = g_strdup_printf (is_whole ? ngettext ("%s match", "%s matches", count)
                                     : ngettext ("At least %s match", "At least %s matches", count),
                            weft_format_count (count).text);
  gtk_label_set_text (self->count, text != NULL ? text : "");
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "find.next", count > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "find.previous", count > 0);
}

static gpointer
prepare (gpointer owner)
{
  WeftFindBar *self = owner;

  if (self->stage == STAGE_DONE)
    return NULL;
  return g_memdup2 (&(Job){ weft_trace_ref (self->trace),
                            g_strdup (gtk_editable_get_text (self->entry)), self->stage,
                            g_array_copy (self->found) },
                    sizeof (Job));
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (job->stage == STAGE_NAMES)
    weft_find_names (job->trace, job->sought, job->found, cancellable);
  else
    weft_find_events (job->trace, job->sought, job->found, cancellable, &job->error);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftFindBar *self = owner;
  const Job *job = data;

  if (job->error != NULL)
    weft_document_notice (self->document, job->error->message);
  /* The events that were found are now mixed in with the names. */
  if (self->current > 0)
    {
      const WeftSubject *current = &g_array_index (self->found, WeftSubject, self->current - 1);

      while (!weft_subject_equal (current,
                                  &g_array_index (job->found, WeftSubject, self->current - 1)))
        self->current++;
    }
  g_array_unref (self->found);
  self->found = g_array_ref (job->found);
  self->stage++;
  update_count (self);
  weft_refresher_queue (&self->refresher);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_array_unref (job->found);
  g_clear_error (&job->error);
  g_free (job->sought);
  weft_trace_unref (job->trace);
  g_free (job);
}

void
weft_find_bar_restart (WeftFindBar *self)
{
  g_return_if_fail (WEFT_IS_FIND_BAR (self));

  weft_refresher_stop (&self->refresher);
  weft_set_trace (&self->trace, weft_document_get_view (self->document)->trace);
  g_array_set_size (self->found, 0);
  self->current = 0;
  self->stage = self->trace != NULL && *gtk_editable_get_text (self->entry) != '\0' ? STAGE_NAMES
                                                                                    : STAGE_DONE;
  update_count (self);
  weft_refresher_queue (&self->refresher);
}

static void
step_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftFindBar *self = WEFT_FIND_BAR (widget);

  if (self->trace != weft_document_get_view (self->document)->trace)
    {
      weft_find_bar_restart (self);
      return;
    }

  if (g_str_equal (action, "find.next"))
    self->current = self->current % self->found->len + 1;
  else
    self->current = self->current > 1 ? self->current - 1 : self->found->len;
  update_count (self);
  weft_document_show (self->document, &g_array_index (self->found, WeftSubject, self->current - 1));
}

static void
next_cb (WeftFindBar *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "find.next", NULL);
}

static void
closed_cb (WeftFindBar *self)
{
  if (!gtk_search_bar_get_search_mode (self->bar))
    gtk_widget_activate_action (GTK_WIDGET (self), "page.focus-graph", NULL);
}

WeftFindBar *
weft_find_bar_new (WeftDocument *document)
{
  WeftFindBar *self;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);

  self = g_object_new (WEFT_TYPE_FIND_BAR, NULL);
  self->document = document;
  weft_find_bar_restart (self);
  return self;
}

void
weft_find_bar_open (WeftFindBar *self)
{
  g_return_if_fail (WEFT_IS_FIND_BAR (self));

  gtk_search_bar_set_search_mode (self->bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
weft_find_bar_dispose (GObject *object)
{
  WeftFindBar *self = WEFT_FIND_BAR (object);

  weft_refresher_stop (&self->refresher);
  weft_set_trace (&self->trace, NULL);
  g_clear_pointer (&self->found, g_array_unref);

  G_OBJECT_CLASS (weft_find_bar_parent_class)->dispose (object);
}

static void
weft_find_bar_class_init (WeftFindBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_find_bar_dispose;

  gtk_widget_class_install_action (widget_class, "find.next", NULL, step_cb);
  gtk_widget_class_install_action (widget_class, "find.previous", NULL, step_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_SHIFT_MASK,
                                       "find.previous", NULL);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-find-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftFindBar, bar);
  gtk_widget_class_bind_template_child (widget_class, WeftFindBar, entry);
  gtk_widget_class_bind_template_child (widget_class, WeftFindBar, count);
  gtk_widget_class_bind_template_callback (widget_class, closed_cb);
  gtk_widget_class_bind_template_callback (widget_class, next_cb);
  gtk_widget_class_bind_template_callback (widget_class, weft_find_bar_restart);
}

static void
weft_find_bar_init (WeftFindBar *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  self->found = g_array_new (FALSE, FALSE, sizeof (WeftSubject));
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->bar, self->entry);
}
