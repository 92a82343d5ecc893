/* SPDX-License-Identifier: MIT */

#include "import/dtrace/weft-dtrace-format.h"

#include "base/weft-error.h"
#include "import/dtrace/weft-dtrace-names.h"
#include "import/dtrace/weft-dtrace-records.h"
#include "import/dtrace/weft-dtrace-rereader.h"

#include "model/weft-stack.h"
#include <glib/gi18n.h>

#define BLOCK_SIZE ((gsize) 256 << 10)
#define LONGEST_LINE ((gsize) 8 << 20)
#define STATS_HEADING "-=STATS=-"
#define FETCHED_AHEAD 8

/* The body of an event. Its text follows, less the time. That of a stack has its frames too, and
 * each of its lines has an end. */
typedef struct
{
  guint64 place;
  guint32 number;
  guint32 length;
} Line;

typedef struct
{
  WeftReader parent;
  WeftByteSource *store;
  WeftStaging staging;
  WeftStringSet *strings;
  WeftRecordType *types; /* by layout; those of one kind share the first */

  /* For scanning */
  GByteArray *block;
  guint64 offset;
  guint32 n_lines;
  GString *stack; /* the text of the stack that is being read, if it is not empty */
  Line stack_line;
  gint64 stack_time;
  gboolean in_long_line;
  GHashTable *statistics; /* the module and function of each row so far; NULL before the heading */

  /* For settling */
  WeftDtraceNames *names;
} DtraceReader;

static gboolean
recognize (WeftText head)
{
  weft_text_take (&head, WEFT_UTF8_MARK);
  while (head.length > 0)
    {
      WeftText text = weft_dtrace_take_line (&head);
      WeftDtraceLine line;

      if (weft_dtrace_line_parse (text, &line) == WEFT_DTRACE_LINE_READ)
        return TRUE;
    }
  return FALSE;
}

static void
report (WeftBatch *batch, WeftProblemKind kind, guint32 line, const char *detail)
{
  weft_batch_add_problem (batch, (WeftProblem){ kind, WEFT_WHERE_LINE, line, .detail = detail });
}

/* "  module   function with spaces   4096" */
static gboolean
take_statistic (DtraceReader *self, WeftBatch *batch, WeftText text)
{
  WeftText module = weft_text_split (&text, ' ');
  const char *space = text.length > 0 ? memrchr (text.data, ' ', text.length) : NULL;
  gint64 mean = space != NULL
                    ? weft_text_to_number (weft_text_between (space + 1, weft_text_end (text)))
                    : WEFT_UNKNOWN;
  WeftText function = space != NULL ? weft_text_trim (weft_text_between (text.data, space)) : text;
  char *key;

  if (mean < 0 || function.length == 0 || memchr (text.data, '\t', text.length) != NULL
      || memchr (module.data, '\t', module.length) != NULL)
    return FALSE;

  key = g_strdup_printf ("%.*s %.*s", (int) module.length, module.data, (int) function.length,
                         function.data);
  if (!g_hash_table_add (self->statistics, key))
    return FALSE;
  g_array_append_vals (batch->call_means,
                       &(WeftListedCall){ weft_staging_keep (&self->staging, module),
                                          weft_staging_keep (&self->staging, function), mean },
                       1);
  return TRUE;
}

static inline void
stage (DtraceReader *self, gint64 time, Line line, WeftText text)
{
  Line *body = weft_staging_add_body (&self->staging, time, sizeof line + text.length);

  line.length = (guint32) text.length;
  *body = line;
  memcpy (body + 1, text.data, text.length);
}

static void
add_to_stack (DtraceReader *self, WeftText line)
{
  g_string_append_c (g_string_append_len (self->stack, line.data, (gssize) line.length), '\n');
}

static void
end_stack (gpointer reader, WeftBatch *batch)
{
  DtraceReader *self = reader;

  if (self->stack->len > 0)
    stage (self, self->stack_time, self->stack_line, weft_text_of_string (self->stack));
  g_string_truncate (self->stack, 0);
}

static gboolean
take_other_line (DtraceReader *self, WeftBatch *batch, WeftText text)
{
  WeftText trimmed = weft_text_trim (text);

  if (self->stack->len > 0 && self->stack->len < LONGEST_LINE && trimmed.length > 0
      && text.data[0] == ' ')
    {
      add_to_stack (self, trimmed);
      return TRUE;
    }

  end_stack (self, batch);
  if (trimmed.length == 0)
    return TRUE;
  if (self->statistics != NULL)
    return take_statistic (self, batch, trimmed);
  if (weft_text_is (trimmed, STATS_HEADING))
    self->statistics = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self->statistics != NULL;
}

