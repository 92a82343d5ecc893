/* SPDX-License-Identifier: MIT */

/* The stack on x86-64 is real. Other architectures' binaries and stacks are simulated. */

#include "import/symbols/test-symbols-snapshot.h"
#include "import/symbols/weft-symbol-search.h"
#include "weft-test-program.h"

#include <dwarf.h>
#include <fcntl.h>

static char *
dup_unwound (WeftSymbolizer *symbolizer, const WeftUserState *state)
{
  const guint64 addresses[] = { WEFT_CHAIN_KERNEL, 0x99 };

  return dup_names (
      weft_symbolizer_list_frames (symbolizer, &(WeftCallChain){ PID, TRUE, addresses, 2, state }));
}

static void
test_a_real_stack_is_unwound (void)
{
#ifdef __x86_64__
  g_autoptr (WeftSymbolizer) symbolizer = symbolizer_new ();
  g_autofree Snapshot *snapshot = NULL;
  WeftUserState state = { FALSE, SNAPSHOT_MASK };

  copy_program ();
  run_shell ("./full snapshot > snapshot && cp debug symbols");
  g_assert_true (
      g_file_get_contents (in_folder ("snapshot"), (char **) &snapshot, &state.stack.length, NULL));
  state.registers = snapshot->registers;
  state.stack =
      weft_text_after ((WeftText){ (char *) snapshot, state.stack.length }, sizeof *snapshot);
  set_own_system (symbolizer);
  weft_symbolizer_map (symbolizer, &(WeftMapping){ PID, snapshot->start, 1 << 20, 0, 0,
                                                   weft_text_of (in_folder ("stripped")), ID });
  weft_assert_text (dup_unwound (symbolizer, &state),
                    "0x99 ([kernel.kallsyms]); take_snapshot; descend; descend; descend; main");
  state.stack.length = 1;
  weft_assert_text (dup_unwound (symbolizer, &state), "0x99 ([kernel.kallsyms]); take_snapshot");
#else
  g_test_skip ("The program takes a snapshot only on x86-64");
#endif
}

typedef struct
{
  const char *name;
  guint16 machine;
  guint8 word;
  guint8 sp, fp, link;              /* by DWARF's numbers */
  guint8 perf_fp, perf_sp, perf_pc; /* and by perf's */
  guint64 tag;                      /* the bits of a return address that are not part of it */
} Architecture;

static void
put_function (GString *frames, const Architecture *self, guint64 start, const guint8 *rules,
              gsize n)
{
  gsize entry = frames->len;

  put_number (frames, entry + 4, 4);
  put_number (frames, start, self->word);
  put_number (frames, 0x20, self->word);
  g_string_append_len (frames, (const char *) rules, (gssize) n);
  end_entry (frames, entry);
}

/* A leaf at 0x100, a function with a frame pointer at 0x120, and the outermost at 0x140. */
static GString *
make_eh_frame (const Architecture *self)
{
  GString *frames = g_string_new (NULL);
  gboolean has_link = self->machine == EM_ARM || self->machine == EM_AARCH64;
  const guint8 common[] = {
    0, 0, 0, 0, 1, 0, 1, 0x80 - self->word, self->link, DW_CFA_def_cfa, self->sp, 0
  };
  const guint8 leaf[] = { DW_CFA_def_cfa_offset, self->word, DW_CFA_offset | self->link, 1 };
  const guint8 middle[] = {
    DW_CFA_def_cfa,           self->fp, 2 * self->word, DW_CFA_offset | self->link, 1,
    DW_CFA_offset | self->fp, 2
  };

  g_string_append_len (frames, (const char *) common, sizeof common);
  end_entry (frames, 0);
  put_function (frames, self, 0x100, leaf, has_link ? 0 : sizeof leaf);
  put_function (frames, self, 0x120, middle, sizeof middle);
  put_function (frames, self, 0x140, (const guint8[]){ DW_CFA_undefined, self->link }, 2);
  put_number (frames, 0, 4);
  return frames;
}

