/* SPDX-License-Identifier: MIT */

/* Only the whole file tells how its events are numbered and what its clock is. Then this keeps the
 * events that can be read, and says what the rest were. */

#include "import/openharmony/weft-profiler-private.h"

#define MAX_KINDS_COUNTED 4096
#define MAX_KINDS_NAMED 8
#define MAX_NAME_LENGTH 64
/* hilog hands over what it already had. Older lines than this would stretch the trace. */
#define OLDEST_LOG_LINE WEFT_SECOND

typedef struct
{
  WeftProfilerReader *reader;
  gboolean knows_numbering;
  gint64 start;      /* of the kernel's events; WEFT_TIME_MAX if there are none */
  gint64 log_offset; /* from the wall clock to the trace's, or WEFT_UNKNOWN */
  guint64 n_logs;
  guint64 n_old_logs;
  gboolean has_lost[WEFT_MAX_CPUS]; /* since the last event that was kept */
} Selection;

void
weft_profiler_count_unread (WeftProfilerReader *self, WeftText what)
{
  char *name = what.length > 0 && what.length <= MAX_NAME_LENGTH ? weft_text_dup_utf8 (what) : NULL;

  if (name == NULL
      || (g_hash_table_size (self->unread) >= MAX_KINDS_COUNTED
          && !g_hash_table_contains (self->unread, name)))
    {
      g_free (name);
      name = g_strdup ("other");
    }
  g_hash_table_insert (
      self->unread, name,
      GSIZE_TO_POINTER (GPOINTER_TO_SIZE (g_hash_table_lookup (self->unread, name)) + 1));
}

static int
compare_most_first (gconstpointer a, gconstpointer b, gpointer counts)
{
  int order = WEFT_COMPARE (GPOINTER_TO_SIZE (g_hash_table_lookup (counts, b)),
                            GPOINTER_TO_SIZE (g_hash_table_lookup (counts, a)));

  return order != 0 ? order : strcmp (a, b);
}

/* "9 memory-plugin, 3 event_1607", or NULL. */
static char *
dup_unread_text (GHashTable *counts)
{
  g_autoptr (GList) names =
      g_list_sort_with_data (g_hash_table_get_keys (counts), compare_most_first, counts);
  GString *text = g_string_new (NULL);
  const GList *name = names;

  for (guint i = 0; name != NULL && i < MAX_KINDS_NAMED; name = name->next, i++)
    g_string_append_printf (
        text, "%s%s %s", i > 0 ? ", " : "",
        weft_format_count (GPOINTER_TO_SIZE (g_hash_table_lookup (counts, name->data))).text,
        (const char *) name->data);
  if (name != NULL)
    g_string_append (text, ", …");
  return g_string_free (text, names == NULL);
}

/* Finds the start and the numbering. A majority decides, since a damaged event may have any number.
 */
static void
survey (Selection *self)
{
  const WeftStaging *staging = &self->reader->staging;
  guint64 votes[WEFT_N_NUMBERINGS] = { 0 };

  for (gsize i = 0; weft_staging_has_event_at (staging, i); i++)
    {
      const WeftProfilerBody *body = weft_staging_get_body (staging, &staging->events[i]);

      if (body->kind != WEFT_PROFILER_KERNEL_EVENT)
        continue;
      self->start = MIN (self->start, staging->events[i].time);
      for (WeftNumbering numbering = 0; numbering < WEFT_N_NUMBERINGS; numbering++)
        {
          const WeftProfilerEvent *event = weft_profiler_find_event (numbering, body->number);

          votes[numbering] += event != NULL && event->tells_numbering;
        }
    }

  self->knows_numbering = votes[WEFT_NUMBERING_USUAL] != votes[WEFT_NUMBERING_6_6];
  if (votes[WEFT_NUMBERING_6_6] > votes[WEFT_NUMBERING_USUAL])
    self->reader->numbering = WEFT_NUMBERING_6_6;
}

static gboolean
is_on_boot_clock (const WeftProfilerReader *reader)
{
  return reader->trace_clock == NULL || g_str_equal (reader->trace_clock, "boot");
}

/* The kernel's other clocks stand still in a suspend, so the monotonic one is nearest to them. */
static gint64
find_log_offset (const WeftProfilerReader *reader)
{
  gint64 reading = is_on_boot_clock (reader) ? reader->clocks.boot : reader->clocks.monotonic;

  return reading > 0 && reader->clocks.real > 0 ? reading - reader->clocks.real : WEFT_UNKNOWN;
}

static gboolean
keep_log_line (Selection *self, WeftStagedEvent *event)
{
  if (self->log_offset == WEFT_UNKNOWN || event->time + self->log_offset >= WEFT_TIME_MAX)
    {
      weft_profiler_count_unread (self->reader, weft_text_of ("hilog"));
      return FALSE;
    }

  event->time += self->log_offset;
  if (event->time < 0
      || (self->start != WEFT_TIME_MAX && event->time < self->start - OLDEST_LOG_LINE))
    {
      self->n_old_logs++;
      return FALSE;
    }
  self->n_logs++;
  return TRUE;
}

static gboolean
keep_kernel_event (Selection *self, WeftProfilerBody *body)
{
  char name[24];

  if (self->knows_numbering)
    body->event = weft_profiler_find_event (self->reader->numbering, body->number);
  if (body->event == NULL)
    {
      g_snprintf (name, sizeof name, "event_%u", body->number);
      weft_profiler_count_unread (self->reader, weft_text_of (name));
      return FALSE;
    }

  body->follows_loss = (guint8) self->has_lost[body->cpu];
  self->has_lost[body->cpu] = FALSE;
  return TRUE;
}

static void
report (const Selection *self, WeftBatch *batch)
{
  WeftProfilerReader *reader = self->reader;

  for (guint cpu = 0; cpu < WEFT_MAX_CPUS; cpu++)
    if (reader->has_events[cpu] && (self->has_lost[cpu] || reader->is_cut))
      weft_batch_lose_tail (batch, cpu, 0);
  if (self->n_old_logs > 0)
    weft_batch_add_problem (batch,
                            (WeftProblem){ WEFT_PROBLEM_OLD_LOGS, .count = self->n_old_logs });
  if (self->n_logs > 0 && !is_on_boot_clock (reader) && !g_str_equal (reader->trace_clock, "mono"))
    weft_batch_add_problem (batch, (WeftProblem){ WEFT_PROBLEM_UNKNOWN_CLOCK });
  if ((reader->unread_text = dup_unread_text (reader->unread)) != NULL)
    weft_batch_add_problem (
        batch, (WeftProblem){ WEFT_PROBLEM_UNREAD_DATA, .detail = reader->unread_text });
}

void
weft_profiler_select (gpointer reader, WeftBatch *batch)
{
  Selection self = { reader, .start = WEFT_TIME_MAX, .log_offset = find_log_offset (reader) };
  WeftStaging *staging = &self.reader->staging;
  gsize kept = 0;

  survey (&self);
  for (gsize i = 0; weft_staging_has_event_at (staging, i); i++)
    {
      WeftStagedEvent event = staging->events[i];
      WeftProfilerBody *body = weft_staging_get_body (staging, &event);

      if (body->kind == WEFT_PROFILER_LOSS)
        self.has_lost[body->cpu] = TRUE;
      else if (body->kind == WEFT_PROFILER_LOG_LINE ? keep_log_line (&self, &event)
                                                    : keep_kernel_event (&self, body))
        staging->events[kept++] = event;
    }
  staging->n_events = kept;
  report (&self, batch);
}
