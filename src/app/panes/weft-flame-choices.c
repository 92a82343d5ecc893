/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-flame-choices.h"

#include "model/weft-sample.h"

#include <glib/gi18n.h>

#define LONGEST_TITLE 30

void
weft_flame_choices_init (WeftFlameChoices *self, GtkDropDown *events, GtkDropDown *baselines)
{
  *self = (WeftFlameChoices){ events, baselines, g_ptr_array_new_with_free_func (g_free),
                              g_ptr_array_new_with_free_func ((GDestroyNotify) weft_trace_unref) };
}

void
weft_flame_choices_clear (WeftFlameChoices *self)
{
  g_clear_pointer (&self->event_names, g_ptr_array_unref);
  g_clear_pointer (&self->traces, g_ptr_array_unref);
}

const char *
weft_flame_choices_get_event (const WeftFlameChoices *self)
{
  guint i = gtk_drop_down_get_selected (self->events);

  return i < self->event_names->len ? self->event_names->pdata[i] : NULL;
}

WeftTrace *
weft_flame_choices_get_baseline (const WeftFlameChoices *self)
{
  guint i = gtk_drop_down_get_selected (self->baselines) - 1;

  return i < self->traces->len ? self->traces->pdata[i] : NULL;
}

static void
offer (GtkDropDown *list, GtkStringList *titles, guint chosen, gboolean is_visible)
{
  gtk_drop_down_set_model (list, G_LIST_MODEL (titles));
  gtk_drop_down_set_selected (list, chosen);
  gtk_widget_set_visible (GTK_WIDGET (list), is_visible);
}

static void
list_events (WeftFlameChoices *self, const WeftTrace *trace, gboolean is_used)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);
  g_autofree char *before = g_strdup (weft_flame_choices_get_event (self));
  guint chosen = 0;

  g_ptr_array_set_size (self->event_names, 0);
  for (guint i = 0; trace != NULL && i < weft_trace_count_sample_types (trace); i++)
    {
      guint type = weft_trace_get_sample_type (trace, i);
      const char *name = weft_trace_get_event_type_name (trace, type);

      if (before != NULL ? g_str_equal (name, before)
                         : type == weft_trace_get_main_sample_type (trace))
        chosen = i;
      g_ptr_array_add (self->event_names, g_strdup (name));
      gtk_string_list_take (titles, weft_shorten (weft_dup_printable (name), LONGEST_TITLE));
    }
  offer (self->events, titles, chosen, is_used && self->event_names->len > 1);
}

static void
list_baselines (WeftFlameChoices *self, WeftDocument *own, gboolean is_used)
{
  AdwTabView *tabs =
      ADW_TAB_VIEW (gtk_widget_get_ancestor (GTK_WIDGET (self->baselines), ADW_TYPE_TAB_VIEW));
  g_autoptr (GtkStringList) titles =
      gtk_string_list_new ((const char *[]){ _ ("Late Against Normal"), NULL });
  g_autoptr (GPtrArray) old = g_ptr_array_ref (self->traces);
  const WeftTrace *before = weft_flame_choices_get_baseline (self);
  guint chosen = 0;

  g_ptr_array_unref (self->traces);
  self->traces = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_trace_unref);
  for (int i = 0; is_used && tabs != NULL && i < adw_tab_view_get_n_pages (tabs); i++)
    {
      g_autoptr (WeftDocument) document = NULL;
      g_autofree char *title = NULL;
      WeftTrace *trace;

      g_object_get (adw_tab_page_get_child (adw_tab_view_get_nth_page (tabs, i)), "document",
                    &document, NULL);
      trace = weft_document_get_loaded_trace (document);
      if (document == own || trace == NULL || !weft_trace_has_flame (trace))
        continue;
      g_ptr_array_add (self->traces, weft_trace_ref (trace));
      chosen = trace == before ? self->traces->len : chosen;
      title = weft_shorten (weft_document_dup_title (document), LONGEST_TITLE);
      gtk_string_list_take (titles, g_strdup_printf (_ ("Against %s"), title));
    }
  offer (self->baselines, titles, chosen, is_used);
}

void
weft_flame_choices_update (WeftFlameChoices *self, WeftDocument *document, WeftFlameMode mode)
{
  list_events (self, weft_document_get_loaded_trace (document), mode != WEFT_FLAME_MODE_OFF_CPU);
  list_baselines (self, document, mode == WEFT_FLAME_MODE_DIFFERENCE);
}
