/* SPDX-License-Identifier: MIT */

/* A kernel's events, as fields and as ftrace prints them, in the order of their times.
 *
 * For the thread that runs the export. The caller frees what "new" returns, before the output
 * and its trace. */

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
  gboolean is_stack; /* only a stack's text may have line breaks */
  guint32 lost;      /* on its CPU, just before it */
} WeftKernelLine;

typedef struct _WeftKernelLines WeftKernelLines;

struct _WeftKernelLines
{
  /* FALSE at the end or, with `error` set, on failure. */
  gboolean (*next) (WeftKernelLines *self, WeftKernelLine *line, GError **error);
  void (*free) (WeftKernelLines *self);
  /* By CPU, the events lost since its last line; may be NULL. After the last line, the losses
   * that no line reported. */
  guint32 *lost;
};

/* The recorded events, read again from the trace's file. */
WeftKernelLines *weft_recorded_lines_new (const WeftOutput *out, WeftRange range);

/* Events generated from the trace's scheduling history. `for_chrome` makes them acceptable to
 * strict readers. */
WeftKernelLines *weft_rebuilt_lines_new (const WeftOutput *out, gboolean for_chrome);

/* "S": the letter for the state in which a thread left its CPU at `time`. NULL if it is unknown. */
const char *weft_get_prev_state_letter (const WeftTrace *trace, WeftThreadId thread, gint64 time);

/* The recorded events, or generated ones if the kernel is not Linux. */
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
