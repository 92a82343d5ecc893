/* SPDX-License-Identifier: MIT */

/* Draws a view with cairo. The window and `weft-cli render` share it.
 *
 * Use it only on the thread that made it, since it has that thread's Pango font map. Arguments
 * are borrowed. */

#pragma once

#include "timeline/weft-theme.h"
#include "timeline/weft-view.h"

#include <cairo.h>

typedef struct _WeftPainter WeftPainter;

/* `font_family` may be NULL. */
WeftPainter *weft_painter_new (const char *font_family);
void weft_painter_free (WeftPainter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftPainter, weft_painter_free)

void weft_painter_set_style (WeftPainter *self, WeftStyle style);
/* The row under the pointer, which shows its pin. May be NULL; it must be one of the view's. */
void weft_painter_set_hovered_row (WeftPainter *self, const WeftRow *row);

/* An image surface is CAIRO_FORMAT_ARGB32, of the view's size times its device scale. */
void weft_painter_paint (WeftPainter *self, const WeftView *view, cairo_surface_t *surface);
