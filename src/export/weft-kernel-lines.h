/* SPDX-License-Identifier: MIT */

/* A kernel's events, as fields and as ftrace prints them, in the order of their times. */

#pragma once

#include "export/weft-conversion-private.h"
#include "import/common/weft-event-names.h"
#include "model/weft-field-list.h"

#define WEFT_DEFAULT_PRIORITY 120

typedef struct
{
  gint64 time;
  guint cpu;
  WeftThreadId thread;
  WeftContext context;
  const WeftNamedType *type;
  /* Both last until the next line is asked for. For Perfetto, marks and stacks have only text and
   * the rest only fields. For other formats all have text, and those that schedule have fields too.
   */
  WeftText text; /* valid UTF-8 */
  WeftFieldList *fields;
  guint64 event;     /* of a recorded line, its index */
  gboolean is_stack; /* only then are the line ends in its text meant */
  guint32 lost;      /* on its CPU, just before it */
} WeftKernelLine;

typedef struct _WeftKernelLines WeftKernelLines;

struct _WeftKernelLines
{
  /* FALSE at the end or, with `error` set, on failure. */
  gboolean (*next) (WeftKernelLines *self, WeftKernelLine *line, GError **error);
  void (*free) (WeftKernelLines *self);
  /* By CPU, what was lost since its last line; may be NULL. At the end, what no line could tell. */
  guint32 *lost;
};

/* Those that the trace has, read again from its file. */
WeftKernelLines *weft_recorded_lines_new (const WeftOutput *out, WeftRange range);

/* Those that would give the trace's scheduling. With `for_chrome`, as strict readers need them. */
WeftKernelLines *weft_rebuilt_lines_new (const WeftOutput *out, gboolean for_chrome);

/* "S": the letter for the state in which a thread left its CPU at `time`. NULL if it is unknown. */
const char *weft_spell_end_state (const WeftTrace *trace, WeftThreadId thread, gint64 time);

/* Whichever of the two says more. */
static inline WeftKernelLines *
weft_kernel_lines_new (const WeftOutput *out)
{
  return weft_trace_has_trait (out->trace, WEFT_TRAIT_FOREIGN_KERNEL)
             ? weft_rebuilt_lines_new (out, FALSE)
             : weft_recorded_lines_new (out, out->range);
}

static inline void
weft_kernel_lines_free (WeftKernelLines *self)
{
  self->free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftKernelLines, weft_kernel_lines_free)
