/* SPDX-License-Identifier: MIT */

/* weft-record-helper, the only part of Weft that may run as root. It takes no arguments, and of its
 * input only the names of events and a number; see weft-tracefs-protocol.h. It writes no file
 * outside tracefs, and runs nothing. It has no GLib, so that there is little of it to trust. */

#include "record/helper/weft-replies.h"
#include "record/helper/weft-tracer.h"
#include "record/tracefs/weft-tracefs-protocol.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define LINE_SIZE 512
#define WORD "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
#define DRAIN_INTERVAL_MS 125
#define DRAINS_IN_A_TICK 4
/* Enough to keep up beside hundreds of busy threads, and never in a real-time thread's way. */
#define NICE (-20)

static volatile sig_atomic_t is_told_to_end;
static pid_t favoured_thread;
static int its_nice;

static void
end_cb (int signal_number)
{
  is_told_to_end = true;
}

/* Byte by byte, so that poll() knows of all that is left. False at the end of the input. */
static bool
read_request (char line[LINE_SIZE])
{
  for (size_t i = 0; i < LINE_SIZE && read (STDIN_FILENO, &line[i], 1) == 1; i++)
    if (line[i] == '\n')
      {
        line[i] = '\0';
        return true;
      }
  return false;
}

static const char *
get_argument (const char *line, const char *word)
{
  size_t length = strlen (word);

  return strncmp (line, word, length) == 0 && line[length] == ' ' ? line + length + 1 : NULL;
}

static bool
is_event_name (const char *event)
{
  size_t length = strspn (event, WORD);
  const char *name = event + length + 1;

  return length > 0 && event[length] == ':' && *name != '\0'
         && (name[strspn (name, WORD)] == '\0' || strcmp (name, "*") == 0);
}

/* Only one thread of the program that started the helper, and none of what that thread starts. */
static void
favour_reader (const char *text)
{
  long tid = strtol (text, NULL, 10);
  char path[LINE_SIZE];

  snprintf (path, sizeof path, "/proc/%d/task/%ld", getppid (), tid);
  if (favoured_thread != 0 || tid <= 0 || getppid () <= 1 || access (path, F_OK) != 0
      || sched_setscheduler ((pid_t) tid, SCHED_OTHER | SCHED_RESET_ON_FORK,
                             &(struct sched_param){ 0 })
             != 0)
    return;
  favoured_thread = (pid_t) tid;
  its_nice = getpriority (PRIO_PROCESS, (id_t) tid);
  setpriority (PRIO_PROCESS, (id_t) tid, NICE);
}

static void
end_favour (void)
{
  char path[LINE_SIZE];

  snprintf (path, sizeof path, "/proc/%d/task/%d", getppid (), favoured_thread);
  if (favoured_thread != 0 && access (path, F_OK) == 0)
    setpriority (PRIO_PROCESS, (id_t) favoured_thread, its_nice);
}

/* `line` is the first request. False unless the last is "start". */
static bool
take_requests (WeftTracer *tracer, char line[LINE_SIZE], bool *is_exact)
{
  while (strcmp (line, "start") != 0)
    {
      const char *event = get_argument (line, "event"), *reader = get_argument (line, "reader");

      if (event != NULL && is_event_name (event))
        weft_tracer_add_event (tracer, event);
      else if (reader != NULL)
        favour_reader (reader);
      else if (strcmp (line, "stacks") == 0)
        weft_tracer_add_stacks (tracer);
      else if (strcmp (line, "exact") == 0)
        *is_exact = true;
      else
        {
          errno = EINVAL;
          return weft_reply_failure ("request");
        }
      if (!read_request (line))
        return false;
    }
  return true;
}

static void
send_all (WeftTracer *tracer)
{
  weft_tracer_send_events (tracer, true);
  weft_tracer_send_tick (tracer, true);
  weft_tracer_send_names ();
}

/* False if Weft is gone. */
static bool
record (WeftTracer *tracer, bool is_exact)
{
  char line[LINE_SIZE];

  for (unsigned n = 1; !is_told_to_end && weft_replies_flush (); n++)
    if (poll (&(struct pollfd){ STDIN_FILENO, POLLIN }, 1, DRAIN_INTERVAL_MS) <= 0)
      {
        weft_tracer_send_events (tracer, is_exact && n % DRAINS_IN_A_TICK == 0);
        if (n % DRAINS_IN_A_TICK == 0)
          weft_tracer_send_tick (tracer, is_exact);
      }
    else if (!read_request (line))
      return false;
    else if (strcmp (line, "sync") == 0)
      {
        send_all (tracer);
        weft_reply ("synced");
      }
    else
      break;

  weft_tracer_stop (tracer);
  send_all (tracer);
  return true;
}

static bool
check_access (void)
{
  /* As root, this mounts it if need be. */
  const char *folder = tracefs_tracing_dir ();
  char path[LINE_SIZE];

  if (folder == NULL && (geteuid () == 0 || access ("/sys/kernel/tracing", F_OK) != 0))
    {
      weft_reply ("error no-tracefs");
      return false;
    }
  snprintf (path, sizeof path, "%s/available_events", folder != NULL ? folder : "");
  errno = EACCES;
  return (folder != NULL && tracefs_trace_is_on (NULL) >= 0 && access (path, R_OK) == 0)
         || weft_reply_failure ("tracefs");
}

static void
raise_limits (void)
{
  struct rlimit files;

  setpriority (PRIO_PROCESS, 0, NICE);
  /* Each CPU takes a descriptor. */
  if (getrlimit (RLIMIT_NOFILE, &files) == 0)
    setrlimit (RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
}

int
main (int argc, char **argv)
{
  char line[LINE_SIZE];
  bool is_exact = false, is_done;
  WeftTracer tracer;

  if (argc > 1)
    {
      fputs ("weft-record-helper takes no arguments. To record, use weft or weft-cli.\n", stderr);
      return EXIT_FAILURE;
    }

  /* A signal to Weft's whole group must leave the recording whole. */
  signal (SIGINT, SIG_IGN);
  signal (SIGPIPE, SIG_IGN);
  signal (SIGHUP, SIG_IGN);
  signal (SIGTERM, end_cb);
  tracefs_set_loglevel (TEP_LOG_NONE);
  weft_reply (WEFT_TRACEFS_GREETING);
  if (!check_access () || !weft_replies_flush () || !read_request (line))
    return EXIT_FAILURE;
  if (strcmp (line, "list") == 0)
    {
      weft_reply_file (NULL, "available_events", "available_events");
      weft_reply ("done");
      return EXIT_SUCCESS;
    }

  raise_limits ();
  is_done = weft_tracer_init (&tracer) && take_requests (&tracer, line, &is_exact)
            && weft_tracer_start (&tracer) && record (&tracer, is_exact);
  weft_tracer_clear (&tracer);
  end_favour ();
  if (is_done)
    weft_reply ("done");
  return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
