/* SPDX-License-Identifier: MIT */

/* The slices, counters and flows of formats that are made for them. */

#include "domains/marks/weft-marks-domain.h"
#include "import/decode/weft-call-stack.h"

typedef struct
{
  guint64 id;
  WeftSlicePoint last;
} Flow;

typedef struct
{
  const char *text;
  WeftString string;
} Category;

typedef struct
{
  GHashTable *flows;
  GHashTable *arrivals; /* by thread, a GArray of the WeftSlicePoint that flow to its next call */
  WeftSlicePoint last;
  Category categories[128]; /* by address */
} Programs;

typedef void (*PhaseFunc) (Programs *self, WeftScope *scope, const WeftProgramRecord *record);

static void
init (gpointer state)
{
  *(Programs *) state =
      (Programs){ g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL),
                  g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref),
                  WEFT_NO_SLICE };
}

static void
clear (gpointer state)
{
  g_hash_table_unref (((Programs *) state)->flows);
  g_hash_table_unref (((Programs *) state)->arrivals);
}

/* A format's category strings have fixed addresses, so most can be looked up by address. */
static WeftString
intern_category (Programs *self, WeftScope *scope, const char *category)
{
  /* One format's strings are adjacent in memory, so the low bits of the address make a good
   * hash. */
  Category *known =
      &self->categories[GPOINTER_TO_SIZE (category) % G_N_ELEMENTS (self->categories)];

  if (category != known->text)
    *known = (Category){ category, category != NULL
                                       ? weft_trace_intern (scope->trace, weft_text_of (category))
                                       : 0 };
  return known->string;
}

static WeftSliceLabel
make_label (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  return (WeftSliceLabel){ weft_trace_intern (scope->trace, record->name),
                           weft_trace_describe_slice (
                               scope->trace, intern_category (self, scope, record->category),
                               weft_trace_intern (scope->trace, record->args)) };
}

static WeftProcessId
find_process (WeftScope *scope, const WeftProgramRecord *record)
{
  if (record->writer != NULL)
    return weft_thread_table_ensure_given_process (&scope->threads, record->writer->process);
  return scope->record->pid >= 0
             ? weft_thread_table_ensure_process (&scope->threads, scope->record->pid)
             : WEFT_NO_PROCESS;
}

/* A record with no thread goes on its process's track. */
static WeftLaneSet *
get_track (WeftScope *scope, const WeftProgramRecord *record)
{
  WeftOwnerType type = record->owner_type == WEFT_OWNER_THREAD && scope->writer == NULL
                           ? WEFT_OWNER_PROCESS
                           : record->owner_type;
  gboolean needs_name = type == WEFT_OWNER_PROCESS || record->lane_kind == WEFT_LANE_ASYNC
                        || record->lane_kind == WEFT_LANE_FRAME;
  WeftText name = record->track != NULL                    ? weft_text_of (record->track)
                  : record->lane_kind == WEFT_LANE_COUNTER ? record->name
                  : needs_name                             ? weft_slice_name_get_stem (record->name)
                                                           : (WeftText){ 0 };
  guint32 owner = type == WEFT_OWNER_THREAD    ? scope->writer->id
                  : type == WEFT_OWNER_PROCESS ? find_process (scope, record)
                  : type == WEFT_OWNER_CPU     ? record->owner_cpu
                                               : 0;

  if (type == WEFT_OWNER_CPU)
    weft_scope_ensure_cpu (scope, owner);
  return weft_lane_set_get (scope, record->lane_kind, type, owner,
                            weft_trace_intern (scope->trace, name));
}

static void
push_call (Programs *self, WeftScope *scope, const WeftProgramRecord *record, gint64 end)
{
  GArray *sources = g_hash_table_size (self->arrivals) > 0
                        ? g_hash_table_lookup (self->arrivals, scope->writer)
                        : NULL;

  self->last = weft_call_stack_push (scope->writer, scope, (WeftRange){ scope->record->time, end },
                                     make_label (self, scope, record));
  for (guint i = 0; sources != NULL && i < sources->len; i++)
    weft_lanes_add_flow (scope, g_array_index (sources, WeftSlicePoint, i), self->last);
  if (sources != NULL)
    g_hash_table_remove (self->arrivals, scope->writer);
}

static void
on_begin (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  push_call (self, scope, record, G_MAXINT64);
}

static void
on_complete (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  if (record->lane_kind == WEFT_LANE_CALL && record->owner_type == WEFT_OWNER_THREAD
      && scope->writer != NULL)
    push_call (self, scope, record, record->end);
  else
    self->last = weft_lane_set_add (get_track (scope, record), scope,
                                    (WeftRange){ scope->record->time, record->end },
                                    make_label (self, scope, record));
}

static void
on_arguments (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  WeftItem *slice = weft_call_stack_find_open (scope->writer, &(guint){ G_MAXUINT });

  if (slice == NULL)
    weft_scope_report (scope, WEFT_PROBLEM_ORPHAN, NULL);
  else if (weft_call_stack_get_depth (scope->writer) <= WEFT_MAX_DEPTH)
    weft_slice_add_args (slice, scope->trace, record->args);
}

static void
on_end (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  on_arguments (self, scope, record);
  self->last = weft_call_stack_pop (scope->writer, scope->trace, scope->record->time, TRUE);
}

