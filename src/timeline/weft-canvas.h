/* SPDX-License-Identifier: MIT */

/* The drawing primitives of the graph. On an image surface they write pixels directly; on any
 * other they become cairo paths. Lengths are logical pixels.
 *
 * Use it only on the thread that made it, since it has that thread's Pango font map. Arguments
 * are borrowed. */

#pragma once

#include "timeline/weft-theme.h"

#include <pango/pangocairo.h>

typedef struct _WeftCanvas WeftCanvas;

/* One bar of a row: a colour and a shape for each column of device pixels. */
typedef struct
{
  WeftColor *colors;
  WeftShape *shapes;
  int length;
} WeftStrip;

typedef struct
{
  int x;
  int width;
  WeftColor color;
} WeftStripe;

/* Keeps laid-out text from frame to frame. `family` may be NULL. */
WeftCanvas *weft_canvas_new (const char *family);
void weft_canvas_free (WeftCanvas *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftCanvas, weft_canvas_free)

/* An image surface is CAIRO_FORMAT_ARGB32, and its device scale is a whole number. */
void weft_canvas_begin (WeftCanvas *self, cairo_surface_t *surface, int width, int height);
void weft_canvas_end (WeftCanvas *self);
int weft_canvas_get_scale (const WeftCanvas *self);
/* For what the functions here cannot draw, with `color` as its source. */
cairo_t *weft_canvas_get_cairo (WeftCanvas *self, WeftColor color, double opacity);

/* Replaces the clip. */
void weft_canvas_clip (WeftCanvas *self, int x, int y, int width, int height);
void weft_canvas_fill (WeftCanvas *self, double x, int y, double width, int height,
                       WeftColor color);
/* The whole width, and over it each WeftStripe in turn. */
void weft_canvas_fill_striped (WeftCanvas *self, int y, int height, WeftColor color,
                               const GArray *stripes);
/* Changes the strip's shapes. What lies under it must be the same on all its lines. */
void weft_canvas_draw_strip (WeftCanvas *self, int x, int y, int height, WeftStrip *strip);

int weft_canvas_measure_text (WeftCanvas *self, const char *text, WeftFont font);
/* Plain text about the line `middle`, cut with an ellipsis to `max_width`. Returns its width. */
int weft_canvas_draw_text (WeftCanvas *self, const char *text, WeftFont font, WeftColor color,
                           int x, int middle, int max_width);
