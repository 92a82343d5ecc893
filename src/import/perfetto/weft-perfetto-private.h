/* SPDX-License-Identifier: MIT */

/* A packet can be decoded only with the state of all earlier ones, so events cannot be reread from
 * the file. Each event's body is kept in memory instead, and its place is the body's offset. */

#pragma once

#include "import/binary/weft-prev-state.h"
#include "import/common/weft-chrome-phases.h"
#include "import/common/weft-event-names.h"
#include "import/common/weft-staging.h"
#include "import/common/weft-string-set.h"
#include "import/common/weft-writers.h"
#include "import/perfetto/weft-clocks.h"
#include "import/perfetto/weft-perfetto-events.h"
#include "import/perfetto/weft-perfetto-fields.h"
#include "import/perfetto/weft-pid-namespaces.h"
#include "import/perfetto/weft-proto.h"
#include "import/perfetto/weft-unread-packets.h"
#include "import/weft-format.h"

typedef enum
{
  WEFT_BODY_LISTED,     /* a message of weft_perfetto_events */
  WEFT_BODY_COMPACT,    /* a switch or a waking from the parallel arrays */
  WEFT_BODY_MARK,       /* the bytes are its text */
  WEFT_BODY_GENERIC,    /* a message that names its fields */
  WEFT_BODY_NUMBERED,   /* any other; a descriptor may name it */
  WEFT_BODY_MISMATCHED, /* its number is a listed event's, but its fields are not that one's */
  /* From here on, it is no WeftKernelBody. */
  WEFT_BODY_TRACK,
  WEFT_BODY_SAMPLE,
} WeftBodyType;

typedef struct
{
  guint32 clock;
  guint8 type;
} WeftBody;

/* Its bytes follow, or for a compact event a WeftCompactEvent. */
typedef struct
{
  WeftBody parent;
  const char *symbol; /* what its symbol field stood for, or NULL */
  guint32 number;
  guint32 length;
  gint32 tid;
  guint16 cpu;
  guint8 flags; /* if the context is known */
  guint8 context : 2;
  guint8 follows_loss : 1;
} WeftKernelBody;

typedef struct
{
  const char *comm, *prev_comm;
  guint64 state_or_cpu;
  gint32 pid, priority, prev_priority;
} WeftCompactEvent;

typedef struct _WeftPerfettoTrack WeftPerfettoTrack;
struct _WeftPerfettoTrack
{
  guint64 uuid;
  WeftPerfettoTrack *parent;
  const char *name;
  WeftRecordWriter *writer; /* its own thread or process, or NULL */
  gint64 multiplier;
  gboolean is_incremental;
};

typedef struct
{
  guint64 id;
  WeftPhase phase;
} WeftPerfettoFlow;

/* Its flows follow. */
typedef struct
{
  WeftBody parent;
  WeftPerfettoTrack *track;
  const char *name, *category, *args;
  guint64 value;      /* a counter's bits, or a legacy event's duration or id */
  guint32 generation; /* of its sequence's state */
  guint16 n_flows;
  char letter; /* as in Chrome's JSON */
  guint8 is_legacy : 1, is_real : 1, is_local : 1, is_extra : 1;
} WeftTrackBody;

typedef struct
{
  guint64 key;
  guint32 number; /* see weft_clocks_number() */
  gint64 unit;
  guint64 last; /* of an incremental one, in its unit */
  gboolean is_incremental;
} WeftSequenceClock;

/* See weft-perfetto-profile.h. */
typedef struct _WeftTimebase WeftTimebase;
typedef struct _WeftPerfettoProfile WeftPerfettoProfile;

typedef struct
{
  guint32 id;
  guint32 generation; /* a number that no other sequence has, and a new one at each clearing */
  gboolean has_packets;
  gboolean has_state;
  gboolean has_bundles;
  GHashTable *interned; /* by table and id */
  GArray *clocks;
  guint32 default_clock;
  WeftPerfettoTrack *default_track;
  GPtrArray *extra_tracks[2];   /* the defaults for whole and for real samples; may be NULL */
  const WeftTimebase *timebase; /* may be NULL */
  guint64 reference_us;         /* the time of Chrome's last sample */
} WeftSequence;

