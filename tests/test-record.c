/* SPDX-License-Identifier: MIT */

/* Recording through tracefs, against a stand-in for the helper that replays made-up replies. It
 * never touches the kernel; tests/guest does that. */

#include "analysis/weft-stacks.h"
#include "record/tracefs/weft-tracefs-protocol.h"
#include "weft-dat-writer.h"
#include "weft-test.h"

#include <glib/gstdio.h>
#include <linux/perf_event.h>

#define PAGE 4096
#define SWITCH_ID 7
#define WAKING_ID 8
#define AUDIO 20
#define HOG 21
#define RECORD "WEFT_RECORD_HELPER=$PWD/helper weft record -o out.dat "

#define HEADER_PAGE                                                                                \
  FIELD ("u64 timestamp", 0, 8, 0)                                                                 \
  FIELD ("local_t commit", 8, 8, 1) FIELD ("char data", 16, 4080, 1)
#define SWITCH_FORMAT                                                                              \
  FORMAT ("sched_switch", 7,                                                                       \
          FIELD ("char prev_comm[16]", 8, 16, 0) FIELD ("pid_t prev_pid", 24, 4, 1)                \
              FIELD ("int prev_prio", 28, 4, 1) FIELD ("long prev_state", 32, 8, 1)                \
                  FIELD ("char next_comm[16]", 40, 16, 0) FIELD ("pid_t next_pid", 56, 4, 1)       \
                      FIELD ("int next_prio", 60, 4, 1),                                           \
          "\"\"")
#define WAKING_FORMAT                                                                              \
  FORMAT ("sched_waking", 8,                                                                       \
          FIELD ("char comm[16]", 8, 16, 0) FIELD ("pid_t pid", 24, 4, 1)                          \
              FIELD ("int prio", 28, 4, 1) FIELD ("void * caller", 32, 8, 0),                      \
          "\"\"")

typedef struct
{
  guint16 type, flags;
  gint32 writer;
  char comm[16];
  gint32 pid, priority;
  gint64 state_or_caller;
  char next_comm[16];
  gint32 next_pid, next_priority;
} Event;

static void
add_text (GString *replies, const char *name, const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  g_string_append_printf (replies, "text %s\n", name);
  for (char **line = lines; line[1] != NULL; line++)
    g_string_append_printf (replies, " %s\n", *line);
}

static GString *
begin_replies (void)
{
  GString *replies = g_string_new ("Welcome!\n" WEFT_TRACEFS_GREETING
                                   "\nmissing a:b\nmissing power:cpu_frequency\ncpus 2\n");

  if (G_BYTE_ORDER == G_BIG_ENDIAN)
    g_string_append (replies, "big-endian\n");
  add_text (replies, "header_page", HEADER_PAGE);
  add_text (replies, "format sched", SWITCH_FORMAT);
  add_text (replies, "format sched", WAKING_FORMAT);
  add_text (replies, "kallsyms",
            "ffffffff81000000 T unused\nffffffff81000100 t waker\nffffffff81000200 T "
            "after\nffffffff81000300 T secret\n");
  return g_string_append (replies, "started\n");
}

/* A page with one event, `time` microseconds after 1 s. */
static void
add_page (GString *replies, guint cpu, gint64 time, const Event *event)
{
  struct
  {
    guint64 time, length;
    guint32 header;
    char event[PAGE - 20];
  } page = { (guint64) (WEFT_SECOND + time * WEFT_US), 4 + sizeof *event,
             G_BYTE_ORDER == G_BIG_ENDIAN ? sizeof *event / 4 << 27 : sizeof *event / 4 };

  memcpy (page.event, event, sizeof *event);
  g_string_append_printf (replies, "pages 0 %u %d\n", cpu, PAGE);
  g_string_append_len (replies, (const char *) &page, PAGE);
}

