/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-coverage.h"

#include <glib/gi18n.h>

char *
weft_dup_checked_sentence (const GPtrArray *phrases)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < phrases->len; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", (const char *) phrases->pdata[i]);
  return list->len > 0 ? g_strdup_printf (_ ("Checked: %s"), list->str) : NULL;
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

void
weft_list_coverage_gaps (const WeftMarkers *markers, const GPtrArray *incidents, GPtrArray *gaps)
{
  const WeftTrace *trace = weft_markers_get_trace (markers);
  g_autofree char *caveats = weft_markers_dup_caveats (markers);
  g_auto (GStrv) lines = g_strsplit (caveats != NULL ? caveats : "", "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    g_ptr_array_add (gaps, g_strdup (*line));
  if (!weft_trace_has_runs (trace) || weft_trace_has_trait (trace, WEFT_TRAIT_FOREIGN_KERNEL))
    return;

  if (!has_any_event (trace, WEFT_LIST (char, "irq_handler_entry", "local_timer_entry",
                                        "softirq_entry", "irq_noise")))
    g_ptr_array_add (gaps, g_strdup (_ ("Time in interrupts counts as the threads’ own. Record the "
                                        "“irq” events to tell it apart")));
  if (!has_any_event (trace, WEFT_LIST (char, "block_rq_issue", "sched_blocked_reason")))
    g_ptr_array_add (gaps,
                     g_strdup (_ ("Waits for a disk cannot be told from other uninterruptible "
                                  "sleeps. Record the “block” events")));
  if (!has_any_event (trace, WEFT_LIST (char, "sys_enter_futex", "sys_enter", "contention_begin"))
      && (has_cause (incidents, WEFT_DELAY_SLEEP) || has_cause (incidents, WEFT_DELAY_UNKNOWN)
          || has_cause (incidents, WEFT_DELAY_PRIORITY_INVERSION)))
    g_ptr_array_add (gaps, g_strdup (_ ("A wait for a native lock looks like any sleep. Record "
                                        "“sys_enter_futex” and “contention_begin” to name locks")));
}
