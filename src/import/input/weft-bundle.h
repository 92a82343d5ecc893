/* SPDX-License-Identifier: MIT */

/* A trace that is several files, in a folder or an archive, gathered into one store. These block,
 * on any thread. The caller unrefs the store and the array. */

#pragma once

#include "import/input/weft-byte-source.h"

typedef enum
{
  WEFT_MEMBER_IGNORED,
  WEFT_MEMBER_WANTED,
  WEFT_MEMBER_TELLING, /* wanted, and identifies the bundle's format */
} WeftMemberUse;

/* A path starts with a slash, at the top of the folder or archive. */
typedef WeftMemberUse (*WeftJudgeFunc) (const char *path);

typedef struct
{
  char *path;
  guint64 offset;
  guint64 size;
} WeftMember;

/* The paths of the regular files in a folder and below it, sorted. */
GPtrArray *weft_bundle_list_folder (GFile *folder, GCancellable *cancellable, GError **error);

/* Each gives the store, and in `*members` an array of WeftMember. */
WeftByteSource *weft_bundle_gather_archive (WeftByteSource *archive, WeftJudgeFunc judge,
                                            GArray **members, GError **error);
WeftByteSource *weft_bundle_gather_folder (GFile *folder, const GPtrArray *paths,
                                           WeftJudgeFunc judge, GArray **members,
                                           GCancellable *cancellable, GError **error);
