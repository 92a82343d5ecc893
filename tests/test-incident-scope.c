/* SPDX-License-Identifier: MIT */

/* Incidents in an open trace with no display: choosing one, the scope, and the user's deadlines. */

#include "document/weft-document.h"
#include "notes/weft-incident-notes.h"
#include "notes/weft-note-entries.h"
#include "timeline/weft-marker-lane.h"
#include "timeline/weft-navigation.h"
#include "weft-script.h"
#include "weft-test.h"

#define INDEXER 129
#define MUTE_IO "mute-cause:io"

typedef struct
{
  WeftDocument *document;
  const WeftView *view;
  GFile *file;
} Fixture;

static void
wait_for_search (Fixture *self)
{
  weft_wait_until (weft_document_get_markers (self->document) != NULL
                   && !weft_document_is_searching (self->document));
}

static void
close_document (Fixture *self)
{
  if (self->document != NULL)
    g_assert_finalize_object (g_steal_pointer (&self->document));
  weft_notebooks_flush ();
}

static void
open_again (Fixture *self)
{
  close_document (self);
  self->document = weft_document_new ();
  self->view = weft_document_get_view (self->document);
  weft_document_set_size (self->document, 1000, 600);
  weft_document_load (self->document, self->file, NULL);
  wait_for_search (self);
}

static void
open_demo (Fixture *self)
{
  self->file = g_file_new_for_path (g_getenv ("WEFT_DEMO"));
  open_again (self);
}

static void
open_text (Fixture *self, const char *text)
{
  self->file = weft_test_write ("trace.txt", weft_text_of (text));
  open_again (self);
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  close_document (self);
  g_clear_object (&self->file);
}

static void
activate (Fixture *self, const char *name, GVariant *parameter)
{
  GActionGroup *actions = g_str_equal (name, "undo")
                              ? weft_document_get_marker_actions (self->document)
                              : weft_document_get_incident_actions (self->document);

  g_assert_true (g_action_group_get_action_enabled (actions, name));
  g_action_group_activate_action (actions, name, parameter);
}

static const WeftScopedIncidents *
get_list (Fixture *self)
{
  return weft_document_get_incidents (self->document);
}

static const WeftIncident *
get_entry (Fixture *self, guint index)
{
  g_assert_cmpuint (index, <, get_list (self)->entries->len);
  return get_list (self)->entries->pdata[index];
}

/* -1 if no entry has it. */
static int
find_cause (Fixture *self, WeftDelayCause cause)
{
  for (guint i = 0; i < get_list (self)->entries->len; i++)
    if (get_entry (self, i)->delay.cause == cause)
      return (int) i;
  return -1;
}

static const WeftIncident *
show_cause (Fixture *self, WeftDelayCause cause)
{
  activate (self, "show", g_variant_new_uint32 ((guint) find_cause (self, cause)));
  g_assert_nonnull (weft_document_get_chosen_incident (self->document));
  return weft_document_get_chosen_incident (self->document);
}

static void
assert_selected (Fixture *self, WeftRange range)
{
  WeftRange selected, seen = weft_view_get_range (self->view);

  g_assert_true (weft_view_get_selected_range (self->view, &selected));
  g_assert_cmpint (selected.start, ==, range.start);
  g_assert_cmpint (selected.end, ==, range.end);
  g_assert_true (self->view->zoomed && seen.start <= range.start && seen.end >= range.end);
}

