/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-incident-words.h"

#include "analysis/weft-facts.h"
#include "analysis/weft-holders.h"
#include "analysis/weft-priority.h"

#include <glib/gi18n.h>

/* A holder is given its own time if others had more than this part of the wait. */
#define LEAST_OTHERS_SHARE 20

/* "audio (player, RT 70)" */
static char *
dup_with_class (const WeftTrace *trace, WeftThreadId thread, gint64 time)
{
  g_autofree char *name = weft_dup_thread_name (trace, thread);
  g_autofree char *own = weft_dup_row_name (trace, thread);
  WeftLabel label = weft_format_priority (trace, weft_thread_find_priority (trace, thread, time));

  if (*label.text == '\0')
    return g_steal_pointer (&name);
  return g_str_equal (name, own)
             ? g_strdup_printf ("%s (%s)", name, label.text)
             : g_strdup_printf ("%.*s, %s)", (int) strlen (name) - 1, name, label.text);
}

/* As dup_with_class(), but without the name of an app that the headline has given. */
static char *
dup_in_story (const WeftHarm *harm, const WeftTrace *trace, WeftThreadId thread, gint64 time)
{
  WeftLabel label = weft_format_priority (trace, weft_thread_find_priority (trace, thread, time));
  gboolean is_main = weft_trace_get_main_thread (trace, harm->process) == thread;
  g_autofree char *name = NULL;

  if ((harm->kind != WEFT_HARM_LATE_FRAME && harm->kind != WEFT_HARM_SLOW_STARTUP)
      || harm->process == WEFT_NO_PROCESS
      || weft_trace_get_thread_process (trace, thread) != harm->process
      || (!is_main && weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX) == NULL))
    return dup_with_class (trace, thread, time);

  name = is_main ? g_strdup (_ ("its main thread")) : weft_dup_row_name (trace, thread);
  return *label.text != '\0' ? g_strdup_printf ("%s (%s)", name, label.text)
                             : g_steal_pointer (&name);
}

static char *
dup_app (const WeftHarm *harm, const WeftTrace *trace)
{
  const char *name = weft_trace_get_process_name (trace, harm->process);

  if (name != NULL)
    return weft_dup_printable_name (*name == '/' ? strrchr (name, '/') + 1 : name);
  return harm->process != WEFT_NO_PROCESS ? g_strdup_printf (
             _ ("process %s"),
             weft_number_format (weft_number_of (weft_trace_get_pid (trace, harm->process))).text)
                                          : weft_dup_thread_name (trace, harm->work.thread);
}

