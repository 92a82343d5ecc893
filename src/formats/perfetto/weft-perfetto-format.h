/* SPDX-License-Identifier: MIT */

/* Perfetto's protobuf traces. */

#pragma once

#include "formats/weft-format.h"

extern const WeftFormat weft_perfetto_format;
