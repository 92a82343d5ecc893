/* SPDX-License-Identifier: MIT */

#include "import/text/weft-refusal.h"

#include "base/weft-error.h"

#include "import/text/weft-line.h"
#include "import/weft-format.h"

#include <glib/gi18n.h>

static const char *
explain_other_format (WeftText head)
{
  if (weft_text_has_prefix (head, "PERFILE2") || weft_text_has_prefix (head, "2ELIFREP"))
    return _ ("This is a perf.data. Make text of it with “perf script > trace.txt”");
  if (weft_text_has_prefix (head, "BZh") || weft_text_has_prefix (head, "\x04\x22\x4d\x18")
      || weft_text_has_prefix (head, "7z\xbc\xaf"))
    return _ ("Unpack this file first: Weft unpacks only gzip, xz, zstd, zip and tar");
  if (head.length > 0 && memchr (head.data, '\0', head.length) != NULL)
    return _ ("This is binary data, and not a trace that Weft reads");

  if (weft_text_find (head, "# tracer: function_graph") != NULL
      || (weft_text_find (head, "() {") != NULL && weft_text_find (head, " us ") != NULL
          && weft_text_find (head, " |  ") != NULL))
    return _ ("This is function_graph text, which Weft does not read. Save the same buffer with "
              "“trace-cmd extract”, or record again with the “nop” tracer");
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
