/* SPDX-License-Identifier: MIT */

/* Samples, flame graphs, and the functions that Why and incidents name. */

#include "analysis/flame/weft-function-totals.h"
#include "analysis/flame/weft-hot-functions.h"
#include "analysis/weft-facts.h"
#include "export/weft-folded.h"
#include "model/weft-sample.h"
#include "timeline/weft-flame-layout.h"
#include "weft-profile-script.h"
#include "weft-test.h"

static void
write_profile (const char *name, int extra_ms, int blocked_ms)
{
  g_autofree char *text = weft_dup_profile_script (extra_ms, blocked_ms);

  g_object_unref (weft_test_write (name, weft_text_of (text)));
}

static WeftTrace *
load_profile (int extra_ms, int blocked_ms)
{
  g_autofree char *text = weft_dup_profile_script (extra_ms, blocked_ms);

  return weft_test_load_text (text);
}

static char *
dup_folded (WeftTrace *trace, WeftFlameStacks stacks, const WeftFilter *filter)
{
  g_autoptr (WeftFlame) flame =
      weft_flame_new (&(WeftFlameSource){ trace, filter }, NULL, stacks, NULL, NULL, NULL);
  char *text = NULL;
  gsize size;
  FILE *out = open_memstream (&text, &size);

  weft_flame_write_folded (flame, out);
  fclose (out);
  return text;
}

static WeftFilter
between (int from_us, int to_us)
{
  return (WeftFilter){ { WEFT_SECOND + from_us * WEFT_US, WEFT_SECOND + to_us * WEFT_US } };
}

static void
test_samples_are_summed_by_period (void)
{
  g_autoptr (WeftTrace) trace = load_profile (30, 0);
  WeftFilter part = between (0, 3000);

  weft_assert_text (dup_folded (trace, WEFT_FLAME_ON_CPU, &WEFT_FILTER_ALL),
                    "painter;main;draw;paint 198000000\n"
                    "painter;main;draw;layout 198000000\n"
                    "painter;main;draw;layout;rebuild_cache;rasterize 30000000\n");
  weft_assert_text (dup_folded (trace, WEFT_FLAME_ON_CPU, &part),
                    "painter;main;draw;paint 2000000\npainter;main;draw;layout 1000000\n");
}

static void
test_addresses_count_as_their_binary (void)
{
  g_object_unref (weft_test_write (
      "t.txt", weft_text_of ("a 7 1.000001: 30 cycles: 1010 [unknown] (/lib/b.so)\n"
                             "a 7 1.000002: 30 cycles: 1020 [unknown] (/lib/b.so)\n"
                             "a 7 1.000003: 40 cycles: 2030 spin+0x1 (/a)\n")));
  weft_assert_command ("weft incidents t.txt", 0, "*missing for b.so, which has 60.0 %.\n", "*");
}

static void
test_events_are_never_added_up (void)
{
  g_object_unref (weft_test_write (
      "t.txt", weft_text_of ("a 7 1.000001: 90 cache-misses: 1010 miss+0x1 (/a)\n"
                             "a 7 1.000002: 90 cache-misses: 1010 miss+0x1 (/a)\n"
                             "a 7 1.000003: 500 cycles: 1020 spin+0x1 (/a)\n"
                             "swapper 0 1.000004: 500 cycles: 1030 idle+0x1 (/a)\n")));
  weft_assert_command ("weft export t.txt -o - --as folded", 0, "a;spin 500\n", "");
  weft_assert_command ("weft incidents t.txt", 0,
                       "This is a profile of cycles. *thread is a (100.0 %)*is spin (100.0 %).\n",
                       "*");
  weft_assert_command ("weft flame t.txt -o - --as folded --event cache-misses", 0, "a;miss 180\n",
                       "*");
  weft_assert_command ("weft flame t.txt -o f.svg --event branches", 1, "", "*no samples of*");
  weft_assert_command ("weft flame t.txt -o f.svg --off-cpu", 1, "", "*no stacks at its switches*");
  weft_assert_command ("weft flame t.txt -o f.png", 2, "", "*svg or folded*");
}

