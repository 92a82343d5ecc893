/* SPDX-License-Identifier: MIT */

/* Requests to block devices, from the moment the driver gets each until it completes.
 *
 * Any thread. Arguments are borrowed. The caller frees what "dup" functions return; other
 * strings are borrowed. */

#pragma once

#include "model/weft-field-list.h"
#include "model/weft-span.h"

/* A number or a time that the trace does not tell is WEFT_UNKNOWN. */
typedef struct
{
  gint64 issued;   /* first, since requests are searched by it */
  gint64 inserted; /* into the scheduler's queue */
  gint64 completed;
  gint64 sector;
  gint64 n_sectors;
  gint64 error;
  guint32 device; /* the kernel's dev_t */
  WeftThreadId thread;
  WeftLaneId lane; /* of its slice, or WEFT_NO_LANE */
  char rwbs[12];   /* the kernel's letters for the operation and its flags, such as "WS" */
} WeftBlockRequest;

typedef struct
{
  guint32 device;
  WeftString name;
} WeftBlockName;

/* The domain's data in a trace. */
typedef struct
{
  WeftColumn requests; /* in the order in which they were issued */
  WeftColumn names;
} WeftBlockData;

extern const WeftDomain weft_block_domain;
extern const WeftDecoder weft_block_decoder;
extern const WeftLaneKindInfo weft_block_slices;
extern const WeftTable weft_block_table;

/* From its major and minor numbers, such as "8,16". */
gboolean weft_block_parse_device (WeftText text, char separator, guint32 *device);
/* Takes what one of the block layer's events says. FALSE if it names no device. */
gboolean weft_block_request_parse (WeftBlockRequest *self, const WeftFieldList *fields);
/* "read", "write", "discard", "flush" or "other". */
const char *weft_block_request_get_operation (const WeftBlockRequest *self);
/* FALSE if events were lost while it lasted, so that its completion may be another's. */
gboolean weft_block_request_is_exact (const WeftBlockRequest *self, const WeftTrace *trace);

guint64 weft_block_count_requests (const WeftTrace *trace);
guint64 weft_block_count_requests_before (const WeftTrace *trace, gint64 time);
const WeftBlockRequest *weft_block_get_request (const WeftTrace *trace, guint64 index);
/* "nvme0n1" where the trace tells it, else "259,0". */
char *weft_block_dup_device_name (const WeftTrace *trace, guint32 device);

/* The device to which the thread sent a request just before it blocked, or which completed one just
 * before it was woken. */
char *weft_block_dup_awaited_device (const WeftTrace *trace, const WeftSpan *blocked,
                                     GError **error);
WeftThreadId weft_block_find_device_user (const WeftTrace *trace, const WeftSpan *blocked,
                                          const char *device);
