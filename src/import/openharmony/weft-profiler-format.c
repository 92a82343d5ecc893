/* SPDX-License-Identifier: MIT */

#include "base/weft-error.h"
#include "import/openharmony/weft-openharmony-formats.h"
#include "import/openharmony/weft-profiler-private.h"

#include <glib/gi18n.h>

/* OpenHarmony has had no older Linux, and HongMeng's states have the same bits. */
#define OLDEST_KERNEL WEFT_KERNEL_VERSION (4, 19)

static gboolean
recognize (WeftText head)
{
  return weft_text_has_prefix (head, WEFT_PROFILER_MAGIC);
}

static void
before_sorting (gpointer reader, WeftBatch *batch)
{
  WeftProfilerReader *self = reader;
  g_autoptr (GBytes) symbols = g_string_free_to_bytes (g_steal_pointer (&self->symbols));

  weft_kernel_set_kallsyms (&self->kernel, symbols);
  weft_profiler_select (self, batch);
}

static gboolean
claim (WeftReader *reader, WeftBatch *batch, GError **error)
{
  return weft_staging_claim (&((WeftProfilerReader *) reader)->staging,
                             &(WeftStagingFuncs){ weft_profiler_scan, before_sorting }, reader,
                             batch, error);
}

static void
parse (WeftReader *reader, WeftBatch *batch)
{
  WeftProfilerReader *self = (WeftProfilerReader *) reader;
  const WeftStagedPart *part = weft_staging_begin_parse (&self->staging, batch);
  WeftNameCache cache = { 0 };

  for (gsize i = 0; i < part->n_events; i++)
    {
      weft_batch_add_record (batch, part->events[i].time, part->events[i].body, NULL);
      weft_profiler_fill_record (self, weft_staging_get_body (&self->staging, &part->events[i]),
                                 &cache, batch);
    }
}

static void
explain_empty (WeftReader *reader, GError **error)
{
  const WeftProfilerReader *self = (WeftProfilerReader *) reader;
  const char *message = _ ("This OpenHarmony profiler file has no events that Weft reads. Record "
                           "with its “ftrace-plugin”, or with hitrace");
  g_autofree char *problem = weft_problem_dup_message (
      self->is_cut ? &(WeftProblem){ WEFT_PROBLEM_TRUNCATED }
                   : &(WeftProblem){ WEFT_PROBLEM_UNREAD_DATA, .detail = self->unread_text });

  weft_fail (error, WEFT_ERROR_UNUSABLE,
             self->is_cut || self->unread_text != NULL ? "%s. %s" : "%s", message, problem);
}

static gboolean
read_again (WeftEventSource *source, const WeftEvent *event, const WeftEventRequest *request,
            GError **error)
{
  WeftProfilerReader *self = (WeftProfilerReader *) source;

  weft_profiler_describe (self, weft_arena_at (&self->staging.bodies, event->place), request);
  return TRUE;
}

static void
reader_close (WeftReader *reader)
{
  WeftProfilerReader *self = (WeftProfilerReader *) reader;

  weft_staging_clear (&self->staging, TRUE);
  g_clear_pointer (&self->window, g_byte_array_unref);
  g_clear_pointer (&self->unread, g_hash_table_unref);
}

static void
reader_free (WeftEventSource *source)
{
  WeftProfilerReader *self = (WeftProfilerReader *) source;

  reader_close (&self->parent);
  weft_staging_clear (&self->staging, FALSE);
  weft_byte_source_unref (self->store);
  weft_event_names_free (self->names);
  weft_kernel_clear (&self->kernel);
  if (self->symbols != NULL)
    g_string_free (self->symbols, TRUE);
  g_free (self->unread_text);
  g_free (self->trace_clock);
  g_free (self);
}

static WeftReader *
reader_open (const WeftInput *input, const WeftReadOptions *options, GError **error)
{
  g_autofree WeftProfilerReader *self = g_new0 (WeftProfilerReader, 1);
  gint64 size = weft_byte_source_measure (input->store, error);

  if (size < 0 || !weft_staging_init (&self->staging, options, error))
    return NULL;

  self->parent = (WeftReader){ { read_again, reader_free }, &weft_profiler_format };
  self->store = weft_byte_source_ref (input->store);
  self->size = (guint64) size;
  self->staging.cancellable = weft_byte_source_get_cancellable (input->store);
  self->names = weft_event_names_new ();
  weft_kernel_init (&self->kernel);
  self->states = weft_prev_states_parse ("", OLDEST_KERNEL);
  self->window = g_byte_array_new ();
  self->unread = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->symbols = g_string_new (NULL);
  return (WeftReader *) g_steal_pointer (&self);
}

const WeftFormat weft_profiler_format = {
  .name = "openharmony-profiler",
  .recognize = recognize,
  .open = reader_open,
  .claim = claim,
  .parse = parse,
  .close = reader_close,
  .explain_empty = explain_empty,
};
