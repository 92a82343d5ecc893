/* SPDX-License-Identifier: MIT */

#include "weft-profile-script.h"

#include <string.h>

#define PERIOD 20000
#define SAMPLE_PERIOD 500

typedef struct
{
  GString *text;
  int time; /* in µs */
} Script;

/* `frames` is innermost first, and the kernel's start with "k:". */
static void
add_event (Script *self, const char *task, const char *event, const char *frames)
{
  g_auto (GStrv) names = g_strsplit (frames, " ", -1);

  g_string_append_printf (self->text, "%s [000] %d.%06d: %s\n", task, 1 + self->time / 1000000,
                          self->time % 1000000, event);
  for (guint i = 0; names[i] != NULL; i++)
    g_string_append_printf (self->text,
                            g_str_has_prefix (names[i], "k:")
                                ? "\tffffffff81000010 %s+0x10 ([kernel.kallsyms])\n"
                                : "\t            1010 %s+0x10 (/usr/bin/painter)\n",
                            names[i] + (g_str_has_prefix (names[i], "k:") ? 2 : 0));
  g_string_append_c (self->text, '\n');
}

static void
run (Script *self, int duration, const char *frames)
{
  for (int i = 0; i < duration / SAMPLE_PERIOD; i++)
    {
      self->time += SAMPLE_PERIOD / 2;
      add_event (self, "painter 7", "500000 cpu-clock:", frames);
      self->time += SAMPLE_PERIOD / 2;
    }
}

static void
wake (Script *self, const char *task, const char *from, const char *frames)
{
  g_autofree char *event =
      g_strdup_printf ("sched:sched_switch: %s prev_prio=120 prev_state=%s ==> next_comm=painter "
                       "next_pid=7 next_prio=49",
                       from, g_str_has_prefix (task, "swapper") ? "R" : "S");

  add_event (self, task, "sched:sched_waking: comm=painter pid=7 prio=49 target_cpu=000", frames);
  self->time += 10;
  add_event (self, task, event, "k:__schedule");
}

static void
leave (Script *self, const char *state, const char *next, const char *frames)
{
  g_autofree char *event = g_strdup_printf (
      "sched:sched_switch: prev_comm=painter prev_pid=7 prev_prio=49 prev_state=%s ==> %s "
      "next_prio=120",
      state, next);

  add_event (self, "painter 7", event, frames);
}

char *
weft_dup_profile_script (int extra_ms, int blocked_ms)
{
  Script self = { g_string_new (NULL) };

  for (int cycle = 0; cycle < 100; cycle++)
    {
      if (self.time > cycle * PERIOD)
        continue;
      self.time = cycle * PERIOD;
      wake (&self, "swapper 0", "prev_comm=swapper/0 prev_pid=0",
            "k:try_to_wake_up k:hrtimer_wakeup k:asm_sysvec_apic_timer_interrupt k:do_idle");
      run (&self, 2000, "paint draw main");
      run (&self, 2000, "layout draw main");
      run (&self, cycle == 40 ? extra_ms * 1000 : 0, "rasterize rebuild_cache layout draw main");
      if (cycle == 70 && blocked_ms > 0)
        {
          leave (&self, "D", "next_comm=reader next_pid=9",
                 "k:__schedule k:schedule k:schedule_preempt_disabled k:__mutex_lock k:vfs_read "
                 "load_texture draw main");
          self.time += blocked_ms * 1000;
          wake (&self, "reader 9", "prev_comm=reader prev_pid=9",
                "k:try_to_wake_up k:mutex_unlock fill_cache");
          run (&self, SAMPLE_PERIOD, "paint draw main");
        }
      leave (&self, "S", "next_comm=swapper/0 next_pid=0",
             "k:__schedule k:schedule k:do_nanosleep wait_for_tick main");
    }
  return g_string_free (self.text, FALSE);
}

/* Callers vary less than what they call. Appends to `folded`, and prepends to `frames`. */
static void
add_random_frames (GRand *rand, gboolean is_kernel, GString *folded, GString *frames)
{
  for (int depth = 0, n = g_rand_int_range (rand, 0, 6); depth < n; depth++)
    {
      g_autofree char *name = g_strdup_printf ("%c%d", is_kernel ? 'k' : 'u',
                                               g_rand_int_range (rand, 0, 2 << 2 * depth));
      g_autofree char *frame = g_strdup_printf (
          is_kernel ? "\tffffffff81000010 %s+0x1 ([kernel.kallsyms])\n" : "\t1010 %s+0x1 (/a)\n",
          name);

      g_string_append_printf (folded, ";%s", name);
      g_string_prepend (frames, frame);
    }
}

char *
weft_dup_scattered_script (GRand *rand, guint n_samples, GHashTable *periods)
{
  static const char *const names[] = { "pool", "decoder", "pool", "mixer" };
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < n_samples; i++)
    {
      int thread = g_rand_int_range (rand, 0, G_N_ELEMENTS (names));
      guint period = g_rand_int_range (rand, 0, 100) == 0 ? 50000 : g_rand_int_range (rand, 1, 100);
      g_autoptr (GString) folded = g_string_new (names[thread]);
      g_autoptr (GString) frames = g_string_new ("\t1010 main+0x1 (/a)\n");

      g_string_append (folded, ";main");
      add_random_frames (rand, FALSE, folded, frames);
      add_random_frames (rand, TRUE, folded, frames);
      g_string_append_printf (text, "%s %d 1.%06u: %u cycles:\n%s\n", names[thread], 7 + thread, i,
                              period, frames->str);
      if (periods != NULL)
        g_hash_table_insert (
            periods, g_strdup (folded->str),
            GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (periods, folded->str))
                              + period));
    }
  return g_string_free (text, FALSE);
}
