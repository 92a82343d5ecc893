/* SPDX-License-Identifier: MIT */

#include "weft-dtrace-log.h"

void
weft_dtrace_append_line (GString *log, const char *line)
{
  g_autofree char *copy = g_strdelimit (g_strdup (line), ";", '\t');
  char *rest = copy;

  if (g_ascii_isdigit (copy[0]))
    g_string_append_printf (log, "%" G_GINT64_MODIFIER "x",
                            g_ascii_strtoll (copy, &rest, 10) * WEFT_US);
  g_string_append_printf (log, "%s\n", rest);
}

WeftTrace *
weft_dtrace_load_lines (const char *const *lines)
{
  g_autoptr (GString) log = g_string_new (NULL);

  while (*lines != NULL)
    weft_dtrace_append_line (log, *lines++);
  return weft_test_load_text (log->str);
}

JsonArray *
weft_dtrace_get_topic (JsonObject *answers, const char *topic, const WeftTrace *trace)
{
  JsonArray *rows = json_object_get_array_member (answers, topic);

  for (guint i = json_array_get_length (rows); i-- > 0;)
    {
      JsonObject *row = json_array_get_object_element (rows, i);
      const char *end = json_object_has_member (row, "close") ? "close" : "end";

      if (json_object_has_member (row, end) && json_object_get_null_member (row, end))
        json_object_set_int_member (row, end, weft_trace_get_range (trace).end);
      if (json_object_get_int_member_with_default (row, "tid", -1) == 0)
        json_array_remove_element (rows, i);
    }
  return rows;
}
