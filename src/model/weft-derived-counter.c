/* SPDX-License-Identifier: MIT */

#include "model/weft-derived-counter.h"

#include "model/weft-lane-writer.h"

static gboolean
derive_counter (WeftTrace *self, const char *name, const char *origin, const GArray *samples,
                WeftLaneId *lane, GError **error)
{
  WeftLaneWriter writer;

  if (self->derived == NULL)
    self->derived = weft_trace_new ("derived", NULL, error);
  if (self->derived == NULL)
    return FALSE;

  writer = weft_lane_writer (self->derived, WEFT_LANE_COUNTER, WEFT_OWNER_NONE, 0,
                             weft_trace_intern (self->derived, weft_text_of (name)));
  writer.stored->origin = weft_trace_intern (self->derived, weft_text_of (origin));
  for (guint i = 0; i < samples->len; i++)
    {
      if (!weft_arena_make_room (&self->derived->arena, error))
        return FALSE;
      weft_lane_writer_sample (&writer, self->derived, g_array_index (samples, WeftSample, i).time,
                               g_array_index (samples, WeftSample, i).value);
    }
  *lane = writer.id + WEFT_FIRST_DERIVED_LANE;
  return TRUE;
}

gboolean
weft_trace_derive_counter (WeftTrace *self, const char *name, const char *origin,
                           const GArray *samples, WeftLaneId *lane, GError **error)
{
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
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
