/* SPDX-License-Identifier: MIT */

#include "domains/samples/weft-samples.h"

guint32 *
weft_order_by_thread (const WeftTrace *trace, const GArray *threads, guint32 **starts)
{
  const WeftThreadId *ids = (const WeftThreadId *) threads->data;
  guint n_threads = weft_trace_count_threads (trace);
  guint32 *order = g_new0 (guint32, threads->len + 1);
  guint32 *places = *starts = g_new0 (guint32, n_threads + 2);

  for (guint i = 0; i < threads->len; i++)
    if (ids[i] < n_threads)
      places[ids[i] + 2]++;
  for (guint i = 1; i < n_threads + 2; i++)
    places[i] += places[i - 1];
  /* Filling a thread's part turns its start into the next thread's. */
  for (guint i = 0; i < threads->len; i++)
    if (ids[i] < n_threads)
      order[places[ids[i] + 1]++] = i;
  return order;
}
