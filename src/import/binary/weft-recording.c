/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-recording.h"

#include "base/weft-error.h"
#include "model/weft-event-source.h"

#include <glib/gi18n.h>

/* Large enough to make a read worth its call, small enough that thousands of CPUs fit in memory. */
#define EXTENT_SIZE (64 << 10)
#define MAX_UNPACKED_SIZE (256 << 20)
/* zstd can do no better than this, even on zeros. */
#define MAX_PACKING_RATIO 40000

WeftRecording *
weft_recording_new (WeftByteSource *store)
{
  WeftRecording *self;

  g_return_val_if_fail (store != NULL, NULL);

  self = g_new0 (WeftRecording, 1);
  self->store = weft_byte_source_ref (store);
  weft_kernel_init (&self->kernel);
  for (guint i = 0; i < WEFT_MAX_INSTANCES; i++)
    self->kernels[i] = &self->kernel;
  self->description = g_string_new (NULL);
  self->threads = g_array_new (FALSE, FALSE, sizeof (WeftListedThread));
  self->streams = g_array_new (FALSE, FALSE, sizeof (WeftStream));
  self->extents = g_array_new (FALSE, FALSE, sizeof (WeftExtent));
  self->problems = g_array_new (FALSE, FALSE, sizeof (WeftProblem));
  return self;
}

void
weft_recording_free (WeftRecording *self)
{
  weft_byte_source_unref (self->store);
  for (guint i = 0; i < WEFT_MAX_INSTANCES; i++)
    if (self->kernels[i] != &self->kernel)
      weft_kernel_free_last_boot (self->kernels[i]);
  weft_kernel_clear (&self->kernel);
  weft_time_shift_clear (&self->time_shift);
  g_free (self->clock_name);
  g_string_free (self->description, TRUE);
  g_array_unref (self->threads);
  g_clear_pointer (&self->profile, weft_dat_profile_free);
  g_array_unref (self->streams);
  g_array_unref (self->extents);
  g_array_unref (self->problems);
  g_free (self);
}

void
weft_recording_report (WeftRecording *self, WeftProblemKind kind, gint64 offset, const char *detail)
{
  WeftProblem problem = { kind, offset >= 0 ? WEFT_WHERE_OFFSET : WEFT_WHERE_NOWHERE, offset,
                          .detail = detail };

  g_array_append_val (self->problems, problem);
}

void
weft_recording_use_clock (WeftRecording *self, WeftText clock)
{
  WeftText name = weft_text_split (&clock, '\0');

  if (weft_text_find (name, "[") != NULL)
    weft_text_split (&name, '[');
  name = weft_text_trim (weft_text_split (&name, ']'));
  if (name.length == 0)
    return;

  if (self->clock_name == NULL)
    self->clock_name = g_strndup (name.data, name.length);
  else if (!weft_text_is (name, self->clock_name))
    weft_recording_report (self, WEFT_PROBLEM_MIXED_CLOCKS, -1, NULL);
}

WeftClock
weft_recording_get_clock (const WeftRecording *self)
{
  static const char *const counting[] = { "counter", "uptime", "x86-tsc", "ppc-tb", NULL };

  return self->clock_name != NULL && g_strv_contains (counting, self->clock_name)
                 && self->time_shift.multiplier == 0
             ? WEFT_CLOCK_TICKS
             : WEFT_CLOCK_NANOSECONDS;
}

static WeftStream *
get_last_stream (const WeftRecording *self)
{
  return &g_array_index (self->streams, WeftStream, self->streams->len - 1);
}

WeftStream *
weft_recording_add_stream (WeftRecording *self, guint64 cpu, guint instance, guint64 page_size)
{
  const char *limit = cpu >= WEFT_MAX_CPUS || self->streams->len >= 2 * WEFT_MAX_CPUS
                          ? _ ("too many CPUs")
                      : instance >= WEFT_MAX_INSTANCES ? _ ("too many instances")
                      : page_size <= self->kernel.data_offset || page_size > WEFT_MAX_PAGE_SIZE
                          ? _ ("the size of its pages")
                          : NULL;

  if (limit != NULL)
    {
      weft_recording_report (self, WEFT_PROBLEM_LIMIT, -1, limit);
      return NULL;
    }

  g_array_append_vals (
      self->streams, &(WeftStream){ (guint) cpu, instance, (guint) page_size, self->extents->len },
      1);
  self->n_cpus = MAX (self->n_cpus, (guint) cpu + 1);
  return get_last_stream (self);
}

