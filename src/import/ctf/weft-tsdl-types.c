/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-tsdl-types.h"

static const char *const scope_prefixes[WEFT_CTF_N_SCOPES] = {
  "trace.packet.header.",  "stream.packet.context.", "stream.event.header.",
  "stream.event.context.", "event.context.",         "event.fields.",
};

static const WeftCtfType *parse_type (WeftTsdlParser *self, gboolean precedes_name);

gboolean
weft_tsdl_parser_enter (WeftTsdlParser *self)
{
  GError *error = NULL;

  if (!weft_ctf_check_depth (self->depth + 1, &error))
    return weft_tsdl_fail (&self->scanner, error);
  self->depth++;
  return TRUE;
}

void
weft_tsdl_parser_leave (WeftTsdlParser *self)
{
  g_clear_pointer (&self->names[self->depth], g_hash_table_unref);
  self->depth--;
}

/* `keyword` is "struct ", "enum ", "variant " or "". */
static void
define (WeftTsdlParser *self, const char *keyword, WeftText name, const WeftCtfType *type)
{
  if (type == NULL || name.length == 0)
    return;
  if (self->names[self->depth] == NULL)
    self->names[self->depth] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_hash_table_insert (self->names[self->depth],
                       g_strdup_printf ("%s%.*s", keyword, (int) name.length, name.data),
                       (gpointer) type);
}

static const WeftCtfType *
look_up (WeftTsdlParser *self, const char *keyword, WeftText name)
{
  g_autofree char *key = g_strdup_printf ("%s%.*s", keyword, (int) name.length, name.data);
  const WeftCtfType *type = NULL;

  for (guint depth = self->depth + 1; type == NULL && depth-- > 0;)
    if (self->names[depth] != NULL)
      type = g_hash_table_lookup (self->names[depth], key);
  if (type == NULL)
    weft_tsdl_reject (&self->scanner);
  return type;
}

static const WeftCtfType *
add_type (WeftTsdlParser *self, WeftCtfType type)
{
  const WeftCtfType *added = NULL;
  GError *error = NULL;

  if (self->scanner.error == NULL
      && (added = weft_ctf_metadata_add_type (self->metadata, type, &error)) == NULL)
    weft_tsdl_fail (&self->scanner, error);
  return added;
}

/* Writers put an underscore before a name, in case it is a keyword. */
static WeftText
unescape (WeftText name)
{
  weft_text_take (&name, "_");
  return name;
}

static WeftCtfLocation
locate (WeftTsdlParser *self, WeftText path)
{
  g_autoptr (GString) names = g_string_new (NULL);
  WeftCtfLocation location = { 0 };

  for (WeftCtfScope scope = 0; scope < WEFT_CTF_N_SCOPES && !location.is_absolute; scope++)
    if (weft_text_take (&path, scope_prefixes[scope]))
      location = (WeftCtfLocation){ .is_absolute = TRUE, .scope = scope };
  while (path.length > 0)
    {
      WeftText name = unescape (weft_text_split (&path, '.'));

      g_string_append_printf (names, "%s%.*s", names->len > 0 ? "." : "", (int) name.length,
                              name.data);
    }
  location.path = weft_ctf_metadata_keep (self->metadata, weft_text_of_string (names));
  return location;
}

static WeftText
take_word (WeftTsdlParser *self)
{
  return weft_tsdl_is_at_word (&self->scanner) ? weft_tsdl_next (&self->scanner)
                                               : weft_text_of ("");
}

static guint
parse_size (const char *value)
{
  guint64 size = weft_tsdl_parse_number (value);

  return (guint) MIN (size, G_MAXINT16 * 4);
}

static void
set_attribute (WeftTsdlParser *self, WeftCtfType *type, WeftText key, WeftText value)
{
  if (weft_text_is (key, "size") || weft_text_is (key, "exp_dig") || weft_text_is (key, "mant_dig"))
    type->bits += parse_size (value.data);
  else if (weft_text_is (key, "align"))
    type->alignment = parse_size (value.data);
  else if (weft_text_is (key, "signed"))
    type->is_signed = weft_letter_is_among (value.data[0], "1tT");
  else if (weft_text_is (key, "base"))
    type->is_hexadecimal =
        weft_text_is (value, "16") || weft_letter_is_among (value.data[0], "hxXp");
  else if (weft_text_is (key, "encoding"))
    type->is_character = g_ascii_strcasecmp (value.data, "none") != 0;
  else if (weft_text_is (key, "byte_order"))
    type->byte_order = weft_text_is (value, "native") ? WEFT_CTF_TRACE_ORDER
                       : weft_text_is (value, "le")   ? WEFT_CTF_LITTLE_ENDIAN
                                                      : WEFT_CTF_BIG_ENDIAN;
  else if (weft_text_is (key, "map") && weft_text_take (&value, "clock."))
    type->clock = weft_ctf_metadata_keep (self->metadata, weft_text_split (&value, '.'));
}

