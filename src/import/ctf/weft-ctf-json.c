/* SPDX-License-Identifier: MIT */

/* CTF 2's metadata: JSON objects, called fragments, each after a record separator. */

#include "base/weft-error.h"
#include "base/weft-json.h"
#include "import/ctf/weft-ctf-metadata.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftCtfMetadata *metadata;
  GHashTable *aliases;
  GString *buffer;
} Parser;

static const char *const role_names[WEFT_CTF_N_ROLES] = {
  [WEFT_CTF_ROLE_MAGIC] = "packet-magic-number",
  [WEFT_CTF_ROLE_STREAM_CLASS] = "data-stream-class-id",
  [WEFT_CTF_ROLE_STREAM] = "data-stream-id",
  [WEFT_CTF_ROLE_TIME] = "default-clock-timestamp",
  [WEFT_CTF_ROLE_END_TIME] = "packet-end-default-clock-timestamp",
  [WEFT_CTF_ROLE_CONTENT_SIZE] = "packet-content-length",
  [WEFT_CTF_ROLE_PACKET_SIZE] = "packet-total-length",
  [WEFT_CTF_ROLE_DISCARDED] = "discarded-event-record-counter-snapshot",
  [WEFT_CTF_ROLE_SEQUENCE] = "packet-sequence-number",
  [WEFT_CTF_ROLE_EVENT_CLASS] = "event-record-class-id",
};

static const char *const scope_names[WEFT_CTF_N_SCOPES] = {
  "packet-header",
  "packet-context",
  "event-record-header",
  "event-record-common-context",
  "event-record-specific-context",
  "event-record-payload",
};

static const char *const scope_keys[WEFT_CTF_N_SCOPES] = {
  "packet-header-field-class",       "packet-context-field-class",
  "event-record-header-field-class", "event-record-common-context-field-class",
  "specific-context-field-class",    "payload-field-class",
};

static const struct
{
  const char *name;
  WeftCtfKind kind;
} kinds[] = {
  { "fixed-length-unsigned-integer", WEFT_CTF_INTEGER },
  { "fixed-length-signed-integer", WEFT_CTF_INTEGER },
  { "fixed-length-boolean", WEFT_CTF_INTEGER },
  { "fixed-length-bit-array", WEFT_CTF_INTEGER },
  { "fixed-length-bit-map", WEFT_CTF_INTEGER },
  { "fixed-length-floating-point-number", WEFT_CTF_REAL },
  { "variable-length-unsigned-integer", WEFT_CTF_VARINT },
  { "variable-length-signed-integer", WEFT_CTF_VARINT },
  { "null-terminated-string", WEFT_CTF_STRING },
  { "static-length-string", WEFT_CTF_SIZED_STRING },
  { "dynamic-length-string", WEFT_CTF_SIZED_STRING },
  { "static-length-blob", WEFT_CTF_BLOB },
  { "dynamic-length-blob", WEFT_CTF_BLOB },
  { "structure", WEFT_CTF_STRUCT },
  { "static-length-array", WEFT_CTF_ARRAY },
  { "dynamic-length-array", WEFT_CTF_ARRAY },
  { "variant", WEFT_CTF_VARIANT },
  { "optional", WEFT_CTF_OPTIONAL },
};

static const WeftCtfType *parse_type (Parser *self, WeftText json, guint depth, GError **error);

/* NULL if there is no such value. */
static const char *
keep (Parser *self, WeftText value)
{
  return value.data != NULL
             ? weft_ctf_metadata_keep (self->metadata, weft_json_get_text (value, self->buffer))
             : NULL;
}

static const char *
keep_member (Parser *self, WeftText object, const char *key)
{
  return keep (self, weft_json_find_member (object, key));
}

/* For a value from a fixed set, which needs no escapes. */
static WeftText
get_word (WeftText object, const char *key)
{
  return weft_json_strip_quotes (weft_json_find_member (object, key));
}

/* All 64 bits, with or without a sign. 0 if there is no such value. */
static guint64
to_number (WeftText value)
{
  g_autofree char *digits = g_strndup (value.data, value.length);

  return digits != NULL ? g_ascii_strtoull (digits, NULL, 10) : 0;
}

