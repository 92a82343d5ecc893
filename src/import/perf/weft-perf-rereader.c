/* SPDX-License-Identifier: MIT */

/* Reading one event again, for its text and its fields. */

#include "import/common/weft-printed-fields.h"
#include "import/perf/weft-perf-reader.h"

/* Events that are near in the file share a window. */
#define WINDOW_BITS 16

static void
give_number (const WeftEventRequest *request, gsize text_start, const char *name, guint64 value,
             WeftNotation notation)
{
  WeftField field = weft_field_of_integer (weft_text_of (name), value, notation);
  WeftLabel buffer;
  WeftText text;

  if (request->fields != NULL)
    request->fields->field (&field, request->fields->data);
  if (request->text == NULL)
    return;
  text = weft_field_get_text (&field, &buffer);
  g_string_append_printf (request->text, "%s%s=%.*s", request->text->len > text_start ? " " : "",
                          name, (int) text.length, text.data);
}

static void
describe_sample (WeftPerfReader *self, const WeftPerfRecord *record, WeftText counts,
                 const WeftEventRequest *request)
{
  const WeftPerfLayout *layout = record->layout;
  guint64 period = weft_perf_record_get_field (record, layout->period, record->event->period);
  guint64 address = weft_perf_record_get_field (record, layout->address, 0), count;
  gsize start = request->text != NULL ? request->text->len : 0;
  const WeftPerfEvent *counted;

  if (period > 0)
    give_number (request, start, "period", period, WEFT_NOTATION_UNSIGNED);
  if (layout->ip >= 0)
    give_number (request, start, "ip", weft_perf_record_get_field (record, layout->ip, 0),
                 WEFT_NOTATION_HEXADECIMAL);
  if (address != 0)
    give_number (request, start, "addr", address, WEFT_NOTATION_HEXADECIMAL);

  while ((counted = weft_perf_sample_take_count (record, &self->file->events, &counts, &count))
         != NULL)
    {
      g_autofree char *name = weft_perf_event_dup_name (counted);

      give_number (request, start, g_strcanon (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'),
                   count, WEFT_NOTATION_UNSIGNED);
    }
}

/* As `perf script` prints it, so that both have the same fields. */
static void
print_task (const WeftPerfRecord *record, const WeftPerfTask *task, GString *out)
{
  if (record->type == PERF_RECORD_COMM)
    g_string_printf (out, "%s%.*s:%d/%d", record->misc & PERF_RECORD_MISC_COMM_EXEC ? "exec: " : "",
                     (int) task->name.length, task->name.data, task->pid, task->tid);
  else if (record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT)
    g_string_printf (out, "(%d:%d):(%d:%d)", task->pid, task->tid, task->parent_pid,
                     task->parent_tid);
  else
    g_string_assign (out, weft_perf_record_get_direction (record));

  if (record->type == PERF_RECORD_SWITCH_CPU_WIDE)
    g_string_append_printf (out, " %s pid/tid: %d/%d",
                            record->misc & PERF_RECORD_MISC_SWITCH_OUT ? "next" : "prev", task->pid,
                            task->tid);
}

static void
describe_task (WeftPerfReader *self, const WeftPerfRecord *record, const WeftEventRequest *request)
{
  const char *name = weft_perf_record_get_name (record);
  g_autoptr (GString) text = g_string_new (NULL);
  WeftPerfTask task;

  if (name == NULL || !weft_perf_task_parse (&task, record))
    return;
  print_task (record, &task, text);
  if (request->text != NULL)
    g_string_append_len (request->text, text->str, (gssize) text->len);
  if (request->fields != NULL)
    weft_visit_printed_fields (
        weft_event_names_look_up (self->tracepoints.types, NULL, NULL, weft_text_of (name)),
        weft_text_of_string (text), request->fields);
}

static void
describe (WeftPerfReader *self, const WeftPerfRecord *record, const WeftEventRequest *request)
{
  const WeftBinding *binding = weft_perf_reader_get_binding (self, record->event);
  WeftPerfSample sample;

  if (record->type != PERF_RECORD_SAMPLE)
    describe_task (self, record, request);
  else if (!weft_perf_sample_parse (&sample, record))
    return;
  else if (binding != NULL)
    weft_tracepoints_describe (&self->tracepoints, binding, &self->file->kernel, sample.raw,
                               &self->states, request);
  else
    describe_sample (self, record, sample.counts, request);
}

gboolean
weft_perf_reader_describe (WeftEventSource *source, const WeftEvent *event,
                           const WeftEventRequest *request, GError **error)
{
  WeftPerfReader *self = (WeftPerfReader *) source;
  WeftPerfWindow *window = &self->kept[(event->place >> WINDOW_BITS) % WEFT_PERF_N_KEPT_WINDOWS];
  WeftPerfRecord record;
  gboolean is_read;

  pthread_mutex_lock (&self->kept_lock);
  if ((is_read = weft_perf_file_read_record (self->file, window, event->place, &record, error)))
    describe (self, &record, request);
  pthread_mutex_unlock (&self->kept_lock);
  return is_read;
}
