/* SPDX-License-Identifier: MIT */

/* Every trace here is simulated. */

#include "import/loader/weft-cache.h"
#include "test-ctf-writer.h"
#include "weft-test.h"

#define TSDL ((CtfOptions){ .version = 1 })
#define BYTES(literal) ((WeftText) WEFT_TEXT_INIT (literal))

/* Told at once as ftrace's text and as LTTng's events. */
typedef struct
{
  CtfWriter *ctf;
  GString *text;
  int running[CTF_N_CPUS];
  const char *flags[CTF_N_CPUS];
} Story;

static Story
story_begin (const char *folder, CtfOptions options)
{
  return (Story){ ctf_writer_new (folder, options), g_string_new (NULL),
                  .flags = { "d..2", "d..2" } };
}

static void
story_end (Story *self)
{
  ctf_writer_finish (self->ctf);
  ctf_write_file (".", "story.txt", self->text->str, -1);
  g_string_free (self->text, TRUE);
}

static void
tell (Story *self, guint cpu, int time, const char *printed, const char *event)
{
  g_string_append_printf (self->text, "t%d-%d [00%u] %s %d.%06d: %s\n", self->running[cpu],
                          self->running[cpu], cpu, self->flags[cpu], 1 + time / 1000000,
                          time % 1000000, printed);
  ctf_writer_add (self->ctf, cpu, time, event);
}

static int
get_priority (int tid)
{
  return tid == 9 ? 49 : 120;
}

static void
switch_to (Story *self, guint cpu, int time, const char *letter, int state, int next)
{
  int prev = self->running[cpu];
  g_autofree char *printed =
      g_strdup_printf ("sched_switch: prev_comm=t%d prev_pid=%d prev_prio=%d prev_state=%s ==> "
                       "next_comm=t%d next_pid=%d next_prio=%d",
                       prev, prev, get_priority (prev), letter, next, next, get_priority (next));
  g_autofree char *event = g_strdup_printf (
      "sched_switch c:prev_comm=t%d i:prev_tid=%d i:prev_prio=%d l:prev_state=%d c:next_comm=t%d "
      "i:next_tid=%d i:next_prio=%d",
      prev, prev, get_priority (prev) - 100, state, next, next, get_priority (next) - 100);

  tell (self, cpu, time, printed, event);
  self->running[cpu] = next;
}

static void
wake (Story *self, guint cpu, int time, const char *name, int tid, int target)
{
  g_autofree char *printed = g_strdup_printf ("%s: comm=t%d pid=%d prio=%d target_cpu=00%d", name,
                                              tid, tid, get_priority (tid), target);
  g_autofree char *event = g_strdup_printf ("%s c:comm=t%d i:tid=%d i:prio=%d i:target_cpu=%d",
                                            name, tid, tid, get_priority (tid) - 100, target);

  tell (self, cpu, time, printed, event);
}

static void
wake_by_timer (Story *self, int time, int tid)
{
  self->flags[0] = "d.h.";
  tell (self, 0, time, "local_timer_entry: vector=236",
        "x86_irq_vectors_local_timer_entry i:vector=236");
  tell (self, 0, time + 1, "hrtimer_expire_entry: hrtimer=0x10",
        "timer_hrtimer_expire_entry l:hrtimer=16");
  wake (self, 0, time + 2, "sched_waking", tid, 0);
  wake (self, 0, time + 3, "sched_wakeup", tid, 0);
  tell (self, 0, time + 4, "hrtimer_expire_exit: hrtimer=0x10",
        "timer_hrtimer_expire_exit l:hrtimer=16");
  tell (self, 0, time + 5, "local_timer_exit: vector=236",
        "x86_irq_vectors_local_timer_exit i:vector=236");
  self->flags[0] = "d..2";
}

