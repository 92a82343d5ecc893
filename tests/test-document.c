/* SPDX-License-Identifier: MIT */

/* An open trace with no display: loading, selection, navigation, pins, findings and undo. */

#include "document/weft-document.h"
#include "notes/weft-note-entries.h"
#include "timeline/weft-navigation.h"
#include "weft-test.h"

#define AT(microseconds) (1000000000 + (microseconds) *1000)
#define BUDGET ((gint64) 100 * 1000)

/* t7 wakes t8, which then waits 200 µs for the CPU. */
#define TRACE                                                                                      \
  SWITCH (0, "100", 9, "S", 8)                                                                     \
  SWITCH (0, "150", 8, "S", 7)                                                                     \
  WAKE ("sched_wakeup", 0, "d..3", "200", 7, 8, 0)                                                 \
  SWITCH (0, "400", 7, "S", 8) SWITCH (0, "900", 8, "S", 9)

typedef struct
{
  WeftDocument *document;
  const WeftView *view;
  GFile *file;
  GString *notices;
  guint n_selections;
  guint n_failed_steps;
} Fixture;

static void
count_cb (guint *count)
{
  (*count)++;
}

static void
notice_cb (GString *notices, const WeftNotice *notice)
{
  g_string_append_printf (notices, "%s%s;", notice->text, notice->offers_undo ? " (undo)" : "");
}

static void
load (Fixture *self)
{
  weft_document_load (self->document, self->file, NULL);
  g_assert_true (weft_document_is_loading (self->document));
  weft_wait_until (weft_document_get_markers (self->document) != NULL);
}

static void
open_document (Fixture *self)
{
  self->document = weft_document_new ();
  self->view = weft_document_get_view (self->document);
  g_signal_connect_swapped (self->document, "notice", G_CALLBACK (notice_cb), self->notices);
  g_signal_connect_swapped (self->document, "selection-changed", G_CALLBACK (count_cb),
                            &self->n_selections);
  g_signal_connect_swapped (self->document, "step-failed", G_CALLBACK (count_cb),
                            &self->n_failed_steps);
  weft_document_set_size (self->document, 1000, 600);
  load (self);
}

static void
close_document (Fixture *self)
{
  g_assert_finalize_object (g_steal_pointer (&self->document));
  weft_notebooks_flush ();
}

static void
set_up (Fixture *self, gconstpointer data)
{
  self->file = weft_test_write ("trace.txt", weft_text_of (TRACE));
  self->notices = g_string_new (NULL);
  open_document (self);
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  close_document (self);
  g_object_unref (self->file);
  g_string_free (self->notices, TRUE);
}

static GActionGroup *
get_actions (Fixture *self, const char *name)
{
  GActionGroup *actions = weft_document_get_view_actions (self->document);

  return g_action_group_has_action (actions, name)
             ? actions
             : weft_document_get_marker_actions (self->document);
}

static gboolean
can (Fixture *self, const char *name)
{
  return g_action_group_get_action_enabled (get_actions (self, name), name);
}

static void
activate (Fixture *self, const char *name)
{
  g_assert_true (can (self, name));
  g_action_group_activate_action (get_actions (self, name), name, NULL);
}

static WeftTrackId
get_track (Fixture *self, gint64 tid)
{
  return (WeftTrackId){ WEFT_TRACK_THREAD, weft_test_find_thread (self->view->trace, tid) };
}

static void
select_thread (Fixture *self, gint64 tid)
{
  weft_document_show (self->document, &(WeftSubject){ WEFT_SUBJECT_TRACK, get_track (self, tid) });
}

static void
assert_selected (Fixture *self, gint64 tid, gint64 start, gint64 end)
{
  WeftRange range;

  g_assert_cmpuint (weft_view_get_selected_thread (self->view), ==, get_track (self, tid).index);
  g_assert_true (weft_view_get_selected_range (self->view, &range));
  g_assert_cmpint (range.start, ==, AT (start));
  g_assert_cmpint (range.end, ==, AT (end));
}

static void
select_the_wait (Fixture *self)
{
  weft_document_show (self->document,
                      &(WeftSubject){ WEFT_SUBJECT_SPAN, get_track (self, 8), 2, AT (200) });
  assert_selected (self, 8, 200, 400);
}

static void
test_a_bad_file_has_an_error (void)
{
  g_autoptr (WeftDocument) document = weft_document_new ();
  g_autoptr (GFile) file = weft_test_find ("not-a-trace.txt");

  weft_document_load (document, file, NULL);
  weft_wait_until (!weft_document_is_loading (document));
  g_assert_nonnull (weft_document_get_error (document));
  g_assert_null (weft_document_get_trace (document));
  g_assert_false (
      g_action_group_get_action_enabled (weft_document_get_view_actions (document), "zoom-in"));
}

static void
test_keys_walk_along_a_row (Fixture *self, gconstpointer data)
{
  guint before;

  select_the_wait (self);
  before = self->n_selections;
  activate (self, "step-forward");
  assert_selected (self, 8, 400, 900);
  g_assert_cmpuint (self->n_selections, ==, before + 1);

  for (int i = 0; i < 4; i++)
    activate (self, "step-back");
  assert_selected (self, 8, 100, 150);
  g_assert_cmpuint (self->n_failed_steps, ==, 1);

  activate (self, "select-nothing");
  g_assert_cmpint (self->view->selection.kind, ==, WEFT_SELECTION_NONE);
  g_assert_false (can (self, "zoom-selection"));
}

static void
test_wakeups_lead_there_and_back (Fixture *self, gconstpointer data)
{
  select_the_wait (self);
  activate (self, "go-to-waker");
  assert_selected (self, 7, 150, 400);
  activate (self, "go-to-woken");
  assert_selected (self, 8, 200, 400);
}

