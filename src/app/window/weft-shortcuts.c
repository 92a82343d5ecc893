/* SPDX-License-Identifier: MIT */

#include "app/window/weft-shortcuts.h"

#include <glib/gi18n.h>
#include <string.h>

#define PAGE WEFT_KEYS_OF_PAGE
#define GRAPH WEFT_KEYS_OF_GRAPH
#define ELSEWHERE WEFT_KEYS_BOUND_ELSEWHERE

static const WeftShortcut shortcuts[] = {
  { N_ ("General") },
  { N_ ("Open a trace"), "<Control>o", "win.open" },
  { N_ ("Open a trace folder"), "<Control><Shift>o", "win.open-folder" },
  { N_ ("Reload"), "<Control>r F5", "win.reload" },
  { N_ ("Compare two traces"), "<Control>d", "win.compare" },
  { N_ ("Share a report"), "<Control><Shift>h", "page.share" },
  { N_ ("Share an excerpt"), "<Control><Shift>x", "page.share-excerpt" },
  { N_ ("Copy as Markdown"), "<Control><Shift>m", "page.copy-markdown" },
  { N_ ("Save as a PNG image"), "<Control><Shift>s", "page.save-image::png" },
  { N_ ("Export the trace"), "<Control>e", "page.export" },
  { N_ ("Next or previous tab"), "<Control>Page_Down <Control>Page_Up", NULL, ELSEWHERE },
  { N_ ("Close the tab"), "<Control>w", "win.close-tab" },
  { N_ ("New window"), "<Control>n", "app.new-window" },
  { N_ ("Preferences"), "<Control>comma", "app.preferences" },
  { N_ ("Keyboard shortcuts"), "<Control>question", "app.shortcuts" },
  { N_ ("Help"), "F1", "app.help" },
  { N_ ("Quit"), "<Control>q", "app.quit" },

  { N_ ("Recording") },
  { N_ ("Record a trace"), "<Control><Shift>r", "record.start" },
  { N_ ("Stop recording"), "<Control>period", "record.stop" },
  { N_ ("Save what the flight recorder holds"), "<Control>s", "record.save-now" },

  { N_ ("Zooming and Panning") },
  { N_ ("Zoom in or out"), "w s", NULL, ELSEWHERE },
  { N_ ("Pan left"), "a", "graph.pan-left", ELSEWHERE },
  { N_ ("Pan right"), "d", "graph.pan-right", ELSEWHERE },
  { N_ ("Zoom in"), "plus equal KP_Add", "graph.zoom-in", PAGE },
  { N_ ("Zoom out"), "minus KP_Subtract", "graph.zoom-out", PAGE },
  { N_ ("Fit the selection"), "f", "graph.zoom-selection", PAGE },
  { N_ ("Show the whole trace"), "<Control>0 <Control>KP_0", "graph.zoom-all" },
  { N_ ("Back to the view before"), "<Alt>Left", "graph.go-back" },
  { N_ ("Go to a time"), "<Control>g", "page.ask-time" },

  { N_ ("Selecting") },
  { N_ ("The span before"), "Left", "graph.step-back", GRAPH },
  { N_ ("The span after"), "Right", "graph.step-forward", GRAPH },
  { N_ ("The row above"), "Up", "graph.step-up", GRAPH },
  { N_ ("The row below"), "Down", "graph.step-down", GRAPH },
  { N_ ("Move the end of a range left"), "<Shift>Left", "graph.extend-back", GRAPH },
  { N_ ("Move the end of a range right"), "<Shift>Right", "graph.extend-forward", GRAPH },
  { N_ ("Go to the waker"), "bracketleft", "graph.go-to-waker", PAGE },
  { N_ ("Go to the thread that it woke"), "bracketright", "graph.go-to-woken", PAGE },
  { N_ ("The selection’s menu"), "Menu <Shift>F10", "menu.popup", GRAPH },
  { N_ ("Select nothing"), "Escape", "graph.select-nothing", PAGE },

  { N_ ("Rows") },
  { N_ ("Scroll up"), "Page_Up", "graph.page-up", GRAPH },
  { N_ ("Scroll down"), "Page_Down", "graph.page-down", GRAPH },
  { N_ ("Scroll to the top"), "Home", "graph.scroll-to-top", GRAPH },
  { N_ ("Scroll to the bottom"), "End", "graph.scroll-to-bottom", GRAPH },
  { N_ ("Pin or unpin the row"), "p", "graph.toggle-pin", PAGE },
  { N_ ("Fold or unfold the group"), "Return space KP_Enter", "graph.toggle-fold", GRAPH },
  { N_ ("Filter threads"), "<Control>l", "page.focus-filter" },
  { N_ ("Find"), "<Control>f", "page.find" },
  { N_ ("Find, from the graph"), "slash KP_Divide", "page.find", PAGE },

  { N_ ("Incidents and Markers") },
  { N_ ("Go to the incidents"), "<Control>i", "page.show-list::incidents" },
  { N_ ("Go to the findings"), "<Control><Shift>f", "page.show-list::findings" },
  { N_ ("Go to the notes"), "<Control>b", "page.show-list::notes" },
  { N_ ("The next incident"), "n", "incidents.next", PAGE },
  { N_ ("The incident before"), "<Shift>n", "incidents.previous", PAGE },
  { N_ ("Compare it with normal work"), "c", "incidents.compare", PAGE },
  { N_ ("Close the incident"), "x", "incidents.close", PAGE },
  { N_ ("Why?"), "y", "page.why", PAGE },
  { N_ ("The marker before"), "comma", "graph.previous-marker", PAGE },
  { N_ ("The marker after"), "period", "graph.next-marker", PAGE },
  { N_ ("Bookmark the selection"), "m", "notes.bookmark", PAGE },
  { N_ ("Delete the bookmark"), "Delete", "markers.delete-selected", PAGE },
  { N_ ("Undo"), "<Control>z", "markers.undo", PAGE },
  { N_ ("Redo"), "<Control><Shift>z", "markers.redo", PAGE },

  { N_ ("Panes") },
  { N_ ("Show or hide the sidebar"), "F9", "page.sidebar" },
  { N_ ("Enlarge the pane"), "F8", "page.enlarge-panes" },
  { N_ ("Go to the graph"), "<Control>1", "page.focus-graph" },
  { N_ ("Details"), "<Control>2", "panes.go-to::details" },
  { N_ ("Why"), "<Control>3", "panes.go-to::why" },
  { N_ ("Threads"), "<Control>4", "panes.go-to::threads" },
  { N_ ("Slices"), "<Control>5", "panes.go-to::slices" },
  { N_ ("Events"), "<Control>6", "panes.go-to::events" },
  { N_ ("Query"), "<Control>7", "panes.go-to::query" },
  { N_ ("Tasks"), "<Control>8", "panes.go-to::tasks" },
  { N_ ("Stats"), "<Control>9", "panes.go-to::stats" },
  { N_ ("Latency"), "<Control><Shift>l", "panes.go-to::latency" },
  { N_ ("CPUs"), "<Control><Shift>p", "panes.go-to::cpus" },
  { N_ ("Flame"), "<Control><Shift>g", "panes.go-to::flame" },
  { N_ ("Copy the pane’s table"), "<Control>c", NULL, ELSEWHERE },
  { N_ ("The next pane"), "<Alt>Page_Down", "panes.next" },
  { N_ ("The pane before"), "<Alt>Page_Up", "panes.previous" },
  { NULL },
};

