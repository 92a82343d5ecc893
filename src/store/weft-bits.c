/* SPDX-License-Identifier: MIT */

#include "store/weft-bits.h"

gboolean weft_has_avx2;
gboolean weft_has_fast_pdep;

#ifdef __x86_64__
__attribute__ ((constructor)) static void
check_processor (void)
{
  __builtin_cpu_init ();
  weft_has_avx2 = __builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("bmi2");
  /* Before Zen 3, AMD runs it in microcode, more slowly than the portable path. */
  weft_has_fast_pdep =
      weft_has_avx2 && !__builtin_cpu_is ("amdfam15h") && !__builtin_cpu_is ("amdfam17h");
}
#endif
