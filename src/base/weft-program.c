/* SPDX-License-Identifier: MIT */

#include "base/weft-program.h"

#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <signal.h>

void
weft_program_init (void)
{
  /* Makes a write past `ulimit -f` return an error, as on a full disk. */
  signal (SIGXFSZ, SIG_IGN);
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, WEFT_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
