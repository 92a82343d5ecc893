/* SPDX-License-Identifier: MIT */

/* Reports, excerpts and the notes that travel with them. The traces are made up. */

#include "base/weft-save.h"
#include "document/weft-document.h"
#include "notes/weft-note-entries.h"
#include "notes/weft-sent-notes.h"
#include "report/weft-shared-file.h"
#include "timeline/weft-navigation.h"
#include "weft-script.h"
#include "weft-test.h"

#define MS 1000
#define AT(microseconds) (WEFT_SECOND + WEFT_US * (microseconds))
#define STALL ((WeftRange){ AT (1000 * MS), AT (1040 * MS) })

enum
{
  VICTIM = 1,
  HOG,
  BYSTANDER,
  RENAMED,
};

/* Names that have nothing to do with the stall: a thread's, another's before and after it is
 * renamed, and one that only an event's field has. */
static const char *const secrets[] = { "bank-client", "tor", "diary-sync", "ghostwriter" };
static const char *const other_secrets[] = { "chess-engine-2", "vpn", "unsent-mail", "nobodyhome" };

static void
write_bystanders (WeftScript *script, const char *const *names)
{
  weft_script_switch (script, 1, 999 * MS + 100, "R", BYSTANDER);
  weft_script_write (script, 1, 999 * MS + 200, "tracing_mark_write: B|3|sync of %s", names[0]);
  weft_script_write (script, 1, 999 * MS + 300,
                     "sched_process_exec: filename=/opt/bin/%s pid=3 old_pid=3", names[0]);
  weft_script_write (script, 1, 999 * MS + 400, "console: %s was started by %s", names[2],
                     names[1]);
  weft_script_write (script, 1, 999 * MS + 500,
                     "oom_score_adj_update: pid=77 comm=%s oom_score_adj=0", names[3]);
  weft_script_write (script, 1, 999 * MS + 600, "tracing_mark_write: C|3|queue of %s|4", names[0]);
  weft_script_write (script, 1, 999 * MS + 700, "hrtimer_cancel: hrtimer=0xffff888012345678");
}

/* "hog" keeps the victim off CPU 0 for 40 ms, while the others have CPU 1. */
static GFile *
write_trace (const char *victim, const char *const *names)
{
  g_autoptr (WeftScript) script = weft_script_new ();

  weft_script_name (script, VICTIM, victim, 120);
  weft_script_name (script, HOG, "hog", 9);
  weft_script_name (script, BYSTANDER, names[0], 120);
  weft_script_name (script, RENAMED, names[1], 120);
  for (int i = 1; i <= 12; i++)
    {
      weft_script_wake_by_interrupt (script, 0, i * i * MS, VICTIM);
      weft_script_switch (script, 0, i * i * MS + 10, "R", VICTIM);
      weft_script_switch (script, 0, i * i * MS + 200, "S", 0);
    }

  weft_script_switch (script, 0, 999 * MS, "R", HOG);
  write_bystanders (script, names);
  weft_script_wake_by_interrupt (script, 0, 1000 * MS, VICTIM);
  weft_script_write (script, 1, 1019 * MS, "tracing_mark_write: E|3");
  weft_script_switch (script, 1, 1020 * MS, "S", RENAMED);
  weft_script_write (script, 1, 1021 * MS,
                     "task_rename: pid=4 oldcomm=%s newcomm=%s oom_score_adj=0", names[1],
                     names[2]);
  weft_script_name (script, RENAMED, names[2], 120);
  /* At the very end of the wait, so that it is quoted as evidence. */
  weft_script_switch (script, 1, 1040 * MS, "S", 0);
  weft_script_switch (script, 0, 1040 * MS, "S", VICTIM);
  weft_script_switch (script, 0, 1045 * MS, "S", 0);
  weft_script_switch (script, 1, 3000 * MS, "R", BYSTANDER);
  weft_script_switch (script, 1, 3001 * MS, "S", 0);
  return weft_test_write ("trace.txt", weft_text_of_string (script->text));
}

static void
write_notes (const char *note)
{
  g_autoptr (WeftNotes) notes = weft_notes_new ("");
  g_autofree char *json = NULL;

  weft_notes_put (notes, WEFT_SECTION_BOOKMARKS, "a",
                  weft_bookmark_to_entry (&(WeftBookmark){ NULL, STALL, VICTIM, (char *) note }));
  json = weft_notes_to_string (notes);
  g_object_unref (weft_test_write ("notes.json", weft_text_of (json)));
}

