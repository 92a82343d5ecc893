/* SPDX-License-Identifier: MIT */

#include "export/weft-kernel-lines.h"

#include "export/weft-ftrace-text.h"
#include "model/weft-sample.h"
#include "model/weft-task.h"

typedef struct
{
  WeftKernelLines parent;
  const WeftOutput *out;
  WeftEventNames *names;
  WeftNameCache cache;
  guint64 next, end;
  guint64 next_loss;

  GHashTable *tids; /* that the filter names; NULL for all */
  char *text;
  GString *respelled;
  WeftFieldList *fields;
  WeftFieldList *spare;
} Recorded;

static gboolean
has_tid (const Recorded *self, gint64 tid)
{
  return self->tids == NULL || g_hash_table_contains (self->tids, GSIZE_TO_POINTER (tid));
}

static gboolean
schedules (const WeftKernelLine *line)
{
  WeftRecordKind kind = line->type->kind;

  return (kind >= WEFT_RECORD_SWITCH && kind <= WEFT_RECORD_FREE)
         || kind == WEFT_RECORD_BLOCKED_REASON;
}

/* The filter has an event if it has its writer, or a thread that the event schedules. */
static gboolean
is_about_named_thread (const Recorded *self, const WeftKernelLine *line)
{
  WeftRecord record = { .kind = line->type->kind };

  if (!schedules (line))
    return FALSE;
  weft_record_clear_fields (&record);
  for (guint i = 0; i < line->fields->fields->len; i++)
    weft_record_bind_field (&record, &g_array_index (line->fields->fields, WeftField, i),
                            line->fields->texts);
  if (record.kind == WEFT_RECORD_PERF_SWITCH)
    return has_tid (self, record.perf_switch.other_tid);
  if (record.kind == WEFT_RECORD_BLOCKED_REASON)
    return has_tid (self, record.blocked.pid);
  if (record.kind != WEFT_RECORD_SWITCH)
    return has_tid (self, record.task.pid);
  return has_tid (self, record.sched_switch.prev_pid)
         || has_tid (self, record.sched_switch.next_pid);
}

/* What a number in `prev_state` means depends on a kernel that the export does not name. */
static gboolean
spell_state (const Recorded *self, const WeftKernelLine *line)
{
  const char *letters;

  if (weft_field_list_get_number (line->fields, "prev_", "state") == WEFT_UNKNOWN
      || weft_field_list_get_number (line->fields, "prev_", "pid")
             != weft_trace_get_tid (self->out->trace, line->thread)
      || (letters = weft_get_prev_state_letter (self->out->trace, line->thread, line->time))
             == NULL)
    return FALSE;
  weft_field_list_set_text (line->fields, "prev_", "state", letters);
  return TRUE;
}

/* Writes the prev or next side of a switch as idle, which viewers leave blank, in two cases.
 * Perfetto's compact format lacks prev at a CPU's first switch. And Perfetto would show a
 * filtered-out thread as running until the next exported switch. */
static gboolean
blank_sides (Recorded *self, WeftKernelLine *line)
{
  gboolean hides = self->out->conversion->format == WEFT_AS_PERFETTO;
  gint64 prev = weft_field_list_get_number (line->fields, "prev_", "pid");
  gint64 next = weft_field_list_get_number (line->fields, "next_", "pid");

  if (next == WEFT_UNKNOWN)
    return FALSE;
  if (hides && !has_tid (self, next))
    weft_set_idle_fields (line->fields, "next_", self->out->trace, line->cpu);
  if (prev != WEFT_UNKNOWN && (!hides || has_tid (self, prev)))
    return FALSE;

  /* The fields of the side that leaves come first. */
  weft_set_idle_fields (weft_field_list_empty (self->spare), "prev_", self->out->trace, line->cpu);
  weft_field_list_set_text (self->spare, "prev_", "state", "R");
  for (guint i = 0; i < line->fields->fields->len; i++)
    if (!weft_text_has_prefix (g_array_index (line->fields->fields, WeftField, i).name, "prev_"))
      weft_field_list_add (&g_array_index (line->fields->fields, WeftField, i), self->spare);
  line->fields = self->spare;
  line->thread = WEFT_IDLE_THREAD;
  return TRUE;
}

static gboolean
read_fields (Recorded *self, const WeftEvent *event, WeftKernelLine *line, GError **error)
{
  if (self->out->conversion->format == WEFT_AS_PERFETTO
          ? line->type->wrapper != WEFT_WRAPPER_NONE || line->type->kind == WEFT_RECORD_STACK
          : !schedules (line))
    return TRUE;
  return weft_field_list_read (line->fields = self->fields, self->out->trace, event, error);
}

