/* SPDX-License-Identifier: MIT */

/* Walks the outer object or array block by block, so that only one event need fit in memory. */

#include "import/json/weft-json-private.h"

#include <glib/gi18n.h>

#define BLOCK_SIZE ((gsize) 256 << 10)
#define LONGEST_EVENT ((gsize) 16 << 20)
#define LONGEST_BANNER 4096

typedef struct
{
  WeftJsonReader *reader;
  WeftJsonScan *scan;
  WeftBatch *batch;
  const char *start;
  WeftText rest;
  gboolean is_last;
} Block;

static gboolean
starts_json (const char *p, const char *end)
{
  const char *next = p < end ? weft_json_skip_space (p + 1, end) : end;

  return next < end
         && (*p == '{' ? *next == '"' || *next == '}'
                       : *p == '[' && (*next == '{' || *next == ']'));
}

const char *
weft_json_find_start (WeftText head)
{
  const char *end = weft_text_end (head), *first = NULL;

  weft_text_take (&head, WEFT_UTF8_MARK);
  for (const char *p; head.length > 0 && (p = weft_json_skip_space (head.data, end)) < end;
       weft_text_split (&head, '\n'))
    {
      first = first != NULL ? first : p;
      if (starts_json (p, end) || p - first > LONGEST_BANNER)
        return p - first <= LONGEST_BANNER ? p : NULL;
      head = weft_text_between (p, end);
    }
  return NULL;
}

static guint64
get_place (const Block *self)
{
  return self->scan->offset + (guint64) (self->rest.data - self->start);
}

static void
report (Block *self, WeftProblemKind kind, const char *detail)
{
  weft_batch_add_problem (
      self->batch,
      (WeftProblem){ kind, WEFT_WHERE_OFFSET, (gint64) get_place (self), .detail = detail });
}

static void
advance_to (Block *self, const char *p)
{
  self->rest = weft_text_between (p, weft_text_end (self->rest));
}

static gboolean
is_skipping (const WeftJsonScan *scan)
{
  return scan->skipped_depth > 0 || scan->in_string;
}

/* Passes over a string, an object or an array, or as much of it as the block has. */
static void
skip (Block *self)
{
  WeftJsonScan *scan = self->scan;
  const char *p = self->rest.data, *end = weft_text_end (self->rest);

  do
    {
      if (scan->after_backslash || (scan->in_string && *p == '\\'))
        scan->after_backslash = !scan->after_backslash;
      else if (*p == '"')
        scan->in_string = !scan->in_string;
      else if (!scan->in_string)
        scan->skipped_depth += (guint64) ((*p == '{' || *p == '[') - (*p == '}' || *p == ']'));
    }
  while (++p < end && is_skipping (scan));
  scan->in_system &= is_skipping (scan);
  advance_to (self, p);
}

static gboolean
is_empty_array (WeftText text)
{
  const char *end = weft_text_end (text), *next = weft_json_skip_space (text.data + 1, end);

  return next < end && *next == ']';
}

/* Each step takes one item, and gives FALSE if that needs more of the file. */

static gboolean
take_member (Block *self)
{
  const char *end = weft_text_end (self->rest), *p = weft_json_skip_string (self->rest.data, end);
  WeftText key = p != NULL ? weft_text_between (self->rest.data + 1, p - 1) : self->rest;

  if (p == NULL || (p = weft_json_skip_space (p, end)) == end
      || (*p == ':' && (p = weft_json_skip_space (p + 1, end)) == end))
    return FALSE;

  if (weft_text_is (key, WEFT_ORIGIN_KEY) && end - p < 32 && !self->is_last)
    return FALSE;

  advance_to (self, p);
  if (weft_text_is (key, "traceEvents") && weft_text_take (&self->rest, "["))
    {
      self->scan->part = WEFT_JSON_IN_EVENTS;
      self->scan->has_events = TRUE;
      return TRUE;
    }

  if (weft_text_is (key, WEFT_ORIGIN_KEY) && *p == '"' && weft_json_skip_string (p, end) != NULL)
    self->scan->origin =
        CLAMP (weft_text_to_number (weft_text_between (p + 1, weft_json_skip_string (p, end) - 1)),
               0, WEFT_TIME_MAX);
  else if (weft_text_is (key, "systemTraceEvents") && self->scan->system_offset != 0)
    report (self, WEFT_PROBLEM_SKIPPED_PART, _ ("a second systemTraceEvents"));
  else if (weft_text_is (key, "systemTraceEvents") && *p == '"')
    {
      self->scan->system_offset = get_place (self) + 1;
      self->scan->in_system = TRUE;
    }
  else if (weft_text_is (key, "systemTraceEvents") && *p != 'n')
    report (self, WEFT_PROBLEM_SKIPPED_PART, _ ("systemTraceEvents is not ftrace text"));
  else if (weft_text_is (key, "samples") && *p == '[' && !is_empty_array (self->rest))
    report (self, WEFT_PROBLEM_UNREAD_DATA, _ ("the stack samples"));
  if (*p == '"' || *p == '{' || *p == '[')
    skip (self);
  return TRUE;
}

