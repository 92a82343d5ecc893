/* SPDX-License-Identifier: MIT */

#include "formats/binary/weft-binding.h"

#include <glib/gi18n.h>

static WeftBindOperation
choose_operation (const WeftRecordField *wanted, const WeftKernelField *field)
{
  WeftKernelType type = field != NULL ? field->type : WEFT_KERNEL_BYTES;

  if (wanted->type == WEFT_FIELD_NUMBER)
    return field != NULL && weft_kernel_field_is_number (field) ? WEFT_BIND_NUMBER
                                                                : WEFT_BIND_MISSING_NUMBER;
  if (wanted->type == WEFT_FIELD_TASK_STATE)
    return type == WEFT_KERNEL_INTEGER ? WEFT_BIND_TASK_STATE : WEFT_BIND_MISSING_TEXT;
  return type == WEFT_KERNEL_STRING           ? WEFT_BIND_STRING
         : type == WEFT_KERNEL_STRING_POINTER ? WEFT_BIND_STRING_POINTER
                                              : WEFT_BIND_MISSING_TEXT;
}

static void
bind_field (WeftBinding *self, const WeftKernel *kernel, const WeftRecordField *wanted,
            GString *missing)
{
  const WeftKernelField *field = weft_event_format_find (self->format, weft_text_of (wanted->name));
  WeftBindStep *step = &self->steps[self->n_steps++];

  step->operation = choose_operation (wanted, field);
  step->record_offset = wanted->offset;
  if (field != NULL)
    step->field = *field;

  if (step->operation == WEFT_BIND_TASK_STATE)
    {
      self->states = g_new (WeftTaskStates, 1);
      *self->states = weft_task_states_parse (self->format->print_format, kernel->version);
    }
  if (step->operation >= WEFT_BIND_MISSING_NUMBER && (field != NULL || !wanted->optional))
    g_string_append_printf (missing, "%s%s.%s", missing->len > 0 ? ", " : "", self->format->name,
                            wanted->name);
}

WeftBinding *
weft_binding_new (const WeftKernel *kernel, guint id, WeftTextTypes *types)
{
  WeftBinding *self = g_malloc0 (sizeof *self + WEFT_MAX_RECORD_FIELDS * sizeof (WeftBindStep));
  g_autofree char *stand_in = g_strdup_printf ("unknown_%u", id);
  g_autoptr (GString) missing = g_string_new (NULL);

  self->format = weft_kernel_parse_format (kernel, id);
  if (self->format != NULL && self->format->name == NULL)
    g_clear_pointer (&self->format, weft_event_format_free);
  self->type = weft_text_types_find (types, self->format != NULL ? self->format->name : stand_in);

  if (self->format == NULL)
    g_string_printf (missing, _ ("all of event %u, which has no format file"), id);
  else
    for (const WeftRecordField *wanted = weft_record_kind_get_fields (self->type->kind);
         wanted->name != NULL; wanted++)
      bind_field (self, kernel, wanted, missing);

  if (missing->len > 0)
    self->problem = g_strdup (missing->str);
  return self;
}

void
weft_binding_free (WeftBinding *self)
{
  g_clear_pointer (&self->format, weft_event_format_free);
  g_free (self->problem);
  g_free (self->states);
  g_free (self);
}

WeftText
weft_state_cache_look_up (WeftStateCache *self, const WeftTaskStates *states, gint64 state)
{
  gboolean is_small = (guint64) state < G_N_ELEMENTS (self->small);
  char *letters;

  if (is_small && self->small[state].data != NULL)
    return self->small[state];
  if (state == WEFT_UNKNOWN)
    return (WeftText){ 0 };

  if (self->all == NULL)
    self->all = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
  letters = g_hash_table_lookup (self->all, &state);
  if (letters == NULL)
    g_hash_table_insert (self->all, g_memdup2 (&state, sizeof state),
                         letters = weft_task_states_format (states, (guint64) state));
  if (is_small)
    self->small[state] = weft_text_of (letters);
  return weft_text_of (letters);
}

void
weft_state_cache_clear (WeftStateCache *self)
{
  g_clear_pointer (&self->all, g_hash_table_unref);
}
