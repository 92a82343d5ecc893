/* SPDX-License-Identifier: MIT */

#include "analysis/waits/weft-intruders.h"

#include "analysis/waits/weft-queues.h"
#include "analysis/weft-rhythm.h"

/* Fewer make no pattern. */
#define LEAST_REPEATS 5
/* A period is sought in this many items on either side of the worst run. */
#define ITEMS_AROUND 1024

typedef struct
{
  const WeftTrace *trace;
  GArray *intruders;
  GHashTable *places;
  GHashTable *namesakes; /* from a name to the first thread that was found with it */
  GHashTable *merged;    /* from each thread to that one */
} Search;

/* The threads in a queue that one call of a handler has woken. */
typedef struct
{
  WeftOccupant handler;
  guint n_seen; /* of the queue's stays */
  guint n_woken;
} Waking;

/* A stretch in which neither a queue nor its CPU changed. */
typedef struct
{
  WeftRange range;
  guint cpu;
  WeftOccupant occupant;
  gboolean is_turn;
} Stretch;

static gboolean
ended_in_preemption (const WeftTrace *trace, const WeftOccupant *run)
{
  const char *letters = weft_trace_get_end_state (trace, (WeftStateValue){ run->item.value });

  return letters != NULL && (*letters == 'R' || strchr (letters, '+') != NULL);
}

static gboolean
was_woken_on (const WeftTrace *trace, const WeftStay *stay, guint cpu)
{
  WeftSpan wait;

  return weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, stay->thread }, stay->range.start,
                         &wait)
         && wait.has_wakeup && wait.range.start == stay->range.start
         && weft_span_get_wakeup (trace, &wait).cpu == cpu;
}

static guint
count_woken (Waking *self, const WeftTrace *trace, const WeftQueue *queue, const Stretch *stretch)
{
  const WeftStay *stays = (const WeftStay *) queue->stays->data;
  const WeftOccupant *handler = &stretch->occupant;

  if (!weft_occupant_kind_is_handler (handler->kind))
    return 0;
  if (!weft_track_id_equal (handler->track, self->handler.track)
      || handler->item.index != self->handler.item.index)
    {
      *self = (Waking){ *handler, queue->n_begun };
      while (self->n_seen > 0 && stays[self->n_seen - 1].range.start >= handler->item.range.start)
        self->n_seen--;
    }
  for (; self->n_seen < queue->n_begun; self->n_seen++)
    self->n_woken += (guint) was_woken_on (trace, &stays[self->n_seen], stretch->cpu);
  return self->n_woken;
}

static WeftIntruder *
ensure_intruder (Search *search, WeftOccupant occupant, gboolean is_waker)
{
  gpointer thread = GUINT_TO_POINTER (occupant.id);
  gboolean is_thread = occupant.kind == WEFT_OCCUPANT_THREAD;
  gboolean is_new = is_thread && !g_hash_table_contains (search->merged, thread);
  WeftIntruder *intruder;

  if (is_new)
    {
      const char *name = weft_occupant_get_name (&occupant, search->trace);

      if (name != NULL && !g_hash_table_contains (search->namesakes, name))
        g_hash_table_insert (search->namesakes, (gpointer) name, thread);
      g_hash_table_insert (search->merged, thread,
                           name != NULL ? g_hash_table_lookup (search->namesakes, name) : thread);
    }
  if (is_thread)
    occupant.id = GPOINTER_TO_UINT (g_hash_table_lookup (search->merged, thread));
  intruder = weft_array_ensure (search->intruders, search->places,
                                weft_occupant_get_key (&occupant) << 1 | (guint) is_waker);
  intruder->is_waker = is_waker;
  intruder->n_threads += (guint) is_new;
  return intruder;
}

static void
charge (Search *search, const Stretch *stretch, gboolean is_waker, guint n_waiting,
        WeftThreadId victim)
{
  WeftIntruder *intruder = ensure_intruder (search, stretch->occupant, is_waker);
  gint64 length = weft_range_length (stretch->range);

  intruder->caused =
      weft_add_times (intruder->caused, MIN (length, WEFT_TIME_MAX / n_waiting) * n_waiting);
  if (stretch->is_turn)
    intruder->turn_time = weft_add_times (intruder->turn_time, length);
  if (!weft_tally_add (&intruder->runs, stretch->occupant.track, &stretch->occupant.item, length))
    return;
  intruder->occupant = stretch->occupant;
  intruder->cpu = stretch->cpu;
  intruder->victim = victim;
  intruder->time = stretch->range.start;
}

