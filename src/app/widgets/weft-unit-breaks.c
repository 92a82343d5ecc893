/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-unit-breaks.h"

#include <gtk/gtk.h>

#define AMOUNT                                                                                     \
  "\\d (?:%|(?:[nµm]?s|min|h|[kMG]?Hz|[KMG]i?B|kB|bytes|ticks?)\\b)|\\b(?:CPU|RT|nice) -?\\d"

static GRegex *amount;

static gboolean
is_other_attribute (PangoAttribute *attribute, gpointer unused)
{
  return attribute->klass->type != PANGO_ATTR_ALLOW_BREAKS;
}

static PangoAttrList *
dup_other_attributes (GtkLabel *label)
{
  g_autoptr (PangoAttrList) all = pango_attr_list_copy (gtk_label_get_attributes (label));
  PangoAttrList *others =
      all != NULL ? pango_attr_list_filter (all, is_other_attribute, NULL) : NULL;

  return others != NULL ? others : pango_attr_list_new ();
}

static void
forbid_breaks_cb (GtkLabel *label)
{
  g_autoptr (PangoAttrList) attributes = dup_other_attributes (label);
  g_autoptr (GMatchInfo) match = NULL;
  int start, end;

  if (!g_regex_match (amount, gtk_label_get_text (label), 0, &match)
      && gtk_label_get_attributes (label) == NULL)
    return;

  for (; g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      PangoAttribute *attribute = pango_attr_allow_breaks_new (FALSE);

      g_match_info_fetch_pos (match, 0, &start, &end);
      attribute->start_index = (guint) start;
      attribute->end_index = (guint) end;
      pango_attr_list_insert (attributes, attribute);
    }
  gtk_label_set_attributes (label, attributes);
}

static gboolean
realized_cb (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  gpointer label = g_value_get_object (values);

  if (GTK_IS_LABEL (label) && gtk_label_get_wrap (label))
    {
      g_signal_handlers_disconnect_by_func (label, forbid_breaks_cb, NULL);
      g_signal_connect (label, "notify::label", G_CALLBACK (forbid_breaks_cb), NULL);
      forbid_breaks_cb (label);
    }
  return TRUE;
}

void
weft_keep_numbers_with_units (void)
{
  g_autoptr (GTypeClass) widget_class = g_type_class_ref (GTK_TYPE_WIDGET);

  if (amount != NULL)
    return;
  amount = g_regex_new (AMOUNT, 0, 0, NULL);
  g_signal_add_emission_hook (g_signal_lookup ("realize", GTK_TYPE_WIDGET), 0, realized_cb, NULL,
                              NULL);
}
