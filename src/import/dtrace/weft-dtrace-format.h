/* SPDX-License-Identifier: MIT */

/* The log that Intel SEAPI's collector has DTrace write on macOS. */

#pragma once

#include "import/weft-format.h"

extern const WeftFormat weft_dtrace_format;
