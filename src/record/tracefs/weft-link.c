/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-link.h"

#include "record/weft-host.h"

#include <errno.h>
#include <gio/gunixinputstream.h>
#include <poll.h>
#include <unistd.h>

#define INBOX_SIZE WEFT_LARGEST_PAGE
#define LARGEST_TEXT ((gsize) 128 << 20)
#define LONGEST_COMPLAINT 1000
#define EXIT_TIMEOUT (2 * G_TIME_SPAN_SECOND)

struct _WeftLink
{
  GSubprocess *process;
  struct pollfd fds[2]; /* its output and its errors; each is -1 after its end */
  GString *complaint;

  char *inbox;
  WeftText unread;
  gsize page_size;

  GString *line; /* of the reply under way, with a NUL after its word */
  GString *text;
  gboolean is_in_text;
  guint64 pages_left; /* in bytes */
};

static int
get_fd (GInputStream *stream)
{
  return g_unix_input_stream_get_fd (G_UNIX_INPUT_STREAM (stream));
}

WeftLink *
weft_link_new (const char *const *argv, const char *script, GError **error)
{
  GSubprocess *process =
      weft_host_spawn (argv,
                       G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE
                           | G_SUBPROCESS_FLAGS_STDERR_PIPE,
                       error);
  WeftLink *self;

  if (process == NULL)
    return NULL;

  self = g_new (WeftLink, 1);
  *self = (WeftLink){ process,
                      { { get_fd (g_subprocess_get_stdout_pipe (process)), POLLIN },
                        { get_fd (g_subprocess_get_stderr_pipe (process)), POLLIN } },
                      g_string_new (NULL),
                      g_malloc (INBOX_SIZE),
                      .line = g_string_new (NULL),
                      g_string_new (NULL) };
  self->unread.data = self->inbox;
  if (script != NULL)
    weft_link_send (self, "%s", script);
  return self;
}

static gboolean
await_exit (WeftLink *self)
{
  gint64 end = g_get_monotonic_time () + EXIT_TIMEOUT;

  while (g_subprocess_get_identifier (self->process) != NULL)
    {
      if (g_get_monotonic_time () > end)
        return FALSE;
      g_usleep (G_TIME_SPAN_MILLISECOND);
    }
  return TRUE;
}

void
weft_link_free (WeftLink *self)
{
  g_output_stream_close (g_subprocess_get_stdin_pipe (self->process), NULL, NULL);
  g_input_stream_close (g_subprocess_get_stdout_pipe (self->process), NULL, NULL);
  /* It may be asking for a password, or waiting for a machine that is gone. */
  if (!await_exit (self))
    g_subprocess_send_signal (self->process, SIGTERM);
  g_object_unref (self->process);
  g_string_free (self->complaint, TRUE);
  g_string_free (self->line, TRUE);
  g_string_free (self->text, TRUE);
  g_free (self->inbox);
  g_free (self);
}

void
weft_link_send (WeftLink *self, const char *format, ...)
{
  g_autoptr (GString) line = g_string_new (NULL);
  va_list arguments;

  va_start (arguments, format);
  g_string_vprintf (line, format, arguments);
  va_end (arguments);
  g_string_append_c (line, '\n');
  g_output_stream_write_all (g_subprocess_get_stdin_pipe (self->process), line->str, line->len,
                             NULL, NULL, NULL);
}

void
weft_link_set_page_size (WeftLink *self, gsize size)
{
  g_return_if_fail (size <= INBOX_SIZE);

  self->page_size = size;
}

static void
read_complaint (WeftLink *self)
{
  char bytes[LONGEST_COMPLAINT];
  gssize size = read (self->fds[1].fd, bytes, sizeof bytes);

  if (size <= 0)
    self->fds[1].fd = -1;
  g_string_append_len (self->complaint, bytes, MAX (size, 0));
  if (self->complaint->len > LONGEST_COMPLAINT)
    g_string_erase (self->complaint, 0, (gssize) (self->complaint->len - LONGEST_COMPLAINT));
}

