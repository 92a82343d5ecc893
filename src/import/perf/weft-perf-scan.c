/* SPDX-License-Identifier: MIT */

/* The first walk over the records. The recorder copies one CPU's buffer after another, so the file
 * is a series of runs that are each in order. Only their places are kept, to be merged later. */

#include "base/weft-error.h"
#include "base/weft-memory.h"
#include "import/perf/weft-perf-features.h"
#include "import/perf/weft-perf-unpack.h"

#include <glib/gi18n.h>

/* It stays in the processor's cache. */
#define WINDOW_SIZE ((gsize) 128 << 10)
#define RECORDS_BETWEEN_CHECKS 65536
/* After damage, this many plausible headers in a row are taken for records. */
#define N_PROVING_RECORDS 4
#define PROOF_SIZE ((gsize) N_PROVING_RECORDS * WEFT_PERF_LARGEST_RECORD)
#define TEXT_SAMPLE 16

typedef struct
{
  WeftPerfFile *file;
  WeftPerfWindow window;
  guint64 end; /* of the span */
  GError *failure;
  guint64 n_records;

  WeftPerfRun run; /* the open one; it may be empty */
  gint64 time;     /* of the last record */

  GArray *pieces; /* of WeftPerfPiece */
  gboolean starts_stream;
  GByteArray *joined; /* a record that simpleperf has split */
} Scan;

/* At least `size` bytes, unless the span ends first. They are valid until the next call. */
static inline WeftText
get_bytes (Scan *self, guint64 place, guint64 size)
{
  WeftText bytes = weft_perf_window_peek (&self->window, place);
  guint64 left = self->end - place;

  if (G_UNLIKELY (bytes.length < MIN (size, left)))
    {
      weft_perf_window_move (&self->window, &self->file->stores, place,
                             MIN (size + WINDOW_SIZE, left), FALSE,
                             self->failure == NULL ? &self->failure : NULL);
      bytes = weft_perf_window_peek (&self->window, place);
    }
  bytes.length = MIN (bytes.length, left);
  return bytes;
}

static inline gboolean
should_continue (Scan *self)
{
  return self->failure == NULL
         && (++self->n_records % RECORDS_BETWEEN_CHECKS != 0
             || (!g_cancellable_set_error_if_cancelled (
                     weft_byte_source_get_cancellable (self->file->stores.file), &self->failure)
                 && weft_check_memory_left (1, &self->failure)));
}

static void
close_run (Scan *self)
{
  if (self->run.span.end > self->run.span.start)
    g_array_append_val (self->file->runs, self->run);
  self->file->n_bytes += self->run.span.end - self->run.span.start;
}

/* What the recorder made up has time 0. It gets runs of its own, since a run is held in memory from
 * its first time to its last. */
static inline void
add_to_run (Scan *self, const WeftPerfRecord *record)
{
  gint64 time = record->time != WEFT_UNKNOWN ? record->time : self->time;

  if (record->place != self->run.span.end || time < self->time || (self->time == 0 && time != 0))
    {
      close_run (self);
      self->run = (WeftPerfRun){ time, { record->place } };
    }
  self->run.span.end = record->place + record->size;
  self->time = time;
  self->file->last_time = MAX (self->file->last_time, time);
}

static inline void
note_tracepoint (Scan *self, const WeftPerfRecord *record)
{
  WeftPerfSample sample;

  if (!weft_perf_sample_parse (&sample, record) || sample.raw.length == 0)
    return;
  self->file->has_tracepoints = TRUE;
  self->file->has_idle_writer |= weft_perf_sample_get_writer (&sample, record) == 0;
  weft_perf_threads_note_writer (&self->file->threads, weft_perf_record_get_tid (record),
                                 weft_perf_sample_get_writer (&sample, record));
}

static void
note_deferred_chain (Scan *self, const WeftPerfRecord *record)
{
  WeftBytes bytes = weft_perf_record_get_bytes (record);
  guint64 *entry = g_memdup2 ((guint64[]){ weft_bytes_take_number (&bytes, 8), record->place },
                              2 * sizeof *entry);

  g_hash_table_replace (self->file->deferred_chains, entry, entry + 1);
}

