/* SPDX-License-Identifier: MIT */

/* A cut of a trace, with its notes and its view: a Perfetto trace, packed with gzip, that has one
 * packet of Weft's own.
 *
 * Any thread. It blocks. */

#pragma once

#include "report/weft-disclosure.h"
#include "report/weft-sharing.h"

/* Writes it to `fd`, which is a file, and reads it back to learn what is in it. Appends lines for
 * the user to `notices`. The caller frees the result. */
WeftDisclosure *weft_write_excerpt (const WeftSharing *sharing, int fd, GString *notices,
                                    GCancellable *cancellable, GError **error);
