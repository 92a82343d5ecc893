/* SPDX-License-Identifier: MIT */

#include "import/text/weft-chunk.h"

#include "import/common/weft-printed-frames.h"
#include "import/text/weft-funcgraph-call.h"
#include "model/weft-state.h"

#include <glib/gi18n.h>

/* A switch has two names, and each may hold a few line ends. */
#define MAX_JOINED_LINES 4

typedef struct
{
  WeftChunk *chunk;
  WeftEventNames *types;
  WeftBatch *batch;
  WeftText rest;
  gboolean in_banner;
  gboolean in_free_text;
  gboolean in_stack;
  gboolean in_dropped_event; /* whose frames are dropped too */
} Parser;

WeftChunk *
weft_chunk_new (void)
{
  WeftChunk *self = g_new0 (WeftChunk, 1);

  self->losses = g_array_new (FALSE, FALSE, sizeof (WeftTextLoss));
  self->handovers = g_array_new (FALSE, FALSE, sizeof (WeftPlacedHandover));
  self->buffer = g_byte_array_new ();
  return self;
}

void
weft_chunk_free (WeftChunk *self)
{
  g_array_unref (self->losses);
  g_array_unref (self->handovers);
  g_byte_array_unref (self->buffer);
  if (self->frames != NULL)
    g_string_free (self->frames, TRUE);
  g_free (self);
}

static void
report (Parser *self, WeftProblemKind kind, gint64 events, const char *detail)
{
  weft_batch_add_problem (self->batch,
                          (WeftProblem){ kind, WEFT_WHERE_LINE, (gint64) self->chunk->n_lines, 1,
                                         (guint64) events, detail });
}

static void
add_loss (Parser *self, gint64 cpu, gint64 events)
{
  WeftTextLoss loss = { self->batch->n_records, (guint) cpu, weft_add_lost (0, (guint64) events) };

  if (cpu < WEFT_MAX_CPUS || cpu == WEFT_NO_CPU)
    g_array_append_val (self->chunk->losses, loss);
}

static gboolean
is_unfinished (const Parser *self)
{
  return self->rest.length == 0 && self->chunk->following.data == NULL
         && weft_text_end (self->chunk->text)[-1] != self->chunk->newline;
}

/* A name with a line end in it splits the task column: `text` is then its first part, and the
 * two parts together have the column's width. */
static gboolean
starts_split_name (WeftText text, WeftText next)
{
  WeftEventLine line;

  return text.length < WEFT_COMM_SIZE && weft_event_line_parse (next, &line)
         && line.comm.data != NULL
         && text.length + 1 + (gsize) (weft_text_end (line.comm) - next.data) == WEFT_COMM_SIZE;
}

/* Joins following lines to a payload that is broken by a line end in a name. Returns how many. */
static guint
join_lines (const WeftShapes *shapes, WeftText *payload, WeftText *rest, char newline,
            WeftRecord *record)
{
  WeftText ahead = *rest;
  WeftEventLine unused;

  for (guint n = 1; n <= MAX_JOINED_LINES && ahead.length > 0; n++)
    {
      WeftText next = weft_line_take (&ahead, newline);
      WeftText joined = weft_text_between (payload->data, weft_text_end (next));

      if (weft_event_line_parse (next, &unused))
        break;
      if (weft_shapes_match (shapes, joined, record))
        {
          *payload = joined;
          *rest = ahead;
          return n;
        }
    }
  return 0;
}

/* FALSE if the event is to be dropped. */
static gboolean
read_nonstandard_fields (Parser *self, const WeftNamedType *type, WeftText payload,
                         WeftRecord *record)
{
  guint joined = join_lines (type->shapes, &payload, &self->rest, self->chunk->newline, record);

  self->chunk->n_lines += joined;
  if (joined > 0)
    return TRUE;

  if (is_unfinished (self))
    {
      report (self, WEFT_PROBLEM_TRUNCATED, 0, NULL);
      return FALSE;
    }
  if (!weft_payload_bind (payload, record))
    {
      report (self, WEFT_PROBLEM_UNREADABLE_FIELDS, 0, type->parent.name);
      if (record->kind == WEFT_RECORD_SWITCH)
        record->lost = WEFT_LOST_UNCOUNTED;
      record->kind = WEFT_RECORD_OTHER;
    }
  return TRUE;
}

/* Programs write "B|400|name" and the like in one piece, so only other marks go on. */
static gboolean
is_free_text (const WeftNamedType *type, WeftText payload)
{
  return type->wrapper != WEFT_WRAPPER_NONE && !(payload.length > 1 && payload.data[1] == '|')
         && !weft_text_is (payload, "E");
}

