/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-ctf-cursor.h"

#define WINDOW_SIZE ((gsize) 32 << 10)
#define LONGEST_HEADER 4096
#define MAGIC_SIZE 4

gboolean
weft_ctf_starts_packet (WeftText head)
{
  return weft_text_has_prefix (head, "\xc1\x1f\xfc\xc1")
         || weft_text_has_prefix (head, "\xc1\xfc\x1f\xc1");
}

void
weft_ctf_cursor_init (WeftCtfCursor *self, WeftByteSource *store, guint n_slots)
{
  *self = (WeftCtfCursor){ store, .machine.slots = g_new0 (WeftCtfValue, n_slots + 1) };
}

void
weft_ctf_cursor_clear (WeftCtfCursor *self)
{
  g_clear_error (&self->error);
  g_clear_pointer (&self->machine.slots, g_free);
  g_clear_pointer (&self->window, g_free);
}

/* Makes the window hold `size` bytes from `offset`, or those that the file has. */
static gboolean
load (WeftCtfCursor *self, const WeftCtfFile *file, guint64 offset, gsize size)
{
  gssize n;

  if (self->error != NULL || offset > file->end)
    return FALSE;
  if (self->window != NULL && offset >= self->window_start
      && MIN (offset + size, file->end) <= self->window_end)
    return TRUE;

  size = MIN (MAX (size, WINDOW_SIZE), file->end - offset);
  if (self->window == NULL || size > self->capacity)
    {
      g_free (self->window);
      self->window = g_malloc0 ((self->capacity = size) + WEFT_CTF_SLACK);
    }
  n = weft_byte_source_read_again (self->store, offset, self->window, size, &self->error);
  self->window_start = offset;
  self->window_end = offset + (guint64) MAX (n, 0);
  return n == (gssize) size;
}

static void
aim_machine (WeftCtfCursor *self)
{
  self->machine.bytes = self->window;
  self->machine.skew = self->packet.start - self->window_start;
  self->machine.limit = MIN (self->packet.content_end, (self->window_end - self->packet.start) * 8);
}

static guint64
get_role (const WeftCtfMachine *machine, WeftCtfRole role, guint64 otherwise)
{
  return weft_ctf_machine_has_met (machine, role) ? machine->roles[role] : otherwise;
}

static gboolean
read_head (WeftCtfCursor *self, const WeftCtfTrace *trace)
{
  WeftCtfMachine *machine = &self->machine;

  if (weft_ctf_machine_run (machine, trace->packet_header) != WEFT_CTF_OK
      || get_role (machine, WEFT_CTF_ROLE_MAGIC, WEFT_CTF_PACKET_MAGIC) != WEFT_CTF_PACKET_MAGIC)
    return FALSE;
  self->packet.class = weft_ctf_trace_find_stream (
      trace, weft_ctf_machine_has_met (machine, WEFT_CTF_ROLE_STREAM_CLASS)
                 ? &machine->roles[WEFT_CTF_ROLE_STREAM_CLASS]
                 : NULL);
  return self->packet.class != NULL
         && weft_ctf_machine_run (machine, self->packet.class->packet_context) == WEFT_CTF_OK;
}

static gboolean
enter_packet (WeftCtfCursor *self, const WeftCtfFile *file, guint64 offset)
{
  WeftCtfMachine *machine = &self->machine;
  guint64 left = (file->end - offset) * 8, size, content;

  if (!load (self, file, offset, LONGEST_HEADER))
    return FALSE;
  self->packet = (WeftCtfPacket){ file, .start = offset,
                                  .content_end = MIN (left, (guint64) LONGEST_HEADER * 8) };
  machine->position = machine->roles_met = 0;
  machine->roles[WEFT_CTF_ROLE_EVENT_CLASS] = 0;
  aim_machine (self);
  if (!read_head (self, file->trace))
    return FALSE;

  size = get_role (machine, WEFT_CTF_ROLE_PACKET_SIZE,
                   (get_role (machine, WEFT_CTF_ROLE_CONTENT_SIZE, left) + 7) / 8 * 8);
  content = get_role (machine, WEFT_CTF_ROLE_CONTENT_SIZE, size);
  if (size == 0 || size % 8 != 0 || content > size || content < machine->position)
    return FALSE;

  self->packet.content_end = MIN (content, left);
  self->packet.is_cut = content > left;
  self->packet.next = offset + MIN (size, left) / 8;
  self->packet.head = *machine;
  aim_machine (self);
  return TRUE;
}

