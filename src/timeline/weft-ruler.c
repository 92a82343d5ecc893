/* SPDX-License-Identifier: MIT */

#include "timeline/weft-ruler.h"

#define LEAST_TICK_SPACING 100
/* Up to here, times are short enough to be given as the trace prints them. */
#define LATEST_PLAIN_TIME (100000 * WEFT_SECOND)

static const gint64 clock_face_steps[] = {
  30 * WEFT_SECOND, WEFT_MINUTE,      2 * WEFT_MINUTE,
  5 * WEFT_MINUTE,  10 * WEFT_MINUTE, 30 * WEFT_MINUTE,
};

/* The first of 1, 2, 5, 10, 20... times `unit` that reaches `least`. */
static gint64
round_step (gint64 least, gint64 unit)
{
  while (unit * 5 < least && unit <= WEFT_TIME_MAX / 50)
    unit *= 10;
  return unit >= least ? unit : unit * 2 >= least ? unit * 2 : unit * 5;
}

static gint64
choose_step (gint64 least, WeftClock clock)
{
  if (clock == WEFT_CLOCK_TICKS || least <= 20 * WEFT_SECOND)
    return round_step (least, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (clock_face_steps); i++)
    if (clock_face_steps[i] >= least)
      return clock_face_steps[i];
  return round_step (least, WEFT_HOUR);
}

WeftRuler
weft_ruler_for (WeftRange range, int width, WeftClock clock)
{
  gint64 length = weft_range_length (range);
  WeftRuler self = { .step = choose_step (length / MAX (width / LEAST_TICK_SPACING, 1), clock),
                     .clock = clock };
  gint64 scale = self.step >= WEFT_MINUTE ? self.step : MIN (self.step * 10, WEFT_SECOND);
  gint64 period = 1;

  while (period < length && period <= WEFT_TIME_MAX / 10)
    period *= 10;
  if (clock == WEFT_CLOCK_NANOSECONDS && self.step >= clock_face_steps[0])
    period = MAX (self.step, WEFT_HOUR);

  self.first = (range.start + self.step - 1) / self.step * self.step;
  self.base = self.first - self.first % MAX (period, self.step);
  if (clock == WEFT_CLOCK_NANOSECONDS && self.step >= 10 * WEFT_MS
      && self.step < clock_face_steps[0] && range.end < LATEST_PLAIN_TIME)
    {
      self.base = 0;
      scale = WEFT_SECOND;
    }
  /* So that no tick reads "1000 µs" */
  self.scale = MAX (scale, MIN (range.end - self.base, WEFT_SECOND));
  return self;
}

WeftLabel
weft_ruler_format_base (const WeftRuler *self)
{
  WeftLabel label = { "" };

  if (self->base > 0)
    g_snprintf (label.text, sizeof label.text, "%s +",
                weft_format_exact (self->base, WEFT_SECOND, self->clock).text);
  return label;
}

WeftLabel
weft_ruler_format_tick (const WeftRuler *self, gint64 time)
{
  if (self->clock == WEFT_CLOCK_TICKS || time == self->base)
    return weft_format_count ((guint64) (time - self->base));
  return weft_format_exact (time - self->base, self->scale, self->clock);
}
