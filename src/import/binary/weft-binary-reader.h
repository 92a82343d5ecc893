/* SPDX-License-Identifier: MIT */

/* The reader that the formats of pages share. Each only says where the pages are. Its functions
 * are those of a WeftFormat, which says on which threads they run. */

#pragma once

#include "import/binary/weft-recording.h"
#include "import/weft-format.h"

/* Takes `recording`, also on failure. */
WeftReader *weft_binary_reader_new (const WeftFormat *format, WeftRecording *recording,
                                    const WeftReadOptions *options, GError **error);

gboolean weft_binary_reader_claim (WeftReader *reader, WeftBatch *batch, GError **error);
void weft_binary_reader_start_cpu (WeftCpuReader *cpu, WeftBatch *batch);
void weft_binary_reader_read_cpu (WeftCpuReader *cpu, gint64 until, WeftBatch *batch);
void weft_binary_reader_close (WeftReader *reader);
void weft_binary_reader_explain_empty (WeftReader *reader, GError **error);
