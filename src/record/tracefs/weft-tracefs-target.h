/* SPDX-License-Identifier: MIT */

/* Linux, here or over ssh. Its pages are streamed to Weft, which writes the trace.dat. */

#pragma once

#include "record/weft-record-job.h"

extern const WeftTarget weft_tracefs_target;