static void
test_choosing_gathers_the_story (Fixture *self, gconstpointer data)
{
  const WeftIncident *incident;
  WeftTrackId culprit;

  open_demo (self);
  g_assert_false (self->view->zoomed);
  g_assert_null (weft_document_get_chosen_incident (self->document));

  incident = show_cause (self, WEFT_DELAY_PRIORITY_INVERSION);
  assert_selected (self, incident->harm.work.range);
  g_assert_true (self->view->why == incident->why);
  culprit = (WeftTrackId){ WEFT_TRACK_THREAD, weft_test_find_thread (self->view->trace, INDEXER) };
  weft_wait_until (weft_rows_find_track (self->view->rows, culprit)->group == WEFT_GROUP_CHAIN);

  /* The entry stays open while the user looks around, but its chain goes. */
  weft_document_show (self->document, &(WeftSubject){ WEFT_SUBJECT_TRACK, culprit });
  g_assert_null (self->view->why);
  g_assert_null (weft_document_get_selected_incident (self->document));
  g_assert_true (weft_document_get_chosen_incident (self->document) == incident);
  activate (self, "close", NULL);
  g_assert_null (weft_document_get_chosen_incident (self->document));

  activate (self, "next", NULL);
  activate (self, "next", NULL);
  g_assert_true (weft_document_get_selected_incident (self->document) == get_entry (self, 1));
  activate (self, "previous", NULL);
  activate (self, "previous", NULL);
  g_assert_true (weft_document_get_selected_incident (self->document) == get_entry (self, 0));
}

static void
test_evidence_and_normal_work (Fixture *self, gconstpointer data)
{
  const WeftIncident *incident;
  const GArray *links;

  open_demo (self);
  incident = show_cause (self, WEFT_DELAY_PRIORITY_INVERSION);
  links = weft_document_get_incident_links (self->document);
  g_assert_nonnull (strstr (g_array_index (links, WeftIncidentLink, 0).text, "indexer"));
  g_assert_cmpuint (links->len, >, incident->repeats->len + incident->effects->len);
  for (guint i = 0; i < links->len; i++)
    {
      const WeftIncidentLink *link = &g_array_index (links, WeftIncidentLink, i);

      activate (self, "follow", g_variant_new_uint32 (i));
      assert_selected (self,
                       link->other != NULL ? link->other->harm.work.range : link->place.range);
      g_assert_true (weft_document_get_selected_incident (self->document) == link->other);
    }

  activate (self, "compare", NULL);
  assert_selected (self, incident->harm.normal[0].range);
  g_assert_cmpint (self->view->selection.late.end, ==, incident->harm.work.range.end);
  g_assert_cmpint (weft_view_get_range (self->view).end, >=, incident->harm.work.range.end);
}

/* Its one incident is a wait for a lock, which is a little longer than the sleep in it. */
static void
test_keys_lead_from_an_incident_and_back (Fixture *self, gconstpointer data)
{
  g_autoptr (WeftScript) script = weft_script_new ();

  weft_script_name (script, 1, "editor", 120);
  weft_script_name (script, 2, "saver", 120);
  weft_script_switch (script, 1, 0, "R", 2);
  weft_script_switch (script, 0, 10, "R", 1);
  weft_script_write (script, 0, 20, "sys_futex(uaddr: 601040, op: 80, val: 2, utime: 0)");
  weft_script_switch (script, 0, 30, "S", 0);
  weft_script_wake (script, 1, 40000, 1);
  weft_script_switch (script, 0, 40010, "R", 1);
  weft_script_write (script, 0, 40020, "sys_futex -> 0x0");
  weft_script_switch (script, 1, 41000, "S", 0);
  open_text (self, script->text->str);
  g_assert_cmpuint (get_list (self)->entries->len, ==, 1);

  activate (self, "next", NULL);
  g_action_group_activate_action (weft_document_get_view_actions (self->document), "go-to-waker",
                                  NULL);
  g_assert_cmpuint (weft_view_get_selected_thread (self->view), ==,
                    weft_test_find_thread (self->view->trace, 2));
  activate (self, "next", NULL);
  g_assert_true (weft_document_get_selected_incident (self->document) == get_entry (self, 0));
}

