/* SPDX-License-Identifier: MIT */

/* The kernel's events as Perfetto's messages, in a bundle for each CPU. */

#include "analysis/weft-devices.h"
#include "base/weft-error.h"
#include "export/weft-kernel-lines.h"
#include "export/weft-perfetto-output.h"
#include "import/binary/weft-prev-state.h"

#include "import/perfetto/weft-perfetto-events.h"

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
  WeftPrevStates states;

  GString *bundle; /* of the event that is being written */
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
encode_device (const WeftField *field)
{
  WeftText rest = field->text;
  gint64 major, minor;

  if (rest.data == NULL)
    return (gint64) makedev ((guint64) field->number.whole >> WEFT_MINOR_BITS,
                             field->number.whole & ((1 << WEFT_MINOR_BITS) - 1));
  major = weft_text_to_number (weft_text_split (&rest, ','));
  minor = weft_text_to_number (rest);
  return MIN (major, minor) >= 0 ? (gint64) makedev (major, minor) : WEFT_UNKNOWN;
}

/* WEFT_UNKNOWN if the value does not suit the type. */
static gint64
encode (Writer *self, WeftPerfettoType type, const WeftField *field)
{
  WeftText text = field->text;
  WeftLabel label;
  gint64 number;

  if (type == WEFT_PERFETTO_SYMBOL)
    return intern_symbol (self, weft_field_get_text (field, &label));
  if (type == WEFT_PERFETTO_STATE)
    return (gint64) weft_prev_states_encode (&self->states, weft_field_get_text (field, &label));
  if (type == WEFT_PERFETTO_DEVICE)
    return encode_device (field);
  if (type == WEFT_PERFETTO_BYTES || field->number.type == WEFT_NUMBER_REAL)
    return WEFT_UNKNOWN;
  if (text.data == NULL)
    return field->number.whole;
  if (type == WEFT_PERFETTO_HEX && !weft_text_has_prefix (text, "0x"))
    return weft_scan_hex (text.data, weft_text_end (text), &number) == weft_text_end (text)
               ? number
               : WEFT_UNKNOWN;
  /* What an interrupt's handler returned. */
  return weft_text_is (text, "handled")     ? 1
         : weft_text_is (text, "unhandled") ? 0
                                            : weft_text_to_number (text);
}

/* The table has the names that the kernel prints. A binary file has these under others. */
static gboolean
has_alias (const WeftField *field, WeftText printed)
{
  static const char *const aliases[][2] = {
    { "min_freq", "min" },   { "max_freq", "max" },     { "name", "clk_name" },
    { "io_wait", "iowait" }, { "parent_comm", "comm" }, { "parent_pid", "pid" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (aliases); i++)
    if (weft_text_is (field->name, aliases[i][0]) && weft_text_is (printed, aliases[i][1]))
      return TRUE;
  return FALSE;
}

/* `schema->n_fields` if it has none. */
static guint32
find_number (const WeftPerfettoSchema *schema, const WeftField *field)
{
  for (guint32 i = 1; i < schema->n_fields; i++)
    if (weft_text_equal (field->name, schema->fields[i].name))
      return i;
  for (guint32 i = 1; i < schema->n_fields; i++)
    if (has_alias (field, schema->fields[i].name))
      return i;
  return schema->n_fields;
}

/* FALSE if it has no place in the schema. */
static gboolean
put_listed_field (Writer *self, const WeftPerfettoSchema *schema, const WeftField *field)
{
  WeftLabel label;
  gint64 number;
  guint32 i = find_number (schema, field);
  if (i == schema->n_fields)
    return FALSE;
  if (schema->fields[i].type == WEFT_PERFETTO_STRING)
    weft_proto_put_bytes (self->bundle, i, weft_field_get_text (field, &label));
  else if ((number = encode (self, schema->fields[i].type, field)) != WEFT_UNKNOWN)
    weft_proto_put_number (self->bundle, i, (guint64) number);
  else
    return FALSE;
  return TRUE;
}

/* A number in a text stays text unless it would be printed as it was. */
static void
put_generic_field (GString *bundle, const WeftField *field)
{
  gsize start = weft_proto_begin (bundle, PB_GENERIC_FIELD);
  WeftLabel label;

  weft_proto_put_bytes (bundle, PB_FIELD_NAME, field->name);
  if (field->number.type == WEFT_NUMBER_WHOLE && field->notation != WEFT_NOTATION_HEXADECIMAL
      && (field->text.data == NULL
          || weft_text_is (field->text, weft_number_format (field->number).text)))
    weft_proto_put_number (bundle, PB_FIELD_INT, (guint64) field->number.whole);
  else
    weft_proto_put_bytes (bundle, PB_FIELD_STRING, weft_field_get_text (field, &label));
  weft_proto_end (bundle, start);
}

/* FALSE, with nothing written, if the event would lose a field. One that bears on scheduling is
 * written all the same, since Perfetto understands it in no other form. */
static gboolean
put_listed (Writer *self, const WeftKernelLine *line, const Listed *listed)
{
  gsize start = self->bundle->len, payload = weft_proto_begin (self->bundle, listed->number);
  const GArray *fields = line->fields->fields;
  gboolean is_whole = TRUE;

  for (guint i = 0; i < fields->len; i++)
    is_whole &= put_listed_field (self, &listed->schema, &g_array_index (fields, WeftField, i));
  weft_proto_end (self->bundle, payload);
  if (!is_whole && line->type->shapes == NULL)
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
  else if (listed == NULL || line->fields == NULL || !put_listed (self, line, listed))
    {
      payload = weft_proto_begin (self->bundle, PB_EVENT_GENERIC);
      weft_proto_put_bytes (self->bundle, PB_GENERIC_NAME, weft_text_of (name));
      if (line->fields == NULL)
        put_generic_field (self->bundle,
                           &(WeftField){ weft_text_of ("string"), weft_text_trim (line->text) });
      for (guint i = 0; line->fields != NULL && i < line->fields->fields->len; i++)
        put_generic_field (self->bundle, &g_array_index (line->fields->fields, WeftField, i));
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
      if (!g_str_equal (line.type->parent.name, WEFT_HILOG_EVENT))
        put_event (self, &line, line.type->parent.name);
    }

  for (guint cpu = 0; cpu < self->bundles->len; cpu++)
    {
      flush_bundle (self, cpu);
      if (lines->lost != NULL && lines->lost[cpu] > 0)
        weft_proto_put_number (self->bundles->pdata[cpu], PB_BUNDLE_LOST_EVENTS, TRUE);
      flush_bundle (self, cpu);
    }
  return weft_propagate_if_error (failure, error);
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
                                 weft_prev_states_parse ("", WEFT_KERNEL_VERSION (5, 10)) },
                      error);
}
