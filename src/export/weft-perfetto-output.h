/* SPDX-License-Identifier: MIT */

/* The parts of a Perfetto trace.
 *
 * For the thread that runs the export. Arguments are borrowed. */

#pragma once

#include "export/weft-conversion-private.h"
#include "import/perfetto/weft-perfetto-events.h"
#include "import/perfetto/weft-perfetto-fields.h"
#include "import/perfetto/weft-proto.h"

/* All packets but samples are of one sequence, whose state the first clears. */
#define WEFT_PERFETTO_SEQUENCE 1

/* The layout of `prev_state` that is written. */
#define WEFT_PERFETTO_RELEASE "5.10.0"

static inline gsize
weft_perfetto_begin_packet (GString *text)
{
  gsize packet = weft_proto_begin (text, PB_TRACE_PACKET);

  weft_proto_put_number (text, PB_PACKET_SEQUENCE_ID, WEFT_PERFETTO_SEQUENCE);
  return packet;
}

gboolean weft_perfetto_write_kernel_events (WeftOutput *out, GError **error);
gboolean weft_perfetto_write_track_events (WeftOutput *out, GError **error);
gboolean weft_perfetto_write_samples (WeftOutput *out, GError **error);
/* The events that have packets of their own: frames, logs, the list of CPUs and polled counters. */
gboolean weft_perfetto_write_packet_events (WeftOutput *out, GError **error);

/* The event that those of this name are written as, if they have packets of their own. */
const WeftPerfettoEvent *weft_perfetto_find_packet_event (const char *name);

/* Perfetto has no place for OpenHarmony's log but Android's. */
#define WEFT_HILOG_EVENT "hilog"
