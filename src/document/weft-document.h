/* SPDX-License-Identifier: MIT */

/* An open trace and all that the user has done to it: the view, the selection, the thread filter,
 * pinned rows, incidents, findings and notes. Widgets bind to it and do not know each other;
 * weft-cli and the tests use it with no display.
 *
 * Main thread only. Slow work runs on other threads, and its result arrives as a signal. Getters
 * return what the document owns, valid until the main loop runs again; "dup" gives a copy.
 *
 * Properties
 *   file, trace, loading, progress, findings    read-only
 *   search, order, bar-height, hide-slices,     as in WeftRowOptions
 *   hide-empty, merge-names, sum-processes,
 *   split-interrupts, nest-queues
 *   default-budget                              the wait budget in ns, where the notes set none
 *   common-terms                                the part of the scope that holds for all traces
 *
 * Signals
 *   load-changed        a load began, advanced or ended
 *   view-changed        the graph must be drawn again
 *   range-changed       the visible time range changed
 *   selection-changed   also when another trace comes into view
 *   subset-changed      see weft_document_get_subset()
 *   markers-changed     a search began or ended, or the notes or the scope changed
 *   pin-toggled         (const WeftTrackId *track, gboolean is_pinned)
 *   step-failed         a key asked to move the selection past an end
 *   notice              (const WeftNotice *notice) */

#pragma once

#include "analysis/incidents/weft-incident-links.h"
#include "analysis/incidents/weft-incident-scope.h"
#include "analysis/markers/weft-findings.h"
#include "config.h"
#include "import/loader/weft-loader.h"
#include "notes/weft-notebook.h"
#include "timeline/weft-subset.h"

#define WEFT_DEMO_URI "resource://" WEFT_RESOURCE_PATH "/demo"
#define WEFT_TYPE_DOCUMENT (weft_document_get_type ())

G_DECLARE_FINAL_TYPE (WeftDocument, weft_document, WEFT, DOCUMENT, GObject)

/* Plain text for the user. The window shows it as a toast. */
typedef struct
{
  const char *text;
  const GError *error; /* the details, or NULL */
  gboolean offers_undo;
} WeftNotice;

WeftDocument *weft_document_new (void);
/* Stops all work, saves the view, and releases the trace. */
void weft_document_close (WeftDocument *self);

void weft_document_send_notice (WeftDocument *self, const WeftNotice *notice);
void weft_document_notice (WeftDocument *self, const char *text);
void weft_document_report (WeftDocument *self, const char *text, const GError *error);

/* The "graph" actions zoom, pan and move the selection. The "markers" actions search, hide kinds of
 * marker, and delete, undo and redo notes. */
GActionGroup *weft_document_get_view_actions (WeftDocument *self);
GActionGroup *weft_document_get_marker_actions (WeftDocument *self);
/* The "incidents" actions go to an incident, to its evidence and to normal work, and change the
 * scope. */
GActionGroup *weft_document_get_incident_actions (WeftDocument *self);

/* Loading */

/* In the background. Loading again carries the view and the notes over to the new trace.
 * `options` may be NULL. */
void weft_document_load (WeftDocument *self, GFile *file, const WeftReadOptions *options);
/* Stops loading, and keeps what has been read. */
void weft_document_cancel (WeftDocument *self);
GFile *weft_document_get_file (WeftDocument *self);
char *weft_document_dup_title (WeftDocument *self);
/* NULL before the first event. It is replaced if the file turns out to be out of order. */
WeftTrace *weft_document_get_trace (WeftDocument *self);
/* The same trace, but NULL until it is loaded and in view. */
WeftTrace *weft_document_get_loaded_trace (WeftDocument *self);
gboolean weft_document_is_loading (WeftDocument *self);
/* From 0 to 1, or -1 if it is not known. */
double weft_document_get_progress (WeftDocument *self);
/* Why there is no trace, once loading is over. */
const GError *weft_document_get_error (WeftDocument *self);

/* For a program with no main loop. These block, and nothing follows by itself: rows and markers
 * are made only when asked for, and the user's notes are neither read nor written. */

gboolean weft_document_load_sync (WeftDocument *self, GFile *file, const WeftLoadOptions *options,
                                  gboolean use_cache, GError **error);
void weft_document_make_rows_sync (WeftDocument *self, const WeftFilter *filter);
/* Takes `options`. */
WeftMarkers *weft_document_find_markers_sync (WeftDocument *self, WeftMarkerOptions *options);
void weft_document_wait_for_cache (WeftDocument *self);

/* The view and the selection */

