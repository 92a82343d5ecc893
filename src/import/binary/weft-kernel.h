/* SPDX-License-Identifier: MIT */

/* What a recording says about the kernel that made it. It is filled while the file is opened, and
 * may then be asked from any thread. */

#pragma once

#include "import/binary/weft-event-format.h"

typedef struct _WeftKernel WeftKernel;
struct _WeftKernel
{
  gboolean big_endian;
  gboolean is_hongmeng; /* OpenHarmony's other kernel, whose pages hold records of their own kind */
  guint long_size;
  guint version; /* as WEFT_KERNEL_VERSION, or 0 */

  /* From `header_page` */
  guint timestamp_offset;
  guint commit_offset;
  guint data_offset;
  guint page_size;

  GHashTable *format_texts; /* by event id; parsed only for the events that occur */
  GHashTable *strings;      /* by address: the printk formats */
  GHashTable *comms;        /* by tid */
  GHashTable *tgids;        /* by tid */
  GBytes *symbol_text;
  GArray *_Atomic symbols; /* sorted from the text when first asked for */
  /* Only for the kernel of a previous boot, which shares the tables above with `present` */
  WeftKernel *present;
  GArray *moves; /* where the kernel and each module lay then, and lie now */
};

void weft_kernel_init (WeftKernel *self);
void weft_kernel_clear (WeftKernel *self);

/* Each takes the text of the tracefs file of that name. */
gboolean weft_kernel_set_header_page (WeftKernel *self, WeftText text, GError **error);
void weft_kernel_add_format (WeftKernel *self, WeftText text);
void weft_kernel_add_printk_formats (WeftKernel *self, WeftText text);
void weft_kernel_add_saved_cmdlines (WeftKernel *self, WeftText text);
void weft_kernel_add_saved_tgids (WeftKernel *self, WeftText text);
void weft_kernel_set_kallsyms (WeftKernel *self, GBytes *text);
/* From "Linux host 6.1.0 ..." */
void weft_kernel_set_uname (WeftKernel *self, WeftText text);

/* The kernel as it was when a buffer from the boot before was written. `info` is the text of that
 * buffer's `last_boot_info`. `self` must be complete, and outlive it. */
WeftKernel *weft_kernel_new_for_last_boot (WeftKernel *self, WeftText info);
void weft_kernel_free_last_boot (WeftKernel *self);

/* NULL if there is none with this id. */
WeftEventFormat *weft_kernel_parse_format (const WeftKernel *self, guint id);
/* One that has `common_type`, for the fields that all events share. NULL if there is none. */
WeftEventFormat *weft_kernel_parse_any_format (const WeftKernel *self);
const char *weft_kernel_find_string (const WeftKernel *self, guint64 address);
/* The nearest symbol at or below the address, or NULL. `start` may be NULL. */
const char *weft_kernel_find_symbol (WeftKernel *self, guint64 address, guint64 *start);
/* Its name, or else the address in hexadecimal. */
void weft_kernel_append_symbol (WeftKernel *self, guint64 address, GString *out);

/* Prints the address as the kernel's "%ps" or "%pS" does. */
void weft_kernel_append_symbol_at (WeftKernel *self, guint64 address, gboolean with_offset,
                                   GString *out);
