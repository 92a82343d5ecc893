/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-sampling.h"

#include "base/weft-time.h"
#include "import/binary/weft-event-flags.h"
#include "record/tracefs/weft-perf-stream.h"
#include "record/tracefs/weft-tracefs-protocol.h"

/* From an event to its stack. */
#define FARTHEST (2 * WEFT_MS)
/* Of a CPU's events or stacks, while they wait for the others. */
#define MOST_WAITING (1 << 20)
#define MOST_TRIED 256

/* A switch or a wake-up, which a user stack may belong to. */
typedef struct
{
  gint64 time;
  gint32 tid;
  guint8 stream;
  guint8 is_in_interrupt, has_stack;
} Anchor;

typedef struct
{
  GArray *anchors;
  GQueue stacks; /* of WeftChain, whose events may not have arrived */
  gint64 scanned_until;
  gint64 tick; /* the time of the last event, if that began a timer; else 0 */
} Cpu;

struct _WeftSampling
{
  WeftCapture *capture;
  gboolean by_ticks;
  WeftBinaryTable *binaries;
  WeftPerfStream *perf;
  WeftChainPages *samples, *stacks;
  WeftEventFormat *switches, *wakings, *timers, *kernel_stacks; /* each may be NULL */
  Cpu *cpus;
  gint64 perf_until;
  GError **error; /* during a call */
};

WeftSampling *
weft_sampling_new (WeftCapture *capture, gboolean by_ticks)
{
  WeftSampling *self = g_new0 (WeftSampling, 1);

  self->capture = capture;
  self->by_ticks = by_ticks;
  self->binaries = weft_binary_table_new ();
  self->perf = weft_perf_stream_new (&capture->kernel, self->binaries);
  self->samples = weft_chain_pages_new (capture, WEFT_BUFFER_SAMPLES);
  self->stacks = weft_chain_pages_new (capture, WEFT_BUFFER_USER_STACKS);
  self->switches = weft_capture_parse_format (capture, "sched", "sched_switch");
  self->wakings = weft_capture_parse_format (capture, "sched", "sched_waking");
  self->timers = weft_capture_parse_format (capture, "timer", "hrtimer_expire_entry");
  self->kernel_stacks = weft_capture_parse_format (capture, "ftrace", "kernel_stack");
  self->cpus = g_new0 (Cpu, capture->n_cpus);
  for (guint i = 0; i < capture->n_cpus; i++)
    self->cpus[i].anchors = g_array_new (FALSE, FALSE, sizeof (Anchor));
  return self;
}

void
weft_sampling_free (WeftSampling *self)
{
  for (guint i = 0; i < self->capture->n_cpus; i++)
    {
      g_array_unref (self->cpus[i].anchors);
      g_queue_clear_full (&self->cpus[i].stacks, g_free);
    }
  g_free (self->cpus);
  g_clear_pointer (&self->switches, weft_event_format_free);
  g_clear_pointer (&self->wakings, weft_event_format_free);
  g_clear_pointer (&self->timers, weft_event_format_free);
  g_clear_pointer (&self->kernel_stacks, weft_event_format_free);
  weft_chain_pages_free (self->samples);
  weft_chain_pages_free (self->stacks);
  weft_perf_stream_free (self->perf);
  weft_binary_table_free (self->binaries);
  g_free (self);
}

static gint64
get_field (const WeftEventFormat *format, const char *name, const WeftRingPage *page)
{
  const WeftKernelField *field = weft_event_format_find (format, weft_text_of (name));

  return field != NULL && weft_kernel_field_is_number (field)
             ? weft_kernel_field_get_number (field, page->payload, page->big_endian)
             : WEFT_UNKNOWN;
}

static gboolean
is_event (const WeftEventFormat *format, const WeftRingPage *page)
{
  return format != NULL && page->payload.length >= 2
         && (gint64) weft_get_unsigned (page->payload.data, 2, page->big_endian) == format->id;
}

