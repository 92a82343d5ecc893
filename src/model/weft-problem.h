/* SPDX-License-Identifier: MIT */

/* What was wrong with a trace that could still be read. A problem borrows its detail, and the
 * caller frees its message. Any thread may call these. */

#pragma once

#include "model/weft-domain.h"

typedef enum
{
  WEFT_PROBLEM_INCOMPLETE,
  WEFT_PROBLEM_CANCELLED,
  WEFT_PROBLEM_FILE_CHANGED,
  WEFT_PROBLEM_PARTIAL_SOURCE,
  WEFT_PROBLEM_LOST_EVENTS,
  WEFT_PROBLEM_LOST_PACKETS,
  WEFT_PROBLEM_LOST_SAMPLES,
  WEFT_PROBLEM_THROTTLED_SAMPLING,
  WEFT_PROBLEM_OVERWRITTEN,
  WEFT_PROBLEM_DAMAGED_CONTAINER,
  WEFT_PROBLEM_TRUNCATED,
  WEFT_PROBLEM_INFERRED_CPUS,
  WEFT_PROBLEM_BAD_PAGE,
  WEFT_PROBLEM_BAD_METADATA,
  WEFT_PROBLEM_MISSING_FIELD,
  WEFT_PROBLEM_MIXED_CLOCKS,
  WEFT_PROBLEM_OTHER_MACHINE,
  WEFT_PROBLEM_UNREADABLE_LINE,
  WEFT_PROBLEM_OUT_OF_RANGE,
  WEFT_PROBLEM_UNREADABLE_FIELDS,
  WEFT_PROBLEM_UNREADABLE_EVENT,
  WEFT_PROBLEM_UNKNOWN_RECORD,
  WEFT_PROBLEM_UNREAD_DATA,
  WEFT_PROBLEM_RENUMBERED,
  WEFT_PROBLEM_SKIPPED_PART,
  WEFT_PROBLEM_UNKNOWN_CLOCK,
  WEFT_PROBLEM_SHIFTED_STATES,
  WEFT_PROBLEM_MISSING_SWITCH,
  WEFT_PROBLEM_FAULTED_MARK,
  WEFT_PROBLEM_INVALID_TEXT,
  WEFT_PROBLEM_NEGATIVE_TIMES,
  WEFT_PROBLEM_ORPHAN,
  WEFT_PROBLEM_UNPAIRED,
  WEFT_PROBLEM_OLD_LOGS,
  WEFT_PROBLEM_LIMIT,
  WEFT_N_COMMON_PROBLEM_KINDS, /* those of the domains follow */
} WeftProblemKind;

struct _WeftProblemKindInfo
{
  const char *name;    /* which scripts rely on */
  const char *message; /* untranslated */
};

guint weft_count_problem_kinds (void);
/* The number of a kind that a domain lists. */
WeftProblemKind weft_problem_kind_of (const WeftProblemKindInfo *info);

typedef enum
{
  WEFT_WHERE_NOWHERE,
  WEFT_WHERE_LINE,
  WEFT_WHERE_OFFSET,
  WEFT_WHERE_TIME,
} WeftWhere;

#define WEFT_MAX_PROBLEM_PLACES 16

/* One occurrence, or the sum of all of a kind. A sum has the first one's position and detail. */
typedef struct
{
  WeftProblemKind kind;
  WeftWhere where;
  gint64 position;
  guint64 count;      /* of occurrences; 0 is taken as 1 */
  guint64 events;     /* how many were lost, where that is known */
  const char *detail; /* may be NULL */
} WeftProblem;

/* Whether Weft skipped events that are in the file. Events lost while recording do not count. */
gboolean weft_problem_kind_skips_events (WeftProblemKind kind);

const char *weft_problem_get_name (const WeftProblem *self);
char *weft_problem_dup_message (const WeftProblem *self);
