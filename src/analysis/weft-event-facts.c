/* SPDX-License-Identifier: MIT */

/* Facts that are read from the file: an event, and the switch and stacks behind a span. */

#include "analysis/weft-facts.h"
#include "analysis/weft-stacks.h"
#include "model/weft-schema.h"
#include "model/weft-time-display.h"

#include <glib/gi18n.h>

/* A clock that stands still can put any number of events at one time. */
#define MAX_EVENTS_AT_ONE_TIME 4096
#define MAX_LISTED_FACTS 40

/* `left_run` is the run that the event ends, or NULL. */
static void
add_stacks (WeftFacts *self, const WeftTrace *trace, guint64 index, const WeftSpan *left_run,
            const char *kernel_label, const char *user_label)
{
  for (WeftStackKind kind = 0; kind < WEFT_N_STACK_KINDS; kind++)
    {
      char *frames = left_run != NULL
                         ? weft_dup_leaving_frames (trace, index, left_run->range.start, kind)
                         : weft_dup_attached_frames (trace, index, kind);

      if (frames != NULL)
        weft_facts_take (self,
                         kind == WEFT_STACK_KERNEL ? kernel_label
                         : kind == WEFT_STACK_USER ? user_label
                                                   : _ ("Java stack"),
                         frames);
    }
}

static void
add_text (WeftFacts *self, const WeftTrace *trace, const WeftEvent *event, const char *label)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = weft_trace_dup_event_text (trace, event, &error);
  WeftText rest = weft_text_of (text != NULL ? text : error->message);
  g_autofree char *first_line = weft_text_dup_utf8 (weft_text_split (&rest, '\n'));

  weft_facts_take (self, label, weft_dup_printable (first_line));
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
    add_stacks (self, trace, first, NULL, _ ("Kernel stack"), _ ("Called from"));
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

void
weft_facts_add_event (WeftFacts *self, const WeftTrace *trace, const WeftSpan *span)
{
  gboolean is_run = span->track.type == WEFT_TRACK_CPU || span->state == WEFT_STATE_RUNNING;
  WeftSpan run = *span, after;
  guint64 index;

  gboolean has_end_states = !weft_trace_has_trait (trace, WEFT_TRAIT_NO_END_STATES);

  if (span->track.type == WEFT_TRACK_LANE && span->state == WEFT_STATE_RUNNING)
    add_call_stacks (self, trace, span);
  if (span->track.type == WEFT_TRACK_LANE || (span->state == WEFT_STATE_UNKNOWN && has_end_states)
      || (span->track.type == WEFT_TRACK_THREAD
          && !(weft_span_get (trace, span->track, span->index - !is_run, &run)
               && weft_span_find_on_cpu (trace, &run, &run))))
    return;

  if (is_run && run.exact && find_switch (trace, &run, &index))
    {
      WeftEvent event = weft_trace_get_event (trace, index);

      add_text (self, trace, &event, weft_trace_get_event_type_name (trace, event.type));
    }

  /* The stack at a switch is that of the thread that leaves. */
  if ((has_end_states ? weft_trace_get_end_state (trace, run.value) != NULL : run.exact)
      && weft_span_get (trace, run.track, run.index + 1, &after)
      && find_switch (trace, &after, &index))
    {
      WeftEvent event = weft_trace_get_event (trace, index);

      if (!is_run)
        add_text (self, trace, &event, weft_trace_get_event_type_name (trace, event.type));
      add_stacks (self, trace, index, &run, _ ("Left the CPU in"), _ ("Called from"));
    }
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
  if (weft_record_kind_for_event (name) != WEFT_RECORD_STACK
      && !weft_event_visit_fields (trace, &event, &(WeftFieldVisitor){ add_field_cb, NULL, self },
                                   &error))
    weft_facts_add (self, _ ("Note"), error->message);
  add_stacks (self, trace, index, NULL, _ ("Kernel stack"), _ ("User stack"));
  return self;
}
