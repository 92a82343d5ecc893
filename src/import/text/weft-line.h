/* SPDX-License-Identifier: MIT */

/* One line of ftrace text: an event, or one of the other things that recorders print. Returned
 * texts point into the line. Any thread may call these. */

#pragma once

#include "import/text/weft-funcgraph-line.h"
#include "import/weft-batch.h"

gboolean weft_event_line_parse (WeftText text, WeftEventLine *line);

/* The line without what the kernel's log puts in front: a time, a level, or syslog's columns. */
WeftText weft_line_skip_log_prefix (WeftText text);

/* A mark without a newline is followed by the next event on the same line. Cuts that event off and
 * returns where it starts, or NULL if there is none. */
const char *weft_mark_cut_glued_event (WeftText *payload);

typedef enum
{
  WEFT_LINE_JUNK,
  WEFT_LINE_OUT_OF_RANGE, /* an event whose time or tid is too large */
  WEFT_LINE_BLANK,
  WEFT_LINE_REMARK, /* a comment, or a recorder's status message */
  WEFT_LINE_HEADER, /* begins the trace, and may give `n_cpus`, overwritten `events` and `file` */
  WEFT_LINE_LOSS,   /* gives `cpu`, and `events` if they were counted */
  WEFT_LINE_CPU_START,  /* the first event of `cpu` in a wrapped buffer follows */
  WEFT_LINE_FRAME,      /* of the stack of the event above */
  WEFT_LINE_TASK,       /* gives `task` */
  WEFT_LINE_HANDOVER,   /* gives `handover` */
  WEFT_LINE_PARTIAL,    /* WEFT_PARTIAL_NOTE */
  WEFT_LINE_JSON_BLOCK, /* WEFT_JSON_NOTE */
} WeftLineKind;

typedef struct
{
  WeftLineKind kind;
  gint64 cpu;
  gint64 n_cpus;
  gint64 events;
  WeftListedThread task;
  WeftFuncgraphHandover handover;
  WeftText file; /* one of several that trace-cmd merged */

} WeftOtherLine;

/* For a line that is no event. Numbers that it does not give are 0. */
WeftOtherLine weft_other_line_parse (WeftText text);

/* The context that a frame of perf's shows its event to be in, or unknown. */
WeftContext weft_frame_line_get_context (WeftText text);

/* Takes the next line off `rest`, without trailing whitespace. `newline` is LF, or CR in old Mac
 * text. */
static inline WeftText
weft_line_take (WeftText *rest, char newline)
{
  const char *end = memchr (rest->data, newline, rest->length);
  WeftText line = end != NULL ? weft_text_between (rest->data, end) : *rest;

  *rest = weft_text_after (*rest, line.length + (end != NULL));
  line = weft_text_trim_end (line);
  /* An old systrace page holds its lines in a JavaScript string. */
  if (weft_text_has_suffix (line, "\\n\\"))
    line.length -= strlen ("\\n\\");
  return line;
}
