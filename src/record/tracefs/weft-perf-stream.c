/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-perf-stream.h"

#include "base/weft-number.h"
#include "import/binary/weft-dat-profile.h"
#include "import/symbols/weft-address-space.h"
#include "record/tracefs/weft-tracefs-protocol.h"

#include <linux/perf_event.h>

#define HEADER_SIZE 8
#define BUILD_ID_SIZE 20
#define MOST_PENDING_BYTES ((gsize) 256 << 20)

typedef struct
{
  gint64 time;
  guint32 type;
  guint16 misc, stream, cpu, length;
  char body[];
} Record;

typedef struct
{
  gint64 perf, trace;
} Moment;

struct _WeftPerfStream
{
  const WeftKernel *kernel;
  WeftBinaryTable *binaries;
  WeftProcesses *processes;
  GHashTable *thread_counts; /* by pid, of the processes whose birth was seen */
  GPtrArray *pending;        /* of Record */
  gsize pending_bytes;
  Moment last; /* zero before the first */
  guint64 n_lost;
};

WeftPerfStream *
weft_perf_stream_new (const WeftKernel *kernel, WeftBinaryTable *binaries)
{
  return g_memdup2 (&(WeftPerfStream){ kernel, binaries, weft_processes_new (),
                                       g_hash_table_new (NULL, NULL),
                                       g_ptr_array_new_with_free_func (g_free) },
                    sizeof (WeftPerfStream));
}

void
weft_perf_stream_free (WeftPerfStream *self)
{
  weft_processes_free (self->processes);
  g_hash_table_unref (self->thread_counts);
  g_ptr_array_unref (self->pending);
  g_free (self);
}

guint64
weft_perf_stream_count_lost (const WeftPerfStream *self)
{
  return self->n_lost;
}

/* A map's module is the number of its binary. */
static void
add_map (WeftPerfStream *self, gint32 pid, WeftMap map, guint binary)
{
  map.module = GUINT_TO_POINTER (binary);
  if (map.start < map.end)
    weft_processes_map (self->processes, pid, map);
}

static guint64
take_hex (WeftText *line, char separator)
{
  WeftText digits = weft_text_split (line, separator);
  gint64 number = 0;

  weft_scan_hex (digits.data, weft_text_end (digits), &number);
  return (guint64) number;
}

/* "5581e000-55820000 r-xp 00002000 fe:01 1234   /usr/bin/loom" */
void
weft_perf_stream_add_maps (WeftPerfStream *self, gint32 pid, WeftText maps)
{
  while (maps.length > 0)
    {
      WeftText line = weft_text_split (&maps, '\n');
      WeftMap map = { take_hex (&line, '-') };
      gint64 inode;

      map.end = take_hex (&line, ' ');
      weft_text_split (&line, ' ');
      map.offset = take_hex (&line, ' ');
      weft_text_split (&line, ' ');
      inode = weft_text_to_number (weft_text_split (&line, ' '));
      add_map (self, pid, map,
               weft_binary_table_add (self->binaries, weft_text_trim (line), weft_text_of (""),
                                      (guint64) inode));
    }
}

static void
add_record (WeftPerfStream *self, const Record *header, WeftText body)
{
  gboolean big_endian = self->kernel->big_endian;
  Record *record;

  if (body.length < 2 * sizeof (guint64))
    return;
  if (header->type == PERF_RECORD_LOST)
    self->n_lost += (guint32) weft_get_unsigned (body.data + sizeof (guint64), 8, big_endian);
  else if (self->pending_bytes > MOST_PENDING_BYTES)
    self->n_lost++;
  else
    {
      record = g_malloc (sizeof *record + body.length);
      *record = *header;
      record->time = (gint64) (weft_get_unsigned (header->type == PERF_RECORD_SAMPLE
                                                      ? body.data + sizeof (guint64)
                                                      : weft_text_end (body) - sizeof (guint64),
                                                  8, big_endian)
                               & G_MAXINT64);
      record->length = (guint16) body.length;
      memcpy (record->body, body.data, body.length);
      g_ptr_array_add (self->pending, record);
      self->pending_bytes += sizeof *record + body.length;
    }
}

void
weft_perf_stream_add_pages (WeftPerfStream *self, guint stream, guint cpu, WeftText pages)
{
  for (gsize size = self->kernel->page_size; pages.length >= size;
       pages = weft_text_after (pages, size))
    for (WeftBytes page = { { pages.data, size }, self->kernel->big_endian }; !page.overrun;)
      {
        Record header = { .type = (guint32) weft_bytes_take_number (&page, 4) };

        header.misc = (guint16) weft_bytes_take_number (&page, 2);
        header.stream = (guint16) stream;
        header.cpu = (guint16) cpu;
        /* The zeros after the last make a size that no page has. */
        add_record (self, &header,
                    weft_bytes_take (&page, weft_bytes_take_number (&page, 2) - HEADER_SIZE));
      }
}

static void
take_map (WeftPerfStream *self, const Record *record, WeftBytes body)
{
  gint32 pid = (gint32) weft_bytes_take_number (&body, 4);
  gboolean has_id = (record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID) != 0;
  WeftText build_id = weft_text_of ("");
  guint64 inode = 0;
  WeftMap map;

  weft_bytes_take (&body, 4);
  map.start = weft_bytes_take_number (&body, 8);
  map.end = map.start + weft_bytes_take_number (&body, 8);
  map.offset = weft_bytes_take_number (&body, 8);
  if (has_id)
    {
      guint64 size = weft_bytes_take_number (&body, 1);

      weft_bytes_take (&body, 3);
      build_id = weft_bytes_take (&body, BUILD_ID_SIZE);
      build_id.length = MIN (build_id.length, size);
    }
  else
    {
      weft_bytes_take (&body, 8);
      inode = weft_bytes_take_number (&body, 8);
      weft_bytes_take (&body, 8);
    }
  weft_bytes_take (&body, 8);
  if (!body.overrun)
    add_map (
        self, pid, map,
        weft_binary_table_add (self->binaries, weft_bytes_take_string (&body), build_id, inode));
}

