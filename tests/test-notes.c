/* SPDX-License-Identifier: MIT */

/* The user's notes: their file, and two writers of one. */

#include "analysis/weft-field-counters.h"
#include "notes/weft-grown-trace.h"
#include "notes/weft-note-entries.h"
#include "notes/weft-notebook.h"
#include "notes/weft-notes-file.h"
#include "weft-test.h"

/* As the first release wrote it. It must open, whole, in every later one. */
#define VERSION_1                                                                                  \
  "{'format':'weft-notes','version':1,'trace':'abc',"                                              \
  "'bookmarks':{'b':{'start_ns':1800000000000000001,'end_ns':1800000000000000003,'tid':7,'note':'" \
  "é <b>','color':'red'}},"                                                                       \
  "'rules':{'r':{'title':'slow','match':'slice warp','color':'green'}},"                           \
  "'pinned':{'p':{'cpu':0}},"                                                                      \
  "'settings':{'limits':{'budget_ns':1000,'frames':'f','period_ns':5,'offset_ns':2},'hidden':{'"   \
  "kinds':'io-wait rule'}}}"

#define FINGERPRINT "abc"

static WeftNotes *
parse (const char *single_quoted, GError **error)
{
  g_autofree char *json = g_strdelimit (g_strdup (single_quoted), "'", '"');

  return weft_notes_parse (weft_text_of (json), error);
}

static void
put_bookmark (WeftNotebook *notebook, const char *id, const char *note)
{
  g_autofree char *words = g_strdup (note);

  weft_notebook_put (notebook, WEFT_SECTION_BOOKMARKS, id,
                     note != NULL ? weft_bookmark_to_entry (&(WeftBookmark){ .note = words })
                                  : NULL);
}

static char *
dup_words (const WeftNotes *notes)
{
  g_autoptr (WeftMarkerOptions) options = weft_notes_dup_marker_options (notes);
  GString *words = g_string_new (NULL);

  for (guint i = 0; i < options->bookmarks->len; i++)
    g_string_append_printf (words, "%s%s", i > 0 ? " " : "",
                            g_array_index (options->bookmarks, WeftBookmark, i).note);
  return g_string_free (words, FALSE);
}

static char *
dup_stored_words (void)
{
  g_autoptr (WeftNotes) notes = NULL;

  weft_notebooks_flush ();
  notes = weft_notes_update (FINGERPRINT, NULL, NULL);
  return dup_words (notes);
}

static WeftNotebook *
open_notebook (void)
{
  WeftNotebook *notebook = weft_notebook_new (FINGERPRINT, NULL);

  weft_notebooks_flush ();
  return notebook;
}

static void
test_version_1_opens_whole (void)
{
  g_autoptr (WeftNotes) notes = parse (VERSION_1, NULL);
  g_autoptr (WeftMarkerOptions) options = weft_notes_dup_marker_options (notes);
  const WeftBookmark *bookmark = &g_array_index (options->bookmarks, WeftBookmark, 0);

  g_assert_cmpint (bookmark->range.start, ==, 1800000000000000001);
  g_assert_cmpstr (bookmark->note, ==, "é <b>");
  g_assert_cmpint (bookmark->hue, ==, WEFT_HUE_RED);
  g_assert_cmpstr (g_array_index (options->rules, WeftRuleNote, 0).match, ==, "slice warp");
  g_assert_cmpint (options->budget + options->period + options->offset, ==, 1007);
  g_assert_cmpstr (weft_notes_get_hidden_kinds (notes), ==, "io-wait rule");
}

static void
test_a_bookmark_keeps_its_task (void)
{
  WeftBookmark saved = { .tid = WEFT_UNKNOWN, .is_on_task = TRUE, .pid = 7, .gid = 5 };
  g_autoptr (WeftNotes) notes = weft_notes_new (FINGERPRINT);
  g_autoptr (WeftNotes) read_back = NULL;
  g_autoptr (GArray) edits = weft_edits_new ();
  g_autoptr (WeftMarkerOptions) options = NULL;
  g_autofree char *json = NULL;
  const WeftBookmark *bookmark;

  weft_notes_plan (notes, WEFT_SECTION_BOOKMARKS, "b", weft_bookmark_to_entry (&saved), edits);
  weft_notes_apply (notes, edits);
  json = weft_notes_to_string (notes);
  read_back = weft_notes_parse (weft_text_of (json), NULL);
  options = weft_notes_dup_marker_options (read_back);
  bookmark = &g_array_index (options->bookmarks, WeftBookmark, 0);

  g_assert_true (bookmark->is_on_task);
  g_assert_cmpint (bookmark->pid, ==, 7);
  g_assert_cmpint (bookmark->gid, ==, 5);
}