static inline void
take_kernel_record (Scan *self, WeftPerfRecord *record)
{
  WeftPerfFile *file = self->file;

  if (!weft_perf_record_identify (record, &file->events))
    {
      weft_perf_file_report (file, WEFT_PROBLEM_UNREADABLE_EVENT, record->place, NULL);
      return;
    }
  if (record->time == WEFT_TIME_MAX)
    {
      /* `perf record --off-cpu` sums its samples up at the end of time. */
      if (record->event->type == PERF_TYPE_SOFTWARE
          && record->event->config == PERF_COUNT_SW_BPF_OUTPUT)
        weft_perf_file_report (file, WEFT_PROBLEM_UNREAD_DATA, record->place,
                               _ ("the totals of “perf record --off-cpu”"));
      else
        weft_perf_file_report (file, WEFT_PROBLEM_OUT_OF_RANGE, record->place, NULL);
      return;
    }

  add_to_run (self, record);
  if (record->type == PERF_RECORD_SAMPLE)
    {
      if (record->event->type == PERF_TYPE_TRACEPOINT)
        note_tracepoint (self, record);
    }
  else if (record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE)
    {
      file->has_switch_records = TRUE;
      file->has_thread_switches |= record->type == PERF_RECORD_SWITCH;
    }
  else if (record->type == WEFT_PERF_DEFERRED_CHAIN)
    note_deferred_chain (self, record);
  else if (record->type > WEFT_PERF_DEFERRED_CHAIN)
    weft_perf_file_report (file, WEFT_PROBLEM_UNKNOWN_RECORD, record->place, NULL);
}

/* The start of a piece that is cut short may still unpack to whole records. */
static void
add_piece (Scan *self, const WeftPerfRecord *record)
{
  WeftBytes bytes = weft_perf_record_get_bytes (record);
  guint64 size =
      record->type == WEFT_PERF_COMPRESSED_2 ? weft_bytes_take_number (&bytes, 8) : G_MAXUINT64;
  WeftPerfPiece piece = { record->place + WEFT_PERF_HEADER_SIZE + record->body.length
                              - bytes.rest.length,
                          (guint32) MIN (size, bytes.rest.length), self->starts_stream };

  if (record->place >= self->file->stores.file_size)
    weft_perf_file_report (self->file, WEFT_PROBLEM_BAD_METADATA, record->place,
                           _ ("records that are compressed twice"));
  else if (piece.size > 0)
    {
      g_array_append_val (self->pieces, piece);
      self->starts_stream = FALSE;
    }
}

static void
take_joined (Scan *self, guint64 place)
{
  WeftText bytes = { (const char *) self->joined->data, self->joined->len };
  WeftPerfRecord record = { 0 };

  if (bytes.length >= WEFT_PERF_HEADER_SIZE && bytes.length <= WEFT_PERF_MAX_PART)
    weft_perf_record_init (&record, bytes, place, self->file->big_endian);
  if (record.type < WEFT_PERF_FIRST_RECORDER_TYPE)
    weft_perf_file_report (self->file, WEFT_PROBLEM_BAD_METADATA, place, NULL);
  else
    {
      /* Its size may not have fitted in its header. */
      record.body = weft_text_after (bytes, WEFT_PERF_HEADER_SIZE);
      weft_perf_file_take_metadata (self->file, &record);
    }
  g_byte_array_set_size (self->joined, 0);
}

static gboolean
is_compressed (const WeftPerfRecord *record)
{
  return record->type == WEFT_PERF_COMPRESSED || record->type == WEFT_PERF_COMPRESSED_2;
}

/* Returns how many bytes follow the record and belong to it, though its size leaves them out. */
static guint64
take_recorder_record (Scan *self, const WeftPerfRecord *record)
{
  WeftBytes bytes = weft_perf_record_get_bytes (record);
  guint64 size;

  if (is_compressed (record))
    add_piece (self, record);
  else if (record->type == WEFT_SIMPLEPERF_PIECE && self->joined->len <= WEFT_PERF_MAX_PART)
    g_byte_array_append (self->joined, (const guint8 *) record->body.data,
                         (guint) record->body.length);
  else if (record->type == WEFT_SIMPLEPERF_LAST_PIECE)
    take_joined (self, record->place);
  /* Old versions of simpleperf keep the formats inside the record. */
  else if (record->type == WEFT_PERF_TRACING_DATA
           && (size = weft_bytes_take_number (&bytes, 4)) > bytes.rest.length)
    {
      WeftText formats =
          get_bytes (self, record->place + record->size, MIN (size, WEFT_PERF_MAX_PART));

      weft_perf_file_add_feature (self->file, WEFT_FEATURE_TRACING_DATA,
                                  (WeftText){ formats.data, MIN (formats.length, size) });
      return size;
    }
  else
    weft_perf_file_take_metadata (self->file, record);
  return record->type == WEFT_PERF_AUXTRACE ? weft_bytes_take_number (&bytes, 8) : 0;
}

/* There is room for types that are not known yet. */
static inline gboolean
is_possible (const WeftPerfRecord *record)
{
  return record->size >= WEFT_PERF_HEADER_SIZE
         && (record->type - 1 < G_MAXUINT8
             || (record->type - WEFT_SIMPLEPERF_FIRST_TYPE < G_MAXUINT8
                 && record->size <= WEFT_PERF_MAX_PART));
}

