/* SPDX-License-Identifier: MIT */

#include "import/decode/weft-lanes.h"

#include "base/weft-json.h"

#include <glib/gi18n.h>

/* Merging copies the arguments, so a slice that is given very many stops taking them. */
#define LONGEST_MERGED_ARGS 16384

/* How far, on average, a flow's end is moved back before it is cheaper to sort them all. */
#define MOVES_FOR_EACH_END 32

typedef struct
{
  guint32 owner;
  WeftString name;
  guint32 kind_and_owner_type;
} Key;

struct _WeftLaneSet
{
  Key key;
  GArray *lanes;      /* of WeftLaneWriter */
  GArray *busy_until; /* of gint64, for each lane */
  gint64 last_time;
};

typedef struct _OpenSlice OpenSlice;
struct _OpenSlice
{
  guint64 id;
  WeftLaneSet *set;
  guint lane;
  OpenSlice *outer;
};

struct _WeftLanes
{
  GHashTable *sets;
  GHashTable *open; /* the latest OpenSlice of each id */
  GArray *flow_ends;
  guint64 n_moves;
  gboolean needs_sorting;
};

static guint
hash_key (gconstpointer key)
{
  return weft_text_hash ((WeftText){ key, sizeof (Key) });
}

static gboolean
keys_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (Key)) == 0;
}

static void
set_free (gpointer data)
{
  g_array_unref (((WeftLaneSet *) data)->lanes);
  g_array_unref (((WeftLaneSet *) data)->busy_until);
  g_free (data);
}

WeftLanes *
weft_lanes_new (void)
{
  WeftLanes *self = g_new (WeftLanes, 1);

  *self = (WeftLanes){ g_hash_table_new_full (hash_key, keys_equal, set_free, NULL),
                       g_hash_table_new (weft_id_hash, g_int64_equal),
                       g_array_new (FALSE, FALSE, sizeof (WeftFlowEnd)) };
  return self;
}

static void
free_open_cb (gpointer latest, gpointer value, gpointer unused)
{
  for (OpenSlice *slice = latest, *outer; slice != NULL; slice = outer)
    {
      outer = slice->outer;
      g_free (slice);
    }
}

void
weft_lanes_free (WeftLanes *self)
{
  g_hash_table_foreach (self->open, free_open_cb, NULL);
  g_hash_table_unref (self->open);
  g_hash_table_unref (self->sets);
  g_array_unref (self->flow_ends);
  g_free (self);
}

static WeftLaneWriter *
get_lane (const WeftLaneSet *self, guint lane)
{
  return &g_array_index (self->lanes, WeftLaneWriter, lane);
}

static void
add_lane (WeftLaneSet *self, WeftLaneWriter lane)
{
  g_array_append_val (self->lanes, lane);
  g_array_set_size (self->busy_until, self->lanes->len);
}

WeftLaneSet *
weft_lane_set_get (WeftScope *scope, WeftLaneKind kind, WeftOwnerType owner_type, guint32 owner,
                   WeftString name)
{
  Key key = { owner, name, kind << 8 | owner_type };
  WeftLaneSet *self = g_hash_table_lookup (scope->lanes->sets, &key);

  if (self != NULL)
    return self;

  self = g_new (WeftLaneSet, 1);
  *self = (WeftLaneSet){ key, g_array_new (FALSE, FALSE, sizeof (WeftLaneWriter)),
                         g_array_new (FALSE, TRUE, sizeof (gint64)), WEFT_UNKNOWN };
  add_lane (self, weft_lane_writer (scope->trace, kind, owner_type, owner, name));
  g_hash_table_add (scope->lanes->sets, self);
  if (owner_type == WEFT_OWNER_CPU && (kind == WEFT_LANE_INTERRUPT || kind == WEFT_LANE_SOFTIRQ))
    weft_trace_row (scope->trace, cpus, WeftCpu, owner)->handlers[kind == WEFT_LANE_SOFTIRQ] =
        get_lane (self, 0)->id;
  return self;
}

void
weft_lane_set_sample (WeftLaneSet *self, WeftScope *scope, WeftNumber value)
{
  weft_lane_writer_sample (get_lane (self, 0), scope->trace, scope->record->time, value);
}

/* `*lane` is the first that may be taken, and becomes the one that was. */
static WeftSlicePoint
begin (WeftLaneSet *self, WeftScope *scope, guint *lane, WeftRange range, WeftSliceLabel label)
{
  while (*lane < self->lanes->len && g_array_index (self->busy_until, gint64, *lane) > range.start)
    ++*lane;
  if (*lane == WEFT_MAX_OVERLAP)
    {
      weft_scope_report (scope, WEFT_PROBLEM_LIMIT, _ ("too many slices at once on one track"));
      return WEFT_NO_SLICE;
    }

  if (*lane == self->lanes->len)
    add_lane (self, weft_lane_writer_below (get_lane (self, *lane - 1), scope->trace, FALSE));
  g_array_index (self->busy_until, gint64, *lane) = range.end;
  weft_lane_writer_begin (get_lane (self, *lane), scope->trace, range.start, label.name,
                          label.details);
  return weft_lane_writer_get_open (get_lane (self, *lane));
}

WeftSlicePoint
weft_lane_set_add (WeftLaneSet *self, WeftScope *scope, WeftRange range, WeftSliceLabel label)
{
  guint lane = 0;
  WeftSlicePoint start = begin (self, scope, &lane, range, label);

  if (start.lane != WEFT_NO_LANE)
    weft_lane_writer_end (get_lane (self, lane), scope->trace, range.end, TRUE);
  weft_trace_extend (scope->trace, range.end);
  return start;
}

