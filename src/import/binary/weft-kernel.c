/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-kernel.h"

#include "base/weft-error.h"
#include "base/weft-number.h"
#include "import/binary/weft-prev-state.h"
#include "import/input/weft-byte-source.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <pthread.h>

#define MAX_HEADER_SIZE 256

typedef struct
{
  guint64 address;
  char *name;
} Symbol;

typedef struct
{
  guint64 address; /* first, as in a Symbol */
  guint64 present; /* 0 if the module is not loaded now */
} Relocation;

void
weft_kernel_init (WeftKernel *self)
{
  *self = (WeftKernel){
    .format_texts = g_hash_table_new_full (NULL, NULL, NULL, g_free),
    .strings = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free),
    .comms = g_hash_table_new_full (NULL, NULL, NULL, g_free),
    .tgids = g_hash_table_new (NULL, NULL),
  };
}

void
weft_kernel_clear (WeftKernel *self)
{
  g_hash_table_unref (self->format_texts);
  g_hash_table_unref (self->strings);
  g_hash_table_unref (self->comms);
  g_hash_table_unref (self->tgids);
  g_clear_pointer (&self->symbol_text, g_bytes_unref);
  if (self->symbols != NULL)
    g_array_unref (self->symbols);
}

gboolean
weft_kernel_set_header_page (WeftKernel *self, WeftText text, GError **error)
{
  g_autoptr (WeftEventFormat) header = weft_event_format_parse (text, 0);
  const WeftKernelField *timestamp = weft_event_format_find (header, weft_text_of ("timestamp"));
  const WeftKernelField *commit = weft_event_format_find (header, weft_text_of ("commit"));
  const WeftKernelField *data = weft_event_format_find (header, weft_text_of ("data"));

  if (timestamp == NULL || commit == NULL || data == NULL || timestamp->size != 8
      || (commit->size != 4 && commit->size != 8) || data->offset > MAX_HEADER_SIZE
      || timestamp->offset + timestamp->size > data->offset
      || commit->offset + commit->size > data->offset)
    return weft_fail (error, WEFT_ERROR_UNUSABLE,
                      _ ("The description of the pages, “header_page”, is damaged"));

  self->long_size = commit->size;
  self->timestamp_offset = timestamp->offset;
  self->commit_offset = commit->offset;
  self->data_offset = data->offset;
  self->page_size = data->offset + data->size;
  return TRUE;
}

void
weft_kernel_add_format (WeftKernel *self, WeftText text)
{
  gint64 id = weft_text_number_after (text, "\nID:");

  if (id >= 0 && id <= G_MAXUINT16)
    g_hash_table_insert (self->format_texts, GINT_TO_POINTER (id),
                         g_strndup (text.data, text.length));
}

WeftEventFormat *
weft_kernel_parse_format (const WeftKernel *self, guint id)
{
  const char *text = g_hash_table_lookup (self->format_texts, GUINT_TO_POINTER (id));

  return text != NULL ? weft_event_format_parse (weft_text_of (text), self->long_size) : NULL;
}

WeftEventFormat *
weft_kernel_parse_any_format (const WeftKernel *self)
{
  GHashTableIter iter;
  gpointer id;

  g_hash_table_iter_init (&iter, self->format_texts);
  while (g_hash_table_iter_next (&iter, &id, NULL))
    {
      g_autoptr (WeftEventFormat) format = weft_kernel_parse_format (self, GPOINTER_TO_UINT (id));
      const WeftKernelField *type = weft_event_format_find (format, weft_text_of ("common_type"));

      if (type != NULL && type->type == WEFT_KERNEL_INTEGER)
        return g_steal_pointer (&format);
    }
  return NULL;
}

/* The kernel escapes only these, and leaves a backslash as it is. */
static char *
dup_unescaped (WeftText text)
{
  GString *plain = g_string_new_len (text.data, (gssize) text.length);

  g_string_replace (plain, "\\n", "\n", 0);
  g_string_replace (plain, "\\t", "\t", 0);
  g_string_replace (plain, "\\\"", "\"", 0);
  return g_string_free (plain, FALSE);
}

/* `0xffffffff82349b30 : "CPU_ON"` */
void
weft_kernel_add_printk_formats (WeftKernel *self, WeftText text)
{
  while (text.length > 0)
    {
      WeftText line = weft_text_trim (weft_text_split (&text, '\n'));
      gint64 address = weft_text_number_after (weft_text_split (&line, '"'), "");

      line.length -= weft_text_has_suffix (line, "\"");
      if (address != WEFT_UNKNOWN)
        g_hash_table_insert (self->strings, g_memdup2 (&address, sizeof address),
                             dup_unescaped (line));
    }
}

