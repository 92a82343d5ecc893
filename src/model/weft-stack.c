/* SPDX-License-Identifier: MIT */

#include "model/weft-stack.h"

#include "base/weft-id-map.h"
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

WeftFrameKey
weft_trace_get_frame_key (const WeftTrace *self, WeftFrameId frame)
{
  return *weft_trace_row (self, frames, WeftFrameKey, frame - 1);
}

WeftFrame
weft_trace_get_frame (const WeftTrace *self, WeftFrameId frame)
{
  const WeftFrameKey *stored = weft_trace_row (self, frames, WeftFrameKey, frame - 1);

  return (WeftFrame){ weft_trace_get_string (self, stored->name), stored->caller,
                      stored->module != 0 ? weft_trace_get_string (self, stored->module) : NULL };
}

/* A tab parts the name from the module, and a newline ends the frame. */
static void
append_part (GString *list, WeftText text)
{
  gsize start = list->len;

  g_string_append_len (list, text.data, (gssize) text.length);
  for (char *c = list->str + start; c < list->str + list->len; c++)
    if (*c == '\t' || *c == '\n')
      *c = ' ';
}

static WeftText
get_file_name (WeftText path)
{
  const char *slash = path.length > 0 ? memrchr (path.data, '/', path.length) : NULL;

  return slash != NULL ? weft_text_between (slash + 1, weft_text_end (path)) : path;
}

static void
end_frame (GString *list, WeftText file_name)
{
  if (file_name.length > 0)
    append_part (g_string_append_c (list, '\t'), file_name);
  g_string_append_c (list, '\n');
}

void
weft_frame_list_add (GString *list, WeftStackKind kind, WeftText name, WeftText module)
{
  append_part (weft_frame_list_begin_frame (list, kind), name);
  end_frame (list, get_file_name (module));
}

void
weft_frame_list_add_address (GString *list, WeftStackKind kind, guint64 address, WeftText module)
{
  WeftText file_name = get_file_name (module);

  g_string_append_printf (weft_frame_list_begin_frame (list, kind), "0x%" G_GINT64_MODIFIER "x",
                          address);
  if (file_name.length > 0)
    {
      append_part (g_string_append (list, " ("), file_name);
      g_string_append_c (list, ')');
    }
  end_frame (list, file_name);
}

gboolean
weft_frame_name_is_address (const char *name)
{
  return g_str_has_prefix (name, "0x") || g_str_equal (name, "[unknown]");
}

WeftContext
weft_frame_list_find_context (WeftText list)
{
  static const struct
  {
    const char *part;
    WeftContext context;
  } signs[] = {
    { "do_softirq", WEFT_CONTEXT_SOFTIRQ },    { "handle_softirqs", WEFT_CONTEXT_SOFTIRQ },
    { "sysvec_", WEFT_CONTEXT_IRQ },           { "_interrupt", WEFT_CONTEXT_IRQ },
    { "handle_irq", WEFT_CONTEXT_IRQ },        { "handle_IPI", WEFT_CONTEXT_IRQ },
    { "do_syscall_", WEFT_CONTEXT_TASK },      { "el0_svc", WEFT_CONTEXT_TASK },
    { "ret_fast_syscall", WEFT_CONTEXT_TASK }, { "page_fault", WEFT_CONTEXT_TASK },
    { "ret_from_fork", WEFT_CONTEXT_TASK },
  };

  while (weft_text_has_prefix (list, "0"))
    {
      WeftText line = weft_text_split (&list, '\n'), name = weft_text_split (&line, '\t');

      for (gsize i = 0; i < G_N_ELEMENTS (signs) && weft_text_find (name, "interruptible") == NULL;
           i++)
        if (weft_text_find (name, signs[i].part) != NULL)
          return signs[i].context;
    }
  return WEFT_CONTEXT_UNKNOWN;
}

G_STATIC_ASSERT (WEFT_STACK_KERNEL == 0);

struct _WeftFrameTable
{
  GHashTable *frames; /* from WeftFrameKey to its id */
  WeftIdMap shared;   /* of WeftStack, by the address of a shared list */
};

static guint
hash_frame (gconstpointer key)
{
  const WeftFrameKey *frame = key;

  return (guint) weft_id_add (frame->caller, frame->name);
}

static gboolean
frames_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (WeftFrameKey)) == 0;
}

WeftFrameTable *
weft_frame_table_new (void)
{
  WeftFrameTable *self = g_new (WeftFrameTable, 1);

  self->frames = g_hash_table_new (hash_frame, frames_equal);
  self->shared = weft_id_map_new (sizeof (WeftStack));
  return self;
}

void
weft_frame_table_free (WeftFrameTable *self)
{
  g_hash_table_unref (self->frames);
  weft_id_map_clear (&self->shared, NULL);
  g_free (self);
}

static guint64
identify_shared_list (WeftText list)
{
  return weft_id_finish (weft_id_mix (1, GPOINTER_TO_SIZE (list.data)));
}

void
weft_frame_table_prefetch (const WeftFrameTable *self, WeftText list)
{
  weft_id_map_prefetch (&self->shared, identify_shared_list (list));
}

static WeftFrameId
intern_frame (WeftTrace *self, GHashTable *known, WeftFrameKey frame)
{
  WeftFrameId id = GPOINTER_TO_UINT (g_hash_table_lookup (known, &frame));

  if (id != 0)
    return id;
  weft_trace_append (self, frames, WeftFrameKey, frame);
  id = weft_trace_count_frames (self);
  g_hash_table_insert (known, weft_trace_row (self, frames, WeftFrameKey, id - 1),
                       GUINT_TO_POINTER (id));
  return id;
}

static WeftStack
intern_frames (WeftTrace *self, GHashTable *known, WeftText frame_list)
{
  WeftStack stack = { 0 };

  /* From the end, where the outermost is. */
  while (frame_list.length > 0)
    {
      const char *before = memrchr (frame_list.data, '\n', --frame_list.length);
      WeftText line = weft_text_between (before != NULL ? before + 1 : frame_list.data,
                                         weft_text_end (frame_list));
      WeftFrameId *innermost = &stack.innermost[line.data[0] - '0'];
      WeftText module = weft_text_after (line, 1);
      WeftFrameKey frame = { weft_trace_intern (self, weft_text_split (&module, '\t')),
                             *innermost };

      if (module.length > 0)
        frame.module = weft_trace_intern (self, module);
      *innermost = intern_frame (self, known, frame);
      frame_list.length -= line.length;
    }
  return stack;
}

void
weft_trace_add_stack (WeftTrace *self, WeftFrameTable *table, guint64 event,
                      const WeftRecord *record)
{
  WeftText list = record->has_frames ? record->frames : (WeftText){ 0 };
  gboolean is_shared = record->has_frames == WEFT_FRAMES_ARE_SHARED && list.length > 0;
  guint64 id = identify_shared_list (list);
  const WeftStack *same = is_shared ? weft_id_map_find (&table->shared, id) : NULL;
  WeftStack stack = same != NULL ? *same : intern_frames (self, table->frames, list);

  stack.event = (gint64) event;
  weft_trace_append (self, stacks, WeftStack, stack);
  if (is_shared && same == NULL)
    weft_id_map_add (&table->shared, id, &stack);
}
