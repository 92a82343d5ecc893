/* SPDX-License-Identifier: MIT */

#include "analysis/flame/weft-flame-words.h"

#include "analysis/flame/weft-function-totals.h"

#include <glib/gi18n.h>
#include <math.h>

/* "12.5 ms", or for an event that is no clock "1,250,000". */
static WeftLabel
format_weight (const WeftFlame *self, double weight)
{
  gint64 whole = (gint64) MIN (round (weight), (double) WEFT_TIME_MAX / 2);

  return self->is_time ? weft_format_duration (whole, weft_trace_get_clock (self->trace))
                       : weft_format_count ((guint64) whole);
}

static void
append_count (GString *text, const WeftFlame *self, guint64 count)
{
  g_string_append_printf (text,
                          self->stacks == WEFT_FLAME_ON_CPU
                              ? ngettext ("%s sample", "%s samples", count)
                          : self->stacks == WEFT_FLAME_OFF_CPU
                              ? ngettext ("%s wait", "%s waits", count)
                              : ngettext ("%s sample or wait", "%s samples and waits", count),
                          weft_format_count (count).text);
}

char *
weft_flame_dup_outline (const WeftFlame *self)
{
  const WeftCallNode *root = weft_call_tree_get_node (self->tree, WEFT_ROOT_NODE);
  g_autofree char *event = self->event != NULL ? weft_dup_printable_name (self->event) : NULL;
  WeftLabel total = format_weight (self, root->weight.total);
  GString *text = g_string_new (NULL);

  append_count (text, self, root->count);
  g_string_append (text, " · ");
  if (!self->is_time)
    g_string_append_printf (text, "%s %s", total.text, event);
  else
    g_string_append_printf (text,
                            self->stacks == WEFT_FLAME_ON_CPU    ? _ ("%s on CPU")
                            : self->stacks == WEFT_FLAME_OFF_CPU ? _ ("%s off CPU")
                                                                 : _ ("%s on and off CPU"),
                            total.text);
  if (weft_call_tree_has_baseline (self->tree))
    g_string_append_printf (g_string_append (text, ", "),
                            self->is_scaled ? _ ("against %s in a time of the same length")
                                            : _ ("against %s"),
                            format_weight (self, root->baseline.total).text);
  return g_string_free (text, FALSE);
}

/* One address is no function, so those of a binary count together. NULL if there are no frames. */
static const WeftFunction *
find_heaviest_function (const WeftCallTree *tree, double *most)
{
  g_autofree WeftFunctionTotal *totals = weft_call_tree_sum_functions (tree);
  g_autoptr (GHashTable) unnamed = g_hash_table_new (NULL, NULL);
  const WeftFunction *heaviest = NULL;

  *most = 0;
  for (guint32 i = 1; i < weft_call_tree_count_functions (tree); i++)
    {
      const WeftFunction *function = weft_call_tree_get_function (tree, i);
      WeftFunctionTotal *total = &totals[i];

      if (function->kind >= WEFT_FUNCTION_THREAD)
        continue;
      if (weft_frame_name_is_address (function->name))
        {
          WeftFunctionTotal *first = g_hash_table_lookup (unnamed, function->module);

          if (first == NULL)
            g_hash_table_insert (unnamed, (gpointer) function->module, total);
          else
            {
              first->weight.self += total->weight.self;
              total = first;
            }
        }
      if (total->weight.self > *most)
        {
          *most = total->weight.self;
          heaviest = function;
        }
    }
  return heaviest;
}

char *
weft_flame_dup_verdict (const WeftFlame *self)
{
  const WeftCallNode *root = weft_call_tree_get_node (self->tree, WEFT_ROOT_NODE);
  g_autofree char *event = NULL, *thread_name = NULL, *name = NULL;
  guint32 thread = root->first_child;
  double most, share;
  const WeftFunction *function = find_heaviest_function (self->tree, &most);

  if (function == NULL)
    return NULL;
  for (guint32 i = thread; i != 0; i = weft_call_tree_get_node (self->tree, i)->next_sibling)
    if (weft_call_tree_get_node (self->tree, i)->weight.total
        > weft_call_tree_get_node (self->tree, thread)->weight.total)
      thread = i;
  thread_name = weft_function_dup_name (weft_call_tree_get_node_function (self->tree, thread));
  share = 100 * weft_call_tree_get_node (self->tree, thread)->weight.total / root->weight.total;

  event = weft_dup_printable_name (self->event);

  if (!weft_frame_name_is_address (function->name))
    {
      name = weft_function_dup_name (function);
      return g_strdup_printf (
          _ ("This is a profile of %s. The heaviest thread is %s (%.1f %%), and "
             "the heaviest function is %s (%.1f %%)"),
          event, thread_name, share, name, 100 * most / root->weight.total);
    }
  name = weft_dup_printable_name (function->module != NULL ? function->module
                                                           : _ ("an unknown binary"));
  return g_strdup_printf (
      _ ("This is a profile of %s. The heaviest thread is %s (%.1f %%). Symbols "
         "are missing for %s, which has %.1f %%"),
      event, thread_name, share, name, 100 * most / root->weight.total);
}

char *
weft_flame_dup_node_text (const WeftFlame *self, guint32 index)
{
  const WeftCallNode *node = weft_call_tree_get_node (self->tree, index);
  const WeftFunction *function = weft_call_tree_get_function (self->tree, node->function);
  double all = weft_call_tree_get_node (self->tree, WEFT_ROOT_NODE)->weight.total;
  double change = node->weight.total - node->baseline.total;
  g_autofree char *name = weft_function_dup_name (function);
  GString *text = g_string_new (name);

  if (function->module != NULL && !weft_frame_name_is_address (function->name))
    {
      g_autofree char *module = weft_dup_printable_name (function->module);

      g_string_append_printf (text, " (%s)", module);
    }
  g_string_append_c (text, '\n');
  /* Translators: as in “12 ms · 4.1 % of all”. */
  g_string_append_printf (text, _ ("%s · %.1f %% of all"),
                          format_weight (self, node->weight.total).text,
                          all > 0 ? 100 * node->weight.total / all : 0);
  if (node->count > 0)
    append_count (g_string_append (text, " · "), self, node->count);
  if (weft_call_tree_has_baseline (self->tree))
    g_string_append_printf (
        g_string_append_c (text, '\n'),
        change >= 0 ? _ ("%s more than the baseline’s %s") : _ ("%s less than the baseline’s %s"),
        format_weight (self, fabs (change)).text, format_weight (self, node->baseline.total).text);
  return g_string_free (text, FALSE);
}
