/* SPDX-License-Identifier: MIT */

#include "import/text/weft-systrace-page.h"

#define READ_SIZE ((gsize) 256 << 10)
/* The viewer's code has longer lines, but nothing in them matters. */
#define LONGEST_LINE ((gsize) 1 << 20)
#define PROCESS_NAME_COLUMN 8

typedef enum
{
  IN_VIEWER,
  IN_LEGACY_STRING,
  IN_NEW_BLOCK, /* not yet known to be text, JSON or a dump */
  IN_TEXT,
  IN_OTHER_BLOCK,
  IN_REPORTED_BLOCK,
  IN_PROCESSES,
  IN_THREADS,
} Place;

typedef struct
{
  WeftByteSource *page; /* outlives this, as the parent of its store */
  guint64 offset;
  Place place;
  GString *unread; /* the start of a line */
  GString *made;
  WeftText rest; /* of `made` */
} Extractor;

gboolean
weft_systrace_page_recognize (WeftText head)
{
  weft_text_take (&head, "\xef\xbb\xbf");
  head = weft_text_trim (head);
  return head.length > strlen ("<!doctype html")
         && (g_ascii_strncasecmp (head.data, "<!doctype html", strlen ("<!doctype html")) == 0
             || g_ascii_strncasecmp (head.data, "<html", strlen ("<html")) == 0);
}

static WeftText
take_column (WeftText *line)
{
  *line = weft_text_trim (*line);
  return weft_text_split (line, ' ');
}

/* "USER PID PPID VSZ RSS WCHAN PC S NAME COMM", and then "USER PID TID CMD". */
static void
note_task (Extractor *self, WeftText line)
{
  WeftText user = take_column (&line), pid = take_column (&line), third = take_column (&line);

  if (weft_text_is (user, "USER"))
    {
      self->place = weft_text_is (third, "TID") ? IN_THREADS : IN_PROCESSES;
      return;
    }
  if (weft_text_to_number (pid) <= 0)
    return;

  if (self->place == IN_PROCESSES)
    {
      for (guint column = 3; column < PROCESS_NAME_COLUMN; column++)
        take_column (&line);
      line = take_column (&line);
      third = pid;
    }
  line = weft_text_trim (line);
  g_string_append_printf (self->made, "%s%.*s %.*s %.*s",
                          self->place == IN_PROCESSES ? WEFT_PROCESS_NOTE : WEFT_THREAD_NOTE,
                          (int) third.length, third.data, (int) pid.length, pid.data,
                          (int) line.length, line.data);
}

static gboolean
has_slices (WeftText json)
{
  for (const char *key; (key = weft_text_find (json, "\"cat\":")) != NULL;)
    {
      json = weft_text_trim (weft_text_between (key + strlen ("\"cat\":"), weft_text_end (json)));
      if (!weft_text_has_prefix (json, "\"python\"")
          && !weft_text_has_prefix (json, "\"process_argv\"")
          && !weft_text_has_prefix (json, "\"__metadata\""))
        return TRUE;
    }
  return FALSE;
}

static void
read_block_line (Extractor *self, WeftText line)
{
  const char *end = weft_text_find (line, "</script>");
  WeftText content = end != NULL ? weft_text_between (line.data, end) : line;
  WeftText trimmed = weft_text_trim (content);

  if (self->place == IN_NEW_BLOCK && trimmed.length > 0)
    {
      gboolean is_json = trimmed.data[0] == '{' || trimmed.data[0] == '[';

      self->place = weft_text_is (trimmed, "PROCESS DUMP") ? IN_PROCESSES
                    : is_json                              ? IN_OTHER_BLOCK
                                                           : IN_TEXT;
    }
  /* Every page has a block of JSON, but most hold only the recorder's own clock marks. */
  if (self->place == IN_OTHER_BLOCK && has_slices (content))
    {
      g_string_append (self->made, WEFT_JSON_NOTE);
      self->place = IN_REPORTED_BLOCK;
    }
  if (self->place == IN_TEXT)
    g_string_append_len (self->made, content.data, (gssize) content.length);
  else if (self->place >= IN_PROCESSES)
    note_task (self, content);
  if (end != NULL)
    self->place = IN_VIEWER;
}

static void
read_line (Extractor *self, WeftText line)
{
  WeftText trimmed = weft_text_trim (line);

  if (self->place == IN_LEGACY_STRING)
    {
      if (weft_text_has_suffix (trimmed, "\";") || weft_text_has_prefix (trimmed, "</"))
        {
          self->place = IN_VIEWER;
          line = weft_text_between (line.data, weft_text_end (trimmed));
          line.length -= weft_text_has_suffix (line, "\";") ? strlen ("\";") : 0;
          line.length -= weft_text_has_suffix (line, "\\n") ? strlen ("\\n") : 0;
        }
      if (!weft_text_has_prefix (trimmed, "</"))
        g_string_append_len (self->made, line.data, (gssize) line.length);
    }
  else if (self->place != IN_VIEWER)
    read_block_line (self, line);
  else if (weft_text_has_suffix (trimmed, "linuxPerfData = \"\\"))
    self->place = IN_LEGACY_STRING;
  else if (weft_text_take (&trimmed, "<script class=\"trace-data\""))
    {
      weft_text_split (&trimmed, '>');
      self->place = IN_NEW_BLOCK;
      read_block_line (self, trimmed);
    }
  g_string_append_c (self->made, '\n');
}

static gssize
fill (gpointer data, char *buffer, gsize size, GError **error)
{
  Extractor *self = data;

  for (gssize n = 1; self->rest.length == 0 && n > 0;)
    {
      gsize kept = self->unread->len;
      WeftText text;

      n = weft_byte_source_read (self->page, self->offset,
                                 g_string_set_size (self->unread, kept + READ_SIZE)->str + kept,
                                 READ_SIZE, error);
      if (n < 0)
        return -1;
      self->offset += (guint64) n;
      g_string_truncate (self->unread, kept + (gsize) n);

      g_string_truncate (self->made, 0);
      text = (WeftText){ self->unread->str, self->unread->len };
      while (text.length > 0
             && (n == 0 || text.length > LONGEST_LINE || weft_text_find (text, "\n") != NULL))
        read_line (self, weft_text_split (&text, '\n'));
      g_string_erase (self->unread, 0, (gssize) (self->unread->len - text.length));
      self->rest = (WeftText){ self->made->str, self->made->len };
    }
  return (gssize) weft_text_copy_out (&self->rest, buffer, size);
}

static void
extractor_free (gpointer data)
{
  g_string_free (((Extractor *) data)->unread, TRUE);
  g_string_free (((Extractor *) data)->made, TRUE);
  g_free (data);
}

WeftByteSource *
weft_systrace_page_open (WeftByteSource *page, GError **error)
{
  Extractor self;

  g_return_val_if_fail (page != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  self = (Extractor){ page, .unread = g_string_new (NULL), .made = g_string_new (NULL) };
  return weft_byte_source_derive (page, fill, g_memdup2 (&self, sizeof self), extractor_free,
                                  error);
}
