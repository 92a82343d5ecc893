/* SPDX-License-Identifier: MIT */

/* The course of a recording on a device: start, save on request, stop. It is used on the job's
 * thread. */

#pragma once

#include "record/devices/weft-device-client.h"

/* Each script gets the plan's arguments, and says WEFT_SAY_COMPLETE after the last of a trace. */
typedef struct
{
  /* Runs all the while, and ends the tracing if the connection is lost. It has started when it says
   * so, or when the trace begins to arrive. */
  const char *record;
  /* Ends the tracing and prints the trace. If NULL, `record` prints it, and ends with its input. */
  const char *stop;
  /* Prints what the ring holds. If NULL, the tracing is stopped and started again. */
  const char *save;
  WeftDeviceOutput output;
  gboolean ring_is_here;    /* all is sent, and Weft forgets what is old */
  gboolean tells_each_loss; /* so silence means that nothing was lost */
} WeftDevicePlan;

/* A `record` for a tool that turns tracing on and exits. `begin` fails or prints `failure` if it
 * cannot. The empty lines are written only to find out that nobody reads them any more. */
#define WEFT_SCRIPT_TO_GUARD(begin, failure, abandon)                                              \
  "trap '' HUP PIPE TERM; said=$(" begin " 2>&1); status=$?; echo \"$said\"; "                     \
  "case $status$said in 0*'" failure "'* | [1-9]*) exit 1;; esac; "                                \
  "echo " WEFT_SAY_STARTED " $$; while echo; do sleep 1; done; " abandon " >/dev/null 2>&1"
/* Its `stop`, which gets the guard's process id before the arguments. */
#define WEFT_SCRIPT_TO_FINISH(finish)                                                              \
  "trap '' HUP PIPE TERM; kill -9 \"$1\"; shift; " finish " && echo " WEFT_SAY_COMPLETE

/* Stops the tool `$tool` when the script's input ends, which a lost connection does too. */
#define WEFT_SCRIPT_TO_WATCH_INPUT                                                                 \
  "exec 4<&0; { read -r line; kill $tool; } <&4 >/dev/null 2>&1 & watcher=$!; "

gboolean weft_device_plan_follow (const WeftDevicePlan *plan, const WeftDeviceClient *client,
                                  WeftRecordJob *job, const char *const *arguments, GError **error);

/* The kilobytes of a buffer that has to hold the ring, or else the whole recording. */
guint weft_size_device_buffer (const WeftRecordOptions *options, guint per_second, guint least,
                               guint most);
