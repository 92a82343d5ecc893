/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-incident-links.h"

#include "analysis/incidents/weft-incident-words.h"
#include "analysis/weft-why-words.h"
#include "model/weft-time-display.h"

#include <glib/gi18n.h>

/* The Why pane has the rest. */
#define MOST_STEPS 4
/* A step with less than this part of the time is no evidence. */
#define LEAST_STEP_SHARE 20

static void
clear_link (gpointer data)
{
  g_free (((WeftIncidentLink *) data)->text);
}

/* The doubt comes first, where it is not cut off with the end of a long text. */
static char *
dup_step_text (const WeftShare *share, const WeftTrace *trace)
{
  WeftShare sure = *share;
  g_autofree char *text = NULL;

  sure.reason.is_unsure = FALSE;
  text = weft_share_dup_text (&sure, trace);
  return share->reason.is_unsure ? g_strdup_printf (_ ("Likely: %s"), text)
                                 : g_steal_pointer (&text);
}

static void
add_steps (GArray *links, const WeftWhy *why, gint64 whole)
{
  for (guint i = 0; i < MIN (why->shares->len, MOST_STEPS); i++)
    {
      const WeftShare *share = &g_array_index (why->shares, WeftShare, i);

      if (links->len == 0 || share->time >= whole / LEAST_STEP_SHARE)
        g_array_append_vals (links,
                             &(WeftIncidentLink){ WEFT_LINK_STEP,
                                                  dup_step_text (share, why->trace),
                                                  share->time,
                                                  { share->longest, share->reason.thread } },
                             1);
    }
}

/* Why knows nothing of what a domain found by other means. */
static void
add_own_delay (GArray *links, const WeftIncident *self, const WeftTrace *trace)
{
  const WeftDelay *delay = &self->delay;
  gboolean is_in_why =
      self->why != NULL && self->harm.known_delay.time == 0 && self->harm.split == NULL;
  WeftWork place = { delay->longest,
                     delay->culprit != WEFT_NO_THREAD ? delay->culprit : delay->thread };

  if (!is_in_why && delay->longest.start < delay->longest.end)
    g_array_append_vals (links,
                         &(WeftIncidentLink){ WEFT_LINK_STEP, weft_incident_dup_cause (self, trace),
                                              delay->time, place },
                         1);
}

static void
add_others (GArray *links, WeftLinkKind kind, const GPtrArray *others, const WeftTrace *trace)
{
  for (guint i = 0; i < others->len; i++)
    {
      const WeftIncident *other = others->pdata[i];
      WeftRange range = other->harm.work.range;
      char *text =
          kind == WEFT_LINK_EFFECT
              ? weft_incident_dup_headline (other, trace)
              : g_strdup_printf (_ ("At %s"), weft_trace_format_time (trace, range.start).text);

      g_array_append_vals (
          links, &(WeftIncidentLink){ kind, text, weft_range_length (range), .other = other }, 1);
    }
}

GArray *
weft_incident_list_links (const WeftIncident *self, const WeftTrace *trace)
{
  GArray *links;

  g_return_val_if_fail (self != NULL && trace != NULL, NULL);

  links = g_array_new (FALSE, FALSE, sizeof (WeftIncidentLink));
  g_array_set_clear_func (links, clear_link);
  add_own_delay (links, self, trace);
  if (self->why != NULL)
    add_steps (links, self->why, weft_range_length (self->harm.work.range));
  add_others (links, WEFT_LINK_EFFECT, self->effects, trace);
  add_others (links, WEFT_LINK_REPEAT, self->repeats, trace);
  return links;
}

static const WeftIncident *
find_among (const GPtrArray *incidents, WeftRange range)
{
  for (guint i = 0; i < incidents->len; i++)
    {
      const WeftIncident *incident = incidents->pdata[i];

      if (incident->harm.work.range.start == range.start
          && incident->harm.work.range.end == range.end)
        return incident;
    }
  return NULL;
}

const WeftIncident *
weft_incidents_find_at (const GPtrArray *entries, WeftRange range, const WeftIncident **entry)
{
  const WeftIncident *found = *entry = find_among (entries, range);

  for (guint i = 0; found == NULL && i < entries->len; i++)
    {
      *entry = entries->pdata[i];
      if ((found = find_among ((*entry)->repeats, range)) == NULL)
        found = find_among ((*entry)->effects, range);
    }
  return found;
}

static int
compare_parts (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const WeftLostPart *) b)->time, ((const WeftLostPart *) a)->time);
}

GArray *
weft_incident_list_parts (const WeftIncident *self)
{
  GArray *parts;
  gint64 total = 0;

  g_return_val_if_fail (self != NULL, NULL);

  parts = g_array_new (FALSE, FALSE, sizeof (WeftLostPart));
  for (WeftDelayCause cause = 0; cause < WEFT_N_DELAY_CAUSES; cause++)
    total += self->lost[cause];
  for (WeftDelayCause cause = 0; cause < WEFT_N_DELAY_CAUSES; cause++)
    if (self->lost[cause] > 0)
      g_array_append_vals (
          parts,
          &(WeftLostPart){ cause, self->lost[cause], (double) self->lost[cause] / (double) total },
          1);
  g_array_sort (parts, compare_parts);
  return parts;
}
