/* SPDX-License-Identifier: MIT */

#include "model/weft-trace-private.h"

#include <glib/gi18n.h>
#include <inttypes.h>

WeftTrace *
weft_trace_ref (WeftTrace *self)
{
  g_return_val_if_fail (self != NULL, NULL);
  g_return_val_if_fail (self->ref_count > 0, NULL);

  atomic_fetch_add (&self->ref_count, 1);
  return self;
}

void
weft_trace_unref (WeftTrace *self)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (self->ref_count > 0);

  if (atomic_fetch_sub (&self->ref_count, 1) > 1)
    return;

  if (self->source != NULL)
    self->source->free (self->source);
  if (self->derived != NULL)
    weft_trace_unref (self->derived);
  g_clear_pointer (&self->strings, weft_string_pool_free);
  g_clear_pointer (&self->interrupt_names, weft_string_pool_free);
  g_clear_pointer (&self->schemas, g_hash_table_unref);
  g_clear_pointer (&self->replacements, g_hash_table_unref);
  if (self->original != NULL)
    weft_trace_unref (self->original);
  else
    weft_arena_clear (&self->arena);
  g_free (self);
}

void
weft_set_trace (WeftTrace **holder, WeftTrace *trace)
{
  g_return_if_fail (holder != NULL);

  if (trace != NULL)
    weft_trace_ref (trace);
  g_clear_pointer (holder, weft_trace_unref);
  *holder = trace;
}

const char *
weft_trace_get_string (const WeftTrace *self, WeftString string)
{
  const char *replacement;

  if (G_UNLIKELY (self->replacements != NULL)
      && (replacement = g_hash_table_lookup (self->replacements, GUINT_TO_POINTER (string)))
             != NULL)
    return replacement;
  return string > WEFT_MAX_INTERRUPT_NAMES
             ? weft_string_get (&self->arena, &self->root->strings,
                                string - WEFT_MAX_INTERRUPT_NAMES)
             : weft_string_get (&self->arena, &self->root->interrupt_names, string);
}

gboolean
weft_trace_has_string (const WeftTrace *self,
                       gboolean (*matches) (const char *string, gconstpointer data),
                       gconstpointer data)
{
  for (WeftString string = 1; string <= weft_column_length (&self->root->strings); string++)
    if (matches (weft_trace_get_string (self, string + WEFT_MAX_INTERRUPT_NAMES), data))
      return TRUE;
  return FALSE;
}

const char *
weft_trace_get_format (const WeftTrace *self)
{
  return weft_trace_get_string (self, self->root->format);
}

WeftClock
weft_trace_get_clock (const WeftTrace *self)
{
  return self->root->clock;
}

gboolean
weft_trace_has_trait (const WeftTrace *self, WeftTraits trait)
{
  return (self->root->traits & trait) != 0;
}

WeftRange
weft_trace_get_range (const WeftTrace *self)
{
  gint64 start = self->root->start;
  gint64 end = self->root->end;

  return (WeftRange){ start, MAX (start, end) };
}

gboolean
weft_trace_read_event (const WeftTrace *self, const WeftEvent *event,
                       const WeftEventRequest *request, GError **error)
{
  return self->source->read (self->source, event, request, error);
}

WeftEventFlags
weft_trace_read_event_flags (const WeftTrace *self, const WeftEvent *event)
{
  WeftEventFlags flags = { "" };

  weft_trace_read_event (self, event, &(WeftEventRequest){ .flags = &flags }, NULL);
  return flags;
}

char *
weft_trace_dup_event_text (const WeftTrace *self, const WeftEvent *event, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  return weft_trace_read_event (self, event, &(WeftEventRequest){ .text = text }, error)
             ? weft_text_dup_utf8 ((WeftText){ text->str, text->len })
             : NULL;
}

guint
weft_trace_count_cpus (const WeftTrace *self)
{
  return (guint) weft_column_length (&self->root->cpus);
}

static inline WeftTrackView
view_states (const WeftTrace *self, const WeftTrack *track, const WeftStateTrackKind *kind)
{
  if (self->root->fingerprint == 0)
    return weft_track_view (&self->arena, track, &kind->parent, weft_trace_get_range (self).end);
  return weft_track_view_whole (&self->arena, track, &kind->parent,
                                weft_trace_get_range (self).end);
}

WeftTrackView
weft_trace_view_cpu (const WeftTrace *self, guint cpu)
{
  return view_states (self, &weft_trace_row (self, cpus, WeftCpu, cpu)->runs, &weft_cpu_track_kind);
}

WeftLaneId
weft_trace_get_cpu_handlers (const WeftTrace *self, guint cpu, gboolean is_softirq)
{
  return weft_trace_row (self, cpus, WeftCpu, cpu)->handlers[is_softirq];
}

