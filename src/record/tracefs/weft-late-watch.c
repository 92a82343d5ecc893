/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-late-watch.h"

/* A wait that does not end is told once it has lasted this long. */
#define LONGEST_OPEN_WAIT WEFT_SECOND
/* In every kernel's `prev_state`, the bits of the sleeps. That of a preemption lies above. */
#define SLEEP_BITS 0xff
#define MOST_PENDING 1000000

typedef enum
{
  WOKEN,
  PREEMPTED,
  RAN,
  SLEPT,
} Step;

typedef struct
{
  gint64 time;
  gint64 tid;
  Step step;
} Change;

typedef struct
{
  gboolean is_running;
  gint64 ready_since; /* 0 if it is not waiting */
} Thread;

typedef struct
{
  const WeftKernelField *comm, *pid;
} Task;

struct _WeftLateWatch
{
  const WeftCapture *capture;
  char *name;
  gint64 limit;

  WeftEventFormat *switches, *wakeups;
  Task prev, next, woken;
  const WeftKernelField *prev_state;

  GArray *changes;     /* that are not judged yet */
  GHashTable *threads; /* of Thread, by tid: those that are running or waiting */
  gint64 earliest_start;
  gboolean has_seen;
};

static gboolean
find_task (const WeftEventFormat *format, const char *comm, const char *pid, Task *task)
{
  *task = (Task){ weft_event_format_find (format, weft_text_of (comm)),
                  weft_event_format_find (format, weft_text_of (pid)) };
  return task->comm != NULL && task->pid != NULL && weft_kernel_field_is_number (task->pid);
}

WeftLateWatch *
weft_late_watch_new (const WeftCapture *capture, const char *name, gint64 limit)
{
  g_autoptr (WeftLateWatch) self = g_new (WeftLateWatch, 1);

  *self = (WeftLateWatch){ capture,
                           g_strdup (name),
                           limit,
                           weft_capture_parse_format (capture, "sched", "sched_switch"),
                           weft_capture_parse_format (capture, "sched", "sched_waking"),
                           .changes = g_array_new (FALSE, FALSE, sizeof (Change)),
                           g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  if (self->switches == NULL || self->wakeups == NULL
      || !find_task (self->switches, "prev_comm", "prev_pid", &self->prev)
      || !find_task (self->switches, "next_comm", "next_pid", &self->next)
      || !find_task (self->wakeups, "comm", "pid", &self->woken))
    return NULL;
  self->prev_state = weft_event_format_find (self->switches, weft_text_of ("prev_state"));
  return self->prev_state != NULL && weft_kernel_field_is_number (self->prev_state)
             ? g_steal_pointer (&self)
             : NULL;
}

void
weft_late_watch_free (WeftLateWatch *self)
{
  g_clear_pointer (&self->switches, weft_event_format_free);
  g_clear_pointer (&self->wakeups, weft_event_format_free);
  g_array_unref (self->changes);
  g_hash_table_unref (self->threads);
  g_free (self->name);
  g_free (self);
}

static void
add_if_watched (WeftLateWatch *self, const WeftRingPage *page, const Task *task, Step step)
{
  if (weft_text_is (weft_kernel_field_get_string (task->comm, page->payload, page->big_endian),
                    self->name))
    g_array_append_vals (
        self->changes,
        &(Change){ (gint64) (page->time & G_MAXINT64),
                   weft_kernel_field_get_number (task->pid, page->payload, page->big_endian),
                   step },
        1);
}

void
weft_late_watch_scan (WeftLateWatch *self, WeftText pages)
{
  if (self->changes->len + g_hash_table_size (self->threads) > MOST_PENDING)
    weft_late_watch_lose_events (self);
  for (gsize at = 0; at < pages.length; at += self->capture->kernel.page_size)
    for (WeftRingPage page = weft_capture_open_page (self->capture, pages.data + at);
         weft_ring_page_step (&page) == WEFT_RING_EVENT;)
      {
        gint64 id = page.payload.length >= 2
                        ? (gint64) weft_get_unsigned (page.payload.data, 2, page.big_endian)
                        : -1;

        if (id == self->wakeups->id)
          add_if_watched (self, &page, &self->woken, WOKEN);
        if (id != self->switches->id)
          continue;
        add_if_watched (
            self, &page, &self->prev,
            weft_kernel_field_get_number (self->prev_state, page.payload, page.big_endian)
                    & SLEEP_BITS
                ? SLEPT
                : PREEMPTED);
        add_if_watched (self, &page, &self->next, RAN);
      }
}

void
weft_late_watch_lose_events (WeftLateWatch *self)
{
  self->has_seen |= self->changes->len > 0;
  g_array_set_size (self->changes, 0);
  g_hash_table_remove_all (self->threads);
}

static void
keep_longer (const WeftLateWatch *self, WeftRange wait, WeftRange *longest)
{
  if (weft_range_length (wait) > MAX (self->limit, weft_range_length (*longest)))
    *longest = wait;
}

static void
apply (WeftLateWatch *self, const Change *change, WeftRange *longest)
{
  gpointer key = GSIZE_TO_POINTER ((gsize) change->tid);
  Thread *thread = g_hash_table_lookup (self->threads, key);

  if (thread == NULL)
    g_hash_table_insert (self->threads, key, thread = g_new0 (Thread, 1));

  if (change->step == RAN && thread->ready_since != 0)
    keep_longer (self, (WeftRange){ thread->ready_since, change->time }, longest);

  if (change->step == SLEPT)
    g_hash_table_remove (self->threads, key);
  /* A thread may be woken before it has gone to sleep, and then it does not wait. */
  else if (change->step != WOKEN || (!thread->is_running && thread->ready_since == 0))
    *thread = (Thread){ change->step == RAN, change->step == RAN ? 0 : change->time };
}

WeftRange
weft_late_watch_judge (WeftLateWatch *self, gint64 time)
{
  WeftRange longest = { 0 };
  GHashTableIter iter;
  gpointer value;
  guint n = 0;

  self->has_seen |= self->changes->len > 0;
  g_array_sort (self->changes, weft_compare_times);
  for (; n < self->changes->len && g_array_index (self->changes, Change, n).time <= time; n++)
    apply (self, &g_array_index (self->changes, Change, n), &longest);
  g_array_remove_range (self->changes, 0, n);
  self->earliest_start = time;

  for (g_hash_table_iter_init (&iter, self->threads); g_hash_table_iter_next (&iter, NULL, &value);)
    {
      gint64 since = ((const Thread *) value)->ready_since;

      if (since != 0 && time - since > MAX (self->limit, LONGEST_OPEN_WAIT))
        {
          keep_longer (self, (WeftRange){ since, time }, &longest);
          g_hash_table_iter_remove (&iter);
        }
      else if (since != 0)
        self->earliest_start = MIN (self->earliest_start, since);
    }
  return longest;
}

gint64
weft_late_watch_get_earliest_start (const WeftLateWatch *self)
{
  return self->earliest_start;
}

gboolean
weft_late_watch_has_seen (const WeftLateWatch *self)
{
  return self->has_seen;
}
