/* SPDX-License-Identifier: MIT */

/* Generates ftrace events from the scheduling history. No other viewer has an "unknown" state,
 * so such time is written as idle, which they leave blank; in JSON an extra line lets Weft
 * restore it. An inferred run gets no switch, only a line that shows its thread on the CPU. */

#include "analysis/weft-holders.h"
#include "analysis/weft-wake-links.h"
#include "base/weft-heap.h"
#include "export/weft-ftrace-text.h"
#include "export/weft-kernel-lines.h"
#include "import/common/weft-chrome-phases.h"

#define MAX_QUEUED 4

typedef struct _Rebuilt Rebuilt;
typedef struct _Source Source;

struct _Source
{
  /* Queues the lines of the item at `index`, and gives the time of the next, or WEFT_UNKNOWN. */
  gint64 (*take) (Rebuilt *self, const Source *source, gint64 time);
  WeftTrackId track;
  guint64 index;
};

struct _Rebuilt
{
  WeftKernelLines parent;
  const WeftOutput *out;
  const WeftTrace *trace;
  gboolean for_chrome;
  gboolean has_runs;
  WeftEventNames *names;
  WeftNameCache cache;
  WeftHeap sources;
  guint64 n_sources; /* that were ever added */
  guint8 is_in_gap[WEFT_MAX_CPUS];
  WeftKernelLine queue[MAX_QUEUED];
  WeftFieldList *fields[MAX_QUEUED];
  GString *text;
  guint n_queued, n_taken;
};

/* At one time, sources are taken in the order in which they were added. */
static void
add_source (Rebuilt *self, Source source, gint64 time)
{
  weft_heap_push (&self->sources,
                  (WeftHeapEntry){ MAX (time, self->out->range.start), self->n_sources++,
                                   g_memdup2 (&source, sizeof source) });
}

static WeftFieldList *
queue_line (Rebuilt *self, WeftKernelLine line, const char *name)
{
  line.type = weft_event_names_look_up (self->names, &self->cache, NULL, weft_text_of (name));
  line.fields = weft_field_list_empty (self->fields[self->n_queued]);
  self->queue[self->n_queued++] = line;
  return line.fields;
}

static void
set_task (const Rebuilt *self, WeftFieldList *fields, const char *prefix, const WeftKernelLine *at,
          WeftThreadId thread, int priority)
{
  if (thread == WEFT_IDLE_THREAD)
    weft_set_idle_fields (fields, prefix, self->trace, at->cpu);
  else
    weft_set_task_fields (fields, prefix,
                          weft_trace_get_thread_name (self->trace, thread, at->time),
                          weft_trace_get_tid (self->trace, thread), priority, self->for_chrome);
}

static WeftThreadId
get_shown_thread (const Rebuilt *self, const WeftSpan *run)
{
  return run->state == WEFT_STATE_RUNNING
                 && weft_filter_matches_thread (self->out->filter, self->trace, run->thread)
             ? run->thread
             : WEFT_IDLE_THREAD;
}

/* As the kernel printed them, if every reader takes those. NULL if the state is not known. */
static const char *
get_end_letters (const Rebuilt *self, const WeftKernelLine *line, const WeftSpan *run)
{
  const char *letters =
      line->thread != WEFT_IDLE_THREAD ? weft_trace_get_end_state (self->trace, run->value) : NULL;

  return letters != NULL && g_ascii_isalpha (*letters)
                 && letters[strspn (letters, G_CSET_A_2_Z G_CSET_a_2_z "|+")] == '\0'
             ? letters
             : weft_get_prev_state_letter (self->trace, line->thread, line->time);
}

static void
set_true_priority (WeftFieldList *fields, const char *prefix, int priority)
{
  if (priority != WEFT_NO_PRIORITY)
    weft_field_list_set_number (fields, prefix, "prio", priority);
  else
    weft_field_list_set_text (fields, prefix, "prio", "?");
}

