/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-ctf-metadata.h"

#include "base/weft-error.h"
#include "base/weft-time.h"
#include "import/binary/weft-bytes.h"

#include <glib/gi18n.h>

#define MAGIC_LITTLE "\x57\x1d\xd1\x75"
#define MAGIC_BIG "\x75\xd1\x1d\x57"
#define CONTENT_SIZE_AT 24
#define PACKET_SIZE_AT 28
#define SCHEMES_AT 32 /* of compression and encryption */
#define MAJOR_AT 35
#define HEADER_SIZE 37
/* CTF 2's own header goes on with three spare bytes and its size. LTTng keeps the old one. */
#define HEADER_SIZE_AT 40
#define LONG_HEADER_SIZE 44
#define RECORD_SEPARATOR "\x1e"
#define NS_PER_SECOND G_GUINT64_CONSTANT (1000000000)

static gboolean
starts_packet (WeftText text)
{
  return weft_text_has_prefix (text, MAGIC_LITTLE) || weft_text_has_prefix (text, MAGIC_BIG);
}

static WeftText
trim (WeftText text)
{
  weft_text_take (&text, WEFT_UTF8_MARK);
  return weft_text_trim (text);
}

gboolean
weft_ctf_metadata_recognize (WeftText head)
{
  return starts_packet (head) || weft_text_has_prefix (trim (head), "/* CTF 1")
         || (weft_text_has_prefix (trim (head), RECORD_SEPARATOR)
             && weft_text_find (head, "\"preamble\"") != NULL);
}

static gsize
read_size (WeftText packet, gsize offset)
{
  return weft_get_unsigned (packet.data + offset, 4, weft_text_has_prefix (packet, MAGIC_BIG)) / 8;
}

static gboolean
join_packets (WeftText rest, GString *text, GError **error)
{
  while (rest.length >= HEADER_SIZE && starts_packet (rest))
    {
      gsize content = read_size (rest, CONTENT_SIZE_AT), size = read_size (rest, PACKET_SIZE_AT);
      gsize header = rest.data[MAJOR_AT] == 2 && rest.length >= LONG_HEADER_SIZE
                             && read_size (rest, HEADER_SIZE_AT) == LONG_HEADER_SIZE
                         ? LONG_HEADER_SIZE
                         : HEADER_SIZE;

      if (rest.data[SCHEMES_AT] != 0 || rest.data[SCHEMES_AT + 1] != 0)
        return weft_fail (error, WEFT_ERROR_DAMAGED, _ ("it is compressed or encrypted"));
      if (content < header || size < content)
        break;
      g_string_append_len (text, rest.data + header,
                           (gssize) (MIN (content, rest.length) - header));
      if (content > rest.length)
        break;
      rest = weft_text_after (rest, MIN (size, rest.length));
    }
  return rest.length == 0
         || weft_fail (error, WEFT_ERROR_DAMAGED, _ ("a packet of it is damaged or cut short"));
}

WeftCtfMetadata *
weft_ctf_metadata_parse (WeftText file, GError **error)
{
  g_autoptr (WeftCtfMetadata) self = g_new0 (WeftCtfMetadata, 1);
  g_autoptr (GString) joined = g_string_new (NULL);
  g_autoptr (GError) failure = NULL;

  self->texts = g_string_chunk_new (4096);
  self->types = g_ptr_array_new_with_free_func (g_free);
  self->arrays = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->environment = weft_ctf_metadata_add_array (self, sizeof (WeftCtfSetting));
  self->clocks = weft_ctf_metadata_add_array (self, sizeof (WeftCtfClock));
  self->streams = weft_ctf_metadata_add_array (self, sizeof (WeftCtfDeclaration));
  self->events = weft_ctf_metadata_add_array (self, sizeof (WeftCtfDeclaration));

  if (starts_packet (file))
    {
      self->is_big_endian = weft_text_has_prefix (file, MAGIC_BIG);
      join_packets (file, joined, &self->damage);
      file = weft_text_of_string (joined);
    }
  file = trim (file);
  self->version = weft_text_has_prefix (file, RECORD_SEPARATOR) ? 2 : 1;
  if (self->version == 2 ? weft_ctf_parse_json (self, file, &failure)
                         : weft_ctf_parse_tsdl (self, file, &failure))
    return g_steal_pointer (&self);

  if (!g_error_matches (failure, WEFT_ERROR, WEFT_ERROR_DAMAGED))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }
  if (self->damage == NULL)
    self->damage = g_steal_pointer (&failure);
  return g_steal_pointer (&self);
}

