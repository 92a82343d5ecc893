/* SPDX-License-Identifier: MIT */

#include "base/weft-error.h"

#include <errno.h>
#include <gio/gio.h>

GQuark
weft_error_quark (void)
{
  return g_quark_from_static_string ("weft-error");
}

gboolean
weft_fail (GError **error, WeftError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (WEFT_ERROR, code, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
weft_fail_errno (GError **error, const char *doing)
{
  int code = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", doing, g_strerror (code));
  return FALSE;
}

gboolean
weft_propagate_if_error (GError *failure, GError **error)
{
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}
