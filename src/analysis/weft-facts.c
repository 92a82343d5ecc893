/* SPDX-License-Identifier: MIT */

#include "analysis/weft-facts.h"
#include "model/weft-cpu-info.h"
#include "model/weft-description.h"
#include "model/weft-task.h"
#include "model/weft-time-display.h"

#include <glib/gi18n.h>

#define MAX_FACTS 200
#define LONGEST_LABEL 64

static void
clear_fact (gpointer data)
{
  g_free (((WeftFact *) data)->label);
  g_free (((WeftFact *) data)->value);
}

WeftFacts *
weft_facts_new (char *title)
{
  WeftFacts *self = g_new (WeftFacts, 1);

  self->title = weft_shorten (title, WEFT_LONGEST_LINE);
  self->facts = g_array_new (FALSE, FALSE, sizeof (WeftFact));
  g_array_set_clear_func (self->facts, clear_fact);
  return self;
}

void
weft_facts_free (WeftFacts *self)
{
  g_free (self->title);
  g_array_unref (self->facts);
  g_free (self);
}

void
weft_facts_take (WeftFacts *self, const char *label, char *value)
{
  g_autofree char *shown = weft_shorten (value, WEFT_LONGEST_PARAGRAPH);
  WeftFact fact;

  if (self->facts->len > MAX_FACTS)
    return;

  fact =
      self->facts->len < MAX_FACTS
          ? (WeftFact){ weft_shorten (g_strdup (label), LONGEST_LABEL), g_steal_pointer (&shown) }
          : (WeftFact){ g_strdup ("…"), g_strdup (_ ("The rest is not shown")) };
  g_array_append_val (self->facts, fact);
}

void
weft_facts_add (WeftFacts *self, const char *label, const char *value)
{
  weft_facts_take (self, label, g_strdup (value));
}

void
weft_facts_make_last_minor (WeftFacts *self)
{
  g_array_index (self->facts, WeftFact, self->facts->len - 1).is_minor = TRUE;
}

char *
weft_facts_to_string (const WeftFacts *self, gboolean brief)
{
  GString *text;

  g_return_val_if_fail (self != NULL, NULL);

  text = g_string_new (self->title);
  for (guint i = 0; i < self->facts->len; i++)
    if (!brief || !g_array_index (self->facts, WeftFact, i).is_minor)
      g_string_append_printf (text, "\n%s: %s", g_array_index (self->facts, WeftFact, i).label,
                              g_array_index (self->facts, WeftFact, i).value);
  return g_string_free (text, FALSE);
}

static const char *
get_process_name (const WeftTrace *trace, WeftThreadId thread)
{
  const char *name =
      weft_trace_get_process_name (trace, weft_trace_get_thread_process (trace, thread));

  return name != NULL && *name == '/' ? strrchr (name, '/') + 1 : name;
}

/* Android names a main thread with only the last 15 characters of its package. */
static const char *
get_name (const WeftTrace *trace, WeftThreadId thread)
{
  const char *name = weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX);
  const char *process = get_process_name (trace, thread);

  return name != NULL && process != NULL && strlen (name) == WEFT_COMM_SIZE - 1
                 && g_str_has_suffix (process, name)
             ? process
             : name;
}

char *
weft_dup_row_name (const WeftTrace *trace, WeftThreadId thread)
{
  const char *name = get_name (trace, thread);

  if (thread == WEFT_IDLE_THREAD)
    return g_strdup (_ ("idle"));
  return weft_dup_printable_name (name != NULL && *name != '\0' ? name : _ ("(no name)"));
}

WeftLabel
weft_format_thread_id (const WeftTrace *trace, WeftThreadId thread)
{
  gint64 id = weft_trace_get_own_id (trace, thread);
  WeftLabel label = { "" };

  if (id != WEFT_UNKNOWN && thread != WEFT_IDLE_THREAD)
    g_snprintf (label.text, sizeof label.text, "%s%" G_GINT64_FORMAT,
                weft_trace_is_thread (trace, thread) ? "" : "#", id);
  return label;
}

/* NULL if it is unknown, or says no more than the thread's own name. */
static char *
dup_process_of (const WeftTrace *trace, WeftThreadId thread)
{
  const char *process = get_process_name (trace, thread), *name = get_name (trace, thread);

  return process != NULL && (name == NULL || !g_str_has_prefix (process, name))
             ? weft_dup_printable_name (process)
             : NULL;
}

static char *
dup_thread_label (const WeftTrace *trace, WeftThreadId thread, gboolean with_id)
{
  g_autofree char *name = weft_dup_row_name (trace, thread);
  g_autofree char *process = NULL;
  WeftLabel id = weft_format_thread_id (trace, thread);

  if (*id.text == '#')
    return with_id ? g_strdup_printf (_ ("%s (task %s)"), name, id.text + 1)
                   : g_steal_pointer (&name);

  process = dup_process_of (trace, thread);
  with_id &= *id.text != '\0';
  if (with_id && process != NULL)
    return g_strdup_printf ("%s (%s, %s)", name, id.text, process);
  return with_id || process != NULL ? g_strdup_printf ("%s (%s)", name, with_id ? id.text : process)
                                    : g_steal_pointer (&name);
}

char *
weft_dup_thread_title (const WeftTrace *trace, WeftThreadId thread)
{
  return dup_thread_label (trace, thread, TRUE);
}

