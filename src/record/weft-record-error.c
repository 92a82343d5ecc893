/* SPDX-License-Identifier: MIT */

#include "record/weft-record-error.h"

GQuark
weft_record_error_quark (void)
{
  return g_quark_from_static_string ("weft-record-error-quark");
}

gboolean
weft_record_fail (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (
      error, g_error_new_valist (WEFT_RECORD_ERROR, WEFT_RECORD_ERROR_FAILED, format, arguments));
  va_end (arguments);
  return FALSE;
}
