/* SPDX-License-Identifier: MIT */

/* Why a recording failed. Any thread may call these. */

#pragma once

#include <glib.h>

#define WEFT_RECORD_ERROR (weft_record_error_quark ())

typedef enum
{
  WEFT_RECORD_ERROR_FAILED,  /* the message names the cause and the remedy */
  WEFT_RECORD_ERROR_SANDBOX, /* the message's last line is the command that grants the permission */
} WeftRecordError;

GQuark weft_record_error_quark (void);
/* Sets WEFT_RECORD_ERROR_FAILED, and returns FALSE. */
gboolean weft_record_fail (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);
