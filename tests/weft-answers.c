/* SPDX-License-Identifier: MIT */

#include "weft-answers.h"

#include "analysis/markers/weft-findings.h"
#include "analysis/weft-why-words.h"
#include "query/sql/weft-database.h"

static JsonNode *
parse (const char *text)
{
  g_autoptr (GError) error = NULL;
  JsonNode *root = json_from_string (text, &error);

  g_assert_no_error (error);
  return root;
}

JsonObject *
weft_test_read_answers (GFile *folder, const char *stem)
{
  g_autofree char *path = g_strdup_printf ("%s/%s.truth.json", g_file_peek_path (folder), stem);
  g_autofree char *text = NULL;
  g_autoptr (JsonNode) root = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  root = parse (text);
  return json_node_dup_object (root);
}

JsonArray *
weft_test_query (const WeftTrace *trace, const char *table)
{
  g_autofree char *text = NULL;
  g_autoptr (JsonNode) root = NULL;
  gsize size;
  FILE *out = open_memstream (&text, &size);

  g_assert_true (weft_table_write (weft_table_find (table), trace, &WEFT_FILTER_ALL,
                                   WEFT_OUTPUT_JSON, out, NULL));
  fclose (out);
  root = parse (text);
  return json_node_dup_array (root);
}

static char *
dup_member (JsonNode *node, const char *path)
{
  g_auto (GStrv) names = g_strsplit (path, ".", -1);
  g_autoptr (JsonNode) args = NULL;

  for (char **name = names; *name != NULL; name++)
    {
      node = json_object_get_member (json_node_get_object (node), *name);
      if (node == NULL)
        g_error ("There is no member “%s”", path);
    }
  if (json_node_get_value_type (node) != G_TYPE_STRING)
    return json_to_string (node, FALSE);
  if (!g_str_equal (path, "args"))
    return json_node_dup_string (node);

  /* A table has a slice's arguments as text, with escapes of its own choosing. */
  args = parse (json_node_get_string (node));
  return json_to_string (args, FALSE);
}

JsonArray *
weft_test_select (JsonArray *rows, const char *key, const char *value)
{
  JsonArray *selected = json_array_new ();

  for (guint i = 0; i < json_array_get_length (rows); i++)
    {
      g_autofree char *member = dup_member (json_array_get_element (rows, i), key);

      if (g_str_equal (member, value))
        json_array_add_element (selected, json_array_dup_element (rows, i));
    }
  return selected;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static GPtrArray *
list_lines (JsonArray *rows, const char *members)
{
  g_auto (GStrv) paths = g_strsplit (members, " ", -1);
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < json_array_get_length (rows); i++)
    {
      GString *line = g_string_new (NULL);

      for (char **path = paths; *path != NULL; path++)
        {
          g_autofree char *member = dup_member (json_array_get_element (rows, i), *path);

          g_string_append_printf (line, "%s|", member);
        }
      g_ptr_array_add (lines, g_string_free (line, FALSE));
    }
  g_ptr_array_sort (lines, compare_lines);
  return lines;
}

void
weft_assert_same_rows (JsonArray *actual, const char *actual_members, JsonArray *expected,
                       const char *expected_members)
{
  g_autoptr (GPtrArray) got = list_lines (actual, actual_members);
  g_autoptr (GPtrArray) wanted = list_lines (expected, expected_members);

  g_test_message ("Comparing %u rows of %s", wanted->len, expected_members);
  for (guint i = 0; i < MIN (got->len, wanted->len); i++)
    g_assert_cmpstr (got->pdata[i], ==, wanted->pdata[i]);
  g_assert_cmpuint (got->len, ==, wanted->len);
}

void
weft_assert_table (const WeftTrace *trace, const char *table, const char *key, const char *value,
                   const char *columns, JsonArray *expected, const char *members)
{
  g_autoptr (JsonArray) all = weft_test_query (trace, table);
  g_autoptr (JsonArray) rows =
      key != NULL ? weft_test_select (all, key, value) : json_array_ref (all);

  weft_assert_same_rows (rows, columns, expected, members);
}

static void
append_value (GString *out, const WeftTableColumn *column, WeftCell cell)
{
  WeftNumber number =
      weft_cell_type_is_value (column->type) ? cell.value : weft_number_of (cell.number);

  if (!weft_cell_is_known (cell, column->type))
    g_string_append_c (out, '-');
  else if (column->type >= WEFT_CELL_TEXT)
    g_string_append (out, cell.text);
  else
    g_string_append (out, weft_number_format (g_str_has_suffix (column->name, "_ns")
                                                  ? weft_number_of (number.whole % WEFT_SECOND)
                                                  : number)
                              .text);
}

char *
weft_test_dup_query (WeftTrace *trace, const char *sql)
{
  g_autoptr (WeftDatabase) database = weft_database_new (trace, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftTableModel) model =
      weft_database_run (database, &(WeftQuery){ sql }, NULL, &error);
  g_auto (WeftCursor) cursor = { 0 };
  g_autofree WeftCell *row = NULL;
  GString *out;

  if (model == NULL)
    return g_strconcat ("error: ", error->message, NULL);

  out = g_string_new (NULL);
  cursor = (WeftCursor){ &model->table, trace };
  row = g_new (WeftCell, model->table.n_columns);
  for (const char *separator = ""; weft_cursor_next (&cursor, row); separator = "; ")
    for (guint i = 0; i < model->table.n_columns; i++)
      append_value (g_string_append (out, i == 0 ? separator : " "), &model->table.columns[i],
                    row[i]);
  return g_string_free (out, FALSE);
}

char *
weft_test_dup_findings (WeftTrace *trace, const WeftMarkerKind *kind, gint64 budget)
{
  WeftMarkerOptions *options = weft_marker_options_new ();
  g_autoptr (WeftMarkers) markers = NULL;
  g_autoptr (WeftFindings) findings = NULL;
  GString *text = g_string_new (NULL);

  options->budget = budget;
  markers = weft_markers_find (trace, options, NULL, NULL);
  findings = weft_findings_new (markers, &WEFT_FILTER_ALL, WEFT_KIND (kind), 0);
  for (guint i = 0; i < findings->entries->len; i++)
    {
      const WeftMarker *marker = &g_array_index (findings->entries, WeftFinding, i).marker;
      g_autofree char *sentence = weft_marker_dup_sentence (marker, trace);

      g_string_append_printf (text, "%s%s: %s", i > 0 ? "; " : "",
                              weft_severity_get_name (marker->severity), sentence);
    }
  return g_string_free (text, FALSE);
}

char *
weft_test_dup_why (WeftTrace *trace, WeftThreadId thread, WeftRange range)
{
  g_autoptr (WeftWhy) why = weft_why_new (trace, thread, range, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < why->steps->len; i++)
    {
      const WeftStep *step = &g_array_index (why->steps, WeftStep, i);
      g_autofree char *cause = weft_reason_dup_text (&step->reason, trace);

      g_string_append_printf (text, "%s%g %s", i > 0 ? "; " : "",
                              (double) weft_range_length (step->range) / WEFT_US, cause);
    }
  return g_string_free (text, FALSE);
}
