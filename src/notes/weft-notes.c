/* SPDX-License-Identifier: MIT */

#include "notes/weft-notes.h"

#include "base/weft-error.h"
#include "base/weft-json.h"

#include <glib/gi18n.h>

#define FORMAT "weft-notes"
#define VERSION 1
/* json-glib recurses for each level. */
#define MAX_DEPTH 32

struct _WeftNotes
{
  JsonNode *root;
};

static const char *const section_names[WEFT_N_SECTIONS] = { "bookmarks", "rules", "pinned",
                                                            "settings" };

/* A member's name decides its type, in every section. Numbers are never negative. */
static const char *const numbers[] = { "start_ns", "end_ns", "time_ns",   "tid",       "pid",
                                       "cpu",      "depth",  "budget_ns", "period_ns", "offset_ns",
                                       "scroll",   "gid",    NULL };
static const char *const texts[] = { "note",  "color", "title", "match", "track",
                                     "kind",  "event", "field", "split", "frames",
                                     "order", "kinds", "name",  "sql",   NULL };

static JsonNode *
node_take (JsonObject *object)
{
  JsonNode *node = json_node_new (JSON_NODE_OBJECT);

  json_node_take_object (node, object);
  return node;
}

/* Takes `root`. */
static WeftNotes *
notes_new (JsonNode *root)
{
  JsonObject *object = json_node_get_object (root);

  for (WeftSection section = 0; section < WEFT_N_SECTIONS; section++)
    if (!json_object_has_member (object, section_names[section]))
      json_object_set_object_member (object, section_names[section], json_object_new ());
  return g_memdup2 (&(WeftNotes){ root }, sizeof (WeftNotes));
}

WeftNotes *
weft_notes_new (const char *fingerprint)
{
  JsonObject *object;

  g_return_val_if_fail (fingerprint != NULL, NULL);

  object = json_object_new ();
  json_object_set_string_member (object, "format", FORMAT);
  json_object_set_int_member (object, "version", VERSION);
  json_object_set_string_member (object, "trace", fingerprint);
  return notes_new (node_take (object));
}

/* JSON-GLib recurses without a limit, and of several values keeps the last and leaks the rest. It
 * also takes comments and single quotes, behind which brackets could not be counted. */
static gboolean
is_one_shallow_object (WeftText json)
{
  const char *end = weft_text_end (json), *p = weft_json_skip_space (json.data, end);
  int depth = 0;

  if (p == end || *p != '{')
    return FALSE;
  do
    {
      if (*p == '\'' || *p == '/' || *p == '#')
        return FALSE;
      depth += (*p == '{' || *p == '[') - (*p == '}' || *p == ']');
      p = *p == '"' ? weft_json_skip_string (p, end) : p + 1;
    }
  while (p != NULL && p < end && depth > 0 && depth <= MAX_DEPTH);
  /* Let a truncated object through, so that the parser reports where it ends. */
  return p == NULL || weft_json_skip_space (p, end) == end;
}

static gboolean
has_type (JsonObject *object, const char *member, GType type)
{
  return json_object_has_member (object, member)
         && json_node_get_value_type (json_object_get_member (object, member)) == type;
}

static gboolean
is_valid_entry (WeftSection section, JsonObject *entry)
{
  for (const char *const *name = numbers; *name != NULL; name++)
    if (json_object_has_member (entry, *name)
        && !(has_type (entry, *name, G_TYPE_INT64)
             && (guint64) json_object_get_int_member (entry, *name) <= WEFT_TIME_MAX))
      return FALSE;
  for (const char *const *name = texts; *name != NULL; name++)
    if (json_object_has_member (entry, *name)
        && !(has_type (entry, *name, G_TYPE_STRING)
             && g_utf8_validate (json_object_get_string_member (entry, *name), -1, NULL)))
      return FALSE;

  if (section == WEFT_SECTION_BOOKMARKS
      && !(json_object_has_member (entry, "start_ns") && json_object_has_member (entry, "end_ns")))
    return FALSE;
  return (section != WEFT_SECTION_RULES || json_object_has_member (entry, "match"))
         && json_object_get_int_member_with_default (entry, "start_ns", 0)
                <= json_object_get_int_member_with_default (entry, "end_ns", WEFT_TIME_MAX);
}

