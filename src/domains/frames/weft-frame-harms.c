/* SPDX-License-Identifier: MIT */

/* The platform's frames that missed their deadlines. */

#include "analysis/incidents/weft-harm.h"
#include "domains/frames/weft-frames-domain.h"

#include <glib/gi18n.h>

#define LEAST_OVERRUN_SHARE 10
/* Other processes' frames lie between one's own. */
#define MOST_FRAMES_SEARCHED 2000

static WeftWork
get_work (const WeftTrace *trace, const WeftAppFrame *frame)
{
  WeftThreadId thread = frame->row.thread != WEFT_NO_THREAD
                            ? frame->row.thread
                            : weft_trace_get_main_thread (trace, frame->row.process);

  return (WeftWork){ frame->row.range, thread, weft_slice_row_get_subject (&frame->row) };
}

/* The nearest in time, on either side. One that met its deadline may still have been shown late. */
static void
find_normal_frames (const WeftTrace *trace, guint64 index, WeftHarm *harm)
{
  guint64 n = weft_slice_table_count (trace, &weft_frames_domain);

  for (guint i = 2; i < MOST_FRAMES_SEARCHED && harm->n_normal < WEFT_MAX_NORMAL_WORKS; i++)
    {
      guint64 other = i % 2 == 0 ? index - i / 2 : index + i / 2;
      const WeftAppFrame *frame =
          other < n ? weft_slice_table_get (trace, &weft_frames_domain, other) : NULL;

      if (frame != NULL && frame->row.process == harm->process && !frame->is_late
          && frame->row.range.end <= frame->deadline)
        harm->normal[harm->n_normal++] = get_work (trace, frame);
    }
}

static void
add_late_frame (WeftHarmSearch *search, guint64 index)
{
  const WeftAppFrame *frame = weft_slice_table_get (search->trace, &weft_frames_domain, index);
  WeftHarm harm =
      weft_harm_new (search->trace, WEFT_HARM_LATE_FRAME, get_work (search->trace, frame));

  harm.process = frame->row.process;
  harm.cost = frame->row.range.end - frame->deadline;
  harm.allowed = MAX (frame->deadline - frame->row.range.start, 0);
  /* Buffering hides a small overrun. Only the timeline knows whether it did. */
  if (harm.cost < frame->period / (frame->is_from_timeline ? LEAST_OVERRUN_SHARE : 2))
    return;
  harm.severity = harm.cost < frame->period / 2                         ? WEFT_SEVERITY_INFO
                  : weft_overrun_is_critical (harm.cost, frame->period) ? WEFT_SEVERITY_CRITICAL
                                                                        : WEFT_SEVERITY_WARNING;
  if (frame->jank & (WEFT_JANK_DISPLAY_HAL | WEFT_JANK_COMPOSITOR_GPU)
      && !(frame->jank & WEFT_JANK_APP_DEADLINE_MISSED))
    harm.blamed = WEFT_DELAY_GPU;
  find_normal_frames (search->trace, index, &harm);
  weft_harm_search_add (search, &harm);
}

void
weft_find_frame_harms (WeftHarmSearch *search)
{
  guint64 n = weft_slice_table_count (search->trace, &weft_frames_domain);

  for (guint64 i = 0; i < n; i++)
    {
      const WeftAppFrame *frame = weft_slice_table_get (search->trace, &weft_frames_domain, i);

      WeftJudgedWork judged = { WEFT_HARM_LATE_FRAME, get_work (search->trace, frame),
                                frame->row.process };

      if (weft_frame_missed_own_deadline (frame))
        judged.late = MAX (frame->row.range.end - frame->deadline, 1);
      g_hash_table_add (search->judged, GUINT_TO_POINTER (judged.work.thread));
      weft_harm_search_count (search, &judged);
      if (judged.late > 0)
        add_late_frame (search, i);
    }
  if (n == 0)
    return;

  search->knows_subject = TRUE;
  weft_harm_search_add_checked (
      search, g_strdup_printf (ngettext ("%s frame", "%s frames", n), weft_format_count (n).text));
}
