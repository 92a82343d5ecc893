/* SPDX-License-Identifier: MIT */

#include "report/weft-excerpt.h"

#include "analysis/incidents/weft-incident-links.h"
#include "base/weft-error.h"
#include "base/weft-scratch.h"
#include "export/weft-conversion.h"
#include "import/loader/weft-loader.h"
#include "model/weft-description.h"
#include "model/weft-events.h"
#include "model/weft-stack.h"
#include "notes/weft-note-entries.h"
#include "notes/weft-sent-notes.h"
#include "report/weft-excerpt-notes.h"
#include "report/weft-renamed-trace.h"
#include "report/weft-story.h"

#include <glib/gi18n.h>
#include <unistd.h>
#include <zlib.h>

#define WIDEST_MARGIN WEFT_SECOND

/* The time on each side of the selection is at least its own length, and one of these. A rhythm is
 * known only from many cycles, so an incident may need more than the first. */
static const gint64 margins[] = { 10 * WEFT_MS, 250 * WEFT_MS, WIDEST_MARGIN };

typedef struct
{
  const WeftSharing *sharing;
  const WeftScene *scene;
  int fd;
  GCancellable *cancellable;

  /* Of the last attempt */
  WeftRange range;
  WeftTrace *written;
  WeftDisclosure *disclosure;
  char *notices;
} Cutting;

static void
cutting_clear (Cutting *self)
{
  g_clear_pointer (&self->written, weft_trace_unref);
  g_clear_pointer (&self->disclosure, weft_disclosure_free);
  g_clear_pointer (&self->notices, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Cutting, cutting_clear)

/* A CPU's row is known only from its first switch on, so this reaches back to the switches that
 * gave the CPUs to those whom Why names. */
static WeftRange
choose_range (const WeftScene *scene, gint64 least_margin)
{
  const WeftTrace *trace = scene->view.trace;
  WeftRange range = weft_scene_get_range (scene);
  gint64 margin = MAX (weft_range_length (range), least_margin), start = range.start - margin;
  WeftSpan run;

  for (guint i = 0; i < weft_scene_count_main_shares (scene); i++)
    {
      const WeftShare *share = &g_array_index (scene->view.why->shares, WeftShare, i);

      if (share->reason.cpu < weft_trace_count_cpus (trace)
          && weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_CPU, share->reason.cpu },
                             share->longest.start, &run)
          && run.range.start >= range.start - WIDEST_MARGIN)
        start = MIN (start, run.range.start);
    }
  return weft_range_intersect ((WeftRange){ start, range.end + margin },
                               weft_trace_get_range (trace));
}

static WeftAliases *
choose_aliases (const Cutting *self)
{
  const WeftTrace *trace = self->scene->view.trace;
  g_autoptr (GHashTable) involved = g_hash_table_new (NULL, NULL);
  g_autoptr (WeftMarkerOptions) notes = weft_sharing_dup_notes (self->sharing);

  weft_scene_add_involved (self->scene, involved);
  for (guint i = 0; i < notes->bookmarks->len; i++)
    {
      const WeftBookmark *bookmark = &g_array_index (notes->bookmarks, WeftBookmark, i);

      if (weft_range_overlaps (bookmark->range, self->range))
        g_hash_table_add (involved, GUINT_TO_POINTER (weft_bookmark_find_row (bookmark, trace)));
    }
  return weft_aliases_new (trace, self->sharing->replaces_names ? involved : NULL,
                           (const char *const *) self->sharing->kept_names);
}

/* A set of WeftThreadId. Those that slept throughout have no part in the excerpt. */
static GHashTable *
list_active_threads (const WeftTrace *trace, WeftRange range)
{
  GHashTable *threads = g_hash_table_new (NULL, NULL);
  WeftSpan span;

  for (WeftEventIter iter = weft_event_iter (trace, WEFT_ANY_EVENT_TYPE, range);
       weft_event_iter_next (&iter);)
    if (weft_thread_id_is_real (iter.event.thread))
      g_hash_table_add (threads, GUINT_TO_POINTER (iter.event.thread));
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, thread }, range.end, &span)
        && span.range.start >= range.start && span.state != WEFT_STATE_UNKNOWN)
      g_hash_table_add (threads, GUINT_TO_POINTER (thread));
  return threads;
}

