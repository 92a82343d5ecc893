/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib.h>

#define WEFT_ERROR (weft_error_quark ())

typedef enum
{
  WEFT_ERROR_UNUSABLE,  /* the input holds nothing that Weft can show */
  WEFT_ERROR_DAMAGED,   /* the input stops making sense here; what came before is good */
  WEFT_ERROR_CHANGED,   /* the file is no longer the one that was loaded */
  WEFT_ERROR_LIMIT,     /* past one of the limits in docs/user/formats.md, or out of memory */
  WEFT_ERROR_USAGE,     /* something that the user typed */
  WEFT_ERROR_CONDITION, /* what the user asked to fail on is so */
} WeftError;

GQuark weft_error_quark (void);

/* Each sets `error` and returns FALSE. */
gboolean weft_fail (GError **error, WeftError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
gboolean weft_fail_errno (GError **error, const char *doing);

/* Takes `failure`, which may be NULL, and returns whether it is. */
gboolean weft_pass_on (GError *failure, GError **error);
