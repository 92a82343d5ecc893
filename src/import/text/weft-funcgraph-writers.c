/* SPDX-License-Identifier: MIT */

#include "import/text/weft-funcgraph-writers.h"

#include "import/text/weft-line.h"
#include "model/weft-state.h"

#define BLOCK_SIZE ((gsize) 256 << 10)

typedef struct
{
  gint32 tid;
  const char *comm; /* may be NULL */
} Writer;

struct _WeftFuncgraphWriters
{
  Writer cpus[WEFT_MAX_CPUS];
  GStringChunk *comms;
};

WeftFuncgraphWriters *
weft_funcgraph_writers_new (void)
{
  WeftFuncgraphWriters *self = g_new (WeftFuncgraphWriters, 1);

  for (guint cpu = 0; cpu < WEFT_MAX_CPUS; cpu++)
    self->cpus[cpu] = (Writer){ -1 };
  self->comms = g_string_chunk_new (1024);
  return self;
}

void
weft_funcgraph_writers_free (WeftFuncgraphWriters *self)
{
  g_string_chunk_free (self->comms);
  g_free (self);
}

static void
settle_record (WeftFuncgraphWriters *self, WeftRecord *record)
{
  const Writer *writer = record->cpu != WEFT_NO_CPU ? &self->cpus[record->cpu] : NULL;

  record->tid = writer != NULL ? writer->tid : -1;
  if (writer != NULL && writer->comm != NULL)
    record->comm = weft_text_of (writer->comm);
}

static void
set_writer (WeftFuncgraphWriters *self, guint cpu, gint32 tid, WeftText comm)
{
  g_autofree char *name = g_strndup (comm.data, comm.length);

  self->cpus[cpu] =
      (Writer){ tid, name != NULL ? g_string_chunk_insert_const (self->comms, name) : NULL };
}

static void
find_first_in (WeftFuncgraphWriters *self, WeftText rest, char newline)
{
  for (const char *arrow; (arrow = weft_text_find (rest, " => ")) != NULL;)
    {
      const char *before = memrchr (rest.data, newline, (gsize) (arrow - rest.data));
      WeftFuncgraphHandover handover;

      rest = weft_text_between (before != NULL ? before + 1 : rest.data, weft_text_end (rest));
      if (weft_funcgraph_handover_parse (
              weft_line_skip_log_prefix (weft_line_take (&rest, newline)), &handover)
          && self->cpus[handover.cpu].tid < 0)
        set_writer (self, handover.cpu, handover.from, handover.from_comm);
    }
}

void
weft_funcgraph_writers_find_first (WeftFuncgraphWriters *self, WeftByteSource *store, char newline)
{
  g_autofree char *block = g_malloc (BLOCK_SIZE);
  guint64 offset = 0;

  /* The load meets the same error, and reports it. */
  for (gssize n; (n = weft_byte_source_read (store, offset, block, BLOCK_SIZE, NULL)) > 0;)
    {
      const char *last = memrchr (block, newline, (gsize) n);
      WeftText lines = weft_text_between (block, last != NULL ? last + 1 : block + n);

      find_first_in (self, lines, newline);
      offset += lines.length;
    }
}

void
weft_funcgraph_writers_settle (WeftFuncgraphWriters *self, WeftBatch *batch,
                               const GArray *handovers)
{
  const WeftPlacedHandover *all = (const WeftPlacedHandover *) handovers->data;
  guint next = 0;

  for (gsize i = 0; i <= batch->n_records; i++)
    {
      for (; next < handovers->len && all[next].index == i; next++)
        set_writer (self, all[next].handover.cpu, all[next].handover.to,
                    all[next].handover.to_comm);
      if (i < batch->n_records && batch->records[i].tid == WEFT_FUNCGRAPH_NO_TASK)
        settle_record (self, &batch->records[i]);
    }
}
