/* SPDX-License-Identifier: MIT */

/* The options of each command, as they were typed. */

#pragma once

#include "cli/weft-command.h"

/* Those that the request holds only once they are checked. */
typedef struct
{
  char *format;
  char *height;
  char **tids;
  char **cpus;
  char **pids;
  char **gids;
  char **files;
} WeftWords;

/* Prints the help and exits if that is asked for. */
gboolean weft_words_read (WeftWords *self, WeftRequest *request, char **arguments, GError **error);
void weft_words_clear (WeftWords *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftWords, weft_words_clear)
