/* SPDX-License-Identifier: MIT */

/* A made-up profile, as perf script prints it. */

#pragma once

#include <glib.h>

/* For 2 s, the real-time thread "painter" (7) wakes every 20 ms and runs for 4 ms, half of it in
 * paint and half in layout, with a sample each 500 µs. In cycle 40 it also runs `extra_ms` in
 * layout → rebuild_cache → rasterize, and in cycle 70 it blocks for `blocked_ms` in load_texture,
 * until "reader" (9) wakes it. The caller frees the text. */
char *weft_dup_profile_script (int extra_ms, int blocked_ms);

/* `n_samples` samples of cycles in four threads, two of which have the same name. Few stacks are
 * alike. If `periods` is not NULL, it gets their sums by the stack, as folded stacks name it. */
char *weft_dup_scattered_script (GRand *rand, guint n_samples, GHashTable *periods);
