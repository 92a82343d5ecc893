/* SPDX-License-Identifier: MIT */

/* Stacks in Chrome's JSON: instants for Perfetto, and samples for chrome://tracing.
 *
 * For the thread that runs the export. Arguments are borrowed, and the caller frees what is
 * returned. */

#pragma once

#include "export/weft-json-output.h"

/* Writes the instants, and gives the members "stackFrames" and "samples" with a comma after each.
 */
char *weft_json_output_write_stacks (WeftJsonOutput *json, GError **error);