/* Recorders write an event to a line, so what follows a damaged one can be found again. */
static void
skip_damaged_event (Block *self)
{
  const char *next = memchr (self->rest.data + 1, '{', self->rest.length - 1);
  const char *after = weft_json_skip_value (self->rest.data, weft_text_end (self->rest));
  const char *line = weft_text_find (self->rest, "\n{");

  report (self, WEFT_PROBLEM_UNREADABLE_EVENT, NULL);
  if (line != NULL && (after == NULL || line < after))
    advance_to (self, line);
  else
    advance_to (self, after != NULL && after > self->rest.data ? after
                      : next != NULL                           ? next
                                                               : weft_text_end (self->rest));
}

static gboolean
take_event (Block *self)
{
  gboolean is_cut;

  if (weft_json_reader_take_event (self->reader, self->batch, &self->rest, get_place (self)))
    return TRUE;

  is_cut = weft_json_skip_value (self->rest.data, weft_text_end (self->rest)) == NULL;
  if (is_cut && !self->is_last && self->rest.length < LONGEST_EVENT)
    return FALSE;

  if (!is_cut || weft_text_find (self->rest, "\n{") != NULL)
    skip_damaged_event (self);
  else if (self->is_last)
    return FALSE;
  else
    {
      report (self, WEFT_PROBLEM_LIMIT, _ ("an event is too long"));
      skip (self);
    }
  return TRUE;
}

static gboolean
step (Block *self)
{
  WeftJsonScan *scan = self->scan;
  char first = self->rest.data[0];

  if (scan->part == WEFT_JSON_IN_OBJECT && first == '"')
    return take_member (self);
  if (scan->part == WEFT_JSON_IN_EVENTS && first != ',' && first != ']')
    return take_event (self);

  self->rest = weft_text_after (self->rest, 1);
  if (scan->part == WEFT_JSON_AT_START || scan->part == WEFT_JSON_AT_END)
    {
      /* Files may be joined end to end. */
      if (first == '{' || first == '[')
        scan->part = (scan->has_object = first == '{') ? WEFT_JSON_IN_OBJECT : WEFT_JSON_IN_EVENTS;
      scan->has_events |= first == '[';
    }
  else if (first == ']' && scan->part == WEFT_JSON_IN_EVENTS)
    scan->part = scan->has_object ? WEFT_JSON_IN_OBJECT : WEFT_JSON_AT_END;
  else if (first == '}')
    scan->part = WEFT_JSON_AT_END;
  return TRUE;
}

static void
walk (Block *self)
{
  /* After an item that needed a larger block, the usual size is taken up again. */
  while (self->rest.length > 0 && (gsize) (self->rest.data - self->start) < BLOCK_SIZE)
    if (is_skipping (self->scan))
      skip (self);
    else if ((guchar) self->rest.data[0] <= ' ')
      advance_to (self, weft_json_skip_space (self->rest.data, weft_text_end (self->rest)));
    else if (!step (self))
      return;
}

static double
measure_progress (WeftJsonScan *scan, double progress)
{
  if (scan->in_system)
    {
      scan->system_share += progress - scan->progress;
      scan->system_end = progress;
    }
  scan->progress = progress;
  return progress < 0 ? -1 : progress - scan->system_share;
}

gboolean
weft_json_reader_scan (WeftJsonReader *self, WeftBatch *batch, GError **error)
{
  WeftJsonScan *scan = &self->scan;
  gsize size = MAX (scan->block_size, BLOCK_SIZE);
  gssize n =
      weft_byte_source_read (self->store, scan->offset,
                             g_byte_array_set_size (scan->block, (guint) size)->data, size, error);
  Block block = { self,
                  scan,
                  batch,
                  (const char *) scan->block->data,
                  { (const char *) scan->block->data, MAX (n, 0) },
                  n < (gssize) size };
  const char *start = scan->offset == 0 ? weft_json_find_start (block.rest) : NULL;

  if (start != NULL)
    advance_to (&block, start);
  walk (&block);
  batch->progress = measure_progress (scan, weft_byte_source_get_progress (self->store));

  if (block.rest.data == block.start && (block.is_last || size > LONGEST_EVENT))
    {
      /* An array may lack its bracket, but only between two events. */
      if (n > 0 || is_skipping (scan))
        report (&block, WEFT_PROBLEM_TRUNCATED, NULL);
      return FALSE;
    }

  scan->block_size = block.rest.data == block.start ? size * 2 : 0;
  scan->offset = get_place (&block);
  return TRUE;
}