static void
on_return (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  WeftString name = weft_trace_intern (scope->trace, record->name);
  WeftString category = intern_category (self, scope, record->category);
  guint depth = weft_call_stack_get_depth (scope->writer);
  gboolean found = depth > WEFT_MAX_DEPTH;

  for (const WeftItem *slice;
       !found && (slice = weft_call_stack_find_open (scope->writer, &depth)) != NULL;)
    {
      WeftStateValue value = { weft_item_value (slice) };

      found = value.of_slice.name == name
              && weft_trace_get_slice_details (scope->trace, value).category == category;
      if (found)
        weft_call_stack_cut (scope->writer, scope->trace, scope->record->time, depth + 1);
    }

  if (found)
    weft_call_stack_pop (scope->writer, scope->trace, scope->record->time, TRUE);
  else
    weft_scope_report (scope, WEFT_PROBLEM_ORPHAN, NULL);
}

/* A slice within another of its id stays on that one's track. */
static WeftLaneSet *
get_track_of_id (WeftScope *scope, const WeftProgramRecord *record)
{
  WeftLaneSet *track = record->id != 0 ? weft_lanes_find_open (scope, record->id) : NULL;

  return track != NULL ? track : get_track (scope, record);
}

static void
on_open (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  self->last = weft_lane_set_open (get_track_of_id (scope, record), scope, record->id,
                                   make_label (self, scope, record));
}

static void
on_close (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  self->last = weft_lanes_close (scope, record->id, weft_trace_intern (scope->trace, record->name),
                                 record->args);
  if (self->last.lane == WEFT_NO_LANE)
    weft_scope_report (scope, WEFT_PROBLEM_ORPHAN, NULL);
}

static void
on_instant (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  self->last = weft_lane_set_add (get_track (scope, record), scope,
                                  (WeftRange){ scope->record->time, scope->record->time },
                                  make_label (self, scope, record));
}

static void
on_counter (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  weft_lane_set_sample (get_track (scope, record), scope,
                        record->is_real ? weft_number_of_real (record->real)
                                        : weft_number_of (record->whole));
}

static void
on_frame (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  weft_lane_set_add_since_last (get_track (scope, record), scope, make_label (self, scope, record));
}

static void
on_vsync (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  weft_trace_append (scope->trace, vsyncs, gint64, scope->record->time);
}

static void
await_next_call (Programs *self, WeftLiveThread *thread, WeftSlicePoint source)
{
  GArray *sources = g_hash_table_lookup (self->arrivals, thread);

  if (sources == NULL)
    g_hash_table_insert (self->arrivals, thread,
                         sources = g_array_new (FALSE, FALSE, sizeof source));
  g_array_append_val (sources, source);
}

static void
on_flow (Programs *self, WeftScope *scope, const WeftProgramRecord *record)
{
  Flow *flow = g_hash_table_lookup (self->flows, &record->id);
  WeftSlicePoint here = record->binding == WEFT_BIND_LAST ? self->last
                        : scope->writer != NULL
                            ? weft_call_stack_find_enclosing (scope->writer, scope->record->time)
                            : WEFT_NO_SLICE;

  gboolean began_now = here.lane != WEFT_NO_LANE && here.lane == self->last.lane
                       && self->last.time == scope->record->time;

  if (flow != NULL && record->binding == WEFT_BIND_NEXT && !began_now)
    await_next_call (self, scope->writer, flow->last);
  else if (flow != NULL
           && (record->binding == WEFT_BIND_NEXT || record->phase != WEFT_PHASE_FLOW_START))
    weft_lanes_add_flow (scope, flow->last, here);

  if (record->phase == WEFT_PHASE_FLOW_BRANCH)
    return;
  if (record->phase == WEFT_PHASE_FLOW_END)
    g_hash_table_remove (self->flows, &record->id);
  else if (flow == NULL)
    g_hash_table_add (self->flows, g_memdup2 (&(Flow){ record->id, here }, sizeof (Flow)));
  else if (here.lane != WEFT_NO_LANE || record->phase == WEFT_PHASE_FLOW_START)
    flow->last = here;
}

static void
on_record (gpointer state, WeftScope *scope)
{
  static const PhaseFunc funcs[WEFT_N_PHASES] = {
    [WEFT_PHASE_BEGIN] = on_begin,       [WEFT_PHASE_END] = on_end,
    [WEFT_PHASE_RETURN] = on_return,     [WEFT_PHASE_ARGUMENTS] = on_arguments,
    [WEFT_PHASE_OPEN] = on_open,         [WEFT_PHASE_CLOSE] = on_close,
    [WEFT_PHASE_COMPLETE] = on_complete, [WEFT_PHASE_INSTANT] = on_instant,
    [WEFT_PHASE_COUNTER] = on_counter,   [WEFT_PHASE_FRAME] = on_frame,
    [WEFT_PHASE_VSYNC] = on_vsync,       [WEFT_PHASE_FLOW_START] = on_flow,
    [WEFT_PHASE_FLOW_STEP] = on_flow,    [WEFT_PHASE_FLOW_END] = on_flow,
    [WEFT_PHASE_FLOW_BRANCH] = on_flow,
  };
  const WeftProgramRecord *record = &scope->record->program;

  if (record->phase > WEFT_PHASE_ARGUMENTS ? funcs[record->phase] != NULL : scope->writer != NULL)
    funcs[record->phase](state, scope, record);
}

const WeftDecoder weft_program_decoder = {
  .state_size = sizeof (Programs),
  .init = init,
  .clear = clear,
  .handlers = { [WEFT_RECORD_PROGRAM] = on_record },
};
