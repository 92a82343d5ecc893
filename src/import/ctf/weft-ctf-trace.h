/* SPDX-License-Identifier: MIT */

/* One CTF trace: its metadata, compiled to classes of streams and events. It never changes once it
 * is made, so any thread may read it. */

#pragma once

#include "import/ctf/weft-ctf-dialect.h"

/* Fields that tell of the event's writer, or of the machine, and that no record has a place for. */
typedef enum
{
  WEFT_CTF_WRITER_TID,
  WEFT_CTF_WRITER_PID,
  WEFT_CTF_WRITER_NAME,
  WEFT_CTF_WRITER_FLAGS,
  WEFT_CTF_WRITER_CPU,
  WEFT_CTF_WRITER_ADDRESS,
  WEFT_CTF_VIRTUAL_TID, /* in the writer's own pid namespace */
  WEFT_CTF_VIRTUAL_PID,
  WEFT_CTF_LISTED_TID,
  WEFT_CTF_LISTED_PID,
  WEFT_CTF_LISTED_DEVICE,
  WEFT_CTF_LISTED_NAME,
  WEFT_CTF_N_FACTS,
} WeftCtfFact;

typedef struct
{
  const WeftCtfOperation *program;
  WeftNamedType *type;
  WeftRecordKind kind;
  /* For each of weft_record_kind_get_fields(), and for each fact. Any may be NULL. */
  const WeftCtfOperation *fields[WEFT_MAX_RECORD_FIELDS];
  const WeftCtfOperation *facts[WEFT_CTF_N_FACTS];
  const char *missing; /* the fields that its kind needs and it lacks; may be NULL */
  gboolean has_frames;
  gboolean is_flat; /* it has no arrays or variants */
} WeftCtfEventClass;

typedef struct
{
  guint64 id;
  const WeftCtfOperation *packet_context;
  const WeftCtfOperation *event_header;
  WeftCtfClock clock;
  guint discarded_bits, sequence_bits, end_time_bits; /* 0 if a packet has no such field */
  guint64 kinds;                                      /* a bit for each WeftRecordKind in it */
  GPtrArray *events;                                  /* by id, where that is small */
  GHashTable *all_events;
} WeftCtfStreamClass;

typedef struct
{
  char *folder;
  WeftCtfMetadata *metadata;
  WeftCtfDialect dialect;
  const WeftCtfOperation *packet_header;
  GHashTable *streams;
  WeftCtfClock clock; /* of its first class of streams */
  guint64 kinds;
  guint n_slots; /* that its programs need */
  char *damage;  /* what was wrong with the metadata; may be NULL */
} WeftCtfTrace;

/* `names` gives the events their types, and must outlive the trace. */
WeftCtfTrace *weft_ctf_trace_new (const char *folder, WeftText metadata, WeftEventNames *names,
                                  GError **error);
void weft_ctf_trace_free (WeftCtfTrace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftCtfTrace, weft_ctf_trace_free)

/* With no `id`, the only one. NULL if there is no such class. */
const WeftCtfStreamClass *weft_ctf_trace_find_stream (const WeftCtfTrace *self, const guint64 *id);

static inline const WeftCtfEventClass *
weft_ctf_stream_class_find_event (const WeftCtfStreamClass *self, guint64 id)
{
  return id < self->events->len ? self->events->pdata[id]
                                : g_hash_table_lookup (self->all_events, &id);
}

static inline gboolean
weft_ctf_kinds_have (guint64 kinds, WeftRecordKind kind)
{
  return (kinds >> kind & 1) != 0;
}
