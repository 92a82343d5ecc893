/* SPDX-License-Identifier: MIT */

#include "domains/startups/weft-startups-domain.h"

#include "analysis/weft-facts.h"
#include "analysis/weft-why.h"
#include "import/decode/weft-lanes.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftLaneKindInfo startup_slices = { "startup",
                                                 WEFT_SLICES_ARE_DERIVED | WEFT_ROWS_COME_FIRST };
static const char *const kind_names[] = { NULL, "cold", "warm", "hot" };
static const char *const phase_titles[WEFT_N_STARTUP_PHASES] = {
  N_ ("Launch"), N_ ("Load the App"), N_ ("Create"), N_ ("Resume"), N_ ("First Frame"),
};

/* Empty if the start has no such phase. */
static WeftRange
get_phase (const WeftStartup *self, WeftStartupPhase phase)
{
  WeftRange range = { phase == WEFT_STARTUP_LAUNCH ? self->row.range.start : self->phases[phase],
                      self->row.range.end };

  if (range.start == 0 || self->row.thread == WEFT_NO_THREAD)
    return (WeftRange){ 0 };
  for (WeftStartupPhase later = WEFT_N_STARTUP_PHASES - 1; later > phase; later--)
    if (self->phases[later] != 0)
      range.end = MAX (self->phases[later], range.start);
  return range;
}

static WeftSlicePoint
add_slice (WeftScope *scope, const WeftStartup *startup, const char *row, WeftRange range,
           WeftString name)
{
  return weft_lane_set_add (
      weft_lane_set_get (scope, weft_lane_kind_of (&startup_slices), WEFT_OWNER_PROCESS,
                         startup->row.process,
                         weft_trace_intern (scope->trace, weft_text_of (row))),
      scope, range, (WeftSliceLabel){ name });
}

static void
finish (gpointer state, WeftScope *scope)
{
  g_autoptr (GArray) startups = g_array_new (FALSE, FALSE, sizeof (WeftStartup));

  weft_find_android_startups (scope->trace, startups);
  weft_find_harmony_startups (scope->trace, startups);
  g_array_sort (startups, weft_slice_row_compare);
  for (guint i = 0; i < startups->len && weft_scope_make_room (scope); i++)
    {
      WeftStartup *startup = &g_array_index (startups, WeftStartup, i);

      startup->row.slice =
          add_slice (scope, startup, "Start", startup->row.range, startup->package);
      for (WeftStartupPhase phase = 0; phase < WEFT_N_STARTUP_PHASES; phase++)
        if (weft_range_length (get_phase (startup, phase)) > 0)
          add_slice (scope, startup, "Start phases", get_phase (startup, phase),
                     weft_trace_intern (scope->trace, weft_text_of (_ (phase_titles[phase]))));
      weft_slice_table_append (scope->trace, &weft_startups_domain, startup, sizeof *startup);
    }
}

static const WeftDecoder decoder = { .finish = finish };

static const WeftTableColumn columns[] = {
  { "package", N_ ("Package"), WEFT_CELL_TEXT },
  { "pid", NULL, WEFT_CELL_ID },
  { "start_ns", N_ ("Start"), WEFT_CELL_TIME },
  { "end_ns", NULL, WEFT_CELL_TIME },
  { "kind", N_ ("Kind"), WEFT_CELL_TEXT },
  { "duration_ns", N_ ("Duration"), WEFT_CELL_DURATION, .leads = TRUE },
  { "launch_ns", N_ ("Launch"), WEFT_CELL_DURATION },
  { "load_ns", N_ ("Load the App"), WEFT_CELL_DURATION },
  { "create_ns", N_ ("Create"), WEFT_CELL_DURATION },
  { "resume_ns", N_ ("Resume"), WEFT_CELL_DURATION },
  { "first_frame_ns", N_ ("First Frame"), WEFT_CELL_DURATION },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftStartup *startup = weft_cursor_next_slice_row (cursor, &weft_startups_domain);

  if (startup == NULL)
    return FALSE;

  (row++)->text = weft_trace_get_string (cursor->trace, startup->package);
  (row++)->number = weft_trace_get_pid (cursor->trace, startup->row.process);
  (row++)->number = startup->row.range.start;
  (row++)->number = startup->row.range.end;
  (row++)->text = kind_names[startup->kind];
  (row++)->number = weft_range_length (startup->row.range);
  for (WeftStartupPhase phase = 0; phase < WEFT_N_STARTUP_PHASES; phase++)
    {
      gint64 length = weft_range_length (get_phase (startup, phase));

      (row++)->number = length > 0 ? length : WEFT_UNKNOWN;
    }
  return TRUE;
}

static const WeftTable table = {
  "startups", N_ ("Each start of a phone’s app, and its phases"), columns, G_N_ELEMENTS (columns),
  next,
};

static WeftFacts *
facts_of_span (const WeftTrace *trace, const WeftSpan *span)
{
  const WeftStartup *startup = weft_slice_table_find (trace, &weft_startups_domain, span);
  const char *const kinds[] = { _ ("Unknown"), _ ("Cold start"), _ ("Warm start"),
                                _ ("Hot start") };
  WeftFacts *facts;

  if (startup == NULL)
    return NULL;

  facts = weft_facts_of_lane_span (trace, span);
  weft_facts_add (facts, _ ("Kind"), kinds[startup->kind]);
  for (WeftStartupPhase phase = 0; phase < WEFT_N_STARTUP_PHASES; phase++)
    if (weft_range_length (get_phase (startup, phase)) > 0)
      weft_facts_take (
          facts, _ (phase_titles[phase]),
          weft_dup_duration (trace, weft_range_length (get_phase (startup, phase)), TRUE));
  return facts;
}

/* The system ends the mark, but it is the app's main thread that takes the time. */
static GArray *
list_why_parts (const WeftTrace *trace, const WeftSpan *span)
{
  WeftLane lane = weft_trace_get_lane (trace, span->track.index);
  WeftWhyPart part = { WEFT_NO_THREAD, span->range };

  if (lane.kind != weft_lane_kind_of (&startup_slices))
    return NULL;
  part.thread = weft_trace_get_main_thread (trace, lane.owner);
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof part), &part,
                              part.thread != WEFT_NO_THREAD);
}

static gboolean
has_startups (const WeftTrace *trace)
{
  return weft_slice_table_count (trace, &weft_startups_domain) > 0;
}

static const WeftPanePage page = { &table, N_ ("Starts"), "duration_ns" };
static const WeftPaneInfo pane = { "startups", N_ ("Starts"), has_startups,
                                   WEFT_LIST (WeftPanePage, &page) };

const WeftDomain weft_startups_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &decoder),
  .data_size = sizeof (WeftSliceTable),
  .lane_kinds = WEFT_LIST (WeftLaneKindInfo, &startup_slices),
  .tables = WEFT_LIST (WeftTable, &table),
  .pane = &pane,
  .facts_of_span = facts_of_span,
  .list_why_parts = list_why_parts,
  .find_harms = weft_find_startup_harms,
};
