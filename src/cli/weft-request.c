/* SPDX-License-Identifier: MIT */

#include "base/weft-cancel.h"
#include "base/weft-error.h"
#include "cli/weft-options.h"

#include <glib/gi18n.h>

#define DEFAULT_WIDTH 1600
#define LEAST_SIZE 200
#define MOST_SIZE 16384
#define MOST_SCALE 4

static gboolean
parse_format (const char *word, WeftOutputFormat *format, GError **error)
{
  static const char *const names[] = {
    [WEFT_OUTPUT_TEXT] = "text", [WEFT_OUTPUT_CSV] = "csv", [WEFT_OUTPUT_JSON] = "json"
  };

  for (*format = 0; *format < G_N_ELEMENTS (names); (*format)++)
    if (word == NULL || g_str_equal (word, names[*format]))
      return TRUE;
  return weft_fail (error, WEFT_ERROR_USAGE,
                    _ ("There is no format “%s”. Choose text, csv or json"), word);
}

static gboolean
parse_ids (const char *option, char **words, GArray **ids, GError **error)
{
  if (words != NULL)
    *ids = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (; words != NULL && *words != NULL; words++)
    {
      WeftText rest = weft_text_of (*words);

      do
        {
          WeftText item = weft_text_trim (weft_text_split (&rest, ','));
          gboolean is_range = weft_text_find (item, "-") != NULL;
          gint64 id = weft_text_to_number (weft_text_split (&item, '-'));
          gint64 last = is_range ? weft_text_to_number (item) : id;

          if (id < 0 || last < id || last == G_MAXINT64 || last - id >= WEFT_MAX_CPUS)
            return weft_fail (error, WEFT_ERROR_USAGE,
                              _ ("%s takes numbers such as 1,4-7, not “%s”"), option, *words);
          for (; id <= last; id++)
            g_array_append_val (*ids, id);
        }
      while (rest.length > 0);
    }
  return TRUE;
}

static gboolean
check_between (const char *option, gint64 value, int least, int most, GError **error)
{
  return (value >= least && value <= most)
         || weft_fail (error, WEFT_ERROR_USAGE, _ ("%s takes a number from %d to %d"), option,
                       least, most);
}

static gboolean
parse_picture (WeftRequest *self, const WeftRawOptions *words, GError **error)
{
  gint64 height = words->height != NULL ? weft_text_to_number (weft_text_of (words->height)) : 0;
  const char *type = self->type;

  if (self->output == NULL)
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("Name the picture with -o OUT.png, OUT.svg or OUT.pdf"));
  if (type == NULL)
    type = g_str_equal (self->output, "-") ? "png" : strrchr (self->output, '.');
  if (type == NULL || !weft_picture_type_from_name (type + (*type == '.'), &self->picture_type))
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("A picture is png, svg or pdf. End its name so, or use --as"));

  self->height = (int) CLAMP (height, 0, MOST_SIZE);
  return check_between ("--scale", self->scale, 1, MOST_SCALE, error)
         && check_between ("--width", self->width, LEAST_SIZE, MOST_SIZE / self->scale, error)
         && (words->height == NULL
             || check_between ("--height", height, LEAST_SIZE, MOST_SIZE / self->scale, error));
}

static gboolean
check_time (const char *text, GError **error)
{
  gint64 unused;

  return text == NULL || weft_parse_time (text, 0, WEFT_CLOCK_NANOSECONDS, &unused, error);
}

static gboolean
check_encoding (const char *encoding, GError **error)
{
  GIConv converter;

  if (encoding == NULL)
    return TRUE;
  /* With GNU libiconv, a GCharsetConverter that cannot be made crashes as it is freed. */
  converter = g_iconv_open ("UTF-8", encoding);
  if ((gintptr) converter == -1)
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("There is no encoding “%s”. “iconv -l” lists them"), encoding);
  g_iconv_close (converter);
  return TRUE;
}

