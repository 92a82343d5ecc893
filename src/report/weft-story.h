/* SPDX-License-Identifier: MIT */

/* A scene in words, before it is HTML, Markdown or a picture's caption. The texts are plain.
 *
 * Any thread. Making one reads the file, so it may block. A story owns its texts. */

#pragma once

#include "analysis/markers/weft-marker-options.h"
#include "report/weft-passages.h"
#include "report/weft-renamed-incident.h"
#include "report/weft-scene-picture.h"

#define WEFT_NO_SEVERITY WEFT_N_SEVERITIES

typedef struct
{
  char *headline;
  WeftSeverity severity;
  WeftLabel time;
  char *extent;   /* "53.2 ms from 3.466292 s" */
  char *sentence; /* may be NULL */
  GPtrArray *notes;
  GArray *passages;  /* of WeftPassage */
  const GArray *why; /* the lines of that passage, or NULL */
  WeftScenePicture picture;
} WeftStory;

/* `bookmarks` is of WeftBookmark, of which it takes the notes that bear on the scene. It tells
 * `disclosure` what it says. */
WeftStory *weft_story_new (const WeftScene *scene, const GArray *bookmarks, WeftRenaming *renaming,
                           WeftDisclosure *disclosure);
void weft_story_free (WeftStory *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftStory, weft_story_free)

/* Like a story's `extent`. */
char *weft_dup_extent (const WeftTrace *trace, WeftRange range);
