/* SPDX-License-Identifier: MIT */

#include "record/helper/weft-sampler.h"

#include "record/helper/weft-replies.h"
#include "record/tracefs/weft-tracefs-protocol.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define PATH_SIZE 512
#define SECOND 1000000000LL
#define CLOCK_READINGS 4

struct WeftPerfRing
{
  int fd, stream, cpu;
  struct perf_event_mmap_page *control; /* the records follow its page */
};

static struct perf_event_attr
get_common_attributes (void)
{
  return (struct perf_event_attr){
    .size = sizeof (struct perf_event_attr),
    .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN,
    .sample_id_all = 1,
    .disabled = 1,
    .use_clockid = 1,
    .clockid = CLOCK_MONOTONIC_RAW,
  };
}

/* `filter` may be NULL. */
static bool
open_ring (WeftSampler *self, struct perf_event_attr attributes, const char *filter, int stream,
           int cpu)
{
  int fd = (int) syscall (SYS_perf_event_open, &attributes, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
  void *memory;

  if (fd < 0)
    return false;
  if ((filter != NULL && ioctl (fd, PERF_EVENT_IOC_SET_FILTER, filter) != 0)
      || (memory = mmap (NULL, (size_t) getpagesize () + self->ring_size, PROT_READ | PROT_WRITE,
                         MAP_SHARED, fd, 0))
             == MAP_FAILED)
    {
      close (fd);
      return false;
    }
  self->rings[self->n_rings++] = (WeftPerfRing){ fd, stream, cpu, memory };
  return true;
}

/* False if no CPU has it. */
static bool
open_clock (WeftSampler *self, int n_cpus)
{
  struct perf_event_attr plain = get_common_attributes (), with_ids;
  bool is_open = false;

  plain.type = PERF_TYPE_SOFTWARE;
  plain.config = PERF_COUNT_SW_CPU_CLOCK;
  plain.sample_period = WEFT_SAMPLE_PERIOD;
  plain.exclude_idle = plain.mmap = plain.mmap2 = plain.comm = plain.comm_exec = plain.task = 1;
  /* From Linux 5.12 */
  with_ids = plain;
  with_ids.build_id = 1;

  for (int cpu = 0; cpu < n_cpus; cpu++)
    is_open |= open_ring (self, with_ids, NULL, WEFT_STREAM_CLOCK, cpu)
               || open_ring (self, plain, NULL, WEFT_STREAM_CLOCK, cpu);
  return is_open;
}

/* ftrace takes the kernel's part of these stacks. */
static bool
open_tracepoint (WeftSampler *self, const char *id_file, const char *filter, int stream, int n_cpus)
{
  struct perf_event_attr attributes = get_common_attributes ();
  bool is_open = false;
  long long id;

  if (tracefs_instance_file_read_number (NULL, id_file, &id) != 0)
    return false;
  attributes.type = PERF_TYPE_TRACEPOINT;
  attributes.config = (unsigned long long) id;
  attributes.sample_period = 1;
  attributes.exclude_callchain_kernel = 1;
  for (int cpu = 0; cpu < n_cpus; cpu++)
    is_open |= open_ring (self, attributes, filter, stream, cpu);
  return is_open;
}

static void
control_all (const WeftSampler *self, unsigned long request)
{
  for (int i = 0; i < self->n_rings; i++)
    ioctl (self->rings[i].fd, request, 0);
}

/* The kernel tells only of code that is mapped from now on. */
static void
send_maps (void)
{
  DIR *folder = opendir ("/proc");
  char *line = NULL;
  size_t size = 0;

  for (const struct dirent *entry; folder != NULL && (entry = readdir (folder)) != NULL;)
    {
      long pid = strtol (entry->d_name, NULL, 10);
      char path[PATH_SIZE];
      FILE *file;

      snprintf (path, sizeof path, "/proc/%ld/maps", pid);
      if (pid <= 0 || (file = fopen (path, "re")) == NULL)
        continue;
      weft_reply ("text maps %ld", pid);
      /* The kernel escapes a newline in a path. */
      while (getline (&line, &size, file) > 0)
        if (strstr (line, "xp ") != NULL || strstr (line, "xs ") != NULL)
          weft_reply (" %.*s", (int) strcspn (line, "\n"), line);
      fclose (file);
    }
  free (line);
  if (folder != NULL)
    closedir (folder);
}

void
weft_sampler_start (WeftSampler *self, int n_cpus, size_t ring_size, int page_size)
{
  *self = (WeftSampler){ calloc ((size_t) n_cpus * WEFT_N_STREAMS + 1, sizeof *self->rings), 0,
                         ring_size, page_size, calloc (1, (size_t) page_size) };
  if (self->rings == NULL || self->page == NULL || !open_clock (self, n_cpus))
    return;

  weft_reply ("sampling perf");
  if (!open_tracepoint (self, "events/sched/sched_switch/id", WEFT_SLEEP_FILTER, WEFT_STREAM_SWITCH,
                        n_cpus)
      || !open_tracepoint (self, "events/sched/sched_waking/id", "common_pid != 0",
                           WEFT_STREAM_WAKING, n_cpus))
    weft_reply ("note no-user-stacks");
  control_all (self, PERF_EVENT_IOC_ENABLE);
  send_maps ();
}

void
weft_sampler_stop (WeftSampler *self)
{
  control_all (self, PERF_EVENT_IOC_DISABLE);
}

void
weft_sampler_clear (WeftSampler *self)
{
  for (int i = 0; i < self->n_rings; i++)
    {
      munmap (self->rings[i].control, (size_t) getpagesize () + self->ring_size);
      close (self->rings[i].fd);
    }
  free (self->rings);
  free (self->page);
}

static void
copy_from_ring (const WeftSampler *self, const WeftPerfRing *ring, unsigned long long position,
                void *target, size_t size)
{
  const char *records = (const char *) ring->control + getpagesize ();
  size_t start = (size_t) (position % self->ring_size);
  size_t first = size < self->ring_size - start ? size : self->ring_size - start;

  memcpy (target, records + start, first);
  memcpy ((char *) target + first, records, size - first);
}

static void
send_page (const WeftSampler *self, const WeftPerfRing *ring, size_t used)
{
  if (used == 0)
    return;
  memset (self->page + used, 0, (size_t) self->page_size - used);
  weft_reply ("pages %d %d %d", ring->stream, ring->cpu, self->page_size);
  fwrite (self->page, 1, (size_t) self->page_size, stdout);
}

static void
send_ring (const WeftSampler *self, const WeftPerfRing *ring)
{
  unsigned long long head = __atomic_load_n (&ring->control->data_head, __ATOMIC_ACQUIRE);
  struct perf_event_header header;
  size_t used = 0;

  for (unsigned long long tail = ring->control->data_tail; tail < head; tail += header.size)
    {
      copy_from_ring (self, ring, tail, &header, sizeof header);
      if (header.size < sizeof header)
        break;
      /* Only a path of thousands of bytes makes a record so large. */
      if (header.size > self->page_size)
        continue;
      if (used + header.size > (size_t) self->page_size)
        {
          send_page (self, ring, used);
          used = 0;
        }
      copy_from_ring (self, ring, tail, self->page + used, header.size);
      used += header.size;
    }
  __atomic_store_n (&ring->control->data_tail, head, __ATOMIC_RELEASE);
  send_page (self, ring, used);
}

static long long
get_time (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC_RAW, &now);
  return now.tv_sec * SECOND + now.tv_nsec;
}

