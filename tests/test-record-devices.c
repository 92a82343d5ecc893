/* SPDX-License-Identifier: MIT */

/* Recording from phones and Macs, against the programs in stand-ins/. */

#include "base/weft-time.h"
#include "record/weft-recorder.h"
#include "weft-test.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define TRACING_ON "sys/kernel/tracing/tracing_on"
#define TRACES "data/misc/perfetto-traces"
#define SAMPLE "cases/typed-events.pftrace"

/* `files` is like "sdk=23 cut": what to put in the device's folder. */
typedef struct
{
  const char *name, *target, *files;
  const char *expected; /* a glob, for what the test is about */
} Case;

typedef struct
{
  WeftRecordOptions *options;
  WeftRecorder *recorder;
  GString *notices;
  GPtrArray *saved;
  GError *error;
  gboolean is_done;
} Run;

static char *
dup_path (const char *name)
{
  return g_build_filename (weft_test_get_folder (), name, NULL);
}

static void
put (const char *name, const char *content)
{
  g_autofree char *path = dup_path (name), *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents (path, content, -1, NULL));
}

static void
assert_matches (const char *text, const char *glob)
{
  if (!g_pattern_match_simple (glob, text))
    g_error ("“%s” does not match “%s”", text, glob);
}

static void
assert_file (const char *name, const char *glob)
{
  g_autofree char *path = dup_path (name), *content = NULL;

  g_assert_true (g_file_get_contents (path, &content, NULL, NULL));
  assert_matches (content, glob);
}

static void
set_up (Run *run, gconstpointer data)
{
  const Case *test = data;
  g_auto (GStrv) files = g_strsplit (test->files, " ", -1);
  g_autofree char *output = dup_path ("out.trace"), *traces = dup_path (TRACES),
                  *device = dup_path (NULL),
                  *link = g_test_build_filename (G_TEST_BUILT, "device", NULL);

  /* The environment cannot be changed once there are threads, so $DEVICE is a link. */
  g_unlink (link);
  g_assert_no_errno (symlink (device, link));
  g_assert_no_errno (g_mkdir_with_parents (traces, 0700));
  put ("sdk", "34");
  put (TRACING_ON, "0\n");
  put ("sys/kernel/tracing/available_events", "sched:sched_switch\nirq:softirq_entry\n");
  for (char **file = files; *file != NULL; file++)
    {
      g_auto (GStrv) parts = g_strsplit (*file, "=", 2);

      put (parts[0], parts[1] != NULL ? parts[1] : "");
    }

  *run = (Run){ weft_record_options_new (), .notices = g_string_new (NULL),
                .saved = g_ptr_array_new_with_free_func (g_object_unref) };
  run->options->output = g_file_new_for_path (output);
  g_assert_true (weft_record_options_set_target (run->options, test->target, NULL));
}

/* Each process on the device holds a lock. */
static gboolean
is_device_idle (void)
{
  g_autofree char *path = dup_path ("running");
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  gboolean is_idle = fd < 0 || flock (fd, LOCK_EX | LOCK_NB) == 0;

  if (fd >= 0)
    close (fd);
  return is_idle;
}

/* However a test ends, nothing is left on the device. */
static void
tear_down (Run *run, gconstpointer data)
{
  g_autofree char *traces = dup_path (TRACES);

  weft_wait_until (is_device_idle ());
  assert_file (TRACING_ON, strstr (((const Case *) data)->files, TRACING_ON) != NULL ? "1" : "0\n");
  g_assert_no_errno (g_rmdir (traces));

  weft_record_options_free (run->options);
  g_clear_object (&run->recorder);
  g_string_free (run->notices, TRUE);
  g_ptr_array_unref (run->saved);
  g_clear_error (&run->error);
}

static void
notice_cb (WeftRecorder *recorder, const char *text, Run *run)
{
  g_string_append_printf (run->notices, "%s\n", text);
}

static void
saved_cb (WeftRecorder *recorder, GFile *file, const char *reason, Run *run)
{
  g_ptr_array_add (run->saved, g_object_ref (file));
}

