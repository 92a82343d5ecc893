/* SPDX-License-Identifier: MIT */

/* ftrace text in which each FFRT task poses as a thread, for viewers that know nothing of tasks. */

#include "base/weft-error.h"
#include "domains/ffrt/weft-ffrt-domain.h"
#include "export/weft-ftrace-text.h"
#include "export/weft-ids.h"

#include "domains/ffrt/weft-task-mark.h"
#include "model/weft-task.h"
#include "model/weft-trace-private.h"

#include <glib/gi18n.h>

/* What is known of a worker or a task, as the lines go by. */
typedef struct
{
  gint32 tid;         /* a task's, made up */
  gboolean has_slice; /* a task's slice for its reason, or for being ready, is open */
  WeftThreadId task;  /* 1 + the one that a worker carries, or 0 */
  gboolean is_off_cpu;
  guint cpu;
  int priority;
} Part;

typedef struct
{
  WeftOutput *out;
  const WeftTrace *trace;
  Part *parts;         /* by thread */
  GHashTable *workers; /* 1 + the one that carries a task, by its tid */
  const WeftKernelLine *line;

  GString *rewritten; /* the line's text */
} Recovery;

static WeftThreadId
get_actor (const Recovery *self, WeftThreadId thread)
{
  return weft_thread_id_is_real (thread) && self->parts[thread].task != 0
             ? self->parts[thread].task - 1
             : thread;
}

static gint64
get_tid (const Recovery *self, WeftThreadId thread)
{
  return weft_trace_get_task (self->trace, thread) != NULL
             ? self->parts[thread].tid
             : weft_trace_get_tid (self->trace, thread);
}

static WeftFtracePrefix
make_prefix (const Recovery *self, WeftThreadId thread, guint cpu)
{
  WeftFtracePrefix prefix = weft_ftrace_prefix (
      self->trace, &(WeftKernelLine){ self->line->time, cpu, thread, self->line->context });

  prefix.tid = MAX (get_tid (self, thread), 0);
  return prefix;
}

/* Starts a line that is added at the time of the present one. */
static GString *
add_line (Recovery *self, WeftThreadId thread, guint cpu, const char *event)
{
  weft_append_ftrace_prefix (self->out->text,
                             (WeftFtracePrefix[]){ make_prefix (self, thread, cpu) }, event);
  return self->out->text;
}

static void
append_task (const Recovery *self, GString *text, const char *prefix, WeftThreadId thread,
             int priority)
{
  g_string_append_printf (text, "%scomm=", prefix);
  weft_append_comm (text, weft_trace_get_thread_name (self->trace, thread, self->line->time),
                    FALSE);
  g_string_append_printf (text, " %spid=%" G_GINT64_FORMAT " %sprio=%d", prefix,
                          get_tid (self, thread), prefix, priority);
}

static void
add_switch (Recovery *self, WeftThreadId prev, WeftThreadId next, const Part *worker)
{
  GString *text = add_line (self, prev, worker->cpu, "sched_switch");

  append_task (self, text, "prev_", prev, worker->priority);
  append_task (self, g_string_append (text, " prev_state=S ==> "), "next_", next, worker->priority);
  g_string_append_c (text, '\n');
}

/* `name` is NULL to end the task's added slice, if it has one. */
static void
add_mark (Recovery *self, WeftThreadId task, const char *name)
{
  gboolean is_hitrace = weft_text_find (self->line->text, "|H:") != NULL;
  GString *text;

  if (name == NULL && !self->parts[task].has_slice)
    return;

  self->parts[task].has_slice = name != NULL;
  text = add_line (self, task, self->line->cpu, "tracing_mark_write");
  g_string_append_printf (text, "%c|%" G_GINT64_FORMAT "%s", name != NULL ? 'B' : 'E',
                          weft_trace_get_thread_pid (self->trace, task),
                          name == NULL ? ""
                          : is_hitrace ? "|H:"
                                       : "|");
  weft_append_one_line (text, weft_text_of (name != NULL ? name : ""));
  g_string_append_c (text, '\n');
}

