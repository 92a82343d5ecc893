/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-domain-pane.h"

#include "app/panes/weft-domain-page.h"
#include "app/widgets/weft-page-list.h"
#include "config.h"

#include <glib/gi18n.h>

struct _WeftDomainPane
{
  AdwBin parent_instance;

  /* Template */
  GtkWidget *sidebar;
  GtkStack *stack;

  const WeftPaneInfo *info;
};

static void pane_init (WeftPaneInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftDomainPane, weft_domain_pane, ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_PANE, pane_init))

GtkWidget *
weft_domain_pane_new (const WeftPaneInfo *info, WeftDocument *document)
{
  WeftDomainPane *self;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);
  g_return_val_if_fail (info != NULL, NULL);

  self = g_object_new (WEFT_TYPE_DOMAIN_PANE, NULL);
  self->info = info;
  gtk_widget_set_visible (self->sidebar, weft_list_length (info->pages) > 1);
  WEFT_FOREACH (page, info->pages)
    gtk_stack_add_titled (self->stack, GTK_WIDGET (weft_domain_page_new (page, document)),
                          page->table->name, _ (page->title));
  return GTK_WIDGET (self);
}

static WeftTableModelView *
get_rows (WeftPane *pane)
{
  return weft_table_view_get_rows (weft_domain_page_get_table (
      WEFT_DOMAIN_PAGE (gtk_stack_get_visible_child (WEFT_DOMAIN_PANE (pane)->stack))));
}

static void
show_subset (WeftPane *pane, WeftSubset *subset)
{
  WeftDomainPane *self = WEFT_DOMAIN_PANE (pane);

  WEFT_FOREACH (page, self->info->pages)
    weft_table_view_show (weft_domain_page_get_table (WEFT_DOMAIN_PAGE (
                              gtk_stack_get_child_by_name (self->stack, page->table->name))),
                          subset);
}

static void
pane_init (WeftPaneInterface *iface)
{
  iface->get_rows = get_rows;
  iface->show_subset = show_subset;
}

static void
weft_domain_pane_class_init (WeftDomainPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (WEFT_TYPE_PAGE_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-domain-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftDomainPane, stack);
  gtk_widget_class_bind_template_child (widget_class, WeftDomainPane, sidebar);
}

static void
weft_domain_pane_init (WeftDomainPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