static char *
dup_output (const char *command)
{
  g_auto (WeftOutcome) outcome = weft_test_shell (command);

  g_assert_cmpint (outcome.status, ==, 0);
  return g_steal_pointer (&outcome.out);
}

static void
assert_has (const char *text, const char *part)
{
  if (strstr (text, part) == NULL)
    g_error ("“%s” is not in: %.2000s", part, text);
}

static void
test_a_report_is_one_page (void)
{
  g_autoptr (GFile) file = write_trace ("editor", secrets);
  g_autofree char *page = NULL;

  write_notes ("Since the update");
  page = dup_output ("weft report trace.txt -o - --notes notes.json --message 'For Ann'");
  assert_has (page, "<h2>editor (nice 0) was held up for 40.0");
  assert_has (page, "<blockquote>For Ann</blockquote>");
  assert_has (page, "<blockquote>Since the update</blockquote>");
  assert_has (page, "editor was ready while hog held CPU 0");
  assert_has (page, "sched_switch: prev_comm=hog");
  assert_has (page, "<img class=\"dark\"");
  assert_has (page, "src=\"data:image/png;base64,iVBOR");
  assert_has (page, "<h2>The System</h2>");
  g_assert_false (
      g_regex_match_simple ("(src|srcset|href)=\"(?!data:|#)|url\\(|@import|<script", page, 0, 0));

  weft_assert_command ("weft report trace.txt -o r.html --incident 2", 2, "", "*no incident 2*");
  weft_assert_command ("weft report trace.txt -o trace.txt", 2, "", "*trace.txt*");
}

static void
test_text_stays_text (void)
{
  g_autoptr (GFile) file = write_trace ("<img src=x>*a*", secrets);
  g_autofree char *page = NULL, *markdown = NULL;

  write_notes ("</blockquote><script>1</script> [x](http://y) @ann #12 `c`\n# heading");
  page = dup_output ("weft report trace.txt -o - --notes notes.json");
  assert_has (page, "&lt;img src=x&gt;*a*");
  assert_has (page, "&lt;/blockquote&gt;&lt;script&gt;");
  g_assert_null (strstr (page, "<img src=x"));
  g_assert_null (strstr (page, "<script"));

  markdown = dup_output ("weft report trace.txt -o - --as markdown --notes notes.json");
  assert_has (markdown, "### \\<img src=x\\>\\*a\\* (nice 0) was held up");
  assert_has (markdown, "\\[x\\](http:\u2060//y) @\u2060ann \\#\u206012 \\`c\\` \\# heading\n");
}

/* With the names' own bytes, which compression would hide. */
static char *
dup_shared (const char *const *names, const char *command)
{
  g_autoptr (GFile) file = write_trace ("editor", names);
  g_autofree char *note = g_strdup_printf ("Is it %s again?", names[0]);
  g_autofree char *line =
      g_strconcat ("weft ", command, " --notes notes.json | gzip -cdf | tr '\\0' ' '", NULL);

  write_notes (note);
  return dup_output (line);
}

/* If two traces that differ only in those names give the same bytes, then nothing in the file can
 * tell what the names were: no sentence, no event, and no pixel of a picture. */
static void
test_replaced_names_leave_no_trace (gconstpointer command)
{
  g_autofree char *replacing = g_strconcat (command, " --replace-names", NULL);
  g_autofree char *plain = dup_shared (secrets, command);
  g_autofree char *first = dup_shared (secrets, replacing);
  g_autofree char *second = dup_shared (other_secrets, replacing);

  assert_has (plain, secrets[0]);
  assert_has (plain, secrets[2]);
  g_assert_true (g_str_equal (first, second));
  assert_has (first, "Is it process-");
  assert_has (first, "editor");
  assert_has (first, "hog");
  g_assert_null (strstr (first, secrets[0]));
  g_assert_null (strstr (first, secrets[2]));
  g_assert_null (strstr (first, secrets[3]));
}

