/* SPDX-License-Identifier: MIT */

/* Walks the events of one stream, page by page, and reports what is lost or damaged. A cursor
 * borrows its stream and `shared`, and is for one thread at a time. */

#pragma once

#include "import/binary/weft-recording.h"
#include "import/binary/weft-ring-page.h"
#include "import/weft-batch.h"

/* An extent in memory. */
typedef struct
{
  const WeftExtent *extent; /* NULL past the end of the stream */
  char *bytes;              /* NULL if it could not be read */
} WeftLoadedExtent;

/* What all the cursors of a recording share. */
typedef struct
{
  const WeftRecording *recording;
  _Atomic guint64 size_read;
  GError *_Atomic error; /* the first failure to read that was not damage */
} WeftStreamProgress;

/* Set the first two members, and leave the rest zero. */
typedef struct
{
  const WeftStream *stream;
  WeftStreamProgress *shared;

  /* The current event */
  WeftRingPage page;
  gint64 time;  /* WEFT_TIME_MAX at the end */
  guint32 lost; /* just before it */

  gint64 horizon; /* the time of the last page that is in memory */
  WeftLoadedExtent current;
  WeftLoadedExtent following;
  gsize page_offset;
  guint64 page_time;
  gboolean has_had_page;
  guint n_loaded;
} WeftStreamCursor;

/* Where a cursor leaves what it finds. */
typedef struct
{
  WeftBatch *batch;
  GPtrArray *spent; /* takes the extents that it has left, which records may still point into */
} WeftStreamSink;

void weft_stream_cursor_start (WeftStreamCursor *self, WeftStreamSink sink);
void weft_stream_cursor_clear (WeftStreamCursor *self);

/* Given the result of the last weft_ring_page_step(), advances to the next event or the end. */
void weft_stream_cursor_settle (WeftStreamCursor *self, WeftRingStep step, WeftStreamSink sink);
