/* SPDX-License-Identifier: MIT */

#include "model/weft-slice-table.h"

#include "model/weft-trace-private.h"

guint64
weft_slice_table_count (const WeftTrace *trace, const WeftDomain *domain)
{
  return weft_column_length (
      &((WeftSliceTable *) weft_trace_get_domain_data (trace, domain))->rows);
}

guint64
weft_slice_table_count_before (const WeftTrace *trace, const WeftDomain *domain, gint64 time)
{
  const WeftSliceTable *table = weft_trace_get_domain_data (trace, domain);
  guint64 length = weft_column_length (&table->rows);

  return length > 0
             ? weft_column_count_below (&trace->arena, &table->rows, length, table->row_size, time)
             : 0;
}

gconstpointer
weft_slice_table_get (const WeftTrace *trace, const WeftDomain *domain, guint64 index)
{
  const WeftSliceTable *table = weft_trace_get_domain_data (trace, domain);

  return weft_column_at (&trace->arena, &table->rows, index, table->row_size);
}

gconstpointer
weft_slice_table_find (const WeftTrace *trace, const WeftDomain *domain, const WeftSpan *span)
{
  guint64 end = weft_slice_table_count_before (trace, domain, span->range.start + 1);

  for (guint64 i = weft_slice_table_count_before (trace, domain, span->range.start);
       i < end && span->track.type == WEFT_TRACK_LANE; i++)
    {
      const WeftSliceRow *row = weft_slice_table_get (trace, domain, i);

      if (row->slice.lane == span->track.index && row->slice.index == span->index)
        return row;
    }
  return NULL;
}

WeftSubject
weft_slice_row_get_subject (const WeftSliceRow *self)
{
  if (self->slice.lane == WEFT_NO_LANE)
    return (WeftSubject){ WEFT_SUBJECT_NONE };
  return (WeftSubject){
    WEFT_SUBJECT_SPAN, { WEFT_TRACK_LANE, self->slice.lane }, self->slice.index, self->slice.time
  };
}

int
weft_slice_row_compare (gconstpointer a, gconstpointer b)
{
  WeftRange first = ((const WeftSliceRow *) a)->range, second = ((const WeftSliceRow *) b)->range;

  return first.start != second.start ? WEFT_COMPARE (first.start, second.start)
                                     : WEFT_COMPARE (second.end, first.end);
}

void
weft_slice_table_append (WeftTrace *trace, const WeftDomain *domain, gconstpointer row, gsize size)
{
  WeftSliceTable *table = weft_trace_get_domain_data (trace, domain);

  g_assert (domain->data_size >= sizeof (WeftSliceTable));

  if (table->row_size == 0)
    table->row_size = size;
  memcpy (weft_column_prepare (&trace->arena, &table->rows, size), row, size);
  weft_column_publish (&table->rows);
}
