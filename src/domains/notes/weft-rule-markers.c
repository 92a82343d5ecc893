/* SPDX-License-Identifier: MIT */

/* The slices, events and spans that the user's rules match. */

#include "analysis/markers/weft-marker-search.h"
#include "analysis/markers/weft-rule.h"
#include "analysis/weft-slice-walk.h"
#include "base/weft-error.h"
#include "base/weft-heap.h"
#include "domains/notes/weft-notes-domain.h"

#include "model/weft-events.h"
#include "model/weft-schema.h"
#include <glib/gi18n.h>

enum
{
  BEGINS = 1,
  ENDS = 2
};

typedef struct
{
  WeftMarkerSearch *search;
  const WeftRuleNote *note;
  const WeftRule *rule;
  guint8 *met;      /* for each condition */
  guint8 *was_seen; /* likewise: whether anything had its field */
  GString *key;
  guint n_candidates;
} Matching;

static void
field_cb (const WeftField *field, gpointer data)
{
  Matching *self = data;
  WeftLabel buffer;

  if (self->rule->key != NULL && weft_text_is (field->name, self->rule->key))
    {
      WeftText text = weft_field_get_text (field, &buffer);

      g_string_append_len (g_string_assign (self->key, "="), text.data, (gssize) text.length);
    }
  for (guint i = 0; i < self->rule->conditions->len; i++)
    {
      const WeftCondition *condition = &g_array_index (self->rule->conditions, WeftCondition, i);

      if (!weft_text_is (field->name, condition->field))
        continue;
      self->met[i] = (guint8) weft_condition_holds (condition, weft_field_get_text (field, &buffer),
                                                    field->number);
      self->was_seen[i] = TRUE;
    }
}

static void
offer_text (Matching *self, const char *name, const char *text)
{
  field_cb (&(WeftField){ weft_text_of (name), weft_text_of (text != NULL ? text : "") }, self);
}

static void
offer_number (Matching *self, const char *name, gint64 number)
{
  field_cb (&(WeftField){ weft_text_of (name), .number = weft_number_of (number) }, self);
}

/* The event's own fields are offered after these, and so override them. */
static void
offer_place (Matching *self, WeftThreadId thread, guint cpu, gint64 time)
{
  self->n_candidates++;
  memset (self->met, FALSE, self->rule->conditions->len);
  offer_number (self, "tid", weft_trace_get_tid (self->search->trace, thread));
  offer_text (self, "comm", weft_trace_get_thread_name (self->search->trace, thread, time));
  offer_number (self, "cpu", cpu != WEFT_NO_CPU ? cpu : WEFT_UNKNOWN);
}

static void
add_if_met (Matching *self, WeftRange range, WeftThreadId thread, guint cpu, const char *name)
{
  WeftMarker marker = weft_marker_over (range);

  offer_number (self, "duration", weft_range_length (range));
  if (memchr (self->met, FALSE, self->rule->conditions->len) != NULL)
    return;
  marker.victim = weft_thread_id_is_real (thread) ? thread : WEFT_NO_THREAD;
  marker.cpu = (guint16) cpu;
  marker.detail = *self->note->title != '\0' ? self->note->title : name;
  marker.note_id = self->note->id;
  marker.hue = self->note->hue;
  weft_marker_search_add (self->search, marker);
}

static gboolean
name_matches (const char *name, gconstpointer pattern)
{
  return g_pattern_match_simple (pattern, name)
         || weft_text_is (weft_slice_name_get_stem (weft_text_of (name)), pattern);
}

static void
match_slices (Matching *self)
{
  const WeftTrace *trace = self->search->trace;
  g_auto (WeftSliceWalk) walk = weft_slice_walk (trace, weft_lane_kind_has_slices, name_matches,
                                                 self->rule->name, self->search->cancellable);
  WeftSpan slice;

  while (weft_slice_walk_next (&walk, &slice))
    {
      const char *name = weft_trace_get_string (trace, slice.value.of_slice.name);

      offer_place (self, slice.thread, slice.cpu, slice.range.start);
      offer_text (self, "name", name);
      offer_text (self, "args", weft_slice_get_args (trace, slice.value));
      if (weft_span_can_be_trusted (&slice, trace))
        add_if_met (self, slice.range, slice.thread, slice.cpu, name != NULL ? name : "");
    }
}

