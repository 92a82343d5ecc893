/* SPDX-License-Identifier: MIT */

/* A table of one trace whose rows are counted and numbered: a cursor reads the row at its
 * `position`, and ignores its filter. A model never changes, so threads may share it.
 *
 * Any thread. Models are reference-counted, and hold a reference to their trace. */

#pragma once

#include "query/weft-table.h"

#include <gio/gio.h>

typedef struct _WeftTableModel WeftTableModel;

struct _WeftTableModel
{
  WeftTable table;
  WeftTrace *trace;
  guint64 n_rows;

  gatomicrefcount ref_count;
  void (*clear) (WeftTableModel *self);
};

/* For the kinds of model, whose structs start with this one. */
gpointer weft_table_model_new (gsize size, WeftTrace *trace, void (*clear) (WeftTableModel *self));
WeftTableModel *weft_table_model_ref (WeftTableModel *self);
void weft_table_model_unref (WeftTableModel *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftTableModel, weft_table_model_unref)

/* Collects a table's rows and sorts them. Ties keep their order, and what is not known comes last.
 * Stops early if it is cancelled. */
WeftTableModel *weft_table_model_collect (const WeftTable *table, WeftTrace *trace,
                                          const WeftFilter *filter, guint sort_column,
                                          gboolean descending, GCancellable *cancellable);

/* Each may be NULL for all. */
typedef struct
{
  const char *event;  /* a table's name or word */
  const char *thread; /* as weft_thread_matches() takes it */
  const char *text;
  gboolean only_columns; /* no rows are selected: the caller walks the events itself */
} WeftEventQuery;

/* The columns that every event has, before its own. */
#define WEFT_N_EVENT_COLUMNS 4

/* Events, which are read from the file as their rows are. Those of one kind have a column for each
 * field of its schema. */
WeftTableModel *weft_event_model_new (WeftTrace *trace, const WeftFilter *filter,
                                      const WeftEventQuery *query, GCancellable *cancellable,
                                      GError **error);
/* How many rows are of events before this one. */
guint64 weft_event_model_count_before (const WeftTableModel *model, guint64 event);

/* The index of a row's event. */
guint64 weft_event_model_get_event (const WeftTableModel *model, guint64 row);

/* Fills the first cells of an event's row, which need nothing from the file. Returns how many. */
guint weft_event_model_fill_known (const WeftTableModel *model, const WeftEvent *event,
                                   WeftCell *row);

/* The type of its events, or WEFT_ANY_EVENT_TYPE. */
guint weft_event_model_get_type (const WeftTableModel *model);

/* Fills the other cells, or just `column` if that is not 0. `cursor` keeps the texts and any error.
 */
void weft_event_model_fill_rest (WeftCursor *cursor, const WeftEvent *event, guint column,
                                 WeftCell *row);
