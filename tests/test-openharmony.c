/* SPDX-License-Identifier: MIT */

/* One story, written as text and simulated in each of OpenHarmony's binary forms. */

#include "import/perfetto/weft-proto.h"
#include "weft-test.h"

#define PAGE 4096
#define N_CPUS 2
#define IN_TASK 0x01
#define IN_IRQ 0x09
#define MARKER_ADDRESS 0x9000
#define WALL_SECONDS 1700000000
#define KALLSYMS "8000 T io_schedule\n9000 t tracing_mark_write\n"

typedef enum
{
  USUAL,
  LINUX_6_6,
  HONGMENG
} Kernel;

/* A field's name ends with "$" if it is a string, and with "@" if it is a symbol's address. */
typedef struct
{
  const char *name;
  const char *fields;
  const char *hongmeng_fields; /* NULL if they are the same */
  const char *text;            /* with "%" for each value */
  guint32 numbers[2];          /* the profiler's, by Kernel */
} Kind;

enum
{
  SWITCHED,
  WOKEN,
  PRINTED,
  IRQ_ENTERED,
  IRQ_LEFT,
  SENT,
  RECEIVED,
  CLOCKED,
  BLOCKED
};

static const Kind kinds[] = {
  { "sched_switch",
    "prev_comm$ prev_pid prev_prio prev_state next_comm$ next_pid next_prio",
    "pname$ prev_tid pprio pstate nname$ next_tid nprio",
    "prev_comm=% prev_pid=% prev_prio=% prev_state=% ==> next_comm=% next_pid=% next_prio=%",
    { 2417, 2717 } },
  { "sched_wakeup",
    "comm$ pid prio success target_cpu",
    "pname$ pid prio success target_cpu",
    "comm=% pid=% prio=% success=% target_cpu=00%",
    { 2420, 2720 } },
  { "print", "ip@ buf$", NULL, "%: %", { 1109, 1209 } },
  { "irq_handler_entry", "irq name$", NULL, "irq=% name=%", { 1500, 1600 } },
  { "irq_handler_exit", "irq ret", NULL, "irq=% ret=%", { 1501, 1601 } },
  { "binder_transaction",
    "debug_id target_node to_proc to_thread reply code flags",
    NULL,
    "transaction=% dest_node=% dest_proc=% dest_thread=% reply=% code=% flags=%",
    { 113, 113 } },
  { "binder_transaction_received", "debug_id", NULL, "transaction=%", { 119, 118 } },
  { "cpu_frequency", "state cpu_id", NULL, "state=% cpu_id=%", { 2003, 2203 } },
  { "sched_blocked_reason",
    "pid caller@ io_wait",
    "pid func_name$ iowait",
    "pid=% caller=% iowait=%",
    { 4002 } },
};

typedef struct
{
  guint time; /* in microseconds after 1 s */
  guint cpu;
  guint tid;
  guint kind;
  const char *values;
  gboolean is_in_irq;
} Event;

static const Event story[] = {
  { 100, 0, 0, SWITCHED, "idle 0 120 R app 7 20" },
  { 110, 0, 7, PRINTED, "tracing_mark_write B|7|H:draw" },
  { 115, 1, 0, CLOCKED, "800000 1" },
  { 120, 0, 7, SENT, "41 5 8 0 0 3 16" },
  { 130, 0, 7, WOKEN, "server 8 30 1 1" },
  { 140, 0, 7, SWITCHED, "app 7 20 S idle 0 120" },
  { 150, 1, 0, SWITCHED, "idle 0 120 R server 8 30" },
  { 160, 1, 8, RECEIVED, "41" },
  { 170, 1, 8, SWITCHED, "server 8 30 D idle 0 120" },
  { 200, 1, 0, IRQ_ENTERED, "11 disk", TRUE },
  { 210, 1, 0, WOKEN, "server 8 30 1 1", TRUE },
  { 211, 1, 0, BLOCKED, "8 io_schedule 1", TRUE },
  { 220, 1, 0, IRQ_LEFT, "11 1", TRUE },
  { 230, 1, 0, SWITCHED, "idle 0 120 R server 8 30" },
  { 240, 1, 8, SENT, "42 0 7 7 1 0 0" },
  { 250, 1, 8, WOKEN, "app 7 20 1 0" },
  { 260, 0, 0, SWITCHED, "idle 0 120 R app 7 20" },
  { 270, 0, 7, RECEIVED, "42" },
  { 280, 0, 7, PRINTED, "tracing_mark_write E|7" },
  { 290, 0, 7, SWITCHED, "app 7 20 R+ idle 0 120" },
  { 300, 1, 8, SWITCHED, "server 8 30 X idle 0 120" },
};

