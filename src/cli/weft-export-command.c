/* SPDX-License-Identifier: MIT */

#include "cli/weft-command.h"
#include "report/weft-renamed-trace.h"

#include <glib/gi18n.h>

static gboolean
parse_size (const char *text, guint64 *size, GError **error)
{
  static const char *const units[] = { "", "K", "M", "G" };
  gint64 number;
  const char *unit = weft_scan_digits (text, text + strlen (text), &number);

  for (gsize i = 0; unit != NULL && number > 0 && i < G_N_ELEMENTS (units); i++)
    {
      g_autofree char *longer = g_strconcat (units[i], i > 0 ? "iB" : "B", NULL);

      if ((g_ascii_strcasecmp (unit, units[i]) == 0 || g_ascii_strcasecmp (unit, longer) == 0)
          && g_uint64_checked_mul (size, (guint64) number, (guint64) 1 << 10 * i))
        return TRUE;
    }
  return weft_fail (error, WEFT_ERROR_USAGE,
                    _ ("--max-size takes bytes, or a size such as 500K, 150M or 1G"));
}

gboolean
weft_export_arguments_parse (WeftRequest *request, GError **error)
{
  WeftConversion *conversion = &request->conversion;
  g_autofree char *names = weft_dup_export_format_names ();

  for (conversion->format = 0; conversion->format < weft_count_export_formats ();
       conversion->format++)
    if (request->type != NULL
            ? g_str_equal (request->type, weft_export_format_get (conversion->format)->name)
            : request->output != NULL
                  && g_str_has_suffix (request->output,
                                       weft_export_format_get (conversion->format)->suffix))
      break;

  if (request->output == NULL)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Name the export with -o OUT"));
  if (conversion->format == weft_count_export_formats ())
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("--as takes one of these: %s"), names);

  conversion->max_size = WEFT_DEFAULT_MAX_SIZE;
  return request->max_size == NULL || parse_size (request->max_size, &conversion->max_size, error);
}

/* Their labels have the real names. */
static gboolean
holds_markers (const WeftRequest *request)
{
  return weft_export_format_get (request->conversion.format)->holds_markers
         && !request->share.replaces_names;
}

static WeftTrace *
dup_exported_trace (const WeftRequest *request)
{
  g_autoptr (WeftAliases) aliases = weft_request_dup_aliases (request);

  return aliases != NULL ? weft_trace_new_renamed (request->trace, aliases)
                         : weft_trace_ref (request->trace);
}

static void
report_unused_options (const WeftRequest *request)
{
  WeftConversionFormat format = request->conversion.format;

  if (!holds_markers (request) && (request->markers.with_notes || request->markers.notes != NULL))
    weft_print_stderr (request->share.replaces_names
                           ? _ ("--replace-names leaves out the markers and the notes")
                           : _ ("Only chrome-json and perfetto hold markers and notes"));
  if (format != WEFT_AS_CHROME_JSON && (request->max_size != NULL || request->conversion.distinct))
    weft_print_stderr (_ ("--max-size and --distinct apply only to chrome-json"));
  else if (request->max_size != NULL && g_str_equal (request->output, "-"))
    weft_print_stderr (_ ("--max-size does not apply to standard output"));
}

gboolean
weft_run_export (const WeftRequest *request, GError **error)
{
  g_autoptr (WeftTrace) trace = dup_exported_trace (request);
  g_autoptr (WeftMarkers) markers =
      holds_markers (request) ? weft_request_find_markers (request, error) : NULL;
  g_autoptr (GFile) file = g_file_new_for_path (request->output),
                    input = weft_file_for_argument (request->path);
  /* The markers have only the notes that were asked for. */
  WeftConversion conversion = { trace,
                                &request->filter,
                                markers,
                                request->conversion.format,
                                request->conversion.max_size,
                                request->conversion.distinct,
                                request->cancellable,
                                .with_notes = TRUE };
  g_autoptr (WeftMeter) meter = weft_meter_start (_ ("Exporting"), &conversion.permille);
  g_autoptr (GPtrArray) files = NULL;
  g_autofree char *notices = NULL;
  g_autoptr (GError) absence = NULL;

  if (markers == NULL && holds_markers (request))
    return FALSE;
  if (!weft_conversion_check (&conversion, error))
    return FALSE;
  if (!weft_request_check_filter (request, &absence))
    weft_print_stderr (absence->message);
  report_unused_options (request);
  if (g_str_equal (request->output, "-"))
    {
      if (!weft_request_check_stdout (request, error)
          || !weft_conversion_write (&conversion, stdout, error))
        return FALSE;
    }
  else
    {
      g_autofree char *name = g_filename_display_name (request->output);

      weft_cancel_on_signals (request->cancellable);
      if ((files = weft_conversion_save (&conversion, file, input, error)) == NULL)
        {
          g_prefix_error (error, "%s: ", name);
          return FALSE;
        }
    }

  g_clear_pointer (&meter, weft_meter_stop);
  notices = weft_conversion_dup_notices (&conversion, file, files);
  weft_print_stderr (notices);
  /* Damage in the input does not fail an export. Running out of memory does, since the export
   * could have been complete. */
  return !weft_trace_has_problem (request->trace, WEFT_PROBLEM_INCOMPLETE)
         || weft_fail (error, WEFT_ERROR_LIMIT, _ ("Only the start of the trace was exported"));
}
