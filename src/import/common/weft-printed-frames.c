/* SPDX-License-Identifier: MIT */

#include "import/common/weft-printed-frames.h"

#include "model/weft-stack.h"

static WeftText
drop_offset (WeftText symbol)
{
  const char *offset = weft_text_find (symbol, "+0x");

  return offset != NULL ? weft_text_between (symbol.data, offset) : symbol;
}

/* "schedule+0x10/0x80", or from trace-cmd "schedule (ffffffff81001000)". */
static WeftText
parse_ftrace_frame (WeftText line)
{
  line = weft_text_trim (line);
  return drop_offset (weft_text_split (&line, ' '));
}

/* "ffffffff81001000 spin+0x10 (vmlinux)". A name may hold spaces, and so may its file. */
static WeftText
parse_perf_frame (WeftText line, WeftStackKind *kind)
{
  WeftText address = weft_text_split (&line, ' ');
  const char *file = weft_text_find (line, " (");

  *kind = (address.length == 16 && address.data[0] == 'f')
                  || weft_text_find (line, "([kernel") != NULL
                  || weft_text_find (line, "vmlinux") != NULL
              ? WEFT_STACK_KERNEL
              : WEFT_STACK_USER;
  if (weft_text_find (line, "+0x") != NULL)
    return drop_offset (line);
  return file != NULL ? weft_text_between (line.data, file) : line;
}

void
weft_list_printed_frame (GString *list, WeftText line, const WeftRecord *record)
{
  WeftStackKind kind =
      g_str_equal (record->type->name, "user_stack") ? WEFT_STACK_USER : WEFT_STACK_KERNEL;
  WeftText name;

  line = weft_text_trim (line);
  name = weft_text_take (&line, "=>") ? parse_ftrace_frame (line) : parse_perf_frame (line, &kind);
  /* Old Mac text is parted at carriage returns, and may still have a line feed. */
  name = weft_text_split (&name, '\n');
  if (name.length > 0)
    g_string_append_c (g_string_append_len (weft_frame_list_begin_frame (list, kind), name.data,
                                            (gssize) name.length),
                       '\n');
}
