/* SPDX-License-Identifier: MIT */

#include "model/weft-record.h"

#include <stddef.h>

#define NUMBER(name, member)                                                                       \
  {                                                                                                \
    name, WEFT_FIELD_NUMBER, offsetof (WeftRecord, member), FALSE                                  \
  }
#define TEXT(name, member)                                                                         \
  {                                                                                                \
    name, WEFT_FIELD_TEXT, offsetof (WeftRecord, member), FALSE                                    \
  }
#define COMM(name, member)                                                                         \
  {                                                                                                \
    name, WEFT_FIELD_COMM, offsetof (WeftRecord, member), FALSE                                    \
  }
#define OPTIONAL_NUMBER(name, member)                                                              \
  {                                                                                                \
    name, WEFT_FIELD_NUMBER, offsetof (WeftRecord, member), TRUE                                   \
  }

#define OPTIONAL_TEXT(name, member)                                                                \
  {                                                                                                \
    name, WEFT_FIELD_TEXT, offsetof (WeftRecord, member), TRUE                                     \
  }

/* `func` is bound twice, so that a function with no symbol still has its address. */
#define FUNCTION_FIELDS                                                                            \
  OPTIONAL_TEXT ("func", function.name), OPTIONAL_NUMBER ("func", function.address),               \
      NUMBER ("depth", function.depth)
#define RETURN_FIELDS                                                                              \
  OPTIONAL_NUMBER ("calltime", function.calltime), OPTIONAL_NUMBER ("rettime", function.rettime),  \
      OPTIONAL_NUMBER ("retval", function.retval)
#define ARGUMENTS_FIELD OPTIONAL_TEXT ("arguments", function.arguments)
#define TASK_FIELDS COMM ("comm", task.comm), NUMBER ("pid", task.pid)
/* Only perf's records have it. */
#define PROCESS_FIELD OPTIONAL_NUMBER ("tgid", task.process)
#define WAKEUP_FIELDS TASK_FIELDS, OPTIONAL_NUMBER ("target_cpu", task.cpu)

static const WeftRecordField fields[WEFT_N_RECORD_KINDS][WEFT_MAX_RECORD_FIELDS + 1] = {
  [WEFT_RECORD_SWITCH] = {
    COMM ("prev_comm", sched_switch.prev_comm),
    NUMBER ("prev_pid", sched_switch.prev_pid),
    NUMBER ("prev_prio", sched_switch.prev_prio),
    { "prev_state", WEFT_FIELD_TASK_STATE, offsetof (WeftRecord, sched_switch.prev_state) },
    COMM ("next_comm", sched_switch.next_comm),
    NUMBER ("next_pid", sched_switch.next_pid),
    NUMBER ("next_prio", sched_switch.next_prio),
  },
  [WEFT_RECORD_PERF_SWITCH] = {
    TEXT ("direction", perf_switch.direction),
    OPTIONAL_NUMBER ("next_prev_pid", perf_switch.other_pid),
    OPTIONAL_NUMBER ("next_prev_tid", perf_switch.other_tid),
    { "prev_state", WEFT_FIELD_TEXT, offsetof (WeftRecord, perf_switch.prev_state), TRUE },
  },
  [WEFT_RECORD_TASK_STATE] = { TASK_FIELDS, NUMBER ("cpu", task.cpu), NUMBER ("state", task.state), NUMBER ("prio", task.priority) },
  [WEFT_RECORD_WAKING] = { WAKEUP_FIELDS },
  [WEFT_RECORD_WAKEUP] = { WAKEUP_FIELDS },
  [WEFT_RECORD_WAKEUP_NEW] = { WAKEUP_FIELDS },
  [WEFT_RECORD_MIGRATE] = { TASK_FIELDS, NUMBER ("dest_cpu", task.cpu), OPTIONAL_NUMBER ("orig_cpu", task.orig_cpu) },
  [WEFT_RECORD_NEW_TASK] = { TASK_FIELDS, NUMBER ("clone_flags", task.clone_flags) },
  [WEFT_RECORD_FORK] = { COMM ("child_comm", task.comm), NUMBER ("child_pid", task.pid), PROCESS_FIELD },
  [WEFT_RECORD_RENAME] = { COMM ("newcomm", task.comm), OPTIONAL_NUMBER ("pid", task.pid), PROCESS_FIELD },
  [WEFT_RECORD_EXEC] = { NUMBER ("pid", task.pid), OPTIONAL_NUMBER ("old_pid", task.old_pid) },
  [WEFT_RECORD_EXIT] = { TASK_FIELDS },
  [WEFT_RECORD_FREE] = { TASK_FIELDS },
  [WEFT_RECORD_IRQ_ENTRY] = { NUMBER ("irq", irq.number), TEXT ("name", irq.name) },
  [WEFT_RECORD_IRQ_EXIT] = { OPTIONAL_NUMBER ("irq", irq.number) },
  [WEFT_RECORD_SOFTIRQ_ENTRY] = { NUMBER ("vec", irq.number) },
  [WEFT_RECORD_BLOCKED_REASON] = { NUMBER ("pid", blocked.pid), OPTIONAL_NUMBER ("io_wait", blocked.io_wait), TEXT ("caller", blocked.caller) },
  [WEFT_RECORD_FREQUENCY] = { NUMBER ("state", power.state), NUMBER ("cpu_id", power.cpu) },
  [WEFT_RECORD_IDLE] = { NUMBER ("state", power.state), NUMBER ("cpu_id", power.cpu) },
  [WEFT_RECORD_WORK_START] = { TEXT ("function", mark.text) },
    [WEFT_RECORD_FUNCTION_ENTRY] = { FUNCTION_FIELDS, ARGUMENTS_FIELD },
  [WEFT_RECORD_FUNCTION_EXIT] = { FUNCTION_FIELDS, RETURN_FIELDS },
  [WEFT_RECORD_FUNCTION_LEAF] = { FUNCTION_FIELDS, ARGUMENTS_FIELD, RETURN_FIELDS },
  [WEFT_RECORD_MARK] = { TEXT ("string", mark.text) },
  [WEFT_RECORD_SAMPLE] = { OPTIONAL_NUMBER ("period", sample.period) },
};

