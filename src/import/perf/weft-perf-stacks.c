/* SPDX-License-Identifier: MIT */

#include "import/perf/weft-perf-stacks.h"

#include "import/perf/weft-hiperf-stacks.h"
#include "import/perf/weft-perf-features.h"
#include "import/symbols/weft-symbolizer.h"

#include <glib/gi18n.h>

#define MOST_ADDRESSES (WEFT_PERF_LARGEST_RECORD / 8)
/* For the sample's own address, and the marker before it. */
#define ROOM_IN_FRONT 2
#define BRANCH_SIZE 24
#define BUILD_ID_SIZE 20
#define MOST_QUEUED 16

/* What <linux/perf_event.h> may lack */
#define CONTEXT_USER_DEFERRED ((guint64) -640)
#define MISC_HAS_BUILD_ID (1 << 14)
#define MISC_HAS_BUILD_ID_SIZE (1 << 15)
#define KSYMBOL_IS_GONE 1

/* A chain waits here while its entry comes into the processor's cache. */
typedef struct
{
  WeftCallChain chain;
  guint64 id;
  gsize record; /* in the batch */
} Queued;

struct _WeftPerfStacks
{
  const WeftPerfFile *file;
  WeftSymbolizer *symbolizer;
  WeftHiperfStacks *hiperf; /* may be NULL */
  WeftPerfWindow window;    /* for deferred chains */

  guint64 registers[64];
  guint64 *chain; /* within `addresses`, after those that are queued */
  gsize length;
  guint n_queued;
  gsize n_queued_addresses; /* at most MOST_ADDRESSES */
  Queued queue[MOST_QUEUED];
  guint64 addresses[ROOM_IN_FRONT + 2 * MOST_ADDRESSES];
};

static gboolean
is_from_guest (const WeftPerfRecord *record)
{
  return (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) >= PERF_RECORD_MISC_GUEST_KERNEL;
}

/* Each entry is laid out as a record. */
static void
add_build_ids (WeftPerfStacks *self)
{
  WeftBytes all = weft_perf_file_get_feature (self->file, WEFT_FEATURE_BUILD_IDS);

  while (all.rest.length >= WEFT_PERF_HEADER_SIZE)
    {
      WeftPerfRecord record;
      WeftBytes bytes;
      WeftText id;
      guint64 size;

      weft_perf_record_init (&record, all.rest, 0, all.big_endian);
      bytes = weft_perf_record_get_bytes (&record);
      weft_bytes_take (&bytes, 4);
      id = weft_bytes_take (&bytes, BUILD_ID_SIZE);
      size = weft_bytes_take_number (&bytes, 1);
      weft_bytes_take (&bytes, 3);
      if (bytes.overrun)
        return;

      if (record.misc & MISC_HAS_BUILD_ID_SIZE)
        id.length = MIN (id.length, size);
      if (!is_from_guest (&record))
        weft_symbolizer_add_build_id (self->symbolizer, weft_bytes_take_string (&bytes), id);
      weft_bytes_take (&all, record.size);
    }
}

static void
add_stored (WeftPerfStacks *self, WeftPerfFile *file, WeftStoredSymbols kind, WeftText bytes)
{
  if (bytes.length > 0 && !weft_symbolizer_add_stored (self->symbolizer, kind, bytes))
    weft_perf_file_report (file, WEFT_PROBLEM_BAD_METADATA, G_MAXUINT64,
                           _ ("the symbols that it stores"));
}

