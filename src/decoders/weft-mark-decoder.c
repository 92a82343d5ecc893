/* SPDX-License-Identifier: MIT */

/* What programs and workers say they are doing: slices, instants and counters. */

#include "decoders/weft-decoder.h"
#include "model/weft-mark.h"

#include <glib/gi18n.h>

typedef struct
{
  GArray *calls; /* of WeftLaneWriter, by depth; may be NULL */
  guint depth;   /* may pass the limit, so that ends still pair up */
  WeftLaneWriter instants;
  WeftLaneWriter work;
} ThreadLanes;

typedef struct
{
  WeftProcessId process;
  WeftString name;
  guint32 kind;
} TrackKey;

/* One of a process's tracks. Slices that overlap get a lane each. */
typedef struct
{
  TrackKey key;
  GArray *lanes;   /* of WeftLaneWriter */
  GArray *cookies; /* of guint64: what each lane's open slice is known by */
} Track;

typedef struct
{
  GArray *threads; /* of ThreadLanes, by id */
  GHashTable *tracks;
} Marks;

static guint
hash_key (gconstpointer key)
{
  return weft_text_hash ((WeftText){ key, sizeof (TrackKey) });
}

static gboolean
keys_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (TrackKey)) == 0;
}

static void
track_free (gpointer data)
{
  g_array_unref (((Track *) data)->lanes);
  g_array_unref (((Track *) data)->cookies);
  g_free (data);
}

static void
clear_thread_lanes (gpointer data)
{
  g_clear_pointer (&((ThreadLanes *) data)->calls, g_array_unref);
}

static void
init (gpointer state)
{
  Marks *self = state;

  self->threads = g_array_new (FALSE, TRUE, sizeof (ThreadLanes));
  g_array_set_clear_func (self->threads, clear_thread_lanes);
  self->tracks = g_hash_table_new_full (hash_key, keys_equal, track_free, NULL);
}

static void
clear (gpointer state)
{
  g_array_unref (((Marks *) state)->threads);
  g_hash_table_unref (((Marks *) state)->tracks);
}

static ThreadLanes *
get_thread_lanes (Marks *self, WeftThreadId thread)
{
  if (thread >= self->threads->len)
    g_array_set_size (self->threads, thread + 1);
  return &g_array_index (self->threads, ThreadLanes, thread);
}

static void
add_instant (WeftLaneWriter *lane, WeftScope *scope, WeftString name)
{
  weft_lane_writer_begin (lane, scope->trace, scope->record->time, name, 0);
  weft_lane_writer_end (lane, scope->trace, scope->record->time, TRUE);
}

static void
begin_call (ThreadLanes *lanes, WeftScope *scope, const WeftMark *mark)
{
  if (lanes->depth++ >= WEFT_MAX_DEPTH)
    {
      weft_scope_report (scope, WEFT_PROBLEM_LIMIT, _ ("slices nested too deeply"));
      return;
    }

  if (lanes->calls == NULL)
    lanes->calls = g_array_new (FALSE, FALSE, sizeof (WeftLaneWriter));
  if (lanes->calls->len < lanes->depth)
    {
      WeftLaneWriter lane = lanes->depth == 1
                                ? weft_lane_writer (scope->trace, WEFT_LANE_CALL, WEFT_OWNER_THREAD,
                                                    scope->writer->id, 0)
                                : weft_lane_writer_below (
                                    &g_array_index (lanes->calls, WeftLaneWriter, lanes->depth - 2),
                                    scope->trace, TRUE);

      g_array_append_val (lanes->calls, lane);
    }
  weft_lane_writer_begin (&g_array_index (lanes->calls, WeftLaneWriter, lanes->depth - 1),
                          scope->trace, scope->record->time,
                          weft_trace_intern (scope->trace, mark->name),
                          weft_trace_intern (scope->trace, mark->args));
}

