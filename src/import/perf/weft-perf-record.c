/* SPDX-License-Identifier: MIT */

#include "import/perf/weft-perf-record.h"

#define BRANCH_SIZE 24
/* Bits that <linux/perf_event.h> may lack. The last is HongMeng's. */
#define FORMAT_LOST (1 << 4)
#define BRANCH_HAS_INDEX (1 << 17)
#define BRANCH_HAS_COUNTERS (1 << 19)
#define SAMPLE_SERVER_PIDS (1U << 31)

static inline WeftText
take_array (WeftBytes *bytes, guint64 length, guint size)
{
  return weft_bytes_take (bytes, MIN (length, WEFT_PERF_LARGEST_RECORD) * size);
}

static guint
count_words (guint64 format, guint64 among)
{
  return (guint) __builtin_popcountll (format & among);
}

static WeftText
take_counts (WeftBytes *bytes, guint64 format)
{
  guint n_times =
      count_words (format, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);
  guint n_words = 1 + count_words (format, PERF_FORMAT_ID | FORMAT_LOST);
  guint64 n;

  if (!(format & PERF_FORMAT_GROUP))
    return take_array (bytes, n_words + n_times, 8);
  n = weft_bytes_take_number (bytes, 8);
  take_array (bytes, n_times, 8);
  return take_array (bytes, n, n_words * 8);
}

static WeftText
take_branches (WeftBytes *bytes, guint64 branch_type)
{
  guint64 n = weft_bytes_take_number (bytes, 8);
  WeftText branches;

  if (branch_type & BRANCH_HAS_INDEX)
    weft_bytes_take (bytes, 8);
  branches = take_array (bytes, n, BRANCH_SIZE);
  if (branch_type & BRANCH_HAS_COUNTERS)
    take_array (bytes, n, 8);
  return branches;
}

/* A sample is still of use without these, so damage here only leaves them out. */
static void
parse_user_state (WeftPerfSample *self, const WeftPerfEvent *event, WeftBytes bytes)
{
  WeftText registers = { 0 }, stack = { 0 };
  guint64 abi = 0;

  if (event->sample_type & PERF_SAMPLE_REGS_USER && (abi = weft_bytes_take_number (&bytes, 8)) != 0)
    registers = take_array (&bytes, count_words (event->register_mask, G_MAXUINT64), 8);
  if (event->sample_type & SAMPLE_SERVER_PIDS)
    take_array (&bytes, weft_bytes_take_number (&bytes, 8), 8);
  if (event->sample_type & PERF_SAMPLE_STACK_USER
      && (stack = weft_bytes_take (&bytes, weft_bytes_take_number (&bytes, 8))).length > 0)
    {
      guint64 used = weft_bytes_take_number (&bytes, 8);

      stack.length = MIN (stack.length, used);
    }
  if (bytes.overrun)
    return;
  self->abi = abi;
  self->registers = registers;
  self->stack = stack;
}

gboolean
weft_perf_sample_parse (WeftPerfSample *self, const WeftPerfRecord *record)
{
  const WeftPerfEvent *event = record->event;
  WeftBytes bytes = { weft_text_after (record->body, (gsize) event->sample.size),
                      record->big_endian };
  WeftText none = { bytes.rest.data, 0 };
  guint64 fields = event->sample_type;

  self->counts = fields & PERF_SAMPLE_READ ? take_counts (&bytes, event->read_format) : none;
  self->chain = fields & PERF_SAMPLE_CALLCHAIN
                    ? take_array (&bytes, weft_bytes_take_number (&bytes, 8), 8)
                    : none;
  self->raw = fields & PERF_SAMPLE_RAW
                  ? weft_bytes_take (&bytes, weft_bytes_take_number (&bytes, 4))
                  : none;
  self->branches =
      fields & PERF_SAMPLE_BRANCH_STACK ? take_branches (&bytes, event->branch_type) : none;
  self->abi = 0;
  self->registers = self->stack = none;
  if (fields & (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER))
    parse_user_state (self, event, bytes);
  return !bytes.overrun;
}

const WeftPerfEvent *
weft_perf_sample_take_count (const WeftPerfRecord *record, const WeftPerfEvents *events,
                             WeftText *counts, guint64 *count)
{
  guint64 format = record->event->read_format;
  WeftBytes bytes = { *counts, record->big_endian };
  const WeftPerfId *id;

  *count = weft_bytes_take_number (&bytes, 8);
  if (!(format & PERF_FORMAT_GROUP))
    {
      counts->length = 0;
      return bytes.overrun ? NULL : record->event;
    }

  /* Without their ids, the members of a group cannot be told apart. */
  id = format & PERF_FORMAT_ID
           ? weft_perf_events_find_id (events, weft_bytes_take_number (&bytes, 8))
           : NULL;
  take_array (&bytes, count_words (format, FORMAT_LOST), 8);
  *counts = bytes.rest;
  return id != NULL && !bytes.overrun ? id->event : NULL;
}

gboolean
weft_perf_task_parse (WeftPerfTask *self, const WeftPerfRecord *record)
{
  WeftBytes bytes = weft_perf_record_get_bytes (record);
  gboolean has_parent = record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT;

  *self = (WeftPerfTask){ -1, -1, -1, -1 };
  if (record->type == PERF_RECORD_SWITCH)
    return TRUE;

  self->pid = (gint32) weft_bytes_take_number (&bytes, 4);
  if (has_parent)
    self->parent_pid = (gint32) weft_bytes_take_number (&bytes, 4);
  self->tid = (gint32) weft_bytes_take_number (&bytes, 4);
  if (has_parent)
    self->parent_tid = (gint32) weft_bytes_take_number (&bytes, 4);
  if (record->type == PERF_RECORD_COMM)
    self->name = weft_bytes_take_string (&bytes);
  return !bytes.overrun;
}

const char *
weft_perf_record_get_name (const WeftPerfRecord *self)
{
  switch (self->type)
    {
    case PERF_RECORD_COMM:
      return "PERF_RECORD_COMM";
    case PERF_RECORD_FORK:
      return "PERF_RECORD_FORK";
    case PERF_RECORD_EXIT:
      return "PERF_RECORD_EXIT";
    case PERF_RECORD_SWITCH:
      return "PERF_RECORD_SWITCH";
    case PERF_RECORD_SWITCH_CPU_WIDE:
      return "PERF_RECORD_SWITCH_CPU_WIDE";
    default:
      return NULL;
    }
}

const char *
weft_perf_record_get_direction (const WeftPerfRecord *self)
{
  if (!(self->misc & PERF_RECORD_MISC_SWITCH_OUT))
    return "IN";
  return self->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? "OUT preempt" : "OUT";
}
