/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-program-image.h"

#include "import/symbols/weft-elf-symbols.h"
#include "import/symbols/weft-inlines.h"

#include <elfutils/libdwelf.h>

/* libdw holds it all in memory, unpacked. */
#define LARGEST_DWARF ((guint64) 2 << 30)

typedef struct
{
  guint64 offset, size, address;
} Segment;

struct _WeftProgramImage
{
  WeftFoundFiles files;
  WeftElfFile *mini_debug_info;
  GArray *segments;
  WeftSymbolTable *symbols;
  GStringChunk *names;

  WeftFoundFiles shared; /* what dwz has moved to a file for several binaries */
  Dwarf *dwarf, *shared_dwarf;
  WeftInlines *inlines;
  Dwarf_CFI *eh_frame;
};

/* objcopy's debug files keep the addresses of the segments but not their offsets. A linker puts
 * each at the first offset that agrees with its address, so they can be worked out again. */
static GArray *
list_segments (const WeftElfFile *file)
{
  GArray *segments = g_array_new (FALSE, FALSE, sizeof (Segment));
  gboolean has_code = weft_elf_file_has_code (file);
  guint64 end = 0;
  GElf_Phdr header;

  if (file->header.e_type == ET_REL)
    return g_array_append_vals (segments, &(Segment){ .size = G_MAXUINT64 }, 1);

  for (int i = 0; gelf_getphdr (file->elf, i, &header) != NULL; i++)
    {
      Segment segment = { header.p_offset, header.p_memsz, header.p_vaddr };

      if (header.p_type != PT_LOAD)
        continue;
      if (!has_code && header.p_filesz < header.p_memsz)
        segment.offset = end + (header.p_vaddr - end) % MAX (header.p_align, 1);
      end = segment.offset + segment.size;
      if ((header.p_flags & PF_X) != 0)
        g_array_append_val (segments, segment);
    }
  return segments;
}

static Dwarf *
open_dwarf (const WeftElfFile *file)
{
  guint64 total = 0;
  GElf_Shdr header;
  GElf_Chdr packed;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (file->elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL && (header.sh_flags & SHF_ALLOC) == 0)
      {
        gboolean is_packed =
            (header.sh_flags & SHF_COMPRESSED) != 0 && gelf_getchdr (section, &packed) != NULL;
        guint64 size = is_packed ? packed.ch_size : header.sh_size;

        total += MIN (size, LARGEST_DWARF);
      }
  return total < LARGEST_DWARF ? dwarf_begin_elf (file->elf, DWARF_C_READ, NULL) : NULL;
}

/* FALSE if the DWARF lacks a part. libdw would then open any file that the link names. */
static gboolean
add_shared_dwarf (WeftProgramImage *self, WeftSymbolSearch *search)
{
  const char *name, *own_path = self->files.debug->path;
  const void *id;
  gssize length = dwelf_dwarf_gnu_debugaltlink (self->dwarf, &name, &id);
  g_autofree char *build_id = NULL, *path = NULL, *folder = NULL, *real_path = NULL;

  if (length <= 0)
    return length == 0;
  if ((build_id = weft_dup_build_id ((WeftText){ id, (gsize) length })) == NULL)
    return FALSE;

  real_path = own_path != NULL ? realpath (own_path, NULL) : NULL;
  folder = g_path_get_dirname (real_path != NULL ? real_path : "/");
  path = g_canonicalize_filename (name, folder);
  self->shared = weft_symbol_search_find (search, &(WeftWantedFiles){ path, build_id });
  if (self->shared.debug == NULL || (self->shared_dwarf = open_dwarf (self->shared.debug)) == NULL)
    return FALSE;
  dwarf_setalt (self->dwarf, self->shared_dwarf);
  return TRUE;
}

static void
read_symbols (WeftProgramImage *self)
{
  const WeftElfFile *code = self->files.code, *debug = self->files.debug;

  self->symbols = weft_symbol_table_new (NULL);
  self->names = g_string_chunk_new (1024);
  weft_add_elf_symbols (self->symbols, debug);
  if (code == NULL)
    return;

  if (code != debug)
    weft_add_elf_symbols (self->symbols, code);
  if (!weft_elf_file_has_symbols (debug)
      && (self->mini_debug_info = weft_elf_file_open_mini_debug_info (code)) != NULL)
    weft_add_elf_symbols (self->symbols, self->mini_debug_info);
  weft_add_plt_symbols (self->symbols, code, self->names);
}

static void
close_files (WeftFoundFiles *files)
{
  if (files->code != NULL)
    weft_elf_file_close (files->code);
  if (files->debug != NULL)
    weft_elf_file_close (files->debug);
}

WeftProgramImage *
weft_program_image_new (WeftFoundFiles *files, WeftSymbolSearch *search)
{
  WeftProgramImage *self = g_new0 (WeftProgramImage, 1);
  WeftElfFile *code = self->files.code = g_steal_pointer (&files->code);
  WeftElfFile *debug = self->files.debug = g_steal_pointer (&files->debug);

  self->segments = list_segments (code != NULL ? code : debug);
  read_symbols (self);
  /* A kernel module's DWARF would have to be relocated first. */
  if (debug->header.e_type != ET_REL)
    {
      self->dwarf = open_dwarf (debug);
      if (self->dwarf != NULL && add_shared_dwarf (self, search))
        self->inlines = weft_inlines_new (self->dwarf);
      self->eh_frame = code != NULL ? dwarf_getcfi_elf (code->elf) : NULL;
    }
  close_files (&self->files);
  close_files (&self->shared);
  return self;
}

void
weft_program_image_free (WeftProgramImage *self)
{
  g_clear_pointer (&self->inlines, weft_inlines_free);
  g_clear_pointer (&self->eh_frame, dwarf_cfi_end);
  g_clear_pointer (&self->dwarf, dwarf_end);
  g_clear_pointer (&self->shared_dwarf, dwarf_end);
  g_clear_pointer (&self->mini_debug_info, weft_elf_file_unref);
  weft_found_files_clear (&self->files);
  weft_found_files_clear (&self->shared);
  weft_symbol_table_free (self->symbols);
  g_string_chunk_free (self->names);
  g_array_unref (self->segments);
  g_free (self);
}

gboolean
weft_program_image_to_address (const WeftProgramImage *self, guint64 file_offset, guint64 *address)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const Segment *segment = &g_array_index (self->segments, Segment, i);

      *address = file_offset - segment->offset + segment->address;
      if (file_offset - segment->offset < segment->size)
        return TRUE;
    }
  return FALSE;
}

guint64
weft_program_image_get_address (const WeftProgramImage *self, const char *name)
{
  return weft_symbol_table_get_address (self->symbols, name);
}

gboolean
weft_program_image_find_names (WeftProgramImage *self, guint64 address, GArray *names)
{
  const WeftSymbol *symbol = weft_symbol_table_find (self->symbols, address);

  if (symbol == NULL)
    return FALSE;
  if (self->inlines != NULL)
    weft_inlines_find (self->inlines, address, names);
  g_array_append_vals (names, &symbol->name, 1);
  return TRUE;
}

Dwarf_Frame *
weft_program_image_dup_frame (const WeftProgramImage *self, guint64 address)
{
  Dwarf_Frame *frame;

  if (dwarf_cfi_addrframe (self->eh_frame, address, &frame) == 0
      || dwarf_cfi_addrframe (dwarf_getcfi (self->dwarf), address, &frame) == 0)
    return frame;
  return NULL;
}
