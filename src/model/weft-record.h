/* SPDX-License-Identifier: MIT */

/* An event on its way from a format to the decoders. Every format fills the same named fields, so
 * each rule about what events mean exists once.
 *
 * A record borrows its texts from its batch, and is used by one thread at a time. */

#pragma once

#include "model/weft-field.h"
#include "model/weft-program-record.h"

#include <stdatomic.h>

/* What was running when an event was written. */
typedef enum
{
  WEFT_CONTEXT_UNKNOWN,
  WEFT_CONTEXT_TASK,
  WEFT_CONTEXT_SOFTIRQ,
  WEFT_CONTEXT_IRQ,
} WeftContext;

typedef enum
{
  WEFT_RECORD_OTHER,
  WEFT_RECORD_SWITCH,
  WEFT_RECORD_PERF_SWITCH, /* one half of a switch, as perf records it without tracefs */
  WEFT_RECORD_TASK_STATE,  /* a thread's state, from a kernel other than Linux */
  WEFT_RECORD_WAKING,
  WEFT_RECORD_WAKEUP,
  WEFT_RECORD_WAKEUP_NEW,
  WEFT_RECORD_SIGNAL, /* a wake-up through one of the kernel's primitives */
  WEFT_RECORD_MIGRATE,
  WEFT_RECORD_NEW_TASK,
  WEFT_RECORD_FORK,
  WEFT_RECORD_RENAME,
  WEFT_RECORD_EXEC,
  WEFT_RECORD_EXIT,
  WEFT_RECORD_FREE,
  WEFT_RECORD_IRQ_ENTRY,
  WEFT_RECORD_IRQ_EXIT,
  WEFT_RECORD_VECTOR_ENTRY,
  WEFT_RECORD_VECTOR_EXIT,
  WEFT_RECORD_SOFTIRQ_ENTRY,
  WEFT_RECORD_SOFTIRQ_EXIT,
  WEFT_RECORD_TIMER_ENTRY,
  WEFT_RECORD_TIMER_EXIT,
  WEFT_RECORD_BLOCKED_REASON,
  WEFT_RECORD_FREQUENCY,
  WEFT_RECORD_IDLE,
  WEFT_RECORD_WORK_START,
  WEFT_RECORD_WORK_END,
  WEFT_RECORD_FUNCTION_ENTRY,
  WEFT_RECORD_FUNCTION_EXIT,
  WEFT_RECORD_FUNCTION_LEAF, /* both in one line of text, at the time of the entry */
  WEFT_RECORD_STACK,
  WEFT_RECORD_MARK, /* text from a program or from trace_printk() */
  /* From here on, records tell nothing about scheduling, and need no CPU. */
  WEFT_RECORD_SAMPLE, /* a profiler's; its type is named after what was counted */
  WEFT_RECORD_PROGRAM,
  WEFT_RECORD_GPU,
  WEFT_N_RECORD_KINDS,
} WeftRecordKind;

static inline gboolean
weft_record_kind_is_wakeup (WeftRecordKind kind)
{
  return kind >= WEFT_RECORD_WAKING && kind <= WEFT_RECORD_WAKEUP_NEW;
}

static inline gboolean
weft_record_kind_is_function (WeftRecordKind kind)
{
  return kind >= WEFT_RECORD_FUNCTION_ENTRY && kind <= WEFT_RECORD_FUNCTION_LEAF;
}

/* An event type during one load. The format creates and owns it; the decoders number it. */
typedef struct
{
  const char *name;
  _Atomic guint number; /* its index in the trace plus 1, or 0 before its first event */
  /* Its events are written in more than one way, such as by the kernel and as a program's marks.
   * Otherwise they are uniform, and what one declares of its fields holds for all. */
  _Atomic gboolean is_mixed;
} WeftRecordType;

#define WEFT_LOST_UNCOUNTED G_MAXUINT32

/* `more` is 0 if they were not counted. */
static inline guint32
weft_add_lost (guint32 lost, guint64 more)
{
  return more > 0 && more < WEFT_LOST_UNCOUNTED - lost ? lost + (guint32) more
                                                       : WEFT_LOST_UNCOUNTED;
}

/* For `has_frames`: the list lives as long as the reader, and records with the same stack point to
 * the same list. It is then parsed only once. */
#define WEFT_FRAMES_ARE_SHARED 2

