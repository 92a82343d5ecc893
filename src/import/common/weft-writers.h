/* SPDX-License-Identifier: MIT */

/* The processes and threads that a format's own events name. The table owns what it returns, and is
 * for one thread at a time. */

#pragma once

#include "model/weft-program-record.h"

typedef struct _WeftWriters WeftWriters;

/* A writer's struct is `writer_size` long, so that a format can keep more after it. */
WeftWriters *weft_writers_new (gsize writer_size);
void weft_writers_free (WeftWriters *self);

/* A key is any unique number. An entry is created if needed, with only its id filled in. */
WeftRecordProcess *weft_writers_get_process (WeftWriters *self, guint64 key, gint64 pid);
WeftRecordWriter *weft_writers_get_thread (WeftWriters *self, WeftRecordProcess *process,
                                           guint64 key, gint64 tid);

/* Stands for the process, with no thread. `process` may be NULL. */
WeftRecordWriter *weft_writers_get_whole (WeftWriters *self, WeftRecordProcess *process);
