/* SPDX-License-Identifier: MIT */

/* What the user has stored with one trace. docs/user/notes.md describes the file.
 *
 * Notes are sections of entries, each under a key, and change only by edits to one entry. So the
 * edits of two windows can be applied to one file in any order.
 *
 * Any thread, but only one at a time for each WeftNotes. Getters return what the notes own; the
 * caller frees anything else that is returned. */

#pragma once

#include "analysis/markers/weft-marker-options.h"

#include <json-glib/json-glib.h>

typedef enum
{
  WEFT_SECTION_BOOKMARKS,
  WEFT_SECTION_RULES,
  WEFT_SECTION_PINNED,
  WEFT_SECTION_SETTINGS,
  WEFT_N_SECTIONS,
} WeftSection;

static inline gboolean
weft_section_is_written_by_hand (WeftSection section)
{
  return section == WEFT_SECTION_BOOKMARKS || section == WEFT_SECTION_RULES;
}

typedef struct _WeftNotes WeftNotes;

/* The values are JSON, or NULL for no entry. */
typedef struct
{
  WeftSection section;
  char *key;
  char *before;
  char *after;
} WeftEdit;

WeftNotes *weft_notes_new (const char *fingerprint);
/* Fails on any input that could not be written back without loss. */
WeftNotes *weft_notes_parse (WeftText json, GError **error);
WeftNotes *weft_notes_copy (const WeftNotes *self);
void weft_notes_free (WeftNotes *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftNotes, weft_notes_free)

char *weft_notes_to_string (const WeftNotes *self);
/* The same, on one line. */
char *weft_notes_to_line (const WeftNotes *self);
gboolean weft_notes_are_empty (const WeftNotes *self);
const char *weft_notes_get_fingerprint (const WeftNotes *self);
/* Its entries are objects, whose members have the types that the format gives them. */
JsonObject *weft_notes_get_section (const WeftNotes *self, WeftSection section);

/* As JSON, or NULL. */
char *weft_notes_dup_entry (const WeftNotes *self, WeftSection section, const char *key);

/* For notes that nobody else has. Takes `entry`, which is NULL to remove it. */
void weft_notes_put (WeftNotes *self, WeftSection section, const char *key, JsonObject *entry);

/* An empty array for WeftEdit. */
GArray *weft_edits_new (void);
/* Appends the edit that gives `key` the value `entry`, if that changes anything. Takes `entry`,
 * which is NULL to remove it. */
void weft_notes_plan (const WeftNotes *self, WeftSection section, const char *key,
                      JsonObject *entry, GArray *edits);
/* Appends the edits that bring in `other`'s bookmarks and rules, and the settings that are not
 * set here. Pinned rows have to be found in the trace first. */
void weft_notes_plan_import (const WeftNotes *self, const WeftNotes *other, GArray *edits);
void weft_edits_append (GArray *self, const GArray *others);
/* Those that undo them. */
GArray *weft_edits_reverse (const GArray *self);

/* Where someone else has changed a bookmark or a rule meanwhile, both versions are kept. */
void weft_notes_apply (WeftNotes *self, const GArray *edits);
