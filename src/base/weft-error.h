/* SPDX-License-Identifier: MIT */

/* Errors that Weft reports. Any thread may call these. */

#pragma once

#include <glib.h>

#define WEFT_ERROR (weft_error_quark ())

typedef enum
{
  WEFT_ERROR_UNUSABLE,  /* the input holds nothing that Weft can show */
  WEFT_ERROR_DAMAGED,   /* the input is corrupt from here on; what came before is valid */
  WEFT_ERROR_CHANGED,   /* the file is no longer the one that was loaded */
  WEFT_ERROR_LIMIT,     /* past one of the limits in docs/user/formats.md, or out of memory */
  WEFT_ERROR_USAGE,     /* something that the user typed */
  WEFT_ERROR_CONDITION, /* a condition that the user asked to fail on is met */
} WeftError;

GQuark weft_error_quark (void);

/* Each sets `error` and returns FALSE. */
gboolean weft_fail (GError **error, WeftError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
gboolean weft_fail_errno (GError **error, const char *doing);

/* Moves `failure` into `error`. Returns TRUE if `failure` is NULL. */
gboolean weft_propagate_if_error (GError *failure, GError **error);
