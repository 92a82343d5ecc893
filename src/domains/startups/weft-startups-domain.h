/* SPDX-License-Identifier: MIT */

/* App starts on Android and OpenHarmony, from the request to the first frame. */

#pragma once

#include "analysis/weft-slice-walk.h"
#include "import/decode/weft-decoder.h"

/* The search for a start's steps passes only so many other starts, or it would be quadratic. */
#define WEFT_MAX_STARTUPS_PASSED 16

typedef enum
{
  WEFT_STARTUP_UNKNOWN,
  WEFT_STARTUP_COLD,
  WEFT_STARTUP_WARM,
  WEFT_STARTUP_HOT,
} WeftStartupKind;

/* Each lasts until the next that the start has. */
typedef enum
{
  WEFT_STARTUP_LAUNCH, /* in the system, with the making of a process */
  WEFT_STARTUP_BIND,   /* the application is loaded */
  WEFT_STARTUP_CREATE, /* its activity or ability is made */
  WEFT_STARTUP_RESUME,
  WEFT_STARTUP_DRAW,
  WEFT_N_STARTUP_PHASES,
} WeftStartupPhase;

typedef struct
{
  WeftSliceRow row;   /* its thread is the app's main thread */
  WeftString package; /* may be 0 */
  WeftStartupKind kind;
  gint64 phases[WEFT_N_STARTUP_PHASES]; /* when each began; 0 for one that it does not have */
} WeftStartup;

extern const WeftDomain weft_startups_domain;

/* Each appends WeftStartup. */
void weft_find_android_startups (WeftTrace *trace, GArray *startups);
void weft_find_harmony_startups (WeftTrace *trace, GArray *startups);

void weft_find_startup_harms (WeftHarmSearch *search);
