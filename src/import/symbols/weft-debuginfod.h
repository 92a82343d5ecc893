/* SPDX-License-Identifier: MIT */

/* Downloads by build id from the servers in DEBUGINFOD_URLS. This is the only use of the network,
 * and libdebuginfod is not even loaded until a client is made. */

#pragma once

#include <gio/gio.h>

typedef struct _WeftDebuginfod WeftDebuginfod;

typedef enum
{
  WEFT_DOWNLOAD_DEBUG_FILE,
  WEFT_DOWNLOAD_EXECUTABLE,
} WeftDownload;

/* Fails if the library or the variable is missing. Borrows `cancellable`. */
WeftDebuginfod *weft_debuginfod_new (GCancellable *cancellable, GError **error);
void weft_debuginfod_free (WeftDebuginfod *self);

/* Blocks. Gives the path in libdebuginfod's cache. NULL with no error if no server has it. */
char *weft_debuginfod_fetch (WeftDebuginfod *self, WeftDownload kind, const char *build_id,
                             GError **error);
