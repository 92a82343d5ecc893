/* SPDX-License-Identifier: MIT */

/* Copies of what was found in a trace, to be put into words with the renamed trace. Finding it
 * again there could give other answers, and replacing names in the finished sentences would also
 * hit Weft's own words, such as "time" or "sleep".
 *
 * For one thread at a time. The copies belong to the renaming, and borrow from the originals. */

#pragma once

#include "analysis/incidents/weft-incident.h"
#include "report/weft-aliases.h"

typedef struct
{
  WeftAliases *aliases;
  WeftTrace *trace; /* renamed */
  GPtrArray *blocks;
  GPtrArray *arrays;
  GPtrArray *lists;
} WeftRenaming;

/* Takes `aliases`. */
WeftRenaming weft_renaming_new (WeftTrace *original, WeftAliases *aliases);
void weft_renaming_clear (WeftRenaming *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftRenaming, weft_renaming_clear)

/* Each gives NULL for NULL. */
WeftWhy *weft_renaming_copy_why (WeftRenaming *self, const WeftWhy *why);
WeftIncident *weft_renaming_copy_incident (WeftRenaming *self, const WeftIncident *incident);
