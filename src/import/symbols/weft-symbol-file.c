/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-symbol-file.h"

#include <archive.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <zlib.h>

#define LONGEST_BUILD_ID 20 /* perf keeps no more */
#define PIECE (1 << 16)

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

/* The kernel's own files claim to be regular, yet reading one may block or change something. */
static gboolean
is_on_disk (const char *path)
{
  struct statfs system;

  return statfs (path, &system) == 0 && system.f_type != PROC_SUPER_MAGIC
         && system.f_type != SYSFS_MAGIC && system.f_type != DEBUGFS_MAGIC
         && system.f_type != TRACEFS_MAGIC;
}

/* It looks before it opens, since merely opening a device can act on it. */
static int
open_regular (const char *path, struct stat *status)
{
  int fd;

  if (stat (path, status) != 0 || !S_ISREG (status->st_mode) || status->st_size == 0
      || !is_on_disk (path) || (fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)) < 0)
    return -1;
  if (fstat (fd, status) == 0 && S_ISREG (status->st_mode))
    return fd;
  close (fd);
  return -1;
}

gsize
weft_measure_packed_suffix (const char *path)
{
  const char *dot = strrchr (path, '.');

  return dot != NULL && g_strv_contains ((const char *[]){ ".xz", ".zst", ".gz", NULL }, dot)
             ? strlen (dot)
             : 0;
}

static Archive *
unpacker_new (void)
{
  Archive *archive = archive_read_new ();

  archive_read_support_filter_gzip (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_zstd (archive);
  archive_read_support_format_raw (archive);
  return archive;
}

static GBytes *
unpack (Archive *archive)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  struct archive_entry *entry;
  gssize n;

  if (archive_read_next_header (archive, &entry) != ARCHIVE_OK)
    return NULL;
  do
    {
      guint length = bytes->len;

      g_byte_array_set_size (bytes, length + PIECE);
      n = archive_read_data (archive, bytes->data + length, PIECE);
      g_byte_array_set_size (bytes, length + (guint) MAX (n, 0));
    }
  while (n > 0 && bytes->len <= WEFT_LARGEST_SYMBOL_FILE);
  return n == 0 ? g_byte_array_free_to_bytes (g_steal_pointer (&bytes)) : NULL;
}

GBytes *
weft_read_symbol_file (const char *path)
{
  g_autoptr (Archive) archive = NULL;
  struct stat status;
  int fd = open_regular (path, &status);
  GBytes *bytes = NULL;

  if (fd < 0)
    return NULL;
  archive = unpacker_new ();
  if (archive_read_open_fd (archive, fd, PIECE) == ARCHIVE_OK)
    bytes = unpack (archive);
  close (fd);
  return bytes;
}

char *
weft_dup_build_id (WeftText bytes)
{
  GString *hex;

  bytes.length = MIN (bytes.length, LONGEST_BUILD_ID);
  while (bytes.length >= 4 && memcmp (weft_text_end (bytes) - 4, "\0\0\0", 4) == 0)
    bytes.length -= 4;
  if (bytes.length < 2)
    return NULL;

  hex = g_string_new (NULL);
  for (gsize i = 0; i < bytes.length; i++)
    g_string_append_printf (hex, "%02x", (guchar) bytes.data[i]);
  return g_string_free (hex, FALSE);
}

static WeftElfFile *
allocate (void)
{
  WeftElfFile *self = g_rc_box_new0 (WeftElfFile);
  static gsize is_initialized;

  if (g_once_init_enter (&is_initialized))
    {
      elf_version (EV_CURRENT);
      g_once_init_leave (&is_initialized, 1);
    }
  self->fd = -1;
  return self;
}

/* Takes `self`. */
static WeftElfFile *
read_header (WeftElfFile *self)
{
  const void *id;
  gssize length;

  if (elf_kind (self->elf) != ELF_K_ELF || gelf_getehdr (self->elf, &self->header) == NULL)
    {
      weft_elf_file_unref (self);
      return NULL;
    }
  if ((length = dwelf_elf_gnu_build_id (self->elf, &id)) > 0)
    self->build_id = weft_dup_build_id ((WeftText){ id, (gsize) length });
  return self;
}

