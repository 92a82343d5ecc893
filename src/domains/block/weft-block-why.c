/* SPDX-License-Identifier: MIT */

/* Which device a blocked thread waited for. */

#include "analysis/weft-devices.h"
#include "analysis/weft-wake-links.h"
#include "base/weft-error.h"
#include "domains/block/weft-block-domain.h"
#include "model/weft-kernel-threads.h"

/* A request and the sleep for it are microseconds apart. */
#define MAX_EVENTS_SEARCHED 256
#define MAX_REQUESTS_SEARCHED 1024
#define REQUEST_LEAD (2 * WEFT_MS)
/* Likewise a completion and its wake-up. */
#define COMPLETION_LEAD (100 * WEFT_US)

/* Looks back from the end of `range` for a request, or a completion, on `cpu`. */
static char *
dup_device (const WeftTrace *trace, WeftRange range, guint cpu, gboolean completion, GError **error)
{
  guint64 end = weft_trace_count_events_before (trace, range.end + 1);

  for (guint64 i = end; i > 0 && end - i < MAX_EVENTS_SEARCHED; i--)
    {
      WeftEvent event = weft_trace_get_event (trace, i - 1);
      const char *name = event.cpu == cpu ? weft_trace_get_event_type_name (trace, event.type) : "";
      g_autoptr (WeftFieldList) fields = NULL;
      WeftBlockRequest request;

      if (event.time < range.start)
        break;
      if (!(g_str_has_prefix (name, "block_rq_") || g_str_has_prefix (name, "block_bio_"))
          || g_str_has_suffix (name, "_complete") != completion)
        continue;
      if (!weft_field_list_read (fields = weft_field_list_new (), trace, &event, error))
        return NULL;
      if (weft_block_request_parse (&request, fields))
        return weft_block_dup_device_name (trace, request.device);
    }
  return NULL;
}

char *
weft_block_dup_awaited_device (const WeftTrace *trace, const WeftSpan *blocked, GError **error)
{
  GError *failure = NULL;
  char *device = NULL;
  WeftSpan other;
  WeftWakeup wakeup;

  gboolean was_woken = weft_span_find_woken (trace, blocked, &other);

  if (blocked->value.of_blocked.io_wait == WEFT_IO_WAIT_NO)
    return NULL;

  if (was_woken)
    wakeup = weft_span_get_wakeup (trace, &other);
  if (was_woken && wakeup.context != WEFT_CONTEXT_TASK)
    device = dup_device (trace, (WeftRange){ wakeup.time - COMPLETION_LEAD, wakeup.time },
                         wakeup.cpu, TRUE, &failure);
  /* A timer ends a plain delay, unless it completed a request, as that of some devices does. */
  if (device == NULL && failure == NULL
      && !(was_woken
           && weft_detail_is_timer (
               weft_trace_get_wakeup_detail (trace, other.value.of_thread.cause)))
      && weft_span_get (trace, blocked->track, blocked->index - 1, &other)
      && other.state == WEFT_STATE_RUNNING)
    device = dup_device (
        trace,
        (WeftRange){ MAX (other.range.start, other.range.end - REQUEST_LEAD), other.range.end },
        other.cpu, FALSE, &failure);
  weft_propagate_if_error (failure, error);
  return device;
}

/* Its requests were in flight meanwhile, or had just been, and were most of the device's load. */
WeftThreadId
weft_block_find_device_user (const WeftTrace *trace, const WeftSpan *blocked, const char *device)
{
  g_autoptr (GHashTable) sectors = g_hash_table_new (NULL, NULL);
  guint64 end = weft_block_count_requests_before (trace, blocked->range.end);
  gint64 since = blocked->range.start - weft_range_length (blocked->range) / 2;
  WeftThreadId user = WEFT_NO_THREAD;
  gsize most = 0, total = 0;

  for (guint64 i = end; i > 0 && end - i < MAX_REQUESTS_SEARCHED; i--)
    {
      const WeftBlockRequest *request = weft_block_get_request (trace, i - 1);
      gpointer thread = GUINT_TO_POINTER (request->thread);
      g_autofree char *name =
          request->completed >= since ? weft_block_dup_device_name (trace, request->device) : NULL;
      gsize size = (gsize) CLAMP (request->n_sectors, 0, G_MAXUINT16),
            sum = GPOINTER_TO_SIZE (g_hash_table_lookup (sectors, thread)) + size;

      if (g_strcmp0 (name, device) != 0)
        continue;
      g_hash_table_insert (sectors, thread, GSIZE_TO_POINTER (sum));
      total += size;
      user = sum > most ? request->thread : user;
      most = MAX (most, sum);
    }
  /* A worker issues requests for others, whom only block_rq_insert shows. */
  return user != blocked->thread && user != WEFT_NO_THREAD
                 && !weft_comm_waits_for_work (
                     weft_trace_get_thread_name (trace, user, blocked->range.start))
                 && most > total / 3 * 2
             ? user
             : WEFT_NO_THREAD;
}
