/* SPDX-License-Identifier: MIT */

/* All that has arrived from a kernel: its pages, and what is needed to read them. For one thread at
 * a time. */

#pragma once

#include "import/binary/weft-ring-page.h"
#include "record/tracefs/weft-page-store.h"
#include "record/tracefs/weft-used-symbols.h"

typedef struct
{
  WeftKernel kernel; /* only the layout of its pages */
  guint n_cpus;
  GHashTable *texts;        /* of GString, by the name in tracefs */
  GHashTable *formats;      /* of a GPtrArray of texts, by system */
  WeftUsedSymbols *symbols; /* may be NULL */
  gsize format_bytes;
  WeftPageStore pages;
  gint64 latest; /* the time of the last event, if the pages are in a ring */
} WeftCapture;

WeftCapture *weft_capture_new (void);
void weft_capture_free (WeftCapture *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftCapture, weft_capture_free)

/* `name` is as the protocol has it. */
gboolean weft_capture_add_text (WeftCapture *self, const char *name, WeftText text, GError **error);
gboolean weft_capture_add_pages (WeftCapture *self, guint buffer, guint cpu, WeftText pages,
                                 GError **error);

/* Empty if there is none. */
WeftText weft_capture_get_text (const WeftCapture *self, const char *name);
/* NULL if there is none. The caller frees it. */
WeftEventFormat *weft_capture_parse_format (const WeftCapture *self, const char *system,
                                            const char *event);
/* Ready for weft_ring_page_step(). */
WeftRingPage weft_capture_open_page (const WeftCapture *self, const char *page);
/* Of its last event, or its own time if it has none. */
gint64 weft_capture_get_page_end (const WeftCapture *self, const char *page);