const char *
weft_trace_get_end_state (const WeftTrace *self, WeftStateValue run)
{
  guint number = run.of_cpu.end_state;

  if (number == 0 || number > weft_column_length (&self->root->end_states))
    return NULL;
  return weft_trace_get_string (self, *weft_trace_row (self, end_states, WeftString, number - 1));
}

guint
weft_trace_count_threads (const WeftTrace *self)
{
  return (guint) weft_column_length (&self->root->threads);
}

/* NULL for idle and for no thread. */
static const WeftThread *
get_thread (const WeftTrace *self, WeftThreadId thread)
{
  return thread < weft_trace_count_threads (self)
             ? weft_trace_row (self, threads, WeftThread, thread)
             : NULL;
}

gboolean
weft_trace_is_thread (const WeftTrace *self, WeftThreadId thread)
{
  const WeftThread *found = get_thread (self, thread);

  return found != NULL && !found->is_task;
}

guint
weft_trace_count_tids (const WeftTrace *self)
{
  return self->root->n_tids;
}

WeftTrackView
weft_trace_view_thread (const WeftTrace *self, WeftThreadId thread)
{
  return view_states (self, &get_thread (self, thread)->states, &weft_thread_track_kind);
}

gint64
weft_trace_get_tid (const WeftTrace *self, WeftThreadId thread)
{
  const WeftThread *found = get_thread (self, thread);

  if (found != NULL)
    return found->tid;
  return thread == WEFT_IDLE_THREAD ? 0 : WEFT_UNKNOWN;
}

static const WeftChange *
get_change_if_after (const WeftTrace *self, WeftOffset offset, gint64 time)
{
  const WeftChange *change = weft_arena_at (&self->arena, offset);

  return offset != 0 && change->time > time ? change : NULL;
}

/* The first change after `time` in the list that ends at `last`, or NULL. */
static const WeftChange *
find_change_after (const WeftTrace *self, WeftOffset last, gint64 time)
{
  const WeftChange *found = NULL;

  for (const WeftChange *change = get_change_if_after (self, last, time); change != NULL;)
    {
      found = change;
      if ((change = get_change_if_after (self, found->jump, time)) == NULL)
        change = get_change_if_after (self, found->earlier, time);
    }
  return found;
}

const char *
weft_trace_get_thread_name (const WeftTrace *self, WeftThreadId thread, gint64 time)
{
  const WeftThread *found = get_thread (self, thread);
  WeftOffset last = found != NULL ? found->naming : 0;
  const WeftChange *naming;

  if (last == 0)
    return NULL;

  naming = find_change_after (self, last, time);
  if (naming == NULL || naming->earlier != 0)
    naming = weft_arena_at (&self->arena, naming != NULL ? naming->earlier : last);
  return weft_trace_get_string (self, naming->value);
}

gboolean
weft_trace_thread_shares_name (const WeftTrace *self, WeftThreadId thread)
{
  const WeftThread *found = get_thread (self, thread);

  return found != NULL && found->shares_name;
}

WeftProcessId
weft_trace_get_thread_process (const WeftTrace *self, WeftThreadId thread)
{
  const WeftThread *found = get_thread (self, thread);

  return found != NULL ? found->process : WEFT_NO_PROCESS;
}

gint64
weft_trace_get_thread_pid (const WeftTrace *self, WeftThreadId thread)
{
  return weft_trace_get_pid (self, weft_trace_get_thread_process (self, thread));
}

guint
weft_trace_count_processes (const WeftTrace *self)
{
  return (guint) weft_column_length (&self->root->processes);
}

gint64
weft_trace_get_pid (const WeftTrace *self, WeftProcessId process)
{
  return process != WEFT_NO_PROCESS ? weft_trace_row (self, processes, WeftProcess, process)->pid
                                    : WEFT_UNKNOWN;
}

gboolean
weft_trace_process_has_own_name (const WeftTrace *self, WeftProcessId process)
{
  return weft_trace_row (self, processes, WeftProcess, process)->name != 0;
}

const char *
weft_trace_get_process_name (const WeftTrace *self, WeftProcessId process)
{
  const WeftProcess *stored =
      process != WEFT_NO_PROCESS ? weft_trace_row (self, processes, WeftProcess, process) : NULL;

  if (stored == NULL)
    return NULL;
  return stored->name != 0 ? weft_trace_get_string (self, stored->name)
                           : weft_trace_get_thread_name (self, stored->main_thread, WEFT_TIME_MAX);
}

WeftThreadId
weft_trace_get_main_thread (const WeftTrace *self, WeftProcessId process)
{
  return process != WEFT_NO_PROCESS
             ? weft_trace_row (self, processes, WeftProcess, process)->main_thread
             : WEFT_NO_THREAD;
}

gboolean
weft_trace_has_wakeups (const WeftTrace *self)
{
  guint64 n_of_tasks = weft_column_length (&self->root->task_wakeups);

  return weft_trace_count_wakeups (self) > n_of_tasks;
}

