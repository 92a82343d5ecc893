/* SPDX-License-Identifier: MIT */

/* The process at the other end of weft-tracefs-protocol.h. For one thread at a time; it blocks. */

#pragma once

#include "base/weft-text.h"

#include <gio/gio.h>

#define WEFT_LARGEST_PAGE ((gsize) 1 << 20)

typedef struct _WeftLink WeftLink;

/* It is valid until the next one is taken. */
typedef struct
{
  const char *word;     /* NULL if none came in time, and "" at the end */
  const char *argument; /* the rest of its line */
  WeftText content; /* of a text; or some whole pages, and then the rest follows as a like reply */
} WeftReply;

/* `script` is sent first, and may be NULL. */
WeftLink *weft_link_new (const char *const *argv, const char *script, GError **error);
/* Closes its input, which makes it tidy up and end. */
void weft_link_free (WeftLink *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftLink, weft_link_free)

/* A failure shows as the end of the replies. */
void weft_link_send (WeftLink *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void weft_link_set_page_size (WeftLink *self, gsize size);
WeftReply weft_link_take_reply (WeftLink *self, int timeout_ms);

/* After the end: its exit status or -1, and the last that it wrote to standard error. */
int weft_link_get_status (WeftLink *self);
char *weft_link_dup_complaint (WeftLink *self);