static void
test_damage_is_refused (void)
{
  g_autofree char *deep = g_strnfill (100000, '[');
  const char *const bad[] = {
    "",
    "[]",
    "{'format':'weft-notes'",
    deep,
    "{'format':'weft-notes','version':2}",
    "{'format':'weft-notes','version':1,'rules':[]}",
    "{'format':'weft-notes','version':1,'bookmarks':{'b':{'start_ns':2,'end_ns':1}}}",
    "{'format':'weft-notes','version':1,'pinned':{'p':{'tid':'x'}}}"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (bad); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (parse (bad[i], &error));
      g_assert_nonnull (error);
    }
}

static void
test_two_writers_lose_nothing (void)
{
  g_autoptr (WeftNotebook) one = open_notebook (), other = open_notebook ();
  g_autofree char *words = NULL;

  put_bookmark (one, "a", "warp");
  weft_assert_text (dup_stored_words (), "warp");
  put_bookmark (other, "b", "woof");
  weft_assert_text (dup_stored_words (), "warp woof");

  /* Both edit one bookmark, each unaware of the other. */
  put_bookmark (one, "a", "wool");
  put_bookmark (other, "a", "silk");
  words = dup_stored_words ();
  g_assert_nonnull (strstr (words, "wool"));
  g_assert_nonnull (strstr (words, "silk"));
}

static void
test_undo_and_import (void)
{
  g_autoptr (WeftNotebook) notebook = open_notebook ();
  g_autoptr (WeftNotes) theirs = parse (VERSION_1, NULL);

  put_bookmark (notebook, "b", "mine");
  put_bookmark (notebook, "b", NULL);
  weft_assert_text (dup_stored_words (), "");
  weft_notebook_undo (notebook, FALSE);
  weft_notebook_import (notebook, theirs);
  weft_notebook_import (notebook, theirs);
  weft_assert_text (dup_stored_words (), "mine é <b>");
  weft_notebook_undo (notebook, FALSE);
  weft_assert_text (dup_stored_words (), "mine");
  weft_notebook_undo (notebook, TRUE);
  weft_assert_text (dup_stored_words (), "mine é <b>");
}

static void
test_a_newer_file_is_never_overwritten (void)
{
  const char *newer = "{\"format\":\"weft-notes\",\"version\":99}";
  g_autoptr (GFile) file = weft_notes_locate (FINGERPRINT);
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autoptr (WeftNotebook) notebook = NULL;
  char *text = NULL;

  g_file_make_directory_with_parents (folder, NULL, NULL);
  g_assert_true (g_file_set_contents (g_file_peek_path (file), newer, -1, NULL));
  notebook = open_notebook ();
  put_bookmark (notebook, "a", "warp");
  weft_notebooks_flush ();
  g_assert_nonnull (strstr (weft_notebook_get_error (notebook)->message, "newer"));
  weft_assert_text (dup_words (weft_notebook_get_notes (notebook)), "warp");
  g_assert_true (g_file_load_contents (file, NULL, &text, NULL, NULL, NULL));
  weft_assert_text (text, newer);

  /* Once it is out of the way, nothing that was held back is lost. */
  g_assert_true (g_file_delete (file, NULL, NULL));
  put_bookmark (notebook, "b", "woof");
  weft_assert_text (dup_stored_words (), "warp woof");
}

static void
test_the_fingerprint_never_changes (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();

  g_assert_cmpstr (weft_trace_get_fingerprint (trace), ==, "d8133cf8b4a72ad3c661828e4600e814");
}