/* Where an address of the boot before lies now, or 0. */
static guint64
relocate_address (const WeftKernel *self, guint64 address)
{
  for (guint i = self->moves->len; i-- > 0;)
    {
      const Relocation *move = &g_array_index (self->moves, Relocation, i);

      if (move->address <= address)
        return move->present != 0 ? move->present + (address - move->address) : 0;
    }
  return 0;
}

const char *
weft_kernel_find_string (const WeftKernel *self, guint64 address)
{
  if (self->present != NULL)
    address = relocate_address (self, address);
  return g_hash_table_lookup (self->strings, &address);
}

/* "TID REST". 0 if the line does not start so. */
static int
take_tid (WeftText *line)
{
  gint64 tid = weft_text_to_number (weft_text_split (line, ' '));

  return tid > 0 && tid <= G_MAXINT32 ? (int) tid : 0;
}

void
weft_kernel_add_saved_cmdlines (WeftKernel *self, WeftText text)
{
  while (text.length > 0)
    {
      WeftText line = weft_text_split (&text, '\n');
      int tid = take_tid (&line);

      /* hitrace adds names from /proc, with the tab that precedes them there. */
      weft_text_take (&line, "\t");
      if (tid > 0 && !weft_text_is (line, "<...>"))
        g_hash_table_insert (self->comms, GINT_TO_POINTER (tid),
                             g_strndup (line.data, line.length));
    }
}

void
weft_kernel_add_saved_tgids (WeftKernel *self, WeftText text)
{
  while (text.length > 0)
    {
      WeftText line = weft_text_trim (weft_text_split (&text, '\n'));
      int tid = take_tid (&line), tgid = take_tid (&line);

      if (tid > 0 && tgid > 0)
        g_hash_table_insert (self->tgids, GINT_TO_POINTER (tid), GINT_TO_POINTER (tgid));
    }
}

void
weft_kernel_set_uname (WeftKernel *self, WeftText text)
{
  gint64 major, minor;

  weft_text_split (&text, ' ');
  weft_text_split (&text, ' ');
  major = weft_text_number_after (text, "");
  minor = weft_text_number_after (text, ".");
  if (major > 0 && major < 1000 && minor >= 0 && minor < 1000)
    self->version = (guint) WEFT_KERNEL_VERSION (major, minor);
}

void
weft_kernel_set_kallsyms (WeftKernel *self, GBytes *text)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (text != NULL);

  g_clear_pointer (&self->symbol_text, g_bytes_unref);
  self->symbol_text = g_bytes_ref (text);
}

static int
compare_symbols (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (*(const guint64 *) a, *(const guint64 *) b);
}

static void
clear_symbol (gpointer symbol)
{
  g_free (((Symbol *) symbol)->name);
}

/* "ffffffff81000000 T _stext", perhaps with a tab and a module. */
static GArray *
parse_symbols (GBytes *bytes)
{
  WeftText text = { bytes != NULL ? g_bytes_get_data (bytes, NULL) : NULL,
                    bytes != NULL ? g_bytes_get_size (bytes) : 0 };
  GArray *symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));

  g_array_set_clear_func (symbols, clear_symbol);
  while (text.length > 0)
    {
      WeftText line = weft_text_split (&text, '\n');
      WeftText address = weft_text_split (&line, ' '), type = weft_text_split (&line, ' '),
               name = weft_text_split (&line, '\t');
      gint64 number;

      /* Hidden addresses are all zero, absolute ones are not code, and "$x" marks code on Arm. */
      if (weft_scan_hex (address.data, weft_text_end (address), &number) != NULL && number != 0
          && name.length > 0 && name.data[0] != '$' && !weft_text_is (type, "A")
          && !weft_text_is (type, "a"))
        g_array_append_vals (symbols, &(Symbol){ (guint64) number, weft_text_dup_utf8 (name) }, 1);
    }
  g_array_sort (symbols, compare_symbols);
  return symbols;
}

static void
sort_symbols_once (WeftKernel *self)
{
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

  pthread_mutex_lock (&lock);
  if (self->symbols == NULL)
    self->symbols = parse_symbols (self->symbol_text);
  pthread_mutex_unlock (&lock);
}

