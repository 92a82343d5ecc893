/* SPDX-License-Identifier: MIT */

/* An arena as a file, and mapped back. The file has the arena's bytes, a checksum for each block of
 * them, and a trailer. Opening checks only those two; a block is checked when it is first used. */

#pragma once

#include "base/weft-arena.h"

/* Gives an unnamed file, or -1. Nothing more may be added to the arena. */
int weft_arena_write_image (const WeftArena *self, const char *key, GError **error);

/* Makes the same arena again, for the blocks that are damaged. NULL if it cannot. */
typedef const WeftArena *(*WeftRemakeFunc) (gpointer data);

/* FALSE unless `fd` is a whole image with this key. The arena can only be read. */
gboolean weft_arena_map_image (WeftArena *self, int fd, const char *key, WeftRemakeFunc remake,
                               gpointer data);

/* For weft_arena_clear(). */
void weft_image_free (WeftImage *self);
