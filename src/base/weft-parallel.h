/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib.h>

/* Calls `func` with each index below `n`, on as many threads as there are cores, and waits. */
void weft_parallel_for (guint n, void (*func) (guint index, gpointer data), gpointer data);
