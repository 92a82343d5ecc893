/* SPDX-License-Identifier: MIT */

/* Weft's instance of ftrace, and its use of the top-level buffer. remote.sh follows the same rules.
 *
 * An instance's name says all that has to be undone: "weft-record-PID", then "-marks" if the top
 * level is read too, and then "-on" if that had to be switched on. So whoever finds one without an
 * owner can tidy up. The owner keeps `free_buffer` open, which makes rmdir fail. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <tracefs.h>

#define WEFT_INSTANCE_PREFIX "weft-record-"

/* `instance` is NULL for the top level. Whether the file starts with `text`. */
bool weft_file_starts_with (struct tracefs_instance *instance, const char *file, const char *text);

/* Whether another tracer has switched something on there, or is reading it. */
bool weft_top_is_wanted (void);
bool weft_top_holds_a_trace (bool is_on);
/* Removes the instances whose owners have died, and then names a new one. */
void weft_instance_choose_name (char *name, size_t size);
/* False if it is still in use. */
bool weft_instance_remove (const char *name);
/* Starts a process that removes the instance as soon as this one has ended, however it ends. */
bool weft_instance_guard (const char *name);
