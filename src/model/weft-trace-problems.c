/* SPDX-License-Identifier: MIT */

/* What a trace says of its own problems. */

#include "model/weft-time-display.h"
#include "model/weft-trace-private.h"

#include <glib/gi18n.h>
#include <inttypes.h>

GArray *
weft_trace_list_problems (const WeftTrace *self)
{
  GArray *problems;

  g_return_val_if_fail (self != NULL, NULL);

  problems = g_array_new (FALSE, FALSE, sizeof (WeftProblem));
  for (WeftProblemKind kind = 0; kind < weft_count_problem_kinds (); kind++)
    if (weft_trace_has_problem (self, kind))
      {
        const WeftProblemTally *tally = &self->root->problems[kind];
        WeftProblem problem = {
          kind,         tally->where,  tally->position,
          tally->count, tally->events, weft_trace_get_string (self, tally->detail)
        };

        g_array_append_val (problems, problem);
      }
  return problems;
}

gboolean
weft_trace_has_problem (const WeftTrace *self, WeftProblemKind kind)
{
  return self->root->problems[kind].count > 0;
}

gboolean
weft_trace_is_partial (const WeftTrace *self)
{
  g_return_val_if_fail (self != NULL, FALSE);

  for (WeftProblemKind kind = 0; kind < weft_count_problem_kinds (); kind++)
    if (weft_problem_kind_skips_events (kind) && weft_trace_has_problem (self, kind))
      return TRUE;
  return FALSE;
}

char *
weft_trace_dup_problem_place (const WeftTrace *self, const WeftProblem *problem)
{
  g_autofree char *number = g_strdup_printf ("%" PRId64, problem->position);

  switch (problem->where)
    {
    case WEFT_WHERE_LINE:
      return g_strdup_printf (_ ("line %s"), number);
    case WEFT_WHERE_OFFSET:
      return g_strdup_printf (_ ("offset %s"), number);
    case WEFT_WHERE_TIME:
      return g_strdup (weft_trace_format_time (self, problem->position).text);
    default:
      return NULL;
    }
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

GArray *
weft_trace_list_problem_lines (const WeftTrace *self, WeftProblemKind kind)
{
  const WeftProblemTally *tally;
  GArray *lines;

  g_return_val_if_fail (self != NULL, NULL);
  g_return_val_if_fail (kind < weft_count_problem_kinds (), NULL);

  tally = &self->root->problems[kind];
  lines = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (gint64)), tally->positions,
                               MIN (tally->n_positions, WEFT_MAX_PROBLEM_PLACES));
  g_array_sort (lines, compare_lines);
  return lines;
}

char *
weft_trace_dup_problem_extent (const WeftTrace *self, const WeftProblem *problem)
{
  g_autoptr (GArray) lines = NULL;
  g_autofree char *place = NULL;
  g_autoptr (GString) list = g_string_new (NULL);

  g_return_val_if_fail (self != NULL, NULL);
  g_return_val_if_fail (problem != NULL, NULL);

  lines = weft_trace_list_problem_lines (self, problem->kind);
  place = weft_trace_dup_problem_place (self, problem);
  if (place == NULL)
    return NULL;
  if (problem->count == 1)
    return g_strdup_printf (_ ("At %s"), place);
  if (lines->len < 2)
    return g_strdup_printf (
        ngettext ("%s time, first at %s", "%s times, first at %s", problem->count),
        weft_format_count (problem->count).text, place);

  for (guint i = 0; i < lines->len; i++)
    g_string_append_printf (list, "%s%" PRId64, i > 0 ? ", " : "",
                            g_array_index (lines, gint64, i));
  if (lines->len < problem->count)
    g_string_append (list, ", …");
  return g_strdup_printf (
      ngettext ("%s time, at lines %s", "%s times, at lines %s", problem->count),
      weft_format_count (problem->count).text, list->str);
}
