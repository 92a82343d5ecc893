/* SPDX-License-Identifier: MIT */

#include "model/weft-derived-lanes.h"

#include "model/weft-lane-writer.h"

#define HANDLER_ORIGIN "handler"

/* Guards the making of every trace's derived lanes. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static gboolean
ensure_derived (WeftTrace *self, GError **error)
{
  if (self->derived == NULL)
    self->derived = weft_trace_new ("derived", NULL, error);
  return self->derived != NULL;
}

static gboolean
derive_counter (WeftTrace *self, const char *name, const char *origin, const GArray *samples,
                WeftLaneId *lane, GError **error)
{
  WeftLaneWriter writer;

  if (!ensure_derived (self, error))
    return FALSE;

  writer = weft_lane_writer (self->derived, WEFT_LANE_COUNTER, WEFT_OWNER_NONE, 0,
                             weft_trace_intern (self->derived, weft_text_of (name)));
  writer.stored->origin = weft_trace_intern (self->derived, weft_text_of (origin));
  for (guint i = 0; i < samples->len; i++)
    {
      if (!weft_arena_make_room (&self->derived->arena, error))
        return FALSE;
      weft_lane_writer_sample (&writer, self->derived,
                               g_array_index (samples, WeftCounterSample, i).time,
                               g_array_index (samples, WeftCounterSample, i).value);
    }
  *lane = writer.id + WEFT_FIRST_DERIVED_LANE;
  return TRUE;
}

gboolean
weft_trace_derive_counter (WeftTrace *self, const char *name, const char *origin,
                           const GArray *samples, WeftLaneId *lane, GError **error)
{
  gboolean derived;

  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (samples != NULL, FALSE);
  g_return_val_if_fail (lane != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  pthread_mutex_lock (&lock);
  derived = derive_counter (self, name, origin, samples, lane, error);
  pthread_mutex_unlock (&lock);
  return derived;
}

static WeftLaneWriter *
add_handler_lane (WeftTrace *self, const WeftLane *like, WeftString name)
{
  const char *text = weft_trace_get_string (self, name);
  WeftLaneWriter writer = weft_lane_writer (
      self->derived, like->kind, WEFT_OWNER_CPU, like->owner,
      weft_trace_intern (self->derived, weft_text_of (text != NULL ? text : "?")));

  return g_memdup2 (&writer, sizeof writer);
}

/* Adds each new lane's writer to `made`. The slices keep the names that they have in the trace. */
static gboolean
split_by_name (WeftTrace *self, WeftLaneId source, GPtrArray *made, GError **error)
{
  g_autoptr (GHashTable) writers = g_hash_table_new (NULL, NULL);
  WeftLane lane = weft_trace_get_lane (self, source);
  WeftTrackView view = weft_trace_view_lane (self, source);
  WeftRangeIter iter = weft_range_iter (&view, WEFT_RANGE_ALL, WEFT_RESOLUTION_ITEMS);
  WeftPiece piece;

  while (weft_range_iter_next (&iter, &piece))
    {
      WeftStateValue value = { piece.value };
      WeftString name = value.of_slice.name;
      WeftLaneWriter *writer;

      if (value.state != WEFT_STATE_RUNNING)
        continue;
      if (!weft_arena_make_room (&self->derived->arena, error))
        return FALSE;
      if ((writer = g_hash_table_lookup (writers, GUINT_TO_POINTER (name))) == NULL)
        {
          g_ptr_array_add (made, writer = add_handler_lane (self, &lane, name));
          g_hash_table_insert (writers, GUINT_TO_POINTER (name), writer);
        }
      weft_lane_writer_begin (writer, self->derived, piece.range.start, name,
                              value.of_slice.details);
      weft_lane_writer_end (writer, self->derived, piece.range.end, value.exact);
    }
  return TRUE;
}

/* The lanes get their origin last, so that those of a failed attempt are never listed. */
static gboolean
derive_handler_lanes (WeftTrace *self, GError **error)
{
  g_autoptr (GPtrArray) made = g_ptr_array_new_with_free_func (g_free);

  for (WeftLaneId id = 0; id < weft_trace_count_lanes (self); id++)
    {
      WeftLaneKind kind = weft_trace_get_lane (self, id).kind;

      if ((kind == WEFT_LANE_INTERRUPT || kind == WEFT_LANE_SOFTIRQ)
          && !split_by_name (self, id, made, error))
        return FALSE;
    }

  for (guint i = 0; i < made->len; i++)
    ((WeftLaneWriter *) made->pdata[i])->stored->origin =
        weft_trace_intern (self->derived, weft_text_of (HANDLER_ORIGIN));
  return TRUE;
}

static guint
find_handler_lanes (const WeftTrace *self, GArray *lanes)
{
  for (guint i = 0; i < weft_trace_count_lanes (self->derived); i++)
    if (g_strcmp0 (weft_trace_get_lane (self->derived, i).origin, HANDLER_ORIGIN) == 0)
      g_array_append_vals (lanes, &(WeftLaneId){ WEFT_FIRST_DERIVED_LANE + i }, 1);
  return lanes->len;
}

GArray *
weft_trace_list_handler_lanes (WeftTrace *self, GError **error)
{
  g_autoptr (GArray) lanes = g_array_new (FALSE, FALSE, sizeof (WeftLaneId));
  gboolean listed;

  g_return_val_if_fail (self != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  pthread_mutex_lock (&lock);
  listed = ensure_derived (self, error);
  if (listed && find_handler_lanes (self, lanes) == 0)
    {
      listed = derive_handler_lanes (self, error);
      find_handler_lanes (self, lanes);
    }
  pthread_mutex_unlock (&lock);
  return listed ? g_steal_pointer (&lanes) : NULL;
}
