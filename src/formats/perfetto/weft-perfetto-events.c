/* SPDX-License-Identifier: MIT */

#include "formats/perfetto/weft-perfetto-events.h"

#define INT(name)                                                                                  \
  {                                                                                                \
    name, WEFT_PERFETTO_INT32                                                                      \
  }
#define UINT(name)                                                                                 \
  {                                                                                                \
    name, WEFT_PERFETTO_UINT                                                                       \
  }
#define HEX(name)                                                                                  \
  {                                                                                                \
    name, WEFT_PERFETTO_HEX                                                                        \
  }
#define STRING(name)                                                                               \
  {                                                                                                \
    name, WEFT_PERFETTO_STRING                                                                     \
  }
#define SYMBOL(name)                                                                               \
  {                                                                                                \
    name, WEFT_PERFETTO_SYMBOL                                                                     \
  }
#define TASK [1] = STRING ("comm"), INT ("pid"), INT ("prio")
#define WAKEUP TASK, INT ("success"), INT ("target_cpu")

const WeftPerfettoEvent weft_perfetto_events[] = {
  { 4,
    "sched_switch",
    { [1] = STRING ("prev_comm"),
      INT ("prev_pid"),
      INT ("prev_prio"),
      { "prev_state", WEFT_PERFETTO_STATE },
      STRING ("next_comm"),
      INT ("next_pid"),
      INT ("next_prio") } },
  { 11, "cpu_frequency", { [1] = UINT ("state"), UINT ("cpu_id") } },
  { 12, "cpu_frequency_limits", { [1] = UINT ("min"), UINT ("max"), UINT ("cpu_id") } },
  { 13, "cpu_idle", { [1] = UINT ("state"), UINT ("cpu_id") } },
  { 16, "clock_set_rate", { [1] = STRING ("clk_name"), UINT ("state"), UINT ("cpu_id") } },
  { 17, "sched_wakeup", { WAKEUP } },
  { 18, "sched_blocked_reason", { [1] = INT ("pid"), SYMBOL ("caller"), UINT ("iowait") } },
  { 20, "sched_waking", { WAKEUP } },
  { 24, "softirq_entry", { [1] = UINT ("vec") } },
  { 25, "softirq_exit", { [1] = UINT ("vec") } },
  { 26, "softirq_raise", { [1] = UINT ("vec") } },
  { 36, "irq_handler_entry", { [1] = INT ("irq"), STRING ("name") } },
  { 37, "irq_handler_exit", { [1] = INT ("irq"), INT ("ret") } },
  { 57, "workqueue_execute_end", { [1] = HEX ("work"), SYMBOL ("function") } },
  { 58, "workqueue_execute_start", { [1] = HEX ("work"), SYMBOL ("function") } },
  { 113, "suspend_resume", { [1] = STRING ("action"), INT ("val"), UINT ("start") } },
  { 114, "sched_wakeup_new", { WAKEUP } },
  { 235,
    "task_newtask",
    { [1] = INT ("pid"), STRING ("comm"), HEX ("clone_flags"), INT ("oom_score_adj") } },
  { 236,
    "task_rename",
    { [1] = INT ("pid"), STRING ("oldcomm"), STRING ("newcomm"), INT ("oom_score_adj") } },
  { 237, "sched_process_exec", { [1] = STRING ("filename"), INT ("pid"), INT ("old_pid") } },
  { 238, "sched_process_exit", { [1] = STRING ("comm"), INT ("pid"), INT ("tgid"), INT ("prio") } },
  { 239,
    "sched_process_fork",
    { [1] = STRING ("comm"), INT ("pid"), STRING ("child_comm"), INT ("child_pid") } },
  { 240, "sched_process_free", { TASK } },
  { 491, "sched_migrate_task", { TASK, INT ("orig_cpu"), INT ("dest_cpu") } },
};

const guint weft_perfetto_n_events = G_N_ELEMENTS (weft_perfetto_events);