static guint64
get_number (WeftText object, const char *key)
{
  return to_number (weft_json_find_member (object, key));
}

static guint
get_size (WeftText object, const char *key)
{
  guint64 size = get_number (object, key);

  return (guint) MIN (size, G_MAXINT32);
}

static gboolean
take_element (WeftText *rest, WeftText *element)
{
  return rest->length > 0 && weft_json_take_element (rest, element);
}

static gboolean
take_member (WeftText *rest, WeftText *key, WeftText *value)
{
  return rest->length > 0 && weft_json_take_member (rest, key, value);
}

static gboolean
reject (Parser *self, WeftText value, GError **error)
{
  g_autofree char *name = weft_dup_printable_name (value.data != NULL ? keep (self, value) : "");

  return weft_fail (error, WEFT_ERROR_DAMAGED, _ ("“%s” is not understood"), name);
}

static void
add_ranges (GArray *ranges, WeftText rest, WeftCtfRange range)
{
  for (WeftText pair, low, high; take_element (&rest, &pair);)
    if (take_element (&pair, &low) && take_element (&pair, &high))
      {
        range.low = to_number (low);
        range.high = to_number (high);
        g_array_append_val (ranges, range);
      }
}

/* In a path, null stands for the parent. */
static WeftCtfLocation
parse_location (Parser *self, WeftText json)
{
  g_autoptr (GString) path = g_string_new (NULL);
  WeftText rest = weft_json_find_member (json, "path"), origin = get_word (json, "origin");
  WeftCtfLocation location = { 0 };

  for (WeftCtfScope scope = 0; scope < WEFT_CTF_N_SCOPES; scope++)
    if (weft_text_is (origin, scope_names[scope]))
      location = (WeftCtfLocation){ .is_absolute = TRUE, .scope = scope };
  for (WeftText name; take_element (&rest, &name);)
    if (weft_json_is_string (name))
      g_string_append_printf (path, ".%s", keep (self, name));
    else if (path->len > 0)
      g_string_truncate (path, (gsize) (strrchr (path->str, '.') - path->str));
    else
      location.n_parents++;
  location.path =
      weft_ctf_metadata_keep (self->metadata, weft_text_of (path->str + (path->len > 0)));
  return location;
}

static void
parse_number (Parser *self, WeftText json, WeftText name, WeftCtfType *type)
{
  WeftText roles = weft_json_find_member (json, "roles");
  WeftText mappings = weft_json_find_member (json, "mappings");
  gboolean is_big = weft_text_is (get_word (json, "byte-order"), "big-endian");

  type->bits = type->kind == WEFT_CTF_VARINT ? 64 : get_size (json, "length");
  type->alignment = get_size (json, "alignment");
  type->byte_order = is_big ? WEFT_CTF_BIG_ENDIAN : WEFT_CTF_LITTLE_ENDIAN;
  type->is_reversed =
      weft_text_is (get_word (json, "bit-order"), is_big ? "first-to-last" : "last-to-first");
  type->is_signed = weft_text_has_suffix (name, "-signed-integer");
  type->is_hexadecimal =
      get_number (json, "preferred-display-base") == 16 || weft_text_find (name, "-bit-") != NULL;

  for (WeftText word; take_element (&roles, &word);)
    for (WeftCtfRole role = 0; role < WEFT_CTF_N_ROLES; role++)
      if (role_names[role] != NULL
          && weft_text_is (weft_json_strip_quotes (word), role_names[role]))
        type->role = role;
  if (mappings.data != NULL)
    type->ranges = weft_ctf_metadata_add_array (self->metadata, sizeof (WeftCtfRange));
  for (WeftText label, ranges; take_member (&mappings, &label, &ranges);)
    add_ranges (type->ranges, ranges,
                (WeftCtfRange){ .label = weft_ctf_metadata_keep (self->metadata, label) });
}

static void
parse_bytes (WeftText json, WeftCtfType *type)
{
  WeftText encoding = get_word (json, "encoding");

  type->bits = weft_text_has_prefix (encoding, "utf-16")   ? 16
               : weft_text_has_prefix (encoding, "utf-32") ? 32
                                                           : 8;
  type->byte_order =
      weft_text_has_suffix (encoding, "be") ? WEFT_CTF_BIG_ENDIAN : WEFT_CTF_LITTLE_ENDIAN;
}

