/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-pane.h"

G_DEFINE_INTERFACE (WeftPane, weft_pane, GTK_TYPE_WIDGET)

static void
weft_pane_default_init (WeftPaneInterface *iface)
{
}

void
weft_pane_show_subset (WeftPane *self, WeftSubset *subset)
{
  g_return_if_fail (WEFT_IS_PANE (self));
  g_return_if_fail (subset != NULL);

  if (WEFT_PANE_GET_IFACE (self)->show_subset != NULL)
    WEFT_PANE_GET_IFACE (self)->show_subset (self, subset);
}

WeftTableModelView *
weft_pane_get_rows (WeftPane *self)
{
  g_return_val_if_fail (WEFT_IS_PANE (self), NULL);

  return WEFT_PANE_GET_IFACE (self)->get_rows != NULL ? WEFT_PANE_GET_IFACE (self)->get_rows (self)
                                                      : NULL;
}

const char *
weft_pane_get_headline (WeftPane *self)
{
  WeftPaneInterface *iface = WEFT_PANE_GET_IFACE (self);

  return iface->get_headline != NULL ? iface->get_headline (self) : NULL;
}
