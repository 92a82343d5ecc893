/* SPDX-License-Identifier: MIT */

#pragma once

#include "import/binary/weft-binary-reader.h"
#include "import/binary/weft-stream-cursor.h"
#include "import/binary/weft-tracepoints.h"

#define WEFT_N_KEPT_EXTENTS 1024

typedef struct
{
  WeftReader parent;
  WeftRecording *recording;
  WeftBoundNumber id_field, tid_field, flags_field;
  gboolean is_usual; /* little-endian Linux, with those three where it has long had them */
  guint8 contexts[G_MAXUINT8 + 1]; /* by an event's flags */
  WeftTracepoints tracepoints;

  /* For loading */
  WeftStreamProgress progress;
  gboolean has_started;

  /* For reading events again: the last extent of each stream, as far as they fit */
  pthread_mutex_t kept_lock;
  WeftLoadedExtent kept[WEFT_N_KEPT_EXTENTS];
  guint last_streams[WEFT_N_KEPT_EXTENTS]; /* by CPU */
  WeftStateCache states;

} WeftBinaryReader;

static inline gint64
weft_binary_reader_get_common (const WeftBinaryReader *self, const WeftBoundNumber *field,
                               WeftText payload)
{
  return weft_bound_number_get (field, payload, self->recording->kernel.big_endian);
}

gboolean weft_binary_reader_describe (WeftEventSource *source, const WeftEvent *event,
                                      const WeftEventRequest *request, GError **error);