/* An end with nothing open belongs to a slice that began before the trace did. */
static void
end_call (ThreadLanes *lanes, WeftTrace *trace, gint64 time, gboolean exact)
{
  if (lanes->depth > 0 && --lanes->depth < WEFT_MAX_DEPTH)
    weft_lane_writer_end (&g_array_index (lanes->calls, WeftLaneWriter, lanes->depth), trace, time,
                          exact);
}

static Track *
get_track (Marks *self, WeftScope *scope, WeftProcessId process, WeftLaneKind kind, WeftText name)
{
  TrackKey key = { process, weft_trace_intern (scope->trace, name), kind };
  Track *track = g_hash_table_lookup (self->tracks, &key);

  if (track == NULL)
    {
      WeftLaneWriter first =
          weft_lane_writer (scope->trace, kind, WEFT_OWNER_PROCESS, process, key.name);

      track = g_new (Track, 1);
      *track = (Track){ key, g_array_append_val (g_array_new (FALSE, FALSE, sizeof first), first),
                        g_array_new (FALSE, TRUE, sizeof (guint64)) };
      g_hash_table_add (self->tracks, track);
    }
  return track;
}

static void
mark_async (Marks *self, WeftScope *scope, WeftProcessId process, const WeftMark *mark)
{
  gboolean is_named = mark->track.data != NULL, begins = mark->letter == 'S' || mark->letter == 'G';
  Track *track = get_track (self, scope, process, WEFT_LANE_ASYNC,
                            is_named ? mark->track : weft_slice_name_get_stem (mark->name));
  WeftString name = weft_trace_intern (scope->trace, mark->name);
  gint64 number = weft_text_to_number (mark->number);
  guint64 cookie = (number != WEFT_UNKNOWN ? (guint64) number : weft_text_hash (mark->number))
                   ^ (is_named ? 0 : (guint64) name << 32);
  WeftLaneWriter *lanes = &g_array_index (track->lanes, WeftLaneWriter, 0);
  guint i = 0;

  while (i < track->lanes->len
         && (begins
                 ? lanes[i].open != NULL
                 : lanes[i].open == NULL || g_array_index (track->cookies, guint64, i) != cookie))
    i++;

  if (!begins)
    {
      if (i < track->lanes->len)
        weft_lane_writer_end (&lanes[i], scope->trace, scope->record->time, TRUE);
    }
  else if (i == WEFT_MAX_DEPTH)
    weft_scope_report (scope, WEFT_PROBLEM_LIMIT, _ ("too many slices at once on one track"));
  else
    {
      if (i == track->lanes->len)
        g_array_append_vals (
            track->lanes,
            (WeftLaneWriter[]){ weft_lane_writer_below (&lanes[i - 1], scope->trace, FALSE) }, 1);
      g_array_index (g_array_set_size (track->cookies, track->lanes->len), guint64, i) = cookie;
      weft_lane_writer_begin (&g_array_index (track->lanes, WeftLaneWriter, i), scope->trace,
                              scope->record->time, name,
                              weft_trace_intern (scope->trace, mark->args));
    }
}

static void
mark_process (Marks *self, WeftScope *scope, const WeftMark *mark, gint64 pid)
{
  WeftProcessId process = pid > 0 && pid <= G_MAXINT32
                              ? weft_thread_table_meet_process (&scope->threads, (gint32) pid)
                              : WEFT_NO_PROCESS;

  if (mark->letter == 'C')
    weft_lane_writer_sample (
        &g_array_index (get_track (self, scope, process, WEFT_LANE_COUNTER, mark->name)->lanes,
                        WeftLaneWriter, 0),
        scope->trace, scope->record->time, weft_number_parse (mark->number));
  else if (mark->letter == 'N')
    add_instant (
        &g_array_index (get_track (self, scope, process, WEFT_LANE_INSTANT, mark->track)->lanes,
                        WeftLaneWriter, 0),
        scope, weft_trace_intern (scope->trace, mark->name));
  else
    mark_async (self, scope, process, mark);
}