static void
queue_switch (Rebuilt *self, WeftKernelLine line, const WeftSpan *prev, const WeftSpan *next)
{
  WeftThreadId incoming = next != NULL ? get_shown_thread (self, next) : WEFT_IDLE_THREAD;
  const char *letters = get_end_letters (self, &line, prev);
  int prev_priority =
      line.thread != WEFT_IDLE_THREAD ? prev->value.of_cpu.priority : WEFT_DEFAULT_PRIORITY;
  int next_priority =
      incoming != WEFT_IDLE_THREAD ? next->value.of_cpu.priority : WEFT_DEFAULT_PRIORITY;
  WeftFieldList *fields;

  if (line.thread == WEFT_IDLE_THREAD && incoming == WEFT_IDLE_THREAD)
    return;

  if (self->for_chrome && (letters == NULL || MIN (prev_priority, next_priority) < 0))
    {
      fields = queue_line (self, line, WEFT_TRUE_SWITCH_EVENT);
      set_true_priority (fields, "prev_", prev_priority);
      set_true_priority (fields, "next_", next_priority);
      weft_field_list_set_text (fields, "prev_", "state", letters != NULL ? letters : "?");
    }

  fields = queue_line (self, line, "sched_switch");
  set_task (self, fields, "prev_", &line, line.thread, prev_priority);
  weft_field_list_set_text (fields, "prev_", "state",
                            letters != NULL    ? letters
                            : self->for_chrome ? "S"
                                               : "?");
  set_task (self, fields, "next_", &line, incoming, next_priority);
}

static gint64
get_next_start (const Rebuilt *self, const Source *source)
{
  WeftTrackView view = weft_trace_view_track (self->trace, source->track);

  return source->index + 1 < view.length
             ? weft_track_view_item (&view, source->index + 1).range.start
             : WEFT_UNKNOWN;
}

static void
queue_seen (Rebuilt *self, WeftKernelLine line)
{
  weft_field_list_set_number (queue_line (self, line, WEFT_SEEN_EVENT), "", "running", 1);
}

/* `line` is of the thread that `prev` shows, which is seen once more so that its run lasts. */
static void
queue_unknown (Rebuilt *self, WeftKernelLine line, const WeftSpan *prev)
{
  gboolean ends_exactly = prev->exact || prev->value.of_cpu.end_state != 0;

  if (ends_exactly)
    queue_switch (self, line, prev, NULL);
  else if (prev->state != WEFT_STATE_UNKNOWN)
    queue_seen (self, line);
  weft_field_list_set_number (
      queue_line (self, (WeftKernelLine){ line.time, line.cpu, WEFT_IDLE_THREAD, line.context },
                  WEFT_UNKNOWN_EVENT),
      "", "known", 0);
  if (!ends_exactly)
    queue_switch (self, line, prev, NULL);
}

static gint64
take_run (Rebuilt *self, const Source *source, gint64 time)
{
  WeftKernelLine line = { time, source->track.index, WEFT_IDLE_THREAD, WEFT_CONTEXT_TASK };
  WeftSpan prev = { 0 }, run = { 0 };
  gboolean was_switched = TRUE, tells_unknown = self->for_chrome && self->has_runs;

  weft_span_get (self->trace, source->track, source->index, &run);
  if (run.range.start == time
      && weft_span_get (self->trace, source->track, source->index - 1, &prev))
    {
      line.thread = get_shown_thread (self, &prev);
      was_switched = prev.state != WEFT_STATE_UNKNOWN
                     && (prev.value.of_cpu.end_state != 0
                         || weft_trace_has_trait (self->trace, WEFT_TRAIT_NO_END_STATES));
      was_switched |= prev.state == WEFT_STATE_UNKNOWN && run.exact;
    }

  if (tells_unknown && run.state == WEFT_STATE_UNKNOWN)
    {
      queue_unknown (self, line, &prev);
      return get_next_start (self, source);
    }

  queue_switch (self, line, &prev, was_switched ? &run : NULL);
  line.thread = get_shown_thread (self, &run);
  if (line.thread != WEFT_IDLE_THREAD ? !was_switched
                                      : tells_unknown && prev.state == WEFT_STATE_UNKNOWN)
    queue_seen (self, line);
  return get_next_start (self, source);
}

