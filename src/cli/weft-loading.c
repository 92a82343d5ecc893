/* SPDX-License-Identifier: MIT */

/* Loading a trace for a command: its progress, its problems and the cache. */

#include "cli/weft-command.h"
#include "cli/weft-terminal.h"
#include "import/loader/weft-cache.h"

#include <glib/gi18n.h>
#include <unistd.h>

static GThreadPool *cache_writer;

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
write_cache_cb (gpointer data, gpointer unused)
{
  g_autoptr (WeftCacheEntry) entry = data;
  g_autoptr (GError) error = NULL;

  if (weft_cache_entry_write (entry, &error))
    return;
  g_prefix_error (&error,
                  "%s: ", _ ("The trace was not cached, so it will be loaded again next time"));
  weft_say (error->message);
}

static WeftTrace *
load (const WeftRequest *self, GFile *file, const WeftLoadOptions *options, GError **error)
{
  WeftCacheEntry *entry = NULL;
  WeftTrace *trace = self->no_cache
                         ? weft_load (file, options, NULL, error)
                         : weft_cache_load (file, options, WEFT_CACHE_RULES, &entry, NULL, error);

  if (entry != NULL && cache_writer == NULL)
    cache_writer = g_thread_pool_new (write_cache_cb, NULL, 1, FALSE, NULL);
  if (entry != NULL)
    g_thread_pool_push (cache_writer, entry, NULL);
  return trace;
}

void
weft_wait_for_cache (void)
{
  if (cache_writer != NULL)
    g_thread_pool_free (g_steal_pointer (&cache_writer), FALSE, TRUE);
}

WeftTrace *
weft_request_load (const WeftRequest *self, const char *path, GError **error)
{
  g_autoptr (GFile) file = weft_file_for_argument (path);
  g_autofree char *name =
      g_str_equal (path, "-") ? g_strdup (_ ("standard input")) : g_filename_display_name (path);
  gint64 next_time = g_get_monotonic_time () + WEFT_PROGRESS_DELAY;
  WeftLoadOptions options = { .read.encoding = self->encoding,
                              .progress = isatty (STDERR_FILENO) ? show_progress : NULL,
                              .progress_data = &next_time };
  WeftTrace *trace = load (self, file, &options, error);
  g_autoptr (GArray) problems = NULL;

  if (options.progress != NULL)
    fputs (WEFT_CLEAR_LINE, stderr);
  if (trace == NULL)
    g_prefix_error (error, "%s: ", name);

  /* On a terminal, the summary would show them twice. */
  if (trace == NULL || (self->command.run == weft_run_info && isatty (STDOUT_FILENO)))
    return trace;

  problems = weft_trace_list_problems (trace);
  for (guint i = 0; i < problems->len; i++)
    {
      g_autofree char *line =
          weft_dup_problem_line (trace, &g_array_index (problems, WeftProblem, i));

      fprintf (stderr, "weft-cli: %s: %s\n", name, line);
    }
  return trace;
}

gboolean
weft_check_whole (const WeftTrace *trace, const char *option, GError **error)
{
  return !weft_trace_is_partial (trace)
         || weft_fail (error, WEFT_ERROR_UNUSABLE,
                       _ ("The trace could be read only in part, so %s has no answer"), option);
}