static void
test_a_mute_is_kept_and_undone (Fixture *self, gconstpointer data)
{
  open_demo (self);
  show_cause (self, WEFT_DELAY_IO);
  activate (self, "add-term", g_variant_new_string (MUTE_IO));
  g_assert_cmpint (find_cause (self, WEFT_DELAY_IO), ==, -1);
  g_assert_cmpuint (get_list (self)->n_hidden, ==, 1);
  g_assert_null (weft_document_get_chosen_incident (self->document));
  g_assert_null (self->view->why);

  activate (self, "undo", NULL);
  g_assert_cmpuint (get_list (self)->n_hidden, ==, 0);

  show_cause (self, WEFT_DELAY_PRIORITY_INVERSION);
  activate (self, "add-term", g_variant_new_string ("mute-thread:audio"));
  g_assert_nonnull (weft_document_get_selected_incident (self->document));
  open_again (self);
  g_assert_cmpint (find_cause (self, WEFT_DELAY_OWN_WORK), ==, -1);
  activate (self, "remove", g_variant_new_string ("mute-thread:audio"));
  g_assert_cmpint (find_cause (self, WEFT_DELAY_OWN_WORK), >=, 0);
}

static void
test_focus (Fixture *self, gconstpointer data)
{
  open_demo (self);
  activate (self, "add-term", g_variant_new_string ("focus-process:not here"));
  g_assert_cmpuint (get_list (self)->n_hidden, ==, 0);

  show_cause (self, WEFT_DELAY_OWN_WORK);
  activate (self, "focus-process", NULL);
  g_assert_cmpuint (get_list (self)->n_hidden, ==, 0);
  activate (self, "focus-thread", NULL);
  g_assert_cmpint (find_cause (self, WEFT_DELAY_OWN_WORK), >=, 0);
  g_assert_cmpint (find_cause (self, WEFT_DELAY_IO), ==, -1);
}

static void
test_terms_for_all_traces (Fixture *self, gconstpointer data)
{
  g_auto (GStrv) common = NULL;

  open_demo (self);
  g_object_set (self->document, "common-terms", WEFT_LIST (char, "from a newer Weft", MUTE_IO),
                NULL);
  g_assert_cmpuint (get_list (self)->n_hidden, ==, 1);

  activate (self, "toggle-common", g_variant_new_string (MUTE_IO));
  g_assert_false (weft_document_is_common_term (self->document, MUTE_IO));
  g_assert_cmpuint (get_list (self)->n_hidden, ==, 1);
  activate (self, "toggle-common", g_variant_new_string (MUTE_IO));
  g_assert_true (weft_document_is_common_term (self->document, MUTE_IO));

  activate (self, "remove", g_variant_new_string (MUTE_IO));
  g_assert_cmpuint (get_list (self)->n_hidden, ==, 0);
  g_object_get (self->document, "common-terms", &common, NULL);
  g_assert_cmpstrv (common, WEFT_LIST (char, "from a newer Weft"));
}

static void
test_processes_stay_together (Fixture *self, gconstpointer data)
{
  WeftIncident ranked[] = { { .harm.process = 5 },
                            { .harm.process = 2 },
                            { .harm.process = WEFT_NO_PROCESS },
                            { .harm.process = 5 },
                            { .harm.process = 2 } };
  const WeftIncident *grouped[] = { ranked, ranked + 3, ranked + 1, ranked + 4, ranked + 2 };
  WeftScopedIncidents list = { .entries = g_ptr_array_new () };

  for (gsize i = 0; i < G_N_ELEMENTS (ranked); i++)
    g_ptr_array_add (list.entries, ranked + i);
  weft_scoped_incidents_group (&list);
  g_assert_cmpmem (list.entries->pdata, list.entries->len * sizeof (gpointer), grouped,
                   sizeof grouped);
  g_ptr_array_unref (list.entries);
}

static void
set_deadline (Fixture *self, const char *key, gint64 allowed)
{
  weft_notebook_put (weft_document_get_notebook (self->document), WEFT_SECTION_SETTINGS, key,
                     weft_deadline_to_entry (allowed));
  g_assert_true (weft_document_is_searching (self->document));
  wait_for_search (self);
}

