/* SPDX-License-Identifier: MIT */

#include "import/text/weft-text-format.h"

#include "base/weft-error.h"
#include "import/input/weft-text-converter.h"
#include "import/text/weft-chunk.h"
#include "import/text/weft-refusal.h"
#include "import/text/weft-systrace-page.h"
#include "import/text/weft-text-rereader.h"

#include <glib/gi18n.h>

/* With its records, a chunk of this size stays in a core's cache. */
#define CHUNK_SIZE ((gsize) 128 << 10)

typedef struct
{
  WeftReader parent;
  WeftByteSource *store;
  GBytes *head;
  WeftEventNames *types;
  WeftTextRereader *rereader;
  char newline;
  gsize chunk_size;

  /* For claiming */
  guint64 first_offset;
  guint64 offset;

  /* For settling */
  guint64 n_lines;
  gboolean has_header;
  gboolean has_overwritten;
  gboolean *noticed; /* for each CPU: a notice named it in its pending loss */
  guint switch_instance;
  guint main_file;               /* the instance of the merged file that the history is of, or 0 */
  guint32 *lost;                 /* before each CPU's next event; NULL until there is a loss */
  WeftFuncgraphWriters *writers; /* NULL until a line lacks its task */
} TextReader;

static char
find_newline (WeftText head)
{
  return weft_text_find (head, "\n") == NULL && weft_text_find (head, "\r") != NULL ? '\r' : '\n';
}

static gboolean
find_first_event (WeftText head, WeftEventLine *line)
{
  char newline = find_newline (head);

  while (head.length > 0)
    if (weft_event_line_parse (weft_line_take (&head, newline), line))
      return TRUE;
  return FALSE;
}

static gboolean
recognize (WeftText head)
{
  WeftEventLine line;

  return weft_systrace_page_recognize (head) || find_first_event (head, &line);
}

/* Text copied from a web page or an email has no-break spaces between its columns. */
static gboolean
has_no_break_spaces (WeftText head)
{
  char newline = find_newline (head);

  while (head.length > 0)
    {
      WeftText line = weft_text_split (&head, newline);
      const char *space = weft_text_find (line, WEFT_NO_BREAK_SPACE);

      /* Look only before the colon that ends the time, since a mark's text may contain them. */
      if (space != NULL && weft_text_find (weft_text_between (line.data, space), ": ") == NULL)
        return TRUE;
    }
  return FALSE;
}

static WeftByteSource *
prepare (WeftByteSource *store, GError **error)
{
  g_autoptr (GBytes) head = weft_byte_source_read_head (store, error);

  if (head == NULL)
    return NULL;
  if (weft_systrace_page_recognize (weft_text_of_bytes (head)))
    return weft_systrace_page_open (store, error);
  return has_no_break_spaces (weft_text_of_bytes (head))
             ? weft_byte_source_replace_no_break_spaces (store, error)
             : weft_byte_source_ref (store);
}

/* Cuts before an event, so that the lines that continue one are never parted from it. */
static gboolean
claim (WeftReader *reader, WeftBatch *batch, GError **error)
{
  TextReader *self = (TextReader *) reader;
  WeftChunk *chunk;

  if (batch->scratch == NULL)
    {
      batch->scratch = weft_chunk_new ();
      batch->scratch_free = (GDestroyNotify) weft_chunk_free;
    }
  chunk = batch->scratch;

  for (gsize size = self->chunk_size;; size *= 2)
    {
      const char *last_line_end;
      gssize n;

      g_byte_array_set_size (chunk->buffer, (guint) size);
      n = weft_byte_source_read (self->store, self->offset, chunk->buffer->data, size, error);
      if (n <= 0)
        return FALSE;

      chunk->text = (WeftText){ (const char *) chunk->buffer->data, (gsize) n };
      chunk->following = (gsize) n < size ? (WeftText){ 0 }
                                          : weft_chunk_find_last_event (chunk->text, self->newline);
      if ((gsize) n < size || chunk->following.data != NULL)
        break;
      if (size < WEFT_MAX_STRETCH)
        continue;

      /* Inside a trace, a long run without events is skipped as junk. At the start it ends the
       * search. */
      if (self->offset == self->first_offset && !recognize (chunk->text))
        return !weft_refuse_other_format (weft_text_of_bytes (self->head), error)
               && weft_fail (error, WEFT_ERROR_LIMIT,
                             _ ("There is no trace event in its first %d MiB"),
                             WEFT_MAX_STRETCH_MIB);
      last_line_end = memrchr (chunk->text.data + size / 2, self->newline, size / 2);
      chunk->following =
          (WeftText){ last_line_end != NULL ? last_line_end + 1 : weft_text_end (chunk->text), 0 };
      break;
    }

  if (chunk->following.data != NULL)
    chunk->text = weft_text_between (chunk->text.data, chunk->following.data);
  chunk->offset = self->offset;
  chunk->newline = self->newline;
  chunk->starts_file = self->offset == self->first_offset;
  self->offset += chunk->text.length;
  batch->progress = weft_byte_source_get_progress (self->store);
  return TRUE;
}