static void
test_an_image_or_an_export_has_replaced_names (gconstpointer command)
{
  g_autofree char *plain =
      g_strconcat (command, " trace.txt -o - --notes notes.json | cksum #", NULL);
  g_autofree char *replacing =
      g_strconcat (command, " trace.txt -o - --notes notes.json --replace-names | cksum #", NULL);
  g_autofree char *first = dup_shared (secrets, plain), *second = dup_shared (other_secrets, plain);

  g_assert_cmpstr (first, !=, second);
  g_free (first);
  first = dup_shared (secrets, replacing);
  g_assert_false (g_str_has_suffix (first, " 0\n"));
  weft_assert_text (dup_shared (other_secrets, replacing), first);
}

static void
test_an_export_keeps_the_names_that_were_asked_for (void)
{
  g_autofree char *text = dup_shared (
      secrets, "export trace.txt -o - --as chrome-json --replace-names --keep-name hog");

  assert_has (text, "hog");
  g_assert_null (strstr (text, "editor"));
  weft_assert_command ("weft render trace.txt -o a.png --keep-name hog", 2, "",
                       "*needs --replace-names*");
}

/* Or the test above would prove nothing about them. */
static void
test_the_pictures_do_have_names (void)
{
  const char *command = "report trace.txt -o - --no-system --as html";
  g_autofree char *first = dup_shared (secrets, command),
                  *second = dup_shared (other_secrets, command);
  const char *picture = strstr (first, "base64,");

  g_assert_cmpint (strncmp (picture, strstr (second, "base64,"), strcspn (picture, "\"")), !=, 0);
}

static void
test_the_disclosure_is_what_is_in_the_file (void)
{
  g_autoptr (GFile) file = write_trace ("editor", secrets);
  g_autofree char *excerpt = NULL, *replaced = NULL, *report = NULL;

  write_notes ("Since the update");
  excerpt = dup_output ("weft excerpt trace.txt --dry-run --notes notes.json");
  assert_has (excerpt, "\n  bank-client\n");
  assert_has (excerpt, "Your own words\n  Since the update\n");
  assert_has (excerpt, "Log lines\n  diary-sync was started by tor\n");
  assert_has (excerpt, "Paths\n  /opt/bin/bank-client\n");
  assert_has (excerpt, "Kernel addresses\n  ffff888012345678\n");
  assert_has (excerpt, "\n  sync of bank-client\n");
  assert_has (excerpt, "\n  ghostwriter\n");

  replaced = dup_output ("weft excerpt trace.txt --dry-run --replace-names --keep-name tor");
  assert_has (replaced, "\n  tor\n");
  g_assert_null (strstr (replaced, "bank-client"));
  g_assert_null (strstr (replaced, "Your own words"));

  /* Only the picture has this name. */
  report = dup_output ("weft report trace.txt --dry-run");
  assert_has (report, "\n  bank-client\n");
  g_assert_null (strstr (report, "Log lines"));
  weft_assert_command ("weft report trace.txt --dry-run --as markdown | grep -c bank-client", 1,
                       "0\n", "*");
  weft_assert_command ("weft report trace.txt -o r.html", 0, "",
                       "*discloses*editor*--replace-names*");
}

static WeftDocument *
open_document (GFile *file)
{
  WeftDocument *document = weft_document_new ();

  weft_document_set_size (document, 1000, 600);
  weft_document_load (document, file, NULL);
  weft_wait_until (weft_document_get_markers (document) != NULL);
  return document;
}

static void
close_document (WeftDocument *document)
{
  g_assert_finalize_object (document);
  weft_notebooks_flush ();
}

static GFile *
save_excerpt (WeftDocument *document)
{
  g_autoptr (WeftSharing) sharing = weft_sharing_new ("trace", weft_document_get_view (document),
                                                      weft_document_get_row_options (document),
                                                      weft_document_dup_notes (document));
  g_autoptr (WeftSharedFile) shared = NULL;
  GFile *file = g_file_new_build_filename (weft_test_get_folder (), "stall.weft", NULL);

  sharing->format = WEFT_SHARE_EXCERPT;
  sharing->selected = weft_document_get_selected_incident (document);
  shared = weft_shared_file_new (sharing, NULL, NULL);
  g_assert_true (weft_save (file, weft_shared_file_write, shared, NULL, NULL));
  return file;
}

