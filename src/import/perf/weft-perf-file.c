/* SPDX-License-Identifier: MIT */

#include "import/perf/weft-perf-file.h"

#include "base/weft-error.h"

#include <glib/gi18n.h>

#define REREAD_SIZE (16 << 10)

void
weft_perf_file_report (WeftPerfFile *self, WeftProblemKind kind, guint64 place, const char *detail)
{
  WeftProblem problem = { kind,
                          place < self->stores.file_size ? WEFT_WHERE_OFFSET : WEFT_WHERE_NOWHERE,
                          (gint64) place, 1, .detail = detail };

  for (guint i = 0; i < self->problems->len; i++)
    {
      WeftProblem *known = &g_array_index (self->problems, WeftProblem, i);

      if (known->kind == kind && known->detail == detail)
        {
          known->count++;
          return;
        }
    }
  g_array_append_val (self->problems, problem);
}

void
weft_perf_file_free (WeftPerfFile *self)
{
  for (guint i = 0; i < WEFT_PERF_N_FEATURES; i++)
    if (self->features[i] != NULL)
      g_string_free (self->features[i], TRUE);
  g_clear_pointer (&self->kallsyms, g_bytes_unref);
  g_array_unref (self->problems);
  g_hash_table_unref (self->deferred_chains);
  g_array_unref (self->runs);
  weft_kernel_clear (&self->kernel);
  weft_perf_threads_clear (&self->threads);
  weft_perf_events_clear (&self->events);
  g_clear_pointer (&self->stores.unpacked, weft_byte_source_unref);
  weft_byte_source_unref (self->stores.file);
  g_free (self);
}

gboolean
weft_perf_file_read_record (const WeftPerfFile *self, WeftPerfWindow *window, guint64 place,
                            WeftPerfRecord *record, GError **error)
{
  /* It may be held already. If not, the first read may show that it is a large one. */
  static const gsize sizes[] = { 0, REREAD_SIZE, WEFT_PERF_LARGEST_RECORD };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      WeftText bytes;

      if (sizes[i] > 0
          && !weft_perf_window_move (window, &self->stores, place, sizes[i], TRUE, error))
        return FALSE;
      if ((bytes = weft_perf_window_peek (window, place)).length < WEFT_PERF_HEADER_SIZE)
        continue;
      weft_perf_record_init (record, bytes, place, self->big_endian);
      if (weft_perf_record_is_whole (record) && weft_perf_record_identify (record, &self->events))
        return TRUE;
    }
  weft_fail (error, WEFT_ERROR_CHANGED, _ ("The file has changed since it was opened"));
  return FALSE;
}
