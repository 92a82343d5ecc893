/* SPDX-License-Identifier: MIT */

/* The graph's colours, and the shapes that tell states apart without them.
 *
 * Any thread. Arguments are borrowed. */

#pragma once

#include "analysis/markers/weft-marker.h"

#include <cairo.h>

/* 0xRRGGBB */
typedef guint32 WeftColor;

/* A bit for each of a bar's 16 lines, from the top, and how the lines are patterned. */
typedef guint32 WeftShape;

#define WEFT_SHAPE_LINES 0xffffU
#define WEFT_SHAPE_HATCHED (1U << 16) /* only thin diagonals are drawn */
#define WEFT_SHAPE_SLASHED (1U << 17) /* all but thin diagonals is drawn */

#define WEFT_N_THREAD_COLORS 24

typedef struct
{
  WeftColor background;
  WeftColor heading;
  WeftColor grid;
  WeftColor border;
  WeftColor text;
  WeftColor dim_text;
  WeftColor bar_text;
  WeftColor accent;
  WeftColor activity;
  WeftColor interrupt;
  WeftColor softirq;
  WeftColor states[WEFT_N_STATES];
  WeftColor severities[WEFT_N_SEVERITIES];
  WeftColor hues[WEFT_N_HUES];
  WeftColor threads[WEFT_N_THREAD_COLORS];
  WeftColor slices[WEFT_N_THREAD_COLORS];
} WeftTheme;

typedef enum
{
  WEFT_STYLE_DARK = 1 << 0,
  WEFT_STYLE_HIGH_CONTRAST = 1 << 1,
} WeftStyle;

typedef enum
{
  WEFT_FONT_NORMAL,
  WEFT_FONT_BOLD,
  WEFT_FONT_SMALL,
  WEFT_N_FONTS,
} WeftFont;

void weft_theme_init (WeftTheme *self, WeftStyle style);

static inline WeftColor
weft_theme_get_thread_color (const WeftTheme *self, WeftThreadId thread)
{
  return self->threads[thread % WEFT_N_THREAD_COLORS];
}

/* In a CPU's band, a handler that fills its pixel has all the lines. Briefer interrupts are in the
 * upper part, and briefer softirqs in the lower. */
#define WEFT_BAND_UPPER 0x003fU
#define WEFT_BAND_LOWER 0x1fc0U

static inline WeftShape
weft_band_get_brief_shape (gboolean is_softirq)
{
  return is_softirq ? 0x00c0 : 0x000c;
}

static inline WeftShape
weft_state_get_shape (WeftState state)
{
  static const WeftShape shapes[WEFT_N_STATES] = {
    [WEFT_STATE_UNKNOWN] = 0x07e0 | WEFT_SHAPE_HATCHED,
    [WEFT_STATE_RUNNING] = 0xffff,
    [WEFT_STATE_WOKEN] = 0x07e0,
    [WEFT_STATE_PREEMPTED] = 0x1ff8,
    [WEFT_STATE_SLEEPING] = 0x0100,
    [WEFT_STATE_BLOCKED] = 0x7c3e,
    [WEFT_STATE_STOPPED] = 0x1248,
  };

  return shapes[state];
}

static inline void
weft_set_cairo_color (cairo_t *cr, WeftColor color, double opacity)
{
  cairo_set_source_rgba (cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                         (color & 0xff) / 255.0, opacity);
}

/* `share` of `over`, from 0 to 256, and the rest of `under`. */
static inline WeftColor
weft_color_mix (WeftColor under, WeftColor over, guint share)
{
  guint32 red_blue = (under & 0xff00ff) * (256 - share) + (over & 0xff00ff) * share;
  guint32 green = (under & 0x00ff00) * (256 - share) + (over & 0x00ff00) * share;

  return (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0x00ff00);
}
