/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-incident-words.h"

#include "analysis/weft-facts.h"
#include "analysis/weft-priority.h"

#include <glib/gi18n.h>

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
  g_autofree char *name = NULL;

  if ((harm->kind != WEFT_HARM_LATE_FRAME && harm->kind != WEFT_HARM_SLOW_STARTUP)
      || harm->process == WEFT_NO_PROCESS
      || weft_trace_get_thread_process (trace, thread) != harm->process)
    return dup_with_class (trace, thread, time);

  name = weft_trace_get_main_thread (trace, harm->process) == thread
             ? g_strdup (_ ("its main thread"))
             : weft_dup_row_name (trace, thread);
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
  g_autofree char *app = dup_app (harm, trace);
  g_autofree char *name = harm->name != NULL ? weft_dup_printable_name (harm->name) : NULL;

  switch (harm->kind)
    {
    case WEFT_HARM_LATE_FRAME:
      return g_strdup_printf (_ ("A frame of %s took %s, where %s were allowed"), app, took.text,
                              allowed.text);
    case WEFT_HARM_MISSED_PERIOD:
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
      return self->delay.cause == WEFT_DELAY_SLOW_CORE
                 ? g_strdup_printf (_ ("%s was short of CPU power for %s"), thread, took.text)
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
      self->name != NULL ? g_strdup_printf (is_lock ? _ ("%s waited %s for a lock (%s)")
                                                    : _ ("%s waited %s for a binder call to %s"),
                                            self->thread, self->time, self->name)
                         : g_strdup_printf (is_lock ? _ ("%s waited %s for locks")
                                                    : _ ("%s waited %s for binder calls"),
                                            self->thread, self->time);

  return self->culprit != NULL ? g_strdup_printf (
             is_lock ? _ ("%s, held by %s") : _ ("%s, served by %s"), wait, self->culprit)
                               : g_steal_pointer (&wait);
}

