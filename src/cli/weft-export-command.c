/* SPDX-License-Identifier: MIT */

#include "cli/weft-command.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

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

  for (conversion->format = 0; conversion->format < WEFT_N_CONVERSIONS; conversion->format++)
    if (request->type != NULL
            ? g_str_equal (request->type, weft_conversion_format_get_name (conversion->format))
            : request->output != NULL
                  && g_str_has_suffix (request->output,
                                       weft_conversion_format_get_suffix (conversion->format)))
      break;

  if (request->output == NULL)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Name the export with -o OUT"));
  if (conversion->format == WEFT_N_CONVERSIONS)
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("--as takes chrome-json, perfetto, ftrace or ffrt-recovered"));

  conversion->max_size = WEFT_DEFAULT_MAX_SIZE;
  return request->max_size == NULL || parse_size (request->max_size, &conversion->max_size, error);
}

static void
tell_of_parts (const GPtrArray *files, guint64 max_size)
{
  g_autofree char *size = g_format_size_full (max_size, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *first = g_file_get_parse_name (files->pdata[0]),
                  *last = g_file_get_parse_name (files->pdata[files->len - 1]);
  g_autofree char *notice =
      g_strdup_printf (_ ("It is larger than %s, so it was split by time into %u files: %s to %s"),
                       size, files->len, first, last);

  weft_say (notice);
}

static void
tell_of_large_parts (const GPtrArray *files, guint64 max_size)
{
  gboolean any = FALSE;

  for (guint i = 0; i < files->len && !any; i++)
    {
      GStatBuf status;

      any = g_stat (g_file_peek_path (files->pdata[i]), &status) == 0
            && (guint64) status.st_size > max_size;
    }
  if (any)
    weft_say (_ ("A file is over the size limit, since what happens at one time cannot be split"));
}

static void
tell_of_limits (const WeftRequest *request)
{
  WeftConversionFormat format = request->conversion.format;

  if (format <= WEFT_AS_PERFETTO && weft_trace_get_clock (request->trace) == WEFT_CLOCK_TICKS)
    weft_say (_ ("This trace counts ticks. Each is written as a nanosecond"));
  if (format != WEFT_AS_CHROME_JSON && (request->max_size != NULL || request->conversion.distinct))
    weft_say (_ ("--max-size and --distinct apply only to chrome-json"));
  else if (request->max_size != NULL && g_str_equal (request->output, "-"))
    weft_say (_ ("--max-size does not apply to standard output"));
}

gboolean
weft_run_export (const WeftRequest *request, GError **error)
{
  g_autoptr (WeftMarkers) markers = request->conversion.format <= WEFT_AS_PERFETTO
                                        ? weft_request_find_markers (request, error)
                                        : NULL;
  g_autoptr (GFile) file = g_file_new_for_path (request->output),
                    input = weft_file_for_argument (request->path);
  WeftConversion conversion = { request->trace,
                                &request->filter,
                                markers,
                                request->conversion.format,
                                request->conversion.max_size,
                                request->conversion.distinct,
                                request->cancellable };
  g_autoptr (WeftMeter) meter = weft_meter_start (_ ("Exporting"), &conversion.permille);
  g_autoptr (GPtrArray) files = NULL;

  if (markers == NULL && conversion.format <= WEFT_AS_PERFETTO)
    return FALSE;
  if (!weft_conversion_check (&conversion, error))
    return FALSE;
  tell_of_limits (request);
  if (g_str_equal (request->output, "-"))
    return weft_conversion_write (&conversion, stdout, error);

  weft_cancel_on_signals (request->cancellable);
  files = weft_conversion_save (&conversion, file, input, error);
  g_clear_pointer (&meter, weft_meter_stop);
  if (files == NULL)
    {
      g_autofree char *name = g_filename_display_name (request->output);

      g_prefix_error (error, "%s: ", name);
      return FALSE;
    }

  if (files->len > 1)
    tell_of_parts (files, conversion.max_size);
  if (conversion.format == WEFT_AS_CHROME_JSON)
    tell_of_large_parts (files, conversion.max_size);
  return TRUE;
}