static void
test_off_cpu_time_has_its_waker (void)
{
  g_autoptr (WeftTrace) trace = load_profile (0, 30);
  WeftFilter part = between (1400000, 1440000);

  g_array_append_vals (part.tids = g_array_new (FALSE, FALSE, sizeof (gint64)), &(gint64){ 7 }, 1);
  weft_assert_text (
      dup_folded (trace, WEFT_FLAME_OFF_CPU, &part),
      "painter;main;wait_for_tick;do_nanosleep;Waiting for a CPU 10000\n"
      "painter;main;wait_for_tick;do_nanosleep;Woken by an interrupt;"
      "asm_sysvec_apic_timer_interrupt;hrtimer_wakeup 5480000\n"
      "painter;main;draw;load_texture;vfs_read;__mutex_lock;schedule_preempt_disabled;"
      "Woken by reader;fill_cache;mutex_unlock 30000000\n"
      "painter;main;draw;load_texture;vfs_read;__mutex_lock;schedule_preempt_disabled;"
      "Waiting for a CPU 10000\n");
  weft_filter_clear (&part);
}

/* ftrace's stacks are events of their own, and other CPUs' events come between. */
static void
test_stacks_follow_their_switch (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      SWITCH (0, "100", 0, "R", 7), SWITCH (0, "200", 7, "D", 0), SWITCH (1, "201", 0, "R", 8),
      LINE ("t7-7", 0, "d..2", "202",
            "<stack trace>") " => __schedule\n => io_schedule\n => read\n",
      WAKE ("sched_waking", 1, "d..2", "300", 8, 7, 0),
      LINE ("t8-8", 1, "d..2", "301", "<stack trace>") " => try_to_wake_up\n => end_io\n",
      SWITCH (0, "310", 0, "R", 7), SWITCH (0, "400", 7, "S", 0), SWITCH (1, "450", 8, "S", 0),
      NULL);
  WeftTrackId track = { WEFT_TRACK_THREAD, weft_test_find_thread (trace, 7) };
  g_autoptr (WeftFacts) facts = NULL;
  g_autofree char *text = NULL;
  WeftSpan span;

  weft_assert_text (dup_folded (trace, WEFT_FLAME_OFF_CPU, &WEFT_FILTER_ALL),
                    "t7;read;io_schedule;Woken by t8;end_io 100000\n"
                    "t7;read;io_schedule;Waiting for a CPU 10000\n"
                    "t7;No stack recorded 50000\n");
  g_assert_true (weft_span_find (trace, track, WEFT_SECOND + 250 * WEFT_US, &span));
  weft_facts_add_event (facts = weft_facts_of_span (trace, &span), trace, &span);
  g_assert_true (g_pattern_match_simple ("*Left the CPU in*io_schedule*Woken from*end_io*",
                                         text = weft_facts_to_string (facts, FALSE)));
  g_assert_null (strstr (text, "__schedule"));
}

static void
test_missing_symbols_are_said (void)
{
  g_autofree char *named = weft_dup_profile_script (50, 0);
  g_autoptr (GString) text = g_string_new (named);

  g_string_replace (text, "rebuild_cache+0x10", "[unknown]", 0);
  g_string_replace (text, "rasterize+0x10", "[unknown]", 0);
  g_string_replace (text, "layout+0x10", "[unknown]", 0);
  g_string_replace (text, "draw+0x10", "[unknown]", 0);
  g_string_replace (text, "main+0x10", "[unknown]", 0);
  g_object_unref (weft_test_write ("t.txt", weft_text_of (text->str)));
  weft_assert_command ("weft incidents t.txt", 0, "*0x1010*To try: *with its symbols*", "*");
}

