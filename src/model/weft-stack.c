/* SPDX-License-Identifier: MIT */

#include "model/weft-stack.h"

#include "model/weft-trace-private.h"

const char *
weft_stack_kind_get_name (WeftStackKind kind)
{
  static const char *const names[WEFT_N_STACK_KINDS] = { "kstack", "ustack", "jstack" };

  return names[kind];
}

guint64
weft_trace_count_stacks (const WeftTrace *self)
{
  return weft_trace_count_stacks_before (self, self->root->n_events);
}

guint64
weft_trace_count_stacks_before (const WeftTrace *self, guint64 event)
{
  return weft_column_count_below (&self->arena, &self->root->stacks,
                                  weft_column_length (&self->root->stacks), sizeof (WeftStack),
                                  (gint64) event);
}

const WeftStack *
weft_trace_get_stack (const WeftTrace *self, guint64 index)
{
  return weft_trace_row (self, stacks, WeftStack, index);
}

const WeftStack *
weft_trace_find_stack (const WeftTrace *self, guint64 event)
{
  guint64 next = weft_trace_count_stacks_before (self, event + 1);
  const WeftStack *stack = next > 0 ? weft_trace_get_stack (self, next - 1) : NULL;

  return stack != NULL && stack->event == (gint64) event ? stack : NULL;
}

guint
weft_trace_count_frames (const WeftTrace *self)
{
  return (guint) weft_column_length (&self->root->frames);
}

WeftFrame
weft_trace_get_frame (const WeftTrace *self, WeftFrameId frame)
{
  const WeftStoredFrame *stored = weft_trace_row (self, frames, WeftStoredFrame, frame - 1);

  return (WeftFrame){ weft_trace_get_string (self, stored->name), stored->caller };
}

static guint
hash_frame (gconstpointer key)
{
  const WeftStoredFrame *frame = key;

  return (guint) weft_id_add (frame->caller, frame->name);
}

static gboolean
frames_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (WeftStoredFrame)) == 0;
}

GHashTable *
weft_frame_table_new (void)
{
  return g_hash_table_new (hash_frame, frames_equal);
}

static WeftFrameId
intern_frame (WeftTrace *self, GHashTable *known, WeftStoredFrame frame)
{
  WeftFrameId id = GPOINTER_TO_UINT (g_hash_table_lookup (known, &frame));

  if (id != 0)
    return id;
  weft_trace_append (self, frames, WeftStoredFrame, frame);
  id = weft_trace_count_frames (self);
  g_hash_table_insert (known, weft_trace_row (self, frames, WeftStoredFrame, id - 1),
                       GUINT_TO_POINTER (id));
  return id;
}

void
weft_trace_add_stack (WeftTrace *self, GHashTable *known, guint64 event, WeftText frame_list)
{
  WeftStack stack = { (gint64) event };

  /* From the end, where the outermost is. */
  while (frame_list.length > 0)
    {
      const char *before = memrchr (frame_list.data, '\n', --frame_list.length);
      WeftText line = weft_text_between (before != NULL ? before + 1 : frame_list.data,
                                         weft_text_end (frame_list));
      WeftFrameId *innermost = &stack.innermost[line.data[0] - '0'];

      *innermost = intern_frame (
          self, known,
          (WeftStoredFrame){ weft_trace_intern (self, weft_text_after (line, 1)), *innermost });
      frame_list.length -= line.length;
    }
  weft_trace_append (self, stacks, WeftStack, stack);
}
