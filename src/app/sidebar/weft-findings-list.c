/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-findings-list.h"

#include "app/sidebar/weft-marker-row.h"
#include "app/widgets/weft-lazy-list.h"
#include "config.h"

#define NONE G_MAXUINT

struct _WeftFindingsList
{
  AdwBin parent_instance;

  GtkWidget *view;
  WeftLazyList *rows;
  GtkSingleSelection *selection;
  WeftDocument *document;
  WeftFindings *findings;
  guint expanded; /* the entry whose members follow it, or NONE */
  gboolean is_following;
};

G_DEFINE_FINAL_TYPE (WeftFindingsList, weft_findings_list, ADW_TYPE_BIN)

static const WeftFinding *
get_entry (WeftFindingsList *self, guint entry)
{
  return &g_array_index (self->findings->entries, WeftFinding, entry);
}

static guint
count_member_rows (WeftFindingsList *self)
{
  return self->expanded != NONE ? get_entry (self, self->expanded)->count : 0;
}

/* NONE for a member's row. */
static guint
get_entry_at (WeftFindingsList *self, guint position)
{
  if (position <= self->expanded)
    return position;
  return position - self->expanded > count_member_rows (self) ? position - count_member_rows (self)
                                                              : NONE;
}

static const WeftMarker *
get_marker_at (WeftFindingsList *self, guint position)
{
  guint entry = get_entry_at (self, position);

  return entry != NONE ? &get_entry (self, entry)->marker
                       : &g_array_index (self->findings->members, WeftMarker,
                                         get_entry (self, self->expanded)->first + position
                                             - self->expanded - 1);
}

static void
setup_cb (WeftFindingsList *self, GtkListItem *item)
{
  gtk_list_item_set_child (item, g_object_new (WEFT_TYPE_MARKER_ROW, NULL));
}

static void
bind_cb (WeftFindingsList *self, GtkListItem *item)
{
  WeftMarkerRow *row = WEFT_MARKER_ROW (gtk_list_item_get_child (item));
  guint position = gtk_list_item_get_position (item), entry = get_entry_at (self, position);

  if (entry != NONE)
    weft_marker_row_show_finding (row, self->findings, entry, entry == self->expanded);
  else
    weft_marker_row_show_member (row, weft_markers_get_trace (self->findings->markers),
                                 get_marker_at (self, position));
}

static void
selected_cb (WeftFindingsList *self)
{
  guint position = gtk_single_selection_get_selected (self->selection);

  if (position != GTK_INVALID_LIST_POSITION && !self->is_following)
    weft_document_show_marker (self->document, get_marker_at (self, position));
}

/* The row of the marker, or else of the entry that it is folded into. */
static guint
find_position (WeftFindingsList *self, const WeftMarker *marker)
{
  for (guint entry = 0; entry < self->findings->entries->len; entry++)
    for (guint i = 0;
         get_entry (self, entry)->marker.kind == marker->kind && i < get_entry (self, entry)->count;
         i++)
      if (weft_marker_compare (&g_array_index (self->findings->members, WeftMarker,
                                               get_entry (self, entry)->first + i),
                               marker)
          == 0)
        return entry
               + (entry == self->expanded  ? i + 1
                  : entry > self->expanded ? count_member_rows (self)
                                           : 0);
  return GTK_INVALID_LIST_POSITION;
}

static void
follow_selection (WeftFindingsList *self)
{
  const WeftSelection *selection = &weft_document_get_view (self->document)->selection;
  guint position = gtk_single_selection_get_selected (self->selection);

  if (self->findings == NULL
      || (selection->has_marker && position != GTK_INVALID_LIST_POSITION
          && weft_marker_compare (get_marker_at (self, position), &selection->marker) == 0))
    return;

  position =
      selection->has_marker ? find_position (self, &selection->marker) : GTK_INVALID_LIST_POSITION;
  self->is_following = TRUE;
  gtk_single_selection_set_selected (self->selection, position);
  self->is_following = FALSE;
  if (position != GTK_INVALID_LIST_POSITION)
    gtk_widget_activate_action (self->view, "list.scroll-to-item", "u", position);
}

static void
expand (WeftFindingsList *self, guint entry)
{
  guint before = self->expanded, n_rows = count_member_rows (self);

  self->is_following = TRUE;
  self->expanded = NONE;
  if (before != NONE)
    weft_lazy_list_splice (self->rows, before, 1 + n_rows, 1);
  if (entry != before)
    {
      self->expanded = entry;
      weft_lazy_list_splice (self->rows, entry, 1, 1 + count_member_rows (self));
    }
  self->is_following = FALSE;
  follow_selection (self);
  gtk_widget_activate_action (self->view, "list.scroll-to-item", "u", entry);
}

static void
expand_cb (GtkWidget *widget, const char *action, GVariant *entry)
{
  expand (WEFT_FINDINGS_LIST (widget), g_variant_get_uint32 (entry));
}

static void
activate_cb (WeftFindingsList *self, guint position)
{
  guint entry = get_entry_at (self, position);

  weft_document_show_marker (self->document, get_marker_at (self, position));
  if (entry != NONE && get_entry (self, entry)->count > 1)
    expand (self, entry);
}

void
weft_findings_list_show (WeftFindingsList *self, WeftFindings *findings)
{
  g_return_if_fail (WEFT_IS_FINDINGS_LIST (self));

  if (findings == self->findings)
    return;

  weft_lazy_list_reset (self->rows, 0);
  g_clear_pointer (&self->findings, weft_findings_unref);
  self->expanded = NONE;
  if (findings == NULL)
    return;
  self->findings = weft_findings_ref (findings);
  weft_lazy_list_reset (self->rows, findings->entries->len);
}

void
weft_findings_list_set_document (WeftFindingsList *self, WeftDocument *document)
{
  g_return_if_fail (WEFT_IS_FINDINGS_LIST (self));
  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (self->document == NULL);

  self->document = document;
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (follow_selection), self,
                           G_CONNECT_SWAPPED);
}

static void
weft_findings_list_dispose (GObject *object)
{
  WeftFindingsList *self = WEFT_FINDINGS_LIST (object);

  weft_findings_list_show (self, NULL);
  g_clear_object (&self->rows);
  g_clear_object (&self->selection);

  G_OBJECT_CLASS (weft_findings_list_parent_class)->dispose (object);
}

static void
weft_findings_list_class_init (WeftFindingsListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_findings_list_dispose;
  gtk_widget_class_install_action (widget_class, "findings.expand", "u", expand_cb);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-findings-list.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftFindingsList, view);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_cb);
  gtk_widget_class_bind_template_callback (widget_class, setup_cb);
}

static void
weft_findings_list_init (WeftFindingsList *self)
{
  self->expanded = NONE;
  self->rows = weft_lazy_list_new ();
  self->selection = g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect",
                                  TRUE, "model", self->rows, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_list_view_set_model (GTK_LIST_VIEW (self->view), GTK_SELECTION_MODEL (self->selection));
  g_signal_connect_object (self->selection, "notify::selected-item", G_CALLBACK (selected_cb), self,
                           G_CONNECT_SWAPPED);
}
