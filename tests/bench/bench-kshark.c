/* SPDX-License-Identifier: MIT */

/* Loads a trace.dat with KernelShark's own loader, and prints how many events it has. */

#include <libkshark.h>
#include <stdio.h>
#include <unistd.h>

int
main (int argc, char **argv)
{
  struct kshark_context *context = NULL;
  struct kshark_entry **entries = NULL;
  int stream;

  if (argc != 2 || !kshark_instance (&context) || (stream = kshark_open (context, argv[1])) < 0)
    return 1;

  printf ("%zd\n", kshark_load_entries (context, stream, &entries));
  /* Freeing every entry would be counted against it. */
  fflush (stdout);
  _exit (0);
}
