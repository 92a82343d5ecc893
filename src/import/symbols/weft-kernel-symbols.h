/* SPDX-License-Identifier: MIT */

/* The names of the recorded kernel's code, from a vmlinux or a kallsyms. Nothing is read until the
 * first name is asked for. */

#pragma once

#include "import/symbols/weft-program-image.h"
#include "import/symbols/weft-symbol-table.h"

typedef struct
{
  /* From the trace. KASLR moves the kernel at each boot, and one symbol tells how far. */
  char *reference;
  guint64 reference_address;
  guint64 length;
  WeftSymbolTable *stored; /* a kallsyms of the very boot */

  gboolean is_loaded;
  WeftProgramImage *vmlinux;
  guint64 vmlinux_shift;
  WeftSymbolTable *kallsyms;
  guint64 kallsyms_shift;
  char *unchecked_path; /* of `kallsyms`, if no build id vouches for it */
  WeftLack lack;
} WeftKernelSymbols;

void weft_kernel_symbols_clear (WeftKernelSymbols *self);

/* `build_id` may be NULL. */
void weft_kernel_symbols_load (WeftKernelSymbols *self, WeftSymbolSearch *search,
                               const char *build_id);

/* Each appends WeftText, innermost first, or gives FALSE. */
gboolean weft_kernel_symbols_find_stored (WeftKernelSymbols *self, guint64 address, GArray *names);
gboolean weft_kernel_symbols_find (WeftKernelSymbols *self, guint64 address, GArray *names);
gboolean weft_kernel_symbols_find_in_module (WeftKernelSymbols *self, const char *path,
                                             guint64 module_start, guint64 address, GArray *names);
