/* SPDX-License-Identifier: MIT */

#pragma once

#include "import/weft-format.h"

/* The Common Trace Format, versions 1.8 and 2, as LTTng writes it. */
extern const WeftFormat weft_ctf_format;