static void
done_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  Run *run = data;

  weft_recorder_run_finish (run->recorder, result, &run->error);
  run->is_done = TRUE;
}

static void
begin (Run *run)
{
  run->recorder = weft_recorder_new (run->options);
  g_signal_connect (run->recorder, "notice", G_CALLBACK (notice_cb), run);
  g_signal_connect (run->recorder, "saved", G_CALLBACK (saved_cb), run);
  weft_recorder_run_async (run->recorder, done_cb, run);
}

static void
start (Run *run)
{
  begin (run);
  weft_wait_until (weft_recorder_get_state (run->recorder) != WEFT_RECORDER_CONNECTING);
  g_assert_no_error (run->error);
}

static void
stop (Run *run)
{
  weft_recorder_stop (run->recorder);
  weft_wait_until (run->is_done);
}

static void
record_briefly (Run *run)
{
  run->options->duration = 100 * WEFT_MS;
  begin (run);
  weft_wait_until (run->is_done);
}

/* Each holds what the stand-in wrote, and none of the tools' messages. */
static void
assert_saved (const Run *run, guint n_files)
{
  g_assert_cmpuint (run->saved->len, ==, n_files);
  for (guint i = 0; i < n_files; i++)
    {
      g_autoptr (WeftTrace) trace = weft_test_load_file (run->saved->pdata[i]);
      g_autoptr (GBytes) bytes = g_file_load_bytes (run->saved->pdata[i], NULL, NULL, NULL);
      g_autofree char *runs = weft_test_dup_rows (trace, "runs", WEFT_UNKNOWN, "tid");

      if (*(const char *) g_bytes_get_data (bytes, NULL) == '\n')
        {
          g_autoptr (WeftTrace) sample = weft_test_load (SAMPLE);

          weft_assert_same_history (trace, sample);
          continue;
        }
      assert_matches (runs, "410*");
      weft_assert_problems (trace, "");
    }
}

static void
test_until_stop (Run *run, gconstpointer data)
{
  start (run);
  stop (run);
  g_assert_no_error (run->error);
  assert_saved (run, 1);
  assert_file ("asked", ((const Case *) data)->expected);
}

static void
test_notices (Run *run, gconstpointer data)
{
  run->options->events = g_strsplit ("sched irq:* nothing", " ", -1);
  run->options->stacks = TRUE;
  record_briefly (run);
  g_assert_no_error (run->error);
  assert_saved (run, 1);
  assert_matches (run->notices->str, ((const Case *) data)->expected);
}

static void
test_samples (Run *run, gconstpointer data)
{
  g_autoptr (WeftTrace) trace = NULL;
  g_autofree char *samples = NULL;

  run->options->stacks = TRUE;
  record_briefly (run);
  g_assert_no_error (run->error);
  assert_saved (run, 1);
  trace = weft_test_load_file (run->saved->pdata[0]);
  samples = weft_test_dup_rows (trace, "samples", WEFT_UNKNOWN, "tid weight frames");
  assert_matches (samples, ((const Case *) data)->expected);
}

/* What is expected is the notices, and then the config. */
static void
test_stacks (Run *run, gconstpointer data)
{
  g_auto (GStrv) expected = g_strsplit (((const Case *) data)->expected, "|", 2);

  run->options->stacks = TRUE;
  record_briefly (run);
  g_assert_no_error (run->error);
  assert_matches (run->notices->str, expected[0]);
  assert_file ("asked", expected[1]);
}

static void
test_picked (Run *run, gconstpointer data)
{
  run->options->preset = NULL;
  run->options->events = g_strsplit ("sched syscall irq:* sched:sched_switch", " ", -1);
  run->options->command = g_strsplit ("true", " ", -1);
  begin (run);
  weft_wait_until (run->is_done);
  g_assert_no_error (run->error);
  assert_saved (run, 1);
  assert_file ("asked", ((const Case *) data)->expected);
}

