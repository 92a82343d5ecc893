/* SPDX-License-Identifier: MIT */

#include "record/helper/weft-replies.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PIPE_SIZE (1 << 20)
/* So that one busy CPU does not keep the others waiting for good. */
#define MOST_SPLICES 64
#define MOST_PARTIAL_PAGES 3

static bool is_broken;

void
weft_reply (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  vprintf (format, arguments);
  va_end (arguments);
  putchar ('\n');
}

static bool
is_locked_down (void)
{
  FILE *file = fopen ("/sys/kernel/security/lockdown", "re");
  char modes[128] = "";

  if (file == NULL)
    return false;
  if (fgets (modes, sizeof modes, file) == NULL)
    *modes = '\0';
  fclose (file);
  return strstr (modes, "[confidentiality]") != NULL;
}

bool
weft_reply_failure (const char *doing)
{
  int cause = errno;

  if (is_locked_down ())
    weft_reply ("error lockdown");
  else if (cause == EACCES || cause == EPERM || cause == EROFS)
    weft_reply ("error permission");
  else if (cause == ENOMEM)
    weft_reply ("error memory");
  else
    weft_reply ("error other %s: %s", doing, strerror (cause));
  return false;
}

void
weft_reply_path (const char *name, const char *path)
{
  FILE *file = path != NULL ? fopen (path, "re") : NULL;
  char *line = NULL;
  size_t size = 0;

  if (file == NULL)
    return;
  weft_reply ("text %s", name);
  for (ssize_t length; (length = getline (&line, &size, file)) > 0;)
    {
      putchar (' ');
      fwrite (line, 1, (size_t) length, stdout);
      if (line[length - 1] != '\n')
        putchar ('\n');
    }
  free (line);
  fclose (file);
}

void
weft_reply_file (struct tracefs_instance *instance, const char *name, const char *file)
{
  char *path = tracefs_instance_get_file (instance, file);

  weft_reply_path (name, path);
  tracefs_put_tracing_file (path);
}

bool
weft_replies_flush (void)
{
  is_broken |= fflush (stdout) != 0 || ferror (stdout);
  return !is_broken;
}

/* The pages wait in this pipe while their size is sent. They are never copied here. */
static const int *
get_pipe (void)
{
  static int ends[2] = { -1, -1 };

  if (ends[0] < 0 && pipe2 (ends, O_CLOEXEC) == 0)
    {
      fcntl (ends[0], F_SETPIPE_SZ, PIPE_SIZE);
      fcntl (STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
    }
  return ends;
}

static bool
splice_pages (int raw, int buffer, int cpu)
{
  const int *ends = get_pipe ();
  ssize_t size = splice (raw, NULL, ends[1], NULL, PIPE_SIZE, SPLICE_F_MOVE | SPLICE_F_NONBLOCK);

  if (size <= 0)
    return false;
  weft_reply ("pages %d %d %zd", buffer, cpu, size);
  for (ssize_t moved = 0; weft_replies_flush () && size > 0; size -= moved)
    {
      moved = splice (ends[0], NULL, STDOUT_FILENO, NULL, (size_t) size, SPLICE_F_MOVE);
      is_broken |= moved <= 0;
    }
  return !is_broken;
}

static bool
read_page (int raw, int buffer, int cpu, int page_size)
{
  char *page = calloc (1, (size_t) page_size);
  bool has_read = page != NULL && read (raw, page, (size_t) page_size) > 0;

  if (has_read)
    {
      weft_reply ("pages %d %d %d", buffer, cpu, page_size);
      fwrite (page, 1, (size_t) page_size, stdout);
    }
  free (page);
  return has_read;
}

void
weft_reply_pages (int raw, int buffer, int cpu, int page_size, bool all)
{
  /* Some kernels splice no further from a page that was read in part, until the rest is read. */
  for (int round = 0; round < MOST_PARTIAL_PAGES; round++)
    {
      for (int i = 0; i < MOST_SPLICES && splice_pages (raw, buffer, cpu); i++)
        continue;
      if (!all || is_broken || !read_page (raw, buffer, cpu, page_size))
        return;
    }
}
