/* SPDX-License-Identifier: MIT */

/* Sums the steps of an explanation by their reasons. */

#include "analysis/flame/weft-hot-functions.h"
#include "analysis/weft-call-slices.h"
#include "analysis/weft-why-private.h"

#define MOST_DESCRIBED_SHARES 8

gboolean
weft_reasons_equal (gconstpointer first, gconstpointer second)
{
  const WeftReason *a = first, *b = second;

  return a->thread == b->thread && a->culprit == b->culprit && a->worker == b->worker
         && a->state == b->state && a->cause == b->cause && a->cpu == b->cpu
         && a->is_unsure == b->is_unsure && a->detail == b->detail && a->wait == b->wait;
}

static guint
hash_reason (gconstpointer data)
{
  const WeftReason *reason = data;

  return ((reason->thread * 8191 + reason->culprit) * 127 + reason->cpu) * 31 + reason->cause;
}

static int
compare_shares (gconstpointer a, gconstpointer b)
{
  return (((const WeftShare *) a)->time < ((const WeftShare *) b)->time)
         - (((const WeftShare *) a)->time > ((const WeftShare *) b)->time);
}

static void
describe_cores (WeftShare *share, const WeftTrace *trace, const GArray *ranges)
{
  gint64 time_by_class[WEFT_N_CPU_CLASSES] = { 0 }, time_with_speed = 0;
  double cycles = 0;

  for (guint i = 0; i < ranges->len; i++)
    {
      WeftRange range = g_array_index (ranges, WeftRange, i);
      WeftSpan run;
      double khz;

      if (!weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, share->reason.thread },
                           range.start, &run))
        continue;
      khz = weft_trace_measure_cpu_frequency (trace, run.cpu, range);
      time_by_class[weft_trace_get_cpu_info (trace, run.cpu).cpu_class] +=
          weft_range_length (range);
      time_with_speed += khz > 0 ? weft_range_length (range) : 0;
      cycles += khz * (double) weft_range_length (range);
    }

  for (WeftCpuClass cpu_class = 0; cpu_class < WEFT_N_CPU_CLASSES; cpu_class++)
    if (time_by_class[cpu_class] > share->time / 2)
      share->cpu_class = cpu_class;
  if (time_with_speed > share->time / 2)
    share->khz = cycles / (double) time_with_speed;
}

/* Takes `text`, which may be NULL. */
static const char *
keep (WeftWhy *self, char *text)
{
  g_autofree char *taken = text;

  return taken != NULL ? g_string_chunk_insert_const (self->texts, taken) : NULL;
}

static char *
dup_function (WeftTrace *trace, const WeftReason *reason, const GArray *ranges)
{
  g_autoptr (GArray) parts = NULL;

  if (weft_state_is_waiting (reason->state) || reason->cause == WEFT_CAUSE_GPU
      || reason->cause == WEFT_CAUSE_HANDLER)
    return NULL;
  if (reason->cause != WEFT_CAUSE_RAN && weft_trace_has_runs (trace))
    return weft_dup_blocking_function (trace, reason->thread, ranges);

  parts = weft_flame_parts_new ();
  for (guint i = 0; i < ranges->len; i++)
    g_array_append_vals (
        parts, &(WeftFlamePart){ reason->thread, g_array_index (ranges, WeftRange, i), 1 }, 1);
  return weft_find_hot_function (trace, parts, NULL).names;
}

static void
find_where_blocked (WeftWhy *self)
{
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (WeftRange));

  for (guint i = 0; i < self->steps->len; i++)
    if (g_array_index (self->steps, WeftStep, i).depth > 0)
      g_array_append_val (ranges, g_array_index (self->steps, WeftStep, i).range);
  self->blocked_in = keep (self, weft_dup_blocking_function (self->trace, self->thread, ranges));
}

static void
describe_share (WeftWhy *self, WeftShare *share)
{
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (WeftRange));

  for (guint i = 0; i < self->steps->len; i++)
    if (weft_reasons_equal (&g_array_index (self->steps, WeftStep, i).reason, &share->reason))
      g_array_append_val (ranges, g_array_index (self->steps, WeftStep, i).range);

  if (share->reason.cause != WEFT_CAUSE_GPU)
    share->slice =
        keep (self, weft_thread_dup_main_call (self->trace, share->reason.thread, ranges, 1));
  if (weft_trace_has_flame (self->trace))
    share->function = keep (self, dup_function (self->trace, &share->reason, ranges));
  if (share->reason.cause == WEFT_CAUSE_RAN
      && weft_trace_get_cpu_info (self->trace, 0).cluster != WEFT_UNKNOWN)
    describe_cores (share, self->trace, ranges);
}

void
weft_why_sum_shares (WeftWhy *self)
{
  g_autoptr (GHashTable) places = g_hash_table_new (hash_reason, weft_reasons_equal);

  for (guint i = 0; i < self->steps->len; i++)
    {
      WeftStep *step = &g_array_index (self->steps, WeftStep, i);
      guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, &step->reason));
      WeftShare *share;

      if (place == 0)
        {
          g_array_append_vals (self->shares, &(WeftShare){ .reason = step->reason }, 1);
          g_hash_table_insert (places, &step->reason, GUINT_TO_POINTER (place = self->shares->len));
        }
      share = &g_array_index (self->shares, WeftShare, place - 1);
      share->time += weft_range_length (step->range);

      if (weft_range_length (step->range) > weft_range_length (share->longest))
        share->longest = step->range;
    }
  g_array_sort (self->shares, compare_shares);
  for (guint i = 0; i < MIN (self->shares->len, MOST_DESCRIBED_SHARES); i++)
    describe_share (self, &g_array_index (self->shares, WeftShare, i));
  if (weft_trace_has_flame (self->trace))
    find_where_blocked (self);
}