static gboolean
starts_records (Scan *self, guint64 place)
{
  WeftText bytes = get_bytes (self, place, PROOF_SIZE);

  for (guint i = 0; i < N_PROVING_RECORDS && place < self->end; i++)
    {
      WeftPerfRecord record;

      if (bytes.length < WEFT_PERF_HEADER_SIZE)
        return FALSE;
      weft_perf_record_init (&record, bytes, place, self->file->big_endian);
      if (!is_possible (&record) || !weft_perf_record_is_whole (&record)
          || record.type > WEFT_PERF_LAST_RECORDER_TYPE
          || (record.type < WEFT_PERF_FIRST_RECORDER_TYPE
              && (record.type > WEFT_PERF_DEFERRED_CHAIN
                  || !weft_perf_record_identify (&record, &self->file->events))))
        return FALSE;
      bytes = weft_text_after (bytes, record.size);
      place += record.size;
    }
  return TRUE;
}

/* perf's messages, and its command's output, end up in a pipe that shares their descriptor. */
static gboolean
starts_text (WeftText bytes)
{
  for (gsize i = 0; i < MIN (bytes.length, TEXT_SAMPLE); i++)
    if (!g_ascii_isprint (bytes.data[i]) && !g_ascii_isspace (bytes.data[i]))
      return FALSE;
  return bytes.length >= WEFT_PERF_HEADER_SIZE;
}

/* Returns the place of the next record, or the end. */
static guint64
skip_damage (Scan *self, guint64 place)
{
  if (self->file->is_pipe && starts_text (get_bytes (self, place, TEXT_SAMPLE)))
    weft_perf_file_report (self->file, WEFT_PROBLEM_UNREAD_DATA, place,
                           _ ("text that was written to the same pipe"));
  else
    weft_perf_file_report (self->file, WEFT_PROBLEM_BAD_METADATA, place,
                           _ ("bytes that are not records"));

  while (++place < self->end && should_continue (self) && !starts_records (self, place))
    ;
  return place;
}

static guint64
report_cut (Scan *self, guint64 place)
{
  weft_perf_file_report (self->file, WEFT_PROBLEM_TRUNCATED, place, NULL);
  return self->end;
}

/* Returns the place of the next one. */
static inline guint64
take_record (Scan *self, guint64 place)
{
  WeftText bytes = get_bytes (self, place, WEFT_PERF_HEADER_SIZE);
  WeftPerfRecord record;
  guint64 extra;

  if (bytes.length < WEFT_PERF_HEADER_SIZE)
    return report_cut (self, place);
  weft_perf_record_init (&record, bytes, place, self->file->big_endian);
  if (!is_possible (&record))
    return skip_damage (self, place);

  if (!weft_perf_record_is_whole (&record))
    {
      if ((bytes = get_bytes (self, place, record.size)).length < WEFT_PERF_HEADER_SIZE)
        return report_cut (self, place);
      weft_perf_record_init (&record, bytes, place, self->file->big_endian);
      if (!weft_perf_record_is_whole (&record))
        {
          if (is_compressed (&record))
            add_piece (self, &record);
          return report_cut (self, place);
        }
    }

  place += record.size;
  if (record.type < WEFT_PERF_FIRST_RECORDER_TYPE)
    {
      take_kernel_record (self, &record);
      return place;
    }
  extra = take_recorder_record (self, &record);
  return extra <= self->end - place ? place + extra : report_cut (self, record.place);
}

static void
scan_spans (Scan *self, const GArray *spans)
{
  for (guint i = 0; i < spans->len; i++)
    {
      WeftPerfSpan span = g_array_index (spans, WeftPerfSpan, i);

      self->end = span.end;
      self->starts_stream = TRUE;
      while (span.start < span.end && should_continue (self))
        span.start = take_record (self, span.start);
      close_run (self);
      self->run = (WeftPerfRun){ 0 };
    }
}

gboolean
weft_perf_file_scan (WeftPerfFile *self, const GArray *spans, GError **error)
{
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (WeftPerfPiece));
  g_autoptr (GArray) unpacked = g_array_new (FALSE, FALSE, sizeof (WeftPerfSpan));
  g_autoptr (GByteArray) joined = g_byte_array_new ();
  Scan scan = { self, .pieces = pieces, .joined = joined };

  scan_spans (&scan, spans);
  if (scan.failure == NULL && pieces->len > 0
      && weft_perf_file_unpack (self, pieces, unpacked, &scan.failure))
    scan_spans (&scan, unpacked);
  weft_perf_window_clear (&scan.window);
  return weft_propagate_if_error (scan.failure, error);
}
