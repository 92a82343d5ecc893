/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-ctf-stream.h"

#include <glib/gi18n.h>

void
weft_ctf_stream_init (WeftCtfStream *self, const WeftCtfSession *session, guint index)
{
  *self = (WeftCtfStream){ .files = session->streams->pdata[index] };
  weft_ctf_cursor_init (&self->cursor, session->store, session->n_slots);
}

void
weft_ctf_stream_clear (WeftCtfStream *self)
{
  weft_ctf_cursor_clear (&self->cursor);
}

guint
weft_ctf_stream_get_cpu (const WeftCtfStream *self)
{
  guint64 cpu = self->packet.head.roles[WEFT_CTF_ROLE_CPU];

  return weft_ctf_machine_has_met (&self->packet.head, WEFT_CTF_ROLE_CPU) && cpu < WEFT_MAX_CPUS
             ? (guint) cpu
             : WEFT_NO_CPU;
}

static void
report (const WeftCtfStream *self, GArray *problems, WeftProblemKind kind, guint64 n_events,
        const char *detail)
{
  WeftProblem problem = { kind, self->time > 0 ? WEFT_WHERE_TIME : WEFT_WHERE_NOWHERE, self->time,
                          .events = n_events, .detail = detail };

  if (problems != NULL)
    g_array_append_val (problems, problem);
}

/* `n_events` is 0 if they were not counted. */
static void
lose (WeftCtfStream *self, gint64 since, guint64 n_events)
{
  self->lost_since = self->lost > 0 ? MIN (self->lost_since, since) : since;
  self->lost = weft_add_lost (self->lost, n_events);
}

static void
skip (WeftCtfStream *self, GArray *problems, WeftProblemKind kind, const char *detail)
{
  report (self, problems, kind, 0, detail);
  lose (self, self->time, 0);
}

/* How far a counter of the packets' contexts has gone since the last packet. It may wrap. */
static guint64
get_growth (const WeftCtfStream *self, WeftCtfRole role, guint bits)
{
  guint64 before = self->packet.class != NULL ? self->packet.head.roles[role] : 0;

  return bits > 0
             ? weft_ctf_extend_clock (before, self->cursor.packet.head.roles[role], bits) - before
             : 0;
}

/* Successive snapshots of a session hold the same packets. */
static gboolean
is_repeated (const WeftCtfStream *self)
{
  const WeftCtfPacket *packet = &self->cursor.packet, *last = &self->packet;

  return last->class != NULL && packet->file->trace != last->file->trace
         && weft_ctf_machine_has_met (&packet->head, WEFT_CTF_ROLE_TIME)
         && packet->head.roles[WEFT_CTF_ROLE_TIME] <= last->head.roles[WEFT_CTF_ROLE_TIME];
}

static void
begin_packet (WeftCtfStream *self, GArray *problems)
{
  const WeftCtfStreamClass *class = self->cursor.packet.class;
  guint64 step = get_growth (self, WEFT_CTF_ROLE_SEQUENCE, class->sequence_bits);
  gboolean is_first = self->packet.class == NULL;

  self->n_discarded = get_growth (self, WEFT_CTF_ROLE_DISCARDED, class->discarded_bits);
  if (is_first && step > 0)
    {
      /* The count is of the time before the file. */
      self->n_discarded = 0;
      skip (self, problems, WEFT_PROBLEM_OVERWRITTEN, NULL);
    }
  else if (step > 1 && self->lost == 0)
    skip (self, problems, WEFT_PROBLEM_LOST_EVENTS, _ ("whole packets are missing"));
  if (is_first)
    weft_ctf_clock_convert (&class->clock, self->cursor.packet.head.roles[WEFT_CTF_ROLE_TIME],
                            &self->packet_end);
  self->packet = self->cursor.packet;
  self->is_in_packet = TRUE;
}

