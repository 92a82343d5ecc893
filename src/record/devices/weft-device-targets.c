/* SPDX-License-Identifier: MIT */

#include "record/devices/weft-device-targets.h"

const WeftTarget weft_adb_target, weft_hdc_target, weft_macos_target;
