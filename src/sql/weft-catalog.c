/* SPDX-License-Identifier: MIT */

/* The tables that there are, and some things to ask of them. */

#include "sql/weft-database-private.h"
#include "tables/weft-answer-sheets.h"

#include <glib/gi18n.h>

/* A range changes what `threads` and the other sums say, so it cannot narrow them. */
const WeftSqlTable weft_sql_tables[] = {
  { &weft_threads_table, .tid = "tid", .pid = "pid" },
  { &weft_runs_table, "start_ns", "end_ns", "tid", "cpu" },
  { &weft_states_table, "start_ns", "end_ns", "tid", "cpu" },
  { &weft_wakeups_table, "time_ns", NULL, "tid", "cpu" },
  { &weft_slices_table, "start_ns", "end_ns", "tid", "cpu", "pid", "gid" },
  { &weft_slice_totals_table },
  { &weft_counters_table, "time_ns", NULL, NULL, "cpu", "pid" },
  { &weft_stacks_table, "time_ns", NULL, "tid" },
  { &weft_flows_table },
  { &weft_call_means_table },
  { &weft_tasks_table, .pid = "pid", "gid" },
  { &weft_task_states_table, "start_ns", "end_ns", .pid = "pid", "gid" },
  { &weft_task_labels_table },
  { &weft_task_workers_table },
  { &weft_task_counts_table },
  { NULL },
};

const WeftExampleQuery weft_example_queries[] = {
  { N_ ("Who used the CPUs"), "SELECT tid, name, sum(end_ns - start_ns) AS running_ns, count(*) AS "
                              "runs\nFROM runs GROUP BY tid ORDER BY running_ns DESC LIMIT 20" },
  { N_ ("The longest waits for a CPU"),
    "SELECT start_ns, end_ns, end_ns - start_ns AS wait_ns, tid, name\nFROM states JOIN threads "
    "USING (tid)\nWHERE state IN ('woken', 'preempted') AND exact ORDER BY wait_ns DESC LIMIT 20" },
  { N_ ("Who wakes whom"),
    "SELECT waker.name AS waker, woken.name AS woken, n\nFROM (SELECT waker_tid, tid, count(*) AS "
    "n FROM wakeups GROUP BY 1, 2) AS pairs\nJOIN threads AS waker ON waker.tid = "
    "pairs.waker_tid\nJOIN threads AS woken ON woken.tid = pairs.tid ORDER BY n DESC LIMIT 20" },
  { N_ ("Switches in each 10 ms"), "SELECT start_ns / 10000000 * 10000000 AS time_ns, count(*) AS "
                                   "value\nFROM runs GROUP BY 1 ORDER BY 1" },
  { N_ ("What the worst finding waited for"),
    "SELECT cause, sum(why.end_ns - why.start_ns) AS total_ns\nFROM (SELECT * FROM markers WHERE "
    "tid NOT NULL LIMIT 1) AS worst,\n  why(worst.tid, worst.start_ns, worst.end_ns)\nGROUP BY "
    "cause ORDER BY total_ns DESC" },
  { NULL },
};

static void
describe (GString *schema, const char *name, const WeftTable *table)
{
  g_autofree char *plain = g_strdelimit (g_strdup (name), "-", '_');

  g_string_append_printf (schema, "%s:", plain);
  for (guint i = 0; i < table->n_columns; i++)
    g_string_append_printf (schema, " %s", table->columns[i].name);
  g_string_append_c (schema, '\n');
}

char *
weft_dup_schema (const WeftTrace *trace)
{
  GString *schema = g_string_new (NULL);

  for (const WeftSqlTable *table = weft_sql_tables; table->table != NULL; table++)
    describe (schema, table->table->name, table->table);
  describe (schema, "markers", &weft_markers_table);
  describe (schema, "why(tid, from_ns, to_ns)", &weft_steps_table);
  g_string_append (schema, "events: time_ns event_cpu event_tid event_comm event text");

  for (guint type = 0; type < weft_trace_count_event_types (trace); type++)
    {
      g_autofree char *name = weft_dup_printable (weft_trace_get_event_type_name (trace, type));

      g_string_append_printf (schema, "\n%s: time_ns event_cpu event_tid event_comm, %s", name,
                              _ ("and its fields"));
    }
  return g_string_free (schema, FALSE);
}
