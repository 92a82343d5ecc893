/* SPDX-License-Identifier: MIT */

/* Saving an arena to a file, and mapping it back. The file holds the arena's bytes, their size and
 * their checksum. The checksum is verified on mapping, and later changes to the file never reach
 * the mapping, so readers of an arena need no checks.
 *
 * These block, on any thread. The caller closes the descriptor that it gets or gives. */

#pragma once

#include "store/weft-arena.h"

/* Gives an unnamed file, or -1. Nothing more may be added to the arena. */
int weft_arena_write_image (const WeftArena *self, const char *key, GError **error);

/* FALSE unless `fd`, which must be open only for reading, is a whole and sound image with this key.
 * The arena can only be read. */
gboolean weft_arena_map_image (WeftArena *self, int fd, const char *key);
