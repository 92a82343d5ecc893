/* SPDX-License-Identifier: MIT */

/* An arena as a file, and mapped back. The file has the arena's bytes, and then their number and
 * their checksum. All of it is checked as it is mapped, and nothing that is done to the file
 * afterwards reaches the mapping. So readers of an arena need no checks. */

#pragma once

#include "store/weft-arena.h"

/* Gives an unnamed file, or -1. Nothing more may be added to the arena. */
int weft_arena_write_image (const WeftArena *self, const char *key, GError **error);

/* FALSE unless `fd`, which must be open only for reading, is a whole and sound image with this key.
 * The arena can only be read. */
gboolean weft_arena_map_image (WeftArena *self, int fd, const char *key);