static gboolean
enter_next_packet (WeftCtfStream *self, GArray *problems)
{
  for (; self->file < self->files->len; self->file++)
    {
      const WeftCtfFile *file = self->files->pdata[self->file];
      guint64 offset = self->packet.file == file ? self->packet.next : file->start;

      for (; weft_ctf_cursor_find_packet (&self->cursor, file, offset);
           offset = self->cursor.packet.next)
        {
          self->n_bytes_read += self->cursor.packet.next - offset;
          if (self->cursor.packet.start > offset)
            skip (self, problems, WEFT_PROBLEM_BAD_PAGE, file->name);
          if (!is_repeated (self))
            {
              begin_packet (self, problems);
              return TRUE;
            }
        }
      if (self->cursor.error != NULL)
        return FALSE;
      if (offset < file->end)
        skip (self, problems,
              file->end - offset < self->packet.head.position / 8 ? WEFT_PROBLEM_TRUNCATED
                                                                  : WEFT_PROBLEM_BAD_PAGE,
              file->name);
    }
  return FALSE;
}

/* A packet counts the events discarded up to its end, but not when that was. */
static void
leave_packet (WeftCtfStream *self, WeftCtfStep step, GArray *problems)
{
  const WeftCtfPacket *packet = &self->packet;
  guint bits = packet->class->end_time_bits;
  gint64 end;

  if (step == WEFT_CTF_AT_UNKNOWN_EVENT)
    skip (self, problems, WEFT_PROBLEM_UNREADABLE_EVENT,
          _ ("an event’s id is not in the metadata, so the rest of its packet is lost"));
  else if (step == WEFT_CTF_AT_DAMAGE)
    skip (self, problems, WEFT_PROBLEM_UNREADABLE_EVENT,
          _ ("an event does not fit its metadata, so the rest of its packet is lost"));
  else if (step == WEFT_CTF_AT_HUGE_EVENT)
    skip (self, problems, WEFT_PROBLEM_LIMIT, _ ("an event of more than 16 MiB"));
  if (packet->is_cut)
    skip (self, problems, WEFT_PROBLEM_TRUNCATED, packet->file->name);
  /* Either only its padding is cut, or its size is wrong and more packets follow. */
  else if (packet->head.roles[WEFT_CTF_ROLE_PACKET_SIZE] / 8 > packet->next - packet->start
           && weft_ctf_machine_has_met (&packet->head, WEFT_CTF_ROLE_PACKET_SIZE))
    self->packet.next = packet->start + (packet->content_end + 7) / 8;

  if (self->n_discarded > 0)
    {
      report (self, problems, WEFT_PROBLEM_LOST_EVENTS, MIN (self->n_discarded, G_MAXUINT32),
              packet->file->name);
      lose (self, MIN (self->packet_end, self->time), self->n_discarded);
    }
  self->packet_end =
      bits > 0
              && weft_ctf_clock_convert (
                  &packet->class->clock,
                  weft_ctf_extend_clock (packet->head.roles[WEFT_CTF_ROLE_TIME],
                                         packet->head.roles[WEFT_CTF_ROLE_END_TIME], bits),
                  &end)
          ? end
          : self->time;
  self->is_in_packet = FALSE;
}

gboolean
weft_ctf_stream_advance (WeftCtfStream *self, GArray *problems)
{
  while (G_LIKELY (self->is_in_packet) || enter_next_packet (self, problems))
    {
      WeftCtfStep step = weft_ctf_cursor_read_event (&self->cursor);
      gint64 time;

      if (G_UNLIKELY (step != WEFT_CTF_AT_EVENT))
        leave_packet (self, step, problems);
      else if (weft_ctf_clock_convert (&self->packet.class->clock,
                                       self->cursor.machine.roles[WEFT_CTF_ROLE_TIME], &time))
        {
          self->time = time;
          return TRUE;
        }
      else
        {
          report (self, problems, WEFT_PROBLEM_OUT_OF_RANGE, 0, NULL);
          leave_packet (self, WEFT_CTF_AT_END, problems);
          lose (self, self->time, 0);
        }
    }
  return FALSE;
}
