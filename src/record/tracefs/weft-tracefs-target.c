/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-tracefs-target.h"

#include "base/weft-error.h"
#include "base/weft-number.h"
#include "config.h"
#include "record/tracefs/weft-connection.h"
#include "record/tracefs/weft-dat-output.h"
#include "record/tracefs/weft-late-watch.h"
#include "record/tracefs/weft-sampling.h"
#include "record/tracefs/weft-tracefs-protocol.h"

#include <glib/gi18n.h>

#include <unistd.h>

#define POLL_MS 50
/* How much of the time after a late wake-up is saved with it. */
#define AFTERMATH (500 * WEFT_MS)
/* A target that is silent for this long is taken for lost. */
#define LONGEST_SILENCE (60 * G_TIME_SPAN_SECOND)
#define MOST_NOTES 4
#define MOST_EVENTS 100000
#define SMALLEST_PAGE 4096

typedef struct
{
  WeftRecordJob *job;
  const WeftRecordOptions *options;
  GStrv events;
  WeftCapture *capture;
  WeftSampling *sampling; /* NULL if nothing is sampled */
  GString *missing;
  guint n_notes;
  gint64 lost;

  WeftLateWatch *watch;
  gint64 latest_at_tick;
  WeftRange caught; /* empty if there is nothing to save */
  gint64 saved_until;

  gboolean is_syncing, is_stopping, has_overflowed;
  GError *failure; /* that stopped it; what has arrived is still saved */
} Recording;

static void
take_missing (Recording *self, const char *event)
{
  g_autofree char *name = weft_text_dup_utf8 (weft_text_of (event));

  /* The optional ones are listed with a "?". */
  if (g_strv_contains ((const char *const *) self->events, name)
      && self->missing->len < MOST_EVENTS)
    g_string_append_printf (self->missing, "%s%s", self->missing->len > 0 ? ", " : "", name);
}

static void
take_note (Recording *self, const char *note)
{
  if (g_str_equal (note, "no-marks"))
    weft_record_job_notify (
        self->job, "%s",
        _ ("Another tracer is using the top-level buffer, so programs’ marks are not recorded"));
  else if (g_str_equal (note, "marks-taken"))
    weft_record_job_notify (self->job, "%s",
                            _ ("Another tracer has taken the top-level buffer, so programs’ marks "
                               "are no longer recorded"));
  else if (g_str_equal (note, "no-stacks"))
    weft_record_job_notify (self->job, "%s",
                            _ ("This kernel cannot add stacks to events, so there are none"));
  else if (g_str_equal (note, "no-user-stacks"))
    weft_record_job_notify (self->job, "%s",
                            _ ("The kernel does not let perf use its tracepoints, so sleeps and "
                               "wake-ups have only the kernel’s stack"));
}

static gboolean
knows_its_buffers (const WeftCapture *capture)
{
  return capture->n_cpus > 0 && capture->kernel.page_size >= SMALLEST_PAGE
         && capture->kernel.page_size <= WEFT_LARGEST_PAGE;
}

static void
take_sampling (Recording *self, const char *method)
{
  gboolean by_ticks = g_str_equal (method, "ticks");

  if (self->sampling != NULL || !knows_its_buffers (self->capture))
    return;
  self->sampling = weft_sampling_new (self->capture, by_ticks);
  if (by_ticks)
    weft_record_job_notify (
        self->job, "%s",
        _ ("That machine has only a shell, so samples are taken at the timer’s tick, and no stack "
           "has the program’s own functions. To get those, put weft-record-helper in its PATH"));
}

static gboolean
take_metadata (Recording *self, const WeftReply *reply, GError **error)
{
  if (g_str_equal (reply->word, "text") && g_str_has_prefix (reply->argument, "maps ")
      && self->sampling != NULL)
    weft_sampling_add_maps (
        self->sampling, (gint32) weft_text_number_after (weft_text_of (reply->argument), "maps "),
        reply->content);
  else if (g_str_equal (reply->word, "text"))
    return weft_capture_add_text (self->capture, reply->argument, reply->content, error);
  if (g_str_equal (reply->word, "note") && self->n_notes++ < MOST_NOTES)
    take_note (self, reply->argument);
  return TRUE;
}

static void
send_requests (Recording *self, WeftLink *link)
{
  for (char **event = self->events; *event != NULL; event++)
    weft_link_send (link, "event %s", *event + (**event == '?'));
  if (self->options->stacks)
    weft_link_send (link, "stacks");
  if (self->options->ring > 0)
    weft_link_send (link, "exact");
  if (self->options->target == WEFT_TARGET_LOCAL)
    weft_link_send (link, "reader %d", gettid ());
  weft_link_send (link, "start");
}

