/* SPDX-License-Identifier: MIT */

#include "formats/binary/weft-event-printer.h"

#include "formats/binary/weft-event-text.h"
#include "formats/binary/weft-expression.h"
#include "formats/binary/weft-print-format.h"

#include <event-parse.h>
#include <pthread.h>

/* libtraceevent sees no byte of the file. It gets a format that is written here, and a copy of the
 * payload in a buffer that any 16-bit offset and length stay inside. After the copy come the id,
 * and each number widened to 64 bits, because it does not extend signs. */
#define MAX_PAYLOAD 0x10000
#define ID_OFFSET (3 * MAX_PAYLOAD + 8)
#define MAX_PRINTED_FIELDS 256
#define AS_CHARACTER "_as_character"
#define WIDE_OFFSET(index) (ID_OFFSET + 8 + 8 * (index))
#define BUFFER_SIZE WIDE_OFFSET (MAX_PRINTED_FIELDS)

struct _WeftEventPrinter
{
  WeftKernel *kernel;
  struct tep_handle *tep; /* NULL until it is needed */
  GHashTable *ids;        /* by format: its id in `tep`, or 0 if it cannot print it */
  char *buffer;
};

/* Its parser keeps its state in globals. */
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

WeftEventPrinter *
weft_event_printer_new (WeftKernel *kernel)
{
  WeftEventPrinter *self = g_new0 (WeftEventPrinter, 1);

  self->kernel = kernel;
  self->ids = g_hash_table_new (NULL, NULL);
  return self;
}

void
weft_event_printer_free (WeftEventPrinter *self)
{
  g_clear_pointer (&self->tep, tep_free);
  g_hash_table_unref (self->ids);
  g_free (self->buffer);
  g_free (self);
}

static char *
resolve_cb (void *kernel, unsigned long long *address, char **module)
{
  guint64 start = *address;
  const char *name = weft_kernel_find_symbol (kernel, *address, &start);

  *address = start;
  *module = NULL;
  return (char *) name;
}

static void
register_string (gpointer address, gpointer string, gpointer tep)
{
  g_autofree char *quoted = g_strconcat ("\"", string, "\"", NULL);

  /* It looks at the last two characters without checking that there are two. */
  if (strlen (string) >= 2)
    tep_register_print_string (tep, quoted, *(const guint64 *) address);
}

