/* SPDX-License-Identifier: MIT */

#include "import/text/weft-refusal.h"

#include "base/weft-error.h"

#include "import/text/weft-line.h"
#include "import/weft-format.h"

#include <glib/gi18n.h>

static gboolean
has_calls_without_times (WeftText head)
{
  while (head.length > 0)
    if (weft_funcgraph_line_lacks_time (weft_line_take (&head, '\n')))
      return TRUE;
  return FALSE;
}

static const char *
explain_other_format (WeftText head)
{
  if (weft_text_has_prefix (head, "BZh") || weft_text_has_prefix (head, "\x04\x22\x4d\x18")
      || weft_text_has_prefix (head, "7z\xbc\xaf"))
    return _ ("Unpack this file first: Weft unpacks only gzip, xz, zstd, zip and tar");
  if (head.length > 0 && memchr (head.data, '\0', head.length) != NULL)
    return _ ("This is binary data, and not a trace that Weft reads");

  if (has_calls_without_times (head)
      || (weft_text_find (head, "# tracer: function_graph") != NULL
          && weft_text_find (head, "\n}") != NULL))
    return _ (
        "This function_graph text has no times. In tracefs, write 1 to options/funcgraph-abstime "
        "and options/funcgraph-proc, and read the trace again: there is no need to record again");
  return NULL;
}

gboolean
weft_refuse_other_format (WeftText head, GError **error)
{
  const char *reason = explain_other_format (head);

  return reason != NULL && !weft_fail (error, WEFT_ERROR_UNUSABLE, "%s", reason);
}

static const char *
explain_text (WeftText head, gboolean has_header)
{
  if (weft_text_trim (head).length == 0)
    return _ ("The file is empty, or is a web page with no trace in it");
  for (WeftText rest = head; rest.length > 0;)
    if (weft_other_line_parse (weft_line_take (&rest, '\n')).kind == WEFT_LINE_OUT_OF_RANGE)
      return _ ("Its events have times past 2^62 ns or tids past 32 bits");
  if (weft_text_find (head, " sched:sched_") != NULL
      || weft_text_find (head, " PERF_RECORD_SWITCH") != NULL)
    return _ ("This perf text lacks the CPU or the time. Record with “perf record -a”, and print "
              "with “perf script -F comm,tid,cpu,time,event,trace”");
  if (weft_text_find (head, " cycles:") != NULL || weft_text_find (head, "-clock:") != NULL
      || weft_text_find (head, "([kernel.kallsyms])") != NULL)
    return _ ("These samples have no times. Print them with “perf script” and no “-F”, or add "
              "“time” to its fields");
  if (weft_text_find (head, "sched_switch: ") != NULL
      || weft_text_find (head, "tracing_mark_write: ") != NULL)
    return _ ("No line is a whole event with its task, CPU and time. Record again with the tracefs "
              "option “context-info” on");
  if (has_header)
    return _ (WEFT_NO_EVENTS_MESSAGE);
  return _ ("This is not a trace: no line of it is an ftrace event");
}

void
weft_refuse_text (WeftText head, gboolean has_header, GError **error)
{
  g_return_if_fail (error == NULL || *error == NULL);

  if (!weft_refuse_other_format (head, error))
    weft_fail (error, WEFT_ERROR_UNUSABLE, "%s", explain_text (head, has_header));
}
