/* SPDX-License-Identifier: MIT */

/* Runs a program over the bits of a packet. A machine borrows its bytes and slots, and is for one
 * thread at a time. */

#pragma once

#include "import/ctf/weft-ctf-program.h"

/* A number is read as whole words, so this many bytes past the limit must be readable. */
#define WEFT_CTF_SLACK 16

typedef struct
{
  guint64 number;   /* with its sign extended; or the length of a string in bytes, or of an array */
  const char *data; /* of a string */
} WeftCtfValue;

typedef struct
{
  /* Positions are in bits from the start of the packet, since fields are aligned from there. */
  guint64 position;
  guint64 limit;
  const char *bytes;
  guint64 skew; /* added to a byte's position, it gives its index in `bytes` */

  WeftCtfValue *slots;
  guint64 roles[WEFT_CTF_N_ROLES]; /* that of the time is the whole clock */
  guint roles_met;                 /* a bit for each */
} WeftCtfMachine;

typedef enum
{
  WEFT_CTF_OK,
  WEFT_CTF_PAST_LIMIT,
  WEFT_CTF_INVALID,
} WeftCtfOutcome;

/* An array that is being read. */
typedef struct
{
  guint64 index, length;
  guint64 start; /* of the present element */
} WeftCtfLoop;

/* Gets each number and string with the arrays around it, and each array after its elements. */
typedef void (*WeftCtfVisitFunc) (const WeftCtfOperation *operation, WeftCtfValue value,
                                  const WeftCtfLoop *loops, guint n_loops, gpointer data);

WeftCtfOutcome weft_ctf_machine_run (WeftCtfMachine *self, const WeftCtfOperation *program);
WeftCtfOutcome weft_ctf_machine_visit (WeftCtfMachine *self, const WeftCtfOperation *program,
                                       WeftCtfVisitFunc visit, gpointer data);

static inline gboolean
weft_ctf_machine_has_met (const WeftCtfMachine *self, WeftCtfRole role)
{
  return (self->roles_met >> role & 1) != 0;
}

/* A string of bytes ends at its first NUL. */
static inline WeftText
weft_ctf_value_get_text (WeftCtfValue value)
{
  return (WeftText){ value.data, strnlen (value.data, value.number) };
}

/* What a clock of `bits` shows, if it is no earlier than `before`. */
static inline guint64
weft_ctf_extend_clock (guint64 before, guint64 value, guint bits)
{
  return before + ((value - before) & G_MAXUINT64 >> (64 - bits));
}
