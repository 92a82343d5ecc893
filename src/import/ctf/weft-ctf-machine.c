/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-ctf-machine.h"

#define LONGEST_VARINT 10

static inline const char *
address_of (const WeftCtfMachine *self, guint64 position)
{
  return self->bytes + (gsize) (position / 8 + self->skew);
}

G_NO_INLINE static guint64
reverse_bits (guint64 word, guint bits)
{
  guint64 reversed = 0;

  for (guint i = 0; i < bits; i++, word >>= 1)
    reversed = reversed << 1 | (word & 1);
  return reversed << (64 - bits);
}

/* The field is first moved to the top of a word, and one shift then drops the rest. */
static inline guint64
read_number (const WeftCtfOperation *operation, const char *bytes, guint offset)
{
  guint unused = 64U - operation->bits;
  guint64 word, ninth = (guchar) bytes[sizeof word];

  memcpy (&word, bytes, sizeof word);
  if (operation->is_big_endian)
    word = GUINT64_FROM_BE (word) << offset | ninth >> (8 - offset);
  else
    word = (GUINT64_FROM_LE (word) >> offset | ninth << 1 << (63 - offset)) << unused;
  if (G_UNLIKELY (operation->is_reversed))
    word = reverse_bits (word >> unused, operation->bits);
  return operation->is_signed ? (guint64) ((gint64) word >> unused) : word >> unused;
}

/* LEB128. Gives its size, which is past `room` if it does not end there, or 0 if it is too long. */
static gsize
read_varint (const WeftCtfOperation *operation, const char *bytes, gsize room, guint64 *number)
{
  *number = 0;
  for (gsize size = 1; size <= LONGEST_VARINT; size++)
    {
      guchar byte = (guchar) bytes[size - 1];

      *number |= (guint64) (byte & 0x7f) << (7 * (size - 1));
      if (size <= room && (byte & 0x80) != 0)
        continue;
      if (operation->is_signed && (byte & 0x40) != 0 && size < LONGEST_VARINT)
        *number |= G_MAXUINT64 << (7 * size);
      return size;
    }
  return 0;
}

/* With its terminator. It is past `room` if there is none. */
static inline gsize
measure_string (const char *bytes, gsize room, gsize unit)
{
  gsize length = 0;

  if (G_LIKELY (unit == 1))
    return strnlen (bytes, room) + 1;
  while (length + unit <= room && memcmp (bytes + length, "\0\0\0", unit) != 0)
    length += unit;
  return length + unit;
}

static inline void
take_role (WeftCtfMachine *self, const WeftCtfOperation *operation, guint64 number, guint bits)
{
  if (operation->role == WEFT_CTF_ROLE_TIME)
    number = weft_ctf_extend_clock (self->roles[WEFT_CTF_ROLE_TIME], number, bits);
  self->roles[operation->role] = number;
  self->roles_met |= 1U << operation->role;
}

static inline guint64
get_length (const WeftCtfMachine *self, const WeftCtfOperation *operation)
{
  return operation->source == WEFT_CTF_NO_SLOT ? operation->low
                                               : self->slots[operation->source].number;
}

/* For the fields that are whole bytes. Moves `position` past it. */
static inline WeftCtfOutcome
read_bytes (WeftCtfMachine *self, const WeftCtfOperation *operation, guint64 *position)
{
  WeftCtfValue *value = &self->slots[operation->slot];
  guint64 room, size;

  if (*position > self->limit)
    return WEFT_CTF_PAST_LIMIT;
  room = (self->limit - *position) / 8;
  value->data = address_of (self, *position);
  if (operation->code == WEFT_CTF_READ_BYTES)
    value->number = size = get_length (self, operation);
  else if (operation->code == WEFT_CTF_READ_STRING)
    value->number = size = measure_string (value->data, room, operation->bits / 8);
  else if ((size = read_varint (operation, value->data, room, &value->number)) == 0)
    return WEFT_CTF_INVALID;
  else if (operation->role != WEFT_CTF_ROLE_NONE)
    take_role (self, operation, value->number, (guint) MIN (7 * size, 64));
  *position += size * 8;
  return size <= room ? WEFT_CTF_OK : WEFT_CTF_PAST_LIMIT;
}