/* A number that is missing is WEFT_UNKNOWN; a text that is missing has no data. */
typedef struct
{
  gint64 time;
  guint64 place; /* where the format finds the event again */
  WeftRecordType *type;
  WeftText comm;     /* the writer's name as the recorder last knew it */
  gint32 tid;        /* the writer: 0 for idle, negative if unknown */
  gint32 pid;        /* its process: 0 or less if unknown */
  guint32 lost;      /* events lost on this CPU just before this one */
  guint32 line;      /* only with WEFT_TRAIT_NUMBERED_LINES */
  guint16 cpu;       /* may be WEFT_NO_CPU for stacks, functions, perf's tasks, samples and later */
  guint8 kind;       /* WeftRecordKind: which fields are filled */
  guint8 has_frames; /* `frames` is set */
  guint8 context;    /* WeftContext */
  guint8 instance;   /* the buffer that held it; 0 is the main one */

  union
  {
    struct
    {
      gint64 prev_pid, prev_prio, next_pid, next_prio;
      WeftText prev_comm, next_comm, prev_state;
    } sched_switch;
    struct
    {
      WeftText direction; /* "IN", "OUT" or "OUT preempt" */
      gint64 other_pid, other_tid;
      WeftText prev_state; /* only where a sched_switch of the same thread came just before */
    } perf_switch;
    /* Wake-ups, migration, birth, renaming, exec and exit: all are about one thread. */
    struct
    {
      gint64 pid, cpu;
      WeftText comm;
      union
      {
        gint64 clone_flags;
        gint64 orig_cpu;
        gint64 old_pid;
        gint64 state;
      };
      union
      {
        gint64 process;
        gint64 priority;
      };

      /* A signal's */
      const char *primitive;
      guint64 address;
    } task;
    struct
    {
      gint64 number;
      WeftText name;
    } irq;
    struct
    {
      gint64 pid, io_wait;
      WeftText caller;
    } blocked;
    struct
    {
      gint64 state, cpu;
    } power;
    struct
    {
      gint64 period; /* how much of the event the sample stands for: cycles, or ns of a clock */
    } sample;
    struct
    {
      WeftText name;
      gint64 address, depth;
      WeftText arguments;               /* not of an exit */
      gint64 calltime, rettime, retval; /* not of an entry; the times are on a clock of their own */
    } function;
    /* A mark, or a work item's function */
    struct
    {
      WeftText text;
    } mark;

    WeftProgramRecord program;
    WeftGpuRecord gpu;
  };
  WeftText frames; /* a list, as weft-stack.h describes it */
} WeftRecord;

/* The kernel's room for a thread's name. */
#define WEFT_COMM_SIZE 16
#define WEFT_MAX_INSTANCES 64
#define WEFT_MAX_RECORD_FIELDS 7
#define WEFT_MAX_RECORD_NUMBERS 5
#define WEFT_MAX_RECORD_COMMS 2

typedef enum
{
  WEFT_FIELD_NUMBER,
  WEFT_FIELD_TEXT,
  WEFT_FIELD_COMM,       /* text: a thread's name, which ends early if it has a NUL */
  WEFT_FIELD_TASK_STATE, /* text: the letters that the kernel prints for the number */
} WeftFieldType;

/* A field of the kernel's event, and where a record holds it. */
typedef struct
{
  const char *name;
  WeftFieldType type;
  guint offset;
  gboolean optional; /* some kernels lack it, and that is no problem */
} WeftRecordField;

WeftRecordKind weft_record_kind_for_event (const char *name);
/* Ends with a field that has no name. */
const WeftRecordField *weft_record_kind_get_fields (WeftRecordKind kind);
const WeftRecordField *weft_record_kind_find_field (WeftRecordKind kind, WeftText name);

static inline gint64 *
weft_record_number (WeftRecord *self, guint offset)
{
  return G_STRUCT_MEMBER_P (self, offset);
}

static inline WeftText *
weft_record_text (WeftRecord *self, guint offset)
{
  return G_STRUCT_MEMBER_P (self, offset);
}

/* Marks every field of the record's kind as missing. */
void weft_record_clear_fields (WeftRecord *self);
/* Sets the field of that name, if the record's kind has one. A text is copied into `texts`. */
void weft_record_bind_field (WeftRecord *self, const WeftField *field, GStringChunk *texts);

/* Whether it has every field that its kind needs. */
gboolean weft_record_is_complete (WeftRecord *self);
/* A copy of a kernel's record is one block, which holds its texts too. */
gsize weft_record_measure (const WeftRecord *self);
WeftRecord *weft_record_copy_into (const WeftRecord *self, gpointer block);

const char *weft_context_get_name (WeftContext context);
