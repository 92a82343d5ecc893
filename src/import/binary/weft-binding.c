/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-binding.h"

#include "import/binary/weft-dat-profile.h"

#include <glib/gi18n.h>

WeftBoundNumber
weft_bound_number_for (const WeftKernelField *field, guint record_offset)
{
  if (field == NULL || !weft_kernel_field_is_number (field))
    return (WeftBoundNumber){ .end = G_MAXUINT, .record_offset = record_offset };
  return (WeftBoundNumber){ field->offset,
                            field->offset + field->size,
                            64 - 8 * field->size,
                            record_offset,
                            G_MAXUINT64 >> (64 - 8 * field->size),
                            (guint64) (field->is_signed != 0) << (8 * field->size - 1) };
}

static WeftBindOperation
choose_operation (const WeftRecordField *wanted, const WeftKernelField *field)
{
  if (field == NULL)
    return WEFT_BIND_MISSING;
  if (wanted->type == WEFT_FIELD_TASK_STATE)
    return field->type == WEFT_KERNEL_INTEGER ? WEFT_BIND_TASK_STATE : WEFT_BIND_MISSING;
  if (field->type == WEFT_KERNEL_STRING)
    return field->storage == WEFT_STORED_IN_PLACE && wanted->type == WEFT_FIELD_COMM
               ? WEFT_BIND_COMM
               : WEFT_BIND_STRING;
  /* Old kernels print function_graph's address as a number. */
  if (field->type == WEFT_KERNEL_SYMBOL
      || (field->type == WEFT_KERNEL_INTEGER && g_str_equal (wanted->name, "func")))
    return WEFT_BIND_SYMBOL;
  return field->type == WEFT_KERNEL_STRING_POINTER ? WEFT_BIND_STRING_POINTER : WEFT_BIND_MISSING;
}

static void
bind_field (WeftBinding *self, const WeftKernel *kernel, const WeftRecordField *wanted,
            GString *missing)
{
  const WeftKernelField *field = weft_event_format_find (self->format, weft_text_of (wanted->name));
  WeftBoundNumber number = weft_bound_number_for (field, wanted->offset);
  WeftBindOperation operation = choose_operation (wanted, field);
  gboolean fits =
      wanted->type == WEFT_FIELD_NUMBER ? number.end != G_MAXUINT : operation != WEFT_BIND_MISSING;

  if (wanted->type == WEFT_FIELD_NUMBER)
    {
      self->numbers[self->n_numbers++] = number;
      self->usual_size = MAX (self->usual_size, number.end);
    }
  else if (operation == WEFT_BIND_COMM)
    {
      self->comms[self->n_comms++] = (WeftBoundComm){ field->offset, field->size, wanted->offset };
      self->usual_size = MAX (self->usual_size, field->offset + field->size);
    }
  else
    self->texts[self->n_texts++] =
        (WeftBoundText){ operation, wanted->offset, field != NULL ? *field : (WeftKernelField){ 0 },
                         number };

  if (operation == WEFT_BIND_TASK_STATE)
    {
      self->states = g_new (WeftPrevStates, 1);
      *self->states = weft_prev_states_parse (self->format->print_format, kernel->version);
    }
  if (!fits && (field != NULL || !wanted->optional))
    g_string_append_printf (missing, "%s%s.%s", missing->len > 0 ? ", " : "", self->format->name,
                            wanted->name);
}

static void
bind_message (WeftBinding *self)
{
  /* HongMeng has an event for marks alone. */
  const WeftKernelField *text = weft_event_format_find (
      self->format, weft_text_of (self->type->wrapper == WEFT_WRAPPER_MARKER ? "buffer" : "buf"));

  self->caller =
      weft_bound_number_for (weft_event_format_find (self->format, weft_text_of ("ip")), 0);
  if (self->type->wrapper != WEFT_WRAPPER_PRINTK && text != NULL
      && text->type == WEFT_KERNEL_STRING)
    self->message = text;
}

static void
list_own_fields (WeftBinding *self)
{
  self->own_fields = g_array_new (FALSE, FALSE, sizeof (WeftOwnField));
  for (guint i = 0; self->format != NULL && i < self->format->fields->len; i++)
    {
      const WeftKernelField *field = &g_array_index (self->format->fields, WeftKernelField, i);
      WeftOwnField own = { weft_text_of (field->name), field,
                           self->states != NULL && field->type == WEFT_KERNEL_INTEGER
                               && g_str_equal (field->name, "prev_state") };

      if (weft_kernel_field_is_common (field))
        continue;
      g_array_append_val (self->own_fields, own);
      self->full_size = MAX (self->full_size, field->offset + field->size);
    }
}