/* The CPU in whose queue a waiting thread stood just after `time`. */
static guint
find_queue (const Rebuilt *self, const WeftSpan *wait, gint64 time)
{
  WeftMove move;

  return weft_trace_find_move (self->trace, wait->thread, time, &move)
                 && move.time <= wait->range.end && move.from_cpu != WEFT_NO_CPU
             ? move.from_cpu
             : wait->cpu;
}

/* A line attributed to the thread that the output currently shows on that CPU. */
static WeftKernelLine
make_line (const Rebuilt *self, gint64 time, guint cpu, WeftContext context)
{
  WeftKernelLine line = { time, cpu < weft_trace_count_cpus (self->trace) ? cpu : 0,
                          WEFT_IDLE_THREAD, context };
  WeftSpan run;

  if (weft_span_find (self->trace, (WeftTrackId){ WEFT_TRACK_CPU, line.cpu }, time, &run))
    line.thread = get_shown_thread (self, &run);
  return line;
}

/* For some events the history does not say which CPU wrote them. Avoid a CPU that was losing
 * events, since a line there would shorten its gap. */
static guint
choose_cpu (const Rebuilt *self, guint likeliest)
{
  guint n_cpus = weft_trace_count_cpus (self->trace);

  for (guint i = 0; i < n_cpus; i++)
    if (!self->is_in_gap[(likeliest + i) % n_cpus])
      return (likeliest + i) % n_cpus;
  return likeliest;
}

static gint64
take_move (Rebuilt *self, const Source *source, gint64 time)
{
  WeftMove move;
  WeftSpan wait;

  if (weft_trace_find_move (self->trace, source->track.index, time - 1, &move)
      && weft_span_find (self->trace, source->track, time, &wait)
      && weft_state_is_waiting (wait.state) && move.from_cpu != WEFT_NO_CPU
      && weft_filter_has_cpu (self->out->filter, move.from_cpu))
    {
      WeftKernelLine line =
          make_line (self, time, choose_cpu (self, move.from_cpu), WEFT_CONTEXT_UNKNOWN);
      WeftFieldList *fields = queue_line (self, line, "sched_migrate_task");

      set_task (self, fields, "", &line, wait.thread, weft_span_find_priority (self->trace, &wait));
      weft_field_list_set_number (fields, "orig_", "cpu", move.from_cpu);
      weft_field_list_set_number (fields, "dest_", "cpu", find_queue (self, &wait, time));
    }
  return weft_trace_find_move (self->trace, source->track.index, time, &move) ? move.time
                                                                              : WEFT_UNKNOWN;
}

static void
queue_wakeup (Rebuilt *self, const WeftKernelLine *line, const char *name, const WeftSpan *target)
{
  guint cpu = find_queue (self, target, target->range.start - 1);
  WeftFieldList *fields = queue_line (self, *line, name);

  set_task (self, fields, "", line, target->thread, weft_span_find_priority (self->trace, target));
  if (self->for_chrome && g_str_equal (name, "sched_wakeup"))
    weft_field_list_set_number (fields, "", "success", 1);
  weft_field_list_set_number (fields, "target_", "cpu", cpu != WEFT_NO_CPU ? cpu : line->cpu);
}

/* An even index is the start of a loss, and the next its end. */
static gint64
take_loss (Rebuilt *self, const Source *source, gint64 time)
{
  WeftLoss loss = weft_trace_get_loss (self->trace, source->index / 2);
  WeftKernelLine line = { time, loss.cpu, WEFT_IDLE_THREAD, WEFT_CONTEXT_TASK };
  WeftFieldList *fields;

  self->is_in_gap[loss.cpu] = source->index % 2 == 0;
  if (self->is_in_gap[loss.cpu])
    {
      weft_field_list_set_number (queue_line (self, line, WEFT_GAP_START_EVENT), "", "known", 0);
      return MIN (loss.range.end, self->out->range.end);
    }

  fields = queue_line (self, line, WEFT_GAP_END_EVENT);
  weft_field_list_set_number (fields, "", "lost",
                              loss.n_events != WEFT_LOST_UNCOUNTED ? loss.n_events : 0);
  weft_field_list_set_number (
      fields, "", "overwritten",
      loss.range.start == weft_trace_get_range (self->trace).start
          && weft_trace_has_problem (self->trace, WEFT_PROBLEM_OVERWRITTEN));
  return WEFT_UNKNOWN;
}

