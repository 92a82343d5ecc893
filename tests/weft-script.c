/* SPDX-License-Identifier: MIT */

#include "weft-script.h"

#include "analysis/incidents/weft-incident-words.h"
#include "weft-test.h"

WeftScript *
weft_script_new (void)
{
  WeftScript *self = g_new0 (WeftScript, 1);

  self->text = g_string_new (NULL);
  weft_script_name (self, 0, "swapper", 120);
  return self;
}

void
weft_script_free (WeftScript *self)
{
  g_string_free (self->text, TRUE);
  g_free (self);
}

void
weft_script_name (WeftScript *self, int tid, const char *name, int priority)
{
  self->names[tid] = name;
  self->priorities[tid] = priority;
}

static GString *
begin_line (WeftScript *self, int cpu, int time, const char *flags)
{
  g_string_append_printf (self->text, "%s-%d [%03d] %s %d.%06d: ", self->names[self->running[cpu]],
                          self->running[cpu], cpu, flags, 1 + time / 1000000, time % 1000000);
  return self->text;
}

void
weft_script_write (WeftScript *self, int cpu, int time, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (begin_line (self, cpu, time, "...."), format, arguments);
  va_end (arguments);
  g_string_append_c (self->text, '\n');
}

void
weft_script_switch (WeftScript *self, int cpu, int time, const char *state, int next)
{
  int prev = self->running[cpu];

  g_string_append_printf (begin_line (self, cpu, time, "d..2"),
                          "sched_switch: prev_comm=%s prev_pid=%d prev_prio=%d prev_state=%s ==> "
                          "next_comm=%s next_pid=%d next_prio=%d\n",
                          self->names[prev], prev, self->priorities[prev], state, self->names[next],
                          next, self->priorities[next]);
  self->running[cpu] = next;
}

static void
wake (WeftScript *self, int cpu, int time, int tid, const char *flags)
{
  g_string_append_printf (begin_line (self, cpu, time, flags),
                          "sched_waking: comm=%s pid=%d prio=%d target_cpu=%03d\n",
                          self->names[tid], tid, self->priorities[tid], cpu);
}

void
weft_script_wake (WeftScript *self, int cpu, int time, int tid)
{
  wake (self, cpu, time, tid, "d..3");
}

void
weft_script_wake_by_interrupt (WeftScript *self, int cpu, int time, int tid)
{
  wake (self, cpu, time, tid, "d.h3");
}

void
weft_script_wake_by_network (WeftScript *self, int cpu, int time, int tid)
{
  g_string_append (begin_line (self, cpu, time - 1, "..s1"),
                   "softirq_entry: vec=3 [action=NET_RX]\n");
  wake (self, cpu, time, tid, "d.s3");
  g_string_append (begin_line (self, cpu, time + 1, "..s1"),
                   "softirq_exit: vec=3 [action=NET_RX]\n");
}

WeftTrace *
weft_script_load (const WeftScript *self)
{
  return weft_test_load_text (self->text->str);
}

WeftIncidents *
weft_test_find_incidents (WeftTrace *trace)
{
  g_autoptr (WeftMarkers) markers =
      weft_markers_find (trace, weft_marker_options_new (), NULL, NULL);

  return weft_incidents_find (markers, NULL);
}

void
weft_assert_incidents (WeftTrace *trace, const char *expected, const char *summary)
{
  g_autoptr (WeftIncidents) incidents = weft_test_find_incidents (trace);
  g_autoptr (GString) actual = g_string_new (NULL);
  g_autofree char *first = NULL;

  for (guint i = 0; i < incidents->entries->len; i++)
    {
      const WeftIncident *incident = incidents->entries->pdata[i];
      const char *victim =
          weft_trace_get_thread_name (trace, incident->harm.work.thread, WEFT_TIME_MAX);
      g_autofree char *culprit = weft_incident_dup_culprit (incident, trace);

      g_string_append_printf (actual, "%s%s %s %s %s %s %u", i > 0 ? "; " : "",
                              weft_harm_kind_get_name (incident->harm.kind),
                              weft_severity_get_name (incident->harm.severity),
                              victim != NULL ? victim : "-",
                              weft_delay_cause_get_name (incident->delay.cause),
                              culprit != NULL ? culprit : "-", incident->count);
    }
  g_assert_cmpstr (actual->str, ==, expected);
  if (summary == NULL)
    return;

  first = weft_incident_dup_summary (incidents->entries->pdata[0], trace);
  if (!g_pattern_match_simple (summary, first))
    g_assert_cmpstr (first, ==, summary);
}

void
weft_script_assert_incidents (const WeftScript *self, const char *expected, const char *summary)
{
  g_autoptr (WeftTrace) trace = weft_script_load (self);

  weft_assert_incidents (trace, expected, summary);
}
