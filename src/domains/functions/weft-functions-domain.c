/* SPDX-License-Identifier: MIT */

/* The kernel's calls, from the function_graph tracer, as nested slices. */

#include "base/weft-json.h"
#include "domains/functions/weft-function-stack.h"
#include "model/weft-domain.h"

#include <glib/gi18n.h>

#define MAX_ERRNO 4095
/* Most values are pointers, so nearly every call could need a text of its own. */
#define MAX_DESCRIPTIONS 1000000
#define CACHE_BITS 12

/* They are not marked, so that a function which sleeps by design is never taken for late work. */
static const WeftLaneKindInfo function_slices = { "function", WEFT_ROWS_START_FOLDED,
                                                  N_ ("Kernel Calls by CPU") };

typedef struct
{
  gint64 key;
  guint32 value; /* 0 if it is empty */
} Cached;

/* It is made at the first call, so other traces do not pay for it. */
typedef struct
{
  WeftFunctionOutput output;
  GPtrArray *threads; /* of WeftFunctionStack, by thread; may hold NULL */
  GPtrArray *idle;    /* likewise, by CPU */
  GPtrArray *unnamed; /* likewise: of the task that a text has not named yet */
  GString *buffer;
  guint n_descriptions;
  Cached names[1 << CACHE_BITS];   /* by address */
  Cached retvals[1 << CACHE_BITS]; /* the details of a call that has only that */
} Calls;

typedef struct
{
  Calls *calls;
} Decoder;

static void
free_stack_cb (gpointer stack)
{
  if (stack != NULL)
    weft_function_stack_free (stack);
}

static Calls *
calls_new (WeftScope *scope)
{
  Calls *self = g_new0 (Calls, 1);

  self->output.scope = scope;
  self->threads = g_ptr_array_new_with_free_func (free_stack_cb);
  self->idle = g_ptr_array_new_with_free_func (free_stack_cb);
  self->unnamed = g_ptr_array_new_with_free_func (free_stack_cb);
  self->buffer = g_string_new (NULL);
  return self;
}

static void
clear (gpointer state)
{
  Calls *self = ((Decoder *) state)->calls;

  if (self == NULL)
    return;
  g_ptr_array_unref (self->threads);
  g_ptr_array_unref (self->idle);
  g_ptr_array_unref (self->unnamed);
  g_string_free (self->buffer, TRUE);
  g_free (self);
}

static inline WeftFunctionStack *
find_stack (const GPtrArray *stacks, guint index)
{
  return index < stacks->len ? stacks->pdata[index] : NULL;
}

G_NO_INLINE static WeftFunctionStack *
add_stack (Calls *self, GPtrArray *stacks, guint index)
{
  WeftTrace *trace = self->output.scope->trace;
  gboolean is_thread = stacks == self->threads;
  g_autofree char *name =
      is_thread
          ? g_strdup ("kernel")
          : g_strdup_printf (stacks == self->idle ? "CPU %u idle" : "CPU %u unknown task", index);

  if (index >= stacks->len)
    g_ptr_array_set_size (stacks, (int) index + 1);
  return stacks->pdata[index] = weft_function_stack_new (
             &self->output, weft_lane_writer (trace, weft_lane_kind_of (&function_slices),
                                              is_thread ? WEFT_OWNER_THREAD : WEFT_OWNER_DEVICE,
                                              is_thread ? index : 0,
                                              weft_trace_intern (trace, weft_text_of (name))));
}

/* A call that sleeps can return on another CPU, so a stack is a task's. Each CPU has an idle task.
 */
