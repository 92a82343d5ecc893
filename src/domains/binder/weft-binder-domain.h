/* SPDX-License-Identifier: MIT */

/* Binder calls, on Android and OpenHarmony. A call has four events: the request, its receipt, the
 * reply and its receipt. A one-way call has only the first two. */

#pragma once

#include "model/weft-slice-table.h"

typedef struct
{
  WeftSliceRow row; /* the client's. If the end is not known, the range is empty */
  gint64 id;
  gint64 code; /* the method's number. Like the rest, it may be WEFT_UNKNOWN */
  gint64 server_pid;
  WeftRange serving;
  gint64 queued_until; /* see WeftWait */
  WeftThreadId server;
  WeftString name; /* of the interface and the method, or 0 */
  gboolean is_oneway;
  gboolean has_end;
} WeftBinderCall;

extern const WeftDomain weft_binder_domain;
extern const WeftDecoder weft_binder_decoder;
extern const WeftLaneKindInfo weft_binder_slices;
extern const WeftTable weft_binder_table;
