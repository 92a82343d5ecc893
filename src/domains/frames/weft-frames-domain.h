/* SPDX-License-Identifier: MIT */

/* The frames of Android and OpenHarmony, from the frame timeline or from the platform's marks. */

#pragma once

#include "import/decode/weft-decoder.h"
#include "model/weft-slice-table.h"

/* The bits of the frame timeline's `jank_type` that matter by name. */
enum
{
  WEFT_JANK_DISPLAY_HAL = 8,
  WEFT_JANK_COMPOSITOR_GPU = 32,
  WEFT_JANK_APP_DEADLINE_MISSED = 64,
  /* What Perfetto counts as missed: the display's faults, the app's, and dropped frames. */
  WEFT_JANK_MISSED = 2 | 4 | WEFT_JANK_DISPLAY_HAL | 16 | WEFT_JANK_COMPOSITOR_GPU
                     | WEFT_JANK_APP_DEADLINE_MISSED | 1024 | 4096,
};

typedef struct
{
  WeftSliceRow row; /* its thread is the UI thread, if the marks tell it */
  gint64 token;     /* this and the deadline may be WEFT_UNKNOWN */
  gint64 deadline;
  gint64 period;
  WeftRange rendering;        /* on the render thread */
  WeftThreadId render_thread; /* may be WEFT_NO_THREAD */
  gint64 marked_end;          /* of its last slice; 0 if it has none */
  guint64 composed_in;        /* the `composes` of the compositor's frame that showed it, or 0 */
  guint64 composes;           /* 0 unless it is the compositor's */
  WeftString name;
  guint32 jank;
  gboolean is_from_timeline;
  gboolean is_late;
} WeftAppFrame;

#define WEFT_FRAME_INIT(slice_row)                                                                 \
  ((WeftAppFrame){ slice_row, WEFT_UNKNOWN, WEFT_UNKNOWN, WEFT_UNKNOWN,                            \
                   .render_thread = WEFT_NO_THREAD })

extern const WeftDomain weft_frames_domain;
extern const WeftDecoder weft_frame_decoder;
extern const WeftLaneKindInfo weft_frame_slices;
extern const WeftMarkerKind weft_late_frame_markers;
extern const WeftTable weft_frames_table;
extern const WeftTable weft_frame_totals_table;

/* Each appends WeftAppFrame. The first also gives those that drew nothing, with no `name`. */
void weft_find_android_frames (WeftTrace *trace, GArray *frames);
void weft_find_harmony_frames (WeftTrace *trace, GArray *frames);

/* A frame may also be late through the compositor or the display, though it was done in time. */
static inline gboolean
weft_frame_missed_own_deadline (const WeftAppFrame *self)
{
  return self->is_late && self->deadline != WEFT_UNKNOWN && self->row.range.end > self->deadline;
}

/* The platform's words, such as "App Deadline Missed", or NULL. The caller frees it. */
char *weft_frame_dup_jank (const WeftAppFrame *self);
/* Of WeftWhyPart. The caller frees it. */
GArray *weft_frame_list_parts (const WeftAppFrame *self, const WeftTrace *trace);

void weft_find_frame_harms (WeftHarmSearch *search);
