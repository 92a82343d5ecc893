/* SPDX-License-Identifier: MIT */

/* What users stored with a released Weft opens whole. */

#define G_SETTINGS_ENABLE_BACKEND

#include "config.h"
#include "notes/weft-note-entries.h"
#include "notes/weft-notes-file.h"
#include "weft-test.h"

#include <gio/gsettingsbackend.h>

static GFile *
find (const char *name)
{
  return g_file_new_for_path (g_test_get_filename (G_TEST_DIST, "released", "c648d91", name, NULL));
}

static void
test_notes (void)
{
  g_autoptr (GFile) file = find ("notes.json");
  g_autoptr (WeftTrace) demo = weft_test_load_demo ();
  g_autoptr (WeftNotes) notes = weft_notes_load (file, NULL);
  g_autoptr (WeftMarkerOptions) options = weft_notes_dup_marker_options (notes);
  g_autoptr (GArray) pins = g_array_new (FALSE, FALSE, sizeof (WeftTrackId));
  const WeftBookmark *bookmark = &g_array_index (options->bookmarks, WeftBookmark, 0);
  const WeftRuleNote *rule = &g_array_index (options->rules, WeftRuleNote, 0);
  const WeftTrackId pinned[] = { { WEFT_TRACK_CPU, 1 },
                                 { WEFT_TRACK_THREAD, weft_test_find_thread (demo, 124) } };
  JsonObject *view = weft_notes_get_setting (notes, WEFT_SETTING_VIEW);
  g_autofree char *stored = NULL;

  g_assert_cmpstr (weft_notes_get_fingerprint (notes), ==, weft_trace_get_fingerprint (demo));
  g_assert_cmpint (bookmark->range.start, ==, 3466289919);
  g_assert_cmpint (bookmark->range.end, ==, 3489331392);
  g_assert_cmpstr (bookmark->note, ==, "lock held <b>é");
  g_assert_cmpuint (weft_bookmark_find_row (bookmark, demo), ==, pinned[1].index);
  g_assert_cmpstr (rule->match, ==, "slice decode* if duration > 2ms");
  g_assert_cmpint (rule->hue, ==, WEFT_HUE_PURPLE);
  g_assert_cmpstr (options->frames, ==, "frame");
  g_assert_cmpint (options->period, ==, 16667000);
  g_assert_cmpstr (weft_notes_get_hidden_kinds (notes), ==, "starvation");
  g_assert_cmpint (json_object_get_int_member (view, "start_ns"), ==, 3465209603);

  g_assert_cmpuint (options->deadlines->len + options->slice_deadlines->len, ==, 0);

  weft_notes_find_pins (notes, demo, pins, NULL);
  g_assert_cmpmem (pins->data, pins->len * sizeof *pinned, pinned, sizeof pinned);

  /* Saving them again loses nothing. */
  g_assert_true (g_file_load_contents (file, NULL, &stored, NULL, NULL, NULL));
  weft_assert_text (weft_notes_to_string (notes), stored);
}

/* GSettings ignores a stored value whose key is gone, or whose type or range has changed. */
static void
test_settings (void)
{
  g_autoptr (GFile) file = find ("settings.ini");
  g_autoptr (GKeyFile) stored = g_key_file_new ();
  g_autoptr (GSettingsBackend) backend =
      g_keyfile_settings_backend_new (g_file_peek_path (file), "/", NULL);
  g_autoptr (GSettings) settings = g_settings_new_with_backend (WEFT_APP_ID, backend);
  g_autofree char *group = NULL;
  g_auto (GStrv) keys = NULL;

  g_assert_true (
      g_key_file_load_from_file (stored, g_file_peek_path (file), G_KEY_FILE_NONE, NULL));
  group = g_key_file_get_start_group (stored);
  keys = g_key_file_get_keys (stored, group, NULL, NULL);
  g_assert_cmpuint (g_strv_length (keys), ==, 10);

  for (char **key = keys; *key != NULL; key++)
    {
      g_autoptr (GVariant) value = g_settings_get_user_value (settings, *key);
      g_autofree char *text = g_key_file_get_value (stored, group, *key, NULL);

      g_assert_nonnull (value);
      weft_assert_text (g_variant_print (value, FALSE), text);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/released/c648d91/notes", test_notes);
  g_test_add_func ("/released/c648d91/settings", test_settings);

  return g_test_run ();
}