/* Both block once, and only 8 has a program's stack. */
static void
test_a_parked_kernel_thread_is_no_finding (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int tid = 7; tid <= 8; tid++)
    g_string_append_printf (
        text,
        "swapper 0 [000] 1.00%d000: sched:sched_switch: prev_comm=swapper prev_pid=0 "
        "prev_prio=120 prev_state=R ==> next_comm=t%d next_pid=%d next_prio=120\n\n"
        "t%d %d [000] 1.00%d050: sched:sched_switch: prev_comm=t%d prev_pid=%d prev_prio=120 "
        "prev_state=D ==> next_comm=swapper next_pid=0 next_prio=120\n"
        "\tffffffff81000010 [unknown] ([kernel.kallsyms])\n%s\n",
        tid, tid, tid, tid, tid, tid, tid, tid, tid == 8 ? "\t1010 main+0x10 (/a)\n" : "");
  g_string_append (text, "swapper 0 [000] 2.000000: sched:sched_waking: comm=t9 pid=9 prio=120 "
                         "target_cpu=000\n\n");
  g_object_unref (weft_test_write ("t.txt", weft_text_of (text->str)));
  weft_assert_command ("weft markers t.txt --tid 7", 0, "*io-wait  info*t7 was blocked*", "*");
  weft_assert_command ("weft markers t.txt --tid 8", 0, "*io-wait  critical*t8 was blocked*", "*");
}

static void
test_incidents_name_what_grew (void)
{
  write_profile ("t.txt", 50, 0);
  weft_assert_command ("weft incidents t.txt", 0,
                       "*What grew was rebuild_cache → rasterize (100 of 108 samples)*", "*");
  weft_assert_command ("weft why t.txt --tid 7 --from 1.8s --to 1.85s", 0,
                       "*painter ran, mostly in rebuild_cache → rasterize*", "*");
  /* No function has most of a normal cycle, but for the one that has all. */
  weft_assert_command ("weft why t.txt --tid 7 --from 1.0s --to 1.004s", 0,
                       "*painter ran, mostly in draw\n*", "*");
}

static void
test_incidents_name_where_it_blocked (void)
{
  write_profile ("t.txt", 0, 50);
  weft_assert_command (
      "weft incidents t.txt", 0,
      "*for a lock, held by reader*painter blocked in load_texture → __mutex_lock*", "*");
  weft_assert_command ("weft why t.txt --tid 7 --from 2.41s --to 2.42s", 0,
                       "*painter blocked in load_texture → __mutex_lock*", "*");
  weft_assert_command ("weft markers t.txt", 0, "*blocked for 50.0 ms in __mutex_lock*", "*");
}

/* The frames of `inner`, innermost first, are put above each `frame`. */
static void
write_deeper_profile (const char *frame, const char *inner)
{
  g_autofree char *plain = weft_dup_profile_script (50, 50);
  g_autofree char *line = g_strdup_printf ("\t            1010 %s+", frame);
  g_autofree char *lines = g_strconcat (inner, line, NULL);
  g_autoptr (GString) text = g_string_new (plain);

  g_string_replace (text, line, lines, 0);
  g_object_unref (weft_test_write ("t.txt", weft_text_of_string (text)));
}

static void
test_the_programs_function_is_named_before_a_librarys (void)
{
  write_deeper_profile ("load_texture", "\t1010 __gthread_mutex_lock+0x1 (/usr/bin/painter)\n"
                                        "\t1010 std::mutex::lock+0x1 (/usr/bin/painter)\n");
  weft_assert_command ("weft incidents t.txt", 0, "*blocked in load_texture → __mutex_lock*", "*");

  write_deeper_profile ("rasterize", "\tffffffff81000010 chacha_permute+0x1 ([kernel.kallsyms])\n"
                                     "\tffffffff81000010 do_syscall_64+0x1 ([kernel.kallsyms])\n"
                                     "\t1010 read+0x1 (/lib/libc.so.6)\n");
  weft_assert_command ("weft incidents t.txt", 0, "*What grew was rebuild_cache → *chacha_permute*",
                       "*");
  weft_assert_command ("weft why t.txt --tid 7 --from 1.8s --to 1.85s", 0,
                       "*mostly in rasterize → read → chacha_permute*", "*");
}

