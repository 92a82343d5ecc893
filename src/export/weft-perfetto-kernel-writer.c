/* SPDX-License-Identifier: MIT */

/* The kernel's events as Perfetto's messages, in a bundle for each CPU. */

#include "base/weft-error.h"
#include "export/weft-kernel-lines.h"
#include "export/weft-perfetto-output.h"
#include "formats/binary/weft-task-states.h"
#include "formats/common/weft-printed-fields.h"
#include "formats/perfetto/weft-perfetto-events.h"

#include <sys/sysmacros.h>

#define BUNDLE_SIZE ((gsize) 32 << 10)

typedef struct
{
  guint32 number;
  WeftPerfettoSchema schema;
} Listed;

typedef struct
{
  WeftOutput *out;
  GPtrArray *bundles; /* a GString for each CPU, with all of a bundle but its number */
  GHashTable *events; /* of Listed, by name */
  GHashTable *symbols;
  WeftTaskStates states;

  /* While an event is written */
  GString *bundle;
  const WeftPerfettoSchema *schema;
  gboolean is_lossy; /* a field has no place in the schema */
} Writer;

static void
flush_bundle (Writer *self, guint cpu)
{
  GString *text = self->out->text, *bundle = self->bundles->pdata[cpu];
  gsize packet;

  if (bundle->len == 0)
    return;
  weft_proto_put_number (bundle, PB_BUNDLE_CPU, cpu);
  packet = weft_perfetto_begin_packet (text);
  weft_proto_put_bytes (text, PB_PACKET_FTRACE_EVENTS, weft_text_of_string (bundle));
  weft_proto_end (text, packet);
  g_string_truncate (bundle, 0);
}

static guint
intern_symbol (Writer *self, WeftText name)
{
  g_autofree char *key = g_strndup (name.data, name.length);
  guint id = GPOINTER_TO_UINT (g_hash_table_lookup (self->symbols, key));
  GString *text = self->out->text;
  gsize packet, data, entry;

  if (id != 0)
    return id;

  id = g_hash_table_size (self->symbols) + 1;
  g_hash_table_insert (self->symbols, g_steal_pointer (&key), GUINT_TO_POINTER (id));
  packet = weft_perfetto_begin_packet (text);
  data = weft_proto_begin (text, PB_PACKET_INTERNED_DATA);
  entry = weft_proto_begin (text, PB_INTERNED_KERNEL_SYMBOLS);
  weft_proto_put_number (text, PB_INTERNED_ID, id);
  weft_proto_put_bytes (text, PB_INTERNED_TEXT, name);
  weft_proto_end (text, entry);
  weft_proto_end (text, data);
  weft_proto_end (text, packet);
  return id;
}

static gint64
encode (Writer *self, WeftPerfettoType type, WeftText value)
{
  gint64 number = weft_text_to_number (value);

  if (type == WEFT_PERFETTO_SYMBOL)
    return intern_symbol (self, value);
  if (type == WEFT_PERFETTO_STATE)
    return (gint64) weft_task_states_encode (&self->states, value);
  if (type == WEFT_PERFETTO_DEVICE)
    {
      gint64 major = weft_text_to_number (weft_text_split (&value, ',')),
             minor = weft_text_to_number (value);

      return MIN (major, minor) >= 0 ? (gint64) makedev (major, minor) : WEFT_UNKNOWN;
    }
  if (type == WEFT_PERFETTO_HEX && !weft_text_has_prefix (value, "0x"))
    return weft_scan_hex (value.data, weft_text_end (value), &number) != NULL ? number
                                                                              : WEFT_UNKNOWN;
  /* What an interrupt's handler returned. */
  return weft_text_is (value, "handled") ? 1 : weft_text_is (value, "unhandled") ? 0 : number;
}

static void
put_listed_field_cb (WeftText name, WeftText value, gpointer data)
{
  Writer *self = data;
  const WeftPerfettoField *fields = self->schema->fields;
  gint64 number;
  guint32 i = 1;

  while (i < self->schema->n_fields && !weft_text_equal (name, fields[i].name))
    i++;

  if (i < self->schema->n_fields && fields[i].type == WEFT_PERFETTO_STRING)
    weft_proto_put_bytes (self->bundle, i, value);
  else if (i < self->schema->n_fields && fields[i].type != WEFT_PERFETTO_BYTES
           && (number = encode (self, fields[i].type, value)) != WEFT_UNKNOWN)
    weft_proto_put_number (self->bundle, i, (guint64) number);
  else
    self->is_lossy = TRUE;
}

/* A number stays text unless it would be printed as it was. */
static void
put_generic_field_cb (WeftText name, WeftText value, gpointer bundle)
{
  WeftNumber number = weft_number_of (weft_text_to_number (value));
  gsize field = weft_proto_begin (bundle, PB_GENERIC_FIELD);

  weft_proto_put_bytes (bundle, PB_FIELD_NAME, name);
  if (number.type == WEFT_NUMBER_WHOLE && weft_text_is (value, weft_number_format (number).text))
    weft_proto_put_number (bundle, PB_FIELD_INT, (guint64) number.whole);
  else
    weft_proto_put_bytes (bundle, PB_FIELD_STRING, value);
  weft_proto_end (bundle, field);
}

/* FALSE, with nothing written, if the event would lose a field. One that bears on scheduling is
 * written all the same, since Perfetto understands it in no other form. */
