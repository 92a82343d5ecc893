/* SPDX-License-Identifier: MIT */

/* A report as one web page, which has no script and loads nothing. */

#include "report/weft-report.h"

#include <glib/gi18n.h>

/* The build makes it from report.gresource.xml. */
GResource *weft_report_get_resource (void);

/* Every text of the report goes through here. Its lines stay lines. */
static void
put_text (FILE *out, const char *text)
{
  for (WeftText rest = weft_text_of (text); rest.length > 0;)
    {
      g_autofree char *line = weft_text_dup_utf8 (weft_text_split (&rest, '\n'));
      g_autofree char *printable = weft_dup_printable (line);
      g_autofree char *escaped = g_markup_escape_text (printable, -1);

      fprintf (out, "%s%s", escaped, rest.length > 0 ? "\n" : "");
    }
}

/* `start` is the tag and its attributes. Nothing is written for no text. */
static void
put_element (FILE *out, const char *start, const char *text)
{
  if (text == NULL)
    return;
  fprintf (out, "<%s>", start);
  put_text (out, text);
  fprintf (out, "</%.*s>\n", (int) strcspn (start, " "), start);
}

/* With a sign, since paper may have no colours. */
static void
put_severity (FILE *out, WeftSeverity severity)
{
  static const char *const signs[WEFT_N_SEVERITIES] = {
    [WEFT_SEVERITY_INFO] = "●", [WEFT_SEVERITY_WARNING] = "▲", [WEFT_SEVERITY_CRITICAL] = "■"
  };

  fprintf (out, "<span class=\"%s\"><span aria-hidden=\"true\">%s</span> ",
           weft_severity_get_name (severity), signs[severity]);
  put_text (out, weft_severity_get_title (severity));
  fputs ("</span>", out);
}

static void
put_row (FILE *out, const WeftLine *line)
{
  fputs ("<tr>", out);
  put_element (out, "th scope=\"row\"", line->label);
  fputs ("<td>", out);
  put_text (out, line->text);
  for (guint i = 0; line->events != NULL && i < line->events->len; i++)
    put_element (out, "pre", line->events->pdata[i]);
  fputs ("</td>", out);

  if (*line->duration.text != '\0')
    put_element (out, "td class=\"number\"", line->duration.text);
  if (line->share > 0)
    {
      put_element (out, "td class=\"number\"", weft_line_format_share (line).text);
      fprintf (out, "<td class=\"share\"><span style=\"width: %d%%\"></span></td>",
               (int) (MIN (line->share, 1) * 100));
    }
  fputs ("</tr>\n", out);
}

static void
put_passage (FILE *out, const WeftPassage *passage, const char *heading)
{
  const WeftLine *first = (const WeftLine *) passage->lines->data;
  gboolean is_table = first->label != NULL || *first->duration.text != '\0';

  put_element (out, heading, passage->title);
  fputs (is_table ? "<table>\n" : "", out);
  for (guint i = 0; i < passage->lines->len; i++)
    if (is_table)
      put_row (out, &first[i]);
    else
      put_element (out, "p", first[i].text);
  fputs (is_table ? "</table>\n" : "", out);
}

static void
put_passages (FILE *out, const GArray *passages, gboolean are_sections)
{
  for (guint i = 0; i < passages->len; i++)
    if (g_array_index (passages, WeftPassage, i).lines->len > 0)
      {
        fputs (are_sections ? "<section>\n" : "", out);
        put_passage (out, &g_array_index (passages, WeftPassage, i), are_sections ? "h2" : "h3");
        fputs (are_sections ? "</section>\n" : "", out);
      }
}

/* The style sheet shows one of the two. A <picture> would keep the dark one on paper. */
static void
put_picture (FILE *out, const WeftStory *story, const char *scheme, GBytes *png)
{
  g_autofree char *encoded = g_base64_encode (g_bytes_get_data (png, NULL), g_bytes_get_size (png));
  g_autofree char *description = g_strdup_printf (_ ("The time graph: %s"), story->extent);

  fprintf (out, "<img class=\"%s\" width=\"%d\" height=\"%d\" alt=\"", scheme, story->picture.width,
           story->picture.height);
  put_text (out, description);
  fprintf (out, "\" src=\"data:image/png;base64,%s\">\n", encoded);
}

