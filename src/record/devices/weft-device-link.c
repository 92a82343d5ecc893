/* SPDX-License-Identifier: MIT */

#include "record/devices/weft-device-link.h"

#include "record/weft-host.h"
#include "record/weft-record-error.h"

#include <gio/gfiledescriptorbased.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#define MOMENT_MS 20
#define BLOCK_SIZE (64 << 10)
#define MOST_TEXT (1 << 20)
/* Perfetto alone may wait 10 s for programs that do not answer. */
#define LONGEST_SILENCE_S 15
#define TIME_TO_EXIT (G_TIME_SPAN_SECOND / 2)

enum
{
  OUT,
  ERR,
  N_PIPES,
};

WeftDeviceLink *
weft_device_link_open (const char *const *argv, WeftDeviceOutput output, WeftSpool *spool,
                       GError **error)
{
  WeftDeviceLink self = { .n_lost = -1, .output = output, .spool = spool };

  g_return_val_if_fail (argv != NULL && (spool != NULL || output == WEFT_OUTPUT_MESSAGES), NULL);

  self.process = weft_host_spawn (argv,
                                  G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE
                                      | G_SUBPROCESS_FLAGS_STDERR_PIPE,
                                  error);
  if (self.process == NULL)
    return NULL;

  self.messages = g_string_new (NULL);
  for (guint i = 0; i < N_PIPES; i++)
    {
      self.pipes[i].fd = g_file_descriptor_based_get_fd (
          G_FILE_DESCRIPTOR_BASED (i == OUT ? g_subprocess_get_stdout_pipe (self.process)
                                            : g_subprocess_get_stderr_pipe (self.process)));
      self.pipes[i].rest = g_string_new (NULL);
    }
  return g_memdup2 (&self, sizeof self);
}

/* GLib reaps it on a thread of its own, and then it has no id. */
static gboolean
is_running (const WeftDeviceLink *self)
{
  return g_subprocess_get_identifier (self->process) != NULL;
}

void
weft_device_link_free (WeftDeviceLink *self)
{
  gint64 deadline = g_get_monotonic_time () + TIME_TO_EXIT;

  /* This lets ssh turn the terminal's echo back on, and it passes through flatpak-spawn. */
  g_subprocess_send_signal (self->process, SIGTERM);
  while (is_running (self) && g_get_monotonic_time () < deadline)
    g_usleep (G_TIME_SPAN_MILLISECOND);
  g_subprocess_force_exit (self->process);

  g_object_unref (self->process);
  g_string_free (self->messages, TRUE);
  for (guint i = 0; i < N_PIPES; i++)
    g_string_free (self->pipes[i].rest, TRUE);
  g_free (self);
}

/* Negative unless the line tells of losses. */
static gint64
count_lost (WeftText line)
{
  gint64 n;

  if (weft_text_take (&line, "# entries-in-buffer/entries-written: "))
    {
      gint64 n_kept = weft_text_to_number (weft_text_split (&line, '/'));

      n = weft_text_to_number (weft_text_split (&line, ' '));
      return MIN (n, n_kept) >= 0 ? n - n_kept : -1;
    }
  if (weft_text_has_prefix (line, "CPU:"))
    return weft_text_number_after (line, "[LOST ");
  if (!weft_text_take (&line, "dtrace: "))
    return -1;
  n = weft_text_to_number (weft_text_split (&line, ' '));
  return weft_text_has_prefix (line, "drop") ? n : -1;
}

/* hitrace starts each of its own lines so. */
static gboolean
is_dated (WeftText line)
{
  static const char shape[] = "0000/00/00 00:00:00 ";

  for (gsize i = 0; i < strlen (shape); i++)
    if (i >= line.length || (weft_is_digit (line.data[i]) ? '0' : line.data[i]) != shape[i])
      return FALSE;
  return TRUE;
}

static gboolean
is_of_trace (const WeftDeviceLink *self, WeftText line)
{
  if (self->output != WEFT_OUTPUT_DUMP)
    return self->output == WEFT_OUTPUT_LINES;
  if (weft_spool_get_size (self->spool) == 0)
    return weft_text_has_prefix (line, "#");
  return !is_dated (line) && !weft_text_is (line, WEFT_SAY_COMPLETE);
}

