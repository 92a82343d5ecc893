/* SPDX-License-Identifier: MIT */

/* A list model that is nothing but a length. Its items are made when they are asked for and carry
 * nothing: a list item's position says which row it is.
 *
 * Main thread only. The caller owns what "new" returns. */

#pragma once

#include <gio/gio.h>

#define WEFT_TYPE_LAZY_LIST (weft_lazy_list_get_type ())

G_DECLARE_FINAL_TYPE (WeftLazyList, weft_lazy_list, WEFT, LAZY_LIST, GObject)

WeftLazyList *weft_lazy_list_new (void);
void weft_lazy_list_splice (WeftLazyList *self, guint position, guint n_removed, guint n_added);
/* Every row counts as changed. */
void weft_lazy_list_reset (WeftLazyList *self, guint length);
