/* SPDX-License-Identifier: MIT */

#include "analysis/weft-event-fields.h"

#include "base/weft-error.h"

#include <glib/gi18n.h>

typedef struct
{
  const WeftFieldVisitor *visitor;
  const char *event;
} Visit;

static void
visit_value (const Visit *self, WeftText name, WeftText text)
{
  WeftField field = { name, text, weft_number_parse (text) };

  /* A mask of CPUs is hexadecimal, and its zeros matter. */
  if (weft_text_is (name, "cpus"))
    field.number.type = WEFT_NUMBER_NONE;
  if (weft_idle_state_of (field.number.whole) == -1 && weft_text_is (name, "state")
      && g_str_equal (self->event, WEFT_COUNTER_IDLE))
    field = (WeftField){ name, weft_text_of ("-1"), weft_number_of (-1) };
  self->visitor->field (&field, self->visitor->data);
}

/* "{24 19}", but no name or JSON in braces. */
static gboolean
is_array (WeftText value)
{
  if (!weft_text_take (&value, "{") || !weft_text_has_suffix (value, "}"))
    return FALSE;
  for (value.length--; value.length > 0;)
    for (WeftText part = weft_text_split (&value, ','); part.length > 0;)
      {
        WeftText element = weft_text_split (&part, ' ');

        if (element.length > 0 && weft_number_parse (element).type == WEFT_NUMBER_NONE)
          return FALSE;
      }
  return TRUE;
}

static void
visit_cb (WeftText name, WeftText value, gpointer data)
{
  const Visit *self = data;
  g_autofree char *inside = NULL;
  char *position = NULL;
  guint length = 0;

  if (!is_array (value) || weft_text_is (name, "string") || weft_text_is (name, "func"))
    {
      visit_value (self, name, value);
      return;
    }

  inside = g_strndup (value.data + 1, value.length - 2);
  for (const char *element = strtok_r (inside, " ,", &position); element != NULL;
       element = strtok_r (NULL, " ,", &position))
    {
      g_autofree char *numbered =
          g_strdup_printf ("%.*s%u", (int) name.length, name.data, length++);

      visit_value (self, weft_text_of (numbered), weft_text_of (element));
    }
  if (self->visitor->array_end != NULL)
    self->visitor->array_end (name, length, self->visitor->data);
}

gboolean
weft_event_visit_fields (const WeftTrace *trace, const WeftEvent *event,
                         const WeftFieldVisitor *visitor, GError **error)
{
  Visit visit = { visitor, weft_trace_get_event_type_name (trace, event->type) };

  return weft_trace_read_event (trace, event,
                                &(WeftEventRequest){ .field = visit_cb, .data = &visit }, error);
}

guint
weft_find_event_type (const WeftTrace *trace, const char *word)
{
  for (guint type = 0; type < weft_trace_count_event_types (trace); type++)
    if (g_str_equal (word, weft_trace_get_event_type_name (trace, type)))
      return type;
  return WEFT_MAX_EVENT_TYPES;
}

typedef struct
{
  const char *field;
  const char *split;
  WeftNumber value;
  GString *series;
} Sampler;

static void
sample_cb (const WeftField *field, gpointer data)
{
  Sampler *self = data;

  if (weft_text_is (field->name, self->field))
    self->value = field->number;
  if (self->split != NULL && weft_text_is (field->name, self->split))
    g_string_append_len (self->series, field->text.data, (gssize) field->text.length);
}

/* As decimal numbers, else as hexadecimal ones, else as text: shorter digits are always less. */
static int
compare_series (gconstpointer a, gconstpointer b, gpointer unused)
{
  gint64 first = weft_text_to_number (weft_text_of (a)),
         second = weft_text_to_number (weft_text_of (b));
  gboolean a_is_hex = ((const char *) a)[strspn (a, "0123456789abcdefABCDEF,")] == '\0',
           b_is_hex = ((const char *) b)[strspn (b, "0123456789abcdefABCDEF,")] == '\0';

  if ((first != WEFT_UNKNOWN) != (second != WEFT_UNKNOWN))
    return first != WEFT_UNKNOWN ? -1 : 1;
  if (first != second)
    return first < second ? -1 : 1;
  if (a_is_hex != b_is_hex)
    return b_is_hex - a_is_hex;
  return a_is_hex && strlen (a) != strlen (b) ? (strlen (a) < strlen (b) ? -1 : 1) : strcmp (a, b);
}

static gboolean
collect_series (const WeftTrace *trace, guint type, Sampler *sampler, GTree *series,
                GCancellable *cancellable, GError **error)
{
  for (guint64 i = 0; i < weft_trace_count_events (trace); i++)
    {
      WeftEvent event = weft_trace_get_event (trace, i);
      GArray *samples;

      if (event.type != type)
        continue;

      sampler->value.type = WEFT_NUMBER_NONE;
      g_string_truncate (sampler->series, 0);
      if (g_cancellable_set_error_if_cancelled (cancellable, error)
          || !weft_event_visit_fields (trace, &event,
                                       &(WeftFieldVisitor){ sample_cb, NULL, sampler }, error))
        return FALSE;
      if (sampler->value.type == WEFT_NUMBER_NONE)
        continue;

      if ((samples = g_tree_lookup (series, sampler->series->str)) == NULL)
        {
          if (g_tree_nnodes (series) == WEFT_MAX_SERIES)
            return weft_fail (error, WEFT_ERROR_LIMIT,
                              _ ("“%s” has more than %d values, which is too many rows"),
                              sampler->split, WEFT_MAX_SERIES);
          g_tree_insert (series, g_strdup (sampler->series->str),
                         samples = g_array_new (FALSE, FALSE, sizeof (WeftSample)));
        }
      g_array_append_vals (samples, &(WeftSample){ event.time, sampler->value }, 1);
    }
  return g_tree_nnodes (series) > 0
         || weft_fail (error, WEFT_ERROR_USAGE, _ ("“%s” is never a number"), sampler->field);
}

GArray *
weft_derive_field_counters (WeftTrace *trace, guint type, const char *field, const char *split,
                            GCancellable *cancellable, GError **error)
{
  g_autoptr (GTree) series =
      g_tree_new_full (compare_series, NULL, g_free, (GDestroyNotify) g_array_unref);
  g_autoptr (GArray) lanes = g_array_new (FALSE, FALSE, sizeof (WeftLaneId));
  g_autoptr (GString) value = g_string_new (NULL);
  const char *event = weft_trace_get_event_type_name (trace, type);
  g_autofree char *origin = g_strjoin ("\n", event, field, split, NULL);

  if (!collect_series (trace, type, &(Sampler){ field, split, .series = value }, series,
                       cancellable, error))
    return NULL;

  for (GTreeNode *node = g_tree_node_first (series); node != NULL; node = g_tree_node_next (node))
    {
      g_autofree char *name =
          split != NULL ? g_strdup_printf ("%s=%s · %s:%s", split,
                                           (const char *) g_tree_node_key (node), event, field)
                        : g_strjoin (":", event, field, NULL);
      WeftLaneId lane;

      if (!weft_trace_derive_counter (trace, name, origin, g_tree_node_value (node), &lane, error))
        return NULL;
      g_array_append_val (lanes, lane);
    }
  return g_steal_pointer (&lanes);
}
