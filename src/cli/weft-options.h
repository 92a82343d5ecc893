/* SPDX-License-Identifier: MIT */

/* The options of each command, as they were typed.
 *
 * Main thread only. The struct owns its strings. */

#pragma once

#include "cli/weft-command.h"

/* The options that are validated before they go into the request. */
typedef struct
{
  char *format;
  char *height;
  char **tids;
  char **cpus;
  char **pids;
  char **gids;
  char **files;
} WeftRawOptions;

/* Prints the help and exits if that is asked for. */
gboolean weft_raw_options_parse (WeftRawOptions *self, WeftRequest *request, char **arguments,
                                 GError **error);
void weft_raw_options_clear (WeftRawOptions *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftRawOptions, weft_raw_options_clear)
