/* SPDX-License-Identifier: MIT */

/* The options that describe the machine: Weft's own, and the kernel's uname. */

#include "import/binary/weft-dat-private.h"

/* Enough for the most CPUs, and as many disks. */
#define MOST_KEPT (512 << 10)
#define LONGEST_LINE 1024
#define MOST_THREADS (1 << 22)

static void
keep_line (WeftRecording *recording, const char *prefix, WeftText line)
{
  g_autofree char *text = NULL;

  if (line.length > LONGEST_LINE || recording->description->len > MOST_KEPT
      || weft_text_find (line, " ") == NULL)
    return;
  text = weft_text_dup_utf8 (line);
  g_string_append_printf (recording->description, "%s%s\n", prefix, text);
}

static void
list_thread (WeftRecording *recording, WeftText values)
{
  gint64 tid = weft_text_to_number (weft_text_split (&values, ' '));
  gint64 pid = weft_text_to_number (weft_text_split (&values, ' '));

  if (MIN (tid, pid) <= 0 || MAX (tid, pid) > G_MAXINT32 || recording->threads->len >= MOST_THREADS)
    return;
  /* The first is for the writers of events, and the second for threads that events only name. */
  g_hash_table_insert (recording->kernel.tgids, GINT_TO_POINTER (tid), GINT_TO_POINTER (pid));
  g_array_append_vals (recording->threads, &(WeftListedThread){ (gint32) tid, (gint32) pid }, 1);
}

void
weft_dat_read_description (WeftDat *self, WeftText content)
{
  for (WeftText rest = weft_text_split (&content, '\0'); rest.length > 0;)
    {
      WeftText line = weft_text_trim (weft_text_split (&rest, '\n'));

      if (weft_text_take (&line, "tgid "))
        list_thread (self->recording, line);
      else
        keep_line (self->recording, "", line);
    }
}

void
weft_dat_read_uname (WeftDat *self, WeftText content)
{
  WeftText text = weft_text_split (&content, '\0');

  weft_kernel_set_uname (&self->recording->kernel, text);
  keep_line (self->recording, "system kernel ", weft_text_trim (weft_text_split (&text, '\n')));
}
