/* SPDX-License-Identifier: MIT */

#include "weft-test.h"

#include "timeline/weft-painter.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>

static void
run (const char *const *command)
{
  int status;

  g_assert_true (g_spawn_sync (NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               NULL, &status, NULL)
                 && status == 0);
}

const char *
weft_test_get_folder (void)
{
  static const char *prepared;
  g_autofree char *path = g_test_build_filename (G_TEST_BUILT, "scratch", g_test_get_path (), NULL);
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  if (prepared != g_intern_string (absolute))
    {
      prepared = g_intern_string (absolute);
      run ((const char *const[]){ "rm", "-rf", prepared, NULL });
      g_assert_no_errno (g_mkdir_with_parents (prepared, 0700));
    }
  return prepared;
}

GRand *
weft_test_rand_new (void)
{
  const char *seed = g_getenv ("WEFT_TEST_SEED");

  return g_rand_new_with_seed (seed != NULL ? (guint32) g_ascii_strtoull (seed, NULL, 10) : 1);
}

GFile *
weft_test_write (const char *name, WeftText content)
{
  GFile *file = g_file_new_build_filename (weft_test_get_folder (), name, NULL);
  g_file_delete (file, NULL, NULL);
  g_assert_true (g_file_set_contents_full (g_file_peek_path (file), content.data,
                                           (gssize) content.length, G_FILE_SET_CONTENTS_NONE, 0600,
                                           NULL));
  return file;
}

GFile *
weft_test_find (const char *name)
{
  return g_file_new_for_path (g_test_get_filename (G_TEST_DIST, "traces", name, NULL));
}

char *
weft_test_read (const char *name)
{
  char *content = NULL;

  g_assert_true (g_file_get_contents (g_test_get_filename (G_TEST_DIST, "traces", name, NULL),
                                      &content, NULL, NULL));
  return content;
}

GFile *
weft_test_unpack (const char *name)
{
  run ((const char *const[]){ "tar", "-xf", g_test_get_filename (G_TEST_DIST, "traces", name, NULL),
                              "-C", weft_test_get_folder (), NULL });
  return g_file_new_for_path (weft_test_get_folder ());
}

WeftTrace *
weft_test_load_file (GFile *file)
{
  g_autoptr (GError) error = NULL;
  WeftTrace *trace = weft_load (file, &(WeftLoadOptions){ 0 }, NULL, &error);

  g_assert_no_error (error);
  return trace;
}

WeftTrace *
weft_test_load (const char *name)
{
  g_autoptr (GFile) file = weft_test_find (name);

  return weft_test_load_file (file);
}

WeftTrace *
weft_test_load_text (const char *text)
{
  static guint n_files;
  g_autofree char *name = g_strdup_printf ("trace-%u", n_files++);
  g_autoptr (GFile) file = weft_test_write (name, weft_text_of (text));

  return weft_test_load_file (file);
}

WeftTrace *
weft_test_load_lines (const char *first, ...)
{
  g_autoptr (GString) text = g_string_new (NULL);
  va_list lines;

  va_start (lines, first);
  for (const char *line = first; line != NULL; line = va_arg (lines, const char *))
    g_string_append (text, line);
  va_end (lines);
  return weft_test_load_text (text->str);
}

WeftTrace *
weft_test_load_demo (void)
{
  g_autoptr (GFile) file = g_file_new_for_path (g_getenv ("WEFT_DEMO"));

  return weft_test_load_file (file);
}

void
weft_test_assert_refused (WeftText content, const char *part_of_message)
{
  g_autoptr (GFile) file = weft_test_write ("refused", content);
  g_autoptr (GError) error = NULL;

  g_assert_null (weft_load (file, &(WeftLoadOptions){ 0 }, NULL, &error));
  if (strstr (error->message, part_of_message) == NULL)
    g_assert_cmpstr (error->message, ==, part_of_message);
}

static void
append_cell (GString *out, const WeftTable *table, const WeftCell *row, const char *name)
{
  guint i = 0;

  while (!g_str_equal (table->columns[i].name, name))
    {
      i++;
      g_assert_cmpuint (i, <, table->n_columns);
    }

  if (!weft_cell_is_known (row[i], table->columns[i].type))
    g_string_append_c (out, '-');
  else if (table->columns[i].type >= WEFT_CELL_TEXT)
    g_string_append (out, row[i].text);
  else if (table->columns[i].type == WEFT_CELL_VALUE)
    g_string_append (out, weft_number_format (row[i].value).text);
  else
    g_string_append_printf (out, "%" PRId64,
                            g_str_has_suffix (name, "_ns") ? row[i].number % WEFT_SECOND / WEFT_US
                                                           : row[i].number);
}

char *
weft_test_dup_rows (const WeftTrace *trace, const char *name, gint64 tid, const char *columns)
{
  const WeftTable *table = weft_table_find (name);
  g_autoptr (GArray) tids = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof tid), &tid, 1);
  g_autofree WeftCell *row = g_new (WeftCell, table->n_columns);
  g_auto (GStrv) names = g_strsplit (columns, " ", -1);
  WeftFilter filter = { WEFT_RANGE_ALL, tid != WEFT_UNKNOWN ? tids : NULL, NULL };
  g_auto (WeftCursor) cursor = { table, trace, &filter };
  GString *out = g_string_new (NULL);

  for (const char *separator = ""; weft_cursor_next (&cursor, row); separator = "; ")
    for (guint i = 0; names[i] != NULL; i++)
      {
        g_string_append (out, i == 0 ? separator : " ");
        append_cell (out, table, row, names[i]);
      }
  return g_string_free (out, FALSE);
}

