/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-tracefs-target.h"

const WeftTarget weft_tracefs_target;