char *
weft_incident_dup_headline (const WeftIncident *self, const WeftTrace *trace)
{
  const WeftHarm *harm = &self->harm;
  WeftClock clock = weft_trace_get_clock (trace);
  WeftLabel took = weft_format_duration (weft_range_length (harm->work.range), clock);
  WeftLabel allowed = weft_format_duration (harm->allowed, clock);
  g_autofree char *thread = dup_with_class (trace, harm->work.thread, harm->work.range.start);
  gboolean is_open = harm->work.range.end == weft_trace_get_range (trace).end;
  g_autofree char *app = dup_app (harm, trace);
  g_autofree char *name = harm->name != NULL ? weft_dup_printable_name (harm->name) : NULL;

  switch (harm->kind)
    {
    case WEFT_HARM_LATE_FRAME:
      return g_strdup_printf (_ ("A frame of %s took %s, where %s were allowed"), app, took.text,
                              allowed.text);
    case WEFT_HARM_MISSED_PERIOD:
      if (harm->is_last)
        return g_strdup_printf (
            is_open ? _ ("A cycle of %s had lasted %s when the trace ended, and its period is %s")
                    : _ ("The last cycle of %s took %s, and its period is %s"),
            thread, took.text, allowed.text);
      return name != NULL ? g_strdup_printf (_ ("“%s” of %s took %s, where %s were allowed"), name,
                                             app, took.text, allowed.text)
                          : g_strdup_printf (_ ("A cycle of %s took %s, and its period is %s"),
                                             thread, took.text, allowed.text);
    case WEFT_HARM_SLOW_STARTUP:
      return g_strdup_printf (_ ("%s took %s to start"), name != NULL ? name : app, took.text);
    case WEFT_HARM_LATENCY_SPIKE:
      if (harm->is_gap)
        return g_strdup_printf (_ ("%s lost CPU %u for %s"), thread, harm->cpu, took.text);
      if (harm->work.thread == WEFT_NO_THREAD)
        return g_strdup_printf (_ ("A timer on CPU %u fired %s late, where %s is usual"), harm->cpu,
                                took.text, allowed.text);
      return g_strdup_printf (_ ("%s ran %s late, where %s is usual"), thread, took.text,
                              allowed.text);
    case WEFT_HARM_STALL:
      if (name != NULL)
        return g_strdup_printf (_ ("“%s” of %s took %s, where %s is usual"), name, thread,
                                took.text, allowed.text);
      if (self->delay.cause == WEFT_DELAY_SLOW_CORE)
        return g_strdup_printf (_ ("%s was short of CPU power for %s"), thread, took.text);
      return is_open ? g_strdup_printf (_ ("%s was still held up when the trace ended, after %s"),
                                        thread, took.text)
                     : g_strdup_printf (_ ("%s was held up for %s"), thread, took.text);
    default:
      if (harm->cpu == WEFT_NO_CPU && self->delay.cause == WEFT_DELAY_PLACEMENT)
        return name != NULL
                   ? g_strdup_printf (
                       _ ("Threads of %s queued on some CPUs while others were idle, for %s"), name,
                       took.text)
                   : g_strdup_printf (
                       _ ("Threads queued on some CPUs while others were idle, for %s"), took.text);
      return harm->cpu != WEFT_NO_CPU
                 ? g_strdup_printf (self->delay.cause == WEFT_DELAY_INTERRUPTS
                                        ? _ ("Interrupts flooded CPU %u for %s")
                                        : _ ("Threads queued on CPU %u for %s"),
                                    harm->cpu, took.text)
                 : g_strdup_printf (_ ("The CPUs were overloaded for %s"), took.text);
    }
}

typedef struct
{
  const WeftDelay *delay;
  const char *thread, *culprit, *name, *time; /* the culprit and the name may be NULL */
  gboolean is_system;
  gboolean has_runs;
  gboolean is_spike;
  gboolean has_stack;
  const char *culprit_time;
} Words;

static char *
dup_cpu_cause (const Words *self)
{
  const char *others = self->culprit != NULL ? self->culprit : _ ("other threads");
  guint cpu = self->delay->cpu;

  if (self->is_system && self->delay->cause == WEFT_DELAY_PLACEMENT
      && self->delay->thread == WEFT_NO_THREAD)
    return g_strdup_printf (_ ("they lost %s that idle CPUs could have given them"), self->time);
  if (self->is_system && self->delay->cause == WEFT_DELAY_PLACEMENT)
    return g_strdup_printf (_ ("%s and others lost %s that idle CPUs could "
                               "have given them"),
                            self->thread, self->time);
  if (self->is_system)
    return g_strdup_printf (
        _ ("more threads were ready than could run, and together they waited %s"), self->time);

  switch (self->delay->cause)
    {
    case WEFT_DELAY_PRIORITY_INVERSION:
      return g_strdup_printf (_ ("it waited for %s, which %s kept off CPU %u for %s"), self->thread,
                              others, cpu, self->time);
    case WEFT_DELAY_PLACEMENT:
      return g_strdup_printf (_ ("%s waited %s behind %s on CPU %u, while another CPU was idle"),
                              self->thread, self->time, others, cpu);
    case WEFT_DELAY_PREEMPTION_OFF:
      return g_strdup_printf (
          self->delay->is_timer_late
              ? _ ("%s kept interrupts off on CPU %u for %s, so the timer was late")
              : _ ("%s, though weaker, did not give up CPU %u for %s"),
          others, cpu, self->time);
    default:
      if (self->culprit != NULL && self->delay->is_boosted)
        return g_strdup_printf (_ ("%s waited %s behind %s, whose priority had been raised"),
                                self->thread, self->time, others);
      if (self->culprit != NULL && self->delay->is_shared)
        return g_strdup_printf (_ ("%s waited %s for a CPU, longest behind %s"), self->thread,
                                self->time, others);
      return self->culprit != NULL && cpu != WEFT_NO_CPU
                 ? g_strdup_printf (_ ("%s waited %s for a CPU, mostly behind %s on CPU %u"),
                                    self->thread, self->time, others, cpu)
                 : g_strdup_printf (_ ("%s waited %s for a CPU, behind %s"), self->thread,
                                    self->time, others);
    }
}