static void
tell_of_disk (Story *self)
{
  self->running[1] = 8;
  tell (self, 1, 10, "block_rq_issue: 8,0 WS 4096 () 64 + 8 [t8]",
        "block_rq_issue i:dev=8388608 l:sector=64 i:nr_sector=8 i:tid=8 i:rwbs=33 c:comm=t8");
  switch_to (self, 1, 20, "D", 2, 0);
  tell (self, 1, 21, "cpu_idle: state=1 cpu_id=1", "power_cpu_idle i:state=1 i:cpu_id=1");
  self->flags[1] = "d.h.";
  tell (self, 1, 100, "irq_handler_entry: irq=14 name=ata",
        "irq_handler_entry i:irq=14 s:name=ata");
  tell (self, 1, 105, "irq_handler_exit: irq=14 ret=handled", "irq_handler_exit i:irq=14 i:ret=1");
  self->flags[1] = "..s.";
  tell (self, 1, 106, "softirq_entry: vec=4 [action=BLOCK]", "irq_softirq_entry i:vec=4");
  tell (self, 1, 107, "block_rq_complete: 8,0 WS () 64 + 8 [0]",
        "block_rq_complete i:dev=8388608 l:sector=64 i:nr_sector=8 i:error=0 i:rwbs=33");
  wake (self, 1, 108, "sched_waking", 8, 1);
  tell (self, 1, 109, "softirq_exit: vec=4 [action=BLOCK]", "irq_softirq_exit i:vec=4");
  self->flags[1] = "d..2";
  tell (self, 1, 110, "cpu_frequency: state=800000 cpu_id=1",
        "power_cpu_frequency i:state=800000 i:cpu_id=1");
  switch_to (self, 1, 120, "R", 0, 8);
}

static void
tell_of_child (Story *self)
{
  tell (self, 1, 130, "sched_process_fork: comm=t8 pid=8 child_comm=t10 child_pid=10",
        "sched_process_fork c:parent_comm=t8 i:parent_tid=8 i:parent_pid=8 c:child_comm=t10 "
        "i:child_tid=10 i:child_pid=10");
  wake (self, 1, 131, "sched_wakeup_new", 10, 0);
  tell (self, 1, 132, "sched_migrate_task: comm=t10 pid=10 prio=120 orig_cpu=0 dest_cpu=1",
        "sched_migrate_task c:comm=t10 i:tid=10 i:prio=20 i:orig_cpu=0 i:dest_cpu=1");
  tell (self, 1, 140,
        "sys_futex(uaddr: 55d0c0de1040, op: 80, val: 2, utime: 0, uaddr2: 0, val3: 0)",
        "syscall_entry_futex l:uaddr=0x55d0c0de1040 i:op=128 i:val=2");
  switch_to (self, 1, 150, "S", 1, 10);
  tell (self, 1, 160, "sched_process_exec: filename=/bin/a pid=10 old_pid=10",
        "sched_process_exec s:filename=/bin/a i:tid=10 i:old_tid=10");
  tell (self, 1, 161, "workqueue_execute_start: work struct 0x20: function 0xc0003000",
        "workqueue_execute_start l:work=32 l:function=0xc0003000");
  tell (self, 1, 165, "workqueue_execute_end: work struct 0x20", "workqueue_execute_end l:work=32");
  wake (self, 1, 170, "sched_waking", 8, 1);
  tell (self, 1, 180, "sched_process_exit: comm=t10 pid=10 prio=120",
        "sched_process_exit c:comm=t10 i:tid=10 i:prio=20");
  switch_to (self, 1, 190, "Z", 32, 8);
  tell (self, 1, 195, "sys_futex -> 0x0", "syscall_exit_futex l:ret=0");
  tell (self, 1, 196, "tracing_mark_write: B|8|draw", "lttng_logger s:msg=B|8|draw");
  tell (self, 1, 198, "tracing_mark_write: E|8", "lttng_logger s:msg=E|8");
  switch_to (self, 1, 200, "S", 1, 0);
}

/* Thread 7 runs every 10 ms, and once a real-time thread makes it late. The short timestamps wrap,
 * and the last event needs a long one. */
static void
write_story (const char *folder, CtfOptions options, int n_cycles)
{
  Story story = story_begin (folder, options);

  tell_of_disk (&story);
  tell_of_child (&story);
  for (int cycle = 0, time = 1000; cycle < n_cycles; cycle++, time += 10000)
    {
      wake_by_timer (&story, time, 7);
      switch_to (&story, 0, time + 10, "R", 0, 7);
      if (cycle == 30)
        {
          wake_by_timer (&story, time + 500, 9);
          switch_to (&story, 0, time + 510, "R+", 256, 9);
          time += 30000;
          switch_to (&story, 0, time + 500, "S", 1, 7);
        }
      switch_to (&story, 0, time + 1000, "S", 1, 0);
    }
  switch_to (&story, 1, 7000000, "R", 0, 11);
  story_end (&story);
}

