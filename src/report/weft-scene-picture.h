/* SPDX-License-Identifier: MIT */

/* A scene as a picture for a report, once in light colours and once in dark.
 *
 * Any thread. It blocks. The picture owns its bytes. */

#pragma once

#include "report/weft-disclosure.h"
#include "report/weft-scene.h"

typedef struct
{
  GBytes *light; /* PNG, with more pixels than its size, for dense screens and for paper */
  GBytes *dark;
  int width;
  int height;
} WeftScenePicture;

/* Draws the scene from `renamed`, and tells `disclosure` what can be read there. */
gboolean weft_scene_picture_draw (WeftScenePicture *self, const WeftScene *scene,
                                  WeftTrace *renamed, WeftDisclosure *disclosure, GError **error);
void weft_scene_picture_clear (WeftScenePicture *self);
