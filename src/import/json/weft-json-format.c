/* SPDX-License-Identifier: MIT */

#include "import/json/weft-json-format.h"

#include "base/weft-error.h"
#include "import/json/weft-json-private.h"
#include "import/text/weft-text-format.h"

#include <glib/gi18n.h>

#define FIRST_WINDOW 2048
#define LARGEST_WINDOW (16 << 20)

gboolean
weft_json_format_may_be (WeftText head)
{
  const char *start = weft_json_find_start (head);

  weft_text_take (&head, WEFT_UTF8_MARK);
  return start == weft_json_skip_space (head.data, weft_text_end (head));
}

static gboolean
recognize (WeftText head)
{
  const char *start = weft_json_find_start (head);

  /* The text in `systemTraceEvents` looks like ftrace's, so only what precedes the JSON can tell.
   */
  return start != NULL
         && (weft_text_find (head, "\"ph\"") != NULL
             || weft_text_find (head, "raceEvents\"") != NULL)
         && !weft_text_format.recognize (weft_text_between (head.data, start));
}

static gboolean
scan (gpointer reader, WeftBatch *batch, GError **error)
{
  WeftJsonReader *self = reader;

  if (self->scan.block != NULL && weft_json_reader_scan (self, batch, error))
    return TRUE;
  g_clear_pointer (&self->scan.block, g_byte_array_unref);
  return *error == NULL && weft_json_reader_scan_system (self, batch, error);
}

/* A trace has no time below 0. Whole seconds are added, which keeps the digits after the point. */
static void
make_times_positive (WeftJsonReader *self, WeftBatch *batch)
{
  gint64 shift = (WEFT_SECOND - 1 - self->scan.earliest - self->scan.origin) / WEFT_SECOND;
  g_autofree char *detail = g_strdup_printf ("+%" G_GINT64_FORMAT " s", shift);

  self->scan.origin += shift * WEFT_SECOND;
  weft_batch_add_problem (batch,
                          (WeftProblem){ WEFT_PROBLEM_NEGATIVE_TIMES,
                                         .detail = weft_string_set_add (self->strings, &self->cache,
                                                                        weft_text_of (detail)) });
}

static void
shift_times (gpointer reader, WeftBatch *batch)
{
  WeftJsonReader *self = reader;
  /* The clock that is behind is moved, so that no time goes below 0. */
  gint64 own_shift = MAX (self->scan.system_lead, 0),
         system_shift = MAX (-self->scan.system_lead, 0);

  self->scan.earliest += own_shift;
  if (self->scan.earliest + self->scan.origin < 0)
    make_times_positive (self, batch);
  own_shift = MIN (own_shift + self->scan.origin, WEFT_TIME_MAX - 1);
  system_shift = MIN (system_shift + self->scan.origin, WEFT_TIME_MAX - 1);

  for (gsize i = 0; own_shift + system_shift > 0 && weft_staging_has_event_at (&self->staging, i);
       i++)
    {
      WeftStagedEvent *event = &self->staging.events[i];
      WeftJsonBody *body = weft_staging_get_body (&self->staging, event);
      gint64 shift = body->place & WEFT_JSON_SYSTEM_PLACE ? system_shift : own_shift;

      event->time = MIN (event->time, WEFT_TIME_MAX - 1 - shift) + shift;
      if (body->place & WEFT_JSON_SYSTEM_PLACE)
        body->kernel->time = event->time;
      else
        body->program.end = MIN (body->program.end, WEFT_TIME_MAX - 1 - shift) + shift;
    }
}

/* At one time: begins and ends as they came, then whole slices from the longest, then the rest. */
static gint64
rank (const WeftStaging *staging, const WeftStagedEvent *event)
{
  const WeftJsonBody *body = weft_staging_get_body (staging, event);

  if (body->place & WEFT_JSON_SYSTEM_PLACE || body->program.phase < WEFT_PHASE_COMPLETE)
    return G_MININT64;
  return body->program.phase == WEFT_PHASE_COMPLETE ? -body->program.end : G_MAXINT64;
}

static void
order_ties (gpointer reader, WeftBatch *batch)
{
  WeftStaging *staging = &((WeftJsonReader *) reader)->staging;
  WeftStagedEvent *events = staging->events;

  for (gsize first = 0, end = 1; first < staging->n_events; first = end++)
    {
      gint64 time = events[first].time;

      /* Their ranks stand in for their times while they are sorted. */
      for (; weft_staging_has_event_at (staging, end) && events[end].time == time; end++)
        events[end].time = rank (staging, &events[end]);
      if (g_cancellable_is_cancelled (staging->cancellable))
        return;
      if (end - first == 1)
        continue;
      events[first].time = rank (staging, &events[first]);
      weft_staging_sort (staging, events + first, end - first);
      for (gsize i = first; i < end; i++)
        events[i].time = time;
    }
}

static gboolean
claim (WeftReader *reader, WeftBatch *batch, GError **error)
{
  return weft_staging_claim (&((WeftJsonReader *) reader)->staging,
                             &(WeftStagingFuncs){ scan, shift_times, order_ties }, reader, batch,
                             error);
}

static void
move_to_named_track (WeftProgramRecord *record)
{
  const WeftJsonWriter *track = (const WeftJsonWriter *) record->writer;

  if (track->owner == NULL
      || (track->kind == WEFT_LANE_COUNTER) != (record->phase == WEFT_PHASE_COUNTER))
    return;

  record->writer = track->owner;
  record->track = track->track;
  record->lane_kind = track->kind;
  record->owner_type = track->owner_type;
  record->owner_cpu = track->cpu;
  if (record->phase == WEFT_PHASE_BEGIN && track->kind != WEFT_LANE_CALL)
    {
      record->phase = WEFT_PHASE_OPEN;
      record->id = weft_id_add (0, GPOINTER_TO_SIZE (track));
    }
}