static inline gpointer
weft_interned_key (guint table, guint64 id)
{
  return GSIZE_TO_POINTER (id << 5 | table);
}

/* What is known of one of weft_perfetto_events in this load. */
typedef struct
{
  WeftPerfettoSchema schema;
  WeftNamedType *type;
  guint offsets[WEFT_PERFETTO_MAX_FIELDS]; /* in a record, or 0 */
  guint symbol_field;                      /* or 0 */
  guint64 n_events, n_misfits;
} WeftListedType;

typedef struct
{
  WeftReader parent;
  WeftByteSource *store;
  WeftStaging staging;
  WeftStringSet *strings;
  WeftEventNames *names;
  WeftWriters *writers;
  WeftRecordType track_types[WEFT_N_PHASES];
  const WeftPerfettoEvent *known[WEFT_PERFETTO_MAX_LISTED];
  WeftListedType *listed[WEFT_PERFETTO_MAX_LISTED]; /* made when the first event is scanned */
  WeftPidNamespaces *namespaces;
  GHashTable *idle_tids;   /* of another kernel */
  GHashTable *descriptors; /* a GBytes by an event's number */
  GHashTable *tracks;
  WeftPrevStates states;
  const char *common_states[257];
  WeftRecordWriter *nobody;
  WeftPerfettoProfile *profile;
  GString *description; /* see weft-description.h */

  /* For scanning */
  GByteArray *block;

  guint64 packet_offset;
  guint64 n_unpacked; /* bytes, of all compressed packets */
  WeftBatch *batch;
  WeftStringCache cache;
  GString *buffer;
  GArray *flows;
  GHashTable *rails; /* the descriptor of a power rail, as a GBytes, by its index */
  GHashTable *sequences;
  WeftSequence *last_sequence;
  WeftPerfettoTrack *last_track;
  gboolean has_counters;
  guint32 n_generations;
  gint32 trusted_pid; /* of the packet's writer, or 0 */
  WeftUnreadPackets *unread;
  WeftClocks *clocks;
  guint64 primary_clock;
  guint kernel_version;
  gint64 lost_at_start;
  GArray *cpu_starts; /* of WeftCpuStart */
} WeftPerfettoReader;

typedef struct
{
  WeftKernelBody *first; /* NULL until the CPU has an event */
  gint64 time;
  gint64 valid_from;
  gboolean has_loss; /* to be reported with its next event */
} WeftCpuStart;

static inline WeftText
weft_kernel_body_get_bytes (const WeftKernelBody *self)
{
  return (WeftText){ (const char *) (self + 1), self->length };
}

static inline const char *
weft_perfetto_keep (WeftPerfettoReader *self, WeftText text)
{
  return weft_string_set_add (self->strings, &self->cache, text);
}

/* weft-perfetto-packets.c */
void weft_perfetto_take_packets (WeftPerfettoReader *self, WeftText *rest, guint depth);
void weft_perfetto_report (WeftPerfettoReader *self, WeftProblemKind kind, const char *detail);
/* Reports damage if reading a message stopped before its end. */
void weft_perfetto_report_rest (WeftPerfettoReader *self, WeftText rest);
void weft_sequence_free (WeftSequence *self);

/* NULL if the sequence has not defined it. */
const char *weft_sequence_look_up (const WeftSequence *self, guint table, guint64 id);

/* weft-perfetto-bundle.c */
void weft_perfetto_take_bundle (WeftPerfettoReader *self, WeftSequence *sequence, WeftText message);
void weft_perfetto_lose_bundles (WeftPerfettoReader *self);
void weft_perfetto_mark_late_starts (WeftPerfettoReader *self);
void weft_perfetto_complete_compact_events (WeftPerfettoReader *self);

