/* SPDX-License-Identifier: MIT */

#include "base/weft-handover.h"

#include <stdatomic.h>

void
weft_handover (void)
{
  static atomic_uint count;

  atomic_fetch_add (&count, 1);
}
