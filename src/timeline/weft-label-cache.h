/* SPDX-License-Identifier: MIT */

/* Laid-out and rasterised text. Laying out a frame's labels afresh would take its whole budget.
 *
 * Use it only on the thread that made it, since it has that thread's Pango font map. Arguments
 * are borrowed. */

#pragma once

#include "timeline/weft-theme.h"

#include <pango/pangocairo.h>

typedef struct _WeftLabelCache WeftLabelCache;

typedef struct
{
  PangoLayout *layout;
  int width;
  int height;
  cairo_surface_t *mask;
} WeftLaidOutText;

WeftLabelCache *weft_label_cache_new (const char *family);
void weft_label_cache_free (WeftLabelCache *self);

/* Starts a frame. What the other functions return lives until the next one. */
void weft_label_cache_begin (WeftLabelCache *self, int scale);
WeftLaidOutText *weft_label_cache_get (WeftLabelCache *self, const char *text, WeftFont font,
                                       int max_width);
cairo_surface_t *weft_label_cache_get_mask (WeftLabelCache *self, WeftLaidOutText *label);
