/* SPDX-License-Identifier: MIT */

/* Reads the events of a text again, from any thread. It keeps a window of the text, so a scan in
 * the order of the file costs few reads. */

#pragma once

#include "import/common/weft-event-names.h"
#include "import/input/weft-byte-source.h"
#include "model/weft-event-source.h"

typedef struct _WeftTextRereader WeftTextRereader;

/* Both must outlive it. */
WeftTextRereader *weft_text_rereader_new (WeftByteSource *store, WeftEventNames *names,
                                          char newline);
void weft_text_rereader_free (WeftTextRereader *self);

gboolean weft_text_rereader_read (WeftTextRereader *self, guint64 place,
                                  const WeftEventRequest *request, GError **error);
