/* SPDX-License-Identifier: MIT */

/* Facts about slices and counters. */

#include "analysis/weft-facts.h"
#include "analysis/weft-statistics.h"
#include "base/weft-digits.h"
#include "base/weft-json.h"
#include "base/weft-symbol.h"
#include "model/weft-flow.h"

#define MAX_LISTED_ARGS 40
#define MAX_LISTED_FLOWS 4

#include <glib/gi18n.h>

char *
weft_dup_lane_name (const WeftTrace *trace, WeftLaneId id)
{
  WeftLane lane = weft_trace_get_lane (trace, id);
  const char *what = lane.kind == WEFT_LANE_INTERRUPT ? _ ("interrupts")
                     : lane.kind == WEFT_LANE_SOFTIRQ ? _ ("softirqs")
                                                      : lane.name;

  if (lane.owner_type == WEFT_OWNER_THREAD && lane.name == NULL)
    return weft_dup_thread_title (trace, lane.owner);
  return lane.owner_type == WEFT_OWNER_CPU ? g_strdup_printf (_ ("CPU %u %s"), lane.owner, what)
                                           : weft_dup_printable_name (what != NULL ? what : "");
}

char *
weft_dup_slice_name (const WeftTrace *trace, WeftStateValue slice)
{
  const char *name = weft_trace_get_string (trace, slice.of_slice.name);

  return weft_dup_readable_symbol (name != NULL && *name != '\0' ? name : _ ("(no name)"));
}

char *
weft_dup_counter_label (const WeftLane *lane, WeftNumber value)
{
  const char *cpu_counter = lane->owner_type == WEFT_OWNER_CPU ? lane->name : "";

  if (value.type == WEFT_NUMBER_NONE)
    return g_strdup (_ ("Unknown"));
  if (g_str_equal (cpu_counter, WEFT_COUNTER_FREQUENCY))
    return g_strdup_printf (_ ("%.0f MHz"), value.real / 1000);
  if (g_str_equal (cpu_counter, WEFT_COUNTER_IDLE) && value.whole == -1)
    return g_strdup (_ ("Not idle"));
  return weft_dup_grouped_digits (weft_number_format (value).text);
}

static void
add_thread_states (WeftFacts *self, const WeftTrace *trace, const WeftSpan *slice)
{
  WeftStatistics statistics;

  if (!weft_thread_id_is_real (slice->thread) || !weft_trace_has_runs (trace)
      || !weft_statistics_measure (trace, (WeftTrackId){ WEFT_TRACK_THREAD, slice->thread },
                                   slice->range, &statistics))
    return;
  for (WeftState state = WEFT_STATE_RUNNING; state < WEFT_N_STATES; state++)
    if (statistics.sum.time[state] > 0)
      weft_facts_take (
          self, weft_thread_get_state_title (trace, slice->thread, state),
          weft_dup_duration (trace, statistics.sum.time[state], statistics.sum.inexact_time == 0));
}

static char *
dup_plain (WeftText json, GString *buffer)
{
  g_autofree char *text = weft_text_dup_utf8 (weft_json_get_text (json, buffer));

  return weft_dup_printable (text);
}

static void
add_details (WeftFacts *self, const WeftTrace *trace, WeftStateValue slice)
{
  const char *category = weft_slice_get_category (trace, slice),
             *args = weft_slice_get_args (trace, slice);
  g_autoptr (GString) buffer = g_string_new (NULL);
  WeftText rest = weft_text_of (args != NULL ? args : ""), key, value;
  guint n = 0;

  if (category != NULL && *category != '\0')
    weft_facts_take (self, _ ("Category"), weft_dup_printable (category));
  for (; n < MAX_LISTED_ARGS && args != NULL && *args == '{'
         && weft_json_take_member (&rest, &key, &value);
       n++)
    {
      g_autofree char *name = dup_plain ((WeftText){ key.data - 1, key.length + 2 }, buffer);
      g_autofree char *label =
          weft_is_digit (*name) ? g_strdup_printf (_ ("Argument %s"), name) : NULL;

      weft_facts_take (self, label != NULL ? label : name, dup_plain (value, buffer));
      weft_facts_make_last_minor (self);
    }
  if (args != NULL && n == 0)
    weft_facts_take (self, _ ("Arguments"), weft_dup_printable (args));
}