/* Where the architectures enter the kernel for the timer's interrupt. */
static gboolean
is_interrupt_entry (WeftText name)
{
  static const char *const prefixes[] = {
    "asm_sysvec_",
    "asm_common_interrupt",
    "apic_timer_interrupt",
    "el1h_64_irq",
    "el0t_64_irq",
    "el1_irq",
    "el0_irq_naked",
    "__irq_svc",
    "__irq_usr",
    "ret_from_exception",
    "decrementer_common",
    "ext_int_handler",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (weft_text_has_prefix (name, prefixes[i]) && !weft_text_has_suffix (name, "_irq_handler"))
      return TRUE;
  return FALSE;
}

/* What the tick interrupted lies outside its handler. If nothing does, the user's code ran. */
static void
add_tick_sample (WeftSampling *self, guint cpu, const WeftRingPage *page)
{
  const WeftKernelField *callers =
      weft_event_format_find (self->kernel_stacks, weft_text_of ("caller"));
  guint long_size = self->capture->kernel.long_size;
  WeftChain chain = { self->cpus[cpu].tick,
                      (gint32) get_field (self->kernel_stacks, "common_pid", page),
                      .cpu = (guint16) cpu };
  WeftBytes bytes = { page->payload, page->big_endian };
  gboolean is_outside = FALSE;

  weft_bytes_take (&bytes, callers != NULL ? callers->offset : G_MAXUINT);
  for (gint64 n = get_field (self->kernel_stacks, "size", page);
       n > 0 && bytes.rest.length >= long_size && chain.n_kernel < WEFT_MAX_CHAIN_FRAMES; n--)
    {
      guint64 address = weft_bytes_take_number (&bytes, long_size);
      WeftText name = weft_used_symbols_find (self->capture->symbols, address);

      if (!is_outside)
        is_outside = is_interrupt_entry (name);
      else if (name.length > 0)
        chain.frames[chain.n_kernel++] = address;
    }
  chain.n_user = is_outside && chain.n_kernel == 0;
  weft_chain_pages_add (self->samples, &chain, self->error);
}

static void
scan_event (WeftSampling *self, guint number, const WeftRingPage *page)
{
  Cpu *cpu = &self->cpus[number];
  gint64 time = (gint64) (page->time % WEFT_TIME_MAX);
  const WeftEventFormat *format;

  cpu->scanned_until = time;
  if (self->by_ticks)
    {
      if (cpu->tick > 0 && time - cpu->tick < FARTHEST && self->capture->symbols != NULL
          && is_event (self->kernel_stacks, page))
        add_tick_sample (self, number, page);
      cpu->tick = is_event (self->timers, page) ? time : 0;
      return;
    }

  format = is_event (self->switches, page) ? self->switches : self->wakings;
  if (is_event (format, page) && cpu->anchors->len < MOST_WAITING
      && (format == self->wakings || get_field (format, "prev_state", page) & WEFT_SLEEP_STATES))
    g_array_append_vals (
        cpu->anchors,
        &(Anchor){ time, (gint32) get_field (format, "common_pid", page),
                   format == self->switches ? WEFT_STREAM_SWITCH : WEFT_STREAM_WAKING,
                   weft_context_of_flags (get_field (format, "common_flags", page))
                       > WEFT_CONTEXT_TASK },
        1);
}

static guint
count_anchors_until (const Cpu *cpu, gint64 time)
{
  guint low = 0, high = cpu->anchors->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (cpu->anchors, Anchor, middle).time <= time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* The first of the stack's thread and kind from `index` on, in the direction of `step`, or NULL. */
static Anchor *
find_anchor (const Cpu *cpu, const WeftChain *stack, guint index, int step)
{
  for (guint n = 0; n < MOST_TRIED && index < cpu->anchors->len; n++, index += (guint) step)
    {
      Anchor *anchor = &g_array_index (cpu->anchors, Anchor, index);

      if (ABS (anchor->time - stack->time) > FARTHEST)
        break;
      if (anchor->tid == stack->tid && anchor->stream == stack->stream)
        return anchor;
    }
  return NULL;
}

/* perf takes a stack just after ftrace wrote the event, though the error in its time may put it
 * just before. It gets the event's time, so that it follows that in the trace. */
static void
place_stack (WeftSampling *self, const Cpu *cpu, WeftChain *stack)
{
  guint next = count_anchors_until (cpu, stack->time);
  Anchor *anchor = find_anchor (cpu, stack, next - 1, -1);

  if (anchor == NULL || anchor->has_stack)
    anchor = find_anchor (cpu, stack, next, 1);
  if (anchor == NULL || anchor->has_stack)
    return;

  anchor->has_stack = TRUE;
  stack->time = anchor->time;
  /* In an interrupt, it is the stack of whoever happened to run. */
  if (!anchor->is_in_interrupt && stack->n_user > 0)
    weft_chain_pages_add (self->stacks, stack, self->error);
}

static void
place_stacks (WeftSampling *self, gboolean is_synced)
{
  for (Cpu *cpu = self->cpus; cpu < self->cpus + self->capture->n_cpus; cpu++)
    {
      WeftChain *stack;

      while ((stack = g_queue_peek_head (&cpu->stacks)) != NULL
             && (is_synced || stack->time + FARTHEST < cpu->scanned_until
                 || cpu->stacks.length > MOST_WAITING))
        {
          place_stack (self, cpu, stack);
          g_free (g_queue_pop_head (&cpu->stacks));
        }
      g_array_remove_range (
          cpu->anchors, 0,
          count_anchors_until (cpu, (stack != NULL ? stack->time : self->perf_until) - FARTHEST));
    }
}

void
weft_sampling_add_maps (WeftSampling *self, gint32 pid, WeftText maps)
{
  weft_perf_stream_add_maps (self->perf, pid, maps);
}

void
weft_sampling_add_pages (WeftSampling *self, guint buffer, guint cpu, WeftText pages,
                         GError **error)
{
  gsize size = self->capture->kernel.page_size;

  g_return_if_fail (cpu < self->capture->n_cpus);

  self->error = error;
  if (buffer >= WEFT_STREAM_CLOCK && buffer <= WEFT_STREAM_WAKING)
    weft_perf_stream_add_pages (self->perf, buffer, cpu, pages);
  for (; buffer == WEFT_BUFFER_EVENTS && pages.length >= size;
       pages = weft_text_after (pages, size))
    for (WeftRingPage page = weft_capture_open_page (self->capture, pages.data);
         weft_ring_page_step (&page) == WEFT_RING_EVENT;)
      scan_event (self, cpu, &page);
}

static void
take_chain_cb (const WeftChain *chain, gpointer data)
{
  WeftSampling *self = data;

  if (chain->stream == WEFT_STREAM_CLOCK)
    weft_chain_pages_add (self->samples, chain, self->error);
  else
    g_queue_push_tail (&self->cpus[chain->cpu].stacks,
                       g_memdup2 (chain, weft_chain_measure (chain)));
}

void
weft_sampling_add_clocks (WeftSampling *self, gint64 perf_time, gint64 trace_time, GError **error)
{
  if (MIN (perf_time, trace_time) <= 0 || MAX (perf_time, trace_time) >= WEFT_TIME_MAX / 2)
    return;

  self->error = error;
  self->perf_until = trace_time;
  weft_perf_stream_add_clocks (self->perf, perf_time, trace_time, take_chain_cb, self);
  place_stacks (self, FALSE);
}

void
weft_sampling_flush (WeftSampling *self, gboolean is_synced, GError **error)
{
  self->error = error;
  place_stacks (self, is_synced);
  weft_chain_pages_flush (self->samples, error);
  weft_chain_pages_flush (self->stacks, error);
}

guint64
weft_sampling_count_lost (const WeftSampling *self)
{
  return weft_perf_stream_count_lost (self->perf);
}

char *
weft_sampling_dup_option (WeftSampling *self, gboolean is_local, GCancellable *cancellable)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "lost %" G_GUINT64_FORMAT "\n", weft_sampling_count_lost (self));
  weft_binary_table_append (self->binaries, is_local, cancellable, text);
  return g_string_free (text, FALSE);
}
