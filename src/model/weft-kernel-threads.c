/* SPDX-License-Identifier: MIT */

#include "model/weft-kernel-threads.h"

#include <fnmatch.h>

/* The patterns are of whole names, since a program's may begin as one of the kernel's does. Those
 * of over 15 bytes end with a star, as a trace may have them cut. Each begins with two plain
 * characters, which spares most calls of fnmatch(). */
static gboolean
matches_any (const char *comm, const char *const *patterns)
{
  for (; comm != NULL && *patterns != NULL; patterns++)
    if (comm[0] == (*patterns)[0] && comm[1] == (*patterns)[1] && fnmatch (*patterns, comm, 0) == 0)
      return TRUE;
  return FALSE;
}

gboolean
weft_comm_serves_softirqs (const char *comm)
{
  static const char *const patterns[] = { "ksoftirqd/*", "ktimers/*", "ktimersoftd/*", "irq/*",
                                          NULL };

  return matches_any (comm, patterns);
}

gboolean
weft_comm_is_harmony_irq_thread (const char *comm)
{
  static const char *const patterns[] = { "udk-irq-*", "dh-irq-bind-*", NULL };

  return matches_any (comm, patterns);
}

gboolean
weft_comm_is_stopper (const char *comm)
{
  return comm != NULL && g_str_has_prefix (comm, "migration/");
}

gboolean
weft_comm_waits_for_work (const char *comm)
{
  static const char *const patterns[] = {
    "kworker/*",     "irq_work/*",   "cpuhp/*",         "watchdog/*", "idle_inject/*",
    "posixcputmr/*", "rcu_sched",    "rcu_preempt",     "rcu_bh",     "rcu_gp",
    "rcu_par_gp",    "rcu_tasks_*",  "rcu_exp_*",       "rcu[bc]/*",  "rcuo[bgps]/*",
    "kthreadd",      "kswapd[0-9]*", "kcompactd[0-9]*", NULL,
  };

  return weft_comm_serves_softirqs (comm) || weft_comm_is_harmony_irq_thread (comm)
         || weft_comm_is_stopper (comm) || matches_any (comm, patterns);
}

gboolean
weft_comm_is_housekeeper (const char *comm)
{
  static const char *const daemons[] = {
    "khugepaged",        "ksmd",          "kauditd",        "khungtaskd", "sugov:[0-9]*",
    "kschedfreq:[0-9]*", "cfinteractive", "kinteractiveup", NULL,
  };
  static const char *const of_storage[] = {
    "jbd2/*",
    "kjournald",
    "ext4lazyinit",
    "xfsaild/*",
    "xfs-*/*",
    "btrfs-transacti*",
    "btrfs-cleaner",
    "btrfs-endio*",
    "btrfs-worker*",
    "btrfs-delalloc*",
    "btrfs-submit*",
    "f2fs_*-[0-9]*",
    "txg_sync",
    "flush-[0-9]*:[0-9]*",
    "flush-btrfs-[0-9]*",
    "writeback",
    "kblockd",
    "kblockd/*",
    "mmcqd/*",
    "usb-storage",
    "scsi_eh_[0-9]*",
    "dmcrypt_write*",
    NULL,
  };

  return weft_comm_waits_for_work (comm) || matches_any (comm, daemons)
         || matches_any (comm, of_storage);
}

gboolean
weft_comm_is_kernels (const char *comm)
{
  static const char *const idle[] = {
    "swapper", "swapper/[0-9]*", "<idle>", (WEFT_HARMONY_IDLE "[0-9]*"), WEFT_NUTTX_IDLE, NULL,
  };

  return matches_any (comm, idle) || weft_comm_is_housekeeper (comm);
}

gboolean
weft_comm_is_recorder (const char *comm)
{
  static const char *const patterns[] = {
    "trace-cmd",       "perf",           "simpleperf",   "hiperf",       "lttng",
    "lttng-consumerd", "lttng-sessiond", "lttng-relayd", "traced",       "traced_probes*",
    "traced_perf",     "traced_relay",   "perfetto",     "perfetto_*",   "atrace",
    "hitrace",         "bytrace",        "hiprofiler*",  "weft-record*", NULL,
  };

  return matches_any (comm, patterns);
}
