/* SPDX-License-Identifier: MIT */

#include "analysis/weft-facts.h"
#include "base/weft-error.h"
#include "base/weft-program.h"
#include "cli/weft-command.h"
#include "config.h"

#include "query/weft-table-model.h"

#include <glib/gi18n.h>

enum
{
  STATUS_ANSWERED,
  STATUS_UNUSABLE,
  STATUS_USAGE,
  STATUS_CONDITION_MET,
};

void
weft_print_stderr (const char *lines)
{
  for (WeftText rest = weft_text_of (lines != NULL ? lines : ""); rest.length > 0;)
    {
      g_autofree char *line = weft_text_dup_utf8 (weft_text_split (&rest, '\n'));
      g_autofree char *printable = weft_dup_printable (line);

      fprintf (stderr, "weft-cli: %s\n", printable);
    }
}

gboolean
weft_print_table (const WeftRequest *request, const WeftTable *table, GError **error)
{
  g_autoptr (GError) outside = NULL;

  g_return_val_if_fail (request->trace != NULL, FALSE);
  g_return_val_if_fail (table != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  /* Warn if the filter is outside the trace: an empty table is correct, but rarely what was
   * wanted. */
  if (!weft_request_check_filter (request, &outside))
    weft_print_stderr (outside->message);
  return weft_table_write (table, request->trace, &request->filter, request->format, stdout, error);
}

static gboolean
run_table (const WeftRequest *request, GError **error)
{
  const WeftTable *table = request->command.table;

  weft_print_stderr (table->get_caveat != NULL ? table->get_caveat (request->trace) : NULL);
  return weft_print_table (request, table, error);
}

static gboolean
run_events (const WeftRequest *request, GError **error)
{
  g_autoptr (WeftTableModel) model = weft_event_model_new (
      request->trace, &request->filter,
      &(WeftEventQuery){ .event = request->event, .text = request->text }, NULL, error);

  if (model != NULL && model->n_rows == 0)
    weft_print_stderr (_ ("No event matches. “weft-cli info” lists the kinds that the trace has"));
  return model != NULL && weft_print_table (request, &model->table, error);
}

static GArray *
list_commands (void)
{
  static const WeftCommand info = { "info", N_ ("What the trace holds, and what was wrong with it"),
                                    0, weft_run_info };
  static const WeftCommand render = { "render", N_ ("Draw the time graph as PNG, SVG or PDF"),
                                      WEFT_TAKES_FILTER | WEFT_TAKES_PICTURE | WEFT_TAKES_MARKERS,
                                      weft_run_render };
  static const WeftCommand export = {
    "export", N_ ("Write the trace for Perfetto, chrome://tracing or a bug report"),
    WEFT_TAKES_FILTER | WEFT_TAKES_EXPORT | WEFT_TAKES_MARKERS, weft_run_export
  };
  static const WeftCommand report = {
    "report", N_ ("Write the incidents and your notes as one web page, or as Markdown"),
    WEFT_TAKES_FILTER | WEFT_TAKES_MARKERS | WEFT_TAKES_REPORT, weft_run_share
  };
  static const WeftCommand excerpt = {
    "excerpt", N_ ("Cut out an incident or a time, as a small trace with your notes"),
    WEFT_TAKES_FILTER | WEFT_TAKES_MARKERS | WEFT_TAKES_EXCERPT, weft_run_share
  };
  static const WeftCommand query = { "query", N_ ("Ask in SQL, of any table or kind of event"),
                                     WEFT_TAKES_QUERY | WEFT_TAKES_MARKERS, weft_run_query };
  static const WeftCommand compare = { "compare", N_ ("What got worse from one trace to another"),
                                       WEFT_TAKES_OTHER, weft_run_compare };
  static const WeftCommand events = { "events",
                                      N_ ("Every event, or one kind with a column for each field"),
                                      WEFT_TAKES_FILTER | WEFT_TAKES_EVENT, run_events };
  static const WeftCommand markers = { "markers",
                                       N_ ("Every long wait and other observation, worst first"),
                                       WEFT_TAKES_FILTER | WEFT_TAKES_MARKERS | WEFT_TAKES_FINDINGS,
                                       weft_run_markers };
  static const WeftCommand incidents = {
    "incidents", N_ ("What was late for somebody, why, and what to try"),
    WEFT_TAKES_FILTER | WEFT_TAKES_MARKERS | WEFT_TAKES_PROCESS, weft_run_incidents
  };
  static const WeftCommand why = { "why", N_ ("Where one thread’s time went, step by step"),
                                   WEFT_TAKES_FILTER | WEFT_TAKES_ONE_THREAD, weft_run_why };
  static const WeftCommand flame = { "flame", N_ ("Draw a flame graph of the stacks as SVG"),
                                     WEFT_TAKES_FILTER | WEFT_TAKES_MARKERS | WEFT_TAKES_STACKS
                                         | WEFT_TAKES_FLAME_FILE,
                                     weft_run_flame };
  static const WeftCommand functions = { "functions", N_ ("Each function’s time, from the stacks"),
                                         WEFT_TAKES_FILTER | WEFT_TAKES_MARKERS | WEFT_TAKES_STACKS,
                                         weft_run_functions };
  static const WeftCommand record = { "record", WEFT_RECORD_SUMMARY, .run_alone = weft_run_record };
  GArray *commands = g_array_new (FALSE, FALSE, sizeof (WeftCommand));

  g_array_append_val (commands, record);

  g_array_append_val (commands, info);
  g_array_append_val (commands, incidents);
  g_array_append_val (commands, markers);
  g_array_append_val (commands, why);
  for (const WeftTable *const *table = weft_table_list (); *table != NULL; table++)
    g_array_append_vals (
        commands,
        &(WeftCommand){ (*table)->name, (*table)->summary, WEFT_TAKES_FILTER, run_table, *table },
        1);
  g_array_append_val (commands, functions);
  g_array_append_val (commands, events);
  g_array_append_val (commands, query);
  g_array_append_val (commands, compare);
  g_array_append_val (commands, render);
  g_array_append_val (commands, flame);
  g_array_append_val (commands, report);
  g_array_append_val (commands, excerpt);
  g_array_append_val (commands, export);
  return commands;
}

static void
print_help (FILE *out, const GArray *commands)
{
  fprintf (out, "%s\n  weft-cli %s\n\n%s\n\n%s\n", _ ("Usage:"), _ ("COMMAND FILE [OPTION…]"),
           _ ("Answers questions about a scheduler trace, with no display."), _ ("Commands:"));
  for (guint i = 0; i < commands->len; i++)
    fprintf (out, "  %-14s%s\n", g_array_index (commands, WeftCommand, i).name,
             _ (g_array_index (commands, WeftCommand, i).summary));
  fprintf (out, "\n%s\n", _ ("“weft-cli COMMAND --help” lists a command's options."));
}

static gboolean
run (const WeftCommand *command, char **arguments, GError **error)
{
  g_autofree char *program = g_strconcat ("weft-cli ", command->name, NULL);
  g_auto (WeftRequest) request = { 0 };

  g_set_prgname (program);
  if (command->run_alone != NULL)
    return command->run_alone (arguments, error);
  if (!weft_request_parse (&request, command, arguments, error)
      || (request.document = weft_request_load (&request, request.path, error)) == NULL)
    return FALSE;

  request.trace = weft_document_get_trace (request.document);
  return weft_request_resolve_times (&request, error) && command->run (&request, error)
         && ((fflush (stdout) == 0 && !ferror (stdout))
             || weft_fail_errno (error, _ ("Cannot write the answer")));
}

int
main (int argc, char **argv)
{
  g_autoptr (GArray) commands = list_commands ();
  g_autoptr (GError) error = NULL;
  const char *word = argc > 1 ? argv[1] : NULL;
  guint i = 0;

  /* Looking for remote file systems would cost more than loading a small trace. */
  g_setenv ("GIO_USE_VFS", "local", FALSE);
  weft_program_init ();

  if (word == NULL || g_str_equal (word, "--help") || g_str_equal (word, "-h")
      || g_str_equal (word, "help"))
    {
      print_help (word != NULL ? stdout : stderr, commands);
      return word != NULL ? STATUS_ANSWERED : STATUS_USAGE;
    }
  if (g_str_equal (word, "--version"))
    {
      puts ("weft-cli " WEFT_VERSION);
      return STATUS_ANSWERED;
    }

  while (i < commands->len && !g_str_equal (word, g_array_index (commands, WeftCommand, i).name))
    i++;
  if (i == commands->len)
    weft_fail (&error, WEFT_ERROR_USAGE,
               _ ("There is no command “%s”. “weft-cli --help” lists them"), word);
  else if (run (&g_array_index (commands, WeftCommand, i), argv + 1, &error))
    return STATUS_ANSWERED;

  fflush (stdout);
  weft_print_stderr (error->message);
  if (g_error_matches (error, WEFT_ERROR, WEFT_ERROR_CONDITION))
    return STATUS_CONDITION_MET;
  return g_error_matches (error, WEFT_ERROR, WEFT_ERROR_USAGE) ? STATUS_USAGE : STATUS_UNUSABLE;
}
