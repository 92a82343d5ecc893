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

/* What a row must have in a column of text. One of the last two members is set. */
typedef struct
{
  guint column;
  const char *const *one_of; /* a static list */
  char *part;                /* case-folded */
} WeftCellFilter;

/* An empty array of WeftCellFilter, which frees their parts. */
GArray *weft_cell_filters_new (void);

/* For `sort_column`: the rows keep the table's own order. */
#define WEFT_UNSORTED G_MAXUINT

/* Collects a table's rows and sorts them. Ties keep their order, and what is not known comes last.
 * Stops early if it is cancelled. */
WeftTableModel *weft_table_model_collect (const WeftTable *table, WeftTrace *trace,
                                          const WeftFilter *filter, guint sort_column,
                                          gboolean descending, GCancellable *cancellable);
/* Likewise, but only the rows that pass all of `cell_filters`, which may be NULL. */
WeftTableModel *weft_table_model_collect_matching (const WeftTable *table, WeftTrace *trace,
                                                   const WeftFilter *filter,
                                                   const GArray *cell_filters, guint sort_column,
                                                   gboolean descending, GCancellable *cancellable);

/* For collected models, which hold their rows, so that these are quick. */

/* Returns the row's subject. `cells` may be NULL. */
WeftSubject weft_table_model_get_row (const WeftTableModel *self, guint64 row, WeftCell *cells);
/* The row about `subject`, or else the number of rows before its time. They must be in that order.
 */
guint64 weft_table_model_find_row (const WeftTableModel *self, const WeftSubject *subject);

/* Each may be NULL for all. */
typedef struct
{
  const char *event;  /* a table's name or word */
  const char *thread; /* as weft_thread_pattern_new() takes it */
  const char *text;
  gboolean only_columns;  /* no rows are selected: the caller walks the events itself */
  const GArray *types;    /* of guint: several kinds, in place of `event` */
  gboolean with_arrivals; /* also the events by which others bring the filter's threads to a CPU */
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
