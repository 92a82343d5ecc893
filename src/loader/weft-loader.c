/* SPDX-License-Identifier: MIT */

#include "loader/weft-loader.h"

#include "base/weft-error.h"
#include "base/weft-memory.h"
#include "formats/weft-input.h"
#include "loader/weft-pipeline.h"
#include "loader/weft-sorter.h"
#include "model/weft-trace-private.h"

#include <glib/gi18n.h>

/* One thread decodes, and it cannot keep up with more parsers than this. */
#define MAX_THREADS 4

typedef enum
{
  PASS_IN_ORDER,  /* hopes that the input is sorted, as it nearly always is */
  PASS_SURVEYING, /* has found that it is not, and leaves late records out to have something to show
                   */
  PASS_SORTING,
} PassMode;

/* One reading of the input, which makes one generation of the trace. */
typedef struct
{
  const WeftLoadOptions *options;
  WeftSorter *sorter;
  PassMode mode;
  WeftReader *reader; /* the trace's */
  WeftTrace *trace;
  WeftDecoding *decoding;
  WeftTrace *shown; /* instead of its own until it is complete; may be NULL */
  GError *stop;     /* why it ended early */
} Pass;

static void
pass_clear (Pass *self)
{
  g_clear_pointer (&self->decoding, weft_decoding_free);
  g_clear_pointer (&self->trace, weft_trace_unref);
  g_clear_error (&self->stop);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Pass, pass_clear)

static void
add_problems (WeftTrace *trace, const GArray *problems)
{
  for (guint i = 0; i < problems->len; i++)
    weft_trace_add_problem (trace, &g_array_index (problems, WeftProblem, i));
}

static void
feed_or_survey (Pass *self, const WeftBatch *batch)
{
  gint64 earliest = batch->n_records > 0 ? batch->records[0].time : WEFT_TIME_MAX;
  for (gsize i = 0;
       (i += weft_decoding_feed (self->decoding, batch->records + i, batch->n_records - i))
       < batch->n_records;
       i++)
    {
      self->mode = PASS_SURVEYING;
      earliest = MIN (earliest, batch->records[i].time);
    }
  weft_sorter_note_batch (self->sorter, earliest);
}

static void
pass_on_notes (Pass *self, const WeftBatch *batch)
{
  weft_decoding_declare_cpus (self->decoding, batch->n_cpus);
  add_problems (self->trace, batch->problems);

  for (guint i = 0; i < batch->lost_tails->len; i++)
    {
      const WeftLostTail *tail = &g_array_index (batch->lost_tails, WeftLostTail, i);

      weft_decoding_lose_tail (self->decoding, tail->cpu, tail->instance);
    }
  for (guint i = 0; i < batch->tasks->len; i++)
    {
      const WeftListedTask *task = &g_array_index (batch->tasks, WeftListedTask, i);

      weft_decoding_list_task (self->decoding, task->tid, task->pid, task->name, task->is_process);
    }
  for (guint i = 0; i < batch->call_means->len; i++)
    {
      const WeftListedCall *call = &g_array_index (batch->call_means, WeftListedCall, i);
      WeftCallMean row = { weft_trace_intern (self->trace, call->module),
                           weft_trace_intern (self->trace, call->function), call->mean };

      weft_trace_append (self->trace, call_means, WeftCallMean, row);
    }
}

static gboolean
commit (gpointer data, WeftBatch *batch, GError **error)
{
  Pass *self = data;
  WeftTrace *trace = self->trace;

  if (!weft_decoding_make_room (self->decoding, error) || !weft_check_memory_left (0.5, error))
    return FALSE;

  if (weft_trace_count_events (trace) == 0 && batch->n_records > 0)
    trace->root->clock = batch->clock;
  pass_on_notes (self, batch);

  if (batch->n_records > 0 && self->mode != PASS_SORTING)
    feed_or_survey (self, batch);
  else if (self->mode != PASS_SORTING)
    weft_sorter_note_batch (self->sorter, WEFT_TIME_MAX);
  else if (!weft_sorter_feed (self->sorter, batch, self->decoding, error))
    return FALSE;

  weft_trace_publish (trace);
  if (self->options->progress != NULL)
    self->options->progress (self->shown != NULL                   ? self->shown
                             : weft_trace_count_events (trace) > 0 ? trace
                                                                   : NULL,
                             batch->progress, self->options->progress_data);
  return TRUE;
}

static gboolean
has_chore (gpointer self)
{
  return weft_arena_wants_prefault (&((Pass *) self)->trace->arena);
}

static void
assist (gpointer self)
{
  weft_arena_prefault (&((Pass *) self)->trace->arena);
}

