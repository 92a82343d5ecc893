/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-ctf-program.h"

#include "base/weft-error.h"

#include <glib/gi18n.h>

#define LONGEST_PATH 1024

typedef struct
{
  guint32 slot;
  const WeftCtfType *type;
} Number;

typedef struct
{
  WeftCtfLayout *layout;
  GArray *operations;
  WeftCtfScope scope;
  GString *path; /* a digit for the scope, and a dot before each name */
  guint depth;
  guint n_conditions; /* the arrays and variants around the field */
} Compiler;

/* CTF 1.8 knows these fields by their names. CTF 2 has no role for the CPU. */
static const struct
{
  WeftCtfScope scope;
  WeftCtfRole role;
  const char *name;
} named_roles[] = {
  { WEFT_CTF_PACKET_HEADER, WEFT_CTF_ROLE_MAGIC, "magic" },
  { WEFT_CTF_PACKET_HEADER, WEFT_CTF_ROLE_STREAM_CLASS, "stream_id" },
  { WEFT_CTF_PACKET_HEADER, WEFT_CTF_ROLE_STREAM, "stream_instance_id" },
  { WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_TIME, "timestamp_begin" },
  { WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_END_TIME, "timestamp_end" },
  { WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_CONTENT_SIZE, "content_size" },
  { WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_PACKET_SIZE, "packet_size" },
  { WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_DISCARDED, "events_discarded" },
  { WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_SEQUENCE, "packet_seq_num" },
  { WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_CPU, "cpu_id" },
  { WEFT_CTF_EVENT_HEADER, WEFT_CTF_ROLE_EVENT_CLASS, "id" },
  { WEFT_CTF_EVENT_HEADER, WEFT_CTF_ROLE_TIME, "timestamp" },
};

static gboolean compile_type (Compiler *self, const WeftCtfType *type, GError **error);

void
weft_ctf_layout_clear (WeftCtfLayout *self)
{
  g_clear_pointer (&self->numbers, g_hash_table_unref);
}

static WeftCtfOperation *
operation_at (const Compiler *self, guint index)
{
  return &g_array_index (self->operations, WeftCtfOperation, index);
}

/* Gives its index. */
static guint
emit (Compiler *self, WeftCtfOperation operation)
{
  operation.scope = self->scope;
  g_array_append_val (self->operations, operation);
  (*self->layout->n_operations)++;
  return self->operations->len - 1;
}

static gboolean
has_room (const Compiler *self, GError **error)
{
  if (self->operations->len > WEFT_CTF_MAX_OPERATIONS)
    return weft_fail (error, WEFT_ERROR_LIMIT, _ ("an event has more than %d fields"),
                      WEFT_CTF_MAX_OPERATIONS);
  if (*self->layout->n_operations > WEFT_CTF_MAX_ALL_OPERATIONS)
    return weft_fail (error, WEFT_ERROR_LIMIT, _ ("its events have more than %d fields in all"),
                      WEFT_CTF_MAX_ALL_OPERATIONS);
  return self->path->len <= LONGEST_PATH
         || weft_fail (error, WEFT_ERROR_LIMIT, _ ("a field’s name is longer than %d bytes"),
                       LONGEST_PATH);
}

static const Number *
look_up (const Compiler *self, WeftText prefix, const char *path)
{
  g_autofree char *key = g_strdup_printf ("%.*s.%s", (int) prefix.length, prefix.data, path);
  const Number *number = NULL;

  for (const WeftCtfLayout *layout = self->layout; layout != NULL && number == NULL;
       layout = layout->parent)
    if (layout->numbers != NULL)
      number = g_hash_table_lookup (layout->numbers, key);
  return number;
}

static const Number *
look_up_in_scope (const Compiler *self, WeftCtfScope scope, const char *path)
{
  return look_up (self, (WeftText){ &(char){ (char) ('0' + scope) }, 1 }, path);
}

/* A relative path is tried in each structure around the field, and then in the earlier scopes. */
static const Number *
find_number (const Compiler *self, const WeftCtfLocation *location, GError **error)
{
  const char *path = location->path != NULL ? location->path : "";
  WeftText prefix = weft_text_of_string (self->path);
  const Number *number = NULL;
  guint n_left = 0;

  if (location->is_absolute)
    number = look_up_in_scope (self, location->scope, path);
  else
    {
      while (number == NULL && prefix.length-- > 1)
        if (prefix.data[prefix.length] == '.' && n_left++ >= location->n_parents)
          number = look_up (self, prefix, path);
      for (guint scope = self->scope; number == NULL && scope-- > 0;)
        number = look_up_in_scope (self, scope, path);
    }
  if (number == NULL)
    weft_fail (error, WEFT_ERROR_DAMAGED, _ ("a length or a selector is in no earlier field"));
  return number;
}