/* Its trace is NULL until there are rows to show. The pointer is valid as long as the document. */
const WeftView *weft_document_get_view (WeftDocument *self);
/* In logical pixels. */
void weft_document_set_size (WeftDocument *self, int width, int height);
void weft_document_set_range (WeftDocument *self, WeftRange range);
/* Also scrolls, once the rows are up to date. */
void weft_document_set_place (WeftDocument *self, WeftRange range, int scroll);
/* What the panes sum up. NULL until the view has a trace. */
WeftSubset *weft_document_get_subset (WeftDocument *self);
/* Narrows the subset to this thread, within the same range, until the selection changes. */
void weft_document_choose_thread (WeftDocument *self, WeftThreadId thread);
/* Selects it, and zooms, unfolds and scrolls so that it is seen. The subset stays, so that the user
 * can go through a pane's rows. */
void weft_document_show (WeftDocument *self, const WeftSubject *subject);
/* Zooms to it, and selects its victim. */
void weft_document_show_marker (WeftDocument *self, const WeftMarker *marker);
/* `text` is as weft_parse_time() takes it. */
gboolean weft_document_go_to_time (WeftDocument *self, const char *text, GError **error);
/* The chain of wake-ups that the graph draws, or NULL. */
void weft_document_set_why (WeftDocument *self, WeftWhy *why);

/* For pointer gestures: change the view that this returns, and then say which part changed. */
WeftView *weft_document_edit_view (WeftDocument *self);
void weft_document_view_changed (WeftDocument *self);
void weft_document_selection_changed (WeftDocument *self);
/* Call before each zoom or pan. A quick run of them is one step for "go-back". */
void weft_document_begin_move (WeftDocument *self);
/* Keys zoom around the pointer. `x` is negative when it is not over the plot. */
void weft_document_set_pointer (WeftDocument *self, double x);

/* Rows */

const WeftRowOptions *weft_document_get_row_options (WeftDocument *self);
void weft_document_pin (WeftDocument *self, WeftTrackId track);
void weft_document_toggle_pin (WeftDocument *self, WeftTrackId track);
void weft_document_toggle_fold (WeftDocument *self, WeftGroupId group);
/* Brings the rows of the chain's threads and CPUs together at the top. NULL puts them back. */
void weft_document_gather_chain (WeftDocument *self, const WeftWhy *why);

/* Incidents */

/* Those within the scope, grouped by process; NULL until there is a result. While the trace loads,
 * those of the part that has been read. */
WeftScopedIncidents *weft_document_get_incidents (WeftDocument *self);
/* Chooses that entry, selects its work, zooms to it, and gathers its threads. */
void weft_document_show_incident (WeftDocument *self, guint index);
/* Likewise, for one of the list's entries or one of their repeats. */
void weft_document_show_repeat (WeftDocument *self, const WeftIncident *incident);
/* The entry that the user is reading. It stays while they look around. May be NULL. */
const WeftIncident *weft_document_get_chosen_incident (WeftDocument *self);
/* Its WeftIncidentLink, which the action "follow" takes by index. NULL if none is chosen. */
const GArray *weft_document_get_incident_links (WeftDocument *self);
/* The entry, repeat or effect whose work is the selection. May be NULL. */
const WeftIncident *weft_document_get_selected_incident (WeftDocument *self);
/* The scope: the terms in the notes, and then those for all traces. */
GStrv weft_document_dup_terms (WeftDocument *self);
gboolean weft_document_is_common_term (WeftDocument *self, const char *term);

/* Markers and notes. Each getter gives NULL until there is a result. */

/* While the trace loads, those of the part that has been read. */
WeftFindings *weft_document_get_findings (WeftDocument *self);
/* Those of the whole trace. */
WeftMarkers *weft_document_get_markers (WeftDocument *self);
/* Of WeftRhythm. */
const GArray *weft_document_get_rhythms (WeftDocument *self);
gboolean weft_document_is_searching (WeftDocument *self);
gboolean weft_document_search_was_stopped (WeftDocument *self);

/* NULL until the notes have been read. */
WeftNotebook *weft_document_get_notebook (WeftDocument *self);
/* For somebody else: with the view as it is now, and fit for any cut of the trace. */
WeftNotes *weft_document_dup_notes (WeftDocument *self);
/* What the notes now ask to be marked. Never NULL. */
WeftMarkerOptions *weft_document_dup_marker_options (WeftDocument *self);
/* The id of the selected bookmark. */
const char *weft_document_get_selected_bookmark (WeftDocument *self);
/* Also shows their view, selection and pinned rows. Returns whether there is anything to undo. */
gboolean weft_document_import_notes (WeftDocument *self, const WeftNotes *notes);
/* With an item for each kind of marker, which shows or hides it. The caller owns the menu. */
GMenuModel *weft_marker_kinds_menu_new (void);
