/* SPDX-License-Identifier: MIT */

#include "markers/weft-marker-options.h"

static void
clear_bookmark (gpointer data)
{
  g_free (((WeftBookmark *) data)->id);
  g_free (((WeftBookmark *) data)->note);
}

static void
clear_rule (gpointer data)
{
  WeftRuleNote *rule = data;

  g_free (rule->id);
  g_free (rule->title);
  g_free (rule->match);
}

WeftMarkerOptions *
weft_marker_options_new (void)
{
  WeftMarkerOptions *self = g_new0 (WeftMarkerOptions, 1);

  self->default_budget = WEFT_DEFAULT_BUDGET;
  self->offset = WEFT_UNKNOWN;
  self->bookmarks = g_array_new (FALSE, FALSE, sizeof (WeftBookmark));
  self->rules = g_array_new (FALSE, FALSE, sizeof (WeftRuleNote));
  g_array_set_clear_func (self->bookmarks, clear_bookmark);
  g_array_set_clear_func (self->rules, clear_rule);
  return self;
}

void
weft_marker_options_free (WeftMarkerOptions *self)
{
  g_free (self->frames);
  g_array_unref (self->bookmarks);
  g_array_unref (self->rules);
  g_free (self);
}

static gboolean
rules_equal (const GArray *first, const GArray *second)
{
  for (guint i = 0; i < MIN (first->len, second->len); i++)
    {
      const WeftRuleNote *a = &g_array_index (first, WeftRuleNote, i),
                         *b = &g_array_index (second, WeftRuleNote, i);

      if (a->hue != b->hue || !g_str_equal (a->id, b->id) || !g_str_equal (a->title, b->title)
          || !g_str_equal (a->match, b->match))
        return FALSE;
    }
  return first->len == second->len;
}

static gboolean
bookmarks_equal (const GArray *first, const GArray *second)
{
  for (guint i = 0; i < MIN (first->len, second->len); i++)
    {
      const WeftBookmark *a = &g_array_index (first, WeftBookmark, i),
                         *b = &g_array_index (second, WeftBookmark, i);

      if (a->range.start != b->range.start || a->range.end != b->range.end || a->tid != b->tid
          || a->is_on_task != b->is_on_task || a->pid != b->pid || a->gid != b->gid
          || a->hue != b->hue || !g_str_equal (a->id, b->id) || !g_str_equal (a->note, b->note))
        return FALSE;
    }
  return first->len == second->len;
}

WeftMarkerKinds
weft_marker_options_diff (const WeftMarkerOptions *a, const WeftMarkerOptions *b)
{
  WeftMarkerKinds kinds =
      bookmarks_equal (a->bookmarks, b->bookmarks) ? 0 : WEFT_KIND (WEFT_MARKER_BOOKMARK);

  if (a->period != b->period || a->offset != b->offset)
    kinds |= WEFT_KIND (WEFT_MARKER_PERIOD);
  if (a->budget != b->budget || (a->budget == 0 && a->default_budget != b->default_budget))
    kinds |= WEFT_FOLDED_KINDS;
  if (a->period != b->period || g_strcmp0 (a->frames, b->frames) != 0)
    kinds |= WEFT_KIND (WEFT_MARKER_LATE_FRAME);
  return rules_equal (a->rules, b->rules) ? kinds : kinds | WEFT_KIND (WEFT_MARKER_RULE);
}

gint64
weft_marker_options_get_budget (const WeftMarkerOptions *self, WeftClock clock)
{
  return self->budget == 0 && clock == WEFT_CLOCK_NANOSECONDS ? self->default_budget : self->budget;
}