static void
disclose_threads (WeftDisclosure *disclosure, const WeftTrace *trace, GHashTable *threads)
{
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (g_hash_table_contains (threads, GUINT_TO_POINTER (thread)))
      {
        weft_disclosure_scan (
            disclosure,
            weft_trace_get_process_name (trace, weft_trace_get_thread_process (trace, thread)));
        weft_disclosure_scan (disclosure,
                              weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX));
      }
}

static ssize_t
pack_cb (void *packed, const char *bytes, size_t size)
{
  return (ssize_t) gzfwrite (bytes, 1, size, packed);
}

static gboolean
write_packed (WeftConversion *conversion, int fd, GError **error)
{
  gzFile packed;
  gboolean is_written, is_flushed;
  FILE *out;

  if (ftruncate (fd, 0) != 0 || lseek (fd, 0, SEEK_SET) != 0
      || (packed = gzdopen (dup (fd), "wb")) == NULL)
    return weft_fail_errno (error, _ ("Cannot write the excerpt"));

  out = fopencookie (packed, "w", (cookie_io_functions_t){ .write = pack_cb });
  is_written = weft_conversion_write (conversion, out, error);
  is_flushed = fclose (out) == 0;
  is_flushed &= gzclose (packed) == Z_OK;
  return is_written && (is_flushed || weft_fail_errno (error, _ ("Cannot write the excerpt")));
}

static gboolean
read_back (Cutting *self, GError **error)
{
  g_autofree char *path = weft_dup_path_of_descriptor (self->fd);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  self->written = weft_load (file, &(WeftLoadOptions){ 0 }, self->cancellable, error);
  return self->written != NULL && !g_cancellable_set_error_if_cancelled (self->cancellable, error)
         && (!weft_trace_has_problem (self->written, WEFT_PROBLEM_INCOMPLETE)
             || weft_fail (error, WEFT_ERROR_LIMIT,
                           _ ("The excerpt is too large to be checked. Choose a shorter time")));
}

static gboolean
cut (Cutting *self, WeftRange range, GError **error)
{
  const WeftTrace *original = self->scene->view.trace;
  g_autoptr (WeftAliases) aliases = NULL;
  g_autoptr (WeftTrace) trace = NULL;
  g_autoptr (GHashTable) listed = NULL;
  g_autofree char *description = NULL;
  WeftConversion conversion = { .filter = &(WeftFilter){ range },
                                .format = WEFT_AS_PERFETTO,
                                .cancellable = self->cancellable };

  cutting_clear (self);
  self->range = range;
  if (weft_trace_count_events_before (original, range.start)
      == weft_trace_count_events_before (original, range.end + 1))
    return weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("There is no event in that time"));

  aliases = choose_aliases (self);
  self->disclosure = weft_disclosure_new (aliases);
  conversion.description = description =
      weft_dup_excerpt_description (self->sharing, range, aliases, self->disclosure);
  if (strlen (description) > WEFT_LONGEST_DESCRIPTION)
    return weft_fail (error, WEFT_ERROR_LIMIT, _ ("The notes are too large for an excerpt"));

  conversion.trace = trace = weft_trace_new_renamed (self->scene->view.trace, aliases);
  conversion.listed = listed = list_active_threads (trace, range);
  disclose_threads (self->disclosure, trace, listed);
  if (!write_packed (&conversion, self->fd, error))
    return FALSE;
  self->notices = weft_conversion_dup_notices (&conversion, NULL, NULL);
  return read_back (self, error);
}

/* Whether the reader's Weft will tell the selected incident as the sender's does. */
static gboolean
tells_same_incident (const Cutting *self)
{
  const WeftIncident *told = self->scene->incident, *entry, *found;
  g_autoptr (WeftNotes) notes = weft_trace_dup_included_notes (self->written, NULL);
  g_autoptr (WeftMarkers) markers = NULL;
  g_autoptr (WeftIncidents) incidents = NULL;

  if (notes == NULL
      || (markers = weft_markers_find (self->written, weft_notes_dup_marker_options (notes), NULL,
                                       self->cancellable))
             == NULL
      || (incidents = weft_incidents_find (markers, self->cancellable)) == NULL)
    return FALSE;
  found = weft_incidents_find_at (incidents->entries, told->harm.work.range, &entry);
  return found != NULL && found->harm.kind == told->harm.kind
         && found->delay.cause == told->delay.cause;
}

