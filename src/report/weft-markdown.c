/* SPDX-License-Identifier: MIT */

/* A report as Markdown for a bug tracker. It has no tables, so that it also reads as plain text. */

#include "report/weft-report.h"

#include <glib/gi18n.h>

#define WORD_JOINER "\u2060"

static gboolean
must_escape (const char *text, const char *p)
{
  gboolean is_in_word = p > text && g_ascii_isalnum (p[-1]) && g_ascii_isalnum (p[1]);

  if (*p == '_')
    return !is_in_word;
  /* The start of a list or of a heading's underline. */
  if (p == text && strchr ("-+=", *p) != NULL)
    return TRUE;
  if ((*p == '.' || *p == ')') && p > text && p == text + strspn (text, G_CSET_DIGITS))
    return p[1] == ' ' || p[1] == '\0';
  return strchr ("\\`*[]<>&|~$#", *p) != NULL;
}

/* Trackers make links of these even when they are escaped, and a mention mails somebody. */
static gboolean
begins_link (const char *text, const char *p)
{
  return (*p == '@' && g_ascii_isalnum (p[1]))
         || (strchr ("#!", *p) != NULL && g_ascii_isdigit (p[1])) || g_str_has_prefix (p, "://")
         || (*p == '.' && p - text >= 3 && g_str_has_prefix (p - 3, "www"));
}

static char *
dup_one_line (const char *text)
{
  g_autofree char *joined = g_strdelimit (weft_text_dup_utf8 (weft_text_of (text)), "\n", ' ');

  return weft_dup_printable (g_strstrip (joined));
}

/* Every text of the report goes through here, or into a block of code. */
static void
put_text (FILE *out, const char *before, const char *text, const char *after)
{
  g_autofree char *line = text != NULL ? dup_one_line (text) : NULL;

  if (line == NULL)
    return;
  fputs (before, out);
  for (const char *p = line; *p != '\0'; p++)
    {
      gboolean is_link = begins_link (line, p);

      fprintf (out, "%s%s%c%s", is_link && *p == '.' ? WORD_JOINER : "",
               must_escape (line, p) ? "\\" : "", *p, is_link && *p != '.' ? WORD_JOINER : "");
    }
  fputs (after, out);
}

/* Each line begins with its time, so none can close the block. */
static void
put_events (FILE *out, const GPtrArray *events)
{
  fputs ("  ```\n", out);
  for (guint i = 0; i < events->len; i++)
    {
      g_autofree char *line = dup_one_line (events->pdata[i]);

      fprintf (out, "  %s\n", line);
    }
  fputs ("  ```\n", out);
}

static void
put_line (FILE *out, const WeftLine *line)
{
  gboolean has_duration = *line->duration.text != '\0';

  fputs ("- ", out);
  if (line->label != NULL && *line->label != '\0')
    put_text (out, "", line->label, has_duration ? ", " : ": ");
  if (has_duration)
    put_text (out, "", line->duration.text, line->share > 0 ? "" : ": ");
  if (line->share > 0)
    put_text (out, " (", weft_line_format_share (line).text, "): ");
  put_text (out, "", line->text, "\n");
  if (line->events != NULL && line->events->len > 0)
    put_events (out, line->events);
}

static void
put_passages (FILE *out, const GArray *passages)
{
  for (guint i = 0; i < passages->len; i++)
    {
      const WeftPassage *passage = &g_array_index (passages, WeftPassage, i);

      if (passage->lines->len == 0)
        continue;
      put_text (out, "**", passage->title, "**\n\n");
      for (guint j = 0; j < passage->lines->len; j++)
        put_line (out, &g_array_index (passage->lines, WeftLine, j));
      fputc ('\n', out);
    }
}

static void
put_story (FILE *out, const WeftStory *story)
{
  put_text (out, "### ", story->headline, "\n\n");
  if (story->severity != WEFT_NO_SEVERITY)
    put_text (out, "", weft_severity_get_title (story->severity), " · ");
  put_text (out, "", story->extent, "\n\n");
  put_text (out, "", story->sentence, "\n\n");
  for (guint i = 0; i < story->notes->len; i++)
    put_text (out, "> ", story->notes->pdata[i], "\n\n");
  put_passages (out, story->passages);
}

void
weft_report_write_markdown (const WeftReport *self, FILE *out)
{
  put_text (out, "## ", self->title, "\n\n");
  put_text (out, "", self->outline, "\n\n");
  put_text (out, "> ", self->message, "\n\n");
  put_text (out, "", self->verdict, "\n\n");
  put_text (out, "", self->checked, "\n\n");
  for (guint i = 0; i < self->stories->len; i++)
    put_story (out, self->stories->pdata[i]);
  if (self->stories->len > 1)
    fputs ("---\n\n", out);
  put_passages (out, self->caveats);
  put_passages (out, self->appendix);
  put_text (out, "", self->colophon, "\n");
}
