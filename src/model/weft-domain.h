/* SPDX-License-Identifier: MIT */

/* A domain is one subject of a trace, such as interrupts or disk requests. It is a folder in
 * src/domains, with one WeftDomain that lists all it brings. The rest of Weft loops over those
 * lists. CONTRIBUTING.md walks through adding one.
 *
 * Everything here is constant once main() runs, so any thread may read it. */

#pragma once

#include <glib.h>

/* They are defined in the layers that use them. */
typedef struct _WeftDecoder WeftDecoder;
typedef struct _WeftExportFormat WeftExportFormat;
typedef struct _WeftFacts WeftFacts;
typedef struct _WeftLaneKindInfo WeftLaneKindInfo;
typedef struct _WeftMarkerKind WeftMarkerKind;
typedef struct _WeftProblemKindInfo WeftProblemKindInfo;
typedef struct _WeftSpan WeftSpan;
typedef struct _WeftTable WeftTable;
typedef struct _WeftTrace WeftTrace;
typedef struct _WeftTrackId WeftTrackId;

/* A list is an array of pointers that ends with NULL. */
#define WEFT_LIST(Type, ...) ((const Type *const[]){ __VA_ARGS__, NULL })
#define WEFT_FOREACH(item, list)                                                                   \
  for (__typeof__ (**(list)) *const *item##_at = (list), *item; ((item) = *item##_at) != NULL;     \
       item##_at++)

guint weft_list_length (gconstpointer list);
/* The item must be in the list. */
guint weft_list_find (gconstpointer list, gconstpointer item);

typedef struct
{
  const WeftTable *table;
  const char *title;       /* untranslated */
  const char *sort_column; /* whose greatest values come first */
} WeftPanePage;

/* A tab of tables below the graph. */
typedef struct
{
  const char *name;  /* for the action "panes.show" */
  const char *title; /* untranslated */
  gboolean (*applies_to) (const WeftTrace *trace);
  const WeftPanePage *const *pages;
} WeftPaneInfo;

/* Any member may be left out. */
typedef struct
{
  const WeftDecoder *const *decoders;
  gsize data_size; /* see weft_trace_get_domain_data() */
  const WeftLaneKindInfo *const *lane_kinds;
  const WeftProblemKindInfo *const *problem_kinds;
  const WeftMarkerKind *const *marker_kinds;
  const WeftTable *const *tables;
  const WeftExportFormat *const *export_formats;
  const WeftPaneInfo *pane;

  /* Each of these may be called on any thread. It gives something new, which the caller frees, or
   * NULL for what is not the domain's own. */

  /* For Details and tooltips */
  WeftFacts *(*facts_of_span) (const WeftTrace *trace, const WeftSpan *span);
  WeftFacts *(*facts_of_track) (const WeftTrace *trace, WeftTrackId track);
  /* For Why: the device that a blocked thread waited for. It may read the file. */
  char *(*dup_awaited_device) (const WeftTrace *trace, const WeftSpan *blocked, GError **error);
  /* For Why: what a task with this blocked reason waits for, such as "a mutex". */
  char *(*dup_task_block_reason) (const char *reason);
} WeftDomain;

/* Made by the build, from the list in src/meson.build. */
extern const WeftDomain *const weft_domains[];

/* The lists of all domains, joined in the order of the domains. */
typedef struct
{
  const WeftDecoder *const *decoders;
  const WeftLaneKindInfo *const *lane_kinds;
  const WeftProblemKindInfo *const *problem_kinds;
  const WeftMarkerKind *const *marker_kinds;
  const WeftTable *const *tables;
  const WeftExportFormat *const *export_formats;
} WeftRegistry;

extern WeftRegistry weft_registry;
