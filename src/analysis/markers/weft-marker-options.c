/* SPDX-License-Identifier: MIT */

#include "analysis/markers/weft-marker-options.h"

#include "analysis/weft-filter.h"
#include "model/weft-task.h"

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

static void
clear_deadline (gpointer data)
{
  g_free (((WeftDeadline *) data)->thread);
}

WeftMarkerOptions *
weft_marker_options_new (void)
{
  WeftMarkerOptions *self = g_new0 (WeftMarkerOptions, 1);

  self->default_budget = WEFT_DEFAULT_BUDGET;
  self->deadlines = g_array_new (FALSE, FALSE, sizeof (WeftDeadline));
  g_array_set_clear_func (self->deadlines, clear_deadline);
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
  g_array_unref (self->deadlines);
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

WeftMarkerFlags
weft_marker_options_diff (const WeftMarkerOptions *a, const WeftMarkerOptions *b)
{
  WeftMarkerFlags inputs;

  g_return_val_if_fail (a != NULL, 0);
  g_return_val_if_fail (b != NULL, 0);

  inputs = bookmarks_equal (a->bookmarks, b->bookmarks) ? 0 : WEFT_MARKERS_USE_BOOKMARKS;
  if (a->period != b->period || a->offset != b->offset)
    inputs |= WEFT_MARKERS_USE_GRID;
  if (a->budget != b->budget || (a->budget == 0 && a->default_budget != b->default_budget))
    inputs |= WEFT_MARKERS_USE_BUDGET;
  if (a->period != b->period || g_strcmp0 (a->frames, b->frames) != 0)
    inputs |= WEFT_MARKERS_USE_FRAMES;
  return rules_equal (a->rules, b->rules) ? inputs : inputs | WEFT_MARKERS_USE_RULES;
}

gint64
weft_marker_options_get_budget (const WeftMarkerOptions *self, WeftClock clock)
{
  return self->budget == 0 && clock == WEFT_CLOCK_NANOSECONDS ? self->default_budget : self->budget;
}

void
weft_bookmark_set_row (WeftBookmark *self, const WeftTrace *trace, WeftThreadId thread)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (trace != NULL);

  self->tid = weft_trace_get_tid (trace, thread);
  self->is_on_task = weft_trace_get_task (trace, thread) != NULL;
  self->pid = weft_trace_get_thread_pid (trace, thread);
  self->gid = weft_trace_get_gid (trace, thread);
}

WeftThreadId
weft_bookmark_find_row (const WeftBookmark *self, const WeftTrace *trace)
{
  return self->is_on_task ? weft_trace_find_task (trace, self->pid, self->gid)
                          : weft_find_thread (trace, self->tid, self->range);
}