static gboolean
check_section (JsonObject *root, WeftSection section, GError **error)
{
  JsonObjectIter iter;
  const char *key;
  JsonNode *entry;

  if (!json_object_has_member (root, section_names[section]))
    return TRUE;
  if (!has_type (root, section_names[section], JSON_TYPE_OBJECT))
    return weft_fail (error, WEFT_ERROR_DAMAGED, _ ("“%s” is damaged"), section_names[section]);
  for (json_object_iter_init (&iter, json_object_get_object_member (root, section_names[section]));
       json_object_iter_next (&iter, &key, &entry);)
    if (!JSON_NODE_HOLDS_OBJECT (entry) || !is_valid_entry (section, json_node_get_object (entry)))
      return weft_fail (error, WEFT_ERROR_DAMAGED, _ ("The entry “%s” in “%s” is damaged"), key,
                        section_names[section]);
  return TRUE;
}

static gboolean
check (JsonNode *root, GError **error)
{
  JsonObject *object =
      root != NULL && JSON_NODE_HOLDS_OBJECT (root) ? json_node_get_object (root) : NULL;

  if (object == NULL || !has_type (object, "format", G_TYPE_STRING)
      || !g_str_equal (json_object_get_string_member (object, "format"), FORMAT))
    return weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("This is not a file of Weft’s notes"));
  if (!has_type (object, "version", G_TYPE_INT64)
      || json_object_get_int_member (object, "version") < 1)
    return weft_fail (
        error, WEFT_ERROR_UNUSABLE,
        _ ("The “version” of these notes must be a whole number without quotes, such as 1"));
  if (json_object_get_int_member (object, "version") > VERSION)
    return weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("These notes are from a newer Weft"));

  for (WeftSection section = 0; section < WEFT_N_SECTIONS; section++)
    if (!check_section (object, section, error))
      return FALSE;
  return TRUE;
}

WeftNotes *
weft_notes_parse (WeftText json, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();

  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  weft_text_take (&json, "\xef\xbb\xbf");
  if (json.length > 0 && is_one_shallow_object (json)
      && !json_parser_load_from_data (parser, json.data, (gssize) json.length, error))
    return NULL;
  return check (json_parser_get_root (parser), error) ? notes_new (json_parser_steal_root (parser))
                                                      : NULL;
}

WeftNotes *
weft_notes_copy (const WeftNotes *self)
{
  g_autofree char *json = weft_notes_to_line (self);

  /* JSON-GLib's own copies share their objects. */
  return notes_new (json_from_string (json, NULL));
}

void
weft_notes_free (WeftNotes *self)
{
  json_node_unref (self->root);
  g_free (self);
}

char *
weft_notes_to_string (const WeftNotes *self)
{
  g_autofree char *json = NULL;

  g_return_val_if_fail (self != NULL, NULL);

  json = json_to_string (self->root, TRUE);
  return g_strconcat (json, "\n", NULL);
}

char *
weft_notes_to_line (const WeftNotes *self)
{
  g_return_val_if_fail (self != NULL, NULL);

  return json_to_string (self->root, FALSE);
}

gboolean
weft_notes_are_empty (const WeftNotes *self)
{
  for (WeftSection section = 0; section < WEFT_N_SECTIONS; section++)
    if (json_object_get_size (weft_notes_get_section (self, section)) > 0)
      return FALSE;
  return TRUE;
}

const char *
weft_notes_get_fingerprint (const WeftNotes *self)
{
  JsonObject *root = json_node_get_object (self->root);

  return has_type (root, "trace", G_TYPE_STRING) ? json_object_get_string_member (root, "trace")
                                                 : "";
}

JsonObject *
weft_notes_get_section (const WeftNotes *self, WeftSection section)
{
  g_return_val_if_fail (self != NULL, NULL);
  g_return_val_if_fail (section < WEFT_N_SECTIONS, NULL);

  return json_object_get_object_member (json_node_get_object (self->root), section_names[section]);
}

char *
weft_notes_dup_entry (const WeftNotes *self, WeftSection section, const char *key)
{
  JsonNode *entry = json_object_get_member (weft_notes_get_section (self, section), key);

  return entry != NULL ? json_to_string (entry, FALSE) : NULL;
}

void
weft_notes_put (WeftNotes *self, WeftSection section, const char *key, JsonObject *entry)
{
  JsonObject *entries = weft_notes_get_section (self, section);

  if (entry != NULL)
    json_object_set_object_member (entries, key, entry);
  else if (json_object_has_member (entries, key))
    json_object_remove_member (entries, key);
}