static void
add_bookmark (WeftDocument *document, const char *id, WeftRange range)
{
  weft_notebook_put (weft_document_get_notebook (document), WEFT_SECTION_BOOKMARKS, id,
                     weft_bookmark_to_entry (&(WeftBookmark){ NULL, range, VICTIM, (char *) id }));
}

static guint
count_bookmarks (WeftDocument *document)
{
  g_autoptr (WeftMarkerOptions) options = weft_document_dup_marker_options (document);

  return options->bookmarks->len;
}

static void
assert_shows_the_stall (WeftDocument *document, WeftRange shown)
{
  const WeftView *view = weft_document_get_view (document);

  weft_wait_until (weft_document_get_selected_incident (document) != NULL);
  g_assert_cmpint (weft_document_get_selected_incident (document)->harm.work.range.start, ==,
                   STALL.start);
  g_assert_cmpint (weft_trace_get_tid (view->trace, weft_view_get_selected_thread (view)), ==,
                   VICTIM);
  g_assert_cmpint (weft_view_get_range (view).start, ==, shown.start);
  g_assert_cmpint (weft_view_get_range (view).end, ==, shown.end);
  g_assert_cmpstr (weft_document_get_row_options (document)->search, ==, "edit, hog");
  g_assert_cmpuint (weft_document_get_row_options (document)->chain->len, >=, 2);
  g_assert_true (weft_document_get_row_options (document)->hide_slices);
}

static void
test_an_excerpt_opens_at_the_same_view (void)
{
  g_autoptr (GFile) file = write_trace ("editor", secrets), excerpt = NULL;
  WeftRange shown = { AT (999 * MS + 500), AT (1042 * MS) };
  WeftDocument *document = open_document (file);

  weft_document_show_incident (document, 0);
  weft_document_set_range (document, shown);
  g_object_set (document, "search", "edit, hog", "hide-slices", TRUE, NULL);
  add_bookmark (document, "within", STALL);
  add_bookmark (document, "outside", (WeftRange){ AT (2990 * MS), AT (2995 * MS) });
  excerpt = save_excerpt (document);
  close_document (document);

  document = open_document (file);
  assert_shows_the_stall (document, shown);
  close_document (document);

  document = open_document (excerpt);
  assert_shows_the_stall (document, shown);
  g_assert_cmpint (weft_trace_get_range (weft_document_get_trace (document)).end, <,
                   AT (2990 * MS));
  weft_assert_problems (weft_document_get_trace (document), "");
  g_assert_cmpuint (count_bookmarks (document), ==, 1);
  g_assert_false (weft_notebook_can_undo (weft_document_get_notebook (document), FALSE));

  /* They are the reader's own now, and what they delete stays deleted. */
  weft_notebook_put (weft_document_get_notebook (document), WEFT_SECTION_BOOKMARKS, "sent-0", NULL);
  close_document (document);
  document = open_document (excerpt);
  g_assert_cmpuint (count_bookmarks (document), ==, 0);
  close_document (document);
}

static void
keep_marker_cb (const WeftMarker *marker, gpointer kept)
{
  *(WeftMarker *) kept = *marker;
}

static void
test_a_selected_bookmark_is_selected_again (void)
{
  g_autoptr (GFile) file = write_trace ("editor", secrets);
  WeftDocument *document = open_document (file);
  WeftMarker marker = { 0 };

  add_bookmark (document, "a", (WeftRange){ AT (1010 * MS), AT (1020 * MS) });
  weft_wait_until (!weft_document_is_searching (document));
  weft_markers_query (weft_document_get_markers (document),
                      WEFT_KIND (weft_marker_kind_find ("bookmark")), WEFT_RANGE_ALL,
                      WEFT_EVERY_MARKER, keep_marker_cb, &marker);
  weft_document_show_marker (document, &marker);
  close_document (document);

  document = open_document (file);
  weft_wait_until (weft_document_get_selected_bookmark (document) != NULL);
  g_assert_cmpstr (weft_document_get_selected_bookmark (document), ==, "a");
  close_document (document);
}