/* Makes them absolute, since they are part of the cache's key. */
static gboolean
resolve_symbol_folders (char **folders, GError **error)
{
  for (char **folder = folders; folder != NULL && *folder != NULL; folder++)
    {
      g_autofree char *typed = *folder, *name = g_filename_display_name (typed);

      if ((*folder = realpath (typed, NULL)) == NULL)
        {
          *folder = g_steal_pointer (&typed);
          return weft_fail (error, WEFT_ERROR_USAGE, _ ("There is no symbol folder “%s”"), name);
        }
    }
  return TRUE;
}

static gboolean
is_one (const GArray *ids)
{
  return ids != NULL && ids->len == 1;
}

gboolean
weft_request_names_one_thread (const WeftRequest *self)
{
  const WeftFilter *filter = &self->filter;

  return filter->gids != NULL
             ? is_one (filter->gids) && is_one (filter->pids) && filter->tids == NULL
             : is_one (filter->tids);
}

static gboolean
check_one_thread (const WeftRequest *self, GError **error)
{
  return (weft_request_names_one_thread (self) && self->filter.cpus == NULL)
         || weft_fail (
             error, WEFT_ERROR_USAGE,
             _ ("Name one thread with --tid, or one task with --pid and --gid, and no CPU"));
}

/* Waits for the cache entry, which was being written while the command ran. */
static void
close_document (gpointer document)
{
  weft_document_wait_for_cache (document);
  g_object_unref (document);
}

