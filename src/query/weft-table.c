/* SPDX-License-Identifier: MIT */

#include "query/weft-table.h"

#include "analysis/weft-facts.h"
#include "model/weft-slice-table.h"

#include "model/weft-task.h"

#include "model/weft-time-display.h"

#include <glib/gi18n.h>
#include <inttypes.h>

static const WeftTable **tables;

static void
list_tables (void)
{
  static const WeftTable *const common[] = {
    &weft_threads_table,     &weft_latency_table,      &weft_worst_waits_table,
    &weft_intruders_table,   &weft_cpu_time_table,     &weft_frequencies_table,
    &weft_idle_states_table, &weft_interrupts_table,   &weft_lost_time_table,
    &weft_runs_table,        &weft_states_table,       &weft_wakeups_table,
    &weft_slices_table,      &weft_slice_totals_table, &weft_counters_table,
    &weft_stacks_table,      &weft_flows_table,        &weft_call_means_table,
  };
  GArray *all = g_array_new (TRUE, FALSE, sizeof (gconstpointer));

  g_array_append_vals (all, common, G_N_ELEMENTS (common));
  g_array_append_vals (all, weft_registry.tables, weft_list_length (weft_registry.tables));
  tables = (const WeftTable **) g_array_free (all, FALSE);
}

const WeftTable *const *
weft_table_list (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, list_tables);
  return tables;
}

const WeftTable *
weft_table_find (const char *name)
{
  g_return_val_if_fail (name != NULL, NULL);

  WEFT_FOREACH (table, weft_table_list ())
    if (g_str_equal (table->name, name))
      return table;
  return NULL;
}

int
weft_cell_compare (WeftCell a, WeftCell b, WeftCellType type, int sign)
{
  if (!weft_cell_is_known (a, type) || !weft_cell_is_known (b, type))
    return weft_cell_is_known (b, type) - weft_cell_is_known (a, type);
  if (type >= WEFT_CELL_TEXT)
    return sign * g_ascii_strcasecmp (a.text, b.text);
  if (!weft_cell_type_is_value (type))
    return sign * WEFT_COMPARE (a.number, b.number);
  /* A double cannot tell large whole numbers apart. */
  return sign
         * (a.value.real != b.value.real ? WEFT_COMPARE (a.value.real, b.value.real)
                                         : WEFT_COMPARE (a.value.whole, b.value.whole));
}

static char *
dup_list (const char *lines)
{
  g_autoptr (GString) joined = g_string_new (lines);

  g_string_replace (joined, "\n", " < ", 0);
  return weft_dup_printable (joined->str);
}

char *
weft_table_format_cell (const WeftTable *self, const WeftCell *row, guint column,
                        const WeftTrace *trace)
{
  WeftClock clock = weft_trace_get_clock (trace);
  const WeftTableColumn *about = &self->columns[column];
  gboolean exact = about->exact_column == 0 || row[about->exact_column].number != FALSE;
  WeftCell cell = row[column];

  if (!weft_cell_is_known (cell, about->type))
    return g_strdup ("–");
  /* Only a change is negative. */
  if (cell.number < 0 && (about->type == WEFT_CELL_COUNT || about->type == WEFT_CELL_DURATION))
    return g_strconcat ("−",
                        about->type == WEFT_CELL_COUNT
                            ? weft_format_count ((guint64) -cell.number).text
                            : weft_format_duration (-cell.number, clock).text,
                        NULL);

  switch (about->type)
    {
    case WEFT_CELL_TEXT:
      return weft_dup_printable (cell.text);
    case WEFT_CELL_LIST:
      return dup_list (cell.text);
    case WEFT_CELL_VALUE:
      return g_strdup (weft_number_format (cell.value).text);
    case WEFT_CELL_PERCENT:
      return g_strdup_printf (_ ("%.1f %%"), cell.value.real);
    case WEFT_CELL_COUNT:
      return g_str_has_suffix (about->name, "khz")
                 ? g_strdup_printf (_ ("%.0f MHz"), (double) cell.number / 1000)
                 : g_strdup (weft_format_count ((guint64) cell.number).text);
    case WEFT_CELL_TIME:
      return g_strdup (weft_trace_format_time (trace, cell.number).text);
    case WEFT_CELL_DURATION:
      return cell.number == 0 ? g_strdup ("0")
                              : g_strconcat (exact ? "" : "≈",
                                             weft_format_duration (cell.number, clock).text, NULL);
    case WEFT_CELL_BOOLEAN:
      return g_strdup (cell.number ? _ ("yes") : _ ("no"));
    default:
      return g_strdup_printf ("%" PRId64, cell.number);
    }
}

void
weft_cursor_forget_texts (WeftCursor *self)
{
  if (self->texts != NULL && self->texts->len > 0)
    g_ptr_array_set_size (self->texts, 0);
}

gboolean
weft_cursor_next (WeftCursor *self, WeftCell *row)
{
  weft_cursor_forget_texts (self);
  return self->table->next (self, row);
}

void
weft_cursor_clear (WeftCursor *self)
{
  g_clear_error (&self->error);
  g_clear_pointer (&self->summed, g_array_unref);
  g_clear_pointer (&self->texts, g_ptr_array_unref);
}

const char *
weft_cursor_keep (WeftCursor *self, char *text)
{
  if (self->texts == NULL)
    self->texts = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->texts, text);
  return text;
}