/* An integer, a real or a string. */
static const WeftCtfType *
parse_scalar (WeftTsdlParser *self, WeftCtfKind kind)
{
  g_autoptr (GString) value = g_string_new (NULL);
  WeftCtfType type = { kind };

  if (weft_tsdl_take (&self->scanner, "{"))
    while (weft_tsdl_has_more (&self->scanner))
      {
        WeftText key = take_word (self);

        if (weft_tsdl_expect (&self->scanner, "=") && weft_tsdl_take_value (&self->scanner, value)
            && weft_tsdl_expect (&self->scanner, ";"))
          set_attribute (self, &type, key, weft_text_of_string (value));
      }
  if (kind == WEFT_CTF_STRING)
    type = (WeftCtfType){ kind, .bits = 8 };
  if (type.alignment == 0 && type.bits % 8 == 0)
    type.alignment = 8;
  return add_type (self, type);
}

static GArray *
parse_enumerators (WeftTsdlParser *self)
{
  GArray *ranges = weft_ctf_metadata_add_array (self->metadata, sizeof (WeftCtfRange));
  g_autoptr (GString) value = g_string_new (NULL);
  WeftCtfRange range = { .high = G_MAXUINT64 };

  while (weft_tsdl_has_more (&self->scanner) && weft_tsdl_take_value (&self->scanner, value))
    {
      range.label = weft_ctf_metadata_keep (self->metadata, weft_text_of_string (value));
      range.low = ++range.high;
      if (weft_tsdl_take (&self->scanner, "=") && weft_tsdl_take_value (&self->scanner, value))
        range.low = range.high = weft_tsdl_parse_number (value->str);
      if (weft_tsdl_take (&self->scanner, "...") && weft_tsdl_take_value (&self->scanner, value))
        range.high = weft_tsdl_parse_number (value->str);
      g_array_append_val (ranges, range);
      weft_tsdl_take (&self->scanner, ",");
    }
  return ranges;
}

/* Such as "unsigned long". */
static GString *
take_type_name (WeftTsdlParser *self, gboolean precedes_name)
{
  GString *name = g_string_new (NULL);

  while (weft_tsdl_is_at_word (&self->scanner) || weft_text_is (self->scanner.token, "*"))
    {
      WeftTsdlScanner after = self->scanner;
      WeftText word = weft_tsdl_next (&after);

      if (precedes_name && !weft_tsdl_is_at_word (&after) && !weft_text_is (after.token, "*"))
        break;
      self->scanner = after;
      g_string_append_printf (name, "%s%.*s", name->len > 0 ? " " : "", (int) word.length,
                              word.data);
    }
  return name;
}

static const WeftCtfType *
parse_named_type (WeftTsdlParser *self, gboolean precedes_name)
{
  g_autoptr (GString) name = take_type_name (self, precedes_name);

  return look_up (self, "", weft_text_of_string (name));
}

static const WeftCtfType *
parse_enum (WeftTsdlParser *self)
{
  WeftText name = take_word (self);
  const WeftCtfType *type;
  WeftCtfType labelled;

  if (weft_tsdl_take (&self->scanner, ":"))
    type = weft_tsdl_take (&self->scanner, "integer") ? parse_scalar (self, WEFT_CTF_INTEGER)
                                                      : parse_named_type (self, FALSE);
  else if (weft_text_is (self->scanner.token, "{"))
    type = look_up (self, "", weft_text_of ("int"));
  else
    return look_up (self, "enum ", name);
  if (type == NULL || (type->kind != WEFT_CTF_INTEGER && !weft_tsdl_reject (&self->scanner))
      || !weft_tsdl_expect (&self->scanner, "{"))
    return NULL;

  labelled = *type;
  labelled.ranges = parse_enumerators (self);
  define (self, "enum ", name, type = add_type (self, labelled));
  return type;
}

/* Takes the brackets after a name. The last pair is the innermost. */
static const WeftCtfType *
parse_lengths (WeftTsdlParser *self, const WeftCtfType *element)
{
  g_autoptr (GString) length = NULL;
  WeftCtfType type = { WEFT_CTF_ARRAY };

  if (!weft_tsdl_take (&self->scanner, "["))
    return element;
  length = g_string_new (NULL);
  if (!weft_tsdl_take_value (&self->scanner, length) || !weft_tsdl_expect (&self->scanner, "]")
      || !weft_tsdl_parser_enter (self))
    return NULL;
  type.element = element = parse_lengths (self, element);
  weft_tsdl_parser_leave (self);
  if (element == NULL)
    return NULL;

  if (element->kind == WEFT_CTF_INTEGER && element->is_character && element->bits == 8
      && element->alignment == 8)
    type = (WeftCtfType){ WEFT_CTF_SIZED_STRING, .bits = 8 };
  if (g_str_has_prefix (length->str, "env."))
    type.length = weft_tsdl_parse_number (
        weft_ctf_metadata_get_setting (self->metadata, length->str + strlen ("env.")));
  else if (weft_is_digit (length->str[0]))
    type.length = weft_tsdl_parse_number (length->str);
  else
    type.location = locate (self, weft_text_of_string (length));
  return add_type (self, type);
}

