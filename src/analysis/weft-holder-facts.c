/* SPDX-License-Identifier: MIT */

/* Facts about who had what a thread waited for: its CPU, a lock, or the answer to a call. */

#include "analysis/weft-facts.h"
#include "analysis/weft-holders.h"
#include "analysis/weft-priority.h"
#include "analysis/weft-why.h"

#include <glib/gi18n.h>

#define MOST_LISTED 4
/* After the first, a holder with a smaller part of the wait is not worth a line. */
#define LEAST_SHARE 25

typedef struct
{
  WeftThreadId thread; /* as in WeftHold */
  const char *handler;
  int priority;
  gint64 time;
} Tally;

static guint
hash_tally (gconstpointer data)
{
  const Tally *tally = data;

  return tally->handler != NULL ? g_str_hash (tally->handler) : tally->thread;
}

static gboolean
tallies_equal (gconstpointer first, gconstpointer second)
{
  const Tally *a = first, *b = second;

  return a->thread == b->thread && g_strcmp0 (a->handler, b->handler) == 0;
}

static GHashTable *
tallies_new (void)
{
  return g_hash_table_new_full (hash_tally, tallies_equal, g_free, NULL);
}

static void
add_tally (GHashTable *tallies, Tally part)
{
  Tally *sum = g_hash_table_lookup (tallies, &part);

  if (sum != NULL)
    sum->time += part.time;
  else if (part.time > 0)
    g_hash_table_add (tallies, g_memdup2 (&part, sizeof part));
}

static int
compare_tallies (gconstpointer first, gconstpointer second)
{
  const Tally *a = first, *b = second;

  return a->time != b->time ? WEFT_COMPARE (b->time, a->time) : WEFT_COMPARE (a->thread, b->thread);
}

static char *
dup_holder (const WeftTrace *trace, const Tally *tally)
{
  WeftLabel priority = weft_format_priority (trace, tally->priority);
  g_autofree char *name = NULL;

  if (tally->handler != NULL)
    {
      name = weft_dup_printable_name (tally->handler);
      return g_strdup_printf (_ ("An interrupt (%s)"), name);
    }
  if (!weft_thread_id_is_real (tally->thread))
    return g_strdup (tally->thread == WEFT_IDLE_THREAD ? _ ("Nothing (idle)") : _ ("Unknown"));

  name = weft_dup_thread_title (trace, tally->thread);
  return *priority.text != '\0' ? g_strdup_printf (_ ("%s, at %s"), name, priority.text)
                                : g_steal_pointer (&name);
}

/* A line for each, the largest first. */
static void
add_holders (WeftFacts *self, const char *label, const WeftTrace *trace, const WeftSpan *wait,
             GHashTable *tallies)
{
  g_autoptr (GList) sorted = g_list_sort (g_hash_table_get_keys (tallies), compare_tallies);
  g_autoptr (GString) lines = g_string_new (NULL);
  guint n = 0;

  for (const GList *item = sorted; item != NULL && n < MOST_LISTED; item = item->next, n++)
    {
      const Tally *tally = item->data;
      g_autofree char *holder = dup_holder (trace, tally);
      g_autofree char *time = weft_dup_duration (trace, tally->time, wait->exact);

      if (n > 0 && tally->time < weft_range_length (wait->range) / LEAST_SHARE)
        break;
      g_string_append_printf (g_string_append (lines, n > 0 ? "\n" : ""), _ ("%s, for %s"), holder,
                              time);
    }
  if (n > 0)
    weft_facts_add (self, label, lines->str);
}

void
weft_facts_add_cpu_holders (WeftFacts *self, const WeftTrace *trace, const WeftSpan *wait)
{
  g_autoptr (GHashTable) tallies = tallies_new ();
  WeftHolderWalk walk = weft_holder_walk (trace, wait, wait->range, WEFT_HOLDS_EXACT);

  for (WeftHold hold; weft_holder_walk_next (&walk, &hold);)
    add_tally (tallies,
               (Tally){ hold.thread, hold.handler, hold.priority, weft_range_length (hold.range) });
  add_holders (self, _ ("CPU held by"), trace, wait, tallies);
}

void
weft_facts_add_awaited (WeftFacts *self, WeftTrace *trace, const WeftSpan *sleep)
{
  const WeftWait *wait = weft_trace_find_wait (trace, sleep->thread, sleep->range.start);
  g_autoptr (GHashTable) tallies = tallies_new ();
  g_autoptr (WeftWhy) why = NULL;
  gboolean is_lock;

  if (wait == NULL)
    return;
  is_lock = g_str_equal (weft_lane_kind_get_info (wait->kind)->wait->name, "lock");
  if (wait->name != 0)
    weft_facts_take (self, is_lock ? _ ("Lock") : _ ("Call"),
                     weft_dup_printable (weft_trace_get_string (trace, wait->name)));

  why = weft_why_new (trace, sleep->thread, sleep->range, NULL);
  for (guint i = 0; i < why->shares->len; i++)
    {
      const WeftShare *share = &g_array_index (why->shares, WeftShare, i);
      WeftThreadId holder = share->reason.wait != NULL
                                ? weft_wait_link_resolve (share->reason.wait).holder
                                : WEFT_NO_THREAD;

      add_tally (tallies, (Tally){ holder, NULL,
                                   weft_thread_find_priority (trace, holder, share->longest.start),
                                   share->time });
    }
  add_holders (self, is_lock ? _ ("Lock held by") : _ ("Served by"), trace, sleep, tallies);
}