static char *
dup_io_cause (const Words *self)
{
  g_autofree char *wait = g_strdup_printf (
      self->delay->cause == WEFT_DELAY_IO
          ? self->name != NULL ? _ ("%s waited %s for I/O (%s)") : _ ("%s waited %s for I/O")
      : self->delay->is_page_fault
          ? self->name != NULL ? _ ("%s waited %s for page faults that read from device %s")
                               : _ ("%s waited %s for page faults that read from a disk")
      : self->name != NULL ? _ ("%s lost %s to paging or reclaim (%s)")
                           : _ ("%s lost %s to paging or reclaim"),
      self->thread, self->time, self->name);

  return self->culprit != NULL
             ? g_strdup_printf (_ ("%s, while %s filled that device’s queue"), wait, self->culprit)
             : g_steal_pointer (&wait);
}

static char *
dup_wait_cause (const Words *self)
{
  gboolean is_lock = self->delay->cause == WEFT_DELAY_LOCK;
  g_autofree char *wait =
      self->name != NULL
          ? g_strdup_printf (is_lock ? _ ("%s waited %s for a lock (%s)")
                                     : _ ("%s waited %s for a binder call to %s"),
                             self->thread, self->time, self->name)
          : g_strdup_printf (is_lock ? self->culprit != NULL ? _ ("%s waited %s for a lock")
                                                             : _ ("%s waited %s for locks")
                                     : _ ("%s waited %s for binder calls"),
                             self->thread, self->time);

  if (self->culprit != NULL && self->delay->others_time > self->delay->time / LEAST_OTHERS_SHARE)
    return g_strdup_printf (is_lock ? _ ("%s, held by %s for %s of that")
                                    : _ ("%s, served by %s for %s of that"),
                            wait, self->culprit, self->culprit_time);
  if (self->culprit == NULL)
    return g_steal_pointer (&wait);
  return g_strdup_printf (self->delay->is_asleep ? _ ("%s, held by %s, which slept meanwhile")
                          : is_lock              ? _ ("%s, held by %s")
                                                 : _ ("%s, served by %s"),
                          wait, self->culprit);
}

static char *
dup_sleep_cause (const Words *self)
{
  if (self->delay->is_stopped)
    return self->culprit != NULL
               ? g_strdup_printf (_ ("%s was stopped for %s, until %s let it go on"), self->thread,
                                  self->time, self->culprit)
               : g_strdup_printf (_ ("%s was stopped for %s"), self->thread, self->time);
  if (self->culprit != NULL)
    return g_strdup_printf (self->delay->is_asleep ? _ ("it waited for %s, which slept for %s")
                                                   : _ ("it waited for %s, which ran for %s"),
                            self->culprit, self->time);
  if (self->delay->ended_by_network && !self->delay->is_spread)
    return g_strdup_printf (_ ("%s waited %s for a network packet"), self->thread, self->time);
  return self->delay->is_spread ? g_strdup_printf (
             _ ("it waited %s for threads that were themselves asleep or at work"), self->time)
                                : g_strdup_printf (_ ("%s slept for %s, and no thread woke it"),
                                                   self->thread, self->time);
}

