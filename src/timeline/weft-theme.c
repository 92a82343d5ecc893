/* SPDX-License-Identifier: MIT */

#include "timeline/weft-theme.h"

#include <math.h>

/* Threads that are born together get hues far apart. */
#define HUE_STRIDE 7

static const WeftTheme light_theme = {
  .background = 0xffffff, .heading = 0xf3f3f2, .grid = 0xededec, .border = 0xd5d5d3, .text = 0x2e3436, .dim_text = 0x6f7375,
  .bar_text = 0x15181a, .accent = 0x1c71d8, .activity = 0x99c1f1, .interrupt = 0xf66151, .softirq = 0xc29c7a,
  .severities = { 0x6f7375, 0xc64600, 0xc01c28 },
  .hues = { 0x1c71d8, 0x1b8553, 0x9c6e03, 0xc64600, 0xc01c28, 0x813d9c },
  .states = {
    [WEFT_STATE_UNKNOWN] = 0xd0cfcc,
    [WEFT_STATE_RUNNING] = 0x2ec27e,
    [WEFT_STATE_WOKEN] = 0xe5b50a,
    [WEFT_STATE_PREEMPTED] = 0xff7800,
    [WEFT_STATE_SLEEPING] = 0xc0bfbc,
    [WEFT_STATE_BLOCKED] = 0xa347ba,
    [WEFT_STATE_STOPPED] = 0x5e7a99,
  },
};

static const WeftTheme dark_theme = {
  .background = 0x1e1e1e, .heading = 0x2c2c2c, .grid = 0x2b2b2b, .border = 0x454545, .text = 0xf2f2f2, .dim_text = 0xa0a0a0,
  .bar_text = 0x101010, .accent = 0x78aeed, .activity = 0x3b6ea8, .interrupt = 0xf66151, .softirq = 0xcdab8f,
  .severities = { 0xa0a0a0, 0xffa348, 0xff7b63 },
  .hues = { 0x78aeed, 0x57e389, 0xf8e45c, 0xffa348, 0xff7b63, 0xdc8add },
  .states = {
    [WEFT_STATE_UNKNOWN] = 0x48474d,
    [WEFT_STATE_RUNNING] = 0x33c481,
    [WEFT_STATE_WOKEN] = 0xf6d32d,
    [WEFT_STATE_PREEMPTED] = 0xff8a2b,
    [WEFT_STATE_SLEEPING] = 0x5e5c64,
    [WEFT_STATE_BLOCKED] = 0xcf7bd8,
    [WEFT_STATE_STOPPED] = 0x8ba7c7,
  },
};

static WeftColor
color_from_hue (double turns, double brightest, double dimmest)
{
  WeftColor color = 0;

  for (int channel = 0; channel < 3; channel++)
    {
      double share = (1 + cos (2 * G_PI * (turns - channel / 3.0))) / 2;

      color = color << 8 | (WeftColor) (dimmest + (brightest - dimmest) * share);
    }
  return color;
}

/* Moves whatever is drawn on the background towards black, or towards white. */
static void
raise_contrast (WeftTheme *self, WeftColor ink)
{
  self->background = ink ^ 0xffffff;
  self->text = ink;
  self->bar_text = 0;
  self->dim_text = weft_color_mix (self->dim_text, ink, 170);
  self->border = self->dim_text;
  self->grid = weft_color_mix (self->grid, ink, 40);
  self->heading = weft_color_mix (self->heading, ink, 25);
  self->activity = self->accent;
  self->softirq = weft_color_mix (self->softirq, ink, 40);
  for (WeftState state = 0; state < WEFT_N_STATES; state++)
    self->states[state] = weft_color_mix (self->states[state], ink,
                                          state == WEFT_STATE_SLEEPING  ? 120
                                          : state == WEFT_STATE_UNKNOWN ? 90
                                                                        : 60);
}

void
weft_theme_init (WeftTheme *self, WeftStyle style)
{
  gboolean dark = style & WEFT_STYLE_DARK, is_stark = style & WEFT_STYLE_HIGH_CONTRAST;

  *self = dark ? dark_theme : light_theme;
  if (is_stark)
    raise_contrast (self, dark ? 0xffffff : 0);

  for (guint i = 0; i < WEFT_N_THREAD_COLORS; i++)
    {
      double turns = (double) (i * HUE_STRIDE % WEFT_N_THREAD_COLORS) / WEFT_N_THREAD_COLORS;
      double lift = (i % 2 == 0 ? 0 : 28) + (is_stark ? (dark ? 25 : -45) : 0);

      self->threads[i] =
          color_from_hue (turns, (dark ? 205 : 222) + lift * 0.7, (dark ? 92 : 100) + lift);
      self->slices[i] =
          weft_color_mix (self->threads[i], dark ? 0xa0a0a0 : 0xffffff, is_stark ? 20 : 110);
    }
}