static void
parse (WeftReader *reader, WeftBatch *batch)
{
  weft_chunk_parse (batch->scratch, ((TextReader *) reader)->types, batch);
}

static void
remember_loss (TextReader *self, const WeftTextLoss *loss)
{
  if (self->lost == NULL)
    {
      self->lost = g_new0 (guint32, WEFT_MAX_CPUS);
      self->noticed = g_new0 (gboolean, WEFT_MAX_CPUS);
    }
  if (loss->cpu != WEFT_NO_CPU)
    self->noticed[loss->cpu] = TRUE;

  if (loss->cpu == WEFT_NO_CPU)
    for (guint cpu = 0; cpu < WEFT_MAX_CPUS; cpu++)
      self->lost[cpu] = loss->events;
  else
    self->lost[loss->cpu] = weft_add_lost (self->lost[loss->cpu], loss->events);
}

/* A notice does not say which instance it is about, so it is taken for the one with the switches.
 */
static void
attach_loss (TextReader *self, WeftRecord *record)
{
  if (record->kind == WEFT_RECORD_SWITCH)
    self->switch_instance = self->main_file != 0 ? self->main_file : record->instance;
  if (record->instance != self->switch_instance || record->cpu == WEFT_NO_CPU
      || record->kind == WEFT_RECORD_SAMPLE)
    return;

  record->lost = MAX (record->lost, self->lost[record->cpu]);
  self->lost[record->cpu] = 0;
  self->noticed[record->cpu] = FALSE;
}

/* A notice has no time of its own: it belongs to the next event of its CPU, in whatever chunk. */
static void
attach_losses (TextReader *self, WeftBatch *batch, const GArray *losses)
{
  guint next = 0;

  for (gsize i = 0; i <= batch->n_records; i++)
    {
      for (; next < losses->len && g_array_index (losses, WeftTextLoss, next).index == i; next++)
        remember_loss (self, &g_array_index (losses, WeftTextLoss, next));

      if (i < batch->n_records && self->lost != NULL)
        attach_loss (self, &batch->records[i]);
    }
}

/* A host and its guest each have their own CPUs and tids, so one history cannot hold both. It is of
 * the first file that has a switch. The events of the others get no CPU and no thread. */
static void
detach_other_files (TextReader *self, WeftBatch *batch, guint64 files)
{
  WeftRecord *end = batch->records + batch->n_records;
  WeftProblem problem = { WEFT_PROBLEM_OTHER_MACHINE };

  for (WeftRecord *record = batch->records; self->main_file == 0 && record < end; record++)
    if (record->kind == WEFT_RECORD_SWITCH && files >> record->instance & 1)
      self->main_file = record->instance;

  for (WeftRecord *record = batch->records; self->main_file != 0 && record < end; record++)
    if (record->instance != self->main_file && files >> record->instance & 1)
      {
        if (problem.count++ == 0)
          problem = (WeftProblem){ problem.kind, WEFT_WHERE_TIME, record->time, 1,
                                   .detail = weft_event_names_get_instance (self->types,
                                                                            record->instance) };
        record->kind = WEFT_RECORD_OTHER;
        record->cpu = WEFT_NO_CPU;
        record->tid = -1;
        record->has_frames = FALSE;
      }
  if (problem.count > 0)
    weft_batch_add_problem (batch, problem);
}

