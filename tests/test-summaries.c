/* SPDX-License-Identifier: MIT */

/* Seeded properties: whatever is answered from summaries equals a scan of every item. */

#include "timeline/weft-bar.h"
#include "weft-simulator.h"
#include "weft-test.h"

static WeftTrace *
simulate (GRand *rand, guint n_events)
{
  g_autofree char *text = weft_simulate (rand, (WeftSimulation){ 2, 5, n_events, .untidy = TRUE });

  return weft_test_load_text (text);
}

static WeftTrackView
choose_track (GRand *rand, const WeftTrace *trace)
{
  if (g_rand_boolean (rand))
    return weft_trace_view_cpu (trace, (guint) g_rand_int_range (rand, 0, 2));
  return weft_trace_view_thread (trace, (guint) g_rand_int_range (rand, 0, 5));
}

/* Often exactly on an edge, where mistakes are. */
static gint64
choose_time (GRand *rand, const WeftTrackView *view)
{
  return weft_track_view_item (view, (guint64) g_rand_int_range (rand, 0, (gint32) view->length))
             .range.start
         + g_rand_int_range (rand, -1, 2) * (gint64) g_rand_int_range (rand, 0, 900);
}

static WeftStateSummary
scan (const WeftTrackView *view, WeftRange range, gint64 *peak_index)
{
  WeftStateSummary sum = { 0 };

  *peak_index = -1;
  for (guint64 i = 0; i < view->length; i++)
    {
      WeftPiece piece = weft_track_view_item (view, i);
      WeftStateValue value = { piece.value };
      WeftRange item = piece.range;
      gint64 time = MIN (item.end, range.end) - MAX (item.start, range.start);
      gboolean counts = view->kind == &weft_cpu_track_kind.parent
                            ? value.state == WEFT_STATE_RUNNING
                            : weft_state_is_waiting (value.state);

      if (value.state == WEFT_STATE_GONE || !weft_range_overlaps (item, range))
        continue;
      sum.time[value.state] += time;
      sum.inexact_time += value.exact ? 0 : time;
      sum.runs += value.state == WEFT_STATE_RUNNING;
      sum.migrations += value.migrated;
      if (counts && (*peak_index < 0 || time > sum.peak))
        {
          sum.peak = time;
          *peak_index = (gint64) i;
        }
    }
  return sum;
}

static void
assert_sum_equals_scan (const WeftTrackView *view, WeftRange range)
{
  gint64 peak_index;
  WeftStateSummary expected = scan (view, range, &peak_index),
                   actual = weft_state_track_sum (view, range);
  guint64 found = 0;

  g_assert_cmpmem (actual.time, sizeof actual.time, expected.time, sizeof expected.time);
  g_assert_cmpint (actual.inexact_time, ==, expected.inexact_time);
  g_assert_cmpuint (actual.runs, ==, expected.runs);
  g_assert_cmpuint (actual.migrations, ==, expected.migrations);
  g_assert_cmpint (actual.peak, ==, expected.peak);
  g_assert_cmpint (weft_state_track_find_peak (view, range, actual.peak, &found), ==,
                   peak_index >= 0);
  g_assert_cmpint ((gint64) found, ==, MAX (peak_index, 0));
}

static void
test_sums_equal_a_scan (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();

  for (guint n_events = 60; n_events < 60000; n_events *= 3)
    {
      g_autoptr (WeftTrace) trace = simulate (rand, n_events);

      for (guint i = 0; i < 150; i++)
        {
          WeftTrackView view = choose_track (rand, trace);
          gint64 a = choose_time (rand, &view), b = i % 10 == 0 ? a : choose_time (rand, &view);

          assert_sum_equals_scan (&view,
                                  i == 1 ? WEFT_RANGE_ALL : (WeftRange){ MIN (a, b), MAX (a, b) });
        }
    }
}

/* A reader in mid-load sees items and summaries that are past the trace's published end. */
static void
test_an_earlier_end_hides_later_items (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (WeftTrace) trace = simulate (rand, 20000);

  for (guint i = 0; i < 100; i++)
    {
      WeftTrackView whole = choose_track (rand, trace);
      gint64 end = choose_time (rand, &whole);
      WeftTrackView view = weft_track_view (whole.arena, whole.track, whole.kind, end);

      g_assert_cmpuint (view.length, ==, weft_track_view_count_before (&whole, end + 1));
      assert_sum_equals_scan (&view, WEFT_RANGE_ALL);
    }
}

static void
test_sweep_tiles_time_within_its_grain (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (WeftTrace) trace = simulate (rand, 60000);
  WeftTrackView view = weft_trace_view_cpu (trace, 0);
  WeftRange range = weft_trace_get_range (trace);

  for (gint64 parts = 1; parts <= 1000; parts *= 10)
    {
      WeftRangeIter iter = weft_range_iter (&view, range, weft_range_length (range) / parts);
      gint64 reached = range.start, n_pieces = 0;
      WeftPiece piece;

      for (; weft_range_iter_next (&iter, &piece); n_pieces++)
        {
          g_assert_cmpint (piece.range.start, ==, reached);
          g_assert_true (piece.summary == NULL
                         || weft_range_length (piece.range) <= iter.resolution);
          reached = piece.range.end;
        }
      g_assert_cmpint (reached, ==, range.end);
      g_assert_cmpint (n_pieces, <=, 40 * (parts + 2));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/summaries/sums-equal-a-scan", test_sums_equal_a_scan);
  g_test_add_func ("/summaries/an-earlier-end-hides-later-items",
                   test_an_earlier_end_hides_later_items);
  g_test_add_func ("/summaries/iter-tiles-time-within-its-resolution",
                   test_sweep_tiles_time_within_its_grain);
  return g_test_run ();
}