/* Moves within the present track. */
static gboolean
step (WeftCursor *self, WeftTrackType type)
{
  WeftTrackId track = { type, self->track };
  WeftRange range = self->filter->range;

  if (!self->positioned)
    {
      WeftTrackView view = weft_trace_view_track (self->trace, track);

      self->position = weft_range_iter (&view, range, WEFT_RESOLUTION_ITEMS).index;
      self->positioned = TRUE;
    }
  while (weft_span_get (self->trace, track, self->position++, &self->span)
         && self->span.range.start <= range.end)
    if (weft_range_overlaps (self->span.range, range) && !weft_span_is_space (&self->span))
      {
        self->subject = weft_subject_of_span (&self->span);
        return TRUE;
      }
  return FALSE;
}

gboolean
weft_cursor_next_span (WeftCursor *self, WeftTrackType type)
{
  guint n_tracks = type == WEFT_TRACK_CPU ? weft_trace_count_cpus (self->trace)
                                          : weft_trace_count_threads (self->trace);

  for (; self->track < n_tracks; self->track++, self->positioned = FALSE)
    if ((type == WEFT_TRACK_CPU
             ? weft_filter_has_cpu (self->filter, self->track)
             : weft_trace_is_thread (self->trace, self->track)
                   && weft_filter_matches_thread (self->filter, self->trace, self->track))
        && step (self, type))
      return TRUE;
  return FALSE;
}

gboolean
weft_cursor_next_in_lanes (WeftCursor *self, gboolean counters, WeftLane *lane)
{
  for (; self->track < weft_trace_count_lanes (self->trace);
       self->track++, self->positioned = FALSE)
    {
      *lane = weft_trace_get_lane (self->trace, self->track);
      if ((lane->kind == WEFT_LANE_COUNTER) == counters
          && !weft_lane_kind_has_flag (lane->kind, WEFT_SLICES_ARE_DERIVED)
          && weft_filter_has_lane (self->filter, self->trace, lane) && step (self, WEFT_TRACK_LANE))
        return TRUE;
    }
  return FALSE;
}

static gboolean
row_matches (const WeftCursor *self, const WeftSliceRow *row)
{
  WeftLane owner = { .owner_type = WEFT_OWNER_PROCESS, .owner = row->process };
  WeftFilter filter = *self->filter;

  if (row->thread != WEFT_NO_THREAD)
    return weft_filter_matches_thread (&filter, self->trace, row->thread);
  if (filter.threads != NULL)
    return weft_filter_matches_thread (&filter, self->trace,
                                       weft_trace_get_main_thread (self->trace, row->process));
  filter.cpus = NULL;
  return weft_filter_has_lane (&filter, self->trace, &owner);
}

gconstpointer
weft_cursor_next_slice_row (WeftCursor *self, const WeftDomain *domain)
{
  while (self->position < weft_slice_table_count (self->trace, domain))
    {
      const WeftSliceRow *row = weft_slice_table_get (self->trace, domain, self->position++);

      if (row->range.start > self->filter->range.end)
        break;
      if (weft_range_overlaps (row->range, self->filter->range) && row_matches (self, row))
        {
          self->subject = weft_slice_row_get_subject (row);
          return row;
        }
    }
  return NULL;
}

gconstpointer
weft_cursor_next_sum (WeftCursor *self, GArray *(*sum) (const WeftCursor *self))
{
  if (self->summed == NULL)
    self->summed = sum (self);
  return self->position < self->summed->len
             ? self->summed->data + self->position++ * g_array_get_element_size (self->summed)
             : NULL;
}

GArray *
weft_cursor_sort_slice_rows (WeftCursor *self, const WeftDomain *domain, GCompareFunc compare)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (gconstpointer));

  for (gconstpointer row; (row = weft_cursor_next_slice_row (self, domain)) != NULL;)
    g_array_append_vals (rows, (gconstpointer) &row, 1);
  g_array_sort (rows, compare);
  return rows;
}

const char *
weft_cursor_name_thread (WeftCursor *self, WeftThreadId thread)
{
  return thread != WEFT_NO_THREAD
             ? weft_cursor_keep (self, weft_dup_thread_title (self->trace, thread))
             : NULL;
}

guint
weft_table_find_column (const WeftTable *self, const char *name)
{
  guint column = 0;

  while (column < self->n_columns && g_ascii_strcasecmp (self->columns[column].name, name) != 0)
    column++;
  return column;
}

static gboolean
is_at_wanted_task (const WeftCursor *self)
{
  return weft_trace_get_task (self->trace, self->track) != NULL
         && weft_filter_has_thread (self->filter, self->trace, self->track);
}

gboolean
weft_cursor_next_task_span (WeftCursor *self)
{
  for (; self->track < weft_trace_count_threads (self->trace);
       self->track++, self->positioned = FALSE)
    if ((self->positioned || is_at_wanted_task (self)) && step (self, WEFT_TRACK_THREAD))
      return TRUE;
  return FALSE;
}

WeftThreadId
weft_cursor_next_task (WeftCursor *self)
{
  for (; self->track < weft_trace_count_threads (self->trace); self->track++)
    if (is_at_wanted_task (self)
        && weft_range_overlaps (weft_trace_get_thread_life (self->trace, self->track),
                                self->filter->range))
      return self->track++;
  return WEFT_NO_THREAD;
}
