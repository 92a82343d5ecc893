/* SPDX-License-Identifier: MIT */

#include "query/weft-comparison-model.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  WeftTableModel parent;
  WeftComparison *comparison;
} ComparisonModel;

static const WeftTableColumn plain_columns[] = {
  { "name", NULL, WEFT_CELL_TEXT },
  { "metric", NULL, WEFT_CELL_TEXT },
  { "before", NULL, WEFT_CELL_VALUE },
  { "after", NULL, WEFT_CELL_VALUE },
  { "change_percent", NULL, WEFT_CELL_VALUE },
  { "unit", NULL, WEFT_CELL_TEXT },
  { "verdict", NULL, WEFT_CELL_TEXT },
  { "kind", NULL, WEFT_CELL_TEXT },
  { "process", NULL, WEFT_CELL_TEXT },
};

static const WeftTableColumn people_columns[] = {
  { "name", N_ ("Name"), WEFT_CELL_TEXT },     { "metric", N_ ("Measure"), WEFT_CELL_TEXT },
  { "before", N_ ("Before"), WEFT_CELL_TEXT }, { "after", N_ ("After"), WEFT_CELL_TEXT },
  { "change", N_ ("Change"), WEFT_CELL_TEXT }, { "process", N_ ("Process"), WEFT_CELL_TEXT },
};

typedef enum
{
  WORSE,
  BETTER,
  SAME,
  UNKNOWN,
  ONLY_BEFORE,
  ONLY_AFTER,
} Verdict;

static Verdict
judge (const WeftDifference *self)
{
  double before = self->values[WEFT_BEFORE], after = self->values[WEFT_AFTER];

  if ((self->entities[WEFT_BEFORE] == NULL && isnan (before))
      || (self->entities[WEFT_AFTER] == NULL && isnan (after)))
    return self->entities[WEFT_AFTER] == NULL ? ONLY_BEFORE : ONLY_AFTER;
  return after > before ? WORSE : after < before ? BETTER : after == before ? SAME : UNKNOWN;
}

static const WeftDifference *
take_difference (WeftCursor *cursor)
{
  const GArray *differences = ((const ComparisonModel *) cursor->table)->comparison->differences;

  cursor->subject.index = cursor->position;
  return cursor->position < differences->len
             ? &g_array_index (differences, WeftDifference, cursor->position++)
             : NULL;
}

static gboolean
is_rate (const WeftCursor *cursor, WeftMetric metric)
{
  return ((const ComparisonModel *) cursor->table)->comparison->uses_rates
         && weft_metric_is_sum (metric);
}

static WeftNumber
round_off (double value)
{
  return weft_number_of_real (round (value * 1000) / 1000);
}

static gboolean
next_plain (WeftCursor *cursor, WeftCell *row)
{
  static const char *const verdicts[] = { "worse",   "better",      "same",
                                          "unknown", "only-before", "only-after" };
  static const char *const topics[] = { "thread", "slice",   "finding", "frames",
                                        "cycles", "startup", "incident" };
  static const char *const units[2][2] = { { "count", "count/s" }, { "ns", "ns/s" } };
  const WeftDifference *difference = take_difference (cursor);

  if (difference == NULL)
    return FALSE;

  (row++)->text = weft_difference_get_entity (difference)->name;
  (row++)->text = weft_metric_get_name (difference->metric);
  (row++)->value = round_off (difference->values[WEFT_BEFORE]);
  (row++)->value = round_off (difference->values[WEFT_AFTER]);
  (row++)->value = round_off (weft_difference_get_percent (difference));
  (row++)->text =
      units[weft_metric_is_time (difference->metric)][is_rate (cursor, difference->metric)];
  (row++)->text = verdicts[judge (difference)];
  (row++)->text = topics[weft_difference_get_entity (difference)->topic];
  row->text = weft_difference_get_entity (difference)->process;
  return TRUE;
}

static char *
dup_value (const WeftCursor *cursor, WeftMetric metric, double value)
{
  g_autofree char *amount = NULL;

  if (isnan (value))
    return NULL;
  if (value > 0 && weft_metric_is_time (metric))
    amount = g_strdup (weft_format_duration ((gint64) MIN (value, (double) WEFT_TIME_MAX),
                                             weft_trace_get_clock (cursor->trace))
                           .text);
  else
    amount = g_strdup_printf ("%.*f", value == round (value) || value >= 100 ? 0 : 1, value);
  return is_rate (cursor, metric) && value > 0 ? g_strdup_printf (_ ("%s a second"), amount)
                                               : g_steal_pointer (&amount);
}

static char *
dup_change (const WeftDifference *difference)
{
  double percent = weft_difference_get_percent (difference);

  switch (judge (difference))
    {
    case ONLY_BEFORE:
      return g_strdup (_ ("only before"));
    case ONLY_AFTER:
      return g_strdup (_ ("only after"));
    case SAME:
      return g_strdup (_ ("no change"));
    case UNKNOWN:
      return NULL;
    case BETTER:
      return g_strdup_printf (_ ("%.1f %% less"), -percent);
    default:
      break;
    }
  if (isnan (percent))
    return g_strdup (difference->metric == WEFT_METRIC_INCIDENTS ? _ ("new")
                                                                 : _ ("worse, from none"));
  return percent >= 100 ? g_strdup_printf (_ ("%.1f times as much"), percent / 100 + 1)
                        : g_strdup_printf (_ ("%.1f %% more"), percent);
}

static gboolean
next_for_people (WeftCursor *cursor, WeftCell *row)
{
  const WeftDifference *difference = take_difference (cursor);

  if (difference == NULL)
    return FALSE;

  (row++)->text = weft_difference_get_entity (difference)->name;
  (row++)->text = weft_metric_get_title (difference->metric);
  for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
    (row++)->text =
        weft_cursor_keep (cursor, dup_value (cursor, difference->metric, difference->values[side]));
  (row++)->text = weft_cursor_keep (cursor, dup_change (difference));
  row->text = weft_difference_get_entity (difference)->process;
  return TRUE;
}

static void
clear (WeftTableModel *model)
{
  weft_comparison_unref (((ComparisonModel *) model)->comparison);
}

WeftTableModel *
weft_comparison_model_new (WeftComparison *comparison, gboolean for_people)
{
  ComparisonModel *self;

  g_return_val_if_fail (comparison != NULL, NULL);

  self = weft_table_model_new (sizeof *self,
                               weft_markers_get_trace (comparison->markers[WEFT_AFTER]), clear);
  self->comparison = weft_comparison_ref (comparison);
  self->parent.n_rows = comparison->differences->len;
  self->parent.table = for_people ? (WeftTable){ "compare", NULL, people_columns,
                                                 G_N_ELEMENTS (people_columns), next_for_people }
                                  : (WeftTable){ "compare", NULL, plain_columns,
                                                 G_N_ELEMENTS (plain_columns), next_plain };
  return &self->parent;
}
