/* SPDX-License-Identifier: MIT */

/* What a shared file tells its reader about the machine, gathered from what was put into it.
 *
 * For one thread at a time. It copies what it is given. The caller frees what "dup" returns. */

#pragma once

#include "report/weft-aliases.h"

typedef enum
{
  WEFT_DISCLOSES_NAMES,
  WEFT_DISCLOSES_SYSTEM,
  WEFT_DISCLOSES_FILE_NAME,
  WEFT_DISCLOSES_NOTES,
  WEFT_DISCLOSES_SLICES,
  WEFT_DISCLOSES_EVENTS,
  WEFT_DISCLOSES_LOGS,
  WEFT_DISCLOSES_PATHS,
  WEFT_DISCLOSES_SYMBOLS,
  WEFT_DISCLOSES_ADDRESSES,
  WEFT_N_DISCLOSURE_KINDS,
} WeftDisclosureKind;

typedef struct _WeftDisclosure WeftDisclosure;

WeftDisclosure *weft_disclosure_new (WeftAliases *aliases);
void weft_disclosure_free (WeftDisclosure *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftDisclosure, weft_disclosure_free)

/* Notes the names, paths and kernel addresses in a text. Both take NULL for nothing. */
void weft_disclosure_scan (WeftDisclosure *self, const char *text);
/* Also scans it. */
void weft_disclosure_add (WeftDisclosure *self, WeftDisclosureKind kind, const char *item);
/* Reads the file. Gives the event's text, which the caller frees, or NULL on failure. */
char *weft_disclosure_add_event (WeftDisclosure *self, const WeftTrace *trace,
                                 const WeftEvent *event, GError **error);

/* Of different items. */
guint weft_disclosure_count (const WeftDisclosure *self, WeftDisclosureKind kind);
/* "Paths (3)" */
char *weft_disclosure_dup_title (const WeftDisclosure *self, WeftDisclosureKind kind);
/* The first `most`, printable, and then how many more there are. */
char *weft_disclosure_dup_items (const WeftDisclosure *self, WeftDisclosureKind kind, guint most,
                                 const char *separator);
