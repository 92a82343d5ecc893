/* SPDX-License-Identifier: MIT */

/* For the thread that decodes the trace. The decoder owns its tasks and workers. */

#pragma once

#include "domains/ffrt/weft-ffrt-domain.h"
#include "domains/ffrt/weft-task-mark.h"
#include "import/decode/weft-call-stack.h"

typedef struct _WeftFfrt WeftFfrt;
typedef struct _WeftLiveTask WeftLiveTask;

/* A begin mark whose meaning depends on the next mark: either the task wrote it, or the runtime
 * is repeating it. */
typedef struct
{
  gint64 time;
  guint64 event;
  WeftSliceLabel label;
} WeftHeldBegin;

typedef struct
{
  WeftLiveThread *thread;
  WeftColumn *carried;
  WeftLiveTask *task;     /* that it carries, or NULL */
  WeftLiveTask *finished; /* by its latest run, or NULL */
  guint outer_depth;      /* of its own slices, outside the run mark */
  GArray *held;           /* of WeftHeldBegin */
  enum
  {
    WEFT_WORKER_ENTERING, /* nothing but begins has followed the run mark */
    WEFT_WORKER_INSIDE,
    WEFT_WORKER_BLOCKING, /* after the reason mark */
    WEFT_WORKER_LEAVING,  /* after the fence that follows it */
  } phase;
} WeftLiveWorker;

typedef struct
{
  gint64 gid;
  guint64 process;
} WeftTaskKey;

struct _WeftLiveTask
{
  WeftTaskKey key;
  WeftLiveThread *thread;
  WeftTask *stored;
  WeftLiveWorker *worker; /* while it runs */
  GByteArray *begins;     /* what each open begin is; may be NULL */
  WeftString reason;      /* for the block that is to come, or is under way */
  guint64 submission;     /* 1 + its wake-up while the task is pending, else 0 */
};

struct _WeftFfrt
{
  GHashTable *tasks;     /* of WeftLiveTask, by its key */
  GHashTable *labels;    /* from a process and a label to the first task with both */
  GPtrArray *workers;    /* by thread; has holes */
  GHashTable *recovered; /* processes whose tasks the text already shows as threads */
};

static inline WeftLiveWorker *
weft_ffrt_find_worker (const WeftFfrt *self, const WeftLiveThread *thread)
{
  return thread != NULL && thread->id < self->workers->len ? self->workers->pdata[thread->id]
                                                           : NULL;
}

/* The life of a task: weft-task-life.c. */
void weft_ffrt_apply (WeftFfrt *self, WeftScope *scope, const WeftFfrtMark *mark,
                      WeftProcessId process);
void weft_ffrt_join_label (WeftFfrt *self, WeftLiveTask *task, WeftString label);
void weft_ffrt_follow_switch (gpointer self, WeftScope *scope);
void weft_ffrt_note_role (WeftScope *scope, guint64 event, WeftTaskRole role,
                          const WeftLiveTask *task);

/* Gives the held begins to the task. */
void weft_worker_release_begins (WeftLiveWorker *self, WeftScope *scope);

/* Adds each process's counters of tasks, once all are known. */
void weft_count_tasks (WeftScope *scope);

/* The task that the thread carries, or else the thread. */
WeftLiveThread *weft_ffrt_get_actor (WeftFfrt *self, WeftLiveThread *thread);