char *
weft_test_dup_problems (const WeftTrace *trace)
{
  g_autoptr (GArray) problems = weft_trace_list_problems (trace);
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < problems->len; i++)
    {
      const WeftProblem *problem = &g_array_index (problems, WeftProblem, i);
      g_autofree char *place = weft_trace_dup_problem_place (trace, problem);

      g_string_append_printf (out, "%s%s*%" PRIu64, i > 0 ? " " : "",
                              weft_problem_get_name (problem), problem->count);
      if (place != NULL)
        g_string_append_printf (out, "@%s", place);
    }
  return g_string_free (out, FALSE);
}

char *
weft_test_dup_history (const WeftTrace *trace)
{
  char *text = NULL;
  gsize size;
  FILE *out = open_memstream (&text, &size);

  for (guint64 i = 0; i < weft_trace_count_events (trace); i++)
    {
      WeftEvent event = weft_trace_get_event (trace, i);

      fprintf (out, "%" PRId64 " %u %u %s\n", event.time, event.cpu, event.thread,
               weft_trace_get_event_type_name (trace, event.type));
    }
  for (const WeftTable *const *table = weft_table_list (); *table != NULL; table++)
    g_assert_true (weft_table_write (*table, trace, &WEFT_FILTER_ALL, WEFT_OUTPUT_CSV, out, NULL));
  fclose (out);
  return text;
}

void
weft_assert_same_history (const WeftTrace *a, const WeftTrace *b)
{
  g_autofree char *first = weft_test_dup_history (a);
  g_autofree char *second = weft_test_dup_history (b);
  WeftText expected = weft_text_of (first), actual = weft_text_of (second);

  /* Line by line, so that a failure shows the first difference and not megabytes. */
  while (expected.length > 0 || actual.length > 0)
    {
      WeftText wanted = weft_text_split (&expected, '\n'), got = weft_text_split (&actual, '\n');

      if (!weft_text_equal (wanted, got))
        g_error ("“%.*s” became “%.*s”", (int) wanted.length, wanted.data, (int) got.length,
                 got.data);
    }
}

WeftThreadId
weft_test_find_thread (const WeftTrace *trace, gint64 tid)
{
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (weft_trace_get_tid (trace, thread) == tid)
      return thread;
  g_error ("There is no thread %d", (int) tid);
}

WeftOutcome
weft_test_shell (const char *command)
{
  g_autofree char *script = g_strconcat (
      "export XDG_CACHE_HOME=$PWD/cache; weft () { \"$WEFT_CLI\" \"$@\"; }; ", command, NULL);
  const char *arguments[] = { "/bin/sh", "-c", script, NULL };
  WeftOutcome outcome;

  g_assert_true (g_spawn_sync (weft_test_get_folder (), (char **) arguments, NULL, 0, NULL, NULL,
                               &outcome.out, &outcome.err, &outcome.status, NULL));
  outcome.status = WEXITSTATUS (outcome.status);
  return outcome;
}

void
weft_assert_command (const char *command, int status, const char *out, const char *err)
{
  g_auto (WeftOutcome) outcome = weft_test_shell (command);

  if (outcome.status != status || !g_pattern_match_simple (out, outcome.out)
      || !g_pattern_match_simple (err, outcome.err))
    g_error ("%s\nStatus %d, wanted %d\nOutput: %.2000s\nWanted: %s\nErrors: %.2000s\nWanted: %s",
             command, outcome.status, status, outcome.out, out, outcome.err, err);
}

void
weft_outcome_clear (WeftOutcome *self)
{
  g_free (self->out);
  g_free (self->err);
}

void
weft_test_limit_files (guint64 size)
{
  struct rlimit limit;

  signal (SIGXFSZ, SIG_IGN);
  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &limit));
  g_assert_no_errno (
      setrlimit (RLIMIT_FSIZE, &(struct rlimit){ MIN (size, limit.rlim_max), limit.rlim_max }));
}

static void
die_cb (int number)
{
  raise (SIGKILL);
}

void
weft_test_die_writing (guint64 size)
{
  weft_test_limit_files (size);
  signal (SIGXFSZ, die_cb);
}

void
weft_test_spin (gint64 deadline, const char *awaited)
{
  if (g_get_monotonic_time () > deadline)
    g_error ("Gave up waiting at %s", awaited);
  if (!g_main_context_iteration (NULL, FALSE))
    g_usleep (1000);
}

gboolean
weft_test_is_painted_whole (WeftTrace *trace, gint64 tid)
{
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_autoptr (WeftPainter) painter = weft_painter_new (NULL);
  g_auto (WeftView) view = { .width = 1200, .height = 400 };
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, view.width, view.height);
  WeftTrackId cpu = { WEFT_TRACK_CPU, 0 };
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (surface);
  gboolean is_whole;
  WeftSpan run;

  for (guint64 i = 0;
       weft_span_get (trace, cpu, i, &run) && weft_trace_get_tid (trace, run.thread) != tid;)
    i++;
  weft_view_reset (&view, trace, weft_rows_new (trace, options, &WEFT_FILTER_ALL));
  weft_painter_paint (painter, &view, surface);
  pixels += (weft_view_get_row_y (&view, weft_rows_find_track (view.rows, cpu)) + WEFT_BAR_INSET)
                * view.width
            + (int) weft_view_time_to_x (&view, run.range.end) - 20;
  is_whole = memcmp (pixels, pixels + 1, 16 * sizeof *pixels) == 0;
  cairo_surface_destroy (surface);
  return is_whole;
}
