/* SPDX-License-Identifier: MIT */

/* One record of a DTrace log: a time, a kind and fields, parted by tabs. A parsed line points into
 * the text. Any thread may call these. */

#pragma once

#include "model/weft-record.h"

#define WEFT_DTRACE_MAX_FIELDS 10

typedef enum
{
  WEFT_DTRACE_OFF,
  WEFT_DTRACE_WAKEUP,
  WEFT_DTRACE_ENTRY,
  WEFT_DTRACE_RETURN,
  WEFT_DTRACE_ARGUMENT,
  WEFT_DTRACE_ARGUMENTS,
  WEFT_DTRACE_INSTANT,
  WEFT_DTRACE_INTERRUPT,
  WEFT_DTRACE_INTERRUPT_RETURN,
  WEFT_DTRACE_FILE,
  WEFT_DTRACE_STACK,
  WEFT_DTRACE_SAMPLE,
  WEFT_DTRACE_FLIP,
  WEFT_DTRACE_GPU,
} WeftDtraceRole;

/* Indented lines follow these, one for each frame. */
static inline gboolean
weft_dtrace_role_has_frames (WeftDtraceRole role)
{
  return role == WEFT_DTRACE_STACK || role == WEFT_DTRACE_SAMPLE;
}

/* One way in which a kind of record is written. */
typedef struct
{
  WeftText kind; /* terminated */
  /* A field that starts with "#" is hexadecimal. The last may start with "*", for all the rest. */
  const char *fields[WEFT_DTRACE_MAX_FIELDS];
  WeftDtraceRole role;
  WeftGpuRole gpu_role;
} WeftDtraceLayout;

extern const WeftDtraceLayout weft_dtrace_layouts[];
extern const guint weft_dtrace_n_layouts;

typedef struct
{
  const WeftDtraceLayout *layout;
  WeftText texts[WEFT_DTRACE_MAX_FIELDS];
  guint64 numbers[WEFT_DTRACE_MAX_FIELDS];
} WeftDtraceLine;

typedef enum
{
  WEFT_DTRACE_LINE_READ,
  WEFT_DTRACE_LINE_BAD,
  WEFT_DTRACE_LINE_UNKNOWN,
} WeftDtraceVerdict;

WeftDtraceVerdict weft_dtrace_line_parse (WeftText text, WeftDtraceLine *line);

/* The same in two steps. The first gives WEFT_UNKNOWN if the line starts with no time. */
gint64 weft_dtrace_take_time (WeftText *rest);
WeftDtraceVerdict weft_dtrace_line_parse_rest (WeftText rest, WeftDtraceLine *line);

/* 0 if the layout has no such field. */
guint64 weft_dtrace_line_get_number (const WeftDtraceLine *self, const char *field);

const char *weft_dtrace_get_primitive (guint64 number);

/* Appends the function's name in a line of a stack. */
void weft_dtrace_append_frame (GString *out, WeftText line);

/* Appends a sample's lines to a list, as weft-stack.h describes it. The kernel's frames come first,
 * then the line "user:", then the program's. */
void weft_dtrace_list_sampled_frames (GString *list, WeftText lines);

/* Takes the next line off `rest`, without its end. */
static inline WeftText
weft_dtrace_take_line (WeftText *rest)
{
  WeftText line = weft_text_split (rest, '\n');

  line.length -= weft_text_has_suffix (line, "\r");
  return line;
}
