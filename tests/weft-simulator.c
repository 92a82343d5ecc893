/* SPDX-License-Identifier: MIT */

#include "weft-simulator.h"

#include <inttypes.h>

#define FIRST_TID 100

typedef enum
{
  ASLEEP,
  READY,
  RUNNING,
} State;

typedef struct
{
  GRand *rand;
  WeftSimulation simulation;
  GString *text;
  gint64 time;
  int *current; /* each CPU's thread, or -1 */
  State *states;
} Machine;

static int
choose (Machine *self, guint n)
{
  return g_rand_int_range (self->rand, 0, (gint32) n);
}

static char *
dup_name (const Machine *self, int thread)
{
  if (thread < 0)
    return g_strdup ("swapper");
  return g_strdup_printf (self->simulation.untidy && thread == 1 ? "two\nlines %d" : "worker-%d",
                          thread);
}

static int
get_tid (int thread)
{
  return thread < 0 ? 0 : FIRST_TID + thread;
}

static void
start_line (Machine *self, int cpu)
{
  g_autofree char *name = dup_name (self, self->current[cpu]);
  int pid = self->current[cpu] < 0 ? 0 : get_tid (self->current[cpu] / 4 * 4);

  /* Mostly short steps, some of no time at all, and now and then a very long one. */
  self->time += self->simulation.distinct_times
                + (choose (self, 200) == 0 ? choose (self, 20000000)
                                           : choose (self, 4) * choose (self, 2000));
  g_string_append_printf (self->text, "%16s-%-7d (%7d) [%03d] d.%c2. %" PRId64 ".%09" PRId64 ": ",
                          name, get_tid (self->current[cpu]), pid, cpu, "..hs"[choose (self, 4)],
                          self -> time / 1000000000, self -> time % 1000000000);
}

static void
switch_to (Machine *self, int cpu, int next)
{
  static const char *const letters[] = { "R+", "R", "S", "S", "D", "T" };
  int prev = self->current[cpu];
  const char *state = prev < 0 ? "R"
                      : self->simulation.untidy && prev == 2 && choose (self, 100) == 0
                          ? "X"
                          : letters[choose (self, G_N_ELEMENTS (letters))];
  g_autofree char *prev_name = dup_name (self, prev);
  g_autofree char *next_name = dup_name (self, next);

  start_line (self, cpu);
  g_string_append_printf (self->text,
                          "sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%s ==> "
                          "next_comm=%s next_pid=%d next_prio=120\n",
                          prev_name, get_tid (prev), state, next_name, get_tid (next));
  if (prev >= 0)
    self->states[prev] = *state == 'R' ? READY : ASLEEP;
  if (next >= 0)
    self->states[next] = RUNNING;
  self->current[cpu] = next;
}

static void
wake (Machine *self, int cpu, int thread)
{
  g_autofree char *name = dup_name (self, thread);

  start_line (self, cpu);
  g_string_append_printf (self->text, "%s: comm=%s pid=%d prio=120 target_cpu=%03d\n",
                          choose (self, 4) == 0 ? "sched_wakeup" : "sched_waking", name,
                          get_tid (thread), cpu);
  if (self->states[thread] == ASLEEP)
    self->states[thread] = READY;
}

static void
add_mess (Machine *self, int cpu)
{
  static const char *const lines[] = { "\n", "what is this\n", "# a remark\n",
                                       " => schedule\n => do_wait\n" };
  int kind = choose (self, G_N_ELEMENTS (lines) + 2);

  if (kind < (int) G_N_ELEMENTS (lines))
    g_string_append (self->text, lines[kind]);
  else if (kind == G_N_ELEMENTS (lines))
    g_string_append_printf (self->text, "CPU:%d [LOST %d EVENTS]\n", cpu, 1 + choose (self, 99));
  else
    {
      start_line (self, cpu);
      g_string_append (self->text, "tracing_mark_write: a note\nof two lines\n");
    }
}

char *
weft_simulate (GRand *rand, WeftSimulation simulation)
{
  g_autofree int *current = g_new (int, simulation.n_cpus);
  g_autofree State *states = g_new0 (State, simulation.n_threads);
  Machine self = { rand, simulation, g_string_new (NULL), 1000000000, current, states };

  for (guint cpu = 0; cpu < simulation.n_cpus; cpu++)
    current[cpu] = -1;

  for (guint i = 0; i < simulation.n_events; i++)
    {
      int cpu = choose (&self, simulation.n_cpus);
      int thread = choose (&self, simulation.n_threads);

      if (states[thread] == ASLEEP || (simulation.untidy && choose (&self, 30) == 0))
        wake (&self, cpu, thread);
      else if (states[thread] == READY)
        switch_to (&self, cpu, thread);
      else if (current[cpu] >= 0)
        switch_to (&self, cpu, -1);
      else
        {
          start_line (&self, cpu);
          g_string_append_printf (self.text, "cpu_idle: state=1 cpu_id=%d\n", cpu);
        }
      if (simulation.untidy && choose (&self, 20) == 0)
        add_mess (&self, cpu);
    }
  return g_string_free (self.text, FALSE);
}
