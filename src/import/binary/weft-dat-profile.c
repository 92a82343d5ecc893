/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-dat-profile.h"

#include "import/symbols/weft-symbolizer.h"
#include "model/weft-stack.h"

#include <glib/gi18n.h>
#include <pthread.h>

#define MAX_FRAMES 256
#define LONGEST_LINE 8192
#define LONGEST_BUILD_ID 64
#define LONGEST_FRAME_LINES (64 << 10)
#define MOST_LIST_BYTES ((gsize) 1 << 30)

typedef struct
{
  WeftText path, build_id;
} Binary;

typedef struct
{
  guint64 frame;
  GString *lines;
} NamedFrame;

typedef struct
{
  guint64 id; /* of a payload's frames */
  WeftText list;
} Chain;

struct _WeftDatProfile
{
  GStringChunk *texts;
  GArray *binaries; /* from number 0, which is none */

  pthread_mutex_t lock; /* for the rest */
  WeftSymbolizer *symbolizer;
  GHashTable *frames, *chains;
  gsize list_bytes;
};

const char *
weft_dat_profile_rename_event (const char *name)
{
  return g_str_equal (name, WEFT_DAT_SAMPLE_EVENT)       ? "cpu-clock"
         : g_str_equal (name, WEFT_DAT_USER_STACK_EVENT) ? "user_stack"
                                                         : NULL;
}

static void
named_frame_free (gpointer data)
{
  g_string_free (((NamedFrame *) data)->lines, TRUE);
  g_free (data);
}

static WeftText
keep (WeftDatProfile *self, const char *data, gsize length)
{
  return (WeftText){ g_string_chunk_insert_len (self->texts, data, (gssize) length), length };
}

static GString *
ensure_lines (WeftDatProfile *self, guint64 frame)
{
  NamedFrame *named = g_hash_table_lookup (self->frames, &frame);

  if (named == NULL)
    g_hash_table_add (
        self->frames,
        named = g_memdup2 (&(NamedFrame){ frame, g_string_sized_new (0) }, sizeof *named));
  return named->lines;
}

static const Binary *
get_binary (const WeftDatProfile *self, guint64 frame)
{
  guint number = (guint) (frame >> WEFT_FRAME_OFFSET_BITS);

  return &g_array_index (self->binaries, Binary, number < self->binaries->len ? number : 0);
}

/* "BUILD-ID PATH", with "-" for no id. */
static void
take_binary (WeftDatProfile *self, WeftText values)
{
  WeftText digits = weft_text_split (&values, ' ');
  gsize length = MIN (digits.length / 2, LONGEST_BUILD_ID);
  char id[LONGEST_BUILD_ID];

  for (gsize i = 0; i < length; i++)
    id[i] = (char) ((g_ascii_xdigit_value (digits.data[2 * i]) & 15) << 4
                    | (g_ascii_xdigit_value (digits.data[2 * i + 1]) & 15));
  if (self->binaries->len <= WEFT_MAX_BINARIES)
    g_array_append_vals (self->binaries,
                         &(Binary){ keep (self, values.data, MIN (values.length, LONGEST_LINE)),
                                    length > 0 ? keep (self, id, length) : (WeftText){ 0 } },
                         1);
}

/* "FRAME NAME". A frame has several where functions were inlined. */
static void
take_name (WeftDatProfile *self, WeftText values)
{
  WeftText digits = weft_text_split (&values, ' ');
  GString *lines;
  gint64 frame;

  if (values.length == 0 || values.length > LONGEST_LINE
      || weft_scan_hex (digits.data, weft_text_end (digits), &frame) != weft_text_end (digits))
    return;
  lines = ensure_lines (self, (guint64) frame);
  self->list_bytes -= lines->len;
  if (lines->len < LONGEST_FRAME_LINES && self->list_bytes < MOST_LIST_BYTES)
    weft_frame_list_add (lines, WEFT_STACK_USER, values, get_binary (self, (guint64) frame)->path);
  self->list_bytes += lines->len;
}

WeftDatProfile *
weft_dat_profile_new (WeftText option, const WeftSymbolOptions *symbols, GCancellable *cancellable,
                      GArray *problems)
{
  WeftDatProfile *self = g_new0 (WeftDatProfile, 1);
  gint64 n_lost = 0;

  self->texts = g_string_chunk_new (LONGEST_FRAME_LINES);
  self->binaries = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Binary)), 1);
  self->symbolizer = weft_symbolizer_new (symbols, cancellable);
  self->frames = g_hash_table_new_full (weft_id_hash, g_int64_equal, named_frame_free, NULL);
  self->chains = g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL);
  pthread_mutex_init (&self->lock, NULL);

  while (option.length > 0)
    {
      WeftText line = weft_text_split (&option, '\n');

      if (weft_text_take (&line, "binary "))
        take_binary (self, line);
      else if (weft_text_take (&line, "name "))
        take_name (self, line);
      else if (weft_text_take (&line, "lost "))
        n_lost = weft_text_to_number (line);
    }
  if (n_lost > 0)
    g_array_append_vals (
        problems, &(WeftProblem){ WEFT_PROBLEM_LOST_SAMPLES, .events = (guint64) n_lost }, 1);
  return self;
}

