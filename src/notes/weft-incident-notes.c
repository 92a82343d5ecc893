/* SPDX-License-Identifier: MIT */

#include "notes/weft-incident-notes.h"

#include "analysis/incidents/weft-incident-scope.h"

static const char *const prefixes[WEFT_N_DEADLINE_KINDS] = {
  [WEFT_DEADLINE_OF_THREAD] = "deadline-thread:",
  [WEFT_DEADLINE_OF_SLICE] = "deadline-slice:",
};

char *
weft_deadline_key_new (WeftDeadlineKind kind, const char *name)
{
  g_return_val_if_fail (kind < WEFT_N_DEADLINE_KINDS && name != NULL, NULL);

  return g_strconcat (prefixes[kind], name, NULL);
}

WeftDeadlineKind
weft_deadline_key_parse (const char *key, const char **name)
{
  g_return_val_if_fail (key != NULL, WEFT_N_DEADLINE_KINDS);

  for (WeftDeadlineKind kind = 0; kind < WEFT_N_DEADLINE_KINDS; kind++)
    if (g_str_has_prefix (key, prefixes[kind]) && g_utf8_validate (key, -1, NULL))
      {
        if (name != NULL)
          *name = key + strlen (prefixes[kind]);
        return kind;
      }
  return WEFT_N_DEADLINE_KINDS;
}

JsonObject *
weft_deadline_to_entry (gint64 allowed)
{
  JsonObject *entry;

  g_return_val_if_fail (allowed >= 0 && allowed <= WEFT_TIME_MAX, NULL);

  entry = json_object_new ();
  json_object_set_int_member (entry, "period_ns", allowed);
  return entry;
}

gint64
weft_notes_get_deadline (const WeftNotes *self, const char *key)
{
  JsonNode *entry;

  g_return_val_if_fail (self != NULL && key != NULL, WEFT_UNKNOWN);

  entry = json_object_get_member (weft_notes_get_section (self, WEFT_SECTION_SETTINGS), key);
  return entry != NULL ? json_object_get_int_member_with_default (json_node_get_object (entry),
                                                                  "period_ns", WEFT_UNKNOWN)
                       : WEFT_UNKNOWN;
}

static GStrv
list_keys (const WeftNotes *self, gboolean (*is_wanted) (const WeftNotes *self, const char *key))
{
  g_autoptr (GList) keys =
      g_list_sort (json_object_get_members (weft_notes_get_section (self, WEFT_SECTION_SETTINGS)),
                   (GCompareFunc) strcmp);
  g_autoptr (GStrvBuilder) wanted = g_strv_builder_new ();

  for (const GList *link = keys; link != NULL; link = link->next)
    if (is_wanted (self, link->data))
      g_strv_builder_add (wanted, link->data);
  return g_strv_builder_end (wanted);
}

static gboolean
is_deadline (const WeftNotes *self, const char *key)
{
  return weft_deadline_key_parse (key, NULL) < WEFT_N_DEADLINE_KINDS
         && weft_notes_get_deadline (self, key) != WEFT_UNKNOWN;
}

static gboolean
is_term (const WeftNotes *self, const char *key)
{
  return weft_term_parse (key, NULL) < WEFT_N_TERM_KINDS;
}

GStrv
weft_notes_list_deadline_keys (const WeftNotes *self)
{
  g_return_val_if_fail (self != NULL, NULL);

  return list_keys (self, is_deadline);
}

GStrv
weft_notes_list_terms (const WeftNotes *self)
{
  g_return_val_if_fail (self != NULL, NULL);

  return list_keys (self, is_term);
}

void
weft_notes_add_deadlines (const WeftNotes *self, WeftMarkerOptions *options)
{
  g_auto (GStrv) keys = NULL;

  g_return_if_fail (self != NULL && options != NULL);

  keys = weft_notes_list_deadline_keys (self);
  for (char **key = keys; *key != NULL; key++)
    {
      gint64 allowed = weft_notes_get_deadline (self, *key);
      const char *name = NULL;

      if (weft_deadline_key_parse (*key, &name) == WEFT_DEADLINE_OF_THREAD)
        g_array_append_vals (options->deadlines, &(WeftDeadline){ g_strdup (name), allowed }, 1);
      else
        g_array_append_vals (options->slice_deadlines,
                             &(WeftSliceDeadline){ g_strdup (name), allowed }, 1);
    }
}
