/* SPDX-License-Identifier: MIT */

/* What to record, where, and for how long. One thread at a time; the options own their members. */

#pragma once

#include "record/weft-presets.h"

#include <gio/gio.h>

/* What --stop-on-late keeps when no ring is given, in nanoseconds. */
#define WEFT_DEFAULT_RING (G_GINT64_CONSTANT (10) * 1000 * 1000 * 1000)

typedef enum
{
  WEFT_TARGET_LOCAL,
  WEFT_TARGET_SSH,
  WEFT_TARGET_ADB,
  WEFT_TARGET_HDC,
  WEFT_TARGET_MACOS,
  WEFT_N_TARGET_KINDS,
} WeftTargetKind;

typedef struct
{
  WeftTargetKind target;
  char *address; /* a host, a serial or a key; NULL for this machine, or the only device */

  const WeftPreset *preset; /* may be NULL, if there are events */
  GStrv events; /* beside the preset's: SYSTEM:NAME, SYSTEM:*, or a phone's category; may be NULL */
  gboolean stacks;

  /* Times are in nanoseconds, and 0 if they are not given. */
  gint64 duration;
  GStrv command; /* runs on this machine, and its end ends the recording; may be NULL */

  gint64 ring;
  char *late_thread; /* may be NULL */
  gint64 late_limit;
  gboolean keep_watching;

  GFile *output;
} WeftRecordOptions;

/* For this machine, with the default preset. */
WeftRecordOptions *weft_record_options_new (void);
WeftRecordOptions *weft_record_options_copy (const WeftRecordOptions *self);
void weft_record_options_free (WeftRecordOptions *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftRecordOptions, weft_record_options_free)

/* Each fails with WEFT_ERROR_USAGE. The first takes "local", "ssh:HOST", "adb[:SERIAL]",
 * "hdc[:KEY]" or "macos:HOST", and the second "NAME=DURATION". */
gboolean weft_record_options_set_target (WeftRecordOptions *self, const char *text, GError **error);
gboolean weft_record_options_set_late (WeftRecordOptions *self, const char *text, GError **error);
/* Whether the names are sound, and the target can do all that is asked. */
gboolean weft_record_options_check (const WeftRecordOptions *self, GError **error);

/* The preset's kernel events, with their "?", and then those that were picked. */
GStrv weft_record_options_dup_events (const WeftRecordOptions *self);

/* "ssh" */
const char *weft_target_kind_get_name (WeftTargetKind kind);
/* Whether Weft reads its pages as they come, so that it can watch for a late thread. */
gboolean weft_target_kind_is_tracefs (WeftTargetKind kind);
/* ".dat" */
const char *weft_target_kind_get_suffix (WeftTargetKind kind);
