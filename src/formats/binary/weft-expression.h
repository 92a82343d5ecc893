/* SPDX-License-Identifier: MIT */

/* The C expressions in a `print fmt`. They are parsed here to evaluate constants, and to decide
 * what libtraceevent may be given: it divides by whatever a record holds, and trusts any length. */

#pragma once

#include "formats/binary/weft-event-format.h"

/* As C would. WEFT_UNKNOWN if it is no constant, or has a name that the kernel left unresolved. */
gint64 weft_evaluate_constant (WeftText expression);

/* Whether the print format is made only of parts that libtraceevent prints safely for any record.
 */
gboolean weft_event_format_is_safe_to_print (const WeftEventFormat *format);
/* Whether it compares, divides or shifts the field, so that its sign matters. */
gboolean weft_event_format_heeds_sign (const WeftEventFormat *format, const WeftKernelField *field);
