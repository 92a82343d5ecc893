/* SPDX-License-Identifier: MIT */

#include "model/weft-problem.h"

#include "base/weft-time.h"

#include <glib/gi18n.h>

static const WeftProblemKindInfo kinds[WEFT_N_COMMON_PROBLEM_KINDS] = {
  [WEFT_PROBLEM_INCOMPLETE] = { "incomplete", N_ ("Loading stopped early, so this is only the "
                                                  "start of the trace") },
  [WEFT_PROBLEM_CANCELLED] = { "cancelled", N_ ("Loading was cancelled, so this is only the start "
                                                "of the trace") },
  [WEFT_PROBLEM_FILE_CHANGED] = { "file-changed", N_ ("The file changed while it was being read") },
  [WEFT_PROBLEM_PARTIAL_SOURCE] = { "partial-source", N_ ("It was exported from a trace that could "
                                                          "be read only in part") },
  [WEFT_PROBLEM_LOST_EVENTS] = { "lost-events", N_ ("The kernel lost events, and what happened in "
                                                    "those gaps is unknown") },
  [WEFT_PROBLEM_LOST_PACKETS] = { "lost-packets", N_ ("The recorder dropped packets, and those "
                                                      "that depend on them were skipped") },
  [WEFT_PROBLEM_LOST_SAMPLES] = { "lost-samples", N_ ("The kernel dropped samples") },
  [WEFT_PROBLEM_THROTTLED_SAMPLING] = { "throttled-sampling",
                                        N_ ("The kernel paused sampling because its rate was too "
                                            "high, so threads ran for longer than their samples "
                                            "show") },
  [WEFT_PROBLEM_OVERWRITTEN] = { "overwritten", N_ ("The buffer wrapped, so each CPU is unknown "
                                                    "before its first event") },
  [WEFT_PROBLEM_DAMAGED_CONTAINER] = { "damaged-container",
                                       N_ ("The file could be unpacked only in part") },
  [WEFT_PROBLEM_TRUNCATED] = { "truncated",
                               N_ ("The file is cut short, and its unfinished end was dropped") },
  [WEFT_PROBLEM_INFERRED_CPUS] = { "inferred-cpus", N_ ("The table of CPUs is gone, so they are "
                                                        "numbered in the order of their data") },
  [WEFT_PROBLEM_BAD_PAGE] = { "bad-page", N_ ("Damaged pages were skipped, and what happened in "
                                              "those gaps is unknown") },
  [WEFT_PROBLEM_BAD_METADATA] = { "bad-metadata", N_ ("A damaged part of the file was skipped") },
  [WEFT_PROBLEM_MISSING_FIELD] = { "missing-field",
                                   N_ ("Fields are missing, or of a type that does not fit") },
  [WEFT_PROBLEM_MIXED_CLOCKS] = { "mixed-clocks", N_ ("Its buffers use different clocks, so their "
                                                      "events do not line up") },
  [WEFT_PROBLEM_OTHER_MACHINE] = { "other-machine",
                                   N_ ("Several recordings are merged in it, as of a host and its "
                                       "guest, so open them one at a time. The runs and states of "
                                       "all but the first are left out") },
  [WEFT_PROBLEM_OUT_OF_RANGE] = { "out-of-range", N_ ("Events with a time past 2^62 ns or a tid "
                                                      "past 32 bits were skipped") },
  [WEFT_PROBLEM_UNREADABLE_LINE] = { "unreadable-line",
                                     N_ ("Lines that are not trace events were skipped") },
  [WEFT_PROBLEM_UNREADABLE_FIELDS] = { "unreadable-fields",
                                       N_ ("Events whose fields could not be read are kept, but "
                                           "left out of the history") },
  [WEFT_PROBLEM_SHIFTED_STATES] = { "shifted-states",
                                    N_ ("This kernel prints the wrong state letters, so why a "
                                        "thread left its CPU is not exact") },
  [WEFT_PROBLEM_MISSING_SWITCH] = { "missing-switch",
                                    N_ ("Switches are missing, so the runs around them are "
                                        "inferred and not exact") },
  [WEFT_PROBLEM_FAULTED_MARK] = { "faulted-mark", N_ ("Marks that the kernel could not copy were "
                                                      "taken to end a slice, which is a guess") },
  [WEFT_PROBLEM_INVALID_TEXT] = { "invalid-text",
                                  N_ ("Some marks are not UTF-8. If the trace is text, name its "
                                      "encoding with --encoding or in the window’s menu") },
  [WEFT_PROBLEM_UNREADABLE_EVENT] = { "unreadable-event", N_ ("Damaged events were skipped") },
  [WEFT_PROBLEM_UNKNOWN_RECORD] = { "unknown-record",
                                    N_ ("Records of kinds that Weft does not show were skipped") },
  [WEFT_PROBLEM_UNREAD_DATA] = { "unread-data", N_ ("Data that Weft does not read was skipped") },
  [WEFT_PROBLEM_RENUMBERED] = { "renumbered",
                                N_ ("Some kernel events are not what their numbers say, as where a "
                                    "vendor has added its own. They are listed by number, and left "
                                    "out of the history") },
  [WEFT_PROBLEM_SKIPPED_PART] = { "skipped-part", N_ ("A part of the file was skipped") },
  [WEFT_PROBLEM_UNKNOWN_CLOCK] = { "unknown-clock",
                                   N_ ("Some times are on a clock that cannot be converted, and "
                                       "may not line up with the rest") },
  [WEFT_PROBLEM_NEGATIVE_TIMES] = { "negative-times",
                                    N_ ("Some times are below zero, so all were moved") },
  [WEFT_PROBLEM_UNPAIRED] = { "unpaired", N_ ("Records that lack their other half were left out") },
  [WEFT_PROBLEM_OLD_LOGS] = { "old-logs", N_ ("Log lines or counter values from before the "
                                              "recording were left out") },
  [WEFT_PROBLEM_ORPHAN] = { "orphan", N_ ("Ends or arguments of slices that did not begin in the "
                                          "trace were left out") },
  [WEFT_PROBLEM_LIMIT] = { "limit", N_ ("Part of the trace is past a limit and was skipped") },
};

