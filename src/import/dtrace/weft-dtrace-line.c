/* SPDX-License-Identifier: MIT */

#include "import/dtrace/weft-dtrace-line.h"

#include "base/weft-time.h"
#include "import/common/weft-printed-frames.h"

#define IDS "#pid", "#tid"
#define JOB "#ring", "#channel", "#stamp"
#define HOOK(name, role, ...)                                                                      \
  {                                                                                                \
    WEFT_TEXT_INIT ("dtHook" name), { IDS, __VA_ARGS__ }, WEFT_DTRACE_GPU, WEFT_GPU_##role         \
  }

/* The layouts of one kind follow one another. A driver's age shows in how many values it has. */
const WeftDtraceLayout weft_dtrace_layouts[] = {
  { WEFT_TEXT_INIT ("off"),
    { "#cpu", "#old_tid", "#old_priority", "old_name", "#new_tid", "#new_priority", "new_name" },
    WEFT_DTRACE_OFF },
  { WEFT_TEXT_INIT ("e"), { IDS, "domain", "name", "*extras" }, WEFT_DTRACE_ENTRY },
  { WEFT_TEXT_INIT ("r"), { IDS, "domain", "name" }, WEFT_DTRACE_RETURN },
  { WEFT_TEXT_INIT ("wkp"),
    { IDS, "name", "#cpu", "woken_name", "#woken_pid", "#woken_tid", "#primitive", "#address" },
    WEFT_DTRACE_WAKEUP },
  { WEFT_TEXT_INIT ("arg"), { IDS, "key", "*value" }, WEFT_DTRACE_ARGUMENT },
  { WEFT_TEXT_INIT ("args"), { IDS, "*values" }, WEFT_DTRACE_ARGUMENTS },
  { WEFT_TEXT_INIT ("m"), { IDS, "domain", "name", "*extras" }, WEFT_DTRACE_INSTANT },
  { WEFT_TEXT_INIT ("ie"), { IDS, "name", "#cpu", "module", "function" }, WEFT_DTRACE_INTERRUPT },
  { WEFT_TEXT_INIT ("ir"),
    { IDS, "name", "#cpu", "module", "function" },
    WEFT_DTRACE_INTERRUPT_RETURN },
  { WEFT_TEXT_INIT ("io"), { IDS, "operation", "path" }, WEFT_DTRACE_FILE },
  { WEFT_TEXT_INIT ("ustack"), { IDS }, WEFT_DTRACE_STACK },
  { WEFT_TEXT_INIT ("kstack"), { IDS }, WEFT_DTRACE_STACK },
  { WEFT_TEXT_INIT ("jstack"), { IDS }, WEFT_DTRACE_STACK },
  { WEFT_TEXT_INIT ("cpu-clock"), { IDS, "name", "#cpu", "#period" }, WEFT_DTRACE_SAMPLE },
  HOOK ("PrepareQueueKMD", PREPARE, "#context", "#type", JOB),
  HOOK ("PrepareQueueKMD", PREPARE, "#context", "#stamp", "#type"),
  HOOK ("SubmitQueueKMD", QUEUE, "#context", "#type", JOB, "#submission", "#calls"),
  HOOK ("SubmitQueueKMD", QUEUE, "#context", "#stamp", "#type", "#submission", "#calls"),
  HOOK ("SubmitToRing", STAGE, "#context", JOB),
  HOOK ("SubmitToRing", STAGE, "#context", "#stamp", "#ring"),
  HOOK ("SubmitBatchBuffer", STAGE, "#context", JOB),
  HOOK ("SubmitBatchBuffer", STAGE, "#context", "#stamp", "#ring"),
  HOOK ("WriteStamp", QUEUE, "#context", JOB),
  HOOK ("SubmitExecList", STAGE, "#context", JOB),
  HOOK ("CompleteExecute", COMPLETE, JOB),
  HOOK ("CompleteExecute", COMPLETE, "#ring", "#stamp"),
  HOOK ("RemoveQueueKMD", COMPLETE, JOB),
  HOOK ("RemoveQueueKMD", COMPLETE, "#ring", "#stamp"),
  HOOK ("CompleteExecList", COMPLETE, "#context", JOB, "#run_time"),
  HOOK ("BeginExecOnGPU", BEGIN_EXECUTION, "#gpu_time", "#context", JOB),
  HOOK ("EndExecOnGPU", END_EXECUTION, "#gpu_time", "#context", JOB),
  HOOK ("SwCtxCreation", CONTEXT, "#context", "#type"),
  HOOK ("SwCtxDestroy", CONTEXT, "#context", "#type"),
  { WEFT_TEXT_INIT ("dtHookDidFlip"), { IDS, "*values" }, WEFT_DTRACE_FLIP },
};

const guint weft_dtrace_n_layouts = G_N_ELEMENTS (weft_dtrace_layouts);

/* One more than each digit's value, and 0 for what is no digit. */
static const guint8 hex_digits[256] = {
  ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
  12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16,
};

/* Splits `rest` at `stop`, which is a tab or its end. After the end there is no text at all, which
 * an empty field is not. */
static inline WeftText
take_until (WeftText *rest, const char *stop)
{
  WeftText field = weft_text_between (rest->data, stop);

  *rest = field.length < rest->length ? weft_text_after (*rest, field.length + 1) : (WeftText){ 0 };
  return field;
}

