/* SPDX-License-Identifier: MIT */

#pragma once

#include "document/weft-document.h"
#include "document/weft-load-task.h"
#include "document/weft-refresher.h"
#include "timeline/weft-navigation.h"

typedef struct _WeftViewSaver WeftViewSaver;

/* Scroll requests that wait until the worker thread has made the rows. */
typedef struct
{
  gboolean reveal_selection;
  gboolean keep_selection; /* its row stays in sight, if it is now */
  gboolean show_matches;
  gboolean show_chain;
  int scroll; /* or -1 */
} WeftPendingScroll;

typedef struct
{
  WeftTrace *trace; /* the newest; the view gets it with its first rows */
  WeftRowOptions *options;
  WeftRefresher refresher;
  gint64 next_time; /* while the trace grows */
  WeftPendingScroll pending;
} WeftDocumentRows;

typedef struct
{
  WeftRefresher refresher;
  gint64 default_budget;
  WeftMarkerOptions *asked; /* of the last search that was started */
  const char *asked_hidden_kinds;
  gboolean was_stopped;

  /* While the trace loads */
  WeftTrace *growing;
  guint growth_timer;
  guint64 n_events_searched;
  gint64 start_time;
  gint64 next_time;

  /* The result */
  WeftMarkers *markers;
  const char *hidden_kinds;
  WeftFindings *findings;
  WeftIncidents *incidents;
  GArray *rhythms;
} WeftDocumentSearch;

typedef struct
{
  GStrv common_terms;
  GStrv terms; /* with which `list` was made */
  WeftScopedIncidents *list;
  const WeftIncident *chosen;
  GArray *links;             /* of the chosen one */
  const WeftIncident *shown; /* the chosen one, or one of its repeats or effects */
  gboolean draws_chain;
  gboolean has_opened; /* there has been a list of the whole trace */
} WeftDocumentIncidents;

typedef struct
{
  WeftNotebook *notebook;
  WeftViewSaver *view_saver; /* once the notebook has been read */
  gboolean has_warned;       /* of unsaved notes */
  WeftNotes *before_reload;
  gint64 start_before_reload;
} WeftDocumentNotes;

struct _WeftDocument
{
  GObject parent_instance;

  WeftLoadTask *load;
  WeftTrace *loaded; /* see weft_document_get_loaded_trace() */

  WeftView view;
  WeftSubset *subset;
  WeftSelection last_selection; /* that the subset has been made of, or has ignored */
  WeftRange announced_range;
  double pointer_x;
  gint64 last_move_time;

  WeftDocumentRows rows;
  WeftDocumentSearch search;
  WeftDocumentIncidents incidents;
  WeftDocumentNotes notes;

  GSimpleActionGroup *view_actions;
  GSimpleActionGroup *marker_actions;
  GSimpleActionGroup *incident_actions;
};

/* weft-document.c */
void weft_document_markers_changed (WeftDocument *self);
/* Opens or closes the notes, and starts or stops the search, to match the state of the load and
 * the trace in view. */
void weft_document_follow_trace (WeftDocument *self);

/* weft-document-rows.c */
void weft_document_init_rows (WeftDocument *self);
/* Also call it when the same trace has grown. */
void weft_document_set_row_trace (WeftDocument *self, WeftTrace *trace, gboolean growing);
void weft_document_queue_rows (WeftDocument *self);
/* `tracks` is of WeftTrackId. Does not emit "pin-toggled". */
void weft_document_add_pins (WeftDocument *self, const WeftTrace *trace, const GArray *tracks);
/* Also makes the selection's row appear if it is folded away or filtered out. */
void weft_document_reveal_selection (WeftDocument *self);
/* Brings the rows of these WeftTrackId together at the top. */
void weft_document_gather_tracks (WeftDocument *self, const GArray *tracks);
/* As weft_document_gather_chain(), with the incident's culprit too. */
void weft_document_gather_story (WeftDocument *self, const WeftIncident *incident);

/* weft-document-subset.c */
typedef enum
{
  WEFT_SUBSET_OF_SELECTION,
  WEFT_SUBSET_OF_FILTER,
  WEFT_SUBSET_OF_LOAD, /* the trace is whole now, so even an equal subset has more in it */
} WeftSubsetCause;

void weft_document_update_subset (WeftDocument *self, WeftSubsetCause cause);

/* weft-document-navigation.c */
/* Makes the present range a step for "go-back". */
void weft_document_begin_jump (WeftDocument *self);
void weft_document_zoom_to_selected_marker (WeftDocument *self);

/* weft-document-markers.c */
void weft_document_init_search (WeftDocument *self);
void weft_document_start_search (WeftDocument *self);
/* Only if the notes now ask for something else than the last search did. */
void weft_document_update_search (WeftDocument *self);
/* Searches now and then, without notes, until the search is reset. */
void weft_document_search_growing_trace (WeftDocument *self, WeftTrace *trace);
void weft_document_stop_search (WeftDocument *self);
void weft_document_reset_search (WeftDocument *self, gboolean keep_result);

/* weft-document-incidents.c */
/* Makes the list again if the search's result or the scope has changed. */
void weft_document_update_incidents (WeftDocument *self);
/* Takes an incident's chain out of the graph once something else is selected. */
void weft_document_follow_incident_selection (WeftDocument *self);
/* Opens the incident whose work is selected, if there is one, and leaves the view where it is. */
void weft_document_reopen_incident (WeftDocument *self);
void weft_document_close_incident (WeftDocument *self);
void weft_document_follow_link (WeftDocument *self, guint index);
void weft_document_compare_incident (WeftDocument *self);

/* weft-document-notes.c */
void weft_document_open_notes (WeftDocument *self);
void weft_document_close_notes (WeftDocument *self);
void weft_document_keep_notes_for_reload (WeftDocument *self);

/* weft-view-actions.c, weft-marker-actions.c and weft-incident-actions.c */
void weft_document_init_view_actions (WeftDocument *self);
void weft_document_update_view_actions (WeftDocument *self);
void weft_document_init_marker_actions (WeftDocument *self);
void weft_document_update_marker_actions (WeftDocument *self);
void weft_document_init_incident_actions (WeftDocument *self);
void weft_document_update_incident_actions (WeftDocument *self);

/* weft-document-view-saver.c */

/* The notebook has been read, and is that of the trace in view. */
WeftViewSaver *weft_view_saver_new (WeftDocument *document, WeftNotebook *notebook);
/* Saves what has not been saved. */
void weft_view_saver_free (WeftViewSaver *self);

/* Saves the view now. */
void weft_view_saver_flush (WeftViewSaver *self);
/* Without `force`, a user who has zoomed, filtered or selected already keeps that. */
void weft_view_saver_restore (WeftViewSaver *self, const WeftNotes *notes, gboolean force);
