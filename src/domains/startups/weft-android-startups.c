/* SPDX-License-Identifier: MIT */

/* The system marks a start with the async slice "launching: PACKAGE", and since Android 13 also
 * with "launchingActivity#N", which an instant "launchingActivity#N:completed:PACKAGE" confirms. */

#include "domains/startups/weft-startups-domain.h"

#define LAUNCHING "launching: "
#define LAUNCHING_ACTIVITY "launchingActivity#"
#define INTENT_STARTED "MetricsLogger:launchObserverNotifyIntentStarted"
#define LAUNCH_FINISHED "MetricsLogger:launchObserverNotifyActivityLaunchFinished"
/* From an intent to its "launching" slice, and from the end of that to its confirmation. */
#define LONGEST_INTENT WEFT_SECOND

static const char *const phase_slices[WEFT_N_STARTUP_PHASES] = {
  [WEFT_STARTUP_BIND] = "bindApplication",
  [WEFT_STARTUP_CREATE] = "activityStart",
  [WEFT_STARTUP_RESUME] = "activityResume",
  [WEFT_STARTUP_DRAW] = "Choreographer#doFrame",
};

static WeftStartupPhase
get_phase (const char *name)
{
  WeftText stem = weft_slice_name_get_stem (weft_text_of (name));

  for (WeftStartupPhase phase = WEFT_STARTUP_BIND; phase < WEFT_N_STARTUP_PHASES; phase++)
    if (weft_text_is (stem, phase_slices[phase]))
      return phase;
  return WEFT_STARTUP_LAUNCH;
}

static gboolean
is_system_slice (const char *name, gconstpointer unused)
{
  return g_str_has_prefix (name, LAUNCHING) || g_str_has_prefix (name, LAUNCHING_ACTIVITY)
         || g_str_equal (name, INTENT_STARTED) || g_str_equal (name, LAUNCH_FINISHED);
}

static gboolean
is_phase_slice (const char *name, gconstpointer unused)
{
  return get_phase (name) != WEFT_STARTUP_LAUNCH;
}

/* A main thread's name is the last 15 characters of its package. */
static gboolean
is_of_package (const WeftTrace *trace, const WeftSliceRow *slice, const char *package)
{
  const char *name = weft_trace_get_process_name (trace, slice->process);
  WeftText process = weft_text_of (name != NULL ? name : "");

  return name != NULL && package != NULL
         && (weft_text_is (weft_text_split (&process, ':'), package)
             || (strlen (name) == WEFT_COMM_SIZE - 1 && g_str_has_suffix (package, name)));
}

/* The package's, or else the only one that resumed an activity meanwhile. */
static void
find_main_thread (const WeftTrace *trace, const WeftNamedSlice *slice, const WeftNamedSlice *end,
                  WeftStartup *startup)
{
  const char *package = weft_trace_get_string (trace, startup->package);
  const WeftSliceRow *found = NULL;
  gboolean is_ambiguous = FALSE;

  for (; slice < end; slice++)
    {
      if (get_phase (slice->name) != WEFT_STARTUP_RESUME)
        continue;
      is_ambiguous |= found != NULL && found->thread != slice->row.thread;
      found = &slice->row;
      if (is_of_package (trace, found, package))
        {
          is_ambiguous = FALSE;
          break;
        }
    }
  startup->row.thread = found != NULL && !is_ambiguous ? found->thread : WEFT_NO_THREAD;
  startup->row.process = weft_trace_get_thread_process (trace, startup->row.thread);
}

/* Only the slices that start before `limit` count. */
static void
find_phases (const WeftTrace *trace, const GArray *slices, gint64 limit, WeftStartup *startup)
{
  const WeftNamedSlice *all = (const WeftNamedSlice *) slices->data;
  const WeftNamedSlice *slice =
                           all + weft_named_slices_count_before (slices, startup->row.range.start),
                       *end = all
                              + weft_named_slices_count_before (
                                  slices, MIN (startup->row.range.end, limit));
  WeftStartupPhase last = WEFT_STARTUP_LAUNCH;

  find_main_thread (trace, slice, end, startup);
  if (startup->row.thread == WEFT_NO_THREAD)
    return;

  for (; slice < end; slice++)
    {
      WeftStartupPhase phase = get_phase (slice->name);

      if (slice->row.thread == startup->row.thread && phase > last
          && (phase != WEFT_STARTUP_DRAW || last == WEFT_STARTUP_RESUME))
        startup->phases[last = phase] = slice->row.range.start;
    }
  if (startup->kind == WEFT_STARTUP_UNKNOWN)
    startup->kind = startup->phases[WEFT_STARTUP_CREATE] == 0 ? WEFT_STARTUP_HOT
                    : startup->phases[WEFT_STARTUP_BIND] == 0 ? WEFT_STARTUP_WARM
                                                              : WEFT_STARTUP_COLD;
}

