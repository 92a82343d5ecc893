/* SPDX-License-Identifier: MIT */

/* From the addresses of a call chain to its frames. A reader tells it the maps of each process as
 * they change, in order of time, and asks for each stack in between.
 *
 * It blocks, and is for one thread at a time. Arguments are borrowed. */

#pragma once

#include "import/symbols/weft-call-chain.h"
#include "import/symbols/weft-symbol-options.h"

#include <gio/gio.h>

#define WEFT_KERNEL_PID (-1)

typedef struct
{
  gint32 pid; /* WEFT_KERNEL_PID for the kernel and its modules */
  guint64 start, length, offset;
  guint32 protection; /* 0 if it is not known */
  WeftText path;
  WeftText build_id; /* raw bytes; may have no data */
  guint64 inode; /* 0 if it is not known. With no build id, it tells whether the file is the same */
} WeftMapping;

/* The tables of symbols that a profile may carry. */
typedef enum
{
  WEFT_SYMBOLS_KALLSYMS,         /* the text of /proc/kallsyms */
  WEFT_SYMBOLS_SIMPLEPERF,       /* the whole of feature 128 */
  WEFT_SYMBOLS_SIMPLEPERF_PROTO, /* of feature 132 */
  WEFT_SYMBOLS_HIPERF,           /* of feature 192 */
} WeftStoredSymbols;

typedef struct _WeftSymbolizer WeftSymbolizer;

WeftSymbolizer *weft_symbolizer_new (const WeftSymbolOptions *options, GCancellable *cancellable);
void weft_symbolizer_free (WeftSymbolizer *self);

/* Call these before the first stack. `architecture` and `release` are as uname gives them. */
void weft_symbolizer_set_system (WeftSymbolizer *self, WeftText host, WeftText architecture,
                                 WeftText release);
void weft_symbolizer_add_build_id (WeftSymbolizer *self, WeftText path, WeftText build_id);
/* FALSE if it is damaged. What came before the damage is kept. */
gboolean weft_symbolizer_add_stored (WeftSymbolizer *self, WeftStoredSymbols kind, WeftText bytes);

/* Call these in order of time. */
void weft_symbolizer_map (WeftSymbolizer *self, const WeftMapping *mapping);
void weft_symbolizer_fork (WeftSymbolizer *self, gint32 parent_pid, gint32 child_pid);
void weft_symbolizer_exec (WeftSymbolizer *self, gint32 pid);
void weft_symbolizer_add_kernel_symbol (WeftSymbolizer *self, guint64 address, guint64 length,
                                        WeftText name);

/* A list of frames that is fit for WEFT_FRAMES_ARE_SHARED, and lives as long as `self`. A chain
 * that it has seen costs one lookup. */
WeftText weft_symbolizer_list_frames (WeftSymbolizer *self, const WeftCallChain *chain);

/* The same in two steps, for a chain with no user state. The first asks for the memory that the
 * second reads, so do other work between them, but change no maps. */
guint64 weft_symbolizer_identify_chain (WeftSymbolizer *self, const WeftCallChain *chain);
WeftText weft_symbolizer_look_up_chain (WeftSymbolizer *self, const WeftCallChain *chain,
                                        guint64 id);

/* For formats that give each frame's binary and its offset in that file. Appends to a list. */
void weft_symbolizer_add_frame (WeftSymbolizer *self, GString *list, WeftText path,
                                WeftText build_id, guint64 file_offset);

/* Lines for the trace's description, on the binaries that had no symbols, and why. NULL if there
 * are none. */
char *weft_symbolizer_dup_description (WeftSymbolizer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSymbolizer, weft_symbolizer_free)
