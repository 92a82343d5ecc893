/* SPDX-License-Identifier: MIT */

/* Running programs on the user's machine, also from inside a Flatpak. Any thread may call these.
 * The caller owns what they return. */

#pragma once

#include <gio/gio.h>

gboolean weft_is_in_sandbox (void);
/* The command that lets the Flatpak run programs outside it. */
char *weft_dup_sandbox_grant (void);

/* Where one of Weft's own files is, as programs outside the sandbox see it. */
char *weft_host_dup_path (const char *path);

/* Starts a tool such as ssh or adb. It ignores Ctrl+C, so that Weft can still end the recording
 * through it. Fails with WEFT_RECORD_ERROR_SANDBOX, or with a message that says what to install. */
GSubprocess *weft_host_spawn (const char *const *argv, GSubprocessFlags flags, GError **error);

/* Starts the user's own command. Under sudo it runs as the user who called that. */
GSubprocess *weft_host_run_as_user (const char *const *argv, GError **error);
/* Under sudo, makes that user the file's owner. */
void weft_host_give_to_user (GFile *file);