const WeftShortcut *
weft_list_shortcuts (void)
{
  return shortcuts;
}

char *
weft_shortcut_dup_shown_keys (const WeftShortcut *self)
{
  g_auto (GStrv) keys = g_strsplit (self->keys, " ", -1);
  GString *shown = g_string_new (keys[0]);

  for (guint i = 1; keys[i] != NULL; i++)
    if (strstr (keys[i], "KP_") == NULL)
      g_string_append_printf (shown, " %s", keys[i]);
  return g_string_free (shown, FALSE);
}

void
weft_bind_application_keys (GtkApplication *application)
{
  g_return_if_fail (GTK_IS_APPLICATION (application));

  for (const WeftShortcut *shortcut = shortcuts; shortcut->title != NULL; shortcut++)
    if (shortcut->keys != NULL && shortcut->scope == WEFT_KEYS_OF_APPLICATION)
      {
        g_auto (GStrv) keys = g_strsplit (shortcut->keys, " ", -1);

        gtk_application_set_accels_for_action (application, shortcut->action,
                                               (const char *const *) keys);
      }
}

void
weft_bind_widget_keys (GtkWidgetClass *widget_class, WeftKeyScope scope)
{
  for (const WeftShortcut *shortcut = shortcuts; shortcut->title != NULL; shortcut++)
    if (shortcut->keys != NULL && shortcut->scope == scope)
      {
        g_autofree char *trigger = g_strdelimit (g_strdup (shortcut->keys), " ", '|');
        g_autoptr (GtkShortcut) binding = gtk_shortcut_new (
            gtk_shortcut_trigger_parse_string (trigger), gtk_named_action_new (shortcut->action));

        gtk_widget_class_add_shortcut (widget_class, binding);
      }
}
