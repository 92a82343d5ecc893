/* SPDX-License-Identifier: MIT */

#include "analysis/compare/weft-harm-profile.h"

#include "analysis/incidents/weft-incidents.h"

#include <glib/gi18n.h>

typedef struct
{
  GHashTable *profile;
  const WeftTrace *trace;
  WeftRange range;
  GHashTable *names_without_process;
} Profiler;

static const char *
get_process_name (const Profiler *self, WeftProcessId process, const char *thread_name)
{
  return thread_name != NULL && g_hash_table_contains (self->names_without_process, thread_name)
             ? NULL
             : weft_trace_get_process_name (self->trace, process);
}

static void
keep_worst (WeftEntity *entity, const WeftWork *work, gint64 amount)
{
  if (amount <= entity->worst)
    return;
  entity->worst = amount;
  entity->worst_range = work->range;
  entity->subject = work->slice;
}

static void
add_work (const Profiler *self, const WeftJudgedWork *judged)
{
  const char *thread = weft_trace_get_thread_name (self->trace, judged->work.thread, WEFT_TIME_MAX);
  const char *process = get_process_name (self, judged->process, thread);
  WeftTopic topic = judged->kind == WEFT_HARM_LATE_FRAME     ? WEFT_TOPIC_FRAMES
                    : judged->kind == WEFT_HARM_SLOW_STARTUP ? WEFT_TOPIC_STARTUP
                                                             : WEFT_TOPIC_CYCLES;
  const char *name = judged->name != NULL                            ? judged->name
                     : topic == WEFT_TOPIC_FRAMES && process != NULL ? process
                                                                     : thread;
  WeftEntity *entity;

  if (name == NULL || !weft_range_overlaps (judged->work.range, self->range))
    return;
  entity = weft_profile_get_entity (self->profile, topic, weft_text_of (name),
                                    topic == WEFT_TOPIC_CYCLES ? process : NULL);
  weft_distribution_add (&entity->times, &(WeftSpan){ .range = judged->work.range });
  entity->count += judged->late > 0;
  entity->total = weft_add_times (entity->total, judged->late);
  keep_worst (entity, &judged->work,
              topic == WEFT_TOPIC_STARTUP ? weft_range_length (judged->work.range) : judged->late);
}

static char *
dup_incident_title (WeftText victim, const WeftIncident *story)
{
  static const char *const harms[WEFT_N_HARM_KINDS] = {
    [WEFT_HARM_LATE_FRAME] = N_ ("Late frame"),
    [WEFT_HARM_MISSED_PERIOD] = N_ ("Missed period"),
    [WEFT_HARM_SLOW_STARTUP] = N_ ("Slow start"),
    [WEFT_HARM_LATENCY_SPIKE] = N_ ("Latency spike"),
    [WEFT_HARM_STALL] = N_ ("Stall"),
    [WEFT_HARM_SYSTEM] = N_ ("System trouble"),
  };

  return g_strdup_printf ("%.*s · %s · %s", (int) victim.length, victim.data,
                          _ (harms[story->harm.kind]),
                          weft_delay_cause_get_title (story->delay.cause));
}

/* Named by words that do not change between recordings: "audio: missed-period, lock". */
static void
add_incident (const Profiler *self, const WeftIncident *story, const WeftIncident *one)
{
  const WeftHarm *harm = &story->harm;
  const char *thread = weft_trace_get_thread_name (self->trace, harm->work.thread, WEFT_TIME_MAX);
  const char *process = get_process_name (self, harm->process, thread);
  const char *victim = harm->kind == WEFT_HARM_LATE_FRAME && process != NULL ? process : thread;
  WeftText stem = weft_slice_name_get_stem (weft_text_of (victim != NULL ? victim : "CPUs"));
  g_autofree char *name = g_strdup_printf ("%.*s: %s, %s", (int) stem.length, stem.data,
                                           weft_harm_kind_get_name (harm->kind),
                                           weft_delay_cause_get_name (story->delay.cause));
  WeftEntity *entity;

  if (one->harm.severity == WEFT_SEVERITY_INFO
      || !weft_range_overlaps (one->harm.work.range, self->range))
    return;
  entity =
      weft_profile_get_entity (self->profile, WEFT_TOPIC_INCIDENT, weft_text_of (name), process);
  if (entity->title == NULL)
    entity->title = dup_incident_title (stem, story);
  weft_distribution_add (&entity->times, &(WeftSpan){ .range = one->harm.work.range });
  entity->count++;
  entity->total = weft_add_times (entity->total, one->harm.cost);
  keep_worst (entity, &one->harm.work, one->harm.cost);
}

gboolean
weft_profile_add_harms (GHashTable *profile, WeftMarkers *markers, WeftRange range,
                        GHashTable *names_without_process, GCancellable *cancellable)
{
  g_autoptr (WeftIncidents) incidents = NULL;
  Profiler self;

  g_return_val_if_fail (profile != NULL && markers != NULL, FALSE);

  self = (Profiler){ profile, weft_markers_get_trace (markers), range, names_without_process };
  incidents = weft_incidents_find_with_works (markers, cancellable);
  for (guint i = 0; incidents != NULL && i < incidents->works->len; i++)
    add_work (&self, &g_array_index (incidents->works, WeftJudgedWork, i));
  for (guint i = 0; incidents != NULL && i < incidents->entries->len; i++)
    {
      const WeftIncident *story = incidents->entries->pdata[i];

      add_incident (&self, story, story);
      for (guint j = 0; j < story->repeats->len; j++)
        add_incident (&self, story, story->repeats->pdata[j]);
    }
  return incidents != NULL && incidents->checked != NULL;
}