static const WeftProblemKindInfo *
get_info (WeftProblemKind kind)
{
  return kind < WEFT_N_COMMON_PROBLEM_KINDS
             ? &kinds[kind]
             : weft_registry.problem_kinds[kind - WEFT_N_COMMON_PROBLEM_KINDS];
}

guint
weft_count_problem_kinds (void)
{
  return WEFT_N_COMMON_PROBLEM_KINDS + weft_list_length (weft_registry.problem_kinds);
}

WeftProblemKind
weft_problem_kind_of (const WeftProblemKindInfo *info)
{
  return WEFT_N_COMMON_PROBLEM_KINDS + weft_list_find (weft_registry.problem_kinds, info);
}

gboolean
weft_problem_kind_skips_events (WeftProblemKind kind)
{
  switch (kind)
    {
    case WEFT_PROBLEM_INCOMPLETE:
    case WEFT_PROBLEM_CANCELLED:
    case WEFT_PROBLEM_FILE_CHANGED:
    case WEFT_PROBLEM_PARTIAL_SOURCE:
    case WEFT_PROBLEM_DAMAGED_CONTAINER:
    case WEFT_PROBLEM_TRUNCATED:
    case WEFT_PROBLEM_BAD_PAGE:
    case WEFT_PROBLEM_BAD_METADATA:
    case WEFT_PROBLEM_OTHER_MACHINE:
    case WEFT_PROBLEM_UNREADABLE_LINE:
    case WEFT_PROBLEM_OUT_OF_RANGE:
    case WEFT_PROBLEM_UNREADABLE_FIELDS:
    case WEFT_PROBLEM_UNREADABLE_EVENT:
    case WEFT_PROBLEM_RENUMBERED:
    case WEFT_PROBLEM_SKIPPED_PART:
    case WEFT_PROBLEM_LIMIT:
      return TRUE;
    default:
      return FALSE;
    }
}

const char *
weft_problem_get_name (const WeftProblem *self)
{
  return get_info (self->kind)->name;
}

char *
weft_problem_dup_message (const WeftProblem *self)
{
  GString *message;

  g_return_val_if_fail (self != NULL, NULL);
  g_return_val_if_fail (self->kind < weft_count_problem_kinds (), NULL);

  message = g_string_new (_ (get_info (self->kind)->message));
  if (self->detail != NULL)
    g_string_append_printf (message, ": %s", self->detail);
  if (self->events > 0)
    {
      g_string_append_c (message, ' ');
      g_string_append_printf (
          message, ngettext ("(at least %s event)", "(at least %s events)", self->events),
          weft_format_count (self->events).text);
    }
  return g_string_free (message, FALSE);
}
