/* SPDX-License-Identifier: MIT */

/* Walking the records of one ring-buffer page. */

#pragma once

#include "import/binary/weft-kernel.h"

#define WEFT_RING_DELTA_BITS 27
#define WEFT_RING_STAMP_BITS 59
#define WEFT_RING_LENGTH_MASK ((1U << 27) - 1)
#define WEFT_RING_LOST (1U << 31)
#define WEFT_RING_LOST_COUNTED (1U << 30)

enum
{
  WEFT_RING_LONG_EVENT = 0,
  WEFT_RING_PADDING = 29,
  WEFT_RING_TIME_EXTEND = 30,
  WEFT_RING_TIME_STAMP = 31,
};

typedef struct
{
  const char *next;
  const char *end;
  guint64 time;
  gboolean big_endian;
  gboolean is_hongmeng;
  guint64 first_time; /* the page's own */

  /* The event that was found last */
  const char *record;
  WeftText payload;
} WeftRingPage;

typedef enum
{
  WEFT_RING_EVENT,
  WEFT_RING_END,
  WEFT_RING_DAMAGED,
} WeftRingStep;

static inline void
weft_ring_page_set_time (WeftRingPage *self, guint64 low_bits)
{
  guint64 high_bits = self->time >> WEFT_RING_STAMP_BITS << WEFT_RING_STAMP_BITS;
  guint64 time = high_bits | low_bits;

  self->time =
      high_bits != 0 && time < self->time ? time + ((guint64) 1 << WEFT_RING_STAMP_BITS) : time;
}

/* Moves on to the next event, applying the time records before it. */
static inline WeftRingStep
weft_ring_page_step_as (WeftRingPage *self, gboolean big_endian)
{
  while (self->next < self->end)
    {
      const char *record = self->next;
      gsize room = (gsize) (self->end - record);
      guint32 header = room >= 4 ? (guint32) weft_get_unsigned (record, 4, big_endian) : 0;
      guint type = big_endian ? header >> WEFT_RING_DELTA_BITS : header & 31;
      guint32 delta = big_endian ? header & WEFT_RING_LENGTH_MASK : header >> 5;
      gsize start = 4, size = 4 + type * 4;

      if (G_UNLIKELY (type == WEFT_RING_LONG_EVENT || type >= WEFT_RING_PADDING))
        {
          guint64 word = room >= 8 ? weft_get_unsigned (record + 4, 4, big_endian) : 0;

          if (type == WEFT_RING_PADDING && delta == 0)
            break;
          if (room < 8 || (type <= WEFT_RING_PADDING && word < 4))
            return WEFT_RING_DAMAGED;
          if (type > WEFT_RING_PADDING)
            {
              if (type == WEFT_RING_TIME_EXTEND)
                self->time += (word << WEFT_RING_DELTA_BITS) + delta;
              else
                weft_ring_page_set_time (self, (word << WEFT_RING_DELTA_BITS) + delta);
              self->next += 8;
              continue;
            }
          start = 8;
          size = 4 + (word + 3) / 4 * 4;
        }

      /* A discarded event may reach past what was committed. */
      if (G_UNLIKELY (size > room))
        return type == WEFT_RING_PADDING ? WEFT_RING_END : WEFT_RING_DAMAGED;
      self->next += size;
      self->time += delta;
      if (G_LIKELY (type != WEFT_RING_PADDING))
        {
          self->record = record;
          self->payload = (WeftText){ record + start, size - start };
          return WEFT_RING_EVENT;
        }
    }
  return WEFT_RING_END;
}

/* A record has 4 bytes of time since the page began, 2 of size, and the event, padded to 4. */
static inline WeftRingStep
weft_ring_page_step_hongmeng (WeftRingPage *self)
{
  WeftBytes bytes = { weft_text_between (self->next, self->end) };
  guint64 delay = weft_bytes_take_number (&bytes, 4);
  guint64 size = weft_bytes_take_number (&bytes, 2);
  WeftText payload = weft_bytes_take (&bytes, size);

  if (size == 0)
    return WEFT_RING_END;
  if (bytes.overrun)
    return WEFT_RING_DAMAGED;

  self->record = self->next;
  self->payload = payload;
  self->time = self->first_time + delay;
  self->next = bytes.rest.data + MIN (-size % 4, bytes.rest.length);
  return WEFT_RING_EVENT;
}

static inline WeftRingPage
weft_ring_page_of (const WeftKernel *kernel, WeftText records, guint64 time)
{
  return (WeftRingPage){ records.data,       weft_text_end (records), time,
                         kernel->big_endian, kernel->is_hongmeng,     time };
}

static inline WeftRingStep
weft_ring_page_step (WeftRingPage *self)
{
  return self->is_hongmeng ? weft_ring_page_step_hongmeng (self)
                           : weft_ring_page_step_as (self, self->big_endian);
}
