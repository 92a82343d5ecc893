/* SPDX-License-Identifier: MIT */

/* The events that were recorded, each from its `struct perf_event_attr`, and the ids by which
 * records name them. They are added while the file is opened; then any thread may read them. */

#pragma once

#include "import/binary/weft-bytes.h"
#include "model/weft-record.h"

#include <linux/perf_event.h>

#define WEFT_PERF_MAX_EVENTS 16384
#define WEFT_PERF_MAX_IDS (1 << 22)

/* Where the fields that have a fixed place are, in bytes, or -1. */
typedef struct
{
  int ip, tid, time, address, id, cpu, period;
  int size; /* of them all */
} WeftPerfLayout;

typedef struct
{
  guint32 type;
  guint64 config;
  guint64 period; /* 0 if it samples at a frequency */
  guint64 sample_type;
  guint64 read_format;
  guint64 branch_type;
  guint64 register_mask;
  gboolean starts_at_exec; /* so it follows a command's threads, and not CPUs */

  WeftPerfLayout sample;
  WeftPerfLayout trailer; /* what the kernel's other records end with */

  char *given_name;            /* as the recorder spelled it; may be NULL */
  WeftRecordType *record_type; /* for the reader to set */
} WeftPerfEvent;

typedef struct
{
  guint64 id;
  WeftPerfEvent *event;
  gint64 cpu; /* the one that this copy of the event was opened on, or -1 */
} WeftPerfId;

typedef struct
{
  GPtrArray *all; /* of WeftPerfEvent */
  GHashTable *ids;
  WeftPerfId *recent[4096]; /* the kernel counts ids up, so they seldom share a slot */
  gboolean is_past_limit;
} WeftPerfEvents;

void weft_perf_events_init (WeftPerfEvents *self);
void weft_perf_events_clear (WeftPerfEvents *self);

/* NULL past the limit. */
WeftPerfEvent *weft_perf_events_add (WeftPerfEvents *self, WeftText attr, gboolean big_endian);
/* `ids` is an array of 64-bit numbers. */
void weft_perf_events_add_ids (WeftPerfEvents *self, WeftPerfEvent *event, WeftBytes ids);

/* NULL if there is none. */
static inline WeftPerfId *
weft_perf_events_find_id (const WeftPerfEvents *self, guint64 id)
{
  WeftPerfId *found = self->recent[id % G_N_ELEMENTS (self->recent)];

  return found == NULL || found->id == id ? found : g_hash_table_lookup (self->ids, &id);
}

/* NULL if there is none. */
static inline WeftPerfEvent *
weft_perf_events_get (const WeftPerfEvents *self, guint64 index)
{
  return index < self->all->len ? self->all->pdata[index] : NULL;
}

/* `event` may be NULL. The name ends at a NUL. */
void weft_perf_event_give_name (WeftPerfEvent *event, WeftText name);
/* Without its system, its terms or its modifiers, such as "cycles" or "sched_switch". */
char *weft_perf_event_dup_name (const WeftPerfEvent *self);
