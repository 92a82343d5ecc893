/* SPDX-License-Identifier: MIT */

#include "model/weft-sample.h"

#include "model/weft-trace-private.h"

guint64
weft_trace_count_samples (const WeftTrace *self)
{
  return weft_trace_count_samples_before (self, WEFT_TIME_MAX);
}

guint64
weft_trace_count_samples_before (const WeftTrace *self, gint64 time)
{
  guint64 n_events = self->root->n_events;
  guint64 n = weft_column_count_below (&self->arena, &self->root->samples,
                                       weft_column_length (&self->root->samples),
                                       sizeof (WeftSample), time);

  /* While loading, samples are stored a few batches before their events are. */
  while (n > 0
         && (guint64) weft_trace_get_stack (self, weft_trace_get_sample (self, n - 1)->stack)->event
                >= n_events)
    n--;
  return n;
}

const WeftSample *
weft_trace_get_sample (const WeftTrace *self, guint64 index)
{
  return weft_trace_row (self, samples, WeftSample, index);
}

gboolean
weft_trace_has_only_samples (const WeftTrace *self)
{
  return weft_trace_count_samples (self) > 0 && !weft_trace_has_runs (self);
}

void
weft_trace_measure_sample_rate (const WeftTrace *self, WeftRange range, float *shares,
                                guint n_parts)
{
  guint64 before = weft_trace_count_samples_before (self, range.start);
  float most = 1;

  for (guint i = 0; i < n_parts; i++)
    {
      gint64 end = range.start + (gint64) ((double) weft_range_length (range) * (i + 1) / n_parts);
      guint64 until = weft_trace_count_samples_before (self, end);

      shares[i] = (float) (until - before);
      most = MAX (most, shares[i]);
      before = until;
    }
  for (guint i = 0; i < n_parts; i++)
    shares[i] /= most;
}

const WeftSample *
weft_trace_get_thread_sample (const WeftTrace *self, guint32 position)
{
  return weft_trace_get_sample (self, *weft_trace_row (self, samples_by_thread, guint32, position));
}

static guint32
find_position (const WeftTrace *self, WeftSampleRange among, gint64 time)
{
  while (among.first < among.end)
    {
      guint32 middle = among.first + (among.end - among.first) / 2;

      if (weft_trace_get_thread_sample (self, middle)->time < time)
        among.first = middle + 1;
      else
        among.end = middle;
    }
  return among.first;
}

WeftSampleRange
weft_trace_skip_thread_samples (const WeftTrace *self, WeftSampleRange samples, gint64 time)
{
  guint32 step = 1;

  for (; step < samples.end - samples.first
         && weft_trace_get_thread_sample (self, samples.first + step)->time < time;
       step *= 2)
    samples.first += step;
  samples.first = find_position (
      self, (WeftSampleRange){ samples.first, MIN (samples.first + step, samples.end) }, time);
  return samples;
}

WeftSampleRange
weft_trace_find_thread_samples (const WeftTrace *self, WeftThreadId thread, WeftRange range)
{
  WeftSampleRange found;

  if ((guint64) thread + 1 >= weft_column_length (&self->root->sample_starts))
    return (WeftSampleRange){ 0 };

  found.first = *weft_trace_row (self, sample_starts, guint32, thread);
  found.end = *weft_trace_row (self, sample_starts, guint32, thread + 1);
  found.first = find_position (self, found, range.start);
  found.end = find_position (self, found, range.end);
  return found;
}

guint
weft_trace_count_sample_types (const WeftTrace *self)
{
  return (guint) weft_column_length (&self->root->sample_types);
}

guint
weft_trace_get_sample_type (const WeftTrace *self, guint index)
{
  return *weft_trace_row (self, sample_types, guint32, index);
}

gboolean
weft_trace_is_sample_type (const WeftTrace *self, guint type)
{
  for (guint i = 0; i < weft_trace_count_sample_types (self); i++)
    if (weft_trace_get_sample_type (self, i) == type)
      return TRUE;
  return FALSE;
}

gboolean
weft_sample_type_is_clock (const WeftTrace *self, guint type)
{
  const char *name = weft_trace_get_event_type_name (self, type);

  return g_str_has_suffix (name, "cpu-clock") || g_str_has_suffix (name, "task-clock");
}

gboolean
weft_sample_type_measures_time (const WeftTrace *self, guint type)
{
  static const char *const names[] = { "cycles",     "cpu-cycles", "hw-cpu-cycles", "ref-cycles",
                                       "bus-cycles", "profile",    "sample",        NULL };

  return weft_sample_type_is_clock (self, type)
         || g_strv_contains (names, weft_trace_get_event_type_name (self, type));
}

guint
weft_trace_get_main_sample_type (const WeftTrace *self)
{
  guint best = WEFT_MAX_EVENT_TYPES;
  guint64 best_rank = 0;

  for (guint i = 0; i < weft_trace_count_sample_types (self); i++)
    {
      guint type = weft_trace_get_sample_type (self, i);
      guint64 rank = 1 + weft_trace_count_events_of_type (self, type)
                     + (weft_sample_type_measures_time (self, type) ? WEFT_MAX_SAMPLES : 0);

      if (rank > best_rank)
        {
          best = type;
          best_rank = rank;
        }
    }
  return best;
}
