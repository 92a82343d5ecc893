/* SPDX-License-Identifier: MIT */

#include "report/weft-renamed-trace.h"

#include "model/weft-trace-private.h"

/* For a thread that events name, but that the trace has no history of. */
#define UNKNOWN_NAME "(replaced)"

typedef struct
{
  WeftEventSource parent;
  const WeftTrace *original;
  WeftAliases *aliases;
} Source;

typedef struct
{
  const WeftAliases *aliases;
  const WeftFieldVisitor *visitor;
  GString *buffer;
  GPtrArray *unknown_names;
} Reading;

static void
field_cb (const WeftField *field, gpointer data)
{
  const Reading *self = data;
  WeftField renamed = *field;

  if (weft_aliases_miss_name (self->aliases, field))
    {
      g_ptr_array_add (self->unknown_names, g_strndup (field->text.data, field->text.length));
      renamed.text = weft_text_of (UNKNOWN_NAME);
    }
  else if (field->text.data != NULL
           && weft_aliases_append (self->aliases, field->text, g_string_truncate (self->buffer, 0)))
    renamed.text = weft_text_of_string (self->buffer);

  if (self->visitor != NULL)
    self->visitor->field (&renamed, self->visitor->data);
}

static void
array_end_cb (WeftText name, guint length, gpointer data)
{
  const WeftFieldVisitor *visitor = ((const Reading *) data)->visitor;

  if (visitor != NULL && visitor->array_end != NULL)
    visitor->array_end (name, length, visitor->data);
}

static gboolean
read_event (WeftEventSource *source, const WeftEvent *event, const WeftEventRequest *request,
            GError **error)
{
  const Source *self = (const Source *) source;
  g_autoptr (GString) buffer = g_string_new (NULL), text = g_string_new (NULL);
  g_autoptr (GPtrArray) unknown_names = g_ptr_array_new_with_free_func (g_free);
  Reading reading = { self->aliases, request->fields, buffer, unknown_names };

  if (!weft_trace_read_event (
          self->original, event,
          &(WeftEventRequest){ .fields = &(WeftFieldVisitor){ field_cb, array_end_cb, &reading },
                               .flags = request->flags },
          error))
    return FALSE;
  if (request->text == NULL)
    return TRUE;
  if (!weft_trace_read_event (self->original, event, &(WeftEventRequest){ .text = text }, error))
    return FALSE;

  for (guint i = 0; i < unknown_names->len; i++)
    g_string_replace (text, unknown_names->pdata[i], UNKNOWN_NAME, 0);
  weft_aliases_append (self->aliases, weft_text_of_string (text), request->text);
  return TRUE;
}

static void
source_free (WeftEventSource *source)
{
  weft_aliases_unref (((Source *) source)->aliases);
  g_free (source);
}

static void
replace_strings (WeftTrace *self, const WeftAliases *aliases, WeftString first,
                 const WeftColumn *strings)
{
  g_autoptr (GString) buffer = g_string_new (NULL);

  for (WeftString id = first; id < first + weft_column_length (strings); id++)
    if (id != self->root->format
        && weft_aliases_append (aliases, weft_text_of (weft_trace_get_string (self->original, id)),
                                g_string_truncate (buffer, 0)))
      g_hash_table_insert (self->replacements, GUINT_TO_POINTER (id), g_strdup (buffer->str));
}

WeftTrace *
weft_trace_new_renamed (WeftTrace *original, WeftAliases *aliases)
{
  Source source;
  WeftTrace *self;

  g_return_val_if_fail (original != NULL, NULL);
  g_return_val_if_fail (aliases != NULL, NULL);

  if (weft_aliases_count (aliases) == 0)
    return weft_trace_ref (original);

  source = (Source){ { read_event, source_free }, original, weft_aliases_ref (aliases) };
  /* Readers need nothing of an arena but its address. */
  self = weft_trace_new_for_arena (&(WeftArena){ original->arena.base },
                                   g_memdup2 (&source, sizeof source));
  self->original = weft_trace_ref (original);
  self->replacements = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  replace_strings (self, aliases, 1, &self->root->interrupt_names);
  replace_strings (self, aliases, WEFT_MAX_INTERRUPT_NAMES + 1, &self->root->strings);
  if (original->derived != NULL)
    self->derived = weft_trace_new_renamed (original->derived, aliases);
  return self;
}