/* Another kernel's packet, as the listed event `number`. */
void weft_perfetto_take_kernel_packet (WeftPerfettoReader *self, guint32 number, WeftText message,
                                       WeftClockReading time);

/* weft-perfetto-marks.c: the text of the mark that an event stands for, else no text. */
WeftText weft_perfetto_get_mark (const WeftProtoField *event, GString *buffer);

/* weft-perfetto-android.c */
void weft_perfetto_take_frame_event (WeftPerfettoReader *self, WeftText message,
                                     WeftClockReading time);
void weft_perfetto_take_log (WeftPerfettoReader *self, WeftText message);
void weft_perfetto_take_cpu_info (WeftPerfettoReader *self, WeftText message,
                                  WeftClockReading time);

/* weft-perfetto-readings.c */
void weft_perfetto_take_power_rails (WeftPerfettoReader *self, WeftText message,
                                     WeftClockReading time);
void weft_perfetto_take_battery (WeftPerfettoReader *self, WeftText message, WeftClockReading time);
void weft_perfetto_take_sys_stats (WeftPerfettoReader *self, WeftText message,
                                   WeftClockReading time);
void weft_perfetto_take_process_stats (WeftPerfettoReader *self, WeftText message,
                                       WeftClockReading time);

/* weft-perfetto-keys.c: the name of a key in the field `number` of SysStats, else no text. */
WeftText weft_perfetto_get_key_name (guint32 number, guint64 key);

/* weft-perfetto-start.c */
/* Once the times are on one clock: keeps the trace from starting long before its recording did. */
void weft_perfetto_trim_early_packets (WeftPerfettoReader *self);

/* weft-perfetto-trees.c */
void weft_perfetto_take_process_tree (WeftPerfettoReader *self, WeftText message);
void weft_perfetto_take_generic_tree (WeftPerfettoReader *self, WeftText message);

/* weft-perfetto-types.c */
void weft_perfetto_list_types (WeftPerfettoReader *self);
/* NULL if no event of that number is known. */
WeftListedType *weft_perfetto_ensure_type (WeftPerfettoReader *self, guint32 number);
/* Whether each field of the message is of the kind that the type has at that number. */
gboolean weft_listed_type_fits (const WeftListedType *self, WeftText message);
void weft_perfetto_find_renumbered (WeftPerfettoReader *self);

/* weft-perfetto-kernel.c */
void weft_perfetto_choose_states (WeftPerfettoReader *self);
void weft_perfetto_fill_kernel_record (WeftPerfettoReader *self, const WeftKernelBody *body,
                                       WeftNameCache *cache, WeftBatch *batch);
void weft_perfetto_describe_kernel_event (WeftPerfettoReader *self, const WeftKernelBody *body,
                                          const WeftEventRequest *request);

/* weft-perfetto-tracks.c */
WeftPerfettoTrack *weft_perfetto_get_track (WeftPerfettoReader *self, guint64 uuid);
WeftRecordWriter *weft_perfetto_take_process (WeftPerfettoReader *self, WeftText descriptor);
WeftRecordWriter *weft_perfetto_take_thread (WeftPerfettoReader *self, WeftText descriptor);
void weft_perfetto_take_track (WeftPerfettoReader *self, WeftText descriptor);
void weft_perfetto_take_track_event (WeftPerfettoReader *self, const WeftSequence *sequence,
                                     WeftText event, WeftClockReading time);
void weft_perfetto_settle_counters (WeftPerfettoReader *self);
void weft_perfetto_fill_track_record (WeftPerfettoReader *self, const WeftTrackBody *body,
                                      WeftBatch *batch);
void weft_perfetto_describe_track_event (const WeftTrackBody *body,
                                         const WeftEventRequest *request);

/* weft-perfetto-annotations.c: adds one to the JSON object that `out` ends in. */
void weft_perfetto_append_annotation (GString *out, const WeftSequence *sequence,
                                      WeftText annotation);
