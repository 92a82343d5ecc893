/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-event-text.h"

#include "import/binary/weft-bprint.h"

#include "model/weft-stack.h"
#include <inttypes.h>

static void
append_integer (gint64 number, gboolean is_signed, GString *out)
{
  g_string_append_printf (out, is_signed ? "%" PRId64 : "%" PRIu64, number);
}

static void
append_number (const WeftKernelField *field, WeftKernel *kernel, gint64 number, GString *out)
{
  const char *string = field->type == WEFT_KERNEL_STRING_POINTER
                           ? weft_kernel_find_string (kernel, (guint64) number)
                           : NULL;

  if (field->type == WEFT_KERNEL_INTEGER)
    append_integer (number, field->is_signed, out);
  else if (field->type == WEFT_KERNEL_SYMBOL)
    weft_kernel_append_symbol (kernel, (guint64) number, out);
  else if (string != NULL)
    g_string_append (out, string);
  else
    g_string_append_printf (out, "0x%" PRIx64, (guint64) number);
}

void
weft_kernel_field_append (const WeftKernelField *field, WeftKernel *kernel, WeftText payload,
                          GString *out)
{
  WeftText bytes = (field->type == WEFT_KERNEL_STRING
                        ? weft_kernel_field_get_string
                        : weft_kernel_field_get_bytes) (field, payload, kernel->big_endian);

  if (bytes.data == NULL)
    return;

  if (weft_kernel_field_is_number (field))
    append_number (field, kernel, weft_kernel_field_get_number (field, payload, kernel->big_endian),
                   out);
  else if (field->type == WEFT_KERNEL_STRING)
    g_string_append_len (out, bytes.data, (gssize) bytes.length);
  else if (field->type == WEFT_KERNEL_ARRAY)
    {
      g_string_append_c (out, '{');
      for (gsize i = 0; i + field->element_size <= bytes.length; i += field->element_size)
        {
          g_string_append (out, i > 0 ? " " : "");
          append_integer (weft_get_integer (bytes.data + i, field->element_size, field->is_signed,
                                            kernel->big_endian),
                          field->is_signed, out);
        }
      g_string_append_c (out, '}');
    }
  else
    for (gsize i = 0; i < bytes.length; i++)
      g_string_append_printf (out, "%s%02x", i > 0 ? ":" : "", (guchar) bytes.data[i]);
}

void
weft_event_append_fields (const WeftEventFormat *format, WeftKernel *kernel, WeftText payload,
                          GString *out)
{
  const char *separator = "";

  for (guint i = 0; i < format->fields->len; i++)
    {
      const WeftKernelField *field = &g_array_index (format->fields, WeftKernelField, i);

      if (weft_kernel_field_is_common (field))
        continue;
      g_string_append_printf (out, "%s%s=", separator, field->name);
      weft_kernel_field_append (field, kernel, payload, out);
      separator = " ";
    }
}

static const WeftKernelField *
find (const WeftEventFormat *format, const char *name)
{
  return weft_event_format_find (format, weft_text_of (name));
}

static gint64
get_number (const WeftEventFormat *format, const char *name, const WeftKernel *kernel,
            WeftText payload)
{
  const WeftKernelField *field = find (format, name);

  return field != NULL && weft_kernel_field_is_number (field)
             ? weft_kernel_field_get_number (field, payload, kernel->big_endian)
             : WEFT_UNKNOWN;
}

/* From the field to the end of the record, whatever size it claims. */
static WeftText
get_tail (const WeftEventFormat *format, const char *name, WeftText payload)
{
  const WeftKernelField *field = find (format, name);

  return weft_text_after (payload,
                          field != NULL ? MIN (field->offset, payload.length) : payload.length);
}

gboolean
weft_event_append_message (const WeftEventFormat *format, WeftKernel *kernel, WeftText payload,
                           GString *out)
{
  gboolean is_packed = g_str_equal (format->name, "bprint");
  const WeftKernelField *text = find (format, is_packed                             ? "fmt"
                                              : g_str_equal (format->name, "bputs") ? "str"
                                              : g_str_equal (format->name, "print") ? "buf"
                                                                                    : "");
  const char *printk_format =
      is_packed
          ? weft_kernel_find_string (kernel, (guint64) get_number (format, "fmt", kernel, payload))
          : NULL;
  gsize start = out->len;

  if (text == NULL)
    return FALSE;

  if (printk_format != NULL)
    weft_bprint_append (kernel, printk_format, get_tail (format, "buf", payload), out);
  else
    weft_kernel_field_append (text, kernel, payload, out);
  if (out->len > start && out->str[out->len - 1] == '\n')
    g_string_truncate (out, out->len - 1);
  return TRUE;
}

/* The format declares eight frames, but a record holds as many as it has room for. */
static void
append_frames (const WeftEventFormat *format, WeftKernel *kernel, WeftText payload,
               gboolean as_list, GString *out)
{
  gboolean is_user = g_str_equal (format->name, "user_stack");
  WeftBytes frames = { get_tail (format, "caller", payload), kernel->big_endian };
  gint64 n_frames = get_number (format, "size", kernel, payload);
  guint64 terminator = G_MAXUINT64 >> (64 - 8 * kernel->long_size);

  for (gint64 i = 0; n_frames <= 0 || i < n_frames; i++)
    {
      guint64 address = weft_bytes_take_number (&frames, kernel->long_size);

      if (address == 0 || address == terminator)
        break;
      if (as_list)
        weft_frame_list_begin_frame (out, is_user ? WEFT_STACK_USER : WEFT_STACK_KERNEL);
      else
        g_string_append (out, "\n => ");
      if (is_user)
        g_string_append_printf (out, "<%0*" PRIx64 ">", (int) kernel->long_size * 2, address);
      else
        weft_kernel_append_symbol (kernel, address, out);
      if (as_list)
        g_string_append_c (out, '\n');
    }
}

void
weft_event_list_frames (const WeftEventFormat *format, WeftKernel *kernel, WeftText payload,
                        GString *list)
{
  append_frames (format, kernel, payload, TRUE, list);
}

gboolean
weft_event_append_stack (const WeftEventFormat *format, WeftKernel *kernel, WeftText payload,
                         GString *out)
{
  gboolean is_user = g_str_equal (format->name, "user_stack");

  if (!is_user && !g_str_equal (format->name, "kernel_stack"))
    return FALSE;
  append_frames (format, kernel, payload, FALSE,
                 g_string_append (out, is_user ? "<user stack trace>" : "<stack trace>"));
  return TRUE;
}
