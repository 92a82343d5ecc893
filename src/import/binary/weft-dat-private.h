/* SPDX-License-Identifier: MIT */

/* Opening a trace.dat: what its two versions share. */

#pragma once

#include "import/binary/weft-dat-options.h"
#include "import/binary/weft-recording.h"

#define WEFT_DAT_MAGIC "\x17\x08\x44tracing"

/* A place in the file, or in an unpacked section. As with WeftBytes, reading past the end gives
 * zeros and sets `overrun`. */
typedef struct
{
  WeftByteSource *store;
  gboolean big_endian;
  const char *memory; /* NULL to read the file */
  guint64 offset;
  guint64 end;
  gboolean overrun;
} WeftDatCursor;

typedef struct
{
  WeftRecording *recording;
  guint64 file_size;
  guint64 chunk_bytes; /* so far; chunks do not overlap, so they cannot pass the file's size */
  guint page_size;
  GBytes *clocks;        /* the option that lists them, or NULL */
  GPtrArray *buffers;    /* of GBytes: the options that describe them */
  GPtrArray *stats;      /* of GBytes: these options too name buffers, which may come later */
  GPtrArray *last_boots; /* likewise */
  gboolean is_text;      /* the recording's one stream is latency text, not pages */
  const WeftSymbolOptions *symbols;
} WeftDat;

WeftDatCursor weft_dat_cursor_at (const WeftDat *dat, guint64 offset);
guint64 weft_dat_take_number (WeftDatCursor *self, guint size);
/* Never NULL. */
GBytes *weft_dat_take_bytes (WeftDatCursor *self, guint64 untrusted_size);
/* A length of `length_size` bytes, and then that many. */
GBytes *weft_dat_take_blob (WeftDatCursor *self, guint length_size);
/* Up to a NUL. Never NULL. */
char *weft_dat_take_string (WeftDatCursor *self);

/* Reads the part of the metadata that has this id, from WEFT_DAT_HEADERS to WEFT_DAT_CMDLINES. */
gboolean weft_dat_read_part (WeftKernel *kernel, guint id, WeftDatCursor *cursor, GError **error);
/* Applies an option that means the same in both versions, and skips one that it does not know. */
void weft_dat_apply_option (WeftDat *self, guint id, GBytes *content);
/* Each takes the content of its option. */
void weft_dat_read_description (WeftDat *self, WeftText content);
void weft_dat_read_uname (WeftDat *self, WeftText content);
/* Applies the options that are about one buffer, once all streams are known. */
void weft_dat_apply_buffer_options (WeftDat *self);
gboolean weft_dat_fail_cut (GError **error);

/* `cursor` is just past the page size. */
gboolean weft_dat_read_v6 (WeftDat *self, WeftDatCursor *cursor, GError **error);
gboolean weft_dat_read_v7 (WeftDat *self, WeftDatCursor *cursor, GError **error);

/* Adds one CPU's packed chunks to the last stream, and returns where they end. */
guint64 weft_dat_add_chunks (WeftDat *self, guint64 offset);
/* Finds the CPUs' data in a buffer's section, from `start` to `end`, without their table. */
void weft_dat_salvage (WeftDat *self, guint64 start, guint64 end, gboolean packed, guint instance);