/* FALSE if nothing came in time. A line that fills the inbox ends the link. */
static gboolean
fill_inbox (WeftLink *self, int timeout_ms)
{
  gssize size;

  if (poll (self->fds, G_N_ELEMENTS (self->fds), timeout_ms) <= 0)
    return FALSE;
  if (self->fds[1].revents != 0)
    read_complaint (self);
  if (self->fds[0].revents == 0)
    return FALSE;

  self->unread.data = memmove (self->inbox, self->unread.data, self->unread.length);
  size =
      read (self->fds[0].fd, self->inbox + self->unread.length, INBOX_SIZE - self->unread.length);
  if (size == 0 || (size < 0 && errno != EINTR))
    self->fds[0].fd = -1;
  self->unread.length += (gsize) MAX (size, 0);
  return TRUE;
}

static WeftReply
make_reply (const WeftLink *self, WeftText content)
{
  gsize length = strlen (self->line->str);

  return (WeftReply){ self->line->str, self->line->str + MIN (length + 1, self->line->len),
                      content };
}

static WeftReply
take_pages (WeftLink *self)
{
  WeftText pages = { self->unread.data, MIN (self->unread.length, self->pages_left)
                                            / self->page_size * self->page_size };

  self->unread = weft_text_after (self->unread, pages.length);
  self->pages_left -= pages.length;
  return pages.length > 0 ? make_reply (self, pages) : (WeftReply){ 0 };
}

/* FALSE if more of the reply has to come. */
static gboolean
begin_reply (WeftLink *self, WeftText line)
{
  char *space;

  g_string_append_len (g_string_truncate (self->line, 0), line.data, (gssize) line.length);
  if (weft_text_has_prefix (line, "pages "))
    {
      self->pages_left = g_ascii_strtoull (strrchr (self->line->str, ' '), NULL, 10);
      /* The stream is out of step, and nothing that follows could be trusted. */
      if (self->page_size == 0 || self->pages_left % self->page_size != 0)
        {
          self->fds[0].fd = -1;
          self->unread.length = self->pages_left = 0;
          return FALSE;
        }
    }
  if ((space = strchr (self->line->str, ' ')) != NULL)
    *space = '\0';
  self->is_in_text = weft_text_has_prefix (line, "text ");
  g_string_truncate (self->text, 0);
  return *self->line->str != '\0' && !self->is_in_text && self->pages_left == 0;
}

static WeftReply
parse (WeftLink *self)
{
  while (self->pages_left == 0 && memchr (self->unread.data, '\n', self->unread.length) != NULL)
    {
      WeftText line;

      if (self->is_in_text && *self->unread.data != ' ')
        {
          self->is_in_text = FALSE;
          return make_reply (self, weft_text_of_string (self->text));
        }

      line =
          (WeftText){ self->unread.data, (gsize) ((const char *) rawmemchr (self->unread.data, '\n')
                                                  - self->unread.data) };
      self->unread = weft_text_after (self->unread, line.length + 1);
      if (!self->is_in_text && begin_reply (self, line))
        return make_reply (self, (WeftText){ 0 });
      if (*line.data == ' ' && self->is_in_text && self->text->len < LARGEST_TEXT)
        g_string_append_len (self->text, line.data + 1, (gssize) line.length);
    }
  return self->pages_left > 0 ? take_pages (self) : (WeftReply){ 0 };
}

WeftReply
weft_link_take_reply (WeftLink *self, int timeout_ms)
{
  WeftReply reply = parse (self);

  /* Only one read, so that a text without an end cannot hold the caller. */
  if (reply.word == NULL && self->fds[0].fd >= 0 && fill_inbox (self, timeout_ms))
    reply = parse (self);
  return reply.word == NULL && self->fds[0].fd < 0 ? (WeftReply){ "", "" } : reply;
}

int
weft_link_get_status (WeftLink *self)
{
  return await_exit (self) && g_subprocess_get_if_exited (self->process)
             ? g_subprocess_get_exit_status (self->process)
             : -1;
}

char *
weft_link_dup_complaint (WeftLink *self)
{
  await_exit (self);
  for (guint i = 0; i < LONGEST_COMPLAINT && self->fds[1].fd >= 0 && poll (&self->fds[1], 1, 0) > 0;
       i++)
    read_complaint (self);
  return g_strstrip (weft_text_dup_utf8 (weft_text_of_string (self->complaint)));
}
