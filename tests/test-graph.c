/* SPDX-License-Identifier: MIT */

#include "timeline/weft-bar.h"
#include "timeline/weft-marker-lane.h"
#include "timeline/weft-marker-layout.h"
#include "timeline/weft-navigation.h"
#include "timeline/weft-painter.h"
#include "timeline/weft-ruler.h"
#include "weft-simulator.h"
#include "weft-test.h"

/* In the demo, ui wakes render, which then waits 23 ms while audio holds CPU 2. */
#define UI 123
#define RENDER 124
#define AUDIO 126
#define LONG_WAIT ((WeftRange){ 3466290000, 3489331000 })
#define IN_LONG_WAIT 3480000000

static void
show (WeftView *view, WeftTrace *trace, const WeftRowOptions *options)
{
  g_autoptr (WeftRowOptions) defaults = weft_row_options_new ();

  *view = (WeftView){ .width = 1240, .height = 700 };
  weft_view_reset (view, trace,
                   weft_rows_new (trace, options != NULL ? options : defaults, &WEFT_FILTER_ALL));
}

static WeftTrackId
track_of (const WeftTrace *trace, gint64 tid)
{
  return (WeftTrackId){ WEFT_TRACK_THREAD, weft_test_find_thread (trace, tid) };
}

static double
get_middle (const WeftView *view, WeftTrackId track)
{
  return weft_view_get_row_y (view, weft_rows_find_track (view->rows, track))
         + WEFT_ROW_HEIGHT / 2.0;
}

static WeftColor
paint_and_pick (const WeftView *view, gboolean dark, int scale, gint64 time, double y)
{
  g_autoptr (WeftPainter) painter = weft_painter_new (NULL);
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, view->width * scale, view->height * scale);
  const guchar *line = cairo_image_surface_get_data (surface)
                       + (gsize) (y * scale) * (gsize) cairo_image_surface_get_stride (surface);
  WeftColor color;

  cairo_surface_set_device_scale (surface, scale, scale);
  weft_painter_set_style (painter, dark ? WEFT_STYLE_DARK : 0);
  weft_painter_paint (painter, view, surface);
  color = ((const guint32 *) line)[(int) (weft_view_time_to_x (view, time) * scale)] & 0xffffff;
  cairo_surface_destroy (surface);
  return color;
}

static char *
dup_first_rows (WeftTrace *trace, const WeftRowOptions *options, guint n)
{
  g_autoptr (WeftRows) rows = weft_rows_new (trace, options, &WEFT_FILTER_ALL);
  GString *out = g_string_new (NULL);
  const WeftRow *row;

  for (guint i = 0; i < n && (row = weft_rows_get (rows, i)) != NULL; i++)
    if (row->is_heading)
      g_string_append_printf (out, "%s%u ", row->folded ? "+" : "-", row->n_members);
    else if (row->track.type == WEFT_TRACK_CPU)
      g_string_append_printf (out, "cpu%u ", row->track.index);
    else if (row->track.type == WEFT_TRACK_LANE)
      g_string_append (out, "lane ");
    else
      g_string_append_printf (out, "%s ",
                              weft_trace_get_thread_name (trace, row->track.index, WEFT_TIME_MAX));
  return g_strchomp (g_string_free (out, FALSE));
}

static void
test_rows_are_grouped_and_ordered (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();

  weft_assert_text (dup_first_rows (trace, options, 13),
                    "-4 cpu0 cpu1 cpu2 cpu3 +4 +4 +3 -27 ui lane lane lane");
  options->hide_slices = TRUE;
  weft_assert_text (dup_first_rows (trace, options, 11),
                    "-4 cpu0 cpu1 cpu2 cpu3 +4 +4 +3 -20 ui render");
  weft_row_options_toggle_fold (options, WEFT_GROUP_CPUS);
  options->order = WEFT_ROW_ORDER_WORST_WAIT;
  weft_assert_text (dup_first_rows (trace, options, 7), "+4 +4 +4 +3 -20 cache[trim] render");

  options->order = WEFT_ROW_ORDER_NAME;
  options->search = g_strdup ("RASTER, 122,übers");
  weft_row_options_toggle_pin (options, track_of (trace, AUDIO));
  weft_assert_text (dup_first_rows (trace, options, 99),
                    "-1 audio +4 +4 +4 +3 -4 raster-0 raster-1 raster-2 Übersetzer Web Content");
}

