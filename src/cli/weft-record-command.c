/* SPDX-License-Identifier: MIT */

/* `record`, the one command that opens no trace. */

#include "cli/weft-command.h"
#include "record/weft-recorder.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <unistd.h>

typedef struct
{
  char *output, *preset, *target, *duration, *ring, *late;
  gboolean lists_events;
} Words;

static void
words_clear (Words *self)
{
  g_free (self->output);
  g_free (self->preset);
  g_free (self->target);
  g_free (self->duration);
  g_free (self->ring);
  g_free (self->late);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Words, words_clear)

static char *
dup_preset_help (void)
{
  GString *help = g_string_new (_ ("Presets:"));

  for (const WeftPreset *preset = weft_presets; preset->name != NULL; preset++)
    g_string_append_printf (help, "\n  %-14s%s", preset->name, _ (preset->summary));
  g_string_append_printf (
      help, "\n\n%s",
      _ ("Ctrl+C stops the recording. SIGUSR1 saves a ring to a numbered file, and goes on."));
  return g_string_free (help, FALSE);
}

static gboolean
parse_words (Words *words, WeftRecordOptions *options, char ***arguments, GError **error)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &words->output, _ ("Write this file"), _ ("OUT") },
    { "preset", 0, 0, G_OPTION_ARG_STRING, &words->preset,
      _ ("Record the events for this problem (stutter)"), _ ("NAME") },
    { "event", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->events,
      _ ("Record this event; with no preset, only such"), _ ("SYSTEM:NAME") },
    { "list-events", 0, 0, G_OPTION_ARG_NONE, &words->lists_events,
      _ ("Print the events that the target has"), NULL },
    { "stacks", 0, 0, G_OPTION_ARG_NONE, &options->stacks,
      _ ("Add stacks at sleeps and wake-ups, and CPU samples where the target allows. Each switch "
         "is slower, and the file larger"),
      NULL },
    { "duration", 0, 0, G_OPTION_ARG_FILENAME, &words->duration, _ ("Stop after this long"),
      _ ("DURATION") },
    { "ring", 0, 0, G_OPTION_ARG_FILENAME, &words->ring,
      _ ("Keep only this much of the latest time"), _ ("DURATION") },
    { "stop-on-late", 0, 0, G_OPTION_ARG_FILENAME, &words->late,
      _ ("Stop when a thread of this name waits longer for a CPU"), _ ("NAME=DURATION") },
    { "keep-watching", 0, 0, G_OPTION_ARG_NONE, &options->keep_watching,
      _ ("Save each such wait to a numbered file, and go on"), NULL },
    { "target", 0, 0, G_OPTION_ARG_STRING, &words->target,
      _ ("local (the default), ssh:HOST, adb[:SERIAL], hdc[:KEY] or macos:HOST"), _ ("TARGET") },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("[-- COMMAND…]"));
  g_autofree char *presets = dup_preset_help ();
  g_autoptr (GError) failure = NULL;

  g_option_context_set_summary (context, _ (WEFT_RECORD_SUMMARY));
  g_option_context_set_description (context, presets);
  g_option_context_set_strict_posix (context, TRUE);
  g_option_context_add_main_entries (context, entries, NULL);
  return g_option_context_parse_strv (context, arguments, &failure)
         || weft_fail (error, WEFT_ERROR_USAGE, "%s", failure->message);
}

/* A bare number would be nanoseconds, which nobody means here. */
static gboolean
parse_span (const char *text, gint64 *span, GError **error)
{
  g_autofree char *with_unit = NULL;

  if (text == NULL)
    return TRUE;
  with_unit = g_strconcat (text, text[strspn (text, G_CSET_DIGITS ".")] == '\0' ? "s" : "", NULL);
  return weft_parse_duration (with_unit, WEFT_CLOCK_NANOSECONDS, span, error)
         && (*span > 0
             || weft_fail (error, WEFT_ERROR_USAGE, _ ("A duration must be more than 0")));
}

