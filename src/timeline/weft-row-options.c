/* SPDX-License-Identifier: MIT */

#include "timeline/weft-row-options.h"

WeftRowOptions *
weft_row_options_new (void)
{
  WeftRowOptions *self = g_new0 (WeftRowOptions, 1);

  self->bar_height = WEFT_BAR_HEIGHT;
  self->shown = WEFT_RANGE_ALL;
  self->selected.type = WEFT_N_TRACK_TYPES;
  self->pinned = g_array_new (FALSE, FALSE, sizeof (WeftTrackId));
  self->chain = g_array_new (FALSE, FALSE, sizeof (WeftTrackId));
  self->toggled = g_array_new (FALSE, FALSE, sizeof (WeftGroupId));
  return self;
}

WeftRowOptions *
weft_row_options_copy (const WeftRowOptions *self)
{
  WeftRowOptions *copy;

  g_return_val_if_fail (self != NULL, NULL);

  copy = g_memdup2 (self, sizeof *self);
  copy->search = g_strdup (self->search);
  copy->pinned = g_array_copy (self->pinned);
  copy->chain = g_array_copy (self->chain);
  copy->toggled = g_array_copy (self->toggled);
  return copy;
}

void
weft_row_options_free (WeftRowOptions *self)
{
  g_free (self->search);
  g_array_unref (self->pinned);
  g_array_unref (self->chain);
  g_array_unref (self->toggled);
  g_free (self);
}

/* The array's length if it is not there. */
static guint
find (GArray *array, gconstpointer element)
{
  gsize size = g_array_get_element_size (array);
  guint index = 0;

  while (index < array->len && memcmp (array->data + index * size, element, size) != 0)
    index++;
  return index;
}

static void
toggle (GArray *array, gconstpointer element)
{
  guint index = find (array, element);

  if (index < array->len)
    g_array_remove_index (array, index);
  else
    g_array_append_vals (array, element, 1);
}

gboolean
weft_row_options_is_pinned (const WeftRowOptions *self, WeftTrackId track)
{
  return find (self->pinned, &track) < self->pinned->len;
}

void
weft_row_options_toggle_pin (WeftRowOptions *self, WeftTrackId track)
{
  toggle (self->pinned, &track);
}

gboolean
weft_row_options_has_moved (const WeftRowOptions *self, WeftTrackId track)
{
  return weft_row_options_is_pinned (self, track) || find (self->chain, &track) < self->chain->len;
}

WeftGroupId
weft_row_options_get_group (const WeftRowOptions *self, const WeftTrace *trace, WeftTrackId track)
{
  WeftTrackId owner = weft_track_get_pinnable (trace, track);

  if (weft_row_options_is_pinned (self, owner))
    return WEFT_GROUP_PINNED;
  return find (self->chain, &owner) < self->chain->len ? WEFT_GROUP_CHAIN
                                                       : weft_group_of_track (trace, track);
}

static gboolean
starts_folded (const WeftRowOptions *self, WeftGroupId group)
{
  if (group == WEFT_GROUP_PINNED || group == WEFT_GROUP_CHAIN)
    return FALSE;
  if (self->folding != WEFT_FOLD_USUAL)
    return self->folding == WEFT_FOLD_ALL;
  if (weft_group_has_threads (group))
    return self->sum_processes || weft_group_is_name (group);
  if (weft_group_is_devices (group))
    return weft_lane_kind_has_flag (group - WEFT_FIRST_DEVICE_GROUP, WEFT_ROWS_START_FOLDED);
  return group <= WEFT_GROUP_RUN_QUEUES;
}

gboolean
weft_row_options_is_folded (const WeftRowOptions *self, WeftGroupId group)
{
  return starts_folded (self, group) != (find (self->toggled, &group) < self->toggled->len);
}

void
weft_row_options_set_folding (WeftRowOptions *self, WeftFolding folding)
{
  self->folding = folding;
  g_array_set_size (self->toggled, 0);
}

void
weft_row_options_toggle_fold (WeftRowOptions *self, WeftGroupId group)
{
  toggle (self->toggled, &group);
}