/* Also finds its key, which stays empty if it has none. */
static gboolean
offer_event (Matching *self, const WeftEvent *event, GError **error)
{
  g_string_truncate (self->key, 0);
  if (self->rule->key == NULL)
    g_string_printf (self->key, "%u %u", event->thread,
                     weft_thread_id_is_real (event->thread) ? 0 : event->cpu);
  offer_place (self, event->thread, event->cpu, event->time);
  return (self->rule->conditions->len == 0 && self->rule->key == NULL)
         || weft_event_visit_fields (self->search->trace, event,
                                     &(WeftFieldVisitor){ field_cb, NULL, self }, error);
}

/* The conditions are those of the event that began it. */
static gboolean
end_span (Matching *self, const WeftEvent *begin, gint64 end, GError **error)
{
  WeftRange range = { begin->time, end }, blind;

  if (weft_trace_find_unobserved_range (self->search->trace, range.start, &blind)
      && blind.start < range.end)
    return TRUE;
  if (!offer_event (self, begin, error))
    return FALSE;
  add_if_met (self, range, begin->thread, begin->cpu,
              weft_trace_get_event_type_name (self->search->trace, begin->type));
  return TRUE;
}

static gboolean
match_event (Matching *self, const WeftEvent *event, guint roles, GHashTable *begun, GError **error)
{
  g_autofree WeftEvent *begin = NULL;
  g_autofree char *key = NULL, *old_key = NULL;

  if (!offer_event (self, event, error))
    return FALSE;
  if (self->rule->type == WEFT_RULE_EVENT)
    add_if_met (self, (WeftRange){ event->time, event->time }, event->thread, event->cpu,
                weft_trace_get_event_type_name (self->search->trace, event->type));
  if (self->rule->type == WEFT_RULE_EVENT || self->key->len == 0)
    return TRUE;

  key = g_strdup (self->key->str);
  g_hash_table_steal_extended (begun, key, (gpointer *) &old_key, (gpointer *) &begin);
  if (roles & BEGINS)
    g_hash_table_insert (begun, g_steal_pointer (&key), g_memdup2 (event, sizeof *event));
  return begin == NULL || !(roles & ENDS) || end_span (self, begin, event->time, error);
}

/* The events of one type that the rule names. */
typedef struct
{
  WeftEventIter iter;
  guint roles;
} Candidates;

static gboolean
match_events (Matching *self, GError **error)
{
  const WeftTrace *trace = self->search->trace;
  g_autoptr (GHashTable) begun = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func (g_free);
  WeftHeap by_index = { 0 };
  gboolean is_read = TRUE;

  for (guint type = 0; type < weft_trace_count_event_types (trace); type++)
    {
      const char *name = weft_trace_get_event_type_name (trace, type);
      Candidates next = { .roles = g_pattern_match_simple (self->rule->name, name) ? BEGINS : 0 };

      if (self->rule->end_name != NULL && g_pattern_match_simple (self->rule->end_name, name))
        next.roles |= ENDS;
      if (next.roles != 0)
        next.iter = weft_event_iter (trace, type, WEFT_RANGE_ALL);
      if (next.roles == 0 || !weft_event_iter_next (&next.iter))
        continue;
      g_ptr_array_add (all, g_memdup2 (&next, sizeof next));
      weft_heap_push (&by_index,
                      (WeftHeapEntry){ (gint64) next.iter.index, 0, all->pdata[all->len - 1] });
    }

  while (is_read && by_index.length > 0 && weft_marker_search_should_continue (self->search))
    {
      Candidates *next = by_index.entries[0].data;

      is_read = match_event (self, &next->iter.event, next->roles, begun, error);
      if (weft_event_iter_next (&next->iter))
        weft_heap_retime_first (&by_index, (gint64) next->iter.index);
      else
        weft_heap_pop (&by_index);
    }
  weft_heap_clear (&by_index);
  return is_read;
}

/* Reports names that the trace lacks, so that a mistyped rule does not look like one that
 * matched nothing. */