void
weft_lane_set_add_since_last (WeftLaneSet *self, WeftScope *scope, WeftSliceLabel label)
{
  if (self->last_time != WEFT_UNKNOWN)
    weft_lane_set_add (self, scope, (WeftRange){ self->last_time, scope->record->time }, label);
  self->last_time = scope->record->time;
}

WeftSlicePoint
weft_lane_set_open (WeftLaneSet *self, WeftScope *scope, guint64 id, WeftSliceLabel label)
{
  OpenSlice *outer = g_hash_table_lookup (scope->lanes->open, &id);
  OpenSlice slice = { id, self, outer != NULL && outer->set == self ? outer->lane + 1 : 0, outer };
  WeftSlicePoint start =
      begin (self, scope, &slice.lane, (WeftRange){ scope->record->time, G_MAXINT64 }, label);

  if (start.lane != WEFT_NO_LANE)
    g_hash_table_add (scope->lanes->open, g_memdup2 (&slice, sizeof slice));
  return start;
}

WeftLaneSet *
weft_lanes_find_open (WeftScope *scope, guint64 id)
{
  const OpenSlice *slice = g_hash_table_lookup (scope->lanes->open, &id);

  return slice != NULL ? slice->set : NULL;
}

static gboolean
is_called (const OpenSlice *slice, WeftString name)
{
  return (WeftStateValue){ weft_item_value (get_lane (slice->set, slice->lane)->open) }
             .of_slice.name
         == name;
}

static OpenSlice *
take_open (WeftLanes *self, guint64 id, WeftString name)
{
  OpenSlice *latest = g_hash_table_lookup (self->open, &id), *inner = latest;

  if (latest == NULL)
    return NULL;

  while (name != 0 && !is_called (latest, name) && inner->outer != NULL
         && !is_called (inner->outer, name))
    inner = inner->outer;
  if (name != 0 && !is_called (latest, name) && inner->outer != NULL)
    {
      OpenSlice *named = inner->outer;

      inner->outer = named->outer;
      return named;
    }

  if (latest->outer != NULL)
    g_hash_table_add (self->open, latest->outer);
  else
    g_hash_table_remove (self->open, latest);
  return latest;
}

WeftSlicePoint
weft_lanes_close (WeftScope *scope, guint64 id, WeftString name, WeftText more_args)
{
  g_autofree OpenSlice *slice = take_open (scope->lanes, id, name);
  WeftLaneWriter *lane;
  WeftSlicePoint end;

  if (slice == NULL)
    return WEFT_NO_SLICE;

  lane = get_lane (slice->set, slice->lane);
  end = weft_lane_writer_get_open (lane);
  end.time = g_array_index (slice->set->busy_until, gint64, slice->lane) = scope->record->time;
  weft_slice_add_args (lane->open, scope->trace, more_args);
  weft_lane_writer_end (lane, scope->trace, end.time, TRUE);
  return end;
}

void
weft_slice_add_args (WeftItem *slice, WeftTrace *trace, WeftText args)
{
  WeftStateValue value = { weft_item_value (slice) };
  WeftSliceDetails details = weft_trace_get_slice_details (trace, value);
  const char *earlier = weft_trace_get_string (trace, details.args);
  g_autoptr (GString) merged = NULL;

  if (args.length == 0 || (earlier != NULL && strlen (earlier) > LONGEST_MERGED_ARGS))
    return;

  if (earlier != NULL)
    {
      weft_json_append_merged (merged = g_string_new (NULL), weft_text_of (earlier), args);
      args = weft_text_of_string (merged);
    }
  value.of_slice.details =
      weft_trace_describe_slice (trace, details.category, weft_trace_intern (trace, args));
  weft_item_set_value (slice, value.bits);
}

/* Ends come nearly in order of time, and are cheapest to place while they are in the cache. */
static void
add_flow_end (WeftLanes *self, WeftFlowEnd end)
{
  WeftFlowEnd *ends = (WeftFlowEnd *) g_array_append_val (self->flow_ends, end)->data;
  guint place = self->flow_ends->len - 1;

  self->needs_sorting |= self->n_moves > (guint64) self->flow_ends->len * MOVES_FOR_EACH_END;
  for (; !self->needs_sorting && place > 0 && ends[place - 1].here.time > end.here.time;
       place--, self->n_moves++)
    ends[place] = ends[place - 1];
  ends[place] = end;
}

void
weft_lanes_add_flow (WeftScope *scope, WeftSlicePoint from, WeftSlicePoint to)
{
  guint32 number = scope->lanes->flow_ends->len / 2 + 1;

  if (from.lane == WEFT_NO_LANE || to.lane == WEFT_NO_LANE
      || (from.lane == to.lane && from.index == to.index))
    return;

  add_flow_end (scope->lanes, (WeftFlowEnd){ from, to, number, TRUE });
  add_flow_end (scope->lanes, (WeftFlowEnd){ to, from, number, FALSE });
}

guint64
weft_lanes_measure_flows (const WeftLanes *self)
{
  return (guint64) self->flow_ends->len * sizeof (WeftFlowEnd) * 2;
}

static int
compare_ends (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const WeftFlowEnd *) a)->here.time, ((const WeftFlowEnd *) b)->here.time);
}

void
weft_lanes_finish (WeftScope *scope)
{
  GArray *ends = scope->lanes->flow_ends;

  if (scope->lanes->needs_sorting)
    g_array_sort (ends, compare_ends);
  for (guint i = 0; i < ends->len && weft_scope_make_room (scope); i++)
    weft_trace_append (scope->trace, flow_ends, WeftFlowEnd, g_array_index (ends, WeftFlowEnd, i));
}