static void
test_zoom_keeps_its_center_and_bounds (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();
  g_auto (WeftView) view = { 0 };
  gint64 center;

  show (&view, trace, NULL);
  center = weft_view_x_to_time (&view, 500);
  weft_view_push_history (&view);
  for (guint i = 0; i < 100; i++)
    weft_view_zoom (&view, 1.5, 500);
  g_assert_cmpint (weft_range_length (weft_view_get_range (&view)), ==, 10);
  g_assert_cmpint (ABS (weft_view_x_to_time (&view, 500) - center), <, 20);

  weft_view_pan (&view, 1e300);
  g_assert_cmpint (weft_view_get_range (&view).end, ==, weft_trace_get_range (trace).end);
  g_assert_true (weft_view_go_back (&view));
  g_assert_false (view.zoomed);
  g_assert_false (weft_view_go_back (&view));
}

static void
assert_ruler (gint64 start, gint64 length, const char *expected)
{
  WeftRuler ruler =
      weft_ruler_for ((WeftRange){ start, start + length }, 1000, WEFT_CLOCK_NANOSECONDS);

  weft_assert_text (g_strjoin ("|", weft_ruler_format_base (&ruler).text,
                               weft_ruler_format_tick (&ruler, ruler.first).text,
                               weft_ruler_format_tick (&ruler, ruler.first + ruler.step).text,
                               NULL),
                    expected);
}

static void
test_ruler_from_hours_to_nanoseconds (void)
{
  assert_ruler (10 * WEFT_MINUTE, 5 * WEFT_HOUR, "|30 min|1 h");
  assert_ruler (3700 * WEFT_SECOND, 10 * WEFT_MINUTE, "3600 s +|2 min|3 min");
  assert_ruler (2898022000, 2732065000, "|3 s|3.5 s");
  assert_ruler (4515000000, 85 * WEFT_MS, "|4.52 s|4.53 s");
  assert_ruler (4515000000, 40 * WEFT_MS, "4.5 s +|15 ms|20 ms");
  assert_ruler (2870960000, 450 * WEFT_US, "2.871 s +|0|50 µs");
  assert_ruler (2870900000, 450 * WEFT_US, "2.87 s +|0.9 ms|0.95 ms");
  assert_ruler (1700000000123456781, 20, "1700000000.1234567 s +|82 ns|84 ns");
}

static void
test_hit_snap_and_follow (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();
  g_auto (WeftView) view = { 0 };
  WeftSpan span;
  WeftHit hit;
  double y;

  show (&view, trace, NULL);
  weft_view_fit (&view, LONG_WAIT);
  y = get_middle (&view, track_of (trace, RENDER));
  hit = weft_view_hit (&view, weft_view_time_to_x (&view, IN_LONG_WAIT), y);
  g_assert_cmpint (hit.span.state, ==, WEFT_STATE_WOKEN);
  g_assert_cmpint (weft_view_snap (&view, weft_view_time_to_x (&view, hit.span.range.end) - 4, y),
                   ==, hit.span.range.end);

  weft_view_select_span (&view, &hit.span, hit.time);
  g_assert_true (weft_view_go_to_waker (&view) && weft_view_get_selected_span (&view, &span));
  g_assert_cmpint (weft_trace_get_tid (trace, span.thread), ==, UI);
  g_assert_cmpint (span.state, ==, WEFT_STATE_RUNNING);

  g_assert_true (weft_view_go_to_woken (&view));
  g_assert_cmpuint (view.selection.index, ==, hit.span.index);
  g_assert_true (weft_view_step_along (&view, 1) && weft_view_get_selected_span (&view, &span));
  g_assert_cmpint (span.range.start, ==, hit.span.range.end);
  /* Past the row of its cycles, and the three of its slices. */
  for (guint i = 0; i < 5; i++)
    g_assert_true (weft_view_step_across (&view, -1));
  g_assert_true (weft_track_id_equal (view.selection.track, track_of (trace, UI)));
}