static void
settle (WeftReader *reader, WeftBatch *batch)
{
  TextReader *self = (TextReader *) reader;
  const WeftChunk *chunk = batch->scratch;
  guint kept = 0;

  for (guint i = 0; i < batch->problems->len; i++)
    {
      WeftProblem problem = g_array_index (batch->problems, WeftProblem, i);

      /* The header and each CPU's notice all tell of the same wrap. */
      if (problem.kind == WEFT_PROBLEM_OVERWRITTEN && self->has_overwritten)
        continue;
      self->has_overwritten |= problem.kind == WEFT_PROBLEM_OVERWRITTEN;
      problem.position += (gint64) self->n_lines;
      g_array_index (batch->problems, WeftProblem, kept++) = problem;
    }
  g_array_set_size (batch->problems, kept);

  if (chunk->lacks_tasks && self->writers == NULL)
    self->writers = weft_funcgraph_writers_new ();
  if (self->writers != NULL)
    weft_funcgraph_writers_settle (self->writers, batch, chunk->handovers);
  if (self->lost != NULL || chunk->losses->len > 0)
    attach_losses (self, batch, chunk->losses);
  if (weft_event_names_get_files (self->types) != 0)
    detach_other_files (self, batch, weft_event_names_get_files (self->types));
  for (guint cpu = 0; self->lost != NULL && chunk->following.data == NULL && cpu < WEFT_MAX_CPUS;
       cpu++)
    if (self->noticed[cpu])
      weft_batch_lose_tail (batch, cpu, self->switch_instance);
  self->n_lines += chunk->n_lines;
  self->has_header |= chunk->has_header;
}

static void
explain_empty (WeftReader *reader, GError **error)
{
  TextReader *self = (TextReader *) reader;

  weft_refuse_text (weft_text_of_bytes (self->head), self->has_header, error);
}

static gboolean
read_again (WeftEventSource *source, const WeftEvent *event, const WeftEventRequest *request,
            GError **error)
{
  return weft_text_rereader_read (((TextReader *) source)->rereader, event->place, request, error);
}

static void
reader_free (WeftEventSource *source)
{
  TextReader *self = (TextReader *) source;

  weft_text_rereader_free (self->rereader);
  weft_byte_source_unref (self->store);
  g_bytes_unref (self->head);
  weft_event_names_free (self->types);
  g_free (self->lost);
  g_free (self->noticed);
  g_clear_pointer (&self->writers, weft_funcgraph_writers_free);
  g_free (self);
}

static WeftReader *
reader_open (const WeftInput *input, const WeftReadOptions *options, GError **error)
{
  GBytes *head = weft_byte_source_read_head (input->store, error);
  WeftEventLine first;
  TextReader *self;

  if (head == NULL)
    return NULL;

  self = g_new0 (TextReader, 1);
  self->parent = (WeftReader){ { read_again, reader_free }, &weft_text_format };
  self->store = weft_byte_source_ref (input->store);
  self->head = head;
  self->types = weft_event_names_new ();
  self->newline = find_newline (weft_text_of_bytes (head));
  self->rereader = weft_text_rereader_new (self->store, self->types, self->newline);
  self->chunk_size = options->batch_size > 0 ? options->batch_size : CHUNK_SIZE;
  self->offset = self->first_offset =
      weft_text_has_prefix (weft_text_of_bytes (head), WEFT_UTF8_MARK) ? strlen (WEFT_UTF8_MARK)
                                                                       : 0;
  if (find_first_event (weft_text_of_bytes (head), &first) && first.tid == WEFT_FUNCGRAPH_NO_TASK)
    weft_funcgraph_writers_find_first (self->writers = weft_funcgraph_writers_new (), self->store,
                                       self->newline);
  return &self->parent;
}

const WeftFormat weft_text_format = {
  .name = "ftrace-text",
  .is_text = TRUE,
  .rereads_at_once = TRUE,
  .recognize = recognize,
  .prepare = prepare,
  .open = reader_open,
  .claim = claim,
  .parse = parse,
  .settle = settle,
  .explain_empty = explain_empty,
};