static guint
count_harms (Fixture *self, WeftHarmKind kind, gint64 allowed)
{
  guint n = 0;

  for (guint i = 0; i < get_list (self)->entries->len; i++)
    n += get_entry (self, i)->harm.kind == kind
         && (allowed == WEFT_UNKNOWN || get_entry (self, i)->harm.allowed == allowed);
  return n;
}

static void
test_deadlines (Fixture *self, gconstpointer data)
{
  open_demo (self);
  set_deadline (self, "deadline-thread:audio", 10 * WEFT_MS);
  g_assert_cmpuint (count_harms (self, WEFT_HARM_MISSED_PERIOD, 10 * WEFT_MS), ==, 1);
  set_deadline (self, "deadline-thread:audio", 30 * WEFT_MS);
  g_assert_cmpuint (count_harms (self, WEFT_HARM_MISSED_PERIOD, 10 * WEFT_MS), ==, 0);

  /* A limit for other slices leaves the frames as they were. */
  set_deadline (self, "deadline-slice:mix", 12 * WEFT_MS);
  g_assert_cmpuint (count_harms (self, WEFT_HARM_MISSED_PERIOD, 12 * WEFT_MS), ==, 1);
  g_assert_cmpuint (count_harms (self, WEFT_HARM_LATE_FRAME, WEFT_UNKNOWN), >, 1);

  set_deadline (self, "deadline-slice:frame", 70 * WEFT_MS);
  open_again (self);
  g_assert_cmpuint (count_harms (self, WEFT_HARM_LATE_FRAME, WEFT_UNKNOWN), ==, 1);
  g_assert_cmpuint (count_harms (self, WEFT_HARM_LATE_FRAME, 70 * WEFT_MS), ==, 1);
  set_deadline (self, "deadline-slice:frame", 0);
  g_assert_cmpuint (count_harms (self, WEFT_HARM_LATE_FRAME, WEFT_UNKNOWN), ==, 0);

  activate (self, "remove", g_variant_new_string ("deadline-slice:frame"));
  wait_for_search (self);
  g_assert_cmpuint (count_harms (self, WEFT_HARM_LATE_FRAME, WEFT_UNKNOWN), >, 1);
}

static void
test_a_bookmark_keeps_the_list (Fixture *self, gconstpointer data)
{
  g_autoptr (WeftScopedIncidents) before = NULL;

  open_demo (self);
  before = weft_scoped_incidents_ref (weft_document_get_incidents (self->document));
  weft_notebook_put (
      weft_document_get_notebook (self->document), WEFT_SECTION_BOOKMARKS, "a",
      weft_bookmark_to_entry (&(WeftBookmark){ .range = weft_view_get_range (self->view) }));
  wait_for_search (self);
  g_assert_true (get_list (self) == before);
}

static void
test_a_stopped_trace_opens_at_its_end (Fixture *self, gconstpointer data)
{
  g_autoptr (GString) text = g_string_new ("# tracer: timerlat\n");

  for (int i = 1; i <= 20; i++)
    g_string_append_printf (
        text,
        "<idle>-0 [002] d.h1. 68.%03d002: #%d context irq timer_latency 1800 ns\n"
        "timerlat/2-500 [002] ..... 68.%03d%03d: #%d context thread timer_latency %d000 ns\n",
        i, i, i, i < 20 ? 9 : 400, i, i < 20 ? 9 : 400);
  open_text (self, text->str);

  g_assert_true (weft_document_get_selected_incident (self->document)->harm.stopped_trace);
  g_assert_true (self->view->zoomed);
  g_assert_cmpint (weft_view_get_range (self->view).end, >=,
                   weft_trace_get_range (self->view->trace).end);
  g_assert_true (
      weft_track_id_equal (self->view->selection.track, (WeftTrackId){ WEFT_TRACK_CPU, 2 }));

  /* Not again, once the user has gone elsewhere. */
  weft_document_set_range (self->document, (WeftRange){ 68002 * WEFT_MS, 68004 * WEFT_MS });
  open_again (self);
  g_assert_cmpint (weft_view_get_range (self->view).start, ==, 68002 * WEFT_MS);
}