WeftBinding *
weft_binding_new (const WeftKernel *kernel, guint id, WeftEventNames *types)
{
  WeftBinding *self = g_new0 (WeftBinding, 1);
  g_autofree char *fallback_name = g_strdup_printf ("unknown_%u", id);
  g_autoptr (GString) missing = g_string_new (NULL);
  const char *name;

  self->format = weft_kernel_parse_format (kernel, id);
  if (self->format != NULL && self->format->name == NULL)
    g_clear_pointer (&self->format, weft_event_format_free);
  name = self->format != NULL ? self->format->name : fallback_name;
  if ((self->is_profiled = weft_dat_profile_rename_event (name) != NULL))
    name = weft_dat_profile_rename_event (name);
  self->type = weft_event_names_look_up (types, NULL, NULL, weft_text_of (name));
  if (self->format != NULL)
    self->printer = weft_event_printer_new (self->format, kernel->long_size);
  if (self->type->wrapper != WEFT_WRAPPER_NONE)
    bind_message (self);

  if (self->format == NULL)
    g_string_printf (missing, _ ("all of event %u, which has no format file"), id);
  else
    for (const WeftRecordField *wanted = weft_record_kind_get_fields (self->type->kind);
         wanted->name != NULL; wanted++)
      bind_field (self, kernel, wanted, missing);

  list_own_fields (self);
  /* Two systems may have events of one name. */
  if (self->type->has_format_file)
    self->type->parent.is_mixed = TRUE;
  self->type->has_format_file = TRUE;

  if (missing->len > 0)
    self->problem = g_strdup (missing->str);
  self->kind = self->type->kind;
  self->plain_size = self->problem == NULL && self->type->wrapper == WEFT_WRAPPER_NONE
                             && self->kind != WEFT_RECORD_STACK && !self->is_profiled
                         ? self->usual_size
                         : G_MAXUINT;
  return self;
}

void
weft_binding_free (WeftBinding *self)
{
  g_clear_pointer (&self->printer, weft_event_printer_free);
  g_clear_pointer (&self->format, weft_event_format_free);
  g_array_unref (self->own_fields);
  g_free (self->problem);
  g_free (self->states);
  g_free (self);
}

WeftText
weft_state_cache_spell (WeftStateCache *self, const WeftPrevStates *states, gint64 state)
{
  char *letters;
  if (state == WEFT_UNKNOWN)
    return (WeftText){ 0 };

  if ((guint64) state < G_N_ELEMENTS (self->small) && self->small[state].data != NULL)
    return self->small[state];
  if (self->all == NULL)
    self->all = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
  letters = g_hash_table_lookup (self->all, &state);
  if (letters == NULL)
    g_hash_table_insert (self->all, g_memdup2 (&state, sizeof state),
                         letters = weft_prev_states_format (states, (guint64) state));
  if ((guint64) state < G_N_ELEMENTS (self->small))
    self->small[state] = weft_text_of (letters);
  return weft_text_of (letters);
}

WeftText
weft_binding_get_text (const WeftBinding *self, const WeftBoundText *text, WeftKernel *kernel,
                       WeftText payload, WeftStateCache *states)
{
  gint64 number = weft_bound_number_get (&text->number, payload, kernel->big_endian);
  const char *string;

  switch (text->operation)
    {
    case WEFT_BIND_TASK_STATE:
      return weft_state_cache_spell (states, self->states, number);
    case WEFT_BIND_STRING_POINTER:
    case WEFT_BIND_SYMBOL:
      string = text->operation == WEFT_BIND_SYMBOL
                   ? weft_kernel_find_symbol (kernel, (guint64) number, NULL)
                   : weft_kernel_find_string (kernel, (guint64) number);
      return string != NULL ? weft_text_of (string) : (WeftText){ 0 };
    case WEFT_BIND_MISSING:
      return (WeftText){ 0 };
    default:
      return weft_kernel_field_get_string (&text->field, payload, kernel->big_endian);
    }
}

void
weft_binding_fill (const WeftBinding *self, WeftKernel *kernel, WeftText payload,
                   WeftStateCache *states, WeftRecord *record)
{
  for (const WeftBoundText *text = self->texts; text < self->texts + self->n_texts; text++)
    *weft_record_text (record, text->record_offset) =
        weft_binding_get_text (self, text, kernel, payload, states);
  for (const WeftBoundNumber *number = self->numbers; number < self->numbers + self->n_numbers;
       number++)
    *weft_record_number (record, number->record_offset) =
        weft_bound_number_get (number, payload, kernel->big_endian);
  for (const WeftBoundComm *comm = self->comms; comm < self->comms + self->n_comms; comm++)
    *weft_record_text (record, comm->record_offset) =
        comm->offset + comm->size <= payload.length
            ? (WeftText){ payload.data + comm->offset, comm->size }
            : (WeftText){ 0 };
}

void
weft_state_cache_clear (WeftStateCache *self)
{
  g_clear_pointer (&self->all, g_hash_table_unref);
}
