/* SPDX-License-Identifier: MIT */

#include "query/weft-table-writer.h"

#include <inttypes.h>

#define COLUMN_GAP 2

static gunichar
take_char (const char *text, const char **next)
{
  *next = g_utf8_next_char (text);
  return (guchar) *text < 0x80 ? (guchar) *text : g_utf8_get_char (text);
}

void
weft_write_json_text (FILE *out, const char *text)
{
  if (text == NULL)
    {
      fputs ("null", out);
      return;
    }

  fputc ('"', out);
  for (const char *next; *text != '\0'; text = next)
    {
      gunichar c = take_char (text, &next);

      if (weft_unichar_is_unsafe (c))
        fprintf (out, "\\u%04x", c);
      else if (c == '"' || c == '\\')
        fprintf (out, "\\%c", *text);
      else
        fwrite_unlocked (text, 1, (gsize) (next - text), out);
    }
  fputc ('"', out);
}

void
weft_write_csv_text (FILE *out, const char *text)
{
  /* A spreadsheet would run it as a formula. */
  gboolean guarded = text != NULL && *text != '\0' && strchr ("=+-@\t\r", *text) != NULL;

  gboolean is_quoted = guarded || (text != NULL && strpbrk (text, ",;\"\t\r\n") != NULL);
  g_autoptr (GString) cell = g_string_new (guarded ? "\"'" : is_quoted ? "\"" : "");

  for (const char *next; text != NULL && *text != '\0'; text = next)
    {
      gunichar c = take_char (text, &next);

      /* CSV is often read in a terminal, and has no escapes of its own. */
      if (weft_unichar_is_unsafe (c) && c != '\t' && c != '\n' && c != '\r')
        weft_append_escaped_unichar (cell, c);
      else
        g_string_append_len (c == '"' ? g_string_append_c (cell, '"') : cell, text, next - text);
    }
  fputs (g_string_append (cell, is_quoted ? "\"" : "")->str, out);
}

static void
write_json_list (FILE *out, const char *lines)
{
  g_auto (GStrv) items = g_strsplit (lines, "\n", -1);

  fputc ('[', out);
  for (guint i = 0; items[i] != NULL; i++)
    {
      fputs (i > 0 ? "," : "", out);
      weft_write_json_text (out, items[i]);
    }
  fputc (']', out);
}

static void
write_cell (FILE *out, WeftCellType type, WeftCell cell, WeftOutputFormat format)
{
  if (!weft_cell_is_known (cell, type))
    fputs (format == WEFT_OUTPUT_JSON ? "null" : "", out);
  else if (type == WEFT_CELL_LIST && format == WEFT_OUTPUT_JSON)
    write_json_list (out, cell.text);
  else if (type >= WEFT_CELL_TEXT)
    (format == WEFT_OUTPUT_JSON ? weft_write_json_text : weft_write_csv_text) (out, cell.text);
  else if (weft_cell_type_is_value (type))
    fputs (weft_number_format (cell.value).text, out);
  else if (type == WEFT_CELL_BOOLEAN)
    fputs (cell.number ? "true" : "false", out);
  else
    fprintf (out, "%" PRId64, cell.number);
}

static void
write_json (const WeftTable *table, WeftCursor *cursor, WeftCell *row, FILE *out)
{
  fputc ('[', out);
  for (const char *separator = "\n"; !ferror (out) && weft_cursor_next (cursor, row);
       separator = ",\n")
    {
      fputs (separator, out);
      for (guint i = 0; i < table->n_columns; i++)
        {
          fputc (i == 0 ? '{' : ',', out);
          weft_write_json_text (out, table->columns[i].name);
          fputc (':', out);
          write_cell (out, table->columns[i].type, row[i], WEFT_OUTPUT_JSON);
        }
      fputc ('}', out);
    }
  fputs ("\n]\n", out);
}

static void
write_csv (const WeftTable *table, WeftCursor *cursor, WeftCell *row, FILE *out)
{
  for (guint i = 0; i < table->n_columns; i++)
    {
      weft_write_csv_text (out, table->columns[i].name);
      fputc (i + 1 < table->n_columns ? ',' : '\n', out);
    }

  while (!ferror (out) && weft_cursor_next (cursor, row))
    for (guint i = 0; i < table->n_columns; i++)
      {
        write_cell (out, table->columns[i].type, row[i], WEFT_OUTPUT_CSV);
        fputc (i + 1 < table->n_columns ? ',' : '\n', out);
      }
}

static int
measure_width (const char *text)
{
  int width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      width += c < 0x80 ? 1 : !g_unichar_iszerowidth (c) + g_unichar_iswide (c);
    }
  return width;
}

/* A NULL `row` gives the heading. Values carry their own units, so it drops "_ns". */
static char *
dup_text_cell (const WeftTable *table, const WeftCell *row, guint column, const WeftTrace *trace)
{
  const char *name = table->columns[column].name;

  if (row != NULL)
    return weft_table_format_cell (table, row, column, trace);
  return g_strndup (name, strlen (name) - (g_str_has_suffix (name, "_ns") ? strlen ("_ns") : 0));
}

/* With no `out` it only widens `widths`. */
static void
lay_out_row (const WeftTable *table, const WeftCell *row, const WeftTrace *trace, int *widths,
             FILE *out)
{
  for (guint i = 0; i < table->n_columns; i++)
    {
      g_autofree char *text = dup_text_cell (table, row, i, trace);
      gboolean last = i + 1 == table->n_columns;
      int padding = widths[i] - measure_width (text);
      int before = table->columns[i].type >= WEFT_CELL_TEXT ? 0 : padding;

      if (out == NULL)
        widths[i] -= MIN (padding, 0);
      else
        fprintf (out, "%*s%s%*s%s", before, "", text, last ? 0 : padding - before + COLUMN_GAP, "",
                 last ? "\n" : "");
    }
}

static void
write_text (const WeftTable *table, WeftCursor *cursor, WeftCell *row, FILE *out)
{
  g_auto (WeftCursor) measuring = *cursor;
  g_autofree int *widths = g_new0 (int, table->n_columns);

  lay_out_row (table, NULL, cursor->trace, widths, NULL);
  while (weft_cursor_next (&measuring, row))
    lay_out_row (table, row, cursor->trace, widths, NULL);

  lay_out_row (table, NULL, cursor->trace, widths, out);
  while (!ferror (out) && weft_cursor_next (cursor, row))
    lay_out_row (table, row, cursor->trace, widths, out);
}

gboolean
weft_table_write (const WeftTable *table, const WeftTrace *trace, const WeftFilter *filter,
                  WeftOutputFormat format, FILE *out, GError **error)
{
  g_autofree WeftCell *row = NULL;
  g_auto (WeftCursor) cursor = { table, trace, filter };

  g_return_val_if_fail (table != NULL, FALSE);
  g_return_val_if_fail (trace != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  row = g_new0 (WeftCell, table->n_columns);
  (format == WEFT_OUTPUT_JSON  ? write_json
   : format == WEFT_OUTPUT_CSV ? write_csv
                               : write_text) (table, &cursor, row, out);
  if (cursor.error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&cursor.error));
  return FALSE;
}
