/* SPDX-License-Identifier: MIT */

#include "timeline/weft-lane-index.h"

struct _WeftLaneIndex
{
  GHashTable *by_owner[WEFT_OWNER_NONE + 1];
  GArray *none;
};

/* Within a track, a deeper lane was always made later. */
static int
compare_lanes (gconstpointer first, gconstpointer second, gpointer trace)
{
  WeftLane a = weft_trace_get_lane (trace, *(const WeftLaneId *) first),
           b = weft_trace_get_lane (trace, *(const WeftLaneId *) second);

  if (a.task_counter != b.task_counter)
    return WEFT_COMPARE (a.task_counter, b.task_counter);
  if ((a.kind == WEFT_LANE_COUNTER) != (b.kind == WEFT_LANE_COUNTER))
    return a.kind == WEFT_LANE_COUNTER ? 1 : -1;
  /* A device's tracks start with its name, and belong together. */
  return a.kind != b.kind && a.owner_type != WEFT_OWNER_DEVICE ? (int) a.kind - (int) b.kind
                                                               : g_strcmp0 (a.name, b.name);
}

static void
sort_cb (gpointer owner, gpointer lanes, gpointer trace)
{
  g_array_sort_with_data (lanes, compare_lanes, trace);
}

static void
add_lane (WeftLaneIndex *self, const WeftTrace *trace, WeftLaneId id)
{
  WeftLane lane = weft_trace_get_lane (trace, id);
  GArray *lanes =
      g_hash_table_lookup (self->by_owner[lane.owner_type], GUINT_TO_POINTER (lane.owner));

  if (lanes == NULL)
    g_hash_table_insert (self->by_owner[lane.owner_type], GUINT_TO_POINTER (lane.owner),
                         lanes = g_array_new (FALSE, FALSE, sizeof id));
  g_array_append_val (lanes, id);
}

WeftLaneIndex *
weft_lane_index_new (const WeftTrace *trace, const GArray *derived)
{
  guint n_lanes = weft_trace_count_lanes (trace);
  WeftLaneIndex *self = g_new (WeftLaneIndex, 1);

  self->none = g_array_new (FALSE, FALSE, sizeof (WeftLaneId));
  for (gsize i = 0; i < G_N_ELEMENTS (self->by_owner); i++)
    self->by_owner[i] = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);

  for (WeftLaneId id = 0; id < n_lanes; id++)
    add_lane (self, trace, id);
  for (guint i = 0; derived != NULL && i < derived->len; i++)
    add_lane (self, trace, g_array_index (derived, WeftLaneId, i));
  for (gsize i = 0; i < G_N_ELEMENTS (self->by_owner); i++)
    g_hash_table_foreach (self->by_owner[i], sort_cb, (gpointer) trace);
  return self;
}

void
weft_lane_index_free (WeftLaneIndex *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->by_owner); i++)
    g_hash_table_unref (self->by_owner[i]);
  g_array_unref (self->none);
  g_free (self);
}

const GArray *
weft_lane_index_get (const WeftLaneIndex *self, WeftOwnerType type, guint32 owner)
{
  const GArray *lanes = g_hash_table_lookup (self->by_owner[type], GUINT_TO_POINTER (owner));

  return lanes != NULL ? lanes : self->none;
}
