/* SPDX-License-Identifier: MIT */

/* A sample that a tracepoint set off is the stack of that event. The two are written by different
 * tracers, often on different clocks, so each goes to the nearest such event of its thread and CPU.
 */

#include "import/perfetto/weft-perfetto-profile.h"

#define FARTHEST WEFT_MS

typedef struct
{
  guint64 id; /* of a type of event, a CPU and a thread */
  WeftStagedEvent event;
} Candidate;

static guint64
identify (guint32 number, guint cpu, gint32 tid)
{
  return weft_id_add (number, (guint64) cpu << 32 | (guint32) tid);
}

static const WeftSampleBody *
get_stack (const WeftStaging *staging, gsize index)
{
  const WeftSampleBody *body = weft_staging_get_body (staging, &staging->events[index]);

  return body->parent.type == WEFT_BODY_SAMPLE && body->timebase->number != 0 ? body : NULL;
}

/* For each stack, replaces `nearest` with the last event before it, or the first after it, if that
 * is nearer. */
static void
find_events (const WeftStaging *staging, gboolean backwards, GArray *nearest)
{
  g_autoptr (GHashTable) last = g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL);

  for (gsize step = 0, n = 0; weft_staging_has_event_at (staging, step); step++)
    {
      gsize i = backwards ? staging->n_events - 1 - step : step;
      const WeftKernelBody *body = weft_staging_get_body (staging, &staging->events[i]);
      const WeftSampleBody *stack = get_stack (staging, i);
      gint64 time = staging->events[i].time;
      Candidate key, *known;

      if (stack == NULL && body->parent.type > WEFT_BODY_COMPACT)
        continue;
      key = (Candidate){ stack != NULL ? identify (stack->timebase->number, stack->cpu, stack->tid)
                                       : identify (body->number, body->cpu, body->tid),
                         staging->events[i] };
      known = g_hash_table_lookup (last, &key);

      if (stack != NULL)
        {
          WeftStagedEvent *best =
              &g_array_index (nearest, WeftStagedEvent, backwards ? nearest->len - 1 - n : n);

          n++;
          if (known != NULL && ABS (known->event.time - time) < ABS (best->time - time))
            *best = known->event;
        }
      else if (known != NULL)
        *known = key;
      else
        g_hash_table_add (last, g_memdup2 (&key, sizeof key));
    }
}

void
weft_perfetto_attach_stacks (WeftPerfettoReader *self)
{
  WeftStaging *staging = &self->staging;
  g_autoptr (GArray) nearest = NULL;
  gsize kept = 0;

  if (!self->profile->has_tracepoints)
    return;

  nearest = g_array_new (FALSE, FALSE, sizeof (WeftStagedEvent));
  for (gsize i = 0; i < staging->n_events; i++)
    if (get_stack (staging, i) != NULL)
      g_array_append_vals (nearest, &(WeftStagedEvent){ staging->events[i].time + FARTHEST }, 1);
  find_events (staging, FALSE, nearest);
  find_events (staging, TRUE, nearest);

  self->profile->event_stacks = g_hash_table_new (NULL, NULL);
  for (gsize i = 0, n = 0; i < staging->n_events; i++)
    {
      WeftStagedEvent event = staging->events[i];
      const WeftStagedEvent *owner =
          get_stack (staging, i) != NULL ? &g_array_index (nearest, WeftStagedEvent, n++) : NULL;

      if (owner == NULL || owner->time == event.time + FARTHEST
          || g_hash_table_contains (self->profile->event_stacks, GSIZE_TO_POINTER (owner->body)))
        {
          staging->events[kept++] = event;
          continue;
        }
      ((WeftSampleBody *) weft_staging_get_body (staging, &event))->is_attached = TRUE;
      g_hash_table_insert (self->profile->event_stacks, GSIZE_TO_POINTER (owner->body),
                           GSIZE_TO_POINTER (event.body));
    }
  staging->n_events = kept;
}

WeftText
weft_sample_body_get_stack (const WeftSampleBody *self, WeftStackKind kind)
{
  WeftText user = self->frames;

  while (user.length > 0 && user.data[0] == '0' + WEFT_STACK_KERNEL)
    weft_text_split (&user, '\n');
  return kind == WEFT_STACK_USER
             ? user
             : (WeftText){ self->frames.data, self->frames.length - user.length };
}

void
weft_perfetto_add_stack_records (WeftPerfettoReader *self, WeftNameCache *cache, WeftBatch *batch)
{
  WeftRecord owner = batch->records[batch->n_records - 1];
  gpointer place;

  if (!g_hash_table_lookup_extended (self->profile->event_stacks, GSIZE_TO_POINTER (owner.place),
                                     NULL, &place))
    return;

  for (WeftStackKind kind = WEFT_STACK_KERNEL; kind <= WEFT_STACK_USER; kind++)
    {
      gboolean is_user = kind == WEFT_STACK_USER;
      WeftText frames = weft_sample_body_get_stack (
          weft_arena_at (&self->staging.bodies, GPOINTER_TO_SIZE (place)), kind);
      WeftNamedType *type = weft_event_names_look_up (
          self->names, cache, NULL, weft_text_of (is_user ? "user_stack" : "kernel_stack"));
      WeftRecord *record;

      /* In an interrupt, the user stack is that of whoever happened to run. */
      if (frames.length == 0 || (is_user && owner.context > WEFT_CONTEXT_TASK))
        continue;
      record = weft_batch_add_record (
          batch, owner.time, GPOINTER_TO_SIZE (place) + (is_user ? WEFT_PLACE_OF_USER_STACK : 0),
          &type->parent);
      record->kind = WEFT_RECORD_STACK;
      record->tid = owner.tid;
      record->cpu = owner.cpu;
      record->context = owner.context;
      record->frames = frames;
      record->has_frames = WEFT_FRAMES_ARE_SHARED;
    }
}
