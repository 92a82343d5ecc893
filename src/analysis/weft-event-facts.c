/* SPDX-License-Identifier: MIT */

/* Facts that are read from the file: an event, and the switch and stacks behind a span. */

#include "analysis/flame/weft-hot-functions.h"
#include "analysis/weft-facts.h"
#include "analysis/weft-stacks.h"
#include "model/weft-off-cpu.h"
#include "model/weft-sample.h"
#include "model/weft-schema.h"
#include "model/weft-time-display.h"

#include <glib/gi18n.h>

/* A clock that stands still can put any number of events at one time. */
#define MAX_EVENTS_AT_ONE_TIME 4096
#define MAX_LISTED_FACTS 40

/* Takes `frames`, which may be NULL. */
static void
take_stack (WeftFacts *self, char *frames, WeftStackKind kind, const char *kernel_label,
            const char *user_label)
{
  if (frames != NULL)
    weft_facts_take (self,
                     kind == WEFT_STACK_KERNEL ? kernel_label
                     : kind == WEFT_STACK_USER ? user_label
                                               : _ ("Java stack"),
                     frames);
}

static void
add_stacks (WeftFacts *self, const WeftTrace *trace, guint64 index, const char *user_label)
{
  for (WeftStackKind kind = 0; kind < WEFT_N_STACK_KINDS; kind++)
    take_stack (self, weft_dup_attached_frames (trace, index, kind), kind, _ ("Kernel stack"),
                user_label);
}

/* Every switch and wake-up passes through the tracer and the scheduler, so those tell nothing. */
static char *
dup_telling_frames (const WeftTrace *trace, const WeftFrameId *frames, WeftStackKind kind)
{
  return weft_dup_readable_frames (trace, kind == WEFT_STACK_KERNEL
                                              ? weft_skip_scheduler_frames (trace, frames[kind])
                                              : frames[kind]);
}

static void
add_off_cpu_stacks (WeftFacts *self, const WeftTrace *trace, const WeftSpan *span)
{
  gboolean is_run = span->state == WEFT_STATE_RUNNING;
  const WeftOffCpu *off =
      weft_trace_find_off_cpu (trace, span->thread, is_run ? span->range.end : span->range.start);

  for (WeftStackKind kind = 0; off != NULL && kind < WEFT_N_STACK_KINDS; kind++)
    take_stack (self, dup_telling_frames (trace, off->frames, kind), kind, _ ("Left the CPU in"),
                _ ("Called from"));
  for (WeftStackKind kind = 0; off != NULL && !is_run && kind < WEFT_N_STACK_KINDS; kind++)
    take_stack (self, dup_telling_frames (trace, off->waker_frames, kind), kind, _ ("Woken from"),
                _ ("The waker was in"));
}

static void
add_text (WeftFacts *self, const WeftTrace *trace, const WeftEvent *event, const char *label)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = weft_trace_dup_event_text (trace, event, &error);
  WeftText rest = weft_text_of (text != NULL ? text : error->message);
  g_autofree char *first_line = weft_text_dup_utf8 (weft_text_split (&rest, '\n'));

  g_autofree char *line =
      g_strconcat (weft_trace_get_event_type_name (trace, event->type), ": ", first_line, NULL);

  weft_facts_take (self, label, weft_dup_printable (line));
}

static gboolean
is_switch (const WeftTrace *trace, const WeftEvent *event)
{
  const char *name = weft_trace_get_event_type_name (trace, event->type);

  return weft_trace_has_trait (trace, WEFT_TRAIT_FOREIGN_KERNEL)
             ? g_str_equal (name, "off")
             : weft_record_kind_for_event (name) == WEFT_RECORD_SWITCH;
}

/* The stacks that were taken as a call began. */
static void
add_call_stacks (WeftFacts *self, const WeftTrace *trace, const WeftSpan *slice)
{
  guint64 first = weft_trace_count_events_before (trace, slice->range.start);
  guint64 end = MIN (weft_trace_count_events_before (trace, slice->range.start + 1),
                     first + MAX_EVENTS_AT_ONE_TIME);

  while (first < end && weft_trace_get_event (trace, first).thread != slice->thread)
    first++;
  if (first < end && weft_thread_id_is_real (slice->thread))
    add_stacks (self, trace, first, _ ("Called from"));
}

/* The switch that began a span on a CPU. */
static gboolean
find_switch (const WeftTrace *trace, const WeftSpan *run, guint64 *index)
{
  WeftTrackView runs = weft_trace_view_track (trace, run->track);
  guint64 earlier_then = run->index - weft_track_view_count_before (&runs, run->range.start);
  guint64 first = weft_trace_count_events_before (trace, run->range.start);
  guint64 end = MIN (weft_trace_count_events_before (trace, run->range.start + 1),
                     first + MAX_EVENTS_AT_ONE_TIME);
  gboolean found = FALSE;

  /* The count includes spans that no switch began, so fall back to the last switch at that time. */
  for (guint64 i = first; i < end; i++)
    {
      WeftEvent event = weft_trace_get_event (trace, i);

      if (event.cpu != run->cpu || !is_switch (trace, &event))
        continue;
      *index = i;
      found = TRUE;
      if (earlier_then-- == 0)
        break;
    }
  return found;
}