WeftPerfStacks *
weft_perf_stacks_new (WeftPerfFile *file, const WeftSymbolOptions *options)
{
  WeftPerfStacks *self = g_new0 (WeftPerfStacks, 1);
  WeftSymbolOptions dated = *options;

  dated.trace_time = weft_bound_trace_time (options->trace_time, file->last_time);
  self->file = file;
  self->symbolizer =
      weft_symbolizer_new (&dated, weft_byte_source_get_cancellable (file->stores.file));
  weft_symbolizer_set_system (self->symbolizer, weft_perf_file_get_string (file, WEFT_FEATURE_HOST),
                              weft_perf_file_get_string (file, WEFT_FEATURE_ARCHITECTURE),
                              weft_perf_file_get_string (file, WEFT_FEATURE_RELEASE));
  add_build_ids (self);

  if (file->kallsyms != NULL)
    add_stored (self, file, WEFT_SYMBOLS_KALLSYMS, weft_text_of_bytes (file->kallsyms));
  add_stored (self, file, WEFT_SYMBOLS_SIMPLEPERF,
              weft_perf_file_get_feature (file, WEFT_FEATURE_SIMPLEPERF_FILES).rest);
  add_stored (self, file, WEFT_SYMBOLS_SIMPLEPERF_PROTO,
              weft_perf_file_get_feature (file, WEFT_FEATURE_SIMPLEPERF_FILES_2).rest);
  add_stored (self, file, WEFT_SYMBOLS_HIPERF,
              weft_perf_file_get_feature (file, WEFT_FEATURE_HIPERF_FILES).rest);

  for (guint number = WEFT_FEATURE_HIPERF_STACKS;
       self->hiperf == NULL && number >= WEFT_FEATURE_HIPERF_OLD_STACKS; number--)
    self->hiperf = weft_hiperf_stacks_parse (weft_perf_file_get_feature (file, number));
  return self;
}

void
weft_perf_stacks_free (WeftPerfStacks *self)
{
  g_clear_pointer (&self->hiperf, weft_hiperf_stacks_free);
  weft_perf_window_clear (&self->window);
  weft_symbolizer_free (self->symbolizer);
  g_free (self);
}

/* MMAP2 tells the file by its build id, or else by its device and inode. */
static void
take_identity (WeftMapping *mapping, WeftBytes *bytes, gboolean has_build_id)
{
  if (has_build_id)
    {
      guint64 size = weft_bytes_take_number (bytes, 1);

      weft_bytes_take (bytes, 3);
      mapping->build_id = weft_bytes_take (bytes, BUILD_ID_SIZE);
      mapping->build_id.length = MIN (mapping->build_id.length, size);
      return;
    }
  weft_bytes_take (bytes, 8);
  mapping->inode = weft_bytes_take_number (bytes, 8);
  weft_bytes_take (bytes, 8);
}