static void
take_message (WeftDeviceLink *self, WeftText line)
{
  if (weft_text_is (line, WEFT_SAY_COMPLETE))
    self->is_complete = TRUE;
  else if (weft_text_take (&line, WEFT_SAY_STARTED " "))
    self->script_id = MAX (weft_text_to_number (line), 0);
  else if (line.length > 0)
    {
      g_autofree char *text = weft_text_dup_utf8 (line);

      if (self->messages->len > MOST_TEXT)
        g_string_truncate (self->messages, 0);
      g_string_append_c (g_string_append (self->messages, text), '\n');
    }
}

static gboolean
take_lines (WeftDeviceLink *self, guint pipe, WeftText data, GError **error)
{
  GString *rest = g_string_append_len (self->pipes[pipe].rest, data.data, (gssize) data.length);
  const char *start = rest->str, *end;

  for (; (end = memchr (start, '\n', (gsize) (rest->str + rest->len - start))) != NULL;
       start = end + 1)
    {
      WeftText line = weft_text_trim_end (weft_text_between (start, end));
      gint64 n_lost = count_lost (line);

      if (n_lost >= 0)
        self->n_lost = MAX (self->n_lost, 0) + MIN (n_lost, G_MAXINT32);
      if (pipe == ERR || !is_of_trace (self, line))
        take_message (self, n_lost < 0 ? line : weft_text_of (""));
      /* The frames of a stack are indented. */
      else if (!weft_spool_append (self->spool, weft_text_between (start, end + 1), *start != ' ',
                                   error))
        return FALSE;
    }
  g_string_erase (rest, 0, rest->len > MOST_TEXT ? -1 : start - rest->str);
  return TRUE;
}

static gboolean
read_pipe (WeftDeviceLink *self, guint pipe, GError **error)
{
  g_autofree char *block = g_malloc (BLOCK_SIZE);
  gssize n = TEMP_FAILURE_RETRY (read (self->pipes[pipe].fd, block, BLOCK_SIZE));

  if (n <= 0)
    {
      self->pipes[pipe].fd = -1;
      return TRUE;
    }
  self->last_heard = g_get_monotonic_time ();
  return pipe == OUT && self->output == WEFT_OUTPUT_BYTES
             ? weft_spool_append (self->spool, (WeftText){ block, (gsize) n }, FALSE, error)
             : take_lines (self, pipe, (WeftText){ block, (gsize) n }, error);
}

gboolean
weft_device_link_read (WeftDeviceLink *self, GError **error)
{
  struct pollfd polled[N_PIPES];
  gboolean was_running;

  g_return_val_if_fail (self != NULL && !self->has_ended, FALSE);

  for (guint i = 0; i < N_PIPES; i++)
    polled[i] = (struct pollfd){ self->pipes[i].fd, POLLIN };

  /* The pipes may outlive the program, in a server or a shared connection that it started. */
  was_running = is_running (self);
  if (poll (polled, N_PIPES, was_running ? MOMENT_MS : 0) == 0 && !was_running)
    {
      self->has_ended = TRUE;
      for (guint i = 0; i < N_PIPES; i++)
        if (i == ERR || self->spool == NULL || weft_spool_get_size (self->spool) == 0)
          take_message (self, weft_text_trim_end (weft_text_of_string (self->pipes[i].rest)));
    }

  for (guint i = 0; i < N_PIPES; i++)
    if (polled[i].revents != 0 && !read_pipe (self, i, error))
      return FALSE;
  return TRUE;
}

gboolean
weft_device_link_read_all (WeftDeviceLink *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (self != NULL, FALSE);

  while (!self->has_ended)
    if (g_cancellable_set_error_if_cancelled (cancellable, error)
        || !weft_device_link_read (self, error))
      return FALSE;
  return TRUE;
}

gboolean
weft_device_link_finish (WeftDeviceLink *self, GError **error)
{
  g_return_val_if_fail (self != NULL, FALSE);

  g_output_stream_close (g_subprocess_get_stdin_pipe (self->process), NULL, NULL);
  self->last_heard = g_get_monotonic_time ();
  while (!self->has_ended)
    {
      if (!weft_device_link_read (self, error))
        return FALSE;
      if (g_get_monotonic_time () - self->last_heard > LONGEST_SILENCE_S * G_TIME_SPAN_SECOND)
        return weft_record_fail (
            error, _ ("The device has not answered for %d seconds. Check its connection"),
            LONGEST_SILENCE_S);
    }
  return TRUE;
}
