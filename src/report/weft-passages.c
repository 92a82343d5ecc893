/* SPDX-License-Identifier: MIT */

#include "report/weft-passages.h"

static void
line_clear (gpointer data)
{
  WeftLine *self = data;

  g_free (self->text);
  g_free (self->label);
  g_clear_pointer (&self->events, g_ptr_array_unref);
}

static void
passage_clear (gpointer data)
{
  g_array_unref (((WeftPassage *) data)->lines);
}

GArray *
weft_passages_new (void)
{
  GArray *passages = g_array_new (FALSE, FALSE, sizeof (WeftPassage));

  g_array_set_clear_func (passages, passage_clear);
  return passages;
}

GArray *
weft_passages_add (GArray *passages, const char *title)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (WeftLine));

  g_array_set_clear_func (lines, line_clear);
  g_array_append_vals (passages, &(WeftPassage){ title, lines }, 1);
  return lines;
}

void
weft_lines_add (GArray *lines, WeftLine line)
{
  g_array_append_val (lines, line);
}

WeftLabel
weft_line_format_share (const WeftLine *self)
{
  WeftLabel label;

  g_snprintf (label.text, sizeof label.text, self->share < 0.005 ? "< 1\u00a0%%" : "%.0f\u00a0%%",
              self->share * 100);
  return label;
}
