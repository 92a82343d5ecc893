/* SPDX-License-Identifier: MIT */

/* Reaching the kernel of a target: through the helper, with polkit if need be, or through ssh. */

#pragma once

#include "record/tracefs/weft-link.h"
#include "record/weft-record-job.h"

/* Makes its requests, and takes the replies until it has what it wants. It may be called again,
 * with more rights. On a failure it passes the last reply to weft_connection_fail(). */
typedef gboolean (*WeftConnectedFunc) (WeftLink *link, gpointer data, GError **error);

/* NULL on a failure, whose message names the cause and the remedy. */
WeftLink *weft_connect (WeftRecordJob *job, WeftConnectedFunc func, gpointer data, GError **error);
/* Blocks until a reply comes. A stop before the start gives the end. */
WeftReply weft_connection_await (WeftRecordJob *job, WeftLink *link);
/* Explains an "error", or the end of the replies. Returns FALSE. */
gboolean weft_connection_fail (WeftRecordJob *job, WeftLink *link, const WeftReply *reply,
                               GError **error);

/* This machine's lines for Weft's option in a trace.dat. The caller frees them. */
char *weft_dup_local_description (void);