static gboolean
follow_map (WeftPerfStacks *self, const WeftPerfRecord *record)
{
  WeftBytes bytes = weft_perf_record_get_bytes (record);
  WeftMapping mapping = { (gint32) weft_bytes_take_number (&bytes, 4) };

  weft_bytes_take (&bytes, 4);
  mapping.start = weft_bytes_take_number (&bytes, 8);
  mapping.length = weft_bytes_take_number (&bytes, 8);
  mapping.offset = weft_bytes_take_number (&bytes, 8);
  if (record->type == PERF_RECORD_MMAP2)
    {
      take_identity (&mapping, &bytes, (record->misc & MISC_HAS_BUILD_ID) != 0);
      mapping.protection = (guint32) weft_bytes_take_number (&bytes, 4);
      weft_bytes_take (&bytes, 4);
    }
  mapping.path = weft_bytes_take_string (&bytes);

  if ((record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL)
    mapping.pid = WEFT_KERNEL_PID;
  if (!bytes.overrun && !is_from_guest (record))
    weft_symbolizer_map (self->symbolizer, &mapping);
  return !bytes.overrun;
}

static gboolean
follow_kernel_symbol (WeftPerfStacks *self, const WeftPerfRecord *record)
{
  WeftBytes bytes = weft_perf_record_get_bytes (record);
  guint64 address = weft_bytes_take_number (&bytes, 8), length = weft_bytes_take_number (&bytes, 4);

  weft_bytes_take (&bytes, 2);
  if (!(weft_bytes_take_number (&bytes, 2) & KSYMBOL_IS_GONE) && !bytes.overrun)
    weft_symbolizer_add_kernel_symbol (self->symbolizer, address, length,
                                       weft_bytes_take_string (&bytes));
  return !bytes.overrun;
}

gboolean
weft_perf_stacks_follow (WeftPerfStacks *self, const WeftPerfRecord *record)
{
  WeftPerfTask task;

  switch (record->type)
    {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      return follow_map (self, record);
    case PERF_RECORD_KSYMBOL:
      return follow_kernel_symbol (self, record);
    case PERF_RECORD_COMM:
      if (record->misc & PERF_RECORD_MISC_COMM_EXEC && weft_perf_task_parse (&task, record))
        weft_symbolizer_exec (self->symbolizer, task.pid);
      return TRUE;
    case PERF_RECORD_FORK:
      /* One that is made up is for a process whose own maps follow. */
      if (!(record->misc & PERF_RECORD_MISC_FORK_EXEC) && weft_perf_task_parse (&task, record)
          && task.pid != task.parent_pid)
        weft_symbolizer_fork (self->symbolizer, task.parent_pid, task.pid);
      return TRUE;
    default:
      return TRUE;
    }
}

static inline void
append (WeftPerfStacks *self, guint64 address)
{
  if (self->length < MOST_ADDRESSES)
    self->chain[self->length++] = address;
}

static inline gsize
copy_words (guint64 *to, gsize room, WeftText from, gboolean big_endian)
{
  gsize n = MIN (from.length / 8, room);

  memcpy (to, from.data, n * 8);
  for (gsize i = 0; big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN) && i < n; i++)
    to[i] = GUINT64_SWAP_LE_BE (to[i]);
  return n;
}

/* The chain ends with a marker and a cookie. The user's part came later, in a record of its own. */
static void
append_deferred (WeftPerfStacks *self)
{
  const guint64 *place =
      g_hash_table_lookup (self->file->deferred_chains, &self->chain[self->length - 1]);
  WeftPerfRecord record;
  WeftBytes bytes;

  self->length -= 2;
  if (place == NULL
      || !weft_perf_file_read_record (self->file, &self->window, *place, &record, NULL))
    return;

  bytes = weft_perf_record_get_bytes (&record);
  weft_bytes_take (&bytes, 8);
  append (self, PERF_CONTEXT_USER);
  for (guint64 n = weft_bytes_take_number (&bytes, 8); n > 0 && bytes.rest.length >= 8; n--)
    append (self, weft_bytes_take_number (&bytes, 8));
}

/* With `--call-graph lbr`, the branches are the user's calls, which replace its chain's callers. */
static void
append_calls (WeftPerfStacks *self, WeftBytes branches)
{
  gsize user = 0;

  while (user < self->length && self->chain[user] != PERF_CONTEXT_USER)
    user++;
  if (user + 1 < self->length)
    self->length = user + 2;
  else
    {
      self->length = user;
      append (self, PERF_CONTEXT_USER);
      append (self, weft_get_unsigned (branches.rest.data + 8, 8, branches.big_endian));
    }

  /* A caller is looked up just before its address, as that is usually where the call returns. */
  while (branches.rest.length >= BRANCH_SIZE)
    {
      append (self, weft_bytes_take_number (&branches, 8) + 1);
      weft_bytes_take (&branches, BRANCH_SIZE - 8);
    }
}

static guint64
get_marker (const WeftPerfRecord *record)
{
  switch (record->misc & PERF_RECORD_MISC_CPUMODE_MASK)
    {
    case PERF_RECORD_MISC_KERNEL:
      return PERF_CONTEXT_KERNEL;
    case PERF_RECORD_MISC_HYPERVISOR:
      return PERF_CONTEXT_HV;
    case PERF_RECORD_MISC_GUEST_KERNEL:
      return PERF_CONTEXT_GUEST_KERNEL;
    case PERF_RECORD_MISC_GUEST_USER:
      return PERF_CONTEXT_GUEST_USER;
    default:
      return PERF_CONTEXT_USER;
    }
}

