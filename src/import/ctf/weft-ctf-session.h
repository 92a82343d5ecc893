/* SPDX-License-Identifier: MIT */

/* The traces of one recording, such as a kernel's and its programs', and their files, sorted into
 * streams. It never changes once it is open, so any thread may read it. */

#pragma once

#include "import/ctf/weft-ctf-cursor.h"

typedef struct
{
  WeftByteSource *store;
  WeftEventNames *names;
  GPtrArray *traces;  /* of WeftCtfTrace. The first is the kernel's, if there is one */
  GArray *files;      /* of WeftCtfFile, in the order of the store */
  GPtrArray *streams; /* each a GPtrArray of its files, in the order of time */
  guint n_slots;
  guint64 size; /* of the files */

  GArray *problems; /* of WeftProblem */
  GString *description;
  GStringChunk *texts;
} WeftCtfSession;

/* `members` is an array of WeftMember. */
WeftCtfSession *weft_ctf_session_open (WeftByteSource *store, const GArray *members,
                                       GError **error);
void weft_ctf_session_free (WeftCtfSession *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftCtfSession, weft_ctf_session_free)

static inline const WeftCtfTrace *
weft_ctf_session_get_main_trace (const WeftCtfSession *self)
{
  return self->traces->pdata[0];
}
