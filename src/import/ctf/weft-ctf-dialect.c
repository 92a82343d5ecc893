/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-ctf-dialect.h"

#define LTTNG_VERSION(major, minor, patch) ((major) *10000 + (minor) *100 + (patch))

/* A task's own state since Linux 4.14, and what the kernel reports for it. */
#define RAW_DEAD 128
#define RAW_IDLE 1026
#define RAW_PREEMPTED 4096
#define REPORTED_BITS 127
#define REPORTED_DEAD 16
#define REPORTED_IDLE 128

typedef struct
{
  const char *from, *to;
} Renaming;

/* The start of an event's name. The first that fits holds. */
static const Renaming event_prefixes[] = {
  { "irq_softirq_", "softirq_" },
  { "timer_hrtimer_", "hrtimer_" },
  { "power_cpu_", "cpu_" },
  { "x86_irq_vectors_", "" },
  { "printk_console", "console" },
  { "syscall_entry_", "sys_enter_" },
  { "syscall_exit_", "sys_exit_" },
  { "compat_syscall_entry_", "sys_enter_" },
  { "compat_syscall_exit_", "sys_exit_" },
  /* Before LTTng 2.6 */
  { "sys_", "sys_enter_" },
  { "compat_sys_", "sys_enter_" },
  { "exit_syscall", "sys_exit" },
};

static const Renaming sched_fields[] = {
  { "tid", "pid" },
  { "prev_tid", "prev_pid" },
  { "next_tid", "next_pid" },
  { "old_tid", "old_pid" },
  { "parent_comm", "comm" },
  { "parent_tid", "pid" },
  { "parent_pid", "parent_tgid" },
  { "child_tid", "child_pid" },
  { "child_pid", "tgid" },
};

static guint
get_version_part (const WeftCtfMetadata *metadata, const char *key)
{
  gint64 number =
      weft_text_to_number (weft_text_of (weft_ctf_metadata_get_setting (metadata, key)));

  return (guint) CLAMP (number, 0, 99);
}

static guint
parse_release (WeftText release)
{
  gint64 major = weft_text_to_number (weft_text_split (&release, '.')), minor;

  return major > 0 && major < 1000
                 && weft_scan_digits (release.data, weft_text_end (release), &minor) != NULL
                 && minor < 1000
             ? (guint) WEFT_KERNEL_VERSION (major, minor)
             : 0;
}

WeftCtfDialect
weft_ctf_dialect_of (const WeftCtfMetadata *metadata)
{
  const char *tracer = weft_ctf_metadata_get_setting (metadata, "tracer_name");
  WeftCtfDialect self = { WEFT_CTF_FROM_PROGRAM };

  if (g_str_equal (tracer, "perf"))
    self.tracer = WEFT_CTF_FROM_PERF;
  else if (g_str_equal (tracer, "lttng-modules")
           || g_str_equal (weft_ctf_metadata_get_setting (metadata, "domain"), "kernel"))
    self.tracer = WEFT_CTF_FROM_LTTNG_KERNEL;
  self.version = LTTNG_VERSION (get_version_part (metadata, "tracer_major"),
                                get_version_part (metadata, "tracer_minor"),
                                get_version_part (metadata, "tracer_patchlevel"));
  self.release = weft_ctf_metadata_get_setting (
      metadata, self.tracer == WEFT_CTF_FROM_PERF ? "release" : "kernel_release");
  self.kernel_version = parse_release (weft_text_of (self.release));
  self.states = weft_prev_states_parse ("", self.kernel_version);
  return self;
}

static gboolean
is_before (const WeftCtfDialect *self, guint version)
{
  return self->tracer == WEFT_CTF_FROM_LTTNG_KERNEL && self->version > 0 && self->version < version;
}

static const char *
join (WeftCtfMetadata *metadata, const char *prefix, const char *rest)
{
  g_autofree char *joined = g_strconcat (prefix, rest, NULL);

  return g_string_chunk_insert (metadata->texts, joined);
}

static const char *
translate_event (const WeftCtfDialect *self, WeftCtfMetadata *metadata, const char *event)
{
  if (g_str_equal (event, "lttng_logger") || g_str_has_prefix (event, "lttng_ust_tracef:")
      || g_str_has_prefix (event, "lttng_ust_tracelog:"))
    return WEFT_CTF_MARK;

  for (gsize i = 0; self->tracer == WEFT_CTF_FROM_LTTNG_KERNEL && i < G_N_ELEMENTS (event_prefixes);
       i++)
    if (g_str_has_prefix (event, event_prefixes[i].from))
      return join (metadata, event_prefixes[i].to, event + strlen (event_prefixes[i].from));
  return event;
}

static gboolean
is_among (const char *name, const char *const *names)
{
  return g_strv_contains (names, name);
}

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static void
translate_sched_field (const WeftCtfDialect *self, const char *event, WeftCtfOperation *field)
{
  gboolean is_wakeup = weft_record_kind_is_wakeup (weft_record_kind_for_event (event));

  for (gsize i = 0; i < G_N_ELEMENTS (sched_fields); i++)
    if (g_str_equal (field->name, sched_fields[i].from))
      {
        field->name = sched_fields[i].to;
        break;
      }
  if (g_str_has_suffix (field->name, "prio")
      && !(is_wakeup && is_before (self, LTTNG_VERSION (2, 7, 1))))
    field->meaning = WEFT_CTF_SHIFTED_PRIORITY;
  if (g_str_equal (event, "sched_process_fork"))
    field->is_extra = !is_among (field->name, NAMES ("comm", "pid", "child_comm", "child_pid"));
}

