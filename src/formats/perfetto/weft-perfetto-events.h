/* SPDX-License-Identifier: MIT */

/* The kernel events that have messages of their own in Perfetto. One table serves both ways. */

#pragma once

#include <glib.h>

/* Every field's number is below this. */
#define WEFT_PERFETTO_MAX_FIELDS 8

typedef enum
{
  WEFT_PERFETTO_INT32,
  WEFT_PERFETTO_UINT,
  WEFT_PERFETTO_HEX,
  WEFT_PERFETTO_STRING,
  WEFT_PERFETTO_SYMBOL, /* an id into the sequence's kernel symbols, or an address */
  WEFT_PERFETTO_STATE,  /* the kernel's bits for a task's state */
} WeftPerfettoType;

typedef struct
{
  const char *name; /* as ftrace prints it; NULL if there is no field of this number */
  WeftPerfettoType type;
} WeftPerfettoField;

typedef struct
{
  guint32 number;
  const char *name;
  WeftPerfettoField fields[WEFT_PERFETTO_MAX_FIELDS]; /* by number */
} WeftPerfettoEvent;

extern const WeftPerfettoEvent weft_perfetto_events[];
extern const guint weft_perfetto_n_events;