static void
put_story (FILE *out, const WeftStory *story, guint number)
{
  fprintf (out, "<section id=\"part-%u\">\n<div class=\"opening\">\n", number);
  put_element (out, "h2", story->headline);
  fputs ("<p class=\"dim\">", out);
  if (story->severity != WEFT_NO_SEVERITY)
    {
      put_severity (out, story->severity);
      fputs (" · ", out);
    }
  put_text (out, story->extent);
  fputs ("</p>\n", out);
  put_element (out, "p", story->sentence);
  for (guint i = 0; i < story->notes->len; i++)
    put_element (out, "blockquote", story->notes->pdata[i]);
  put_picture (out, story, "light", story->picture.light);
  put_picture (out, story, "dark", story->picture.dark);
  fputs ("</div>\n", out);
  put_passages (out, story->passages, FALSE);
  fputs ("</section>\n", out);
}

static void
put_contents (FILE *out, const GPtrArray *stories)
{
  fputs ("<table>\n", out);
  for (guint i = 0; i < stories->len; i++)
    {
      const WeftStory *story = stories->pdata[i];

      fputs ("<tr><th scope=\"row\">", out);
      if (story->severity != WEFT_NO_SEVERITY)
        put_severity (out, story->severity);
      else
        put_text (out, story->notes->len > 0 ? _ ("Note") : _ ("View"));
      fprintf (out, "</th><td><a href=\"#part-%u\">", i + 1);
      put_text (out, story->headline);
      fputs ("</a>", out);
      put_element (out, "div class=\"dim\"",
                   story->severity == WEFT_NO_SEVERITY && story->notes->len > 0
                       ? story->notes->pdata[0]
                       : story->sentence);
      fputs ("</td>", out);
      put_element (out, "td class=\"number\"", story->time.text);
      fputs ("</tr>\n", out);
    }
  fputs ("</table>\n", out);
}

static void
put_head (FILE *out, const WeftReport *self)
{
  g_autoptr (GBytes) style =
      g_resource_lookup_data (weft_report_get_resource (), "/weft/report/report.css", 0, NULL);

  fputs ("<!DOCTYPE html>\n<html lang=\"", out);
  /* Translators: The tag of your language, such as "de" or "pt-BR". */
  put_text (out, C_ ("language tag", "en"));
  fputs ("\">\n<head>\n<meta charset=\"utf-8\">\n"
         "<meta http-equiv=\"Content-Security-Policy\" "
         "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
         out);
  put_element (out, "title", self->title);
  fprintf (out, "<style>\n%s</style>\n</head>\n", (const char *) g_bytes_get_data (style, NULL));
}

void
weft_report_write_html (const WeftReport *self, FILE *out)
{
  put_head (out, self);
  fputs ("<body>\n<header>\n", out);
  put_element (out, "h1", self->title);
  put_element (out, "p class=\"dim\"", self->outline);
  put_element (out, "blockquote", self->message);
  fputs ("</header>\n<main>\n<section>\n", out);
  put_element (out, "h2", _ ("Summary"));
  put_element (out, "p", self->verdict);
  if (self->stories->len > 0)
    put_contents (out, self->stories);
  put_element (out, "p class=\"dim\"", self->checked);
  put_passages (out, self->caveats, FALSE);
  fputs ("</section>\n", out);

  for (guint i = 0; i < self->stories->len; i++)
    put_story (out, self->stories->pdata[i], i + 1);
  put_passages (out, self->appendix, TRUE);
  fputs ("</main>\n", out);
  put_element (out, "footer", self->colophon);
  fputs ("</body>\n</html>\n", out);
}
