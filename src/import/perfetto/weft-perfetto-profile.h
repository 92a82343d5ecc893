/* SPDX-License-Identifier: MIT */

/* A profiler's packets: its samples, their callstacks, and the symbols that may follow them at the
 * end of the file. So frames are named only after the scan, and each callstack once. */

#pragma once

#include "import/perfetto/weft-perfetto-private.h"
#include "import/symbols/weft-symbolizer.h"
#include "model/weft-stack.h"

#define WEFT_LONGEST_FUNCTION 4096

typedef struct
{
  const char *path;
  WeftText build_id;
  guint64 load_bias;
  guint64 id; /* see weft_identify_module() */
} WeftPerfettoMapping;

typedef struct
{
  const WeftPerfettoMapping *mapping; /* may be NULL */
  const char *name;                   /* likewise */
  guint64 address;
  gboolean is_kernel;
  WeftText list; /* its lines for a list of frames, once they are known */
} WeftPerfettoFrame;

typedef enum
{
  WEFT_CALLSTACK_OF_SAMPLE,
  WEFT_CALLSTACK_BELOW_KERNEL, /* of a sample in the kernel, whose frames most phones hide */
  WEFT_CALLSTACK_OF_EVENT,
  WEFT_N_CALLSTACK_USES,
} WeftCallstackUse;

typedef struct
{
  WeftText lists[WEFT_N_CALLSTACK_USES]; /* once they are known */
  gboolean has_kernel;
  guint n_frames;
  WeftPerfettoFrame *frames[]; /* outermost first */
} WeftCallstack;

/* What a sequence's samples count. */
struct _WeftTimebase
{
  WeftRecordType *type;
  gint64 period;  /* that was asked for, or 0 */
  guint32 number; /* of a tracepoint's listed event, or 0 */
  gboolean is_tracepoint;
};

typedef struct
{
  WeftBody parent;
  const WeftTimebase *timebase;
  WeftCallstack *callstack;       /* may be NULL */
  const WeftRecordWriter *writer; /* or NULL, and then `tid` and `pid` say who */
  WeftText frames;
  gint64 count; /* of the timebase on this CPU so far; after sorting, the sample's period */
  gint32 tid, pid;
  guint32 sequence;
  guint16 cpu;
  guint8 mode, unwind_error, is_skipped;
  guint8 is_attached; /* to the event that it is the stack of */
} WeftSampleBody;

struct _WeftPerfettoProfile
{
  WeftSymbolizer *symbolizer;
  GHashTable *symbols;      /* a list of names, by the id of a module and an address */
  GHashTable *methods;      /* an array of Java's methods, by the obfuscated name */
  GHashTable *event_stacks; /* the place of a tracepoint's sample, by its event's; may be NULL */
  gsize list_bytes;
  gboolean has_samples, has_tracepoints;
};

/* A tracepoint's sample is two events, and this is added to the place of its user stack. */
#define WEFT_PLACE_OF_USER_STACK 1

/* weft-perfetto-callstacks.c */
void weft_perfetto_intern_for_profile (WeftPerfettoReader *self, WeftSequence *sequence,
                                       const WeftProtoField *entry);
/* NULL if the sequence has not defined it, or one of its frames. */
WeftCallstack *weft_perfetto_find_callstack (WeftPerfettoReader *self, WeftSequence *sequence,
                                             guint64 id);
/* Gives each sample its list of frames. */
void weft_perfetto_list_frames (WeftPerfettoReader *self);

/* weft-perfetto-symbols.c */
WeftPerfettoProfile *weft_perfetto_profile_new (const WeftSymbolOptions *options,
                                                GCancellable *cancellable);
void weft_perfetto_profile_free (WeftPerfettoProfile *self);
guint64 weft_identify_module (WeftText path, WeftText build_id);
void weft_perfetto_take_module_symbols (WeftPerfettoReader *self, WeftText message);
void weft_perfetto_take_deobfuscation (WeftPerfettoReader *self, WeftText message);
/* Appends its lines, which are several where functions were inlined. */
void weft_perfetto_name_frame (WeftPerfettoProfile *self, const WeftPerfettoFrame *frame,
                               GString *list);

/* weft-perfetto-samples.c */
const WeftTimebase *weft_perfetto_take_timebase (WeftPerfettoReader *self, WeftText defaults);
void weft_perfetto_take_sample (WeftPerfettoReader *self, WeftSequence *sequence, WeftText message,
                                WeftClockReading time);
void weft_perfetto_take_streamed_samples (WeftPerfettoReader *self, WeftSequence *sequence,
                                          WeftText message, guint32 clock);
/* After sorting. */
void weft_perfetto_find_periods (WeftPerfettoReader *self);
void weft_perfetto_fill_sample_record (const WeftSampleBody *body, WeftRecord *record);
void weft_perfetto_describe_sample (const WeftSampleBody *body, const WeftEventRequest *request);

/* weft-perfetto-event-stacks.c */
/* After sorting: takes each tracepoint's sample out of the events, if its event is among them. */
void weft_perfetto_attach_stacks (WeftPerfettoReader *self);
/* Appends the stacks of the batch's last record. */
void weft_perfetto_add_stack_records (WeftPerfettoReader *self, WeftNameCache *cache,
                                      WeftBatch *batch);
/* The frames of one kind in a list that has the kernel's first. */
WeftText weft_sample_body_get_stack (const WeftSampleBody *self, WeftStackKind kind);
