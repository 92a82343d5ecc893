/* SPDX-License-Identifier: MIT */

#include "domains/functions/weft-function-stack.h"

/* The kernel measures a duration apart from the times of the two records. This close, they agree.
 */
#define AGREEMENT (2 * WEFT_US)
#define APPENDS_BETWEEN_CHECKS 512
#define NO_CHILD G_MAXINT64

typedef struct
{
  WeftLaneWriter lane;
  gint64 free_from; /* the end of the lane's last slice */

  /* The call in progress. Without an entry, its time is unknown. */
  WeftFunctionEvent entry;
  gint64 earliest; /* its slice cannot start before this, and still nest */
  gint64 first_child;
  guint n_losses;
} Level;

struct _WeftFunctionStack
{
  WeftFunctionOutput *output;
  GArray *levels;
  guint n_open;
  gboolean ends_with_leaf;
  guint n_losses; /* at its last record; G_MAXUINT before the first */
  gint64 latest;  /* of the times that it has used */
};

WeftFunctionStack *
weft_function_stack_new (WeftFunctionOutput *output, WeftLaneWriter lane)
{
  WeftFunctionStack *self = g_new (WeftFunctionStack, 1);

  *self = (WeftFunctionStack){ output, g_array_new (FALSE, FALSE, sizeof (Level)),
                               .n_losses = G_MAXUINT };
  g_array_append_vals (self->levels, &(Level){ lane }, 1);
  return self;
}

void
weft_function_stack_free (WeftFunctionStack *self)
{
  g_array_unref (self->levels);
  g_free (self);
}

static inline Level *
get_level (const WeftFunctionStack *self, guint index)
{
  return &g_array_index (self->levels, Level, index);
}

/* NULL if no call is in progress. */
static inline Level *
get_top (const WeftFunctionStack *self)
{
  return self->n_open > 0 ? get_level (self, self->n_open - 1) : NULL;
}

static inline gboolean
has_entry (const Level *level)
{
  return level->entry.time != WEFT_UNKNOWN;
}

/* Text cuts times to the microsecond, though its durations have nanoseconds. */
static inline gboolean
is_coarse (gint64 time)
{
  return time % WEFT_US == 0;
}

/* One record can make or end hundreds of levels, which is more than the loader reserves for. */
static inline gboolean
make_room (WeftFunctionOutput *output)
{
  if (G_UNLIKELY (++output->n_appends % APPENDS_BETWEEN_CHECKS == 0) && !output->is_full)
    output->is_full = !weft_scope_make_room (output->scope);
  return !output->is_full;
}

static void
push (WeftFunctionStack *self, WeftFunctionEvent entry)
{
  gint64 outer = self->n_open > 0 ? get_top (self)->earliest : 0;
  Level *level;

  if (G_UNLIKELY (self->n_open == self->levels->len))
    {
      Level deeper = { 0 };

      if (make_room (self->output))
        deeper.lane =
            weft_lane_writer_below (&get_top (self)->lane, self->output->scope->trace, TRUE);
      g_array_append_val (self->levels, deeper);
    }

  level = get_level (self, self->n_open++);
  level->entry = entry;
  level->first_child = NO_CHILD;
  level->n_losses = self->output->n_losses;
  if (has_entry (level))
    level->earliest = self->latest = MAX (self->latest, entry.time);
  else
    level->earliest = MAX (outer, level->free_from);
}

/* The depth of a record shows that it has callers, even if the trace has not named them. */
static void
push_unknown (WeftFunctionStack *self, guint below_depth)
{
  for (guint depth = self->n_open > 0 ? get_top (self)->entry.depth + 1 : 0; depth < below_depth;
       depth++)
    push (self, (WeftFunctionEvent){ WEFT_UNKNOWN, WEFT_UNKNOWN, depth });
}

/* Takes off the innermost call, and begins its slice. NULL if there is no room. */
static Level *
begin_slice (WeftFunctionStack *self, gint64 start)
{
  WeftTrace *trace = self->output->scope->trace;
  Level *level = get_level (self, --self->n_open);

  if (self->n_open > 0)
    level[-1].first_child = MIN (level[-1].first_child, start);
  if (!make_room (self->output))
    return NULL;
  weft_lane_writer_begin (&level->lane, trace, start,
                          level->entry.name != 0
                              ? level->entry.name
                              : weft_trace_intern (trace, weft_text_of ("[unknown]")),
                          level->entry.details);
  return level;
}

static void
pop (WeftFunctionStack *self, WeftRange range, gboolean exact)
{
  Level *level = begin_slice (self, range.start);

  self->latest = range.end;
  if (level == NULL)
    return;
  level->free_from = range.end;
  weft_lane_writer_end (&level->lane, self->output->scope->trace, range.end, exact);
  weft_trace_extend (self->output->scope->trace, range.end);
}

static gint64
get_known_start (const WeftFunctionStack *self, const Level *level)
{
  return has_entry (level) ? level->earliest : MIN (level->first_child, self->latest);
}

