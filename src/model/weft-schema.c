/* SPDX-License-Identifier: MIT */

#include "model/weft-schema.h"

#include "model/weft-events.h"
#include "model/weft-lane.h"
#include "model/weft-trace-private.h"

/* Guards every trace's table of schemas. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct
{
  WeftSchema *schema;
  gboolean is_declared;
} SchemaScan;

static void
correct_idle_state_cb (const WeftField *field, gpointer data)
{
  const WeftFieldVisitor *visitor = data;
  WeftField corrected = *field;

  if (weft_text_is (field->name, "state") && weft_idle_state_of (field->number.whole) == -1)
    corrected = (WeftField){ field->name, .number = weft_number_of (-1),
                             .is_declared = field->is_declared };
  visitor->field (&corrected, visitor->data);
}

gboolean
weft_event_visit_fields (const WeftTrace *trace, const WeftEvent *event,
                         const WeftFieldVisitor *visitor, GError **error)
{
  WeftFieldVisitor of_idle = { correct_idle_state_cb, .data = (gpointer) visitor };
  gboolean is_idle =
      g_str_equal (weft_trace_get_event_type_name (trace, event->type), WEFT_COUNTER_IDLE);

  return weft_trace_read_event (
      trace, event, &(WeftEventRequest){ .fields = is_idle ? &of_idle : visitor }, error);
}

static void
schema_clear (gpointer data)
{
  WeftSchema *self = data;

  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->fields);
}

void
weft_schema_unref (WeftSchema *self)
{
  g_atomic_rc_box_release_full (self, schema_clear);
}

const WeftSchemaField *
weft_schema_find (const WeftSchema *self, WeftText name)
{
  return g_hash_table_lookup (self->by_name, &name);
}

static void
scan_field_cb (const WeftField *field, gpointer data)
{
  SchemaScan *self = data;
  GPtrArray *fields = self->schema->fields;
  WeftSchemaField *known = g_hash_table_lookup (self->schema->by_name, &field->name);

  self->is_declared &= field->is_declared;
  if (known == NULL && fields->len < WEFT_MAX_SCHEMA_FIELDS)
    {
      known = g_malloc (sizeof *known + field->name.length);
      *known = (WeftSchemaField){ { memcpy (known + 1, field->name.data, field->name.length),
                                    field->name.length },
                                  TRUE,
                                  fields->len };
      g_ptr_array_add (fields, known);
      g_hash_table_add (self->schema->by_name, known);
    }
  if (known != NULL)
    known->is_number &= field->number.type != WEFT_NUMBER_NONE;
}

static void
scan_array_cb (WeftText name, guint length, gpointer data)
{
  ((SchemaScan *) data)->is_declared = FALSE;
}

static WeftSchema *
make_schema (const WeftTrace *trace, guint type, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftSchema) self = g_atomic_rc_box_new (WeftSchema);
  WeftEventIter iter = weft_event_iter (trace, type, WEFT_RANGE_ALL);

  *self = (WeftSchema){ g_ptr_array_new_with_free_func (g_free),
                        g_hash_table_new (weft_text_key_hash, weft_text_key_equal) };
  while (weft_event_iter_next (&iter))
    {
      SchemaScan scan = { self,
                          weft_trace_row (trace, event_types, WeftEventType, type)->is_uniform };

      if (g_cancellable_set_error_if_cancelled (cancellable, error)
          || !weft_event_visit_fields (trace, &iter.event,
                                       &(WeftFieldVisitor){ scan_field_cb, scan_array_cb, &scan },
                                       error))
        return NULL;
      if (scan.is_declared && self->fields->len > 0)
        break;
    }
  return g_steal_pointer (&self);
}

WeftSchema *
weft_trace_ref_schema (WeftTrace *self, guint type, GCancellable *cancellable, GError **error)
{
  gboolean is_loaded;
  WeftSchema *schema;

  g_return_val_if_fail (self != NULL, NULL);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  is_loaded = weft_trace_get_fingerprint (self) != NULL;
  pthread_mutex_lock (&lock);
  if (self->schemas == NULL)
    self->schemas = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) weft_schema_unref);
  if ((schema = g_hash_table_lookup (self->schemas, GUINT_TO_POINTER (type))) != NULL)
    g_atomic_rc_box_acquire (schema);
  pthread_mutex_unlock (&lock);

  if (schema != NULL || (schema = make_schema (self, type, cancellable, error)) == NULL
      || !is_loaded)
    return schema;

  pthread_mutex_lock (&lock);
  g_hash_table_insert (self->schemas, GUINT_TO_POINTER (type), g_atomic_rc_box_acquire (schema));
  pthread_mutex_unlock (&lock);
  return schema;
}