static char *
dup_other_cause (const Words *self)
{
  switch (self->delay->cause)
    {
    case WEFT_DELAY_OWN_WORK:
      return g_strdup_printf (_ ("%s ran for %s"), self->thread, self->time);
    case WEFT_DELAY_SLEEP:
      if (self->culprit == NULL && self->delay->is_spread)
        return g_strdup_printf (
            _ ("it waited %s for threads that were themselves asleep or at work"), self->time);
      return self->culprit != NULL ? g_strdup_printf (_ ("it waited for %s, which ran for %s"),
                                                      self->culprit, self->time)
                                   : g_strdup_printf (_ ("%s slept for %s, and no thread woke it"),
                                                      self->thread, self->time);
    case WEFT_DELAY_GPU:
      return g_strdup_printf (_ ("%s went to the GPU or the display"), self->time);
    case WEFT_DELAY_INTERRUPTS:
      return self->name != NULL ? g_strdup_printf (_ ("the interrupt %s took %s of CPU %u"),
                                                   self->name, self->time, self->delay->cpu)
                                : g_strdup_printf (_ ("interrupts took %s of CPU %u"), self->time,
                                                   self->delay->cpu);
    case WEFT_DELAY_THROTTLED:
      if (self->culprit != NULL)
        return g_strdup_printf (_ ("%s was throttled for %s, since %s used up their quota %s"),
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
      if (self->delay->thread == WEFT_NO_THREAD
          || (!self->has_runs && self->name == NULL && self->is_spike))
        return g_strdup (self->name != NULL ? self->name : _ ("the trace does not say why"));
      if (self->name != NULL)
        return g_strdup_printf (_ ("%s was blocked for %s (%s)"), self->thread, self->time,
                                self->name);
      if (self->delay->is_blocked)
        return g_strdup_printf (
            _ ("%s was in an uninterruptible sleep for %s, and the trace does not say for what"),
            self->thread, self->time);
      return g_strdup_printf (self->has_runs ? _ ("the trace does not say what held %s for %s")
                                             : _ ("%s spent %s"),
                              self->thread, self->time);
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

char *
weft_incident_dup_cause (const WeftIncident *self, const WeftTrace *trace)
{
  const WeftDelay *delay = &self->delay;
  gint64 time = delay->longest.start;
  g_autofree char *thread = dup_subject (self, trace);
  g_autofree char *culprit = delay->culprit != WEFT_NO_THREAD
                                 ? dup_in_story (&self->harm, trace, delay->culprit, time)
                                 : NULL;
  g_autofree char *name = dup_delay_name (delay);
  g_autofree char *slice = self->slice != NULL ? weft_dup_printable_name (self->slice) : NULL;
  g_autofree char *cause = dup_bare_cause (
      &(Words){ delay, thread, culprit, name,
                weft_format_duration (delay->time, weft_trace_get_clock (trace)).text,
                self->harm.kind == WEFT_HARM_SYSTEM, weft_trace_has_runs (trace),
                self->harm.kind == WEFT_HARM_LATENCY_SPIKE });
  GString *text = g_string_new (cause);

  if (slice != NULL && !delay->is_spread && slice_tells (delay->cause))
    g_string_append_printf (g_string_append (text, ", "), _ ("in “%s”"), slice);

  if (delay->is_unsure)
    g_string_append_printf (text, " (%s)",
                            delay->cause == WEFT_DELAY_THROTTLED
                                ? _ ("likely: no event shows the quota")
                                : _ ("likely: a waker on the way may have been an interrupt"));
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

const char *
weft_incident_get_advice (const WeftIncident *self)
{
  static const char *const advice[WEFT_N_DELAY_CAUSES] = {
    [WEFT_DELAY_UNKNOWN] = N_ (
        "Record again with more events, such as “irq”, “block” and kernel stacks at each switch"),
    [WEFT_DELAY_OWN_WORK] = N_ ("Profile that work, and shorten it or move it to another thread"),
    [WEFT_DELAY_SLEEP] = N_ ("Take that wait off the path that the user waits for"),
    [WEFT_DELAY_CPU_CONTENTION] = N_ (
        "Raise the waiting thread’s priority, or lower the other work’s or move it to other CPUs"),
    [WEFT_DELAY_PRIORITY_INVERSION] =
        N_ ("Use a lock with priority inheritance, or raise the thread that was waited for"),
    [WEFT_DELAY_LOCK] =
        N_ ("Hold the lock for less time, or keep the urgent thread from needing it"),
    [WEFT_DELAY_BINDER] =
        N_ ("Make the call from another thread or one-way, or speed up its server"),
    [WEFT_DELAY_IO] = N_ ("Read ahead or on another thread, and limit other I/O to that device"),
    [WEFT_DELAY_GPU] = N_ ("Draw less, or look at what else used the GPU and the compositor"),
    [WEFT_DELAY_INTERRUPTS] = N_ ("Steer that interrupt to another CPU, or lower its rate"),
    [WEFT_DELAY_PREEMPTION_OFF] =
        N_ ("Find that thread’s section in the kernel with the tracer “preemptirqsoff”"),
    [WEFT_DELAY_THROTTLED] =
        N_ ("Raise the quota, or move the work that uses it up out of the group"),
    [WEFT_DELAY_SLOW_CORE] =
        N_ ("Check the thread’s affinity, cpuset and uclamp, and the governor"),
    [WEFT_DELAY_IDLE_EXIT] = N_ ("Rule out deep idle states, as through /dev/cpu_dma_latency"),
    [WEFT_DELAY_MEMORY] = N_ ("Lock and touch the memory in advance, or ease the memory pressure"),
    [WEFT_DELAY_PLACEMENT] = N_ ("Check the affinity and the cpuset of the threads that queued"),
  };

  if (self->delay.cause == WEFT_DELAY_INTERRUPTS
      && g_strcmp0 (self->delay.name, "local_timer") == 0)
    return _ ("Find the timers that fire on that CPU, in the events “hrtimer_expire_entry”");
  if (self->delay.cause == WEFT_DELAY_THROTTLED && g_strcmp0 (self->delay.name, "cpu.max") != 0
      && self->delay.name != NULL)
    return _ ("Keep real-time work within its runtime, or raise that");
  if (self->harm.kind == WEFT_HARM_SYSTEM && self->delay.cause == WEFT_DELAY_CPU_CONTENTION)
    return _ ("Run less at once, or give the work that can wait a weaker priority");
  return self->delay.cause == WEFT_DELAY_SLEEP && self->delay.culprit != WEFT_NO_THREAD
             ? _ ("Shorten the other thread’s work, or do not wait for it here")
             : _ (advice[self->delay.cause]);
}
