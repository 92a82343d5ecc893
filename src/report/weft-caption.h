/* SPDX-License-Identifier: MIT */

/* The text below a saved image. Any thread. It blocks. */

#pragma once

#include "report/weft-scene.h"

/* The notes and Why of what is selected, as Pango's markup, which the caller frees. NULL if there
 * are neither. `bookmarks` is of WeftBookmark, and `aliases` may be NULL. */
char *weft_scene_dup_caption (const WeftScene *scene, const GArray *bookmarks,
                              WeftAliases *aliases);
