/* SPDX-License-Identifier: MIT */

/* The pages that have arrived: all of them in a file, or the latest in memory. For one thread at a
 * time. */

#pragma once

#include "base/weft-text.h"

#include <gio/gio.h>
#include <stdio.h>

#define WEFT_LARGEST_RING ((gsize) 256 << 20)

/* Pages of one CPU in one buffer. */
typedef struct
{
  guint buffer, cpu;
  gsize size;
  gint64 end;     /* the time of its last event, if it is in a ring */
  guint64 offset; /* in the file */
  char *pages;    /* NULL if they are in the file */
} WeftChunk;

typedef struct
{
  GQueue chunks; /* of WeftChunk, oldest first */
  guint64 size;
  int fd;              /* -1 for a ring */
  int output_folder;   /* -1 if it is not known */
  gboolean makes_room; /* on the output's disk, as it is written there */
} WeftPageStore;

#define WEFT_PAGE_STORE_INIT ((WeftPageStore){ .fd = -1, -1 })

/* Without this it is a ring. The file has no name, and lies on the disk of `output`. */
gboolean weft_page_store_open_file (WeftPageStore *self, GFile *output, GError **error);
void weft_page_store_clear (WeftPageStore *self);

/* Fails while the disk still has the room to save the rest. */
gboolean weft_page_store_add (WeftPageStore *self, guint buffer, guint cpu, WeftText pages,
                              gint64 end, GError **error);
/* Drops what ended before `time`, and what exceeds the largest ring. FALSE if there was such. */
gboolean weft_page_store_trim (WeftPageStore *self, gint64 time);

/* Writes a chunk from `skipped` bytes on. One in the file can be written only once: it gives up its
 * room, so that saving needs next to none. */
gboolean weft_page_store_write (WeftPageStore *self, const WeftChunk *chunk, gsize skipped,
                                FILE *out, GError **error);
