/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-table-cells.h"

#include "base/weft-digits.h"

/* A longer text is cut if the table has no room to spare, so that it does not push the figures
 * after it out of sight. */
#define MOST_KEPT_CHARACTERS 28

gboolean
weft_table_cells_are_numbers (const WeftTableCells *self)
{
  return self->type < WEFT_CELL_TEXT || self->flags & WEFT_COLUMN_IS_AMOUNT;
}

char *
weft_dup_cell_text (const WeftTable *table, const WeftCell *row, guint column,
                    const WeftTrace *trace)
{
  const WeftTableColumn *about = &table->columns[column];
  g_autofree char *text = weft_table_format_cell (table, row, column, trace);

  if (about->type == WEFT_CELL_VALUE && !(about->flags & WEFT_COLUMN_IS_VERBATIM))
    return weft_dup_grouped_digits (text);
  return weft_shorten (g_steal_pointer (&text), about->flags & WEFT_COLUMN_IS_SENTENCE
                                                    ? WEFT_LONGEST_PARAGRAPH
                                                    : WEFT_LONGEST_LINE);
}

static int
measure (GtkWidget *cell, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (cell, text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  int width;

  /* The style sheet asks for this, but a new layout does not get it. */
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static gboolean
tooltip_cb (GtkWidget *cell, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const char *text = gtk_inscription_get_text (GTK_INSCRIPTION (cell));

  gtk_tooltip_set_text (tooltip, text);
  return measure (cell, text) > gtk_widget_get_width (cell);
}

GtkWidget *
weft_table_cells_new_cell (const WeftTableCells *self)
{
  GtkWidget *cell = g_object_new (
      GTK_TYPE_INSCRIPTION, "xalign", weft_table_cells_are_numbers (self) ? 1.0 : 0.0, "min-chars",
      0, "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, "has-tooltip", TRUE, NULL);

  if (self->flags & WEFT_COLUMN_IS_MONOSPACE)
    gtk_widget_add_css_class (cell, "monospace");
  g_signal_connect (cell, "query-tooltip", G_CALLBACK (tooltip_cb), NULL);
  return cell;
}

/* Laying a text out is slow, so only those are measured that could be the widest. One character
 * is added, which covers the units of numbers of the same length. */
static void
widen (WeftTableCells *self, GtkWidget *cell, const char *text)
{
  glong length = g_utf8_strlen (text, -1);

  if (self->type < WEFT_CELL_TEXT ? length <= self->most_characters
                                  : length * 3 < self->most_characters * 2 && g_str_is_ascii (text))
    return;

  if (self->character_width == 0)
    self->character_width = MAX (measure (cell, "0"), 1);
  self->most_characters = MAX (self->most_characters, length);
  self->width = MAX (self->width, measure (cell, text) + self->character_width);
}

/* Such as "com.android.server.wm.Task.resume", whose end says most. */
static gboolean
is_qualified_name (const char *text)
{
  return strchr (text, '.') != strrchr (text, '.') && strchr (text, ' ') == NULL;
}

static GtkInscriptionOverflow
choose_overflow (const WeftTableCells *self, const char *text)
{
  if (self->flags & WEFT_COLUMN_IS_SENTENCE)
    return GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE;
  return text != NULL && is_qualified_name (text) ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START
                                                  : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END;
}

static void
set_style (GtkWidget *cell, const char *name, gboolean is_set)
{
  (is_set ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (cell, name);
}

void
weft_table_cells_fill (WeftTableCells *self, GtkWidget *cell, const char *text, WeftTone tone)
{
  GtkInscription *inscription = GTK_INSCRIPTION (cell);
  gboolean may_be_cut = !weft_table_cells_are_numbers (self)
                        && (!self->is_last || self->flags & WEFT_COLUMN_IS_SENTENCE);

  if (text != NULL && g_strcmp0 (text, gtk_inscription_get_text (inscription)) != 0)
    widen (self, cell, text);
  gtk_inscription_set_text (inscription, text);
  gtk_inscription_set_text_overflow (inscription, choose_overflow (self, text));
  gtk_widget_set_size_request (
      cell,
      may_be_cut ? MIN (self->width, MOST_KEPT_CHARACTERS * self->character_width) : self->width,
      -1);
  if (may_be_cut && self->width > MOST_KEPT_CHARACTERS * self->character_width)
    gtk_inscription_set_nat_chars (inscription, (guint) (self->width / self->character_width) + 1);
  if (self->flags & WEFT_COLUMN_HAS_TONE)
    {
      set_style (cell, "success", tone == WEFT_TONE_GOOD);
      set_style (cell, "error", tone == WEFT_TONE_BAD);
    }
}
