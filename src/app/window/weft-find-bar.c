/* SPDX-License-Identifier: MIT */

#include "app/window/weft-find-bar.h"

#include "analysis/weft-search.h"
#include "config.h"
#include "document/weft-refresher.h"

#include <glib/gi18n.h>

/* Names are in memory and events are in the file, so the names are offered first. The first event
 * from the view on comes next, so that Enter need not wait for the whole of a large trace. */
typedef enum
{
  STAGE_NAMES,
  STAGE_FIRST_EVENT,
  STAGE_EVENTS,
  STAGE_DONE,
} Stage;

typedef struct
{
  WeftTrace *trace;
  char *sought;
  Stage stage;
  gint64 from;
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
  char *sought;
  gint64 from;         /* where the view began when the search did */
  GArray *names;       /* of WeftSubject: what the first stage found */
  GArray *found;       /* likewise, for all stages so far */
  guint current;       /* from 1; 0 before the first step */
  int awaited_step;    /* 1 or -1 if one was asked for before it could be taken */
  WeftRange last_view; /* as the last step to a slice or an event left it */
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
}

static const WeftSubject *
get_match (WeftFindBar *self, guint number)
{
  return &g_array_index (self->found, WeftSubject, number - 1);
}

/* Threads have no time, and count as before all else. */
static guint
count_matches_before (WeftFindBar *self, gint64 time)
{
  guint count = 0;

  while (count < self->found->len && get_match (self, count + 1)->time < time)
    count++;
  return count;
}

/* The threads come first. The rest are taken from the view on, unless the user is going through
 * them and has not moved it. */
static guint
choose_match (WeftFindBar *self, int step)
{
  WeftRange view = weft_view_get_range (weft_document_get_view (self->document));
  gboolean starts_at_view = view.start != self->last_view.start || view.end != self->last_view.end;
  guint n_threads = count_matches_before (self, 0), from = self->current;

  if (step > 0)
    {
      if (starts_at_view && from >= n_threads)
        from = count_matches_before (self, view.start);
      if (from == self->found->len && starts_at_view && n_threads < self->found->len)
        return n_threads + 1;
      return from % self->found->len + 1;
    }
  if (starts_at_view && (from == 0 || from > n_threads))
    from = count_matches_before (self, view.end + 1) + 1;
  return from > 1 ? from - 1 : self->found->len;
}

static void
take_step (WeftFindBar *self, int step)
{
  self->current = choose_match (self, step);
  weft_document_show (self->document, get_match (self, self->current));
  if (get_match (self, self->current)->kind != WEFT_SUBJECT_TRACK)
    self->last_view = weft_view_get_range (weft_document_get_view (self->document));
}

/* Whether the match that a step leads to is known. */
static gboolean
can_step (WeftFindBar *self, int step)
{
  if (self->found->len == 0)
    return FALSE;
  if (step < 0)
    return self->stage == STAGE_DONE || self->current > 1;
  if (self->stage == STAGE_DONE || self->current < count_matches_before (self, 0))
    return TRUE;
  /* A slice will do, so that no step waits for the file to be searched for a name it lacks. */
  return self->current < self->found->len
         && (self->stage == STAGE_EVENTS || get_match (self, self->found->len)->time >= self->from);
}

static void
advance (WeftFindBar *self)
{
  int step = self->awaited_step;

  if (step != 0 && can_step (self, step))
    {
      self->awaited_step = 0;
      take_step (self, step);
    }
  update_count (self);
}

static gpointer
prepare (gpointer owner)
{
  WeftFindBar *self = owner;

  if (self->stage == STAGE_DONE)
    return NULL;
  return g_memdup2 (&(Job){ weft_trace_ref (self->trace), g_strdup (self->sought), self->stage,
                            self->from, g_array_copy (self->names) },
                    sizeof (Job));
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (job->stage == STAGE_NAMES)
    weft_find_names (job->trace, job->sought, job->found, cancellable);
  else
    weft_find_events (job->trace, job->sought, job->from,
                      job->stage == STAGE_FIRST_EVENT ? MIN (job->found->len + 1, WEFT_MAX_FOUND)
                                                      : WEFT_MAX_FOUND,
                      job->found, cancellable, &job->error);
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
      const WeftSubject *current = get_match (self, self->current);

      while (self->current < job->found->len
             && !weft_subject_equal (current,
                                     &g_array_index (job->found, WeftSubject, self->current - 1)))
        self->current++;
    }
  g_array_unref (self->found);
  self->found = g_array_ref (job->found);
  if (self->stage == STAGE_NAMES)
    g_array_append_vals (self->names, self->found->data, self->found->len);
  /* With no first event, all of them have been looked at. */
  if (job->error != NULL
      || (self->stage == STAGE_FIRST_EVENT && self->found->len == self->names->len))
    self->stage = STAGE_DONE;
  else
    self->stage++;
  if (self->trace == weft_document_get_view (self->document)->trace)
    advance (self);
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
  g_array_set_size (self->names, 0);
  g_free (self->sought);
  self->sought = g_strdup (gtk_editable_get_text (self->entry));
  self->from = self->trace != NULL
                   ? MAX (weft_view_get_range (weft_document_get_view (self->document)).start, 0)
                   : 0;
  self->current = 0;
  self->awaited_step = 0;
  self->last_view = (WeftRange){ 0 };
  self->stage = self->trace != NULL && *self->sought != '\0' ? STAGE_NAMES : STAGE_DONE;
  update_count (self);
  weft_refresher_queue (&self->refresher);
}

/* The entry tells of a change only after a pause, which may be after Enter. */
static void
follow_entry (WeftFindBar *self)
{
  if (self->trace != weft_document_get_view (self->document)->trace
      || !g_str_equal (self->sought, gtk_editable_get_text (self->entry)))
    weft_find_bar_restart (self);
}

static void
step_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftFindBar *self = WEFT_FIND_BAR (widget);

  follow_entry (self);
  self->awaited_step = g_str_equal (action, "find.next") ? 1 : -1;
  advance (self);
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
  g_clear_pointer (&self->names, g_array_unref);
  g_clear_pointer (&self->sought, g_free);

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
  gtk_widget_class_bind_template_callback (widget_class, follow_entry);
}

static void
weft_find_bar_init (WeftFindBar *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  self->found = g_array_new (FALSE, FALSE, sizeof (WeftSubject));
  self->names = g_array_new (FALSE, FALSE, sizeof (WeftSubject));
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->bar, self->entry);
}
