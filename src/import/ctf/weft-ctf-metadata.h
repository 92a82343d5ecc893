/* SPDX-License-Identifier: MIT */

/* What a trace's `metadata` file declares, in the same terms for CTF 1.8 and CTF 2. It owns all its
 * types and texts, and never changes once it is parsed. */

#pragma once

#include "base/weft-text.h"

#define WEFT_CTF_MAX_METADATA_MIB 64
#define WEFT_CTF_MAX_DEPTH 32
#define WEFT_CTF_MAX_TYPES 1000000
#define WEFT_CTF_MAX_ALIGNMENT 65536
#define WEFT_CTF_PACKET_MAGIC 0xc1fc1fc1

/* The parts of a packet and of an event, in the order of the stream. */
typedef enum
{
  WEFT_CTF_PACKET_HEADER,
  WEFT_CTF_PACKET_CONTEXT,
  WEFT_CTF_EVENT_HEADER,
  WEFT_CTF_COMMON_CONTEXT,
  WEFT_CTF_EVENT_CONTEXT,
  WEFT_CTF_PAYLOAD,
  WEFT_CTF_N_SCOPES,
} WeftCtfScope;

/* What an integer in a header means to the reader. */
typedef enum
{
  WEFT_CTF_ROLE_NONE,
  WEFT_CTF_ROLE_MAGIC,
  WEFT_CTF_ROLE_STREAM_CLASS,
  WEFT_CTF_ROLE_STREAM,
  WEFT_CTF_ROLE_TIME,
  WEFT_CTF_ROLE_END_TIME,
  WEFT_CTF_ROLE_CONTENT_SIZE,
  WEFT_CTF_ROLE_PACKET_SIZE,
  WEFT_CTF_ROLE_DISCARDED,
  WEFT_CTF_ROLE_SEQUENCE,
  WEFT_CTF_ROLE_CPU,
  WEFT_CTF_ROLE_EVENT_CLASS,
  WEFT_CTF_N_ROLES,
} WeftCtfRole;

typedef enum
{
  WEFT_CTF_INTEGER,
  WEFT_CTF_REAL,
  WEFT_CTF_VARINT,
  WEFT_CTF_STRING, /* ends with a NUL */
  WEFT_CTF_SIZED_STRING,
  WEFT_CTF_BLOB,
  WEFT_CTF_STRUCT,
  WEFT_CTF_ARRAY,
  WEFT_CTF_VARIANT,
  WEFT_CTF_OPTIONAL, /* a variant that may have no option for its selector */
} WeftCtfKind;

typedef enum
{
  WEFT_CTF_TRACE_ORDER,
  WEFT_CTF_LITTLE_ENDIAN,
  WEFT_CTF_BIG_ENDIAN,
} WeftCtfByteOrder;

/* Values of an enumeration, or those that select an option. Both ends count. */
typedef struct
{
  guint64 low, high;
  const char *label;
  guint option;
} WeftCtfRange;

/* It holds for signed values too. */
static inline gboolean
weft_ctf_range_has (guint64 low, guint64 high, guint64 value)
{
  return value - low <= high - low;
}

/* The earlier field that holds a length or a selector. */
typedef struct
{
  const char *path; /* names joined by dots; NULL if there is no such field */
  gboolean is_absolute;
  WeftCtfScope scope; /* if it is absolute */
  guint n_parents;    /* if it is not: how many structures to leave first */
} WeftCtfLocation;

typedef struct _WeftCtfType WeftCtfType;

typedef struct
{
  const char *name;
  const WeftCtfType *type;
} WeftCtfMember;

struct _WeftCtfType
{
  WeftCtfKind kind;
  guint alignment; /* in bits */
  guint bits;      /* of a number, or of a string's code unit */
  WeftCtfByteOrder byte_order;
  WeftCtfRole role;
  gboolean is_signed, is_hexadecimal, is_character;
  gboolean is_reversed; /* its bits are not in the order of its bytes */
  const char *clock;
  GArray *members; /* of WeftCtfMember; a variant's options. May be NULL */
  GArray *ranges;  /* of WeftCtfRange. May be NULL, and then options are selected by label */
  const WeftCtfType *element;
  guint64 length;
  WeftCtfLocation location;
};

typedef struct
{
  const char *name;
  const char *uuid; /* may be NULL */
  guint64 frequency;
  gint64 offset_seconds;
  gint64 offset_cycles;
} WeftCtfClock;

/* A class of streams or of events. */
typedef struct
{
  guint64 id;
  guint64 stream_id;
  gboolean has_stream_id;
  const char *name; /* of the event, or of the stream's clock. May be NULL */
  const WeftCtfType *scopes[WEFT_CTF_N_SCOPES];
} WeftCtfDeclaration;

typedef struct
{
  const char *key, *value;
} WeftCtfSetting;

typedef struct
{
  guint version;
  gboolean is_big_endian;
  const char *uuid; /* may be NULL */
  const WeftCtfType *packet_header;
  GArray *environment; /* of WeftCtfSetting */
  GArray *clocks;      /* of WeftCtfClock */
  GArray *streams;     /* of WeftCtfDeclaration */
  GArray *events;      /* likewise */
  GError *damage;      /* why the rest of the file was not read; may be NULL */

  GStringChunk *texts;
  GPtrArray *types;
  GPtrArray *arrays;
} WeftCtfMetadata;

gboolean weft_ctf_metadata_recognize (WeftText head);
/* Keeps what was declared before any damage. Fails only past a limit. */
WeftCtfMetadata *weft_ctf_metadata_parse (WeftText file, GError **error);
void weft_ctf_metadata_free (WeftCtfMetadata *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftCtfMetadata, weft_ctf_metadata_free)

/* The value in `env`, or "". */
const char *weft_ctf_metadata_get_setting (const WeftCtfMetadata *self, const char *key);

/* FALSE if the time is below zero or past WEFT_TIME_MAX. */
gboolean weft_ctf_clock_convert (const WeftCtfClock *self, guint64 cycles, gint64 *time);

/* The rest is for the two parsers. */

gboolean weft_ctf_parse_tsdl (WeftCtfMetadata *self, WeftText text, GError **error);
gboolean weft_ctf_parse_json (WeftCtfMetadata *self, WeftText text, GError **error);

/* Checks the type, completes its alignment, and gives the metadata's copy of it. */
const WeftCtfType *weft_ctf_metadata_add_type (WeftCtfMetadata *self, WeftCtfType type,
                                               GError **error);
GArray *weft_ctf_metadata_add_array (WeftCtfMetadata *self, guint element_size);
/* A copy that is valid UTF-8. */
const char *weft_ctf_metadata_keep (WeftCtfMetadata *self, WeftText text);
gboolean weft_ctf_check_depth (guint depth, GError **error);
