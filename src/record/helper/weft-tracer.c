/* SPDX-License-Identifier: MIT */

#include "record/helper/weft-tracer.h"

#include "record/helper/weft-instance.h"
#include "record/helper/weft-replies.h"
#include "record/tracefs/weft-tracefs-protocol.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* A CPU's buffer, in kB. The largest holds a second of the busiest scheduler. */
#define LARGEST_BUFFER 16384
#define SMALLEST_BUFFER 512
#define MOST_MEMORY_SHARE 32
#define PATH_SIZE 512
/* A ring of perf's, as a share of a CPU's buffer. Its size must be a power of two. */
#define RING_SHARE 16
#define SMALLEST_RING 256

static bool
set (struct tracefs_instance *instance, const char *file, const char *value)
{
  return tracefs_instance_file_write (instance, file, value) > 0;
}

static int
open_raw (struct tracefs_instance *instance, int cpu)
{
  char file[PATH_SIZE];

  snprintf (file, sizeof file, "per_cpu/cpu%d/trace_pipe_raw", cpu);
  return tracefs_instance_file_open (instance, file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static int
count_cpus (void)
{
  char *path = tracefs_instance_get_file (NULL, "per_cpu");
  DIR *folder = path != NULL ? opendir (path) : NULL;
  long n = 0;

  for (const struct dirent *entry; folder != NULL && (entry = readdir (folder)) != NULL;)
    if (strncmp (entry->d_name, "cpu", strlen ("cpu")) == 0)
      {
        long cpu = strtol (entry->d_name + strlen ("cpu"), NULL, 10);

        n = cpu >= n && cpu < WEFT_TRACEFS_MAX_CPUS ? cpu + 1 : n;
      }
  if (folder != NULL)
    closedir (folder);
  tracefs_put_tracing_file (path);
  return (int) n;
}

static bool
set_up (WeftTracer *self)
{
  char *clock = self->has_marks ? tracefs_get_clock (NULL) : NULL;
  /* A new instance is on, and copies the options of the top level. */
  bool is_set = set (self->instance, "tracing_on", "0")
                && set (self->instance, "options/disable_on_free", "1")
                && set (self->instance, "options/overwrite", "1")
                && set (self->instance, "trace_clock", clock != NULL ? clock : "local");

  free (clock);
  if (!is_set)
    return false;
  set (self->instance, "options/stacktrace", "0");
  set (self->instance, "options/userstacktrace", "0");
  set (self->instance, "options/record-tgid", "1");
  return true;
}

static bool
make_instance (WeftTracer *self)
{
  weft_instance_choose_name (self->name, sizeof self->name);
  self->has_marks = strstr (self->name, "-marks") != NULL;
  if (!weft_instance_guard (self->name))
    return weft_reply_failure ("fork");

  self->instance = tracefs_instance_create (self->name);
  if (self->instance == NULL
      || (self->keeper =
              tracefs_instance_file_open (self->instance, "free_buffer", O_WRONLY | O_CLOEXEC))
             < 0
      || !set_up (self))
    return weft_reply_failure ("instances");
  if (!self->has_marks)
    weft_reply ("note no-marks");
  return true;
}

bool
weft_tracer_init (WeftTracer *self)
{
  /* So that another helper does not take the new instance for one without an owner. */
  int lock = tracefs_instance_file_open (NULL, "instances", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  bool is_made;

  *self = (WeftTracer){ .keeper = -1, .page_size = getpagesize () };
  if (lock >= 0)
    flock (lock, LOCK_EX);
  is_made = make_instance (self);
  if (lock >= 0)
    {
      /* The guard has a copy of the descriptor. */
      flock (lock, LOCK_UN);
      close (lock);
    }
  return is_made;
}

static void
let_go_of_marks (WeftTracer *self)
{
  self->has_marks = false;
  weft_reply ("note marks-taken");
}

void
weft_tracer_add_event (WeftTracer *self, const char *event)
{
  if (tracefs_instance_file_append (self->instance, "set_event", event) <= 0)
    weft_reply ("missing %s", event);
}

void
weft_tracer_add_stacks (WeftTracer *self)
{
  self->has_stacks = true;
  if (tracefs_event_file_append (self->instance, "sched", "sched_switch", "trigger",
                                 "stacktrace if " WEFT_SLEEP_FILTER)
          <= 0
      || tracefs_event_file_append (self->instance, "sched", "sched_waking", "trigger",
                                    "stacktrace")
             <= 0)
    weft_reply ("note no-stacks");
}

static bool
size_buffers (WeftTracer *self)
{
  long long memory_kb = (long long) sysconf (_SC_PHYS_PAGES) * (getpagesize () / 1024);
  long long size = LARGEST_BUFFER, page_kb;

  if (tracefs_instance_file_read_number (self->instance, "buffer_subbuf_size_kb", &page_kb) == 0)
    self->page_size = (int) page_kb * 1024;
  while (size > SMALLEST_BUFFER && size * self->n_cpus > memory_kb / MOST_MEMORY_SHARE)
    size /= 2;
  for (self->buffer_kb = size; self->buffer_kb >= SMALLEST_BUFFER; self->buffer_kb /= 2)
    if (tracefs_instance_set_buffer_size (self->instance, (size_t) self->buffer_kb, -1) == 0)
      return true;
  errno = ENOMEM;
  return false;
}

static void
send_format (const char *system, const char *event)
{
  char name[PATH_SIZE], file[PATH_SIZE];

  snprintf (name, sizeof name, "format %s", system);
  snprintf (file, sizeof file, "events/%s/%s/format", system, event);
  weft_reply_file (NULL, name, file);
}

static bool
send_formats (WeftTracer *self)
{
  static const char *const built_in[] = { "print", "bprint", "bputs", "kernel_stack",
                                          "user_stack" };
  char *enabled = tracefs_instance_file_read (self->instance, "set_event", NULL), *rest = enabled;
  int n = 0;

  weft_reply_file (self->instance, "header_page", "events/header_page");
  weft_reply_file (self->instance, "header_event", "events/header_event");
  for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++)
    send_format ("ftrace", built_in[i]);
  for (const char *system; (system = strsep (&rest, ":")) != NULL && rest != NULL; n++)
    send_format (system, strsep (&rest, "\n"));
  free (enabled);
  return n > 0;
}

static long long
count_lost (struct tracefs_instance *instance, int n_cpus)
{
  static const char *const labels[] = { "\noverrun:", "\ndropped events:" };
  long long lost = 0;

  for (int cpu = 0; cpu < n_cpus; cpu++)
    {
      char file[PATH_SIZE], *stats;

      snprintf (file, sizeof file, "per_cpu/cpu%d/stats", cpu);
      stats = tracefs_instance_file_read (instance, file, NULL);
      for (size_t i = 0; stats != NULL && i < sizeof labels / sizeof *labels; i++)
        {
          const char *found = strstr (stats, labels[i]);

          lost += found != NULL ? strtoll (found + strlen (labels[i]), NULL, 10) : 0;
        }
      free (stats);
    }
  return lost;
}

static void
prepare_marks (WeftTracer *self)
{
  char *size = tracefs_instance_file_read (NULL, "buffer_size_kb", NULL);
  const char *expanded = size != NULL ? strstr (size, "expanded:") : NULL;

  /* Until its first use the buffer has only a page or two. This is the size that any use gives it.
   */
  if (expanded != NULL)
    tracefs_instance_set_buffer_size (NULL, strtoul (expanded + strlen ("expanded:"), NULL, 10),
                                      -1);
  free (size);
  tracefs_instance_file_clear (NULL, "trace");
  self->lost_marks_before = count_lost (NULL, self->n_cpus);
}

static void
start_sampler (WeftTracer *self)
{
  long long ring_kb = self->buffer_kb / RING_SHARE;

  weft_sampler_start (&self->sampler, self->n_cpus,
                      (size_t) (ring_kb > SMALLEST_RING ? ring_kb : SMALLEST_RING) * 1024,
                      self->page_size);
}

bool
weft_tracer_start (WeftTracer *self)
{
  self->n_cpus = count_cpus ();
  if (!size_buffers (self)
      || (self->raws = calloc ((size_t) self->n_cpus + 1, sizeof *self->raws)) == NULL)
    return weft_reply_failure ("buffer_size_kb");
  for (int cpu = 0; cpu < self->n_cpus; cpu++)
    self->raws[cpu] = open_raw (self->instance, cpu);

  weft_reply ("cpus %d", self->n_cpus);
  if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
    weft_reply ("big-endian");
  if (!send_formats (self))
    {
      weft_reply ("error no-events");
      return false;
    }
  weft_reply_file (self->instance, "trace_clock", "trace_clock");
  weft_reply_file (NULL, "printk_formats", "printk_formats");
  weft_reply_path ("kallsyms", "/proc/kallsyms");
  if (self->has_stacks)
    start_sampler (self);
  weft_replies_flush ();

  if (self->has_marks && (weft_top_is_wanted () || weft_top_holds_a_trace (true)))
    let_go_of_marks (self);
  if (self->has_marks)
    prepare_marks (self);
  if (tracefs_trace_on (self->instance) != 0)
    return weft_reply_failure ("tracing_on");
  if (self->has_marks)
    tracefs_trace_on (NULL);
  weft_reply ("started");
  weft_sampler_send (&self->sampler, self->instance);
  return true;
}

void
weft_tracer_stop (WeftTracer *self)
{
  weft_sampler_stop (&self->sampler);
  tracefs_trace_off (self->instance);
}

void
weft_tracer_send_events (WeftTracer *self, bool all)
{
  weft_sampler_send (&self->sampler, self->instance);
  for (int cpu = 0; cpu < self->n_cpus; cpu++)
    if (self->raws[cpu] >= 0)
      weft_reply_pages (self->raws[cpu], WEFT_BUFFER_EVENTS, cpu, self->page_size, all);
}

/* The top's files are open only for a moment, since another tracer cannot start while they are. */
static void
send_marks (WeftTracer *self, bool all)
{
  if (weft_top_is_wanted ())
    {
      let_go_of_marks (self);
      return;
    }

  for (int cpu = 0, raw; cpu < self->n_cpus; cpu++)
    if ((raw = open_raw (NULL, cpu)) >= 0)
      {
        weft_reply_pages (raw, WEFT_BUFFER_MARKS, cpu, self->page_size, all);
        close (raw);
      }
  self->lost_marks = count_lost (NULL, self->n_cpus) - self->lost_marks_before;
}

void
weft_tracer_send_tick (WeftTracer *self, bool all)
{
  if (self->has_marks)
    send_marks (self, all);
  weft_reply ("tick %lld", count_lost (self->instance, self->n_cpus)
                               + (self->lost_marks > 0 ? self->lost_marks : 0));
}

void
weft_tracer_send_names (void)
{
  weft_reply_file (NULL, "saved_cmdlines", "saved_cmdlines");
  weft_reply_file (NULL, "saved_tgids", "saved_tgids");
}

void
weft_tracer_clear (WeftTracer *self)
{
  for (int cpu = 0; self->raws != NULL && cpu < self->n_cpus; cpu++)
    if (self->raws[cpu] >= 0)
      close (self->raws[cpu]);
  free (self->raws);
  weft_sampler_clear (&self->sampler);
  if (self->keeper >= 0)
    close (self->keeper);
  tracefs_instance_free (self->instance);
  weft_instance_remove (self->name);
}