static void
queue_blocked_reason (Rebuilt *self, const WeftKernelLine *line, const WeftSpan *sleep)
{
  const char *reason = weft_trace_get_string (self->trace, sleep->value.of_blocked.reason);
  WeftFieldList *fields;

  if (reason == NULL && sleep->value.of_blocked.io_wait == WEFT_IO_WAIT_UNKNOWN)
    return;

  fields = queue_line (self, *line, "sched_blocked_reason");
  weft_field_list_set_number (fields, "", "pid", weft_trace_get_tid (self->trace, sleep->thread));
  if (sleep->value.of_blocked.io_wait != WEFT_IO_WAIT_UNKNOWN)
    weft_field_list_set_number (fields, "", "iowait",
                                sleep->value.of_blocked.io_wait == WEFT_IO_WAIT_YES);
  g_string_truncate (self->text, 0);
  if (reason != NULL && *reason != '\0')
    weft_append_comm (self->text, reason, TRUE);
  weft_field_list_set_text (fields, "", "caller", self->text->str);
}

/* The thread was still on its CPU as it was woken, and became ready only now. */
static gint64
take_late_wakeup (Rebuilt *self, const Source *source, gint64 time)
{
  WeftSpan target;

  if (weft_span_get (self->trace, source->track, source->index, &target))
    queue_wakeup (self,
                  (WeftKernelLine[]){
                      make_line (self, time, choose_cpu (self, target.cpu), WEFT_CONTEXT_IRQ) },
                  "sched_wakeup", &target);
  return WEFT_UNKNOWN;
}

static gint64
take_wakeup (Rebuilt *self, const Source *source, gint64 time)
{
  WeftWakeup wakeup = weft_trace_get_wakeup (self->trace, source->index);
  WeftKernelLine line = make_line (self, time, wakeup.cpu, wakeup.context);
  WeftSpan waker, target, sleep;

  if (weft_trace_is_thread (self->trace, wakeup.thread)
      && weft_filter_matches_thread (self->out->filter, self->trace, wakeup.thread)
      && weft_filter_has_cpu (self->out->filter, wakeup.cpu)
      && weft_wakeup_find_target (self->trace, &wakeup, &target))
    {
      if (weft_thread_id_is_real (wakeup.waker))
        line.thread = wakeup.waker;
      else if (wakeup.cpu != WEFT_NO_CPU)
        line.thread = weft_wakeup_find_source (self->trace, &wakeup, &waker)
                          ? get_shown_thread (self, &waker)
                          : WEFT_IDLE_THREAD;

      queue_wakeup (self, &line, "sched_waking", &target);
      if (weft_span_get (self->trace, target.track, target.index - 1, &sleep)
          && weft_span_began_with (&target, &wakeup) && sleep.state == WEFT_STATE_BLOCKED)
        queue_blocked_reason (self, &line, &sleep);
      if (weft_span_began_with (&target, &wakeup) && target.range.start > time)
        add_source (self, (Source){ take_late_wakeup, target.track, target.index },
                    target.range.start);
      else
        queue_wakeup (self, &line, "sched_wakeup", &target);
    }
  return source->index + 1 < weft_trace_count_wakeups (self->trace)
             ? weft_trace_get_wakeup (self->trace, source->index + 1).time
             : WEFT_UNKNOWN;
}

static gint64
take_sample (Rebuilt *self, const Source *source, gint64 time)
{
  WeftLane lane = weft_trace_get_lane (self->trace, source->track.index);
  WeftKernelLine line = make_line (self, time, choose_cpu (self, lane.owner), WEFT_CONTEXT_TASK);

  WeftFieldList *fields = queue_line (self, line, lane.name);

  weft_field_list_set_number (
      fields, "", "state",
      (guint32) weft_trace_get_counter_value (self->trace, source->track.index, source->index)
          .whole);
  weft_field_list_set_number (fields, "", "cpu_id", lane.owner);
  return get_next_start (self, source);
}

