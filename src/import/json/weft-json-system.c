/* SPDX-License-Identifier: MIT */

/* `systemTraceEvents`: a whole ftrace text in one string. The text format reads it, and its records
 * are sorted in among the others. */

#include "import/common/weft-chrome-phases.h"
#include "import/json/weft-json-private.h"
#include "import/text/weft-text-format.h"

#include <glib/gi18n.h>
#include <math.h>

#define INPUT_SIZE ((gsize) 64 << 10)

typedef struct
{
  WeftByteSource *source; /* outlives this, as the parent of its store */
  guint64 offset;
  gboolean at_end;
  GString *text;
  char input[INPUT_SIZE];
} Unescaper;

static gssize
fill (gpointer data, char *buffer, gsize size, GError **error)
{
  Unescaper *self = data;
  gsize wanted = MIN (size / 2, INPUT_SIZE);
  gssize n = self->at_end
                 ? 0
                 : weft_byte_source_read (self->source, self->offset, self->input, wanted, error);
  WeftText rest = { self->input, MAX (n, 0) };

  if (n <= 0)
    return n;

  weft_json_unescape (&rest, (gsize) n == wanted, g_string_truncate (self->text, 0));
  self->offset += (guint64) (rest.data - self->input);
  self->at_end = weft_text_has_prefix (rest, "\"");
  memcpy (buffer, self->text->str, self->text->len);
  return (gssize) self->text->len;
}

static void
unescaper_free (gpointer data)
{
  g_string_free (((Unescaper *) data)->text, TRUE);
  g_free (data);
}

/* FALSE also if there is nothing to read. */
static gboolean
open_text (WeftJsonReader *self, WeftBatch *batch, GError **error)
{
  Unescaper *unescaper = g_new0 (Unescaper, 1);
  g_autoptr (WeftByteSource) store = NULL;
  g_autoptr (GBytes) bytes = NULL;
  WeftText head;

  unescaper->source = self->store;
  unescaper->offset = self->scan.system_offset;
  unescaper->text = g_string_new (NULL);
  if ((store = weft_byte_source_derive (self->store, fill, unescaper, unescaper_free, error))
          == NULL
      || (bytes = weft_byte_source_read_head (store, error)) == NULL)
    return FALSE;

  head = weft_text_trim (weft_text_of_bytes (bytes));
  if (weft_text_format.recognize (head) || weft_text_has_prefix (head, "# tracer:"))
    return (self->system = weft_text_format.open (&(WeftInput){ store }, &self->options, error))
           != NULL;

  if (head.length > 0)
    weft_batch_add_problem (batch,
                            (WeftProblem){ WEFT_PROBLEM_SKIPPED_PART,
                                           .detail = _ ("systemTraceEvents is not ftrace text") });
  return FALSE;
}

static void
stage (WeftJsonReader *self, const WeftRecord *record)
{
  WeftJsonBody *body = weft_staging_add_body (
      &self->staging, record->time, offsetof (WeftJsonBody, kernel) + sizeof body->kernel);

  body->place = record->place | WEFT_JSON_SYSTEM_PLACE;
  body->kernel = weft_record_copy_into (
      record,
      weft_arena_at (&self->staging.bodies,
                     weft_arena_alloc (&self->staging.bodies, weft_record_measure (record))));
}

static void
take_parent_time_cb (const WeftField *field, gpointer seconds)
{
  if (weft_text_is (field->name, "parent_ts"))
    *(WeftNumber *) seconds = field->number;
}

/* "trace_event_clock_sync: parent_ts=9.000150" gives that line's time on the JSON's clock, and 0
 * says that the clocks are one. */
static void
take_clock_sync (WeftJsonReader *self, const WeftRecord *record)
{
  WeftNumber seconds = { WEFT_NUMBER_NONE };

  self->system->source.read (
      &self->system->source, &(WeftEvent){ record->time, record->place },
      &(WeftEventRequest){ .fields = &(WeftFieldVisitor){ take_parent_time_cb, .data = &seconds } },
      NULL);
  if (seconds.type == WEFT_NUMBER_NONE || seconds.real < 0
      || seconds.real >= (double) WEFT_TIME_MAX / WEFT_SECOND - 1)
    return;

  self->scan.is_synchronized = TRUE;
  if (seconds.real > 0)
    self->scan.system_lead = record->time - llround (seconds.real * WEFT_SECOND);
}

gboolean
weft_json_reader_scan_system (WeftJsonReader *self, WeftBatch *batch, GError **error)
{
  WeftBatch *inner = &self->system_batch;

  weft_batch_reset (inner);
  if (self->scan.system_offset == 0 || (self->system == NULL && !open_text (self, batch, error))
      || !weft_text_format.claim (self->system, inner, error))
    return FALSE;

  weft_text_format.parse (self->system, inner);
  weft_text_format.settle (self->system, inner);
  for (gsize i = 0; i < inner->n_records; i++)
    {
      if (inner->records[i].kind == WEFT_RECORD_OTHER && !self->scan.is_synchronized
          && g_str_equal (inner->records[i].type->name, WEFT_CLOCK_SYNC_EVENT))
        take_clock_sync (self, &inner->records[i]);
      weft_json_reader_restore (self, batch, &inner->records[i]);
      stage (self, &inner->records[i]);
    }

  for (guint i = 0; i < inner->tasks->len; i++)
    g_array_index (inner->tasks, WeftListedThread, i).name =
        weft_staging_keep (&self->staging, g_array_index (inner->tasks, WeftListedThread, i).name);
  g_array_append_vals (batch->tasks, inner->tasks->data, inner->tasks->len);
  g_array_append_vals (batch->problems, inner->problems->data, inner->problems->len);
  g_array_append_vals (batch->lost_tails, inner->lost_tails->data, inner->lost_tails->len);
  batch->n_cpus = inner->n_cpus;
  batch->progress = inner->progress < 0 ? -1 : MIN (1 - self->scan.system_end + inner->progress, 1);
  return TRUE;
}