/* Takes the narrowest range that shows the incident, or the narrowest of all if none does. */
static gboolean
cut_around_selection (Cutting *self, GError **error)
{
  for (gsize i = 0; self->scene->incident != NULL && i < G_N_ELEMENTS (margins); i++)
    {
      if (!cut (self, choose_range (self->scene, margins[i]), error))
        return FALSE;
      if (tells_same_incident (self))
        return TRUE;
    }
  return cut (self, choose_range (self->scene, margins[0]), error);
}

static void
disclose_lane (WeftDisclosure *disclosure, const WeftTrace *trace, WeftLaneId id)
{
  WeftLane lane = weft_trace_get_lane (trace, id);
  WeftSpan span;

  if (weft_lane_kind_has_flag (lane.kind, WEFT_SLICES_ARE_DERIVED))
    return;
  if (lane.owner_type != WEFT_OWNER_CPU)
    weft_disclosure_add (disclosure, WEFT_DISCLOSES_SLICES, lane.name);
  for (guint64 i = 0; lane.kind != WEFT_LANE_COUNTER
                      && weft_span_get (trace, (WeftTrackId){ WEFT_TRACK_LANE, id }, i, &span);
       i++)
    if (span.state == WEFT_STATE_RUNNING)
      {
        const char *name = weft_trace_get_string (trace, span.value.of_slice.name);
        WeftText stem = weft_slice_name_get_stem (weft_text_of (name != NULL ? name : ""));
        g_autofree char *item = g_strndup (stem.data, stem.length);

        weft_disclosure_add (disclosure, WEFT_DISCLOSES_SLICES, item);
      }
}

static gboolean
scan_string_cb (const char *string, gconstpointer disclosure)
{
  weft_disclosure_scan ((WeftDisclosure *) disclosure, string);
  return FALSE;
}

static gboolean
disclose_trace (const Cutting *self, GError **error)
{
  const WeftTrace *trace = self->written;

  weft_trace_has_string (trace, scan_string_cb, self->disclosure);
  for (WeftLaneId lane = 0; lane < weft_trace_count_lanes (trace); lane++)
    disclose_lane (self->disclosure, trace, lane);
  for (WeftFrameId id = 1; id <= weft_trace_count_frames (trace); id++)
    {
      WeftFrame frame = weft_trace_get_frame (trace, id);

      weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SYMBOLS, frame.name);
      weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SYMBOLS, frame.module);
    }

  for (WeftEventIter iter = weft_event_iter (trace, WEFT_ANY_EVENT_TYPE, WEFT_RANGE_ALL);
       weft_event_iter_next (&iter);)
    {
      g_autofree char *text =
          weft_disclosure_add_event (self->disclosure, trace, &iter.event, error);

      if (text == NULL || g_cancellable_set_error_if_cancelled (self->cancellable, error))
        return FALSE;
    }
  return TRUE;
}

static void
append_notices (const Cutting *self, GString *notices)
{
  guint64 n_events = weft_trace_count_events (self->written);
  g_autofree char *extent = weft_dup_extent (self->scene->view.trace, self->range);

  g_string_append_printf (notices, ngettext ("%s, with %s event", "%s, with %s events", n_events),
                          extent, weft_format_count (n_events).text);
  if (self->scene->incident != NULL && !tells_same_incident (self))
    g_string_append_printf (notices, "\n%s",
                            _ ("From this much of the trace, Weft does not list the same incident. "
                               "The reader gets its selection and Why"));
  if (self->notices != NULL)
    g_string_append_printf (notices, "\n%s", self->notices);
}

WeftDisclosure *
weft_write_excerpt (const WeftSharing *sharing, int fd, GString *notices, GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (WeftScene) scene =
      weft_scene_new_for_view (&sharing->view, sharing->rows, sharing->selected, cancellable);
  g_auto (Cutting) self = { sharing, scene, fd, cancellable };
  WeftRange whole = weft_trace_get_range (sharing->view.trace);

  if (!(weft_range_length (sharing->range) > 0
            ? cut (&self, weft_range_intersect (sharing->range, whole), error)
            : cut_around_selection (&self, error))
      || !disclose_trace (&self, error))
    return NULL;
  append_notices (&self, notices);
  return g_steal_pointer (&self.disclosure);
}
