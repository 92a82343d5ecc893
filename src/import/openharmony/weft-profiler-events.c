/* SPDX-License-Identifier: MIT */

/* The events that are read, and a staged one as a record, as fields and as text. */

#include "import/binary/weft-event-flags.h"
#include "import/common/weft-printed-fields.h"
#include "import/openharmony/weft-profiler-private.h"
#include "import/perfetto/weft-proto.h"

#define PRINT_TEXT 2
/* On HongMeng, a blocked reason also has its caller as a string. */
#define CALLER_NAME 4
/* hilog stores a level as its letter. */
#define LEVELS "VDIWEF"
#define PRIORITY_OF_VERBOSE 2

/* clang-format off */
#define FIELDS(...) (const WeftProfilerField[]){ __VA_ARGS__, { NULL } }
#define INT(name) { name, WEFT_PROFILER_INT32 }
#define UINT(name) { name, WEFT_PROFILER_UNSIGNED }
#define HEX(name) { name, WEFT_PROFILER_HEX }
#define STRING(name) { name, WEFT_PROFILER_STRING }
#define SYMBOL(name) { name, WEFT_PROFILER_SYMBOL }
#define TASK STRING ("comm"), INT ("pid"), INT ("prio")
#define WAKEUP FIELDS (TASK, { "target_cpu", WEFT_PROFILER_INT32, { 5, 4 } })
#define POWER FIELDS (UINT ("state"), UINT ("cpu_id"))
#define CLOCK FIELDS (STRING ("name"), UINT ("state"), UINT ("cpu_id"))

/* The most frequent come first. 0 is no number, and a mark has no fields. */
static const WeftProfilerEvent events[] = {
  { "sched_switch", { 2417, 2717 },
    FIELDS (STRING ("prev_comm"), INT ("prev_pid"), INT ("prev_prio"),
            { "prev_state", WEFT_PROFILER_STATE },
            STRING ("next_comm"), INT ("next_pid"), INT ("next_prio")), TRUE },
  { "print", { 1109, 1209 }, NULL, TRUE },
  { "sched_wakeup", { 2420, 2720 }, WAKEUP, TRUE },
  { "sched_waking", { 2422, 2722 }, WAKEUP, TRUE },
  { "cpu_idle", { 2005, 2205 }, POWER, TRUE },
  { "cpu_frequency", { 2003, 2203 }, POWER, TRUE },
  { "irq_handler_entry", { 1500, 1600 }, FIELDS (INT ("irq"), STRING ("name")) },
  { "irq_handler_exit", { 1501, 1601 }, FIELDS (INT ("irq"), INT ("ret")) },
  { "softirq_entry", { 1502, 1602 }, FIELDS (UINT ("vec")) },
  { "softirq_exit", { 1503, 1603 }, FIELDS (UINT ("vec")) },
  { "softirq_raise", { 1504, 1604 }, FIELDS (UINT ("vec")) },
  { "ipi_entry", { 1400, 1500 }, FIELDS (STRING ("reason")) },
  { "ipi_exit", { 1401, 1501 }, FIELDS (STRING ("reason")) },
  { "binder_transaction", { 113, 113 },
    FIELDS (INT ("debug_id"), INT ("target_node"), INT ("to_proc"), INT ("to_thread"),
            INT ("reply"), HEX ("code"), HEX ("flags")) },
  { "binder_transaction_received", { 119, 118 }, FIELDS (INT ("debug_id")) },
  { "sched_blocked_reason", { 4002, 0 }, FIELDS (INT ("pid"), SYMBOL ("caller"), UINT ("io_wait")) },
  { "sched_wakeup_new", { 2421, 2721 }, WAKEUP },
  { "sched_migrate_task", { 2402, 2702 }, FIELDS (TASK, INT ("orig_cpu"), INT ("dest_cpu")) },
  { "sched_pi_setprio", { 2404, 2704 },
    FIELDS (STRING ("comm"), INT ("pid"), INT ("oldprio"), INT ("newprio")) },
  { "sched_process_exec", { 2405, 2705 }, FIELDS (STRING ("filename"), INT ("pid"), INT ("old_pid")) },
  { "sched_process_exit", { 2406, 2706 }, FIELDS (TASK) },
  { "sched_process_fork", { 2407, 2707 },
    FIELDS (STRING ("parent_comm"), INT ("parent_pid"), STRING ("child_comm"), INT ("child_pid")) },
  { "sched_process_free", { 2408, 2708 }, FIELDS (TASK) },
  { "task_newtask", { 2700, 3000 },
    FIELDS (INT ("pid"), STRING ("comm"), HEX ("clone_flags"), INT ("oom_score_adj")) },
  { "task_rename", { 2701, 3001 },
    FIELDS (INT ("pid"), STRING ("oldcomm"), STRING ("newcomm"), INT ("oom_score_adj")) },
  { "workqueue_execute_start", { 3102, 3402 }, FIELDS (HEX ("work"), SYMBOL ("function")) },
  { "workqueue_execute_end", { 3101, 3401 }, FIELDS (HEX ("work")) },
  { "cpu_frequency_limits", { 2004, 2204 },
    FIELDS (UINT ("min_freq"), UINT ("max_freq"), UINT ("cpu_id")) },
  { "clock_disable", { 2000, 2200 }, CLOCK },
  { "clock_enable", { 2001, 2201 }, CLOCK },
  { "clock_set_rate", { 2002, 2202 }, CLOCK },
  { "suspend_resume", { 2019, 2218 }, FIELDS (STRING ("action"), INT ("val"), UINT ("start")) },
};
/* clang-format on */

