/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-flame-pane.h"

#include "analysis/flame/weft-flame-words.h"
#include "app/panes/weft-flame-choices.h"
#include "app/panes/weft-function-list.h"
#include "app/weft-compat.h"
#include "app/weft-export.h"
#include "app/weft-settings.h"
#include "config.h"
#include "document/weft-flame-job.h"
#include "document/weft-refresher.h"
#include "export/weft-folded.h"
#include "model/weft-sample.h"
#include "timeline/weft-flame-svg.h"

#include <glib/gi18n.h>

#define SVG_WIDTH 1600

struct _WeftFlamePane
{
  AdwBin parent_instance;

  /* Template */
  GtkDropDown *events;
  GtkDropDown *baselines;
  GtkEditable *search;
  GtkLabel *caption;
  GtkStack *stack;
  GtkWidget *results;
  GtkLabel *status;
  WeftFlameView *view;
  WeftFunctionList *functions;

  WeftDocument *document; /* weak */
  WeftFlameChoices choices;
  WeftRefresher refresher;
  WeftFlameMode mode;
  WeftFlame *flame;       /* NULL while the one that is shown is pruned */
  gboolean is_completing; /* the next flame graph is the whole of that one */
};

static void pane_init (WeftPaneInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftFlamePane, weft_flame_pane, ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_PANE, pane_init))

static const char *const mode_names[] = { "on-cpu", "off-cpu", "difference" };

static gpointer
prepare (gpointer owner)
{
  WeftFlamePane *self = owner;
  WeftFlameJob *job;

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)) || self->document == NULL
      || weft_document_get_loaded_trace (self->document) == NULL)
    return NULL;
  job = weft_flame_job_new (
      self->document, self->mode, weft_flame_choices_get_event (&self->choices),
      self->mode == WEFT_FLAME_MODE_DIFFERENCE ? weft_flame_choices_get_baseline (&self->choices)
                                               : NULL);
  job->may_prune = !self->is_completing;
  return job;
}

static void
work (gpointer job, GCancellable *cancellable)
{
  weft_flame_job_run (job, cancellable);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftFlamePane *self = owner;
  WeftFlameJob *job = data;
  gboolean is_empty =
      job->flame == NULL
      || weft_call_tree_get_node (job->flame->tree, WEFT_ROOT_NODE)->weight.total == 0;
  g_autofree char *outline = !is_empty ? weft_flame_dup_outline (job->flame) : NULL;
  g_autofree char *caption = g_strjoin (" · ", job->caption, outline, NULL);

  if (self->is_completing && !is_empty)
    weft_flame_view_complete (self->view, job->flame);
  else
    weft_flame_view_set_flame (self->view, is_empty ? NULL : job->flame);

  /* The table, the search and the exports need every stack. */
  self->is_completing = !is_empty && job->flame->is_pruned;
  g_clear_pointer (&self->flame, weft_flame_unref);
  if (self->is_completing)
    weft_refresher_queue (&self->refresher);
  else if (!is_empty)
    self->flame = g_steal_pointer (&job->flame);

  gtk_label_set_text (self->caption, caption);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->caption), caption);
  gtk_label_set_text (self->status, job->error != NULL ? job->error->message
                                    : job->mode == WEFT_FLAME_MODE_OFF_CPU
                                        ? _ ("No thread was off its CPU here")
                                        : _ ("No sample was taken here"));
  gtk_stack_set_visible_child (self->stack, is_empty ? GTK_WIDGET (self->status) : self->results);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "flame.save-svg", self->flame != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "flame.save-folded", self->flame != NULL);
  weft_function_list_set_flame (self->functions, self->flame);
}

static void
update_cb (WeftFlamePane *self)
{
  self->is_completing = FALSE;
  weft_refresher_stop (&self->refresher);
  weft_refresher_queue (&self->refresher);
}

static void
update_choices (WeftFlamePane *self)
{
  if (self->document == NULL)
    return;
  weft_flame_choices_update (&self->choices, self->document, self->mode);
  update_cb (self);
}

/* The choices hold the other tabs' traces. */
static void
tab_closed_cb (WeftFlamePane *self, AdwTabPage *page, int position, AdwTabView *tabs)
{
  if (gtk_widget_get_root (GTK_WIDGET (tabs)) != NULL
      && gtk_widget_is_ancestor (GTK_WIDGET (self), GTK_WIDGET (tabs))
      && !gtk_widget_is_ancestor (GTK_WIDGET (self), adw_tab_page_get_child (page)))
    update_choices (self);
}
static void
map_cb (WeftFlamePane *self)
{
  GtkWidget *tabs = gtk_widget_get_ancestor (GTK_WIDGET (self), ADW_TYPE_TAB_VIEW);

  if (tabs != NULL)
    {
      g_signal_handlers_disconnect_by_func (tabs, tab_closed_cb, self);
      g_signal_connect_object (tabs, "page-detached", G_CALLBACK (tab_closed_cb), self,
                               G_CONNECT_SWAPPED);
    }
  update_choices (self);
}

static void
markers_changed_cb (WeftFlamePane *self)
{
  if (self->mode == WEFT_FLAME_MODE_DIFFERENCE && !weft_document_is_searching (self->document))
    update_cb (self);
}

typedef struct
{
  WeftFlame *flame;
  guint32 zoomed;
  char *title; /* NULL for folded stacks */
  WeftStyle style;
} Saving;

static void
saving_free (gpointer data)
{
  weft_flame_unref (((Saving *) data)->flame);
  g_free (((Saving *) data)->title);
  g_free (data);
}

