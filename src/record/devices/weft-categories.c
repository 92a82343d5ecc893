/* SPDX-License-Identifier: MIT */

#include "record/devices/weft-categories.h"

#include <glib/gi18n.h>

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

GStrv
weft_categories_parse (const char *listing)
{
  g_autoptr (GRegex) regex = g_regex_new ("^ *([\\w-]+(?= - )|[\\w-]+:[\\w-]+$)",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GPtrArray *names;

  g_return_val_if_fail (listing != NULL, NULL);

  names = g_ptr_array_new ();
  for (g_regex_match (regex, listing, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    g_ptr_array_add (names, g_match_info_fetch (match, 1));
  g_ptr_array_sort (names, compare_names);
  g_ptr_array_add (names, NULL);
  return (GStrv) g_ptr_array_free (names, FALSE);
}

static void
sort_out (const char *const *wanted, const char *const *offered, GPtrArray *found,
          GPtrArray *missing)
{
  for (; wanted != NULL && *wanted != NULL; wanted++)
    {
      GPtrArray *list = missing;

      /* The name may be SYSTEM:*. */
      for (const char *const *name = offered; *name != NULL; name++)
        if (g_pattern_match_simple (*wanted, *name))
          list = found;
      if (!g_ptr_array_find_with_equal_func (list, *wanted, g_str_equal, NULL))
        g_ptr_array_add (list, (gpointer) *wanted);
    }
}

GStrv
weft_categories_choose (WeftRecordJob *job, const char *of_preset, const char *const *offered,
                        GError **error)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (GPtrArray) missing = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_auto (GStrv) preset = NULL;
  g_autofree char *names = NULL;

  g_return_val_if_fail (job != NULL && of_preset != NULL && offered != NULL, NULL);

  preset = g_strsplit (of_preset, " ", -1);
  sort_out ((const char *const *) preset, offered, found, missing);
  sort_out ((const char *const *) weft_record_job_get_options (job)->events, offered, found,
            missing);

  names = missing->len > 0 ? g_strjoinv (", ", (GStrv) missing->pdata) : g_strdup ("");
  if (found->len == 0)
    {
      weft_record_fail (error, _ ("The device offers none of these: %s. Pick from its own events"),
                        names);
      return NULL;
    }
  if (missing->len > 0)
    weft_record_job_notify (job, _ ("The device does not offer %s. The rest is recorded"), names);
  return g_strdupv ((GStrv) found->pdata);
}

gboolean
weft_category_is_event (const char *name)
{
  g_return_val_if_fail (name != NULL, FALSE);

  return strchr (name, ':') != NULL;
}
