/* SPDX-License-Identifier: MIT */

/* One recording under way, as a target's code sees it. That code runs on a thread of its own, and
 * may block. Only the functions for the owner, at the end, may be called from another thread. */

#pragma once

#include "base/weft-save.h"
#include "record/weft-record-error.h"
#include "record/weft-record-options.h"

typedef struct _WeftRecordJob WeftRecordJob;

typedef struct
{
  /* Records until it is asked to stop, and saves. On a failure it first saves what has arrived. */
  gboolean (*record) (WeftRecordJob *job, GError **error);
  /* What may be given as an event, sorted. */
  GStrv (*list_events) (WeftRecordJob *job, GError **error);
} WeftTarget;

typedef enum
{
  WEFT_RECORD_GO_ON,
  WEFT_RECORD_SAVE, /* what the ring holds, and go on */
  WEFT_RECORD_STOP,
} WeftRecordRequest;

const WeftRecordOptions *weft_record_job_get_options (WeftRecordJob *self);
/* It is cancelled by a stop that comes before the start, and by a second stop. */
GCancellable *weft_record_job_get_cancellable (WeftRecordJob *self);

/* Events are flowing. This starts the duration, and the user's command; FALSE if that fails. */
gboolean weft_record_job_started (WeftRecordJob *self, GError **error);
/* For a target that stops by itself. */
void weft_record_job_stop (WeftRecordJob *self);
/* Waits up to `timeout`, in microseconds, for a request: the user's, or the end of the duration or
 * of the command. A stop is given again and again, and a save once. */
WeftRecordRequest weft_record_job_wait (WeftRecordJob *self, gint64 timeout);
/* Each is -1 if the target does not tell. */
void weft_record_job_set_progress (WeftRecordJob *self, gint64 bytes, gint64 lost_events);
/* Something that the user should know, but that does not end the recording. */
void weft_record_job_notify (WeftRecordJob *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Writes a file that only its owner can read: the output if `is_last`, else a numbered one beside
 * it. `reason` is what was caught, or NULL. */
gboolean weft_record_job_save (WeftRecordJob *self, gboolean is_last, const char *reason,
                               WeftWriteFunc write, gpointer data, GError **error);

/* For the owner */

typedef enum
{
  WEFT_RECORD_NEWS_STARTED,
  WEFT_RECORD_NEWS_STOPPING,
  WEFT_RECORD_NEWS_PROGRESS,
  WEFT_RECORD_NEWS_NOTICE,
  WEFT_RECORD_NEWS_SAVED,
} WeftRecordNewsKind;

typedef struct
{
  WeftRecordNewsKind kind;
  gint64 bytes, lost_events;
  char *text; /* a notice, or the reason for a save; may be NULL */
  GFile *file;
} WeftRecordNews;

/* Called on the job's thread. It borrows the news. */
typedef void (*WeftRecordNewsFunc) (const WeftRecordNews *news, gpointer data);

/* Copies the options. `func` may be NULL. */
WeftRecordJob *weft_record_job_new (const WeftRecordOptions *options, WeftRecordNewsFunc func,
                                    gpointer data);
void weft_record_job_free (WeftRecordJob *self);
/* Fails now if the recording could not be saved later. It blocks. */
gboolean weft_record_job_check_output (WeftRecordJob *self, GError **error);
void weft_record_job_ask (WeftRecordJob *self, WeftRecordRequest request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftRecordJob, weft_record_job_free)