/* perf's records at time zero describe tasks that existed before the recording. */
static void
list_perf_task (Parser *self, const WeftNamedType *type, WeftText payload)
{
  WeftRecord record = { .kind = type->kind };

  if ((type->kind == WEFT_RECORD_FORK || type->kind == WEFT_RECORD_RENAME)
      && weft_shapes_match (type->shapes, payload, &record)
      && MIN (record.task.pid, record.task.process) > 0
      && MAX (record.task.pid, record.task.process) <= G_MAXINT32)
    g_array_append_vals (self->batch->tasks,
                         &(WeftListedThread){ (gint32) record.task.pid,
                                              (gint32) record.task.process, record.task.comm },
                         1);
}

/* TRUE if the line is a notice and no event. */
static gboolean
take_perf_notice (Parser *self, const WeftNamedType *type, const WeftEventLine *line)
{
  if (weft_text_is (line->name, "PERF_RECORD_LOST"))
    {
      gint64 n_lost = MAX (weft_text_number_after (line->payload, "lost "), 0);

      report (self, WEFT_PROBLEM_LOST_EVENTS, n_lost, NULL);
      add_loss (self, line->cpu, n_lost);
      return TRUE;
    }
  if (line->time == 0 || line->cpu == WEFT_NO_CPU)
    list_perf_task (self, type, line->payload);
  return line->time == 0;
}

/* Linux wakes threads with interrupts off. Flags that say otherwise are made up, as the Harmony
 * kernel's and some converters' are, and say nothing of the context either. */
static inline WeftContext
get_context (const WeftEventLine *line, WeftRecordKind kind)
{
  return weft_record_kind_is_wakeup (kind) && line->context == WEFT_CONTEXT_TASK
                 && line->flags != NULL && G_UNLIKELY (*line->flags == '.')
             ? WEFT_CONTEXT_UNKNOWN
             : line->context;
}

/* Frames come innermost first, so the first that tells a context is right. */
static void
add_frame (Parser *self, WeftText text)
{
  WeftRecord *record;
  GString *frames;
  gsize start;

  self->in_stack = TRUE;
  if (self->batch->n_records == 0 || self->in_dropped_event)
    return;
  if (self->chunk->frames == NULL)
    self->chunk->frames = g_string_new (NULL);

  record = &self->batch->records[self->batch->n_records - 1];
  frames = self->chunk->frames;
  start = frames->len;
  weft_list_printed_frame (
      frames, g_ascii_isspace (text.data[0]) ? text : weft_line_skip_log_prefix (text), record);
  record->frames.length = (record->has_frames ? record->frames.length : 0) + frames->len - start;
  record->has_frames = TRUE;
  if (record->context == WEFT_CONTEXT_UNKNOWN && weft_record_kind_is_wakeup (record->kind))
    record->context = weft_frame_line_get_context (text);
}

/* The buffer moves as it grows, so records have only the lengths of their lists until the end. */
static void
point_at_frames (WeftBatch *batch, const GString *frames)
{
  const char *next = frames->str;

  for (WeftRecord *record = batch->records; record < batch->records + batch->n_records; record++)
    if (record->has_frames)
      {
        record->frames.data = next;
        next += record->frames.length;
      }
}

/* With no call chain, the line itself ends with the one frame. */
static void
add_sample (Parser *self, const WeftEventLine *line, WeftRecord *record)
{
  const char *branch = weft_text_find (line->payload, " => ");
  WeftText frame = branch != NULL ? weft_text_between (line->payload.data, branch) : line->payload;

  record->kind = WEFT_RECORD_SAMPLE;
  record->sample.period = line->period;
  self->batch->n_records++;
  if (frame.length > 0 && !weft_text_has_prefix (self->rest, "\t"))
    add_frame (self, frame);
}

static void
add_call (Parser *self, const WeftNamedType *type, WeftText payload, WeftRecord *record)
{
  WeftFuncgraphCall call;
  gboolean is_read = weft_funcgraph_call_parse (payload, type->kind, &call);

  /* What is left of a line that is cut short may well look whole. */
  if (is_unfinished (self) && (!is_read || call.is_raw))
    {
      report (self, WEFT_PROBLEM_TRUNCATED, 0, NULL);
      return;
    }
  if (is_read)
    weft_funcgraph_call_fill (&call, record);
  else
    {
      report (self, WEFT_PROBLEM_UNREADABLE_FIELDS, 0, type->parent.name);
      record->kind = WEFT_RECORD_OTHER;
    }
  self->batch->n_records++;
}

/* A switch or a wake-up that names no CPU has no place in the history. */
static gboolean
needs_cpu (const WeftNamedType *type, const WeftEventLine *line)
{
  return line->is_perf_record
             ? type->kind == WEFT_RECORD_PERF_SWITCH
             : type->kind != WEFT_RECORD_OTHER && !weft_record_kind_is_function (type->kind);
}

