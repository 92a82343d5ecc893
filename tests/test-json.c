/* SPDX-License-Identifier: MIT */

/* Chrome's JSON, as tools really write it. Here ' stands for ", and times are in microseconds. */

#include "weft-test.h"

#define ALL WEFT_UNKNOWN
#define ON(ph, ts, rest) "{'ph':'" ph "','pid':1,'tid':2,'ts':" #ts "," rest "},"
#define SLICE(name, ts, dur) ON ("X", ts, "'name':'" name "','dur':" #dur)
#define ONE "{'ph':'X','pid':1,'tid':2,'ts':10,'dur':5,'name':'a'}"
#define SYSTEM_TEXT                                                                                \
  "# tracer: nop\\n"                                                                               \
  " <idle>-0 (-----) [000] .... 0.000005000: sched_switch: prev_comm=swapper/0 prev_pid=0"         \
  " prev_prio=120 prev_state=R ==> next_comm=\\u00e9 next_pid=2 next_prio=120\\n"                  \
  " no event\\n"                                                                                   \
  " ui-2 (1) [000] .... 0.000020000: sched_switch: prev_comm=\\u00e9 prev_pid=2 prev_prio=120"     \
  " prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\\n"

static char *
dup_json (const char *text)
{
  return g_strdelimit (g_strdup (text), "'", '"');
}

static WeftTrace *
load (const char *text)
{
  g_autofree char *json = dup_json (text);

  return weft_test_load_text (json);
}

static void
assert_is_one (WeftTrace *given, const char *problems)
{
  g_autoptr (WeftTrace) trace = given;

  weft_assert_rows (trace, "slices", ALL, "name pid tid start_ns end_ns", "a 1 2 10 15");
  weft_assert_problems (trace, problems);
}