/* Text that idle wrote has no thread to go on. */
static void
mark_without_thread (Marks *self, WeftScope *scope, WeftText text)
{
  Track *track = get_track (self, scope, WEFT_NO_PROCESS, WEFT_LANE_INSTANT, weft_text_of ("idle"));

  add_instant (&g_array_index (track->lanes, WeftLaneWriter, 0), scope,
               weft_trace_intern (scope->trace, text));
}

static void
on_mark (gpointer state, WeftScope *scope)
{
  WeftText text = scope->record->mark.text;
  WeftMark mark = weft_mark_parse (text);
  WeftLiveThread *writer = scope->writer;
  ThreadLanes *lanes;

  if (mark.letter != '\0' && strchr ("CSFNGH", mark.letter) != NULL)
    {
      mark_process (state, scope, &mark, weft_text_to_number (mark.pid));
      return;
    }
  if (writer == NULL)
    {
      mark_without_thread (state, scope, text);
      return;
    }

  lanes = get_thread_lanes (state, writer->id);
  if (mark.letter == 'E')
    end_call (lanes, scope->trace, scope->record->time, TRUE);
  else if (mark.letter == 'B')
    begin_call (lanes, scope, &mark);
  else
    {
      if (lanes->instants.stored == NULL)
        lanes->instants =
            weft_lane_writer (scope->trace, WEFT_LANE_INSTANT, WEFT_OWNER_THREAD, writer->id, 0);
      add_instant (&lanes->instants, scope,
                   weft_trace_intern (scope->trace, mark.letter == 'I' ? mark.name : text));
    }
  if (mark.letter == 'B' && !writer->has_process)
    weft_thread_table_hint (&scope->threads, writer, (WeftText){ 0 },
                            weft_text_to_number (mark.pid));
}

static void
on_work (gpointer state, WeftScope *scope)
{
  const WeftRecord *record = scope->record;
  gboolean ends = record->kind == WEFT_RECORD_WORK_END;
  WeftLaneWriter *lane =
      scope->writer != NULL ? &get_thread_lanes (state, scope->writer->id)->work : NULL;

  if (lane != NULL && lane->open != NULL)
    weft_lane_writer_end (lane, scope->trace, record->time, ends);
  if (lane == NULL || ends)
    return;

  if (lane->stored == NULL)
    *lane =
        weft_lane_writer (scope->trace, WEFT_LANE_CALL, WEFT_OWNER_THREAD, scope->writer->id, 0);
  weft_lane_writer_begin (lane, scope->trace, record->time,
                          weft_trace_intern (scope->trace, record->mark.text.data != NULL
                                                               ? record->mark.text
                                                               : weft_text_of ("work")),
                          0);
}

/* The ends of the running thread's slices may be among the lost events, and all its later slices
 * would then nest in them. */
static void
lose (gpointer state, WeftScope *scope)
{
  ThreadLanes *lanes =
      scope->cpu->thread != NULL ? get_thread_lanes (state, scope->cpu->thread->id) : NULL;

  while (lanes != NULL && lanes->depth > 0)
    end_call (lanes, scope->trace, scope->cpu->last_time, FALSE);
  if (lanes != NULL && lanes->work.open != NULL)
    weft_lane_writer_end (&lanes->work, scope->trace, scope->cpu->last_time, FALSE);
}

/* What a thread left open ends with the thread. */
static void
finish (gpointer state, WeftScope *scope)
{
  Marks *self = state;

  for (guint i = 0; i < self->threads->len; i++)
    {
      const WeftLiveThread *thread = scope->threads.threads->pdata[i];

      while (thread->ended && get_thread_lanes (self, i)->depth > 0)
        end_call (get_thread_lanes (self, i), scope->trace, thread->open->start, FALSE);
    }
}

const WeftDecoder weft_mark_decoder = {
  .state_size = sizeof (Marks),
  .init = init,
  .clear = clear,
  .handlers = {
    [WEFT_RECORD_MARK] = on_mark,
    [WEFT_RECORD_WORK_START] = on_work,
    [WEFT_RECORD_WORK_END] = on_work,
  },
  .lose = lose,
  .finish = finish,
};