static void
test_pins_are_found_again (void)
{
  const char *text = SWITCH (0, "100", 0, "R", 7) MARK ("200", "C|7|yarn|3")
      EVENT ("300", "heddle: lift=3 loom=a") EVENT ("400", "heddle: lift=4 loom=b");
  g_autoptr (WeftTrace) trace = weft_test_load_text (text), again = weft_test_load_text (text);
  g_autoptr (GArray) lanes = weft_derive_field_counters (
      trace, weft_trace_find_event_type (trace, "heddle"), "lift", "loom", NULL, NULL);
  const WeftTrackId pins[] = { { WEFT_TRACK_THREAD, 0 },
                               { WEFT_TRACK_CPU, 0 },
                               { WEFT_TRACK_LANE, 0 },
                               { WEFT_TRACK_LANE, g_array_index (lanes, WeftLaneId, 1) } };
  g_autoptr (GArray) edits = weft_edits_new (),
                     found = g_array_new (FALSE, FALSE, sizeof (WeftTrackId));
  g_autoptr (WeftNotes) notes = weft_notes_new ("abc");

  for (gsize i = 0; i < G_N_ELEMENTS (pins); i++)
    {
      g_autofree char *key = NULL;
      JsonObject *entry = weft_pin_to_entry (trace, pins[i], &key);

      weft_notes_plan (notes, WEFT_SECTION_PINNED, key, entry, edits);
    }
  weft_notes_apply (notes, edits);
  weft_notes_find_pins (notes, again, found, NULL);
  g_assert_cmpmem (found->data, found->len * sizeof *pins, pins, sizeof pins);
}

static void
test_an_edit_keeps_what_came_meanwhile (void)
{
  g_autoptr (WeftNotebook) notebook = open_notebook ();
  g_autofree char *original = NULL;

  put_bookmark (notebook, "b", "first");
  original = weft_notes_dup_entry (weft_notebook_get_notes (notebook), WEFT_SECTION_BOOKMARKS, "b");
  put_bookmark (notebook, "b", "theirs");
  weft_notebook_replace (notebook, WEFT_SECTION_BOOKMARKS, "b", original,
                         weft_bookmark_to_entry (&(WeftBookmark){ .note = (char *) "mine" }));
  weft_assert_text (dup_stored_words (), "mine theirs");
}

/* Each text is its own fingerprint. */
static WeftNotebook *
open_with (const char *text)
{
  g_autoptr (GFile) file = weft_test_write ("trace", weft_text_of (text));
  WeftNotebook *notebook = weft_notebook_new (text, file);

  weft_notebooks_flush ();
  return notebook;
}

static char *
dup_words_with (const char *text)
{
  g_autoptr (WeftNotebook) notebook = open_with (text);

  return dup_words (weft_notebook_get_notes (notebook));
}

static void
test_notes_follow_a_trace_that_grows (void)
{
  g_autoptr (WeftNotebook) first = open_with ("[first event]"), later = NULL;

  put_bookmark (first, "a", "warp");
  weft_notebooks_flush ();
  later = open_with ("[first event, second event]");
  weft_assert_text (dup_words (weft_notebook_get_notes (later)), "warp");

  /* One that is deleted from the longer trace stays deleted. */
  put_bookmark (later, "a", NULL);
  put_bookmark (later, "b", "woof");
  weft_notebooks_flush ();
  weft_assert_text (dup_words_with ("[first event, second event]"), "woof");
  weft_assert_text (dup_words_with ("[another event, second event, third event]"), "");
}

static void
test_a_wrong_version_is_named (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (parse ("{'format':'weft-notes','version':'1'}", &error));
  g_assert_true (g_str_has_prefix (error->message, "The “version” of these notes"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  g_test_add_func ("/notes/version-1-opens-whole", test_version_1_opens_whole);
  g_test_add_func ("/notes/a-bookmark-keeps-its-task", test_a_bookmark_keeps_its_task);
  g_test_add_func ("/notes/damage-is-refused", test_damage_is_refused);
  g_test_add_func ("/notes/two-writers-lose-nothing", test_two_writers_lose_nothing);
  g_test_add_func ("/notes/undo-and-import", test_undo_and_import);
  g_test_add_func ("/notes/a-newer-file-is-never-overwritten",
                   test_a_newer_file_is_never_overwritten);
  g_test_add_func ("/notes/the-fingerprint-never-changes", test_the_fingerprint_never_changes);
  g_test_add_func ("/notes/pins-are-found-again", test_pins_are_found_again);
  g_test_add_func ("/notes/an-edit-keeps-what-came-meanwhile",
                   test_an_edit_keeps_what_came_meanwhile);

  g_test_add_func ("/notes/notes-follow-a-trace-that-grows", test_notes_follow_a_trace_that_grows);
  g_test_add_func ("/notes/a-wrong-version-is-named", test_a_wrong_version_is_named);

  return g_test_run ();
}
