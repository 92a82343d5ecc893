/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-coverage.h"

#include "analysis/flame/weft-flame-words.h"
#include "model/weft-sample.h"

#include <glib/gi18n.h>

char *
weft_dup_checked_sentence (const GPtrArray *phrases)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < phrases->len; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", (const char *) phrases->pdata[i]);
  return list->len > 0 ? g_strdup_printf (_ ("Checked: %s"), list->str) : NULL;
}

char *
weft_dup_empty_verdict (WeftTrace *trace, gboolean has_checked, GCancellable *cancellable)
{
  g_autoptr (WeftFlame) flame =
      !has_checked && weft_trace_has_only_samples (trace)
          ? weft_flame_new (&(WeftFlameSource){ trace, &WEFT_FILTER_ALL }, NULL, WEFT_FLAME_ON_CPU,
                            NULL, cancellable, NULL)
          : NULL;
  char *profile = flame != NULL ? weft_flame_dup_verdict (flame) : NULL;

  return profile != NULL
             ? profile
             : g_strdup (has_checked ? _ ("Nothing that was checked was late")
                                     : _ ("The trace has nothing that Weft could check"));
}

static gboolean
has_any_event (const WeftTrace *trace, const char *const *names)
{
  WEFT_FOREACH (name, names)
    if (weft_trace_has_event (trace, name))
      return TRUE;
  return FALSE;
}

static gboolean
has_cause (const GPtrArray *incidents, WeftDelayCause cause)
{
  for (guint i = 0; i < incidents->len; i++)
    if (((const WeftIncident *) incidents->pdata[i])->delay.cause == cause)
      return TRUE;
  return FALSE;
}

static gboolean
lacks_symbols (const GPtrArray *incidents)
{
  for (guint i = 0; i < incidents->len; i++)
    {
      const WeftIncident *incident = incidents->pdata[i];

      if (incident->hot.lacks_symbols || weft_blocking_function_is_partial (incident->blocked_in)
          || weft_blocking_function_is_partial (incident->waited_in))
        return TRUE;
    }
  return FALSE;
}

void
weft_list_coverage_gaps (const WeftMarkers *markers, const GPtrArray *incidents, GPtrArray *gaps)
{
  const WeftTrace *trace = weft_markers_get_trace (markers);
  g_autofree char *caveats = weft_markers_dup_caveats (markers);
  g_auto (GStrv) lines = g_strsplit (caveats != NULL ? caveats : "", "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    g_ptr_array_add (gaps, g_strdup (*line));
  if (lacks_symbols (incidents) && weft_trace_has_trait (trace, WEFT_TRAIT_OUTSIDE_SYMBOLS))
    g_ptr_array_add (gaps,
                     g_strdup (_ ("Symbols are missing, so some functions are only addresses. "
                                  "Add their binaries’ folder to Symbol Folders in "
                                  "Preferences, or give it with --symbols")));
  if (!weft_trace_has_runs (trace) || weft_trace_has_trait (trace, WEFT_TRAIT_FOREIGN_KERNEL))
    return;

  if (!has_any_event (trace, WEFT_LIST (char, "irq_handler_entry", "local_timer_entry",
                                        "softirq_entry", "irq_noise")))
    g_ptr_array_add (gaps, g_strdup (_ ("Time in interrupts counts as the threads’ own. Record the "
                                        "“irq” events to tell it apart")));
  if (!has_any_event (trace, WEFT_LIST (char, "block_rq_issue", "sched_blocked_reason")))
    g_ptr_array_add (gaps,
                     g_strdup (_ ("There are no “block” events. If they were not recorded, a wait "
                                  "for a disk looks like any uninterruptible sleep")));
  if (!has_any_event (trace, WEFT_LIST (char, "sys_enter_futex", "sys_enter", "contention_begin"))
      && (has_cause (incidents, WEFT_DELAY_SLEEP) || has_cause (incidents, WEFT_DELAY_UNKNOWN)
          || has_cause (incidents, WEFT_DELAY_PRIORITY_INVERSION)))
    g_ptr_array_add (gaps, g_strdup (_ ("A wait for a native lock looks like any sleep. Record "
                                        "“sys_enter_futex” and “contention_begin” to name locks")));
}