/* A structure's member, a variant's option, or the whole of an optional. */
static gboolean
add_member (Parser *self, WeftText json, guint depth, WeftCtfType *type, GError **error)
{
  const char *name = keep_member (self, json, "name");
  WeftText ranges = weft_json_find_member (json, "selector-field-ranges");
  WeftCtfMember member = { name != NULL ? name : "",
                           parse_type (self, weft_json_find_member (json, "field-class"), depth + 1,
                                       error) };

  /* With no ranges, the selector is a boolean. */
  if (type->ranges != NULL)
    add_ranges (type->ranges, ranges.data != NULL ? ranges : weft_text_of ("[[1,-1]]"),
                (WeftCtfRange){ .option = type->members->len });
  g_array_append_val (type->members, member);
  return member.type != NULL;
}

static gboolean
parse_members (Parser *self, WeftText json, guint depth, WeftCtfType *type, GError **error)
{
  WeftText rest =
      weft_json_find_member (json, type->kind == WEFT_CTF_STRUCT ? "member-classes" : "options");

  type->members = weft_ctf_metadata_add_array (self->metadata, sizeof (WeftCtfMember));
  if (type->kind != WEFT_CTF_STRUCT)
    {
      type->ranges = weft_ctf_metadata_add_array (self->metadata, sizeof (WeftCtfRange));
      type->location =
          parse_location (self, weft_json_find_member (json, "selector-field-location"));
    }
  if (type->kind == WEFT_CTF_OPTIONAL)
    return add_member (self, json, depth, type, error);
  for (WeftText member; take_element (&rest, &member);)
    if (!add_member (self, member, depth, type, error))
      return FALSE;
  return TRUE;
}

static const WeftCtfType *
parse_type (Parser *self, WeftText json, guint depth, GError **error)
{
  WeftText name = weft_json_is_string (json) ? json : get_word (json, "type");
  const WeftCtfType *alias;
  WeftCtfType type;
  gsize i = 0;

  if (!weft_ctf_check_depth (depth, error))
    return NULL;
  if (weft_json_is_string (json)
      && (alias = g_hash_table_lookup (self->aliases, keep (self, json))) != NULL)
    return alias;
  while (i < G_N_ELEMENTS (kinds) && !weft_text_is (name, kinds[i].name))
    i++;
  if (i == G_N_ELEMENTS (kinds))
    {
      reject (self, name, error);
      return NULL;
    }

  type = (WeftCtfType){ kinds[i].kind, get_size (json, "minimum-alignment") };
  if (weft_text_has_prefix (name, "static-"))
    type.length = get_number (json, "length");
  else if (weft_text_has_prefix (name, "dynamic-"))
    type.location = parse_location (self, weft_json_find_member (json, "length-field-location"));

  if (type.kind <= WEFT_CTF_VARINT)
    parse_number (self, json, name, &type);
  else if (type.kind <= WEFT_CTF_BLOB)
    parse_bytes (json, &type);
  else if (type.kind == WEFT_CTF_ARRAY)
    type.element =
        parse_type (self, weft_json_find_member (json, "element-field-class"), depth + 1, error);
  else if (!parse_members (self, json, depth, &type, error))
    return NULL;
  return type.kind != WEFT_CTF_ARRAY || type.element != NULL
             ? weft_ctf_metadata_add_type (self->metadata, type, error)
             : NULL;
}

static gboolean
parse_scopes (Parser *self, WeftText json, WeftCtfDeclaration *declaration, GError **error)
{
  for (WeftText key, value; take_member (&json, &key, &value);)
    for (WeftCtfScope scope = 0; scope < WEFT_CTF_N_SCOPES; scope++)
      if (weft_text_is (key, scope_keys[scope])
          && (declaration->scopes[scope] = parse_type (self, value, 0, error)) == NULL)
        return FALSE;
  return TRUE;
}

