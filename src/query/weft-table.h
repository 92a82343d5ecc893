/* SPDX-License-Identifier: MIT */

/* Each table is defined once, for the window, text, CSV and JSON. Each domain lists its tables.
 * Scripts depend on the names of tables and columns, so they must not change.
 *
 * Any thread, but only one at a time for each cursor. Tables are static, and a cursor borrows
 * its trace and its filter. The caller frees a formatted cell. */

#pragma once

#include "analysis/weft-filter.h"

#include <gio/gio.h>

typedef enum
{
  WEFT_CELL_ID,
  WEFT_CELL_COUNT,
  WEFT_CELL_TIME,
  WEFT_CELL_DURATION,
  WEFT_CELL_BOOLEAN,
  WEFT_CELL_VALUE,
  WEFT_CELL_PERCENT, /* a value */
  WEFT_CELL_TEXT,
  WEFT_CELL_LIST, /* a text of lines */
} WeftCellType;

/* A text lives until its cursor moves on. */
typedef union
{
  gint64 number;
  WeftNumber value;
  const char *text;
} WeftCell;

static inline gboolean
weft_cell_type_is_value (WeftCellType type)
{
  return type == WEFT_CELL_VALUE || type == WEFT_CELL_PERCENT;
}

static inline gboolean
weft_cell_is_known (WeftCell cell, WeftCellType type)
{
  return type >= WEFT_CELL_TEXT           ? cell.text != NULL
         : weft_cell_type_is_value (type) ? cell.value.type != WEFT_NUMBER_NONE
                                          : cell.number != WEFT_UNKNOWN;
}

/* For sorting: `sign` is 1, or -1 for the greatest first. What is not known comes last. */
int weft_cell_compare (WeftCell a, WeftCell b, WeftCellType type, int sign);

/* The columns whose SQL constraints can be turned into the cursor's filter. Each is a column's
 * name, or NULL. A table of sums has no `start` or `end`, since a range would change its values. */
typedef struct
{
  const char *start, *end, *tid, *cpu, *pid, *gid;
} WeftTableKeys;

/* How the window shows a column. */
typedef enum
{
  WEFT_COLUMN_IS_AMOUNT = 1 << 0,    /* a text that is aligned and sorted like a number */
  WEFT_COLUMN_IS_VERBATIM = 1 << 1,  /* a value that may be an id, and so gets no separators */
  WEFT_COLUMN_IS_MONOSPACE = 1 << 2, /* each letter's place has a meaning */
  WEFT_COLUMN_HAS_TONE = 1 << 3,     /* it has the colour of its row's tone, which it also says */
  WEFT_COLUMN_COMES_SECOND = 1 << 4,
  WEFT_COLUMN_IS_SENTENCE = 1 << 5, /* its middle is left out rather than make the table scroll */
} WeftColumnFlags;

typedef enum
{
  WEFT_TONE_NONE,
  WEFT_TONE_GOOD,
  WEFT_TONE_BAD,
} WeftTone;

typedef struct
{
  const char *name;
  const char *title; /* untranslated; NULL if the window does not show the column */
  WeftCellType type;
  guint exact_column; /* the index of the column that says whether this one is exact, or 0 */
  gboolean leads;     /* the window moves it to just after the first text column */
  WeftColumnFlags flags;
  const char *help; /* untranslated, for the heading's tooltip; may be NULL */
} WeftTableColumn;

/* A walk over a table's rows. Set the first three members and leave the rest zero. */
typedef struct
{
  const WeftTable *table;
  const WeftTrace *trace;
  const WeftFilter *filter;

  WeftSubject subject; /* what the row is about */
  WeftTone tone;
  GError *error; /* the first failure to read the file */

  /* The caller may set these too, and keeps them. */
  GCancellable *cancellable; /* once it is cancelled, the rows may be wrong */
  guint32 unread_columns;    /* a bit for each column that may be left unfilled */
  GHashTable *memo; /* of values to g_free(), for walks over one range that differ in their ids */

  /* Private to the table's next() */
  guint32 track;
  guint64 position;
  gboolean positioned;
  WeftSpan span;
  GArray *summed;
  GPtrArray *texts;
} WeftCursor;

struct _WeftTable
{
  const char *name;
  const char *summary; /* untranslated */
  const WeftTableColumn *columns;
  guint n_columns;
  gboolean (*next) (WeftCursor *cursor, WeftCell *row);
  WeftTableKeys keys;
  /* Why the table says little of this trace, or NULL. The function may be NULL. */
  const char *(*get_caveat) (const WeftTrace *trace);
};

gboolean weft_cursor_next (WeftCursor *self, WeftCell *row);
void weft_cursor_clear (WeftCursor *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftCursor, weft_cursor_clear)

extern const WeftTable weft_threads_table;
extern const WeftTable weft_runs_table;
extern const WeftTable weft_states_table;
extern const WeftTable weft_wakeups_table;
extern const WeftTable weft_slices_table;
extern const WeftTable weft_slice_totals_table;
extern const WeftTable weft_counters_table;
extern const WeftTable weft_stacks_table;
extern const WeftTable weft_flows_table;
extern const WeftTable weft_call_means_table;
extern const WeftTable weft_latency_table;
extern const WeftTable weft_worst_waits_table;
extern const WeftTable weft_intruders_table;
extern const WeftTable weft_lost_time_table;
extern const WeftTable weft_cpu_time_table;
extern const WeftTable weft_frequencies_table;
extern const WeftTable weft_idle_states_table;
extern const WeftTable weft_interrupts_table;

/* Ends with NULL. */
const WeftTable *const *weft_table_list (void);
const WeftTable *weft_table_find (const char *name);

/* For people: "53.2 ms", "≈" before what is not exact, and "–" for what is not known. */
char *weft_table_format_cell (const WeftTable *self, const WeftCell *row, guint column,
                              const WeftTrace *trace);

/* For tables of spans: the next one in the filter's range, track by track. */
gboolean weft_cursor_next_span (WeftCursor *self, WeftTrackType type);
gboolean weft_cursor_next_task_span (WeftCursor *self);

/* The next task that lived in the filter's range, or WEFT_NO_THREAD. */
WeftThreadId weft_cursor_next_task (WeftCursor *self);

/* Likewise the next slice, or the next value of a counter. */
gboolean weft_cursor_next_in_lanes (WeftCursor *self, gboolean counters, WeftLane *lane);
/* Takes `text`, which may be NULL, and keeps it for this row. */
const char *weft_cursor_keep (WeftCursor *self, char *text);
/* The thread's title, kept for this row. NULL for no thread. */
const char *weft_cursor_name_thread (WeftCursor *self, WeftThreadId thread);
/* For a domain's WeftSliceTable: the next row that passes the filter, or NULL. Sets the subject. */
gconstpointer weft_cursor_next_slice_row (WeftCursor *self, const WeftDomain *domain);
/* For tables of sums: the next element of the array that `sum` makes on the first call, or NULL. */
gconstpointer weft_cursor_next_sum (WeftCursor *self, GArray *(*sum) (const WeftCursor *self));
/* For tables of sums: pointers to all those rows, sorted. The caller frees the array. */
GArray *weft_cursor_sort_slice_rows (WeftCursor *self, const WeftDomain *domain,
                                     GCompareFunc compare);

/* Frees the row's texts, for callers that advance without weft_cursor_next(). */
void weft_cursor_forget_texts (WeftCursor *self);

/* The number of columns if there is none of that name. */
guint weft_table_find_column (const WeftTable *self, const char *name);