static void
test_notes_know_a_cut_of_their_trace (void)
{
  g_autoptr (GFile) file = write_trace ("editor", secrets);
  g_autoptr (WeftTrace) whole = weft_test_load_file (file), other = NULL;
  g_autoptr (WeftNotes) notes = weft_notes_new (weft_trace_get_fingerprint (whole));
  g_autofree char *json = NULL;

  /* Its ends are no events. */
  weft_notes_put (notes, WEFT_SECTION_BOOKMARKS, "a",
                  weft_bookmark_to_entry (&(WeftBookmark){
                      NULL, { AT (1005 * MS), AT (1006 * MS) }, VICTIM, (char *) "here" }));
  weft_notes_add_landmarks (notes, whole);
  json = weft_notes_to_string (notes);
  g_object_unref (weft_test_write ("notes.json", weft_text_of (json)));
  weft_assert_command ("weft export trace.txt -o cut.txt --from 1.9s --to 2.1s && "
                       "weft markers cut.txt --notes notes.json 2>&1 | grep -c 'another trace'",
                       1, "0\n", "*");

  other = weft_test_load_lines ("t7-7 [000] .... 1.900001: a: b=1\n",
                                "t7-7 [000] .... 2.100001: a: b=1\n", NULL);
  g_assert_false (weft_notes_belong_to (notes, other));
}

static void
test_the_system_travels_unless_it_is_left_out (void)
{
  /* A Perfetto packet of system info, with the kernel's names and Android's build. */
  weft_assert_command (
      "weft export \"$WEFT_DEMO\" -o phone.pftrace --to +50ms && "
      "printf "
      "'\\n\\035\\352\\002\\032\\n\\021\\n\\005Linux\\032\\0036.1\\042\\003arm\\022\\005pixel' "
      ">>phone.pftrace && weft excerpt phone.pftrace -o a.weft --to +20ms && "
      "weft report a.weft -o - --as markdown",
      0, "*- Kernel: Linux 6.1 arm\n- System: pixel\n*", "*description (2): Linux 6.1 arm*");
  weft_assert_command (
      "weft excerpt phone.pftrace -o - --to +20ms --no-system | gzip -d | grep -ac pixel", 1, "0\n",
      "*");
}

static void
test_a_caption_is_below_the_picture (void)
{
  g_autoptr (GFile) file = write_trace ("editor", secrets);
  g_autofree char *svg = NULL;

  write_notes ("Since the <b>update");
  svg = dup_output ("weft render trace.txt -o - --as svg --from 2s --to 2.04s --tid 1 --height 300 "
                    "--notes notes.json --caption");
  /* A line each for the note, the thread, the sentence and the one share. */
  g_assert_cmpint (weft_text_number_after (weft_text_of (svg), "height=\""), >, 300 + 4 * 14);
  weft_assert_command ("weft render trace.txt -o a.png --caption", 0, "", "*no caption*");
}

static void
test_why_of_a_row_is_of_the_whole_life (void)
{
  g_autoptr (GFile) file = write_trace ("editor", secrets);
  g_autoptr (WeftTrace) trace = weft_test_load_file (file);
  g_autoptr (WeftRowOptions) rows = weft_row_options_new ();
  WeftThreadId thread = weft_test_find_thread (trace, VICTIM);
  WeftView view = { trace, .range = STALL, .zoomed = TRUE,
                    .selection = { WEFT_SELECTION_TRACK, .track = { WEFT_TRACK_THREAD, thread } } };
  g_autoptr (WeftScene) scene = weft_scene_new_for_view (&view, rows, NULL, NULL);

  g_assert_cmpint (scene->view.why->range.start, ==,
                   weft_trace_get_thread_life (trace, thread).start);
  g_assert_cmpint (scene->view.why->range.end, ==, weft_trace_get_thread_life (trace, thread).end);
}

static void
test_own_words_are_not_replaced (void)
{
  static const char *const names[] = { "block", "disk", "waits", "ghostwriter" };
  g_autofree char *text = dup_shared (
      names,
      "report trace.txt -o - --as markdown --replace-names --frames 'draw disk' --period 1ms");
  g_autofree char *checked =
      dup_shared (names, "report trace.txt -o - --as markdown --replace-names");

  assert_has (checked, "Checked: waits of over");
  assert_has (text, "a wait for a disk looks like");
  assert_has (text, "There are no “block” events");
  assert_has (text, "No slice is called “draw process-");
}

