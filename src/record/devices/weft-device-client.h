/* SPDX-License-Identifier: MIT */

/* Running a script on a device through adb, hdc or ssh, and saying why that failed. These are used
 * on the job's thread. */

#pragma once

#include "record/devices/weft-device-link.h"
#include "record/weft-record-job.h"

typedef struct
{
  const char *sign;   /* part of a message from the client or the device */
  const char *advice; /* the cause and the remedy, untranslated */
} WeftDeviceFault;

/* Its command is PROGRAM [OPTION] [ADDRESS_OPTION ADDRESS] [VERB] SCRIPT. */
typedef struct
{
  const char *program, *option, *address_option, *verb;
  const WeftDeviceFault *faults; /* the first that matches is given; the last has no sign */
} WeftDeviceClient;

/* `script` is one constant line for sh. The arguments reach it as they are, in "$@". */
WeftDeviceLink *weft_device_client_run (const WeftDeviceClient *self, WeftRecordJob *job,
                                        const char *script, const char *const *arguments,
                                        WeftDeviceOutput output, WeftSpool *spool, GError **error);
/* All that a script prints, if it succeeds. The caller frees it. */
char *weft_device_client_ask (const WeftDeviceClient *self, WeftRecordJob *job, const char *script,
                              GError **error);

/* Fails with the advice for these messages, or else with `what` and the last of them. */
gboolean weft_device_client_fail (const WeftDeviceClient *self, const char *what,
                                  const char *messages, GError **error);