static inline void
take_line (DtraceReader *self, WeftBatch *batch, WeftText text, guint64 place)
{
  WeftText rest = text;
  gint64 time = self->statistics == NULL ? weft_dtrace_take_time (&rest) : WEFT_UNKNOWN;

  self->n_lines++;
  if (time == WEFT_UNKNOWN)
    {
      if (!take_other_line (self, batch, text))
        report (batch, WEFT_PROBLEM_UNREADABLE_LINE, self->n_lines, NULL);
      return;
    }

  if (G_UNLIKELY (self->stack->len > 0))
    end_stack (self, batch);
  if (text.data[text.length - 1] == ':'
      && (weft_text_find (text, "stack\t") != NULL || weft_text_has_prefix (rest, "cpu-clock\t")))
    {
      self->stack_line = (Line){ place, self->n_lines };
      self->stack_time = time;
      add_to_stack (self, rest);
    }
  else
    stage (self, time, (Line){ place, self->n_lines }, rest);
}

/* The whole lines from the reader's offset on, or else all that could be read. */
static gboolean
read_block (DtraceReader *self, WeftText *block, GError **error)
{
  for (gsize size = BLOCK_SIZE;; size *= 2)
    {
      gssize n = weft_byte_source_read (self->store, self->offset,
                                        g_byte_array_set_size (self->block, (guint) size)->data,
                                        size, error);
      const char *start = (const char *) self->block->data,
                 *last = n > 0 ? memrchr (start, '\n', (gsize) n) : NULL;

      *block = last != NULL ? weft_text_between (start, last + 1) : (WeftText){ start, MAX (n, 0) };
      if (last != NULL || n < (gssize) size || size >= LONGEST_LINE)
        return n > 0;
    }
}

static gboolean
scan (gpointer reader, WeftBatch *batch, GError **error)
{
  DtraceReader *self = reader;
  WeftText block, rest;

  if (!read_block (self, &block, error))
    return FALSE;

  rest = block;
  if (self->offset == 0)
    weft_text_take (&rest, WEFT_UTF8_MARK);
  if (self->in_long_line)
    weft_dtrace_take_line (&rest);

  self->in_long_line = !weft_text_has_suffix (block, "\n");
  if (self->in_long_line && weft_text_trim (rest).length > 0)
    report (batch, block.length >= LONGEST_LINE ? WEFT_PROBLEM_LIMIT : WEFT_PROBLEM_UNREADABLE_LINE,
            ++self->n_lines, block.length >= LONGEST_LINE ? _ ("a line is too long") : NULL);

  while (rest.length > 0 && !self->in_long_line)
    {
      guint64 place = self->offset + (guint64) (rest.data - block.data);

      take_line (self, batch, weft_dtrace_take_line (&rest), place);
    }
  self->offset += block.length;
  batch->progress = weft_byte_source_get_progress (self->store);
  return TRUE;
}

static gboolean
claim (WeftReader *reader, WeftBatch *batch, GError **error)
{
  return weft_staging_claim (&((DtraceReader *) reader)->staging,
                             &(WeftStagingFuncs){ scan, end_stack }, reader, batch, error);
}

static WeftRecordType *
get_type (const DtraceReader *self, const WeftDtraceLayout *layout)
{
  while (layout > weft_dtrace_layouts && layout->role == WEFT_DTRACE_GPU
         && weft_text_equal (layout[-1].kind, layout->kind))
    layout--;
  return &self->types[layout - weft_dtrace_layouts];
}

static void
give_frames (WeftBatch *batch, WeftDtraceRole role, WeftText lines)
{
  WeftRecord *record = &batch->records[batch->n_records - 1];
  WeftStagedPart *part = batch->scratch;
  GString *list = g_string_truncate (part->buffer, 0);

  if (role == WEFT_DTRACE_SAMPLE)
    weft_dtrace_list_sampled_frames (list, lines);
  for (WeftStackKind kind = 0; kind < WEFT_N_STACK_KINDS; kind++)
    while (lines.length > 0 && g_str_equal (record->type->name, weft_stack_kind_get_name (kind)))
      {
        weft_dtrace_append_frame (weft_frame_list_begin_frame (list, kind),
                                  weft_text_split (&lines, '\n'));
        g_string_append_c (list, '\n');
      }

  record->frames =
      (WeftText){ g_string_chunk_insert_len (part->texts, list->str, (gssize) list->len),
                  list->len };
  record->has_frames = TRUE;
}