static void
test_a_spin_lock_is_not_to_be_shortened (void)
{
  write_deeper_profile ("rasterize", "\t1010 pool_spin_lock+0x1 (/usr/bin/painter)\n");
  weft_assert_command ("weft incidents t.txt", 0, "*To try: That function spins for a lock*", "*");
}

static void
test_overruns_in_other_functions_are_no_repeats (void)
{
  char names[][40] = { "frame → decode → inflate", "frame → decode", "frame → layout" };
  WeftHotFunction deep = { names[0] }, shallow = { names[1] }, other = { names[2] },
                  none = { NULL };

  g_assert_true (weft_hot_functions_differ (&deep, &other));
  g_assert_false (weft_hot_functions_differ (&deep, &shallow));
  g_assert_false (weft_hot_functions_differ (&deep, &none));
}

static void
test_a_stack_tells_the_context (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      "b 8 [000] 1.000001: sched:sched_waking: comm=a pid=7 prio=120 target_cpu=000\n"
      "\tffffffff81000010 hrtimer_interrupt+0x1 ([kernel.kallsyms])\n"
      "\tffffffff81000010 do_syscall_64+0x1 ([kernel.kallsyms])\n\n"
      "b 8 [000] 1.000002: sched:sched_waking: comm=c pid=9 prio=120 target_cpu=000\n"
      "\tffffffff81000010 mutex_lock_interruptible+0x1 ([kernel.kallsyms])\n"
      "\tffffffff81000010 do_syscall_64+0x1 ([kernel.kallsyms])\n\n"
      "b 8 [000] 1.000003: sched:sched_waking: comm=d pid=10 prio=120 target_cpu=000\n"
      "\tffffffff81000010 [unknown] ([kernel.kallsyms])\n\n");

  weft_assert_rows (trace, "wakeups", WEFT_UNKNOWN, "waker_tid context",
                    "- irq; 8 task; 8 unknown");
}

static void
test_late_work_against_normal (void)
{
  write_profile ("t.txt", 50, 0);
  write_profile ("good.txt", 0, 0);
  weft_assert_command ("weft flame t.txt --late -o - --as folded", 0,
                       "*painter;main;draw;paint 2000000 2000000\n*;rasterize 0 50000000\n*",
                       "*1 late, against the mean of 9? in time*");
  weft_assert_command ("weft flame good.txt --late -o f.svg", 1, "",
                       "*No frame or cycle here was late*");
  weft_assert_command ("weft flame good.txt --before t.txt -o - --as folded", 0,
                       "*paint 196000000 200000000\n*;rasterize 50000000 0\n", "*");
  weft_assert_command ("weft functions t.txt --before good.txt --format csv", 0,
                       "function,*,self_change,total_change\n"
                       "rasterize,50000000,*,painter,rebuild_cache,50000000,50000000\n*",
                       "*");
}

static void
test_recursion_counts_once (void)
{
  g_object_unref (weft_test_write (
      "t.txt", weft_text_of ("a 7 1.000001: 10 cycles:\n\t10 f+0x1 (/a)\n\t20 g+0x1 (/a)\n"
                             "\t10 f+0x1 (/a)\n\n"
                             "a 7 1.000002: 30 cycles:\n\t20 g+0x1 (/a)\n\n")));
  weft_assert_command ("weft functions t.txt --format csv", 0,
                       "function,*\ng,30,75,40,100,a,a\nf,10,25,10,25,a,a\n", "*");
}

