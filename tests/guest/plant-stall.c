/* SPDX-License-Identifier: MIT */

/* A thread "audio" wakes every 5 ms on CPU 0. After some seconds a stronger one, "hog", keeps it
 * from running for 200 ms, as often as the first argument says. The second says how many
 * seconds it runs after that. */

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define MS 1000000L
#define SECOND (1000 * MS)

static long
get_time (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec * SECOND + now.tv_nsec;
}

static void
become (const char *name, int priority)
{
  cpu_set_t cpus;

  CPU_ZERO (&cpus);
  CPU_SET (0, &cpus);
  if (prctl (PR_SET_NAME, name) != 0 || sched_setaffinity (0, sizeof cpus, &cpus) != 0
      || sched_setscheduler (0, SCHED_FIFO, &(struct sched_param){ priority }) != 0)
    abort ();
}

static void *
play (void *unused)
{
  become ("audio", 70);
  for (;;)
    {
      long next = (get_time () / (5 * MS) + 1) * 5 * MS;

      clock_nanosleep (CLOCK_MONOTONIC, TIMER_ABSTIME,
                       &(struct timespec){ next / SECOND, next % SECOND }, NULL);
    }
  return NULL;
}

int
main (int argc, char **argv)
{
  pthread_t audio;

  if (argc != 3 || pthread_create (&audio, NULL, play, NULL) != 0)
    return EXIT_FAILURE;
  become ("hog", 90);
  for (long n = strtol (argv[1], NULL, 10); n > 0; n--)
    {
      sleep (4);
      for (long end = get_time () + 200 * MS; get_time () < end;)
        continue;
    }
  sleep ((unsigned) strtoul (argv[2], NULL, 10));
  return EXIT_SUCCESS;
}
