/* SPDX-License-Identifier: MIT */

/* Importing the scheduling text of Weft's own export, which is altered to suit other viewers. Its
 * `weft_` events carry the original values. */

#include "import/common/weft-chrome-phases.h"
#include "import/json/weft-json-private.h"

/* Perfetto splits this text at spaces and "=", so names are written with "_" for them. */
static void
restore_name (const WeftJsonReader *self, gint64 tid, WeftText *comm)
{
  const char *name = g_hash_table_lookup (self->spaced_names, GSIZE_TO_POINTER (tid));

  if (name == NULL || strlen (name) != comm->length)
    return;
  for (gsize i = 0; i < comm->length; i++)
    if (comm->data[i] != (name[i] == ' ' || name[i] == '=' ? '_' : name[i]))
      return;
  *comm = weft_text_of (name);
}

static void
restore_names (const WeftJsonReader *self, WeftRecord *record)
{
  restore_name (self, record->tid, &record->comm);
  if (record->kind == WEFT_RECORD_SWITCH)
    {
      restore_name (self, record->sched_switch.prev_pid, &record->sched_switch.prev_comm);
      restore_name (self, record->sched_switch.next_pid, &record->sched_switch.next_comm);
    }
  else if (weft_record_kind_is_wakeup (record->kind) || record->kind == WEFT_RECORD_MIGRATE)
    restore_name (self, record->task.pid, &record->task.comm);
}

static gboolean
is_called (const WeftRecord *record, const char *name)
{
  return record->kind == WEFT_RECORD_OTHER && g_str_equal (record->type->name, name);
}

static GString *
read_text (const WeftJsonReader *self, const WeftRecord *record)
{
  GString *text = g_string_new (NULL);

  self->system->source.read (&self->system->source, &(WeftEvent){ record->time, record->place },
                             &(WeftEventRequest){ .text = text }, NULL);
  return text;
}

static void
restore_switch (WeftJsonReader *reader, WeftRecord *record)
{
  WeftJsonRestoring *self = &reader->restoring;

  if (self->has_true_switch && record->kind == WEFT_RECORD_SWITCH)
    {
      record->sched_switch.prev_prio = self->prev_prio;
      record->sched_switch.next_prio = self->next_prio;
      if (self->lacks_prev_state)
        record->sched_switch.prev_state = (WeftText){ 0 };
    }

  self->has_true_switch = is_called (record, WEFT_TRUE_SWITCH_EVENT);
  if (self->has_true_switch)
    {
      g_autoptr (GString) text = read_text (reader, record);

      self->prev_prio = weft_text_number_after (weft_text_of_string (text), "prev_prio=");
      self->next_prio = weft_text_number_after (weft_text_of_string (text), "next_prio=");
      self->lacks_prev_state = strstr (text->str, "prev_state=?") != NULL;
      record->tid = -1;
    }
}

static void
restore_gap (WeftJsonReader *reader, WeftBatch *batch, WeftRecord *record)
{
  gboolean starts = is_called (record, WEFT_GAP_START_EVENT);
  g_autoptr (GString) text = NULL;
  guint64 n_lost;

  if (!starts && !is_called (record, WEFT_GAP_END_EVENT))
    return;

  record->tid = -1;
  reader->restoring.is_in_gap[record->cpu] = (guint8) starts;
  if (starts)
    return;

  text = read_text (reader, record);
  n_lost = (guint64) MAX (weft_text_number_after (weft_text_of_string (text), "lost="), 0);
  record->lost = weft_add_lost (0, n_lost);
  weft_batch_add_problem (batch, (WeftProblem){ strstr (text->str, "overwritten=1") != NULL
                                                    ? WEFT_PROBLEM_OVERWRITTEN
                                                    : WEFT_PROBLEM_LOST_EVENTS,
                                                WEFT_WHERE_TIME, record->time, .events = n_lost });
}

static void
restore_unknown_time (WeftJsonRestoring *self, WeftRecord *record)
{
  gboolean is_at_start = self->follows_unknown && record->time == self->unknown_since;

  if (is_called (record, WEFT_TRUE_SWITCH_EVENT))
    return;

  self->follows_unknown = is_called (record, WEFT_UNKNOWN_EVENT);
  if (self->follows_unknown)
    {
      /* Inside a gap, the gap's end event reports the loss, as in the original trace. */
      if (!self->is_in_gap[record->cpu])
        record->lost = WEFT_LOST_UNCOUNTED;
      self->is_unknown[record->cpu] = TRUE;
      self->unknown_since = record->time;
      record->tid = -1;
    }
  else if (!self->is_unknown[record->cpu])
    return;
  else if (is_at_start && record->kind == WEFT_RECORD_SWITCH && record->sched_switch.next_pid == 0)
    {
      record->kind = WEFT_RECORD_OTHER;
      record->tid = -1;
    }
  else if (record->kind == WEFT_RECORD_SWITCH || is_called (record, WEFT_SEEN_EVENT))
    self->is_unknown[record->cpu] = FALSE;
  else if (record->tid == 0)
    record->tid = -1;
}

void
weft_json_reader_restore (WeftJsonReader *self, WeftBatch *batch, WeftRecord *record)
{
  restore_names (self, record);
  if (record->cpu >= WEFT_MAX_CPUS)
    return;

  restore_switch (self, record);
  restore_gap (self, batch, record);
  restore_unknown_time (&self->restoring, record);
}
