/* SPDX-License-Identifier: MIT */

/* Made-up trace.dat files, of kernels that the recordings do not cover. */

#pragma once

#include <glib.h>

#define COMMON_FIELDS                                                                              \
  "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"                           \
  "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"                           \
  "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
#define FIELD(declaration, offset, size, is_signed)                                                \
  "\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:" #is_signed ";\n"
#define FORMAT(name, id, fields, print)                                                            \
  "name: " name "\nID: " #id "\nformat:\n" COMMON_FIELDS fields "\nprint fmt: " print "\n"

typedef struct
{
  const char *packing; /* of version 7 */
  guint version;
  gboolean big_endian;
  guint long_size;
  guint page_size;
} WeftDatStyle;

#define WEFT_PLAIN_DAT ((WeftDatStyle){ NULL, 6, FALSE, 8, 4096 })

typedef struct _WeftDatWriter WeftDatWriter;

WeftDatWriter *weft_dat_writer_new (WeftDatStyle style);
void weft_dat_writer_free (WeftDatWriter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftDatWriter, weft_dat_writer_free)

void weft_dat_writer_add_format (WeftDatWriter *self, const char *text);
void weft_dat_writer_set_texts (WeftDatWriter *self, const char *kallsyms,
                                const char *printk_formats);
void weft_dat_writer_set_latency_text (WeftDatWriter *self, const char *text);
void weft_dat_writer_add_option (WeftDatWriter *self, guint id, gconstpointer content, gsize size);
/* Later events go to a new instance. */
void weft_dat_writer_add_instance (WeftDatWriter *self);

/* Writes an event of the format that was added last. `values` is "name=value" parted by commas,
 * for numbers and strings; names that the format lacks are skipped. A value "x:0102" is raw bytes.
 */
void weft_dat_writer_add_event (WeftDatWriter *self, guint cpu, guint64 time, const char *values);

GBytes *weft_dat_writer_finish (WeftDatWriter *self);