static gboolean
check_names (const Matching *self, GError **error)
{
  if (self->n_candidates == 0)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("nothing is called “%s”"), self->rule->name);
  for (guint i = 0; i < self->rule->conditions->len; i++)
    if (!self->was_seen[i])
      return weft_fail (error, WEFT_ERROR_USAGE, _ ("nothing of that name has a field “%s”"),
                        g_array_index (self->rule->conditions, WeftCondition, i).field);
  return TRUE;
}

static void
add_row_cb (const WeftMarker *row, gpointer data)
{
  const Matching *self = data;
  WeftMarker marker = *row;

  marker.detail = *self->note->title != '\0' ? self->note->title
                  : row->detail != NULL      ? row->detail
                                             : _ ("Query");
  marker.note_id = self->note->id;
  marker.hue = self->note->hue;
  weft_marker_search_add (self->search, marker);
}

static char *
dup_rule_warning (const WeftRuleNote *note, const GError *error)
{
  g_autofree char *warning = g_strdup_printf (_ ("Rule “%s”: %s"), note->match, error->message);

  /* A caveat is one line, and a query may have several. */
  return weft_dup_printable (warning);
}

static void
warn (WeftMarkerSearch *search, const WeftRuleNote *note, const GError *error)
{
  weft_marker_search_warn (search, dup_rule_warning (note, error));
}

static gboolean
apply_rule (WeftMarkerSearch *search, const WeftRuleNote *note, GError **error)
{
  g_autoptr (WeftRule) rule = weft_rule_parse (note->match, error);
  g_autoptr (GString) key = g_string_new (NULL);
  g_autofree guint8 *flags = NULL;
  g_autoptr (GError) absence = NULL;
  Matching matching;

  if (rule == NULL)
    return FALSE;
  search->has_applied_rule |= note->is_required && rule->type == WEFT_RULE_QUERY;
  if (rule->type == WEFT_RULE_QUERY)
    return search->options->run_query (search->trace, rule->name, add_row_cb,
                                       &(Matching){ search, note }, search->cancellable, error);

  flags = g_new0 (guint8, 2 * rule->conditions->len + 1);
  matching = (Matching){ search, note, rule, flags, flags + rule->conditions->len, key };
  if (rule->type == WEFT_RULE_SLICE)
    match_slices (&matching);
  else if (!match_events (&matching, error))
    return FALSE;

  search->has_applied_rule |= note->is_required && matching.n_candidates > 0;
  /* Another trace may have what this one lacks, so the rule itself is not wrong. */
  if (!check_names (&matching, &absence))
    {
      warn (search, note, absence);
      /* If the event never occurs, the rule holds. If it occurs without the field, the rule
       * cannot be checked. */
      search->lacks_subject |= note->is_required && matching.n_candidates > 0;
    }
  return TRUE;
}

static void
find (WeftMarkerSearch *search)
{
  for (guint i = 0; i < search->options->rules->len; i++)
    {
      const WeftRuleNote *note = &g_array_index (search->options->rules, WeftRuleNote, i);
      g_autoptr (GError) error = NULL;

      g_autofree char *complaint = NULL;

      if (apply_rule (search, note, &error))
        continue;

      warn (search, note, error);
      complaint = dup_rule_warning (note, error);
      if (note->is_required && search->error == NULL)
        search->error = g_error_new_literal (error->domain, error->code, complaint);
    }
}

static char *
describe (const WeftMarker *marker, const WeftMarkerStrings *words)
{
  g_autofree char *cpu =
      marker->cpu != WEFT_NO_CPU ? g_strdup_printf (_ ("CPU %u"), marker->cpu) : NULL;
  const char *place = marker->victim != WEFT_NO_THREAD ? words->victim : cpu;

  return marker->cost > 0 ? g_strjoin (" · ", words->detail, words->duration, place, NULL)
                          : g_strjoin (" · ", words->detail, place, NULL);
}

const WeftMarkerKind weft_rule_markers = {
  "rule",
  N_ ("Rule"),
  find,
  .describe = describe,
  .flags = WEFT_MARKERS_USE_RULES | WEFT_MARKERS_FOLD_IN_SIDEBAR,
};