static void
add_flows (WeftFacts *self, const WeftTrace *trace, const WeftSpan *slice)
{
  g_autoptr (GArray) ends = weft_slice_list_flow_ends (trace, slice, MAX_LISTED_FLOWS);
  WeftSpan other;

  for (guint i = 0; i < ends->len; i++)
    {
      const WeftFlowEnd *end = &g_array_index (ends, WeftFlowEnd, i);
      g_autofree char *name = NULL, *track = weft_dup_lane_name (trace, end->there.lane);

      if (!weft_span_get (trace, (WeftTrackId){ WEFT_TRACK_LANE, end->there.lane },
                          end->there.index, &other))
        continue;
      name = weft_dup_slice_name (trace, other.value);
      weft_facts_take (self, end->is_source ? _ ("Leads to") : _ ("Comes from"),
                       g_strjoin (" · ", name, track, NULL));
    }
}

static WeftFacts *
facts_of_slice (const WeftTrace *trace, const WeftLane *lane, const WeftSpan *span,
                const char *lane_name)
{
  g_autofree char *name = span->state == WEFT_STATE_RUNNING
                              ? weft_dup_slice_name (trace, span->value)
                              : g_strdup (_ ("No slice"));
  g_autofree char *duration =
      weft_dup_duration (trace, weft_range_length (span->range), span->exact);

  WeftFacts *self = weft_facts_new (g_strjoin (
      " · ", name,
      weft_lane_kind_has_flag (lane->kind, WEFT_SLICES_ARE_INSTANTS) ? _ ("Instant") : duration,
      NULL));

  weft_facts_add_times (self, trace, span->range);
  weft_facts_add (self,
                  lane->owner_type != WEFT_OWNER_THREAD || lane->name != NULL ? _ ("Row")
                  : weft_trace_is_thread (trace, lane->owner)                 ? _ ("Thread")
                                                                              : _ ("Task"),
                  lane_name);
  if (lane->deeper != WEFT_NO_LANE)
    weft_facts_take (
        self, _ ("Outside nested slices"),
        weft_dup_duration (trace, weft_slice_measure_self (trace, lane, span->range), span->exact));
  add_details (self, trace, span->value);
  add_flows (self, trace, span);
  add_thread_states (self, trace, span);
  if (!span->exact)
    weft_facts_add (self, _ ("Not exact"),
                    span->value.exact ? _ ("Events were lost while it lasted")
                                      : _ ("Its end is not in the trace"));
  return self;
}

WeftFacts *
weft_facts_of_lane_span (const WeftTrace *trace, const WeftSpan *span)
{
  WeftLane lane = weft_trace_get_lane (trace, span->track.index);
  g_autofree char *name = weft_dup_lane_name (trace, span->track.index);
  g_autofree char *value = NULL;
  WeftFacts *self;

  if (lane.kind != WEFT_LANE_COUNTER)
    return facts_of_slice (trace, &lane, span, name);

  value = weft_dup_counter_label (
      &lane, weft_trace_get_counter_value (trace, span->track.index, span->index));
  self = weft_facts_new (g_strjoin (" · ", name, value, NULL));
  weft_facts_add_times (self, trace, span->range);
  return self;
}

WeftFacts *
weft_facts_of_lane (const WeftTrace *trace, WeftLaneId id)
{
  WeftFacts *self = weft_facts_new (weft_dup_lane_name (trace, id));
  WeftTrackView view = weft_trace_view_lane (trace, id);
  WeftLane lane = weft_trace_get_lane (trace, id);

  if (lane.kind == WEFT_LANE_COUNTER)
    {
      WeftCounterSummary sum = weft_counter_track_sum (&view, WEFT_RANGE_ALL);

      weft_facts_add (self, _ ("Values"), weft_format_count (view.length).text);
      weft_facts_take (self, _ ("Minimum"),
                       weft_dup_counter_label (&lane, weft_number_of_real (sum.least)));
      weft_facts_take (self, _ ("Maximum"),
                       weft_dup_counter_label (&lane, weft_number_of_real (sum.most)));
    }
  else
    {
      WeftStateSummary sum = weft_state_track_sum (&view, WEFT_RANGE_ALL);

      weft_facts_add (self, _ ("Slices"), weft_format_count (sum.runs).text);
      weft_facts_take (
          self, _ ("Total time"),
          weft_dup_duration (trace, sum.time[WEFT_STATE_RUNNING], sum.inexact_time == 0));
      weft_facts_take (
          self, _ ("Longest"),
          weft_dup_duration (trace, sum.peak, (WeftStateValue){ sum.peak_value }.exact));
    }
  return self;
}