static inline WeftFunctionStack *
get_stack (Calls *self, const WeftScope *scope)
{
  guint cpu = scope->record->cpu, index = scope->writer != NULL ? scope->writer->id : cpu;
  GPtrArray *stacks = scope->writer != NULL     ? self->threads
                      : scope->record->tid == 0 ? self->idle
                                                : self->unnamed;
  WeftFunctionStack *stack = find_stack (stacks, index);

  if (G_UNLIKELY (find_stack (self->unnamed, cpu) != NULL) && stacks != self->unnamed)
    weft_function_stack_cut (self->unnamed->pdata[cpu], 0);
  return stack != NULL ? stack : add_stack (self, stacks, index);
}

static inline Cached *
find_cached (Cached *cache, gint64 key)
{
  Cached *slot =
      &cache[(guint64) key * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> (64 - CACHE_BITS)];

  if (slot->key != key)
    *slot = (Cached){ key };
  return slot;
}

static inline WeftString
get_name (Calls *self, WeftTrace *trace, const WeftRecord *record)
{
  WeftText name = record->function.name;
  Cached *cached;

  if (record->function.address == WEFT_UNKNOWN)
    return weft_trace_intern (trace, name);

  cached = find_cached (self->names, record->function.address);
  if (cached->value == 0 && name.data == NULL)
    {
      g_string_printf (self->buffer, "0x%" G_GINT64_MODIFIER "x",
                       (guint64) record->function.address);
      name = weft_text_of_string (self->buffer);
    }
  if (cached->value == 0)
    cached->value = weft_trace_intern (trace, name);
  return cached->value;
}

/* As the kernel prints it: an error in decimal, also one from an int, and the rest in hexadecimal.
 */
static void
append_retval (GString *object, gint64 retval)
{
  gint64 error = (guint64) retval >> 32 == 0 ? (gint32) retval : retval;

  weft_json_append_key (object, weft_text_of ("retval"));
  if (error < 0 && error >= -MAX_ERRNO)
    g_string_append_printf (object, "\"%d\"", (int) error);
  else
    g_string_append_printf (object, "\"0x%" G_GINT64_MODIFIER "x\"", (guint64) retval);
}

/* `earlier` is the details of the call's entry, or 0. */
static guint32
describe (Calls *self, guint32 earlier, WeftText arguments, gint64 retval)
{
  WeftScope *scope = self->output.scope;
  GString *object = g_string_truncate (self->buffer, 0);
  WeftString text;

  if (self->n_descriptions >= MAX_DESCRIPTIONS)
    return 0;
  if (earlier != 0)
    {
      g_string_append (object, weft_slice_get_args (
                                   scope->trace, (WeftStateValue){ .of_slice.details = earlier }));
      g_string_truncate (object, object->len - strlen ("}"));
    }
  if (arguments.data != NULL)
    {
      weft_json_append_key (object, weft_text_of ("arguments"));
      weft_json_append_string (object, arguments);
    }
  if (retval != WEFT_UNKNOWN)
    append_retval (object, retval);

  text = weft_trace_intern (scope->trace, weft_text_of_string (g_string_append_c (object, '}')));
  if (text + 1 >= weft_column_length (&scope->trace->root->strings)
      && ++self->n_descriptions == MAX_DESCRIPTIONS)
    weft_scope_report (
        scope, WEFT_PROBLEM_LIMIT,
        _ ("too many different values of functions, so the rest are only in the events"));
  return weft_trace_describe_slice (scope->trace, 0, text);
}

static inline guint32
get_details (Calls *self, guint32 earlier, WeftText arguments, gint64 retval)
{
  Cached *cached;

  if (arguments.data == NULL && retval == WEFT_UNKNOWN)
    return 0;
  if (arguments.data != NULL || earlier != 0)
    return describe (self, earlier, arguments, retval);

  cached = find_cached (self->retvals, retval);
  if (cached->value == 0)
    cached->value = describe (self, 0, arguments, retval);
  return cached->value;
}

static inline gint64
get_duration (const WeftRecord *record)
{
  return record->function.calltime >= 0 && record->function.rettime >= record->function.calltime
                 && record->function.rettime - record->function.calltime < WEFT_TIME_MAX
             ? record->function.rettime - record->function.calltime
             : WEFT_UNKNOWN;
}

