/* SPDX-License-Identifier: MIT */

/* What an export tells the user: how it was split, and what it leaves out. */

#include "base/weft-save.h"
#include "export/weft-perfetto-output.h"
#include "import/common/weft-event-names.h"
#include "model/weft-events.h"
#include "model/weft-sample.h"

#include <glib/gi18n.h>

#define MAX_NAMED_EVENTS 4

G_GNUC_PRINTF (2, 3)
static void
add_line (GString *lines, const char *format, ...)
{
  va_list arguments;

  if (lines->len > 0)
    g_string_append_c (lines, '\n');
  va_start (arguments, format);
  g_string_append_vprintf (lines, format, arguments);
  va_end (arguments);
}

static char *
dup_name (GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);

  return g_filename_display_name (name);
}

static gboolean
any_is_larger (const GPtrArray *files, guint64 size)
{
  for (guint i = 0; i < files->len; i++)
    {
      g_autoptr (GFileInfo) info = g_file_query_info (
          files->pdata[i], G_FILE_ATTRIBUTE_STANDARD_SIZE, G_FILE_QUERY_INFO_NONE, NULL, NULL);

      if (info != NULL
          && g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_STANDARD_SIZE) > size)
        return TRUE;
    }
  return FALSE;
}

static void
report_parts (const WeftConversion *self, GFile *file, const GPtrArray *saved, GString *lines)
{
  g_autofree char *size = g_format_size_full (self->max_size, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *first = dup_name (saved->pdata[0]);
  g_autofree char *older = saved->len == 1                    ? weft_find_numbered_part (file)
                           : g_file_query_exists (file, NULL) ? dup_name (file)
                                                              : NULL;
  g_autofree char *last = dup_name (saved->pdata[saved->len - 1]);

  if (saved->len > 1)
    add_line (lines, _ ("It is larger than %s, so it was split by time into %u files: %s to %s"),
              size, saved->len, first, last);
  if (older != NULL)
    add_line (lines, _ ("“%s” is an older file, and was left as it is"), older);

  if (!weft_file_is_stream (file) && any_is_larger (saved, self->max_size))
    add_line (
        lines, "%s",
        weft_file_is_in_document_portal (file)
            ? _ ("It is over the size limit. It was not split, since the sandbox lets Weft write "
                 "only the file that you chose")
            : _ ("A file is over the size limit, since what happens at one time cannot be split"));
}

/* Whether such events are in JSON's scheduling text, or have become its slices and counters. */
static gboolean
is_kept_in_json (const WeftNamedType *type)
{
  switch (type->kind)
    {
    case WEFT_RECORD_OTHER:
      return type->wrapper != WEFT_WRAPPER_NONE || g_str_has_prefix (type->parent.name, "weft_");

    case WEFT_RECORD_NEW_TASK:
    case WEFT_RECORD_FORK:
    case WEFT_RECORD_RENAME:
    case WEFT_RECORD_EXEC:
    case WEFT_RECORD_EXIT:
    case WEFT_RECORD_FREE:
    case WEFT_RECORD_TIMER_ENTRY:
    case WEFT_RECORD_TIMER_EXIT:
    case WEFT_RECORD_WORK_START:
    case WEFT_RECORD_WORK_END:
      return FALSE;
    default:
      return TRUE;
    }
}

/* By type, how many kernel events in the range JSON has no place for. */
static guint64 *
count_other_events (const WeftConversion *self)
{
  const WeftTrace *trace = self->trace;
  WeftRange range = weft_range_intersect (self->filter->range, weft_trace_get_range (trace));
  guint64 *counts = g_new0 (guint64, weft_trace_count_event_types (trace));
  guint64 end = weft_trace_count_events_before (trace, range.end + 1);
  WeftEventNames *names = weft_event_names_new ();
  WeftNameCache cache = { 0 };

  for (guint64 i = weft_trace_count_events_before (trace, range.start); i < end; i++)
    {
      WeftEvent event = weft_trace_get_event (trace, i);

      counts[event.type] += event.cpu != WEFT_NO_CPU
                            && weft_filter_has_cpu (self->filter, event.cpu)
                            && weft_filter_matches_thread (self->filter, trace, event.thread);
    }

  for (guint type = 0; type < weft_trace_count_event_types (trace); type++)
    if (weft_trace_is_sample_type (trace, type)
        || is_kept_in_json (weft_event_names_look_up (
            names, &cache, NULL, weft_text_of (weft_trace_get_event_type_name (trace, type)))))
      counts[type] = 0;

  weft_event_names_free (names);
  return counts;
}

/* Lists the most frequent types, whose counts it clears. Returns the sum of all the counts. */
static guint64
name_events (const WeftConversion *self, guint64 *counts, GString *names)
{
  guint n_types = weft_trace_count_event_types (self->trace);
  guint64 total = 0, n_named = 0;

  for (guint type = 0; type < n_types; type++)
    total += counts[type];

  for (guint i = 0; i < MAX_NAMED_EVENTS && n_named < total; i++)
    {
      g_autofree char *name = NULL;
      guint most = 0;

      for (guint type = 1; type < n_types; type++)
        if (counts[type] > counts[most])
          most = type;
      name = weft_dup_printable (weft_trace_get_event_type_name (self->trace, most));
      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", name);
      n_named += counts[most];
      counts[most] = 0;
    }
  g_string_append (names, n_named < total ? ", …" : "");
  return total;
}

static void
report_other_events (const WeftConversion *self, GString *lines)
{
  g_autofree guint64 *counts = count_other_events (self);
  g_autoptr (GString) names = g_string_new (NULL);
  guint64 total = name_events (self, counts, names);

  if (total > 0)
    add_line (lines,
              ngettext ("JSON leaves out %s kernel event (%s). A Perfetto export keeps it",
                        "JSON leaves out %s kernel events (%s). A Perfetto export keeps them",
                        total),
              weft_format_count (total).text, names->str);
}

static void
report_packet_events (const WeftConversion *self, GString *lines)
{
  const WeftTrace *trace = self->trace;
  g_autofree guint64 *counts = g_new0 (guint64, weft_trace_count_event_types (trace));
  g_autoptr (GString) names = g_string_new (NULL);
  guint64 total;

  for (guint type = 0; type < weft_trace_count_event_types (trace); type++)
    {
      const WeftPerfettoEvent *listed =
          weft_perfetto_find_packet_event (weft_trace_get_event_type_name (trace, type));

      /* JSON has the counters that were made of the readings. */
      if (listed == NULL
          || (self->format == WEFT_AS_CHROME_JSON
              && weft_perfetto_event_is_reading (listed->number)))
        continue;
      for (WeftEventIter iter = weft_event_iter (trace, type, self->filter->range);
           weft_event_iter_next (&iter);)
        counts[type] += iter.event.cpu == WEFT_NO_CPU;
    }

  total = name_events (self, counts, names);
  if (total > 0)
    add_line (lines,
              ngettext ("This format leaves out %s event that is not the kernel’s (%s). A Perfetto "
                        "export keeps it",
                        "This format leaves out %s events that are not the kernel’s (%s). A "
                        "Perfetto export keeps them",
                        total),
              weft_format_count (total).text, names->str);
}

static void
report_samples (const WeftConversion *self, GString *lines)
{
  const WeftTrace *trace = self->trace;
  WeftRange range = weft_range_intersect (self->filter->range, weft_trace_get_range (trace));

  if (!weft_export_format_get (self->format)->holds_samples
      && weft_trace_count_samples_before (trace, range.end + 1)
             > weft_trace_count_samples_before (trace, range.start))
    add_line (lines, _ ("This format leaves out the CPU samples. A Perfetto export keeps them"));

  for (guint type = 0; type < weft_trace_count_event_types (trace); type++)
    if (g_str_has_suffix (weft_trace_get_event_type_name (trace, type), WEFT_LONE_STACK_SUFFIX))
      {
        add_line (lines, _ ("Stacks whose events are not in the trace are left out"));
        return;
      }
}

static gboolean
has_counted_loss (const WeftTrace *trace)
{
  for (guint64 i = 0; i < weft_trace_count_losses (trace); i++)
    if (weft_trace_get_loss (trace, i).n_events != WEFT_LOST_UNCOUNTED)
      return TRUE;
  return FALSE;
}

static void
report_format (const WeftConversion *self, GString *lines)
{
  gboolean is_foreign = weft_trace_has_trait (self->trace, WEFT_TRAIT_FOREIGN_KERNEL);

  if ((self->format == WEFT_AS_CHROME_JSON || self->format == WEFT_AS_PERFETTO)
      && weft_trace_get_clock (self->trace) == WEFT_CLOCK_TICKS)
    add_line (lines, _ ("This trace counts ticks. Each is written as a nanosecond"));
  if (self->format == WEFT_AS_CHROME_JSON && !is_foreign)
    report_other_events (self, lines);
  if (self->format != WEFT_AS_PERFETTO)
    report_packet_events (self, lines);
  report_samples (self, lines);
  if (self->format != WEFT_AS_CHROME_JSON && is_foreign)
    add_line (lines, _ ("The scheduling is written as Linux’s events, in which a CPU that is not "
                        "known is idle"));
  if (self->format == WEFT_AS_PERFETTO && has_counted_loss (self->trace))
    add_line (lines, _ ("The export says where events were lost, but not how many"));
}

static void
report_omissions (const WeftConversion *self, GString *lines)
{
  static const struct
  {
    WeftOmissions omission;
    const char *notice;
  } notices[] = {
    { WEFT_OMITS_ARGUMENTS, N_ ("Ftrace text leaves out flows and the arguments of slices") },
    { WEFT_OMITS_BACKWARD_FLOWS, N_ ("Flows that run backward in time are left out") },
    { WEFT_OMITS_JOINING_FLOWS,
      N_ ("Where several flows end in one async span or instant, JSON keeps only the first") },
    { WEFT_OMITS_MANY_FLOWS,
      N_ ("Of a slice with thousands of flows, the later ones are left out") },
    { WEFT_OMITS_MARKERS, N_ ("Where very many markers overlap, some are left out") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (notices); i++)
    if (self->omissions & notices[i].omission)
      add_line (lines, "%s", _ (notices[i].notice));
}

static void
report_unread (const WeftTrace *trace, GString *lines)
{
  g_autoptr (GArray) problems = weft_trace_list_problems (trace);

  if (weft_trace_is_partial (trace))
    add_line (lines, _ ("The trace could be read only in part, so the export is not whole either"));

  for (guint i = 0; i < problems->len; i++)
    {
      const WeftProblem *problem = &g_array_index (problems, WeftProblem, i);
      g_autofree char *what = NULL;

      if (problem->kind != WEFT_PROBLEM_UNREAD_DATA && problem->kind != WEFT_PROBLEM_UNKNOWN_RECORD)
        continue;
      what = weft_dup_printable (problem->detail != NULL ? problem->detail
                                                         : weft_problem_get_name (problem));
      add_line (lines, _ ("What Weft does not read is left out: %s"), what);
    }
}

char *
weft_conversion_dup_notices (const WeftConversion *self, GFile *file, const GPtrArray *saved)
{
  GString *lines;

  g_return_val_if_fail (self != NULL, NULL);

  lines = g_string_new (NULL);
  if (saved != NULL && self->format == WEFT_AS_CHROME_JSON && self->max_size > 0)
    report_parts (self, file, saved, lines);
  report_unread (self->trace, lines);
  report_format (self, lines);
  report_omissions (self, lines);
  return g_string_free (lines, lines->len == 0);
}