/* Fails only if it cannot start. */
static gboolean
run_pass (Pass *self, const WeftInput *input, GCancellable *cancellable, GError **error)
{
  guint n_threads = self->options->n_threads > 0 ? self->options->n_threads
                                                 : MIN (g_get_num_processors (), MAX_THREADS);

  if ((self->reader = input->format->open (input, &self->options->read, error)) == NULL
      || (self->trace = weft_trace_new (self->reader->format->name, &self->reader->source, error))
             == NULL)
    return FALSE;

  self->trace->root->traits = self->reader->format->traits;
  self->decoding = weft_decoding_new (self->trace);
  if (weft_pipeline_run (self->reader, n_threads,
                         (WeftPipelineClient){ commit, has_chore, assist, self }, cancellable,
                         &self->stop))
    g_cancellable_set_error_if_cancelled (cancellable, &self->stop);
  if (self->mode == PASS_SORTING)
    weft_sorter_drain (self->sorter, self->decoding, self->stop == NULL ? &self->stop : NULL);
  if (self->reader->format->close != NULL)
    self->reader->format->close (self->reader);
  return TRUE;
}

static gboolean
was_cancelled (const Pass *self)
{
  return g_error_matches (self->stop, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
explain_empty (Pass *self, const GArray *store_problems, GError **error)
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

static void
take_fingerprint (WeftTrace *trace, const WeftInput *input)
{
  g_autofree char *fingerprint =
      weft_store_dup_fingerprint (input->unprepared != NULL ? input->unprepared : input->store);

  trace->root->fingerprint = weft_trace_intern (trace, weft_text_of (fingerprint));
}

static void
report_skipped_files (WeftTrace *trace, const WeftInput *input)
{
  g_autofree char *detail = weft_input_dup_skipped_files (input);

  if (detail != NULL)
    weft_trace_add_problem (trace, &(WeftProblem){ WEFT_PROBLEM_SKIPPED_PART, .detail = detail });
}

static WeftTrace *
finish (Pass *self, const WeftInput *input, GError **error)
{
  g_autoptr (GArray) store_problems = g_array_new (FALSE, FALSE, sizeof (WeftProblem));

  weft_decoding_finish (self->decoding);
  weft_trace_publish (self->trace);
  /* This reads a pipe to its end, which is not worth it for what is no trace. */
  if (weft_trace_count_events (self->trace) > 0)
    {
      take_fingerprint (self->trace, input);
      report_skipped_files (self->trace, input);
    }
  weft_store_finish (input->store, store_problems);
  if (weft_trace_count_events (self->trace) == 0)
    {
      explain_empty (self, store_problems, error);
      return NULL;
    }

  if (was_cancelled (self))
    weft_trace_add_problem (
        self->trace, &(WeftProblem){ .kind = WEFT_PROBLEM_CANCELLED,
                                     .detail = self->mode == PASS_SURVEYING ? _ (
                                                   "events that came out of order are left out")
                                                                            : NULL });
  else if (self->stop != NULL)
    weft_trace_add_problem (self->trace, &(WeftProblem){ .kind = WEFT_PROBLEM_INCOMPLETE,
                                                         .detail = self->stop->message });
  add_problems (self->trace, store_problems);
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
    weft_store_finish (input->store, problems);
  if (problems->len == 0)
    return;
  cause = weft_problem_dup_message (&g_array_index (problems, WeftProblem, 0));
  g_prefix_error (error, "%s. ", cause);
}

WeftTrace *
weft_load (GFile *file, const WeftLoadOptions *options, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftSorter) sorter = weft_sorter_new (cancellable);
  g_auto (WeftInput) input = { 0 };
  g_auto (Pass) first = { options, sorter, .mode = PASS_IN_ORDER };
  g_auto (Pass) second = { options, sorter, .mode = PASS_SORTING };

  if (!weft_input_open (&input, file, &options->read, cancellable, error)
      || !run_pass (&first, &input, cancellable, error))
    {
      add_cause (&input, error);
      return NULL;
    }
  if (first.mode == PASS_IN_ORDER || was_cancelled (&first))
    return finish (&first, &input, error);

  /* With nobody to show it to, the first trace would only take memory. */
  if (cancellable == NULL)
    pass_clear (&first);
  second.shown = first.trace;
  if (!run_pass (&second, &input, cancellable, error))
    return NULL;
  if (!was_cancelled (&second))
    return finish (&second, &input, error);

  g_clear_error (&first.stop);
  first.stop = g_steal_pointer (&second.stop);
  return finish (&first, &input, error);
}

GFile *
weft_file_for_argument (const char *argument)
{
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
