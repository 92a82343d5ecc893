/* SPDX-License-Identifier: MIT */

#include "analysis/weft-statistics.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

#define EXACT 6

static const WeftTableColumn columns[] = {
  { "name", N_ ("Slice"), WEFT_CELL_TEXT },
  { "kind", N_ ("Kind"), WEFT_CELL_TEXT },
  { "count", N_ ("Count"), WEFT_CELL_COUNT },
  { "total_ns", N_ ("Total"), WEFT_CELL_DURATION, EXACT },
  { "self_ns", N_ ("Self"), WEFT_CELL_DURATION, EXACT },
  { "max_ns", N_ ("Maximum"), WEFT_CELL_DURATION, EXACT },
  [EXACT] = { "exact", NULL, WEFT_CELL_BOOLEAN },
};

typedef struct
{
  const char *name;     /* of the first */
  gboolean is_numbered; /* the others have other numbers */
  WeftLaneKind kind;
  gint64 count, total, self, most;
  gboolean inexact;
  WeftSubject longest;
} Total;

static gint64
add_saturating (gint64 sum, gint64 more)
{
  return sum + MIN (more, G_MAXINT64 - sum);
}

/* OpenHarmony puts a frame's numbers among other arguments, which follow the first word. */
static gboolean
has_number_inside (const char *name)
{
  WEFT_FOREACH (sign, WEFT_LIST (char, " vsyncId:", " transactionFlag:", "ProcessCommandUni ["))
    if (strstr (name, sign) != NULL)
      return TRUE;
  return FALSE;
}

/* "doFrame 17" and "doFrame 18" are one, but "crc16" and "crc32" are not, nor two interrupts. */
static WeftText
get_stem (const char *name, WeftLaneKind kind)
{
  WeftText whole = weft_text_of (name != NULL ? name : "");
  WeftText stem = weft_slice_name_get_stem (whole);

  if (!weft_lane_kind_has_flag (kind, WEFT_SLICES_ARE_MARKED))
    return whole;
  if (has_number_inside (whole.data))
    return (WeftText){ whole.data, strcspn (whole.data, " ") };
  return stem.length < whole.length && whole.data[stem.length] == ' ' ? stem : whole;
}

static GArray *
sum_slices (const WeftCursor *asking)
{
  g_autoptr (GHashTable) places = g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL);
  g_auto (WeftCursor) cursor = { asking->table, asking->trace, asking->filter };
  GArray *totals = g_array_new (FALSE, TRUE, sizeof (Total));
  WeftLane lane;

  while (weft_cursor_next_in_lanes (&cursor, FALSE, &lane))
    {
      WeftRange inside = { MAX (cursor.span.range.start, cursor.filter->range.start),
                           MIN (cursor.span.range.end, cursor.filter->range.end) };
      const char *name = weft_trace_get_string (cursor.trace, cursor.span.value.of_slice.name);
      guint64 key = weft_id_add_text (lane.kind, get_stem (name, lane.kind));
      guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, &key));
      Total *total;

      if (place == 0)
        {
          g_array_append_vals (totals, &(Total){ name, FALSE, lane.kind, .most = -1 }, 1);
          g_hash_table_insert (places, g_memdup2 (&key, sizeof key),
                               GUINT_TO_POINTER (place = totals->len));
        }
      total = &g_array_index (totals, Total, place - 1);
      total->count++;
      total->is_numbered |= name != total->name;
      total->total = add_saturating (total->total, weft_range_length (inside));
      total->self =
          add_saturating (total->self, weft_slice_measure_self (cursor.trace, &lane, inside));
      total->inexact |= !cursor.span.exact;
      if (weft_range_length (inside) > total->most)
        total->longest = cursor.subject;
      total->most = MAX (total->most, weft_range_length (inside));
    }
  return totals;
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const Total *total;

  if (cursor->summed == NULL)
    cursor->summed = sum_slices (cursor);
  if (cursor->position == cursor->summed->len)
    return FALSE;

  total = &g_array_index (cursor->summed, Total, cursor->position++);
  (row++)->text =
      total->is_numbered
          ? weft_cursor_keep (cursor, weft_text_dup_utf8 (get_stem (total->name, total->kind)))
          : total->name;
  (row++)->text = weft_lane_kind_get_name (total->kind);
  (row++)->number = total->count;
  (row++)->number = total->total;
  (row++)->number = total->self;
  (row++)->number = total->most;
  row->number = !total->inexact;
  cursor->subject = total->longest;
  return TRUE;
}

const WeftTable weft_slice_totals_table = { "slice-totals", N_ ("Slices summed by name"), columns,
                                            G_N_ELEMENTS (columns), next };