static void
test_names_stay_text (void)
{
  g_object_unref (weft_test_write (
      "t.txt",
      weft_text_of ("a<b 7 1.000001: 10 cycles:\n\t10 </text><script>x;y\x1b&+0x1 (/a)\n\n")));
  weft_assert_command ("weft flame t.txt -o - | grep -c '<script'", 1, "0\n", "*");
  weft_assert_command ("weft flame t.txt -o -", 0, "*&lt;/text&gt;&lt;script&gt;x;y\\x1b&amp;<*",
                       "*");
  weft_assert_command ("weft export t.txt -o - --as folded", 0, "a<b;</text><script>x:y\\x1b& 10\n",
                       "*");
}

static void
test_layout_and_search (void)
{
  g_autoptr (WeftTrace) trace = load_profile (50, 0);
  g_autoptr (WeftFlame) flame = weft_flame_new (&(WeftFlameSource){ trace, &WEFT_FILTER_ALL }, NULL,
                                                WEFT_FLAME_ON_CPU, NULL, NULL, NULL);
  g_autoptr (GArray) boxes = weft_flame_lay_out (flame, WEFT_ROOT_NODE, 442), zoomed = NULL;
  const WeftFlameBox *layout = &g_array_index (boxes, WeftFlameBox, 4);
  double share;

  g_assert_cmpstr (weft_call_tree_get_node_function (flame->tree, layout->node)->name, ==,
                   "layout");
  g_assert_cmpfloat_with_epsilon (layout->width, 246, 0.001);
  g_assert_cmpfloat_with_epsilon (layout[1].x, 246, 0.001);
  zoomed = weft_flame_lay_out (flame, layout->node, 492);
  g_assert_cmpuint (zoomed->len, ==, 5);
  g_assert_cmpfloat_with_epsilon (g_array_index (zoomed, WeftFlameBox, 4).width, 100, 0.001);

  /* One match is inside the other. */

  g_free (weft_call_tree_search (flame->tree, "ra", &share));
  g_assert_cmpfloat_with_epsilon (share, 1, 0.001);
  g_free (weft_call_tree_search (flame->tree, "REBUILD", &share));
  g_assert_cmpfloat_with_epsilon (share, 50.0 / 442, 0.001);
}

static void
test_random_stacks_are_summed (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (GHashTable) periods = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *text = weft_dup_scattered_script (rand, 3000, periods);
  g_autoptr (WeftTrace) trace = weft_test_load_text (text);
  g_autofree char *folded = dup_folded (trace, WEFT_FLAME_ON_CPU, &WEFT_FILTER_ALL);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (folded), "\n", -1);

  g_assert_cmpuint (g_strv_length (lines), ==, g_hash_table_size (periods));
  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit (lines[i], " ", 2);

      g_assert_cmpuint (g_ascii_strtoull (parts[1], NULL, 10), ==,
                        GPOINTER_TO_UINT (g_hash_table_lookup (periods, parts[0])));
    }
}

static void
test_pruning_changes_no_box (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autofree char *text = weft_dup_scattered_script (rand, 15000, NULL);
  g_autoptr (WeftTrace) trace = weft_test_load_text (text);
  g_autoptr (WeftFlame) whole = weft_flame_new (&(WeftFlameSource){ trace, &WEFT_FILTER_ALL }, NULL,
                                                WEFT_FLAME_ON_CPU, NULL, NULL, NULL);
  g_autoptr (WeftFlame) pruned =
      weft_flame_new (&(WeftFlameSource){ trace, &WEFT_FILTER_ALL, .may_prune = TRUE }, NULL,
                      WEFT_FLAME_ON_CPU, NULL, NULL, NULL);
  g_autoptr (GArray) expected = weft_flame_lay_out (whole, WEFT_ROOT_NODE, 7680);
  g_autoptr (GArray) boxes = weft_flame_lay_out (pruned, WEFT_ROOT_NODE, 7680);

  g_assert_true (pruned->is_pruned && !whole->is_pruned);
  g_assert_cmpuint (weft_call_tree_count_nodes (pruned->tree), <,
                    weft_call_tree_count_nodes (whole->tree));
  g_assert_cmpuint (boxes->len, ==, expected->len);
  for (guint i = 0; i < boxes->len; i++)
    {
      const WeftFlameBox *box = &g_array_index (boxes, WeftFlameBox, i);
      const WeftFlameBox *same = &g_array_index (expected, WeftFlameBox, i);

      g_assert_cmpuint (weft_call_tree_find_same_node (whole->tree, pruned->tree, box->node), ==,
                        same->node);
      g_assert_cmpfloat (box->x, ==, same->x);
      g_assert_cmpfloat (box->width, ==, same->width);
      g_assert_cmpuint (weft_call_tree_get_node (pruned->tree, box->node)->count, ==,
                        weft_call_tree_get_node (whole->tree, same->node)->count);
    }
}

