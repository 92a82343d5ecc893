/* SPDX-License-Identifier: MIT */

/* The events of one stream, through all its files and packets, with what was lost between them. A
 * stream borrows its session, and is for one thread at a time. */

#pragma once

#include "import/ctf/weft-ctf-session.h"

typedef struct
{
  WeftCtfCursor cursor; /* at the event, if there is one */
  gint64 time;          /* of that event */

  /* Events that are missing before that one, or at the end. The caller resets them. */
  guint32 lost;
  gint64 lost_since;

  const GPtrArray *files;
  guint file;
  guint64 n_bytes_read;
  gboolean is_in_packet;
  WeftCtfPacket packet; /* the last that was entered; it has no class before the first */
  gint64 packet_end;    /* the time at which the last that was left ended */
  guint64 n_discarded;  /* in this packet */
} WeftCtfStream;

void weft_ctf_stream_init (WeftCtfStream *self, const WeftCtfSession *session, guint index);
void weft_ctf_stream_clear (WeftCtfStream *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftCtfStream, weft_ctf_stream_clear)

/* Moves to the next event. FALSE at the end or, with the cursor's error set, on failure. `problems`
 * is an array of WeftProblem, and may be NULL. */
gboolean weft_ctf_stream_advance (WeftCtfStream *self, GArray *problems);

/* WEFT_NO_CPU if the packet does not say. */
guint weft_ctf_stream_get_cpu (const WeftCtfStream *self);