static gboolean
next (WeftKernelLines *lines, WeftKernelLine *line, GError **error)
{
  Rebuilt *self = (Rebuilt *) lines;

  while (self->n_taken == self->n_queued)
    {
      Source *source = self->sources.length > 0 ? self->sources.entries[0].data : NULL;
      gint64 time;

      if (source == NULL || self->sources.entries[0].time > self->out->range.end
          || g_cancellable_set_error_if_cancelled (self->out->conversion->cancellable, error))
        return FALSE;

      self->n_taken = self->n_queued = 0;
      time = source->take (self, source, self->sources.entries[0].time);
      source->index++;
      if (time != WEFT_UNKNOWN)
        weft_heap_retime_first (&self->sources, time);
      else
        g_free (weft_heap_pop (&self->sources));
    }

  *line = self->queue[self->n_taken++];
  if (self->out->conversion->format != WEFT_AS_PERFETTO)
    line->text = weft_field_list_print (line->fields, self->text);
  return TRUE;
}

static void
lines_free (WeftKernelLines *lines)
{
  Rebuilt *self = (Rebuilt *) lines;

  for (gsize i = 0; i < self->sources.length; i++)
    g_free (self->sources.entries[i].data);
  for (guint i = 0; i < MAX_QUEUED; i++)
    weft_field_list_free (self->fields[i]);
  g_string_free (self->text, TRUE);
  weft_heap_clear (&self->sources);
  weft_event_names_free (self->names);
  g_free (self);
}

/* From the item that is under way as the range starts. */
static void
add_track (Rebuilt *self, Source source)
{
  WeftTrackView view = weft_trace_view_track (self->trace, source.track);
  WeftRangeIter iter = weft_range_iter (&view, self->out->range, WEFT_RESOLUTION_ITEMS);

  source.index = iter.index;
  if (view.length > 0)
    add_source (self, source, iter.start);
}

WeftKernelLines *
weft_rebuilt_lines_new (const WeftOutput *out, gboolean for_chrome)
{
  Rebuilt *self = g_memdup2 (&(Rebuilt){ { next, lines_free },
                                         out,
                                         out->trace,
                                         for_chrome,
                                         weft_trace_has_runs (out->trace),
                                         weft_event_names_new () },
                             sizeof *self);
  guint64 first_wakeup = weft_trace_count_wakeups_before (out->trace, out->range.start);
  WeftMove move;

  for (guint i = 0; i < MAX_QUEUED; i++)
    self->fields[i] = weft_field_list_new ();
  self->text = g_string_new (NULL);

  for (guint64 i = 0; for_chrome && i < weft_trace_count_losses (out->trace); i++)
    {
      WeftLoss loss = weft_trace_get_loss (out->trace, i);

      if (loss.range.end > out->range.start && weft_filter_has_cpu (out->filter, loss.cpu))
        add_source (self, (Source){ take_loss, .index = 2 * i }, loss.range.start);
    }
  if (first_wakeup < weft_trace_count_wakeups (out->trace))
    add_source (self, (Source){ take_wakeup, .index = first_wakeup },
                weft_trace_get_wakeup (out->trace, first_wakeup).time);
  for (guint cpu = 0; cpu < weft_trace_count_cpus (out->trace); cpu++)
    if (weft_filter_has_cpu (out->filter, cpu))
      add_track (self, (Source){ take_run, { WEFT_TRACK_CPU, cpu } });
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (out->trace); thread++)
    if (weft_trace_is_thread (out->trace, thread)
        && weft_filter_matches_thread (out->filter, out->trace, thread)
        && weft_trace_find_move (out->trace, thread, out->range.start, &move))
      add_source (self, (Source){ take_move, { WEFT_TRACK_THREAD, thread } }, move.time);

  for (WeftLaneId id = 0; id < weft_trace_count_lanes (out->trace); id++)
    {
      WeftLane lane = weft_trace_get_lane (out->trace, id);

      if (lane.owner_type == WEFT_OWNER_CPU && !lane.is_given && lane.kind == WEFT_LANE_COUNTER
          && !g_str_equal (lane.name, WEFT_COUNTER_RUN_QUEUE) && weft_output_has_cpu_rows (out)
          && weft_filter_has_cpu (out->filter, lane.owner))
        add_track (self, (Source){ take_sample, { WEFT_TRACK_LANE, id } });
    }
  return &self->parent;
}
