/* SPDX-License-Identifier: MIT */

/* The samples and user stacks in a trace.dat that Weft recorded. They are events in buffers of
 * their own, with format files, so other readers show them too. Any thread may ask for frames. */

#pragma once

#include "import/binary/weft-kernel.h"
#include "import/weft-format.h"

#define WEFT_DAT_SAMPLE_EVENT "weft_sample"
#define WEFT_DAT_USER_STACK_EVENT "weft_user_stack"

/* The payload of both. Frames of 8 bytes follow, innermost first: the kernel's addresses, and then
 * for each of the user's, a binary's number above an offset in its file. With binary 0, that is an
 * address, or 0 if nothing is known. */
enum
{
  WEFT_CHAIN_TID_AT = 4,
  WEFT_CHAIN_PERIOD_AT = 8,
  WEFT_CHAIN_N_KERNEL_AT = 12,
  WEFT_CHAIN_N_USER_AT = 14,
  WEFT_CHAIN_FRAMES_AT = 16,
};
#define WEFT_FRAME_OFFSET_BITS 48
#define WEFT_FRAME_OFFSET_MASK ((G_GUINT64_CONSTANT (1) << WEFT_FRAME_OFFSET_BITS) - 1)
#define WEFT_MAX_BINARIES G_MAXUINT16

/* The name that Weft shows for either event, else NULL. A format file cannot have a dash in it. */
const char *weft_dat_profile_rename_event (const char *name);

typedef struct _WeftDatProfile WeftDatProfile;

/* `option` is the text of WEFT_DAT_PROFILE. Adds to `problems`, an array of WeftProblem. */
WeftDatProfile *weft_dat_profile_new (WeftText option, const WeftSymbolOptions *symbols,
                                      GCancellable *cancellable, GArray *problems);
void weft_dat_profile_free (WeftDatProfile *self);

/* A list that lives as long as `self`. No text past a limit. */
WeftText weft_dat_profile_list_frames (WeftDatProfile *self, WeftKernel *kernel, WeftText payload);
/* For a record that has its binding's kind. */
void weft_dat_profile_fill (WeftDatProfile *self, WeftKernel *kernel, WeftText payload,
                            WeftBatch *batch, WeftRecord *record);
