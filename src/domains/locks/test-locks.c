/* SPDX-License-Identifier: MIT */

#include "weft-phone-lines.h"
#include "weft-test.h"

#define MONITOR(owner)                                                                             \
  "monitor contention with owner " owner " at void a.Loom.weave(int)(Loom.java:7) waiters=0 "      \
  "blocking from int a.Loom.count()(Loom.java:9)"
#define COLUMNS "tid start_ns end_ns kind name"

static void
test_monitors_name_their_owner (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      IN_SYSTEM ("000010", "000020", "other"),
      IN_APP ("000100", "000200", MONITOR ("RenderThread (501)")),
      /* The runtime's own number of the thread is another's tid. */
      IN_APP ("000300", "000400", MONITOR ("RenderThread (300)")),
      IN_APP ("000500", "000600", MONITOR ("pool-1 (17)")),
      IN_APP ("000510", "000590", "Lock contention on a monitor lock (owner tid: 502)"),
      IN_APP ("000700", "000800", MONITOR ("pool-2 (300)")),
      IN_RENDER_THREAD ("000810", "000820", MONITOR ("main (1)")),
      IN_APP ("000900", "000950", "Lock contention on thread list lock (owner tid: 0)"), NULL);

  weft_assert_rows (trace, "locks", WEFT_UNKNOWN, "tid start_ns owner_tid kind",
                    "500 100 501 monitor; 500 300 501 monitor; 500 500 502 monitor; "
                    "500 700 - monitor; 501 810 500 monitor; 500 900 - mutex");
  weft_assert_rows (trace, "locks", 501, "name method", "a.Loom.weave a.Loom.count");
}

static void
test_the_kernels_locks (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      EVENT ("100", "contention_begin: 00000000a1b2c3d4 (flags=SPIN|MUTEX)"),
      EVENT ("110", "contention_begin: 00000000a1b2c3d4 (flags=MUTEX)"),
      EVENT ("120", "contention_begin: 0000000012345678 (flags=SPIN)"),
      EVENT ("130", "contention_end: 0000000012345678 (ret=0)"),
      EVENT ("200", "contention_end: 00000000a1b2c3d4 (ret=0)"),
      EVENT ("300", "contention_begin:     0xffff888004a5c0f8 (flags=WRITE)"),
      EVENT ("400", "contention_end:       0xffff888004a5c0f8 (ret=0)"),
      EVENT ("500", "contention_begin: 0xffff8880000000a0 (flags=RT)"),
      EVENT ("600", "contention_end: 0xffff8880000000a0 (ret=0)"),
      /* A semaphore, and a wait that does not end */
      EVENT ("700", "contention_begin: 0xffff8880000000b0 (flags=)"),
      EVENT ("800", "contention_end: 0xffff8880000000b0 (ret=0)"),
      EVENT ("900", "contention_begin: 0xffff8880000000c0 (flags=READ)"), NULL);

  weft_assert_rows (trace, "locks", WEFT_UNKNOWN, COLUMNS,
                    "7 100 200 mutex 0xa1b2c3d4; 7 120 130 spinlock 0x12345678; "
                    "7 300 400 rwsem 0xffff888004a5c0f8; 7 500 600 rtmutex 0xffff8880000000a0");
}

/* `entry` is the call's line, and 8 wakes the caller. */
static void
assert_futex_wait (const char *entry, const char *expected)
{
  g_autofree char *line = g_strdup_printf (EVENT ("100", "%s"), entry);
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (SWITCH (0, "000", 0, "R", 7), line, SWITCH (0, "110", 7, "S", 8),
                            WAKE ("sched_waking", 0, "d..2", "500", 8, 7, 0),
                            SWITCH (0, "510", 8, "S", 7), EVENT ("520", "sys_futex -> 0x0"), NULL);

  weft_assert_rows (trace, "locks", WEFT_UNKNOWN, COLUMNS " owner_tid", expected);
}

static void
test_futex_calls_in_each_form (void)
{
  WEFT_FOREACH (
      entry,
      WEFT_LIST (
          char, "sys_futex(uaddr: 55d0c0de1040, op: 80, val: 2, utime: 0, uaddr2: 0, val3: 0)",
          "sys_futex(uaddr: 0x55d0c0de1040, op: 0x86, val: 0, utime: 0, uaddr2: 0, val3: 0)",
          "sys_enter_futex: uaddr: 0x55d0c0de1040, op: 0x00000080, val: 0x00000002, utime: 0x0",
          "sys_enter_futex: op=FUTEX_WAIT|FUTEX_PRIVATE_FLAG uaddr=0x55d0c0de1040 val=0x00000002",
          "sys_futex(uaddr: 55d0c0de1040, op: 189, val: 3, utime: 0, uaddr2: 0, val3: ffffffff)",
          "sys_enter: NR 202 (55d0c0de1040, 80, 2, 0, 0, 0)"))
    assert_futex_wait (entry, "7 100 520 futex 0x55d0c0de1040 8");
}

static void
test_other_futex_calls_are_no_locks (void)
{
  WEFT_FOREACH (
      entry,
      WEFT_LIST (
          char,
          "sys_futex(uaddr: 55d0c0de1040, op: 189, val: 0, utime: 0, uaddr2: 0, val3: ffffffff)",
          "sys_futex(uaddr: 55d0c0de1040, op: 80, val: 5, utime: 0, uaddr2: 0, val3: 0)",
          "sys_enter_futex: op=FUTEX_WAIT_BITSET|FUTEX_PRIVATE_FLAG uaddr=0x55d0c0de1040 val=0x2"))
    assert_futex_wait (entry, "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/locks/monitors-name-their-owner", test_monitors_name_their_owner);
  g_test_add_func ("/locks/the-kernels-locks", test_the_kernels_locks);
  g_test_add_func ("/locks/futex-calls-in-each-form", test_futex_calls_in_each_form);
  g_test_add_func ("/locks/other-futex-calls-are-no-locks", test_other_futex_calls_are_no_locks);

  return g_test_run ();
}
