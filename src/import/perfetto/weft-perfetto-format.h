/* SPDX-License-Identifier: MIT */

/* Perfetto's protobuf traces. */

#pragma once

#include "import/weft-format.h"

extern const WeftFormat weft_perfetto_format;
