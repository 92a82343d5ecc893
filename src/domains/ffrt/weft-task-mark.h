/* SPDX-License-Identifier: MIT */

/* The marks that three generations of the FFRT runtime write.
 *
 * Any thread. Arguments are borrowed. The caller frees what "dup" functions return; other
 * strings are borrowed. */

#pragma once

#include "model/weft-mark.h"
#include "model/weft-task.h"

typedef enum
{
  WEFT_FFRT_NONE,
  WEFT_FFRT_SUBMIT,
  WEFT_FFRT_READY,
  WEFT_FFRT_RUN,
  WEFT_FFRT_JOB,   /* a run mark for a plain callback */
  WEFT_FFRT_FENCE, /* "Co": the coroutine is switched in or out */
  WEFT_FFRT_REASON,
  WEFT_FFRT_BLOCK,
  WEFT_FFRT_FINISH,
  WEFT_FFRT_WAKE,
  WEFT_N_FFRT_KINDS,
} WeftFfrtKind;

typedef struct
{
  WeftFfrtKind kind;
  gint64 gid;
  WeftText word; /* the label, or the reason as tables name it; may be no text */
} WeftFfrtMark;

WeftFfrtMark weft_ffrt_mark_parse (const WeftMark *mark);

/* Whether weft_ffrt_mark_parse() is worth calling. Most marks are spared it by this. */
static inline gboolean
weft_mark_may_be_ffrt (const WeftMark *mark)
{
  if (mark->name.length == 0)
    return FALSE;
  return mark->letter == 'F' ? mark->name.length <= 2
                             : mark->letter == 'B'
                                   && (mark->name.data[0] == 'F' || mark->name.data[0] == 'P'
                                       || mark->name.data[0] == 's')
                                   && weft_is_digit (weft_text_end (mark->name)[-1]);
}

/* Text for other viewers shows a task as a thread whose tid is the pid, "0" and the gid. 0 if
 * that is too large for a tid. */
gint32 weft_ffrt_make_up_tid (gint64 pid, gint64 gid);

typedef struct
{
  const char *code;
  const char *name;
  const char *words;      /* untranslated: what the task waits for */
  gboolean awaits_finish; /* of another task */
  gboolean is_external;   /* time or input ends it, not the program */
} WeftBlockReason;

/* By its name. NULL for one that is not known. */
const WeftBlockReason *weft_block_reason_find (const char *name);

/* "its children", for people. */
char *weft_ffrt_dup_block_reason (const char *name);

typedef enum
{
  WEFT_TASK_ROLE_RUN,
  WEFT_TASK_ROLE_LEAVE,      /* the block or finish mark that ends a run */
  WEFT_TASK_ROLE_AFTER_LOSS, /* shows that a run ended unseen */
  WEFT_TASK_ROLE_REASON,
  WEFT_TASK_ROLE_WAKE,
  WEFT_TASK_ROLE_IGNORED,
} WeftTaskRole;

/* How the decoder interpreted one mark. */
typedef struct
{
  guint64 event;
  guint64 task : WEFT_THREAD_BITS;
  guint64 worker : WEFT_THREAD_BITS;
  guint64 role : 3;
} WeftTaskMark;