static inline gboolean
is_dropped (Parser *self, WeftNamedType *type, const WeftEventLine *line)
{
  /* systrace ends a trace with a made-up line at time zero. */
  if (G_UNLIKELY (line->time == 0 && weft_text_is (line->comm, "dummy")))
    return TRUE;
  if (G_UNLIKELY (line->is_perf_record) && take_perf_notice (self, type, line))
    return TRUE;
  if (G_UNLIKELY (line->cpu == WEFT_NO_CPU) && needs_cpu (type, line))
    report (self, WEFT_PROBLEM_UNREAD_DATA, 0, _ ("events that name no CPU"));
  else if (G_UNLIKELY (line->cpu >= WEFT_MAX_CPUS && line->cpu != WEFT_NO_CPU))
    report (self, WEFT_PROBLEM_LIMIT, 0, "CPU ≥ " G_STRINGIFY (WEFT_MAX_CPUS));
  else
    return FALSE;
  return TRUE;
}

static void
add_event (Parser *self, WeftText text, const WeftEventLine *line)
{
  WeftNamedType *type = weft_event_names_look_up (self->types, &self->chunk->type_cache,
                                                  line->name_prefix, line->name);
  WeftText payload = line->payload;
  WeftRecord *record = weft_batch_prepare (self->batch);

  self->in_banner = FALSE;
  self->in_free_text = self->in_stack = FALSE;
  self->in_dropped_event = TRUE;
  if (is_dropped (self, type, line))
    return;

  record->time = line->time;
  record->place = self->chunk->offset + (guint64) (text.data - self->chunk->text.data);
  record->type = &type->parent;
  record->comm = line->comm;
  record->tid = line->tid;
  record->pid = line->pid;
  record->lost = 0;
  record->has_frames = FALSE;
  record->cpu = (guint16) line->cpu;
  record->kind = type->kind;
  record->context = get_context (line, type->kind);
  record->instance = line->instance.length > 0
                         ? weft_event_names_number_instance (self->types, line->instance)
                         : 0;

  self->in_dropped_event = FALSE;
  if (self->batch->n_records == 0)
    self->batch->clock = line->clock;

  self->chunk->lacks_tasks |= line->tid == WEFT_FUNCGRAPH_NO_TASK;
  if (G_UNLIKELY (line->is_sample) && type->kind == WEFT_RECORD_OTHER
      && type->wrapper == WEFT_WRAPPER_NONE)
    {
      add_sample (self, line, record);
      return;
    }
  if (weft_record_kind_is_function (type->kind))
    {
      add_call (self, type, payload, record);
      return;
    }
  if (G_UNLIKELY (line->cpu == WEFT_NO_CPU) && line->is_perf_record)
    record->kind = WEFT_RECORD_OTHER;
  else if (type->wrapper != WEFT_WRAPPER_NONE)
    {
      const char *glued = weft_mark_cut_glued_event (&payload);

      if (G_UNLIKELY (glued != NULL))
        {
          self->rest = weft_text_between (glued, weft_text_end (self->rest));
          self->chunk->n_lines--;
        }
      type = weft_event_names_unwrap (self->types, &self->chunk->type_cache, type, &payload);
      weft_named_type_fill_unwrapped (type, payload, record);
      self->in_free_text = is_free_text (type, payload);
      if (G_UNLIKELY (line->cpu == WEFT_NO_CPU) && record->kind != WEFT_RECORD_MARK)
        record->kind = WEFT_RECORD_OTHER;
    }
  else if (type->shapes != NULL && !weft_shapes_match (type->shapes, payload, record)
           && !read_nonstandard_fields (self, type, payload, record))
    return;
  self->batch->n_records++;
}

static void
add_junk (Parser *self, WeftText text)
{
  WeftText ahead = self->rest;
  WeftText next =
      ahead.length > 0 ? weft_line_take (&ahead, self->chunk->newline) : self->chunk->following;

  /* Any text may precede a trace, but a fragment of an event means corruption. */
  if (self->in_banner && weft_text_find (text, "pid=") == NULL)
    return;
  if (starts_split_name (text, next))
    return;
  /* `perf script -F +srcline` puts a line of source under each frame. */
  if (self->in_stack && text.length > 2 && weft_text_has_prefix (text, "  ") && text.data[2] != ' '
      && weft_text_find (text, ": ") == NULL)
    return;
  if (self->in_free_text)
    {
      WeftText *mark = &self->batch->records[self->batch->n_records - 1].mark.text;

      *mark = weft_text_between (mark->data, weft_text_end (text));
      return;
    }
  report (self, is_unfinished (self) ? WEFT_PROBLEM_TRUNCATED : WEFT_PROBLEM_UNREADABLE_LINE, 0,
          NULL);
}

