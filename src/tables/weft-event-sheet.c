/* SPDX-License-Identifier: MIT */

#include "analysis/weft-event-fields.h"
#include "analysis/weft-search.h"
#include "base/weft-column.h"
#include "base/weft-error.h"
#include "tables/weft-event-registry.h"
#include "tables/weft-sheet.h"

#include <glib/gi18n.h>

#define MAX_COLUMNS 1024
#define ANY_TYPE G_MAXUINT

static const WeftTableColumn fixed_columns[] = {
  { "time_ns", N_ ("Time"), WEFT_CELL_TIME },
  { "event_cpu", N_ ("CPU"), WEFT_CELL_ID },
  { "event_tid", N_ ("TID"), WEFT_CELL_ID },
  { "event_comm", N_ ("Thread"), WEFT_CELL_TEXT },
  /* Only where there are events of every kind */
  { "event", N_ ("Event"), WEFT_CELL_TEXT },
  { "text", N_ ("Text"), WEFT_CELL_TEXT },
};

typedef struct
{
  WeftSheet parent;
  guint64 first;
  WeftArena arena;   /* only where the rows are not all events from `first` on */
  WeftColumn events; /* of gint64 */
  GArray *columns;
  GHashTable *column_of_field; /* NULL where there are events of every kind */
} EventSheet;

typedef struct
{
  const EventSheet *sheet;
  WeftCursor *cursor;
  WeftCell *row;
} Filling;

static void
clear (WeftSheet *sheet)
{
  EventSheet *self = (EventSheet *) sheet;

  weft_arena_clear (&self->arena);
  g_clear_pointer (&self->column_of_field, g_hash_table_unref);
  g_array_unref (self->columns);
}

/* A field that is named like a fixed column gets a "_" after its name. */
static char *
dup_column_name (WeftText field)
{
  g_autofree char *name = weft_text_dup_utf8 (field);

  for (guint i = 0; i < WEFT_N_EVENT_COLUMNS; i++)
    if (g_str_equal (name, fixed_columns[i].name))
      return g_strconcat (name, "_", NULL);
  return g_steal_pointer (&name);
}

/* 0 if there is none. */
static guint
find_column (const EventSheet *self, WeftText field)
{
  g_autofree char *name = dup_column_name (field);

  return GPOINTER_TO_UINT (g_hash_table_lookup (self->column_of_field, name));
}

static void
survey_cb (const WeftField *field, gpointer data)
{
  EventSheet *self = data;
  guint column = find_column (self, field->name);

  if (column == 0 && self->columns->len < MAX_COLUMNS)
    {
      char *name = dup_column_name (field->name);

      g_hash_table_insert (self->column_of_field, name,
                           GUINT_TO_POINTER (column = self->columns->len));
      g_array_append_vals (self->columns, &(WeftTableColumn){ name, name, WEFT_CELL_VALUE }, 1);
    }
  if (column != 0 && field->number.type == WEFT_NUMBER_NONE)
    g_array_index (self->columns, WeftTableColumn, column).type = WEFT_CELL_TEXT;
}

static void
fill_cb (const WeftField *field, gpointer data)
{
  const Filling *self = data;
  guint column = find_column (self->sheet, field->name);

  if (column == 0)
    return;
  if (self->cursor->table->columns[column].type == WEFT_CELL_VALUE)
    self->row[column].value = field->number;
  else
    self->row[column].text = weft_cursor_keep (self->cursor, weft_text_dup_utf8 (field->text));
}

/* An array that is shorter than the table's longest is padded with 0. */
static void
pad_cb (WeftText name, guint length, gpointer data)
{
  for (;; length++)
    {
      g_autofree char *element = g_strdup_printf ("%.*s%u", (int) name.length, name.data, length);

      const Filling *self = data;
      guint column = find_column (self->sheet, weft_text_of (element));

      if (column == 0
          || weft_cell_is_known (self->row[column], self->cursor->table->columns[column].type))
        return;
      fill_cb (&(WeftField){ weft_text_of (element), weft_text_of ("0"), weft_number_of (0) },
               data);
    }
}

static const char *
get_writer_name (const WeftTrace *trace, const WeftEvent *event)
{
  return event->thread == WEFT_IDLE_THREAD
             ? "<idle>"
             : weft_trace_get_thread_name (trace, event->thread, event->time);
}

guint64
weft_event_sheet_get_event (const WeftSheet *sheet, guint64 row)
{
  const EventSheet *self = (const EventSheet *) sheet;

  return self->arena.base != NULL ? *weft_column_get (&self->arena, &self->events, guint64, row)
                                  : self->first + row;
}

