/* SPDX-License-Identifier: MIT */

/* The numbers in a trace.dat that its reader and Weft's recorder share. */

#pragma once

/* The ids of options, and of version 7's sections. */
enum
{
  WEFT_DAT_OPTIONS = 0,
  WEFT_DAT_DATE = 1,
  WEFT_DAT_STATS = 2,
  WEFT_DAT_BUFFER = 3,
  WEFT_DAT_CLOCKS = 4,
  WEFT_DAT_UNAME = 5,
  WEFT_DAT_OFFSET = 7,
  WEFT_DAT_CPU_COUNT = 8,
  WEFT_DAT_TIME_SHIFT = 12,
  WEFT_DAT_TSC = 14,
  WEFT_DAT_HEADERS = 16,
  WEFT_DAT_FTRACE_FORMATS = 17,
  WEFT_DAT_EVENT_FORMATS = 18,
  WEFT_DAT_KALLSYMS = 19,
  WEFT_DAT_PRINTK = 20,
  WEFT_DAT_CMDLINES = 21,
  WEFT_DAT_TEXT_BUFFER = 22,
  WEFT_DAT_LAST_BOOT = 24,
  WEFT_DAT_DESCRIPTION = 0x5746, /* Weft's own: text, as docs/user/formats.md describes it */
  WEFT_DAT_PROFILE = 0x5747,     /* likewise: the binaries and the names of its samples' frames */
};
