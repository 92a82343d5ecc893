/* SPDX-License-Identifier: MIT */

#include "import/perf/weft-perf-events.h"

#include "import/common/weft-perf-counters.h"

#include <inttypes.h>

/* The attr up to the mask of user registers, which is the last field that is read. */
#define ATTR_SIZE 88
#define LONGEST_NAME 256

/* Bits of the attr's flags */
enum
{
  FLAG_FREQUENCY = 10,
  FLAG_ENABLE_ON_EXEC = 12,
  FLAG_SAMPLE_ID_ALL = 18,
};

static void
event_free (gpointer data)
{
  g_free (((WeftPerfEvent *) data)->given_name);
  g_free (data);
}

void
weft_perf_events_init (WeftPerfEvents *self)
{
  *self = (WeftPerfEvents){ g_ptr_array_new_with_free_func (event_free),
                            g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL) };
}

void
weft_perf_events_clear (WeftPerfEvents *self)
{
  g_hash_table_unref (self->ids);
  g_ptr_array_unref (self->all);
}

/* They are bit fields, which a big-endian compiler fills from the top of each byte. */
static gboolean
has_flag (WeftText flags, guint bit, gboolean big_endian)
{
  return (guchar) flags.data[bit / 8] >> (big_endian ? 7 - bit % 8 : bit % 8) & 1;
}

static int
place_field (WeftPerfLayout *layout, guint64 is_present)
{
  if (!is_present)
    return -1;
  layout->size += 8;
  return layout->size - 8;
}

static WeftPerfLayout
lay_out_sample (guint64 fields)
{
  WeftPerfLayout layout = { 0 };
  int identifier = place_field (&layout, fields & PERF_SAMPLE_IDENTIFIER);

  layout.ip = place_field (&layout, fields & PERF_SAMPLE_IP);
  layout.tid = place_field (&layout, fields & PERF_SAMPLE_TID);
  layout.time = place_field (&layout, fields & PERF_SAMPLE_TIME);
  layout.address = place_field (&layout, fields & PERF_SAMPLE_ADDR);
  layout.id = place_field (&layout, fields & PERF_SAMPLE_ID);
  place_field (&layout, fields & PERF_SAMPLE_STREAM_ID);
  layout.cpu = place_field (&layout, fields & PERF_SAMPLE_CPU);
  layout.period = place_field (&layout, fields & PERF_SAMPLE_PERIOD);
  if (identifier >= 0)
    layout.id = identifier;
  return layout;
}

/* It has some of a sample's fields in the same order, but the identifier comes last. */
static WeftPerfLayout
lay_out_trailer (guint64 fields)
{
  WeftPerfLayout layout = lay_out_sample (fields
                                          & (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID
                                             | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));

  if (fields & PERF_SAMPLE_IDENTIFIER)
    layout.id = place_field (&layout, TRUE);
  return layout;
}

WeftPerfEvent *
weft_perf_events_add (WeftPerfEvents *self, WeftText attr, gboolean big_endian)
{
  char padded[ATTR_SIZE] = { 0 };
  WeftBytes bytes = { { padded, sizeof padded }, big_endian };
  WeftPerfEvent *event;
  WeftText flags;

  if (self->all->len == WEFT_PERF_MAX_EVENTS)
    {
      self->is_past_limit = TRUE;
      return NULL;
    }

  weft_text_copy_out (&attr, padded, sizeof padded);
  g_ptr_array_add (self->all, event = g_new0 (WeftPerfEvent, 1));
  event->type = (guint32) weft_bytes_take_number (&bytes, 4);
  weft_bytes_take (&bytes, 4);
  event->config = weft_bytes_take_number (&bytes, 8);
  event->period = weft_bytes_take_number (&bytes, 8);
  event->sample_type = weft_bytes_take_number (&bytes, 8);
  event->read_format = weft_bytes_take_number (&bytes, 8);
  flags = weft_bytes_take (&bytes, 8);
  weft_bytes_take (&bytes, 24);
  event->branch_type = weft_bytes_take_number (&bytes, 8);
  event->register_mask = weft_bytes_take_number (&bytes, 8);

  if (has_flag (flags, FLAG_FREQUENCY, big_endian))
    event->period = 0;
  event->starts_at_exec = has_flag (flags, FLAG_ENABLE_ON_EXEC, big_endian);
  event->sample = lay_out_sample (event->sample_type);
  event->trailer =
      lay_out_trailer (has_flag (flags, FLAG_SAMPLE_ID_ALL, big_endian) ? event->sample_type : 0);
  return event;
}

void
weft_perf_events_add_ids (WeftPerfEvents *self, WeftPerfEvent *event, WeftBytes ids)
{
  while (event != NULL && ids.rest.length >= 8 && !self->is_past_limit)
    {
      WeftPerfId id = { weft_bytes_take_number (&ids, 8), event, -1 };

      if (g_hash_table_size (self->ids) == WEFT_PERF_MAX_IDS)
        self->is_past_limit = TRUE;
      else if (weft_perf_events_find_id (self, id.id) == NULL)
        g_hash_table_add (self->ids, self->recent[id.id % G_N_ELEMENTS (self->recent)] =
                                         g_memdup2 (&id, sizeof id));
    }
}

void
weft_perf_event_give_name (WeftPerfEvent *event, WeftText name)
{
  name = weft_text_split (&name, '\0');
  if (event == NULL || name.length == 0)
    return;
  g_free (event->given_name);
  event->given_name = weft_text_dup_utf8 ((WeftText){ name.data, MIN (name.length, LONGEST_NAME) });
}

/* "cpu_core/mem-loads,ldlat=30/P", "L1-dcache-loads/period=9/", "r1a8:u" or "cpu/event=0x3c/" */
static WeftText
shorten_name (WeftText name, guint32 type)
{
  WeftText rest = name, head = weft_text_split (&rest, '/'), terms = weft_text_split (&rest, '/');
  WeftText others = terms, first = weft_text_split (&others, ',');

  if (terms.length > 0 && type != PERF_TYPE_HW_CACHE && type != PERF_TYPE_BREAKPOINT
      && weft_text_find (first, "=") != NULL)
    return weft_text_between (name.data, rest.length > 0 ? rest.data : weft_text_end (name));
  if (first.length > 0 && first.data[0] != ':' && type != PERF_TYPE_BREAKPOINT
      && weft_text_find (first, "=") == NULL)
    return weft_text_split (&first, ':');
  /* A breakpoint's name has colons of its own: "mem:0x1000:rw". */
  return type != PERF_TYPE_BREAKPOINT ? weft_text_split (&head, ':') : head;
}

char *
weft_perf_event_dup_name (const WeftPerfEvent *self)
{
  WeftText name = weft_text_of (self->given_name != NULL ? self->given_name : "");
  const char *generic = weft_perf_counter_get_name ((WeftPerfCounter){ self->type, self->config });

  if (generic != NULL)
    return g_strdup (generic);

  if (self->type == PERF_TYPE_TRACEPOINT)
    {
      WeftText system;

      name = weft_text_split (&name, '/');
      system = weft_text_split (&name, ':');
      name = name.length > 0 ? weft_text_split (&name, ':') : system;
    }
  else
    name = shorten_name (name, self->type);

  if (name.length > 0)
    return g_strndup (name.data, name.length);
  return self->type == PERF_TYPE_TRACEPOINT
             ? g_strdup_printf ("unknown_%" PRIu64, self->config)
             : g_strdup_printf ("type%u/config=0x%" PRIx64 "/", self->type, self->config);
}