/* A type and its names, up to the semicolon. With no `members`, they name types. */
static void
parse_declaration (WeftTsdlParser *self, GArray *members)
{
  const WeftCtfType *base = parse_type (self, TRUE);

  while (base != NULL && weft_tsdl_is_at_word (&self->scanner))
    {
      WeftText name = take_word (self);
      WeftCtfMember member = { weft_ctf_metadata_keep (self->metadata, unescape (name)),
                               parse_lengths (self, base) };

      if (members == NULL)
        define (self, "", name, member.type);
      else if (member.type != NULL)
        g_array_append_val (members, member);
      if (!weft_tsdl_take (&self->scanner, ","))
        break;
    }
  weft_tsdl_expect (&self->scanner, ";");
}

/* After the opening brace. */
static GArray *
parse_members (WeftTsdlParser *self)
{
  GArray *members = weft_ctf_metadata_add_array (self->metadata, sizeof (WeftCtfMember));

  if (!weft_tsdl_parser_enter (self))
    return members;
  while (weft_tsdl_has_more (&self->scanner))
    if (!weft_tsdl_parse_alias (self))
      parse_declaration (self, members);
  weft_tsdl_parser_leave (self);
  return members;
}

static const WeftCtfType *
parse_struct (WeftTsdlParser *self)
{
  WeftText name = take_word (self);
  WeftCtfType type = { WEFT_CTF_STRUCT };
  const WeftCtfType *added;

  if (!weft_tsdl_take (&self->scanner, "{"))
    return look_up (self, "struct ", name);
  type.members = parse_members (self);
  if (weft_tsdl_take (&self->scanner, "align") && weft_tsdl_expect (&self->scanner, "("))
    {
      type.alignment = parse_size (weft_ctf_metadata_keep (self->metadata, take_word (self)));
      weft_tsdl_expect (&self->scanner, ")");
    }
  define (self, "struct ", name, added = add_type (self, type));
  return added;
}

static const WeftCtfType *
parse_variant (WeftTsdlParser *self)
{
  g_autoptr (GString) tag = g_string_new (NULL);
  WeftText name = take_word (self);
  WeftCtfType type = { WEFT_CTF_VARIANT };
  const WeftCtfType *known;
  gboolean has_body;

  if (weft_tsdl_take (&self->scanner, "<") && weft_tsdl_take_value (&self->scanner, tag))
    weft_tsdl_expect (&self->scanner, ">");
  if ((has_body = weft_tsdl_take (&self->scanner, "{")))
    type.members = parse_members (self);
  else if ((known = look_up (self, "variant ", name)) != NULL)
    type = *known;
  if (tag->len > 0)
    type.location = locate (self, weft_text_of_string (tag));
  known = add_type (self, type);
  if (has_body)
    define (self, "variant ", name, known);
  return known;
}

static const WeftCtfType *
parse_type (WeftTsdlParser *self, gboolean precedes_name)
{
  WeftTsdlScanner *scanner = &self->scanner;

  return weft_tsdl_take (scanner, "integer")          ? parse_scalar (self, WEFT_CTF_INTEGER)
         : weft_tsdl_take (scanner, "floating_point") ? parse_scalar (self, WEFT_CTF_REAL)
         : weft_tsdl_take (scanner, "string")         ? parse_scalar (self, WEFT_CTF_STRING)
         : weft_tsdl_take (scanner, "enum")           ? parse_enum (self)
         : weft_tsdl_take (scanner, "struct")         ? parse_struct (self)
         : weft_tsdl_take (scanner, "variant")        ? parse_variant (self)
                                                      : parse_named_type (self, precedes_name);
}

const WeftCtfType *
weft_tsdl_parse_type (WeftTsdlParser *self)
{
  return parse_type (self, FALSE);
}

gboolean
weft_tsdl_parse_alias (WeftTsdlParser *self)
{
  g_autoptr (GString) name = NULL;
  const WeftCtfType *type;

  if (weft_tsdl_take (&self->scanner, "typedef"))
    {
      parse_declaration (self, NULL);
      return TRUE;
    }
  if (!weft_tsdl_take (&self->scanner, "typealias"))
    return FALSE;

  type = parse_lengths (self, parse_type (self, FALSE));
  weft_tsdl_expect (&self->scanner, ":=");
  name = take_type_name (self, FALSE);
  define (self, "", weft_text_of_string (name), type);
  weft_tsdl_expect (&self->scanner, ";");
  return TRUE;
}
