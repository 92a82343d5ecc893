/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-stored-files.h"

#include "import/binary/weft-bytes.h"
#include "import/input/weft-byte-source.h"
#include "import/perfetto/weft-proto.h"

#define MAX_FILES (1 << 18)
#define NO_OFFSET G_MAXUINT64

/* simpleperf's. hiperf has the same first two, and has renumbered its others. */
enum
{
  KIND_KERNEL,
  KIND_KERNEL_MODULE,
  KIND_ELF,
  KIND_DEX,
};

/* The fields of simpleperf's FileFeature. */
enum
{
  FILE_PATH = 1,
  FILE_KIND,
  FILE_MIN_ADDRESS,
  FILE_SYMBOL,
  FILE_ELF = 6,
  FILE_KERNEL_MODULE,
  N_FILE_FIELDS,
};

struct _WeftStoredFiles
{
  GHashTable *files; /* by path */
};

static void
file_free (gpointer data)
{
  WeftStoredFile *file = data;

  weft_symbol_table_free (file->symbols);
  g_free (file);
}

WeftStoredFiles *
weft_stored_files_new (void)
{
  WeftStoredFiles *self = g_new (WeftStoredFiles, 1);

  self->files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, file_free);
  return self;
}

void
weft_stored_files_free (WeftStoredFiles *self)
{
  g_hash_table_unref (self->files);
  g_free (self);
}

const WeftStoredFile *
weft_stored_files_get (const WeftStoredFiles *self, const char *path)
{
  return g_hash_table_lookup (self->files, path);
}

/* Takes the symbols. */
static gboolean
add_file (WeftStoredFiles *self, WeftText path, WeftStoredFile file)
{
  if (path.length == 0 || g_hash_table_size (self->files) >= MAX_FILES)
    {
      weft_symbol_table_free (file.symbols);
      return FALSE;
    }
  g_hash_table_insert (self->files, g_strndup (path.data, path.length),
                       g_memdup2 (&file, sizeof file));
  return TRUE;
}

/* The kernel's have no size in hiperf, but then all that were hit are there. Any other that has
 * none would claim the code that was stripped. */
static gboolean
add_symbol (WeftSymbolTable *symbols, guint64 kind, guint64 address, guint64 size, WeftText name)
{
  /* Android's linker has this before each of its names. */
  weft_text_take (&name, "__dl_");
  return weft_symbol_table_add (
      symbols, (WeftSymbol){ address, MAX (size, kind > KIND_KERNEL_MODULE), name, 1 });
}

static WeftStoredFile
make_simpleperf_file (WeftSymbolTable *symbols, guint64 kind, guint64 min_address, guint64 offset)
{
  if (kind == KIND_ELF && offset != NO_OFFSET)
    return (WeftStoredFile){ symbols, WEFT_FROM_FILE_START, min_address - offset };
  if (kind == KIND_ELF)
    return (WeftStoredFile){ symbols, WEFT_FROM_MAP_START, min_address };
  if (kind == KIND_KERNEL_MODULE && offset != NO_OFFSET)
    return (WeftStoredFile){ symbols, WEFT_FROM_MAP_START, min_address - offset };
  return (WeftStoredFile){ symbols, kind == KIND_DEX ? WEFT_FROM_FILE_START : WEFT_FROM_ZERO };
}

/* After a 32-bit length. If the bytes end first, it is all that is left. */
static WeftText
take_entry (WeftBytes *bytes, gboolean *is_whole)
{
  guint64 size = weft_bytes_take_number (bytes, 4);

  *is_whole &= !bytes->overrun && size <= bytes->rest.length;
  return weft_bytes_take (bytes, MIN (size, bytes->rest.length));
}

static WeftText
take_terminated (WeftBytes *bytes)
{
  const char *end = memchr (bytes->rest.data, '\0', bytes->rest.length);

  bytes->overrun |= end == NULL;
  return weft_bytes_take_string (bytes);
}

static WeftText
take_counted (WeftBytes *bytes)
{
  WeftText text = weft_bytes_take (bytes, weft_bytes_take_number (bytes, 4));

  return weft_text_split (&text, '\0');
}

