/* SPDX-License-Identifier: MIT */

#include "weft-exercise.h"

#include "analysis/compare/weft-comparison.h"
#include "analysis/markers/weft-findings.h"
#include "analysis/weft-facts.h"
#include "analysis/weft-why.h"
#include "export/weft-conversion.h"
#include "query/weft-function-model.h"
#include "query/weft-table-writer.h"
#include "timeline/weft-flame-svg.h"
#include "timeline/weft-navigation.h"
#include "timeline/weft-painter.h"

#define WIDTH 320
#define HEIGHT 400
/* Of each thing, so that an input takes milliseconds. */
#define SAMPLES 4

static void
paint (WeftTrace *trace, WeftMarkers *markers)
{
  static WeftPainter *painter;
  static cairo_surface_t *surface;
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_auto (WeftView) view = { .width = WIDTH, .height = HEIGHT };

  if (painter == NULL)
    {
      painter = weft_painter_new (NULL);
      surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
    }
  weft_view_reset (&view, trace, weft_rows_new (trace, options, &WEFT_FILTER_ALL));
  view.markers = weft_markers_ref (markers);
  weft_painter_paint (painter, &view, surface);

  weft_view_zoom (&view, 20, WIDTH * 0.8);
  weft_view_set_scroll (&view, view.rows->height);
  if (weft_view_find_row (&view, HEIGHT / 2.0) != NULL)
    weft_view_select_row (&view, weft_view_find_row (&view, HEIGHT / 2.0));
  weft_painter_paint (painter, &view, surface);
}

static void
explain (WeftTrace *trace, WeftMarkers *markers)
{
  g_autoptr (WeftFindings) findings =
      weft_findings_new (markers, &WEFT_FILTER_ALL, WEFT_ALL_KINDS, WEFT_MARKERS_USE_BUDGET);
  guint n_threads = weft_trace_count_threads (trace);
  WeftRange range = weft_trace_get_range (trace);

  weft_facts_free (weft_facts_of_trace (trace));
  weft_facts_free (weft_facts_of_event (trace, weft_trace_count_events (trace) / 2));
  for (WeftThreadId thread = 0; thread < n_threads; thread += n_threads / SAMPLES + 1)
    {
      WeftSpan span;

      weft_why_unref (
          weft_why_new (trace, thread, weft_trace_get_thread_life (trace, thread), NULL));
      if (weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, thread },
                          range.start + weft_range_length (range) / 2, &span))
        weft_facts_free (weft_facts_of_span (trace, &span));
    }
}

static void
sum_stacks (WeftTrace *trace)
{
  WeftFlameSource all = { trace, &WEFT_FILTER_ALL };
  FILE *out = fopen ("/dev/null", "we");

  for (WeftFlameStacks stacks = WEFT_FLAME_ON_CPU; stacks <= WEFT_FLAME_OFF_CPU; stacks++)
    {
      g_autoptr (WeftFlame) flame = weft_flame_new (&all, &all, stacks, NULL, NULL, NULL);

      if (flame == NULL)
        continue;
      weft_flame_write_svg (flame, WEFT_ROOT_NODE, "", WIDTH, 0, out);
      weft_table_model_unref (weft_function_model_new (flame, NULL));
    }
  fclose (out);
}

static void
write_out (WeftTrace *trace, WeftMarkers *markers)
{
  g_autoptr (WeftTableModel) events =
      weft_event_model_new (trace, &WEFT_FILTER_ALL, &(WeftEventQuery){ NULL }, NULL, NULL);
  g_autoptr (WeftTableModel) fields =
      weft_event_model_new (trace, &WEFT_FILTER_ALL,
                            &(WeftEventQuery){ weft_trace_get_event_type_name (
                                trace, weft_trace_get_event (trace, 0).type) },
                            NULL, NULL);
  /* One format for each input keeps it quick, and the fuzzer finds the others. */
  WeftConversion conversion = { trace, &WEFT_FILTER_ALL, markers,
                                weft_trace_count_events (trace) % weft_count_export_formats () };
  FILE *out = fopen ("/dev/null", "we");

  g_assert_nonnull (out);
  for (const WeftTable *const *table = weft_table_list (); *table != NULL; table++)
    weft_table_write (*table, trace, &WEFT_FILTER_ALL, WEFT_OUTPUT_CSV, out, NULL);
  weft_table_write (&events->table, trace, &WEFT_FILTER_ALL, WEFT_OUTPUT_CSV, out, NULL);
  if (fields != NULL)
    weft_table_write (&fields->table, trace, &WEFT_FILTER_ALL, WEFT_OUTPUT_JSON, out, NULL);
  if (weft_conversion_check (&conversion, NULL))
    weft_conversion_write (&conversion, out, NULL);
  fclose (out);
}

void
weft_exercise (WeftTrace *trace, const WeftNotes *notes)
{
  g_autoptr (WeftMarkers) markers = weft_markers_find (
      trace, notes != NULL ? weft_notes_dup_marker_options (notes) : weft_marker_options_new (),
      NULL, NULL);

  paint (trace, markers);
  explain (trace, markers);
  sum_stacks (trace);
  write_out (trace, markers);
}