void
weft_ctf_metadata_free (WeftCtfMetadata *self)
{
  g_clear_error (&self->damage);
  g_string_chunk_free (self->texts);
  g_ptr_array_unref (self->types);
  g_ptr_array_unref (self->arrays);
  g_free (self);
}

const char *
weft_ctf_metadata_get_setting (const WeftCtfMetadata *self, const char *key)
{
  for (guint i = 0; i < self->environment->len; i++)
    if (g_str_equal (g_array_index (self->environment, WeftCtfSetting, i).key, key))
      return g_array_index (self->environment, WeftCtfSetting, i).value;
  return "";
}

gboolean
weft_ctf_clock_convert (const WeftCtfClock *self, guint64 cycles, gint64 *time)
{
  gint64 frequency = (gint64) self->frequency, seconds = self->offset_seconds, rest;

  if (__builtin_add_overflow (cycles, self->offset_cycles, &rest))
    return FALSE;
  if (G_UNLIKELY (self->frequency != NS_PER_SECOND))
    {
      if (frequency <= 0 || __builtin_add_overflow (seconds, rest / frequency, &seconds))
        return FALSE;
      rest %= frequency;
      rest = self->frequency < G_MAXINT64 / NS_PER_SECOND
                 ? rest * (gint64) NS_PER_SECOND / frequency
                 : (gint64) ((double) rest / (double) frequency * NS_PER_SECOND);
    }
  return !__builtin_mul_overflow (seconds, NS_PER_SECOND, time)
         && !__builtin_add_overflow (*time, rest, time) && *time >= 0 && *time < WEFT_TIME_MAX;
}

static gboolean
check_type (const WeftCtfMetadata *self, const WeftCtfType *type, GError **error)
{
  if (self->types->len >= WEFT_CTF_MAX_TYPES)
    return weft_fail (error, WEFT_ERROR_LIMIT, _ ("it declares more than %d types"),
                      WEFT_CTF_MAX_TYPES);
  if (type->alignment > WEFT_CTF_MAX_ALIGNMENT)
    return weft_fail (error, WEFT_ERROR_LIMIT, _ ("a field is aligned to more than %d bits"),
                      WEFT_CTF_MAX_ALIGNMENT);
  if ((type->alignment & (type->alignment - 1)) != 0)
    return weft_fail (error, WEFT_ERROR_DAMAGED, _ ("an alignment is not a power of two"));
  return type->kind > WEFT_CTF_REAL || type->bits > 0
         || weft_fail (error, WEFT_ERROR_DAMAGED, _ ("a number has no size"));
}

const WeftCtfType *
weft_ctf_metadata_add_type (WeftCtfMetadata *self, WeftCtfType type, GError **error)
{
  if (!check_type (self, &type, error))
    return NULL;

  type.alignment =
      MAX (type.alignment, type.kind >= WEFT_CTF_VARINT && type.kind <= WEFT_CTF_BLOB ? 8U : 1U);
  if (type.kind == WEFT_CTF_ARRAY)
    type.alignment = MAX (type.alignment, type.element->alignment);
  for (guint i = 0; type.kind == WEFT_CTF_STRUCT && i < type.members->len; i++)
    type.alignment =
        MAX (type.alignment, g_array_index (type.members, WeftCtfMember, i).type->alignment);
  g_ptr_array_add (self->types, g_memdup2 (&type, sizeof type));
  return self->types->pdata[self->types->len - 1];
}

GArray *
weft_ctf_metadata_add_array (WeftCtfMetadata *self, guint element_size)
{
  GArray *array = g_array_new (FALSE, FALSE, element_size);

  g_ptr_array_add (self->arrays, array);
  return array;
}

const char *
weft_ctf_metadata_keep (WeftCtfMetadata *self, WeftText text)
{
  g_autofree char *valid = weft_text_dup_utf8 (text.data != NULL ? text : weft_text_of (""));

  return g_string_chunk_insert (self->texts, valid);
}

gboolean
weft_ctf_check_depth (guint depth, GError **error)
{
  return depth < WEFT_CTF_MAX_DEPTH
         || weft_fail (error, WEFT_ERROR_LIMIT, _ ("its types are nested more than %d deep"),
                       WEFT_CTF_MAX_DEPTH);
}