static void
test_back_returns_to_each_view (Fixture *self, gconstpointer data)
{
  g_autoptr (GError) error = NULL;
  gint64 zoomed_length;

  g_assert_false (can (self, "go-back"));
  activate (self, "zoom-in");
  zoomed_length = weft_range_length (weft_view_get_range (self->view));
  g_assert_cmpint (zoomed_length, <, AT (900) - AT (100));

  g_assert_true (weft_document_go_to_time (self->document, "1.000300", NULL));
  g_assert_cmpint (self->view->selection.range.start, ==, AT (300));
  g_assert_false (weft_document_go_to_time (self->document, "7.0", &error));
  g_assert_nonnull (error);

  activate (self, "go-back");
  g_assert_cmpint (weft_range_length (weft_view_get_range (self->view)), ==, zoomed_length);
  activate (self, "go-back");
  g_assert_cmpint (weft_view_get_range (self->view).start, ==, AT (100));
  g_assert_cmpint (weft_view_get_range (self->view).end, ==, AT (900));
}

static void
test_showing_a_thread_clears_the_filter (Fixture *self, gconstpointer data)
{
  int height = self->view->rows->height;

  g_object_set (self->document, "search", "t7", NULL);
  weft_wait_until (self->view->rows->height < height);
  select_thread (self, 8);
  g_assert_cmpstr (weft_document_get_row_options (self->document)->search, ==, "");
  g_assert_cmpstr (self->notices->str, ==, "The filter was cleared to show this thread;");
  weft_wait_until (weft_view_get_selected_row (self->view) != NULL);
}

static void
test_findings_follow_the_budget (Fixture *self, gconstpointer data)
{
  g_assert_cmpuint (weft_document_get_findings (self->document)->entries->len, ==, 0);
  g_object_set (self->document, "default-budget", BUDGET, NULL);
  g_assert_true (weft_document_is_searching (self->document));
  weft_wait_until (!weft_document_is_searching (self->document));
  g_assert_cmpuint (weft_document_get_findings (self->document)->entries->len, ==, 1);

  activate (self, "next-marker");
  g_assert_true (self->view->selection.has_marker);
  assert_selected (self, 8, 200, 400);
}

static guint
count_bookmarks (Fixture *self)
{
  weft_wait_until (!weft_document_is_searching (self->document));
  return weft_markers_get_options (weft_document_get_markers (self->document))->bookmarks->len;
}

static void
add_bookmark (Fixture *self)
{
  WeftBookmark bookmark = { .note = (char *) "Here", .range = { AT (500), AT (600) } };

  weft_bookmark_set_row (&bookmark, self->view->trace, WEFT_NO_THREAD);
  weft_notebook_put (weft_document_get_notebook (self->document), WEFT_SECTION_BOOKMARKS, "mine",
                     weft_bookmark_to_entry (&bookmark));
  g_assert_cmpuint (count_bookmarks (self), ==, 1);
}

static void
test_deleting_a_bookmark_is_undone (Fixture *self, gconstpointer data)
{
  g_assert_false (can (self, "undo"));
  add_bookmark (self);
  g_assert_false (can (self, "delete-selected"));
  activate (self, "next-marker");
  g_assert_cmpstr (weft_document_get_selected_bookmark (self->document), ==, "mine");

  activate (self, "delete-selected");
  g_assert_cmpstr (self->notices->str, ==, "The bookmark was deleted (undo);");
  g_assert_cmpuint (count_bookmarks (self), ==, 0);
  g_assert_null (weft_document_get_selected_bookmark (self->document));
  activate (self, "undo");
  g_assert_cmpuint (count_bookmarks (self), ==, 1);
  activate (self, "redo");
  g_assert_cmpuint (count_bookmarks (self), ==, 0);
}

static void
assert_place_is_restored (Fixture *self)
{
  const WeftRowOptions *options = weft_document_get_row_options (self->document);

  weft_wait_until (options->pinned->len == 1);
  g_assert_true (weft_row_options_is_pinned (options, get_track (self, 8)));
  g_assert_cmpint (weft_view_get_range (self->view).start, ==, AT (300));
  g_assert_cmpuint (count_bookmarks (self), ==, 1);
}

static void
test_the_place_outlasts_reloading_and_closing (Fixture *self, gconstpointer data)
{
  add_bookmark (self);
  weft_document_pin (self->document, get_track (self, 8));
  weft_document_set_range (self->document, (WeftRange){ AT (300), AT (700) });

  g_object_unref (weft_test_write ("trace.txt", weft_text_of (TRACE SWITCH (0, "950", 9, "S", 7))));
  load (self);
  g_assert_cmpint (weft_trace_get_range (self->view->trace).end, ==, AT (950));
  assert_place_is_restored (self);

  close_document (self);
  open_document (self);
  assert_place_is_restored (self);
}

static void
add_test (const char *path, void (*test) (Fixture *self, gconstpointer data))
{
  g_test_add (path, Fixture, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/document/a-bad-file-has-an-error", test_a_bad_file_has_an_error);
  add_test ("/document/keys-walk-along-a-row", test_keys_walk_along_a_row);
  add_test ("/document/wakeups-lead-there-and-back", test_wakeups_lead_there_and_back);
  add_test ("/document/back-returns-to-each-view", test_back_returns_to_each_view);
  add_test ("/document/showing-a-thread-clears-the-filter",
            test_showing_a_thread_clears_the_filter);
  add_test ("/document/findings-follow-the-budget", test_findings_follow_the_budget);
  add_test ("/document/deleting-a-bookmark-is-undone", test_deleting_a_bookmark_is_undone);
  add_test ("/document/the-place-outlasts-reloading-and-closing",
            test_the_place_outlasts_reloading_and_closing);
  return g_test_run ();
}