static void
clear_edit (gpointer data)
{
  WeftEdit *edit = data;

  g_free (edit->key);
  g_free (edit->before);
  g_free (edit->after);
}

GArray *
weft_edits_new (void)
{
  GArray *self = g_array_new (FALSE, FALSE, sizeof (WeftEdit));

  g_array_set_clear_func (self, clear_edit);
  return self;
}

static void
add_edit (GArray *edits, WeftSection section, const char *key, const char *before,
          const char *after)
{
  if (g_strcmp0 (before, after) != 0)
    g_array_append_vals (
        edits, &(WeftEdit){ section, g_strdup (key), g_strdup (before), g_strdup (after) }, 1);
}

void
weft_edits_append (GArray *self, const GArray *others)
{
  for (guint i = 0; i < others->len; i++)
    {
      const WeftEdit *edit = &g_array_index (others, WeftEdit, i);

      add_edit (self, edit->section, edit->key, edit->before, edit->after);
    }
}

GArray *
weft_edits_reverse (const GArray *self)
{
  GArray *reversed = weft_edits_new ();

  for (guint i = self->len; i-- > 0;)
    {
      const WeftEdit *edit = &g_array_index (self, WeftEdit, i);

      add_edit (reversed, edit->section, edit->key, edit->after, edit->before);
    }
  return reversed;
}

void
weft_notes_plan (const WeftNotes *self, WeftSection section, const char *key, JsonObject *entry,
                 GArray *edits)
{
  g_autoptr (JsonNode) node = entry != NULL ? node_take (entry) : NULL;
  g_autofree char *before = NULL;
  g_autofree char *after = node != NULL ? json_to_string (node, FALSE) : NULL;

  g_return_if_fail (self != NULL);
  g_return_if_fail (section < WEFT_N_SECTIONS);
  g_return_if_fail (key != NULL);
  g_return_if_fail (edits != NULL);

  before = weft_notes_dup_entry (self, section, key);
  add_edit (edits, section, key, before, after);
}

/* The key depends only on the value, so importing twice adds nothing. */
static char *
dup_conflict_key (const char *key, const char *value)
{
  return g_strdup_printf ("%s-%08x", key, g_str_hash (value));
}

void
weft_notes_plan_import (const WeftNotes *self, const WeftNotes *other, GArray *edits)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (other != NULL);
  g_return_if_fail (edits != NULL);

  for (WeftSection section = 0; section < WEFT_N_SECTIONS; section++)
    {
      g_autoptr (GList) keys = json_object_get_members (weft_notes_get_section (other, section));

      for (const GList *item = keys; item != NULL; item = item->next)
        {
          g_autofree char *theirs = weft_notes_dup_entry (other, section, item->data);
          g_autofree char *mine = weft_notes_dup_entry (self, section, item->data);
          gboolean conflicts = weft_section_is_written_by_hand (section) && mine != NULL
                               && !g_str_equal (mine, theirs);
          g_autofree char *key =
              conflicts ? dup_conflict_key (item->data, theirs) : g_strdup (item->data);
          g_autofree char *before = weft_notes_dup_entry (self, section, key);

          if (before == NULL && section != WEFT_SECTION_PINNED)
            add_edit (edits, section, key, before, theirs);
        }
    }
}

static void
apply_edit (WeftNotes *self, const WeftEdit *edit)
{
  JsonObject *section = weft_notes_get_section (self, edit->section);
  g_autofree char *present = weft_notes_dup_entry (self, edit->section, edit->key);
  gboolean conflicts = weft_section_is_written_by_hand (edit->section) && present != NULL
                       && g_strcmp0 (present, edit->before) != 0
                       && g_strcmp0 (present, edit->after) != 0;

  if (conflicts)
    {
      g_autofree char *key = dup_conflict_key (edit->key, present);

      json_object_set_member (section, key, json_from_string (present, NULL));
    }
  if (edit->after != NULL)
    json_object_set_member (section, edit->key, json_from_string (edit->after, NULL));
  else if (present != NULL)
    json_object_remove_member (section, edit->key);
}

void
weft_notes_apply (WeftNotes *self, const GArray *edits)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (edits != NULL);

  for (guint i = 0; i < edits->len; i++)
    apply_edit (self, &g_array_index (edits, WeftEdit, i));
}
