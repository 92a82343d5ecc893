/* SPDX-License-Identifier: MIT */

/* The helper's side of weft-tracefs-protocol.h. It all goes to standard output. */

#pragma once

#include <stdbool.h>
#include <tracefs.h>

void weft_reply (const char *format, ...) __attribute__ ((format (printf, 1, 2)));
/* Tells why the last call failed, by errno. Returns false. */
bool weft_reply_failure (const char *doing);
/* Each sends nothing if there is no such file. `instance` is NULL for the top level. */
void weft_reply_path (const char *name, const char *path);
void weft_reply_file (struct tracefs_instance *instance, const char *name, const char *file);

/* Sends the full pages of a trace_pipe_raw, and with `all` the last one too. */
void weft_reply_pages (int raw, int buffer, int cpu, int page_size, bool all);
/* False once nobody is listening. */
bool weft_replies_flush (void);