static inline void
start_with (WeftPerfStacks *self, guint64 ip, guint64 marker)
{
  gsize first = 0;

  while (first < self->length && self->chain[first] >= PERF_CONTEXT_MAX)
    first++;
  if (first < self->length && self->chain[first] == ip)
    return;
  self->chain -= ROOM_IN_FRONT;
  self->length += ROOM_IN_FRONT;
  self->chain[0] = marker;
  self->chain[1] = ip;
}

static inline void
gather_chain (WeftPerfStacks *self, const WeftPerfRecord *record, const WeftPerfSample *sample)
{
  self->chain = self->addresses + self->n_queued_addresses + ROOM_IN_FRONT;
  self->length = copy_words (self->chain, MOST_ADDRESSES, sample->chain, record->big_endian);

  if (self->length == 0 && self->hiperf != NULL
      && record->body.length >= (gsize) record->layout->size + 16)
    self->length = weft_hiperf_stacks_expand (
        self->hiperf, weft_perf_record_get_pid (record),
        weft_get_unsigned (weft_text_end (record->body) - 8, 8, record->big_endian), self->chain,
        MOST_ADDRESSES);
  else if (self->length >= 2 && self->chain[self->length - 2] == CONTEXT_USER_DEFERRED)
    append_deferred (self);
  else if (sample->branches.length > 0
           && record->event->branch_type & PERF_SAMPLE_BRANCH_CALL_STACK)
    append_calls (self, (WeftBytes){ sample->branches, record->big_endian });

  if (record->layout->ip >= 0)
    start_with (self, weft_perf_record_get_field (record, record->layout->ip, 0),
                get_marker (record));
}

void
weft_perf_stacks_flush (WeftPerfStacks *self, WeftBatch *batch)
{
  for (const Queued *one = self->queue; one < self->queue + self->n_queued; one++)
    batch->records[one->record].frames =
        weft_symbolizer_look_up_chain (self->symbolizer, &one->chain, one->id);
  self->n_queued = 0;
  self->n_queued_addresses = 0;
}

void
weft_perf_stacks_add_frames (WeftPerfStacks *self, const WeftPerfRecord *record,
                             const WeftPerfSample *sample, WeftBatch *batch)
{
  WeftCallChain chain = { weft_perf_record_get_pid (record),
                          (record->misc & PERF_RECORD_MISC_CPUMODE_MASK)
                              == PERF_RECORD_MISC_KERNEL };
  gsize last = batch->n_records - 1;
  WeftUserState user;

  batch->records[last].has_frames = WEFT_FRAMES_ARE_SHARED;
  gather_chain (self, record, sample);
  chain.addresses = self->chain;
  chain.n_addresses = self->length;
  if (sample->registers.length > 0 && sample->stack.length > 0)
    {
      copy_words (self->registers, G_N_ELEMENTS (self->registers), sample->registers,
                  record->big_endian);
      user = (WeftUserState){ sample->abi == PERF_SAMPLE_REGS_ABI_32, record->event->register_mask,
                              self->registers, sample->stack };
      chain.user = &user;
      batch->records[last].frames = weft_symbolizer_list_frames (self->symbolizer, &chain);
      return;
    }

  self->queue[self->n_queued++] =
      (Queued){ chain, weft_symbolizer_identify_chain (self->symbolizer, &chain), last };
  self->n_queued_addresses = (gsize) (self->chain + self->length - self->addresses);
  if (self->n_queued == MOST_QUEUED || self->n_queued_addresses > MOST_ADDRESSES)
    weft_perf_stacks_flush (self, batch);
}

void
weft_perf_stacks_describe (WeftPerfStacks *self, GString *out)
{
  g_autofree char *lines = weft_symbolizer_dup_description (self->symbolizer);

  if (lines != NULL)
    g_string_append (out, lines);
}
