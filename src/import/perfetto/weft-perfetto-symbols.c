/* SPDX-License-Identifier: MIT */

/* The names of frames. `traceconv symbolize` and `traceconv deobfuscate` append theirs to a trace.
 */

#include "base/weft-symbol.h"
#include "import/perfetto/weft-perfetto-profile.h"

#define MAX_INLINED 256
#define MAX_NAMESAKES 64
#define LONGEST_BUILD_ID 256

typedef struct
{
  guint64 id;
  GPtrArray *names; /* innermost first */
} Symbol;

typedef struct
{
  const char *package, *name;
} Method;

static void
symbol_free (gpointer data)
{
  g_ptr_array_unref (((Symbol *) data)->names);
  g_free (data);
}

WeftPerfettoProfile *
weft_perfetto_profile_new (const WeftSymbolOptions *options, GCancellable *cancellable)
{
  WeftPerfettoProfile *self = g_new0 (WeftPerfettoProfile, 1);

  self->symbolizer = weft_symbolizer_new (options, cancellable);
  self->symbols = g_hash_table_new_full (weft_id_hash, g_int64_equal, symbol_free, NULL);
  self->methods =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_array_unref);
  return self;
}

void
weft_perfetto_profile_free (WeftPerfettoProfile *self)
{
  weft_symbolizer_free (self->symbolizer);
  g_hash_table_unref (self->symbols);
  g_hash_table_unref (self->methods);
  g_clear_pointer (&self->event_stacks, g_hash_table_unref);
  g_free (self);
}

guint64
weft_identify_module (WeftText path, WeftText build_id)
{
  build_id.length = MIN (build_id.length, LONGEST_BUILD_ID);
  return build_id.length > 0 ? weft_id_add_text (1, build_id) : weft_id_add_text (2, path);
}

static WeftText
shorten (WeftText name)
{
  return (WeftText){ name.data != NULL ? name.data : "", MIN (name.length, WEFT_LONGEST_FUNCTION) };
}

static void
take_address (WeftPerfettoReader *self, guint64 module, WeftText message)
{
  WeftProtoField field, line[PB_LINE_FUNCTION + 1];
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  guint64 address = 0;

  while (weft_proto_take (&message, &field))
    if (field.number == PB_ADDRESS_VALUE)
      address = field.value;
    else if (field.number == PB_ADDRESS_LINE && names->len < MAX_INLINED
             && weft_proto_index (field.bytes, line, G_N_ELEMENTS (line))
             && line[PB_LINE_FUNCTION].bytes.length > 0)
      g_ptr_array_add (
          names, (gpointer) weft_perfetto_keep (self, shorten (line[PB_LINE_FUNCTION].bytes)));

  weft_perfetto_report_rest (self, message);
  if (names->len > 0)
    g_hash_table_add (self->profile->symbols, g_memdup2 (&(Symbol){ weft_id_add (module, address),
                                                                    g_steal_pointer (&names) },
                                                         sizeof (Symbol)));
}

void
weft_perfetto_take_module_symbols (WeftPerfettoReader *self, WeftText message)
{
  WeftProtoField field, fields[PB_MODULE_BUILD_ID + 1];
  guint64 module;

  weft_proto_index (message, fields, G_N_ELEMENTS (fields));
  module = weft_identify_module (shorten (fields[PB_MODULE_PATH].bytes),
                                 fields[PB_MODULE_BUILD_ID].bytes);
  while (weft_staging_has_room (&self->staging) && weft_proto_take (&message, &field))
    if (field.number == PB_MODULE_ADDRESS)
      take_address (self, module, field.bytes);
  weft_perfetto_report_rest (self, message);
}

/* `class` may have no text. */
static const char *
qualify (WeftPerfettoReader *self, WeftText class, WeftText method)
{
  GString *name = g_string_truncate (self->buffer, 0);

  if (class.length > 0)
    g_string_append_c (g_string_append_len (name, class.data, (gssize) shorten (class).length),
                       '.');
  g_string_append_len (name, method.data, (gssize) shorten (method).length);
  return weft_perfetto_keep (self, weft_text_of_string (name));
}