static void
test_states_are_painted_in_every_style (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();
  g_auto (WeftView) view = { 0 };

  show (&view, trace, NULL);
  weft_view_fit (&view, LONG_WAIT);
  for (int style = 0; style < 4; style++)
    {
      double y = get_middle (&view, track_of (trace, RENDER));
      WeftTheme theme;

      weft_theme_init (&theme, style % 2);
      g_assert_cmphex (paint_and_pick (&view, style % 2, 1 + style / 2, IN_LONG_WAIT, y), ==,
                       theme.states[WEFT_STATE_WOKEN]);
      g_assert_cmphex (
          paint_and_pick (&view, style % 2, 1 + style / 2, IN_LONG_WAIT + WEFT_MS / 3, y - 6), ==,
          theme.background);
    }
}

static void
test_states_differ_in_shape (void)
{
  for (WeftState a = 0; a < WEFT_N_STATES; a++)
    for (WeftState b = 0; b < a; b++)
      g_assert_cmphex (weft_state_get_shape (a), !=, weft_state_get_shape (b));
}

static void
test_selecting_a_run_dims_other_threads (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();
  g_auto (WeftView) view = { 0 };
  WeftColor plain;
  WeftSpan run;
  double y;

  show (&view, trace, NULL);
  weft_view_fit (&view, LONG_WAIT);
  y = get_middle (&view, (WeftTrackId){ WEFT_TRACK_CPU, 2 });
  plain = paint_and_pick (&view, FALSE, 1, IN_LONG_WAIT, y);

  g_assert_true (weft_span_find (trace, track_of (trace, AUDIO), IN_LONG_WAIT, &run));
  weft_view_select_span (&view, &run, IN_LONG_WAIT);
  g_assert_cmphex (paint_and_pick (&view, FALSE, 1, IN_LONG_WAIT, y), ==, plain);

  g_assert_true (weft_span_find (trace, track_of (trace, UI), LONG_WAIT.start, &run));
  weft_view_select_span (&view, &run, LONG_WAIT.start);
  g_assert_cmphex (paint_and_pick (&view, FALSE, 1, IN_LONG_WAIT, y), !=, plain);
}

/* One wait of 2 ms among 20,000 of 5 µs, where a pixel is 200 ms. */
static void
test_a_rare_long_wait_shows_when_zoomed_out (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WeftTrace) trace = NULL;
  g_auto (WeftView) view = { 0 };
  const char *line = "t-%d [000] %d.%06d: sched_switch: t:%d [120] R ==> t:%d [120]\n";
  WeftTheme theme;
  double y;

  for (int i = 0; i < 20000; i++)
    {
      g_string_append_printf (text, line, 7, i / 100, i % 100 * 10000, 7, 8);
      g_string_append_printf (text, line, 8, i / 100, i % 100 * 10000 + (i == 12345 ? 2000 : 5), 8,
                              7);
    }
  trace = weft_test_load_text (text->str);
  show (&view, trace, NULL);
  weft_theme_init (&theme, FALSE);
  y = get_middle (&view, track_of (trace, 7));

  g_assert_cmphex (paint_and_pick (&view, FALSE, 1, 123451 * WEFT_MS, y), ==,
                   theme.states[WEFT_STATE_PREEMPTED]);
  g_assert_cmphex (paint_and_pick (&view, FALSE, 1, 120000 * WEFT_MS, y), !=,
                   theme.states[WEFT_STATE_PREEMPTED]);
  g_assert_cmpint (
      weft_range_length (
          weft_view_hit (&view, weft_view_time_to_x (&view, 123451 * WEFT_MS), y).span.range),
      >=, 2 * WEFT_MS);
}

