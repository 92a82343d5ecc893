/* SPDX-License-Identifier: MIT */

/* `query` and `compare`. */

#include "cli/weft-command.h"
#include "query/sql/weft-database.h"
#include "query/weft-comparison-model.h"

#include <glib/gi18n.h>

static WeftComparison *
compare (const WeftRequest *request, WeftTrace *before, WeftTrace *after, const WeftRange *ranges,
         GError **error)
{
  g_autoptr (WeftMarkers) of_before = weft_request_find_plain_markers (request, before, error);
  g_autoptr (WeftMarkers) of_after =
      of_before != NULL ? weft_request_find_plain_markers (request, after, error) : NULL;

  return of_after != NULL ? weft_comparison_new (of_before, of_after, ranges, NULL, error) : NULL;
}

static gboolean
parse_part (const WeftTrace *trace, const char *from, const char *to, const char *title,
            WeftRange *range, GError **error)
{
  WeftRange whole = weft_trace_get_range (trace);

  if (weft_parse_range (trace, from, to, range, error)
      && weft_check_overlap (whole, *range, weft_trace_get_clock (trace), error)
      && ((from == NULL && to == NULL)
          || weft_range_length (weft_range_intersect (whole, *range)) > 0
          || weft_fail (error, WEFT_ERROR_USAGE, _ ("The range is empty"))))
    return TRUE;
  g_prefix_error (error, "%s: ", title);
  return FALSE;
}

static WeftComparison *
compare_ranges (const WeftRequest *request, WeftTrace *after, GError **error)
{
  gboolean has_own = request->after_from != NULL || request->after_to != NULL;
  WeftRange ranges[WEFT_N_SIDES];

  return parse_part (request->trace, request->from, request->to, _ ("In the trace before"),
                     &ranges[WEFT_BEFORE], error)
                 && parse_part (after, has_own ? request->after_from : request->from,
                                has_own ? request->after_to : request->to, _ ("In the trace after"),
                                &ranges[WEFT_AFTER], error)
             ? compare (request, request->trace, after, ranges, error)
             : NULL;
}

