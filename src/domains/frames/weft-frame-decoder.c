/* SPDX-License-Identifier: MIT */

/* Reads Android's frame timeline, joins it with the frames from marks, and stores them all. */

#include "domains/frames/weft-frames-domain.h"
#include "import/decode/weft-lanes.h"

#include <glib/gi18n.h>

/* A span of the timeline that has not ended yet. */
typedef struct
{
  guint frame;
  gint64 start;
  gboolean is_expected;
} OpenSpan;

typedef struct
{
  GArray *frames; /* of WeftAppFrame; until its actual span ends, the range ends at WEFT_UNKNOWN */
  GHashTable *by_token; /* by process and token: 1 + the index of the frame */
  GHashTable *open;     /* an OpenSpan by its cookie */
} Decoder;

static void
init (gpointer state)
{
  *(Decoder *) state = (Decoder){
    g_array_new (FALSE, FALSE, sizeof (WeftAppFrame)),
    g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL),
    g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, g_free),
  };
}

static void
clear (gpointer state)
{
  Decoder *self = state;

  g_array_unref (self->frames);
  g_hash_table_unref (self->by_token);
  g_hash_table_unref (self->open);
}

static WeftAppFrame *
get_frame (Decoder *self, guint index)
{
  return &g_array_index (self->frames, WeftAppFrame, index);
}

/* 1 + its index, or 0. */
static guint
find_by_token (Decoder *self, WeftProcessId process, gint64 token)
{
  return GPOINTER_TO_UINT (
      g_hash_table_lookup (self->by_token, &(guint64){ weft_id_add (process, (guint64) token) }));
}

/* A process with several layers repeats the token, and that is one frame. */
static guint
ensure_frame (Decoder *self, WeftProcessId process, gint64 token)
{
  guint number = find_by_token (self, process, token);
  WeftAppFrame frame = WEFT_FRAME_INIT (
      ((WeftSliceRow){ { WEFT_TIME_MAX, WEFT_UNKNOWN }, WEFT_NO_THREAD, process }));

  if (number != 0)
    return number - 1;
  frame.token = token;
  frame.is_from_timeline = TRUE;
  g_array_append_val (self->frames, frame);
  g_hash_table_insert (self->by_token,
                       g_memdup2 (&(guint64){ weft_id_add (process, (guint64) token) }, 8),
                       GUINT_TO_POINTER (self->frames->len));
  return self->frames->len - 1;
}

static void
begin_span (Decoder *self, WeftScope *scope, const char *name, const WeftFieldList *fields)
{
  gint64 cookie = weft_field_list_get_number (fields, "", "cookie");
  gint64 token = weft_field_list_get_number (fields, "", "token");
  gint64 pid = weft_field_list_get_number (fields, "", "pid");
  gint64 jank = weft_field_list_get_number (fields, "", "jank_type");
  gint64 shown_in = weft_field_list_get_number (fields, "", "display_frame_token");
  const WeftField *layer = weft_field_list_find (fields, "", "layer_name");
  OpenSpan span = { 0, scope->record->time, g_str_has_prefix (name, "expected") };
  WeftAppFrame *frame;

  if (cookie == WEFT_UNKNOWN || token == WEFT_UNKNOWN || pid <= 0 || pid > G_MAXINT32)
    {
      weft_scope_report (scope, WEFT_PROBLEM_UNPAIRED, _ ("a frame without a token or a process"));
      return;
    }

  span.frame =
      ensure_frame (self, weft_thread_table_ensure_process (&scope->threads, (gint32) pid), token);
  g_hash_table_insert (self->open, g_memdup2 (&cookie, sizeof cookie),
                       g_memdup2 (&span, sizeof span));
  frame = get_frame (self, span.frame);
  if (span.is_expected)
    return;
  frame->row.range.start = MIN (frame->row.range.start, span.start);
  frame->jank |= jank != WEFT_UNKNOWN ? (guint32) jank : 0;
  if (frame->name == 0)
    frame->name = weft_trace_intern (scope->trace, layer != NULL && layer->text.length > 0
                                                       ? layer->text
                                                       : weft_text_of ("SurfaceFlinger"));
  if (strstr (name, "display") != NULL)
    frame->composes = weft_id_add (0, (guint64) token);
  else if (shown_in != WEFT_UNKNOWN)
    frame->composed_in = weft_id_add (0, (guint64) shown_in);
}

