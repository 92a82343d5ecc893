/* SPDX-License-Identifier: MIT */

/* Reads the packets and events of a stream file through a small window, however large they are. A
 * cursor borrows its store and files, and is for one thread at a time. */

#pragma once

#include "import/ctf/weft-ctf-machine.h"
#include "import/ctf/weft-ctf-trace.h"
#include "import/input/weft-bundle.h"

#define WEFT_CTF_MAX_EVENT_MIB 16

/* Offsets are those of the store, which holds all files. */
typedef struct
{
  const WeftCtfTrace *trace;
  const char *name;
  guint64 start, end;
} WeftCtfFile;

typedef struct
{
  const WeftCtfFile *file;
  const WeftCtfStreamClass *class;
  guint64 start;
  guint64 next;        /* where the one after it should start */
  guint64 content_end; /* in bits from its start, and no further than the file goes */
  gboolean is_cut;     /* the file ends within its events */
  WeftCtfMachine head; /* as its header and context left it */
} WeftCtfPacket;

typedef enum
{
  WEFT_CTF_AT_EVENT,
  WEFT_CTF_AT_END,
  WEFT_CTF_AT_UNKNOWN_EVENT,
  WEFT_CTF_AT_DAMAGE,
  WEFT_CTF_AT_HUGE_EVENT,
} WeftCtfStep;

typedef struct
{
  WeftByteSource *store;
  GError *error; /* of reading the store. After one, every file seems to end */

  WeftCtfPacket packet;
  WeftCtfMachine machine; /* its slots hold the event's values until the next is read */
  const WeftCtfEventClass *event;
  guint64 event_start, body_start; /* in bits from the start of the packet */

  char *window;
  gsize capacity;
  guint64 window_start, window_end;
} WeftCtfCursor;

/* `n_slots` must do for every trace that it will read. */
void weft_ctf_cursor_init (WeftCtfCursor *self, WeftByteSource *store, guint n_slots);
void weft_ctf_cursor_clear (WeftCtfCursor *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftCtfCursor, weft_ctf_cursor_clear)

/* Enters the first whole packet header from `offset` on. FALSE if there is none. */
gboolean weft_ctf_cursor_find_packet (WeftCtfCursor *self, const WeftCtfFile *file, guint64 offset);
/* Reads the next event of the packet. After any other step, the rest of the packet cannot be read.
 */
WeftCtfStep weft_ctf_cursor_read_event (WeftCtfCursor *self);
/* Goes to an event of the packet that was read before. The clock is then wrong. */
void weft_ctf_cursor_seek (WeftCtfCursor *self, guint64 place);
/* Gives the contexts and fields of the event that was just read. */
void weft_ctf_cursor_visit (const WeftCtfCursor *self, WeftCtfVisitFunc visit, gpointer data);

/* An event need not start on a byte, so its place counts bits. */
static inline guint64
weft_ctf_cursor_get_place (const WeftCtfCursor *self)
{
  return self->packet.start * 8 + self->event_start;
}

gboolean weft_ctf_starts_packet (WeftText head);
