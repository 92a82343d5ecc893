/* SPDX-License-Identifier: MIT */

/* On OpenHarmony a frame is the slice "ReceiveVsync … now:N expectedEnd:N vsyncId:N", on an app's
 * main thread or on the render service's. */

#include "analysis/weft-slice-walk.h"
#include "domains/frames/weft-frames-domain.h"

#define VSYNC "ReceiveVsync"
#define APP_DRAW "MarshRSTransactionData"
#define COMPOSITION "RSMainThread::DoComposition"
#define TAKEN_FRAMES "RSMainThread::ProcessCommandUni"

static gboolean
is_frame_slice (const char *name, gconstpointer unused)
{
  return g_str_has_prefix (name, VSYNC) || g_str_has_prefix (name, APP_DRAW)
         || g_str_has_prefix (name, COMPOSITION) || g_str_has_prefix (name, TAKEN_FRAMES);
}

/* 0 if there is none. */
static gint64
get_number (const char *name, const char *label)
{
  const char *found = strstr (name, label);
  gint64 number = found != NULL ? g_ascii_strtoll (found + strlen (label), NULL, 10) : 0;

  return number > 0 && number < WEFT_TIME_MAX ? number : 0;
}

/* Takes the next "[TID,N]" from `*text`. 0 if there is none. */
static guint64
take_transaction (const char **text)
{
  const char *start = strchr (*text, '[');
  char *end;
  guint64 tid;

  if (start == NULL)
    return 0;
  tid = g_ascii_strtoull (start + 1, &end, 10);
  *text = end;
  return *end == ',' ? weft_id_add (tid, g_ascii_strtoull (end + 1, NULL, 10)) : 0;
}

typedef struct
{
  GArray *frames;
  GHashTable *by_thread;      /* 1 + the index of its latest frame */
  GHashTable *by_transaction; /* likewise */
  gint64 clock_offset;
} Finder;

static WeftAppFrame *
look_up (Finder *self, GHashTable *table, gconstpointer key)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (table, key));

  return number > 0 ? &g_array_index (self->frames, WeftAppFrame, number - 1) : NULL;
}

/* The marks' times are on the monotonic clock, which stops in a suspend, and the trace's are not.
 * No frame starts before its vsync, so the least difference is the closest to the offset. */
static void
add_frame (Finder *self, const WeftNamedSlice *slice)
{
  WeftAppFrame frame = WEFT_FRAME_INIT (slice->row);
  gint64 now = get_number (slice->name, "now:"), end = get_number (slice->name, "expectedEnd:");
  gint64 token = get_number (slice->name, "vsyncId:");

  if (now == 0 || end <= now || token == 0)
    return;
  frame.token = token;
  frame.deadline = end;
  frame.period = end - now;
  frame.marked_end = frame.row.range.end;
  self->clock_offset = MIN (self->clock_offset, frame.row.range.start - now);
  g_array_append_val (self->frames, frame);
  g_hash_table_insert (self->by_thread, GUINT_TO_POINTER (slice->row.thread),
                       GUINT_TO_POINTER (self->frames->len));
}

static void
add_drawing (Finder *self, WeftTrace *trace, const WeftNamedSlice *slice)
{
  gpointer thread = GUINT_TO_POINTER (slice->row.thread);
  WeftAppFrame *frame = look_up (self, self->by_thread, thread), *taken;
  const char *rest = slice->name;

  if (frame == NULL || frame->row.range.end < slice->row.range.end)
    return;
  if (!g_str_has_prefix (slice->name, TAKEN_FRAMES))
    frame->name = weft_trace_intern (trace, weft_text_of (VSYNC));
  if (!g_str_has_prefix (slice->name, APP_DRAW))
    frame->composes = weft_id_add (slice->row.thread, (guint64) frame->token);

  for (guint64 id; (id = take_transaction (&rest)) != 0;)
    if (frame->composes == 0)
      g_hash_table_insert (self->by_transaction, g_memdup2 (&id, sizeof id),
                           g_hash_table_lookup (self->by_thread, thread));
    else if ((taken = look_up (self, self->by_transaction, &id)) != NULL)
      taken->composed_in = frame->composes;
}

void
weft_find_harmony_frames (WeftTrace *trace, GArray *frames)
{
  g_autoptr (GArray) slices = weft_trace_list_slices (trace, is_frame_slice);
  g_autoptr (GHashTable) by_thread = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) by_transaction =
      g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL);
  Finder finder = { frames, by_thread, by_transaction, G_MAXINT64 };
  guint first = frames->len;

  for (guint i = 0; i < slices->len; i++)
    {
      const WeftNamedSlice *slice = &g_array_index (slices, WeftNamedSlice, i);

      if (slice->has_end && g_str_has_prefix (slice->name, VSYNC))
        add_frame (&finder, slice);
      else if (slice->has_end)
        add_drawing (&finder, trace, slice);
    }

  for (guint i = first; i < frames->len; i++)
    {
      WeftAppFrame *frame = &g_array_index (frames, WeftAppFrame, i);

      frame->deadline += finder.clock_offset;
      frame->is_late = frame->row.range.end > frame->deadline;
      if (weft_range_length (frame->row.range) > frame->period)
        frame->name = weft_trace_intern (trace, weft_text_of (VSYNC));
    }
}