static inline guint64
take_number (WeftCtfMachine *self, const WeftCtfOperation *operation, guint64 position)
{
  guint64 number = read_number (operation, address_of (self, position), position % 8);

  if (operation->role != WEFT_CTF_ROLE_NONE)
    take_role (self, operation, number, operation->bits);
  return number;
}

static inline gboolean
begin_next_element (WeftCtfLoop *loop, guint64 position)
{
  /* After an element of no bits, the others would be the same. */
  if (++loop->index >= loop->length || position == loop->start)
    return FALSE;
  loop->start = position;
  return TRUE;
}

/* `visit` is a constant where it is NULL. */
G_ALWAYS_INLINE static inline WeftCtfOutcome
run (WeftCtfMachine *self, const WeftCtfOperation *program, WeftCtfVisitFunc visit, gpointer data)
{
  WeftCtfLoop loops[WEFT_CTF_MAX_DEPTH];
  WeftCtfValue *slots = self->slots;
  guint64 position = self->position;
  WeftCtfOutcome outcome;
  guint n_loops = 0;

  for (const WeftCtfOperation *next = program;;)
    {
      const WeftCtfOperation *operation = next++;

      position = (position + operation->padding) & ~(guint64) operation->padding;
      switch (__builtin_expect (operation->code, WEFT_CTF_READ_NUMBER))
        {
        case WEFT_CTF_READ_NUMBER:
          if (G_UNLIKELY (position + operation->bits > self->limit))
            return WEFT_CTF_PAST_LIMIT;
          slots[operation->slot].number = take_number (self, operation, position);
          position += operation->bits;
          break;

        case WEFT_CTF_READ_VARINT:
        case WEFT_CTF_READ_STRING:
        case WEFT_CTF_READ_BYTES:
          if ((outcome = read_bytes (self, operation, &position)) != WEFT_CTF_OK)
            return outcome;
          break;

        case WEFT_CTF_LOOP:
          if ((slots[operation->slot].number = get_length (self, operation)) > 0)
            {
              loops[n_loops++] = (WeftCtfLoop){ 0, slots[operation->slot].number, position };
              continue;
            }
          next = program + operation->target;
          break;

        case WEFT_CTF_REPEAT:
          g_assert (n_loops > 0);
          if (position > self->limit)
            return WEFT_CTF_PAST_LIMIT;
          if (begin_next_element (&loops[n_loops - 1], position))
            {
              next = program + operation->target;
              continue;
            }
          n_loops--;
          operation = program + operation->target - 1;
          break;

        case WEFT_CTF_CASE:
          if (weft_ctf_range_has (operation->low, operation->high, slots[operation->source].number))
            next = program + operation->target;
          continue;
        case WEFT_CTF_JUMP:
          next = program + operation->target;
          G_GNUC_FALLTHROUGH;
        case WEFT_CTF_ALIGN:
          continue;

        case WEFT_CTF_END:
          self->position = position;
          return position <= self->limit ? WEFT_CTF_OK : WEFT_CTF_PAST_LIMIT;
        default:
          return WEFT_CTF_INVALID;
        }
      if (visit != NULL)
        visit (operation, slots[operation->slot], loops, n_loops, data);
    }
}

WeftCtfOutcome
weft_ctf_machine_run (WeftCtfMachine *self, const WeftCtfOperation *program)
{
  return run (self, program, NULL, NULL);
}

WeftCtfOutcome
weft_ctf_machine_visit (WeftCtfMachine *self, const WeftCtfOperation *program,
                        WeftCtfVisitFunc visit, gpointer data)
{
  return run (self, program, visit, data);
}