static gboolean
set_up_cb (WeftLink *link, gpointer data, GError **error)
{
  Recording *self = data;
  WeftCapture *capture = self->capture;
  WeftReply reply;

  send_requests (self, link);
  while (reply = weft_connection_await (self->job, link), !g_str_equal (reply.word, "started"))
    if (*reply.word == '\0' || g_str_equal (reply.word, "error"))
      return weft_connection_fail (self->job, link, &reply, error);
    else if (g_str_equal (reply.word, "missing"))
      take_missing (self, reply.argument);
    else if (g_str_equal (reply.word, "sampling"))
      take_sampling (self, reply.argument);
    else if (g_str_equal (reply.word, "cpus") && capture->n_cpus == 0)
      capture->n_cpus =
          (guint) MIN (g_ascii_strtoull (reply.argument, NULL, 10), WEFT_TRACEFS_MAX_CPUS);
    else if (g_str_equal (reply.word, "big-endian"))
      capture->kernel.big_endian = TRUE;
    else if (!take_metadata (self, &reply, error))
      return FALSE;

  if (!knows_its_buffers (capture))
    return weft_record_fail (error, _ ("The target did not describe its trace buffers"));
  weft_link_set_page_size (link, capture->kernel.page_size);
  return TRUE;
}

static void
stop (Recording *self, WeftLink *link)
{
  if (!self->is_stopping)
    weft_link_send (link, "stop");
  self->is_stopping = TRUE;
  weft_record_job_stop (self->job);
}

static void
sync_names (Recording *self, WeftLink *link)
{
  if (!self->is_syncing && !self->is_stopping)
    weft_link_send (link, "sync");
  self->is_syncing = TRUE;
}

/* A late wake-up is found and saved only some ticks later, which on a slow target is seconds. */
static gint64
get_ring_start (const Recording *self)
{
  gint64 time = self->capture->latest;

  if (self->watch != NULL)
    time = MIN (time, weft_late_watch_get_earliest_start (self->watch));
  if (weft_range_length (self->caught) > 0)
    time = MIN (time, self->caught.start);
  return time - self->options->ring;
}

static void
take_pages (Recording *self, const WeftReply *reply)
{
  char *rest;
  guint64 buffer = g_ascii_strtoull (reply->argument, &rest, 10),
          cpu = g_ascii_strtoull (rest, NULL, 10);

  if (cpu >= self->capture->n_cpus || reply->content.length == 0 || self->failure != NULL)
    return;
  if (self->sampling != NULL)
    weft_sampling_add_pages (self->sampling, (guint) buffer, (guint) cpu, reply->content,
                             &self->failure);
  if (buffer > WEFT_BUFFER_MARKS || self->failure != NULL
      || !weft_capture_add_pages (self->capture, (guint) buffer, (guint) cpu, reply->content,
                                  &self->failure))
    return;
  if (self->watch != NULL && buffer == WEFT_BUFFER_EVENTS)
    weft_late_watch_scan (self->watch, reply->content);

  if (self->options->ring > 0
      && !weft_page_store_trim (&self->capture->pages, get_ring_start (self))
      && !self->has_overflowed)
    {
      g_autofree char *size = g_format_size_full (WEFT_LARGEST_RING, G_FORMAT_SIZE_IEC_UNITS);

      self->has_overflowed = TRUE;
      weft_record_job_notify (self->job,
                              _ ("The ring is limited to %s, which may hold less time than you "
                                 "asked for. Record fewer events"),
                              size);
    }
}

static void
take_clocks (Recording *self, const char *argument)
{
  char *rest;
  gint64 perf_time = g_ascii_strtoll (argument, &rest, 10);

  if (self->sampling != NULL)
    weft_sampling_add_clocks (self->sampling, perf_time, g_ascii_strtoll (rest, NULL, 10),
                              &self->failure);
}

static void
judge (Recording *self, gint64 time)
{
  WeftRange wait = weft_late_watch_judge (self->watch, time);

  /* One that ended in the last file is no news. */
  if (weft_range_length (self->caught) == 0 && wait.end > self->saved_until)
    self->caught = wait;
}

static gboolean
is_catch_due (const Recording *self)
{
  return weft_range_length (self->caught) > 0
         && self->capture->latest - self->caught.end >= AFTERMATH;
}

