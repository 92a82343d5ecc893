/* SPDX-License-Identifier: MIT */

/* Reading one event again, for its text and its fields. */

#include "base/weft-error.h"
#include "import/binary/weft-binary-reader-private.h"
#include "import/binary/weft-ring-page.h"
#include "import/common/weft-printed-frames.h"

#include <glib/gi18n.h>

static gboolean
holds (const WeftLoadedExtent *kept, guint64 place)
{
  return kept->bytes != NULL && place - kept->extent->place < kept->extent->size;
}

/* With the lock held. Events are mostly read in order, so a CPU's last extent is tried first. */
static const WeftLoadedExtent *
load_extent_of (WeftBinaryReader *self, const WeftEvent *event, GError **error)
{
  guint *last_stream = &self->last_streams[event->cpu % WEFT_N_KEPT_EXTENTS];
  WeftLoadedExtent *kept = &self->kept[*last_stream];
  const WeftExtent *extent;

  if (holds (kept, event->place))
    return kept;

  extent = weft_recording_find_extent (self->recording, event->place);
  kept = &self->kept[ *last_stream = extent->stream % WEFT_N_KEPT_EXTENTS];
  if (!holds (kept, event->place))
    {
      g_free (kept->bytes);
      *kept = (WeftLoadedExtent){ extent, weft_recording_read_extent (self->recording, extent, TRUE,
                                                                      error) };
    }
  return kept->bytes != NULL ? kept : NULL;
}

static gboolean
describe_locked (WeftBinaryReader *self, const WeftEvent *event, const WeftEventRequest *request,
                 GError **error)
{
  const WeftRecording *recording = self->recording;
  const WeftLoadedExtent *kept = load_extent_of (self, event, error);
  const WeftBinding *binding;
  WeftKernel *kernel;
  WeftRingPage page;

  if (kept == NULL)
    return FALSE;

  page = weft_ring_page_of (&recording->kernel,
                            weft_text_after ((WeftText){ kept->bytes, kept->extent->size },
                                             event->place - kept->extent->place),
                            0);
  if (weft_ring_page_step (&page) != WEFT_RING_EVENT)
    return weft_fail (error, WEFT_ERROR_CHANGED, _ ("The file has changed since it was opened"));

  kernel =
      recording
          ->kernels[g_array_index (recording->streams, WeftStream, kept->extent->stream).instance];
  binding = weft_tracepoints_get_binding (
      &self->tracepoints,
      (guint16) weft_binary_reader_get_common (self, &self->id_field, page.payload));

  if (binding->is_profiled && binding->kind == WEFT_RECORD_STACK && recording->profile != NULL)
    weft_print_stack (request->text,
                      weft_dat_profile_list_frames (recording->profile, kernel, page.payload));
  else
    weft_tracepoints_describe (&self->tracepoints, binding, kernel, page.payload, &self->states,
                               request);
  return TRUE;
}

gboolean
weft_binary_reader_describe (WeftEventSource *source, const WeftEvent *event,
                             const WeftEventRequest *request, GError **error)
{
  WeftBinaryReader *self = (WeftBinaryReader *) source;
  gboolean is_read;

  pthread_mutex_lock (&self->kept_lock);
  is_read = describe_locked (self, event, request, error);
  pthread_mutex_unlock (&self->kept_lock);
  return is_read;
}
