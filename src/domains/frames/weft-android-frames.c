/* SPDX-License-Identifier: MIT */

/* A frame runs from the UI thread's doFrame to the end of RenderThread's last DrawFrame for it. */

#include "analysis/weft-slice-walk.h"
#include "domains/frames/weft-frames-domain.h"

#define DO_FRAME "Choreographer#doFrame"
#define TRAVERSAL "performTraversals"
#define DEFAULT_PERIOD (WEFT_SECOND / 60)
/* The ticks stop while nobody draws, so a longer gap is no period. */
#define LONGEST_PERIOD (WEFT_SECOND / 23)
#define SHORTEST_PERIOD (WEFT_SECOND / 500)
/* The refresh rate may change, so it is measured over this many ticks to each side. */
#define TICKS_AROUND 5

/* Whether `name` is `stem`, perhaps with a token. -1 stands for none. */
static gboolean
parse_name (const char *name, const char *stem, gint64 *token)
{
  WeftText rest = weft_text_of (name);

  *token = WEFT_UNKNOWN;
  if (!weft_text_take (&rest, stem))
    return FALSE;
  return rest.length == 0 || weft_text_is (rest, " -1")
         || (weft_text_take (&rest, " ") && (*token = weft_text_to_number (rest)) != WEFT_UNKNOWN);
}

static gboolean
parse_draw (const char *name, gint64 *token)
{
  return parse_name (name, "DrawFrame", token) || parse_name (name, "DrawFrames", token);
}

static gboolean
is_frame_slice (const char *name, gconstpointer unused)
{
  gint64 token;

  return parse_name (name, DO_FRAME, &token) || parse_draw (name, &token)
         || g_str_equal (name, TRAVERSAL);
}

/* Of gint64: when the apps' vsync counter flipped. */
static GArray *
list_ticks (const WeftTrace *trace)
{
  GArray *ticks = g_array_new (FALSE, FALSE, sizeof (gint64));

  WEFT_FOREACH (name, WEFT_LIST (char, "VSYNC-app", "VSYNC"))
    for (WeftLaneId id = 0; id < weft_trace_count_lanes (trace) && ticks->len == 0; id++)
      {
        WeftLane lane = weft_trace_get_lane (trace, id);
        WeftTrackView view = weft_trace_view_lane (trace, id);

        if (lane.kind == WEFT_LANE_COUNTER && g_strcmp0 (lane.name, name) == 0)
          for (guint64 i = 0; i < view.length; i++)
            g_array_append_vals (ticks, &(gint64){ weft_track_view_item (&view, i).range.start },
                                 1);
      }
  return ticks;
}

/* The median gap between the ticks from `first` to before `end`, or `fallback`. */
static gint64
measure_period (const GArray *ticks, guint first, guint end, gint64 fallback)
{
  g_autoptr (GArray) gaps = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (guint i = first + 1; i < MIN (end, ticks->len); i++)
    {
      gint64 gap = g_array_index (ticks, gint64, i) - g_array_index (ticks, gint64, i - 1);

      if (gap >= SHORTEST_PERIOD && gap <= LONGEST_PERIOD)
        g_array_append_val (gaps, gap);
    }
  g_array_sort (gaps, weft_compare_times);
  return gaps->len > 2 ? g_array_index (gaps, gint64, gaps->len / 2) : fallback;
}

/* A frame has one period from the tick that started it. They are in the order of their starts. */
static void
set_deadlines (const WeftTrace *trace, WeftAppFrame *frame, const WeftAppFrame *end)
{
  g_autoptr (GArray) ticks = list_ticks (trace);
  gint64 usual = measure_period (ticks, 0, ticks->len, DEFAULT_PERIOD);

  for (guint n_before = 0; frame < end; frame++)
    {
      gint64 start = frame->row.range.start, tick;

      while (n_before < ticks->len && g_array_index (ticks, gint64, n_before) <= start)
        n_before++;
      tick = n_before > 0 ? g_array_index (ticks, gint64, n_before - 1) : start;
      frame->period = measure_period (ticks, MAX (n_before, TICKS_AROUND) - TICKS_AROUND,
                                      n_before + TICKS_AROUND, usual);
      frame->deadline = (start - tick > frame->period ? start : tick) + frame->period;
    }
}

