/* SPDX-License-Identifier: MIT */

/* A report or an excerpt that is written, and waits for the user to see what is in it. It has no
 * name until it is saved, so what is saved is what was described.
 *
 * It never changes, so threads may share it. Making and writing it block. */

#pragma once

#include "report/weft-disclosure.h"
#include "report/weft-sharing.h"

#include <stdio.h>

typedef struct
{
  int fd;
  guint64 size;
  WeftDisclosure *disclosure;
  char *notices; /* lines on what an excerpt has and lacks; may be empty */
} WeftSharedFile;

WeftSharedFile *weft_shared_file_new (const WeftSharing *sharing, GCancellable *cancellable,
                                      GError **error);
WeftSharedFile *weft_shared_file_ref (WeftSharedFile *self);
void weft_shared_file_unref (WeftSharedFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSharedFile, weft_shared_file_unref)

/* A WeftWriteFunc. */
gboolean weft_shared_file_write (FILE *out, gpointer self, GError **error);
