/* SPDX-License-Identifier: MIT */

/* A callstack names its frames by id, and they their mappings, and those their strings. All may
 * come in any order, so each is kept as it came until a sample needs it. */

#include "import/perfetto/weft-perfetto-profile.h"

#include <glib/gi18n.h>

#define MAX_FRAMES 4096
#define LONGEST_PATH 4096
#define LARGEST_ENTRY (1 << 20)
#define LONGEST_FRAME_LIST (1 << 20)
#define MOST_LIST_BYTES ((gsize) 1 << 30)

typedef struct
{
  WeftText message;
  gpointer parsed;
} Entry;

static gpointer
allocate (WeftPerfettoReader *self, gsize size)
{
  return weft_arena_at (&self->staging.bodies, weft_arena_alloc (&self->staging.bodies, size));
}

void
weft_perfetto_intern_for_profile (WeftPerfettoReader *self, WeftSequence *sequence,
                                  const WeftProtoField *entry)
{
  WeftProtoField fields[PB_INTERNED_ID + 1];
  Entry *kept;

  if (entry->wire != WEFT_WIRE_BYTES || entry->bytes.length > LARGEST_ENTRY
      || !weft_staging_has_room (&self->staging)
      || !weft_proto_index (entry->bytes, fields, G_N_ELEMENTS (fields)))
    return;
  kept = allocate (self, sizeof *kept);
  kept->message = weft_staging_keep (&self->staging, entry->bytes);
  g_hash_table_insert (sequence->interned,
                       weft_interned_key (entry->number, fields[PB_INTERNED_ID].value), kept);
}

static Entry *
find_entry (const WeftSequence *sequence, guint table, guint64 id)
{
  return g_hash_table_lookup (sequence->interned, weft_interned_key (table, id));
}

/* No text if there is none. */
static WeftText
find_string (const WeftSequence *sequence, guint table, guint64 id)
{
  Entry *entry = find_entry (sequence, table, id);
  WeftProtoField fields[PB_INTERNED_TEXT + 1];

  if (entry == NULL)
    return (WeftText){ 0 };
  if (entry->parsed == NULL)
    {
      weft_proto_index (entry->message, fields, G_N_ELEMENTS (fields));
      *entry = (Entry){ fields[PB_INTERNED_TEXT].bytes, entry };
    }
  return entry->message;
}

static const char *
join_path (WeftPerfettoReader *self, const WeftSequence *sequence, WeftText mapping)
{
  WeftProtoNumbers parts = { mapping, PB_MAPPING_PATH };
  g_autoptr (GString) path = g_string_new (NULL);

  for (guint64 id; path->len < LONGEST_PATH && weft_proto_numbers_next (&parts, &id);)
    {
      WeftText part = find_string (sequence, PB_INTERNED_PATHS, id);

      if (part.length > 0 && part.data[0] != '/' && (path->len > 0 || part.data[0] != '['))
        g_string_append_c (path, '/');
      g_string_append_len (path, part.data, (gssize) MIN (part.length, LONGEST_PATH));
    }
  return weft_perfetto_keep (self, weft_text_of_string (path));
}

static const WeftPerfettoMapping *
find_mapping (WeftPerfettoReader *self, const WeftSequence *sequence, guint64 id)
{
  Entry *entry = find_entry (sequence, PB_INTERNED_MAPPINGS, id);
  WeftProtoField fields[PB_MAPPING_LOAD_BIAS + 1];
  WeftPerfettoMapping *mapping;

  if (entry == NULL || entry->parsed != NULL)
    return entry != NULL ? entry->parsed : NULL;

  weft_proto_index (entry->message, fields, G_N_ELEMENTS (fields));
  mapping = allocate (self, sizeof *mapping);
  mapping->path = join_path (self, sequence, entry->message);
  mapping->build_id =
      find_string (sequence, PB_INTERNED_BUILD_IDS, fields[PB_MAPPING_BUILD_ID].value);
  mapping->load_bias = fields[PB_MAPPING_LOAD_BIAS].value;
  mapping->id = weft_identify_module (weft_text_of (mapping->path), mapping->build_id);
  return entry->parsed = mapping;
}

static WeftPerfettoFrame *
find_frame (WeftPerfettoReader *self, const WeftSequence *sequence, guint64 id)
{
  Entry *entry = find_entry (sequence, PB_INTERNED_FRAMES, id);
  WeftProtoField fields[PB_FRAME_KIND + 1];
  WeftPerfettoFrame *frame;
  WeftText name;

  if (entry == NULL || entry->parsed != NULL)
    return entry != NULL ? entry->parsed : NULL;

  weft_proto_index (entry->message, fields, G_N_ELEMENTS (fields));
  name = find_string (sequence, PB_INTERNED_FUNCTIONS, fields[PB_FRAME_FUNCTION].value);
  name.length = MIN (name.length, WEFT_LONGEST_FUNCTION);
  frame = allocate (self, sizeof *frame);
  frame->mapping = find_mapping (self, sequence, fields[PB_FRAME_MAPPING].value);
  frame->name = name.length > 0 ? weft_perfetto_keep (self, name) : NULL;
  frame->address = fields[PB_FRAME_ADDRESS].value;
  frame->is_kernel =
      fields[PB_FRAME_KIND].value == PB_FRAME_KIND_KERNEL
      || (frame->mapping != NULL && g_str_equal (frame->mapping->path, "/" PB_KERNEL_MAPPING));
  return entry->parsed = frame;
}