static void
on_function (gpointer state, WeftScope *scope)
{
  Decoder *decoder = state;
  const WeftRecord *record = scope->record;
  WeftFunctionEvent event = { record->time, WEFT_UNKNOWN, (guint) record->function.depth };
  WeftFunctionStack *stack;
  Calls *self;

  if (G_UNLIKELY (record->function.depth < 0 || record->function.depth >= WEFT_MAX_DEPTH))
    {
      if (record->function.depth < 0)
        weft_scope_report (scope, WEFT_PROBLEM_UNREADABLE_EVENT, record->type->name);
      else
        weft_scope_report (scope, WEFT_PROBLEM_LIMIT, _ ("slices nested too deeply"));
      return;
    }
  /* The calls of several CPUs cannot be told apart. */
  if (G_UNLIKELY (record->cpu == WEFT_NO_CPU) && scope->writer == NULL)
    {
      weft_scope_report (scope, WEFT_PROBLEM_UNREAD_DATA,
                         _ ("calls that name neither a thread nor a CPU"));
      return;
    }
  if (G_UNLIKELY (decoder->calls == NULL))
    decoder->calls = calls_new (scope);
  self = decoder->calls;
  if (G_UNLIKELY (self->output.is_full))
    return;

  stack = get_stack (self, scope);
  event.name = get_name (self, scope->trace, record);
  if (record->kind == WEFT_RECORD_FUNCTION_ENTRY)
    {
      event.details = get_details (self, 0, record->function.arguments, WEFT_UNKNOWN);
      weft_function_stack_enter (stack, &event);
      return;
    }

  event.duration = get_duration (record);
  if (record->kind == WEFT_RECORD_FUNCTION_LEAF)
    {
      event.details = get_details (self, 0, record->function.arguments, record->function.retval);
      weft_function_stack_call (stack, &event);
      return;
    }
  if (record->function.retval != WEFT_UNKNOWN)
    event.details = get_details (self, weft_function_stack_get_details (stack, &event),
                                 (WeftText){ 0 }, record->function.retval);
  weft_function_stack_exit (stack, &event);
}

/* Any task may have run in the gap. Depths and names show which calls go on after it. */
static void
lose (gpointer state, WeftScope *scope)
{
  Calls *self = ((Decoder *) state)->calls;

  if (self != NULL)
    self->output.n_losses++;
}

static void
leave_open_cb (gpointer stack, gpointer unused)
{
  if (stack != NULL)
    weft_function_stack_leave_open (stack);
}

static void
finish (gpointer state, WeftScope *scope)
{
  Calls *self = ((Decoder *) state)->calls;

  if (self == NULL)
    return;

  /* do_exit() never returns, and ends with its thread. */
  for (guint i = 0; i < scope->threads.threads->len; i++)
    {
      const WeftLiveThread *thread = scope->threads.threads->pdata[i];

      if (thread->ended && find_stack (self->threads, thread->id) != NULL)
        weft_function_stack_cut (self->threads->pdata[thread->id], thread->since);
    }
  g_ptr_array_foreach (self->threads, leave_open_cb, NULL);
  g_ptr_array_foreach (self->idle, leave_open_cb, NULL);
  g_ptr_array_foreach (self->unnamed, leave_open_cb, NULL);
}

static const WeftDecoder decoder = {
  .state_size = sizeof (Decoder),
  .clear = clear,
  .handlers = {
    [WEFT_RECORD_FUNCTION_ENTRY] = on_function,
    [WEFT_RECORD_FUNCTION_EXIT] = on_function,
    [WEFT_RECORD_FUNCTION_LEAF] = on_function,
  },
  .lose = lose,
  .finish = finish,
};

const WeftDomain weft_functions_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &decoder),
  .lane_kinds = WEFT_LIST (WeftLaneKindInfo, &function_slices),
};
