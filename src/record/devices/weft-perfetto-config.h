/* SPDX-License-Identifier: MIT */

/* What Perfetto is to record. Any thread may call this. */

#pragma once

#include "record/weft-record-options.h"

/* The config as text, for Android's API level `sdk`. The caller frees it. */
char *weft_dup_perfetto_config (const WeftRecordOptions *options, const char *const *categories,
                                gint64 sdk, const char *session);
