/* SPDX-License-Identifier: MIT */

#include "model/weft-kernel-threads.h"

static gboolean
has_any_prefix (const char *comm, const char *const *prefixes)
{
  for (; comm != NULL && *prefixes != NULL; prefixes++)
    if (g_str_has_prefix (comm, *prefixes))
      return TRUE;
  return FALSE;
}

gboolean
weft_comm_serves_softirqs (const char *comm)
{
  static const char *const prefixes[] = { "ksoftirqd/", "ktimers/", "ktimersoftd/", "irq/", NULL };

  return has_any_prefix (comm, prefixes);
}

gboolean
weft_comm_is_harmony_irq_thread (const char *comm)
{
  static const char *const prefixes[] = { "udk-irq-", "dh-irq-bind-", NULL };

  return has_any_prefix (comm, prefixes);
}

gboolean
weft_comm_is_stopper (const char *comm)
{
  return comm != NULL && g_str_has_prefix (comm, "migration/");
}

gboolean
weft_comm_waits_for_work (const char *comm)
{
  static const char *const prefixes[] = {
    "kworker/", "irq_work/", "cpuhp/", "watchdog/", "idle_inject/", "posixcputmr/", "rcu_",
    "rcuc/",    "rcub/",     "rcuo",   "kthreadd",  "kswapd",       "kcompactd",    NULL,
  };

  return weft_comm_serves_softirqs (comm) || weft_comm_is_harmony_irq_thread (comm)
         || weft_comm_is_stopper (comm) || has_any_prefix (comm, prefixes);
}

gboolean
weft_comm_is_housekeeper (const char *comm)
{
  static const char *const prefixes[] = {
    "jbd2/",      "khugepaged", "ksmd",          "kauditd",   "khungtaskd",    "xfsaild/",
    "btrfs-",     "f2fs_",      "flush-",        "sugov:",    "cfinteractive", "kinteractive",
    "kschedfreq", "mmcqd/",     "kblockd",       "writeback", "txg_sync",      "usb-storage",
    "scsi_eh_",   "kjournald",  "dmcrypt_write", "xfs-",      "ext4lazyinit",  NULL,
  };

  return weft_comm_waits_for_work (comm) || has_any_prefix (comm, prefixes);
}

gboolean
weft_comm_is_recorder (const char *comm)
{
  static const char *const prefixes[] = { "trace-cmd",  "traced",      "perfetto",
                                          "atrace",     "hitrace",     "bytrace",
                                          "hiprofiler", "weft-record", NULL };

  return has_any_prefix (comm, prefixes) || g_strcmp0 (comm, "perf") == 0;
}
