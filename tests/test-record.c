/* SPDX-License-Identifier: MIT */

/* Recording through tracefs, against a stand-in for the helper that replays made-up replies. It
 * never touches the kernel; tests/guest does that. */

#include "record/tracefs/weft-tracefs-protocol.h"
#include "weft-dat-writer.h"
#include "weft-test.h"

#include <glib/gstdio.h>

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
  g_test_add_func ("/record/each-failure-names-its-remedy", test_each_failure_names_its_remedy);
  g_test_add_func ("/record/names-are-never-shell-text", test_names_are_never_shell_text);

  return g_test_run ();
}