static gboolean
write_flame (FILE *out, gpointer data, GError **error)
{
  const Saving *saving = data;

  if (saving->title != NULL)
    weft_flame_write_svg (saving->flame, saving->zoomed, saving->title, SVG_WIDTH, saving->style,
                          out);
  else
    weft_flame_write_folded (saving->flame, out);
  return TRUE;
}

static void
save (WeftFlamePane *self, GFile *file, gboolean as_svg)
{
  if (self->flame != NULL && self->document != NULL)
    weft_export (self->document, file,
                 (WeftExport){
                     write_flame,
                     g_memdup2 (&(Saving){ weft_flame_ref (self->flame),
                                           weft_flame_view_get_zoomed (self->view),
                                           as_svg ? weft_document_dup_title (self->document) : NULL,
                                           weft_get_style () },
                                sizeof (Saving)),
                     saving_free, _ ("The flame graph was saved"),
                     _ ("The flame graph cannot be written") });
}

static void
save_svg (gpointer widget, GFile *file)
{
  save (widget, file, TRUE);
}

static void
save_folded (gpointer widget, GFile *file)
{
  save (widget, file, FALSE);
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gboolean as_svg = g_str_equal (action, "flame.save-svg");

  weft_choose_file_to_save (widget, _ ("Save the Flame Graph"),
                            as_svg ? "flame.svg" : "flame.folded", as_svg ? save_svg : save_folded,
                            widget);
}

static void
zoom_out_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  weft_flame_view_zoom (WEFT_FLAME_PANE (widget)->view, WEFT_ROOT_NODE);
}

GtkWidget *
weft_flame_pane_new (WeftDocument *document)
{
  WeftFlamePane *self;
  const WeftTrace *trace;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);

  self = g_object_new (WEFT_TYPE_FLAME_PANE, NULL);
  g_set_weak_pointer (&self->document, document);
  trace = weft_document_get_trace (document);
  if (trace != NULL && weft_trace_count_samples (trace) == 0)
    g_object_set (self, "mode", mode_names[WEFT_FLAME_MODE_OFF_CPU], NULL);

  g_signal_connect_object (document, "selection-changed", G_CALLBACK (update_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "notify::search", G_CALLBACK (update_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "notify::loading", G_CALLBACK (update_choices), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "markers-changed", G_CALLBACK (markers_changed_cb), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static WeftTableModelView *
get_rows (WeftPane *pane)
{
  return weft_function_list_get_rows (WEFT_FLAME_PANE (pane)->functions);
}

static void
pane_init (WeftPaneInterface *iface)
{
  iface->get_rows = get_rows;
}

/* "mode" is the only property. */
static void
weft_flame_pane_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_static_string (value, mode_names[WEFT_FLAME_PANE (object)->mode]);
}

static void
weft_flame_pane_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WeftFlamePane *self = WEFT_FLAME_PANE (object);

  for (WeftFlameMode mode = 0; mode < G_N_ELEMENTS (mode_names); mode++)
    if (g_strcmp0 (g_value_get_string (value), mode_names[mode]) == 0)
      self->mode = mode;
  update_choices (self);
}

static void
weft_flame_pane_dispose (GObject *object)
{
  WeftFlamePane *self = WEFT_FLAME_PANE (object);

  weft_refresher_stop (&self->refresher);
  weft_flame_choices_clear (&self->choices);
  g_clear_pointer (&self->flame, weft_flame_unref);
  g_clear_weak_pointer (&self->document);

  G_OBJECT_CLASS (weft_flame_pane_parent_class)->dispose (object);
}

static void
weft_flame_pane_class_init (WeftFlamePaneClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = weft_flame_pane_get_property;
  object_class->set_property = weft_flame_pane_set_property;
  object_class->dispose = weft_flame_pane_dispose;
  g_object_class_install_property (
      object_class, 1,
      g_param_spec_string ("mode", NULL, NULL, mode_names[0],
                           G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_install_property_action (widget_class, "flame.mode", "mode");
  gtk_widget_class_install_action (widget_class, "flame.zoom-out", NULL, zoom_out_cb);
  gtk_widget_class_install_action (widget_class, "flame.save-svg", NULL, save_cb);
  gtk_widget_class_install_action (widget_class, "flame.save-folded", NULL, save_cb);

  g_type_ensure (WEFT_TYPE_FLAME_VIEW);
  g_type_ensure (WEFT_TYPE_FUNCTION_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-flame-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftFlamePane, events);
  gtk_widget_class_bind_template_child (widget_class, WeftFlamePane, baselines);
  gtk_widget_class_bind_template_child (widget_class, WeftFlamePane, search);
  gtk_widget_class_bind_template_child (widget_class, WeftFlamePane, caption);
  gtk_widget_class_bind_template_child (widget_class, WeftFlamePane, stack);
  gtk_widget_class_bind_template_child (widget_class, WeftFlamePane, results);
  gtk_widget_class_bind_template_child (widget_class, WeftFlamePane, status);
  gtk_widget_class_bind_template_child (widget_class, WeftFlamePane, view);
  gtk_widget_class_bind_template_child (widget_class, WeftFlamePane, functions);
  gtk_widget_class_bind_template_callback (widget_class, update_cb);
  gtk_widget_class_bind_template_callback (widget_class, map_cb);
}

static void
weft_flame_pane_init (WeftFlamePane *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply,
                                            (GDestroyNotify) weft_flame_job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
  weft_flame_choices_init (&self->choices, self->events, self->baselines);
  weft_function_list_connect (self->functions, self->view, self->search);
}