static char *
dup_unknown_cause (const Words *self)
{
  if (self->delay->thread == WEFT_NO_THREAD
      || (!self->has_runs && self->name == NULL && self->is_spike))
    return g_strdup (self->name != NULL ? self->name : _ ("the trace does not say why"));
  if (self->name != NULL)
    return g_strdup_printf (_ ("%s was blocked for %s (%s)"), self->thread, self->time, self->name);
  if (self->delay->is_ready)
    return g_strdup_printf (_ ("%s was ready for %s while CPU %u was idle"), self->thread,
                            self->time, self->delay->cpu);
  if (self->has_stack)
    return g_strdup_printf (self->delay->is_blocked ? _ ("%s was blocked for %s")
                                                    : _ ("%s was off its CPU for %s"),
                            self->thread, self->time);
  if (self->delay->is_blocked)
    return g_strdup_printf (
        _ ("%s was in an uninterruptible sleep for %s, and the trace does not say for what"),
        self->thread, self->time);
  return g_strdup_printf (self->has_runs ? _ ("the trace does not say what held %s for %s")
                                         : _ ("%s spent %s"),
                          self->thread, self->time);
}

static char *
dup_other_cause (const Words *self)
{
  switch (self->delay->cause)
    {
    case WEFT_DELAY_OWN_WORK:
      return g_strdup_printf (_ ("%s ran for %s"), self->thread, self->time);
    case WEFT_DELAY_SLEEP:
      return dup_sleep_cause (self);
    case WEFT_DELAY_GPU:
      return g_strdup_printf (_ ("%s went to the GPU or the display"), self->time);
    case WEFT_DELAY_INTERRUPTS:
      return self->name != NULL ? g_strdup_printf (_ ("the interrupt %s took %s of CPU %u"),
                                                   self->name, self->time, self->delay->cpu)
                                : g_strdup_printf (_ ("interrupts took %s of CPU %u"), self->time,
                                                   self->delay->cpu);
    case WEFT_DELAY_THROTTLED:
      if (self->culprit != NULL)
        return g_strdup_printf (_ ("%s was throttled for %s, since %s used up the shared quota %s"),
                                self->thread, self->time, self->culprit, self->name);
      return self->name != NULL
                 ? g_strdup_printf (_ ("%s was throttled for %s, since the quota %s was used up"),
                                    self->thread, self->time, self->name)
                 : g_strdup_printf (_ ("%s was throttled for %s"), self->thread, self->time);
    case WEFT_DELAY_SLOW_CORE:
      return self->delay->cpu != WEFT_NO_CPU
                 ? g_strdup_printf (_ ("it kept the little CPU %u busy while a big one was idle"),
                                    self->delay->cpu)
                 : g_strdup_printf (_ ("%s did its usual work at a much lower frequency, in %s"),
                                    self->thread, self->time);
    case WEFT_DELAY_IDLE_EXIT:
      return g_strdup_printf (_ ("CPU %u took %s to leave idle"), self->delay->cpu, self->time);
    default:
      return dup_unknown_cause (self);
    }
}

static char *
dup_bare_cause (const Words *self)
{
  switch (self->delay->cause)
    {
    case WEFT_DELAY_CPU_CONTENTION:
    case WEFT_DELAY_PRIORITY_INVERSION:
    case WEFT_DELAY_PLACEMENT:
    case WEFT_DELAY_PREEMPTION_OFF:
      return dup_cpu_cause (self);
    case WEFT_DELAY_IO:
    case WEFT_DELAY_MEMORY:
      return dup_io_cause (self);
    case WEFT_DELAY_LOCK:
    case WEFT_DELAY_BINDER:
      return dup_wait_cause (self);
    default:
      return dup_other_cause (self);
    }
}

static gboolean
slice_tells (WeftDelayCause cause)
{
  return cause == WEFT_DELAY_OWN_WORK || cause == WEFT_DELAY_SLEEP || cause == WEFT_DELAY_UNKNOWN
         || cause == WEFT_DELAY_IO || cause == WEFT_DELAY_MEMORY;
}

/* The kernel's events know a disk only by its numbers. */
static char *
dup_delay_name (const WeftDelay *delay)
{
  if (delay->name == NULL)
    return NULL;
  return delay->cause == WEFT_DELAY_IO && delay->name[strspn (delay->name, "0123456789,")] == '\0'
             ? g_strdup_printf (_ ("device %s"), delay->name)
             : weft_dup_printable_name (delay->name);
}