static WeftTrace *
try_load (const char *name, GError **error)
{
  g_autoptr (GFile) file = g_file_new_build_filename (weft_test_get_folder (), name, NULL);

  return weft_load (file, &(WeftLoadOptions){ .read.batch_size = 200 }, NULL, error);
}

static WeftTrace *
load (const char *name)
{
  g_autoptr (GError) error = NULL;
  WeftTrace *trace = try_load (name, &error);

  g_assert_no_error (error);
  return trace;
}

/* `problems` is a glob. */
static void
assert_loads (const char *name, guint64 n_events, const char *problems)
{
  g_autoptr (WeftTrace) trace = load (name);
  g_autofree char *actual = weft_test_dup_problems (trace);

  g_assert_cmpuint (weft_trace_count_events (trace), ==, n_events);
  if (!g_pattern_match_simple (problems, actual))
    g_assert_cmpstr (actual, ==, problems);
}

static char *
dup_answers (const char *name)
{
  g_autofree char *command =
      g_strdup_printf ("for c in runs states wakeups incidents block locks counters 'why --tid 7' "
                       "'why --tid 8'; do weft $c %s --format csv || exit; done;"
                       "weft query %s 'SELECT kind, tid, cpu, start_ns, end_ns, name FROM slices'",
                       name, name);
  g_auto (WeftOutcome) outcome = weft_test_shell (command);

  g_assert_cmpint (outcome.status, ==, 0);
  return g_steal_pointer (&outcome.out);
}

static void
test_same_as_ftrace (void)
{
  static const CtfOptions layouts[] = {
    { .version = 1 },
    { .version = 2 },
    { .version = 1,
      .is_big_endian = TRUE,
      .is_aligned = TRUE,
      .has_metadata_packets = TRUE,
      .packet_events = 7 },
    { .version = 2,
      .is_big_endian = TRUE,
      .has_metadata_packets = TRUE,
      .rotates = TRUE,
      .packet_events = 20 },
    { .version = 2, .is_aligned = TRUE, .packet_events = 1 },
  };
  g_autofree char *expected = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++)
    {
      g_autofree char *folder = g_strdup_printf ("layout%zu", i), *actual = NULL;
      g_auto (GStrv) lines = NULL, expected_lines = NULL;
      g_autoptr (WeftTrace) text = NULL;

      write_story (folder, layouts[i], 60);
      if (expected == NULL)
        expected = dup_answers ("story.txt");
      actual = dup_answers (folder);
      lines = g_strsplit (actual, "\n", -1);
      expected_lines = g_strsplit (expected, "\n", -1);
      g_assert_cmpstrv (lines, expected_lines);
      text = load ("story.txt");
      assert_loads (folder, weft_trace_count_events (text), "");
    }
  weft_assert_command ("weft incidents layout1", 0, "*t7*t9*", "*");
  weft_assert_command ("weft locks layout1", 0, "*futex*0x55d0c0de1040*", "*");
  weft_assert_command ("weft block layout1", 0, "*write*WS*", "*");
}

static void
test_events_are_read_again (void)
{
  write_story (
      "a", (CtfOptions){ .version = 2, .has_stacks = TRUE, .is_aligned = TRUE, .packet_events = 3 },
      1);
  weft_assert_command (
      "weft events a", 0,
      "*sched_switch *prev_comm=t8 prev_pid=8 prev_prio=120 prev_state=D ==> "
      "next_comm=t0 next_pid=0 next_prio=120\n*"
      "*comm=t8 pid=8 child_comm=t10 child_pid=10\n*tracing_mark_write *B|8|draw\n*",
      "");
  weft_assert_command (
      "weft query a --format csv 'SELECT child_pid, tgid, context_callstack_kernel1 "
      "FROM sched_process_fork'",
      0, "*10,10,3221233664*", "");
  weft_assert_command ("weft stacks a --tid 10", 0, "*kstack*0xc0001000*0xc0002000*", "");
  weft_assert_command (
      "weft info a", 0,
      "*Kernel: Linux 6.1.0-9-amd64\nRecorder: lttng-modules 2.13.0\nhostname: box\n*", "");
  weft_assert_command ("weft export a --as perfetto -o a.pftrace && weft runs a >1 && weft runs "
                       "a.pftrace >2 && cmp 1 2",
                       0, "*", "*");
}

