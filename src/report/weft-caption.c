/* SPDX-License-Identifier: MIT */

#include "report/weft-caption.h"

#include "report/weft-story.h"

#define MOST_SHARES 4

static void
append_caption_line (GString *markup, const char *tag, const char *text)
{
  g_autofree char *printable = weft_shorten (weft_dup_printable (text), WEFT_LONGEST_PARAGRAPH);
  g_autofree char *escaped = g_markup_escape_text (printable, -1);

  g_string_append_printf (markup, "%s<%s>%s</%s>", markup->len > 0 ? "\n" : "", tag, escaped, tag);
}

char *
weft_scene_dup_caption (const WeftScene *scene, const GArray *bookmarks, WeftAliases *aliases)
{
  g_auto (WeftRenaming) renaming = weft_renaming_new (
      scene->view.trace, aliases != NULL ? weft_aliases_ref (aliases) : weft_aliases_new_empty ());
  g_autoptr (WeftDisclosure) unused = weft_disclosure_new (renaming.aliases);
  g_autoptr (WeftStory) story = weft_story_new (scene, bookmarks, &renaming, unused);
  GString *markup = g_string_new (NULL);

  for (guint i = 0; i < story->notes->len; i++)
    append_caption_line (markup, "i", story->notes->pdata[i]);
  if (story->sentence != NULL)
    {
      append_caption_line (markup, "b", story->headline);
      append_caption_line (markup, "span", story->sentence);
    }
  for (guint i = 0; story->why != NULL && i < MIN (story->why->len, MOST_SHARES); i++)
    {
      const WeftLine *line = &g_array_index (story->why, WeftLine, i);
      g_autofree char *text = g_strdup_printf ("• %s (%s): %s", line->duration.text,
                                               weft_line_format_share (line).text, line->text);

      append_caption_line (markup, "small", text);
    }
  return g_string_free (markup, markup->len == 0);
}