static void
add_other (Parser *self, WeftText text)
{
  WeftOtherLine line = weft_other_line_parse (text);

  switch (line.kind)
    {
    case WEFT_LINE_HEADER:
      self->chunk->has_header = TRUE;
      self->in_banner = FALSE;
      self->batch->n_cpus = MAX (self->batch->n_cpus, (guint) MIN (line.n_cpus, WEFT_MAX_CPUS));
      if (line.file.length > 0)
        weft_event_names_add_file (self->types, line.file);
      if (line.events > 0)
        {
          report (self, WEFT_PROBLEM_OVERWRITTEN, line.events, NULL);
          add_loss (self, WEFT_NO_CPU, 0);
        }
      break;
    case WEFT_LINE_LOSS:
      report (self, WEFT_PROBLEM_LOST_EVENTS, line.events, NULL);
      add_loss (self, line.cpu, line.events);
      break;
    case WEFT_LINE_CPU_START:
      report (self, WEFT_PROBLEM_OVERWRITTEN, 0, NULL);
      add_loss (self, line.cpu, 0);
      break;
    case WEFT_LINE_JUNK:
      add_junk (self, text);
      break;
    case WEFT_LINE_TASK:
      g_array_append_val (self->batch->tasks, line.task);
      break;
    case WEFT_LINE_HANDOVER:
      g_array_append_vals (self->chunk->handovers,
                           &(WeftPlacedHandover){ self->batch->n_records, line.handover }, 1);
      break;
    case WEFT_LINE_FRAME:
      add_frame (self, text);
      break;
    case WEFT_LINE_PARTIAL:
      report (self, WEFT_PROBLEM_PARTIAL_SOURCE, 0, NULL);
      break;
    case WEFT_LINE_JSON_BLOCK:
      report (self, WEFT_PROBLEM_UNREAD_DATA, 0, _ ("a block of JSON events in the page"));
      break;
    case WEFT_LINE_OUT_OF_RANGE:
      report (self, WEFT_PROBLEM_OUT_OF_RANGE, 0, NULL);
      break;
    default:
      break;
    }
  self->in_free_text &= line.kind == WEFT_LINE_JUNK || line.kind == WEFT_LINE_BLANK;
}

void
weft_chunk_parse (WeftChunk *self, WeftEventNames *types, WeftBatch *batch)
{
  Parser parser = { self, types, batch, self->text, .in_banner = self->starts_file };

  self->n_lines = 0;
  self->has_header = FALSE;
  self->lacks_tasks = FALSE;
  g_array_set_size (self->losses, 0);
  g_array_set_size (self->handovers, 0);
  if (self->frames != NULL)
    g_string_truncate (self->frames, 0);

  while (parser.rest.length > 0)
    {
      WeftText text = weft_line_take (&parser.rest, self->newline);
      WeftEventLine line;

      self->n_lines++;
      if (weft_event_line_parse (text, &line))
        add_event (&parser, text, &line);
      else
        add_other (&parser, text);
    }
  if (self->frames != NULL)
    point_at_frames (batch, self->frames);
}

WeftText
weft_chunk_find_last_event (WeftText text, char newline)
{
  const char *end = text.length > 0 ? memrchr (text.data, newline, text.length) : NULL;
  const char *before;
  WeftEventLine unused;

  for (; end != NULL && (before = memrchr (text.data, newline, (gsize) (end - text.data))) != NULL;
       end = before)
    {
      WeftText rest = weft_text_between (before + 1, end);
      WeftText line = weft_line_take (&rest, newline);

      if (weft_event_line_parse (line, &unused))
        return line;
    }
  return (WeftText){ 0 };
}

void
weft_chunk_extend_payload (const WeftNamedType *type, WeftText *payload, WeftText rest,
                           char newline)
{
  gboolean free_text = is_free_text (type, *payload);
  WeftRecord record = { .kind = type->kind };
  WeftEventLine unused;

  if (type->shapes != NULL && !weft_shapes_match (type->shapes, *payload, &record))
    join_lines (type->shapes, payload, &rest, newline, &record);

  for (WeftText text;
       rest.length > 0 && !weft_event_line_parse (text = weft_line_take (&rest, newline), &unused);)
    {
      WeftText ahead = rest;
      WeftLineKind kind = weft_other_line_parse (text).kind;

      if (starts_split_name (text, weft_line_take (&ahead, newline)))
        break;
      if (kind == WEFT_LINE_FRAME || (kind == WEFT_LINE_JUNK && free_text))
        *payload = weft_text_between (payload->data, weft_text_end (text));
      else if (kind != WEFT_LINE_BLANK)
        break;
    }
}