void
weft_dat_profile_free (WeftDatProfile *self)
{
  g_string_chunk_free (self->texts);
  g_array_unref (self->binaries);
  weft_symbolizer_free (self->symbolizer);
  g_hash_table_unref (self->frames);
  g_hash_table_unref (self->chains);
  pthread_mutex_destroy (&self->lock);
  g_free (self);
}

static void
add_kernel_frame (GString *list, WeftKernel *kernel, guint64 address)
{
  const char *name = weft_kernel_find_symbol (kernel, address, NULL);

  if (name != NULL)
    weft_frame_list_add (list, WEFT_STACK_KERNEL, weft_text_of (name), (WeftText){ 0 });
  else
    weft_frame_list_add_address (list, WEFT_STACK_KERNEL, address, (WeftText){ 0 });
}

static const GString *
name_user_frame (WeftDatProfile *self, guint64 frame)
{
  const Binary *binary = get_binary (self, frame);
  guint64 offset = frame & WEFT_FRAME_OFFSET_MASK;
  GString *lines = ensure_lines (self, frame);

  if (lines->len > 0)
    return lines;
  /* Without an id, a file of that path here may be quite another. */
  if (binary->build_id.length > 0)
    weft_symbolizer_add_frame (self->symbolizer, lines, binary->path, binary->build_id, offset);
  else if (frame != 0)
    weft_frame_list_add_address (lines, WEFT_STACK_USER, offset, binary->path);
  else
    weft_frame_list_add (lines, WEFT_STACK_USER, weft_text_of ("[unknown]"), (WeftText){ 0 });
  self->list_bytes += lines->len;
  return lines;
}

static WeftText
make_list (WeftDatProfile *self, WeftKernel *kernel, WeftText chain)
{
  g_autoptr (GString) list = g_string_new (NULL);
  WeftBytes bytes = { chain, kernel->big_endian };
  guint64 n_kernel = weft_bytes_take_number (&bytes, 2);
  guint64 n_frames = n_kernel + weft_bytes_take_number (&bytes, 2);

  for (guint i = 0; i < MIN (n_frames, MAX_FRAMES) && bytes.rest.length >= sizeof (guint64); i++)
    {
      guint64 frame = weft_bytes_take_number (&bytes, sizeof frame);

      if (i < n_kernel)
        add_kernel_frame (list, kernel, frame);
      else
        {
          const GString *lines = name_user_frame (self, frame);

          g_string_append_len (list, lines->str, (gssize) lines->len);
        }
    }
  self->list_bytes += list->len;
  return keep (self, list->str, list->len);
}

WeftText
weft_dat_profile_list_frames (WeftDatProfile *self, WeftKernel *kernel, WeftText payload)
{
  WeftText frames = weft_text_after (payload, MIN (WEFT_CHAIN_N_KERNEL_AT, payload.length));
  Chain chain = { weft_id_add_text (1, frames) };
  const Chain *known;

  pthread_mutex_lock (&self->lock);
  if ((known = g_hash_table_lookup (self->chains, &chain)) != NULL)
    chain = *known;
  else if (self->list_bytes < MOST_LIST_BYTES)
    {
      chain.list = make_list (self, kernel, frames);
      g_hash_table_add (self->chains, g_memdup2 (&chain, sizeof chain));
    }
  pthread_mutex_unlock (&self->lock);
  return chain.list;
}

void
weft_dat_profile_fill (WeftDatProfile *self, WeftKernel *kernel, WeftText payload, WeftBatch *batch,
                       WeftRecord *record)
{
  WeftBytes bytes = { payload, kernel->big_endian };

  record->frames = weft_dat_profile_list_frames (self, kernel, payload);
  record->has_frames = record->frames.length > 0 ? WEFT_FRAMES_ARE_SHARED : FALSE;
  if (record->frames.data == NULL)
    weft_batch_add_problem (batch, (WeftProblem){ WEFT_PROBLEM_LIMIT, WEFT_WHERE_TIME, record->time,
                                                  .detail = _ ("too many frames of stacks") });
  if (record->kind == WEFT_RECORD_STACK)
    return;

  weft_bytes_take (&bytes, WEFT_CHAIN_PERIOD_AT);
  record->kind = WEFT_RECORD_SAMPLE;
  record->sample.period = (gint64) weft_bytes_take_number (&bytes, 4);
}