/* Other viewers read only the kernel's own form of an event, which a text need not have. */
static gboolean
read_text (Recorded *self, const WeftEvent *event, WeftKernelLine *line, GError **error)
{
  g_free (self->text);
  if ((self->text = weft_trace_dup_event_text (self->out->trace, event, error)) == NULL)
    return FALSE;
  line->text = weft_text_of (self->text);
  if (line->type->shapes != NULL && !line->is_stack
      && weft_shapes_append_kernel_form (line->type->shapes, line->text,
                                         g_string_truncate (self->respelled, 0)))
    line->text = weft_text_of_string (self->respelled);
  return TRUE;
}

static gboolean
finish_line (Recorded *self, const WeftEvent *event, WeftKernelLine *line, GError **error)
{
  gboolean is_changed = line->type->kind == WEFT_RECORD_SWITCH && spell_state (self, line);

  is_changed |= line->type->kind == WEFT_RECORD_SWITCH && blank_sides (self, line);
  self->parent.lost[event->cpu] = 0;
  if (line->fields != NULL && self->out->conversion->format == WEFT_AS_PERFETTO)
    return TRUE;
  if (!is_changed)
    return read_text (self, event, line, error);
  line->text = weft_field_list_print (line->fields, self->respelled);
  return TRUE;
}

static void
note_losses (Recorded *self, gint64 time)
{
  const WeftTrace *trace = self->out->trace;

  for (WeftLoss loss; self->next_loss < weft_trace_count_losses (trace)
                      && (loss = weft_trace_get_loss (trace, self->next_loss)).range.end <= time;
       self->next_loss++)
    if (loss.range.end > self->out->range.start && loss.range.start < self->out->range.end
        && weft_filter_has_cpu (self->out->filter, loss.cpu))
      self->parent.lost[loss.cpu] = weft_add_lost (self->parent.lost[loss.cpu], loss.n_events);
}

static gboolean
next (WeftKernelLines *lines, WeftKernelLine *line, GError **error)
{
  Recorded *self = (Recorded *) lines;
  const WeftTrace *trace = self->out->trace;

  while (self->next < self->end
         && !g_cancellable_set_error_if_cancelled (self->out->conversion->cancellable, error))
    {
      guint64 index = self->next++;
      WeftEvent event = weft_trace_get_event (trace, index);

      if (event.cpu == WEFT_NO_CPU || !weft_filter_has_cpu (self->out->filter, event.cpu)
          || weft_trace_is_sample_type (trace, event.type))
        continue;

      note_losses (self, event.time);
      *line =
          (WeftKernelLine){ event.time,
                            event.cpu,
                            event.thread,
                            event.context,
                            weft_event_names_look_up (
                                self->names, &self->cache, NULL,
                                weft_text_of (weft_trace_get_event_type_name (trace, event.type))),
                            .event = index,
                            weft_trace_find_stack (trace, index) != NULL,
                            self->parent.lost[event.cpu] };
      if (!read_fields (self, &event, line, error))
        return FALSE;
      if (has_tid (self, weft_trace_get_tid (trace, event.thread))
          || is_about_named_thread (self, line))
        return finish_line (self, &event, line, error);
    }

  note_losses (self, WEFT_TIME_MAX);
  return FALSE;
}

static void
lines_free (WeftKernelLines *lines)
{
  Recorded *self = (Recorded *) lines;

  weft_event_names_free (self->names);
  g_clear_pointer (&self->tids, g_hash_table_unref);
  g_free (self->parent.lost);
  g_string_free (self->respelled, TRUE);
  weft_field_list_free (self->fields);
  weft_field_list_free (self->spare);
  g_free (self->text);
  g_free (self);
}

WeftKernelLines *
weft_recorded_lines_new (const WeftOutput *out, WeftRange range)
{
  Recorded *self = g_new0 (Recorded, 1);

  self->parent = (WeftKernelLines){ next, lines_free };
  self->out = out;
  self->respelled = g_string_new (NULL);
  self->fields = weft_field_list_new ();
  self->spare = weft_field_list_new ();
  self->names = weft_event_names_new ();
  self->next = weft_trace_count_events_before (out->trace, range.start);
  self->end = weft_trace_count_events_before (out->trace, range.end + 1);
  self->parent.lost = g_new0 (guint32, weft_trace_count_cpus (out->trace));
  self->tids = weft_filter_restricts_threads (out->filter) ? g_hash_table_new (NULL, NULL) : NULL;
  for (WeftThreadId thread = 0;
       self->tids != NULL && thread < weft_trace_count_threads (out->trace); thread++)
    if (weft_trace_get_tid (out->trace, thread) > 0
        && weft_filter_matches_thread (out->filter, out->trace, thread))
      g_hash_table_add (self->tids, GSIZE_TO_POINTER (weft_trace_get_tid (out->trace, thread)));
  return &self->parent;
}
