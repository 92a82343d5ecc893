/* SPDX-License-Identifier: MIT */

/* Opening the files that hold symbols. A path may come from a trace, so only regular files are
 * opened, and nothing waits for a pipe or a device. */

#pragma once

#include "base/weft-text.h"

#include <gelf.h>
#include <sys/stat.h>

/* For what is held in memory whole: lists in text, and all that is compressed. */
#define WEFT_LARGEST_SYMBOL_FILE (512 << 20)

/* The length of ".xz", ".zst" or ".gz" at the end of `path`, or 0. */
gsize weft_measure_packed_suffix (const char *path);
/* Unpacks it if need be. NULL on any failure. */
GBytes *weft_read_symbol_file (const char *path);

/* In hexadecimal, or NULL if it is none. Old recorders pad a short one to 20 bytes. */
char *weft_dup_build_id (WeftText bytes);

typedef struct
{
  Elf *elf;
  GElf_Ehdr header;
  char *path;     /* NULL if it is no file */
  char *build_id; /* may be NULL */
  struct stat status;
  int fd;
  gpointer image;
} WeftElfFile;

/* These give NULL for what is no ELF file. */
WeftElfFile *weft_elf_file_open (const char *path);
/* Takes `image`, which may be NULL. */
WeftElfFile *weft_elf_file_new (GBytes *image);
/* The compressed table of symbols that Fedora and Android leave in a stripped binary. */
WeftElfFile *weft_elf_file_open_mini_debug_info (const WeftElfFile *self);

WeftElfFile *weft_elf_file_ref (WeftElfFile *self);
void weft_elf_file_unref (WeftElfFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftElfFile, weft_elf_file_unref)

/* Keeps what has been read. A profile may have more binaries than a process has descriptors. */
void weft_elf_file_close (WeftElfFile *self);

/* NULL unless the file has the section and its content. */
Elf_Scn *weft_elf_file_find_section (const WeftElfFile *self, const char *name, GElf_Shdr *header);
const char *weft_elf_file_get_section_name (const WeftElfFile *self, const GElf_Shdr *header);
/* FALSE for a separate debug file. */
gboolean weft_elf_file_has_code (const WeftElfFile *self);
gboolean weft_elf_file_has_symbols (const WeftElfFile *self);
gboolean weft_elf_file_has_dwarf (const WeftElfFile *self);
/* As .gnu_debuglink has it. */
guint32 weft_elf_file_compute_crc (const WeftElfFile *self);
