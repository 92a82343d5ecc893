/* SPDX-License-Identifier: MIT */

/* The description that an excerpt carries: the notes, the view, and what is known of the machine.
 *
 * Any thread. The caller frees what is returned. */

#pragma once

#include "report/weft-disclosure.h"
#include "report/weft-sharing.h"

/* Lines, as weft-description.h reads them, for the excerpt of `range`. It tells `disclosure` what
 * is in them. */
char *weft_dup_excerpt_description (const WeftSharing *sharing, WeftRange range,
                                    const WeftAliases *aliases, WeftDisclosure *disclosure);
