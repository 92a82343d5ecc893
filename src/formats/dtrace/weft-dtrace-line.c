/* SPDX-License-Identifier: MIT */

#include "formats/dtrace/weft-dtrace-line.h"

#include "base/weft-time.h"

#define IDS "#pid", "#tid"
#define JOB "#ring", "#channel", "#stamp"
#define HOOK(name, role, ...)                                                                      \
  {                                                                                                \
    "dtHook" name, WEFT_DTRACE_GPU, { IDS, __VA_ARGS__ }, WEFT_GPU_##role                          \
  }

/* The layouts of one kind follow one another. A driver's age shows in how many values it has. */
const WeftDtraceLayout weft_dtrace_layouts[] = {
  { "off",
    WEFT_DTRACE_OFF,
    { "#cpu", "#old_tid", "#old_priority", "old_name", "#new_tid", "#new_priority", "new_name" } },
  { "e", WEFT_DTRACE_ENTRY, { IDS, "domain", "name", "*extras" } },
  { "r", WEFT_DTRACE_RETURN, { IDS, "domain", "name" } },
  { "wkp",
    WEFT_DTRACE_WAKEUP,
    { IDS, "name", "#cpu", "woken_name", "#woken_pid", "#woken_tid", "#primitive", "#address" } },
  { "arg", WEFT_DTRACE_ARGUMENT, { IDS, "key", "*value" } },
  { "args", WEFT_DTRACE_ARGUMENTS, { IDS, "*values" } },
  { "m", WEFT_DTRACE_INSTANT, { IDS, "domain", "name", "*extras" } },
  { "ie", WEFT_DTRACE_INTERRUPT, { IDS, "name", "#cpu", "module", "function" } },
  { "ir", WEFT_DTRACE_INTERRUPT_RETURN, { IDS, "name", "#cpu", "module", "function" } },
  { "io", WEFT_DTRACE_FILE, { IDS, "operation", "path" } },
  { "ustack", WEFT_DTRACE_STACK, { IDS } },
  { "kstack", WEFT_DTRACE_STACK, { IDS } },
  { "jstack", WEFT_DTRACE_STACK, { IDS } },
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
  { "dtHookDidFlip", WEFT_DTRACE_FLIP, { IDS, "*values" } },
};

const guint weft_dtrace_n_layouts = G_N_ELEMENTS (weft_dtrace_layouts);

/* No text once the line has ended, which an empty field is not. */
static inline WeftText
take_field (WeftText *rest)
{
  const char *p = rest->data, *end = weft_text_end (*rest);
  WeftText field;

  if (p == NULL)
    return *rest;
  while (p < end && *p != '\t')
    p++;
  field = weft_text_between (rest->data, p);
  *rest = p < end ? weft_text_between (p + 1, end) : (WeftText){ 0 };
  return field;
}

static inline gboolean
parse_hex (WeftText text, guint64 *number)
{
  return text.length > 0
         && weft_scan_hex (text.data, weft_text_end (text), (gint64 *) number)
                == weft_text_end (text);
}

gint64
weft_dtrace_line_peek_time (WeftText text)
{
  gint64 time;
  const char *after = weft_scan_hex (text.data, weft_text_end (text), &time);

  return after != NULL && after < weft_text_end (text) && *after == '\t' && time >= 0
                 && time < WEFT_TIME_MAX
             ? time
             : WEFT_UNKNOWN;
}

gboolean
weft_dtrace_line_recognize (WeftText text)
{
  guint64 unused;
  gboolean has_time = parse_hex (take_field (&text), &unused);
  WeftText kind = take_field (&text);

  return has_time && kind.length > 0 && g_ascii_isalpha (kind.data[0])
         && memchr (kind.data, ' ', kind.length) == NULL && parse_hex (take_field (&text), &unused)
         && text.data != NULL;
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

  if (line->layout->role == WEFT_DTRACE_STACK)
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
      line->texts[i] = take_field (&rest);
      if (fields[i][0] == '#' ? !parse_hex (line->texts[i], &line->numbers[i])
                              : line->texts[i].data == NULL)
        return FALSE;
    }
  return rest.data == NULL && has_needed_rest (line);
}

WeftDtraceVerdict
weft_dtrace_line_parse (WeftText text, WeftDtraceLine *line)
{
  WeftDtraceVerdict verdict = WEFT_DTRACE_LINE_UNKNOWN;
  WeftText rest = text, kind;

  if ((line->time = weft_dtrace_line_peek_time (text)) == WEFT_UNKNOWN)
    return WEFT_DTRACE_LINE_BAD;
  take_field (&rest);
  kind = take_field (&rest);

  for (line->layout = weft_dtrace_layouts;
       line->layout < weft_dtrace_layouts + weft_dtrace_n_layouts && kind.length > 0;
       line->layout++)
    if (line->layout->kind[0] == kind.data[0]
        && strncmp (line->layout->kind, kind.data, kind.length) == 0
        && weft_text_is (kind, line->layout->kind))
      {
        if (match (rest, line))
          return WEFT_DTRACE_LINE_READ;
        verdict = WEFT_DTRACE_LINE_BAD;
      }

  take_field (&rest);
  return rest.data != NULL ? verdict : WEFT_DTRACE_LINE_BAD;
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
