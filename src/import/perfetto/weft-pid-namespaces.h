/* SPDX-License-Identifier: MIT */

/* A program in a container gives its own ids, while the kernel's events have the host's. The
 * process tree ties the two together, and may come after the events.
 *
 * It borrows the writers. One thread at a time may change it; after that, any thread may translate
 * marks. */

#pragma once

#include "model/weft-program-record.h"

typedef struct _WeftPidNamespaces WeftPidNamespaces;

WeftPidNamespaces *weft_pid_namespaces_new (void);
void weft_pid_namespaces_free (WeftPidNamespaces *self);

/* The host's thread `tid` of the process `pid` knows itself as `own_tid`. */
void weft_pid_namespaces_add (WeftPidNamespaces *self, gint32 tid, gint32 pid, gint32 own_tid);
/* The host's process `pid` described this writer, perhaps with ids of its own. */
void weft_pid_namespaces_add_writer (WeftPidNamespaces *self, WeftRecordWriter *writer, gint32 pid);
/* Gives the writers the host's ids, once the whole tree is known. */
void weft_pid_namespaces_translate_writers (WeftPidNamespaces *self);
/* A mark that the thread `tid` wrote, with the host's pid for its own. A new text is kept in
 * `texts`. */
WeftText weft_pid_namespaces_translate_mark (const WeftPidNamespaces *self, gint32 tid,
                                             WeftText mark, GStringChunk *texts);
