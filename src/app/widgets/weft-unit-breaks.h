/* SPDX-License-Identifier: MIT */

/* Keeps a number on one line with its unit. The text stays as it is, so that what is copied from a
 * label can be pasted into a command. Main thread only. */

#pragma once

/* For every label that wraps, from now on. */
void weft_keep_numbers_with_units (void);
