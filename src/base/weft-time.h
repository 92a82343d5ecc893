/* SPDX-License-Identifier: MIT */

/* Reading and printing times. A time is a gint64 on the trace's own clock. Any thread may call
 * these, and labels are returned by value. */

#pragma once

#include <glib.h>

#define WEFT_US G_GINT64_CONSTANT (1000)
#define WEFT_MS (1000 * WEFT_US)
#define WEFT_SECOND (1000 * WEFT_MS)
#define WEFT_MINUTE (60 * WEFT_SECOND)
#define WEFT_HOUR (60 * WEFT_MINUTE)

/* Times lie from 0 to here (146 years), so that adding or subtracting two cannot overflow. */
#define WEFT_TIME_MAX (G_MAXINT64 / 2)

typedef enum
{
  WEFT_CLOCK_NANOSECONDS,
  WEFT_CLOCK_TICKS, /* of a length that the trace does not state */
} WeftClock;

typedef struct
{
  gint64 start;
  gint64 end;
} WeftRange;

#define WEFT_RANGE_ALL ((WeftRange){ 0, WEFT_TIME_MAX })

static inline gint64
weft_range_length (WeftRange range)
{
  return range.end - range.start;
}

/* If they do not overlap, the result is an empty range at the later start. */
static inline WeftRange
weft_range_intersect (WeftRange a, WeftRange b)
{
  gint64 start = MAX (a.start, b.start);

  return (WeftRange){ start, MAX (start, MIN (a.end, b.end)) };
}

/* For sums over many threads, which could overflow. */
static inline gint64
weft_add_times (gint64 a, gint64 b)
{
  return MIN (a + b, WEFT_TIME_MAX);
}

/* Sharing only an edge is not enough, unless one of the two is an instant. */
static inline gboolean
weft_range_overlaps (WeftRange a, WeftRange b)
{
  if (a.start == a.end || b.start == b.end)
    return a.start <= b.end && b.start <= a.end;
  return a.start < b.end && b.start < a.end;
}

/* Small enough to return by value, so a time can be formatted inside a printf. */
typedef struct
{
  char text[64];
} WeftLabel;

/* To three digits: "53.2 ms". */
WeftLabel weft_format_duration (gint64 duration, WeftClock clock);
/* With every digit that is not a trailing zero, in the unit that suits `scale`: "53.25 ms". */
WeftLabel weft_format_exact (gint64 duration, gint64 scale, WeftClock clock);
/* As traces print it: "3.466292 s". */
WeftLabel weft_format_time (gint64 time, WeftClock clock);
/* With the locale's grouping: "56,882". */
WeftLabel weft_format_count (guint64 count);

/* A bare integer, seconds as traces print them, a number with a unit, or any of them after "+"
 * for an offset from `origin`. */
gboolean weft_parse_time (const char *text, gint64 origin, WeftClock clock, gint64 *time,
                          GError **error);
/* A number with a unit, such as "5ms"; a bare integer is in the clock's own unit. */
gboolean weft_parse_duration (const char *text, WeftClock clock, gint64 *duration, GError **error);

/* Fails, saying how long the trace lasts, if nothing of `asked` is in it. */
gboolean weft_check_overlap (WeftRange trace, WeftRange asked, WeftClock clock, GError **error);

/* For sorting gint64. */
static inline int
weft_compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const gint64 *) a > *(const gint64 *) b) - (*(const gint64 *) a < *(const gint64 *) b);
}

/* Where a percentile is among `n` sorted values, by nearest rank. `n` is not 0. */
static inline guint64
weft_percentile_index (guint64 n, guint percent)
{
  return MAX ((n * percent + 99) / 100, 1) - 1;
}
