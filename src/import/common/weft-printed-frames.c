/* SPDX-License-Identifier: MIT */

#include "import/common/weft-printed-frames.h"

#include "base/weft-symbol.h"

static WeftText
drop_offset (WeftText symbol)
{
  const char *offset = weft_text_find (symbol, "+0x");

  return offset != NULL ? weft_text_between (symbol.data, offset) : symbol;
}

/* Where the parentheses that `text` ends with begin, or NULL. */
static const char *
find_last_group (WeftText text)
{
  guint depth = 0;

  if (!weft_text_has_suffix (text, ")"))
    return NULL;
  for (const char *p = weft_text_end (text); p > text.data;)
    if (*--p == ')')
      depth++;
    else if (*p == '(' && --depth == 0)
      return p;
  return NULL;
}

void
weft_list_printed_symbol (GString *list, WeftStackKind kind, WeftText symbol, WeftText module)
{
  WeftText name = drop_offset (symbol);
  const char *end = weft_text_end (name);
  g_autofree char *bare = NULL;

  /* Most names are those of C functions, which need no copy. */
  if (weft_text_has_prefix (name, "_Z") || weft_text_has_prefix (name, "_R")
      || weft_scan_bytes (name.data, end, FALSE, '(', '@', '@') < end)
    bare = weft_dup_bare_symbol (name);
  weft_frame_list_add (list, kind, bare != NULL ? weft_text_of (bare) : name, module);
}

/* "schedule+0x10/0x80 [module]", or from trace-cmd "schedule (ffffffff81001000)". */
static void
list_ftrace_frame (GString *list, WeftText line, WeftStackKind kind)
{
  WeftText name = drop_offset (weft_text_split (&line, ' '));
  WeftText module = weft_text_take (&line, "[") ? weft_text_split (&line, ']') : (WeftText){ 0 };

  if (name.length > 0)
    weft_frame_list_add (list, kind, name, module);
}

/* Takes "(/usr/bin/loom)" off the end. It may hold "(deleted)", and with `-F +dsoff` an offset. */
static WeftText
take_module (WeftText *line)
{
  const char *group = find_last_group (*line);
  WeftText module;

  if (group == NULL || (group > line->data && group[-1] != ' '))
    return (WeftText){ 0 };
  module = drop_offset (weft_text_between (group + 1, weft_text_end (*line) - 1));
  *line = weft_text_trim_end (weft_text_between (line->data, group));
  if (weft_text_has_suffix (module, " (deleted)"))
    module.length -= strlen (" (deleted)");
  return weft_text_is (module, "[unknown]") || weft_text_is (module, "inlined") ? (WeftText){ 0 }
                                                                                : module;
}

/* "ffffffff81001000 spin+0x10 (vmlinux)". A name may hold spaces, and so may its file. */
static void
list_perf_frame (GString *list, WeftText line)
{
  WeftText digits = weft_text_split (&line, ' ');
  WeftText module = take_module (&line);
  WeftStackKind kind =
      (digits.length == 16 && digits.data[0] == 'f') || weft_text_has_prefix (module, "[kernel")
              || weft_text_has_suffix (module, ".ko") || weft_text_find (module, "vmlinux") != NULL
          ? WEFT_STACK_KERNEL
          : WEFT_STACK_USER;
  gint64 address;

  if (weft_scan_hex (digits.data, weft_text_end (digits), &address) != weft_text_end (digits))
    return;
  if (line.length > 0 && !weft_text_is (line, "[unknown]"))
    weft_list_printed_symbol (list, kind, line, module);
  else
    weft_frame_list_add_address (list, kind, (guint64) address, module);
}

void
weft_list_printed_frame (GString *list, WeftText line, const WeftRecord *record)
{
  line = weft_text_trim (line);
  /* Old Mac text is parted at carriage returns, and may still have a line feed. */
  line = weft_text_split (&line, '\n');
  if (weft_text_take (&line, "=>"))
    list_ftrace_frame (list, weft_text_trim (line),
                       g_str_equal (record->type->name, "user_stack") ? WEFT_STACK_USER
                                                                      : WEFT_STACK_KERNEL);
  else
    list_perf_frame (list, line);
}

void
weft_print_stack (GString *out, WeftText list)
{
  if (out == NULL || list.length == 0)
    return;

  g_string_append (out,
                   *list.data == '0' + WEFT_STACK_KERNEL ? "<stack trace>" : "<user stack trace>");
  while (list.length > 0)
    {
      WeftText module = weft_text_after (weft_text_split (&list, '\n'), 1);
      WeftText name = weft_text_split (&module, '\t');

      g_string_append_len (g_string_append (out, "\n => "), name.data, (gssize) name.length);
      if (module.length > 0)
        g_string_append_printf (out, " [%.*s]", (int) module.length, module.data);
    }
}
