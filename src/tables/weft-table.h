/* SPDX-License-Identifier: MIT */

/* Each table is defined once, for the window, text, CSV and JSON. To add one, define a WeftTable
 * and list it in weft-table.c. The names of tables and columns are a promise to scripts. */

#pragma once

#include "analysis/weft-filter.h"

typedef enum
{
  WEFT_CELL_ID,
  WEFT_CELL_COUNT,
  WEFT_CELL_TIME,
  WEFT_CELL_DURATION,
  WEFT_CELL_BOOLEAN,
  WEFT_CELL_TEXT,
} WeftCellType;

/* What is not known is WEFT_UNKNOWN or NULL. A text lives as long as the trace. */
typedef union
{
  gint64 number;
  const char *text;
} WeftCell;

typedef struct
{
  const char *name;
  const char *title; /* untranslated; NULL if the window does not show the column */
  WeftCellType type;
  guint exact_column; /* that says whether this one is exact, or 0 */
} WeftTableColumn;

/* A walk over a table's rows. Set the first two members and leave the rest zero. */
typedef struct
{
  const WeftTrace *trace;
  const WeftFilter *filter;

  guint32 track;
  guint64 position;
  gboolean positioned;

  /* What the row is about, to be shown when it is activated */
  WeftSpan subject;
  gboolean subject_is_span; /* else only its track is set */
} WeftCursor;

typedef struct
{
  const char *name;
  const char *summary; /* untranslated */
  const WeftTableColumn *columns;
  guint n_columns;
  gboolean (*next) (WeftCursor *cursor, WeftCell *row);
} WeftTable;

extern const WeftTable weft_threads_table;
extern const WeftTable weft_runs_table;
extern const WeftTable weft_states_table;
extern const WeftTable weft_wakeups_table;

/* Ends with NULL. */
const WeftTable *const *weft_table_list (void);
const WeftTable *weft_table_find (const char *name);

/* For people: "53.2 ms", "≈" before what is not exact, and "–" for what is not known. */
char *weft_table_format_cell (const WeftTable *self, const WeftCell *row, guint column,
                              WeftClock clock);

/* For tables of spans: the next one in the filter's range, track by track. */
gboolean weft_cursor_next_span (WeftCursor *self, WeftTrackType type);
