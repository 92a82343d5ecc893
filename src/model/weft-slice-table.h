/* SPDX-License-Identifier: MIT */

/* A domain's records that each have a slice in the graph, such as frames or binder calls. The table
 * is the first member of the domain's data, and is empty until the trace is loaded. Any thread may
 * read it. The trace owns the rows. */

#pragma once

#include "model/weft-flow.h"

/* The first member of each row. */
typedef struct
{
  WeftRange range;
  WeftThreadId thread;   /* may be WEFT_NO_THREAD */
  WeftProcessId process; /* may be WEFT_NO_PROCESS */
  WeftSlicePoint slice;  /* may be WEFT_NO_SLICE */
} WeftSliceRow;

typedef struct
{
  WeftColumn rows; /* in the order of their starts */
  gsize row_size;
} WeftSliceTable;

guint64 weft_slice_table_count (const WeftTrace *trace, const WeftDomain *domain);
guint64 weft_slice_table_count_before (const WeftTrace *trace, const WeftDomain *domain,
                                       gint64 time);
gconstpointer weft_slice_table_get (const WeftTrace *trace, const WeftDomain *domain,
                                    guint64 index);
/* The row whose slice is `span`, or NULL. */
gconstpointer weft_slice_table_find (const WeftTrace *trace, const WeftDomain *domain,
                                     const WeftSpan *span);
WeftSubject weft_slice_row_get_subject (const WeftSliceRow *self);

/* Orders rows by their starts, and the longer first. */
int weft_slice_row_compare (gconstpointer a, gconstpointer b);
/* For a decoder's `finish`, once it has made room. */
void weft_slice_table_append (WeftTrace *trace, const WeftDomain *domain, gconstpointer row,
                              gsize size);