static void
append_load (GString *text, const WeftLoad *load, const WeftTrace *trace)
{
  g_autofree char *top = weft_dup_thread_name (trace, load->top);

  g_string_append (text, ". ");
  g_string_append_printf (text, _ ("The CPUs were %.0f %% busy, and %.0f %% of that was %s"),
                          100 * MIN (load->busy, 1), 100 * load->top_share, top);
  if (load->n_peers > 1)
    g_string_append_printf (g_string_append_c (text, ' '),
                            ngettext ("and %u more thread of that name",
                                      "and %u more threads of that name", load->n_peers - 1),
                            load->n_peers - 1);
}

static void
append_functions (GString *text, const WeftIncident *self, const WeftTrace *trace)
{
  const WeftHotFunction *hot = &self->hot;
  g_autofree char *culprit = weft_dup_thread_name (trace, self->delay.culprit);
  g_autofree char *victim = weft_dup_thread_name (trace, self->harm.work.thread);
  g_autofree char *held = weft_dup_thread_name (trace, self->delay.thread);

  if (self->blocked_in != NULL)
    g_string_append_printf (g_string_append (text, ". "), _ ("%s blocked in %s"), held,
                            self->blocked_in);
  if (self->waited_in != NULL)
    g_string_append_printf (g_string_append (text, ". "), _ ("%s blocked in %s"), victim,
                            self->waited_in);
  if (hot->names == NULL)
    return;

  g_string_append (text, ". ");
  if (hot->has_grown)
    g_string_append_printf (text, _ ("What grew was %s"), hot->names);
  else
    g_string_append_printf (text, _ ("%s was mostly in %s"),
                            self->delay.cause == WEFT_DELAY_OWN_WORK ? held : culprit, hot->names);
  g_string_append_printf (g_string_append_c (text, ' '), _ ("(%s of %s samples)"),
                          weft_format_count (hot->n_samples).text,
                          weft_format_count (hot->n_all).text);
}

/* Who was held up, as the subject of the cause's sentence. */
static char *
dup_subject (const WeftIncident *self, const WeftTrace *trace)
{
  const WeftHarm *harm = &self->harm;
  const WeftDelay *delay = &self->delay;
  g_autofree char *name = NULL;

  if (delay->is_spread)
    return g_strdup (_ ("the threads that it needed"));
  if (delay->thread == harm->work.thread && harm->kind >= WEFT_HARM_MISSED_PERIOD
      && harm->name == NULL && harm->kind != WEFT_HARM_SYSTEM)
    return g_strdup (_ ("it"));

  name = dup_in_story (harm, trace, delay->thread, delay->longest.start);
  if (delay->thread == harm->work.thread || delay->cause == WEFT_DELAY_PRIORITY_INVERSION
      || (harm->kind == WEFT_HARM_LATE_FRAME
          && weft_trace_get_thread_process (trace, delay->thread) == harm->process))
    return g_steal_pointer (&name);
  /* Translators: the subject of a sentence, which goes on as in “waited 5 ms for a CPU”. */
  return g_strdup_printf (_ ("%s, on which it depended,"), name);
}

/* A time at which the culprit had its own priority, and not one inherited from the waiter. */
static gint64
find_unboosted_time (const WeftDelay *delay, const WeftTrace *trace)
{
  gint64 time = delay->longest.start,
         before = weft_thread_find_last_run (trace, delay->culprit, time);
  int priority = weft_thread_find_priority (trace, delay->culprit, time);

  return (delay->cause == WEFT_DELAY_LOCK || delay->cause == WEFT_DELAY_SLEEP)
                 && before != WEFT_UNKNOWN && weft_priority_is_real_time (trace, priority)
                 && weft_priority_is_lower (
                     trace, weft_thread_find_priority (trace, delay->culprit, before), priority)
             ? before
             : time;
}

