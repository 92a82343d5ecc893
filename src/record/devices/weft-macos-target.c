/* SPDX-License-Identifier: MIT */

/* macOS, through ssh, with a DTrace program that prints the log of docs/user/dtrace.md. */

#include "record/devices/weft-categories.h"
#include "record/devices/weft-device-plan.h"
#include "record/devices/weft-device-targets.h"

#include <glib/gi18n.h>

#define NEEDS_ROOT                                                                                  \
  N_ ("DTrace needs root. On the Mac, run “sudo visudo” and add the line “USER ALL = (root) " \
      "NOPASSWD: /usr/sbin/dtrace”, with your name for USER")
#define NEEDS_NO_SIP                                                                               \
  N_ ("System Integrity Protection keeps DTrace from the scheduler. Start the Mac in Recovery, "   \
      "and run “csrutil enable --without dtrace”")

static const WeftDeviceFault faults[] = {
  { "Could not resolve hostname", N_ ("ssh knows no machine of that name. Check its spelling") },
  { "Connection refused",
    N_ ("The Mac refuses ssh. Turn on Remote Login in its settings, under Sharing") },
  { "Host key verification failed",
    N_ ("ssh does not trust the Mac’s key. Connect once with ssh in a terminal, to see why") },
  { "Permission denied (",
    N_ ("The Mac did not let you log in. Check the user’s name, and your key or password") },
  { "ssh: connect to host",
    N_ ("ssh cannot reach the Mac. Check that it is awake, and on the network") },
  { "weft-no-mac", N_ ("That machine does not run macOS. For Linux, give ssh:HOST") },
  { "a password is required", NEEDS_ROOT },
  { "sudoers", NEEDS_ROOT },
  { "is not allowed to execute", NEEDS_ROOT },
  { "System Integrity Protection is on", NEEDS_NO_SIP },
  { "DTrace requires additional privileges", NEEDS_NO_SIP },
  { NULL },
};

static const WeftDeviceClient ssh = { "ssh", "-T", "--", NULL, faults };

/* The user may not signal a dtrace that runs as root. So it watches a cat, which exits when the
 * script's input ends. */
static const WeftDevicePlan plan = {
  "[ \"$(uname)\" = Darwin ] || { echo weft-no-mac >&2; exit 1; }; "
  "sudo=; [ \"$(id -u)\" = 0 ] || sudo='sudo -n'; "
  "exec 3<&0; cat <&3 >/dev/null 2>&1 & watched=$! ; "
  "$sudo dtrace -q -b 32m -x switchrate=10hz -n \"$1\" $watched </dev/null "
  "&& echo " WEFT_SAY_COMPLETE " >&2 || kill $watched 2>/dev/null",
  .output = WEFT_OUTPUT_LINES,
  .ring_is_here = TRUE,
  .tells_each_loss = TRUE,
};

/* A record of the running thread. `timestamp` is in nanoseconds on every Mac, which Mach's own time
 * is not. */
#define PRINT(kind, format, values)                                                                \
  "printf(\"%x\\t" kind "\\t%x\\t%x" format "\", timestamp, pid, curlwpsinfo->pr_lwpid" values ")" \
  ";"                                                                                              \
  " "

static const char end_clause[] = "proc:::exit /pid == $1/ { exit(0); } ";

static const char switch_clause[] =
    "sched:::off-cpu { printf(\"%x\\toff\\t%x\\t%x\\t%x\\t%s\\t%x\\t%x\\t%s\\n\", timestamp, cpu, "
    "curlwpsinfo->pr_lwpid, curlwpsinfo->pr_pri, stringof(curpsinfo->pr_fname), "
    "args[0]->pr_lwpid, args[0]->pr_pri, stringof(args[1]->pr_fname)); } ";

/* In newer kernels args[1] is the waker's process, so the woken thread is asked for its own. */
static const char wakeup_clause[] =
    "sched:::wakeup { printf(\"%x\\twkp\\t%x\\t%x\\t%s\\t%x\\t%s\\t%x\\t%x\\t0\\t0\\n\", "
    "timestamp, pid, curlwpsinfo->pr_lwpid, stringof(curpsinfo->pr_fname), cpu, "
    "stringof(xlate <psinfo_t> ((struct thread *) arg0).pr_fname), "
    "xlate <psinfo_t> ((struct thread *) arg0).pr_pid, args[0]->pr_lwpid); } ";

/* Not dtrace's own, since printing each would make more. */
#define CALL_CLAUSE(probe, kind)                                                                   \
  "syscall:::" probe " /pid != $pid/ { " PRINT (kind, "\\tsyscall\\t%s\\n", ", probefunc") "} "

#define STACK(kind, action) PRINT (kind, ":", "") action "; printf(\"\\n\"); "

static const char stack_clause[] =
    "sched:::off-cpu /pid != 0 && pid != $pid/ { " STACK ("kstack", "stack()")
        STACK ("ustack", "ustack()") "} ";

/* An odd rate does not fall in step with periodic work. stack() and ustack() each begin with a line
 * end, so both stacks make one block. */
static const char sample_clause[] = "profile:::profile-997 /pid != 0 && pid != $pid/ { " PRINT (
    "cpu-clock", "\\t%s\\t%x\\t%x:",
    ", stringof(curpsinfo->pr_fname), cpu, 1000000000 / 997") "stack(); printf(\" user:\"); "
                                                              "ustack(); printf(\"\\n\"); } ";

static const char *const offered[] = { "sched", "syscall", NULL };

static gboolean
record (WeftRecordJob *job, GError **error)
{
  const WeftRecordOptions *options = weft_record_job_get_options (job);
  g_auto (GStrv) categories =
      weft_categories_choose (job, options->preset != NULL ? "sched" : "", offered, error);
  g_autoptr (GString) program = g_string_new (end_clause);

  if (categories == NULL)
    return FALSE;
  /* A stack belongs to the run that it ends, so it comes before the switch. */
  if (options->stacks)
    g_string_append (g_string_append (program, stack_clause), sample_clause);
  if (g_strv_contains ((const char *const *) categories, "sched"))
    g_string_append (g_string_append (program, switch_clause), wakeup_clause);
  if (g_strv_contains ((const char *const *) categories, "syscall"))
    g_string_append (program, CALL_CLAUSE ("entry", "e") CALL_CLAUSE ("return", "r"));
  return weft_device_plan_follow (&plan, &ssh, job, (const char *const[]){ program->str, NULL },
                                  error);
}

static GStrv
list_events (WeftRecordJob *job, GError **error)
{
  return g_strdupv ((GStrv) offered);
}

const WeftTarget weft_macos_target = { record, list_events };
