/* SPDX-License-Identifier: MIT */

/* The optional parts of a perf.data. A file has them after its records, and a pipe among them. */

#pragma once

#include "import/perf/weft-perf-file.h"

/* These are for opening. */
gboolean weft_perf_feature_is_wanted (guint64 number);
void weft_perf_file_add_feature (WeftPerfFile *self, guint64 number, WeftText content);
void weft_perf_file_set_kallsyms (WeftPerfFile *self, WeftText text);
/* Once the file has been read: gives the events their names and formats. */
void weft_perf_file_apply_features (WeftPerfFile *self);

/* Empty if the file lacks it. */
WeftBytes weft_perf_file_get_feature (const WeftPerfFile *self, guint number);
/* Of a feature that is one string. */
WeftText weft_perf_file_get_string (const WeftPerfFile *self, guint number);
/* Whether its header says that it is a directory's `data`, with records in other files. */
gboolean weft_perf_file_has_thread_files (const WeftPerfFile *self);
/* Those that were online, or 0. */
guint weft_perf_file_count_cpus (const WeftPerfFile *self);

/* Lines for the trace's description. */
void weft_perf_file_describe (const WeftPerfFile *self, GString *out);
