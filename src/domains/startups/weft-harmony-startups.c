/* SPDX-License-Identifier: MIT */

/* On OpenHarmony a start is found from the app's HandleLaunchAbility, and runs from the earliest of
 * the system's steps before it to the latest of the app's after it. The slices' names are whole C++
 * signatures, which vary by version, so only a part of each is matched. */

#include "domains/startups/weft-startups-domain.h"

/* Between one step of a start and the next. */
#define LONGEST_PAUSE (2 * WEFT_SECOND)

/* In the order in which they come. */
typedef enum
{
  TOUCH,
  START_ABILITY,
  LOAD_ABILITY,
  ATTACH_APPLICATION,
  LAUNCH_APPLICATION,
  LAUNCH_ABILITY,
  TRANSACTION,
  FRAME,
  N_STEPS,
} Step;

static Step
get_step (const char *name)
{
  static const char *const parts[N_STEPS] = {
    [TOUCH] = "client dispatch touchId:",
    [START_ABILITY] = "AbilityManagerClient::StartUIAbilityBySCB(",
    [LOAD_ABILITY] = "AppMgrServiceInner::LoadAbility(",
    [ATTACH_APPLICATION] = "AppMgrServiceInner::AttachApplication(",
    [LAUNCH_APPLICATION] = "MainThread::HandleLaunchApplication(",
    [LAUNCH_ABILITY] = "MainThread::HandleLaunchAbility(",
    [TRANSACTION] = "AbilityThread::HandleAbilityTransaction(",
    [FRAME] = "ReceiveVsync",
  };
  Step step = 0;

  while (step < N_STEPS && strstr (name, parts[step]) == NULL)
    step++;
  return step;
}

static gboolean
is_step (const char *name, gconstpointer unused)
{
  return get_step (name) != N_STEPS;
}

static gboolean
is_launch (const char *name, gconstpointer unused)
{
  return get_step (name) == LAUNCH_ABILITY;
}

/* Steps before the last launch belong to that one. */
static void
look_back (const GArray *slices, guint index, WeftStartup *startup)
{
  Step last = LAUNCH_ABILITY;

  for (guint n_passed = 0; index-- > 0 && n_passed < WEFT_MAX_STARTUPS_PASSED;)
    {
      const WeftNamedSlice *slice = &g_array_index (slices, WeftNamedSlice, index);
      Step step = get_step (slice->name);
      gboolean is_own = slice->row.thread == startup->row.thread;

      if (startup->row.range.start - slice->row.range.end > LONGEST_PAUSE
          || (step == LAUNCH_ABILITY && (is_own || last <= LOAD_ABILITY)))
        return;
      n_passed += step == LAUNCH_ABILITY;
      if (step >= last || (step == LAUNCH_APPLICATION && !is_own))
        continue;
      last = step;
      startup->row.range.start = slice->row.range.start;
      if (step == LAUNCH_APPLICATION)
        {
          startup->kind = WEFT_STARTUP_COLD;
          startup->phases[WEFT_STARTUP_BIND] = slice->row.range.start;
        }
    }
}

static void
look_ahead (const GArray *slices, guint index, WeftStartup *startup)
{
  Step last = LAUNCH_ABILITY;

  for (guint n_passed = 0;
       ++index < slices->len && last < FRAME && n_passed < WEFT_MAX_STARTUPS_PASSED;)
    {
      const WeftNamedSlice *slice = &g_array_index (slices, WeftNamedSlice, index);
      Step step = get_step (slice->name);
      gboolean is_own = slice->row.thread == startup->row.thread;

      if (slice->row.range.start - startup->row.range.end > LONGEST_PAUSE
          || (step == LAUNCH_ABILITY && is_own))
        return;
      n_passed += step == LAUNCH_ABILITY;
      if (!is_own || step <= last || !slice->has_end)
        continue;
      last = step;
      startup->row.range.end = MAX (startup->row.range.end, slice->row.range.end);
      startup->phases[step == FRAME ? WEFT_STARTUP_DRAW : WEFT_STARTUP_RESUME] =
          slice->row.range.start;
    }
}

void
weft_find_harmony_startups (WeftTrace *trace, GArray *startups)
{
  g_autoptr (GArray) launches = weft_trace_list_slices (trace, is_launch);
  g_autoptr (GArray) slices = launches->len > 0 ? weft_trace_list_slices (trace, is_step) : NULL;

  for (guint i = 0; slices != NULL && i < slices->len; i++)
    {
      const WeftNamedSlice *slice = &g_array_index (slices, WeftNamedSlice, i);
      const char *bundle = strstr (slice->name, "##");
      WeftStartup startup = { slice->row, .phases[WEFT_STARTUP_CREATE] = slice->row.range.start };

      if (get_step (slice->name) != LAUNCH_ABILITY || !slice->has_end)
        continue;
      if (bundle != NULL)
        startup.package = weft_trace_intern (trace, weft_text_of (bundle + strlen ("##")));
      look_back (slices, i, &startup);
      look_ahead (slices, i, &startup);
      /* Only a trace that has the system's request would have had the application's launch. */
      if (startup.kind == WEFT_STARTUP_UNKNOWN && startup.row.range.start < slice->row.range.start)
        startup.kind = WEFT_STARTUP_WARM;
      g_array_append_val (startups, startup);
    }
}