static void
test_every_frame_is_read (void)
{
  static const char *const forms[] = {
    "[" ONE "]",
    "[" ONE,
    "[" ONE ",\n",
    "[" ONE ",]",
    "[" ONE ",{}]",
    "\r\n [\r\n" ONE "\r\n]\r\n",
    WEFT_UTF8_MARK "[" ONE "]",
    "Tracing started\n[" ONE "]\nDone\n",
    "{'traceEvents':[" ONE "]}",
    "{'a':{'traceEvents':'] }'},'n':-1.5,'traceEvents' : [" ONE "],'displayTimeUnit':'ms'}",
    "{'traceEvents':[" ONE "],'systemTraceEvents':''}",
    "{'traceEvents':[]}\n{'traceEvents':[" ONE "]}",
    "[{'name':'\\u0061','dur':'5','ts':'1e1','tid':'2','pid':'1','ph':'X','args':null}]",
    "[{'name':'a','dur':0.5E+1,'ts':10000e-3,'tid':2,'pid':1,'ph':'X'}]",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    assert_is_one (load (forms[i]), "");
}

static void
test_utf16_is_read (void)
{
  g_autofree char *json = dup_json ("[" ONE "]");
  gsize length;
  g_autofree char *wide = g_convert (json, -1, "UTF-16", "UTF-8", NULL, &length, NULL);
  g_autoptr (GFile) file = weft_test_write ("wide", (WeftText){ wide, length });

  assert_is_one (weft_test_load_file (file), "");
}

static void
test_values_may_outgrow_a_block (void)
{
  g_autofree char *filler = g_strnfill (1 << 20, '}');
  g_autofree char *json = g_strconcat ("{'unknown':['", filler, "'],'traceEvents':[{'ph':'X','x':'",
                                       filler, "',", &ONE[1], "]}", NULL);

  assert_is_one (load (json), "");
}

static void
test_damage_costs_one_event (void)
{
  assert_is_one (load ("[" ONE ",{'ph':'X','na"), "truncated*1@offset 55");
  assert_is_one (load ("[\n{'ph':'X','name':'lost,'ts':1},\n" ONE "]"),
                 "unreadable-event*1@offset 2");
  assert_is_one (load ("[" ON ("X", 1, "'name':'no dur'") SLICE ("backward", 5, -1) ONE "]"),
                 "unreadable-event*2@offset 1");
  assert_is_one (load ("[" ON ("N", 1, "'id':1") ON ("P", 1, "'id':1") ONE "]"),
                 "unknown-record*2@offset 1");
}

static void
test_other_json_is_refused (void)
{
  weft_test_assert_refused (weft_text_of ("{\"name\": \"weft\"}"), "traceEvents");
  weft_test_assert_refused (weft_text_of ("{\"traceEvents\": []}"), "no event");
}

static void
test_times_stay_exact (void)
{
  g_autoptr (WeftTrace) trace = load ("[" SLICE ("a", 1723142623460111.123, 0.0015) "]");

  g_assert_cmpint (weft_trace_get_range (trace).start, ==, 1723142623460111123);
  g_assert_cmpint (weft_trace_get_range (trace).end, ==, 1723142623460111125);
}

static void
test_negative_times_are_moved (void)
{
  g_autoptr (WeftTrace) trace = load ("[" SLICE ("b", 10, 5) SLICE ("a", -1000000.001, 2) "]");

  g_assert_cmpint (weft_trace_get_range (trace).start, ==, WEFT_SECOND - 1);
  g_assert_cmpint (weft_trace_get_range (trace).end, ==, 2 * WEFT_SECOND + 15 * WEFT_US);
  weft_assert_problems (trace, "negative-times*1");
}

typedef struct
{
  GCancellable *cancellable;
  double cancels_at;
  double last;
  guint n_before_events;
} Watch;

static void
watch_cb (WeftTrace *trace, double fraction, gpointer data)
{
  Watch *self = data;

  g_assert_cmpfloat (fraction, >=, self->last);
  self->n_before_events += trace == NULL && fraction > self->last;
  self->last = fraction;
  if (fraction >= self->cancels_at)
    g_cancellable_cancel (self->cancellable);
}

static void
test_the_scan_shows_progress_and_stops (void)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Watch whole = { cancellable, 2 }, cut = { cancellable, 0.1 };
  WeftLoadOptions options = { .n_threads = 1, .progress = watch_cb, .progress_data = &whole };
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = NULL;

  for (int time = 60000; time > 0; time--)
    g_string_append_printf (text, "{\"ph\":\"i\",\"pid\":1,\"tid\":2,\"ts\":%d},\n", time);
  file = weft_test_write ("long", weft_text_of_string (text));

  weft_trace_unref (weft_load (file, &options, cancellable, NULL));
  g_assert_cmpuint (whole.n_before_events, >=, 5);
  g_assert_cmpfloat (whole.last, ==, 1);

  options.progress_data = &cut;
  g_assert_null (weft_load (file, &options, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpfloat (cut.last, <, 0.3);
}

/* clang-format off */

static void
test_events_come_in_any_order (void)
{
  g_autoptr (WeftTrace) trace = load ("["
    ON ("E", 40, "'args':{'b':2}")
    ON ("B", 40, "'name':'open'")
    SLICE ("inner", 10, 5)
    SLICE ("outer", 10, 10)
    ON ("B", 30, "'name':'pair','args':{'a':1}")
    ON ("E", 5, "'name':'orphan'")
    ON ("i", 50, "'name':'end','args':7")
    "{'ph':'M','pid':1,'tid':2,'name':'thread_name','args':{'name':'ui'}}]");

  weft_assert_rows (trace, "slices", ALL, "name start_ns end_ns depth exact args",
                    "outer 10 20 0 1 -; pair 30 40 0 1 {\"a\":1,\"b\":2}; open 40 50 0 0 -; "
                    "inner 10 15 1 1 -; end 50 50 0 1 {\"value\":7}");
  weft_assert_rows (trace, "threads", ALL, "tid pid name", "2 1 ui");
  weft_assert_problems (trace, "orphan*1@0.000005 s");
}

static void
test_partial_overlaps_are_kept (void)
{
  g_autoptr (WeftTrace) trace = load ("[" SLICE ("a", 10, 10) SLICE ("b", 15, 10) "]");

  weft_assert_rows (trace, "slices", 2, "name start_ns end_ns", "a 10 20; b 15 25");
}

static void
test_ids_may_be_anything (void)
{
  g_autoptr (WeftTrace) trace = load ("["
    "{'ph':'i','ts':1,'pid':1,'tid':5}, {'ph':'i','ts':2,'pid':2,'tid':5},"
    "{'ph':'i','ts':3,'pid':'GPU','tid':'stream 7'}, {'ph':'i','ts':4,'pid':-1,'tid':-2},"
    "{'ph':'i','ts':5,'pid':1,'tid':1.5}, {'ph':'i','ts':6}]");

  weft_assert_rows (trace, "threads", ALL, "pid tid name",
                    "1 5 -; 2 5 -; - - stream 7; -1 -2 -; 1 - 1.5; - - -");
  weft_assert_rows (trace, "slices", ALL, "start_ns", "1; 2; 3; 4; 5; 6");
}

static void
test_async_spans_pair_by_id (void)
{
  g_autoptr (WeftTrace) trace = load ("["
    ON ("b", 10, "'name':'a','cat':'c','id':1")
    ON ("b", 11, "'name':'b','cat':'other','id':1")
    ON ("b", 12, "'name':'c','id2':{'local':'0x1'}")
    ON ("S", 13, "'name':'d','id':1")
    ON ("b", 14, "'name':'e','id2':{'global':9}")
    "{'ph':'e','pid':3,'ts':15,'name':'c','id2':{'local':'0x1'}},"
    "{'ph':'e','pid':3,'ts':16,'id2':{'global':9}},"
    ON ("e", 20, "'cat':'c','id':'1'")
    ON ("e", 21, "'cat':'other','id':1")
    ON ("e", 22, "'id2':{'local':'0x1'}")
    ON ("F", 23, "'name':'d','id':1") "]");

  weft_assert_rows (trace, "slices", ALL, "kind name start_ns end_ns",
                    "async a 10 20; async b 11 21; async c 12 22; async d 13 23; async e 14 16");
}

static void
test_instants_have_scopes (void)
{
  g_autoptr (WeftTrace) trace = load ("["
    ON ("I", 1, "'name':'a'") ON ("R", 2, "'name':'b'")
    ON ("i", 3, "'name':'c','s':'p'") ON ("i", 4, "'name':'d','s':'g'") "]");

  weft_assert_rows (trace, "slices", ALL, "name pid tid", "a 1 2; b 1 2; c 1 -; d - -");
}

static void
test_counters (void)
{
  g_autoptr (WeftTrace) trace = load ("["
    ON ("C", 1, "'name':'mem','args':{'used':9007199254740993,'free':'2.5','note':'x'}")
    ON ("C", 2, "'name':'mem','id':7,'args':{'used':1e3}")
    ON ("C", 3, "'name':'mem','id':7,'args':{'used':100000000000000000000}") "]");

  weft_assert_rows (trace, "counters", ALL, "name value",
                    "mem used 9007199254740993; mem free 2.5; mem 7 used 1000; mem 7 used 1e+20");
}

static void
test_flows (void)
{
  g_autoptr (WeftTrace) trace = load ("["
    SLICE ("a", 10, 5) SLICE ("b", 20, 5) SLICE ("c", 30, 5) SLICE ("d", 40, 5)
    ON ("s", 11, "'id':1") ON ("t", 21, "'id':1") ON ("f", 31, "'id':1,'bp':'e'")
    ON ("s", 32, "'id':2") ON ("f", 33, "'id':2")
    ON ("s", 41, "'id':3") ON ("f", 42, "'id':4,'bp':'e'")
    ON ("X", 50, "'name':'e','dur':1,'bind_id':'0x5','flow_out':true")
    ON ("X", 60, "'name':'f','dur':1,'bind_id':'0x5','flow_in':true") "]");

  weft_assert_rows (trace, "flows", ALL, "from_name to_name", "a b; b c; c d; e f");
}

/* clang-format on */

static void
test_system_events_give_scheduling (void)
{
  g_autoptr (WeftTrace) trace =
      load ("{'systemTraceEvents':'" SYSTEM_TEXT "','traceEvents':[" ONE "]}");

  weft_assert_rows (trace, "runs", ALL, "cpu tid start_ns end_ns end_state", "0 2 5 20 S");
  weft_assert_rows (trace, "threads", ALL, "tid pid name", "2 1 é");
  assert_is_one (g_steal_pointer (&trace), "unreadable-line*1@line 3");
}

static void
test_other_system_events_are_skipped (void)
{
  assert_is_one (load ("{'systemTraceEvents':{'type':'fuchsia'},'traceEvents':[" ONE "]}"),
                 "skipped-part*1@offset 21");
  assert_is_one (load ("{'systemTraceEvents':'ETW','traceEvents':[" ONE "]}"), "skipped-part*1");
}

static void
test_any_cut_is_survived (void)
{
  g_autofree char *json = dup_json ("{'traceEvents':[" ONE "," ON (
      "C", 20, "'name':'\\ud83d\\ude00','args':{'v':1}") "{}],'weftOriginNs':'0','"
                                                         "systemTraceEvents':'" SYSTEM_TEXT "'}");

  for (gsize length = 0; length <= strlen (json); length++)
    {
      g_autoptr (GFile) file = weft_test_write ("cut", (WeftText){ json, length });
      g_autoptr (GError) error = NULL;
      g_autoptr (WeftTrace) trace = weft_load (file, &(WeftLoadOptions){ 0 }, NULL, &error);

      g_assert_cmpint (trace != NULL, ==, length >= strlen ("{'traceEvents':[" ONE));
      if (trace != NULL)
        g_free (weft_test_dup_history (trace));
    }
}

static void
test_a_banner_hides_no_slices (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      "// from the "
      "lab\n```json\n{\"traceEvents\":[{\"ph\":\"X\",\"name\":\"hem\",\"ts\":1000100,\"dur\":5,"
      "\"pid\":7,\"tid\":7}],\n"
      "\"samples\":[{\"ts\":1}],\"systemTraceEvents\":\"# tracer: nop\\n"
      "a-7 [000] d..2 1.000200: sched_switch: a:7 [120] S ==> b:8 [120]\\n\"}\n```\n");

  weft_assert_rows (trace, "slices", WEFT_UNKNOWN, "name", "hem");
  weft_assert_rows (trace, "runs", 8, "start_ns", "200");
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_UNREAD_DATA));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/every-frame-is-read", test_every_frame_is_read);
  g_test_add_func ("/json/utf16-is-read", test_utf16_is_read);
  g_test_add_func ("/json/values-may-outgrow-a-block", test_values_may_outgrow_a_block);
  g_test_add_func ("/json/damage-costs-one-event", test_damage_costs_one_event);
  g_test_add_func ("/json/other-json-is-refused", test_other_json_is_refused);
  g_test_add_func ("/json/times-stay-exact", test_times_stay_exact);
  g_test_add_func ("/json/events-come-in-any-order", test_events_come_in_any_order);
  g_test_add_func ("/json/partial-overlaps-are-kept", test_partial_overlaps_are_kept);
  g_test_add_func ("/json/ids-may-be-anything", test_ids_may_be_anything);
  g_test_add_func ("/json/async-spans-pair-by-id", test_async_spans_pair_by_id);
  g_test_add_func ("/json/instants-have-scopes", test_instants_have_scopes);
  g_test_add_func ("/json/counters", test_counters);
  g_test_add_func ("/json/flows", test_flows);
  g_test_add_func ("/json/system-events-give-scheduling", test_system_events_give_scheduling);
  g_test_add_func ("/json/other-system-events-are-skipped", test_other_system_events_are_skipped);
  g_test_add_func ("/json/any-cut-is-survived", test_any_cut_is_survived);
  g_test_add_func ("/json/negative-times-are-moved", test_negative_times_are_moved);
  g_test_add_func ("/json/the-scan-shows-progress-and-stops",
                   test_the_scan_shows_progress_and_stops);
  g_test_add_func ("/json/a-banner-hides-no-slices", test_a_banner_hides_no_slices);

  return g_test_run ();
}