/* A leaf waits for the task's next record, which it cannot outlast whatever its duration says. */
static inline void
end_leaf (WeftFunctionStack *self, gint64 time)
{
  const Level *leaf = get_top (self);
  gint64 end, limit = MAX (self->latest, time + (is_coarse (time) ? WEFT_US - 1 : 0));

  if (!self->ends_with_leaf)
    return;
  self->ends_with_leaf = FALSE;
  end = MIN (leaf->earliest + MAX (leaf->entry.duration, 0), WEFT_TIME_MAX - 1);
  pop (self, (WeftRange){ leaf->earliest, MAX (MIN (end, limit), leaf->earliest) },
       leaf->entry.duration != WEFT_UNKNOWN && end - limit <= AGREEMENT);
}

/* Their exits are missing. */
static inline void
cut_from (WeftFunctionStack *self, guint depth)
{
  while (self->n_open > 0 && get_top (self)->entry.depth >= depth)
    pop (self, (WeftRange){ get_known_start (self, get_top (self)), self->latest }, FALSE);
}

void
weft_function_stack_enter (WeftFunctionStack *self, const WeftFunctionEvent *event)
{
  end_leaf (self, event->time);
  cut_from (self, event->depth);
  /* Otherwise a depth is skipped only by an interrupt that came while the tracer was at work. */
  if (G_UNLIKELY (self->n_losses != self->output->n_losses))
    push_unknown (self, event->depth);
  self->n_losses = self->output->n_losses;
  push (self, *event);
}

void
weft_function_stack_call (WeftFunctionStack *self, const WeftFunctionEvent *event)
{
  weft_function_stack_enter (self, event);
  self->ends_with_leaf = TRUE;
}

static inline gboolean
is_ended_by (const Level *level, const WeftFunctionEvent *event)
{
  return level->entry.depth == event->depth
         && (level->entry.name == event->name || level->entry.name == 0 || event->name == 0);
}

guint32
weft_function_stack_get_details (const WeftFunctionStack *self, const WeftFunctionEvent *event)
{
  for (guint i = self->n_open - self->ends_with_leaf;
       i-- > 0 && get_level (self, i)->entry.depth >= event->depth;)
    if (is_ended_by (get_level (self, i), event))
      return get_level (self, i)->entry.details;
  return 0;
}

static void
end_paired (WeftFunctionStack *self, const Level *level, const WeftFunctionEvent *event)
{
  WeftRange range = { level->earliest, MAX (self->latest, event->time) };
  gboolean agrees = event->duration != WEFT_UNKNOWN
                    && ABS (event->time - level->entry.time - event->duration) <= AGREEMENT;

  /* The duration is then the better figure, so the slice is fitted around its children to have it.
   */
  if (agrees && is_coarse (event->time) && is_coarse (level->entry.time))
    {
      range.end = CLAMP (range.start + event->duration, self->latest,
                         MAX (self->latest, MIN (event->time + AGREEMENT, WEFT_TIME_MAX - 1)));
      range.start =
          CLAMP (range.end - event->duration, range.start, MIN (level->first_child, range.end));
    }
  /* After a loss, the exit may be that of a later call of the same function. */
  pop (self, range, agrees || level->n_losses == self->output->n_losses);
}

static void
end_unpaired (WeftFunctionStack *self, const Level *level, const WeftFunctionEvent *event)
{
  gint64 end = MAX (self->latest, event->time);
  gint64 measured = end - MAX (event->duration, 0);
  gint64 start = CLAMP (measured, level->earliest, MIN (level->first_child, end));

  pop (self, (WeftRange){ start, end },
       event->duration != WEFT_UNKNOWN && ABS (start - measured) <= AGREEMENT);
}

void
weft_function_stack_exit (WeftFunctionStack *self, const WeftFunctionEvent *event)
{
  Level *level;

  end_leaf (self, event->time);
  cut_from (self, event->depth + 1);
  if (G_UNLIKELY (self->n_open == 0 || !is_ended_by (get_top (self), event)))
    {
      cut_from (self, event->depth);
      push_unknown (self, event->depth + 1);
    }
  self->n_losses = self->output->n_losses;

  level = get_top (self);
  level->entry.name = event->name != 0 ? event->name : level->entry.name;
  level->entry.details = event->details != 0 ? event->details : level->entry.details;
  if (has_entry (level))
    end_paired (self, level, event);
  else
    end_unpaired (self, level, event);
}

void
weft_function_stack_cut (WeftFunctionStack *self, gint64 time)
{
  end_leaf (self, WEFT_TIME_MAX);
  self->latest = MAX (self->latest, time);
  cut_from (self, 0);
  self->n_losses = G_MAXUINT;
}

void
weft_function_stack_leave_open (WeftFunctionStack *self)
{
  end_leaf (self, WEFT_TIME_MAX);
  if (self->n_open > 0)
    weft_trace_extend (self->output->scope->trace, self->latest);
  while (self->n_open > 0)
    begin_slice (self, get_known_start (self, get_top (self)));
}