static void
add_switch (WeftFacts *self, const WeftTrace *trace, const WeftSpan *span)
{
  gboolean is_run = span->track.type == WEFT_TRACK_CPU || span->state == WEFT_STATE_RUNNING;
  WeftSpan run = *span, after;
  guint64 index;

  gboolean has_end_states = !weft_trace_has_trait (trace, WEFT_TRAIT_NO_END_STATES);

  if ((span->state == WEFT_STATE_UNKNOWN && has_end_states)
      || (span->track.type == WEFT_TRACK_THREAD
          && !(weft_span_get (trace, span->track, span->index - !is_run, &run)
               && weft_span_find_on_cpu (trace, &run, &run))))
    return;

  if (is_run && run.exact && find_switch (trace, &run, &index))
    {
      WeftEvent event = weft_trace_get_event (trace, index);

      add_text (self, trace, &event, _ ("Began with"));
    }

  if (!is_run && (has_end_states ? weft_trace_get_end_state (trace, run.value) != NULL : run.exact)
      && weft_span_get (trace, run.track, run.index + 1, &after)
      && find_switch (trace, &after, &index))
    {
      WeftEvent event = weft_trace_get_event (trace, index);

      add_text (self, trace, &event, _ ("Began with"));
    }
}

static void
add_samples (WeftFacts *self, WeftTrace *trace, const WeftSpan *span)
{
  WeftSampleRange samples = weft_trace_find_thread_samples (trace, span->thread, span->range);
  g_autoptr (GArray) parts = weft_flame_parts_new ();
  char *names;

  if (samples.first == samples.end)
    return;
  weft_facts_add (self, _ ("Stack samples"), weft_format_count (samples.end - samples.first).text);
  g_array_append_vals (parts, &(WeftFlamePart){ span->thread, span->range, 1 }, 1);
  if ((names = weft_find_hot_function (trace, parts, NULL).names) != NULL)
    weft_facts_take (self, _ ("Ran mostly in"), names);
}

void
weft_facts_add_event (WeftFacts *self, WeftTrace *trace, const WeftSpan *span)
{
  if (span->state == WEFT_STATE_RUNNING)
    add_samples (self, trace, span);
  if (span->track.type == WEFT_TRACK_THREAD
      && (span->state == WEFT_STATE_SLEEPING || span->state == WEFT_STATE_BLOCKED))
    weft_facts_add_awaited (self, trace, span);
  if (span->track.type != WEFT_TRACK_LANE)
    {
      add_switch (self, trace, span);
      add_off_cpu_stacks (self, trace, span);
    }
  else if (span->state == WEFT_STATE_RUNNING)
    add_call_stacks (self, trace, span);
}

static void
add_field_cb (const WeftField *field, gpointer data)
{
  g_autofree char *name = weft_text_dup_utf8 (field->name);
  g_autofree char *value = weft_text_dup_utf8 (weft_field_get_text (field, &(WeftLabel){ "" }));
  WeftFacts *self = data;

  if (self->facts->len < MAX_LISTED_FACTS)
    weft_facts_take (self, name, weft_dup_printable (value));
}

/* Without flags, the context may still be known from the interrupts' own events. */
static void
add_context (WeftFacts *self, const WeftTrace *trace, const WeftEvent *event)
{
  WeftEventFlags flags = weft_trace_read_event_flags (trace, event);
  g_autofree char *words = weft_event_flags_dup_words (&flags);

  if (words != NULL)
    weft_facts_take (self, _ ("Context"), g_strdup_printf ("%s: %s", flags.letters, words));
  else if (event->context == WEFT_CONTEXT_IRQ || event->context == WEFT_CONTEXT_SOFTIRQ)
    weft_facts_add (self, _ ("Context"),
                    event->context == WEFT_CONTEXT_IRQ ? _ ("in a hardirq") : _ ("in a softirq"));
}

WeftFacts *
weft_facts_of_event (const WeftTrace *trace, guint64 index)
{
  WeftEvent event;
  const char *name;
  WeftFacts *self;
  g_autoptr (GError) error = NULL;

  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (index < weft_trace_count_events (trace), NULL);

  event = weft_trace_get_event (trace, index);
  name = weft_trace_get_event_type_name (trace, event.type);
  self = weft_facts_new (weft_dup_printable (name));

  weft_facts_add (self, _ ("Time"), weft_trace_format_time (trace, event.time).text);
  if (event.cpu != WEFT_NO_CPU)
    weft_facts_take (self, _ ("CPU"), g_strdup_printf ("%u", event.cpu));
  if (event.thread != WEFT_NO_THREAD)
    weft_facts_take (self, _ ("Thread"), weft_dup_thread_title (trace, event.thread));
  add_context (self, trace, &event);
  if (weft_record_kind_for_event (name) != WEFT_RECORD_STACK
      && !weft_event_visit_fields (trace, &event, &(WeftFieldVisitor){ add_field_cb, NULL, self },
                                   &error))
    weft_facts_add (self, _ ("Note"), error->message);
  add_stacks (self, trace, index, _ ("User stack"));
  return self;
}
