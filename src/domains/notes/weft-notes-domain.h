/* SPDX-License-Identifier: MIT */

/* The markers that the user's notes ask for. */

#pragma once

#include "model/weft-domain.h"

extern const WeftMarkerKind weft_bookmark_markers;
extern const WeftMarkerKind weft_period_markers;
extern const WeftMarkerKind weft_rule_markers;
