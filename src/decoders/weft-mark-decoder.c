/* SPDX-License-Identifier: MIT */

/* What programs and workers say they are doing: slices, instants and counters. */

#include "decoders/ffrt/weft-ffrt.h"
#include "decoders/weft-call-stack.h"
#include "model/weft-mark.h"

#include <glib/gi18n.h>

typedef struct
{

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
  WeftFfrt *ffrt; /* NULL until a mark looks like one of its */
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
init (gpointer state)
{
  Marks *self = state;

  self->threads = g_array_new (FALSE, TRUE, sizeof (ThreadLanes));

  self->tracks = g_hash_table_new_full (hash_key, keys_equal, track_free, NULL);
}

static void
clear (gpointer state)
{
  g_array_unref (((Marks *) state)->threads);
  g_hash_table_unref (((Marks *) state)->tracks);
  g_clear_pointer (&((Marks *) state)->ffrt, weft_ffrt_free);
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

/* NULL if there is none, unless it `creates` one. */
static Track *
get_track (Marks *self, WeftScope *scope, WeftProcessId process, WeftLaneKind kind, WeftText name,
           gboolean creates)
{
  TrackKey key = { process, weft_trace_intern (scope->trace, name), kind };
  Track *track = g_hash_table_lookup (self->tracks, &key);

  if (track == NULL && creates)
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
                            is_named ? mark->track : weft_slice_name_get_stem (mark->name), begins);
  WeftString name = weft_trace_intern (scope->trace, mark->name);
  gint64 number = weft_text_to_number (mark->number);
  guint64 cookie = (number != WEFT_UNKNOWN ? (guint64) number : weft_text_hash (mark->number))
                   ^ (is_named ? 0 : (guint64) name << 32);
  WeftLaneWriter *lanes;
  guint i = 0;

  if (track == NULL)
    return;

  lanes = &g_array_index (track->lanes, WeftLaneWriter, 0);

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
        &g_array_index (
            get_track (self, scope, process, WEFT_LANE_COUNTER, mark->name, TRUE)->lanes,
            WeftLaneWriter, 0),
        scope->trace, scope->record->time, weft_number_parse (mark->number));
  else if (mark->letter == 'N')
    add_instant (&g_array_index (
                     get_track (self, scope, process, WEFT_LANE_INSTANT, mark->track, TRUE)->lanes,
                     WeftLaneWriter, 0),
                 scope, weft_trace_intern (scope->trace, mark->name));
  else
    mark_async (self, scope, process, mark);
}

/* Text that idle wrote has no thread to go on. */
static void
mark_without_thread (Marks *self, WeftScope *scope, WeftText text)
{
  Track *track =
      get_track (self, scope, WEFT_NO_PROCESS, WEFT_LANE_INSTANT, weft_text_of ("idle"), TRUE);

  add_instant (&g_array_index (track->lanes, WeftLaneWriter, 0), scope,
               weft_trace_intern (scope->trace, text));
}

static void
mark_thread (Marks *self, WeftScope *scope, const WeftMark *mark, gboolean is_exact)
{
  WeftLiveThread *thread =
      self->ffrt != NULL ? weft_ffrt_get_actor (self->ffrt, scope->writer) : scope->writer;
  WeftLaneWriter *instants;

  if (mark->letter == 'E')
    weft_call_stack_pop (scope->writer, scope->trace, scope->record->time, is_exact);
  else if (mark->letter == 'B')
    weft_call_stack_push (scope->writer, scope, scope->record->time,
                          weft_trace_intern (scope->trace, mark->name),
                          weft_trace_intern (scope->trace, mark->args));
  else
    {
      instants = &get_thread_lanes (self, thread->id)->instants;
      if (instants->stored == NULL)
        *instants =
            weft_lane_writer (scope->trace, WEFT_LANE_INSTANT, WEFT_OWNER_THREAD, thread->id, 0);
      add_instant (instants, scope,
                   weft_trace_intern (scope->trace,
                                      mark->letter == 'I' ? mark->name : scope->record->mark.text));
    }
}

/* The kernel writes these for a text that was paged out. OpenHarmony's tools take it for an end. */
static gboolean
is_faulted_end (const Marks *self, const WeftScope *scope)
{
  WeftText text = scope->record->mark.text;

  return self->ffrt != NULL && scope->writer != NULL
         && (weft_text_is (text, "<faulted>") || weft_text_is (text, "?"))
         && weft_trace_process_has_tasks (scope->trace, scope->writer->stored->process);
}

static gboolean
is_taken_by_task (Marks *self, WeftScope *scope, const WeftMark *mark, gboolean is_exact)
{
  if (G_UNLIKELY (self->ffrt == NULL && weft_mark_may_be_ffrt (mark)
                  && weft_ffrt_mark_parse (mark).kind != WEFT_FFRT_NONE))
    self->ffrt = weft_ffrt_new (scope);
  return self->ffrt != NULL && weft_ffrt_take_mark (self->ffrt, scope, mark, is_exact);
}

static void
on_mark (gpointer state, WeftScope *scope)
{
  gboolean is_faulted = is_faulted_end (state, scope);
  WeftMark mark = is_faulted ? (WeftMark){ 'E' } : weft_mark_parse (scope->record->mark.text);
  guint64 n_repairs = weft_string_pool_count_repairs (scope->trace->strings);
  WeftLiveThread *writer = scope->writer;

  if (is_faulted)
    weft_scope_report (scope, WEFT_PROBLEM_FAULTED_MARK, NULL);
  if (mark.letter == 'B' && writer != NULL && !writer->has_process)
    weft_thread_table_hint (&scope->threads, writer, (WeftText){ 0 },
                            weft_text_to_number (mark.pid));

  if (writer == NULL || !is_taken_by_task (state, scope, &mark, !is_faulted))
    {
      if (mark.letter != '\0' && strchr ("CSFNGH", mark.letter) != NULL)
        mark_process (state, scope, &mark, weft_text_to_number (mark.pid));
      else if (writer == NULL)
        mark_without_thread (state, scope, scope->record->mark.text);
      else
        mark_thread (state, scope, &mark, !is_faulted);
    }

  if (weft_string_pool_count_repairs (scope->trace->strings) != n_repairs)
    weft_scope_report (scope, WEFT_PROBLEM_INVALID_TEXT, NULL);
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

  if (lanes != NULL)
    weft_call_stack_cut (scope->cpu->thread, scope->trace, scope->cpu->last_time, 0);
  if (lanes != NULL && lanes->work.open != NULL)
    weft_lane_writer_end (&lanes->work, scope->trace, scope->cpu->last_time, FALSE);
}

/* What a thread left open ends with the thread. */
static void
finish (gpointer state, WeftScope *scope)
{
  Marks *self = state;

  for (guint i = 0; i < scope->threads.threads->len; i++)
    {
      WeftLiveThread *thread = scope->threads.threads->pdata[i];

      if (thread->ended)
        weft_call_stack_cut (thread, scope->trace, thread->open->start, 0);
    }
  if (self->ffrt != NULL)
    weft_ffrt_finish (self->ffrt, scope);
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