static void
add_wakeup (Recovery *self, WeftThreadId task)
{
  static const char *const events[] = { "sched_waking", "sched_wakeup" };
  WeftSpan run = { .cpu = self->line->cpu };
  int priority = WEFT_DEFAULT_PRIORITY;

  for (gboolean found = weft_span_find (self->trace, (WeftTrackId){ WEFT_TRACK_THREAD, task },
                                        self->line->time, &run);
       found && run.state != WEFT_STATE_RUNNING;)
    found = weft_span_get (self->trace, run.track, run.index + 1, &run);
  if (run.state == WEFT_STATE_RUNNING)
    priority = self->parts[run.value.of_task_run.worker].priority;

  add_mark (self, task, NULL);
  add_mark (self, task, "FFREADY");
  for (gsize i = 0; i < G_N_ELEMENTS (events); i++)
    {
      GString *text =
          add_line (self, get_actor (self, self->line->thread), self->line->cpu, events[i]);

      append_task (self, text, "", task, priority);
      g_string_append_printf (text, " target_cpu=%03u\n",
                              run.state == WEFT_STATE_RUNNING ? run.cpu : self->line->cpu);
    }
}

static void
set_carried (Recovery *self, const WeftTaskMark *mark, gboolean carries)
{
  Part *worker = &self->parts[mark->worker];

  if (mark->worker == self->line->thread)
    {
      worker->cpu = self->line->cpu;
      worker->is_off_cpu = FALSE;
    }
  if (!worker->is_off_cpu)
    add_switch (self, carries ? mark->worker : mark->task, carries ? mark->task : mark->worker,
                worker);
  worker->task = carries ? mark->task + 1U : 0;
}

/* Adds what goes before the line, or in its place. Returns whether the line itself stays. */
static gboolean
prepare_for (Recovery *self, const WeftTaskMark *mark)
{
  g_autofree char *name = NULL;
  WeftText reason;

  if (mark->role == WEFT_TASK_ROLE_RUN || mark->role == WEFT_TASK_ROLE_LEAVE
      || mark->role == WEFT_TASK_ROLE_AFTER_LOSS || mark->role == WEFT_TASK_ROLE_REASON)
    add_mark (self, mark->task, NULL);
  if (mark->role == WEFT_TASK_ROLE_LEAVE || mark->role == WEFT_TASK_ROLE_AFTER_LOSS)
    set_carried (self, mark, FALSE);
  if (mark->role == WEFT_TASK_ROLE_REASON)
    {
      reason = weft_ffrt_mark_parse ((WeftMark[]){ weft_mark_parse (self->line->text) }).word;
      name =
          g_strdup_printf ("FFBK[%.*s]", (int) reason.length, reason.length > 0 ? reason.data : "");
      add_mark (self, mark->task, name);
    }
  return mark->role == WEFT_TASK_ROLE_RUN || mark->role == WEFT_TASK_ROLE_WAKE
         || mark->role == WEFT_TASK_ROLE_AFTER_LOSS;
}

/* Takes note of the worker that the fields name, and puts the task that it carries in its place. */
static void
rewrite_thread (Recovery *self, WeftFieldList *fields, const char *prefix)
{
  gint64 tid = weft_field_list_get_number (fields, prefix, "pid");
  gint64 priority = weft_field_list_get_number (fields, prefix, "prio");
  WeftThreadId worker =
      GPOINTER_TO_UINT (g_hash_table_lookup (self->workers, GSIZE_TO_POINTER (tid))) - 1;
  WeftThreadId actor = get_actor (self, worker);

  if (!weft_thread_id_is_real (worker))
    return;
  if (priority != WEFT_UNKNOWN)
    self->parts[worker].priority = (int) priority;
  if (*prefix != '\0')
    {
      self->parts[worker].is_off_cpu = g_str_equal (prefix, "prev_");
      self->parts[worker].cpu = self->line->cpu;
    }
  if (actor != worker && weft_field_list_find (fields, prefix, "comm") != NULL)
    {
      weft_append_comm (g_string_truncate (self->rewritten, 0),
                        weft_trace_get_thread_name (self->trace, actor, WEFT_TIME_MAX), FALSE);
      weft_field_list_set_text (fields, prefix, "comm", self->rewritten->str);
    }
  if (actor != worker)
    weft_field_list_set_number (fields, prefix, "pid", get_tid (self, actor));
}

static void
write_line (Recovery *self)
{
  WeftKernelLine line = *self->line;
  WeftRecordKind kind = line.type->kind;

  if (kind == WEFT_RECORD_SWITCH || kind == WEFT_RECORD_WAKING || kind == WEFT_RECORD_WAKEUP
      || kind == WEFT_RECORD_MIGRATE || kind == WEFT_RECORD_BLOCKED_REASON)
    {
      rewrite_thread (self, line.fields, kind == WEFT_RECORD_SWITCH ? "prev_" : "");
      rewrite_thread (self, line.fields, "next_");
      line.text = weft_field_list_print (line.fields, self->rewritten);
    }
  weft_append_ftrace_line (
      self->out->text,
      (WeftFtracePrefix[]){ make_prefix (self, get_actor (self, line.thread), line.cpu) }, &line);
}

