/* SPDX-License-Identifier: MIT */

#include "analysis/weft-devices.h"

#include "analysis/weft-wake-links.h"
#include "base/weft-error.h"
#include "model/weft-schema.h"

/* A request and the sleep for it are microseconds apart. */
#define MAX_EVENTS_SEARCHED 256
#define REQUEST_LEAD (2 * WEFT_MS)
/* Likewise a completion and its wake-up. */
#define COMPLETION_LEAD (100 * WEFT_US)

gboolean
weft_detail_is_timer (const char *detail)
{
  return detail != NULL && strcasestr (detail, "timer") != NULL;
}

gboolean
weft_detail_may_be_relay (const char *detail)
{
  return detail == NULL || strstr (detail, "call_function") != NULL
         || strstr (detail, "reschedule") != NULL || strstr (detail, "IPI") != NULL;
}

/* The kernel prints the device first and bare, so in text it is in no field. */
static void
take_device_cb (const WeftField *field, gpointer data)
{
  g_autofree char *text = g_strndup (field->text.data, field->text.length);
  char **device = data;

  if (*device != NULL
      || !(weft_text_is (field->name, "dev") || weft_text_is (field->name, "string")))
    return;

  if (field->number.type == WEFT_NUMBER_WHOLE)
    *device = g_strdup_printf ("%u,%u", (guint) (field->number.whole >> WEFT_MINOR_BITS),
                               (guint) (field->number.whole & ((1 << WEFT_MINOR_BITS) - 1)));
  else if (text != NULL && weft_is_digit (*text) && text[strspn (text, G_CSET_DIGITS)] == ',')
    *device = g_strndup (text, strspn (text, G_CSET_DIGITS ","));
}

/* Looks back from the end of `range` for a request, or a completion, on `cpu`. */
static char *
dup_device (const WeftTrace *trace, WeftRange range, guint cpu, gboolean completion, GError **error)
{
  guint64 end = weft_trace_count_events_before (trace, range.end + 1);

  for (guint64 i = end; i > 0 && end - i < MAX_EVENTS_SEARCHED; i--)
    {
      WeftEvent event = weft_trace_get_event (trace, i - 1);
      const char *name = event.cpu == cpu ? weft_trace_get_event_type_name (trace, event.type) : "";
      char *device = NULL;

      if (event.time < range.start)
        break;
      if (!(g_str_has_prefix (name, "block_rq_") || g_str_has_prefix (name, "block_bio_"))
          || g_str_has_suffix (name, "_complete") != completion)
        continue;
      if (!weft_event_visit_fields (trace, &event,
                                    &(WeftFieldVisitor){ take_device_cb, .data = &device }, error)
          || device != NULL)
        return device;
    }
  return NULL;
}

char *
weft_span_dup_block_device (const WeftTrace *trace, const WeftSpan *blocked, GError **error)
{
  GError *failure = NULL;
  char *device = NULL;
  WeftSpan other;
  WeftWakeup wakeup;

  gboolean was_woken = weft_span_find_woken (trace, blocked, &other);

  if (blocked->value.of_blocked.io_wait == WEFT_IO_WAIT_NO)
    return NULL;
  if (was_woken
      && weft_detail_is_timer (weft_trace_get_wakeup_detail (trace, other.value.of_thread.cause)))
    return NULL;
  if (was_woken)
    wakeup = weft_span_get_wakeup (trace, &other);
  if (was_woken && wakeup.context != WEFT_CONTEXT_TASK)
    device = dup_device (trace, (WeftRange){ wakeup.time - COMPLETION_LEAD, wakeup.time },
                         wakeup.cpu, TRUE, &failure);
  if (device == NULL && failure == NULL
      && weft_span_get (trace, blocked->track, blocked->index - 1, &other)
      && other.state == WEFT_STATE_RUNNING)
    device = dup_device (
        trace,
        (WeftRange){ MAX (other.range.start, other.range.end - REQUEST_LEAD), other.range.end },
        other.cpu, FALSE, &failure);
  weft_pass_on (failure, error);
  return device;
}