static const struct
{
  const char *name;
  WeftRecordKind kind;
} events[] = {
  { "sched_switch", WEFT_RECORD_SWITCH },
  { "sched_waking", WEFT_RECORD_WAKING },
  { "sched_wakeup", WEFT_RECORD_WAKEUP },
  { "sched_wakeup_new", WEFT_RECORD_WAKEUP_NEW },
  { "sched_migrate_task", WEFT_RECORD_MIGRATE },
  { "task_newtask", WEFT_RECORD_NEW_TASK },
  { "sched_process_fork", WEFT_RECORD_FORK },
  { "task_rename", WEFT_RECORD_RENAME },
  { "sched_process_exec", WEFT_RECORD_EXEC },
  { "sched_process_exit", WEFT_RECORD_EXIT },
  { "sched_process_free", WEFT_RECORD_FREE },
  { "irq_handler_entry", WEFT_RECORD_IRQ_ENTRY },
  { "irq_handler_exit", WEFT_RECORD_IRQ_EXIT },
  { "softirq_entry", WEFT_RECORD_SOFTIRQ_ENTRY },
  { "softirq_exit", WEFT_RECORD_SOFTIRQ_EXIT },
  { "hrtimer_expire_entry", WEFT_RECORD_TIMER_ENTRY },
  { "hrtimer_expire_exit", WEFT_RECORD_TIMER_EXIT },
  { "sched_blocked_reason", WEFT_RECORD_BLOCKED_REASON },
  { "cpu_frequency", WEFT_RECORD_FREQUENCY },
  /* The test tool devlib writes this at both ends of a trace, as the kernel reports only changes.
   */
  { "cpu_frequency_devlib", WEFT_RECORD_FREQUENCY },
  { "cpu_idle", WEFT_RECORD_IDLE },
  { "workqueue_execute_start", WEFT_RECORD_WORK_START },
  { "workqueue_execute_end", WEFT_RECORD_WORK_END },
  { "funcgraph_entry", WEFT_RECORD_FUNCTION_ENTRY },
  { "fgraph_retaddr_entry", WEFT_RECORD_FUNCTION_ENTRY },
  { "funcgraph_exit", WEFT_RECORD_FUNCTION_EXIT },
  { "kernel_stack", WEFT_RECORD_STACK },
  { "user_stack", WEFT_RECORD_STACK },
  { "generic_task_state", WEFT_RECORD_TASK_STATE },
  { "PERF_RECORD_SWITCH", WEFT_RECORD_PERF_SWITCH },
  { "PERF_RECORD_SWITCH_CPU_WIDE", WEFT_RECORD_PERF_SWITCH },
  { "PERF_RECORD_FORK", WEFT_RECORD_FORK },
  { "PERF_RECORD_COMM", WEFT_RECORD_RENAME },
  { "PERF_RECORD_EXIT", WEFT_RECORD_EXIT },
};

/* Interrupts that have a pair of events of their own, NAME_entry and NAME_exit. */
static const char *const vectors[] = {
  "local_timer",      "reschedule",   "call_function",  "call_function_single", "irq_work",
  "x86_platform_ipi", "thermal_apic", "threshold_apic", "deferred_error_apic",  "error_apic",
  "spurious_apic",    "ipi",
};

