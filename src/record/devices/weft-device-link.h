/* SPDX-License-Identifier: MIT */

/* One run of adb, hdc or ssh, whose output is sorted into the trace and messages. It is used on the
 * job's thread. */

#pragma once

#include "record/devices/weft-spool.h"

#include <gio/gio.h>

/* Neither hdc nor an old adb passes on an exit status, so a script prints these lines. The first
 * is followed by a space and the script's process id. */
#define WEFT_SAY_STARTED "weft-started"
#define WEFT_SAY_COMPLETE "weft-complete"

/* What standard output carries. Standard error has only messages. */
typedef enum
{
  WEFT_OUTPUT_MESSAGES,
  WEFT_OUTPUT_BYTES,
  WEFT_OUTPUT_LINES, /* of a trace; a torn last one is dropped */
  WEFT_OUTPUT_DUMP,  /* ftrace's text, with messages before and after it */
} WeftDeviceOutput;

typedef struct
{
  /* Read only */
  GString *messages; /* whole lines, without the two above */
  gint64 script_id;  /* 0 until the script says that it has started */
  gint64 n_lost;     /* the events that the tool says it lost; -1 if it has not said */
  gboolean is_complete;
  gboolean has_ended;

  /* Private */
  GSubprocess *process;
  WeftDeviceOutput output;
  WeftSpool *spool;
  struct
  {
    int fd; /* -1 after its end */
    GString *rest;
  } pipes[2];
  gint64 last_heard;
} WeftDeviceLink;

/* Borrows the spool, which may be NULL if there are only messages. */
WeftDeviceLink *weft_device_link_open (const char *const *argv, WeftDeviceOutput output,
                                       WeftSpool *spool, GError **error);
/* Ends the program, if it still runs. */
void weft_device_link_free (WeftDeviceLink *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftDeviceLink, weft_device_link_free)

/* Takes what arrives within a moment. It fails only if that cannot be kept. */
gboolean weft_device_link_read (WeftDeviceLink *self, GError **error);
/* Reads to the end, however long that takes: the user may be typing a password. */
gboolean weft_device_link_read_all (WeftDeviceLink *self, GCancellable *cancellable,
                                    GError **error);
/* Closes the program's input and reads to the end. It fails if the device falls silent. */
gboolean weft_device_link_finish (WeftDeviceLink *self, GError **error);
