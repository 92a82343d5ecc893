/* SPDX-License-Identifier: MIT */

/* The cells of one column of a table on screen: how they look, and how wide they must be for their
 * texts. A column never narrows again, so that it holds still while the user scrolls or sorts.
 *
 * Main thread only. */

#pragma once

#include "query/weft-table.h"

#include <gtk/gtk.h>

typedef struct
{
  guint index; /* in the table */
  WeftCellType type;
  WeftColumnFlags flags;
  gboolean is_last; /* on screen */

  /* Private */
  glong most_characters;
  int width;
  int character_width;
} WeftTableCells;

gboolean weft_table_cells_are_numbers (const WeftTableCells *self);

/* The text for a cell. Any thread may ask, and the caller frees it. */
char *weft_dup_cell_text (const WeftTable *table, const WeftCell *row, guint column,
                          const WeftTrace *trace);

GtkWidget *weft_table_cells_new_cell (const WeftTableCells *self);
/* `text` may be NULL. Widens the column for it if need be. */
void weft_table_cells_fill (WeftTableCells *self, GtkWidget *cell, const char *text, WeftTone tone);