static void
assert_each_column_has_its_top_marker (const WeftMarkerLayout *layout)
{
  g_autofree const WeftMarker **tops = g_new0 (const WeftMarker *, layout->axis.width);
  WeftStripe place;

  for (guint i = 0; i < layout->markers->len; i++)
    {
      const WeftMarker *marker = &g_array_index (layout->markers, WeftMarker, i);

      place = weft_axis_locate (&layout->axis, marker->range, WEFT_LEAST_MARKER_WIDTH);
      for (int x = place.x - layout->axis.x; x < place.x - layout->axis.x + place.width; x++)
        if (tops[x] == NULL || weft_marker_is_on_top (marker, tops[x]))
          tops[x] = marker;
    }

  place = (WeftStripe){ 0 };
  for (const WeftMarker *marker; (marker = weft_marker_layout_take_run (layout, &place)) != NULL;)
    for (int x = place.x - layout->axis.x; x < place.x - layout->axis.x + place.width; x++)
      g_assert_true (g_steal_pointer (&tops[x]) == marker);
  for (int x = 0; x < layout->axis.width; x++)
    g_assert_null (tops[x]);
}

static guint
lay_markers_out (WeftMarkerLayout *layout, const WeftView *view)
{
  weft_marker_layout_update (layout, view, weft_view_get_range (view));
  assert_each_column_has_its_top_marker (layout);
  return layout->markers->len;
}

static void
find_markers (WeftView *view, gint64 budget)
{
  WeftMarkerOptions *options = weft_marker_options_new ();
  g_autoptr (WeftMarkers) markers = NULL;

  options->budget = budget;
  markers = weft_markers_find (view->trace, options, NULL, NULL);
  weft_view_set_markers (view, markers);
}

static void
test_the_marker_layout_follows_the_view (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();
  g_auto (WeftView) view = { 0 };
  WeftMarkerLayout layout = { 0 };
  guint few, many;

  show (&view, trace, NULL);
  g_assert_cmpuint (lay_markers_out (&layout, &view), ==, 0);
  find_markers (&view, 5 * WEFT_MS);
  g_assert_cmpuint (few = lay_markers_out (&layout, &view), >, 0);
  find_markers (&view, 50 * WEFT_US);
  g_assert_cmpuint (many = lay_markers_out (&layout, &view), >, few);

  view.width = 401;
  g_assert_cmpuint (few = lay_markers_out (&layout, &view), <, many);
  weft_view_set_range (&view, LONG_WAIT);
  g_assert_cmpuint (lay_markers_out (&layout, &view), <, few);
  view.hidden_kinds = "wakeup-latency starvation priority-inversion io-wait idle-while-waiting "
                      "migration-churn interrupt-storm";
  g_assert_cmpuint (lay_markers_out (&layout, &view), ==, 0);
  weft_marker_layout_clear (&layout);
}

static void
test_any_view_can_be_painted (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (WeftPainter) painter = weft_painter_new (NULL);

  for (guint n_events = 1; n_events < 30000; n_events *= 12)
    {
      g_autofree char *text =
          weft_simulate (rand, (WeftSimulation){ 3, 8, n_events, .untidy = TRUE });
      g_autoptr (WeftTrace) trace = weft_test_load_text (text);
      g_auto (WeftView) view = { 0 };

      show (&view, trace, NULL);
      for (guint i = 0; i < 60; i++)
        {
          cairo_surface_t *surface;
          WeftHit hit;

          view.width = g_rand_int_range (rand, 1, 600);
          view.height = g_rand_int_range (rand, 1, 400);
          weft_view_zoom (&view, g_rand_double_range (rand, 0.1, 4),
                          g_rand_double_range (rand, 0, view.width));
          hit = weft_view_hit (&view, g_rand_double_range (rand, 0, view.width),
                               g_rand_double_range (rand, 0, view.height));
          if (hit.kind == WEFT_HIT_SPAN)
            weft_view_select_span (&view, &hit.span, hit.time);
          else if (!weft_view_go_to_waker (&view))
            weft_view_select_range (&view, hit.time, view.selection.time);

          surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, view.width, view.height);
          weft_painter_paint (painter, &view, surface);
          g_assert_cmphex (*(const guint32 *) cairo_image_surface_get_data (surface) >> 24, ==,
                           0xff);
          cairo_surface_destroy (surface);
        }
    }
}

