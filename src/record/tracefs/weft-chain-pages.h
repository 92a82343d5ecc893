/* SPDX-License-Identifier: MIT */

/* Makes pages like the kernel's out of call chains, as weft-dat-profile.h lays them out. For one
 * thread at a time. */

#pragma once

#include "record/tracefs/weft-capture.h"

#define WEFT_MAX_CHAIN_FRAMES 254

typedef struct
{
  gint64 time;
  gint32 tid;
  guint32 period; /* 0 if it is not known */
  guint16 cpu;
  guint16 stream;
  guint16 n_kernel, n_user;
  guint64 frames[WEFT_MAX_CHAIN_FRAMES];
} WeftChain;

/* A chain may be stored without the frames that it does not use. */
static inline gsize
weft_chain_measure (const WeftChain *self)
{
  return G_STRUCT_OFFSET (WeftChain, frames) + (self->n_kernel + self->n_user) * sizeof (guint64);
}

typedef struct _WeftChainPages WeftChainPages;

/* Adds the format of `buffer`'s event to `capture`, which must know its CPUs and its pages. */
WeftChainPages *weft_chain_pages_new (WeftCapture *capture, guint buffer);
void weft_chain_pages_free (WeftChainPages *self);

/* One that is earlier than the last on its CPU is left out. After a failure, nothing is added. */
void weft_chain_pages_add (WeftChainPages *self, const WeftChain *chain, GError **error);
/* Gives the capture the pages that are not full, too. */
void weft_chain_pages_flush (WeftChainPages *self, GError **error);
