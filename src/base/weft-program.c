/* SPDX-License-Identifier: MIT */

#include "base/weft-program.h"

#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>

void
weft_program_init (void)
{
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, WEFT_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