static void
add_section (Elf *elf, GElf_Word name, GElf_Word type, WeftText content)
{
  Elf_Scn *section = elf_newscn (elf);

  *elf_newdata (section) =
      (Elf_Data){ (void *) content.data, ELF_T_BYTE, EV_CURRENT, content.length, 0, 8 };
  gelf_update_shdr (section, &(GElf_Shdr){ name, type });
}

static void
write_binary (const Architecture *self, const char *path)
{
  static const WeftText names = WEFT_TEXT_INIT ("\0.eh_frame\0");
  g_autoptr (GString) frames = make_eh_frame (self);
  int fd = open (path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  GElf_Ehdr header;
  Elf *elf;

  elf_version (EV_CURRENT);
  elf = elf_begin (fd, ELF_C_WRITE, NULL);
  gelf_newehdr (elf, self->word == 8 ? ELFCLASS64 : ELFCLASS32);
  gelf_getehdr (elf, &header);
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  header.e_type = ET_DYN;
  header.e_machine = self->machine;
  header.e_version = EV_CURRENT;
  header.e_shstrndx = 1;
  gelf_update_ehdr (elf, &header);
  gelf_newphdr (elf, 1);
  gelf_update_phdr (elf, 0, &(GElf_Phdr){ PT_LOAD, PF_X, .p_filesz = 0x200, .p_memsz = 0x200 });
  add_section (elf, 0, SHT_STRTAB, names);
  add_section (elf, 1, SHT_PROGBITS, weft_text_of_string (frames));
  g_assert_cmpint (elf_update (elf, ELF_C_WRITE), >, 0);
  elf_end (elf);
  close (fd);
}

static void
test_each_architecture_is_unwound (void)
{
  static const Architecture all[] = {
    { "x86_64", EM_X86_64, 8, 7, 6, 16, 6, 7, 8 },
    { "i686", EM_386, 4, 4, 5, 8, 6, 7, 8 },
    { "aarch64", EM_AARCH64, 8, 31, 29, 30, 29, 31, 32, (guint64) 0x2a << 48 },
    { "armv7l", EM_ARM, 4, 13, 11, 14, 11, 13, 15, 1 },
    { "aarch64", EM_ARM, 4, 13, 11, 14, 11, 13, 32, 1 },
  };

  run_shell ("mkdir symbols");
  for (const Architecture *a = all; a < all + G_N_ELEMENTS (all); a++)
    {
      g_autoptr (WeftSymbolizer) symbolizer = symbolizer_new ();
      g_autoptr (GString) stack = g_string_new (NULL);
      gboolean has_link = a->machine == EM_ARM || a->machine == EM_AARCH64;
      const guint64 words[] = { has_link ? 0 : 0x1130, 0, 0, 0x1150 | a->tag, 0x1110, 0x1110 };
      guint64 registers[33] = { 0 };

      write_binary (a, in_folder ("symbols/a"));
      for (guint i = 0; i < G_N_ELEMENTS (words); i++)
        put_number (stack, words[i], a->word);
      registers[a->link] = has_link ? 0x1130 | a->tag : 0;
      registers[a->perf_fp] = 0x8000 + 2 * a->word;
      registers[a->perf_sp] = 0x8000;
      registers[a->perf_pc] = 0x1104;
      weft_symbolizer_set_system (symbolizer, NO_TEXT, weft_text_of (a->name), NO_TEXT);
      map_file (symbolizer, PID, 0x1000, 0x1000, 0, "/a");
      weft_assert_text (
          dup_unwound (symbolizer, &(WeftUserState){ a->word == 4, ((guint64) 2 << a->perf_pc) - 1,
                                                     registers, weft_text_of_string (stack) }),
          "0x99 ([kernel.kallsyms]); 0x104 (a); 0x130 (a); 0x150 (a)");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/unwinder/a-real-stack-is-unwound", test_a_real_stack_is_unwound);
  g_test_add_func ("/unwinder/each-architecture-is-unwound", test_each_architecture_is_unwound);
  return g_test_run ();
}
