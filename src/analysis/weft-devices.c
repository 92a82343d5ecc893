/* SPDX-License-Identifier: MIT */

#include "analysis/weft-devices.h"

#include "base/weft-error.h"

gboolean
weft_detail_is_timer (const char *detail)
{
  return detail != NULL && strcasestr (detail, "timer") != NULL;
}

gboolean
weft_detail_may_be_ipi (const char *detail)
{
  return detail == NULL || strstr (detail, "call_function") != NULL
         || strstr (detail, "reschedule") != NULL || strstr (detail, "IPI") != NULL;
}

char *
weft_span_dup_awaited_device (const WeftTrace *trace, const WeftSpan *blocked, GError **error)
{
  GError *failure = NULL;
  char *device = NULL;

  WEFT_FOREACH (domain, weft_domains)
    if (domain->dup_awaited_device != NULL && device == NULL && failure == NULL)
      device = domain->dup_awaited_device (trace, blocked, &failure);
  weft_propagate_if_error (failure, error);
  return device;
}