void
weft_recording_add_extent (WeftRecording *self, guint64 offset, guint32 size, guint32 packed_size)
{
  if (get_last_stream (self)->is_cut || (self->total_size + size) >> WEFT_PLACE_BITS != 0
      || !weft_byte_source_may_unpack (self->store, self->total_size + size, NULL))
    {
      if (!get_last_stream (self)->is_cut)
        weft_recording_report (self, WEFT_PROBLEM_LIMIT, -1, _ ("the size that it unpacks to"));
      get_last_stream (self)->is_cut = TRUE;
      return;
    }

  g_array_append_vals (
      self->extents,
      &(WeftExtent){ self->total_size, offset, size, packed_size, self->streams->len - 1 }, 1);
  get_last_stream (self)->n_extents++;
  self->total_size += size;
}

void
weft_recording_add_pages (WeftRecording *self, guint64 offset, guint64 size)
{
  guint page_size = get_last_stream (self)->page_size;
  guint step = MAX (EXTENT_SIZE / page_size, 1) * page_size;
  guint64 store_size = (guint64) MAX (weft_byte_source_measure (self->store, NULL), 0);
  guint64 present = offset < store_size ? MIN (size, store_size - offset) : 0;

  /* Streams do not overlap, so a file that says they do cannot multiply its own size. */
  present = MIN (present, store_size - MIN (self->total_size, store_size));
  for (guint64 done = 0; done < present; done += step)
    weft_recording_add_extent (self, offset + done, (guint32) MIN (step, present - done), 0);
  if (present < size)
    weft_recording_cut_stream (self, store_size);
}

void
weft_recording_cut_stream (WeftRecording *self, guint64 offset)
{
  get_last_stream (self)->is_cut = TRUE;
  weft_recording_report (self, WEFT_PROBLEM_TRUNCATED, (gint64) offset, NULL);
}

void
weft_recording_take_stats (WeftRecording *self, gint64 cpu, guint instance, WeftText stats)
{
  gint64 n_dropped = weft_text_number_after (stats, "dropped events:");

  if (n_dropped <= 0)
    return;

  g_array_append_vals (
      self->problems, &(WeftProblem){ WEFT_PROBLEM_LOST_EVENTS, .events = (guint64) n_dropped }, 1);
  for (guint i = 0; i < self->streams->len; i++)
    {
      WeftStream *stream = &g_array_index (self->streams, WeftStream, i);

      stream->has_dropped |= stream->cpu == cpu && stream->instance == instance;
    }
}

gboolean
weft_is_plausibly_packed (guint64 packed_size, guint64 size)
{
  return packed_size > 0 && packed_size <= MAX_UNPACKED_SIZE && size <= MAX_UNPACKED_SIZE
         && size <= packed_size * MAX_PACKING_RATIO;
}

/* The size comes from the file, and one extent per CPU is in memory, so allocation may fail. */
static char *
allocate (gsize size, GError **error)
{
  char *bytes = g_try_malloc (size + WEFT_PAGE_SLACK);

  if (bytes == NULL)
    weft_fail (error, WEFT_ERROR_LIMIT, _ ("There is not enough memory"));
  return bytes;
}

char *
weft_recording_read_extent (const WeftRecording *self, const WeftExtent *extent, gboolean again,
                            GError **error)
{
  gsize size = extent->packed_size > 0 ? extent->packed_size : extent->size;
  g_autofree char *stored = allocate (size, error);
  g_autofree char *unpacked = NULL;
  gssize n = stored != NULL ? (again ? weft_byte_source_read_again : weft_byte_source_read) (
                 self->store, extent->offset, stored, size, error)
                            : -1;

  if (n < 0)
    return NULL;
  if ((gsize) n == size && extent->packed_size == 0)
    return g_steal_pointer (&stored);

  if ((unpacked = allocate (extent->size, error)) == NULL)
    return NULL;
  if ((gsize) n == size
      && weft_unpack_exactly (self->packing, (WeftText){ stored, size }, unpacked, extent->size))
    return g_steal_pointer (&unpacked);
  weft_fail (error, WEFT_ERROR_DAMAGED, _ ("These pages cannot be read"));
  return NULL;
}

const WeftExtent *
weft_recording_find_extent (const WeftRecording *self, guint64 place)
{
  const WeftExtent *extent = (const WeftExtent *) self->extents->data;

  for (guint n = self->extents->len; n > 1; n -= n / 2)
    if (extent[n / 2].place <= place)
      extent += n / 2;
  return extent;
}