static void
end_span (Decoder *self, WeftScope *scope, gint64 cookie)
{
  const OpenSpan *span = g_hash_table_lookup (self->open, &cookie);
  WeftAppFrame *frame = span != NULL ? get_frame (self, span->frame) : NULL;

  if (frame == NULL)
    weft_scope_report (scope, WEFT_PROBLEM_UNPAIRED, _ ("the end of a frame without its start"));
  else if (!span->is_expected)
    frame->row.range.end = scope->record->time;
  else
    {
      frame->deadline = scope->record->time;
      frame->period = frame->deadline - span->start;
    }
  g_hash_table_remove (self->open, &cookie);
}

static void
read_event (gpointer state, WeftScope *scope, const char *name, const WeftFieldList *fields)
{
  if (g_str_equal (name, "frame_end"))
    end_span (state, scope, weft_field_list_get_number (fields, "", "cookie"));
  else
    begin_span (state, scope, name, fields);
}

/* The marks give the threads of a frame that the timeline has too. */
static void
add_marked_frames (Decoder *self, WeftTrace *trace)
{
  g_autoptr (GArray) marked = g_array_new (FALSE, FALSE, sizeof (WeftAppFrame));

  weft_find_android_frames (trace, marked);
  weft_find_harmony_frames (trace, marked);
  for (guint i = 0; i < marked->len; i++)
    {
      const WeftAppFrame *own = &g_array_index (marked, WeftAppFrame, i);
      guint number = find_by_token (self, own->row.process, own->token);
      WeftAppFrame *frame = number > 0 ? get_frame (self, number - 1) : NULL;

      if (frame == NULL || frame->row.range.end == WEFT_UNKNOWN)
        g_array_append_vals (self->frames, own, 1);
      else if (frame->render_thread == WEFT_NO_THREAD)
        {
          frame->row.thread = own->row.thread;
          frame->render_thread = own->render_thread;
          frame->rendering = own->rendering;
          frame->marked_end = own->marked_end;
        }
    }
}

static void
add_slice (WeftScope *scope, WeftAppFrame *frame)
{
  g_autofree char *title = g_strjoin (
      " ", "Frame",
      frame->token != WEFT_UNKNOWN ? weft_number_format (weft_number_of (frame->token)).text : NULL,
      NULL);
  WeftSliceLabel label = { weft_trace_intern (scope->trace, weft_text_of (title)) };

  if (frame->is_late)
    label.details = weft_trace_describe_slice (
        scope->trace, weft_trace_intern (scope->trace, weft_text_of ("late")), 0);
  frame->row.slice = weft_lane_set_add (
      weft_lane_set_get (scope, weft_lane_kind_of (&weft_frame_slices), WEFT_OWNER_PROCESS,
                         frame->row.process,
                         weft_trace_intern (scope->trace, weft_text_of ("Frames"))),
      scope, frame->row.range, label);
}

static void
finish (gpointer state, WeftScope *scope)
{
  Decoder *self = state;
  g_autoptr (GHashTable) composed = g_hash_table_new (weft_id_hash, g_int64_equal);

  add_marked_frames (self, scope->trace);
  g_array_sort (self->frames, weft_slice_row_compare);
  for (guint i = 0; i < self->frames->len && weft_scope_make_room (scope); i++)
    {
      WeftAppFrame *frame = get_frame (self, i);

      frame->row.slice = WEFT_NO_SLICE;
      if (frame->name == 0 || frame->row.range.end < frame->row.range.start)
        continue;
      frame->is_late |= (frame->jank & WEFT_JANK_MISSED) != 0;
      add_slice (scope, frame);
      weft_slice_table_append (scope->trace, &weft_frames_domain, frame, sizeof *frame);
      if (frame->composes != 0)
        g_hash_table_insert (composed, &frame->composes, frame);
    }

  for (guint i = 0; i < self->frames->len && g_hash_table_size (composed) > 0; i++)
    {
      WeftAppFrame *frame = get_frame (self, i);
      const WeftAppFrame *shown = g_hash_table_lookup (composed, &frame->composed_in);
      WeftSlicePoint from = frame->row.slice;

      if (shown == NULL)
        continue;
      from.time = CLAMP (shown->row.range.start, from.time, frame->row.range.end);
      weft_lanes_add_flow (scope, from, shown->row.slice);
    }
}

const WeftDecoder weft_frame_decoder = {
  .state_size = sizeof (Decoder),
  .init = init,
  .clear = clear,
  .events = WEFT_LIST (char, "expected_surface_frame", "actual_surface_frame",
                       "expected_display_frame", "actual_display_frame", "frame_end"),
  .read_event = read_event,
  .finish = finish,
};