static void
translate_lttng_field (const WeftCtfDialect *self, const char *event, WeftCtfOperation *field)
{
  if (g_str_has_prefix (event, "sched_"))
    translate_sched_field (self, event, field);
  else if (g_str_has_prefix (event, "block_") && g_str_equal (field->name, "rwbs"))
    field->meaning = WEFT_CTF_BLOCK_FLAGS;
  else if (g_str_has_prefix (event, "lttng_statedump_"))
    field->meaning = WEFT_CTF_LABELLED;
}

static void
translate_payload (const WeftCtfDialect *self, const char *event, WeftCtfOperation *field)
{
  gboolean is_mark = g_str_equal (event, WEFT_CTF_MARK);

  field->is_extra = field->name[0] == '_' && g_str_has_suffix (field->name, "_length");
  if ((is_mark || g_str_equal (event, "console")) && g_str_equal (field->name, "msg"))
    {
      field->meaning = WEFT_CTF_MESSAGE;
      field->name = is_mark ? "string" : "msg";
    }
  else if (self->tracer == WEFT_CTF_FROM_PROGRAM)
    field->meaning = WEFT_CTF_LABELLED;
  else if (g_str_equal (field->name, "prev_state") && g_str_equal (event, "sched_switch"))
    field->meaning = WEFT_CTF_TASK_STATE;
  else if (is_among (field->name,
                     NAMES ("function", "work", "hrtimer", "timer", "uaddr", "uaddr2")))
    field->meaning = WEFT_CTF_ADDRESS;
  else if (self->tracer == WEFT_CTF_FROM_LTTNG_KERNEL)
    translate_lttng_field (self, event, field);
  else if (g_str_equal (field->name, "perf_callchain"))
    field->meaning = WEFT_CTF_PERF_FRAME;
}

static gboolean
is_perf_tracepoint (const WeftCtfDialect *self, const WeftCtfOperation *field)
{
  for (; self->tracer == WEFT_CTF_FROM_PERF && field->code != WEFT_CTF_END; field++)
    if (g_strcmp0 (field->name, "common_type") == 0)
      return TRUE;
  return FALSE;
}

const char *
weft_ctf_dialect_translate (const WeftCtfDialect *self, WeftCtfMetadata *metadata,
                            const char *event, WeftCtfOperation *program)
{
  gboolean is_tracepoint = is_perf_tracepoint (self, program);
  const char *colon = strchr (event, ':');

  event = is_tracepoint && colon != NULL ? colon + 1 : translate_event (self, metadata, event);
  for (WeftCtfOperation *field = program; field->code != WEFT_CTF_END; field++)
    if (field->name != NULL && field->scope == WEFT_CTF_PAYLOAD)
      {
        translate_payload (self, event, field);
        field->is_extra |= is_tracepoint
                           && (g_str_has_prefix (field->name, "perf_")
                               || g_str_has_prefix (field->name, "common_"));
      }
    else if (field->name != NULL)
      {
        field->meaning = g_str_equal (field->name, "callstack_kernel") ? WEFT_CTF_KERNEL_FRAME
                         : g_str_equal (field->name, "callstack_user") ? WEFT_CTF_USER_FRAME
                                                                       : WEFT_CTF_LABELLED;
        field->name = join (metadata, "context_", field->name);
        field->is_extra = TRUE;
      }
  return event;
}

/* For two years LTTng did not follow the kernel's change to reporting one bit for a state. */
static gboolean
has_raw_states (const WeftCtfDialect *self)
{
  return self->kernel_version >= WEFT_KERNEL_VERSION (4, 14)
         && is_before (self, self->version < LTTNG_VERSION (2, 10, 0) ? LTTNG_VERSION (2, 9, 15)
                                                                      : LTTNG_VERSION (2, 10, 12));
}

WeftText
weft_ctf_dialect_spell_state (const WeftCtfDialect *self, WeftStateCache *cache, guint64 state)
{
  if (self->kernel_version == 0)
    return (WeftText){ 0 };
  if (has_raw_states (self))
    state = (state & RAW_PREEMPTED) != 0     ? self->states.preempted
            : (state & RAW_IDLE) == RAW_IDLE ? REPORTED_IDLE
            : (state & RAW_DEAD) != 0        ? REPORTED_DEAD
                                             : state & REPORTED_BITS;
  return weft_state_cache_spell (cache, &self->states, (gint64) state);
}

void
weft_ctf_append_block_flags (GString *out, guint64 flags)
{
  enum
  {
    WRITE = 1 << 0,
    DISCARD = 1 << 1,
    READ = 1 << 2,
    AHEAD = 1 << 3,
    SYNC = 1 << 5,
    META = 1 << 6,
    SECURE = 1 << 7,
    FLUSH = 1 << 8,
    FUA = 1 << 9,
    PREFLUSH = 1 << 10,
  };
  /* In the order in which the kernel prints them. */
  static const struct
  {
    guint bit;
    char letter;
  } letters[] = {
    { PREFLUSH, 'F' }, { FLUSH, 'F' }, { WRITE, 'W' }, { DISCARD, 'D' }, { READ, 'R' },
    { SECURE, 'E' },   { FUA, 'F' },   { AHEAD, 'A' }, { SYNC, 'S' },    { META, 'M' },
  };

  if ((flags & (WRITE | DISCARD | READ | FLUSH | PREFLUSH)) == 0)
    g_string_append_c (out, 'N');
  for (gsize i = 0; i < G_N_ELEMENTS (letters); i++)
    if ((flags & letters[i].bit) != 0)
      g_string_append_c (out, letters[i].letter);
}