static void
test_the_command_follows_the_notes (Fixture *self, gconstpointer data)
{
  g_autofree char *own = NULL, *fail_on = NULL, *without = NULL, *by_option = NULL;

  open_demo (self);
  activate (self, "add-term", g_variant_new_string ("focus-thread:audio"));
  set_deadline (self, "deadline-thread:audio", 20 * WEFT_MS);
  close_document (self);

  own = g_strdup_printf ("XDG_DATA_HOME='%s' \"$WEFT_CLI\" incidents \"$WEFT_DEMO\"",
                         g_get_user_data_dir ());
  weft_assert_command (own, 0, "1. *audio*20.0 ms*",
                       "*deadlines are those in your notes*hide ? incidents*");
  fail_on = g_strconcat (own, " --fail-on critical --format csv | grep -c ,io,", NULL);
  weft_assert_command (fail_on, 1, "0\n", "*hide ? incidents*");
  without = g_strconcat (own, " --no-notes --format csv 2>&1 | grep -c -e ,io, -e notes", NULL);
  weft_assert_command (without, 0, "1\n", "");
  by_option = g_strconcat (own, " --process player --format csv", NULL);
  weft_assert_command (by_option, 0, "*,io,*", "*");
}

static void
test_odd_settings_are_ignored (Fixture *self, gconstpointer data)
{
  g_autoptr (WeftNotes) notes = weft_notes_parse (
      weft_text_of ("{\"format\": \"weft-notes\", \"version\": 1, \"settings\": {"
                    "\"deadline-thread:a\": {}, \"deadline-thread:b:c\": {\"period_ns\": 7},"
                    "\"mute-process:d\": {}, \"mute-cause:new\": {\"thread\": 5}}}"),
      NULL);
  g_autoptr (WeftMarkerOptions) options = weft_notes_dup_marker_options (notes);
  g_auto (GStrv) terms = weft_notes_list_terms (notes);

  g_assert_cmpuint (options->deadlines->len, ==, 1);
  g_assert_cmpstr (g_array_index (options->deadlines, WeftDeadline, 0).thread, ==, "b:c");
  g_assert_cmpstrv (terms, WEFT_LIST (char, "mute-cause:new"));
  open_demo (self);
  weft_document_import_notes (self->document, notes);
  wait_for_search (self);
  g_assert_cmpuint (get_list (self)->n_hidden, ==, 0);
}

static void
test_an_unused_deadline_is_said (Fixture *self, gconstpointer data)
{
  const GPtrArray *gaps;

  open_demo (self);
  set_deadline (self, "deadline-thread:audio", 10 * WEFT_MS);
  set_deadline (self, "deadline-slice:needs none", 0);
  g_assert_false (get_list (self)->incidents->has_unused_deadline);

  set_deadline (self, "deadline-slice:absent", WEFT_MS);
  set_deadline (self, "deadline-thread:absent", WEFT_MS);
  g_assert_true (get_list (self)->incidents->has_unused_deadline);
  gaps = get_list (self)->incidents->gaps;
  g_assert_cmpuint (gaps->len, >=, 2);
  for (guint i = 0; i < 2; i++)
    g_assert_true (g_str_has_prefix (gaps->pdata[i], "Your deadline for “absent” was not"));
}