static void
test_ring (Run *run, gconstpointer data)
{
  run->options->ring = 2 * WEFT_SECOND;
  start (run);
  /* Weft itself keeps DTrace's ring, so something must have arrived. */
  weft_wait_until (!g_str_equal (((const Case *) data)->name, "dtrace")
                   || weft_recorder_get_size (run->recorder) > 0);
  weft_recorder_save (run->recorder);
  weft_wait_until (run->saved->len == 1);
  g_assert_false (run->is_done);
  stop (run);
  g_assert_no_error (run->error);
  assert_saved (run, 2);
  assert_matches (run->notices->str, ((const Case *) data)->expected);
}

static void
test_ring_forgets (Run *run, gconstpointer data)
{
  g_autofree char *log = NULL;

  run->options->ring = 200 * WEFT_MS;
  run->options->duration = 3 * WEFT_SECOND / 2;
  begin (run);
  weft_wait_until (run->is_done);
  g_assert_no_error (run->error);
  g_assert_true (g_file_load_contents (run->options->output, NULL, &log, NULL, NULL, NULL));
  g_assert_null (strstr (log, "3b9acde8\t")); /* the first time that the stand-in prints */
  assert_matches (log, "*\toff\t*\n");
}

static void
test_unplugged (Run *run, gconstpointer data)
{
  gboolean streams = g_str_equal (((const Case *) data)->expected, "streams");

  start (run);
  weft_wait_until (!streams || weft_recorder_get_size (run->recorder) > 0);
  put ("unplugged", "");
  weft_wait_until (run->is_done);
  g_assert_error (run->error, WEFT_RECORD_ERROR, WEFT_RECORD_ERROR_FAILED);
  assert_matches (run->error->message, "*the connection was lost*");
  assert_saved (run, streams ? 1 : 0);
}

static void
test_cut (Run *run, gconstpointer data)
{
  record_briefly (run);
  g_assert_error (run->error, WEFT_RECORD_ERROR, WEFT_RECORD_ERROR_FAILED);
  assert_matches (run->error->message, "Only part of the trace arrived*");
  assert_saved (run, 1);
}

static void
test_losses (Run *run, gconstpointer data)
{
  record_briefly (run);
  g_assert_no_error (run->error);
  g_assert_cmpint (weft_recorder_get_lost_events (run->recorder), ==, 42);
  assert_matches (run->notices->str, ((const Case *) data)->expected);
}

static void
test_stop_while_connecting (Run *run, gconstpointer data)
{
  gint64 asked;

  begin (run);
  weft_wait_until (!is_device_idle ());
  asked = g_get_monotonic_time ();
  stop (run);
  g_assert_cmpint (g_get_monotonic_time () - asked, <, 5 * G_TIME_SPAN_SECOND);
  g_assert_error (run->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  assert_saved (run, 0);
}

static void
test_silent_after_stop (Run *run, gconstpointer data)
{
  start (run);
  put ("state", "silent");
  stop (run);
  g_assert_error (run->error, WEFT_RECORD_ERROR, WEFT_RECORD_ERROR_FAILED);
  assert_matches (run->error->message, "The device has not answered*");
}

static void
test_no_such_command (Run *run, gconstpointer data)
{
  run->options->command = g_strsplit ("/no/such/command", " ", -1);
  record_briefly (run);
  g_assert_nonnull (run->error);
  assert_saved (run, 0);
}

static void
test_failure (Run *run, gconstpointer data)
{
  record_briefly (run);
  g_assert_nonnull (run->error);
  assert_matches (run->error->message, ((const Case *) data)->expected);
  assert_saved (run, 0);
}

static void
test_list (Run *run, gconstpointer data)
{
  g_auto (GStrv) events = weft_list_target_events (run->options, NULL, &run->error);
  g_autofree char *names = NULL;

  g_assert_no_error (run->error);
  names = g_strjoinv (" ", events);
  assert_matches (names, ((const Case *) data)->expected);
}

static void
test_not_installed (void)
{
  g_autoptr (GError) error = NULL;

  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_test_trap_assert_passed ();
      return;
    }
  g_setenv ("PATH", "/no/such/folder", TRUE);
  g_assert_null (weft_list_target_events (&(WeftRecordOptions){ WEFT_TARGET_ADB }, NULL, &error));
  assert_matches (error->message, "There is no program “adb”. Install it*");
}