/* `marks` are those of the line's event. */
static void
recover_line (Recovery *self, const WeftTaskMark *marks, guint n_marks)
{
  gboolean stays = TRUE;

  for (guint i = 0; i < n_marks; i++)
    stays &= prepare_for (self, &marks[i]);
  if (stays)
    write_line (self);

  for (guint i = 0; i < n_marks; i++)
    if (marks[i].role == WEFT_TASK_ROLE_RUN)
      set_carried (self, &marks[i], TRUE);
    else if (marks[i].role == WEFT_TASK_ROLE_WAKE)
      add_wakeup (self, marks[i].task);
}

static void
list_parts (Recovery *self)
{
  g_autoptr (WeftIds) ids = weft_ids_new (self->trace);

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (self->trace); thread++)
    {
      self->parts[thread].priority = WEFT_DEFAULT_PRIORITY;
      if (weft_trace_get_task (self->trace, thread) != NULL)
        self->parts[thread].tid = weft_ids_take (
            ids, weft_ffrt_make_up_tid (weft_trace_get_thread_pid (self->trace, thread),
                                        weft_trace_get_gid (self->trace, thread)));
    }
  for (WeftThreadId thread = weft_trace_count_threads (self->trace); thread-- > 0;)
    if (weft_trace_is_worker (self->trace, thread))
      g_hash_table_insert (self->workers,
                           GSIZE_TO_POINTER (weft_trace_get_tid (self->trace, thread)),
                           GUINT_TO_POINTER (thread + 1));
}

static int
compare_marks (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const WeftTaskMark *) a)->event, ((const WeftTaskMark *) b)->event);
}

/* Returns every WeftTaskMark, in the order of their events. */
static GArray *
list_task_marks (const WeftTrace *trace)
{
  const WeftColumn *stored = weft_trace_get_domain_data (trace, &weft_ffrt_domain);
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (WeftTaskMark));

  for (guint64 i = 0; i < weft_column_length (stored); i++)
    g_array_append_vals (marks, weft_column_get (&trace->arena, stored, WeftTaskMark, i), 1);
  /* They are not stored in order, since only a later mark shows that a begin is to be ignored. */
  g_array_sort (marks, compare_marks);
  return marks;
}

/* Which task a worker runs depends on all earlier marks, so always read from the start of the
 * trace. */
static gboolean
write_recovered (WeftOutput *out, GError **error)
{
  g_autoptr (WeftKernelLines) lines =
      weft_recorded_lines_new (out, (WeftRange){ 0, out->range.end });
  g_autoptr (GArray) all_marks = list_task_marks (out->trace);
  g_autoptr (GHashTable) workers = g_hash_table_new (NULL, NULL);
  g_autofree Part *parts = g_new0 (Part, weft_trace_count_threads (out->trace));
  g_autoptr (GString) rewritten = g_string_new (NULL);
  const WeftTaskMark *marks = (const WeftTaskMark *) all_marks->data;
  GError *failure = NULL;
  WeftKernelLine line;
  Recovery self = { out, out->trace, parts, workers, &line, rewritten };

  list_parts (&self);
  weft_append_ftrace_header (out->text, out->trace);
  for (guint first = 0, n;
       lines->next (lines, &line, &failure) && weft_output_advance (out, line.time, &failure);
       first += n)
    {
      gsize length = out->text->len;

      while (first < all_marks->len && marks[first].event < line.event)
        first++;
      for (n = 0; first + n < all_marks->len && marks[first + n].event == line.event;)
        n++;
      /* A tid may be another worker's by now. */
      if (n > 0 && weft_trace_is_worker (out->trace, line.thread))
        g_hash_table_insert (workers,
                             GSIZE_TO_POINTER (weft_trace_get_tid (out->trace, line.thread)),
                             GUINT_TO_POINTER (line.thread + 1));

      recover_line (&self, marks + first, n);
      if (line.time < out->range.start)
        g_string_truncate (out->text, length);
    }
  return weft_propagate_if_error (failure, error);
}

const WeftExportFormat weft_recovered_format = {
  "ffrt-recovered",      "_ffrt_recover.txt",
  N_ ("Recovered FFRT"), N_ ("Each task poses as a thread"),
  write_recovered,       .get_unsupported_reason = weft_ffrt_get_caveat,
};
