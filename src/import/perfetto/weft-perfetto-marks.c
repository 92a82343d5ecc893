/* SPDX-License-Identifier: MIT */

/* The kernel events that do what a mark does: `print`, and the `tracing_mark_write` of drivers. */

#include "import/perfetto/weft-perfetto-private.h"

#define MAX_MARK_FIELD 6

/* The numbers of the fields, or 0. */
typedef struct
{
  guint32 event;
  guint8 pid, name, letter, value, begins, old_name, owner;
} Layout;

static const Layout drivers[] = {
  { 80, .pid = 1, .name = 2, .begins = 3 },                                          /* mdss */
  { 333, .pid = 1, .name = 2, .letter = 3, .value = 4, .begins = 5 },                /* sde */
  { 348, .pid = 1, .old_name = 2, .begins = 3, .name = 4, .letter = 5, .value = 6 }, /* dpu */
  { 349, .pid = 1, .name = 4, .letter = 5, .value = 6 },                             /* g2d */
  { 350, .name = 1, .pid = 2, .letter = 3, .value = 4 },                             /* mali */
  { 467, .owner = 1, .letter = 2, .pid = 3, .name = 4, .value = 5 },                 /* lwis */
  { 484, .pid = 1, .name = 2, .begins = 3, .letter = 4, .value = 5 },                /* samsung */
  { PB_EVENT_ZERO, .letter = 1, .name = 2, .pid = 3, .value = 4 },
};

static char
get_letter (const Layout *layout, const WeftProtoField *fields)
{
  guint64 letter = fields[layout->letter].value;

  if (layout->event == PB_EVENT_ZERO)
    return letter & 1 ? 'B' : letter & 2 ? 'E' : letter & 4 ? 'C' : '\0';
  if (letter == 0 && layout->begins != 0)
    return fields[layout->begins].value != 0 ? 'B' : 'E';
  return (char) letter;
}

static WeftText
get_driver_mark (const Layout *layout, WeftText message, GString *text)
{
  WeftProtoField fields[MAX_MARK_FIELD + 1];
  WeftText name, owner;
  char letter;

  weft_proto_index (message, fields, G_N_ELEMENTS (fields));
  letter = get_letter (layout, fields);
  name = fields[fields[layout->name].number != 0 ? layout->name : layout->old_name].bytes;
  owner = fields[layout->owner].bytes;
  if (letter == '\0' || strchr ("BECSFI", letter) == NULL)
    return (WeftText){ 0 };

  g_string_printf (text, "%c|%d|", letter, (gint32) fields[layout->pid].value);
  g_string_append_len (text, name.data, (gssize) name.length);
  if (owner.length > 0)
    g_string_append_len (g_string_append_c (text, '_'), owner.data, (gssize) owner.length);
  if (strchr ("CSF", letter) != NULL)
    g_string_append_printf (text, "|%" G_GINT64_FORMAT, (gint64) fields[layout->value].value);
  return weft_text_of_string (text);
}

WeftText
weft_perfetto_get_mark (const WeftProtoField *event, GString *buffer)
{
  WeftProtoField fields[PB_PRINT_TEXT + 1];

  if (event->number == PB_EVENT_PRINT)
    {
      weft_proto_index (event->bytes, fields, G_N_ELEMENTS (fields));
      return weft_text_trim_end (fields[PB_PRINT_TEXT].bytes.data != NULL
                                     ? fields[PB_PRINT_TEXT].bytes
                                     : weft_text_of (""));
    }
  if (event->number == PB_EVENT_FENCE_WAIT_START || event->number == PB_EVENT_FENCE_WAIT_END)
    return weft_text_of (event->number == PB_EVENT_FENCE_WAIT_START ? "B|0|dma_fence_wait" : "E");

  for (gsize i = 0; i < G_N_ELEMENTS (drivers); i++)
    if (drivers[i].event == event->number)
      return get_driver_mark (&drivers[i], event->bytes, buffer);
  return (WeftText){ 0 };
}
