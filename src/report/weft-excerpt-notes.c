/* SPDX-License-Identifier: MIT */

#include "report/weft-excerpt-notes.h"

#include "model/weft-description.h"
#include "notes/weft-incident-notes.h"
#include "notes/weft-note-entries.h"
#include "notes/weft-sent-notes.h"
#include "notes/weft-view-notes.h"

typedef struct
{
  WeftNotes *notes;
  const WeftAliases *aliases;
  WeftDisclosure *disclosure;
} Copying;

static void
copy_member (const Copying *self, JsonObject *copy, const char *name, JsonNode *value,
             gboolean is_typed_by_user)
{
  static const char *const own_words[] = { "color", "kind", "kinds", "order", NULL };
  g_autofree char *text = NULL;

  if (json_node_get_value_type (value) == G_TYPE_INT64)
    json_object_set_int_member (copy, name, json_node_get_int (value));
  if (json_node_get_value_type (value) != G_TYPE_STRING)
    return;
  if (g_strv_contains (own_words, name))
    {
      json_object_set_string_member (copy, name, json_node_get_string (value));
      return;
    }

  text = weft_aliases_dup_text (self->aliases, json_node_get_string (value));
  json_object_set_string_member (copy, name, text);
  if (is_typed_by_user || g_str_equal (name, "sql"))
    weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_NOTES, text);
  else
    weft_disclosure_scan (self->disclosure, text);
}

/* With `key` NULL it is numbered: a pin's key is a checksum of its name, and others may be
 * anything. */
static void
copy_entry (const Copying *self, WeftSection section, const char *key, JsonObject *entry)
{
  g_autofree char *number = g_strdup_printf (
      "sent-%u", json_object_get_size (weft_notes_get_section (self->notes, section)));
  JsonObject *copy = json_object_new ();
  JsonObjectIter iter;
  const char *name;
  JsonNode *value;

  for (json_object_iter_init_ordered (&iter, entry);
       json_object_iter_next_ordered (&iter, &name, &value);)
    copy_member (self, copy, name, value,
                 weft_section_is_written_by_hand (section)
                     || g_strcmp0 (key, WEFT_SETTING_FILTER) == 0);
  weft_notes_put (self->notes, section, key != NULL ? key : number, copy);
}

static void
copy_section (const Copying *self, const WeftNotes *notes, WeftSection section, WeftRange range)
{
  JsonObjectIter iter;
  const char *key;
  JsonNode *node;

  for (json_object_iter_init_ordered (&iter, weft_notes_get_section (notes, section));
       json_object_iter_next_ordered (&iter, &key, &node);)
    {
      JsonObject *entry = json_node_get_object (node);
      WeftRange place = { json_object_get_int_member_with_default (entry, "start_ns", 0),
                          json_object_get_int_member_with_default (entry, "end_ns",
                                                                   WEFT_TIME_MAX) };

      if (weft_range_overlaps (place, range))
        copy_entry (self, section, NULL, entry);
    }
}

/* A deadline has a name in its key. The focus and the mutes stay with the sender. */
static void
copy_limits (const Copying *self, const WeftNotes *notes)
{
  g_auto (GStrv) deadlines = weft_notes_list_deadline_keys (notes);
  const char *const keys[] = { WEFT_SETTING_LIMITS, WEFT_SETTING_HIDDEN };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (weft_notes_get_setting (notes, keys[i]) != NULL)
      copy_entry (self, WEFT_SECTION_SETTINGS, keys[i], weft_notes_get_setting (notes, keys[i]));

  for (char **key = deadlines; *key != NULL; key++)
    {
      const char *name;
      WeftDeadlineKind kind = weft_deadline_key_parse (*key, &name);
      g_autofree char *renamed = weft_aliases_dup_text (self->aliases, name);
      g_autofree char *new_key = weft_deadline_key_new (kind, renamed);

      weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_NOTES, renamed);
      copy_entry (self, WEFT_SECTION_SETTINGS, new_key, weft_notes_get_setting (notes, *key));
    }
}

static void
copy_view (const Copying *self, const WeftSharing *sharing)
{
  g_autoptr (JsonObject) settings = weft_view_to_settings (&sharing->view, sharing->rows);

  for (const char *const *key = weft_view_setting_keys; *key != NULL; key++)
    {
      g_autoptr (JsonObject) entry = weft_view_settings_ref_entry (settings, *key);

      if (entry != NULL)
        copy_entry (self, WEFT_SECTION_SETTINGS, *key, entry);
    }
}

static char *
dup_notes_line (const WeftSharing *sharing, WeftRange range, const WeftAliases *aliases,
                WeftDisclosure *disclosure)
{
  /* They are in the trace that they are about, so they need no fingerprint. */
  g_autoptr (WeftNotes) notes = weft_notes_new ("");
  Copying copying = { notes, aliases, disclosure };

  if (sharing->with_notes)
    {
      copy_section (&copying, sharing->notes, WEFT_SECTION_BOOKMARKS, range);
      copy_section (&copying, sharing->notes, WEFT_SECTION_RULES, WEFT_RANGE_ALL);
    }
  copy_section (&copying, sharing->notes, WEFT_SECTION_PINNED, WEFT_RANGE_ALL);
  copy_limits (&copying, sharing->notes);
  copy_view (&copying, sharing);
  return weft_notes_to_line (notes);
}

/* Gives what it appended after the key. */
static char *
append_line (GString *lines, const char *key, WeftText values, const WeftAliases *aliases)
{
  gsize start = g_string_append_c (g_string_append (lines, key), ' ')->len;
  char *appended;

  weft_aliases_append (aliases, values, lines);
  appended = g_strdup (lines->str + start);
  g_string_append_c (lines, '\n');
  return appended;
}

static void
append_system (GString *lines, const WeftSharing *sharing, const WeftAliases *aliases,
               WeftDisclosure *disclosure)
{
  g_autoptr (GArray) facts = weft_sharing_list_system_facts (sharing);

  for (guint i = 0; i < facts->len; i++)
    {
      const WeftSystemFact *fact = &g_array_index (facts, WeftSystemFact, i);
      g_autofree char *key = g_strconcat ("system ", fact->key, NULL);
      g_autofree char *value = append_line (lines, key, weft_text_of (fact->value), aliases);

      weft_disclosure_add (disclosure, WEFT_DISCLOSES_SYSTEM, value);
    }
}

char *
weft_dup_excerpt_description (const WeftSharing *sharing, WeftRange range,
                              const WeftAliases *aliases, WeftDisclosure *disclosure)
{
  /* The answers depend on these: the cores' sizes, the disks' names, and what was caught. */
  static const char *const needed[] = { "cpu", "device", "late" };
  const WeftTrace *trace = sharing->view.trace;
  g_autofree char *notes = dup_notes_line (sharing, range, aliases, disclosure);
  GString *lines = g_string_new (NULL);
  WeftText values;

  append_system (lines, sharing, aliases, disclosure);
  for (gsize i = 0; i < G_N_ELEMENTS (needed); i++)
    for (guint position = 0; weft_trace_next_described (trace, needed[i], &position, &values);)
      {
        g_autofree char *appended = append_line (lines, needed[i], values, aliases);

        weft_disclosure_scan (disclosure, appended);
      }
  g_string_append_printf (lines, "%s %s\n", WEFT_DESCRIBED_NOTES, notes);
  return g_string_free (lines, FALSE);
}
