/* SPDX-License-Identifier: MIT */

/* GLib's locks hide from ThreadSanitizer that a GTask or a queue passes data between threads. Call
 * this on both sides: before giving the data up, and after getting it. */

#pragma once

void weft_handover (void);
