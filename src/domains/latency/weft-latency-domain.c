/* SPDX-License-Identifier: MIT */

/* The samples of the kernel's latency tracers: timerlat, osnoise and hwlat. */

#include "domains/latency/weft-noise-split.h"
#include "model/weft-events.h"
#include "model/weft-field-list.h"

#include <glib/gi18n.h>

/* A spike is this many times the usual latency, and far past nearly all the others. */
#define SPIKE_RATIO 10
#define OUTLIER_RATIO 3
#define CRITICAL_LATENCY WEFT_MS
/* So that the multiples above cannot overflow. */
#define LONGEST_LATENCY (WEFT_TIME_MAX / SPIKE_RATIO)
/* A tracer that reaches its threshold stops the trace at once. */
#define STOP_DELAY (200 * WEFT_US)

typedef struct
{
  WeftEvent event;
  gint64 latency;
  gint64 irq_latency; /* timerlat's, or 0 */
} Sample;

typedef struct
{
  GArray *samples;
  gint64 irq_latency[WEFT_MAX_CPUS];
} Reader;

/* In text these fields are in µs, and in a binary file in ns. */
static gint64
get_time (const WeftFieldList *fields, const char *name)
{
  const WeftField *field = weft_field_list_find (fields, "", name);
  gint64 value = weft_field_list_get_number (fields, "", name);

  return value <= 0 || value > WEFT_TIME_MAX / WEFT_US ? 0
         : field->text.data != NULL                    ? value * WEFT_US
                                                       : value;
}

/* It logs twice a period: in the timer's interrupt, and then in its thread. */
static gint64
read_timerlat (Reader *self, Sample *sample, const WeftFieldList *fields)
{
  const WeftField *context = weft_field_list_find (fields, "", "context");
  gint64 latency =
      CLAMP (weft_field_list_get_number (fields, "", "timer_latency"), 0, sample->event.time);
  gint64 *irq_latency = &self->irq_latency[sample->event.cpu];

  if (context == NULL)
    return 0;
  if (context->text.data != NULL ? weft_text_is (context->text, "irq") : context->number.whole == 0)
    {
      *irq_latency = latency;
      /* Only a trace that it stopped ends here. */
      sample->irq_latency = latency;
      return -latency;
    }
  sample->irq_latency = MIN (*irq_latency, latency);
  *irq_latency = 0;
  return weft_text_is (context->text, "user-ret") || context->number.whole == 2 ? 0 : latency;
}

/* A text has "start 5789.857529929 duration 8812 ns interference 2". */
static gint64
read_gap (const Sample *sample, const WeftFieldList *fields)
{
  const WeftField *string = weft_field_list_find (fields, "", "string");
  gint64 duration = string != NULL ? weft_text_number_after (string->text, "duration")
                                   : weft_field_list_get_number (fields, "", "duration");

  return CLAMP (duration, 0, sample->event.time);
}

static GArray *
read_samples (WeftHarmSearch *search, const char *tracer)
{
  const WeftTrace *trace = search->trace;
  WeftEventIter iter =
      weft_event_iter (trace, weft_trace_find_event_type (trace, tracer), WEFT_RANGE_ALL);
  g_autoptr (WeftFieldList) fields = weft_field_list_new ();
  g_autofree Reader *reader = g_new0 (Reader, 1);
  Sample sample = { 0 };

  reader->samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  while (weft_event_iter_next (&iter) && weft_field_list_read (fields, trace, &iter.event, NULL))
    {
      if (iter.event.cpu == WEFT_NO_CPU)
        continue;
      sample = (Sample){ iter.event };
      if (g_str_equal (tracer, "timerlat"))
        sample.latency = read_timerlat (reader, &sample, fields);
      else if (g_str_equal (tracer, "sample_threshold"))
        sample.latency = read_gap (&sample, fields);
      else if (g_str_equal (tracer, "osnoise"))
        sample.latency = get_time (fields, "max_sample");
      else
        sample.latency = WEFT_US
                         * CLAMP (MAX (weft_field_list_get_number (fields, "", "duration"),
                                       weft_field_list_get_number (fields, "", "outer_duration")),
                                  0, G_MAXINT32);
      /* Nothing starts before the clock does. */
      sample.latency = MIN (sample.latency, MIN (iter.event.time, LONGEST_LATENCY));
      if (sample.latency > 0)
        g_array_append_val (reader->samples, sample);
    }

  if (sample.latency < 0)
    {
      sample.latency = MIN (-sample.latency, LONGEST_LATENCY);
      sample.event.thread = WEFT_NO_THREAD;
      g_array_append_val (reader->samples, sample);
    }
  return reader->samples;
}

