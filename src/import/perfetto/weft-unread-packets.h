/* SPDX-License-Identifier: MIT */

/* A tally of what a Perfetto file holds that Weft does not read, so that it can say so. It is for
 * one thread at a time. The caller frees the text. */

#pragma once

#include <glib.h>

typedef struct _WeftUnreadPackets WeftUnreadPackets;

WeftUnreadPackets *weft_unread_packets_new (void);
void weft_unread_packets_free (WeftUnreadPackets *self);

/* Counts a packet. `unread_field` is the number of its payload if that is not read, else 0. */
void weft_unread_packets_add (WeftUnreadPackets *self, guint32 unread_field);
/* The last packet was read, but for some of what it has in `field`. */
void weft_unread_packets_add_part (WeftUnreadPackets *self, guint32 field);
/* Counts a track event that has typed arguments. */
void weft_unread_packets_add_arguments (WeftUnreadPackets *self);

/* "12 of 40 packets, or 30 % (9 android_log, 3 battery)", or NULL if all was read. */
char *weft_unread_packets_dup_text (const WeftUnreadPackets *self);
