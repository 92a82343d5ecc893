/* SPDX-License-Identifier: MIT */

/* Turns records, in the order of their times, into a trace: keeps each as an event and hands it
 * to the decoders that listen to it. */

#pragma once

#include "model/weft-trace.h"

typedef struct _WeftDecoding WeftDecoding;

WeftDecoding *weft_decoding_new (WeftTrace *trace);
void weft_decoding_free (WeftDecoding *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftDecoding, weft_decoding_free)

/* The file says that there are this many CPUs, whether or not they have events. */
void weft_decoding_declare_cpus (WeftDecoding *self, guint n_cpus);
/* Secures the memory for a batch of records. */
gboolean weft_decoding_make_room (WeftDecoding *self, GError **error);
/* Returns how many were taken: it stops at a record that is earlier than the one before. */
gsize weft_decoding_feed (WeftDecoding *self, const WeftRecord *records, gsize n_records);
/* The recorder's list of tasks has this one. With `is_process`, the name is the process's. */
void weft_decoding_list_task (WeftDecoding *self, gint32 tid, gint32 pid, WeftText name,
                              gboolean is_process);
/* Whatever follows this CPU's last event in that buffer is missing. */
void weft_decoding_lose_tail (WeftDecoding *self, guint cpu, guint instance);
void weft_decoding_finish (WeftDecoding *self);
