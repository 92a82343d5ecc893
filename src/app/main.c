/* SPDX-License-Identifier: MIT */

#include "app/weft-application.h"
#include "base/weft-program.h"

int
main (int argc, char **argv)
{
  g_autoptr (WeftApplication) application = NULL;

  weft_program_init ();
  application = weft_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
