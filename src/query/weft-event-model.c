/* SPDX-License-Identifier: MIT */

#include "analysis/weft-arrivals.h"
#include "analysis/weft-search.h"
#include "analysis/weft-thread-pattern.h"
#include "base/weft-error.h"
#include "model/weft-events.h"
#include "model/weft-schema.h"
#include "query/weft-event-registry.h"
#include "query/weft-table-model.h"
#include "store/weft-column.h"

#include <glib/gi18n.h>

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
  WeftTableModel parent;
  guint64 first;
  WeftArena arena;   /* only where the rows are not all events from `first` on */
  WeftColumn events; /* of gint64 */
  GArray *columns;
  guint type;
  WeftSchema *schema; /* NULL where there are events of every kind */
  GPtrArray *names;   /* of the columns for its fields */
} EventModel;

typedef struct
{
  const EventModel *model;
  WeftCursor *cursor;
  WeftCell *row;
  const WeftSchemaField *only; /* may be NULL */
} Filling;

static void
clear (WeftTableModel *model)
{
  EventModel *self = (EventModel *) model;

  weft_arena_clear (&self->arena);
  g_clear_pointer (&self->schema, weft_schema_unref);
  g_ptr_array_unref (self->names);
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

static void
add_field_columns (EventModel *self)
{
  for (guint i = 0; i < self->schema->fields->len; i++)
    {
      const WeftSchemaField *field = self->schema->fields->pdata[i];
      char *name = dup_column_name (field->name);

      g_ptr_array_add (self->names, name);
      g_array_append_vals (self->columns,
                           &(WeftTableColumn){ name, name,
                                               field->is_number ? WEFT_CELL_VALUE : WEFT_CELL_TEXT,
                                               .flags = WEFT_COLUMN_IS_VERBATIM },
                           1);
    }
}

/* 0 if there is none, or it is not wanted. */
static guint
find_column (const Filling *self, WeftText name)
{
  const WeftSchemaField *field = self->only == NULL ? weft_schema_find (self->model->schema, name)
                                 : weft_text_equal (name, self->only->name) ? self->only
                                                                            : NULL;

  return field != NULL ? WEFT_N_EVENT_COLUMNS + field->index : 0;
}

static void
fill_cb (const WeftField *field, gpointer data)
{
  const Filling *self = data;
  guint column = find_column (self, field->name);

  if (column == 0)
    return;
  if (self->cursor->table->columns[column].type == WEFT_CELL_VALUE)
    self->row[column].value = field->number;
  else
    self->row[column].text = weft_cursor_keep (
        self->cursor, weft_text_dup_utf8 (weft_field_get_text (field, &(WeftLabel){ "" })));
}

/* An array that is shorter than the table's longest is padded with 0. */
static void
pad_cb (WeftText name, guint length, gpointer data)
{
  const Filling *self = data;

  for (;; length++)
    {
      g_autofree char *element = g_strdup_printf ("%.*s%u", (int) name.length, name.data, length);
      guint column = find_column (self, weft_text_of (element));

      if (weft_schema_find (self->model->schema, weft_text_of (element)) == NULL
          || (column != 0
              && weft_cell_is_known (self->row[column], self->cursor->table->columns[column].type)))
        return;
      fill_cb (&(WeftField){ weft_text_of (element), .number = weft_number_of (0) }, data);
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
weft_event_model_get_event (const WeftTableModel *model, guint64 row)
{
  const EventModel *self = (const EventModel *) model;

  return self->arena.base != NULL ? *weft_column_get (&self->arena, &self->events, guint64, row)
                                  : self->first + row;
}

guint
weft_event_model_fill_known (const WeftTableModel *model, const WeftEvent *event, WeftCell *row)
{
  row[0].number = event->time;
  row[1].number = event->cpu != WEFT_NO_CPU ? event->cpu : WEFT_UNKNOWN;
  row[2].number = weft_trace_get_tid (model->trace, event->thread);
  row[3].text = get_writer_name (model->trace, event);
  if (((const EventModel *) model)->schema != NULL)
    return WEFT_N_EVENT_COLUMNS;
  row[4].text = weft_trace_get_event_type_name (model->trace, event->type);
  return WEFT_N_EVENT_COLUMNS + 1;
}

guint
weft_event_model_get_type (const WeftTableModel *model)
{
  return ((const EventModel *) model)->type;
}

/* A row whose text cannot be read is still a row. The cursor keeps the first error. */
void
weft_event_model_fill_rest (WeftCursor *cursor, const WeftEvent *event, guint column, WeftCell *row)
{
  const EventModel *self = (const EventModel *) cursor->table;
  GError **error = cursor->error == NULL ? &cursor->error : NULL;
  Filling filling = { self, cursor, row };
  WeftFieldVisitor visitor = { fill_cb, pad_cb, &filling };

  if (self->schema == NULL)
    {
      row[5].text =
          weft_cursor_keep (cursor, weft_trace_dup_event_text (self->parent.trace, event, error));
      return;
    }

  if (column != 0)
    {
      filling.only = self->schema->fields->pdata[column - WEFT_N_EVENT_COLUMNS];
      visitor.only = filling.only->name;
      memset (&row[column], 0, sizeof *row);
    }
  else
    memset (row + WEFT_N_EVENT_COLUMNS, 0, self->schema->fields->len * sizeof *row);
  weft_event_visit_fields (self->parent.trace, event, &visitor, error);
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const EventModel *self = (const EventModel *) cursor->table;
  const WeftTrace *trace = self->parent.trace;
  guint64 index;
  WeftEvent event;

  if (cursor->position >= self->parent.n_rows)
    return FALSE;

  index = weft_event_model_get_event (&self->parent, cursor->position);
  event = weft_trace_get_event (trace, index);
  cursor->position++;
  cursor->subject = (WeftSubject){ WEFT_SUBJECT_EVENT, .index = index, .time = event.time };

  weft_event_model_fill_known (&self->parent, &event, row);
  weft_event_model_fill_rest (cursor, &event, 0, row);
  return TRUE;
}

static guint
find_type (const WeftTrace *trace, const char *asked)
{
  g_autoptr (WeftEventRegistry) registry = weft_event_registry_new ();
  g_autofree char *word = weft_event_registry_dup_word (registry, asked);

  return weft_trace_find_event_type (trace, word);
}

typedef struct
{
  gboolean is_made;
  gboolean is_wanted;
  const char *name;
} Verdict;

/* `verdicts` caches the result for each thread until the thread is renamed. */
static gboolean
wants_writer (const WeftTrace *trace, const WeftEvent *event, const WeftFilter *filter,
              const WeftThreadPattern *pattern, GArray *verdicts)
{
  guint slot =
      weft_thread_id_is_real (event->thread) ? event->thread + 2 : event->thread - WEFT_IDLE_THREAD;
  const char *name = pattern != NULL ? get_writer_name (trace, event) : NULL;
  Verdict *verdict;

  if (slot >= verdicts->len)
    g_array_set_size (verdicts, slot + 1);
  verdict = &g_array_index (verdicts, Verdict, slot);
  if (!verdict->is_made || verdict->name != name)
    *verdict = (Verdict){ TRUE,
                          weft_filter_matches_thread (filter, trace, event->thread)
                              && (pattern == NULL
                                  || weft_thread_pattern_matches_named (pattern, trace,
                                                                        event->thread, name)),
                          name };
  return verdict->is_wanted;
}

/* A flag for each type that an event can have, or NULL for all. */
static guint8 *
dup_wanted_types (const GArray *types)
{
  guint8 *wanted = types != NULL ? g_new0 (guint8, WEFT_MAX_EVENT_TYPES + 1) : NULL;

  for (guint i = 0; types != NULL && i < types->len; i++)
    wanted[MIN (g_array_index (types, guint, i), WEFT_MAX_EVENT_TYPES)] = TRUE;
  return wanted;
}

static gboolean
select_events (EventModel *self, const WeftFilter *filter, const WeftEventQuery *query,
               GCancellable *cancellable, GError **error)
{
  const WeftTrace *trace = self->parent.trace;
  WeftEventIter iter = weft_event_iter (trace, self->type, filter->range);
  g_autoptr (GArray) verdicts = g_array_new (FALSE, TRUE, sizeof (Verdict));
  g_autoptr (WeftThreadPattern) pattern =
      query->thread != NULL ? weft_thread_pattern_new (query->thread) : NULL;
  g_autofree guint8 *types = dup_wanted_types (query->types);
  g_autoptr (WeftArrivals) arrivals = query->with_arrivals && weft_filter_restricts_threads (filter)
                                          ? weft_arrivals_new (trace, filter)
                                          : NULL;
  GError *failure = NULL;

  weft_arena_init (&self->arena, &failure);
  while (failure == NULL && !g_cancellable_set_error_if_cancelled (cancellable, &failure)
         && weft_event_iter_next (&iter))
    if (weft_filter_has_cpu (filter, iter.event.cpu) && (types == NULL || types[iter.event.type])
        && (wants_writer (trace, &iter.event, filter, pattern, verdicts)
            || (arrivals != NULL && weft_arrivals_have (arrivals, &iter.event, &failure)))
        && (query->text == NULL || weft_event_matches (trace, &iter.event, query->text, &failure))
        && weft_arena_make_room (&self->arena, &failure))
      weft_column_append (&self->arena, &self->events, guint64, iter.index);
  self->parent.n_rows = weft_column_length (&self->events);

  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

WeftTableModel *
weft_event_model_new (WeftTrace *trace, const WeftFilter *filter, const WeftEventQuery *query,
                      GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftTableModel) model = NULL;
  EventModel *self;

  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (filter != NULL, NULL);
  g_return_val_if_fail (query != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  model = weft_table_model_new (sizeof (EventModel), trace, clear);
  self = (EventModel *) model;

  self->first = weft_trace_count_events_before (trace, filter->range.start);
  model->n_rows = weft_trace_count_events_before (trace, filter->range.end + 1) - self->first;
  self->columns = g_array_new (FALSE, FALSE, sizeof (WeftTableColumn));
  g_array_append_vals (self->columns, fixed_columns,
                       query->event != NULL ? WEFT_N_EVENT_COLUMNS : G_N_ELEMENTS (fixed_columns));
  self->names = g_ptr_array_new_with_free_func (g_free);
  self->type = query->event != NULL ? find_type (trace, query->event) : WEFT_ANY_EVENT_TYPE;

  if (query->only_columns && self->type < weft_trace_count_event_types (trace))
    model->n_rows = weft_trace_count_events_of_type (trace, self->type);
  else if ((query->event != NULL || query->types != NULL || query->thread != NULL
            || query->text != NULL || weft_filter_restricts_threads (filter)
            || filter->cpus != NULL)
           && !select_events (self, filter, query, cancellable, error))
    return NULL;

  /* After the rows, since a trace that is loading may bring new fields. */
  if (query->event != NULL
      && (self->schema = weft_trace_ref_schema (trace, self->type, cancellable, error)) == NULL)
    return NULL;
  if (self->schema != NULL)
    add_field_columns (self);

  model->table = (WeftTable){ "events", NULL, (const WeftTableColumn *) self->columns->data,
                              self->columns->len, next };
  return g_steal_pointer (&model);
}

guint64
weft_event_model_count_before (const WeftTableModel *model, guint64 event)
{
  const EventModel *self = (const EventModel *) model;

  if (self->arena.base == NULL)
    return MIN (event - MIN (event, self->first), model->n_rows);
  return weft_column_count_below (&self->arena, &self->events, model->n_rows, sizeof event,
                                  (gint64) event);
}