guint
weft_event_sheet_fill_known (const WeftSheet *sheet, const WeftEvent *event, WeftCell *row)
{
  row[0].number = event->time;
  row[1].number = event->cpu != WEFT_NO_CPU ? event->cpu : WEFT_UNKNOWN;
  row[2].number = weft_trace_get_tid (sheet->trace, event->thread);
  row[3].text = get_writer_name (sheet->trace, event);
  if (((const EventSheet *) sheet)->column_of_field != NULL)
    return WEFT_N_EVENT_COLUMNS;
  row[4].text = weft_trace_get_event_type_name (sheet->trace, event->type);
  return WEFT_N_EVENT_COLUMNS + 1;
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const EventSheet *self = (const EventSheet *) cursor->table;
  const WeftTrace *trace = self->parent.trace;
  guint64 index;
  WeftEvent event;

  if (cursor->position >= self->parent.n_rows)
    return FALSE;

  index = weft_event_sheet_get_event (&self->parent, cursor->position);
  event = weft_trace_get_event (trace, index);
  cursor->position++;
  cursor->subject = (WeftSubject){ WEFT_SUBJECT_EVENT, .index = index, .time = event.time };

  memset (row, 0, self->columns->len * sizeof *row);
  weft_event_sheet_fill_known (&self->parent, &event, row);

  /* A row whose text cannot be read is still a row. The cursor keeps the first error. */
  if (self->column_of_field != NULL)
    weft_event_visit_fields (
        trace, &event, &(WeftFieldVisitor){ fill_cb, pad_cb, &(Filling){ self, cursor, row } },
        cursor->error == NULL ? &cursor->error : NULL);
  else
    row[5].text = weft_cursor_keep (
        cursor,
        weft_trace_dup_event_text (trace, &event, cursor->error == NULL ? &cursor->error : NULL));
  return TRUE;
}

static guint
find_type (const WeftTrace *trace, const char *asked)
{
  g_autoptr (WeftEventRegistry) registry = weft_event_registry_new ();
  g_autofree char *word = weft_event_registry_dup_word (registry, asked);

  return weft_find_event_type (trace, word);
}

typedef struct
{
  gboolean is_made;
  gboolean is_wanted;
  const char *name;
} Verdict;

/* `verdicts` remembers the answer for each thread, for as long as it keeps its name. */
static gboolean
wants_writer (const WeftTrace *trace, const WeftEvent *event, const WeftFilter *filter,
              const char *search, GArray *verdicts)
{
  guint slot =
      weft_thread_id_is_real (event->thread) ? event->thread + 2 : event->thread - WEFT_IDLE_THREAD;
  const char *name = search != NULL ? get_writer_name (trace, event) : NULL;
  Verdict *verdict;

  if (slot >= verdicts->len)
    g_array_set_size (verdicts, slot + 1);
  verdict = &g_array_index (verdicts, Verdict, slot);
  if (!verdict->is_made || verdict->name != name)
    *verdict = (Verdict){ TRUE,
                          weft_filter_names_thread (filter, trace, event->thread)
                              && weft_named_thread_matches (trace, event->thread, name, search),
                          name };
  return verdict->is_wanted;
}

static gboolean
select_events (EventSheet *self, const WeftFilter *filter, const WeftEventQuery *query,
               GCancellable *cancellable, GError **error)
{
  const WeftTrace *trace = self->parent.trace;
  guint type = query->event != NULL ? find_type (trace, query->event) : ANY_TYPE;
  g_autoptr (GArray) verdicts = g_array_new (FALSE, TRUE, sizeof (Verdict));
  GError *failure = NULL;

  weft_arena_init (&self->arena, &failure);
  for (guint64 i = self->first; i < self->first + self->parent.n_rows && failure == NULL
                                && !g_cancellable_set_error_if_cancelled (cancellable, &failure);
       i++)
    {
      WeftEvent event = weft_trace_get_event (trace, i);

      if ((type == ANY_TYPE || event.type == type) && weft_filter_has_cpu (filter, event.cpu)
          && wants_writer (trace, &event, filter, query->thread, verdicts)
          && (query->text == NULL || weft_event_matches (trace, &event, query->text, &failure))
          && (type == ANY_TYPE
              || weft_event_visit_fields (trace, &event,
                                          &(WeftFieldVisitor){ survey_cb, NULL, self }, &failure))
          && weft_arena_make_room (&self->arena, &failure))
        weft_column_append (&self->arena, &self->events, guint64, i);
    }
  self->parent.n_rows = weft_column_length (&self->events);

  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

WeftSheet *
weft_event_sheet_new (WeftTrace *trace, const WeftFilter *filter, const WeftEventQuery *query,
                      GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftSheet) sheet = weft_sheet_new (sizeof (EventSheet), trace, clear);
  EventSheet *self = (EventSheet *) sheet;

  self->first = weft_trace_count_events_before (trace, filter->range.start);
  sheet->n_rows = weft_trace_count_events_before (trace, filter->range.end + 1) - self->first;
  self->columns = g_array_new (FALSE, FALSE, sizeof (WeftTableColumn));
  g_array_append_vals (self->columns, fixed_columns,
                       query->event != NULL ? WEFT_N_EVENT_COLUMNS : G_N_ELEMENTS (fixed_columns));
  if (query->event != NULL)
    self->column_of_field = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if ((query->event != NULL || query->thread != NULL || query->text != NULL
       || weft_filter_names_some_threads (filter) || filter->cpus != NULL)
      && !select_events (self, filter, query, cancellable, error))
    return NULL;

  sheet->table = (WeftTable){ "events", NULL, (const WeftTableColumn *) self->columns->data,
                              self->columns->len, next };
  return g_steal_pointer (&sheet);
}

guint64
weft_event_sheet_count_before (const WeftSheet *sheet, guint64 event)
{
  const EventSheet *self = (const EventSheet *) sheet;

  if (self->arena.base == NULL)
    return MIN (event - MIN (event, self->first), sheet->n_rows);
  return weft_column_count_below (&self->arena, &self->events, sheet->n_rows, sizeof event,
                                  (gint64) event);
}
