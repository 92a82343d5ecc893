/* SPDX-License-Identifier: MIT */

#include "timeline/weft-flame-svg.h"

#include "analysis/flame/weft-flame-words.h"

#include <math.h>

#define MARGIN 10
#define TOP 52
#define PADDING 3
/* Of the monospaced font at 11 pixels */
#define CHARACTER_WIDTH 6.7
#define LEAST_CHARACTERS 3

static WeftLabel
format_length (double length)
{
  WeftLabel label;

  g_ascii_formatd (label.text, sizeof label.text, "%.1f", length);
  return label;
}

/* XML allows neither U+FFFE nor U+FFFF, even escaped. */
static char *
dup_xml (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *xml = g_string_new (NULL);
  g_autofree char *escaped = g_markup_escape_text (valid, -1);

  g_string_append (xml, escaped);
  g_string_replace (xml, "\xef\xbf\xbe", "\xef\xbf\xbd", 0);
  g_string_replace (xml, "\xef\xbf\xbf", "\xef\xbf\xbd", 0);
  return g_string_free (xml, FALSE);
}

static void
write_box (const WeftFlame *flame, const WeftFlameBox *box, const WeftTheme *theme, FILE *out)
{
  g_autofree char *text = weft_flame_dup_node_text (flame, box->node), *tooltip = dup_xml (text);
  guint room = (guint) (MAX (box->width - 2 * PADDING, 0) / CHARACTER_WIDTH);
  guint y = TOP + box->row * WEFT_FLAME_ROW_HEIGHT;

  fprintf (
      out,
      "<g><title>%s</title><rect x=\"%s\" y=\"%u\" width=\"%s\" height=\"%d\" fill=\"#%06x\"/>",
      tooltip, format_length (MARGIN + box->x).text, y,
      format_length (box->width - (box->width > 2)).text, WEFT_FLAME_ROW_HEIGHT - 1,
      weft_flame_get_color (flame, box->node, theme));
  if (room >= LEAST_CHARACTERS)
    {
      g_autofree char *name = weft_shorten (
          weft_function_dup_name (weft_call_tree_get_node_function (flame->tree, box->node)),
          room - 1);
      g_autofree char *label = dup_xml (name);

      fprintf (out, "<text x=\"%s\" y=\"%u\">%s</text>",
               format_length (MARGIN + box->x + PADDING).text, y + 12, label);
    }
  fputs ("</g>\n", out);
}

void
weft_flame_write_svg (const WeftFlame *flame, guint32 zoomed, const char *title, int width,
                      WeftStyle style, FILE *out)
{
  g_autoptr (GArray) boxes = weft_flame_lay_out (flame, zoomed, width - 2 * MARGIN);
  g_autofree char *outline = weft_flame_dup_outline (flame), *subtitle = dup_xml (outline);
  g_autofree char *printable = weft_dup_printable (title), *heading = dup_xml (printable);
  guint height =
      TOP + MARGIN
      + (g_array_index (boxes, WeftFlameBox, boxes->len - 1).row + 1) * WEFT_FLAME_ROW_HEIGHT;
  WeftTheme theme;

  weft_theme_init (&theme, style);
  fprintf (out,
           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
           "viewBox=\"0 0 %d %u\">\n"
           "<rect width=\"100%%\" height=\"100%%\" fill=\"#%06x\"/>\n"
           "<g font-family=\"sans-serif\" fill=\"#%06x\">"
           "<text x=\"%d\" y=\"22\" font-size=\"15\" font-weight=\"bold\">%s</text>"
           "<text x=\"%d\" y=\"41\" font-size=\"12\">%s</text></g>\n"
           "<g font-family=\"monospace\" font-size=\"11\" fill=\"#%06x\">\n",
           width, height, width, height, theme.background, theme.text, MARGIN, heading, MARGIN,
           subtitle, theme.bar_text);
  for (guint i = 0; i < boxes->len; i++)
    write_box (flame, &g_array_index (boxes, WeftFlameBox, i), &theme, out);
  fputs ("</g>\n</svg>\n", out);
}