#define FOR_EACH_EVENT(event)                                                                      \
  for (const Event *event = story; event < story + G_N_ELEMENTS (story); event++)

static const char *
get_comm (guint tid, Kernel kernel)
{
  if (tid == 0)
    return kernel == HONGMENG ? "tppmgr-idle-0" : "swapper";
  return tid == 7 ? "app" : "server";
}

/* HongMeng's idle has a tid of its own. */
static guint
get_writer (const Event *event, Kernel kernel)
{
  return event->tid == 0 && kernel == HONGMENG ? 2 : event->tid;
}

static guint
get_flags (const Event *event, Kernel kernel)
{
  if (kernel == HONGMENG)
    return 0;
  return event->is_in_irq ? IN_IRQ : IN_TASK;
}

static GStrv
dup_values (const Event *event, Kernel kernel)
{
  g_autoptr (GString) values = g_string_new (event->values);

  g_string_replace (values, "idle", get_comm (0, kernel), 0);
  return g_strsplit (values->str, " ", 0);
}

static guint64
to_number (const char *value)
{
  static const struct
  {
    const char *word;
    guint number;
  } words[] = {
    { "S", 1 },
    { "D", 2 },
    { "X", 0x10 },
    { "R+", 0x100 },
    { "io_schedule", 0x8010 },
    { "tracing_mark_write", MARKER_ADDRESS },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (g_str_equal (value, words[i].word))
      return words[i].number;
  return g_ascii_strtoull (value, NULL, 10);
}

static GString *
write_text (Kernel kernel)
{
  GString *text = g_string_new (NULL);

  FOR_EACH_EVENT (event)
  {
    g_auto (GStrv) values = dup_values (event, kernel);
    g_autoptr (GString) payload = g_string_new (kinds[event->kind].text);
    const char *flags = event->is_in_irq ? "d.h." : "d...";

    for (guint i = 0; values[i] != NULL; i++)
      g_string_replace (payload, "%", values[i], 1);
    if (event->kind != BLOCKED || kernel != LINUX_6_6)
      g_string_append_printf (text, "%s-%u (%5u) [00%u] %s 1.000%u: %s: %s\n",
                              get_comm (event->tid, kernel), get_writer (event, kernel), event->tid,
                              event->cpu, kernel == HONGMENG ? "...." : flags, event->time,
                              kinds[event->kind].name, payload->str);
  }
  return text;
}

static void
put (GString *out, guint64 number, gsize size)
{
  number = GUINT64_TO_LE (number);
  g_string_append_len (out, (const char *) &number, (gssize) size);
}

static void
pad (GString *out, gsize multiple)
{
  while (out->len % multiple != 0)
    g_string_append_c (out, '\0');
}

static WeftTrace *
load (const GString *content)
{
  static guint n_files;
  g_autofree char *name = g_strdup_printf ("file-%u", n_files++);
  g_autoptr (GFile) file = weft_test_write (name, weft_text_of_string (content));

  return weft_test_load_file (file);
}

/* hitrace's raw output */

#define STRING_SIZE 16

static GStrv
dup_fields (guint kind, Kernel kernel)
{
  const char *own = kernel == HONGMENG ? kinds[kind].hongmeng_fields : NULL;

  return g_strsplit (own != NULL ? own : kinds[kind].fields, " ", 0);
}

static const char *
get_print_format (guint kind, Kernel kernel)
{
  if (kind == BLOCKED && kernel != HONGMENG)
    return "\"caller=%pS\", REC->caller";
  if (kind != SWITCHED)
    return "unknown()";
  if (kernel != HONGMENG)
    return "\"%s%s\", __print_flags(REC->prev_state, \"|\", { 1, \"S\" }, { 2, \"D\" }, { 16, "
           "\"X\" }), REC->prev_state & 256 ? \"+\" : \"\"";
  return "\"prev_comm=%s prev_state=%s\" \" ==> next_pid=%d\", REC->pname, "
         "hm_trace_tcb_state2str(REC->pstate), REC->next_tid";
}

static void
put_format (GString *out, guint kind, Kernel kernel, guint long_size)
{
  gboolean is_own_mark = kind == PRINTED && kernel == HONGMENG;
  g_auto (GStrv) fields = dup_fields (kind, kernel);
  guint offset = 8;

  g_string_append_printf (out,
                          "name: %s\nID: %u\nformat:\n"
                          "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
                          "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
                          "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n",
                          is_own_mark ? "tracing_mark_write" : kinds[kind].name, kind + 1);
  if (is_own_mark)
    g_string_append (out, "\tfield:__data_loc char[] buffer;\toffset:8;\tsize:4;\tsigned:1;\n");
  /* This kernel has an address beside the function's name. */
  if (kind == BLOCKED && kernel == HONGMENG)
    g_string_append (out, "\tfield:unsigned int caller;\toffset:8;\tsize:4;\tsigned:0;\n");

  for (guint i = 0; !is_own_mark && fields[i] != NULL; i++)
    {
      gboolean is_string = g_str_has_suffix (fields[i], "$"),
               is_long = g_str_has_suffix (fields[i], "@");
      guint size = is_long ? long_size : 4;

      g_string_append_printf (out, "\tfield:%s %.*s%s;\toffset:%u;\tsize:%u;\tsigned:%d;\n",
                              is_string ? "char"
                              : is_long ? "unsigned long"
                                        : "int",
                              (int) strcspn (fields[i], "$@"), fields[i], is_string ? "[16]" : "",
                              offset, is_string ? STRING_SIZE : size, !is_long);
      offset += is_string ? STRING_SIZE : size;
    }
  g_string_append_printf (out, "\nprint fmt: %s\n", get_print_format (kind, kernel));
}

static GString *
write_record (const Event *event, Kernel kernel, guint long_size)
{
  g_auto (GStrv) fields = dup_fields (event->kind, kernel);
  g_auto (GStrv) values = dup_values (event, kernel);
  GString *record = g_string_new (NULL);

  put (record, event->kind + 1, 2);
  put (record, get_flags (event, kernel), 2);
  put (record, get_writer (event, kernel), 4);
  if (event->kind == PRINTED && kernel == HONGMENG)
    {
      put (record, (strlen (values[1]) + 1) << 16 | 12, 4);
      return g_string_append_len (record, values[1], (gssize) strlen (values[1]) + 1);
    }

  for (guint i = 0; fields[i] != NULL; i++)
    {
      char string[STRING_SIZE] = { 0 };

      g_strlcpy (string, values[i], sizeof string);
      if (g_str_has_suffix (fields[i], "$"))
        g_string_append_len (record, string, sizeof string);
      else
        put (record, to_number (values[i]), g_str_has_suffix (fields[i], "@") ? long_size : 4);
    }
  return record;
}

/* A CPU's events of the 200 microseconds from `start`. */
static void
put_page (GString *out, guint cpu, guint start, Kernel kernel, guint long_size)
{
  g_autoptr (GString) records = g_string_new (NULL);
  guint last = start;

  FOR_EACH_EVENT (event)
  {
    g_autoptr (GString) record = write_record (event, kernel, long_size);
    gsize size = record->len;

    if (event->cpu != cpu || event->time < start || event->time >= start + 200)
      continue;
    pad (record, 4);
    if (kernel == HONGMENG)
      put (records, (guint64) size << 32 | (guint64) (event->time - start) * 1000, 6);
    else
      put (records, (guint64) (event->time - last) * 1000 << 5 | size / 4, 4);
    g_string_append_len (records, record->str, (gssize) record->len);
    last = event->time;
  }

  put (out, WEFT_SECOND + (guint64) start * 1000, 8);
  put (out, records->len, long_size);
  put (out, cpu, kernel == HONGMENG ? 1 : 0);
  pad (g_string_append_len (out, records->str, (gssize) records->len), PAGE);
}

static void
put_section (GString *out, guint type, WeftText content)
{
  put (out, type, 4);
  put (out, content.length, 4);
  g_string_append_len (out, content.data, (gssize) content.length);
}

/* Sets `pages` to the offset of the first page. On Linux each of the four has its own section. */
static GString *
write_raw (Kernel kernel, guint long_size, gsize *pages)
{
  g_autoptr (GString) part = g_string_new (NULL);
  GString *file = g_string_new (NULL);

  put (file, 0xdf49 | (kernel == HONGMENG) << 16, 4);
  put (file, 1, 4);
  /* A 32-bit hitrace, whatever the kernel is. */
  put (file, N_CPUS << 1 | 1, 4);
  for (guint kind = 0; kind < G_N_ELEMENTS (kinds); kind++)
    put_format (part, kind, kernel, long_size);
  put_section (file, 1, weft_text_of_string (part));

  *pages = file->len + 8;
  g_string_truncate (part, 0);
  for (guint i = 0; i < 2 * N_CPUS; i++)
    {
      put_page (part, i % N_CPUS, i / N_CPUS * 200, kernel, long_size);
      if (kernel == HONGMENG && i + 1 < 2 * N_CPUS)
        continue;
      put_section (file, kernel == HONGMENG ? 4 : 4 + i % N_CPUS, weft_text_of_string (part));
      g_string_truncate (part, 0);
    }

  put_section (file, 2, weft_text_of ("2 tppmgr-idle-0\n7 \tapp\n8 server\n"));
  put_section (file, 3, weft_text_of ("7 7\n8 8\n"));
  if (kernel != HONGMENG)
    put_section (file, 32, weft_text_of (KALLSYMS));
  return file;
}

/* The profiler's container */

static GString *
write_header (guint kind, guint64 length)
{
  GString *header = g_string_new ("OHOSPROF");

  put (header, length, 8);
  pad (header, 56);
  put (header, kind, 4);
  put (header, WEFT_SECOND, 8);
  put (header, WALL_SECONDS * WEFT_SECOND, 8);
  pad (header, 1024);
  return header;
}

static void
put_message (GString *file, const char *plugin, const GString *data)
{
  g_autoptr (GString) message = g_string_new (NULL);

  weft_proto_put_bytes (message, 1, weft_text_of (plugin));
  weft_proto_put_bytes (message, 3, weft_text_of_string (data));
  put (file, message->len, 4);
  g_string_append_len (file, message->str, (gssize) message->len);
}

static void
put_unless_zero (GString *out, guint32 number, guint64 value)
{
  if (value != 0)
    weft_proto_put_number (out, number, value);
}

static void
put_event (GString *out, const Event *event, Kernel kernel)
{
  g_auto (GStrv) fields = dup_fields (event->kind, USUAL);
  g_auto (GStrv) values = dup_values (event, kernel);
  gsize whole = weft_proto_begin (out, 2), part;

  weft_proto_put_number (out, 1, WEFT_SECOND + (guint64) event->time * 1000);
  put_unless_zero (out, 2, event->tid);
  weft_proto_put_bytes (out, 3, weft_text_of (get_comm (event->tid, kernel)));
  part = weft_proto_begin (out, 50);
  put_unless_zero (out, 2, get_flags (event, kernel));
  put_unless_zero (out, 4, get_writer (event, kernel));
  weft_proto_end (out, part);

  part = weft_proto_begin (out, kinds[event->kind].numbers[kernel == LINUX_6_6]);
  for (guint i = 0, number = 1; fields[i] != NULL; i++)
    if (g_str_has_suffix (fields[i], "$"))
      weft_proto_put_bytes (out, number++, weft_text_of (values[i]));
    else if (kernel != LINUX_6_6 || !g_str_equal (fields[i], "success"))
      put_unless_zero (out, number++, to_number (values[i]));
  weft_proto_end (out, part);
  weft_proto_end (out, whole);
}

/* A message with the symbols, and then one for each CPU. */
static GString *
write_profile (Kernel kernel)
{
  g_autoptr (GString) data = g_string_new (NULL);
  GString *file = write_header (0, 1024);
  gsize begun = weft_proto_begin (data, 5);

  weft_proto_put_number (data, 1, 0x8000);
  weft_proto_put_bytes (data, 2, weft_text_of ("io_schedule"));
  weft_proto_end (data, begun);
  put_message (file, "ftrace-plugin", data);

  for (guint cpu = 0; cpu < N_CPUS; cpu++)
    {
      begun = weft_proto_begin (g_string_truncate (data, 0), 2);
      put_unless_zero (data, 1, cpu);
      FOR_EACH_EVENT (event)
      if (event->cpu == cpu && kinds[event->kind].numbers[kernel == LINUX_6_6] != 0)
        put_event (data, event, kernel);
      weft_proto_end (data, begun);
      put_message (file, "ftrace-plugin", data);
    }
  return file;
}

static void
put_log_line (GString *file, gint64 seconds, guint microseconds, char level)
{
  g_autoptr (GString) data = g_string_new (NULL);
  gsize line = weft_proto_begin (data, 1), details = weft_proto_begin (data, 1);

  weft_proto_put_number (data, 1, (guint64) (WALL_SECONDS + seconds));
  weft_proto_put_number (data, 2, (guint64) microseconds * 1000);
  weft_proto_put_number (data, 3, 7);
  weft_proto_put_number (data, 4, 7);
  weft_proto_put_number (data, 5, (guchar) level);
  weft_proto_put_bytes (data, 6, weft_text_of ("Ace"));
  weft_proto_end (data, details);
  weft_proto_put_bytes (data, 2, weft_text_of ("late"));
  weft_proto_end (data, line);
  put_message (file, "hilog-plugin", data);
}

/* The tests */

static void
assert_tells_story (const GString *file, Kernel kernel, const char *format)
{
  g_autoptr (GString) text = write_text (kernel);
  g_autoptr (WeftTrace) expected = load (text);
  g_autoptr (WeftTrace) trace = load (file);

  g_assert_cmpstr (weft_trace_get_format (trace), ==, format);
  weft_assert_problems (trace, "");
  weft_assert_same_history (expected, trace);
  g_assert_cmpint (weft_trace_has_trait (trace, WEFT_TRAIT_HARMONY_KERNEL), ==, kernel == HONGMENG);
  weft_assert_rows (trace, "wakeups", WEFT_UNKNOWN, "time_ns tid waker_tid",
                    "130 8 7; 210 8 -; 250 7 8");
  weft_assert_rows (trace, "runs", 7, "start_ns end_state", "100 S; 260 R+");
  weft_assert_rows (trace, "binder", WEFT_UNKNOWN, "client_tid server_tid start_ns end_ns",
                    "7 8 120 270");
}

static void
test_raw (void)
{
  gsize pages;
  g_autoptr (GString) wide = write_raw (USUAL, 8, &pages);
  g_autoptr (GString) narrow = write_raw (USUAL, 4, &pages);

  assert_tells_story (wide, USUAL, "hitrace-raw");
  assert_tells_story (narrow, USUAL, "hitrace-raw");
}

static void
test_raw_hongmeng (void)
{
  gsize pages;
  g_autoptr (GString) file = write_raw (HONGMENG, 8, &pages);
  g_autoptr (GFile) written = weft_test_write ("raw.sys", weft_text_of_string (file));

  assert_tells_story (file, HONGMENG, "hitrace-raw");
  weft_assert_command ("weft events raw.sys", 0, "*prev_comm=app prev_state=R+ ==> next_pid=0*",
                       "");
}

static void
assert_damage (const GString *file, guint64 n_events, const char *problems)
{
  g_autoptr (WeftTrace) trace = load (file);
  g_autofree char *found = weft_test_dup_problems (trace);

  if (!g_pattern_match_simple (problems, found))
    g_assert_cmpstr (found, ==, problems);
  g_assert_cmpuint (weft_trace_count_events (trace), ==, n_events);
}

static void
test_raw_damage (void)
{
  gsize pages;
  g_autoptr (GString) file = write_raw (USUAL, 8, &pages);

  put_section (file, 40, weft_text_of ("new"));
  assert_damage (file, G_N_ELEMENTS (story), "unread-data*");
  put_section (g_string_truncate (file, file->len - 11), 0, weft_text_of (""));
  assert_damage (file, G_N_ELEMENTS (story), "bad-metadata*");

  /* In the second event of the second page, and then as hitrace leaves it when it is killed. */
  assert_damage (g_string_truncate (file, pages + PAGE + 8 + 16 + 30), 6, "truncated*");
  memset (file->str + pages + PAGE + 4, 0, 4);
  assert_damage (file, 6, "truncated*");
  weft_test_assert_refused ((WeftText){ file->str, pages - 1 }, "cut short");
}

static void
test_raw_hongmeng_damage (void)
{
  gsize pages;
  g_autoptr (GString) file = write_raw (HONGMENG, 8, &pages);

  /* The second page's CPU, and then the size of its second event. */
  file->str[pages + PAGE + 16] = 9;
  assert_damage (file, G_N_ELEMENTS (story) - 4, "bad-page*");
  file->str[pages + PAGE + 16] = 1;
  file->str[pages + PAGE + 17 + 22 + 5] = 0x7f;
  assert_damage (file, G_N_ELEMENTS (story) - 3, "bad-page*");
  assert_damage (g_string_truncate (file, pages + PAGE + 17 + 30), 6, "truncated*");
}

static void
test_profiler (void)
{
  for (Kernel kernel = USUAL; kernel <= HONGMENG; kernel++)
    {
      g_autoptr (GString) file = write_profile (kernel);

      assert_tells_story (file, kernel, "openharmony-profiler");
    }
}

static void
test_profiler_logs (void)
{
  g_autoptr (GString) file = write_profile (USUAL);
  g_autoptr (WeftTrace) trace = NULL;

  put_log_line (file, 0, 125, 'W');
  put_log_line (file, 0, 275, 'F');
  put_log_line (file, 0, 105, 'D');
  put_log_line (file, -60, 0, 'I');
  trace = load (file);
  weft_assert_rows (trace, "logs", WEFT_UNKNOWN, "time_ns pid tid level tag message",
                    "105 7 7 debug Ace late; 125 7 7 warning Ace late; 275 7 7 fatal Ace late");
  weft_assert_problems (trace, "old-logs*1");

  /* Without the clocks' readings they have no place in the trace. */
  memset (file->str + 60, 0, 16);
  assert_damage (file, G_N_ELEMENTS (story), "unread-data*");
}

static void
test_profiler_unread (void)
{
  g_autoptr (GString) file = write_profile (USUAL);
  g_autoptr (GString) hiperf = write_header (1, 1024 + 8);
  g_autoptr (GString) data = g_string_new (NULL);
  gsize page = weft_proto_begin (data, 2), event = weft_proto_begin (data, 2);

  weft_proto_put_number (data, 1, WEFT_SECOND);
  weft_proto_put_bytes (data, 1607, weft_text_of (""));
  weft_proto_end (data, event);
  weft_proto_end (data, page);
  put_message (file, "ftrace-plugin", data);
  put_message (file, "ftrace-plugin_config", data);
  put_message (file, "memory-plugin", data);
  put_message (file, "memory-plugin", data);
  g_string_append (hiperf, "PERFILE2");
  g_string_append_len (file, hiperf->str, (gssize) hiperf->len);

  g_object_unref (weft_test_write ("profile.htrace", weft_text_of_string (file)));
  weft_assert_command ("weft info profile.htrace", 0,
                       "*unread-data: *2 memory-plugin, 1 event_1607, 1 hiperf*", "*skipped*");
  weft_test_assert_refused (weft_text_of_string (hiperf), "1 hiperf");
}

static void
test_profiler_damage (void)
{
  g_autoptr (GString) file = write_profile (USUAL);
  g_autoptr (GString) data = g_string_new (NULL);
  gsize whole = file->len, page = weft_proto_begin (data, 2);

  weft_proto_put_number (data, 3, 1);
  weft_proto_end (data, page);
  put_message (file, "ftrace-plugin", data);
  assert_damage (file, G_N_ELEMENTS (story), "lost-events*");

  assert_damage (g_string_truncate (file, whole - 1), G_N_ELEMENTS (story) - 1, "truncated*");
  /* A wrong length, that of the first message, costs nothing more. */
  file->str[1024 + 2] = 0x7f;
  assert_damage (file, G_N_ELEMENTS (story) - 1, "truncated*bad-metadata*");
}

/* Wherever a file is cut, a longer piece gives no fewer events. */
static void
test_any_cut (void)
{
  gsize pages;
  GString *files[] = { write_raw (USUAL, 8, &pages), write_raw (HONGMENG, 8, &pages),
                       write_profile (USUAL) };

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autoptr (GString) whole = files[i];
      guint64 most = 0;

      for (gsize length = 1; length < whole->len; length += whole->len / 100)
        {
          g_autoptr (GFile) file = weft_test_write ("cut", (WeftText){ whole->str, length });
          g_autoptr (WeftTrace) trace = weft_load (file, &(WeftLoadOptions){ 0 }, NULL, NULL);
          guint64 n_events = trace != NULL ? weft_trace_count_events (trace) : 0;

          g_assert_cmpuint (n_events, >=, most);
          most = n_events;
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/openharmony/raw", test_raw);
  g_test_add_func ("/openharmony/raw-hongmeng", test_raw_hongmeng);
  g_test_add_func ("/openharmony/raw-damage", test_raw_damage);
  g_test_add_func ("/openharmony/raw-hongmeng-damage", test_raw_hongmeng_damage);
  g_test_add_func ("/openharmony/profiler", test_profiler);
  g_test_add_func ("/openharmony/profiler-logs", test_profiler_logs);
  g_test_add_func ("/openharmony/profiler-unread", test_profiler_unread);
  g_test_add_func ("/openharmony/profiler-damage", test_profiler_damage);
  g_test_add_func ("/openharmony/any-cut", test_any_cut);
  return g_test_run ();
}
