/* SPDX-License-Identifier: MIT */

/* Pairs the events of each call, names it, and gives it a slice on the client and on the server. */

#include "analysis/weft-call-slices.h"
#include "domains/binder/weft-binder-domain.h"
#include "import/decode/weft-lanes.h"

#include <glib/gi18n.h>

#define FLAG_ONE_WAY 1
/* A receipt this close to the start of the trace may have had its request before it. */
#define START_MARGIN (500 * WEFT_MS)
/* Nothing ends a one-way call, so the slice that names it must follow its receipt at once. */
#define ONE_WAY_NAME_DELAY WEFT_MS
/* Calls whose replies were lost pile up, and a reply must not search them all. */
#define MOST_CALLS_SEARCHED 64
#define NO_CALL G_MAXUINT

typedef struct
{
  GArray *calls;       /* of WeftBinderCall */
  GHashTable *sent;    /* by the id of a request or a reply on its way: its call, or NO_CALL */
  GHashTable *serving; /* by thread: a GArray of the calls that it has taken, innermost last */
  GHashTable *replied; /* by thread: its last call that it answered */
} Decoder;

static void
init (gpointer state)
{
  *(Decoder *) state = (Decoder){
    g_array_new (FALSE, FALSE, sizeof (WeftBinderCall)),
    g_hash_table_new (NULL, NULL),
    g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref),
    g_hash_table_new (NULL, NULL),
  };
}

static void
clear (gpointer state)
{
  Decoder *self = state;

  g_array_unref (self->calls);
  g_hash_table_unref (self->sent);
  g_hash_table_unref (self->serving);
  g_hash_table_unref (self->replied);
}

static WeftBinderCall *
get_call (Decoder *self, guint index)
{
  return &g_array_index (self->calls, WeftBinderCall, index);
}

static GArray *
get_serving (Decoder *self, WeftLiveThread *thread)
{
  GArray *calls = g_hash_table_lookup (self->serving, thread);

  if (calls == NULL)
    g_hash_table_insert (self->serving, thread, calls = g_array_new (FALSE, FALSE, sizeof (guint)));
  return calls;
}

/* The kernel prints its fields under other names than they have. */
static gint64
get_field (const WeftFieldList *fields, const char *name, const char *printed)
{
  gint64 value = weft_field_list_get_number (fields, "", name);

  return value != WEFT_UNKNOWN ? value : weft_field_list_get_number (fields, "", printed);
}

static void
report_unpaired (WeftScope *scope, const char *detail)
{
  if (scope->record->time - weft_trace_get_range (scope->trace).start > START_MARGIN)
    weft_scope_report (scope, WEFT_PROBLEM_UNPAIRED, detail);
}

static guint
add_request (Decoder *self, WeftScope *scope, gint64 id, const WeftFieldList *fields)
{
  gint64 flags = weft_field_list_get_number (fields, "", "flags");
  WeftBinderCall call = {
    { { scope->record->time, scope->record->time },
      scope->writer->id,
      scope->writer->stored->process,
      WEFT_NO_SLICE },
    id,
    weft_field_list_get_number (fields, "", "code"),
    get_field (fields, "to_proc", "dest_proc"),
    { WEFT_UNKNOWN, WEFT_UNKNOWN },
    .server = WEFT_NO_THREAD,
    .is_oneway = flags != WEFT_UNKNOWN && flags & FLAG_ONE_WAY,
  };

  g_array_append_val (self->calls, call);
  return self->calls->len - 1;
}

/* A reply has an id of its own. It answers the latest call that its thread took from that client;
 * any that the thread took later have failed. */
static guint
add_reply (Decoder *self, WeftScope *scope, gint64 client_tid)
{
  GArray *serving = get_serving (self, scope->writer);

  for (guint i = serving->len; i-- > 0 && serving->len - i <= MOST_CALLS_SEARCHED;)
    {
      guint index = g_array_index (serving, guint, i);

      if (client_tid > 0
          && weft_trace_get_tid (scope->trace, get_call (self, index)->row.thread) != client_tid)
        continue;
      g_array_set_size (serving, i);
      get_call (self, index)->serving.end = scope->record->time;
      g_hash_table_insert (self->replied, scope->writer, GUINT_TO_POINTER (index));
      return index;
    }
  report_unpaired (scope, _ ("a binder reply without its call"));
  return NO_CALL;
}

static void
receive (Decoder *self, WeftScope *scope, guint index)
{
  WeftBinderCall *call = get_call (self, index);
  gpointer earlier;

  if (call->is_oneway || call->server != WEFT_NO_THREAD)
    {
      call->row.range.end = scope->record->time;
      call->has_end = TRUE;
    }
  if (call->server != WEFT_NO_THREAD)
    return;

  call->server = scope->writer->id;
  call->serving.start = scope->record->time;
  /* The driver wakes an idle thread if there is one, so all were busy if this one was. */
  if (g_hash_table_lookup_extended (self->replied, scope->writer, NULL, &earlier)
      && get_call (self, GPOINTER_TO_UINT (earlier))->serving.end > call->row.range.start)
    call->queued_until = get_call (self, GPOINTER_TO_UINT (earlier))->serving.end;
  if (!call->is_oneway)
    g_array_append_val (get_serving (self, scope->writer), index);
}

