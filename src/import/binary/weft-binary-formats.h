/* SPDX-License-Identifier: MIT */

#pragma once

#include "import/weft-format.h"

/* trace-cmd's trace.dat, versions 6 and 7. */
extern const WeftFormat weft_dat_format;
/* Raw per-CPU pages with their format files, laid out as in tracefs or as SchedViz collects them.
 */
extern const WeftFormat weft_pages_format;