typedef struct
{
  WeftTrace *trace;
  GArray *frames;
  /* 1 + the index of a frame: by process, by thread, and by process and token */
  GHashTable *latest;
} Finder;

static guint64
make_key (guint32 owner, gint64 token)
{
  return weft_id_add (owner, (guint64) token);
}

#define PROCESS_KEY(slice) make_key ((slice)->row.process, WEFT_UNKNOWN)
#define THREAD_KEY(slice) make_key ((slice)->row.thread, -1)

static void
remember (Finder *self, guint64 key)
{
  g_hash_table_insert (self->latest, g_memdup2 (&key, sizeof key),
                       GUINT_TO_POINTER (self->frames->len));
}

static WeftAppFrame *
recall (Finder *self, guint64 key)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->latest, &key));

  return number > 0 ? &g_array_index (self->frames, WeftAppFrame, number - 1) : NULL;
}

static WeftAppFrame *
add_frame (Finder *self, const WeftNamedSlice *slice, gint64 token)
{
  WeftAppFrame frame = WEFT_FRAME_INIT (slice->row);

  frame.token = token;
  frame.marked_end = frame.row.range.end;
  g_array_append_val (self->frames, frame);
  remember (self, PROCESS_KEY (slice));
  remember (self, THREAD_KEY (slice));
  remember (self, make_key (slice->row.process, token));
  return &g_array_index (self->frames, WeftAppFrame, self->frames->len - 1);
}

static void
add_draw (Finder *self, const WeftNamedSlice *slice, gint64 token)
{
  WeftAppFrame *frame = recall (self, make_key (slice->row.process, token));

  /* RenderThread also draws by itself, for a ripple. The UI thread waits for it to take a frame. */
  if (frame == NULL || (token == WEFT_UNKNOWN && slice->row.range.start > frame->row.range.end))
    return;
  if (frame->render_thread == WEFT_NO_THREAD)
    frame->rendering.start = slice->row.range.start;
  frame->render_thread = slice->row.thread;
  frame->rendering.end = frame->marked_end = slice->row.range.end;
  if (frame->name == 0)
    frame->name = weft_trace_intern (self->trace, weft_text_of (DO_FRAME));
}

static void
add_slice (Finder *self, const WeftNamedSlice *slice)
{
  const WeftAppFrame *outer = recall (self, THREAD_KEY (slice));
  gint64 token;

  if (parse_draw (slice->name, &token))
    add_draw (self, slice, token);
  else if (parse_name (slice->name, DO_FRAME, &token))
    add_frame (self, slice, token);
  else if (outer == NULL || outer->row.range.end < slice->row.range.end)
    add_frame (self, slice, WEFT_UNKNOWN)->name =
        weft_trace_intern (self->trace, weft_text_of (TRAVERSAL));
}

void
weft_find_android_frames (WeftTrace *trace, GArray *frames)
{
  g_autoptr (GArray) slices = weft_trace_list_slices (trace, is_frame_slice);
  g_autoptr (GHashTable) latest = g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL);
  Finder finder = { trace, frames, latest };
  guint first = frames->len;

  for (guint i = 0; i < slices->len; i++)
    if (g_array_index (slices, WeftNamedSlice, i).has_end
        && g_array_index (slices, WeftNamedSlice, i).row.thread != WEFT_NO_THREAD)
      add_slice (&finder, &g_array_index (slices, WeftNamedSlice, i));
  if (frames->len == first)
    return;

  set_deadlines (trace, &g_array_index (frames, WeftAppFrame, first),
                 &g_array_index (frames, WeftAppFrame, frames->len));
  for (guint i = first; i < frames->len; i++)
    {
      WeftAppFrame *frame = &g_array_index (frames, WeftAppFrame, i);

      frame->row.range.end = frame->marked_end;
      frame->is_late = frame->marked_end > frame->deadline;
      /* It drew nothing, but kept the next frame from starting. */
      if (frame->name == 0 && weft_range_length (frame->row.range) > frame->period)
        frame->name = weft_trace_intern (trace, weft_text_of (DO_FRAME));
    }
}