static void
start_library (WeftEventPrinter *self)
{
  self->tep = tep_alloc ();
  self->buffer = g_malloc0 (BUFFER_SIZE);
  tep_set_loglevel (TEP_LOG_NONE);
  tep_set_file_bigendian (self->tep, self->kernel->big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
  tep_set_local_bigendian (self->tep,
                           G_BYTE_ORDER == G_BIG_ENDIAN ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
  tep_set_long_size (self->tep, (int) self->kernel->long_size);
  tep_set_function_resolver (self->tep, resolve_cb, self->kernel);
  g_hash_table_foreach (self->kernel->strings, register_string, self->tep);
}

static gboolean
is_widened (const WeftKernelField *field)
{
  return weft_kernel_field_is_number (field) && field->type != WEFT_KERNEL_STRING_POINTER;
}

static void
declare (GString *text, const WeftKernelField *field, guint index)
{
  guint element_size = field->type == WEFT_KERNEL_ARRAY ? field->element_size : 1;
  g_autofree char *element = field->type == WEFT_KERNEL_STRING
                                 ? g_strdup ("char")
                                 : g_strdup_printf ("u%u", element_size * 8);

  g_string_append (text, "\tfield:");
  if (weft_kernel_field_is_number (field))
    g_string_append_printf (text, "%s %s", is_widened (field) ? "u64" : "const char *",
                            field->name);
  else if (field->storage == WEFT_STORED_IN_PLACE)
    g_string_append_printf (text, "%s %s[%u]", element, field->name,
                            MAX (field->size / element_size, 1));
  else if (field->storage == WEFT_STORED_TO_END)
    g_string_append_printf (text, "%s %s[]", element, field->name);
  else
    g_string_append_printf (text, "%s %s[] %s",
                            field->storage == WEFT_STORED_REL_LOC ? "__rel_loc" : "__data_loc",
                            element, field->name);
  g_string_append_printf (text, ";\toffset:%u;\tsize:%u;\tsigned:0;\n",
                          is_widened (field) ? WIDE_OFFSET (index) : field->offset,
                          is_widened (field) ? 8 : field->size);
}

/* The library cannot print %c, so each becomes a string that is the number's low byte. */
static void
append_print_format (WeftEventPrinter *self, const WeftEventFormat *format, GString *text)
{
  g_autoptr (GArray) arguments = weft_print_format_split (format->print_format);
  g_autoptr (GString) rewritten = g_string_new (format->print_format);

  for (guint i = arguments->len; i-- > 0;)
    {
      const WeftPrintArgument *argument = &g_array_index (arguments, WeftPrintArgument, i);

      if (argument->conversion.type != 'c')
        continue;
      rewritten->str[argument->conversion.length.data - format->print_format] = 's';
      g_string_insert (rewritten, weft_text_end (argument->expression) - format->print_format,
                       AS_CHARACTER);
    }
  for (guint i = 0; i < format->fields->len; i++)
    g_string_append_printf (text,
                            "\tfield:char %s" AS_CHARACTER "[1];\toffset:%u;\tsize:1;\tsigned:0;\n",
                            g_array_index (format->fields, WeftKernelField, i).name,
                            WIDE_OFFSET (i) + (self->kernel->big_endian ? 7 : 0));
  g_string_append_printf (text, "\nprint fmt: %s\n", rewritten->str);
}

static guint
introduce (WeftEventPrinter *self, const WeftEventFormat *format)
{
  guint id = g_hash_table_size (self->ids) + 1;
  g_autoptr (GString) text = g_string_new (NULL);
  struct tep_event *event = NULL;

  if (format->fields->len > MAX_PRINTED_FIELDS || !weft_event_format_is_safe_to_print (format))
    return 0;
  if (self->tep == NULL)
    start_library (self);

  g_string_printf (
      text,
      "name: event\nID: %u\nformat:\n\tfield:u64 common_type;\toffset:%u;\tsize:8;\tsigned:0;\n\n",
      id, ID_OFFSET);
  for (guint i = 0; i < format->fields->len; i++)
    declare (text, &g_array_index (format->fields, WeftKernelField, i), i);
  append_print_format (self, format, text);
  return tep_parse_format (self->tep, &event, text->str, text->len, "weft") == 0
                 && !(event->flags & TEP_EVENT_FL_FAILED)
             ? id
             : 0;
}

static void
put_number (WeftEventPrinter *self, gsize offset, guint64 number)
{
  number = self->kernel->big_endian ? GUINT64_TO_BE (number) : GUINT64_TO_LE (number);
  memcpy (self->buffer + offset, &number, sizeof number);
}

static gboolean
print (WeftEventPrinter *self, const WeftEventFormat *format, guint id, WeftText payload,
       GString *out)
{
  struct tep_record record = { .data = self->buffer, .size = BUFFER_SIZE };
  struct trace_seq printed;

  if (payload.length > MAX_PAYLOAD)
    return FALSE;

  put_number (self, ID_OFFSET, id);
  for (guint i = 0; i < format->fields->len; i++)
    {
      const WeftKernelField *field = &g_array_index (format->fields, WeftKernelField, i);
      gint64 number;

      if (weft_kernel_field_get_bytes (field, payload, self->kernel->big_endian).data == NULL)
        return FALSE;
      if (!is_widened (field))
        continue;
      number = weft_kernel_field_get_number (field, payload, self->kernel->big_endian);
      /* The library reckons without signs. */
      if (number < 0 && field->is_signed && weft_event_format_heeds_sign (format, field))
        return FALSE;
      put_number (self, WIDE_OFFSET (i), (guint64) number);
    }

  memcpy (self->buffer, payload.data, payload.length);
  trace_seq_init (&printed);
  tep_print_event (self->tep, &printed, &record, "%s", TEP_PRINT_INFO);
  trace_seq_terminate (&printed);
  g_string_append (out, printed.buffer);
  trace_seq_destroy (&printed);
  memset (self->buffer, 0, payload.length);
  return TRUE;
}

void
weft_event_printer_append (WeftEventPrinter *self, const WeftEventFormat *format, WeftText payload,
                           GString *out)
{
  gboolean printed;
  gpointer id;

  if (weft_event_append_message (format, self->kernel, payload, out)
      || weft_event_append_stack (format, self->kernel, payload, out))
    return;

  pthread_mutex_lock (&library_lock);
  if (!g_hash_table_lookup_extended (self->ids, format, NULL, &id))
    g_hash_table_insert (self->ids, (gpointer) format,
                         id = GUINT_TO_POINTER (introduce (self, format)));
  printed = id != NULL && print (self, format, GPOINTER_TO_UINT (id), payload, out);
  pthread_mutex_unlock (&library_lock);

  if (!printed)
    weft_event_append_fields (format, self->kernel, payload, out);
}
