/* SPDX-License-Identifier: MIT */

#include "import/loader/weft-loader.h"

#include "base/weft-error.h"

#include "import/loader/weft-pass.h"
#include "import/weft-input.h"
#include "model/weft-trace-private.h"

#include <glib/gi18n.h>

static gboolean
was_cancelled (const WeftPass *self)
{
  return g_error_matches (self->stop, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
explain_empty (WeftPass *self, const GArray *store_problems, GError **error)
{
  if (self->stop != NULL)
    g_propagate_error (error, g_steal_pointer (&self->stop));
  else if (store_problems->len > 0)
    {
      g_autofree char *message =
          weft_problem_dup_message (&g_array_index (store_problems, WeftProblem, 0));

      weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("No event was found. %s"), message);
    }
  else
    self->reader->format->explain_empty (self->reader, error);
}

static WeftString
take_fingerprint (WeftTrace *trace, const WeftInput *input)
{
  g_autofree char *fingerprint = weft_byte_source_dup_fingerprint (
      input->unprepared != NULL ? input->unprepared : input->store);

  return weft_trace_intern (trace, weft_text_of (fingerprint));
}

static void
report_skipped_files (WeftTrace *trace, const WeftInput *input)
{
  g_autofree char *detail = weft_input_dup_skipped_files (input);

  if (detail != NULL)
    weft_trace_add_problem (trace, &(WeftProblem){ WEFT_PROBLEM_SKIPPED_PART, .detail = detail });
}

static WeftTrace *
finish (WeftPass *self, const WeftInput *input, GError **error)
{
  g_autoptr (GArray) store_problems = g_array_new (FALSE, FALSE, sizeof (WeftProblem));

  WeftString fingerprint = 0;

  weft_decoding_finish (self->decoding);
  weft_trace_publish (self->trace, self->trace->last_time);

  /* This reads a pipe to its end, which is not worth it for what is no trace. */
  if (weft_trace_count_events (self->trace) > 0)
    {
      fingerprint = take_fingerprint (self->trace, input);
      report_skipped_files (self->trace, input);
    }
  weft_byte_source_finish (input->store, store_problems);
  if (weft_trace_count_events (self->trace) == 0)
    {
      explain_empty (self, store_problems, error);
      return NULL;
    }

  if (was_cancelled (self))
    weft_trace_add_problem (
        self->trace, &(WeftProblem){ .kind = WEFT_PROBLEM_CANCELLED,
                                     .detail = self->mode == WEFT_PASS_SURVEYING ? _ (
                                                   "events that came out of order are left out")
                                                                                 : NULL });
  else if (self->stop != NULL)
    weft_trace_add_problem (self->trace, &(WeftProblem){ .kind = WEFT_PROBLEM_INCOMPLETE,
                                                         .detail = self->stop->message });
  weft_trace_add_problems (self->trace, store_problems);
  /* Last, since readers take it to mean that the trace is final. */
  self->trace->root->fingerprint = fingerprint;
  weft_trace_seal (self->trace);
  return g_steal_pointer (&self->trace);
}

/* A header that seems cut short may be so because unpacking stopped. */
static void
add_cause (const WeftInput *input, GError **error)
{
  g_autoptr (GArray) problems = g_array_new (FALSE, FALSE, sizeof (WeftProblem));
  g_autofree char *cause = NULL;

  if (input->store != NULL)
    weft_byte_source_finish (input->store, problems);
  if (problems->len == 0)
    return;
  cause = weft_problem_dup_message (&g_array_index (problems, WeftProblem, 0));
  g_prefix_error (error, "%s. ", cause);
}

static WeftTrace *
load (GFile *file, const WeftLoadOptions *options, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftSorter) sorter = weft_sorter_new (cancellable);
  g_auto (WeftInput) input = { 0 };
  g_auto (WeftPass) first = { options, sorter, .mode = WEFT_PASS_IN_ORDER };
  g_auto (WeftPass) second = { options, sorter, .mode = WEFT_PASS_SORTING };

  if (!weft_input_open (&input, file, &options->read, cancellable, error)
      || !weft_pass_run (&first, &input, cancellable, error))
    {
      add_cause (&input, error);
      return NULL;
    }
  if (first.mode == WEFT_PASS_IN_ORDER || was_cancelled (&first))
    return finish (&first, &input, error);

  /* Without a cancellable the first trace is never returned, so free it early. */
  if (cancellable == NULL)
    weft_pass_clear (&first);
  second.shown = first.trace;
  if (!weft_pass_run (&second, &input, cancellable, error))
    return NULL;
  if (!was_cancelled (&second))
    return finish (&second, &input, error);

  g_clear_error (&first.stop);
  first.stop = g_steal_pointer (&second.stop);
  return finish (&first, &input, error);
}

WeftTrace *
weft_load (GFile *file, const WeftLoadOptions *options, GCancellable *cancellable, GError **error)
{
  WeftLoadOptions dated;
  const char *path;
  struct stat status;

  g_return_val_if_fail (G_IS_FILE (file), NULL);
  g_return_val_if_fail (options != NULL, NULL);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  dated = *options;
  path = g_file_peek_path (file);
  if (path != NULL && stat (path, &status) == 0 && !S_ISFIFO (status.st_mode))
    dated.read.symbols.trace_time = status.st_mtime;
  return load (file, &dated, cancellable, error);
}

GFile *
weft_file_for_argument (const char *argument)
{
  g_return_val_if_fail (argument != NULL, NULL);

  /* A name such as "run:1.txt" would pass for a URI. */
  if (g_file_test (argument, G_FILE_TEST_EXISTS) && !g_str_equal (argument, "-"))
    return g_file_new_for_path (argument);
  return g_file_new_for_commandline_arg (g_str_equal (argument, "-") ? "/dev/stdin" : argument);
}

gboolean
weft_file_is_private_to_process (GFile *file)
{
  const char *path = g_file_peek_path (file);

  return path != NULL
         && (g_str_has_prefix (path, "/dev/fd/") || g_str_equal (path, "/dev/stdin")
             || g_str_has_prefix (path, "/proc/"));
}
