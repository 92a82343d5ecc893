/* SPDX-License-Identifier: MIT */

/* Reading a trace's events and their types. */

#include "model/weft-events.h"

#include "model/weft-trace-private.h"

/* Of a type with less than this share of the events, it is quicker to read each by itself. */
#define RARE_SHARE 16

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
    {
      self.entry = weft_packed_column_count_below (&trace->arena, get_index (&self), 1,
                                                   weft_packed_column_length (get_index (&self)),
                                                   (gint64) (self.next / WEFT_BLOCK_ROWS));
      self.is_rare = weft_trace_count_events_of_type (trace, type)
                     < weft_trace_count_events (trace) / RARE_SHARE;
    }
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

/* Moves on to the next event of the type, if there is one among those that are unpacked. */
static inline gboolean
seek_in_unpacked (WeftEventIter *self)
{
  guint64 next = self->next, end = MIN (self->unpacked_end, self->block_end);

  while (self->type != WEFT_ANY_EVENT_TYPE && next < end
         && get_type (self->words[2][next % WEFT_UNPACKED_ROWS]) != self->type)
    next++;
  self->next = next;
  return next < end;
}

gboolean
weft_event_iter_next (WeftEventIter *self)
{
  while (self->next < self->end && (self->next < self->block_end || enter_next_block (self)))
    {
      guint slot;

      if (self->next >= self->block_end)
        continue;
      if (self->next >= self->unpacked_end)
        {
          weft_packed_column_unpack (&self->trace->arena, &self->trace->root->events,
                                     WEFT_EVENT_WORDS, self->is_rare ? 2 : 0, self->next, self->end,
                                     self->words);
          self->unpacked_end = (self->next | (WEFT_UNPACKED_ROWS - 1)) + 1;
        }
      if (!seek_in_unpacked (self))
        continue;
      self->index = self->next++;
      slot = self->index % WEFT_UNPACKED_ROWS;
      self->event = self->is_rare
                        ? weft_trace_get_event (self->trace, self->index)
                        : decode (self->words[0][slot], self->words[1][slot], self->words[2][slot]);
      return TRUE;
    }
  return FALSE;
}

gboolean
weft_trace_cpu_saw_end (const WeftTrace *trace, guint cpu, WeftRange range)
{
  WeftEventIter iter =
      weft_event_iter (trace, WEFT_ANY_EVENT_TYPE,
                       (WeftRange){ range.end - weft_range_length (range) / 2, WEFT_TIME_MAX });

  while (weft_event_iter_next (&iter))
    if (iter.event.cpu == cpu)
      return TRUE;
  return FALSE;
}
