/* SPDX-License-Identifier: MIT */

/* Reading an event takes no GCancellable, since it is nearly always instant. When it does block, it
 * checks g_cancellable_get_current(), which a job sets with WEFT_CANCEL_SCOPE(). The scope borrows
 * the cancellable and applies to the calling thread only. */

#pragma once

#include <gio/gio.h>

typedef GCancellable WeftCancelScope;

/* `cancellable` may be NULL. */
static inline WeftCancelScope *
weft_cancel_scope_enter (GCancellable *cancellable)
{
  if (cancellable != NULL)
    g_cancellable_push_current (cancellable);
  return cancellable;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftCancelScope, g_cancellable_pop_current)

#define WEFT_CANCEL_SCOPE(cancellable)                                                             \
  G_GNUC_UNUSED g_autoptr (WeftCancelScope) scope_ = weft_cancel_scope_enter (cancellable)
