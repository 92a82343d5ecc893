/* SPDX-License-Identifier: MIT */

#include "record/helper/weft-instance.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define REMOVAL_TRIES 100
#define REMOVAL_PAUSE_US 50000

bool
weft_file_starts_with (struct tracefs_instance *instance, const char *file, const char *text)
{
  char *content = tracefs_instance_file_read (instance, file, NULL);
  bool starts = content != NULL && strncmp (content, text, strlen (text)) == 0;

  free (content);
  return starts;
}

static bool
top_is_taken (void)
{
  return !weft_file_starts_with (NULL, "events/enable", "0")
         || !weft_file_starts_with (NULL, "current_tracer", "nop\n");
}

/* Somebody may yet want to read events that are left there, or the marks of a trace that was
 * stopped. Marks in a buffer that is on are only what programs write all the time. */
bool
weft_top_holds_a_trace (bool is_on)
{
  int fd = tracefs_instance_file_open (NULL, "trace", O_RDONLY | O_CLOEXEC);
  FILE *file = fd >= 0 ? fdopen (fd, "r") : NULL;
  bool holds = file == NULL;
  char *line = NULL;
  size_t size = 0;

  while (!holds && getline (&line, &size, file) > 0)
    holds = *line != '#' && (!is_on || strstr (line, "tracing_mark_write") == NULL);
  free (line);
  if (file != NULL)
    fclose (file);
  return holds;
}

static bool
top_has_reader (void)
{
  int fd = tracefs_instance_file_open (NULL, "trace_pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

  if (fd >= 0)
    close (fd);
  return fd < 0;
}

bool
weft_top_is_wanted (void)
{
  return top_is_taken () || top_has_reader ();
}

/* The instance takes the top's clock, since setting that would empty its buffer. */
static bool
top_suits (void)
{
  static const char *const clocks[] = {
    "local", "global", "mono", "mono_raw", "boot", "perf", "tai"
  };
  char *clock = tracefs_get_clock (NULL);
  long long page_kb = 0;
  bool counts_time = false;

  for (size_t i = 0; clock != NULL && i < sizeof clocks / sizeof *clocks; i++)
    counts_time |= strcmp (clock, clocks[i]) == 0;
  free (clock);
  return counts_time
         && (tracefs_instance_file_read_number (NULL, "buffer_subbuf_size_kb", &page_kb) != 0
             || page_kb * 1024 == getpagesize ());
}

bool
weft_instance_remove (const char *name)
{
  struct tracefs_instance *instance = tracefs_instance_alloc (NULL, name);
  bool is_gone = instance == NULL || tracefs_instance_destroy (instance) == 0;

  if (instance != NULL && is_gone && strstr (name, "-marks-on") != NULL && !top_is_taken ())
    {
      tracefs_trace_off (NULL);
      /* A mark left there would look like a trace that somebody has stopped. */
      if (!weft_top_holds_a_trace (true))
        tracefs_instance_file_clear (NULL, "trace");
    }
  tracefs_instance_free (instance);
  return is_gone;
}

static int
tidy_cb (const char *name, void *has_marks)
{
  if (strncmp (name, WEFT_INSTANCE_PREFIX, strlen (WEFT_INSTANCE_PREFIX)) == 0
      && !weft_instance_remove (name))
    *(bool *) has_marks |= strstr (name, "-marks") != NULL;
  return 0;
}

void
weft_instance_choose_name (char *name, size_t size)
{
  bool other_has_marks = false, is_on;

  tracefs_instances_walk (tidy_cb, &other_has_marks);
  is_on = weft_file_starts_with (NULL, "tracing_on", "1");
  snprintf (name, size, WEFT_INSTANCE_PREFIX "%d%s", getpid (),
            other_has_marks || weft_top_is_wanted () || !top_suits ()
                    || weft_top_holds_a_trace (is_on)
                ? ""
            : is_on ? "-marks"
                    : "-marks-on");
}

bool
weft_instance_guard (const char *name)
{
  int ends[2];
  pid_t guard;
  char byte;

  if (pipe2 (ends, O_CLOEXEC) != 0 || (guard = fork ()) < 0)
    return false;
  if (guard > 0)
    return close (ends[0]) == 0;

  /* It must outlive a kill of the whole group, and keep no pipe to Weft open. */
  setsid ();
  prctl (PR_SET_NAME, "weft-record-end");
  close (ends[1]);
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    close (fd);
  while (read (ends[0], &byte, 1) < 0 && errno == EINTR)
    continue;
  for (int i = 0; i < REMOVAL_TRIES && !weft_instance_remove (name); i++)
    usleep (REMOVAL_PAUSE_US);
  _exit (EXIT_SUCCESS);
}