char *
weft_dup_thread_name (const WeftTrace *trace, WeftThreadId thread)
{
  return dup_thread_label (trace, thread,
                           get_name (trace, thread) == NULL
                               || weft_trace_thread_shares_name (trace, thread));
}

char *
weft_dup_cpu_title (const WeftTrace *trace, guint cpu)
{
  g_autofree char *number = g_strdup_printf (_ ("CPU %u"), cpu);

  return g_strjoin (" · ", number,
                    weft_cpu_class_get_title (weft_trace_get_cpu_info (trace, cpu).cpu_class),
                    NULL);
}

char *
weft_dup_trace_outline (const WeftTrace *trace)
{
  guint n_cpus = weft_trace_count_cpus (trace);
  guint64 n_events = weft_trace_count_events (trace);
  g_autofree char *cpus = g_strdup_printf (ngettext ("%u CPU", "%u CPUs", n_cpus), n_cpus);
  g_autofree char *events = g_strdup_printf (ngettext ("%s event", "%s events", n_events),
                                             weft_format_count (n_events).text);

  return g_strdup_printf ("%s%s%s · %s", n_cpus > 0 ? cpus : "", n_cpus > 0 ? " · " : "",
                          weft_format_duration (weft_range_length (weft_trace_get_range (trace)),
                                                weft_trace_get_clock (trace))
                              .text,
                          events);
}

void
weft_facts_add_times (WeftFacts *self, const WeftTrace *trace, WeftRange range)
{
  WeftClock clock = weft_trace_get_clock (trace);

  weft_facts_add (self, _ ("Start"), weft_trace_format_time (trace, range.start).text);
  weft_facts_add (self, _ ("End"), weft_trace_format_time (trace, range.end).text);
  weft_facts_make_last_minor (self);
  weft_facts_add (
      self, _ ("Duration"),
      weft_format_exact (weft_range_length (range), weft_range_length (range), clock).text);
  weft_facts_make_last_minor (self);
}

const char *
weft_trace_get_caveat (const WeftTrace *trace)
{
  if (!weft_trace_has_runs (trace))
    return weft_trace_has_event (trace, "sched_switch")
               ? _ ("Its sched_switch events are not enough to tell what ran")
               : _ ("There are no sched_switch events, so what ran is unknown");
  return !weft_trace_has_wakeups (trace)
             ? _ ("There are no wake-up events, so the wait after waking counts as sleep")
             : NULL;
}

static void
add_system (WeftFacts *self, const WeftTrace *trace)
{
  g_autoptr (GArray) system = weft_trace_list_system_facts (trace);

  for (guint i = 0; i < system->len; i++)
    {
      const WeftSystemFact *fact = &g_array_index (system, WeftSystemFact, i);

      weft_facts_take (self, weft_system_fact_get_title (fact),
                       weft_dup_printable_name (fact->value));
    }
}

WeftFacts *
weft_facts_of_trace (const WeftTrace *trace)
{
  WeftFacts *self;

  g_return_val_if_fail (trace != NULL, NULL);

  self = weft_facts_new (weft_dup_trace_outline (trace));
  weft_facts_add_times (self, trace, weft_trace_get_range (trace));
  weft_facts_add (self, _ ("Format"), weft_trace_get_format (trace));
  weft_facts_add (self, _ ("Threads"), weft_format_count (weft_trace_count_tids (trace)).text);
  if (weft_trace_has_tasks (trace))
    weft_facts_add (self, _ ("Tasks"), weft_format_count (weft_trace_count_tasks (trace)).text);
  if (weft_trace_get_clock (trace) == WEFT_CLOCK_TICKS)
    weft_facts_add (self, _ ("Clock"),
                    _ ("Counts ticks, of a length that the trace does not state"));
  add_system (self, trace);

  if (weft_trace_get_caveat (trace) != NULL)
    weft_facts_add (self, _ ("Note"), weft_trace_get_caveat (trace));
  return self;
}

void
weft_facts_add_process (WeftFacts *self, const WeftTrace *trace, WeftThreadId thread)
{
  WeftProcessId process = weft_trace_get_thread_process (trace, thread);
  const char *name = weft_trace_get_process_name (trace, process);
  g_autofree char *printable = weft_dup_printable_name (name != NULL ? name : _ ("(no name)"));

  if (process == WEFT_NO_PROCESS)
    return;
  weft_facts_take (self, _ ("Process"),
                   weft_trace_get_pid (trace, process) != WEFT_UNKNOWN
                       ? g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", printable,
                                          weft_trace_get_pid (trace, process))
                       : g_steal_pointer (&printable));
  weft_facts_make_last_minor (self);
}

char *
weft_dup_duration (const WeftTrace *trace, gint64 duration, gboolean exact)
{
  return g_strconcat (exact ? "" : "≈",
                      weft_format_duration (duration, weft_trace_get_clock (trace)).text, NULL);
}

const char *
weft_thread_get_state_title (const WeftTrace *trace, WeftThreadId thread, WeftState state)
{
  static const char *const titles[WEFT_N_STATES] = {
    [WEFT_STATE_WOKEN] = N_ ("Ready"),
    [WEFT_STATE_PREEMPTED] = N_ ("Worker preempted"),
    [WEFT_STATE_SLEEPING] = N_ ("Worker asleep in the kernel"),
  };

  return weft_trace_get_task (trace, thread) != NULL && titles[state] != NULL
             ? _ (titles[state])
             : weft_state_get_title (state);
}