static void
test_a_thread_has_its_own_samples (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WeftTrace) trace = NULL;
  guint expected = 0;
  WeftSampleRange samples;

  for (int i = 0; i < 500; i++)
    {
      int tid = g_rand_int_range (rand, 7, 11);

      expected += tid == 8 && i >= 100 && i < 400;
      g_string_append_printf (text, "t %d 1.%06d: 1 cycles: 10 f+0x1 (/a)\n", tid, i);
    }
  trace = weft_test_load_text (text->str);
  samples = weft_trace_find_thread_samples (trace, weft_test_find_thread (trace, 8),
                                            between (0, 400).range);
  samples = weft_trace_skip_thread_samples (trace, samples, between (100, 400).range.start);
  g_assert_cmpuint (samples.end - samples.first, ==, expected);
  g_assert_true (weft_trace_has_only_samples (trace));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/flame/samples-are-summed-by-period", test_samples_are_summed_by_period);
  g_test_add_func ("/flame/addresses-count-as-their-binary", test_addresses_count_as_their_binary);
  g_test_add_func ("/flame/events-are-never-added-up", test_events_are_never_added_up);
  g_test_add_func ("/flame/off-cpu-time-has-its-waker", test_off_cpu_time_has_its_waker);
  g_test_add_func ("/flame/stacks-follow-their-switch", test_stacks_follow_their_switch);
  g_test_add_func ("/flame/incidents-name-what-grew", test_incidents_name_what_grew);
  g_test_add_func ("/flame/incidents-name-where-it-blocked", test_incidents_name_where_it_blocked);
  g_test_add_func ("/flame/the-programs-function-is-named-before-a-librarys",
                   test_the_programs_function_is_named_before_a_librarys);
  g_test_add_func ("/flame/overruns-in-other-functions-are-no-repeats",
                   test_overruns_in_other_functions_are_no_repeats);
  g_test_add_func ("/flame/a-spin-lock-is-not-to-be-shortened",
                   test_a_spin_lock_is_not_to_be_shortened);
  g_test_add_func ("/flame/a-stack-tells-the-context", test_a_stack_tells_the_context);
  g_test_add_func ("/flame/late-work-against-normal", test_late_work_against_normal);
  g_test_add_func ("/flame/recursion-counts-once", test_recursion_counts_once);
  g_test_add_func ("/flame/missing-symbols-are-said", test_missing_symbols_are_said);
  g_test_add_func ("/flame/a-parked-kernel-thread-is-no-finding",
                   test_a_parked_kernel_thread_is_no_finding);
  g_test_add_func ("/flame/names-stay-text", test_names_stay_text);
  g_test_add_func ("/flame/layout-and-search", test_layout_and_search);
  g_test_add_func ("/flame/random-stacks-are-summed", test_random_stacks_are_summed);
  g_test_add_func ("/flame/pruning-changes-no-box", test_pruning_changes_no_box);
  g_test_add_func ("/flame/a-thread-has-its-own-samples", test_a_thread_has_its_own_samples);

  return g_test_run ();
}