guint64
weft_trace_count_wakeups (const WeftTrace *self)
{
  return weft_packed_column_length (&self->root->wakeups);
}

guint64
weft_trace_count_wakeups_before (const WeftTrace *self, gint64 time)
{
  return weft_packed_column_count_below (&self->arena, &self->root->wakeups, WEFT_WAKEUP_WORDS,
                                         weft_trace_count_wakeups (self), time);
}

WeftWakeup
weft_trace_get_wakeup (const WeftTrace *self, guint64 index)
{
  guint64 row[WEFT_WAKEUP_WORDS];

  weft_packed_column_read (&self->arena, &self->root->wakeups, WEFT_WAKEUP_WORDS, index, row);
  return (WeftWakeup){ (gint64) row[0],
                       row[1] & WEFT_NO_THREAD,
                       row[1] >> WEFT_THREAD_BITS & WEFT_NO_THREAD,
                       row[1] >> WEFT_WAKEUP_CPU_SHIFT & WEFT_NO_CPU,
                       row[1] >> WEFT_WAKEUP_CONTEXT_SHIFT,
                       index };
}

const char *
weft_trace_get_wakeup_detail (const WeftTrace *self, guint64 index)
{
  guint64 row[WEFT_WAKEUP_WORDS];

  weft_packed_column_read (&self->arena, &self->root->wakeups, WEFT_WAKEUP_WORDS, index, row);
  return weft_trace_get_string (self, (WeftString) row[2]);
}

guint64
weft_trace_get_wakeup_address (const WeftTrace *self, guint64 index)
{
  const WeftColumn *addresses = &self->root->wakeup_addresses;
  guint64 next = weft_column_count_below (&self->arena, addresses, weft_column_length (addresses),
                                          sizeof (WeftWakeupAddress), (gint64) index + 1);
  const WeftWakeupAddress *found =
      next > 0 ? weft_trace_row (self, wakeup_addresses, WeftWakeupAddress, next - 1) : NULL;

  return found != NULL && found->index == (gint64) index ? found->address : 0;
}

guint64
weft_trace_count_vsyncs (const WeftTrace *self)
{
  return weft_column_length (&self->root->vsyncs);
}

gint64
weft_trace_get_vsync (const WeftTrace *self, guint64 index)
{
  return *weft_trace_row (self, vsyncs, gint64, index);
}

GArray *
weft_trace_list_call_means (const WeftTrace *self)
{
  GArray *means;

  g_return_val_if_fail (self != NULL, NULL);

  means = g_array_new (FALSE, FALSE, sizeof (WeftCallMean));
  for (guint64 i = 0; i < weft_column_length (&self->root->call_means); i++)
    g_array_append_vals (means, weft_trace_row (self, call_means, WeftCallMean, i), 1);
  return means;
}

gboolean
weft_trace_has_call_means (const WeftTrace *self)
{
  return weft_column_length (&self->root->call_means) > 0;
}

const char *
weft_trace_get_fingerprint (const WeftTrace *self)
{
  return weft_trace_get_string (self, self->root->fingerprint);
}

gboolean
weft_trace_find_move (const WeftTrace *self, WeftThreadId thread, gint64 time, WeftMove *move)
{
  const WeftColumn *moves = &get_thread (self, thread)->moves;
  guint64 n_moves = weft_column_length (moves);
  guint64 index = weft_column_count_below (&self->arena, moves, n_moves, sizeof *move, time + 1);

  if (index < n_moves)
    *move = *weft_column_get (&self->arena, moves, WeftMove, index);
  return index < n_moves;
}

guint64
weft_trace_count_losses (const WeftTrace *self)
{
  return weft_column_length (&self->root->gaps);
}

WeftLoss
weft_trace_get_loss (const WeftTrace *self, guint64 index)
{
  const WeftGap *gap = weft_trace_row (self, gaps, WeftGap, index);

  return (WeftLoss){ { gap->start, gap->end }, gap->cpu, gap->lost };
}

gboolean
weft_trace_find_unobserved_range (const WeftTrace *self, gint64 time, WeftRange *blind)
{
  guint64 n_gaps = weft_column_length (&self->root->gaps);
  guint64 index =
      weft_column_count_below (&self->arena, &self->root->gaps, n_gaps, sizeof (WeftGap), time + 1);
  const WeftGap *gap;

  if (index == n_gaps)
    return FALSE;
  gap = weft_trace_row (self, gaps, WeftGap, index);
  *blind = (WeftRange){ gap->blind_start, gap->end };
  return TRUE;
}

gpointer
weft_trace_get_domain_data (const WeftTrace *self, const WeftDomain *domain)
{
  return weft_arena_at (&self->arena, *weft_trace_row (self, domain_data, WeftOffset,
                                                       weft_list_find (weft_domains, domain)));
}