/* CPU 1 wakes the audio thread, which gets CPU 0 after `wait`. CPU 0's pages come first. */
static void
add_cycle (GString *replies, gint64 time, gint64 wait)
{
  add_page (replies, 0, time + wait,
            &(Event){ SWITCH_ID, 0, HOG, "hog", HOG, 9, 0, "audio", AUDIO, 29 });
  add_page (replies, 0, time + wait + 100,
            &(Event){ SWITCH_ID, 0, AUDIO, "audio", AUDIO, 29, 1, "hog", HOG, 9 });
  add_page (replies, 1, time,
            &(Event){ WAKING_ID, 0, 0, "audio", AUDIO, 29,
                      (gint64) G_GUINT64_CONSTANT (0xffffffff81000110) });
  g_string_append (replies, "tick 0\n");
}

/* It sends `replies`, and keeps the requests until `last`. */
static void
install_helper (GString *replies, const char *last, const char *ending)
{
  g_autofree char *script =
      g_strdup_printf ("#!/bin/sh\ncat replies\nwhile read -r line; do echo \"$line\"; [ \"$line\" "
                       "!= %s ] || break; done >requests\nprintf '%s'\n",
                       last, ending);
  g_autoptr (GFile) helper = weft_test_write ("helper", weft_text_of (script));

  g_object_unref (weft_test_write ("replies", weft_text_of_string (replies)));
  g_chmod (g_file_peek_path (helper), S_IRWXU);
  g_string_free (replies, TRUE);
}

static GString *
make_cycles (int n, int late)
{
  GString *replies = begin_replies ();

  for (int i = 0; i < n; i++)
    add_cycle (replies, (gint64) i * 400000, i == late ? 900 : 100);
  return replies;
}

static void
test_a_recording_is_private_and_loads (void)
{
  GString *replies = make_cycles (3, -1);

  add_text (replies, "saved_tgids", "20 19\n");
  install_helper (replies, "stop", "done\\n");
  weft_assert_command ("echo old >out.dat; chmod 644 out.dat; " RECORD
                       "--preset stutter --event a:b --duration 0.01",
                       0, "",
                       "*lacks these events*without them: a:b\n*Saved*out.dat*no events lost*");
  weft_assert_command ("stat -c %a out.dat; grep -c '^event sched:sched_switch$' requests", 0,
                       "600\n1\n", "");
  weft_assert_command (
      "weft query out.dat 'SELECT pid, switches FROM threads WHERE tid = 20' --format csv", 0,
      "pid,switches*19,3*", "*");
  weft_assert_command ("grep -aoE ' [tT] (unused|waker|after|secret)$' out.dat", 0,
                       " t waker\n T after\n", "");
}

static void
test_a_lost_helper_keeps_what_arrived (void)
{
  GString *replies = make_cycles (3, -1);

  install_helper (g_string_append (replies, "pages 0 1 4096\ncut short"), "start", "");
  weft_assert_command (RECORD, 1, "", "*Saved*What had arrived is saved\n");
  weft_assert_command ("weft info out.dat", 0, "*9 events*", "*");
}

static void
test_a_ring_keeps_the_latest (void)
{
  install_helper (make_cycles (10, -1), "stop", "done\\n");
  weft_assert_command (RECORD "--ring 1s --duration 0.01", 0, "", "*");
  weft_assert_command ("weft info out.dat", 0, "*9 events*", "*");
}

/* The wait is far below what Weft would call a stall by itself. */
static void
test_a_catch_stops_it_and_is_the_first_incident (void)
{
  install_helper (make_cycles (10, 5), "stop", "done\\n");
  weft_assert_command (RECORD "--stop-on-late audio=500us", 0, "",
                       "*Saved*audio waited 900 µs for a CPU*");
  weft_assert_command ("weft incidents out.dat", 0,
                       "1. Warning*audio (RT 70) was held up for 900 µs*", "*");

  weft_assert_command (RECORD "--stop-on-late audio=1ms --duration 0.01", 0, "",
                       "*never waited that long*");
  weft_assert_command (RECORD "--stop-on-late video=1us --duration 0.01", 0, "",
                       "*No thread of the name*");
}

