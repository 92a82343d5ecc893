/* SPDX-License-Identifier: MIT */

/* Records of a program's own instrumentation, as in Chrome's JSON and Perfetto's track events. */

#pragma once

#include "base/weft-number.h"

typedef enum
{
  /* On the writer's stack of calls */
  WEFT_PHASE_BEGIN,
  WEFT_PHASE_END,
  WEFT_PHASE_RETURN,    /* ends the innermost call of that name and category, and all within it */
  WEFT_PHASE_ARGUMENTS, /* for the innermost call */

  /* On a track whose slices may overlap. An id pairs the two, and slices of one id nest. */
  WEFT_PHASE_OPEN,
  WEFT_PHASE_CLOSE,

  WEFT_PHASE_COMPLETE, /* on either */
  WEFT_PHASE_INSTANT,
  WEFT_PHASE_COUNTER,
  WEFT_PHASE_FRAME, /* a slice since the last record like it */
  WEFT_PHASE_VSYNC,

  WEFT_PHASE_FLOW_START,
  WEFT_PHASE_FLOW_STEP, /* starts the flow if nothing has */
  WEFT_PHASE_FLOW_END,
  WEFT_PHASE_FLOW_BRANCH, /* ends a flow, but keeps its source for further branches */
  WEFT_PHASE_NONE,        /* only an event */
  WEFT_N_PHASES,
} WeftPhase;

/* Which slice an end of a flow lies on. */
typedef enum
{
  WEFT_BIND_ENCLOSING, /* the writer's innermost call */
  WEFT_BIND_NEXT,      /* the writer's next call */
  WEFT_BIND_LAST,      /* that of the record before */
} WeftFlowBinding;

/* For formats whose ids are not the kernel's: they may be missing, 0, or alike in two processes.
 * The format makes these, and the decoders number them, from 1. */
typedef struct
{
  gint64 pid;       /* may be WEFT_UNKNOWN */
  const char *name; /* may be NULL */
  guint number;
} WeftRecordProcess;

typedef struct
{
  WeftRecordProcess *process; /* may be NULL */
  gboolean is_thread;         /* and not only its process */
  gint64 tid;
  const char *name;
  guint number;
} WeftRecordWriter;

typedef struct
{
  WeftRecordWriter *writer; /* NULL where the record's tid and pid tell */
  WeftText name;
  WeftText args;        /* a JSON object */
  const char *category; /* may be NULL */
  const char *track;    /* NULL to name the track for its slices */
  guint64 id;
  union
  {
    gint64 end;
    gint64 whole;
    double real;
  };
  guint8 phase;
  guint8 lane_kind;
  guint8 owner_type;
  guint8 binding;
  guint8 is_real;
  guint8 is_extra; /* it belongs to the event before, and is no event itself */
  guint16 owner_cpu;
} WeftProgramRecord;

static inline void
weft_program_record_set_value (WeftProgramRecord *self, WeftNumber value)
{
  self->is_real = value.type != WEFT_NUMBER_WHOLE;
  if (self->is_real)
    self->real = value.type == WEFT_NUMBER_REAL ? value.real : __builtin_nan ("");
  else
    self->whole = value.whole;
}

typedef enum
{
  WEFT_GPU_PREPARE,
  WEFT_GPU_QUEUE,
  WEFT_GPU_STAGE, /* any other */
  WEFT_GPU_COMPLETE,
  WEFT_GPU_BEGIN_EXECUTION,
  WEFT_GPU_END_EXECUTION,
  WEFT_GPU_CONTEXT,
} WeftGpuRole;

typedef struct
{
  guint64 context, type, ring, channel, stamp, inner_time;
  gboolean has_type;
  WeftGpuRole role;
} WeftGpuRecord;
