/* SPDX-License-Identifier: MIT */

/* Loading a trace for a command: its progress, its problems and the cache. */

#include "cli/weft-command.h"
#include "cli/weft-terminal.h"

#include <glib/gi18n.h>
#include <unistd.h>

static void
show_progress (WeftTrace *trace, double fraction, gpointer data)
{
  gint64 *next_time = data;

  if (g_get_monotonic_time () < *next_time)
    return;
  *next_time = g_get_monotonic_time () + WEFT_PROGRESS_INTERVAL;

  fputs (WEFT_CLEAR_LINE, stderr);
  if (trace == NULL)
    fputs (_ ("Loading"), stderr);
  else
    fprintf (stderr, _ ("Loading: %s events"),
             weft_format_count (weft_trace_count_events (trace)).text);
  if (fraction >= 0)
    fprintf (stderr, " (%d %%)", (int) (fraction * 100));
}

static void
notice_cb (WeftDocument *document, const WeftNotice *notice)
{
  g_autofree char *line =
      g_strjoin (": ", notice->text, notice->error != NULL ? notice->error->message : NULL, NULL);

  weft_print_stderr (line);
}

static void
print_problems (const WeftTrace *trace, const char *name)
{
  g_autoptr (GArray) problems = weft_trace_list_problems (trace);

  for (guint i = 0; i < problems->len; i++)
    {
      g_autofree char *line =
          weft_dup_problem_line (trace, &g_array_index (problems, WeftProblem, i));

      fprintf (stderr, "weft-cli: %s: %s\n", name, line);
    }
}

WeftDocument *
weft_request_load (const WeftRequest *self, const char *path, GError **error)
{
  g_autoptr (GFile) file = NULL;
  g_autofree char *name = NULL;
  gint64 next_time = g_get_monotonic_time () + WEFT_PROGRESS_DELAY;
  WeftLoadOptions options = { .read.encoding = self->encoding,
                              .read.symbols = { (const char *const *) self->symbol_folders,
                                                self->uses_debuginfod },
                              .progress = isatty (STDERR_FILENO) ? show_progress : NULL,
                              .progress_data = &next_time };
  g_autoptr (WeftDocument) document = weft_document_new ();
  gboolean loaded;

  g_return_val_if_fail (path != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  file = weft_file_for_argument (path);
  name = g_str_equal (path, "-") ? g_strdup (_ ("standard input")) : g_filename_display_name (path);
  loaded = weft_document_load_sync (document, file, &options, !self->no_cache, error);

  if (options.progress != NULL)
    fputs (WEFT_CLEAR_LINE, stderr);
  if (!loaded)
    {
      g_prefix_error (error, "%s: ", name);
      return NULL;
    }

  /* On a terminal, the summary would show them twice. */
  if (self->command.run != weft_run_info || !isatty (STDOUT_FILENO))
    print_problems (weft_document_get_trace (document), name);
  g_signal_connect (document, "notice", G_CALLBACK (notice_cb), NULL);
  g_ptr_array_add (self->documents, document);
  return g_steal_pointer (&document);
}

gboolean
weft_check_trace_complete (const WeftTrace *trace, const char *option, GError **error)
{
  g_return_val_if_fail (trace != NULL, FALSE);
  g_return_val_if_fail (option != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return !weft_trace_is_partial (trace)
         || weft_fail (error, WEFT_ERROR_UNUSABLE,
                       _ ("The trace could be read only in part, so %s has no answer"), option);
}