const char *
weft_kernel_find_symbol (WeftKernel *self, guint64 address, guint64 *start)
{
  const Symbol *symbols;
  guint low = 0, high;

  if (self->present != NULL)
    {
      guint64 moved = relocate_address (self, address), found = 0;
      const char *name = weft_kernel_find_symbol (self->present, moved, &found);

      if (name != NULL && start != NULL)
        *start = address - (moved - found);
      return name;
    }

  if (self->symbols == NULL)
    sort_symbols_once (self);

  symbols = (const Symbol *) self->symbols->data;
  for (high = self->symbols->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (symbols[middle].address <= address)
        low = middle + 1;
      else
        high = middle;
    }
  if (low == 0)
    return NULL;

  /* Of several names for one address, the kernel prints the first. */
  while (low > 1 && symbols[low - 2].address == symbols[low - 1].address)
    low--;
  if (start != NULL)
    *start = symbols[low - 1].address;
  return symbols[low - 1].name;
}

void
weft_kernel_append_symbol (WeftKernel *self, guint64 address, GString *out)
{
  const char *name = weft_kernel_find_symbol (self, address, NULL);

  if (name != NULL)
    g_string_append (out, name);
  else
    g_string_append_printf (out, "0x%" PRIx64, address);
}

void
weft_kernel_append_symbol_at (WeftKernel *self, guint64 address, gboolean with_offset, GString *out)
{
  guint64 start;

  weft_kernel_append_symbol (self, address, out);
  if (with_offset && weft_kernel_find_symbol (self, address, &start) != NULL)
    g_string_append_printf (out, "+0x%" PRIx64, address - start);
}

/* The lowest address of each module's code by its name, and `_text` as that of "kernel". */
static GHashTable *
find_module_starts (const WeftKernel *self)
{
  GHashTable *starts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  WeftText text =
      self->symbol_text != NULL ? weft_text_of_bytes (self->symbol_text) : (WeftText){ 0 };

  while (text.length > 0)
    {
      WeftText line = weft_text_split (&text, '\n');
      WeftText digits = weft_text_split (&line, ' '), type = weft_text_split (&line, ' '),
               name = weft_text_split (&line, '\t');
      g_autofree char *module = NULL;
      const guint64 *known;
      gint64 address;

      if (weft_text_take (&line, "[") && (weft_text_is (type, "t") || weft_text_is (type, "T")))
        module = weft_text_dup_utf8 (weft_text_split (&line, ']'));
      else if (weft_text_is (name, "_text"))
        module = g_strdup ("kernel");
      if (module != NULL && weft_scan_hex (digits.data, weft_text_end (digits), &address) != NULL
          && ((known = g_hash_table_lookup (starts, module)) == NULL || *known > (guint64) address))
        g_hash_table_insert (starts, g_steal_pointer (&module),
                             g_memdup2 (&address, sizeof address));
    }
  return starts;
}

/* "ffffffff81200000\t[kernel]", and a line like it for each module. */
WeftKernel *
weft_kernel_new_for_last_boot (WeftKernel *self, WeftText info)
{
  g_autoptr (GHashTable) starts = NULL;
  WeftKernel *earlier;

  g_return_val_if_fail (self != NULL, NULL);

  starts = find_module_starts (self);
  earlier = g_memdup2 (self, sizeof *self);
  earlier->present = self;
  earlier->moves = g_array_new (FALSE, FALSE, sizeof (Relocation));
  while (info.length > 0)
    {
      WeftText line = weft_text_trim (weft_text_split (&info, '\n'));
      gint64 address;
      const char *after = weft_scan_hex (line.data, weft_text_end (line), &address);
      WeftText name = after != NULL
                          ? weft_text_trim (weft_text_between (after, weft_text_end (line)))
                          : (WeftText){ 0 };
      g_autofree char *module =
          name.length > 0 ? weft_text_dup_utf8 (
              weft_text_is (name, "[kernel]") ? weft_text_of ("kernel") : name)
                          : NULL;
      const guint64 *start = module != NULL ? g_hash_table_lookup (starts, module) : NULL;

      if (module != NULL)
        g_array_append_vals (earlier->moves,
                             &(Relocation){ (guint64) address, start != NULL ? *start : 0 }, 1);
    }
  g_array_sort (earlier->moves, compare_symbols);

  /* It says "# Current" if the buffer is from this boot. */
  if (earlier->moves->len == 0)
    g_array_append_vals (earlier->moves, &(Relocation){ 1, 1 }, 1);
  return earlier;
}

void
weft_kernel_free_last_boot (WeftKernel *self)
{
  g_array_unref (self->moves);
  g_free (self);
}
