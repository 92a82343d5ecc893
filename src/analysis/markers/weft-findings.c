/* SPDX-License-Identifier: MIT */

#include "analysis/markers/weft-findings.h"

#include "analysis/weft-search.h"

typedef struct
{
  guint entry;
  WeftMarker marker;
} Member;

typedef struct
{
  const WeftTrace *trace;
  const WeftFilter *filter;
  WeftMarkerFlags folded_kinds;
  GHashTable *entry_of_cause; /* plus 1 */
  GString *cause;
  GArray *entries;
  GArray *members; /* of Member */
} Folding;

/* Drops the digits, so that "worker-1" and "worker-12" count as the same cause. */
static void
append_without_numbers (GString *cause, const WeftTrace *trace, WeftThreadId thread)
{
  const char *name = weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX);
  g_autofree char *alike = weft_dup_with_numbers_as (name != NULL ? name : "", "0");

  if (*alike == '\0')
    g_string_append_printf (cause, "%u", thread);
  g_string_append (cause, alike);
}

static const char *
name_cause (Folding *self, const WeftMarker *marker)
{
  g_string_append_c (g_string_assign (self->cause, marker->kind->name), ' ');

  if (marker->note_id != NULL)
    g_string_append (self->cause, marker->note_id);
  else if (marker->culprit != WEFT_NO_THREAD)
    append_without_numbers (g_string_append_c (self->cause, 'c'), self->trace, marker->culprit);
  else if (marker->victim != WEFT_NO_THREAD)
    append_without_numbers (g_string_append_c (self->cause, 'v'), self->trace, marker->victim);
  else
    g_string_append_printf (self->cause, "%u", marker->cpu);
  return self->cause->str;
}

static gboolean
passes (const Folding *self, const WeftMarker *marker)
{
  return weft_range_overlaps (marker->range, self->filter->range)
         && weft_filter_has_cpu (self->filter, marker->cpu)
         && (weft_filter_matches_thread (self->filter, self->trace, marker->victim)
             || weft_filter_matches_thread (self->filter, self->trace, marker->culprit));
}

static void
add_cb (const WeftMarker *marker, gpointer data)
{
  Folding *self = data;
  const char *cause;
  guint entry;

  if (!passes (self, marker))
    return;
  cause = self->folded_kinds & marker->kind->flags ? name_cause (self, marker) : NULL;
  entry = cause != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (self->entry_of_cause, cause)) : 0;
  if (entry == 0)
    {
      entry = g_array_set_size (self->entries, self->entries->len + 1)->len;
      if (cause != NULL)
        g_hash_table_insert (self->entry_of_cause, g_strdup (cause), GUINT_TO_POINTER (entry));
    }
  g_array_index (self->entries, WeftFinding, entry - 1).count++;
  g_array_append_vals (self->members, &(Member){ entry - 1, *marker }, 1);
}

/* Also compares WeftFinding, whose first member is a WeftMarker. */
static int
compare_worst_first (gconstpointer a, gconstpointer b, gpointer unused)
{
  int order = weft_marker_is_worse (b, a) - weft_marker_is_worse (a, b);

  return order != 0 ? order : weft_marker_compare (a, b);
}

static void
group_members (WeftFindings *self, const GArray *members)
{
  guint end = 0;

  for (guint i = 0; i < self->entries->len; i++)
    g_array_index (self->entries, WeftFinding, i).first = end +=
        g_array_index (self->entries, WeftFinding, i).count;
  g_array_set_size (self->members, members->len);
  for (guint i = 0; i < members->len; i++)
    {
      const Member *member = &g_array_index (members, Member, i);

      g_array_index (self->members, WeftMarker,
                     --g_array_index (self->entries, WeftFinding, member->entry).first) =
          member->marker;
    }
}

static void
sum_up (WeftFinding *self, WeftMarker *members)
{
  g_qsort_with_data (members, (int) self->count, sizeof *members, compare_worst_first, NULL);
  self->marker = members[0];
  for (guint i = 1; i < self->count; i++)
    {
      /* Members that are only informational, such as polling, do not add to the cost of a real
       * stall. */
      if (members[i].severity > WEFT_SEVERITY_INFO || members[0].severity == WEFT_SEVERITY_INFO)
        self->marker.cost = MIN (self->marker.cost + members[i].cost, WEFT_TIME_MAX);
      self->marker.severity = MAX (self->marker.severity, members[i].severity);
    }
}

WeftFindings *
weft_findings_new (WeftMarkers *markers, const WeftFilter *filter, WeftMarkerKinds kinds,
                   WeftMarkerFlags folded_kinds)
{
  WeftFindings *self;
  g_autoptr (GHashTable) entry_of_cause =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) cause = g_string_new (NULL);
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (Member));

  g_return_val_if_fail (markers != NULL, NULL);
  g_return_val_if_fail (filter != NULL, NULL);

  self = g_atomic_rc_box_new (WeftFindings);
  *self =
      (WeftFindings){ weft_markers_ref (markers), g_array_new (FALSE, TRUE, sizeof (WeftFinding)),
                      g_array_new (FALSE, FALSE, sizeof (WeftMarker)) };
  weft_markers_query (markers, kinds, filter->range, WEFT_EVERY_MARKER, add_cb,
                      &(Folding){ weft_markers_get_trace (markers), filter, folded_kinds,
                                  entry_of_cause, cause, self->entries, members });
  group_members (self, members);
  for (guint i = 0; i < self->entries->len; i++)
    {
      WeftFinding *entry = &g_array_index (self->entries, WeftFinding, i);

      sum_up (entry, &g_array_index (self->members, WeftMarker, entry->first));
    }
  g_array_sort_with_data (self->entries, compare_worst_first, NULL);
  return self;
}

WeftFindings *
weft_findings_ref (WeftFindings *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftFindings *self = data;

  g_array_unref (self->entries);
  g_array_unref (self->members);
  weft_markers_unref (self->markers);
}

void
weft_findings_unref (WeftFindings *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

int
weft_findings_get_worst_severity (const WeftFindings *self)
{
  int worst = -1;

  g_return_val_if_fail (self != NULL, -1);

  for (guint i = 0; i < self->entries->len; i++)
    worst = MAX (worst, (int) g_array_index (self->entries, WeftFinding, i).marker.severity);
  return worst;
}
