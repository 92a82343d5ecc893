/* SPDX-License-Identifier: MIT */

#include "tables/weft-table.h"

#include <glib/gi18n.h>
#include <inttypes.h>

static const WeftTable *const tables[] = {
  &weft_threads_table, &weft_runs_table, &weft_states_table, &weft_wakeups_table, NULL,
};

const WeftTable *const *
weft_table_list (void)
{
  return tables;
}

const WeftTable *
weft_table_find (const char *name)
{
  const WeftTable *const *table = tables;

  while (*table != NULL && !g_str_equal ((*table)->name, name))
    table++;
  return *table;
}

char *
weft_table_format_cell (const WeftTable *self, const WeftCell *row, guint column, WeftClock clock)
{
  const WeftTableColumn *about = &self->columns[column];
  gboolean exact = about->exact_column == 0 || row[about->exact_column].number != FALSE;
  WeftCell cell = row[column];

  if (about->type == WEFT_CELL_TEXT ? cell.text == NULL : cell.number == WEFT_UNKNOWN)
    return g_strdup ("–");

  switch (about->type)
    {
    case WEFT_CELL_TEXT:
      return weft_dup_printable (cell.text);
    case WEFT_CELL_COUNT:
      return g_strdup (weft_format_count ((guint64) cell.number).text);
    case WEFT_CELL_TIME:
      return g_strdup (weft_format_time (cell.number, clock).text);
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

static gboolean
wants_track (const WeftCursor *self, WeftTrackId track)
{
  return track.type == WEFT_TRACK_CPU
             ? weft_filter_has_cpu (self->filter, track.index)
             : weft_filter_has_tid (self->filter, weft_trace_get_tid (self->trace, track.index));
}

gboolean
weft_cursor_next_span (WeftCursor *self, WeftTrackType type)
{
  guint n_tracks = type == WEFT_TRACK_CPU ? weft_trace_count_cpus (self->trace)
                                          : weft_trace_count_threads (self->trace);
  WeftRange range = self->filter->range;

  self->subject_is_span = TRUE;
  for (; self->track < n_tracks; self->track++, self->positioned = FALSE)
    {
      WeftTrackId track = { type, self->track };

      if (!self->positioned)
        {
          WeftTrackView view = weft_trace_view_track (self->trace, track);

          if (!wants_track (self, track))
            continue;
          self->position = weft_sweep (&view, range, WEFT_GRAIN_ITEMS).index;
          self->positioned = TRUE;
        }
      while (weft_span_get (self->trace, track, self->position++, &self->subject)
             && self->subject.range.start <= range.end)
        if (weft_range_overlaps (self->subject.range, range))
          return TRUE;
    }
  return FALSE;
}