static void
test_memory_starts_folded (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      LINE ("t7-7 (7)", 0, "....", "100", "rss_stat: member=0 size=4096B"),
      LINE ("t7-7 (7)", 0, "....", "200", "rss_stat: member=1 size=4096B"),
      LINE ("t7-7 (7)", 0, "....", "300", "tracing_mark_write: C|7|queue|1"), NULL);
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_autofree char *folded = dup_first_rows (trace, options, 99), *open = NULL;

  g_assert_true (g_str_has_suffix (folded, " lane +2"));
  weft_row_options_toggle_fold (options, WEFT_FIRST_MEMORY_GROUP);
  open = dup_first_rows (trace, options, 99);
  g_assert_true (g_str_has_suffix (open, " lane -2 lane lane"));
}

static void
test_the_overview_hatches_lost_time (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (SWITCH (0, "000", 7, "S", 0) LINE (
      "<idle>-0", 0, "d..1", "400", "e: x") "CPU:0 [LOST 9 EVENTS]\n" SWITCH (0, "800", 0, "R", 7));
  g_auto (WeftView) view = { 0 };
  guint n_hatched[2] = { 0 };
  WeftTheme theme;

  show (&view, trace, NULL);
  weft_theme_init (&theme, FALSE);
  for (int y = 10; y < 16; y++)
    for (int is_lost = 0; is_lost < 2; is_lost++)
      n_hatched[is_lost] +=
          paint_and_pick (&view, FALSE, 1, WEFT_SECOND + (is_lost ? 600 : 200) * WEFT_US, y)
          == theme.states[WEFT_STATE_UNKNOWN];
  g_assert_cmpuint (n_hatched[FALSE], ==, 0);
  g_assert_cmpuint (n_hatched[TRUE], >, 0);
}

static void
test_a_row_gives_its_class (void)
{
  g_autoptr (GFile) file = weft_test_write (
      "plain", weft_text_of (SWITCH (0, "100", 9, "S", 8) SWITCH (0, "900", 8, "S", 9)));

  g_assert_nonnull (file);
  weft_assert_command ("sed s/prio=120/prio=29/g plain >urgent && for name in plain urgent; do "
                       "cp $name trace && weft render trace --no-cache -o $name.png || exit; done; "
                       "cmp -s plain.png urgent.png || echo differ",
                       0, "differ\n", "*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/graph/rows-are-grouped-and-ordered", test_rows_are_grouped_and_ordered);
  g_test_add_func ("/graph/zoom-keeps-its-center-and-bounds",
                   test_zoom_keeps_its_center_and_bounds);
  g_test_add_func ("/graph/ruler-from-hours-to-nanoseconds", test_ruler_from_hours_to_nanoseconds);
  g_test_add_func ("/graph/hit-snap-and-follow", test_hit_snap_and_follow);
  g_test_add_func ("/graph/states-are-painted-in-every-style",
                   test_states_are_painted_in_every_style);
  g_test_add_func ("/graph/states-differ-in-shape", test_states_differ_in_shape);
  g_test_add_func ("/graph/selecting-a-run-dims-other-threads",
                   test_selecting_a_run_dims_other_threads);
  g_test_add_func ("/graph/a-rare-long-wait-shows-when-zoomed-out",
                   test_a_rare_long_wait_shows_when_zoomed_out);
  g_test_add_func ("/graph/the-marker-layout-follows-the-view",
                   test_the_marker_layout_follows_the_view);
  g_test_add_func ("/graph/any-view-can-be-painted", test_any_view_can_be_painted);
  g_test_add_func ("/graph/the-overview-hatches-lost-time", test_the_overview_hatches_lost_time);

  g_test_add_func ("/graph/memory-starts-folded", test_memory_starts_folded);
  g_test_add_func ("/graph/a-row-gives-its-class", test_a_row_gives_its_class);
  return g_test_run ();
}
