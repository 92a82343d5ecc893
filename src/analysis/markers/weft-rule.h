/* SPDX-License-Identifier: MIT */

/* A rule of the user's, such as "slice decode* if duration > 2ms". docs/user/markers.md has the
 * grammar.
 *
 * Any thread. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include "base/weft-number.h"

typedef enum
{
  WEFT_RULE_SLICE,
  WEFT_RULE_EVENT,
  WEFT_RULE_SPAN,
  WEFT_RULE_QUERY,
} WeftRuleType;

typedef struct
{
  char *field;
  guint outcomes; /* a bit each for less, equal and more; 0 for "contains" */
  char *text;
  WeftNumber number;
} WeftCondition;

typedef struct
{
  WeftRuleType type;
  char *name;     /* a pattern with * and ?, or a query's SQL */
  char *end_name; /* of a span */
  char *key;      /* the field that pairs a span's events; NULL to pair them by thread */
  GArray *conditions;
} WeftRule;

WeftRule *weft_rule_parse (const char *text, GError **error);
void weft_rule_free (WeftRule *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftRule, weft_rule_free)

/* As numbers if both are, and else as text. */
gboolean weft_condition_holds (const WeftCondition *self, WeftText text, WeftNumber number);
