/* SPDX-License-Identifier: MIT */

/* Where the user lets Weft look for symbols. The strings belong to whoever made the options. */

#pragma once

#include <glib.h>

typedef struct
{
  const char *const *folders; /* searched by build id; ends with NULL, and may be NULL */
  gboolean uses_debuginfod;   /* nothing else ever uses the network */
  /* When the trace was last written, in seconds since 1970, or 0 for now. The loader sets it. A
   * binary that changed later is not the one that ran. */
  gint64 trace_time;
} WeftSymbolOptions;

/* A copy of a trace is newer than the recording, and so may a rebuilt binary be. This gives the
 * earlier of `trace_time` and the latest that this machine can have been up for `uptime` ns. */
static inline gint64
weft_bound_trace_time (gint64 trace_time, gint64 uptime)
{
  gint64 now = g_get_real_time () / G_USEC_PER_SEC, up = g_get_monotonic_time () / G_USEC_PER_SEC;
  gint64 then = uptime / 1000 / G_USEC_PER_SEC;
  /* For rounding, and for NTP, which may slew the clock by 500 ppm. */
  gint64 bound = now - (up - then) + 2 + up / 2000;

  return uptime > 0 && bound < (trace_time != 0 ? trace_time : now) ? bound : trace_time;
}

/* The copy owns its strings, until it is cleared. */
static inline WeftSymbolOptions
weft_symbol_options_copy (const WeftSymbolOptions *self)
{
  WeftSymbolOptions copy = *self;

  copy.folders = (const char *const *) g_strdupv ((char **) self->folders);
  return copy;
}

static inline void
weft_symbol_options_clear (WeftSymbolOptions *self)
{
  g_strfreev ((char **) g_steal_pointer (&self->folders));
}