WeftElfFile *
weft_elf_file_new (GBytes *image)
{
  WeftElfFile *self;
  gsize size;

  if (image == NULL)
    return NULL;
  self = allocate ();
  self->image = g_bytes_unref_to_data (image, &size);
  self->elf = elf_memory (self->image, size);
  return read_header (self);
}

WeftElfFile *
weft_elf_file_open (const char *path)
{
  WeftElfFile *self;

  if (weft_measure_packed_suffix (path) > 0)
    return weft_elf_file_new (weft_read_symbol_file (path));

  self = allocate ();
  self->path = g_strdup (path);
  /* Not mapped: that would raise SIGBUS if the file were copied over meanwhile. */
  if ((self->fd = open_regular (path, &self->status)) >= 0)
    self->elf = elf_begin (self->fd, ELF_C_READ, NULL);
  return read_header (self);
}

WeftElfFile *
weft_elf_file_open_mini_debug_info (const WeftElfFile *self)
{
  GElf_Shdr header;
  Elf_Data *data = elf_rawdata (weft_elf_file_find_section (self, ".gnu_debugdata", &header), NULL);
  g_autoptr (Archive) archive = NULL;

  if (data == NULL || data->d_buf == NULL)
    return NULL;
  archive = unpacker_new ();
  if (archive_read_open_memory (archive, data->d_buf, data->d_size) != ARCHIVE_OK)
    return NULL;
  return weft_elf_file_new (unpack (archive));
}

WeftElfFile *
weft_elf_file_ref (WeftElfFile *self)
{
  return g_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftElfFile *self = data;

  weft_elf_file_close (self);
  elf_end (self->elf);
  g_free (self->image);
  g_free (self->path);
  g_free (self->build_id);
}

void
weft_elf_file_unref (WeftElfFile *self)
{
  g_rc_box_release_full (self, clear);
}

void
weft_elf_file_close (WeftElfFile *self)
{
  if (self->fd < 0)
    return;
  elf_cntl (self->elf, ELF_C_FDDONE);
  close (self->fd);
  self->fd = -1;
}

const char *
weft_elf_file_get_section_name (const WeftElfFile *self, const GElf_Shdr *header)
{
  gsize names;
  const char *name = elf_getshdrstrndx (self->elf, &names) == 0
                         ? elf_strptr (self->elf, names, header->sh_name)
                         : NULL;

  return name != NULL ? name : "";
}

Elf_Scn *
weft_elf_file_find_section (const WeftElfFile *self, const char *name, GElf_Shdr *header)
{
  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, header) != NULL && header->sh_type != SHT_NOBITS
        && g_str_equal (weft_elf_file_get_section_name (self, header), name))
      return section;
  return NULL;
}

static gboolean
has_section (const WeftElfFile *self, const char *name)
{
  GElf_Shdr header;

  return weft_elf_file_find_section (self, name, &header) != NULL;
}

gboolean
weft_elf_file_has_code (const WeftElfFile *self)
{
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL && (header.sh_flags & SHF_EXECINSTR) != 0)
      return header.sh_type != SHT_NOBITS;
  return TRUE;
}

gboolean
weft_elf_file_has_symbols (const WeftElfFile *self)
{
  return has_section (self, ".symtab");
}

gboolean
weft_elf_file_has_dwarf (const WeftElfFile *self)
{
  return has_section (self, ".debug_info") || has_section (self, ".zdebug_info");
}

guint32
weft_elf_file_compute_crc (const WeftElfFile *self)
{
  gsize size = 0;
  const char *bytes = elf_rawfile (self->elf, &size);

  return (guint32) crc32_z (0, (const Bytef *) bytes, size);
}