/* `rest` is such as "completed-cold:PACKAGE". The other outcomes are no starts. */
static gboolean
parse_outcome (WeftTrace *trace, WeftText rest, WeftStartup *startup)
{
  static const char *const outcomes[] = {
    [WEFT_STARTUP_UNKNOWN] = "completed",
    [WEFT_STARTUP_COLD] = "completed-cold",
    [WEFT_STARTUP_WARM] = "completed-warm",
    [WEFT_STARTUP_HOT] = "completed-hot",
  };
  WeftText outcome = weft_text_split (&rest, ':');

  startup->package = weft_trace_intern (trace, rest);
  for (startup->kind = 0; startup->kind < G_N_ELEMENTS (outcomes); startup->kind++)
    if (weft_text_is (outcome, outcomes[startup->kind]))
      return TRUE;
  return FALSE;
}

/* Adds the starts that have the newer marks. `numbered` gets the ranges of all those marks. */
static void
add_numbered (WeftTrace *trace, const GArray *slices, GArray *numbered, GArray *startups)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < slices->len; i++)
    {
      const WeftNamedSlice *slice = &g_array_index (slices, WeftNamedSlice, i), *launch;
      WeftText rest = weft_text_of (slice->name);
      g_autofree char *name = weft_text_dup_utf8 (weft_text_split (&rest, ':'));
      WeftStartup startup = { 0 };

      if (!g_str_has_prefix (name, LAUNCHING_ACTIVITY) || !slice->has_end)
        continue;
      if (rest.length == 0)
        g_hash_table_insert (by_name, (gpointer) slice->name, (gpointer) slice);
      else if ((launch = g_hash_table_lookup (by_name, name)) != NULL)
        {
          g_array_append_vals (numbered, &launch->row.range, 1);
          startup.row.range = launch->row.range;
          if (parse_outcome (trace, rest, &startup))
            g_array_append_val (startups, startup);
        }
    }
}

/* Where intents are marked, "launching" also ends for a launch that was cancelled. */
static gboolean
is_confirmed (const GArray *slices, guint index)
{
  gint64 end = g_array_index (slices, WeftNamedSlice, index).row.range.end;

  for (guint n_passed = 0; ++index < slices->len && n_passed < WEFT_MAX_STARTUPS_PASSED;)
    {
      const WeftNamedSlice *slice = &g_array_index (slices, WeftNamedSlice, index);

      if (slice->row.range.start - end > LONGEST_INTENT
          || (slice->row.range.start > end && g_str_has_prefix (slice->name, LAUNCHING)))
        break;
      if (g_str_equal (slice->name, LAUNCH_FINISHED))
        return TRUE;
      n_passed += g_str_has_prefix (slice->name, LAUNCHING) ? 1 : 0;
    }
  return FALSE;
}

/* `ranges` are in the order of their starts, and so are the calls, which share `*next`. */
static gboolean
overlaps_any (const GArray *ranges, guint *next, WeftRange range)
{
  for (; *next < ranges->len; ++*next)
    {
      WeftRange other = g_array_index (ranges, WeftRange, *next);

      if (weft_range_overlaps (other, range))
        return TRUE;
      if (other.end > range.start)
        break;
    }
  return FALSE;
}

static void
add_launching (WeftTrace *trace, const GArray *slices, const GArray *numbered, GArray *startups)
{
  gint64 intent = WEFT_UNKNOWN;
  guint next = 0;

  for (guint i = 0; i < slices->len; i++)
    {
      const WeftNamedSlice *slice = &g_array_index (slices, WeftNamedSlice, i);
      WeftStartup startup = { { slice->row.range } };
      gboolean is_launching = slice->has_end && g_str_has_prefix (slice->name, LAUNCHING);

      if (g_str_equal (slice->name, INTENT_STARTED))
        intent = slice->row.range.start;
      if (!is_launching || overlaps_any (numbered, &next, slice->row.range))
        continue;

      if (intent != WEFT_UNKNOWN && slice->row.range.start - intent < LONGEST_INTENT)
        startup.row.range.start = intent;
      intent = WEFT_UNKNOWN;
      if (startup.row.range.start < slice->row.range.start && !is_confirmed (slices, i))
        continue;
      startup.package = weft_trace_intern (trace, weft_text_of (slice->name + strlen (LAUNCHING)));
      g_array_append_val (startups, startup);
    }
}

void
weft_find_android_startups (WeftTrace *trace, GArray *startups)
{
  g_autoptr (GArray) slices = weft_trace_list_slices (trace, is_system_slice);
  g_autoptr (GArray) numbered = g_array_new (FALSE, FALSE, sizeof (WeftRange));
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (WeftStartup));
  g_autoptr (GArray) phases = NULL;

  add_numbered (trace, slices, numbered, found);
  g_array_sort (numbered, weft_compare_times);
  add_launching (trace, slices, numbered, found);
  g_array_sort (found, weft_slice_row_compare);
  if (found->len > 0)
    phases = weft_trace_list_slices (trace, is_phase_slice);
  for (guint i = 0; i < found->len; i++)
    {
      WeftStartup *startup = &g_array_index (found, WeftStartup, i);
      gint64 limit = i + WEFT_MAX_STARTUPS_PASSED < found->len
                         ? startup[WEFT_MAX_STARTUPS_PASSED].row.range.start
                         : WEFT_TIME_MAX;

      find_phases (trace, phases, limit, startup);
      g_array_append_vals (startups, startup, 1);
    }
}
