/* SPDX-License-Identifier: MIT */

#include "weft-fuzz-targets.h"

/* NOLINTNEXTLINE(readability-identifier-naming) */
int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  weft_fuzz (WEFT_FUZZ_TARGET, (WeftText){ (const char *) data, size });
  return 0;
}