static void
take_class (WeftPerfettoReader *self, const char *package, WeftText message)
{
  WeftProtoField field, class[PB_NAME_CLEAR + 1], member[PB_NAME_CLEAR + 1];

  weft_proto_index (message, class, G_N_ELEMENTS (class));
  while (weft_staging_has_room (&self->staging) && weft_proto_take (&message, &field))
    if (field.number == PB_CLASS_METHOD
        && weft_proto_index (field.bytes, member, G_N_ELEMENTS (member))
        && member[PB_NAME_CLEAR].bytes.length > 0)
      {
        const char *key =
            qualify (self, class[PB_NAME_OBFUSCATED].bytes, member[PB_NAME_OBFUSCATED].bytes);
        GArray *namesakes = g_hash_table_lookup (self->profile->methods, key);
        WeftText name = member[PB_NAME_CLEAR].bytes;
        /* One that was moved from another class has that in its name. */
        Method method = { package,
                          qualify (self,
                                   weft_text_find (name, ".") != NULL ? (WeftText){ 0 }
                                                                      : class[PB_NAME_CLEAR].bytes,
                                   name) };

        if (namesakes == NULL)
          g_hash_table_insert (self->profile->methods, (gpointer) key,
                               namesakes = g_array_new (FALSE, FALSE, sizeof (Method)));
        if (namesakes->len < MAX_NAMESAKES)
          g_array_append_val (namesakes, method);
      }
}

void
weft_perfetto_take_deobfuscation (WeftPerfettoReader *self, WeftText message)
{
  WeftProtoField field, fields[PB_DEOBFUSCATION_PACKAGE + 1];
  g_autofree char *name = NULL, *folder = NULL;
  const char *package;

  /* An app lies in a folder such as "/data/app/~~x/org.example-y", and is known by that. */
  weft_proto_index (message, fields, G_N_ELEMENTS (fields));
  name = weft_text_dup_utf8 (shorten (fields[PB_DEOBFUSCATION_PACKAGE].bytes));
  folder = g_strconcat ("/", name, "-", NULL);
  package = weft_perfetto_keep (self, weft_text_of (folder));

  while (weft_staging_has_room (&self->staging) && weft_proto_take (&message, &field))
    if (field.number == PB_DEOBFUSCATION_CLASS)
      take_class (self, package, field.bytes);
  weft_perfetto_report_rest (self, message);
}

/* NULL if no map has it. Compiled code and the system's apps do not name their package. */
static const char *
deobfuscate (const WeftPerfettoProfile *self, const char *name, const char *path)
{
  const GArray *namesakes = g_hash_table_lookup (self->methods, name);

  for (guint i = 0; namesakes != NULL && i < namesakes->len; i++)
    if (strstr (path, g_array_index (namesakes, Method, i).package) != NULL
        || (namesakes->len == 1 && !g_str_has_prefix (path, "/data/app/")))
      return g_array_index (namesakes, Method, i).name;
  return NULL;
}

static void
add_named (GString *list, WeftStackKind kind, const char *symbol, const char *path)
{
  g_autofree char *name = weft_dup_bare_symbol (weft_text_of (symbol));

  weft_frame_list_add (list, kind, weft_text_of (name), weft_text_of (path));
}

void
weft_perfetto_name_frame (WeftPerfettoProfile *self, const WeftPerfettoFrame *frame, GString *list)
{
  const WeftPerfettoMapping *mapping = frame->mapping;
  WeftStackKind kind = frame->is_kernel ? WEFT_STACK_KERNEL : WEFT_STACK_USER;
  const char *path = mapping != NULL ? mapping->path : "";
  guint64 id = mapping != NULL ? weft_id_add (mapping->id, frame->address) : 0;
  const Symbol *symbol = g_hash_table_lookup (self->symbols, &id);
  const char *method = frame->name != NULL ? deobfuscate (self, frame->name, path) : NULL;

  if (symbol != NULL)
    for (guint i = 0; i < symbol->names->len; i++)
      add_named (list, kind, symbol->names->pdata[i], path);
  else if (frame->name != NULL)
    add_named (list, kind, method != NULL ? method : frame->name, path);
  else if (*path != '\0' && !frame->is_kernel)
    weft_symbolizer_add_frame (self->symbolizer, list, weft_text_of (path), mapping->build_id,
                               frame->address - MIN (mapping->load_bias, frame->address));
  else if (frame->address != 0)
    weft_frame_list_add_address (list, kind, frame->address, weft_text_of (path));
  else
    add_named (list, kind, "[unknown]", path);
}
