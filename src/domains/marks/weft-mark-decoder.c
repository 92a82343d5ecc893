/* SPDX-License-Identifier: MIT */

/* What programs and workers say they are doing: slices, instants and counters. */

#include "domains/marks/weft-marks-domain.h"
#include "import/decode/weft-call-stack.h"
#include "model/weft-mark.h"

#include <glib/gi18n.h>

typedef struct
{
  GArray *work; /* of WeftLaneWriter, by thread */

} Marks;

static void
init (gpointer state)
{
  ((Marks *) state)->work = g_array_new (FALSE, TRUE, sizeof (WeftLaneWriter));
}

static void
clear (gpointer state)
{
  g_array_unref (((Marks *) state)->work);
}

static WeftLaneWriter *
get_work_lane (Marks *self, WeftThreadId thread)
{
  if (thread >= self->work->len)
    g_array_set_size (self->work, thread + 1);
  return &g_array_index (self->work, WeftLaneWriter, thread);
}

static void
add_instant (WeftScope *scope, WeftOwnerType owner_type, guint32 owner, WeftText track,
             WeftText name)
{
  weft_lane_set_add (weft_lane_set_get (scope, WEFT_LANE_INSTANT, owner_type, owner,
                                        weft_trace_intern (scope->trace, track)),
                     scope, (WeftRange){ scope->record->time, scope->record->time },
                     (WeftSliceLabel){ weft_trace_intern (scope->trace, name) });
}

static void
mark_async (WeftScope *scope, WeftProcessId process, const WeftMark *mark)
{
  gboolean is_named = mark->track.data != NULL;
  gint64 number = weft_text_to_number (mark->number);
  guint64 id =
      weft_id_add_text (weft_id_add (is_named, process), is_named ? mark->track : mark->name);

  id = number != WEFT_UNKNOWN ? weft_id_add (id, (guint64) number)
                              : weft_id_add_text (id, mark->number);
  if (mark->letter == 'S' || mark->letter == 'G')
    weft_lane_set_open (
        weft_lane_set_get (
            scope, WEFT_LANE_ASYNC, WEFT_OWNER_PROCESS, process,
            weft_trace_intern (scope->trace,
                               is_named ? mark->track : weft_slice_name_get_stem (mark->name))),
        scope, id, weft_label_mark (scope->trace, mark));
  else
    weft_lanes_close (scope, id, 0, (WeftText){ 0 });
}

static void
mark_process (WeftScope *scope, const WeftMark *mark, gint64 pid)
{
  WeftProcessId process = pid > 0 && pid <= G_MAXINT32
                              ? weft_thread_table_ensure_process (&scope->threads, (gint32) pid)
                              : WEFT_NO_PROCESS;

  if (mark->letter == 'C')
    weft_lane_set_sample (weft_lane_set_get (scope, WEFT_LANE_COUNTER, WEFT_OWNER_PROCESS, process,
                                             weft_trace_intern (scope->trace, mark->name)),
                          scope, weft_number_parse (mark->number));
  else if (mark->letter == 'N')
    add_instant (scope, WEFT_OWNER_PROCESS, process, mark->track, mark->name);
  else
    mark_async (scope, process, mark);
}

static void
mark_thread (WeftScope *scope, const WeftMarkOffer *offer)
{
  const WeftMark *mark = &offer->mark;

  if (mark->letter == 'E')
    weft_call_stack_pop (scope->writer, scope->trace, scope->record->time, offer->is_exact);
  else if (mark->letter == 'B')
    weft_call_stack_push (scope->writer, scope, (WeftRange){ scope->record->time, G_MAXINT64 },
                          weft_label_mark (scope->trace, mark));
  else
    add_instant (scope, WEFT_OWNER_THREAD, offer->actor->id, (WeftText){ 0 },
                 mark->letter == 'I' ? mark->name : scope->record->mark.text);
}

static guint64
get_idle_stack_id (const WeftLiveCpu *cpu)
{
  return weft_id_add (weft_id_add_text (0, weft_text_of ("idle")), cpu->number);
}

/* Drivers write marks in interrupts. Each CPU has an idle task of its own, so they nest by CPU. */
static void
mark_idle (WeftScope *scope, const WeftMark *mark)
{
  gboolean is_on_cpu = scope->record->tid == 0 && scope->cpu != NULL;

  if (is_on_cpu && mark->letter == 'B')
    weft_lane_set_open (
        weft_lane_set_get (scope, WEFT_LANE_CALL, WEFT_OWNER_CPU, scope->cpu->number,
                           weft_trace_intern (scope->trace, weft_text_of ("idle"))),
        scope, get_idle_stack_id (scope->cpu), weft_label_mark (scope->trace, mark));
  else if (is_on_cpu && mark->letter == 'E')
    weft_lanes_close (scope, get_idle_stack_id (scope->cpu), 0, (WeftText){ 0 });
  else
    add_instant (scope, WEFT_OWNER_PROCESS, WEFT_NO_PROCESS, weft_text_of ("idle"),
                 mark->letter == 'I' ? mark->name : scope->record->mark.text);
}

static void
on_mark (gpointer state, WeftScope *scope)
{
  WeftLiveThread *writer = scope->writer;
  WeftMarkOffer offer = { weft_mark_parse (scope->record->mark.text), TRUE, writer };
  const WeftMark *mark = &offer.mark;
  guint64 n_repairs = weft_string_pool_count_repairs (scope->trace->strings);

  if (mark->letter == 'B' && writer != NULL && !writer->has_process)
    weft_thread_table_hint (&scope->threads, writer, (WeftText){ 0 },
                            weft_text_to_number (mark->pid));

  if (writer == NULL || !weft_scope_offer_mark (scope, &offer))
    {
      if (weft_letter_is_among (mark->letter, "CSFNGH"))
        mark_process (scope, mark, weft_text_to_number (mark->pid));
      else if (writer == NULL)
        mark_idle (scope, mark);
      else
        mark_thread (scope, &offer);
    }

  if (weft_string_pool_count_repairs (scope->trace->strings) != n_repairs)
    weft_scope_report (scope, WEFT_PROBLEM_INVALID_TEXT, NULL);
}

static void
on_work (gpointer state, WeftScope *scope)
{
  const WeftRecord *record = scope->record;
  gboolean ends = record->kind == WEFT_RECORD_WORK_END;
  WeftLaneWriter *lane = scope->writer != NULL ? get_work_lane (state, scope->writer->id) : NULL;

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
  WeftLaneWriter *work =
      scope->cpu->thread != NULL ? get_work_lane (state, scope->cpu->thread->id) : NULL;

  while (weft_lanes_find_open (scope, get_idle_stack_id (scope->cpu)) != NULL)
    weft_lanes_close (scope, get_idle_stack_id (scope->cpu), 0, (WeftText){ 0 });
  if (work != NULL)
    weft_call_stack_cut (scope->cpu->thread, scope->trace, scope->cpu->last_time, 0);
  if (work != NULL && work->open != NULL)
    weft_lane_writer_end (work, scope->trace, scope->cpu->last_time, FALSE);
}

/* What a thread left open ends with the thread. */
static void
finish (gpointer state, WeftScope *scope)
{
  for (guint i = 0; i < scope->threads.threads->len; i++)
    {
      WeftLiveThread *thread = scope->threads.threads->pdata[i];

      weft_call_stack_drop_ended (thread, scope->trace, WEFT_TIME_MAX);
      if (thread->ended)
        weft_call_stack_cut (thread, scope->trace, thread->since, 0);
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