static gboolean
put_listed (Writer *self, const WeftKernelLine *line, const Listed *listed)
{
  gsize start = self->bundle->len, payload = weft_proto_begin (self->bundle, listed->number);

  self->schema = &listed->schema;
  self->is_lossy = FALSE;
  weft_list_printed_fields (line->type, line->text, put_listed_field_cb, self);
  weft_proto_end (self->bundle, payload);
  if (self->is_lossy && line->type->shapes == NULL)
    g_string_truncate (self->bundle, start);
  return self->bundle->len > start;
}

static void
put_payload (Writer *self, const WeftKernelLine *line, const char *name)
{
  const Listed *listed = g_hash_table_lookup (self->events, name);
  gsize payload, text;

  if (line->type->wrapper != WEFT_WRAPPER_NONE)
    {
      payload = weft_proto_begin (self->bundle, PB_EVENT_PRINT);
      text = weft_proto_begin (self->bundle, PB_PRINT_TEXT);
      g_string_append_c (
          g_string_append_len (self->bundle, line->text.data, (gssize) line->text.length), '\n');
      weft_proto_end (self->bundle, text);
      weft_proto_end (self->bundle, payload);
    }
  else if (listed == NULL || !put_listed (self, line, listed))
    {
      payload = weft_proto_begin (self->bundle, PB_EVENT_GENERIC);
      weft_proto_put_bytes (self->bundle, PB_GENERIC_NAME, weft_text_of (name));
      weft_list_printed_fields (line->type, line->text, put_generic_field_cb, self->bundle);
      weft_proto_end (self->bundle, payload);
    }
}

static void
put_event (Writer *self, const WeftKernelLine *line, const char *name)
{
  static const guint flags[] = {
    [WEFT_CONTEXT_SOFTIRQ] = PB_FLAG_SOFTIRQ, [WEFT_CONTEXT_IRQ] = PB_FLAG_HARDIRQ
  };
  gint64 tid = weft_trace_get_tid (self->out->trace, line->thread);
  gsize event = weft_proto_begin (self->bundle, PB_BUNDLE_EVENT);

  weft_proto_put_number (self->bundle, PB_EVENT_TIMESTAMP, (guint64) line->time);
  weft_proto_put_number (self->bundle, PB_EVENT_PID, (guint64) MAX (tid, 0));
  if (line->context != WEFT_CONTEXT_UNKNOWN)
    weft_proto_put_number (self->bundle, PB_EVENT_FLAGS, flags[line->context]);
  put_payload (self, line, name);
  weft_proto_end (self->bundle, event);
}

static gboolean
write_lines (Writer *self, GError **error)
{
  const WeftTrace *trace = self->out->trace;
  g_autoptr (WeftKernelLines) lines = weft_kernel_lines_new (self->out);
  /* Only a waking makes a thread runnable in Perfetto. */
  gboolean adds_wakings = !weft_trace_has_trait (trace, WEFT_TRAIT_FOREIGN_KERNEL)
                          && !weft_trace_has_event (trace, "sched_waking");
  WeftKernelLine line, last = { .time = WEFT_UNKNOWN };
  GError *failure = NULL;

  for (;
       lines->next (lines, &line, &failure) && weft_output_advance (self->out, line.time, &failure);
       last = line)
    {
      self->bundle = self->bundles->pdata[line.cpu];
      /* Events of one time stay in their order only if their bundles do. */
      if (line.time == last.time && line.cpu != last.cpu)
        flush_bundle (self, last.cpu);
      if (line.lost > 0 || self->bundle->len >= BUNDLE_SIZE)
        flush_bundle (self, line.cpu);
      if (line.lost > 0)
        weft_proto_put_number (self->bundle, PB_BUNDLE_LOST_EVENTS, TRUE);

      if (adds_wakings && line.type->kind == WEFT_RECORD_WAKEUP)
        put_event (self, &line, "sched_waking");
      put_event (self, &line, line.type->parent.name);
    }

  for (guint cpu = 0; cpu < self->bundles->len; cpu++)
    {
      flush_bundle (self, cpu);
      if (lines->lost != NULL && lines->lost[cpu] > 0)
        weft_proto_put_number (self->bundles->pdata[cpu], PB_BUNDLE_LOST_EVENTS, TRUE);
      flush_bundle (self, cpu);
    }
  return weft_pass_on (failure, error);
}

static void
bundle_free (gpointer bundle)
{
  g_string_free (bundle, TRUE);
}

gboolean
weft_perfetto_write_kernel_events (WeftOutput *out, GError **error)
{
  g_autoptr (GPtrArray) bundles = g_ptr_array_new_with_free_func (bundle_free);
  g_autoptr (GHashTable) events = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr (GHashTable) symbols = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  while (bundles->len < weft_trace_count_cpus (out->trace))
    g_ptr_array_add (bundles, g_string_new (NULL));
  /* Of the events that share a name, the first is the kernel's own. Two are read back as marks. */
  for (const WeftPerfettoEvent *event = weft_perfetto_events + weft_perfetto_n_events;
       event-- > weft_perfetto_events;)
    if (event->number < WEFT_PERFETTO_PACKET_EVENT (0) && event->number != PB_EVENT_FENCE_WAIT_START
        && event->number != PB_EVENT_FENCE_WAIT_END)
      g_hash_table_insert (
          events, (gpointer) event->name,
          g_memdup2 (&(Listed){ event->number, weft_perfetto_event_get_schema (event) },
                     sizeof (Listed)));
  return write_lines (&(Writer){ out, bundles, events, symbols,
                                 weft_task_states_parse ("", WEFT_KERNEL_VERSION (5, 10)) },
                      error);
}