#define MAC "macos:me@mac"
#define CASES(...) ((const Case[]){ __VA_ARGS__, { NULL } })

static const struct
{
  const char *name;
  void (*test) (Run *run, gconstpointer data);
  const Case *cases;
} groups[] = {
  { "silent-after-stop", test_silent_after_stop, CASES ({ "hitrace", "hdc", "" }) },
  { "until-stop", test_until_stop,
    CASES ({ "perfetto", "adb:phone", "state=several",
             "*write_into_file*apps: \"*\"*ksyms*\"gfx\"*process_stats*system_info*frametimeline*"
             "android.log*android.power*" },
           { "android-10", "adb", "sdk=29", "*\"gfx\"*" },
           { "atrace", "adb", "sdk=28", "--stream -c -b 16384 -a * sched freq idle gfx*" },
           { "old-atrace", "adb", "sdk=23", "--async_start -c -b 16384 -a * sched*" },
           { "hitrace", "hdc:phone", "state=several", "--trace_begin -b 65536 sched*\n" },
           { "hongmeng", "hdc", "uname=HongMeng", "--trace_begin -b 262144 *" },
           { "dtrace", MAC, "", "proc:::exit /pid == $1/*off-cpu*wakeup*" }) },
  { "notices", test_notices,
    CASES ({ "perfetto", "adb", "", "*not offer aidl, nothing. *profileable*" },
           { "atrace", "adb", "no-traced", "*not offer aidl, irq:*, nothing.*traced.enable 1*" },
           { "hitrace", "hdc", "", "*not offer irq, irq:*, nothing. *no stacks*" },
           { "dtrace", MAC, "", "*not offer irq:*, nothing. The rest is recorded\n" }) },
  { "samples", test_samples, CASES ({ "dtrace", MAC, "", "410 1003009 weave*" }) },
  { "stacks", test_stacks,
    CASES ({ "debug-build", "adb", "userdebug",
             "*aidl. The rest is "
             "recorded\n|*SW_CPU_CLOCK*BOOTTIME*kernel_frames*sched_switch*sched_waking*" },
           { "android-12", "adb", "sdk=31",
             "*profileable*|*200 } callstack_sampling { }*sched_waking*" },
           { "android-11", "adb", "sdk=30", "*no stacks at sleeps*|*sampling_frequency*" },
           { "android-10", "adb", "sdk=29",
             "*Android 11 or later*|*} } } data_sources { config { name: "
             "\"linux.process_stats\"*" }) },
  { "picked", test_picked,
    CASES ({ "perfetto", "adb", "",
             "*true atrace_categories: \"sched\" ftrace_events: \"irq/*\" "
             "ftrace_events: \"sched/sched_switch\" }*" },
           { "hitrace", "hdc", "", "--trace_begin -b 65536 sched\n" },
           { "dtrace", MAC, "", "*syscall:::entry*syscall:::return*" }) },
  { "ring", test_ring,
    CASES ({ "perfetto", "adb", "sdk=36", "*The rest is recorded\n" },
           { "old-perfetto", "adb", "", "*cannot copy its ring*" },
           { "atrace", "adb", "sdk=28", "*older than Android 10*power\n" },
           { "hitrace", "hdc", "", "*The rest is recorded\n" }, { "dtrace", MAC, "", "" }) },
  { "ring-forgets", test_ring_forgets, CASES ({ "dtrace", MAC, "" }) },
  { "unplugged", test_unplugged,
    CASES ({ "perfetto", "adb", "", "streams" }, { "atrace", "adb", "sdk=28", "streams" },
           { "old-atrace", "adb", "sdk=23", "" }, { "hitrace", "hdc", "", "" },
           { "dtrace", MAC, "", "streams" }) },
  { "cut", test_cut, CASES ({ "hitrace", "hdc", "cut" }) },
  { "losses", test_losses,
    CASES ({ "hitrace", "hdc", "written=44", "*buffer filled up*" },
           { "dtrace", MAC, "drops", "" }) },
  { "stop-while-connecting", test_stop_while_connecting,
    CASES ({ "adb", "adb", "state=silent" }, { "hdc", "hdc", "state=silent" },
           { "ssh", MAC, "state=silent" }) },
  { "no-such-command", test_no_such_command,
    CASES ({ "perfetto", "adb", "" }, { "hitrace", "hdc", "" }, { "dtrace", MAC, "" }) },
  { "adb-fails", test_failure,
    CASES ({ "none", "adb", "state=none", "*no device.*USB debugging*" },
           { "several", "adb", "state=several", "*several*adb:SERIAL*" },
           { "serial", "adb:other", "", "*no device with that serial*" },
           { "shell-text", "adb:a;b", "", "*is no name*" },
           { "unauthorized", "adb", "state=unauthorized", "*not authorised*" },
           { "offline", "adb", "state=offline", "*offline*" },
           { "forbidden", "adb", "state=forbidden", "*udev*" },
           { "busy", "adb", "busy", "*could not start tracing\n*Too many concurrent*" }) },
  { "hdc-fails", test_failure,
    CASES ({ "none", "hdc", "state=none", "*no device.*USB debugging*" },
           { "several", "hdc", "state=several", "*several*hdc:KEY*" },
           { "key", "hdc:other", "", "*no device with that key*" },
           { "unauthorized", "hdc", "state=unauthorized", "*not authorised*" },
           { "offline", "hdc", "state=offline", "*offline*" },
           { "developer-mode", "hdc", "no-developer-mode", "*only in developer mode*" },
           { "busy", "hdc", TRACING_ON "=1", "*another recording*" }) },
  { "mac-fails", test_failure,
    CASES ({ "name", "macos:other", "", "*no machine of that name*" },
           { "refused", MAC, "state=none", "*Remote Login*" },
           { "offline", MAC, "state=offline", "*cannot reach*" },
           { "login", MAC, "state=unauthorized", "*did not let you log in*" },
           { "linux", MAC, "uname=Linux", "*does not run macOS*" },
           { "root", MAC, "no-root", "*needs root*NOPASSWD*" },
           { "sip", MAC, "sip", "*csrutil*" }) },
  { "list", test_list,
    CASES (
        { "perfetto", "adb", "", "am * input irq:softirq_entry sched sched:sched_switch view wm" },
        { "atrace", "adb", "sdk=23", "am * input sched view wm" },
        { "hitrace", "hdc", "", "ace app binder ffrt freq graphic idle ohos sched" },
        { "dtrace", MAC, "", "sched syscall" }) },
};

int
main (int argc, char **argv)
{
  g_autofree char *path = NULL, *stand_ins = NULL, *device = NULL;

  g_test_init (&argc, &argv, NULL);
  stand_ins = g_test_build_filename (G_TEST_DIST, "stand-ins", NULL);
  device = g_test_build_filename (G_TEST_BUILT, "device", NULL);
  path = g_strconcat (stand_ins, ":", g_getenv ("PATH"), NULL);
  g_setenv ("PATH", path, TRUE);
  g_setenv ("DEVICE", device, TRUE);

  /* A real one must never be reached. */
  for (const char *const *name = (const char *const[]){ "adb", "hdc", "ssh", NULL }; *name != NULL;
       name++)
    {
      g_autofree char *found = g_find_program_in_path (*name);

      g_assert_true (found != NULL && g_str_has_prefix (found, stand_ins));
    }

  g_test_add_func ("/record-devices/not-installed", test_not_installed);
  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    for (const Case *test = groups[i].cases; test->name != NULL; test++)
      {
        g_autofree char *name =
            g_strdup_printf ("/record-devices/%s/%s", groups[i].name, test->name);

        g_test_add (name, Run, test, set_up, groups[i].test, tear_down);
      }
  return g_test_run ();
}
