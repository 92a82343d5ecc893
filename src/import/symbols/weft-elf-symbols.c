/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-elf-symbols.h"

#define ARM64_PLT_HEADER 32
#define PLT_ENTRY 16

typedef struct
{
  gboolean is_code;
  guint64 base; /* to add to a symbol's value */
} Section;

typedef struct
{
  const WeftElfFile *file;
  Elf_Data *data;
  gsize strings;
} Symbols;

static Symbols
open_symbols (const WeftElfFile *file, Elf_Scn *section)
{
  GElf_Shdr header;

  if (gelf_getshdr (section, &header) == NULL)
    return (Symbols){ file };
  return (Symbols){ file, elf_getdata (section, NULL), header.sh_link };
}

/* NULL past the last. */
static const char *
get_symbol (const Symbols *self, gsize index, GElf_Sym *symbol)
{
  const char *name;

  if (index > G_MAXINT || gelf_getsym (self->data, (int) index, symbol) == NULL)
    return NULL;
  name = elf_strptr (self->file->elf, self->strings, symbol->st_name);
  return name != NULL ? name : "";
}

/* Of Section, by index. The kernel lays out a module's code in order, but for what it frees after
 * the start, and up to a PLT, whose size it decides itself. */
static GArray *
list_sections (WeftSymbolTable *table, const WeftElfFile *file)
{
  GArray *sections = g_array_new (FALSE, TRUE, sizeof (Section));
  gboolean is_module = file->header.e_type == ET_REL;
  guint64 end = 0;
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (file->elf, section)) != NULL;)
    {
      const char *name;
      guint64 alignment, start;

      if (gelf_getshdr (section, &header) == NULL || (header.sh_flags & SHF_EXECINSTR) == 0)
        continue;
      name = weft_elf_file_get_section_name (file, &header);
      if (is_module && g_str_equal (name, ".plt"))
        break;
      if (is_module && g_str_has_prefix (name, ".init"))
        continue;

      alignment = MAX (header.sh_addralign, 1);
      start = is_module ? (end + alignment - 1) / alignment * alignment : header.sh_addr;
      end = start + header.sh_size;
      g_array_set_size (sections, (guint) elf_ndxscn (section) + 1);
      g_array_index (sections, Section, sections->len - 1) =
          (Section){ TRUE, is_module ? start : 0 };
      weft_symbol_table_add (table, (WeftSymbol){ end });
    }
  return sections;
}

/* Among aliases this picks the one that perf does, so that the two agree. */
static guint32
rank_symbol (const GElf_Sym *symbol, WeftText name)
{
  guint binding = GELF_ST_BIND (symbol->st_info);
  guint32 n_underscores = (guint32) MIN (strspn (name.data, "_"), 7);

  return (guint32) (symbol->st_size != 0) << 21 | (guint32) (binding != STB_WEAK) << 20
         | (guint32) (binding == STB_GLOBAL) << 19 | (7 - n_underscores) << 16
         | (guint32) MIN (name.length, G_MAXUINT16);
}

static gboolean
is_function (const GElf_Sym *symbol, const char *name)
{
  guint type = GELF_ST_TYPE (symbol->st_info);

  /* Assembly code has labels of no type. Those such as "$x" and ".L1" name nothing. */
  return type == STT_FUNC || type == STT_GNU_IFUNC
         || (type == STT_NOTYPE && *name != '$' && *name != '.');
}

void
weft_add_elf_symbols (WeftSymbolTable *table, const WeftElfFile *file)
{
  g_autoptr (GArray) sections = list_sections (table, file);
  gboolean is_complete = weft_elf_file_has_symbols (file);
  GElf_Shdr header;
  Symbols symbols = open_symbols (
      file, weft_elf_file_find_section (file, is_complete ? ".symtab" : ".dynsym", &header));
  guint64 thumb_bit = file->header.e_machine == EM_ARM;
  const char *name;
  GElf_Sym symbol;

  for (gsize i = 0; (name = get_symbol (&symbols, i, &symbol)) != NULL; i++)
    {
      Section section = symbol.st_shndx < sections->len
                            ? g_array_index (sections, Section, symbol.st_shndx)
                            : (Section){ 0 };
      WeftText text = { name, strnlen (name, WEFT_LONGEST_SYMBOL) };

      /* With others missing, a symbol of no size would claim their code. */
      if (section.is_code && text.length > 0 && is_function (&symbol, name)
          && (is_complete || symbol.st_size != 0))
        weft_symbol_table_add (table,
                               (WeftSymbol){ section.base + (symbol.st_value & ~thumb_bit),
                                             symbol.st_size, text, rank_symbol (&symbol, text) });
    }
}