static void
parse (WeftReader *reader, WeftBatch *batch)
{
  WeftJsonReader *self = (WeftJsonReader *) reader;
  const WeftStagedPart *part = weft_staging_begin_parse (&self->staging, batch);

  for (gsize i = 0; i < part->n_events; i++)
    {
      const WeftJsonBody *body = weft_staging_get_body (&self->staging, &part->events[i]);
      WeftRecord *record = weft_batch_add_record (batch, part->events[i].time, body->place, NULL);

      if (body->place & WEFT_JSON_SYSTEM_PLACE)
        {
          *record = *body->kernel;
          record->place = body->place;
          continue;
        }

      record->type = &self->types[body->program.phase];
      record->kind = WEFT_RECORD_PROGRAM;
      record->program = body->program;
      move_to_named_track (&record->program);
      if (body->program.phase == WEFT_PHASE_COUNTER)
        weft_batch_add_samples (batch);
      else if (body->bind_id != 0)
        weft_batch_add_flow (batch, body->bind_phase, body->bind_id);
    }
}

static void
explain_empty (WeftReader *reader, GError **error)
{
  weft_fail (error, WEFT_ERROR_UNUSABLE, "%s",
             ((WeftJsonReader *) reader)->scan.has_events
                 ? _ ("This JSON has no event with a known “ph” and a time")
                 : _ ("This JSON is not a trace: it has no “traceEvents”"));
}

static void
list_members (WeftText object, gboolean is_args, const WeftFieldVisitor *visitor)
{
  g_autoptr (GString) name = g_string_new (NULL), buffer = g_string_new (NULL);
  WeftText key, value;

  while (weft_json_take_member (&object, &key, &value))
    if (!is_args && weft_text_is (key, "args") && weft_text_has_prefix (value, "{"))
      list_members (value, TRUE, visitor);
    else
      {
        weft_json_unescape (&key, FALSE, g_string_assign (name, is_args ? "args." : ""));
        weft_field_visitor_give_printed (weft_text_of_string (name),
                                         weft_json_get_text (value, buffer), (gpointer) visitor);
      }
}

static gboolean
read_again (WeftEventSource *source, const WeftEvent *event, const WeftEventRequest *request,
            GError **error)
{
  WeftJsonReader *self = (WeftJsonReader *) source;
  g_autoptr (GString) compact = g_string_new (NULL);
  g_autofree char *window = NULL;
  const char *end = NULL;

  if (event->place & WEFT_JSON_SYSTEM_PLACE)
    return self->system->source.read (
        &self->system->source, &(WeftEvent){ event->time, event->place - WEFT_JSON_SYSTEM_PLACE },
        request, error);

  for (gsize size = FIRST_WINDOW; end == NULL; size *= 4)
    {
      gssize n = weft_byte_source_read_again (self->store, event->place,
                                              window = g_realloc (window, size), size, error);

      if (n < 0)
        return FALSE;
      if ((end = weft_json_skip_value (window, window + n)) == NULL
          && (n < (gssize) size || size > LARGEST_WINDOW))
        return weft_fail (error, WEFT_ERROR_CHANGED,
                          _ ("The file has changed since it was opened"));
    }

  weft_json_append_compact (compact, weft_text_between (window, end));
  if (request->text != NULL)
    g_string_append_len (request->text, compact->str, (gssize) compact->len);
  if (request->fields != NULL)
    list_members (weft_text_of_string (compact), FALSE, request->fields);
  return TRUE;
}

static void
reader_close (WeftReader *reader)
{
  WeftJsonReader *self = (WeftJsonReader *) reader;

  weft_staging_clear (&self->staging, FALSE);
  g_clear_pointer (&self->scan.block, g_byte_array_unref);
  g_clear_pointer (&self->writers, weft_writers_free);
  g_clear_pointer (&self->spaced_names, g_hash_table_unref);
}

static void
reader_free (WeftEventSource *source)
{
  WeftJsonReader *self = (WeftJsonReader *) source;

  reader_close (&self->parent);
  if (self->system != NULL)
    self->system->source.free (&self->system->source);
  weft_batch_clear (&self->system_batch);
  weft_string_set_free (self->strings);
  weft_byte_source_unref (self->store);
  g_string_free (self->buffer, TRUE);
  g_free (self);
}

static WeftReader *
reader_open (const WeftInput *input, const WeftReadOptions *options, GError **error)
{
  g_autofree WeftJsonReader *self = g_new0 (WeftJsonReader, 1);

  if (!weft_staging_init (&self->staging, options, error))
    return NULL;

  self->parent = (WeftReader){ { read_again, reader_free }, &weft_json_format };
  self->store = weft_byte_source_ref (input->store);
  self->staging.cancellable = weft_byte_source_get_cancellable (input->store);
  self->spaced_names = g_hash_table_new (NULL, NULL);
  self->options.batch_size = options->batch_size;
  self->strings = weft_string_set_new ();
  self->writers = weft_writers_new (sizeof (WeftJsonWriter));
  self->scan.block = g_byte_array_new ();

  self->buffer = g_string_new (NULL);
  weft_batch_init (&self->system_batch);
  for (WeftPhase phase = 0; phase < WEFT_N_PHASES; phase++)
    self->types[phase].name = weft_phase_names[phase];
  return (WeftReader *) g_steal_pointer (&self);
}

const WeftFormat weft_json_format = {
  .name = "chrome-json",
  .is_text = TRUE,
  .recognize = recognize,
  .open = reader_open,
  .claim = claim,
  .parse = parse,
  .close = reader_close,
  .explain_empty = explain_empty,
};