static void
sweep (Search *search, WeftQueue *queue, guint cpu)
{
  WeftOccupantReader reader = weft_occupant_reader (search->trace, cpu);
  Waking waking = { .handler.track.type = WEFT_N_TRACK_TYPES };
  gint64 waiting_since = 0;

  for (WeftRange range = { 0, WEFT_TIME_MAX }; range.start < WEFT_TIME_MAX;
       range = (WeftRange){ range.end, WEFT_TIME_MAX })
    {
      guint n_waiting = weft_queue_count_at (queue, &range);
      Stretch stretch = { .cpu = cpu };
      guint n_woken;

      if (n_waiting == 0)
        {
          waiting_since = range.end;
          continue;
        }

      stretch.occupant = weft_occupant_reader_read (&reader, &range);
      stretch.range = range;
      stretch.is_turn = stretch.occupant.kind == WEFT_OCCUPANT_THREAD
                        && stretch.occupant.item.range.start >= waiting_since
                        && ended_in_preemption (search->trace, &stretch.occupant);
      n_woken = count_woken (&waking, search->trace, queue, &stretch);
      if (n_woken > 0)
        charge (search, &stretch, TRUE, MIN (n_woken, n_waiting),
                g_array_index (queue->stays, WeftStay, queue->n_begun - 1).thread);
      if (n_woken < n_waiting)
        charge (search, &stretch, FALSE, n_waiting - n_woken, queue->last.thread);
    }
}

static int
compare_most_first (gconstpointer a, gconstpointer b)
{
  int order = weft_intruder_is_real (b) - weft_intruder_is_real (a);

  return order != 0 ? order
                    : WEFT_COMPARE (((const WeftIntruder *) b)->caused,
                                    ((const WeftIntruder *) a)->caused);
}

GArray *
weft_list_intruders (const WeftTrace *trace, const WeftFilter *filter, GCancellable *cancellable)
{
  g_autoptr (GArray) queues = weft_list_queues (trace, filter, cancellable);
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) namesakes = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) merged = g_hash_table_new (NULL, NULL);
  Search search = { trace, g_array_new (FALSE, TRUE, sizeof (WeftIntruder)), places, namesakes,
                    merged };

  for (guint cpu = 0; cpu < queues->len && !g_cancellable_is_cancelled (cancellable); cpu++)
    sweep (&search, &g_array_index (queues, WeftQueue, cpu),
           cpu + 1 < queues->len ? cpu : WEFT_NO_CPU);
  g_array_sort (search.intruders, compare_most_first);
  return search.intruders;
}

static WeftRangeIter
iterate_around (const WeftTrackView *view, gint64 time)
{
  guint64 middle = weft_track_view_count_before (view, time);
  guint64 first = MAX (middle, ITEMS_AROUND) - ITEMS_AROUND;
  guint64 last = MIN (middle + ITEMS_AROUND, view->length - 1);

  return weft_range_iter (view,
                          (WeftRange){ weft_track_view_item (view, first).range.start,
                                       weft_track_view_item (view, last).range.start },
                          WEFT_RESOLUTION_ITEMS);
}

gint64
weft_intruder_find_period (const WeftIntruder *self, const WeftTrace *trace)
{
  const WeftOccupant *occupant = &self->occupant;
  gboolean is_thread = occupant->kind == WEFT_OCCUPANT_THREAD;
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (gint64));
  WeftStateValue before = { 0 };
  WeftTrackView view;
  WeftRangeIter iter;
  gint64 period;

  if (!is_thread && !weft_occupant_kind_is_handler (occupant->kind))
    return WEFT_UNKNOWN;
  view = is_thread ? weft_trace_view_thread (trace, occupant->id)
                   : weft_trace_view_track (trace, occupant->track);
  if (view.length == 0)
    return WEFT_UNKNOWN;

  iter = iterate_around (&view, self->time);
  for (WeftPiece item; weft_range_iter_next (&iter, &item); before.bits = item.value)
    {
      WeftStateValue value = { item.value };

      if (is_thread ? before.state == WEFT_STATE_SLEEPING
                    : value.state == WEFT_STATE_RUNNING && value.of_slice.name == occupant->id)
        g_array_append_val (times, item.range.start);
    }
  period = times->len >= LEAST_REPEATS ? weft_find_steady_period (times) : 0;
  return period > 0 ? period : WEFT_UNKNOWN;
}

gboolean
weft_intruder_takes_turns (const WeftIntruder *self)
{
  return self->runs.count >= LEAST_REPEATS && self->turn_time > self->runs.time / 2;
}