static inline WeftText
take_field (WeftText *rest)
{
  const char *tab;

  if (rest->data == NULL)
    return *rest;
  tab = memchr (rest->data, '\t', rest->length);
  return take_until (rest, tab != NULL ? tab : weft_text_end (*rest));
}

/* No text unless the whole field is a number. Most of a log is these, so they are read in one go.
 */
static inline WeftText
take_hex (WeftText *rest, guint64 *number)
{
  guint64 value = 0;
  gsize n = 0;

  for (guint digit; n < rest->length && (digit = hex_digits[(guchar) rest->data[n]]) != 0; n++)
    value = (value << 4) + digit - 1;
  *number = value;
  return n == 0 || n > 16 || (n < rest->length && rest->data[n] != '\t')
             ? (WeftText){ 0 }
             : take_until (rest, rest->data + n);
}

gint64
weft_dtrace_take_time (WeftText *rest)
{
  guint64 time;

  return take_hex (rest, &time).data != NULL && rest->data != NULL && time < WEFT_TIME_MAX
             ? (gint64) time
             : WEFT_UNKNOWN;
}

static gboolean
has_needed_rest (const WeftDtraceLine *line)
{
  WeftDtraceRole role = line->layout->role;

  if (role == WEFT_DTRACE_FILE)
    return weft_text_is (line->texts[2], "open") || weft_text_is (line->texts[2], "close");
  return role == WEFT_DTRACE_ARGUMENT
             ? line->texts[3].data != NULL
             : role != WEFT_DTRACE_ARGUMENTS || line->texts[2].data != NULL;
}

static gboolean
match (WeftText rest, WeftDtraceLine *line)
{
  const char *const *fields = line->layout->fields;

  if (weft_dtrace_role_has_frames (line->layout->role))
    {
      rest = weft_text_trim_end (rest);
      rest.length -= weft_text_has_suffix (rest, ":");
    }

  for (guint i = 0; fields[i] != NULL; i++)
    {
      if (fields[i][0] == '*')
        {
          line->texts[i] = rest;
          return has_needed_rest (line);
        }
      line->texts[i] =
          fields[i][0] == '#' ? take_hex (&rest, &line->numbers[i]) : take_field (&rest);
      if (line->texts[i].data == NULL)
        return FALSE;
    }
  return rest.data == NULL && has_needed_rest (line);
}

WeftDtraceVerdict
weft_dtrace_line_parse_rest (WeftText rest, WeftDtraceLine *line)
{
  WeftDtraceVerdict verdict = WEFT_DTRACE_LINE_UNKNOWN;
  WeftText kind = take_field (&rest);

  for (const WeftDtraceLayout *layout = weft_dtrace_layouts;
       layout < weft_dtrace_layouts + G_N_ELEMENTS (weft_dtrace_layouts); layout++)
    if (weft_text_equal (kind, layout->kind))
      {
        line->layout = layout;
        if (match (rest, line))
          return WEFT_DTRACE_LINE_READ;
        verdict = WEFT_DTRACE_LINE_BAD;
      }

  take_field (&rest);
  return rest.data != NULL ? verdict : WEFT_DTRACE_LINE_BAD;
}

WeftDtraceVerdict
weft_dtrace_line_parse (WeftText text, WeftDtraceLine *line)
{
  return weft_dtrace_take_time (&text) != WEFT_UNKNOWN ? weft_dtrace_line_parse_rest (text, line)
                                                       : WEFT_DTRACE_LINE_BAD;
}

guint64
weft_dtrace_line_get_number (const WeftDtraceLine *self, const char *field)
{
  for (guint i = 0; self->layout->fields[i] != NULL; i++)
    if (self->layout->fields[i][1] == field[0] && strcmp (self->layout->fields[i] + 1, field) == 0)
      return self->numbers[i];
  return 0;
}

const char *
weft_dtrace_get_primitive (guint64 number)
{
  static const char *const names[] = { "NONE", "MUTEX", "RWLOCK",  "CV",
                                       "SEMA", "USER",  "USER_PI", "SHUTTLE" };

  return number < G_N_ELEMENTS (names) ? names[number] : "UNKNOWN";
}

/* A very long frame is broken by a vertical tab, and goes on after it. */
void
weft_dtrace_append_frame (GString *out, WeftText line)
{
  for (gsize i = 0; i < line.length; i++)
    if (line.data[i] == '\v')
      g_string_append (out, "...");
    else
      g_string_append_c (out, line.data[i]);
}

/* "module`symbol+0x10", "module`0x4a10" or "0x4a10" */
void
weft_dtrace_list_sampled_frames (GString *list, WeftText lines)
{
  g_autoptr (GString) frame = g_string_new (NULL);
  WeftStackKind kind = WEFT_STACK_KERNEL;

  while (lines.length > 0)
    {
      WeftText symbol, module = { 0 };
      gint64 address;

      weft_dtrace_append_frame (g_string_truncate (frame, 0), weft_text_split (&lines, '\n'));
      symbol = weft_text_of_string (frame);
      if (weft_text_find (symbol, "`") != NULL)
        module = weft_text_split (&symbol, '`');

      if (module.data == NULL && weft_text_is (symbol, "user:"))
        kind = WEFT_STACK_USER;
      else if (weft_text_has_prefix (symbol, "0x")
               && weft_scan_number (symbol.data, weft_text_end (symbol), &address)
                      == weft_text_end (symbol))
        weft_frame_list_add_address (list, kind, (guint64) address, module);
      else if (symbol.length > 0)
        weft_list_printed_symbol (list, kind, symbol, module);
    }
}