gboolean
weft_request_parse (WeftRequest *self, const WeftCommand *command, char **arguments, GError **error)
{
  g_auto (WeftRawOptions) words = { 0 };

  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (command != NULL, FALSE);
  g_return_val_if_fail (arguments != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  *self = (WeftRequest){ .command = *command,
                         .filter = WEFT_FILTER_ALL,
                         .width = DEFAULT_WIDTH,
                         .scale = 1,
                         .documents = g_ptr_array_new_with_free_func (close_document),
                         .cancellable = g_cancellable_new () };
  if (!weft_raw_options_parse (&words, self, arguments, error))
    return FALSE;
  if (words.files == NULL
      || g_strv_length (words.files)
             != (command->options & (WEFT_TAKES_QUERY | WEFT_TAKES_OTHER) ? 2 : 1))
    return weft_fail (error, WEFT_ERROR_USAGE, "%s",
                      command->options & WEFT_TAKES_QUERY
                          ? _ ("Name one trace file, and give the query in quotes")
                      : command->options & WEFT_TAKES_OTHER
                          ? _ ("Name two trace files: the one before, and the one after")
                          : _ ("Name one trace file"));
  self->path = g_strdup (words.files[0]);
  self->operand = g_strdup (words.files[1]);

  return parse_format (words.format, &self->format, error) && check_encoding (self->encoding, error)
         && resolve_symbol_folders (self->symbol_folders, error) && check_time (self->from, error)
         && check_time (self->to, error) && check_time (self->after_from, error)
         && check_time (self->after_to, error)
         && parse_ids ("--tid", words.tids, &self->filter.tids, error)
         && parse_ids ("--pid", words.pids, &self->filter.pids, error)
         && parse_ids ("--gid", words.gids, &self->filter.gids, error)
         && parse_ids ("--cpu", words.cpus, &self->filter.cpus, error)
         && parse_ids ("--incident", self->share.incidents, &self->share.numbers, error)
         && (!(command->options & (WEFT_TAKES_REPORT | WEFT_TAKES_EXCERPT))
             || weft_share_arguments_check (self, error))
         && (self->share.kept_names == NULL || self->share.replaces_names
             || weft_fail (error, WEFT_ERROR_USAGE, _ ("--keep-name needs --replace-names")))
         && weft_marker_arguments_check (&self->markers, error)
         && (self->fail_if_worse == NULL
             || weft_parse_percent (self->fail_if_worse, &(double){ 0 }, error))
         && (!(command->options & WEFT_TAKES_ONE_THREAD) || check_one_thread (self, error))
         && (!(command->options & WEFT_TAKES_EXPORT) || weft_export_arguments_parse (self, error))
         && (!(command->options & WEFT_TAKES_STACKS)
             || (weft_flame_arguments_check (self, error)
                 && check_between ("--width", self->width, LEAST_SIZE, MOST_SIZE, error)))
         && (!(command->options & WEFT_TAKES_PICTURE) || parse_picture (self, &words, error));
}

gboolean
weft_parse_range (const WeftTrace *trace, const char *from, const char *to, WeftRange *range,
                  GError **error)
{
  gint64 origin;
  WeftClock clock;

  g_return_val_if_fail (trace != NULL, FALSE);
  g_return_val_if_fail (range != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  origin = weft_trace_get_range (trace).start;
  clock = weft_trace_get_clock (trace);

  *range = WEFT_RANGE_ALL;
  return (from == NULL || weft_parse_time (from, origin, clock, &range->start, error))
         && (to == NULL || weft_parse_time (to, origin, clock, &range->end, error))
         && (range->start <= range->end
             || weft_fail (
                 error, WEFT_ERROR_USAGE,
                 _ ("--from is later than --to. An offset counts from the start of the trace")));
}

gboolean
weft_request_resolve_times (WeftRequest *self, GError **error)
{
  g_return_val_if_fail (self->trace != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return weft_parse_range (self->trace, self->from, self->to, &self->filter.range, error);
}

gboolean
weft_request_check_filter (const WeftRequest *self, GError **error)
{
  return weft_check_overlap (weft_trace_get_range (self->trace), self->filter.range,
                             weft_trace_get_clock (self->trace), error)
         && weft_filter_check_ids (&self->filter, self->trace, error);
}

gboolean
weft_request_check_stdout (const WeftRequest *self, GError **error)
{
  g_autoptr (GFile) output = g_file_new_for_path ("/dev/stdout");
  g_autoptr (GFile) input = weft_file_for_argument (self->path);

  return g_file_query_file_type (output, G_FILE_QUERY_INFO_NONE, NULL) != G_FILE_TYPE_REGULAR
         || weft_check_not_input (output, input, error);
}

gboolean
weft_request_write (const WeftRequest *self, WeftWriteFunc write, gpointer data, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (self->output);
  g_autoptr (GFile) input = weft_file_for_argument (self->path);
  g_autofree char *name = g_filename_display_name (self->output);
  WEFT_CANCEL_SCOPE (self->cancellable);

  g_return_val_if_fail (write != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  if (g_str_equal (self->output, "-"))
    return weft_request_check_stdout (self, error) && write (stdout, data, error);
  weft_cancel_on_signals (self->cancellable);
  if (weft_check_not_input (file, input, error)
      && weft_save (file, write, data, self->cancellable, error))
    return TRUE;
  g_prefix_error (error, "%s: ", name);
  return FALSE;
}

void
weft_request_clear (WeftRequest *self)
{
  g_free (self->path);
  g_free (self->operand);
  g_free (self->before);
  g_free (self->fail_if_worse);
  g_free (self->only);
  g_free (self->encoding);
  g_strfreev (self->symbol_folders);
  g_free (self->from);
  g_free (self->to);
  g_free (self->after_from);
  g_free (self->after_to);
  g_free (self->output);
  g_free (self->type);
  g_free (self->max_size);
  g_strfreev (self->share.incidents);
  g_clear_pointer (&self->share.numbers, g_array_unref);
  g_free (self->share.message);
  g_strfreev (self->share.kept_names);
  g_clear_object (&self->cancellable);
  g_free (self->process);
  g_free (self->event);
  g_free (self->text);
  g_free (self->markers.budget);
  g_free (self->markers.frames);
  g_free (self->markers.period);
  g_free (self->markers.offset);
  g_strfreev (self->markers.rules);
  g_free (self->markers.notes);
  g_free (self->markers.fail_on);
  weft_filter_clear (&self->filter);
  g_clear_pointer (&self->documents, g_ptr_array_unref);
}