WeftRecordKind
weft_record_kind_for_event (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (events); i++)
    if (g_str_equal (name, events[i].name))
      return events[i].kind;

  for (gsize i = 0; i < G_N_ELEMENTS (vectors); i++)
    {
      WeftText rest = weft_text_of (name);

      if (!weft_text_take (&rest, vectors[i]))
        continue;
      if (weft_text_is (rest, "_entry"))
        return WEFT_RECORD_VECTOR_ENTRY;
      if (weft_text_is (rest, "_exit"))
        return WEFT_RECORD_VECTOR_EXIT;
    }
  return WEFT_RECORD_OTHER;
}

const WeftRecordField *
weft_record_kind_get_fields (WeftRecordKind kind)
{
  return fields[kind];
}

const WeftRecordField *
weft_record_kind_find_field (WeftRecordKind kind, WeftText name)
{
  for (const WeftRecordField *field = fields[kind]; field->name != NULL; field++)
    /* The one field that the kernel prints under another name than it records. */
    if (weft_text_is (name, field->name)
        || (weft_text_is (name, "iowait") && g_str_equal (field->name, "io_wait")))
      return field;
  return NULL;
}

void
weft_record_clear_fields (WeftRecord *self)
{
  for (const WeftRecordField *field = fields[self->kind]; field->name != NULL; field++)
    if (field->type == WEFT_FIELD_NUMBER)
      *weft_record_number (self, field->offset) = WEFT_UNKNOWN;
    else
      *weft_record_text (self, field->offset) = (WeftText){ 0 };
}

/* function_graph's text has a duration in place of the two times, also in a trace exported from it.
 * An entry has one only if it is the whole call. */
static void
bind_duration (WeftRecord *self, gint64 duration)
{
  if (self->kind == WEFT_RECORD_FUNCTION_ENTRY)
    {
      self->kind = WEFT_RECORD_FUNCTION_LEAF;
      self->function.retval = WEFT_UNKNOWN;
    }
  self->function.calltime = 0;
  self->function.rettime = duration;
}

void
weft_record_bind_field (WeftRecord *self, const WeftField *field, GStringChunk *texts)
{
  const WeftRecordField *wanted = weft_record_kind_find_field (self->kind, field->name);
  WeftLabel buffer;
  WeftText text;

  if (weft_record_kind_is_function (self->kind) && weft_text_is (field->name, "duration_ns"))
    bind_duration (self, field->number.whole);
  else if (wanted != NULL && wanted->type == WEFT_FIELD_NUMBER)
    *weft_record_number (self, wanted->offset) =
        field->text.data != NULL ? weft_text_to_number (field->text) : field->number.whole;
  else if (wanted != NULL)
    {
      text = weft_field_get_text (field, &buffer);
      text.data = g_string_chunk_insert_len (texts, text.data, (gssize) text.length);
      *weft_record_text (self, wanted->offset) = text;
    }
}

gboolean
weft_record_is_complete (WeftRecord *self)
{
  for (const WeftRecordField *field = fields[self->kind]; field->name != NULL; field++)
    if (!field->optional
        && (field->type != WEFT_FIELD_NUMBER
                ? weft_record_text (self, field->offset)->data == NULL
                : *weft_record_number (self, field->offset) == WEFT_UNKNOWN))
      return FALSE;
  return TRUE;
}

static gboolean
owns_frames (const WeftRecord *self)
{
  return self->has_frames && self->has_frames != WEFT_FRAMES_ARE_SHARED;
}

gsize
weft_record_measure (const WeftRecord *self)
{
  gsize size = sizeof *self + self->comm.length + (owns_frames (self) ? self->frames.length : 0);

  for (const WeftRecordField *field = fields[self->kind]; field->name != NULL; field++)
    if (field->type != WEFT_FIELD_NUMBER)
      size += G_STRUCT_MEMBER (WeftText, self, field->offset).length;
  return size;
}

static char *
move_text (WeftText *text, char *space)
{
  if (text->data != NULL)
    text->data = memcpy (space, text->data, text->length);
  return space + text->length;
}

WeftRecord *
weft_record_copy_into (const WeftRecord *self, gpointer block)
{
  WeftRecord *copy = memcpy (block, self, sizeof *self);
  char *space = move_text (&copy->comm, (char *) (copy + 1));

  if (owns_frames (self))
    space = move_text (&copy->frames, space);

  for (const WeftRecordField *field = fields[self->kind]; field->name != NULL; field++)
    if (field->type != WEFT_FIELD_NUMBER)
      space = move_text (weft_record_text (copy, field->offset), space);
  return copy;
}

const char *
weft_context_get_name (WeftContext context)
{
  static const char *const names[] = { "unknown", "task", "softirq", "irq" };

  return names[context];
}
