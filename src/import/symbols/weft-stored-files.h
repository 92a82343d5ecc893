/* SPDX-License-Identifier: MIT */

/* The symbols that simpleperf and hiperf store in a profile, for each file that was hit. */

#pragma once

#include "import/symbols/weft-symbol-table.h"

/* What the address of a symbol counts from, once `bias` is taken off. */
typedef enum
{
  WEFT_FROM_ZERO,
  WEFT_FROM_FILE_START,
  WEFT_FROM_MAP_START,
} WeftAddressOrigin;

typedef struct
{
  WeftSymbolTable *symbols;
  WeftAddressOrigin origin;
  guint64 bias;
} WeftStoredFile;

typedef struct _WeftStoredFiles WeftStoredFiles;

WeftStoredFiles *weft_stored_files_new (void);
void weft_stored_files_free (WeftStoredFiles *self);

/* FALSE if the bytes are damaged or past a limit. What came before is kept. */
gboolean weft_stored_files_add_simpleperf (WeftStoredFiles *self, GBytes *bytes);
gboolean weft_stored_files_add_simpleperf_proto (WeftStoredFiles *self, GBytes *bytes);
gboolean weft_stored_files_add_hiperf (WeftStoredFiles *self, GBytes *bytes);

const WeftStoredFile *weft_stored_files_get (const WeftStoredFiles *self, const char *path);