static WeftSymbolTable *
take_symbols (WeftBytes *bytes, GBytes *owner, guint64 kind,
              WeftText (*take_name) (WeftBytes *bytes))
{
  WeftSymbolTable *symbols = weft_symbol_table_new (owner);

  for (guint64 n = weft_bytes_take_number (bytes, 4); n > 0 && !bytes->overrun; n--)
    {
      guint64 address = weft_bytes_take_number (bytes, 8);
      guint64 size = weft_bytes_take_number (bytes, 4);
      WeftText name = take_name (bytes);

      bytes->overrun = bytes->overrun || !add_symbol (symbols, kind, address, size, name);
    }
  return symbols;
}

gboolean
weft_stored_files_add_simpleperf (WeftStoredFiles *self, GBytes *bytes)
{
  gboolean is_whole = TRUE;

  for (WeftBytes all = { weft_text_of_bytes (bytes) }; is_whole && all.rest.length > 0;)
    {
      WeftBytes entry = { take_entry (&all, &is_whole) };
      WeftText path = take_terminated (&entry);
      guint64 kind = weft_bytes_take_number (&entry, 4);
      guint64 min_address = weft_bytes_take_number (&entry, 8);
      WeftSymbolTable *symbols = take_symbols (&entry, bytes, kind, take_terminated);
      guint64 offset = entry.rest.length >= 8 ? weft_bytes_take_number (&entry, 8) : NO_OFFSET;

      is_whole &= !entry.overrun;
      /* Their offset comes last, and without it they would get wrong names. */
      if (!is_whole && (kind == KIND_ELF || kind == KIND_KERNEL_MODULE))
        weft_symbol_table_free (symbols);
      else
        is_whole &=
            add_file (self, path, make_simpleperf_file (symbols, kind, min_address, offset));
    }
  return is_whole;
}

static gboolean
add_proto_file (WeftStoredFiles *self, WeftText message, GBytes *owner)
{
  g_autoptr (WeftSymbolTable) symbols = weft_symbol_table_new (owner);
  WeftProtoField fields[N_FILE_FIELDS], parts[4], field;
  WeftText extra;

  if (!weft_proto_index (message, fields, N_FILE_FIELDS))
    return FALSE;
  while (weft_proto_take (&message, &field))
    if (field.number == FILE_SYMBOL
        && (!weft_proto_index (field.bytes, parts, G_N_ELEMENTS (parts))
            || !add_symbol (symbols, fields[FILE_KIND].value, parts[1].value, parts[2].value,
                            parts[3].bytes)))
      return FALSE;

  extra = fields[fields[FILE_KIND].value == KIND_ELF ? FILE_ELF : FILE_KERNEL_MODULE].bytes;
  return weft_proto_index (extra, parts, G_N_ELEMENTS (parts))
         && add_file (self, fields[FILE_PATH].bytes,
                      make_simpleperf_file (g_steal_pointer (&symbols), fields[FILE_KIND].value,
                                            fields[FILE_MIN_ADDRESS].value, parts[1].value));
}

gboolean
weft_stored_files_add_simpleperf_proto (WeftStoredFiles *self, GBytes *bytes)
{
  gboolean is_whole = TRUE;

  for (WeftBytes all = { weft_text_of_bytes (bytes) }; is_whole && all.rest.length > 0;)
    {
      WeftText message = take_entry (&all, &is_whole);

      is_whole = is_whole && add_proto_file (self, message, bytes);
    }
  return is_whole;
}

gboolean
weft_stored_files_add_hiperf (WeftStoredFiles *self, GBytes *bytes)
{
  WeftBytes all = { weft_text_of_bytes (bytes) };

  for (guint64 n = weft_bytes_take_number (&all, 4); n > 0 && !all.overrun; n--)
    {
      WeftText path = take_counted (&all);
      guint64 kind = weft_bytes_take_number (&all, 4);
      guint64 code_address = weft_bytes_take_number (&all, 8);
      guint64 code_offset = weft_bytes_take_number (&all, 8);
      WeftStoredFile file = { 0 };

      take_counted (&all); /* the build id */
      file.symbols = take_symbols (&all, bytes, kind, take_counted);
      if (kind == KIND_KERNEL_MODULE)
        file.origin = WEFT_FROM_MAP_START;
      else if (kind != KIND_KERNEL && code_address != NO_OFFSET)
        file = (WeftStoredFile){ file.symbols, WEFT_FROM_FILE_START, code_address - code_offset };
      /* An entry with no path is of no use, but is no damage. */
      if (!add_file (self, path, file) && path.length > 0)
        return FALSE;
    }
  return !all.overrun;
}