static void
test_a_broken_rule_tells_no_name (void)
{
  g_autoptr (GFile) file = write_trace ("editor", secrets);
  g_autoptr (GFile) notes = weft_test_write (
      "notes.json", weft_text_of ("{\"format\": \"weft-notes\", \"version\": 1, \"trace\": \"\", "
                                  "\"rules\": {\"a\": {\"match\": \"sql SELECT *\\nFROM tor\"}}}"));
  g_autofree char *text =
      dup_output ("weft report trace.txt -o - --as markdown --notes notes.json --replace-names");

  assert_has (text, "One of the rules could not be applied");
  g_assert_false (g_regex_match_simple ("\\btor\\b", text, 0, 0));
}

/* `expected` is a glob for `text`, when a process called `name` is not involved. */
static void
assert_replaced (const char *name, const char *text, const char *expected)
{
  g_autoptr (WeftScript) script = weft_script_new ();
  g_autoptr (GHashTable) involved = g_hash_table_new (NULL, NULL);
  g_autoptr (WeftTrace) trace = NULL;
  g_autoptr (WeftAliases) aliases = NULL;
  g_autofree char *replaced = NULL;

  weft_script_name (script, BYSTANDER, name, 120);
  weft_script_switch (script, 0, 10, "R", BYSTANDER);
  weft_script_write (script, 0, 20, "<stack trace>\n => worker_thread\n => kthread");
  weft_script_switch (script, 0, 30, "S", 0);
  trace = weft_script_load (script);
  aliases = weft_aliases_new (trace, involved, NULL);
  replaced = weft_aliases_dup_text (aliases, text);
  if (!g_pattern_match_simple (expected, replaced))
    g_error ("“%s” became “%s”", text, replaced);
}

static void
test_only_the_kernels_names_are_kept (void)
{
  WEFT_FOREACH (name, WEFT_LIST (char, "btrfs-assistant", "xfs-backup", "writebackd", "swapper-ui",
                                 "kswapd-mon", "flush-thread", "f2fs_io", "rcu_bench"))
    assert_replaced (name, name, "process-?");
  WEFT_FOREACH (name, WEFT_LIST (char, "btrfs-cleaner", "xfs-conv/sda1", "writeback", "kswapd0",
                                 "kworker/u8:2", "flush-8:0", "f2fs_discard-25", "rcuop/3"))
    assert_replaced (name, name, name);
  assert_replaced ("worker", "worker in worker_thread+0x1c", "process-? in worker_thread+0x1c");
}

static void
test_a_name_that_the_kernel_cut_is_replaced_whole (void)
{
  assert_replaced ("zebravault-ente", "/opt/zebravault-enterprise-daemon.sh -v",
                   "/opt/process-? -v");
  assert_replaced ("zebravault-ente", "zebravault-ente-42 [001]", "process-?-42 [001]");
}

static void
test_a_package_is_replaced_with_its_process (void)
{
  assert_replaced ("com.vpn:remote", "com.vpn:remote opens /data/com.vpn/a",
                   "process-? opens /data/process-?/a");
}

static void
test_a_profile_has_its_verdict (void)
{
  g_autoptr (GFile) file = weft_test_write (
      "perf.txt",
      weft_text_of ("bank-client 7 [000] 1.000000: 1000 cycles:\n\t 4010 spin (/bin/a)\n\n"
                    "bank-client 7 [000] 1.001000: 1000 cycles:\n\t 4010 spin (/bin/a)\n\n"));

  weft_assert_command ("weft report perf.txt -o - --as markdown --replace-names", 0,
                       "*The heaviest thread is process-*spin*", "*");
}

static void
test_the_options_travel (void)
{
  g_autoptr (GFile) file = write_trace ("editor", secrets);

  weft_assert_command (
      "weft excerpt trace.txt -o - --budget 2ms --frames sync --period 8ms --rule 'event console' "
      "--from 1.9s --to 2.1s | gzip -d | grep -ao 'notes {.*'",
      0, "*\"event console\"*\"budget_ns\":2000000,\"frames\":\"sync\",\"period_ns\":8000000*",
      "*");
  weft_assert_command ("weft report trace.txt -o - --as markdown --rule 'event console'", 0,
                       "*Rules*event console*", "*");
}

