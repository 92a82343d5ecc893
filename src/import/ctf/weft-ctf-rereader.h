/* SPDX-License-Identifier: MIT */

/* Reads an event again, for its text and its fields. It borrows its session. Any thread may call
 * it, also during loading. */

#pragma once

#include "import/ctf/weft-ctf-session.h"
#include "model/weft-event-source.h"

typedef struct _WeftCtfRereader WeftCtfRereader;

WeftCtfRereader *weft_ctf_rereader_new (const WeftCtfSession *session);
void weft_ctf_rereader_free (WeftCtfRereader *self);

gboolean weft_ctf_rereader_read (WeftCtfRereader *self, const WeftEvent *event,
                                 const WeftEventRequest *request, GError **error);
