/* SPDX-License-Identifier: MIT */

/* Writing the counters that are under a heading. */

#include "domains/counters/weft-counters-domain.h"

/* The readings are too coarse for more than three decimals. */
#define ROUNDING 1000.0

typedef struct
{
  WeftLaneWriter lane; /* made at the second reading */
  gint64 time;
  gint64 total;
} Slope;

struct _WeftSlopes
{
  GHashTable *by_key;
};

void
weft_sample_device (WeftScope *scope, const WeftLaneKindInfo *heading, WeftNumber value,
                    const char *name_format, ...)
{
  g_autofree char *name = NULL;
  va_list arguments;

  va_start (arguments, name_format);
  name = g_strdup_vprintf (name_format, arguments);
  va_end (arguments);
  weft_lane_set_sample (weft_lane_set_get (scope, WEFT_LANE_COUNTER, WEFT_OWNER_DEVICE,
                                           weft_lane_kind_of (heading),
                                           weft_trace_intern (scope->trace, weft_text_of (name))),
                        scope, value);
}

WeftSlopes *
weft_slopes_new (void)
{
  WeftSlopes *self = g_new (WeftSlopes, 1);

  self->by_key = g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, g_free);
  return self;
}

void
weft_slopes_free (WeftSlopes *self)
{
  g_hash_table_unref (self->by_key);
  g_free (self);
}

void
weft_slopes_add (WeftSlopes *self, WeftScope *scope, const WeftSlopeInfo *info, gint64 total)
{
  guint64 key = weft_id_add_text ((guint64) info->id, weft_text_of (info->name));
  Slope *slope = g_hash_table_lookup (self->by_key, &key);
  gint64 time = scope->record->time;
  WeftNumber value = { 0 };

  if (slope == NULL)
    g_hash_table_insert (self->by_key, g_memdup2 (&key, sizeof key),
                         g_memdup2 (&(Slope){ .time = time, total }, sizeof (Slope)));
  /* A meter that is polled faster than it measures repeats itself. */
  if (slope == NULL || time == slope->time)
    return;

  if (slope->lane.stored == NULL)
    slope->lane = weft_lane_writer (scope->trace, WEFT_LANE_COUNTER, WEFT_OWNER_DEVICE,
                                    weft_lane_kind_of (info->heading),
                                    weft_trace_intern (scope->trace, weft_text_of (info->name)));
  /* A total that falls was reset, and nothing tells when. */
  if (total >= slope->total)
    value = weft_number_of_real (round ((double) (total - slope->total) * info->scale * ROUNDING
                                        / (double) (time - slope->time))
                                 / ROUNDING);
  weft_lane_writer_sample (&slope->lane, scope->trace, slope->time, value);
  slope->time = time;
  slope->total = total;
}

void
weft_slopes_finish (WeftSlopes *self, WeftScope *scope)
{
  GHashTableIter iter;
  Slope *slope;

  g_hash_table_iter_init (&iter, self->by_key);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &slope) && weft_scope_make_room (scope))
    if (slope->lane.stored != NULL)
      weft_lane_writer_sample (&slope->lane, scope->trace, slope->time, (WeftNumber){ 0 });
}