/* A nested field is called "outer_inner". */
static WeftCtfOperation
describe (Compiler *self, WeftCtfCode code, const WeftCtfType *type)
{
  WeftCtfMetadata *metadata = self->layout->metadata;
  char *name = g_string_chunk_insert (metadata->texts, self->path->str + MIN (self->path->len, 2));

  return (WeftCtfOperation){
    code,
    .bits = (guint8) type->bits,
    .is_signed = type->is_signed != 0,
    .is_big_endian = type->byte_order == WEFT_CTF_TRACE_ORDER
                         ? metadata->is_big_endian != 0
                         : type->byte_order == WEFT_CTF_BIG_ENDIAN,
    .is_reversed = type->is_reversed != 0,
    .is_plain = self->n_conditions == 0,
    .padding = type->alignment - 1,
    .source = WEFT_CTF_NO_SLOT,
    .low = type->length,
    .type = type,
    .name = g_strdelimit (name, ".", '_'),
  };
}

static WeftCtfRole
find_role (const Compiler *self, const WeftCtfType *type)
{
  const char *dot = strrchr (self->path->str, '.');
  gboolean goes_by_names = self->layout->metadata->version == 1;

  for (gsize i = 0; dot != NULL && i < G_N_ELEMENTS (named_roles); i++)
    if (named_roles[i].scope == self->scope && g_str_equal (named_roles[i].name, dot + 1)
        && (goes_by_names || named_roles[i].role == WEFT_CTF_ROLE_CPU))
      return named_roles[i].role;
  if (self->scope == WEFT_CTF_EVENT_HEADER && type->clock != NULL)
    return WEFT_CTF_ROLE_TIME;
  return self->scope <= WEFT_CTF_EVENT_HEADER ? type->role : WEFT_CTF_ROLE_NONE;
}

/* Numbers of one name in a variant's options share a slot, so that a location finds any of them. */
static gboolean
compile_number (Compiler *self, const WeftCtfType *type, GError **error)
{
  WeftCtfOperation operation = describe (
      self, type->kind == WEFT_CTF_VARINT ? WEFT_CTF_READ_VARINT : WEFT_CTF_READ_NUMBER, type);
  WeftCtfLayout *layout = self->layout;
  const Number *same = g_hash_table_lookup (layout->numbers, self->path->str);

  if (type->bits > 64)
    return weft_fail (error, WEFT_ERROR_DAMAGED, _ ("a number has more than 64 bits"));
  operation.slot = same != NULL ? same->slot : layout->n_slots++;
  operation.role = find_role (self, type);
  if (operation.role == WEFT_CTF_ROLE_TIME && type->clock != NULL)
    layout->clock = type->clock;
  g_hash_table_insert (layout->numbers, g_strdup (self->path->str),
                       g_memdup2 (&(Number){ operation.slot, type }, sizeof (Number)));
  emit (self, operation);
  return TRUE;
}

/* A string, a blob or the start of an array. */
static gboolean
compile_sized (Compiler *self, WeftCtfCode code, const WeftCtfType *type, GError **error)
{
  WeftCtfOperation operation = describe (self, code, type);
  const Number *length;

  if (type->location.path != NULL)
    {
      if ((length = find_number (self, &type->location, error)) == NULL)
        return FALSE;
      operation.source = length->slot;
    }
  operation.slot = self->layout->n_slots++;
  emit (self, operation);
  return TRUE;
}

static gboolean
compile_conditional (Compiler *self, const WeftCtfType *type, GError **error)
{
  gboolean is_compiled;

  self->n_conditions++;
  is_compiled = compile_type (self, type, error);
  self->n_conditions--;
  return is_compiled;
}

static gboolean
compile_array (Compiler *self, const WeftCtfType *type, GError **error)
{
  guint loop = self->operations->len;

  if (!compile_sized (self, WEFT_CTF_LOOP, type, error)
      || !compile_conditional (self, type->element, error))
    return FALSE;
  emit (self, (WeftCtfOperation){ WEFT_CTF_REPEAT, .target = loop + 1 });
  operation_at (self, loop)->target = self->operations->len;
  return TRUE;
}

static gboolean
compile_struct (Compiler *self, const WeftCtfType *type, GError **error)
{
  gsize length = self->path->len;

  emit (self, (WeftCtfOperation){ WEFT_CTF_ALIGN, .padding = type->alignment - 1 });
  for (guint i = 0; i < type->members->len; i++)
    {
      const WeftCtfMember *member = &g_array_index (type->members, WeftCtfMember, i);

      g_string_append (g_string_append_c (self->path, '.'), member->name);
      if (!compile_type (self, member->type, error))
        return FALSE;
      g_string_truncate (self->path, length);
    }
  return TRUE;
}

