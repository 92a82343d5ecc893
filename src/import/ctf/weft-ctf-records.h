/* SPDX-License-Identifier: MIT */

/* Makes records of events, which it must be given in the order of time. LTTng says neither who
 * wrote an event nor whether that was in an interrupt, so this follows both on each CPU.
 *
 * It borrows its session, and is for one thread at a time. */

#pragma once

#include "import/ctf/weft-ctf-stream.h"
#include "import/weft-batch.h"

typedef struct _WeftCtfRecords WeftCtfRecords;

WeftCtfRecords *weft_ctf_records_new (const WeftCtfSession *session);
void weft_ctf_records_free (WeftCtfRecords *self);

/* Every batch starts here, and must be ended. */
void weft_ctf_records_begin_batch (WeftCtfRecords *self, WeftBatch *batch);
void weft_ctf_records_end_batch (WeftCtfRecords *self, gboolean is_last);

/* Adds the record of the event that the stream is at. */
void weft_ctf_records_add (WeftCtfRecords *self, const WeftCtfStream *stream);
/* Says who runs on the CPU from now on, or -1 if that is not known. */
void weft_ctf_records_set_writer (WeftCtfRecords *self, guint cpu, gint64 tid);

/* The CPU of the stream's event. May be WEFT_NO_CPU. */
guint weft_ctf_get_cpu_of_event (const WeftCtfStream *stream);
/* The buffer that the stream's events count as being from. */
guint weft_ctf_get_instance (const WeftCtfStream *stream);
