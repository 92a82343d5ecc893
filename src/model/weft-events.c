/* SPDX-License-Identifier: MIT */

/* Reading a trace's events and their types. */

#include "model/weft-events.h"

#include "model/weft-trace-private.h"

static inline guint
get_type (guint64 word)
{
  return (guint16) (word >> WEFT_EVENT_TYPE_SHIFT);
}

static inline WeftEvent
decode (guint64 time, guint64 place, guint64 rest)
{
  return (WeftEvent){ (gint64) time,
                      place,
                      (rest - WEFT_THREAD_BIAS) & WEFT_NO_THREAD,
                      get_type (rest),
                      (guint) (rest >> WEFT_EVENT_CPU_SHIFT),
                      rest >> WEFT_EVENT_CONTEXT_SHIFT & 3 };
}

guint64
weft_trace_count_events (const WeftTrace *self)
{
  return self->root->n_events;
}

guint64
weft_trace_count_events_before (const WeftTrace *self, gint64 time)
{
  return weft_packed_column_count_below (&self->arena, &self->root->events, WEFT_EVENT_WORDS,
                                         self->root->n_events, time);
}

WeftEvent
weft_trace_get_event (const WeftTrace *self, guint64 index)
{
  guint64 row[WEFT_EVENT_WORDS];

  weft_packed_column_read (&self->arena, &self->root->events, WEFT_EVENT_WORDS, index, row);
  return decode (row[0], row[1], row[2]);
}

guint
weft_trace_count_event_types (const WeftTrace *self)
{
  return (guint) weft_column_length (&self->root->event_types);
}

const char *
weft_trace_get_event_type_name (const WeftTrace *self, guint type)
{
  return weft_trace_get_string (self,
                                weft_trace_row (self, event_types, WeftEventType, type)->name);
}

guint64
weft_trace_count_events_of_type (const WeftTrace *self, guint type)
{
  return weft_trace_row (self, event_types, WeftEventType, type)->count;
}

guint
weft_trace_find_event_type (const WeftTrace *self, const char *name)
{
  for (guint type = 0; type < weft_trace_count_event_types (self); type++)
    if (g_str_equal (weft_trace_get_event_type_name (self, type), name))
      return type;
  return WEFT_MAX_EVENT_TYPES;
}

gboolean
weft_trace_has_event (const WeftTrace *self, const char *name)
{
  return weft_trace_find_event_type (self, name) != WEFT_MAX_EVENT_TYPES;
}

static const WeftPackedColumn *
get_index (const WeftEventIter *self)
{
  return &weft_trace_row (self->trace, event_types, WeftEventType, self->type)->blocks;
}

WeftEventIter
weft_event_iter (const WeftTrace *trace, guint type, WeftRange range)
{
  WeftEventIter self = { trace, type, weft_trace_count_events_before (trace, range.start),
                         weft_trace_count_events_before (trace, range.end + 1) };

  if (type == WEFT_ANY_EVENT_TYPE)
    self.block_end = self.end;
  else if (type >= weft_trace_count_event_types (trace))
    self.end = 0;
  else
    self.entry = weft_packed_column_count_below (&trace->arena, get_index (&self), 1,
                                                 weft_packed_column_length (get_index (&self)),
                                                 (gint64) (self.next / WEFT_BLOCK_ROWS));
  return self;
}

static gboolean
enter_next_block (WeftEventIter *self)
{
  guint64 block;

  if (self->entry == weft_packed_column_length (get_index (self)))
    return FALSE;
  weft_packed_column_read (&self->trace->arena, get_index (self), 1, self->entry++, &block);
  self->next = MAX (self->next, block * WEFT_BLOCK_ROWS);
  self->block_end = MIN ((block + 1) * WEFT_BLOCK_ROWS, self->end);
  return TRUE;
}

gboolean
weft_event_iter_next (WeftEventIter *self)
{
  while (self->next < self->end && (self->next < self->block_end || enter_next_block (self)))
    {
      guint slot = self->next % WEFT_UNPACKED_ROWS;

      if (self->next >= self->block_end)
        continue;
      if (self->next >= self->unpacked_end)
        {
          weft_packed_column_unpack (&self->trace->arena, &self->trace->root->events,
                                     WEFT_EVENT_WORDS, self->next, self->end, self->words);
          self->unpacked_end = self->next - slot + WEFT_UNPACKED_ROWS;
        }
      self->index = self->next++;
      if (self->type != WEFT_ANY_EVENT_TYPE && get_type (self->words[2][slot]) != self->type)
        continue;
      self->event = decode (self->words[0][slot], self->words[1][slot], self->words[2][slot]);
      return TRUE;
    }
  return FALSE;
}
