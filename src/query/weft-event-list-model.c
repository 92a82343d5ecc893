/* SPDX-License-Identifier: MIT */

#include "query/weft-event-list-model.h"

#include "model/weft-events.h"

#include <glib/gi18n.h>

/* How many events are looked at to tell whether the trace has contexts and flags. */
#define N_PROBES 32

enum
{
  SINCE_PREVIOUS,
  CONTEXT,
  FLAGS,
  N_OWN_COLUMNS,
};

static const WeftTableColumn own_columns[N_OWN_COLUMNS] = {
  { "since_previous_ns", N_ ("Δ Time"), WEFT_CELL_DURATION, .flags = WEFT_COLUMN_COMES_SECOND,
    .help = N_ ("The time since the row above") },
  { "event_context", N_ ("Context"), WEFT_CELL_TEXT, .leads = TRUE },
  { "event_flags", N_ ("Flags"), WEFT_CELL_TEXT, .leads = TRUE, .flags = WEFT_COLUMN_IS_MONOSPACE,
    .help = N_ ("As the kernel prints them. Details has them in words.\n"
                "d: interrupts off; b: softirqs off; D: both\n"
                "N, n, p: a reschedule is due\n"
                "h: hardirq; s: softirq; H: both; z, Z: NMI\n"
                "Then the preemption depth, and that of migrate_disable()") },
};

typedef struct
{
  WeftTableModel parent;
  WeftTableModel *events;
  GArray *columns;
} EventList;

static void
clear (WeftTableModel *model)
{
  weft_table_model_unref (((EventList *) model)->events);
  g_array_unref (((EventList *) model)->columns);
}

static WeftEvent
get_event (const WeftTableModel *events, guint64 row)
{
  return weft_trace_get_event (events->trace, weft_event_model_get_event (events, row));
}

/* Some tracers lay their fields out with tabs, and end the line themselves. */
static void
flatten_text (WeftCursor *cursor, WeftCell *cell)
{
  if (cell->text != NULL && strpbrk (cell->text, "\t\n") != NULL)
    cell->text =
        weft_cursor_keep (cursor, g_strchomp (g_strdelimit (g_strdup (cell->text), "\t", ' ')));
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  static const char *const contexts[] = {
    [WEFT_CONTEXT_TASK] = "thread",
    [WEFT_CONTEXT_SOFTIRQ] = "softirq",
    [WEFT_CONTEXT_IRQ] = "hardirq",
  };
  const EventList *self = (const EventList *) cursor->table;
  WeftCell *own = row + self->events->table.n_columns;
  guint64 position = cursor->position;
  WeftEventFlags flags;
  WeftEvent event;
  gboolean has_row;

  cursor->table = &self->events->table;
  has_row = cursor->table->next (cursor, row);
  cursor->table = &self->parent.table;
  if (!has_row)
    return FALSE;

  if (weft_event_model_get_type (self->events) == WEFT_ANY_EVENT_TYPE)
    flatten_text (cursor, &row[weft_table_find_column (&self->events->table, "text")]);
  event = get_event (self->events, position);
  flags = weft_trace_read_event_flags (self->parent.trace, &event);
  own[SINCE_PREVIOUS].number =
      position > 0 ? event.time - get_event (self->events, position - 1).time : WEFT_UNKNOWN;
  own[CONTEXT].text = contexts[event.context];
  own[FLAGS].text =
      *flags.letters != '\0' ? weft_cursor_keep (cursor, g_strdup (flags.letters)) : NULL;
  return TRUE;
}

static void
hide_empty_columns (const WeftTableModel *events, WeftTableColumn *own)
{
  gboolean has_context = FALSE, has_flags = FALSE;

  for (guint64 row = 0; row < events->n_rows && !(has_context && has_flags);
       row += events->n_rows / N_PROBES + 1)
    {
      WeftEvent event = get_event (events, row);

      has_context |= event.context != WEFT_CONTEXT_UNKNOWN;
      has_flags |= *weft_trace_read_event_flags (events->trace, &event).letters != '\0';
    }
  if (!has_context)
    own[CONTEXT].title = NULL;
  if (!has_flags)
    own[FLAGS].title = NULL;
}

WeftTableModel *
weft_event_list_model_new (WeftTableModel *events)
{
  EventList *self;
  WeftTableColumn *columns;

  g_return_val_if_fail (events != NULL, NULL);

  self = weft_table_model_new (sizeof *self, events->trace, clear);
  self->events = weft_table_model_ref (events);
  self->columns = g_array_new (FALSE, FALSE, sizeof (WeftTableColumn));
  g_array_append_vals (self->columns, events->table.columns, events->table.n_columns);
  g_array_append_vals (self->columns, own_columns, N_OWN_COLUMNS);
  columns = &g_array_index (self->columns, WeftTableColumn, 0);
  hide_empty_columns (events, columns + events->table.n_columns);

  self->parent.table = (WeftTable){ events->table.name, NULL, columns, self->columns->len, next };
  self->parent.n_rows = events->n_rows;
  return &self->parent;
}
