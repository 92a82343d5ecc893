/* SPDX-License-Identifier: MIT */

/* A real-time thread "audio" does a little work every 20 ms. In every tenth cycle one function
 * takes 60 ms, which makes it late. The argument is the number of cycles, or 0 for no end. */

#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>

#define MS 1000000L
#define SECOND (1000 * MS)
#define PERIOD (20 * MS)

static volatile unsigned long sum;

static long
get_time (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec * SECOND + now.tv_nsec;
}

__attribute__ ((noinline)) static void
rebuild_filters (void)
{
  for (long end = get_time () + 3 * PERIOD; get_time () < end;)
    for (unsigned long i = 0; i < 20000; i++)
      sum += i;
}

__attribute__ ((noinline)) static void
mix (long cycle)
{
  if (cycle % 10 == 9)
    rebuild_filters ();
  sum++;
}

__attribute__ ((noinline)) static void
await_next_cycle (void)
{
  long next = (get_time () / PERIOD + 1) * PERIOD;

  clock_nanosleep (CLOCK_MONOTONIC, TIMER_ABSTIME,
                   &(struct timespec){ next / SECOND, next % SECOND }, NULL);
}

int
main (int argc, char **argv)
{
  long n_cycles = argc == 2 ? strtol (argv[1], NULL, 10) : -1;

  if (n_cycles < 0 || prctl (PR_SET_NAME, "audio") != 0
      || sched_setscheduler (0, SCHED_FIFO, &(struct sched_param){ 70 }) != 0)
    return EXIT_FAILURE;
  for (long cycle = 0; n_cycles == 0 || cycle < n_cycles; cycle++)
    {
      mix (cycle);
      await_next_cycle ();
    }
  return EXIT_SUCCESS;
}
