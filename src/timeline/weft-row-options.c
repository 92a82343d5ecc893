/* SPDX-License-Identifier: MIT */

#include "timeline/weft-row-options.h"

WeftRowOptions *
weft_row_options_new (void)
{
  WeftRowOptions *self = g_new0 (WeftRowOptions, 1);

  self->bar_height = WEFT_BAR_HEIGHT;
  self->pinned = g_array_new (FALSE, FALSE, sizeof (WeftTrackId));
  self->chain = g_array_new (FALSE, FALSE, sizeof (WeftThreadId));
  self->toggled = g_array_new (FALSE, FALSE, sizeof (WeftGroupId));
  return self;
}

WeftRowOptions *
weft_row_options_copy (const WeftRowOptions *self)
{
  WeftRowOptions *copy;

  g_return_val_if_fail (self != NULL, NULL);

  copy = weft_row_options_new ();
  copy->order = self->order;
  copy->bar_height = self->bar_height;
  copy->search = g_strdup (self->search);
  copy->fold_processes = self->fold_processes;
  copy->hide_slices = self->hide_slices;
  g_array_append_vals (copy->pinned, self->pinned->data, self->pinned->len);
  g_array_append_vals (copy->chain, self->chain->data, self->chain->len);
  g_array_append_vals (copy->toggled, self->toggled->data, self->toggled->len);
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

WeftGroupId
weft_row_options_get_group (const WeftRowOptions *self, const WeftTrace *trace, WeftTrackId track)
{
  WeftTrackId owner = weft_track_get_pinnable (trace, track);

  if (weft_row_options_is_pinned (self, owner))
    return WEFT_GROUP_PINNED;
  return owner.type == WEFT_TRACK_THREAD && find (self->chain, &owner.index) < self->chain->len
             ? WEFT_GROUP_CHAIN
             : weft_group_of_track (trace, track);
}

gboolean
weft_row_options_is_folded (const WeftRowOptions *self, WeftGroupId group)
{
  gboolean by_default =
      weft_group_is_process (group) || weft_group_is_label (group) || group == WEFT_GROUP_NO_PROCESS
          ? self->fold_processes
      : weft_group_is_devices (group)
          ? (weft_lane_kind_get_info (group - WEFT_FIRST_DEVICE_GROUP)->flags
             & WEFT_ROWS_START_FOLDED)
                != 0
          : group <= WEFT_GROUP_RUN_QUEUES;

  return by_default != (find (self->toggled, &group) < self->toggled->len);
}

void
weft_row_options_toggle_fold (WeftRowOptions *self, WeftGroupId group)
{
  toggle (self->toggled, &group);
}
