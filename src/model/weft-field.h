/* SPDX-License-Identifier: MIT */

/* One field of an event, as a typed value. It owns none of its texts. Any thread may call these. */

#pragma once

#include "base/weft-number.h"

/* How the bits of an integer are meant, and shown. */
typedef enum
{
  WEFT_NOTATION_SIGNED,
  WEFT_NOTATION_UNSIGNED,
  WEFT_NOTATION_HEXADECIMAL,
} WeftNotation;

/* The texts are valid only during the callback that receives the field. */
typedef struct
{
  WeftText name;     /* an array's elements are "load0", "load1" and so on */
  WeftText text;     /* as the file has it; no text where the file stores a number */
  WeftNumber number; /* none for a text, and for an integer too large to be a gint64 */
  WeftNotation notation;
  gboolean is_declared; /* the format says that all such events have it, and with this type */
} WeftField;

/* For a binary file's integer. */
static inline WeftField
weft_field_of_integer (WeftText name, guint64 bits, WeftNotation notation)
{
  WeftField self = { name, .number = weft_number_of ((gint64) bits), .notation = notation };

  /* An address or a mask is no negative number. */
  if (notation != WEFT_NOTATION_SIGNED && bits > G_MAXINT64)
    self.number.type = WEFT_NUMBER_NONE;
  return self;
}

/* The value for people. It may borrow `buffer`. */
WeftText weft_field_get_text (const WeftField *self, WeftLabel *buffer);

typedef struct
{
  void (*field) (const WeftField *field, gpointer data); /* must not read another event */
  /* After an array's elements, with its name and length. May be NULL. */
  void (*array_end) (WeftText name, guint length, gpointer data);
  gpointer data;
  WeftText only; /* if it is set, a format may leave out the fields of other names */
} WeftFieldVisitor;

/* The rest is for the formats. */

/* `element` has the name of its array. */
void weft_field_visitor_give_element (const WeftFieldVisitor *self, WeftField element, guint index);
void weft_field_visitor_end_array (const WeftFieldVisitor *self, WeftText name, guint length);
/* For a file that is text: gives the value the type that it looks like. An array is "{1 2 3}".
 * `visitor` is a WeftFieldVisitor. */
void weft_field_visitor_give_printed (WeftText name, WeftText value, gpointer visitor);
