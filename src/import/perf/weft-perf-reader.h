/* SPDX-License-Identifier: MIT */

/* What the parts of the reader share. */

#pragma once

#include "import/binary/weft-tracepoints.h"
#include "import/perf/weft-perf-merge.h"
#include "import/perf/weft-perf-stacks.h"

#define WEFT_PERF_N_KEPT_WINDOWS 256
#define WEFT_PERF_PAYLOAD_ROOM ((gsize) 128 << 10)

/* A batch's scratch. */
typedef struct
{
  WeftPayloadTexts texts;
  gsize n_used; /* the batch is full once this passes WEFT_PERF_PAYLOAD_ROOM */
  /* The last payload may be of any size, and numbers are read 8 bytes at a time. */
  char payloads[WEFT_PERF_PAYLOAD_ROOM + WEFT_PERF_LARGEST_RECORD + 8];
} WeftPerfScratch;

typedef struct
{
  WeftReader parent;
  WeftPerfFile *file;
  WeftTracepoints tracepoints;

  /* For loading */
  WeftSymbolOptions symbols;
  gsize batch_size; /* in records of the file */
  WeftPerfMerge *merge;
  WeftPerfStacks *stacks; /* NULL if no event has any */
  gboolean has_begun;     /* there has been a sample or a switch */
  gboolean has_ended;
  GError *failure; /* ended the merge; reported after the records read so far */
  GString *description, *last_description;                     /* of the first batch and the last */
  WeftNamedType *named_types[PERF_RECORD_SWITCH_CPU_WIDE + 1]; /* by type of record */
  gboolean is_untimed;
  gint64 n_untimed;
  guint32 *lost;  /* by CPU, since its last event; NULL until there is a loss */
  guint64 n_lost; /* that were placed in time */
  guint64 n_lost_in_totals;

  /* For reading events again */
  pthread_mutex_t kept_lock;
  WeftPerfWindow kept[WEFT_PERF_N_KEPT_WINDOWS];
  WeftStateCache states;
} WeftPerfReader;

/* The binding of a tracepoint's samples. NULL if they have no payload, or it has no format. */
static inline const WeftBinding *
weft_perf_reader_get_binding (WeftPerfReader *self, const WeftPerfEvent *event)
{
  const WeftBinding *binding =
      event->type == PERF_TYPE_TRACEPOINT && event->sample_type & PERF_SAMPLE_RAW
              && event->config <= G_MAXUINT16
          ? weft_tracepoints_get_binding (&self->tracepoints, (guint16) event->config)
          : NULL;

  return binding != NULL && binding->format != NULL ? binding : NULL;
}

/* Adds to the batch what the record means, which may be nothing. Call it in order of time. */
void weft_perf_reader_convert (WeftPerfReader *self, const WeftPerfRecord *record,
                               WeftBatch *batch);
/* After the last record. */
void weft_perf_reader_finish_losses (WeftPerfReader *self, WeftBatch *batch);

gboolean weft_perf_reader_describe (WeftEventSource *source, const WeftEvent *event,
                                    const WeftEventRequest *request, GError **error);