gboolean
weft_ctf_cursor_find_packet (WeftCtfCursor *self, const WeftCtfFile *file, guint64 offset)
{
  guint64 clock = self->machine.roles[WEFT_CTF_ROLE_TIME];

  while (offset < file->end && !enter_packet (self, file, offset))
    {
      self->machine.roles[WEFT_CTF_ROLE_TIME] = clock;
      if (weft_ctf_program_find_role (file->trace->packet_header, WEFT_CTF_ROLE_MAGIC) == NULL)
        return FALSE;
      do
        if (++offset + MAGIC_SIZE > file->end || !load (self, file, offset, MAGIC_SIZE))
          return FALSE;
      while (!weft_ctf_starts_packet (
          (WeftText){ self->window + (offset - self->window_start), MAGIC_SIZE }));
    }
  return offset < file->end;
}

static inline WeftCtfOutcome
run_event (WeftCtfCursor *self)
{
  WeftCtfOutcome outcome = weft_ctf_machine_run (&self->machine, self->packet.class->event_header);

  self->event = NULL;
  if (outcome != WEFT_CTF_OK)
    return outcome;
  self->body_start = self->machine.position;
  self->event = weft_ctf_stream_class_find_event (self->packet.class,
                                                  self->machine.roles[WEFT_CTF_ROLE_EVENT_CLASS]);
  return self->event != NULL ? weft_ctf_machine_run (&self->machine, self->event->program)
                             : WEFT_CTF_OK;
}

WeftCtfStep
weft_ctf_cursor_read_event (WeftCtfCursor *self)
{
  WeftCtfMachine *machine = &self->machine;
  guint64 clock = machine->roles[WEFT_CTF_ROLE_TIME];
  WeftCtfOutcome outcome;

  if ((self->event_start = machine->position) >= self->packet.content_end)
    return WEFT_CTF_AT_END;

  /* An event has no length, so one that leaves the window is read again in a wider one. */
  for (gsize size = WINDOW_SIZE; G_UNLIKELY ((outcome = run_event (self)) == WEFT_CTF_PAST_LIMIT)
                                 && machine->limit < self->packet.content_end;
       size *= 2)
    {
      if (size > (gsize) WEFT_CTF_MAX_EVENT_MIB << 20)
        return WEFT_CTF_AT_HUGE_EVENT;
      if (!load (self, self->packet.file, self->packet.start + self->event_start / 8, size))
        return WEFT_CTF_AT_DAMAGE;
      aim_machine (self);
      machine->position = self->event_start;
      machine->roles[WEFT_CTF_ROLE_TIME] = clock;
    }

  if (outcome == WEFT_CTF_OK && self->event == NULL)
    return WEFT_CTF_AT_UNKNOWN_EVENT;
  if (outcome == WEFT_CTF_OK && machine->position > self->event_start)
    return WEFT_CTF_AT_EVENT;
  /* Where a packet's size is given in whole bytes, a few bits are left over. */
  return outcome == WEFT_CTF_PAST_LIMIT
                 && (self->packet.is_cut || self->packet.content_end - self->event_start < 8)
             ? WEFT_CTF_AT_END
             : WEFT_CTF_AT_DAMAGE;
}

void
weft_ctf_cursor_seek (WeftCtfCursor *self, guint64 place)
{
  self->machine.position = place - self->packet.start * 8;
  if (load (self, self->packet.file, place / 8, 1))
    aim_machine (self);
  else
    self->machine.position = self->packet.content_end;
}

void
weft_ctf_cursor_visit (const WeftCtfCursor *self, WeftCtfVisitFunc visit, gpointer data)
{
  WeftCtfMachine machine = self->machine;

  machine.position = self->body_start;
  weft_ctf_machine_visit (&machine, self->event->program, visit, data);
}
