/* SPDX-License-Identifier: MIT */

#include "export/weft-json-output.h"

#include "analysis/weft-facts.h"
#include "model/weft-task.h"

enum
{
  KEY_PROCESS,
  KEY_THREAD,
  KEY_LANE,
  KEY_DERIVED,
  KEY_CPUS,
  KEY_DEVICES,
  KEY_MARKERS,
};

GString *
weft_json_output_begin (WeftJsonOutput *self, char phase, const char *name, WeftJsonPlace place)
{
  g_string_printf (self->event, "{\"ph\":\"%c\",\"pid\":%d", phase, place.pid);
  if (place.tid != 0)
    g_string_append_printf (self->event, ",\"tid\":%d", place.tid);
  weft_json_output_add_text (self, "name", name != NULL ? name : "");
  return self->event;
}

static void
add_microseconds (WeftJsonOutput *self, const char *key, gint64 time)
{
  g_string_append_printf (self->event, ",\"%s\":%" G_GINT64_FORMAT ".%03d", key, time / WEFT_US,
                          (int) (time % WEFT_US));
}

void
weft_json_output_add_time (WeftJsonOutput *self, gint64 time)
{
  add_microseconds (self, "ts", time - self->origin);
}

void
weft_json_output_add_duration (WeftJsonOutput *self, gint64 duration)
{
  add_microseconds (self, "dur", duration);
}

void
weft_json_output_add_text (WeftJsonOutput *self, const char *key, const char *text)
{
  if (text == NULL)
    return;
  weft_json_append_key (self->event, weft_text_of (key));
  weft_json_append_string (self->event, weft_text_of (text));
}

void
weft_json_output_end (WeftJsonOutput *self)
{
  GString *written = self->event;

  g_string_append_c (written, '}');
  if (self->out->conversion->distinct && g_string_equal (written, self->last_event))
    return;

  g_string_append (self->out->text, self->last_event->len > 0 ? ",\n" : "\n");
  g_string_append_len (self->out->text, written->str, (gssize) written->len);
  self->event = self->last_event;
  self->last_event = written;
}

/* Looks up or adds the entry, and sets `*place` to it. TRUE if it is new and must be filled in. */
static gboolean
lookup_or_add (WeftJsonOutput *self, guint kind, guint64 number, WeftJsonPlace **place)
{
  guint64 key = weft_id_add (kind, number);

  if ((*place = g_hash_table_lookup (self->places, &key)) != NULL)
    return FALSE;
  g_hash_table_insert (self->places, g_memdup2 (&key, sizeof key),
                       *place = g_new0 (WeftJsonPlace, 1));
  return TRUE;
}

static void
write_name (WeftJsonOutput *self, WeftJsonPlace place, const char *name, const char *more_args)
{
  GString *event;

  if (name == NULL && *more_args == '\0')
    return;
  event = g_string_append (
      weft_json_output_begin (self, 'M', place.tid != 0 ? "thread_name" : "process_name", place),
      ",\"args\":{");
  weft_json_output_add_text (self, "name", name != NULL ? name : "");
  g_string_append_c (g_string_append (event, more_args), '}');
  weft_json_output_end (self);
}

static gint32
place_group (WeftJsonOutput *self, guint kind, const char *name)
{
  WeftJsonPlace *place;

  if (lookup_or_add (self, kind, weft_id_add_text (0, weft_text_of (name != NULL ? name : "")),
                     &place))
    write_name (self, *place = (WeftJsonPlace){ weft_ids_take (self->ids, 0) }, name, "");
  return place->pid;
}

static gint32
place_process (WeftJsonOutput *self, WeftProcessId process)
{
  WeftJsonPlace *place;

  if (lookup_or_add (self, KEY_PROCESS, process, &place))
    write_name (self, *place = (WeftJsonPlace){ weft_ids_get_pid (self->ids, process) },
                weft_trace_get_process_name (self->trace, process), "");
  return place->pid;
}