static void
write_switches (const char *folder, CtfOptions options, const int *states, gsize n_states)
{
  Story story = story_begin (folder, options);

  story.running[0] = 20;
  for (gsize i = 0; i < n_states; i++)
    switch_to (&story, 0, 10 * (int) (i + 1), "", states[i], story.running[0] + 1);
  story_end (&story);
}

static void
test_states_by_release (void)
{
  const struct
  {
    CtfOptions options;
    int states[4];
    const char *letters;
  } cases[] = {
    { { 1, .release = "4.15.0", .minor = 10, .patchlevel = 8 },
      { 4096, 258, 1026, 128 },
      "*R+\nD\nI\nX\n" },
    { { 1, .release = "4.15.0", .minor = 10, .patchlevel = 12 },
      { 256, 2, 128, 16 },
      "*R+\nD\nI\nX\n" },
    { { 1, .release = "3.10.0", .minor = 5 }, { 1024, 130, 1, 64 }, "*R+\nD|K\nS\nx\n" },
    { { 2, .release = "" }, { 256, 2, 128, 16 }, "*256\n2\n128\n16\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      write_switches ("a", cases[i].options, cases[i].states, 4);
      weft_assert_command (
          "weft query a --format csv 'SELECT prev_state FROM sched_switch' | tr -d '\\r'", 0,
          cases[i].letters, "*");
    }
}

static void
test_statedump_and_channels (void)
{
  Story story = story_begin ("a", TSDL);
  g_autoptr (WeftTrace) trace = NULL;

  ctf_writer_add (story.ctf, 0, 1, "lttng_statedump_process_state i:tid=7 i:pid=5 c:name=t7");
  ctf_writer_add (story.ctf, 0, 2, "lttng_statedump_block_device i:dev=8388608 s:diskname=sda");
  switch_to (&story, 0, 5, "R", 0, 7);
  tell_of_disk (&story);
  story_end (&story);
  trace = load ("a");
  weft_assert_rows (trace, "threads", 7, "tid pid name", "7 5 t7");
  weft_assert_rows (trace, "block", WEFT_UNKNOWN, "device tid", "sda 8");

  /* A second channel has the same events. */
  weft_assert_command (
      "cp -r a b && sed -n '/^stream/,$p' a/metadata | sed 's/id = 0; event/id = 1; event/;"
      "s/stream_id = 0/stream_id = 1/' >>b/metadata && for f in a/channel*; do "
      "{ head -c 4 $f; printf '\\1'; tail -c +6 $f; } >b/other_${f#a/}; done && "
      "weft runs a >1 && weft runs b >2 && cmp 1 2",
      0, "", "");
  assert_loads ("b", 2 * weft_trace_count_events (trace), "");
}

/* Three packets of three switches, 10 µs apart. */
static void
write_packets (guint n_discarded, guint n_missing, const char *intruder)
{
  Story story = story_begin ("a", TSDL);

  story.running[0] = 20;
  for (int i = 1; i <= 9; i++)
    {
      switch_to (&story, 0, 10 * i, "S", 1, 20 + i);
      if (i == 4 && intruder != NULL)
        ctf_writer_add (story.ctf, 0, 45, intruder);
      if (i % 3 == 0)
        ctf_writer_end_packet (story.ctf, 0, i == 6 ? n_discarded : 0, i == 6 ? n_missing : 0);
    }
  story_end (&story);
}

static void
assert_exact_runs (const char *tids)
{
  g_autofree char *expected = g_strdup_printf ("*\n%s\n", tids);

  weft_assert_command ("weft query a --format csv \"SELECT group_concat(tid, ' ') FROM runs WHERE "
                       "exact\" | tr -d '\\r'",
                       0, expected, "*");
}

static void
test_losses (void)
{
  g_autoptr (WeftTrace) lossy = NULL;

  write_packets (0, 0, NULL);
  assert_exact_runs ("21 22 23 24 25 26 27 28");

  write_packets (5, 0, NULL);
  assert_loads ("a", 9, "lost-events*1@*");
  assert_exact_runs ("21 22 27 28");
  lossy = load ("a");
  g_assert_true (weft_test_is_painted_whole (lossy, 21));
  g_assert_false (weft_test_is_painted_whole (lossy, 24));
  weft_assert_command ("weft info a", 0, "*at least 5 events*", "*");

  write_packets (0, 2, NULL);
  assert_loads ("a", 9, "lost-events*1@*");
  assert_exact_runs ("21 22 23 24 25 27 28");
}

static void
test_damage_loses_little (void)
{
  write_packets (0, 0, "undeclared");
  assert_loads ("a", 7, "unreadable-event*1@*");
  assert_exact_runs ("21 22 23 27 28");

  /* A packet has 256 bytes: 56 of header, and 60 for each switch. */
  write_packets (0, 0, NULL);
  weft_assert_command ("cp -r a b && printf x | dd of=b/channel_0_99 bs=1 seek=256 conv=notrunc", 0,
                       "", "*");
  assert_loads ("b", 6, "bad-page*1@*");
  weft_assert_command ("head -c 700 a/channel_0_99 >b/channel_0_99", 0, "", "");
  assert_loads ("b", 8, "truncated*1@*");
  weft_assert_command ("head -c 530 a/channel_0_99 >b/channel_0_99", 0, "", "");
  assert_loads ("b", 6, "truncated*1@*");
  weft_assert_command ("cp a/* b && echo 'event { name = ' >>b/metadata", 0, "", "");
  assert_loads ("b", 9, "bad-metadata*1");
  weft_assert_command (
      "tar cf - a/channel_0_99 a/metadata >b.tar && tar cf - a/channel_0_99 >c.tar", 0, "", "");
  assert_loads ("b.tar", 9, "");
  weft_assert_command ("weft info c.tar", 1, "", "*“metadata” is missing*");

  write_story ("long", TSDL, 600);
  weft_assert_command (
      "tar cf - long/metadata long/channel_0_99 | head -c 80000 >cut.tar; weft info cut.tar", 0,
      "*sched_switch*damaged-container*truncated*", "*");
}

static void
write_program (const char *folder, CtfOptions options)
{
  CtfWriter *writer;

  options.is_of_program = TRUE;
  writer = ctf_writer_new (folder, options);
  ctf_writer_add (writer, 0, 12, "lttng_ust_tracef:event s:msg=B|21|load");
  ctf_writer_add (writer, 0, 14, "shop:order i:price=3");
  ctf_writer_add (writer, 0, 16,
                  "lttng_ust_tracelog:LTTNG_UST_TRACEPOINT_LOGLEVEL_INFO i:line=4 s:msg=E|21");
  ctf_writer_finish (writer);
}

static void
test_traces_of_a_session (void)
{
  static const int states[] = { 1, 1, 1 };
  g_autoptr (WeftTrace) trace = NULL;

  write_switches ("s/one/kernel", TSDL, states, 3);
  write_program ("s/one/ust/uid/1000/64-bit",
                 (CtfOptions){ 2, .uuid = "3", .offset_error = 5 * WEFT_MS });
  trace = load ("s");
  weft_assert_problems (trace, "");
  weft_assert_rows (trace, "slices", 21, "start_ns end_ns name", "12 16 load");
  weft_assert_command ("weft events s", 0, "*1.000014*21*shop:order*price=3\n*", "");
  assert_loads ("s/one/ust", 3, "");

  write_program ("s/one/ust/pid/other", (CtfOptions){ 1, .uuid = "4", .clock_uuid = "5" });
  assert_loads ("s", 6, "skipped-part*1");
  write_switches ("s/two/kernel", (CtfOptions){ 1, .uuid = "6" }, states, 3);
  assert_loads ("s", 6, "skipped-part*2");

  write_switches ("snapshots/1/kernel", TSDL, states, 3);
  write_switches ("snapshots/2/kernel", TSDL, states, 3);
  assert_loads ("snapshots", 3, "");
}

static void
test_ways_to_open (void)
{
  static const int states[] = { 1, 1, 1, 1 };
  g_autoptr (GFile) metadata =
      g_file_new_build_filename (weft_test_get_folder (), "a", "metadata", NULL);

  write_switches ("a", TSDL, states, 3);
  assert_loads ("a/metadata", 3, "");
  assert_loads ("a/channel_0_99", 3, "");
  weft_assert_command ("weft info - <a/metadata", 1, "", "*only one file of a CTF trace*");
  weft_assert_command ("mkdir b && echo 1 >b/metadata && weft info b", 1, "", "*not a trace*");
  write_story ("c", TSDL, 1);
  weft_assert_command ("tar cf b.tar b/metadata story.txt && weft info b.tar", 0,
                       "*Format: ftrace*", "");

  /* The cache must not miss a change in a file beside the one that is opened. */
  for (gsize n = 3; n <= 4; n++)
    {
      g_autoptr (WeftCacheEntry) entry = NULL;
      g_autoptr (WeftTrace) trace = NULL;

      write_switches ("a", TSDL, states, n);
      trace = weft_cache_load (metadata, &(WeftLoadOptions){ 0 }, (WeftCacheRules){ 0 }, &entry,
                               NULL, NULL);
      g_assert_cmpuint (weft_trace_count_events (trace), ==, n);
      g_assert_null (entry);
    }
}

/* A trace with no packets and no headers. The metadata has ' for ". */
static void
write_bare (const char *folder, const char *start, const char *middle, const char *end,
            WeftText stream)
{
  g_autofree char *metadata = g_strdelimit (g_strconcat (start, middle, end, NULL), "'", '"');

  ctf_write_file (folder, "metadata", metadata, -1);
  ctf_write_file (folder, "stream", stream.data, (gssize) stream.length);
}

static void
write_tsdl (const char *fields, WeftText stream)
{
  write_bare ("tsdl",
              "/* CTF 1.8 */ typealias integer { size = 8; } := u8; trace { byte_order = le; };"
              "event { name = 'e'; fields := struct {",
              fields, "}; };", stream);
}

static void
write_json (const char *members, WeftText stream)
{
  write_bare ("json",
              "\x1e{'type':'preamble','version':2}\x1e{'type':'data-stream-class'}"
              "\x1e{'type':'field-class-alias','name':'u8','field-class':{'length':8,"
              "'type':'fixed-length-unsigned-integer','byte-order':'little-endian'}}"
              "\x1e{'type':'event-record-class','name':'e','payload-field-class':{'type':'"
              "structure','member-classes':[",
              members, "]}}", stream);
}

#define FIELD(name, type, more) "{'name':'" name "','field-class':{'type':'" type "'" more "}}"

static void
test_every_kind_of_field (void)
{
  write_tsdl (
      "integer { size = 3; signed = true; } a; integer { size = 13; base = x; } b;"
      "floating_point { exp_dig = 8; mant_dig = 24; byte_order = be; } r; // a comment\n"
      "enum : u8 { no, 'yes' = 0x5 } tag; variant <event.fields.tag> { u8 no; string yes; } v;"
      "u8 _n; struct { u8 m[_n][2]; } s;",
      BYTES ("\x0f\x01\x3f\xc0\0\0\5hi\0\1\7\x08"));
  weft_assert_command ("weft events tsdl", 0,
                       "* a=-1 b=0x21 r=1.5 tag=yes v=hi n=1 s_m0_0=7 s_m0_1=8\n", "*");

  /* clang-format off */
  write_json (FIELD ("u", "variable-length-unsigned-integer", "") ","
              FIELD ("s", "variable-length-signed-integer", "") ","
              FIELD ("has", "fixed-length-boolean", ",'length':8,'byte-order':'little-endian'") ","
              FIELD ("o", "optional", ",'field-class':'u8','selector-field-location':{'path':['has']}") ","
              FIELD ("absent", "optional", ",'field-class':'u8','selector-field-ranges':[[5,9]],"
                     "'selector-field-location':{'origin':'event-record-payload','path':['s']}") ","
              "{'name':'n','field-class':'u8'},"
              FIELD ("in", "structure", ",'member-classes':[{'name':'n','field-class':'u8'},"
                     FIELD ("blob", "dynamic-length-blob", ",'length-field-location':{'path':[null,'n']}") "]") ","
              FIELD ("wide", "null-terminated-string", ",'encoding':'utf-16be'") ","
              FIELD ("bits", "fixed-length-bit-array", ",'length':8,'byte-order':'little-endian',"
                     "'bit-order':'last-to-first'"),
              BYTES ("\xac\x02\x7e\1\x09\2\1\xbe\xef\0\xe9\0\0\1"));
  /* clang-format on */
  weft_assert_command ("weft events json", 0,
                       "* u=300 s=-2 has=1 o=9 n=2 in_n=1 in_blob=beef wide=é bits=0x80\n", "*");
}

static void
test_perf (void)
{
  write_bare (
      "a",
      "/* CTF 1.8 */ typealias integer { size = 8; } := u8; trace { byte_order = le; };"
      "env { tracer_name = 'perf'; release = '5.10.0'; }; clock { name = c; freq = 1000; offset_s "
      "= 1; };"
      "stream { event.header := struct { u8 id; u8 timestamp; }; };",
      "event { id = 0; name = 'sched:sched_waking'; fields := struct { u8 perf_ip, perf_cpu,"
      "common_type, common_flags, common_pid; string comm; u8 pid, prio; }; };",
      "event { id = 1; name = 'cycles:u'; fields := struct { u8 perf_ip, perf_tid, perf_period; }; "
      "};",
      BYTES ("\0\2\0\3\0\0\7t8\0\x08\x78\1\3\x40\7\x64"));
  weft_assert_command ("weft events a", 0, "*1.002*3 *7 *sched_waking *comm=t8 pid=8 prio=120\n*",
                       "*");
  weft_assert_command ("weft samples a", 0, "*1.003*cycles:u*0x40*", "*");
}

static void
test_limits (void)
{
  g_autoptr (GString) deep = g_string_new ("u8 a;"), wide = g_string_new ("typedef u8 t0;");
  g_autofree char *huge = g_strnfill (17 << 20, 'x');

  for (guint i = 0; i < 40; i++)
    g_string_append (g_string_prepend (deep, "struct {"), "} a;");
  write_tsdl (deep->str, BYTES ("\1"));
  weft_assert_command ("weft info tsdl", 1, "", "*nested more than 32 deep*");

  for (guint i = 0; i < 25; i++)
    g_string_append_printf (wide, "typedef struct { t%u a, b; } t%u;", i, i + 1);
  write_tsdl (g_string_append (wide, "t25 a;")->str, BYTES ("\1"));
  weft_assert_command ("weft info tsdl", 1, "", "*more than 8192 fields*");

  write_tsdl ("u8 a; struct { } b[0xffffffffffff][0xffffffffffff];", BYTES ("\1\2"));
  assert_loads ("tsdl", 2, "");
  write_tsdl ("struct { } a;", BYTES ("\1"));
  weft_assert_command ("weft info tsdl", 1, "", "*does not fit its metadata*");

  huge[100000] = '\0';
  write_tsdl ("string a;", (WeftText){ huge, 17 << 20 });
  assert_loads ("tsdl", 1, "limit*1*");

  write_bare ("json", "\x1e{'type':'preamble','version':2,'extensions':{'a':{'b':1}}}", "", "",
              BYTES ("\1"));
  weft_assert_command ("weft info json", 1, "", "*extension*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/ctf/same-as-ftrace", test_same_as_ftrace);
  g_test_add_func ("/ctf/events-are-read-again", test_events_are_read_again);
  g_test_add_func ("/ctf/states-by-release", test_states_by_release);
  g_test_add_func ("/ctf/statedump-and-channels", test_statedump_and_channels);
  g_test_add_func ("/ctf/losses", test_losses);
  g_test_add_func ("/ctf/damage-loses-little", test_damage_loses_little);
  g_test_add_func ("/ctf/traces-of-a-session", test_traces_of_a_session);
  g_test_add_func ("/ctf/ways-to-open", test_ways_to_open);
  g_test_add_func ("/ctf/every-kind-of-field", test_every_kind_of_field);
  g_test_add_func ("/ctf/perf", test_perf);
  g_test_add_func ("/ctf/limits", test_limits);
  return g_test_run ();
}