static void
test_it_opens_where_the_scheduling_is (Fixture *self, gconstpointer data)
{
  open_text (self, "a-7 [000] ..... 10.000000: tracing_mark_write: C|7|old|1\n"
                   "a-7 [000] d..2. 40.000000: sched_switch: a:7 [120] S ==> b:8 [120]\n"
                   "b-8 [000] d..2. 50.000000: sched_switch: b:8 [120] S ==> a:7 [120]\n");
  g_assert_cmpint (weft_view_get_range (self->view).start, ==, 40 * WEFT_SECOND);
  g_assert_cmpint (weft_view_get_bounds (self->view).start, ==, 10 * WEFT_SECOND);
}

static void
test_the_lane_has_every_incident (Fixture *self, gconstpointer data)
{
  const WeftIncident *frame;
  WeftHit hit;
  double x;

  open_demo (self);
  frame = get_entry (self, (guint) find_cause (self, WEFT_DELAY_SLEEP));
  x = weft_view_time_to_x (self->view, frame->harm.work.range.start);
  hit = weft_view_hit (self->view, x, WEFT_MARKERS_TOP + 1);
  g_assert_cmpint (hit.kind, ==, WEFT_HIT_INCIDENT);
  weft_document_show_repeat (self->document, hit.incident);
  g_assert_true (weft_document_get_selected_incident (self->document) == frame);
  g_assert_true (weft_view_find_open_incident (self->view) == frame);

  activate (self, "add-term", g_variant_new_string ("mute-cause:sleep"));
  x = weft_view_time_to_x (self->view, frame->harm.work.range.start);
  g_assert_null (weft_view_find_incident (self->view, x));
}

static void
test_a_row_option_keeps_the_selection_in_sight (Fixture *self, gconstpointer data)
{
  const WeftRow *row;
  int y;

  open_demo (self);
  weft_document_show (
      self->document,
      &(WeftSubject){ WEFT_SUBJECT_TRACK,
                      { WEFT_TRACK_THREAD, weft_test_find_thread (self->view->trace, INDEXER) } });
  y = weft_view_get_selected_row (self->view)->y;
  g_object_set (self->document, "nest-queues", TRUE, NULL);
  weft_wait_until (weft_view_get_selected_row (self->view)->y != y);
  row = weft_view_get_selected_row (self->view);
  g_assert_true (
      weft_view_find_row (self->view, weft_view_get_row_y (self->view, row) + row->height - 1)
      == row);
}

static void
add_test (const char *name, void (*test) (Fixture *self, gconstpointer data))
{
  g_autofree char *path = g_strconcat ("/incident-scope/", name, NULL);

  g_test_add (path, Fixture, NULL, NULL, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  add_test ("choosing-gathers-the-story", test_choosing_gathers_the_story);
  add_test ("evidence-and-normal-work", test_evidence_and_normal_work);
  add_test ("a-mute-is-kept-and-undone", test_a_mute_is_kept_and_undone);
  add_test ("focus", test_focus);
  add_test ("a-row-option-keeps-the-selection-in-sight",
            test_a_row_option_keeps_the_selection_in_sight);
  add_test ("terms-for-all-traces", test_terms_for_all_traces);
  add_test ("processes-stay-together", test_processes_stay_together);
  add_test ("deadlines", test_deadlines);
  add_test ("a-bookmark-keeps-the-list", test_a_bookmark_keeps_the_list);
  add_test ("a-stopped-trace-opens-at-its-end", test_a_stopped_trace_opens_at_its_end);
  add_test ("the-command-follows-the-notes", test_the_command_follows_the_notes);
  add_test ("odd-settings-are-ignored", test_odd_settings_are_ignored);
  add_test ("an-unused-deadline-is-said", test_an_unused_deadline_is_said);
  add_test ("it-opens-where-the-scheduling-is", test_it_opens_where_the_scheduling_is);
  add_test ("keys-lead-from-an-incident-and-back", test_keys_lead_from_an_incident_and_back);
  add_test ("the-lane-has-every-incident", test_the_lane_has_every_incident);

  return g_test_run ();
}