WeftJsonPlace
weft_json_output_place_thread (WeftJsonOutput *self, WeftThreadId thread)
{
  WeftProcessId process = weft_trace_get_thread_process (self->trace, thread);
  g_autofree char *title = NULL;
  WeftJsonPlace *place;

  if (!lookup_or_add (self, KEY_THREAD, thread, &place))
    return *place;

  if (process != WEFT_NO_PROCESS)
    place_process (self, process);
  if (!weft_trace_is_thread (self->trace, thread))
    title = weft_dup_thread_title (self->trace, thread);
  *place = (WeftJsonPlace){ weft_ids_get_thread_pid (self->ids, thread),
                            weft_ids_get_tid (self->ids, thread) };
  write_name (self, *place,
              title != NULL ? title
                            : weft_trace_get_thread_name (self->trace, thread, WEFT_TIME_MAX),
              process == WEFT_NO_PROCESS ? ",\"weft_has_pid\":false" : "");
  return *place;
}

/* Records which track the made-up thread represents. Only Weft reads this. */
static void
describe_track (WeftJsonOutput *self, WeftJsonPlace place, const WeftLane *lane)
{
  GString *event =
      g_string_append (weft_json_output_begin (self, 'M', "weft_track", place), ",\"args\":{");

  weft_json_output_add_text (self, "kind", weft_lane_kind_get_name (lane->kind));
  weft_json_output_add_text (self, "name", lane->name);
  if (lane->owner_type == WEFT_OWNER_CPU)
    g_string_append_printf (event, ",\"cpu\":%u", lane->owner);
  if (lane->owner_type == WEFT_OWNER_THREAD
      || weft_lane_get_process (lane, self->trace) != WEFT_NO_PROCESS)
    g_string_append_printf (event, ",\"pid\":%d", place.pid);
  if (lane->owner_type == WEFT_OWNER_THREAD)
    g_string_append_printf (event, ",\"tid\":%d", weft_ids_get_tid (self->ids, lane->owner));
  g_string_append_c (event, '}');
  weft_json_output_end (self);
}

WeftJsonPlace
weft_json_output_place_slice (WeftJsonOutput *self, const WeftSliceEdge *edge)
{
  const WeftLane *lane = &edge->lane;
  g_autofree char *name = NULL;
  WeftJsonPlace *place;

  if (lane->owner_type == WEFT_OWNER_THREAD && lane->name == NULL
      && (lane->kind == WEFT_LANE_CALL || lane->kind == WEFT_LANE_INSTANT))
    return weft_json_output_place_thread (self, lane->owner);
  if (!lookup_or_add (self, KEY_LANE, edge->stack, &place))
    return *place;

  place->pid =
      lane->owner_type == WEFT_OWNER_THREAD ? weft_json_output_place_thread (self, lane->owner).pid
      : lane->owner_type == WEFT_OWNER_PROCESS ? place_process (self, lane->owner)
      : lane->owner_type == WEFT_OWNER_CPU
          ? place_group (self, KEY_CPUS, "Interrupts")
          : place_group (self, KEY_DEVICES,
                         weft_lane_kind_get_info (weft_lane_get_heading_kind (lane))->heading);
  place->tid = weft_ids_take (self->ids, 0);
  name = weft_dup_lane_name (self->trace, edge->stack);
  if (!weft_json_lane_is_async (lane) && lane->kind != WEFT_LANE_COUNTER)
    write_name (self, *place, name, "");
  describe_track (self, *place, lane);
  return *place;
}

WeftJsonPlace
weft_json_output_place_derived (WeftJsonOutput *self, const WeftDerivedSlice *slice)
{
  WeftJsonPlace *place;

  if (lookup_or_add (self, KEY_DERIVED, slice->track, &place))
    {
      place->pid = slice->process != WEFT_NO_PROCESS
                       ? place_process (self, slice->process)
                       : place_group (self, KEY_MARKERS, "Weft markers");
      place->tid = weft_ids_take (self->ids, 0);
      write_name (self, *place, slice->track_name, "");
    }
  return *place;
}