/* An extension may change what any byte of a stream means. */
static gboolean
parse_preamble (Parser *self, WeftText json, GError **error)
{
  WeftText extensions = weft_json_find_member (json, "extensions"), key, value;
  WeftText uuid = weft_json_find_member (json, "uuid");
  g_autoptr (GString) compact = g_string_new (NULL);

  if (get_number (json, "version") != 2 || take_member (&extensions, &key, &value))
    return weft_fail (error, WEFT_ERROR_UNUSABLE,
                      _ ("it needs a version or an extension of CTF that Weft does not read"));
  if (uuid.data != NULL)
    {
      weft_json_append_compact (compact, uuid);
      self->metadata->uuid = weft_ctf_metadata_keep (self->metadata, weft_text_of_string (compact));
    }
  return TRUE;
}

static void
add_clock (Parser *self, WeftText json)
{
  WeftText offset = weft_json_find_member (json, "offset-from-origin");
  const char *id = keep_member (self, json, "id");
  WeftCtfClock clock = { id != NULL ? id : "", keep_member (self, json, "uid"),
                         get_number (json, "frequency"), (gint64) get_number (offset, "seconds"),
                         (gint64) get_number (offset, "cycles") };

  g_array_append_val (self->metadata->clocks, clock);
}

static gboolean
add_alias (Parser *self, WeftText json, GError **error)
{
  const WeftCtfType *type =
      parse_type (self, weft_json_find_member (json, "field-class"), 0, error);
  const char *name = keep_member (self, json, "name");

  if (type != NULL && name != NULL)
    g_hash_table_insert (self->aliases, (gpointer) name, (gpointer) type);
  return type != NULL;
}

static void
add_environment (Parser *self, WeftText rest)
{
  for (WeftText key, value; take_member (&rest, &key, &value);)
    {
      WeftCtfSetting setting = { weft_ctf_metadata_keep (self->metadata, key), keep (self, value) };

      g_array_append_val (self->metadata->environment, setting);
    }
}

static gboolean
parse_fragment (Parser *self, WeftText json, GError **error)
{
  WeftText type = get_word (json, "type");
  gboolean is_event = weft_text_is (type, "event-record-class");
  WeftCtfDeclaration declaration = {
    get_number (json, "id"), get_number (json, "data-stream-class-id"), TRUE,
    keep_member (self, json, is_event ? "name" : "default-clock-class-id")
  };

  if (!weft_text_has_prefix (json, "{")
      || weft_json_skip_value (json.data, weft_text_end (json)) == NULL)
    return weft_fail (error, WEFT_ERROR_DAMAGED, _ ("it is cut short"));
  if (!parse_scopes (self, json, &declaration, error))
    return FALSE;

  if (weft_text_is (type, "preamble"))
    return parse_preamble (self, json, error);
  if (weft_text_is (type, "field-class-alias"))
    return add_alias (self, json, error);
  if (weft_text_is (type, "clock-class"))
    add_clock (self, json);
  else if (is_event || weft_text_is (type, "data-stream-class"))
    g_array_append_val (is_event ? self->metadata->events : self->metadata->streams, declaration);
  else if (weft_text_is (type, "trace-class"))
    {
      self->metadata->packet_header = declaration.scopes[WEFT_CTF_PACKET_HEADER];
      add_environment (self, weft_json_find_member (json, "environment"));
    }
  else
    return reject (self, type, error);
  return TRUE;
}

/* Fragments stand alone, so those after a damaged one are still read. */
gboolean
weft_ctf_parse_json (WeftCtfMetadata *self, WeftText text, GError **error)
{
  g_autoptr (GHashTable) aliases = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) buffer = g_string_new (NULL);
  Parser parser = { self, aliases, buffer };

  for (guint number = 0; text.length > 0; number++)
    {
      WeftText fragment = weft_text_trim (weft_text_split (&text, '\x1e'));
      g_autoptr (GError) failure = NULL;

      if (fragment.length == 0 || parse_fragment (&parser, fragment, &failure))
        continue;
      g_prefix_error (&failure, _ ("in fragment %u, "), number);
      if (!g_error_matches (failure, WEFT_ERROR, WEFT_ERROR_DAMAGED))
        return weft_propagate_if_error (g_steal_pointer (&failure), error);
      if (self->damage == NULL)
        self->damage = g_steal_pointer (&failure);
    }
  return TRUE;
}
