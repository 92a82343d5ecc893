/* SPDX-License-Identifier: MIT */

/* Targets whose own tools make the file: Android, OpenHarmony and macOS. */

#pragma once

#include "record/weft-record-job.h"

extern const WeftTarget weft_adb_target;
extern const WeftTarget weft_hdc_target;
extern const WeftTarget weft_macos_target;
