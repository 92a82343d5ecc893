/* SPDX-License-Identifier: MIT */

/* One event of the array. */

#include "import/json/weft-json-private.h"

#include <glib/gi18n.h>

/* Each is the member as it is written, or no text. */
typedef struct
{
  WeftText ph, ts, dur, pid, tid, name, cat, args, id, id2, scope, s, bp, bind_id, flow_in,
      flow_out;
} Members;

static inline WeftText *
find_slot (Members *self, WeftText key)
{
#define SLOT(member)                                                                               \
  if (weft_text_is (key, #member))                                                                 \
  return &self->member
  SLOT (ph);
  SLOT (ts);
  SLOT (dur);
  SLOT (pid);
  SLOT (tid);
  SLOT (name);
  SLOT (cat);
  SLOT (args);
  SLOT (id);
  SLOT (id2);
  SLOT (scope);
  SLOT (s);
  SLOT (bp);
  SLOT (bind_id);
  SLOT (flow_in);
  SLOT (flow_out);
#undef SLOT
  return NULL;
}

/* Microseconds in decimal, to the nearest nanosecond. No double is involved, so a time since 1970
 * keeps every digit. WEFT_UNKNOWN unless it is a time. */
static gint64
parse_time (WeftText value)
{
  WeftText text = weft_text_trim (weft_json_strip_quotes (value));
  gint64 sign = weft_text_take (&text, "-") ? -1 : 1;
  const char *p = text.data, *end = weft_text_end (text), *digits_end = p;
  gint64 exponent = 0, n_whole = -1, n_digits = 0;
  guint64 time = 0;

  for (; digits_end < end && (weft_is_digit (*digits_end) || (*digits_end == '.' && n_whole < 0));
       digits_end++)
    if (*digits_end == '.')
      n_whole = n_digits;
    else
      n_digits++;
  if (n_digits == 0
      || (digits_end < end
          && ((*digits_end | 0x20) != 'e'
              || weft_scan_number (digits_end + 1 + (digits_end + 1 < end && digits_end[1] == '+'),
                                   end, &exponent)
                     != end
              || exponent > 400 || exponent < -400)))
    return WEFT_UNKNOWN;

  /* The digit after the last one that counts decides the rounding. */
  for (gint64 left = (n_whole < 0 ? n_digits : n_whole) + exponent + 3; left >= 0; left--)
    {
      guint digit = (p += p < digits_end && *p == '.') < digits_end ? (guint) (*p++ - '0') : 0;

      if (left > 0 && time > WEFT_TIME_MAX / 10)
        return WEFT_UNKNOWN;
      time = left > 0 ? time * 10 + digit : time + (digit >= 5);
    }
  return time < WEFT_TIME_MAX ? sign * (gint64) time : WEFT_UNKNOWN;
}

static const char *
keep_string (WeftJsonReader *self, WeftText value)
{
  return weft_string_set_add (self->strings, &self->cache,
                              weft_json_get_text (value, self->buffer));
}

static guint64
make_key (WeftText value)
{
  return weft_id_add_text (0, weft_json_strip_quotes (value));
}

static gint64
get_number (WeftText value)
{
  WeftNumber number =
      value.data != NULL ? weft_number_parse (weft_json_strip_quotes (value)) : (WeftNumber){ 0 };

  return number.type == WEFT_NUMBER_WHOLE ? number.whole : WEFT_UNKNOWN;
}

/* An id that is no whole number is a name. */
static WeftRecordProcess *
get_process (WeftJsonReader *self, WeftText pid)
{
  WeftRecordProcess *process =
      pid.data != NULL ? weft_writers_get_process (self->writers, make_key (pid), get_number (pid))
                       : NULL;

  if (process != NULL && process->pid == WEFT_UNKNOWN && process->name == NULL)
    process->name = keep_string (self, pid);
  return process;
}

static WeftRecordWriter *
get_thread (WeftJsonReader *self, WeftText pid, WeftText tid)
{
  guint64 key = make_key (tid), both = weft_id_add (make_key (pid), key);

  if (both != self->last_writer_key)
    {
      self->last_writer =
          weft_writers_get_thread (self->writers, get_process (self, pid), key, get_number (tid));
      self->last_writer_key = both;
      if (self->last_writer->tid == WEFT_UNKNOWN && self->last_writer->name == NULL)
        self->last_writer->name = keep_string (self, tid);
    }
  return self->last_writer;
}

static void
describe_track (WeftJsonReader *self, WeftJsonWriter *track, WeftText args)
{
  WeftText kind = weft_json_strip_quotes (weft_json_find_member (args, "kind"));
  WeftText pid = weft_json_find_member (args, "pid"), tid = weft_json_find_member (args, "tid");
  gint64 cpu = get_number (weft_json_find_member (args, "cpu"));

  track->kind = WEFT_LANE_COUNTER;
  for (WeftLaneKind other = 0; other < weft_count_lane_kinds (); other++)
    if (weft_text_is (kind, weft_lane_kind_get_name (other)))
      track->kind = other;
  track->track = keep_string (self, weft_json_find_member (args, "name"));
  track->cpu = (guint16) cpu;
  track->owner_type = cpu >= 0 && cpu < WEFT_MAX_CPUS                          ? WEFT_OWNER_CPU
                      : tid.data != NULL                                       ? WEFT_OWNER_THREAD
                      : weft_lane_kind_get_info (track->kind)->heading != NULL ? WEFT_OWNER_DEVICE
                                                                               : WEFT_OWNER_PROCESS;
  track->owner = tid.data != NULL ? get_thread (self, pid, tid)
                                  : weft_writers_get_whole (self->writers, get_process (self, pid));
}

/* Weft's own exports give a thread whose process is not known a pid that means nothing. */
static void
name_thread (WeftJsonReader *self, WeftRecordWriter *thread, WeftText args)
{
  const char *name = keep_string (self, weft_json_find_member (args, "name"));

  thread->name = *name != '\0' ? name : thread->name;
  if (thread->tid > 0 && strpbrk (name, " =") != NULL)
    g_hash_table_insert (self->spaced_names, GSIZE_TO_POINTER (thread->tid), (gpointer) name);
  if (weft_text_is (weft_json_find_member (args, "weft_has_pid"), "false"))
    thread->process = NULL;
}

static void
take_metadata (WeftJsonReader *self, const Members *members)
{
  WeftText name = weft_json_strip_quotes (members->name),
           value = weft_json_find_member (members->args, "name");

  if (weft_text_is (name, "process_name") && members->pid.data != NULL && value.data != NULL)
    get_process (self, members->pid)->name = keep_string (self, value);
  else if (weft_text_is (name, "thread_name") && value.data != NULL)
    name_thread (self, get_thread (self, members->pid, members->tid), members->args);
  else if (weft_text_is (name, "weft_track"))
    describe_track (self, (WeftJsonWriter *) get_thread (self, members->pid, members->tid),
                    members->args);
}

static WeftText
keep_args (WeftJsonReader *self, WeftText args)
{
  gboolean is_object = weft_text_has_prefix (args, "{");

  if (args.data == NULL || weft_text_is (args, "null"))
    return (WeftText){ 0 };

  g_string_assign (self->buffer, is_object ? "" : "{\"value\":");
  weft_json_append_compact (self->buffer, args);
  if (!is_object)
    g_string_append_c (self->buffer, '}');
  return self->buffer->len > strlen ("{}")
             ? weft_staging_keep (&self->staging, weft_text_of_string (self->buffer))
             : (WeftText){ 0 };
}

static WeftText
keep_name (WeftJsonReader *self, const Members *members, char letter)
{
  const char *name = keep_string (self, members->name);

  if (letter == 'C' && members->id.data != NULL)
    {
      g_autofree char *joined =
          g_strjoin (" ", name != NULL ? name : "", keep_string (self, members->id), NULL);

      name = weft_string_set_add (self->strings, &self->cache, weft_text_of (joined));
    }
  return name != NULL ? weft_text_of (name) : (WeftText){ 0 };
}

static gboolean
apply_phase (WeftJsonReader *self, WeftProgramRecord *record, const Members *members, char letter)
{
  WeftText local = weft_json_find_member (members->id2, "local");
  WeftText id = members->id.data != NULL ? members->id
                : local.data != NULL     ? local
                                         : weft_json_find_member (members->id2, "global");
  WeftText scope = weft_json_strip_quotes (members->s);

  if (!weft_chrome_phase_apply (
          record, letter,
          id.data != NULL ? weft_id_add (make_key (members->scope), make_key (id)) : 0,
          local.data != NULL))
    return FALSE;

  if (weft_text_is (members->bp, "\"e\""))
    record->binding = WEFT_BIND_ENCLOSING;
  if (record->phase == WEFT_PHASE_INSTANT
      && (weft_text_is (scope, "p") || weft_text_is (scope, "g")))
    {
      record->owner_type = WEFT_OWNER_PROCESS;
      record->track = "Instants";
    }
  if (record->phase == WEFT_PHASE_INSTANT && weft_text_is (scope, "g"))
    record->writer = weft_writers_get_whole (self->writers, NULL);
  else if (record->owner_type == WEFT_OWNER_PROCESS && members->tid.data == NULL)
    record->writer = weft_writers_get_whole (self->writers, record->writer->process);
  return TRUE;
}

static void
bind_flow (WeftJsonBody *body, const Members *members)
{
  gboolean flows_in = weft_text_is (members->flow_in, "true"),
           flows_out = weft_text_is (members->flow_out, "true");

  if (members->bind_id.data != NULL && (flows_in || flows_out))
    {
      body->bind_id = make_key (members->bind_id);
      body->bind_phase = weft_chrome_get_flow_phase (flows_in, flows_out);
    }
}

static void
add_event (WeftJsonReader *self, WeftBatch *batch, const Members *members, guint64 place)
{
  WeftText phase = weft_json_strip_quotes (members->ph);
  char letter = phase.length == 1 ? phase.data[0] : '\0';
  gint64 time = parse_time (members->ts), duration = letter == 'X' ? parse_time (members->dur) : 0;
  WeftJsonBody body = { place };

  if (letter == 'M')
    {
      take_metadata (self, members);
      return;
    }

  body.program.category = keep_string (self, members->cat);
  if (g_strcmp0 (body.program.category, WEFT_DERIVED_CATEGORY) == 0)
    return;
  if (g_strcmp0 (body.program.category, WEFT_PARTIAL_CATEGORY) == 0)
    {
      weft_batch_add_problem (batch, (WeftProblem){ WEFT_PROBLEM_PARTIAL_SOURCE });
      return;
    }
  if (g_strcmp0 (body.program.category, WEFT_NO_CATEGORY) == 0)
    body.program.category = NULL;

  body.program.writer = get_thread (self, members->pid, members->tid);
  body.program.name = keep_name (self, members, letter);
  if (!apply_phase (self, &body.program, members, letter))
    weft_batch_add_problem (batch, (WeftProblem){ letter != '\0' ? WEFT_PROBLEM_UNKNOWN_RECORD
                                                                 : WEFT_PROBLEM_UNREADABLE_EVENT,
                                                  WEFT_WHERE_OFFSET, (gint64) place,
                                                  .detail = keep_string (self, members->ph) });
  else if (time == WEFT_UNKNOWN || duration < 0 || time + duration >= WEFT_TIME_MAX)
    weft_batch_add_problem (
        batch, (WeftProblem){ WEFT_PROBLEM_UNREADABLE_EVENT, WEFT_WHERE_OFFSET, (gint64) place,
                              .detail = _ ("“ts” or “dur” is missing, or is no time") });
  else
    {
      self->scan.earliest = MIN (self->scan.earliest, time);
      body.program.end = time + duration;
      body.program.args = keep_args (self, members->args);
      bind_flow (&body, members);
      *(WeftJsonBody *) weft_staging_add_body (&self->staging, time, sizeof body) = body;
    }
}

gboolean
weft_json_reader_take_event (WeftJsonReader *self, WeftBatch *batch, WeftText *rest, guint64 place)
{
  WeftText inside = *rest, key, value, *slot;
  Members members = { 0 };
  gboolean is_empty = TRUE;

  if (!weft_text_has_prefix (inside, "{"))
    return FALSE;

  for (; weft_json_take_member (&inside, &key, &value); is_empty = FALSE)
    if ((slot = find_slot (&members, key)) != NULL)
      *slot = value;
  if (!weft_text_take (&inside, "}"))
    return FALSE;

  if (!is_empty)
    add_event (self, batch, &members, place);
  *rest = inside;
  return TRUE;
}
