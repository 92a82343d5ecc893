/* SPDX-License-Identifier: MIT */

/* The list of SQL tables, and example queries. */

#include "query/sql/weft-database-private.h"
#include "query/weft-answer-models.h"
#include "query/weft-incident-model.h"

#include <glib/gi18n.h>

const WeftExampleQuery weft_example_queries[] = {
  { N_ ("Who used the CPUs"), "SELECT tid, name, sum(end_ns - start_ns) AS running_ns, count(*) AS "
                              "runs\nFROM runs GROUP BY tid ORDER BY running_ns DESC LIMIT 20" },
  { N_ ("The longest waits for a CPU"),
    "SELECT start_ns, end_ns, end_ns - start_ns AS wait_ns, tid, name\nFROM states JOIN threads "
    "USING (tid)\nWHERE state IN ('woken', 'preempted') AND exact ORDER BY wait_ns DESC LIMIT 20" },
  { N_ ("Who wakes whom"),
    "SELECT waker_tid, waker.name AS waker, woken.name AS woken, n\nFROM (SELECT waker_tid, tid, "
    "count(*) AS "
    "n FROM wakeups\n      WHERE waker_tid > 0 GROUP BY 1, 2) AS pairs\nLEFT JOIN threads AS waker "
    "ON waker.tid = "
    "pairs.waker_tid\nJOIN threads AS woken ON woken.tid = pairs.tid ORDER BY n DESC LIMIT 20" },
  { N_ ("Switches in each 10 ms"), "SELECT start_ns / 10000000 * 10000000 AS time_ns, count(*) AS "
                                   "value\nFROM runs GROUP BY 1 ORDER BY 1" },
  { N_ ("What the worst finding waited for"),
    "SELECT cause, sum(why.end_ns - why.start_ns) AS total_ns\nFROM (SELECT * FROM markers WHERE "
    "tid NOT NULL LIMIT 1) AS worst,\n  why(worst.tid, worst.start_ns, worst.end_ns)\nGROUP BY "
    "cause ORDER BY total_ns DESC" },
  { NULL },
};

GPtrArray *
weft_list_event_table_names (const WeftTrace *trace)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  guint n_types = weft_trace_count_event_types (trace);

  for (guint type = 0; type < n_types; type++)
    {
      char *lower = g_ascii_strdown (weft_trace_get_event_type_name (trace, type), -1);

      g_hash_table_replace (
          counts, lower,
          GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, lower)) + 1));
    }

  for (guint type = 0; type < n_types; type++)
    {
      const char *word = weft_trace_get_event_type_name (trace, type);
      char *lower = g_ascii_strdown (word, -1), *name = g_strdup (word);

      for (guint number = 1; GPOINTER_TO_UINT (g_hash_table_lookup (counts, lower)) > (number == 1);
           number++)
        {
          g_free (name);
          g_free (lower);
          name = g_strdup_printf ("%s_%u", word, number);
          lower = g_ascii_strdown (name, -1);
        }
      g_hash_table_replace (counts, lower, GUINT_TO_POINTER (1));
      g_ptr_array_add (names, name);
    }
  return names;
}

/* Takes `columns`. */
static void
add_row (GArray *rows, const char *name, char *columns)
{
  g_array_append_vals (rows, (char *[]){ g_strdup (name), columns }, 2);
}

static void
describe (GArray *rows, const char *name, const WeftTable *table)
{
  g_autofree char *plain = g_strdelimit (g_strdup (name), "-", '_');
  GString *columns = g_string_new (NULL);

  for (guint i = 0; i < table->n_columns; i++)
    g_string_append_printf (columns, "%s%s", i > 0 ? " " : "", table->columns[i].name);
  add_row (rows, plain, g_string_free (columns, FALSE));
}

static void
free_text (gpointer text)
{
  g_free (*(char **) text);
}

/* Of strings: each table's name, and then its columns. */
static GArray *
list_tables (const WeftTrace *trace)
{
  g_autoptr (GPtrArray) names = weft_list_event_table_names (trace);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (char *));

  g_array_set_clear_func (rows, free_text);
  WEFT_FOREACH (table, weft_table_list ())
    describe (rows, table->name, table);
  describe (rows, "incidents", &weft_incidents_table);
  describe (rows, "markers", &weft_markers_table);
  describe (rows, "why(tid, from_ns, to_ns)", &weft_steps_table);
  add_row (rows, "events", g_strdup ("time_ns event_cpu event_tid event_comm event text"));
  for (guint i = 0; i < names->len; i++)
    add_row (rows, names->pdata[i],
             g_strconcat ("time_ns event_cpu event_tid event_comm, ", _ ("and its fields"), NULL));
  return rows;
}

static gboolean
next_table (WeftCursor *cursor, WeftCell *row)
{
  if (cursor->summed == NULL)
    cursor->summed = list_tables (cursor->trace);
  if (cursor->position >= cursor->summed->len)
    return FALSE;

  row[0].text = g_array_index (cursor->summed, char *, cursor->position++);
  row[1].text = g_array_index (cursor->summed, char *, cursor->position++);
  return TRUE;
}

static const WeftTableColumn schema_columns[] = {
  { "table", NULL, WEFT_CELL_TEXT },
  { "columns", NULL, WEFT_CELL_TEXT },
};

const WeftTable weft_schema_table = { "schema", NULL, schema_columns, G_N_ELEMENTS (schema_columns),
                                      next_table };

char *
weft_dup_schema (const WeftTrace *trace)
{
  g_autoptr (GArray) rows = list_tables (trace);
  GString *schema = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i += 2)
    {
      g_autofree char *name = weft_dup_printable (g_array_index (rows, char *, i));

      g_string_append_printf (schema, "%s%s: %s", i > 0 ? "\n" : "", name,
                              g_array_index (rows, char *, i + 1));
    }
  return g_string_free (schema, FALSE);
}