const WeftProfilerEvent *
weft_profiler_find_event (WeftNumbering numbering, guint32 number)
{
  for (gsize i = 0; number != 0 && i < G_N_ELEMENTS (events); i++)
    if (events[i].numbers[numbering] == number)
      return &events[i];
  return NULL;
}

/* Protobuf leaves out an empty string, as it does a 0. */
static WeftText
get_string (const WeftProtoField *stored)
{
  return stored->bytes.data != NULL ? stored->bytes : weft_text_of ("");
}

static void
visit_field (WeftProfilerReader *self, const WeftProfilerField *declared,
             const WeftProtoField *stored, const WeftFieldVisitor *visitor)
{
  WeftField field = { weft_text_of (declared->name) };
  const char *symbol = declared->type == WEFT_PROFILER_SYMBOL
                           ? weft_kernel_find_symbol (&self->kernel, stored->value, NULL)
                           : NULL;
  g_autofree char *letters = declared->type == WEFT_PROFILER_STATE
                                 ? weft_prev_states_format (&self->states, stored->value)
                                 : NULL;

  if (declared->type == WEFT_PROFILER_STRING)
    field.text = get_string (stored);
  else if (letters != NULL)
    field.text = weft_text_of (letters);
  else if (symbol != NULL)
    field.text = weft_text_of (symbol);
  else if (declared->type == WEFT_PROFILER_INT32)
    field =
        weft_field_of_integer (field.name, (guint64) (gint32) stored->value, WEFT_NOTATION_SIGNED);
  else
    field = weft_field_of_integer (field.name, stored->value,
                                   declared->type == WEFT_PROFILER_UNSIGNED
                                       ? WEFT_NOTATION_UNSIGNED
                                       : WEFT_NOTATION_HEXADECIMAL);
  visitor->field (&field, visitor->data);
}

static void
visit_kernel_event (WeftProfilerReader *self, const WeftProfilerBody *body,
                    const WeftFieldVisitor *visitor)
{
  WeftProtoField stored[WEFT_PROFILER_MAX_FIELDS + 1];

  weft_proto_index (weft_profiler_body_get_message (body), stored, G_N_ELEMENTS (stored));
  for (guint i = 0; body->event->fields[i].name != NULL; i++)
    {
      const WeftProfilerField *field = &body->event->fields[i];
      guint number = field->numbers[self->numbering];

      if (field->type == WEFT_PROFILER_SYMBOL && stored[CALLER_NAME].bytes.length > 0)
        visit_field (self, &(WeftProfilerField) STRING (field->name), &stored[CALLER_NAME],
                     visitor);
      else
        visit_field (self, field, &stored[number != 0 ? number : i + 1], visitor);
    }
}

static void
visit_log_line (WeftProfilerReader *self, const WeftProfilerBody *body,
                const WeftFieldVisitor *visitor)
{
  WeftProtoField line[WEFT_HILOG_N_FIELDS], details[WEFT_HILOG_N_DETAILS];

  weft_proto_index (weft_profiler_body_get_message (body), line, G_N_ELEMENTS (line));
  weft_proto_index (line[WEFT_HILOG_DETAILS].bytes, details, G_N_ELEMENTS (details));

  /* The plugin leaves out what it could not parse. */
  if (details[WEFT_HILOG_PID].value != 0)
    visit_field (self, &(WeftProfilerField) INT ("pid"), &details[WEFT_HILOG_PID], visitor);
  if (details[WEFT_HILOG_TID].value != 0)
    visit_field (self, &(WeftProfilerField) INT ("tid"), &details[WEFT_HILOG_TID], visitor);
  for (guint i = 0; i < strlen (LEVELS); i++)
    if (details[WEFT_HILOG_LEVEL].value == (guchar) LEVELS[i])
      visit_field (self, &(WeftProfilerField) INT ("prio"),
                   &(WeftProtoField){ .value = PRIORITY_OF_VERBOSE + i }, visitor);
  visit_field (self, &(WeftProfilerField) STRING ("tag"), &details[WEFT_HILOG_TAG], visitor);
  visit_field (self, &(WeftProfilerField) STRING ("message"), &line[WEFT_HILOG_MESSAGE], visitor);
}