/* A process's maps are dropped with its last thread, or a long recording would keep them all. */
static void
take_life (WeftPerfStream *self, const Record *record, WeftBytes body)
{
  gint32 pid = (gint32) weft_bytes_take_number (&body, 4);
  gint32 parent = (gint32) weft_bytes_take_number (&body, 4);
  guint n_threads =
      GPOINTER_TO_UINT (g_hash_table_lookup (self->thread_counts, GINT_TO_POINTER (pid)));

  if (record->type == PERF_RECORD_FORK && pid != parent)
    {
      weft_processes_fork (self->processes, parent, pid);
      n_threads = 1;
    }
  else if (n_threads == 0)
    return;
  else if (record->type == PERF_RECORD_FORK)
    n_threads++;
  else if (--n_threads == 0)
    weft_processes_exec (self->processes, pid);

  if (n_threads > 0)
    g_hash_table_insert (self->thread_counts, GINT_TO_POINTER (pid), GUINT_TO_POINTER (n_threads));
  else
    g_hash_table_remove (self->thread_counts, GINT_TO_POINTER (pid));
}

/* FALSE where the chain leaves the code: a function without a frame pointer has led it astray. */
static gboolean
add_user_frame (WeftPerfStream *self, const WeftAddressSpace *space, guint64 address,
                WeftChain *chain)
{
  /* A return address may be past the end of its caller. */
  guint64 call = address - (chain->n_user > 0);
  const WeftMap *map = weft_address_space_find (space, call);

  if (map == NULL && chain->n_user > 0)
    return FALSE;
  chain->frames[chain->n_kernel + chain->n_user++] =
      map != NULL && map->module != NULL ? weft_binary_table_make_frame (
          self->binaries, GPOINTER_TO_UINT (map->module), call - map->start + map->offset)
                                         : call & WEFT_FRAME_OFFSET_MASK;
  return TRUE;
}

static void
read_chain (WeftPerfStream *self, WeftBytes body, WeftChain *chain)
{
  const WeftAddressSpace *space =
      weft_processes_get (self->processes, (gint32) weft_bytes_take_number (&body, 4));
  guint64 context = 0;

  chain->tid = (gint32) weft_bytes_take_number (&body, 4);
  chain->n_kernel = chain->n_user = 0;
  weft_bytes_take (&body, 8);
  for (guint64 n = weft_bytes_take_number (&body, 8);
       n > 0 && body.rest.length >= 8 && chain->n_kernel + chain->n_user < WEFT_MAX_CHAIN_FRAMES;
       n--)
    {
      guint64 address = weft_bytes_take_number (&body, 8);

      if (address >= (guint64) PERF_CONTEXT_MAX)
        context = address;
      else if (context == (guint64) PERF_CONTEXT_KERNEL && chain->n_user == 0)
        chain->frames[chain->n_kernel++] = address;
      else if (context == (guint64) PERF_CONTEXT_USER
               && !add_user_frame (self, space, address, chain))
        return;
    }
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE ((*(const Record *const *) a)->time, (*(const Record *const *) b)->time);
}

/* The two clocks drift apart by microseconds in a second. */
static gint64
convert_time (Moment from, Moment to, gint64 time)
{
  double share = (double) (time - from.perf) / (double) MAX (to.perf - from.perf, 1);

  return from.trace + (gint64) (CLAMP (share, -1, 1) * (double) (to.trace - from.trace));
}

void
weft_perf_stream_add_clocks (WeftPerfStream *self, gint64 perf_time, gint64 trace_time,
                             WeftChainFunc func, gpointer data)
{
  Moment now = { perf_time, trace_time };
  guint n = 0;

  g_ptr_array_sort (self->pending, compare_times);
  for (; n < self->pending->len && ((const Record *) self->pending->pdata[n])->time <= now.perf;
       n++)
    {
      const Record *record = self->pending->pdata[n];
      WeftBytes body = { { record->body, record->length }, self->kernel->big_endian };
      WeftChain chain;

      self->pending_bytes -= sizeof *record + record->length;
      if (record->type == PERF_RECORD_MMAP2)
        take_map (self, record, body);
      else if (record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT)
        take_life (self, record, body);
      else if (record->type == PERF_RECORD_COMM && record->misc & PERF_RECORD_MISC_COMM_EXEC)
        weft_processes_exec (self->processes, (gint32) weft_bytes_take_number (&body, 4));
      /* At the first moment, the trace had only just started. */
      else if (record->type == PERF_RECORD_SAMPLE && self->last.trace != 0)
        {
          chain.time = convert_time (self->last, now, record->time);
          chain.period = record->stream == WEFT_STREAM_CLOCK ? WEFT_SAMPLE_PERIOD : 0;
          chain.cpu = record->cpu;
          chain.stream = record->stream;
          read_chain (self, body, &chain);
          func (&chain, data);
        }
    }
  g_ptr_array_remove_range (self->pending, 0, n);
  self->last = now;
}