gboolean
weft_parse_percent (const char *text, double *percent, GError **error)
{
  WeftText digits;
  WeftNumber number;

  g_return_val_if_fail (text != NULL, FALSE);
  g_return_val_if_fail (percent != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  digits = weft_text_of (text);
  digits.length -= weft_text_has_suffix (digits, "%");
  number = weft_number_parse (digits);
  *percent = number.real;
  return (number.type != WEFT_NUMBER_NONE && number.real >= 0)
         || weft_fail (error, WEFT_ERROR_USAGE,
                       _ ("--fail-if-worse takes a percentage, such as 20"));
}

static gboolean
has_match (const WeftComparison *comparison, const char *search)
{
  for (guint i = 0; i < comparison->differences->len; i++)
    {
      const WeftDifference *row = &g_array_index (comparison->differences, WeftDifference, i);

      if (row->entities[WEFT_BEFORE] != NULL && row->entities[WEFT_AFTER] != NULL
          && (search != NULL ? weft_difference_matches (row, search)
                             : !weft_entity_is_of_system (row->entities[WEFT_AFTER])))
        return TRUE;
    }
  return FALSE;
}

gboolean
weft_run_compare (const WeftRequest *request, GError **error)
{
  WeftDocument *document = weft_request_load (request, request->operand, error);
  WeftTrace *after = document != NULL ? weft_document_get_trace (document) : NULL;
  g_autoptr (WeftComparison) comparison =
      after != NULL ? compare_ranges (request, after, error) : NULL;
  g_autoptr (WeftTableModel) model =
      comparison != NULL
          ? weft_comparison_model_new (comparison,
                                       request->format == WEFT_OUTPUT_TEXT
                                           ? WEFT_COMPARISON_FOR_TERMINAL
                                           : WEFT_COMPARISON_FOR_SCRIPTS,
                                       &(WeftComparisonQuery){ .search = request->only })
          : NULL;
  g_autofree char *caveats = comparison != NULL ? weft_comparison_dup_caveats (comparison) : NULL;
  const WeftDifference *worse;
  double percent;

  weft_print_stderr (caveats);
  if (model == NULL
      || !weft_table_write (&model->table, model->trace, &WEFT_FILTER_ALL, request->format, stdout,
                            error))
    return FALSE;
  if (request->fail_if_worse == NULL
      || !weft_parse_percent (request->fail_if_worse, &percent, NULL))
    return TRUE;
  if (!has_match (comparison, request->only))
    return weft_fail (
        error, WEFT_ERROR_UNUSABLE,
        request->only != NULL
            ? _ ("Nothing that both traces have fits --only, so --fail-if-worse has no answer")
            : _ ("The traces have nothing in common, so --fail-if-worse has no answer"));

  worse = weft_comparison_find_worse (comparison, percent, request->only);
  if (worse != NULL)
    return weft_fail (error, WEFT_ERROR_CONDITION, _ ("“%s” got worse by more than %g %%: %s"),
                      weft_difference_get_entity (worse)->name, percent,
                      weft_metric_get_title (worse->metric));
  return weft_check_trace_complete (request->trace, "--fail-if-worse", error)
         && weft_check_trace_complete (after, "--fail-if-worse", error);
}

/* Prints the line of the query, with a mark under the error. */
static void
point_at_place (const WeftQuery *query, GError *error)
{
  const char *place = query->sql + query->place.start, *line = place;
  g_autofree char *message = error->message, *text = NULL, *marks = NULL;

  while (line > query->sql && line[-1] != '\n')
    line--;
  text = g_strdelimit (g_strndup (line, strcspn (line, "\r\n")), "\t", ' ');
  marks = g_strnfill ((gsize) g_utf8_strlen (place, weft_range_length (query->place)), '^');
  error->message = g_strdup_printf ("%s\n  %s\n  %*s%s", message, text,
                                    (int) g_utf8_strlen (line, place - line), "", marks);
}

static gboolean
gather_extras (const WeftRequest *request, WeftMarkers **markers, WeftTableModel **model,
               GError **error)
{
  WeftDocument *before =
      request->before != NULL ? weft_request_load (request, request->before, error) : NULL;
  g_autoptr (WeftComparison) comparison =
      before != NULL
          ? compare (request, weft_document_get_trace (before), request->trace, NULL, error)
          : NULL;

  if (request->before != NULL && comparison == NULL)
    return FALSE;
  if (comparison != NULL)
    *model = weft_comparison_model_new (comparison, WEFT_COMPARISON_FOR_SCRIPTS, NULL);
  /* Finding markers is slow, so skip it unless the query mentions them. */
  return (strcasestr (request->operand, "markers") == NULL
          && strcasestr (request->operand, "incidents") == NULL)
         || (*markers = weft_request_find_markers (request, error)) != NULL;
}

gboolean
weft_run_query (const WeftRequest *request, GError **error)
{
  g_autofree char *sql = g_utf8_make_valid (request->operand, -1);
  g_autoptr (WeftTableModel) comparison = NULL, result = NULL;
  g_autoptr (WeftDatabase) database = NULL;
  g_autoptr (WeftMarkers) markers = NULL;
  WeftQuery query = { sql };

  if (g_str_equal (sql, ".schema") && request->format != WEFT_OUTPUT_TEXT)
    return weft_print_table (request, &weft_schema_table, error);
  if (g_str_equal (sql, ".schema"))
    {
      g_autofree char *schema = weft_dup_schema (request->trace);

      puts (schema);
      return TRUE;
    }
  if (!gather_extras (request, &markers, &comparison, error))
    return FALSE;

  database = weft_database_new (request->trace, &(WeftDatabaseExtras){ markers, comparison });
  result = weft_database_run (database, &query, NULL, error);
  if (result == NULL && weft_range_length (query.place) > 0)
    point_at_place (&query, *error);
  return result != NULL && weft_print_table (request, &result->table, error);
}