WeftCallstack *
weft_perfetto_find_callstack (WeftPerfettoReader *self, WeftSequence *sequence, guint64 id)
{
  Entry *entry = find_entry (sequence, PB_INTERNED_CALLSTACKS, id);
  g_autoptr (GPtrArray) frames = NULL;
  WeftCallstack *callstack;
  WeftProtoNumbers ids;
  guint n_cut;

  if (entry == NULL || entry->parsed != NULL || entry->message.data == NULL)
    return entry != NULL ? entry->parsed : NULL;

  /* One that is broken is not parsed again for each sample. */
  ids = (WeftProtoNumbers){ entry->message, PB_CALLSTACK_FRAMES };
  entry->message = (WeftText){ 0 };
  frames = g_ptr_array_new ();
  for (guint64 frame_id; weft_proto_numbers_next (&ids, &frame_id);)
    {
      WeftPerfettoFrame *frame =
          weft_staging_has_room (&self->staging) ? find_frame (self, sequence, frame_id) : NULL;

      if (frame == NULL)
        return NULL;
      if (frames->len == 2 * MAX_FRAMES)
        g_ptr_array_remove_range (frames, 0, MAX_FRAMES);
      g_ptr_array_add (frames, frame);
    }

  if ((n_cut = frames->len - MIN (frames->len, MAX_FRAMES)) > 0)
    weft_perfetto_report (self, WEFT_PROBLEM_LIMIT, _ ("the outer frames of very deep stacks"));
  callstack = allocate (self, sizeof *callstack + (frames->len - n_cut) * sizeof (gpointer));
  for (guint i = n_cut; i < frames->len; i++)
    callstack->has_kernel |=
        (callstack->frames[callstack->n_frames++] = frames->pdata[i])->is_kernel;
  return entry->parsed = callstack;
}

static WeftText
keep_list (WeftPerfettoReader *self, const GString *list)
{
  self->profile->list_bytes += list->len;
  return weft_staging_keep (&self->staging, weft_text_of_string (list));
}

/* FALSE past a limit. */
static gboolean
append_frames (WeftPerfettoReader *self, const WeftCallstack *callstack, gboolean of_kernel,
               GString *list)
{
  for (guint i = callstack->n_frames; i-- > 0;)
    {
      WeftPerfettoFrame *frame = callstack->frames[i];

      if (frame->is_kernel != of_kernel)
        continue;
      if (list->len > LONGEST_FRAME_LIST || self->profile->list_bytes > MOST_LIST_BYTES
          || !weft_staging_has_room (&self->staging))
        return FALSE;
      if (frame->list.data == NULL)
        {
          weft_perfetto_name_frame (self->profile, frame, g_string_truncate (self->buffer, 0));
          frame->list = keep_list (self, self->buffer);
        }
      g_string_append_len (list, frame->list.data, (gssize) frame->list.length);
    }
  return TRUE;
}

static WeftCallstackUse
get_use (const WeftSampleBody *body)
{
  if (body->timebase->is_tracepoint)
    return WEFT_CALLSTACK_OF_EVENT;
  return body->mode == PB_MODE_KERNEL && !body->callstack->has_kernel ? WEFT_CALLSTACK_BELOW_KERNEL
                                                                      : WEFT_CALLSTACK_OF_SAMPLE;
}

static void
describe_missing_symbols (WeftPerfettoReader *self)
{
  g_autofree char *lines = weft_symbolizer_dup_description (self->profile->symbolizer);

  if (lines != NULL)
    g_string_append (self->description, lines);
}

void
weft_perfetto_list_frames (WeftPerfettoReader *self)
{
  g_autoptr (GString) list = g_string_new (NULL);
  gboolean is_whole = TRUE;

  for (gsize i = 0; self->profile->has_samples && weft_staging_has_event_at (&self->staging, i);
       i++)
    {
      WeftSampleBody *body = weft_staging_get_body (&self->staging, &self->staging.events[i]);
      WeftText *shared;

      if (body->parent.type != WEFT_BODY_SAMPLE || body->callstack == NULL)
        continue;
      shared = &body->callstack->lists[get_use (body)];
      if (shared->data == NULL && weft_staging_has_room (&self->staging))
        {
          g_string_truncate (list, 0);
          /* The kernel's time must not pass for that of the calling function. */
          if (get_use (body) == WEFT_CALLSTACK_BELOW_KERNEL)
            weft_frame_list_add (list, WEFT_STACK_KERNEL, weft_text_of ("[unknown]"),
                                 weft_text_of (PB_KERNEL_MAPPING));
          is_whole &= append_frames (self, body->callstack, TRUE, list)
                      && append_frames (self, body->callstack, FALSE, list);
          *shared = keep_list (self, list);
        }
      body->frames = *shared;
    }

  if (!is_whole && self->staging.failure == NULL)
    weft_batch_add_problem (
        self->batch,
        (WeftProblem){ WEFT_PROBLEM_LIMIT, .detail = _ ("too many frames of stacks") });
  describe_missing_symbols (self);
}
