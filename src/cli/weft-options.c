/* SPDX-License-Identifier: MIT */

#include "cli/weft-options.h"

#include <glib/gi18n.h>

static void
add_common (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "format", 0, 0, G_OPTION_ARG_STRING, &words->format,
      _ ("Print text (the default), csv or json"), _ ("FORMAT") },
    { "encoding", 0, 0, G_OPTION_ARG_STRING, &self->encoding,
      _ ("Read text in this encoding instead of UTF-8"), _ ("NAME") },
    { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->symbol_folders,
      _ ("Look for binaries and symbols in this folder too"), _ ("DIR") },
    { "debuginfod", 0, 0, G_OPTION_ARG_NONE, &self->uses_debuginfod,
      _ ("Download symbols from DEBUGINFOD_URLS"), NULL },
    { "no-cache", 0, 0, G_OPTION_ARG_NONE, &self->no_cache, _ ("Neither read nor write a cache"),
      NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words->files, NULL, _ ("FILE") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

/* Times are declared as file names, so that GLib does not convert them: "µs" must work in any
 * locale. */
static void
add_filter (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "from", 0, 0, G_OPTION_ARG_FILENAME, &self->from,
      _ ("Start here: 3466292000, 3.466292s or +20ms"), _ ("TIME") },
    { "to", 0, 0, G_OPTION_ARG_FILENAME, &self->to, _ ("End here"), _ ("TIME") },
    { "tid", 0, 0, G_OPTION_ARG_STRING_ARRAY, &words->tids, _ ("Only these threads"), "N[,N]" },
    { "pid", 0, 0, G_OPTION_ARG_STRING_ARRAY, &words->pids, _ ("Only these processes"), "N[,N]" },
    { "gid", 0, 0, G_OPTION_ARG_STRING_ARRAY, &words->gids, _ ("Only these tasks"), "N[,N]" },
    { "cpu", 0, 0, G_OPTION_ARG_STRING_ARRAY, &words->cpus, _ ("Only these CPUs"), "N[,N]" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_event (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "event", 0, 0, G_OPTION_ARG_FILENAME, &self->event,
      _ ("Only this kind, with a column for each field"), _ ("NAME") },
    { "text", 0, 0, G_OPTION_ARG_STRING, &self->text, _ ("Only events whose name or text has this"),
      _ ("TEXT") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_markers (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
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
    { "no-notes", 0, 0, G_OPTION_ARG_NONE, &self->markers.no_notes, _ ("Leave out your own notes"),
      NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_findings (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "all", 0, 0, G_OPTION_ARG_NONE, &self->markers.all,
      _ ("Do not fold the repeats of one cause"), NULL },
    { "fail-on", 0, 0, G_OPTION_ARG_STRING, &self->markers.fail_on,
      _ ("Exit with 3 on a marker this bad: info, warning or critical"), _ ("SEVERITY") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_process (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "process", 0, 0, G_OPTION_ARG_STRING, &self->process,
      _ ("Only the processes whose names have this"), _ ("NAME") },
    { "fail-on", 0, 0, G_OPTION_ARG_STRING, &self->markers.fail_on,
      _ ("Exit with 3 on an incident this bad: info, warning or critical"), _ ("SEVERITY") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_picture (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
      _ ("Write this .png, .svg or .pdf file, or - for standard output"), _ ("OUT") },
    { "as", 0, 0, G_OPTION_ARG_STRING, &self->type,
      _ ("Write png, svg or pdf, whatever OUT is called"), _ ("TYPE") },
    { "width", 0, 0, G_OPTION_ARG_INT, &self->width, _ ("Make it this wide (1600)"), "PX" },
    { "height", 0, 0, G_OPTION_ARG_STRING, &words->height,
      _ ("Make it this high (as the rows need, up to 2000)"), "PX" },
    { "scale", 0, 0, G_OPTION_ARG_INT, &self->scale,
      _ ("Give a PNG this many times the pixels each way (1)"), "N" },
    { "caption", 0, 0, G_OPTION_ARG_NONE, &self->with_caption,
      _ ("Write your notes below it, and Why of the one thread that is named"), NULL },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &self->dark, _ ("Use the dark colours"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_export (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  g_autofree char *names = weft_dup_export_format_names ();
  g_autofree char *formats = g_strdup_printf (_ ("Write one of these: %s"), names);
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
      _ ("Write this file, or - for standard output"), _ ("OUT") },
    { "as", 0, 0, G_OPTION_ARG_STRING, &self->type, g_intern_string (formats), _ ("FORMAT") },
    { "max-size", 0, 0, G_OPTION_ARG_STRING, &self->max_size,
      _ ("Split JSON by time into files of at most this size (150M)"), _ ("SIZE") },
    { "distinct", 0, 0, G_OPTION_ARG_NONE, &self->conversion.distinct,
      _ ("Drop a JSON event that equals the one before it"), NULL },

    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_report (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
      _ ("Write this .html or .md file, or - for standard output"), _ ("OUT") },
    { "as", 0, 0, G_OPTION_ARG_STRING, &self->type,
      _ ("Write html or markdown, whatever OUT is called"), _ ("TYPE") },
    { "incident", 0, 0, G_OPTION_ARG_STRING_ARRAY, &self->share.incidents,
      _ ("Tell of these, as “incidents” numbers them (1-5)"), "N[,N]" },
    { "message", 0, 0, G_OPTION_ARG_FILENAME, &self->share.message,
      _ ("Begin with these words to the reader"), _ ("TEXT") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_excerpt (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
      _ ("Write this .weft file, or - for standard output"), _ ("OUT") },
    { "incident", 0, 0, G_OPTION_ARG_STRING_ARRAY, &self->share.incidents,
      _ ("Open on this one, as “incidents” numbers it (1)"), "N" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_aliases (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "replace-names", 0, 0, G_OPTION_ARG_NONE, &self->share.replaces_names,
      _ ("Replace the names of the processes that are not involved"), NULL },
    { "keep-name", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->share.kept_names,
      _ ("Do not replace this one"), _ ("NAME") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_sharing (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "process", 0, 0, G_OPTION_ARG_STRING, &self->process,
      _ ("Only the processes whose names have this"), _ ("NAME") },
    { "no-system", 0, 0, G_OPTION_ARG_NONE, &self->share.no_system,
      _ ("Leave out the system’s description"), NULL },
    { "dry-run", 0, 0, G_OPTION_ARG_NONE, &self->share.is_dry_run,
      _ ("Write nothing, and list all that the file would disclose"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_flame_file (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
      _ ("Write this .svg or .folded file, or - for standard output"), _ ("OUT") },
    { "as", 0, 0, G_OPTION_ARG_STRING, &self->type,
      _ ("Write svg or folded, whatever OUT is called"), _ ("TYPE") },
    { "width", 0, 0, G_OPTION_ARG_INT, &self->width, _ ("Make it this wide (1600)"), "PX" },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &self->dark, _ ("Use the dark colours"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_stacks (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "off-cpu", 0, 0, G_OPTION_ARG_NONE, &self->flame.off_cpu,
      _ ("Sum where threads waited, and who woke them"), NULL },
    { "late", 0, 0, G_OPTION_ARG_NONE, &self->flame.late,
      _ ("Set the late frames and cycles against the normal ones"), NULL },
    { "before", 0, 0, G_OPTION_ARG_FILENAME, &self->before, _ ("Set FILE against this trace"),
      _ ("OTHER") },
    { "event", 0, 0, G_OPTION_ARG_FILENAME, &self->event,
      _ ("Sum the samples of this event, where several were sampled"), _ ("NAME") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_with_notes (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "with-notes", 0, 0, G_OPTION_ARG_NONE, &self->markers.with_notes,
      _ ("Write your own bookmarks and rules into it too"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static void
add_query (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "before", 0, 0, G_OPTION_ARG_FILENAME, &self->before,
      _ ("Fill the table “compare”, with this as the trace before"), _ ("OTHER") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
  g_option_context_set_description (
      context, _ ("The SQL follows FILE. “.schema” in its place lists the tables."));
}

static void
add_other (GOptionContext *context, WeftRequest *self, WeftRawOptions *words)
{
  const GOptionEntry entries[] = {
    { "from", 0, 0, G_OPTION_ARG_FILENAME, &self->from,
      _ ("Start here: 3466292000, 3.466292s or +20ms"), _ ("TIME") },
    { "to", 0, 0, G_OPTION_ARG_FILENAME, &self->to, _ ("End here"), _ ("TIME") },
    { "after-from", 0, 0, G_OPTION_ARG_FILENAME, &self->after_from,
      _ ("Start here in the trace after (as --from)"), _ ("TIME") },
    { "after-to", 0, 0, G_OPTION_ARG_FILENAME, &self->after_to,
      _ ("End here in the trace after (as --to)"), _ ("TIME") },
    { "only", 0, 0, G_OPTION_ARG_FILENAME, &self->only,
      _ ("Only rows with each word in their name, process or metric"), _ ("WORDS") },
    { "fail-if-worse", 0, 0, G_OPTION_ARG_STRING, &self->fail_if_worse,
      _ ("Exit with 3 if anything got worse by more than this"), _ ("PERCENT") },
    { "budget", 0, 0, G_OPTION_ARG_FILENAME, &self->markers.budget,
      _ ("A longer wait than this is a finding (5ms)"), _ ("DURATION") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, NULL);
  g_option_context_set_description (context,
                                    _ ("FILE is the trace before. The trace after follows it."));
}

gboolean
weft_raw_options_parse (WeftRawOptions *self, WeftRequest *request, char **arguments,
                        GError **error)
{
  static const struct
  {
    WeftOptionSet set;
    void (*add) (GOptionContext *context, WeftRequest *request, WeftRawOptions *words);
  } groups[] = {
    { WEFT_TAKES_QUERY, add_query },
    { WEFT_TAKES_OTHER, add_other },
    { WEFT_TAKES_PICTURE, add_picture },
    { WEFT_TAKES_EXPORT, add_export },
    { WEFT_TAKES_REPORT, add_report },
    { WEFT_TAKES_EXCERPT, add_excerpt },
    { WEFT_TAKES_REPORT | WEFT_TAKES_EXCERPT, add_sharing },
    { WEFT_TAKES_REPORT | WEFT_TAKES_EXCERPT | WEFT_TAKES_PICTURE | WEFT_TAKES_EXPORT,
      add_aliases },
    { WEFT_TAKES_FLAME_FILE, add_flame_file },
    { WEFT_TAKES_STACKS, add_stacks },
    { WEFT_TAKES_PICTURE | WEFT_TAKES_EXPORT, add_with_notes },
    { WEFT_TAKES_FINDINGS, add_findings },
    { WEFT_TAKES_PROCESS, add_process },
    { WEFT_TAKES_MARKERS, add_markers },
    { WEFT_TAKES_EVENT, add_event },
    { WEFT_TAKES_FILTER, add_filter },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_auto (GStrv) rest = g_strdupv (arguments);
  g_autoptr (GError) failure = NULL;

  g_option_context_set_summary (context, _ (request->command.summary));
  g_option_context_set_description (context, _ ("FILE may be - for standard input."));
  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    if (request->command.options & groups[i].set)
      groups[i].add (context, request, self);
  add_common (context, request, self);

  return g_option_context_parse_strv (context, &rest, &failure)
         || weft_fail (error, WEFT_ERROR_USAGE, "%s", failure->message);
}

void
weft_raw_options_clear (WeftRawOptions *self)
{
  g_free (self->format);
  g_free (self->height);
  g_strfreev (self->tids);
  g_strfreev (self->cpus);
  g_strfreev (self->pids);
  g_strfreev (self->gids);
  g_strfreev (self->files);
}