/* The address of the slot that an entry of x86-64 jumps through, or 0. */
static guint64
find_x86_slot (WeftText entry, guint64 address)
{
  const char *jump = weft_text_find (entry, "\xff\x25");
  gint32 distance;

  if (jump == NULL || weft_text_end (entry) - jump < 6)
    return 0;
  memcpy (&distance, jump + 2, sizeof distance);
  return address + (guint64) (jump + 6 - entry.data + GINT32_FROM_LE (distance));
}

/* The same for arm64, whose entry starts with adrp and ldr. */
static guint64
find_arm64_slot (WeftText entry, guint64 address)
{
  guint32 words[2], page, load;
  gint64 pages;

  memcpy (words, entry.data, sizeof words);
  page = GUINT32_FROM_LE (words[0]);
  load = GUINT32_FROM_LE (words[1]);
  if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
    return 0;
  pages = (gint32) (((page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3)) << 11) >> 11;
  return (address & ~(guint64) 0xfff) + (guint64) (pages * 4096) + (load >> 10 & 0xfff) * 8;
}

/* The function that each slot of .rela.plt is for, as a table by the slot's address. */
static WeftSymbolTable *
read_slots (const WeftElfFile *file)
{
  WeftSymbolTable *slots = weft_symbol_table_new (NULL);
  GElf_Shdr header = { 0 };
  Elf_Data *data = elf_getdata (weft_elf_file_find_section (file, ".rela.plt", &header), NULL);
  Symbols symbols = open_symbols (file, elf_getscn (file->elf, header.sh_link));
  GElf_Rela relocation;
  GElf_Sym symbol;

  for (int i = 0; gelf_getrela (data, i, &relocation) != NULL; i++)
    {
      const char *name = get_symbol (&symbols, GELF_R_SYM (relocation.r_info), &symbol);

      if (name != NULL)
        weft_symbol_table_add (slots,
                               (WeftSymbol){ relocation.r_offset, 1, weft_text_of (name), 1 });
    }
  return slots;
}

void
weft_add_plt_symbols (WeftSymbolTable *table, const WeftElfFile *file, GStringChunk *names)
{
  gboolean is_x86 = file->header.e_machine == EM_X86_64;
  g_autoptr (WeftSymbolTable) slots = NULL;
  GElf_Shdr header;
  Elf_Scn *section = weft_elf_file_find_section (file, ".plt.sec", &header);
  Elf_Data *code = elf_rawdata (
      section != NULL ? section : weft_elf_file_find_section (file, ".plt", &header), NULL);

  if (code == NULL || code->d_buf == NULL || (!is_x86 && file->header.e_machine != EM_AARCH64))
    return;

  slots = read_slots (file);
  for (gsize at = is_x86 ? 0 : ARM64_PLT_HEADER; at + PLT_ENTRY <= code->d_size; at += PLT_ENTRY)
    {
      WeftText entry = { (const char *) code->d_buf + at, PLT_ENTRY };
      guint64 address = header.sh_addr + at;
      const WeftSymbol *slot = weft_symbol_table_find (
          slots, is_x86 ? find_x86_slot (entry, address) : find_arm64_slot (entry, address));
      g_autofree char *name = NULL;

      if (slot == NULL)
        continue;
      name = g_strdup_printf ("%.*s@plt", (int) slot->name.length, slot->name.data);
      weft_symbol_table_add (
          table, (WeftSymbol){ address, PLT_ENTRY,
                               weft_text_of (g_string_chunk_insert_const (names, name)), 1 });
    }
}