/* The target goes on for ten times the ring before it stops. */
static void
test_a_catch_keeps_the_ring_before_it (void)
{
  install_helper (make_cycles (30, 5), "stop", "done\\n");
  weft_assert_command (RECORD "--ring 1s --stop-on-late audio=500us", 0, "", "*Saved*");
  weft_assert_command ("weft query out.dat 'SELECT min(time_ns) FROM events' --format csv", 0,
                       "*\n2200000000\n", "*");
}

static void
test_each_failure_names_its_remedy (void)
{
  static const char *const failures[][2] = {
    { "error no-tracefs", "*mount -t tracefs*" },
    { "error lockdown", "*lockdown=integrity*" },
    { "error memory", "*no memory*" },
    { "error no-events", "*none of those events*" },
    { "started", "*did not describe*" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (failures); i++)
    {
      GString *replies = g_string_new (NULL);

      g_string_printf (replies, WEFT_TRACEFS_GREETING "\n%s\n", failures[i][0]);
      install_helper (replies, "start", "");
      weft_assert_command (RECORD "|| { test ! -e out.dat && exit 1; }", 1, "", failures[i][1]);
    }
}

static void
test_names_are_never_shell_text (void)
{
  install_helper (begin_replies (), "start", "");
  WEFT_FOREACH (options, WEFT_LIST (char, "--target 'ssh:a;b'", "--target ssh:-oProxyCommand=x",
                                    "--target 'adb:$(x)'", "--target ssh", "--event '../a:b'",
                                    "--event 'a:b c'", "--preset nothing", "--stop-on-late audio",
                                    "--keep-watching", "--duration 0"))
    {
      g_autofree char *command = g_strconcat (RECORD, options, NULL);

      weft_assert_command (command, 2, "", "weft-cli: *");
    }
  weft_assert_command (RECORD "-o missing/out.dat || { test ! -e requests && exit 1; }", 1, "",
                       "*Cannot make a file*");
}

typedef struct
{
  guint32 type;
  guint16 misc, size;
  gint32 pid, tid;
  guint64 words[12];
} PerfRecord;

#define PERF_RECORD(type, misc, pid, tid, ...)                                                     \
  (PerfRecord)                                                                                     \
  {                                                                                                \
    type, misc, sizeof (PerfRecord), pid, tid, { __VA_ARGS__ }                                     \
  }
/* perf's clock is 7 s ahead of the trace's. */
#define PERF_TIME(us) (8 * WEFT_SECOND + (us) *WEFT_US)
#define PERF_SAMPLE(pid, tid, us, n, ...)                                                          \
  PERF_RECORD (PERF_RECORD_SAMPLE, 0, pid, tid, PERF_TIME (us), n, __VA_ARGS__)

static void
add_perf_page (GString *replies, guint stream, guint cpu, PerfRecord record)
{
  char page[PAGE] = { 0 };

  memcpy (page, &record, sizeof record);
  g_string_append_printf (replies, "pages %u %u %d\n", stream, cpu, PAGE);
  g_string_append_len (replies, page, PAGE);
}

static GString *
make_samples (void)
{
  const guint64 kernel = (guint64) PERF_CONTEXT_KERNEL, user = (guint64) PERF_CONTEXT_USER;
  GString *replies = begin_replies ();

  g_string_replace (replies, "started\n",
                    "sampling perf\ntext maps 19\n 1000-2000 r-xp 00005000 fe:01 77  /no/lib loom\n"
                    "started\nclocks 8000000000 1000000000\n",
                    1);
  add_cycle (replies, 1000, 100);
  add_perf_page (replies, WEFT_STREAM_CLOCK, 0,
                 PERF_SAMPLE (19, AUDIO, 1150, 7, kernel, 0xffffffff81000210, user, 0x1010, 0x1021,
                              0x9999, 0x1030));
  /* The child is born on the CPU whose records come last, and loses its maps with an exec. */
  add_perf_page (replies, WEFT_STREAM_CLOCK, 0, PERF_SAMPLE (HOG, HOG, 1400, 2, user, 0x1040));
  add_perf_page (replies, WEFT_STREAM_CLOCK, 0, PERF_SAMPLE (HOG, HOG, 300000, 2, user, 0x1040));
  add_perf_page (replies, WEFT_STREAM_CLOCK, 1,
                 PERF_RECORD (PERF_RECORD_FORK, 0, HOG, 19, [11] = PERF_TIME (1300)));
  add_perf_page (replies, WEFT_STREAM_CLOCK, 1,
                 PERF_RECORD (PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, HOG,
                              HOG, [11] = PERF_TIME (1500)));
  add_perf_page (replies, WEFT_STREAM_SWITCH, 0, PERF_SAMPLE (19, AUDIO, 1204, 2, user, 0x1050));
  /* Its switch was not recorded. */
  add_perf_page (replies, WEFT_STREAM_SWITCH, 1, PERF_SAMPLE (19, AUDIO, 1900, 2, user, 0x1060));
  add_perf_page (replies, WEFT_STREAM_WAKING, 1, PERF_RECORD (PERF_RECORD_LOST, 0, 0, 0, 3));
  return g_string_append (replies, "clocks 8500000000 1500000000\n");
}

static void
test_samples_and_user_stacks (void)
{
  g_autoptr (GFile) file = g_file_new_build_filename (weft_test_get_folder (), "out.dat", NULL);
  g_autoptr (WeftTrace) trace = NULL;

  install_helper (make_samples (), "stop", "done\\n");
  weft_assert_command (RECORD "--stacks --duration 0.01", 0, "",
                       "*3 samples or user stacks were lost*");
  trace = weft_test_load_file (file);
  weft_assert_rows (
      trace, "samples", WEFT_UNKNOWN, "time_ns cpu tid event weight",
      "1150 0 20 cpu-clock 1003009; 1400 0 21 cpu-clock 1003009; 300000 0 21 cpu-clock 1003009");
  weft_assert_command (
      "weft samples out.dat", 0,
      "*after < 0x5010 (lib loom) < 0x5020 (lib loom)\n*0x5040 (lib loom)\n*0x1040\n",
      "*dropped samples*");
  weft_assert_text (weft_dup_attached_frames (trace, 3, WEFT_STACK_USER), "0x5050 (lib loom)");
  g_assert_cmpuint (weft_trace_count_events (trace), ==, 7);
}

static void
test_a_kernel_without_samples_is_named (void)
{
  install_helper (make_cycles (1, -1), "stop", "done\\n");
  weft_assert_command (RECORD "--stacks --duration 0.01", 0, "", "*no CPU samples*Saved*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/record/a-recording-is-private-and-loads",
                   test_a_recording_is_private_and_loads);
  g_test_add_func ("/record/a-lost-helper-keeps-what-arrived",
                   test_a_lost_helper_keeps_what_arrived);
  g_test_add_func ("/record/a-ring-keeps-the-latest", test_a_ring_keeps_the_latest);
  g_test_add_func ("/record/a-catch-stops-it-and-is-the-first-incident",
                   test_a_catch_stops_it_and_is_the_first_incident);
  g_test_add_func ("/record/a-catch-keeps-the-ring-before-it",
                   test_a_catch_keeps_the_ring_before_it);
  g_test_add_func ("/record/samples-and-user-stacks", test_samples_and_user_stacks);
  g_test_add_func ("/record/a-kernel-without-samples-is-named",
                   test_a_kernel_without_samples_is_named);
  g_test_add_func ("/record/each-failure-names-its-remedy", test_each_failure_names_its_remedy);
  g_test_add_func ("/record/names-are-never-shell-text", test_names_are_never_shell_text);

  return g_test_run ();
}
