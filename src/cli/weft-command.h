/* SPDX-License-Identifier: MIT */

/* One run of weft-cli: what was asked, and of which trace.
 *
 * Main thread only. The request owns its members. The caller frees the markers and strings that
 * are returned. */

#pragma once

#include "analysis/markers/weft-markers.h"
#include "base/weft-error.h"
#include "base/weft-save.h"
#include "cli/weft-terminal.h"
#include "document/weft-document.h"
#include "export/weft-conversion.h"
#include "query/weft-table-writer.h"
#include "report/weft-scene.h"
#include "timeline/weft-picture.h"

typedef struct _WeftRequest WeftRequest;

typedef enum
{
  WEFT_TAKES_FILTER = 1 << 0,
  WEFT_TAKES_PICTURE = 1 << 1,
  WEFT_TAKES_EVENT = 1 << 2,
  WEFT_TAKES_MARKERS = 1 << 3,
  WEFT_TAKES_FINDINGS = 1 << 4,
  WEFT_TAKES_ONE_THREAD = 1 << 5,
  WEFT_TAKES_EXPORT = 1 << 6,
  WEFT_TAKES_QUERY = 1 << 7,
  WEFT_TAKES_OTHER = 1 << 8,
  WEFT_TAKES_PROCESS = 1 << 9,
  WEFT_TAKES_STACKS = 1 << 10,
  WEFT_TAKES_FLAME_FILE = 1 << 11,
  WEFT_TAKES_REPORT = 1 << 12,
  WEFT_TAKES_EXCERPT = 1 << 13,
} WeftOptionSet;

typedef struct
{
  const char *name;
  const char *summary; /* untranslated */
  WeftOptionSet options;
  gboolean (*run) (const WeftRequest *request, GError **error);
  const WeftTable *table;
  /* In place of `run`, for one that opens no trace. `arguments` starts with its name. */
  gboolean (*run_alone) (char **arguments, GError **error);
} WeftCommand;

/* Kept as strings, because their meaning depends on the trace's clock. */
typedef struct
{
  char *budget;
  char *frames;
  char *period;
  char *offset;
  char **rules;
  char *notes;
  gboolean no_notes;
  gboolean with_notes;
  gboolean all;
  char *fail_on;
} WeftMarkerArguments;

struct _WeftRequest
{
  WeftCommand command;
  char *path;
  char *operand; /* the query, or the other trace */
  char *before;
  char *fail_if_worse;
  char *only;
  char *encoding;
  char **symbol_folders;
  gboolean uses_debuginfod;
  gboolean no_cache;
  WeftOutputFormat format;

  char *from;
  char *to;
  char *after_from; /* in the second trace of a comparison */
  char *after_to;
  WeftFilter filter;
  char *process;
  char *event;
  char *text;

  WeftMarkerArguments markers;
  struct
  {
    gboolean off_cpu, late;
  } flame;
  struct
  {
    char **incidents;
    GArray *numbers; /* of gint64: those, parsed */
    char *message;
    char **kept_names;
    gboolean replaces_names, no_system, is_dry_run;
  } share;

  char *output;
  char *type;
  char *max_size;
  WeftConversion conversion;
  WeftPictureType picture_type;
  int width;
  int height; /* 0 to fit the rows */
  int scale;
  gboolean dark;
  gboolean with_caption;

  GCancellable *cancellable;
  GPtrArray *documents;   /* all that were opened */
  WeftDocument *document; /* of `path` */
  WeftTrace *trace;       /* the document's */
};

/* `arguments` starts with the command's name. Prints the help and exits if that is asked for. */
gboolean weft_request_parse (WeftRequest *self, const WeftCommand *command, char **arguments,
                             GError **error);
/* Times may be offsets from the start, so they are resolved only once the trace is loaded. */
/* Either end may be NULL. */
gboolean weft_parse_range (const WeftTrace *trace, const char *from, const char *to,
                           WeftRange *range, GError **error);
