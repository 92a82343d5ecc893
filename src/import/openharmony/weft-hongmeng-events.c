/* SPDX-License-Identifier: MIT */

#include "import/openharmony/weft-hongmeng-events.h"

/* `events` is how their names start. */
typedef struct
{
  const char *events;
  const char *hongmeng;
  const char *usual;
} Spelling;

static const Spelling fields[] = {
  { "sched_switch", "pname", "prev_comm" },
  { "sched_switch", "prev_tid", "prev_pid" },
  { "sched_switch", "pprio", "prev_prio" },
  { "sched_switch", "pstate", "prev_state" },
  { "sched_switch", "nname", "next_comm" },
  { "sched_switch", "next_tid", "next_pid" },
  { "sched_switch", "nprio", "next_prio" },
  { "sched_wak", "pname", "comm" },
  { "sched_blocked_reason", "iowait", "io_wait" },
  { "sched_blocked_reason", "func_name", "caller" },
};

static const Spelling caller_address = { "sched_blocked_reason", "caller", "address" };

/* Calls into the kernel, and the conversions that print their results. */
static const Spelling calls[] = {
  { "sched_switch", "prev_state=%s", "prev_state=%s%s" },
  { "sched_switch", "hm_trace_tcb_state2str(REC->prev_state)",
    "REC->prev_state & 0xff ? __print_flags(REC->prev_state & 0xff, \"|\", { 0x1, \"S\" }, "
    "{ 0x2, \"D\" }, { 0x10, \"X\" }) : \"R\", REC->prev_state & 0x100 ? \"+\" : \"\"" },
  { "sched_blocked_reason", "caller=%s delay", "caller=%ps delay" },
  { "sched_blocked_reason", "hmtrace_sched_blocked_reason_of(REC->cnode_idx, REC->caller)",
    "REC->caller" },
};

/* Where it is declared and where it is used, but not in the text that is printed. */
static void
rename_field (GString *format, const Spelling *field)
{
  static const char *const surroundings[][2] = { { " ", ";" }, { " ", "[" }, { "REC->", "" } };

  for (gsize i = 0; i < G_N_ELEMENTS (surroundings); i++)
    {
      g_autofree char *from =
          g_strconcat (surroundings[i][0], field->hongmeng, surroundings[i][1], NULL);
      g_autofree char *to =
          g_strconcat (surroundings[i][0], field->usual, surroundings[i][1], NULL);

      g_string_replace (format, from, to, 1);
    }
}

char *
weft_hongmeng_dup_linux_format (WeftText format)
{
  GString *text = g_string_new_len (format.data, (gssize) format.length);

  weft_text_take (&format, "name: ");
  /* Newer kernels give a caller's name beside its address. */
  if (weft_text_has_prefix (format, caller_address.events)
      && weft_text_find (format, " func_name[") != NULL)
    rename_field (text, &caller_address);
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    if (weft_text_has_prefix (format, fields[i].events))
      rename_field (text, &fields[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
    if (weft_text_has_prefix (format, calls[i].events))
      g_string_replace (text, calls[i].hongmeng, calls[i].usual, 1);
  return g_string_free (text, FALSE);
}
