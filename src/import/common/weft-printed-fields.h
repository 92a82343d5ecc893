/* SPDX-License-Identifier: MIT */

/* The fields of an event that is known only by its text. */

#pragma once

#include "import/common/weft-event-names.h"
#include "model/weft-event-source.h"

/* Text that is in no field becomes the field "string". */
void weft_list_printed_fields (const WeftNamedType *type, WeftText payload, WeftFieldFunc func,
                               gpointer data);

/* The same, as typed values. */
static inline void
weft_visit_printed_fields (const WeftNamedType *type, WeftText payload,
                           const WeftFieldVisitor *visitor)
{
  weft_list_printed_fields (type, payload, weft_field_visitor_give_printed, (gpointer) visitor);
}