gboolean weft_request_resolve_times (WeftRequest *self, GError **error);
/* Fails if standard output is redirected to the trace's own file. */
gboolean weft_request_check_stdout (const WeftRequest *self, GError **error);
/* To the request's output. */
gboolean weft_request_write (const WeftRequest *self, WeftWriteFunc write, gpointer data,
                             GError **error);
void weft_request_clear (WeftRequest *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftRequest, weft_request_clear)

gboolean weft_marker_arguments_check (const WeftMarkerArguments *self, GError **error);
WeftMarkers *weft_request_find_markers (const WeftRequest *self, GError **error);
/* Likewise, but the user's own limits and deadlines count too. Sets `terms` to the notes' scope. */
WeftMarkers *weft_request_find_incident_markers (const WeftRequest *self, GStrv *terms,
                                                 GError **error);

/* Those of --notes, or else the user's own, or else those in the file. Empty with --no-notes. */
WeftNotes *weft_request_load_notes (const WeftRequest *self, GError **error);
/* Those within the notes' scope. Sets `listed` to the ones that `incidents` lists, in its order. */
WeftScopedIncidents *weft_request_find_incidents (const WeftRequest *self, GPtrArray **listed,
                                                  GError **error);
/* The one that --tid, or --pid and --gid, name. */
WeftThreadId weft_request_find_thread (const WeftRequest *self, GError **error);
gboolean weft_request_names_one_thread (const WeftRequest *self);

/* With only the budget and the frames that were asked for, and nobody's notes. */
WeftMarkers *weft_request_find_plain_markers (const WeftRequest *self, WeftTrace *trace,
                                              GError **error);

/* Shows its progress and its problems. The request owns the document. */
WeftDocument *weft_request_load (const WeftRequest *self, const char *path, GError **error);

/* Fails if `option` would give its verdict on less than the whole trace. */
gboolean weft_check_trace_complete (const WeftTrace *trace, const char *option, GError **error);

/* The verdict of --fail-on. `worst` is a WeftSeverity, or -1 if nothing was found. */
gboolean weft_request_check_fail_on (const WeftRequest *self, int worst, gboolean could_judge,
                                     GError **error);
gboolean weft_parse_percent (const char *text, double *percent, GError **error);

/* Prints to standard error. `lines` may be NULL. */
void weft_print_stderr (const char *lines);
/* Fails if the range or an id that was asked for is not in the trace. */
gboolean weft_request_check_filter (const WeftRequest *self, GError **error);
gboolean weft_print_table (const WeftRequest *request, const WeftTable *table, GError **error);

gboolean weft_export_arguments_parse (WeftRequest *request, GError **error);
gboolean weft_run_export (const WeftRequest *request, GError **error);
/* The range that was asked for, with Why if one thread was named. */
WeftScene *weft_request_dup_scene (const WeftRequest *self);
/* For all but the threads that were asked for, and those in that Why. NULL if names are kept. */
WeftAliases *weft_request_dup_aliases (const WeftRequest *self);
gboolean weft_share_arguments_check (const WeftRequest *request, GError **error);
gboolean weft_run_share (const WeftRequest *request, GError **error);
gboolean weft_flame_arguments_check (const WeftRequest *request, GError **error);
gboolean weft_run_flame (const WeftRequest *request, GError **error);
gboolean weft_run_functions (const WeftRequest *request, GError **error);
gboolean weft_run_compare (const WeftRequest *request, GError **error);
gboolean weft_run_query (const WeftRequest *request, GError **error);
gboolean weft_run_markers (const WeftRequest *request, GError **error);
gboolean weft_run_incidents (const WeftRequest *request, GError **error);
gboolean weft_run_why (const WeftRequest *request, GError **error);
gboolean weft_run_info (const WeftRequest *request, GError **error);
gboolean weft_run_render (const WeftRequest *request, GError **error);

#define WEFT_RECORD_SUMMARY N_ ("Record a trace of this machine, another one, or a phone")
gboolean weft_run_record (char **arguments, GError **error);

/* "The kernel lost events… (3 times, first at line 12)" */
char *weft_dup_problem_line (const WeftTrace *trace, const WeftProblem *problem);
