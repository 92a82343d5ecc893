/* SPDX-License-Identifier: MIT */

/* Pairs each request's events by its device and its first sector. */

#include "domains/block/weft-block-domain.h"
#include "import/decode/weft-lanes.h"
#include "model/weft-description.h"

#include <inttypes.h>

#define MAX_NAMED_DEVICES 256

typedef struct
{
  GArray *requests;      /* of WeftBlockRequest */
  GHashTable *inserted;  /* a WeftBlockRequest for each that waits to be issued, by its key */
  GHashTable *in_flight; /* a GQueue of their indices, by their key */
  GHashTable *disks; /* by CPU, the WeftString of the disk whose command is being set up there */
  GHashTable *named; /* devices */
} Decoder;

static void
init (gpointer state)
{
  *(Decoder *) state = (Decoder){
    g_array_new (FALSE, FALSE, sizeof (WeftBlockRequest)),
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_queue_free),
    g_hash_table_new (NULL, NULL),
    g_hash_table_new (NULL, NULL),
  };
}

static void
clear (gpointer state)
{
  Decoder *self = state;

  g_array_unref (self->requests);
  g_hash_table_unref (self->inserted);
  g_hash_table_unref (self->in_flight);
  g_hash_table_unref (self->disks);
  g_hash_table_unref (self->named);
}

/* A flush has no sectors, and its first is printed as 0 by one event and as -1 by another. */
static char *
dup_key (const WeftBlockRequest *request)
{
  return request->n_sectors > 0 ? g_strdup_printf ("%u %" PRId64, request->device, request->sector)
                                : g_strdup_printf ("%u %s", request->device, request->rwbs);
}

/* The NVMe driver names the disk of a request just before it is issued, on the same CPU. */
static void
note_disk (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  const WeftField *field = weft_field_list_find (fields, "", "disk");
  WeftText disk = field != NULL ? field->text : (WeftText){ 0 };

  disk = weft_text_split (&disk, ',');
  g_hash_table_insert (
      self->disks, scope->cpu,
      GUINT_TO_POINTER (disk.length > 0 ? weft_trace_intern (scope->trace, disk) : 0));
}

static void
name_device (Decoder *self, WeftScope *scope, guint32 device, WeftString name)
{
  WeftBlockData *data = weft_trace_get_domain_data (scope->trace, &weft_block_domain);

  if (name != 0 && g_hash_table_size (self->named) < MAX_NAMED_DEVICES
      && g_hash_table_add (self->named, GUINT_TO_POINTER (device)))
    weft_column_append (&scope->trace->arena, &data->names, WeftBlockName,
                        (WeftBlockName){ device, name });
}

static void
issue (Decoder *self, WeftScope *scope, WeftBlockRequest request, const char *key)
{
  const WeftBlockRequest *inserted = g_hash_table_lookup (self->inserted, key);
  GQueue *in_flight = g_hash_table_lookup (self->in_flight, key);

  /* A queued request is often issued by a worker, and not by the thread that wanted it. */
  if (inserted != NULL)
    {
      request.inserted = inserted->inserted;
      request.thread = inserted->thread;
      g_hash_table_remove (self->inserted, key);
    }
  request.issued = scope->record->time;
  request.error = WEFT_UNKNOWN;
  if (in_flight == NULL)
    g_hash_table_insert (self->in_flight, g_strdup (key), in_flight = g_queue_new ());
  g_queue_push_tail (in_flight, GUINT_TO_POINTER (self->requests->len));
  g_array_append_val (self->requests, request);
  name_device (self, scope, request.device,
               GPOINTER_TO_UINT (g_hash_table_lookup (self->disks, scope->cpu)));
  g_hash_table_remove (self->disks, scope->cpu);
}

/* Takes the latest matching request, since an earlier one's completion may have been lost. NULL
 * if there is none. */
static WeftBlockRequest *
take_in_flight (Decoder *self, const char *key)
{
  GQueue *in_flight = g_hash_table_lookup (self->in_flight, key);
  WeftBlockRequest *request;

  if (in_flight == NULL)
    return NULL;
  request = &g_array_index (self->requests, WeftBlockRequest,
                            GPOINTER_TO_UINT (g_queue_pop_tail (in_flight)));
  if (g_queue_is_empty (in_flight))
    g_hash_table_remove (self->in_flight, key);
  return request;
}

