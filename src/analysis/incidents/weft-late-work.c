/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-late-work.h"

#include "base/weft-error.h"

#include <glib/gi18n.h>

/* Of one thread. More would not change the picture. */
#define MOST_NORMAL_WORKS 2000

/* The works of one thread, each of WeftWork. */
typedef struct
{
  GArray *late;
  GArray *normal;
  GArray *given;      /* the normal work that its incidents name, for work that has no deadline */
  GHashTable *starts; /* of the late ones */
} Group;

static void
group_free (gpointer data)
{
  Group *self = data;

  g_array_unref (self->late);
  g_array_unref (self->normal);
  g_array_unref (self->given);
  g_hash_table_unref (self->starts);
  g_free (self);
}

/* `work` must outlive the group. */
static Group *
add_late (GHashTable *groups, const WeftWork *work)
{
  Group *group = g_hash_table_lookup (groups, GUINT_TO_POINTER (work->thread));

  if (group == NULL)
    {
      group = g_new (Group, 1);
      *group = (Group){ g_array_new (FALSE, FALSE, sizeof (WeftWork)),
                        g_array_new (FALSE, FALSE, sizeof (WeftWork)),
                        g_array_new (FALSE, FALSE, sizeof (WeftWork)),
                        g_hash_table_new (weft_id_hash, g_int64_equal) };
      g_hash_table_insert (groups, GUINT_TO_POINTER (work->thread), group);
    }
  if (g_hash_table_add (group->starts, (gpointer) &work->range.start))
    g_array_append_val (group->late, *work);
  return group;
}

static gboolean
matches (const WeftFilter *filter, const WeftTrace *trace, const WeftWork *work)
{
  return weft_thread_id_is_real (work->thread) && weft_range_overlaps (work->range, filter->range)
         && weft_filter_matches_thread (filter, trace, work->thread);
}

static void
add_incident (GHashTable *groups, const WeftTrace *trace, const WeftIncident *incident,
              const WeftFilter *filter)
{
  for (guint i = 0; i <= incident->repeats->len; i++)
    {
      const WeftHarm *harm =
          &(i > 0 ? (const WeftIncident *) incident->repeats->pdata[i - 1] : incident)->harm;

      if (harm->n_normal > 0 && matches (filter, trace, &harm->work))
        g_array_append_vals (add_late (groups, &harm->work)->given, harm->normal, harm->n_normal);
    }
}

static void
add_group (WeftLateWork *self, const WeftTrace *trace, const Group *group)
{
  const GArray *normal = group->normal->len > 0 ? group->normal : group->given;
  guint n = MIN (normal->len, MOST_NORMAL_WORKS);

  for (guint i = 0; i < n; i++)
    weft_work_add_flame_parts (&g_array_index (normal, WeftWork, (guint64) i * normal->len / n),
                               trace, (double) group->late->len / n, self->normal);
  for (guint i = 0; n > 0 && i < group->late->len; i++)
    weft_work_add_flame_parts (&g_array_index (group->late, WeftWork, i), trace, 1, self->late);
  self->n_late += n > 0 ? group->late->len : 0;
  self->n_normal += n;
}

static gboolean
finish (WeftLateWork *self, const WeftIncidents *incidents, GHashTable *groups, GError **error)
{
  const WeftTrace *trace = weft_markers_get_trace (incidents->markers);

  *self = (WeftLateWork){ weft_flame_parts_new (), weft_flame_parts_new () };
  for (guint i = 0; i < incidents->works->len; i++)
    {
      const WeftJudgedWork *judged = &g_array_index (incidents->works, WeftJudgedWork, i);
      Group *group = g_hash_table_lookup (groups, GUINT_TO_POINTER (judged->work.thread));

      /* A thread's late slice may be one that is not its frame. */
      if (group != NULL && judged->late == 0 && judged->kind != WEFT_HARM_SLOW_STARTUP
          && !g_hash_table_contains (group->starts, &judged->work.range.start)
          && (group->given->len == 0
              || weft_track_id_equal (judged->work.slice.track,
                                      g_array_index (group->late, WeftWork, 0).slice.track)
              || judged->kind == WEFT_HARM_LATE_FRAME))
        g_array_append_val (group->normal, judged->work);
    }
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (g_hash_table_contains (groups, GUINT_TO_POINTER (thread)))
      add_group (self, trace, g_hash_table_lookup (groups, GUINT_TO_POINTER (thread)));

  return self->n_late > 0
         || weft_fail (error, WEFT_ERROR_UNUSABLE, "%s",
                       g_hash_table_size (groups) > 0
                           ? _ ("No frame or cycle like the late ones was in time")
                           : _ ("No frame or cycle here was late"));
}

gboolean
weft_late_work_init (WeftLateWork *self, const WeftIncidents *incidents, const WeftFilter *filter,
                     GError **error)
{
  g_autoptr (GHashTable) groups = g_hash_table_new_full (NULL, NULL, NULL, group_free);
  const WeftTrace *trace;

  g_return_val_if_fail (self != NULL && incidents != NULL && filter != NULL, FALSE);

  trace = weft_markers_get_trace (incidents->markers);
  for (guint i = 0; i < incidents->entries->len; i++)
    add_incident (groups, trace, incidents->entries->pdata[i], filter);
  for (guint i = 0; i < incidents->works->len; i++)
    {
      const WeftJudgedWork *judged = &g_array_index (incidents->works, WeftJudgedWork, i);

      if (judged->late > 0 && matches (filter, trace, &judged->work))
        add_late (groups, &judged->work);
    }
  return finish (self, incidents, groups, error);
}

gboolean
weft_late_work_init_for_incident (WeftLateWork *self, const WeftIncidents *incidents,
                                  const WeftIncident *incident, GError **error)
{
  g_autoptr (GHashTable) groups = g_hash_table_new_full (NULL, NULL, NULL, group_free);

  g_return_val_if_fail (self != NULL && incidents != NULL && incident != NULL, FALSE);

  add_incident (groups, weft_markers_get_trace (incidents->markers), incident, &WEFT_FILTER_ALL);
  return finish (self, incidents, groups, error);
}

void
weft_late_work_clear (WeftLateWork *self)
{
  g_clear_pointer (&self->late, g_array_unref);
  g_clear_pointer (&self->normal, g_array_unref);
}

char *
weft_late_work_dup_outline (const WeftLateWork *self)
{
  /* Translators: both are numbers of frames or cycles. */
  return g_strdup_printf (_ ("%s late, against the mean of %s in time"),
                          weft_format_count (self->n_late).text,
                          weft_format_count (self->n_normal).text);
}