static void
visit (WeftProfilerReader *self, const WeftProfilerBody *body, const WeftFieldVisitor *visitor)
{
  if (body->kind == WEFT_PROFILER_LOG_LINE)
    visit_log_line (self, body, visitor);
  else
    visit_kernel_event (self, body, visitor);
}

/* Sets `text` for a mark, and leaves it alone otherwise. */
static WeftNamedType *
find_type (WeftProfilerReader *self, const WeftProfilerBody *body, WeftNameCache *cache,
           WeftText *text)
{
  WeftNamedType *type = weft_event_names_look_up (
      self->names, cache, NULL, weft_text_of (body->event != NULL ? body->event->name : "hilog"));
  WeftProtoField stored[PRINT_TEXT + 1];

  if (type->wrapper == WEFT_WRAPPER_NONE)
    return type;

  weft_proto_index (weft_profiler_body_get_message (body), stored, G_N_ELEMENTS (stored));
  *text = get_string (&stored[PRINT_TEXT]);
  text->length -= weft_text_has_suffix (*text, "\n");
  return weft_event_names_classify (self->names, cache, type, TRUE, text);
}

static void
bind_field_cb (const WeftField *field, gpointer data)
{
  WeftBatch *batch = data;

  weft_record_bind_field (&batch->records[batch->n_records - 1], field,
                          ((WeftStagedPart *) batch->scratch)->texts);
}

static WeftText
get_comm (const WeftProfilerReader *self, const WeftProfilerBody *body)
{
  const char *listed;

  if (body->comm_length > 0)
    return (WeftText){ (const char *) (body + 1), body->comm_length };
  listed = g_hash_table_lookup (self->kernel.comms, GINT_TO_POINTER (body->tid));
  return listed != NULL ? weft_text_of (listed) : (WeftText){ 0 };
}

void
weft_profiler_fill_record (WeftProfilerReader *self, const WeftProfilerBody *body,
                           WeftNameCache *cache, WeftBatch *batch)
{
  WeftRecord *record = &batch->records[batch->n_records - 1];
  gint64 flags = body->flags >= 0 ? body->flags : WEFT_UNKNOWN;
  WeftText mark = { 0 };
  WeftNamedType *type = find_type (self, body, cache, &mark);

  record->type = &type->parent;
  if (body->kind == WEFT_PROFILER_LOG_LINE)
    return;

  record->comm = get_comm (self, body);
  record->tid = body->tid;
  record->pid = body->pid;
  record->cpu = body->cpu;
  record->context = weft_context_of_flags (flags);
  record->lost = body->follows_loss ? WEFT_LOST_UNCOUNTED : 0;
  if (mark.data != NULL)
    weft_named_type_fill_unwrapped (type, mark, record);
  else if ((record->kind = type->kind) != WEFT_RECORD_OTHER)
    {
      weft_record_clear_fields (record);
      visit (self, body, &(WeftFieldVisitor){ bind_field_cb, .data = batch });
    }
  /* The file does not say which kernel it is from. */
  weft_record_correct_hongmeng (record, flags);
}

static void
print_field_cb (const WeftField *field, gpointer text)
{
  WeftLabel buffer;
  WeftText value = weft_field_get_text (field, &buffer);

  g_string_append_printf (
      text, weft_text_is (field->name, "next_comm") ? " ==> %s=" : " %s=", field->name.data);
  g_string_append_len (text, value.data, (gssize) value.length);
}

void
weft_profiler_describe (WeftProfilerReader *self, const WeftProfilerBody *body,
                        const WeftEventRequest *request)
{
  WeftText mark = { 0 };
  const WeftNamedType *type = find_type (self, body, NULL, &mark);
  gssize start = request->text != NULL ? (gssize) request->text->len : 0;

  if (request->flags != NULL && body->flags >= 0)
    *request->flags =
        weft_event_flags_of_bits (body->flags & ~WEFT_FLAG_SOFTIRQS_OFF, body->preempt_count);
  if (request->fields != NULL && mark.data != NULL)
    weft_visit_printed_fields (type, mark, request->fields);
  else if (request->fields != NULL)
    visit (self, body, request->fields);

  if (request->text != NULL && mark.data != NULL)
    g_string_append_len (request->text, mark.data, (gssize) mark.length);
  else if (request->text != NULL)
    {
      visit (self, body, &(WeftFieldVisitor){ print_field_cb, .data = request->text });
      /* The first field needs no space before it. */
      g_string_erase (request->text, start, 1);
    }
}
