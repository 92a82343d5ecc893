/* SPDX-License-Identifier: MIT */

/* A layout of fields, compiled to a flat list of operations, which weft-ctf-machine.h runs.
 *
 * Each number and string is read into a slot. The programs of a packet, of an event's header and of
 * its body use successive slots, since a length or a selector may be in an earlier one. */

#pragma once

#include "import/ctf/weft-ctf-metadata.h"

#define WEFT_CTF_MAX_OPERATIONS 8192
#define WEFT_CTF_MAX_ALL_OPERATIONS 1000000
#define WEFT_CTF_NO_SLOT G_MAXUINT32

typedef enum
{
  WEFT_CTF_READ_NUMBER,
  WEFT_CTF_READ_VARINT,
  WEFT_CTF_READ_STRING,
  WEFT_CTF_READ_BYTES,
  WEFT_CTF_ALIGN,
  WEFT_CTF_LOOP,   /* goes to `target` if there are no elements */
  WEFT_CTF_REPEAT, /* goes to `target` while there are more */
  WEFT_CTF_CASE,   /* goes to `target` if `source` is from `low` to `high` */
  WEFT_CTF_JUMP,
  WEFT_CTF_FAIL,
  WEFT_CTF_END,
} WeftCtfCode;

typedef struct
{
  guint8 code; /* WeftCtfCode */
  guint8 role; /* WeftCtfRole */
  guint8 bits;
  guint8 is_signed, is_big_endian, is_reversed;
  guint8 scope;    /* WeftCtfScope */
  guint8 is_plain; /* it runs exactly once, so its slot holds this event's value */
  guint32 padding; /* its alignment in bits, less one */
  guint32 slot;
  guint32 source; /* the slot of its length or selector; WEFT_CTF_NO_SLOT if `low` is the length */
  guint32 target;
  guint64 low, high;
  const WeftCtfType *type;

  /* For showing the field. The dialect may change these. */
  const char *name;
  guint8 meaning;  /* WeftCtfMeaning */
  guint8 is_extra; /* it is among the event's fields, but not in its text */
} WeftCtfOperation;

/* The fields that later ones can refer to. It starts zeroed, or as weft_ctf_layout_extend() gives
 * it, and is needed only while compiling. */
typedef struct _WeftCtfLayout WeftCtfLayout;

struct _WeftCtfLayout
{
  WeftCtfMetadata *metadata;
  guint *n_operations; /* of all the trace's programs */
  const WeftCtfLayout *parent;
  guint n_slots;
  const char *clock; /* that a timestamp is mapped to; may be NULL */
  GHashTable *numbers;
};

static inline WeftCtfLayout
weft_ctf_layout_extend (const WeftCtfLayout *parent)
{
  return (WeftCtfLayout){ parent->metadata, parent->n_operations, parent, parent->n_slots };
}

void weft_ctf_layout_clear (WeftCtfLayout *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftCtfLayout, weft_ctf_layout_clear)

/* Compiles the scopes from `first` to `last`, any of which may be NULL. The metadata owns the
 * program, which ends with WEFT_CTF_END. */
WeftCtfOperation *weft_ctf_compile (WeftCtfLayout *layout, const WeftCtfType *const *scopes,
                                    WeftCtfScope first, WeftCtfScope last, GError **error);

/* NULL if no operation has that role. */
const WeftCtfOperation *weft_ctf_program_find_role (const WeftCtfOperation *program,
                                                    WeftCtfRole role);
