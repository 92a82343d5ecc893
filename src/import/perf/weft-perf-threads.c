/* SPDX-License-Identifier: MIT */

#include "import/perf/weft-perf-threads.h"

#include "base/weft-number.h"

#define TEXTS_STEP 4096
/* simpleperf names an app's main thread after its package, which is longer than the kernel allows.
 */
#define LONGEST_NAME 255

void
weft_perf_threads_init (WeftPerfThreads *self)
{
  *self = (WeftPerfThreads){ .all = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                             .writers = g_hash_table_new (NULL, NULL),
                             .texts = g_string_chunk_new (TEXTS_STEP) };
}

void
weft_perf_threads_clear (WeftPerfThreads *self)
{
  g_string_chunk_free (self->texts);
  g_hash_table_unref (self->writers);
  g_hash_table_unref (self->all);
}

WeftPerfThread *
weft_perf_threads_ensure_slowly (WeftPerfThreads *self, gint32 tid)
{
  WeftPerfThread *thread = g_hash_table_lookup (self->all, GINT_TO_POINTER (tid));

  if (thread == NULL)
    g_hash_table_insert (self->all, GINT_TO_POINTER (tid),
                         thread = g_memdup2 (&(WeftPerfThread){ tid }, sizeof *thread));
  return self->recent[(guint32) tid % G_N_ELEMENTS (self->recent)] = thread;
}

WeftText
weft_perf_threads_keep (WeftPerfThreads *self, WeftText text)
{
  char terminated[LONGEST_NAME + 1];

  if (text.data == NULL)
    return text;
  terminated[weft_text_copy_out (&text, terminated, LONGEST_NAME)] = '\0';
  return weft_text_of (g_string_chunk_insert_const (self->texts, terminated));
}

static int
compare_tids (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const WeftPerfThread *) a)->tid, ((const WeftPerfThread *) b)->tid);
}

void
weft_perf_threads_list (WeftPerfThreads *self, WeftBatch *batch)
{
  g_autoptr (GList) threads = g_list_sort (g_hash_table_get_values (self->all), compare_tids);

  for (const GList *link = threads; link != NULL; link = link->next)
    {
      const WeftPerfThread *thread = link->data;

      if (thread->is_used && thread->pid > 0)
        weft_perf_threads_ensure (self, thread->pid)->is_used = TRUE;
    }

  for (const GList *link = threads; link != NULL; link = link->next)
    {
      const WeftPerfThread *thread = link->data;
      WeftListedThread listed = { weft_perf_threads_translate (self, thread->tid),
                                  weft_perf_threads_translate (self, thread->pid), thread->name };

      if (listed.tid <= 0 || listed.pid <= 0)
        continue;
      g_array_append_val (batch->tasks, listed);
      /* A process has the name of its main thread, even if only its other threads have events. */
      listed.is_process = thread->is_used && thread->tid == thread->pid && thread->name.length > 0;
      if (listed.is_process)
        g_array_append_val (batch->tasks, listed);
    }
}
