/* SPDX-License-Identifier: MIT */

#include "base/weft-error.h"
#include "cli/weft-command.h"

#include <glib/gi18n.h>

#define DEFAULT_WIDTH 1600
#define LEAST_SIZE 200
#define MOST_SIZE 16384
#define MOST_SCALE 4

/* The options as they were typed. */
typedef struct
{
  char *format;
  char *picture_type;
  char *height;
  char **tids;
  char **cpus;
  char **pids;
  char **gids;
  char **files;
  gboolean no_cache;
} Words;

static void
words_clear (Words *self)
{
  g_free (self->format);
  g_free (self->picture_type);
  g_free (self->height);
  g_strfreev (self->tids);
  g_strfreev (self->cpus);
  g_strfreev (self->pids);
  g_strfreev (self->gids);
  g_strfreev (self->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Words, words_clear)

static gboolean
read_words (WeftRequest *self, Words *words, char **arguments, GError **error)
{
  const GOptionEntry common[] = {
    { "format", 0, 0, G_OPTION_ARG_STRING, &words->format,
      _ ("Print text (the default), csv or json"), _ ("FORMAT") },
    { "encoding", 0, 0, G_OPTION_ARG_STRING, &self->encoding,
      _ ("Read text in this encoding instead of UTF-8"), _ ("NAME") },
    { "no-cache", 0, 0, G_OPTION_ARG_NONE, &words->no_cache, _ ("Neither read nor write a cache"),
      NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words->files, NULL, _ ("FILE") },
    G_OPTION_ENTRY_NULL,
  };
  /* As file names, times are taken byte for byte: "µs" must work in any locale. */
  const GOptionEntry filter[] = {
    { "from", 0, 0, G_OPTION_ARG_FILENAME, &self->from,
      _ ("Start here: 3466292000, 3.466292s or +20ms"), _ ("TIME") },
    { "to", 0, 0, G_OPTION_ARG_FILENAME, &self->to, _ ("End here"), _ ("TIME") },
    { "tid", 0, 0, G_OPTION_ARG_STRING_ARRAY, &words->tids, _ ("Only these threads"), "N[,N]" },
    { "pid", 0, 0, G_OPTION_ARG_STRING_ARRAY, &words->pids, _ ("Only these processes"), "N[,N]" },
    { "gid", 0, 0, G_OPTION_ARG_STRING_ARRAY, &words->gids, _ ("Only these FFRT tasks"), "N[,N]" },
    { "cpu", 0, 0, G_OPTION_ARG_STRING_ARRAY, &words->cpus, _ ("Only these CPUs"), "N[,N]" },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry event[] = {
    { "event", 0, 0, G_OPTION_ARG_FILENAME, &self->event,
      _ ("Only this kind, with a column for each field"), _ ("NAME") },
    { "text", 0, 0, G_OPTION_ARG_STRING, &self->text, _ ("Only events whose name or text has this"),
      _ ("TEXT") },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry markers[] = {
    { "budget", 0, 0, G_OPTION_ARG_FILENAME, &self->markers.budget,
      _ ("A longer wait than this is a finding (5ms)"), _ ("DURATION") },
    { "frames", 0, 0, G_OPTION_ARG_FILENAME, &self->markers.frames,
      _ ("Slices of this name are late if they outlast the period"), _ ("NAME") },
    { "period", 0, 0, G_OPTION_ARG_FILENAME, &self->markers.period,
      _ ("The frames’ deadline, or with no frames a grid"), _ ("DURATION") },
    { "offset", 0, 0, G_OPTION_ARG_FILENAME, &self->markers.offset,
      _ ("Add a grid of periods, one of which starts here"), _ ("TIME") },
    { "rule", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->markers.rules,
      _ ("Mark what matches: “slice decode* if duration > 2ms”"), _ ("RULE") },
    { "notes", 0, 0, G_OPTION_ARG_FILENAME, &self->markers.notes,
      _ ("Use these exported notes instead of your own"), _ ("FILE") },
    { "no-notes", 0, 0, G_OPTION_ARG_NONE, &self->markers.no_notes,
      _ ("Leave out your own bookmarks and rules"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry findings[] = {
    { "all", 0, 0, G_OPTION_ARG_NONE, &self->markers.all,
      _ ("Do not fold the repeats of one cause"), NULL },
    { "fail-on", 0, 0, G_OPTION_ARG_STRING, &self->markers.fail_on,
      _ ("Exit with 3 on a marker this bad: info, warning or critical"), _ ("SEVERITY") },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry picture[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
      _ ("Write this .png, .svg or .pdf file, or - for standard output"), _ ("OUT") },
    { "as", 0, 0, G_OPTION_ARG_STRING, &words->picture_type,
      _ ("Write png, svg or pdf, whatever OUT is called"), _ ("TYPE") },
    { "width", 0, 0, G_OPTION_ARG_INT, &self->width, _ ("Make it this wide (1600)"), "PX" },
    { "height", 0, 0, G_OPTION_ARG_STRING, &words->height,
      _ ("Make it this high (as the rows need, up to 2000)"), "PX" },
    { "scale", 0, 0, G_OPTION_ARG_INT, &self->scale,
      _ ("Give a PNG this many times the pixels each way (1)"), "N" },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &self->dark, _ ("Use the dark colours"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_auto (GStrv) rest = g_strdupv (arguments);
  g_autoptr (GError) failure = NULL;

  g_option_context_set_summary (context, _ (self->command.summary));
  g_option_context_set_description (context, _ ("FILE may be - for standard input."));
  if (self->command.options & WEFT_TAKES_PICTURE)
    g_option_context_add_main_entries (context, picture, NULL);
  if (self->command.options & WEFT_TAKES_FINDINGS)
    g_option_context_add_main_entries (context, findings, NULL);
  if (self->command.options & WEFT_TAKES_MARKERS)
    g_option_context_add_main_entries (context, markers, NULL);
  if (self->command.options & WEFT_TAKES_EVENT)
    g_option_context_add_main_entries (context, event, NULL);
  if (self->command.options & WEFT_TAKES_FILTER)
    g_option_context_add_main_entries (context, filter, NULL);
  g_option_context_add_main_entries (context, common, NULL);
  return g_option_context_parse_strv (context, &rest, &failure)
         || weft_fail (error, WEFT_ERROR_USAGE, "%s", failure->message);
}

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
parse_picture (WeftRequest *self, const Words *words, GError **error)
{
  gint64 height = words->height != NULL ? weft_text_to_number (weft_text_of (words->height)) : 0;
  const char *type = words->picture_type;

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

static gboolean
is_one (const GArray *ids)
{
  return ids != NULL && ids->len == 1;
}

static gboolean
check_one_thread (const WeftRequest *self, GError **error)
{
  const WeftFilter *filter = &self->filter;

  return ((filter->gids != NULL
               ? is_one (filter->gids) && is_one (filter->pids) && filter->tids == NULL
               : is_one (filter->tids))
          && filter->cpus == NULL)
         || weft_fail (
             error, WEFT_ERROR_USAGE,
             _ ("Name one thread with --tid, or one task with --pid and --gid, and no CPU"));
}

gboolean
weft_request_parse (WeftRequest *self, const WeftCommand *command, char **arguments, GError **error)
{
  g_auto (Words) words = { 0 };

  *self = (WeftRequest){
    .command = *command, .filter = WEFT_FILTER_ALL, .width = DEFAULT_WIDTH, .scale = 1
  };
  if (!read_words (self, &words, arguments, error))
    return FALSE;
  if (words.files == NULL || g_strv_length (words.files) != 1)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Name one trace file"));
  self->path = g_strdup (words.files[0]);

  return parse_format (words.format, &self->format, error) && check_encoding (self->encoding, error)
         && check_time (self->from, error) && check_time (self->to, error)
         && parse_ids ("--tid", words.tids, &self->filter.tids, error)
         && parse_ids ("--pid", words.pids, &self->filter.pids, error)
         && parse_ids ("--gid", words.gids, &self->filter.gids, error)
         && parse_ids ("--cpu", words.cpus, &self->filter.cpus, error)
         && weft_marker_arguments_check (&self->markers, error)
         && (!(command->options & WEFT_TAKES_ONE_THREAD) || check_one_thread (self, error))
         && (!(command->options & WEFT_TAKES_PICTURE) || parse_picture (self, &words, error));
}

gboolean
weft_request_resolve_times (WeftRequest *self, GError **error)
{
  gint64 origin = weft_trace_get_range (self->trace).start;
  WeftClock clock = weft_trace_get_clock (self->trace);
  WeftRange *range = &self->filter.range;

  return (self->from == NULL || weft_parse_time (self->from, origin, clock, &range->start, error))
         && (self->to == NULL || weft_parse_time (self->to, origin, clock, &range->end, error))
         && (range->start <= range->end
             || weft_fail (
                 error, WEFT_ERROR_USAGE,
                 _ ("--from is later than --to. An offset counts from the start of the trace")));
}

gboolean
weft_request_write (const WeftRequest *self, WeftWriteFunc write, gpointer data, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (self->output);
  g_autoptr (GFile) input = weft_file_for_argument (self->path);

  if (g_str_equal (self->output, "-"))
    return write (stdout, data, error);
  return weft_check_not_input (file, input, error) && weft_save (file, write, data, NULL, error);
}

void
weft_request_clear (WeftRequest *self)
{
  g_free (self->path);
  g_free (self->encoding);
  g_free (self->from);
  g_free (self->to);
  g_free (self->output);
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
  g_clear_pointer (&self->trace, weft_trace_unref);
}
