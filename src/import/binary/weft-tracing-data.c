/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-tracing-data.h"

#include "import/binary/weft-dat-private.h"

gboolean
weft_kernel_read_tracing_data (WeftKernel *self, WeftText bytes)
{
  WeftDatCursor cursor = { .memory = bytes.data,
                           .offset = strlen (WEFT_DAT_MAGIC),
                           .end = bytes.length };

  g_return_val_if_fail (self != NULL, FALSE);

  if (!weft_text_has_prefix (bytes, WEFT_DAT_MAGIC))
    return FALSE;

  /* Skip the version, and then the sizes of a long and of a page. */
  g_free (weft_dat_take_string (&cursor));
  self->big_endian = cursor.big_endian = weft_dat_take_number (&cursor, 1) != 0;
  weft_dat_take_number (&cursor, 1);
  weft_dat_take_number (&cursor, 4);

  /* The names of threads come last. They are ftrace's, which perf does not keep up to date. */
  for (guint part = WEFT_DAT_HEADERS; part < WEFT_DAT_CMDLINES; part++)
    if (!weft_dat_read_part (self, part, &cursor, NULL))
      return FALSE;
  return TRUE;
}