static void
read_event (gpointer state, WeftScope *scope, const char *name, const WeftFieldList *fields)
{
  Decoder *self = state;
  WeftContext context = scope->record->context;
  WeftBlockRequest request, *issued;
  g_autofree char *key = NULL;

  if (g_str_equal (name, "nvme_setup_cmd"))
    {
      note_disk (self, scope, fields);
      return;
    }
  if (!weft_block_request_parse (&request, fields))
    return;

  key = dup_key (&request);
  if (scope->writer != NULL && context != WEFT_CONTEXT_IRQ && context != WEFT_CONTEXT_SOFTIRQ)
    request.thread = scope->writer->id;
  if (g_str_equal (name, "block_rq_insert"))
    {
      request.inserted = scope->record->time;
      if (!g_hash_table_contains (self->inserted, key))
        g_hash_table_insert (self->inserted, g_steal_pointer (&key),
                             g_memdup2 (&request, sizeof request));
    }
  else if (g_str_equal (name, "block_rq_issue"))
    issue (self, scope, request, key);
  else if ((issued = take_in_flight (self, key)) == NULL)
    return;
  else if (g_str_equal (name, "block_rq_complete"))
    {
      issued->completed = scope->record->time;
      issued->error = request.error;
    }
  else
    {
      /* The driver gave it back, so it counts as queued until it is issued again. */
      issued->inserted = issued->inserted != WEFT_UNKNOWN ? issued->inserted : issued->issued;
      issued->issued = WEFT_UNKNOWN;
      g_hash_table_insert (self->inserted, g_steal_pointer (&key),
                           g_memdup2 (issued, sizeof *issued));
    }
}

static WeftLaneId
add_slice (WeftScope *scope, const WeftBlockRequest *request)
{
  g_autofree char *device = weft_block_dup_device_name (scope->trace, request->device);
  WeftLaneSet *row =
      weft_lane_set_get (scope, weft_lane_kind_of (&weft_block_slices), WEFT_OWNER_DEVICE, 0,
                         weft_trace_intern (scope->trace, weft_text_of (device)));
  WeftString name =
      weft_trace_intern (scope->trace, weft_text_of (weft_block_request_get_operation (request)));

  return weft_lane_set_add (row, scope, (WeftRange){ request->issued, request->completed },
                            (WeftSliceLabel){ name })
      .lane;
}

/* Of the devices that the recorder listed, those in `only`, or all if that is NULL. */
static void
name_described (Decoder *self, WeftScope *scope, GHashTable *only)
{
  WeftText values;
  guint32 device;

  for (guint position = 0; weft_trace_next_described (scope->trace, "device", &position, &values)
                           && weft_scope_make_room (scope);)
    if (weft_block_parse_device (weft_text_split (&values, ' '), ':', &device) && values.length > 0
        && (only == NULL || g_hash_table_contains (only, GUINT_TO_POINTER (device))))
      name_device (self, scope, device, weft_trace_intern (scope->trace, values));
}

/* Only so many get a name, so those with requests go first. */
static void
apply_description (Decoder *self, WeftScope *scope)
{
  g_autoptr (GHashTable) used = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->requests->len; i++)
    g_hash_table_add (
        used, GUINT_TO_POINTER (g_array_index (self->requests, WeftBlockRequest, i).device));
  name_described (self, scope, used);
  name_described (self, scope, NULL);
}

static void
finish (gpointer state, WeftScope *scope)
{
  const GArray *requests = ((Decoder *) state)->requests;
  WeftBlockData *data = weft_trace_get_domain_data (scope->trace, &weft_block_domain);

  apply_description (state, scope);
  for (guint i = 0; i < requests->len && weft_scope_make_room (scope); i++)
    {
      WeftBlockRequest request = g_array_index (requests, WeftBlockRequest, i);

      if (request.issued == WEFT_UNKNOWN)
        continue;
      if (request.completed != WEFT_UNKNOWN)
        request.lane = add_slice (scope, &request);
      weft_column_append (&scope->trace->arena, &data->requests, WeftBlockRequest, request);
    }
}

const WeftDecoder weft_block_decoder = {
  .state_size = sizeof (Decoder),
  .init = init,
  .clear = clear,
  .events = WEFT_LIST (char, "block_rq_insert", "block_rq_issue", "block_rq_requeue",
                       "block_rq_complete", "nvme_setup_cmd"),
  .read_event = read_event,
  .finish = finish,
};