char *
weft_incident_dup_cause (const WeftIncident *self, const WeftTrace *trace)
{
  const WeftDelay *delay = &self->delay;
  gint64 time = find_unboosted_time (delay, trace);
  g_autofree char *thread = dup_subject (self, trace);
  g_autofree char *culprit = delay->culprit != WEFT_NO_THREAD
                                 ? dup_in_story (&self->harm, trace, delay->culprit, time)
                                 : NULL;
  g_autofree char *name = dup_delay_name (delay);
  g_autofree char *slice = self->slice != NULL ? weft_dup_printable_name (self->slice) : NULL;
  g_autofree char *cause = dup_bare_cause (&(Words){
      delay, thread, culprit, name,
      weft_format_duration (delay->time, weft_trace_get_clock (trace)).text,
      self->harm.kind == WEFT_HARM_SYSTEM, weft_trace_has_runs (trace),
      self->harm.kind == WEFT_HARM_LATENCY_SPIKE, self->blocked_in != NULL,
      weft_format_duration (delay->time - delay->others_time, weft_trace_get_clock (trace)).text });
  GString *text = g_string_new (cause);

  if (slice != NULL && !delay->is_spread && slice_tells (delay->cause))
    g_string_append_printf (g_string_append (text, ", "), _ ("in “%s”"), slice);

  if (delay->is_unsure)
    g_string_append_printf (
        text, " (%s)",
        self->harm.is_inferred                 ? _ ("likely: no event tells that from a yield")
        : delay->cause == WEFT_DELAY_THROTTLED ? _ ("likely: no event shows the quota")
        : delay->is_boosted                    ? _ ("likely: no event shows the priority")
                            : _ ("likely: a waker on the way may have been an interrupt"));
  if (self->harm.was_demoted)
    g_string_append (g_string_append (text, ". "), _ ("It had lost its real-time priority"));
  append_functions (text, self, trace);
  if (self->load.busy > 0)
    append_load (text, &self->load, trace);
  return g_string_free (text, FALSE);
}

char *
weft_incident_dup_summary (const WeftIncident *self, const WeftTrace *trace)
{
  g_autofree char *headline = weft_incident_dup_headline (self, trace);
  g_autofree char *cause = weft_incident_dup_cause (self, trace);

  return self->count > 1
             ? g_strdup_printf (_ ("%s: %s. This is the worst of %u"), headline, cause, self->count)
             : g_strdup_printf ("%s: %s", headline, cause);
}

char *
weft_incident_dup_culprit (const WeftIncident *self, const WeftTrace *trace)
{
  /* Then the name is a sentence of a tracer's. */
  if (self->delay.cause == WEFT_DELAY_UNKNOWN && self->delay.thread == WEFT_NO_THREAD)
    return NULL;
  return self->delay.culprit != WEFT_NO_THREAD ? weft_dup_row_name (trace, self->delay.culprit)
                                               : g_strdup (self->delay.name);
}

char *
weft_incident_dup_verdict (const WeftIncident *self, const WeftTrace *trace)
{
  g_autofree char *culprit = weft_incident_dup_culprit (self, trace);
  g_autofree char *name = culprit != NULL ? weft_dup_printable_name (culprit) : NULL;

  if (name == NULL && self->delay.cause == WEFT_DELAY_OWN_WORK && !self->delay.is_unsure
      && self->delay.time > weft_range_length (self->harm.work.range) / 2)
    return g_strdup (_ ("Most of the time went into the work itself"));
  if (name == NULL)
    return g_strdup (_ ("The events show no single culprit"));
  if (self->delay.culprit == WEFT_NO_THREAD && !self->delay.is_unsure)
    return g_strdup_printf (_ ("The events name no thread, only “%s”"), name);
  return g_strdup_printf (self->delay.is_unsure   ? _ ("Likely %s, but no event proves it")
                          : self->delay.is_shared ? _ ("Partly %s, and others had a share")
                                                  : _ ("%s, as the events show"),
                          name);
}

const char *
weft_incident_explain_no_normal (const WeftIncident *self)
{
  if (self->harm.n_normal > 0)
    return NULL;
  if (self->harm.kind == WEFT_HARM_LATE_FRAME)
    return _ ("None of the app’s frames around it was on time, so there is no normal one");
  return self->harm.kind == WEFT_HARM_MISSED_PERIOD
             ? _ ("None of those around it was on time, so there is no normal one")
             : NULL;
}
