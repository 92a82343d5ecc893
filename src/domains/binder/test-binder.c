/* SPDX-License-Identifier: MIT */

#include "weft-phone-lines.h"
#include "weft-test.h"

#define SERVER THREAD ("binder:300_1", 310, 300)
#define OTHER THREAD ("other", 600, 600)

#define SEND(thread, time, id, to, reply, flags)                                                   \
  ON (thread, time,                                                                                \
      "binder_transaction: transaction=" #id " dest_node=4 dest_proc=300 dest_thread=" #to         \
      " reply=" #reply " flags=" #flags " code=0x1a")
#define CALL(thread, time, id) SEND (thread, time, id, 0, 0, 0x10)
#define REPLY(thread, time, id, to) SEND (thread, time, id, to, 1, 0x0)
#define TAKE(thread, time, id) ON (thread, time, "binder_transaction_received: transaction=" #id)
#define HAND_OVER(thread, time, from, from_tid, to, to_tid)                                        \
  ON (thread, time, "sched_waking: comm=" to " pid=" #to_tid " prio=120 target_cpu=000")           \
  ON (thread, time,                                                                                \
      "sched_switch: prev_comm=" from " prev_pid=" #from_tid                                       \
      " prev_prio=120 prev_state=S ==> next_comm=" to " next_pid=" #to_tid " next_prio=120")

#define COLUMNS "id client_tid server_tid start_ns server_start_ns server_end_ns end_ns"

static void
test_a_call_back_into_the_client (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      CALL (APP, "000100", 1), TAKE (SERVER, "000200", 1),
      SLICE (SERVER, 300, "000210", "000790", "AIDL::java::ILoom::weave::server"),
      CALL (SERVER, "000300", 2), TAKE (APP, "000400", 2), REPLY (APP, "000500", 3, 310),
      TAKE (SERVER, "000600", 3), REPLY (SERVER, "000800", 4, 500), TAKE (APP, "000900", 4), NULL);

  weft_assert_rows (trace, "binder", WEFT_UNKNOWN, COLUMNS " name code",
                    "1 500 310 100 200 800 900 ILoom::weave 26; 2 310 500 300 400 500 600 - 26");
  weft_assert_problems (trace, "");
}

static void
test_one_way_and_failed_calls (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      SEND (APP, "000100", 1, 0, 0, 0x11), TAKE (SERVER, "000200", 1),
      SLICE (SERVER, 300, "000210", "000290", "HIDL::ILoom::notify::server"),
      CALL (APP, "000300", 2), CALL (APP, "000400", 3), TAKE (SERVER, "000500", 3),
      REPLY (SERVER, "000600", 4, 500), TAKE (APP, "000700", 4), NULL);

  weft_assert_rows (trace, "binder", WEFT_UNKNOWN, COLUMNS " oneway name",
                    "1 500 310 100 200 - 200 1 ILoom::notify; 2 500 - 300 - - - 0 -; "
                    "3 500 310 400 500 600 700 0 -");
}

static void
test_no_free_thread (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      CALL (OTHER, "000100", 1), TAKE (SERVER, "000110", 1), CALL (APP, "000200", 2),
      REPLY (SERVER, "000700", 3, 600), TAKE (OTHER, "000705", 3), TAKE (SERVER, "000710", 2),
      REPLY (SERVER, "000800", 4, 500), TAKE (APP, "000810", 4), NULL);

  weft_assert_rows (trace, "binder", WEFT_UNKNOWN, "id queued_ns duration_ns",
                    "1 0 605; 2 500 610");
}

static void
test_a_lone_receipt_is_a_problem_only_later (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (TAKE (SERVER, "000100", 1), TAKE (SERVER, "900000", 2), NULL);

  weft_assert_rows (trace, "binder", WEFT_UNKNOWN, "id", "");
  weft_assert_problems (trace, "unpaired*1@1.900000 s");
}

static void
test_why_goes_on_in_the_server (void)
{
  g_autofree char *text = g_strconcat (
      HAND_OVER (SYSTEM, "000000", "system_server", 300, "org.loom.app", 500),
      CALL (APP, "000100", 1), HAND_OVER (APP, "000110", "org.loom.app", 500, "binder:300_1", 310),
      TAKE (SERVER, "000120", 1),
      SLICE (SERVER, 300, "000130", "009000", "AIDL::cpp::ILoom::weave::cppServer"),
      REPLY (SERVER, "009100", 2, 500),
      HAND_OVER (SERVER, "009110", "binder:300_1", 310, "org.loom.app", 500),
      TAKE (APP, "009120", 2), NULL);
  g_autoptr (GFile) file = weft_test_write ("trace", weft_text_of (text));

  weft_assert_command ("weft why trace --tid 500", 0,
                       "*org.loom.app was in a call to ILoom::weave, served by binder:300_1 "
                       "(system_server); binder:300_1 (system_server) ran*",
                       "*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/binder/a-call-back-into-the-client", test_a_call_back_into_the_client);
  g_test_add_func ("/binder/one-way-and-failed-calls", test_one_way_and_failed_calls);
  g_test_add_func ("/binder/no-free-thread", test_no_free_thread);
  g_test_add_func ("/binder/a-lone-receipt-is-a-problem-only-later",
                   test_a_lone_receipt_is_a_problem_only_later);
  g_test_add_func ("/binder/why-goes-on-in-the-server", test_why_goes_on_in_the_server);

  return g_test_run ();
}
