/* SPDX-License-Identifier: MIT */

#include "analysis/weft-facts.h"
#include "cli/weft-command.h"
#include "model/weft-description.h"

#include <glib/gi18n.h>
#include <inttypes.h>

typedef struct
{
  const char *name;
  guint64 count;
} Count;

static int
compare_counts (gconstpointer first, gconstpointer second)
{
  const Count *a = first, *b = second;

  return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp (a->name, b->name);
}

static GArray *
count_events (const WeftTrace *trace)
{
  GArray *counts = g_array_new (FALSE, FALSE, sizeof (Count));

  for (guint type = 0; type < weft_trace_count_event_types (trace); type++)
    g_array_append_vals (counts,
                         &(Count){ weft_trace_get_event_type_name (trace, type),
                                   weft_trace_count_events_of_type (trace, type) },
                         1);
  g_array_sort (counts, compare_counts);
  return counts;
}

char *
weft_dup_problem_line (const WeftTrace *trace, const WeftProblem *problem)
{
  g_autofree char *message = weft_problem_dup_message (problem);
  g_autofree char *extent = weft_trace_dup_problem_extent (trace, problem);
  g_autofree char *line = g_strjoin (". ", message, extent, NULL);

  return weft_dup_printable (line);
}

static void
print_text (const WeftTrace *trace, const GArray *counts, const GArray *problems)
{
  g_autoptr (WeftFacts) facts = weft_facts_of_trace (trace);
  g_autofree char *summary = weft_facts_to_string (facts, FALSE);

  printf ("%s\n\n%s\n", summary, _ ("Events:"));
  for (guint i = 0; i < counts->len; i++)
    {
      g_autofree char *name = weft_dup_printable (g_array_index (counts, Count, i).name);

      printf ("%12s  %s\n", weft_format_count (g_array_index (counts, Count, i).count).text, name);
    }

  printf ("\n%s\n",
          problems->len > 0                       ? _ ("Problems:")
          : weft_trace_get_caveat (trace) != NULL ? _ (
                "The file was read whole, but it lacks events that Weft needs: see the note above")
                                                  : _ ("No problems"));
  for (guint i = 0; i < problems->len; i++)
    {
      g_autofree char *line =
          weft_dup_problem_line (trace, &g_array_index (problems, WeftProblem, i));

      printf ("  %s: %s\n", weft_problem_get_name (&g_array_index (problems, WeftProblem, i)),
              line);
    }
}

#define N_TOTALS 5

static void
list_totals (const WeftTrace *trace, Count totals[N_TOTALS])
{
  totals[0] = (Count){ "events", weft_trace_count_events (trace) };
  totals[1] = (Count){ "cpus", weft_trace_count_cpus (trace) };
  totals[2] = (Count){ "threads", weft_trace_count_tids (trace) };
  totals[3] = (Count){ "start_ns", (guint64) weft_trace_get_range (trace).start };
  totals[4] = (Count){ "end_ns", (guint64) weft_trace_get_range (trace).end };
}

static const char *
get_unit (const WeftTrace *trace)
{
  return weft_trace_get_clock (trace) == WEFT_CLOCK_TICKS ? "ticks" : "ns";
}

static void
print_json_counts (const Count *counts, guint n, const char *indent)
{
  for (guint i = 0; i < n; i++)
    {
      printf ("%s\n%s", i > 0 ? "," : "", indent);
      weft_write_json_text (stdout, counts[i].name);
      printf (": %" PRIu64, counts[i].count);
    }
}

static void
print_json_lines (const WeftTrace *trace, WeftProblemKind kind)
{
  g_autoptr (GArray) lines = weft_trace_list_problem_lines (trace, kind);

  printf (", \"lines\": [");
  for (guint i = 0; i < lines->len; i++)
    printf ("%s%" PRId64, i > 0 ? ", " : "", g_array_index (lines, gint64, i));
  printf ("]");
}

static void
print_json_system (const WeftTrace *trace)
{
  g_autoptr (GArray) system = weft_trace_list_system_facts (trace);

  for (guint i = 0; i < system->len; i++)
    {
      const WeftSystemFact *fact = &g_array_index (system, WeftSystemFact, i);

      printf ("%s\n    \"%s\": ", i > 0 ? "," : ",\n  \"system\": {", fact->key);
      weft_write_json_text (stdout, fact->value);
    }
  if (system->len > 0)
    printf ("\n  }");
}

static void
print_json (const WeftTrace *trace, const GArray *counts, const GArray *problems)
{
  Count totals[N_TOTALS];

  list_totals (trace, totals);
  printf ("{\n  \"format\": \"%s\",\n  \"time_unit\": \"%s\",", weft_trace_get_format (trace),
          get_unit (trace));
  print_json_counts (totals, N_TOTALS, "  ");
  print_json_system (trace);
  printf (",\n  \"event_counts\": {");
  print_json_counts ((const Count *) counts->data, counts->len, "    ");

  printf ("\n  },\n  \"problems\": [");
  for (guint i = 0; i < problems->len; i++)
    {
      const WeftProblem *problem = &g_array_index (problems, WeftProblem, i);
      g_autofree char *where = weft_trace_dup_problem_place (trace, problem);
      g_autofree char *message = weft_problem_dup_message (problem);

      printf ("%s\n    {\"kind\": \"%s\", \"count\": %" PRIu64 ", \"where\": ", i > 0 ? "," : "",
              weft_problem_get_name (problem), problem->count);
      weft_write_json_text (stdout, where);
      print_json_lines (trace, problem->kind);
      printf (", \"message\": ");
      weft_write_json_text (stdout, message);
      printf ("}");
    }
  printf ("%s]\n}\n", problems->len > 0 ? "\n  " : "");
}

static void
print_csv_counts (const char *prefix, const Count *counts, guint n)
{
  for (guint i = 0; i < n; i++)
    {
      g_autofree char *key = g_strconcat (prefix, counts[i].name, NULL);

      weft_write_csv_text (stdout, key);
      printf (",%" PRIu64 "\n", counts[i].count);
    }
}

static void
print_csv_system (const WeftTrace *trace)
{
  g_autoptr (GArray) system = weft_trace_list_system_facts (trace);

  for (guint i = 0; i < system->len; i++)
    {
      const WeftSystemFact *fact = &g_array_index (system, WeftSystemFact, i);

      printf ("system.%s,", fact->key);
      weft_write_csv_text (stdout, fact->value);
      printf ("\n");
    }
}

static void
print_csv (const WeftTrace *trace, const GArray *counts, const GArray *problems)
{
  Count totals[N_TOTALS];

  list_totals (trace, totals);
  printf ("key,value\nformat,%s\ntime_unit,%s\n", weft_trace_get_format (trace), get_unit (trace));
  print_csv_counts ("", totals, N_TOTALS);
  print_csv_system (trace);
  print_csv_counts ("event_counts.", (const Count *) counts->data, counts->len);
  for (guint i = 0; i < problems->len; i++)
    {
      const WeftProblem *problem = &g_array_index (problems, WeftProblem, i);

      print_csv_counts ("problems.", &(Count){ weft_problem_get_name (problem), problem->count },
                        1);
    }
}

gboolean
weft_run_info (const WeftRequest *request, GError **error)
{
  g_autoptr (GArray) counts = count_events (request->trace);
  g_autoptr (GArray) problems = weft_trace_list_problems (request->trace);

  if (request->format == WEFT_OUTPUT_JSON)
    print_json (request->trace, counts, problems);
  else if (request->format == WEFT_OUTPUT_CSV)
    print_csv (request->trace, counts, problems);
  else
    print_text (request->trace, counts, problems);
  return TRUE;
}
