/* SPDX-License-Identifier: MIT */

#include "analysis/weft-facts.h"
#include "weft-test.h"

#define REQUEST(time, event, text) EVENT (time, "block_rq_" event ": " text)
#define COMPLETE(time, text) LINE ("t9-9", 0, "d.h1", time, "block_rq_complete: " text)

static void
test_requests_pair_by_device_and_sector (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      REQUEST ("100", "insert", "8,0 WS 4096 () 2048 + 8 [t7]"),
      LINE ("t8-8", 0, "....", "120", "block_rq_issue: 8,0 WS 4096 () 2048 + 8 be,0,4 [t8]"),
      REQUEST ("130", "issue", "8,16 RA 8192 () 2048 + 16 [t7]"),
      REQUEST ("140", "issue", "8,0 FF 0 () 0 + 0 [t7]"),
      REQUEST ("150", "issue", "8,0 R 512 () 7 + 1 [t7]"),
      COMPLETE ("200", "8,16 RA () 2048 + 16 [-5]"), COMPLETE ("250", "8,0 WS () 99 + 0 [0]"),
      COMPLETE ("300", "8,0 FF () 18446744073709551615 + 0 [0]"),
      COMPLETE ("400", "8,0 WS () 2048 + 8 be,0,4 [0]"), NULL);

  weft_assert_rows (trace, "block", WEFT_UNKNOWN,
                    "device operation start_ns end_ns bytes tid error exact",
                    "8,0 write 120 400 4096 7 0 1; 8,16 read 130 200 8192 7 -5 1; "
                    "8,0 flush 140 300 0 7 0 1; 8,0 read 150 - 512 7 - 0");
  weft_assert_rows (trace, "slices", WEFT_UNKNOWN, "kind name start_ns end_ns",
                    "block write 120 400; block read 130 200; block flush 140 300");
}

static void
test_a_requeued_request_is_one (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (REQUEST ("100", "issue", "8,0 R 4096 () 8 + 8 [t7]"),
                            REQUEST ("110", "requeue", "8,0 R () 8 + 8 [0]"),
                            REQUEST ("115", "insert", "8,0 R 4096 () 8 + 8 [t7]"),
                            REQUEST ("300", "issue", "8,0 R 4096 () 8 + 8 [t7]"),
                            COMPLETE ("350", "8,0 R () 8 + 8 [0]"), NULL);

  weft_assert_rows (trace, "block", WEFT_UNKNOWN, "start_ns latency_ns queued_ns", "300 50 200");
}

static void
test_why_names_the_disk (void)
{
  g_autoptr (GFile) file = weft_test_write (
      "trace", weft_text_of (
                   SWITCH (0, "000", 0, "R", 7)
                       EVENT ("090", "nvme_setup_cmd: nvme0: disk=nvme0n1, qid=1, cmdid=4, nsid=1")
                           REQUEST ("091", "issue", "259,0 R 4096 () 8 + 8 [t7]")
                               SWITCH (0, "100", 7, "D", 9) COMPLETE ("700", "259,0 R () 8 + 8 [0]")
                                   WAKE ("sched_waking", 0, "d.h3", "701", 9, 7, 0)
                                       SWITCH (0, "710", 9, "R", 7)));

  weft_assert_command ("weft why trace --tid 7", 0, "*t7 waited for device nvme0n1*", "*");
}

static void
test_every_format_gives_the_same_requests (void)
{
  g_autoptr (WeftTrace) demo = weft_test_load_demo ();
  g_autofree char *rows = weft_test_dup_rows (demo, "block", WEFT_UNKNOWN, "device");

  g_assert_true (g_str_has_prefix (rows, "254,"));
  weft_assert_command (
      "weft block \"$WEFT_DEMO\" --format csv > a; for f in b.txt b.pftrace; do "
      "weft export \"$WEFT_DEMO\" -o $f && weft block $f --format csv | cmp - a || exit; done",
      0, "", "*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/block/requests-pair-by-device-and-sector",
                   test_requests_pair_by_device_and_sector);
  g_test_add_func ("/block/a-requeued-request-is-one", test_a_requeued_request_is_one);
  g_test_add_func ("/block/why-names-the-disk", test_why_names_the_disk);
  g_test_add_func ("/block/every-format-gives-the-same-requests",
                   test_every_format_gives_the_same_requests);

  return g_test_run ();
}
