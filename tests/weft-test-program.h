/* SPDX-License-Identifier: MIT */

/* A real program for the tests of symbols to look up, in simulated maps. */

#pragma once

#include "import/symbols/weft-symbolizer.h"
#include "weft-test.h"

#define PID 7
#define START 0x550000000000
#define KERNEL_START 0xffffffff9a000000
#define MODULE_START 0xffffffffc0100000

/* As its meson.build gives it to the linker. */
#define ID_HEX "0123456789abcdef0123456789abcdef01234567"
#define ID_PATH "01/23456789abcdef0123456789abcdef01234567"
#define ID                                                                                         \
  weft_text_of ("\x01\x23\x45\x67\x89\xab\xcd\xef\x01\x23\x45\x67\x89\xab\xcd\xef\x01\x23\x45"     \
                "\x67")
#define OTHER_ID weft_text_of ("aaaaaaaaaaaaaaaaaaaa")
#define NO_TEXT ((WeftText){ 0 })

#define assert_frames(symbolizer, expected, ...)                                                   \
  weft_assert_text (dup_frames (symbolizer, PID, (guint64[]){ __VA_ARGS__, 0 }), expected)
#define assert_described(symbolizer, glob)                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *lines_ = weft_symbolizer_dup_description (symbolizer);                        \
    if (lines_ == NULL || !g_pattern_match_simple (glob, lines_))                                  \
      g_assert_cmpstr (lines_, ==, glob);                                                          \
  }                                                                                                \
  G_STMT_END

void run_shell (const char *command);
/* Until the test ends. */
const char *in_folder (const char *name);
/* Makes "full", "stripped" and "debug", and the empty folder "symbols". */
void copy_program (void);
/* Within the call that the program reports under this name. */
guint64 find_call (const char *name);
WeftSymbolizer *symbolizer_new (void);
void map_file (WeftSymbolizer *symbolizer, gint32 pid, guint64 start, guint64 length,
               guint64 offset, const char *path);
WeftSymbolizer *map_program (WeftSymbolizer *symbolizer, const char *path, WeftText build_id);
void set_own_system (WeftSymbolizer *symbolizer);
/* The names, parted by "; ". */
char *dup_names (WeftText list);
/* `addresses` ends with 0. */
char *dup_frames (WeftSymbolizer *symbolizer, gint32 pid, const guint64 *addresses);
gboolean names_program (WeftSymbolizer *symbolizer);
void put_number (GString *out, guint64 number, gsize size);
/* Puts its length before all that was written after `start`. */
void end_entry (GString *out, gsize start);
