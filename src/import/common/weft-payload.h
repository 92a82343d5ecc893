/* SPDX-License-Identifier: MIT */

/* The fields in what follows an event's name. The caller frees a WeftShapes. It never changes, so
 * any thread may use it. Texts point into the payload. */

#pragma once

#include "model/weft-event-source.h"

/* A value is as it was printed. Neither text outlives the call. */
typedef void (*WeftFieldFunc) (WeftText name, WeftText value, gpointer data);

/* The known text layouts ("shapes") of one event, such as the kernel's and trace-cmd's. */
typedef struct _WeftShapes WeftShapes;

WeftShapes *weft_shapes_new (const char *event);
void weft_shapes_free (WeftShapes *self);

/* Fills the record's fields if the payload has one of the shapes, exactly. A name may look like
 * further fields, so only the whole shape can tell where it ends. */
gboolean weft_shapes_match (const WeftShapes *self, WeftText payload, WeftRecord *record);

/* Gives every field of the shape that the payload has. FALSE if it has none of them. */
gboolean weft_shapes_list_fields (const WeftShapes *self, WeftText payload, WeftFieldFunc func,
                                  gpointer data);

/* Appends the payload as the kernel itself prints it. FALSE, with nothing appended, if it is in
 * that form already, or lacks a field of it. */
gboolean weft_shapes_append_kernel_form (const WeftShapes *self, WeftText payload, GString *out);

gboolean weft_payload_starts_with_field (WeftText payload);
/* Takes the next "key=value" off `rest`. Words without "=" extend the value before them. */
gboolean weft_payload_take_field (WeftText *rest, WeftText *key, WeftText *value);

/* Fills the record's fields from "key=value" pairs in any order, for kernels that print a shape
 * of their own. FALSE if one that is needed is missing. */
gboolean weft_payload_bind (WeftText payload, WeftRecord *record);
