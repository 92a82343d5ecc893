/* SPDX-License-Identifier: MIT */

#include "export/weft-kernel-lines.h"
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
} Recorded;

static gboolean
has_tid (const Recorded *self, gint64 tid)
{
  return self->tids == NULL || g_hash_table_contains (self->tids, GSIZE_TO_POINTER (tid));
}

/* The filter has an event if it has its writer, or a thread that the event schedules. */
static gboolean
is_about_named_thread (const Recorded *self, const WeftKernelLine *line)
{
  WeftRecord record = { .kind = line->type->kind };

  if (record.kind < WEFT_RECORD_SWITCH || record.kind > WEFT_RECORD_FREE
      || !((line->type->shapes != NULL
            && weft_shapes_match (line->type->shapes, line->text, &record))
           || weft_payload_bind (line->text, &record)))
    return FALSE;
  if (record.kind == WEFT_RECORD_PERF_SWITCH)
    return has_tid (self, record.perf_switch.other_tid);
  if (record.kind != WEFT_RECORD_SWITCH)
    return has_tid (self, record.task.pid);
  return has_tid (self, record.sched_switch.prev_pid)
         || has_tid (self, record.sched_switch.next_pid);
}

static void
append_idle (const Recorded *self, GString *text, const char *side, guint cpu)
{
  g_string_append_printf (text, "%s_comm=", side);
  weft_append_idle_comm (text, self->out->trace, cpu);
  g_string_append_printf (text, " %1$s_pid=0 %1$s_prio=120", side);
}

/* Takes `text`. */
static void
set_text (Recorded *self, WeftKernelLine *line, GString *text)
{
  g_free (self->text);
  line->text = weft_text_of (self->text = g_string_free (text, FALSE));
}

/* Other viewers read only the kernel's own form of an event. */
static void
respell (Recorded *self, WeftKernelLine *line)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (weft_shapes_append_kernel_form (line->type->shapes, line->text, text))
    set_text (self, line, g_steal_pointer (&text));
}

/* What a number in `prev_state` means depends on a kernel that the export does not name. */
static void
spell_state (Recorded *self, WeftKernelLine *line)
{
  WeftRecord record = { .kind = WEFT_RECORD_SWITCH };
  const WeftText *state = &record.sched_switch.prev_state;
  const char *letters, *field = strstr (self->text, "prev_state=");
  GString *text;

  if (field == NULL || !weft_is_digit (field[strlen ("prev_state=")])
      || !weft_shapes_match (line->type->shapes, line->text, &record)

      || weft_trace_get_tid (self->out->trace, line->thread) != record.sched_switch.prev_pid
      || (letters = weft_spell_end_state (self->out->trace, line->thread, line->time)) == NULL)
    return;

  text = g_string_new_len (self->text, state->data - self->text);
  set_text (self, line, g_string_append (g_string_append (text, letters), weft_text_end (*state)));
}

/* A side of a switch that has to be left out is written as idle, which viewers leave blank. Compact
 * scheduling does not know who leaves at a CPU's first switch. And Perfetto would show a thread
 * that the filter lacks as running until the next switch that it has. */
static void
blank_sides (Recorded *self, WeftKernelLine *line)
{
  gboolean hides = self->tids != NULL && self->out->conversion->format == WEFT_AS_PERFETTO;
  gboolean hides_prev = weft_text_has_prefix (line->text, "prev_state="), hides_next = FALSE;
  WeftRecord record = { .kind = WEFT_RECORD_SWITCH };
  const char *arrow = hides || hides_prev ? strstr (self->text, " ==> next_comm=") : NULL;
  GString *text;

  if (arrow == NULL)
    return;
  if (hides && weft_shapes_match (line->type->shapes, line->text, &record))
    {
      hides_prev = !has_tid (self, record.sched_switch.prev_pid);
      hides_next = !has_tid (self, record.sched_switch.next_pid);
    }

  text = g_string_new_len (self->text, hides_prev ? 0 : arrow - self->text);
  if (hides_prev)
    {
      append_idle (self, text, "prev", line->cpu);
      g_string_append (text, " prev_state=R");
      line->thread = WEFT_IDLE_THREAD;
    }
  g_string_append (text, hides_next ? " ==> " : arrow);
  if (hides_next)
    append_idle (self, text, "next", line->cpu);
  set_text (self, line, text);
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
      self->parent.lost[loss.cpu] = loss.n_events;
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

      if (event.cpu == WEFT_NO_CPU || !weft_filter_has_cpu (self->out->filter, event.cpu))
        continue;

      g_free (self->text);
      if ((self->text = weft_trace_dup_event_text (trace, &event, error)) == NULL)
        return FALSE;

      note_losses (self, event.time);
      *line =
          (WeftKernelLine){ event.time,
                            event.cpu,
                            event.thread,
                            event.context,
                            weft_event_names_look_up (
                                self->names, &self->cache, NULL,
                                weft_text_of (weft_trace_get_event_type_name (trace, event.type))),
                            weft_text_of (self->text),
                            index,
                            weft_trace_count_stacks_before (trace, index + 1)
                                > weft_trace_count_stacks_before (trace, index),
                            self->parent.lost[event.cpu] };
      if (has_tid (self, weft_trace_get_tid (trace, event.thread))
          || is_about_named_thread (self, line))
        {
          if (line->type->shapes != NULL && !line->is_stack)
            respell (self, line);
          if (line->type->kind == WEFT_RECORD_SWITCH)
            {
              spell_state (self, line);
              blank_sides (self, line);
            }
          self->parent.lost[event.cpu] = 0;
          return TRUE;
        }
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
  g_free (self->text);
  g_free (self);
}

WeftKernelLines *
weft_recorded_lines_new (const WeftOutput *out, WeftRange range)
{
  Recorded *self = g_new0 (Recorded, 1);

  self->parent = (WeftKernelLines){ next, lines_free };
  self->out = out;
  self->names = weft_event_names_new ();
  self->next = weft_trace_count_events_before (out->trace, range.start);
  self->end = weft_trace_count_events_before (out->trace, range.end + 1);
  self->parent.lost = g_new0 (guint32, weft_trace_count_cpus (out->trace));
  self->tids = weft_filter_names_some_threads (out->filter) ? g_hash_table_new (NULL, NULL) : NULL;
  for (WeftThreadId thread = 0;
       self->tids != NULL && thread < weft_trace_count_threads (out->trace); thread++)
    if (weft_trace_get_tid (out->trace, thread) > 0
        && weft_filter_names_thread (out->filter, out->trace, thread))
      g_hash_table_add (self->tids, GSIZE_TO_POINTER (weft_trace_get_tid (out->trace, thread)));
  return &self->parent;
}
