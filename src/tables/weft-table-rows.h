/* SPDX-License-Identifier: MIT */

/* A table's rows, collected so that they can be sorted and shown in any order. */

#pragma once

#include "tables/weft-table.h"

#include <gio/gio.h>

typedef struct _WeftTableRows WeftTableRows;

typedef struct
{
  WeftTrackId track;
  guint64 span; /* or WEFT_NO_SPAN */
} WeftRowSubject;

#define WEFT_NO_SPAN G_MAXUINT64

/* Stops early if it is cancelled. */
WeftTableRows *weft_table_rows_new (const WeftTable *table, WeftTrace *trace,
                                    const WeftFilter *filter, GCancellable *cancellable);
void weft_table_rows_free (WeftTableRows *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftTableRows, weft_table_rows_free)

/* Ties keep their order, and what is not known comes last. */
void weft_table_rows_sort (WeftTableRows *self, guint column, gboolean descending);

guint weft_table_rows_count (const WeftTableRows *self);
char *weft_table_rows_format_cell (const WeftTableRows *self, guint position, guint column);
WeftRowSubject weft_table_rows_get_subject (const WeftTableRows *self, guint position);
