/* SPDX-License-Identifier: MIT */

#include "analysis/weft-field-counters.h"

#include "base/weft-error.h"

#include "model/weft-derived-lanes.h"
#include "model/weft-events.h"
#include "model/weft-schema.h"
#include <glib/gi18n.h>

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
  WeftLabel buffer;
  WeftText text;

  if (weft_text_is (field->name, self->field))
    self->value = field->number;
  if (self->split == NULL || !weft_text_is (field->name, self->split))
    return;
  text = weft_field_get_text (field, &buffer);
  g_string_append_len (self->series, text.data, (gssize) text.length);
}

/* Compares as decimal numbers, else as hexadecimal ones, else as text. */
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
  for (WeftEventIter iter = weft_event_iter (trace, type, WEFT_RANGE_ALL);
       weft_event_iter_next (&iter);)
    {
      GArray *samples;

      sampler->value.type = WEFT_NUMBER_NONE;
      g_string_truncate (sampler->series, 0);
      if (g_cancellable_set_error_if_cancelled (cancellable, error)
          || !weft_event_visit_fields (trace, &iter.event,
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
                         samples = g_array_new (FALSE, FALSE, sizeof (WeftCounterSample)));
        }
      g_array_append_vals (samples, &(WeftCounterSample){ iter.event.time, sampler->value }, 1);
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
  const char *event;
  g_autofree char *origin = NULL;

  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (field != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  event = weft_trace_get_event_type_name (trace, type);
  origin = g_strjoin ("\n", event, field, split, NULL);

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
