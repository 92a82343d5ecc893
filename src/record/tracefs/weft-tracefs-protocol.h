/* SPDX-License-Identifier: MIT */

/* How Weft talks to whoever has tracefs: weft-record-helper on this machine, or remote.sh over ssh.
 * Both ways it is lines of text, so that a shell can take part. The helper includes this without
 * GLib.
 *
 * Requests, after the greeting:
 *   event SYSTEM:NAME   record it; the name may be "*"
 *   stacks              add stacks at sleeps and wake-ups, and CPU samples
 *   exact               send partly filled pages too before each tick
 *   reader TID          the thread that takes the replies, which must not be starved
 *   list                send the text "available_events", and end
 *   start               the set-up is complete
 *   sync                send all that there is, then the names, and then "synced"
 *   stop                likewise, but end with "done". The end of the input only tidies up
 *
 * Replies:
 *   weft-record 1            the greeting. What comes before it is a login's banner
 *   error WORD [DETAIL]      no-tracefs, lockdown, permission, memory, no-events or other
 *   missing SYSTEM:NAME      the kernel lacks it
 *   note WORD                no-marks, marks-taken, no-stacks or no-user-stacks
 *   sampling HOW             "perf"; or "ticks", for a kernel stack after each timer tick's
 *                            hrtimer_expire_entry
 *   text maps PID            its executable lines of /proc/PID/maps
 *   cpus N                   one more than the highest number
 *   big-endian
 *   text NAME [SYSTEM]       a file of tracefs, whose lines follow, each after a space
 *   started
 *   pages BUFFER CPU SIZE    SIZE bytes of whole pages follow. For a stream in place of a buffer,
 *                            each has whole records of perf, and then zeros
 *   clocks PERF TRACE        one moment on both clocks. perf's earlier records have been sent
 *   tick LOST                about twice a second, with the count of lost events. If "exact" was
 *                            asked for, all events from before the last tick have now been sent
 *   synced
 *   done
 */

#pragma once

#define WEFT_TRACEFS_GREETING "weft-record 1"
#define WEFT_TRACEFS_MAX_CPUS 8192

enum
{
  WEFT_BUFFER_EVENTS, /* the instance's */
  WEFT_BUFFER_MARKS,  /* the top-level one, to which programs write */
  /* Weft makes these itself. */
  WEFT_BUFFER_SAMPLES,
  WEFT_BUFFER_USER_STACKS,
  WEFT_N_BUFFERS,
};

/* perf's samples have a thread, a time and a call chain. Other records end with the first two. */
enum
{
  WEFT_STREAM_CLOCK = WEFT_N_BUFFERS, /* also has maps, forks, execs and exits */
  WEFT_STREAM_SWITCH,
  WEFT_STREAM_WAKING,
};
#define WEFT_N_STREAMS 3

/* In nanoseconds. At 997 Hz, it does not keep step with a program's own period. */
#define WEFT_SAMPLE_PERIOD 1003009
/* The switches that get stacks, by the bits of the two kinds of sleep. */
#define WEFT_SLEEP_STATES 3
#define WEFT_SLEEP_FILTER "prev_state & 3"
