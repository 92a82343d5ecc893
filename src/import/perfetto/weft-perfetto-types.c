/* SPDX-License-Identifier: MIT */

/* Which kernel event a number stands for in this file. */

#include "import/perfetto/weft-perfetto-private.h"

#include <glib/gi18n.h>

void
weft_perfetto_list_types (WeftPerfettoReader *self)
{
  for (guint i = 0; i < weft_perfetto_n_events; i++)
    self->known[weft_perfetto_events[i].number] = &weft_perfetto_events[i];
  /* Compact scheduling has these two without naming them. */
  weft_perfetto_ensure_type (self, PB_EVENT_SWITCH);
  weft_perfetto_ensure_type (self, PB_EVENT_WAKING);
}

WeftListedType *
weft_perfetto_ensure_type (WeftPerfettoReader *self, guint32 number)
{
  WeftListedType *listed;

  if (number >= WEFT_PERFETTO_MAX_LISTED || self->known[number] == NULL)
    return NULL;
  if (self->listed[number] != NULL)
    return self->listed[number];

  listed = self->listed[number] = g_new0 (WeftListedType, 1);
  listed->schema = weft_perfetto_event_get_schema (self->known[number]);
  listed->type =
      weft_event_names_look_up (self->names, NULL, NULL, weft_text_of (self->known[number]->name));
  for (guint i = 0; i < listed->schema.n_fields; i++)
    {
      const WeftRecordField *field =
          weft_record_kind_find_field (listed->type->kind, listed->schema.fields[i].name);

      listed->offsets[i] = field != NULL ? field->offset : 0;
      if (listed->schema.fields[i].type == WEFT_PERFETTO_SYMBOL)
        listed->symbol_field = i;
    }
  return listed;
}

gboolean
weft_listed_type_fits (const WeftListedType *self, WeftText message)
{
  WeftProtoField field;

  while (weft_proto_take (&message, &field))
    if (field.number < self->schema.n_fields && self->schema.fields[field.number].name.data != NULL
        && self->schema.fields[field.number].type != WEFT_PERFETTO_REPEATED
        && (field.wire == WEFT_WIRE_BYTES)
               != weft_perfetto_type_is_bytes (self->schema.fields[field.number].type))
      return FALSE;
  return message.length == 0;
}

static gboolean
mostly_mismatches (const WeftListedType *listed)
{
  return listed != NULL && listed->n_misfits * 2 > listed->n_events;
}

/* A vendor that inserts its own event shifts all later numbers, and some shifted events match their
 * neighbours' fields by chance. Two well-known events that do not match reveal the shift. */
static guint32
find_first_moved_number (const WeftPerfettoReader *self)
{
  guint32 first = 0;

  for (guint32 number = 0; number < WEFT_PERFETTO_PACKET_EVENT (0); number++)
    if (mostly_mismatches (self->listed[number])
        && self->listed[number]->type->kind != WEFT_RECORD_OTHER)
      {
        if (first != 0)
          return first;
        first = number;
      }
  return G_MAXUINT32;
}

void
weft_perfetto_find_renumbered (WeftPerfettoReader *self)
{
  guint32 first_moved = find_first_moved_number (self);
  WeftProblem problem = { WEFT_PROBLEM_RENUMBERED };
  gboolean has_misfits = FALSE;

  for (guint32 number = 0; number < WEFT_PERFETTO_MAX_LISTED; number++)
    has_misfits |= self->listed[number] != NULL && self->listed[number]->n_misfits > 0;

  for (gsize i = 0; has_misfits && weft_staging_has_event_at (&self->staging, i); i++)
    {
      WeftKernelBody *body = weft_staging_get_body (&self->staging, &self->staging.events[i]);

      if (body->parent.type == WEFT_BODY_LISTED
          && (mostly_mismatches (self->listed[body->number])
              || (body->number >= first_moved && body->number < WEFT_PERFETTO_PACKET_EVENT (0))))
        body->parent.type = WEFT_BODY_MISMATCHED;
      if (body->parent.type == WEFT_BODY_MISMATCHED)
        problem.events++;
      /* A switch that cannot be read leaves its CPU unknown. */
      if (body->parent.type == WEFT_BODY_MISMATCHED && body->number == PB_EVENT_SWITCH
          && !mostly_mismatches (self->listed[PB_EVENT_SWITCH]))
        body->follows_loss = TRUE;
    }
  if (problem.events > 0)
    weft_batch_add_problem (self->batch, problem);
}
