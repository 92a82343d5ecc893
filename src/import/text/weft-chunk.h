/* SPDX-License-Identifier: MIT */

/* A run of whole events that can be parsed without looking at the rest of the text. A chunk is for
 * one thread at a time, and the records of its batch point into it. */

#pragma once

#include "import/common/weft-event-names.h"
#include "import/text/weft-funcgraph-writers.h"
#include "import/text/weft-line.h"

#define WEFT_MAX_STRETCH_MIB 16
#define WEFT_MAX_STRETCH ((gsize) WEFT_MAX_STRETCH_MIB << 20)

/* Events are missing from `cpu` before the record at `index`. */
typedef struct
{
  gsize index;
  guint cpu; /* WEFT_NO_CPU for all of them */
  guint32 events;
} WeftTextLoss;

typedef struct
{
  /* Given. The text ends before an event's line or at the end of the file. */
  WeftText text;
  WeftText following; /* that event's line, if any */
  guint64 offset;
  char newline;
  gboolean starts_file;

  /* Found. The batch's problems count lines from the start of the chunk. */
  guint64 n_lines;
  gboolean has_header;
  GArray *losses;
  GArray *handovers;    /* of WeftPlacedHandover */
  gboolean lacks_tasks; /* a record has WEFT_FUNCGRAPH_NO_TASK */

  GByteArray *buffer;
  GString *frames; /* of its records; may be NULL */
  WeftNameCache type_cache;
} WeftChunk;

WeftChunk *weft_chunk_new (void);
void weft_chunk_free (WeftChunk *self);
void weft_chunk_parse (WeftChunk *self, WeftEventNames *types, WeftBatch *batch);

/* The last whole line that is an event, unless it is the first line; else no text. */
WeftText weft_chunk_find_last_event (WeftText text, char newline);
/* Extends an event's payload over the lines of `rest` that belong to it. */
void weft_chunk_extend_payload (const WeftNamedType *type, WeftText *payload, WeftText rest,
                                char newline);
