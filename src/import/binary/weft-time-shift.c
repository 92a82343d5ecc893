/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-time-shift.h"

#define GUEST_INTERPOLATES 1

typedef struct
{
  guint64 time;
  gint64 offset;
  guint64 scale;
  guint fraction_bits;
} Sample;

void
weft_time_shift_clear (WeftTimeShift *self)
{
  g_clear_pointer (&self->samples, g_ptr_array_unref);
}

gboolean
weft_time_shift_add_offset (WeftTimeShift *self, WeftText number, guint64 unit)
{
  g_autofree char *text = g_strndup (number.data, number.length);
  char *end;

  self->offset += (guint64) g_ascii_strtoll (text, &end, 0) * unit;
  self->is_needed = TRUE;
  return end > text;
}

gboolean
weft_time_shift_set_tsc (WeftTimeShift *self, WeftBytes option)
{
  guint32 multiplier = (guint32) weft_bytes_take_number (&option, 4);
  guint32 shift = (guint32) weft_bytes_take_number (&option, 4);

  if (option.overrun || shift >= 64)
    return FALSE;
  self->multiplier = multiplier;
  self->shift = shift;
  return self->is_needed = TRUE;
}

static GArray *
take_samples (WeftBytes *option)
{
  guint64 n = weft_bytes_take_number (option, 4);
  WeftBytes times = { weft_bytes_take (option, n * 8), option->big_endian };
  WeftBytes offsets = { weft_bytes_take (option, n * 8), option->big_endian };
  WeftBytes scales = { weft_bytes_take (option, n * 8), option->big_endian };
  GArray *samples = g_array_new (FALSE, FALSE, sizeof (Sample));

  while (scales.rest.length > 0)
    {
      Sample sample = { weft_bytes_take_number (&times, 8),
                        (gint64) weft_bytes_take_number (&offsets, 8),
                        weft_bytes_take_number (&scales, 8) };

      g_array_append_val (samples, sample);
    }
  return samples;
}

static int
compare_samples (gconstpointer a, gconstpointer b)
{
  return (((const Sample *) a)->time > ((const Sample *) b)->time)
         - (((const Sample *) a)->time < ((const Sample *) b)->time);
}

gboolean
weft_time_shift_set_guest (WeftTimeShift *self, WeftBytes option)
{
  g_autoptr (GPtrArray) cpus = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  guint64 n_cpus;

  weft_bytes_take (&option, 8);
  self->interpolates = (weft_bytes_take_number (&option, 4) & GUEST_INTERPOLATES) != 0;
  n_cpus = weft_bytes_take_number (&option, 4);
  while (cpus->len < n_cpus && !option.overrun)
    g_ptr_array_add (cpus, take_samples (&option));
  if (option.overrun)
    return FALSE;

  /* The fraction bits were added later, so they come last and may be missing. */
  for (guint cpu = 0; cpu < cpus->len; cpu++)
    {
      GArray *samples = cpus->pdata[cpu];

      for (guint i = 0; i < samples->len; i++)
        g_array_index (samples, Sample, i).fraction_bits = weft_bytes_take_number (&option, 8) % 64;
      g_array_sort (samples, compare_samples);
    }
  weft_time_shift_clear (self);
  self->samples = g_steal_pointer (&cpus);
  return self->is_needed = TRUE;
}

static guint64
scale (guint64 value, guint64 factor, guint shift)
{
  return (guint64) ((unsigned __int128) value * factor >> shift);
}

static guint64
shift_to_host (const GArray *array, gboolean interpolates, guint64 time)
{
  const Sample *from = (const Sample *) array->data;
  guint64 offset;

  if (array->len < 2)
    return time + (array->len == 1 ? (guint64) from->offset : 0);

  /* The last sample at or before the time; outside them all, the first or the last pair. */
  for (guint n = array->len - 1; n > 1; n -= n / 2)
    if (from[n / 2].time <= time)
      from += n / 2;

  offset = (guint64) from->offset;
  if (interpolates && from[1].time > from->time)
    {
      __int128 span = from[1].time - from->time;

      offset += (guint64) (((__int128) (gint64) (time - from->time)
                                * (gint64) ((guint64) from[1].offset - offset)
                            + span / 2)
                           / span);
    }
  return scale (time, from->scale, from->fraction_bits) + offset;
}

guint64
weft_time_shift_apply (const WeftTimeShift *self, guint cpu, guint64 time)
{
  if (self->samples != NULL && cpu < self->samples->len)
    time = shift_to_host (self->samples->pdata[cpu], self->interpolates, time);
  if (self->multiplier != 0)
    time = scale (time, self->multiplier, self->shift);
  return time + self->offset;
}