static gint64
get_percentile (const GArray *samples, guint percent)
{
  g_autofree gint64 *latencies = g_new (gint64, samples->len);

  for (guint i = 0; i < samples->len; i++)
    latencies[i] = g_array_index (samples, Sample, i).latency;
  qsort (latencies, samples->len, sizeof *latencies, weft_compare_times);
  return latencies[weft_percentile_index (samples->len, percent)];
}

static WeftHarm
harm_of (const WeftTrace *trace, const Sample *sample, gint64 usual)
{
  WeftWork work = { { sample->event.time - sample->latency, sample->event.time },
                    weft_thread_id_is_real (sample->event.thread) ? sample->event.thread
                                                                  : WEFT_NO_THREAD };
  WeftHarm harm = weft_harm_new (trace, WEFT_HARM_LATENCY_SPIKE, work);

  harm.allowed = usual;

  harm.cpu = sample->event.cpu;
  harm.timer_fired = sample->irq_latency > 0 ? work.range.start + sample->irq_latency : 0;
  if (sample->latency >= CRITICAL_LATENCY)
    harm.severity = WEFT_SEVERITY_CRITICAL;
  return harm;
}

/* These two say only how long the worst gap in a whole period was, and not when. */
static void
blame_tracer (WeftHarm *harm, const char *what)
{
  harm->known_delay = WEFT_DELAY_OF (WEFT_DELAY_UNKNOWN, WEFT_NO_THREAD);
  harm->known_delay.name = what;
  harm->known_delay.time = harm->cost;
  harm->known_delay.cpu = harm->cpu;
  harm->known_delay.longest = harm->work.range;
}

static void
judge (WeftHarmSearch *search, const char *tracer, const char *blame)
{
  g_autoptr (GArray) samples = read_samples (search, tracer);
  gint64 end = weft_trace_get_range (search->trace).end, usual, limit;
  gboolean is_hwlat = g_str_equal (tracer, "hwlat"), is_timerlat = g_str_equal (tracer, "timerlat");
  const Sample *last;

  if (samples->len == 0)
    return;

  /* hwlat logs only what passes its own threshold. */
  usual = is_hwlat ? 0 : get_percentile (samples, 50);
  limit = is_hwlat ? 0
                   : MAX (SPIKE_RATIO * usual,
                          samples->len < 200 ? 0 : OUTLIER_RATIO * get_percentile (samples, 99));
  last = &g_array_index (samples, Sample, samples->len - 1);
  for (const Sample *sample = (const Sample *) samples->data; sample <= last; sample++)
    {
      WeftHarm harm = harm_of (search->trace, sample, usual);

      harm.stopped_trace = sample == last && blame == NULL && end - sample->event.time < STOP_DELAY
                           && samples->len > 2 && sample->latency >= get_percentile (samples, 100)
                           && sample->latency > 2 * usual;
      if (blame != NULL)
        blame_tracer (&harm, blame);
      else if (!is_timerlat || !weft_trace_has_runs (search->trace))
        harm.split = weft_split_by_noise;
      /* The others' threads spin, and measure the gaps in that. */
      harm.is_gap = !is_timerlat;
      if (sample->latency > limit || harm.stopped_trace)
        weft_harm_search_add (search, &harm);
      g_hash_table_add (search->judged, GUINT_TO_POINTER (sample->event.thread));
    }
  weft_harm_search_add_checked (
      search, g_strdup_printf (ngettext ("%s sample of %s", "%s samples of %s", samples->len),
                               weft_format_count (samples->len).text,
                               is_hwlat || is_timerlat ? tracer : "osnoise"));
}

static void
find_harms (WeftHarmSearch *search)
{
  if (weft_trace_get_clock (search->trace) != WEFT_CLOCK_NANOSECONDS)
    return;
  judge (search, "timerlat", NULL);
  if (weft_trace_has_event (search->trace, "sample_threshold"))
    judge (search, "sample_threshold", NULL);
  else
    judge (
        search, "osnoise",
        _ ("osnoise measured this at some time in its period. Its events would say when and why"));
  judge (search, "hwlat", _ ("the hardware or the firmware took the CPU, as an SMI does"));
}

const WeftDomain weft_latency_domain = { .find_harms = find_harms };