/* perf cannot use ftrace's usual clock, which only a buffer's statistics tell. The quickest of some
 * readings is the most exact. */
static bool
read_clocks (struct tracefs_instance *instance, int cpu, long long *perf_time,
             long long *trace_time)
{
  long long quickest = LLONG_MAX;
  char file[PATH_SIZE], stats[PATH_SIZE];

  snprintf (file, sizeof file, "per_cpu/cpu%d/stats", cpu);
  for (int i = 0; i < CLOCK_READINGS; i++)
    {
      int fd = tracefs_instance_file_open (instance, file, O_RDONLY | O_CLOEXEC);
      long long before = get_time ();
      ssize_t length = fd >= 0 ? read (fd, stats, sizeof stats - 1) : 0;
      long long taken = get_time () - before;
      char *now;

      if (fd >= 0)
        close (fd);
      stats[length > 0 ? length : 0] = '\0';
      if ((now = strstr (stats, "now ts:")) == NULL || taken >= quickest)
        continue;
      quickest = taken;
      *perf_time = before + taken / 2;
      *trace_time = strtoll (now + strlen ("now ts:"), &now, 10) * SECOND;
      *trace_time += *now == '.' ? strtoll (now + 1, NULL, 10) * 1000 : 0;
    }
  return quickest != LLONG_MAX;
}

void
weft_sampler_send (WeftSampler *self, struct tracefs_instance *instance)
{
  long long perf_time = 0, trace_time = 0;
  bool has_clocks =
      self->n_rings > 0 && read_clocks (instance, self->rings->cpu, &perf_time, &trace_time);

  for (int i = 0; i < self->n_rings; i++)
    send_ring (self, &self->rings[i]);
  if (has_clocks)
    weft_reply ("clocks %lld %lld", perf_time, trace_time);
}
