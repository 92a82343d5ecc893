/* SPDX-License-Identifier: MIT */

/* Reading a request from an event, and from the trace. */

#include "analysis/weft-devices.h"
#include "domains/block/weft-block-domain.h"
#include "model/weft-trace-private.h"

gboolean
weft_block_parse_device (WeftText text, char separator, guint32 *device)
{
  gint64 major = weft_text_to_number (weft_text_split (&text, separator)),
         minor = weft_text_to_number (text);

  if (MIN (major, minor) < 0 || major >> (32 - WEFT_MINOR_BITS) != 0
      || minor >> WEFT_MINOR_BITS != 0)
    return FALSE;
  *device = (guint32) (major << WEFT_MINOR_BITS | minor);
  return TRUE;
}

static void
set_rwbs (WeftBlockRequest *self, WeftText rwbs)
{
  for (gsize i = 0; i < rwbs.length && i + 1 < sizeof self->rwbs && g_ascii_isalpha (rwbs.data[i]);
       i++)
    self->rwbs[i] = rwbs.data[i];
}

/* The kernel prints these events without names, so a text has them as one string:
 * "8,0 WS 4096 () 2048 + 8 [name]", or for a completion "8,0 WS () 2048 + 8 [error]". */
static gboolean
parse_text (WeftBlockRequest *self, WeftText text)
{
  WeftText word = { 0 }, before = { 0 };

  if (!weft_block_parse_device (weft_text_split (&text, ' '), ',', &self->device))
    return FALSE;
  set_rwbs (self, weft_text_split (&text, ' '));
  for (; text.length > 0 && !weft_text_is (word = weft_text_split (&text, ' '), "+"); before = word)
    ;
  self->sector = weft_text_to_number (before);
  self->n_sectors = weft_text_to_number (weft_text_split (&text, ' '));
  weft_text_split (&text, '[');
  self->error = weft_text_to_number (weft_text_split (&text, ']'));
  return TRUE;
}

gboolean
weft_block_request_parse (WeftBlockRequest *self, const WeftFieldList *fields)
{
  const WeftField *device = weft_field_list_find (fields, "", "dev");
  const WeftField *rwbs = weft_field_list_find (fields, "", "rwbs");
  const WeftField *string = weft_field_list_find (fields, "", "string");
  gint64 error = weft_field_list_get_number (fields, "", "error");

  *self =
      (WeftBlockRequest){ WEFT_UNKNOWN,
                          WEFT_UNKNOWN,
                          WEFT_UNKNOWN,
                          weft_field_list_get_number (fields, "", "sector"),
                          weft_field_list_get_number (fields, "", "nr_sector"),
                          error != WEFT_UNKNOWN ? error
                                                : weft_field_list_get_number (fields, "", "errors"),
                          .thread = WEFT_NO_THREAD,
                          .lane = WEFT_NO_LANE };
  if (device == NULL)
    return string != NULL && parse_text (self, string->text);
  if (rwbs != NULL)
    set_rwbs (self, rwbs->text);
  self->device = (guint32) device->number.whole;
  return device->number.type == WEFT_NUMBER_WHOLE
         || weft_block_parse_device (device->text, ',', &self->device);
}

/* A first "F" asks for a flush before the operation. */
const char *
weft_block_request_get_operation (const WeftBlockRequest *self)
{
  char letter = self->rwbs[self->rwbs[0] == 'F'];

  if (self->rwbs[0] == 'F' && self->n_sectors <= 0)
    return "flush";
  return letter == 'R' ? "read" : letter == 'W' ? "write" : letter == 'D' ? "discard" : "other";
}

gboolean
weft_block_request_is_exact (const WeftBlockRequest *self, const WeftTrace *trace)
{
  WeftRange blind;

  return self->completed != WEFT_UNKNOWN
         && !(weft_trace_find_unobserved_range (trace, self->issued, &blind)
              && blind.start < self->completed);
}

static const WeftBlockData *
get_data (const WeftTrace *trace)
{
  return weft_trace_get_domain_data (trace, &weft_block_domain);
}

guint64
weft_block_count_requests (const WeftTrace *trace)
{
  return weft_column_length (&get_data (trace)->requests);
}

guint64
weft_block_count_requests_before (const WeftTrace *trace, gint64 time)
{
  return weft_column_count_below (&trace->arena, &get_data (trace)->requests,
                                  weft_block_count_requests (trace), sizeof (WeftBlockRequest),
                                  time);
}

const WeftBlockRequest *
weft_block_get_request (const WeftTrace *trace, guint64 index)
{
  g_assert (index < weft_block_count_requests (trace));

  return weft_column_get (&trace->arena, &get_data (trace)->requests, WeftBlockRequest, index);
}

char *
weft_block_dup_device_name (const WeftTrace *trace, guint32 device)
{
  const WeftColumn *names = &get_data (trace)->names;

  for (guint64 i = 0; i < weft_column_length (names); i++)
    {
      const WeftBlockName *known = weft_column_get (&trace->arena, names, WeftBlockName, i);

      if (known->device == device)
        return weft_dup_printable_name (weft_trace_get_string (trace, known->name));
    }
  return g_strdup_printf ("%u,%u", device >> WEFT_MINOR_BITS,
                          device & ((1U << WEFT_MINOR_BITS) - 1));
}
