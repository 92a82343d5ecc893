/* SPDX-License-Identifier: MIT */

#include "weft-packets.h"

#include "import/perfetto/weft-proto.h"

static guint64
take_number (const char **text)
{
  guint64 number = (guint64) g_ascii_strtoll (*text, (char **) text, 10);

  if (!g_str_has_prefix (*text, "us"))
    return number;
  *text += strlen ("us");
  return number * WEFT_US;
}

const char *
weft_packets_put (GString *out, const char *text)
{
  for (text += strspn (text, " "); *text != '\0' && *text != '}'; text += strspn (text, " "))
    {
      guint32 number = (guint32) take_number (&text);
      char kind = *text++;
      gsize begun = kind == '{' || kind == '[' ? weft_proto_begin (out, number) : 0;

      if (kind == '{')
        text = weft_packets_put (out, text);
      else if (kind == '[')
        while (*text != ']')
          {
            gsize tag = out->len;

            weft_proto_put_number (out, 1, take_number (&text));
            g_string_erase (out, (gssize) tag, 1);
          }
      else if (kind == ':')
        weft_proto_put_double (out, number, g_ascii_strtod (text, (char **) &text));
      else if (kind == '~')
        weft_proto_put_float (out, number, (float) g_ascii_strtod (text, (char **) &text));
      else if (kind == '#')
        weft_proto_put_fixed64 (out, number, take_number (&text));
      else if (*text != '\'')
        weft_proto_put_number (out, number, take_number (&text));
      else
        {
          weft_proto_put_bytes (out, number, (WeftText){ text + 1, strcspn (text + 1, "'") });
          text = strchr (text + 1, '\'') + 1;
        }

      if (begun != 0)
        weft_proto_end (out, begun);
      text += begun != 0;
    }
  return text;
}

GString *
weft_packets_build (const char *text)
{
  GString *bytes = g_string_new (NULL);

  g_assert_cmpstr (weft_packets_put (bytes, text), ==, "");
  return bytes;
}

WeftTrace *
weft_packets_load_bytes (const GString *bytes)
{
  g_autoptr (GFile) file = weft_test_write ("trace", weft_text_of_string (bytes));

  return weft_test_load_file (file);
}

WeftTrace *
weft_packets_load (const char *text)
{
  g_autoptr (GString) bytes = weft_packets_build (text);

  return weft_packets_load_bytes (bytes);
}

char *
weft_test_dup_event (const WeftTrace *trace, guint64 index)
{
  WeftEvent event = weft_trace_get_event (trace, index);
  g_autofree char *text = weft_trace_dup_event_text (trace, &event, NULL);

  return g_strconcat (weft_trace_get_event_type_name (trace, event.type), ": ", text, NULL);
}

WeftTrace *
weft_test_convert (WeftConversion *conversion)
{
  g_autoptr (GFile) file = g_file_new_build_filename (weft_test_get_folder (), "export", NULL);
  g_autoptr (GFile) input = g_file_new_build_filename (weft_test_get_folder (), "trace", NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) saved = weft_conversion_save (conversion, file, input, &error);

  g_assert_no_error (error);
  return weft_test_load_file (file);
}

void
weft_packets_try_to_load (WeftText bytes)
{
  g_autoptr (GFile) file = weft_test_write ("damaged", bytes);
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftTrace) trace = weft_load (file, &(WeftLoadOptions){ 0 }, NULL, &error);

  g_assert_true ((trace == NULL) != (error == NULL));
  if (trace != NULL)
    g_free (weft_test_dup_history (trace));
  for (guint64 i = 0; trace != NULL && i < weft_trace_count_events (trace); i++)
    g_free (weft_test_dup_event (trace, i));
}

void
weft_packets_try_wrong_byte (GString *bytes, gsize index, GRand *rand)
{
  char right = bytes->str[index];

  bytes->str[index] = (char) g_rand_int (rand);
  weft_packets_try_to_load (weft_text_of_string (bytes));
  bytes->str[index] = right;
}
