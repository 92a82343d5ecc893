/* SPDX-License-Identifier: MIT */

/* Turns the names and values of LTTng's and perf's events into ftrace's, which are all that the
 * rest of Weft knows. Any thread may call these, each with its own state cache. */

#pragma once

#include "import/binary/weft-binding.h"
#include "import/ctf/weft-ctf-program.h"

#define WEFT_CTF_MARK "tracing_mark_write"

typedef enum
{
  WEFT_CTF_FROM_PROGRAM, /* lttng-ust, or any tracer that is not known */
  WEFT_CTF_FROM_LTTNG_KERNEL,
  WEFT_CTF_FROM_PERF,
} WeftCtfTracer;

typedef enum
{
  WEFT_CTF_AS_IT_IS,
  WEFT_CTF_LABELLED,
  WEFT_CTF_ADDRESS,
  WEFT_CTF_SHIFTED_PRIORITY,
  WEFT_CTF_TASK_STATE,
  WEFT_CTF_BLOCK_FLAGS,
  WEFT_CTF_MESSAGE, /* it is the whole text of its event */
  WEFT_CTF_KERNEL_FRAME,
  WEFT_CTF_USER_FRAME,
  WEFT_CTF_PERF_FRAME,
} WeftCtfMeaning;

typedef struct
{
  WeftCtfTracer tracer;
  guint version; /* of LTTng, as 21307 for 2.13.7 */
  const char *release;
  guint kernel_version; /* 0 if it is not known */
  WeftPrevStates states;
} WeftCtfDialect;

WeftCtfDialect weft_ctf_dialect_of (const WeftCtfMetadata *metadata);

/* Renames the program's fields and gives them their meanings. Gives the event's new name. The
 * metadata owns the names. */
const char *weft_ctf_dialect_translate (const WeftCtfDialect *self, WeftCtfMetadata *metadata,
                                        const char *event, WeftCtfOperation *program);

static inline guint64
weft_ctf_translate_number (const WeftCtfOperation *field, guint64 number)
{
  return field->meaning == WEFT_CTF_SHIFTED_PRIORITY ? number + 100 : number;
}

/* The letters of a `prev_state`, which the cache owns. No text if the kernel is not known. */
WeftText weft_ctf_dialect_spell_state (const WeftCtfDialect *self, WeftStateCache *cache,
                                       guint64 state);
/* The letters of a block request's `rwbs`, such as "WS". */
void weft_ctf_append_block_flags (GString *out, guint64 flags);
