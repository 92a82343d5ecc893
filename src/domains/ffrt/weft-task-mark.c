/* SPDX-License-Identifier: MIT */

#include "domains/ffrt/weft-task-mark.h"

#include "model/weft-task.h"

#include <glib/gi18n.h>

static const WeftBlockReason reasons[] = {
  { "dep", WEFT_REASON_DEPENDENCY, N_ ("a dependency"), .awaits_finish = TRUE },
  { "chd", "wait_child", N_ ("its children"), .awaits_finish = TRUE },
  { "dat", "wait_data", N_ ("another task’s data"), .awaits_finish = TRUE },
  { "fd", "wait_fd", N_ ("a file descriptor"), .is_external = TRUE },
  { "mtx", "mutex", N_ ("a mutex") },
  { "smx", "shared_mutex", N_ ("a shared mutex") },
  { "slp", WEFT_REASON_SLEEP, N_ ("a timer"), .is_external = TRUE },
  { "yld", "yield", N_ ("its next turn") },
  { "cnd", "cond_wait", N_ ("a condition") },
  { "cnt", "cond_timedwait", N_ ("a condition, with a time limit"), .is_external = TRUE },
};

const WeftBlockReason *
weft_block_reason_find (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (reasons); i++)
    if (g_strcmp0 (name, reasons[i].name) == 0)
      return &reasons[i];
  return NULL;
}

char *
weft_ffrt_dup_block_reason (const char *name)
{
  const WeftBlockReason *reason = weft_block_reason_find (name);

  if (reason != NULL)
    return g_strdup (_ (reason->words));
  return name != NULL ? weft_dup_printable (name)
                      : g_strdup (_ ("something that was not recorded"));
}

gint32
weft_ffrt_make_up_tid (gint64 pid, gint64 gid)
{
  g_autofree char *digits = g_strdup_printf ("%" G_GINT64_FORMAT "0%" G_GINT64_FORMAT, pid, gid);
  gint64 tid = weft_text_to_number (weft_text_of (digits));

  return tid > 0 && tid <= G_MAXINT32 ? (gint32) tid : 0;
}

static WeftText
name_reason (WeftText code)
{
  for (gsize i = 0; i < G_N_ELEMENTS (reasons); i++)
    if (weft_text_is (code, reasons[i].code))
      return weft_text_of (reasons[i].name);
  return code;
}

/* Drops `opening` and the last "]", if it has both. */
static gboolean
unbracket (WeftText *text, const char *opening)
{
  if (!weft_text_has_suffix (*text, "]") || !weft_text_take (text, opening))
    return FALSE;
  text->length--;
  return TRUE;
}

/* Executor ids are pointer bits, and can pass the range of a signed number. */
static gint64
parse_gid (WeftText text)
{
  gint64 gid;

  return weft_scan_digits (text.data, weft_text_end (text), &gid) == weft_text_end (text)
             ? gid
             : WEFT_UNKNOWN;
}

static WeftFfrtMark
parse_finish (const WeftMark *mark)
{
  static const char *const names[WEFT_N_FFRT_KINDS] = { [WEFT_FFRT_SUBMIT] = "P",
                                                        [WEFT_FFRT_READY] = "R",
                                                        [WEFT_FFRT_FENCE] = "Co",
                                                        [WEFT_FFRT_BLOCK] = "B",
                                                        [WEFT_FFRT_FINISH] = "F" };

  for (WeftFfrtKind kind = 0; kind < WEFT_N_FFRT_KINDS; kind++)
    if (names[kind] != NULL && weft_text_is (mark->name, names[kind]))
      return (WeftFfrtMark){ kind, parse_gid (mark->number) };
  return (WeftFfrtMark){ 0 };
}

/* The gid is read from the end, since a label may hold "|", or in GB18030 seem to. */
static WeftFfrtMark
parse_begin (WeftText name)
{
  const char *bar = memrchr (name.data, '|', name.length);
  gint64 gid = bar != NULL ? parse_gid (weft_text_between (bar + 1, weft_text_end (name))) : 0;

  if (bar == NULL)
    return weft_text_take (&name, "P ") ? (WeftFfrtMark){ WEFT_FFRT_SUBMIT, parse_gid (name) }
                                        : (WeftFfrtMark){ 0 };

  name = weft_text_between (name.data, bar);
  if (weft_text_is (name, "FFRTex_task") || weft_text_is (name, "FFRT::[executor_task]"))
    return (WeftFfrtMark){ WEFT_FFRT_JOB, gid };
  if (unbracket (&name, "FFRT::[") || weft_text_take (&name, "FFRT"))
    return (WeftFfrtMark){ WEFT_FFRT_RUN, gid, name };
  if (unbracket (&name, "FFBK[") || weft_text_take (&name, "FFBK"))
    return (WeftFfrtMark){ WEFT_FFRT_REASON, gid, name_reason (name) };
  if (unbracket (&name, "P["))
    return (WeftFfrtMark){ WEFT_FFRT_SUBMIT, gid, name };
  if (weft_text_is (name, "submit"))
    return (WeftFfrtMark){ WEFT_FFRT_SUBMIT, gid };
  return (WeftFfrtMark){ weft_text_is (name, "FFWK") ? WEFT_FFRT_WAKE : WEFT_FFRT_NONE, gid };
}

WeftFfrtMark
weft_ffrt_mark_parse (const WeftMark *mark)
{
  WeftFfrtMark self = { 0 };

  if (weft_mark_may_be_ffrt (mark))
    self = mark->letter == 'F' ? parse_finish (mark) : parse_begin (mark->name);
  return self.gid != WEFT_UNKNOWN || self.kind == WEFT_FFRT_JOB ? self : (WeftFfrtMark){ 0 };
}