static gboolean
apply_words (const Words *words, char **command, WeftRecordOptions *options, GError **error)
{
  if (words->preset != NULL || options->events != NULL)
    options->preset = weft_preset_find (words->preset);
  if (words->preset != NULL && options->preset == NULL)
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("There is no preset “%s”. “weft-cli record --help” lists them"),
                      words->preset);
  if (words->output == NULL && !words->lists_events)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Name the file to write, with -o"));

  if (words->output != NULL)
    options->output = g_file_new_for_commandline_arg (
        g_str_equal (words->output, "-") ? "/dev/stdout" : words->output);
  command += g_strcmp0 (*command, "--") == 0;
  if (*command != NULL)
    options->command = g_strdupv (command);
  return (words->target == NULL || weft_record_options_set_target (options, words->target, error))
         && (words->late == NULL || weft_record_options_set_late (options, words->late, error))
         && parse_span (words->duration, &options->duration, error)
         && parse_span (words->ring, &options->ring, error)
         && weft_record_options_check (options, error);
}

static gboolean
list_events (const WeftRecordOptions *options, GError **error)
{
  g_auto (GStrv) events = weft_list_target_events (options, NULL, error);

  for (char **event = events; event != NULL && *event != NULL; event++)
    {
      g_autofree char *printable = weft_dup_printable (*event);

      puts (printable);
    }
  return events != NULL;
}

typedef struct
{
  gboolean has_command;
  gboolean has_announced;
  gboolean has_status_line;
  GAsyncResult *result;
} Run;

static void
say (Run *self, const char *text)
{
  if (self->has_status_line)
    fputs (WEFT_CLEAR_LINE, stderr);
  self->has_status_line = FALSE;
  weft_print_stderr (text);
}

static void
changed_cb (WeftRecorder *recorder, Run *self)
{
  g_autofree char *status = weft_recorder_dup_status (recorder);

  if (weft_recorder_get_state (recorder) != WEFT_RECORDER_RECORDING)
    return;
  if (!self->has_announced)
    say (self, _ ("Recording. Press Ctrl+C to stop"));
  self->has_announced = TRUE;
  /* A command has the terminal to itself. */
  if (!self->has_command && isatty (STDERR_FILENO))
    self->has_status_line = fprintf (stderr, WEFT_CLEAR_LINE "%s", status) > 0;
}

static void
notice_cb (WeftRecorder *recorder, const char *text, Run *self)
{
  say (self, text);
}

static void
saved_cb (WeftRecorder *recorder, GFile *file, const char *reason, Run *self)
{
  g_autofree char *name = g_file_get_parse_name (file),
                  *status = weft_recorder_dup_status (recorder);
  g_autofree char *text =
      g_strdup_printf (_ ("Saved %s: %s"), name, reason != NULL ? reason : status);

  say (self, text);
}

static gboolean
stop_cb (gpointer recorder)
{
  weft_recorder_stop (recorder);
  return G_SOURCE_CONTINUE;
}

static gboolean
save_cb (gpointer recorder)
{
  weft_recorder_save (recorder);
  return G_SOURCE_CONTINUE;
}

static void
done_cb (GObject *recorder, GAsyncResult *result, gpointer data)
{
  ((Run *) data)->result = g_object_ref (result);
}

static gboolean
record (const WeftRecordOptions *options, GError **error)
{
  g_autoptr (WeftRecorder) recorder = weft_recorder_new (options);
  guint sources[] = {
    g_unix_signal_add (SIGINT, stop_cb, recorder), g_unix_signal_add (SIGTERM, stop_cb, recorder),
    weft_signal_is_ignored (SIGHUP) ? 0 : g_unix_signal_add (SIGHUP, stop_cb, recorder),
    g_unix_signal_add (SIGUSR1, save_cb, recorder)
  };
  g_autoptr (GAsyncResult) result = NULL;
  Run run = { options->command != NULL };

  g_signal_connect (recorder, "changed", G_CALLBACK (changed_cb), &run);
  g_signal_connect (recorder, "notice", G_CALLBACK (notice_cb), &run);
  g_signal_connect (recorder, "saved", G_CALLBACK (saved_cb), &run);
  weft_recorder_run_async (recorder, done_cb, &run);
  while (run.result == NULL)
    g_main_context_iteration (NULL, TRUE);

  result = run.result;
  say (&run, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    g_clear_handle_id (&sources[i], g_source_remove);
  return weft_recorder_run_finish (recorder, result, error);
}

gboolean
weft_run_record (char **arguments, GError **error)
{
  g_autoptr (WeftRecordOptions) options = weft_record_options_new ();
  g_auto (GStrv) rest = g_strdupv (arguments);
  g_auto (Words) words = { 0 };

  return parse_words (&words, options, &rest, error)
         && apply_words (&words, rest + 1, options, error)
         && (words.lists_events ? list_events (options, error) : record (options, error));
}
