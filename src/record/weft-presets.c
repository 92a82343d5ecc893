/* SPDX-License-Identifier: MIT */

#include "record/weft-presets.h"

#include <glib/gi18n.h>

#define SCHED                                                                                      \
  "sched:sched_switch sched:sched_waking sched:sched_wakeup sched:sched_wakeup_new "               \
  "sched:sched_migrate_task sched:sched_process_fork sched:sched_process_exec "                    \
  "sched:sched_process_exit task:task_newtask task:task_rename ?sched:sched_blocked_reason "       \
  "?sched:sched_pi_setprio "
#define INTERRUPTS                                                                                 \
  "irq:irq_handler_entry irq:irq_handler_exit irq:softirq_entry irq:softirq_exit "                 \
  "?irq_vectors:local_timer_entry ?irq_vectors:local_timer_exit timer:hrtimer_expire_entry "       \
  "timer:hrtimer_expire_exit "
#define FREQUENCY "?power:cpu_frequency ?power:cpu_frequency_limits "
#define IDLE "?power:cpu_idle "
#define DISK "block:block_rq_insert block:block_rq_issue block:block_rq_complete "
#define LOCKS                                                                                      \
  "?syscalls:sys_enter_futex ?syscalls:sys_exit_futex ?lock:contention_begin "                     \
  "?lock:contention_end "
#define MEMORY                                                                                     \
  "vmscan:mm_vmscan_direct_reclaim_begin vmscan:mm_vmscan_direct_reclaim_end "                     \
  "?vmscan:mm_vmscan_memcg_reclaim_begin ?vmscan:mm_vmscan_memcg_reclaim_end "                     \
  "?compaction:mm_compaction_begin ?compaction:mm_compaction_end "
#define FAULTS "?exceptions:page_fault_user "
#define WORK "workqueue:workqueue_execute_start workqueue:workqueue_execute_end "
#define BINDER "?binder:binder_transaction ?binder:binder_transaction_received "
#define LOG "?printk:console "

const WeftPreset weft_presets[] = {
  { "stutter", N_ ("Stutter"), N_ ("Dropped frames in a game, a video or the desktop"),
    SCHED INTERRUPTS FREQUENCY DISK LOCKS MEMORY BINDER,
    "sched freq idle gfx view input am wm dalvik binder_driver aidl hal",
    "sched freq idle irq binder graphic ace app ohos" },
  { "audio", N_ ("Audio"), N_ ("Clicks, pops and dropouts"),
    SCHED INTERRUPTS FREQUENCY IDLE DISK LOCKS MEMORY FAULTS,
    "sched freq idle irq audio binder_driver aidl hal",
    "sched freq idle irq binder zaudio zmedia" },
  { "latency", N_ ("Real-Time Latency"), N_ ("A control loop or cyclictest that wakes late"),
    SCHED INTERRUPTS FREQUENCY IDLE LOCKS WORK LOG, "sched freq idle irq workq",
    "sched freq idle irq workq" },
  { "startup", N_ ("Slow Start"), N_ ("A program that takes long to open"),
    SCHED INTERRUPTS FREQUENCY DISK LOCKS MEMORY FAULTS BINDER,
    "sched freq idle am wm gfx view dalvik res pm disk binder_driver aidl",
    "sched freq idle irq binder ability ace app graphic ohos disk" },
  { "disk", N_ ("Disk"), N_ ("Threads that hang on I/O"), SCHED INTERRUPTS DISK MEMORY WORK,
    "sched irq disk memreclaim database", "sched irq disk memreclaim" },
  { "everything", N_ ("Everything"), N_ ("All that Weft can explain, in a larger file"),
    SCHED INTERRUPTS FREQUENCY IDLE DISK LOCKS MEMORY FAULTS WORK BINDER LOG,
    "sched freq idle irq workq disk memreclaim gfx view input am wm audio video camera dalvik res "
    "pm database binder_driver aidl hal",
    "sched freq idle irq workq disk memreclaim binder graphic ace app ability ohos zaudio zmedia" },
  { NULL },
};

const WeftPreset *
weft_preset_find (const char *name)
{
  for (const WeftPreset *preset = weft_presets; preset->name != NULL; preset++)
    if (g_strcmp0 (preset->name, name) == 0)
      return preset;
  return NULL;
}
