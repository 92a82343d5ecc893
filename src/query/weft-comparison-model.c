/* SPDX-License-Identifier: MIT */

#include "query/weft-comparison-model.h"

#include "base/weft-digits.h"

#include <glib/gi18n.h>
#include <math.h>

/* The window calls a change of up to this many percent minor. */
#define MINOR_CHANGE 5
/* One that costs little still counts if it is this large, and rests on this many cases. */
#define LARGE_CHANGE 25
#define MANY_CASES 100

typedef struct
{
  WeftTableModel parent;
  WeftComparison *comparison;
  GPtrArray *rows; /* of WeftDifference */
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

enum
{
  NAME,
  MEASURE,
  BEFORE,
  AFTER,
  CHANGE,
  VERDICT,
  PROCESS,
  N_WINDOW_COLUMNS,
};

static const WeftTableColumn window_columns[N_WINDOW_COLUMNS] = {
  { "name", N_ ("Name"), WEFT_CELL_TEXT },
  { "metric", N_ ("Measure"), WEFT_CELL_TEXT },
  { "before", N_ ("Before"), WEFT_CELL_TEXT, .flags = WEFT_COLUMN_IS_AMOUNT },
  { "after", N_ ("After"), WEFT_CELL_TEXT, .flags = WEFT_COLUMN_IS_AMOUNT },
  { "change", N_ ("Change"), WEFT_CELL_TEXT,
    .flags = WEFT_COLUMN_IS_AMOUNT | WEFT_COLUMN_HAS_TONE },
  { "verdict", N_ ("Verdict"), WEFT_CELL_TEXT, .flags = WEFT_COLUMN_HAS_TONE,
    .help = N_ ("A change is minor up to 5 %, or if it costs no more than 100 µs and is not both "
                "over 25 % and drawn from many cases") },
  { "process", N_ ("Process"), WEFT_CELL_TEXT },
};

typedef enum
{
  WORSE,
  BETTER,
  SAME,
  UNKNOWN,
  ONLY_BEFORE,
  ONLY_AFTER,
  CHANGED, /* neither for the better nor for the worse */
} Verdict;

static Verdict
judge (const WeftDifference *self)
{
  double before = self->values[WEFT_BEFORE], after = self->values[WEFT_AFTER];

  if ((self->entities[WEFT_BEFORE] == NULL && isnan (before))
      || (self->entities[WEFT_AFTER] == NULL && isnan (after)))
    return self->entities[WEFT_AFTER] == NULL ? ONLY_BEFORE : ONLY_AFTER;
  if (self->metric == WEFT_METRIC_BUSY && islessgreater (after, before))
    return CHANGED;
  return after > before ? WORSE : after < before ? BETTER : after == before ? SAME : UNKNOWN;
}

static gboolean
has_many_cases (const WeftDifference *self, WeftSide side)
{
  const WeftEntity *entity = self->entities[side];

  if (weft_metric_get_quantity (self->metric) == WEFT_QUANTITY_DURATION)
    return weft_metric_get_distribution (self->metric, entity)->histogram.total >= MANY_CASES;
  return entity->topic == WEFT_TOPIC_SYSTEM && weft_metric_is_sum (self->metric)
         && weft_metric_measure (self->metric, entity) >= MANY_CASES;
}

/* 1 for worse, -1 for better, or 0 for minor. Real-time work cares about microseconds. */
static int
weigh (const WeftDifference *self)
{
  if (fabs (weft_difference_get_percent (self)) > LARGE_CHANGE
      && self->entities[WEFT_BEFORE] != NULL && self->entities[WEFT_AFTER] != NULL
      && has_many_cases (self, WEFT_BEFORE) && has_many_cases (self, WEFT_AFTER))
    return WEFT_COMPARE (self->harm, 0);
  return weft_difference_judge (self, MINOR_CHANGE);
}

static const WeftDifference *
take_difference (WeftCursor *cursor)
{
  const ComparisonModel *self = (const ComparisonModel *) cursor->table;
  const WeftDifference *difference;

  if (cursor->position >= self->rows->len)
    return NULL;
  difference = self->rows->pdata[cursor->position++];
  cursor->subject.index =
      (guint64) (difference - &g_array_index (self->comparison->differences, WeftDifference, 0));
  return difference;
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
  static const char *const verdicts[] = { "worse",       "better",     "same",   "unknown",
                                          "only-before", "only-after", "changed" };
  static const char *const topics[] = { "thread",  "slice",    "finding", "frames", "cycles",
                                        "startup", "incident", "system",  "cpu" };
  static const char *const units[][2] = {
    [WEFT_QUANTITY_DURATION] = { "ns" },
    [WEFT_QUANTITY_TIME_SUM] = { "ns", "ns/s" },
    [WEFT_QUANTITY_COUNT] = { "count", "count/s" },
    [WEFT_QUANTITY_PERCENT] = { "percent" },
  };
  const WeftDifference *difference = take_difference (cursor);

  if (difference == NULL)
    return FALSE;

  (row++)->text = weft_difference_get_entity (difference)->name;
  (row++)->text = weft_metric_get_name (difference->metric);
  (row++)->value = round_off (difference->values[WEFT_BEFORE]);
  (row++)->value = round_off (difference->values[WEFT_AFTER]);
  (row++)->value = round_off (weft_difference_get_percent (difference));
  (row++)->text =
      units[weft_metric_get_quantity (difference->metric)][is_rate (cursor, difference->metric)];
  (row++)->text = verdicts[judge (difference)];
  (row++)->text = topics[weft_difference_get_entity (difference)->topic];
  row->text = weft_difference_get_entity (difference)->process;
  return TRUE;
}

static char *
dup_value (const WeftCursor *cursor, WeftMetric metric, double value, const char *rate_format)
{
  WeftQuantity quantity = weft_metric_get_quantity (metric);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *amount = NULL;

  if (isnan (value))
    return NULL;
  if (quantity == WEFT_QUANTITY_PERCENT)
    return g_strdup_printf (_ ("%.1f %%"), value);
  if (value > 0 && quantity != WEFT_QUANTITY_COUNT)
    amount = g_strdup (weft_format_duration ((gint64) MIN (value, (double) WEFT_TIME_MAX),
                                             weft_trace_get_clock (cursor->trace))
                           .text);
  else
    amount = weft_dup_grouped_digits (g_ascii_formatd (
        digits, sizeof digits, value == round (value) || value >= 100 ? "%.0f" : "%.1f", value));
  return is_rate (cursor, metric) && value > 0 ? g_strdup_printf (rate_format, amount)
                                               : g_steal_pointer (&amount);
}

static char *
dup_points (const WeftDifference *difference)
{
  double points = difference->values[WEFT_AFTER] - difference->values[WEFT_BEFORE];

  if (fabs (points) < 0.05)
    return g_strdup ("0");
  /* Translators: percentage points, after a sign */
  return g_strdup_printf (_ ("%s%.1f points"), points < 0 ? "−" : "+", fabs (points));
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
    case CHANGED:
      return dup_points (difference);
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
        weft_cursor_keep (cursor, dup_value (cursor, difference->metric, difference->values[side],
                                             _ ("%s a second")));
  (row++)->text = weft_cursor_keep (cursor, dup_change (difference));
  row->text = weft_difference_get_entity (difference)->process;
  return TRUE;
}

static char *
dup_signed_change (const WeftDifference *difference)
{
  double percent = weft_difference_get_percent (difference);

  if (isunordered (difference->values[WEFT_BEFORE], difference->values[WEFT_AFTER]))
    return NULL;
  if (percent == 0)
    return g_strdup ("0");
  if (weft_metric_get_quantity (difference->metric) == WEFT_QUANTITY_PERCENT)
    return dup_points (difference);
  if (isnan (percent))
    return g_strdup (_ ("new"));
  return percent >= 100
             ? g_strdup_printf ("× %.1f", percent / 100 + 1)
             : g_strdup_printf (_ ("%s%.1f %%"), percent < 0 ? "−" : "+", fabs (percent));
}

static const char *
get_verdict_title (const WeftDifference *difference)
{
  static const char *const titles[] = {
    [WORSE] = N_ ("▲ Worse"),
    [BETTER] = N_ ("▼ Better"),
    [SAME] = N_ ("Same"),
    [UNKNOWN] = N_ ("Unknown"),
    [ONLY_BEFORE] = N_ ("Only before"),
    [ONLY_AFTER] = N_ ("Only after"),
    [CHANGED] = N_ ("Neutral"),
  };
  Verdict verdict = judge (difference);

  return verdict <= BETTER && weigh (difference) == 0 ? _ ("Minor") : _ (titles[verdict]);
}

static gboolean
next_for_window (WeftCursor *cursor, WeftCell *row)
{
  static const WeftTone tones[] = { WEFT_TONE_GOOD, WEFT_TONE_NONE, WEFT_TONE_BAD };
  const WeftDifference *difference = take_difference (cursor);

  if (difference == NULL)
    return FALSE;

  row[NAME].text = weft_entity_get_title (weft_difference_get_entity (difference));
  row[MEASURE].text = weft_metric_get_title (difference->metric);
  for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
    row[BEFORE + side].text = weft_cursor_keep (
        cursor, dup_value (cursor, difference->metric, difference->values[side], _ ("%s/s")));
  row[CHANGE].text = weft_cursor_keep (cursor, dup_signed_change (difference));
  row[VERDICT].text = get_verdict_title (difference);
  row[PROCESS].text = weft_difference_get_entity (difference)->process;
  cursor->tone = tones[weigh (difference) + 1];
  return TRUE;
}

static WeftCell
get_sort_key (const WeftDifference *difference, guint column)
{
  const WeftEntity *entity = weft_difference_get_entity (difference);
  const double *values = difference->values;

  switch (column)
    {
    case NAME:
      return (WeftCell){ .text = weft_entity_get_title (entity) };
    case MEASURE:
      return (WeftCell){ .text = weft_metric_get_title (difference->metric) };
    case PROCESS:
      return (WeftCell){ .text = entity->process };
    case VERDICT:
      return (WeftCell){ .value = weft_number_of_real (-difference->harm) };
    case CHANGE:
      return (WeftCell){ .value =
                             weft_number_of_real (values[WEFT_BEFORE] == 0 && values[WEFT_AFTER] > 0
                                                      ? G_MAXDOUBLE
                                                      : weft_difference_get_percent (difference)) };
    default:
      return (WeftCell){ .value = weft_number_of_real (values[column - BEFORE]) };
    }
}

static int
compare_rows (gconstpointer first, gconstpointer second, gpointer data)
{
  const WeftDifference *a = *(const WeftDifference *const *) first;
  const WeftDifference *b = *(const WeftDifference *const *) second;
  const WeftComparisonQuery *query = data;
  guint column = query->sort_column;

  /* Durations are not mixed with counts. */
  if ((column == BEFORE || column == AFTER)
      && weft_metric_get_quantity (a->metric) != weft_metric_get_quantity (b->metric))
    return WEFT_COMPARE (weft_metric_get_quantity (a->metric),
                         weft_metric_get_quantity (b->metric));
  return weft_cell_compare (get_sort_key (a, column), get_sort_key (b, column),
                            column >= BEFORE && column <= VERDICT ? WEFT_CELL_VALUE
                                                                  : WEFT_CELL_TEXT,
                            query->descending ? -1 : 1);
}

static gboolean
is_shown (const WeftDifference *difference, WeftShownDifferences shown)
{
  if (shown == WEFT_SHOW_ALL)
    return TRUE;
  if (weft_entity_is_of_system (weft_difference_get_entity (difference)))
    return shown == WEFT_SHOW_SYSTEM;
  return shown != WEFT_SHOW_SYSTEM && weigh (difference) == (shown == WEFT_SHOW_WORSE ? 1 : -1);
}

static GPtrArray *
list_rows (const GArray *differences, const WeftComparisonQuery *query)
{
  GPtrArray *rows = g_ptr_array_new ();

  for (guint i = 0; i < differences->len; i++)
    {
      /* The greatest gains are at the end. */
      WeftDifference *difference =
          &g_array_index (differences, WeftDifference,
                          query->shown == WEFT_SHOW_BETTER ? differences->len - 1 - i : i);

      if (is_shown (difference, query->shown)
          && weft_difference_matches (difference, query->search))
        g_ptr_array_add (rows, difference);
    }
  if (query->is_sorted)
    g_ptr_array_sort_with_data (rows, compare_rows, (gpointer) query);
  return rows;
}

static void
clear (WeftTableModel *model)
{
  g_ptr_array_unref (((ComparisonModel *) model)->rows);
  weft_comparison_unref (((ComparisonModel *) model)->comparison);
}

WeftTableModel *
weft_comparison_model_new (WeftComparison *comparison, WeftComparisonStyle style,
                           const WeftComparisonQuery *query)
{
  static const WeftTable tables[] = {
    { "compare", NULL, plain_columns, G_N_ELEMENTS (plain_columns), next_plain },
    { "compare", NULL, people_columns, G_N_ELEMENTS (people_columns), next_for_people },
    { "compare", NULL, window_columns, N_WINDOW_COLUMNS, next_for_window },
  };
  ComparisonModel *self;

  g_return_val_if_fail (comparison != NULL && style < G_N_ELEMENTS (tables), NULL);

  self = weft_table_model_new (sizeof *self,
                               weft_markers_get_trace (comparison->markers[WEFT_AFTER]), clear);
  self->comparison = weft_comparison_ref (comparison);
  self->rows =
      list_rows (comparison->differences, query != NULL ? query : &(WeftComparisonQuery){ 0 });
  self->parent.n_rows = self->rows->len;
  self->parent.table = tables[style];
  return &self->parent;
}
