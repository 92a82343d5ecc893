/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-lazy-list.h"

struct _WeftLazyList
{
  GObject parent_instance;

  guint length;
};

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return WEFT_LAZY_LIST (model)->length;
}

static gpointer
get_item (GListModel *model, guint position)
{
  return position < get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftLazyList, weft_lazy_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

WeftLazyList *
weft_lazy_list_new (void)
{
  return g_object_new (WEFT_TYPE_LAZY_LIST, NULL);
}

void
weft_lazy_list_splice (WeftLazyList *self, guint position, guint n_removed, guint n_added)
{
  g_return_if_fail (WEFT_IS_LAZY_LIST (self));
  g_return_if_fail (position <= self->length && n_removed <= self->length - position);

  self->length += n_added - n_removed;
  g_list_model_items_changed (G_LIST_MODEL (self), position, n_removed, n_added);
}

void
weft_lazy_list_reset (WeftLazyList *self, guint length)
{
  g_return_if_fail (WEFT_IS_LAZY_LIST (self));

  /* In two steps: given one items-changed, GTK would search all the new items for the old ones. */
  weft_lazy_list_splice (self, 0, self->length, 0);
  weft_lazy_list_splice (self, 0, 0, length);
}

static void
weft_lazy_list_class_init (WeftLazyListClass *klass)
{
}

static void
weft_lazy_list_init (WeftLazyList *self)
{
}