/* The index of the option that a label of TSDL selects, or the number of options. */
static guint
find_option (const WeftCtfType *variant, const char *label)
{
  for (guint i = 0; i < variant->members->len; i++)
    {
      const char *name = g_array_index (variant->members, WeftCtfMember, i).name;

      if (g_str_equal (label, name) || (label[0] == '_' && g_str_equal (label + 1, name)))
        return i;
    }
  return variant->members->len;
}

/* A case for each range, then what happens if none holds, and each option with a jump to the end.
 * Until an option is compiled, its cases hold its index as their target. */
static gboolean
compile_variant (Compiler *self, const WeftCtfType *type, GError **error)
{
  const Number *selector = find_number (self, &type->location, error);
  guint first_case = self->operations->len, no_match, n_options = type->members->len;
  g_autofree guint *starts = NULL;
  const GArray *ranges;

  if (selector == NULL)
    return FALSE;
  ranges = type->ranges != NULL ? type->ranges : selector->type->ranges;
  for (guint i = 0; ranges != NULL && i < ranges->len && i <= WEFT_CTF_MAX_OPERATIONS; i++)
    {
      const WeftCtfRange *range = &g_array_index (ranges, WeftCtfRange, i);

      emit (self,
            (WeftCtfOperation){ WEFT_CTF_CASE, .source = selector->slot,
                                .target = type->ranges != NULL ? range->option
                                                               : find_option (type, range->label),
                                .low = range->low, .high = range->high });
    }
  no_match = emit (
      self, (WeftCtfOperation){ type->kind == WEFT_CTF_OPTIONAL ? WEFT_CTF_JUMP : WEFT_CTF_FAIL });

  starts = g_new (guint, n_options + 1);
  for (guint i = 0; i < n_options; i++)
    {
      starts[i] = self->operations->len;
      if (!compile_conditional (self, g_array_index (type->members, WeftCtfMember, i).type, error))
        return FALSE;
      emit (self, (WeftCtfOperation){ WEFT_CTF_JUMP });
    }
  for (guint i = 0; i < n_options; i++)
    operation_at (self, starts[i] - 1)->target = self->operations->len;
  operation_at (self, self->operations->len - 1)->target = self->operations->len;
  starts[n_options] = no_match;
  for (guint i = first_case; i < no_match; i++)
    operation_at (self, i)->target = starts[operation_at (self, i)->target];
  return TRUE;
}

static gboolean
compile_kind (Compiler *self, const WeftCtfType *type, GError **error)
{
  switch (type->kind)
    {
    case WEFT_CTF_STRING:
      return compile_sized (self, WEFT_CTF_READ_STRING, type, error);
    case WEFT_CTF_SIZED_STRING:
    case WEFT_CTF_BLOB:
      return compile_sized (self, WEFT_CTF_READ_BYTES, type, error);
    case WEFT_CTF_STRUCT:
      return compile_struct (self, type, error);
    case WEFT_CTF_ARRAY:
      return compile_array (self, type, error);
    case WEFT_CTF_VARIANT:
    case WEFT_CTF_OPTIONAL:
      return compile_variant (self, type, error);
    default:
      return compile_number (self, type, error);
    }
}

static gboolean
compile_type (Compiler *self, const WeftCtfType *type, GError **error)
{
  gboolean is_compiled = weft_ctf_check_depth (self->depth++, error) && has_room (self, error)
                         && compile_kind (self, type, error) && has_room (self, error);

  self->depth--;
  return is_compiled;
}

WeftCtfOperation *
weft_ctf_compile (WeftCtfLayout *layout, const WeftCtfType *const *scopes, WeftCtfScope first,
                  WeftCtfScope last, GError **error)
{
  g_autoptr (GString) path = g_string_new (NULL);
  Compiler self = { layout,
                    weft_ctf_metadata_add_array (layout->metadata, sizeof (WeftCtfOperation)),
                    first, path };

  if (layout->numbers == NULL)
    layout->numbers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  for (; self.scope <= last; self.scope++)
    {
      g_string_printf (path, "%u", self.scope);
      if (scopes[self.scope] != NULL && !compile_type (&self, scopes[self.scope], error))
        return NULL;
    }
  emit (&self, (WeftCtfOperation){ WEFT_CTF_END });
  return has_room (&self, error) ? operation_at (&self, 0) : NULL;
}

const WeftCtfOperation *
weft_ctf_program_find_role (const WeftCtfOperation *program, WeftCtfRole role)
{
  for (; program->code != WEFT_CTF_END; program++)
    if (program->role == role)
      return program;
  return NULL;
}
