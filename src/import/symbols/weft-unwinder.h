/* SPDX-License-Identifier: MIT */

/* From the registers and the copy of a stack to the addresses of its callers.
 *
 * libdw reads the rules for each address, and they are kept. Its own unwinder is not used, since it
 * needs a session for every state of every process's maps, and works out the rules anew each time.
 */

#pragma once

#include "import/symbols/weft-call-chain.h"
#include "import/symbols/weft-modules.h"

typedef struct _WeftUnwinder WeftUnwinder;

/* Borrows `modules`. NULL if it does not know the architecture, which is as uname gives it. */
WeftUnwinder *weft_unwinder_new (WeftModules *modules, WeftText architecture);
void weft_unwinder_free (WeftUnwinder *self);

/* Appends guint64 as perf's call chain would have them, with its markers. */
void weft_unwinder_unwind (WeftUnwinder *self, const WeftAddressSpace *space,
                           const WeftUserState *state, GArray *addresses);
