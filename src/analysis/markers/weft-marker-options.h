/* SPDX-License-Identifier: MIT */

/* The settings of a search for markers: the wait budget, the deadline, bookmarks and rules.
 *
 * Any thread. Options have no lock, so do not change them while they are shared. They own their
 * strings and arrays. */

#pragma once

#include <gio/gio.h>

#include "analysis/markers/weft-marker.h"

#define WEFT_DEFAULT_BUDGET (5 * WEFT_MS)

typedef struct
{
  char *id;
  WeftRange range;
  gint64 tid; /* may be WEFT_UNKNOWN */
  char *note;
  WeftHue hue;
  gboolean is_on_task; /* on the task of `pid` and `gid`, which has no tid */
  gint64 pid, gid;
} WeftBookmark;

typedef struct
{
  char *id;
  char *title; /* may be empty */
  char *match; /* as weft_rule_parse() takes it */
  WeftHue hue;
  gboolean is_required; /* if it cannot be applied, that is an error and not only a caveat */
} WeftRuleNote;

/* The user's word on how long each activation of the threads of one name may take. */
typedef struct
{
  char *thread;
  gint64 allowed; /* 0 says that they have no deadline */
} WeftDeadline;

/* Calls `func` with a marker for each row of an SQL query. It is a callback because query/
 * depends on this folder. */
typedef gboolean (*WeftQueryFunc) (WeftTrace *trace, const char *sql, WeftMarkerFunc func,
                                   gpointer data, GCancellable *cancellable, GError **error);

typedef struct
{
  gint64 budget; /* 0 for `default_budget`, which does not apply if the clock counts ticks */
  gint64 default_budget;
  char *frames;  /* may be NULL */
  gint64 period; /* may be 0 */
  gint64 offset; /* a time at which a period of the grid begins, or WEFT_UNKNOWN for no grid */
  GArray *bookmarks;
  GArray *rules;
  GArray *deadlines;
  WeftQueryFunc run_query; /* may be NULL if no rule is a query */
} WeftMarkerOptions;

/* `thread` may be a task, or no thread. */
void weft_bookmark_set_row (WeftBookmark *self, const WeftTrace *trace, WeftThreadId thread);
WeftThreadId weft_bookmark_find_row (const WeftBookmark *self, const WeftTrace *trace);

WeftMarkerOptions *weft_marker_options_new (void);
void weft_marker_options_free (WeftMarkerOptions *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftMarkerOptions, weft_marker_options_free)

/* The flag of each input that differs between the two. */
WeftMarkerFlags weft_marker_options_diff (const WeftMarkerOptions *a, const WeftMarkerOptions *b);
/* 0 if there is none. */
gint64 weft_marker_options_get_budget (const WeftMarkerOptions *self, WeftClock clock);
