/* SPDX-License-Identifier: MIT */

/* Where the sections of hitrace's raw output lie. */

#pragma once

#include "import/binary/weft-recording.h"

#define WEFT_HITRACE_HEADER_SIZE 12

typedef enum
{
  WEFT_HITRACE_FORMATS = 1,
  WEFT_HITRACE_CMDLINES = 2,
  WEFT_HITRACE_TGIDS = 3,
  WEFT_HITRACE_PAGES = 4, /* plus the CPU */
  WEFT_HITRACE_HEADER_PAGE = 30,
  WEFT_HITRACE_PRINTK = 31,
  WEFT_HITRACE_KALLSYMS = 32,
  WEFT_HITRACE_INFO = 33,
} WeftHitraceType;

typedef struct
{
  guint type;
  guint64 offset; /* of its content */
  guint64 size;   /* as far as the file has it */
  gboolean is_cut;
} WeftHitraceSection;

static inline gboolean
weft_hitrace_section_has_pages (const WeftHitraceSection *self)
{
  return self->type >= WEFT_HITRACE_PAGES && self->type < WEFT_HITRACE_HEADER_PAGE;
}

/* Of WeftHitraceSection; the caller unrefs it. Damage is reported to `recording`. */
GArray *weft_hitrace_list_sections (WeftRecording *recording, GError **error);