static void
take_tick (Recording *self, WeftLink *link, const char *argument)
{
  gint64 lost = g_ascii_strtoll (argument, NULL, 10), known_until = self->latest_at_tick;

  /* A ring drops pages by their age, so none may hold a long time. */
  if (self->sampling != NULL && self->options->ring > 0)
    weft_sampling_flush (self->sampling, FALSE, &self->failure);
  self->latest_at_tick = self->capture->latest;
  if (self->watch != NULL && lost > self->lost)
    weft_late_watch_lose_events (self->watch);
  self->lost = MAX (self->lost, lost);
  weft_record_job_set_progress (self->job, (gint64) self->capture->pages.size, self->lost);
  if (self->watch == NULL)
    return;

  judge (self, known_until);
  if (is_catch_due (self))
    (self->options->keep_watching ? sync_names : stop) (self, link);
}

static gboolean
save (Recording *self, gboolean is_last, GError **error)
{
  const WeftRecordOptions *options = self->options;
  g_autoptr (GString) description = g_string_new ("system recorder Weft " WEFT_VERSION "\n");
  WeftDatOutput output = { self->capture,
                           options->ring > 0 ? self->capture->latest - options->ring : 0 };
  g_autofree char *reason = NULL, *profile = NULL;

  if (is_last ? weft_range_length (self->caught) > 0
              : options->keep_watching && is_catch_due (self))
    {
      g_autofree char *text = weft_text_dup_utf8 (weft_text_of (options->late_thread)),
                      *name = weft_dup_printable_name (text);

      reason = g_strdup_printf (
          _ ("%s waited %s for a CPU"), name,
          weft_format_duration (weft_range_length (self->caught), WEFT_CLOCK_NANOSECONDS).text);
      g_string_append_printf (
          description, "system caught %s\nlate %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s\n",
          reason, self->caught.start, self->caught.end, name);
      output.since = self->caught.start - options->ring;
      self->saved_until = self->capture->latest;
      self->caught = (WeftRange){ 0 };
    }
  if (options->preset != NULL)
    g_string_append_printf (description, "system preset %s\n", options->preset->name);
  output.description = description->str;
  if (self->sampling != NULL)
    profile = weft_sampling_dup_option (self->sampling, options->target == WEFT_TARGET_LOCAL,
                                        weft_record_job_get_cancellable (self->job));
  output.profile = profile;
  return weft_record_job_save (self->job, is_last, reason, weft_dat_output_write, &output, error);
}

static void
take_reply (Recording *self, WeftLink *link, const WeftReply *reply)
{
  if (g_str_equal (reply->word, "pages"))
    take_pages (self, reply);
  else if (g_str_equal (reply->word, "clocks"))
    take_clocks (self, reply->argument);
  else if (g_str_equal (reply->word, "tick"))
    take_tick (self, link, reply->argument);
  else if (g_str_equal (reply->word, "synced") && self->is_syncing)
    {
      self->is_syncing = FALSE;
      if (self->sampling != NULL)
        weft_sampling_flush (self->sampling, TRUE, &self->failure);
      if (self->failure == NULL)
        save (self, FALSE, &self->failure);
    }
  else
    take_metadata (self, reply, NULL);
}

/* FALSE if the target was lost. */
static gboolean
receive (Recording *self, WeftLink *link)
{
  gint64 last_heard = g_get_monotonic_time ();

  for (;;)
    {
      WeftRecordRequest request = weft_record_job_wait (self->job, 0);
      WeftReply reply;

      if (request == WEFT_RECORD_STOP || self->failure != NULL)
        stop (self, link);
      else if (request == WEFT_RECORD_SAVE)
        sync_names (self, link);

      reply = weft_link_take_reply (link, POLL_MS);
      if (g_cancellable_is_cancelled (weft_record_job_get_cancellable (self->job))
          || (reply.word == NULL && g_get_monotonic_time () - last_heard > LONGEST_SILENCE))
        return FALSE;
      if (reply.word == NULL)
        continue;
      if (*reply.word == '\0' || g_str_equal (reply.word, "done"))
        return *reply.word != '\0';
      take_reply (self, link, &reply);
      last_heard = g_get_monotonic_time ();
    }
}

static gboolean
begin (Recording *self, GError **error)
{
  const WeftRecordOptions *options = self->options;

  if (self->missing->len > 0)
    weft_record_job_notify (
        self->job, _ ("The kernel lacks these events, so the rest is recorded without them: %s"),
        self->missing->str);
  if (self->capture->symbols == NULL)
    weft_record_job_notify (self->job, "%s",
                            _ ("The kernel hides its addresses, so its functions have no names. "
                               "Set kernel.kptr_restrict to 1"));
  if (options->stacks && self->sampling == NULL)
    weft_record_job_notify (
        self->job, "%s",
        _ ("The kernel does not allow sampling, so there are no CPU samples or user stacks. That "
           "needs root, and a kernel with CONFIG_PERF_EVENTS"));
  if (options->late_thread != NULL
      && (self->watch =
              weft_late_watch_new (self->capture, options->late_thread, options->late_limit))
             == NULL)
    return weft_record_fail (
        error, _ ("The kernel lacks sched_switch or sched_waking, so Weft cannot watch a thread"));
  return weft_record_job_started (self->job, error);
}