static void
test_imported_notes_replace_the_row_choices (void)
{
  g_autoptr (GFile) file = write_trace ("editor", secrets);
  g_autoptr (WeftNotes) notes = weft_notes_new ("");
  WeftDocument *document = open_document (file);
  const WeftRowOptions *options;

  g_object_set (document, "search", "hog", "hide-slices", TRUE, NULL);
  weft_document_import_notes (document, notes);
  options = weft_document_get_row_options (document);
  g_assert_false (options->hide_slices);
  g_assert_true (options->search == NULL || *options->search == '\0');
  close_document (document);
}

static void
test_damage_to_an_excerpt_is_told (void)
{
  g_autoptr (GFile) file = write_trace ("editor", secrets);

  weft_assert_command ("weft excerpt trace.txt -o a.weft && head -c -30 a.weft >short.weft", 0, "",
                       "*");
  weft_assert_command ("weft incidents short.weft", 0, "*", "*cut short*");
  weft_assert_command (
      "gzip -d <a.weft | sed 's/notes {/notes [/' >bad.weft && weft incidents bad.weft", 0,
      "*editor*", "*The notes in the excerpt cannot be read*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/share/a-report-is-one-page", test_a_report_is_one_page);
  g_test_add_func ("/share/text-stays-text", test_text_stays_text);
  g_test_add_data_func ("/share/replaced-names-leave-no-trace/html", "report trace.txt -o -",
                        test_replaced_names_leave_no_trace);
  g_test_add_data_func ("/share/replaced-names-leave-no-trace/markdown",
                        "report trace.txt -o - --as markdown", test_replaced_names_leave_no_trace);
  g_test_add_data_func ("/share/replaced-names-leave-no-trace/excerpt", "excerpt trace.txt -o -",
                        test_replaced_names_leave_no_trace);
  g_test_add_data_func ("/share/replaced-names-leave-no-trace/image", "render --caption",
                        test_an_image_or_an_export_has_replaced_names);
  g_test_add_data_func ("/share/replaced-names-leave-no-trace/json", "export --as chrome-json",
                        test_an_image_or_an_export_has_replaced_names);
  g_test_add_data_func ("/share/replaced-names-leave-no-trace/perfetto", "export --as perfetto",
                        test_an_image_or_an_export_has_replaced_names);
  g_test_add_func ("/share/an-export-keeps-the-names-that-were-asked-for",
                   test_an_export_keeps_the_names_that_were_asked_for);
  g_test_add_func ("/share/the-pictures-do-have-names", test_the_pictures_do_have_names);
  g_test_add_func ("/share/the-disclosure-is-what-is-in-the-file",
                   test_the_disclosure_is_what_is_in_the_file);
  g_test_add_func ("/share/an-excerpt-opens-at-the-same-view",
                   test_an_excerpt_opens_at_the_same_view);
  g_test_add_func ("/share/a-selected-bookmark-is-selected-again",
                   test_a_selected_bookmark_is_selected_again);
  g_test_add_func ("/share/notes-know-a-cut-of-their-trace", test_notes_know_a_cut_of_their_trace);
  g_test_add_func ("/share/a-caption-is-below-the-picture", test_a_caption_is_below_the_picture);
  g_test_add_func ("/share/the-system-travels-unless-it-is-left-out",
                   test_the_system_travels_unless_it_is_left_out);
  g_test_add_func ("/share/why-of-a-row-is-of-the-whole-life",
                   test_why_of_a_row_is_of_the_whole_life);
  g_test_add_func ("/share/own-words-are-not-replaced", test_own_words_are_not_replaced);
  g_test_add_func ("/share/a-broken-rule-tells-no-name", test_a_broken_rule_tells_no_name);
  g_test_add_func ("/share/only-the-kernels-names-are-kept", test_only_the_kernels_names_are_kept);
  g_test_add_func ("/share/a-name-that-the-kernel-cut-is-replaced-whole",
                   test_a_name_that_the_kernel_cut_is_replaced_whole);
  g_test_add_func ("/share/a-package-is-replaced-with-its-process",
                   test_a_package_is_replaced_with_its_process);
  g_test_add_func ("/share/a-profile-has-its-verdict", test_a_profile_has_its_verdict);
  g_test_add_func ("/share/the-options-travel", test_the_options_travel);
  g_test_add_func ("/share/imported-notes-replace-the-row-choices",
                   test_imported_notes_replace_the_row_choices);
  g_test_add_func ("/share/damage-to-an-excerpt-is-told", test_damage_to_an_excerpt_is_told);
  return g_test_run ();
}