static void
parse (WeftReader *reader, WeftBatch *batch)
{
  DtraceReader *self = (DtraceReader *) reader;
  const WeftStagedPart *part = weft_staging_begin_parse (&self->staging, batch);
  WeftDtraceTranslator translator = { batch, self->strings };

  for (gsize i = 0; i < part->n_events; i++)
    {
      const Line *body = weft_staging_get_body (&self->staging, &part->events[i]);
      gsize n_before = batch->n_records;
      WeftText text = { (const char *) (body + 1), body->length }, frames = { 0 };
      WeftDtraceVerdict verdict;
      WeftDtraceLine line;

      if (G_UNLIKELY (weft_text_has_suffix (text, "\n")))
        {
          frames = text;
          text = weft_text_split (&frames, '\n');
        }
      verdict = weft_dtrace_line_parse_rest (text, &line);

      if (i + FETCHED_AHEAD < part->n_events)
        {
          const char *later =
              weft_staging_get_body (&self->staging, &part->events[i + FETCHED_AHEAD]);

          __builtin_prefetch (later);
          __builtin_prefetch (later + WEFT_CACHE_LINE);
        }

      if (verdict != WEFT_DTRACE_LINE_READ)
        {
          report (batch,
                  verdict == WEFT_DTRACE_LINE_BAD ? WEFT_PROBLEM_UNREADABLE_LINE
                                                  : WEFT_PROBLEM_UNKNOWN_RECORD,
                  body->number, NULL);
          continue;
        }

      weft_batch_add_record (batch, part->events[i].time, body->place, get_type (self, line.layout))
          ->line = body->number;
      if (weft_dtrace_role_has_frames (line.layout->role))
        give_frames (batch, line.layout->role, frames);
      if (!weft_dtrace_translate (&translator, &line))
        {
          batch->n_records = n_before;
          report (batch, WEFT_PROBLEM_LIMIT, body->number,
                  _ ("an id or a CPU’s number is too large"));
        }
    }
}

static void
settle (WeftReader *reader, WeftBatch *batch)
{
  DtraceReader *self = (DtraceReader *) reader;

  for (gsize i = 0; i < batch->n_records; i++)
    weft_dtrace_names_learn (self->names, &batch->records[i]);
  if (((const WeftStagedPart *) batch->scratch)->is_last)
    weft_dtrace_names_list (self->names, batch);
}

static void
explain_empty (WeftReader *reader, GError **error)
{
  weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("No line of this DTrace log is a whole record"));
}

static gboolean
read_again (WeftEventSource *source, const WeftEvent *event, const WeftEventRequest *request,
            GError **error)
{
  return weft_dtrace_read_again (((DtraceReader *) source)->store, event->place, request, error);
}

static void
reader_close (WeftReader *reader)
{
  DtraceReader *self = (DtraceReader *) reader;

  weft_staging_clear (&self->staging, FALSE);
  g_clear_pointer (&self->block, g_byte_array_unref);
  g_clear_pointer (&self->statistics, g_hash_table_unref);
  g_clear_pointer (&self->names, weft_dtrace_names_free);
}

static void
reader_free (WeftEventSource *source)
{
  DtraceReader *self = (DtraceReader *) source;

  reader_close (&self->parent);
  weft_byte_source_unref (self->store);
  weft_string_set_free (self->strings);
  g_free (self->types);
  g_string_free (self->stack, TRUE);
  g_free (self);
}

static WeftReader *
reader_open (const WeftInput *input, const WeftReadOptions *options, GError **error)
{
  DtraceReader self = { { { read_again, reader_free }, &weft_dtrace_format } };

  if (!weft_staging_init (&self.staging, options, error))
    return NULL;

  self.store = weft_byte_source_ref (input->store);
  self.staging.cancellable = weft_byte_source_get_cancellable (input->store);
  self.strings = weft_string_set_new ();
  self.block = g_byte_array_new ();
  self.stack = g_string_new (NULL);
  self.names = weft_dtrace_names_new ();
  self.types = g_new0 (WeftRecordType, weft_dtrace_n_layouts);
  for (guint i = 0; i < weft_dtrace_n_layouts; i++)
    self.types[i].name = weft_dtrace_layouts[i].kind.data;
  return g_memdup2 (&self, sizeof self);
}

const WeftFormat weft_dtrace_format = {
  .name = "dtrace",
  .traits = WEFT_TRAIT_HIGH_PRIORITY_IS_URGENT | WEFT_TRAIT_NO_END_STATES
            | WEFT_TRAIT_NUMBERED_LINES | WEFT_TRAIT_FOREIGN_KERNEL,
  .is_text = TRUE,
  .rereads_at_once = TRUE,
  .recognize = recognize,
  .open = reader_open,
  .claim = claim,
  .parse = parse,
  .settle = settle,
  .close = reader_close,
  .explain_empty = explain_empty,
};