static void
tell_outcome (Recording *self)
{
  guint64 n_lost_stacks = self->sampling != NULL ? weft_sampling_count_lost (self->sampling) : 0;

  if (n_lost_stacks > 0)
    weft_record_job_notify (self->job,
                            ngettext ("%s sample or user stack was lost",
                                      "%s samples or user stacks were lost",
                                      (gulong) n_lost_stacks),
                            weft_format_count (n_lost_stacks).text);
  if (self->lost > 0)
    weft_record_job_notify (self->job,
                            ngettext ("%s event was lost. Record fewer events",
                                      "%s events were lost. Record fewer events",
                                      (gulong) self->lost),
                            weft_format_count ((guint64) self->lost).text);
  if (self->watch == NULL)
    return;

  judge (self, self->capture->latest);
  if (!weft_late_watch_has_seen (self->watch))
    weft_record_job_notify (self->job, "%s",
                            _ ("No thread of the name that was watched ran. Check the name"));
  else if (weft_range_length (self->caught) == 0 && self->saved_until == 0)
    weft_record_job_notify (self->job, "%s",
                            _ ("The thread that was watched never waited that long"));
}

static gboolean
run (Recording *self, GError **error)
{
  g_autoptr (WeftLink) link = NULL;

  if (self->options->ring == 0
      && !weft_page_store_open_file (&self->capture->pages, self->options->output, error))
    return FALSE;
  if (self->options->target == WEFT_TARGET_LOCAL)
    {
      g_autofree char *description = weft_dup_local_description ();

      weft_capture_add_text (self->capture, "description", weft_text_of (description), NULL);
    }
  if ((link = weft_connect (self->job, set_up_cb, self, error)) == NULL || !begin (self, error))
    return FALSE;

  if (!receive (self, link) && self->failure == NULL)
    weft_record_fail (&self->failure, self->options->target == WEFT_TARGET_SSH
                                          ? _ ("The connection was lost")
                                          : _ ("Weft’s helper was killed"));
  if (self->sampling != NULL)
    {
      g_autoptr (GError) late_failure = NULL;

      weft_sampling_flush (self->sampling, TRUE,
                           self->failure != NULL ? &late_failure : &self->failure);
    }
  tell_outcome (self);
  if (self->capture->pages.size == 0)
    return self->failure != NULL
               ? weft_propagate_if_error (g_steal_pointer (&self->failure), error)
               : weft_record_fail (
                   error, _ ("None of those events happened. Record for longer, or choose others"));
  if (!save (self, TRUE, error))
    return FALSE;
  return self->failure == NULL
         || weft_record_fail (error, _ ("%s. What had arrived is saved"), self->failure->message);
}

static gboolean
record (WeftRecordJob *job, GError **error)
{
  const WeftRecordOptions *options = weft_record_job_get_options (job);
  Recording self = { job, options, weft_record_options_dup_events (options), weft_capture_new (),
                     .missing = g_string_new (NULL) };
  gboolean is_recorded = run (&self, error);

  g_clear_pointer (&self.watch, weft_late_watch_free);
  g_clear_pointer (&self.sampling, weft_sampling_free);
  weft_capture_free (self.capture);
  g_string_free (self.missing, TRUE);
  g_strfreev (self.events);
  g_clear_error (&self.failure);
  return is_recorded;
}

typedef struct
{
  WeftRecordJob *job;
  GPtrArray *events;
} Listing;

static gboolean
list_cb (WeftLink *link, gpointer data, GError **error)
{
  Listing *self = data;
  WeftReply reply;

  weft_link_send (link, "list");
  while (reply = weft_connection_await (self->job, link), !g_str_equal (reply.word, "done"))
    {
      if (*reply.word == '\0' || g_str_equal (reply.word, "error"))
        return weft_connection_fail (self->job, link, &reply, error);
      while (reply.content.length > 0 && self->events->len < MOST_EVENTS)
        g_ptr_array_add (self->events, weft_text_dup_utf8 (weft_text_split (&reply.content, '\n')));
    }
  return TRUE;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static GStrv
list_events (WeftRecordJob *job, GError **error)
{
  g_autoptr (GPtrArray) events = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (WeftLink) link = weft_connect (job, list_cb, &(Listing){ job, events }, error);

  if (link == NULL)
    return NULL;
  g_ptr_array_sort (events, compare_names);
  g_ptr_array_add (events, NULL);
  return (GStrv) g_ptr_array_free (g_steal_pointer (&events), FALSE);
}

const WeftTarget weft_tracefs_target = { record, list_events };
