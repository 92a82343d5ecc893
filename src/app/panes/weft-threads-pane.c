/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-threads-pane.h"

#include "app/widgets/weft-histogram-view.h"
#include "config.h"
#include "document/weft-refresher.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftTrace *trace;
  WeftRange range;
  WeftThreadId thread; /* WEFT_NO_THREAD for all */
  WeftHistogram waits;
} Job;

struct _WeftThreadsPane
{
  AdwBin parent_instance;

  /* Template */
  WeftTableView *table;
  WeftHistogramView *histogram;

  WeftRefresher refresher;
  Job wanted;
  gboolean stale;
};

G_DEFINE_FINAL_TYPE (WeftThreadsPane, weft_threads_pane, ADW_TYPE_BIN)

static gpointer
prepare (gpointer owner)
{
  WeftThreadsPane *self = owner;

  if (!self->stale || self->wanted.trace == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return NULL;
  self->stale = FALSE;
  weft_trace_ref (self->wanted.trace);
  return g_memdup2 (&self->wanted, sizeof self->wanted);
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  for (WeftThreadId thread = 0;
       thread < weft_trace_count_threads (job->trace) && !g_cancellable_is_cancelled (cancellable);
       thread++)
    if (job->thread == WEFT_NO_THREAD ? weft_trace_is_thread (job->trace, thread)
                                      : thread == job->thread)
      weft_histogram_add_waits (&job->waits, job->trace, thread, job->range);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  const Job *job = data;
  const char *name = job->thread != WEFT_NO_THREAD
                         ? weft_trace_get_thread_name (job->trace, job->thread, WEFT_TIME_MAX)
                         : _ ("All threads");
  g_autofree char *printable = weft_dup_printable_name (name != NULL ? name : "?");
  g_autofree char *title = g_strdup_printf (
      ngettext ("%s: %s exact wait for a CPU", "%s: %s exact waits for a CPU", job->waits.total),
      printable, weft_format_count (job->waits.total).text);

  weft_histogram_view_show (WEFT_THREADS_PANE (owner)->histogram, title, &job->waits, 1,
                            weft_trace_get_clock (job->trace));
}

static void
job_free (gpointer job)
{
  weft_trace_unref (((Job *) job)->trace);
  g_free (job);
}

static void
map_cb (WeftThreadsPane *self)
{
  weft_refresher_queue (&self->refresher);
}

static void
count_waits_of (WeftThreadsPane *self, WeftThreadId thread)
{
  self->wanted.thread = thread;
  self->stale = TRUE;
  weft_refresher_stop (&self->refresher);
  weft_refresher_queue (&self->refresher);
}

static void
row_selected_cb (WeftThreadsPane *self, const WeftSubject *subject)
{
  count_waits_of (self, subject->track.index);
}

void
weft_threads_pane_show (WeftThreadsPane *self, WeftTrace *trace, WeftRange range)
{
  g_return_if_fail (WEFT_IS_THREADS_PANE (self));

  weft_table_view_show (self->table, trace, range);
  weft_set_trace (&self->wanted.trace, trace);
  self->wanted.range = range;
  count_waits_of (self, WEFT_NO_THREAD);
}

WeftTableView *
weft_threads_pane_get_table (WeftThreadsPane *self)
{
  g_return_val_if_fail (WEFT_IS_THREADS_PANE (self), NULL);

  return self->table;
}

static void
weft_threads_pane_dispose (GObject *object)
{
  WeftThreadsPane *self = WEFT_THREADS_PANE (object);

  weft_refresher_stop (&self->refresher);
  weft_set_trace (&self->wanted.trace, NULL);

  G_OBJECT_CLASS (weft_threads_pane_parent_class)->dispose (object);
}

static void
weft_threads_pane_class_init (WeftThreadsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_threads_pane_dispose;

  g_type_ensure (WEFT_TYPE_HISTOGRAM_VIEW);
  g_type_ensure (WEFT_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-threads-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftThreadsPane, table);
  gtk_widget_class_bind_template_child (widget_class, WeftThreadsPane, histogram);
  gtk_widget_class_bind_template_callback (widget_class, map_cb);
}

static void
weft_threads_pane_init (WeftThreadsPane *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
  weft_table_view_set_table (self->table, &weft_threads_table, "running_ns");
  g_signal_connect_swapped (weft_table_view_get_rows (self->table), "row-selected",
                            G_CALLBACK (row_selected_cb), self);
}
