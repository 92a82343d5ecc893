/* SPDX-License-Identifier: MIT */

/* What Perfetto is to record. Any thread may call this. */

#pragma once

#include "record/weft-record-options.h"

/* API levels */
#define WEFT_ANDROID_11 30
#define WEFT_ANDROID_12 31
#define WEFT_ANDROID_13 33

/* The config as text, for Android's API level `sdk`. The caller frees it. */
char *weft_dup_perfetto_config (const WeftRecordOptions *options, const char *const *categories,
                                gint64 sdk, gboolean is_debug_build, const char *session);