static void
read_event (gpointer state, WeftScope *scope, const char *name, const WeftFieldList *fields)
{
  Decoder *self = state;
  gint64 id = get_field (fields, "debug_id", "transaction");
  gpointer key = GUINT_TO_POINTER ((guint32) id), index;

  if (id == WEFT_UNKNOWN || scope->writer == NULL)
    weft_scope_report (scope, WEFT_PROBLEM_UNPAIRED,
                       _ ("a binder event without an id or a thread"));
  else if (g_str_equal (name, "binder_transaction"))
    g_hash_table_insert (
        self->sent, key,
        GUINT_TO_POINTER (
            weft_field_list_get_number (fields, "", "reply") > 0
                ? add_reply (self, scope, get_field (fields, "to_thread", "dest_thread"))
                : add_request (self, scope, id, fields)));
  else if (!g_hash_table_steal_extended (self->sent, key, NULL, &index))
    report_unpaired (scope, _ ("a binder receipt without its call"));
  else if (GPOINTER_TO_UINT (index) != NO_CALL)
    receive (self, scope, GPOINTER_TO_UINT (index));
}

/* "AIDL::java::IFoo::bar::server" gives "IFoo::bar", and any other name no text. */
static WeftText
get_method (const char *slice_name)
{
  WeftText name = weft_text_of (slice_name != NULL ? slice_name : "");
  const char *last = g_strrstr (name.data, "::");

  if (last == NULL || !(g_str_has_suffix (last, "server") || g_str_has_suffix (last, "Server")))
    return (WeftText){ 0 };
  name = weft_text_between (name.data, last);
  if (weft_text_take (&name, "AIDL::"))
    {
      weft_text_split (&name, ':');
      return weft_text_take (&name, ":") ? name : (WeftText){ 0 };
    }
  return weft_text_take (&name, "HIDL::") ? name : (WeftText){ 0 };
}

static WeftString
find_name (WeftTrace *trace, const WeftBinderCall *call)
{
  WeftRange range = { call->serving.start, call->serving.end != WEFT_UNKNOWN
                                               ? call->serving.end
                                               : call->serving.start + ONE_WAY_NAME_DELAY };
  WeftSpan slice;
  WeftText method;

  if (call->server == WEFT_NO_THREAD
      || !weft_thread_find_first_call (trace, call->server, range, &slice))
    return 0;
  method = get_method (weft_trace_get_string (trace, slice.value.of_slice.name));
  return method.length > 0 ? weft_trace_intern (trace, method) : 0;
}

/* With no name there is only the process that was called, and the method's number. */
static WeftString
intern_title (WeftTrace *trace, const WeftBinderCall *call)
{
  const char *process =
      weft_trace_get_process_name (trace, weft_trace_get_thread_process (trace, call->server));
  g_autofree char *title = NULL;

  if (call->name != 0)
    return call->name;
  title = g_strdup_printf (
      "%s #%s", process != NULL ? process : "binder",
      call->code != WEFT_UNKNOWN ? weft_number_format (weft_number_of (call->code)).text : "?");
  return weft_trace_intern (trace, weft_text_of (title));
}

/* One end of a call. A thread's must be added in the order of their starts. */
typedef struct
{
  WeftSliceRow row;
  guint call;
  gboolean is_server;
} Side;

static GArray *
list_sides (Decoder *self)
{
  GArray *sides = g_array_new (FALSE, FALSE, sizeof (Side));

  for (guint i = 0; i < self->calls->len; i++)
    {
      const WeftBinderCall *call = get_call (self, i);
      Side client = { call->row, i, FALSE };
      Side server = { { { call->serving.start, MAX (call->serving.end, call->serving.start) },
                        call->server },
                      i,
                      TRUE };

      if (call->is_oneway)
        client.row.range.end = client.row.range.start;
      g_array_append_val (sides, client);
      if (call->server != WEFT_NO_THREAD)
        g_array_append_val (sides, server);
    }
  g_array_sort (sides, weft_slice_row_compare);
  return sides;
}

static WeftSlicePoint
at_time (WeftSlicePoint slice, gint64 time)
{
  slice.time = time;
  return slice;
}

static void
finish (gpointer state, WeftScope *scope)
{
  Decoder *self = state;
  WeftLaneKind kind = weft_lane_kind_of (&weft_binder_slices);
  g_autoptr (GArray) sides = list_sides (self);
  g_autofree WeftSlicePoint *served = g_new0 (WeftSlicePoint, self->calls->len);

  for (guint i = 0; i < self->calls->len && weft_scope_make_room (scope); i++)
    get_call (self, i)->name = find_name (scope->trace, get_call (self, i));
  for (guint i = 0; i < sides->len && weft_scope_make_room (scope); i++)
    {
      const Side *side = &g_array_index (sides, Side, i);
      WeftBinderCall *call = get_call (self, side->call);

      *(side->is_server ? &served[side->call] : &call->row.slice) = weft_lane_set_add (
          weft_lane_set_get (scope, kind, WEFT_OWNER_THREAD, side->row.thread,
                             weft_trace_intern (scope->trace, weft_text_of ("binder"))),
          scope, side->row.range, (WeftSliceLabel){ intern_title (scope->trace, call) });
    }

  for (guint i = 0; i < self->calls->len && weft_scope_make_room (scope); i++)
    {
      const WeftBinderCall *call = get_call (self, i);

      weft_slice_table_append (scope->trace, &weft_binder_domain, call, sizeof *call);
      if (call->server != WEFT_NO_THREAD)
        weft_lanes_add_flow (scope, call->row.slice, served[i]);
      if (call->is_oneway || !call->has_end)
        continue;
      weft_lanes_add_flow (scope, at_time (served[i], call->serving.end),
                           at_time (call->row.slice, call->row.range.end));
      weft_scope_add_wait (scope,
                           (WeftWait){ call->row.range, call->queued_until, call->row.thread,
                                       call->server, intern_title (scope->trace, call), kind });
    }
}

const WeftDecoder weft_binder_decoder = {
  .state_size = sizeof (Decoder),
  .init = init,
  .clear = clear,
  .events = WEFT_LIST (char, "binder_transaction", "binder_transaction_received"),
  .read_event = read_event,
  .finish = finish,
};
