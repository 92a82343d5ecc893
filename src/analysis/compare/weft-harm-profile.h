/* SPDX-License-Identifier: MIT */

/* The part of a profile that is about late work and incidents. Any thread. */

#pragma once

#include "analysis/compare/weft-profile.h"

/* Adds what touches `range`. FALSE if nothing could be checked, or on a cancel. It may block. */
gboolean weft_profile_add_harms (GHashTable *profile, WeftMarkers *markers, WeftRange range,
                                 GHashTable *names_without_process, GCancellable *cancellable);
