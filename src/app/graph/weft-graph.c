/* SPDX-License-Identifier: MIT */

#include "analysis/weft-search.h"
#include "app/graph/weft-graph-private.h"
#include "app/weft-settings.h"
#include "app/window/weft-shortcuts.h"
#include "config.h"

#include <adwaita.h>
#include <glib/gi18n.h>

/* Rows are put in order again this often while the trace grows. */
#define ROWS_INTERVAL (500 * G_TIME_SPAN_MILLISECOND)

#define NOTICE_SECONDS 3
#define OFFER_SECONDS 8

enum
{
  PROP_0,
  PROP_SEARCH,
  PROP_ORDER,
  N_PROPS,
};

typedef struct
{
  WeftTrace *trace;
  WeftRowOptions *options;
  WeftRows *rows;
} RowsJob;

G_DEFINE_FINAL_TYPE (WeftGraph, weft_graph, GTK_TYPE_WIDGET)

static GParamSpec *properties[N_PROPS];
static guint selection_changed_signal;
static guint range_changed_signal;
static guint pin_toggled_signal;
static guint notice_signal;

const WeftView *
weft_graph_get_view (WeftGraph *self)
{
  return &self->view;
}

GActionGroup *
weft_graph_get_actions (WeftGraph *self)
{
  return G_ACTION_GROUP (self->actions);
}

GtkAdjustment *
weft_graph_get_adjustment (WeftGraph *self)
{
  return self->adjustment;
}

static AdwToast *
toast_new (const char *text, const char *button, const char *action)
{
  g_autofree char *escaped = g_markup_escape_text (text, -1);

  return g_object_new (ADW_TYPE_TOAST, "title", escaped, "button-label", button, "action-name",
                       action, "timeout", button != NULL ? OFFER_SECONDS : NOTICE_SECONDS, NULL);
}

void
weft_graph_offer (WeftGraph *self, const char *text, const char *button, const char *action)
{
  g_autoptr (AdwToast) toast = toast_new (text, button, action);

  g_signal_emit (self, notice_signal, 0, toast);
}

void
weft_graph_notice (WeftGraph *self, const char *text)
{
  weft_graph_offer (self, text, NULL, NULL);
}

void
weft_graph_report (WeftGraph *self, const char *text, const GError *error)
{
  g_autoptr (AdwToast) toast = toast_new (text, _ ("_Details"), "page.show-error");
  g_autofree char *details = g_utf8_make_valid (error->message, -1);

  adw_toast_set_action_target (toast, "(ss)", text, details);
  g_signal_emit (self, notice_signal, 0, toast);
}

static void
scrolled_cb (WeftGraph *self)
{
  int scroll = (int) gtk_adjustment_get_value (self->adjustment);

  if (self->view.trace == NULL || scroll == self->view.scroll)
    return;
  weft_view_set_scroll (&self->view, scroll);
  weft_graph_repaint (self);
}

void
weft_graph_repaint (WeftGraph *self)
{
  int room = weft_view_get_rows_bottom (&self->view) - WEFT_ROWS_TOP;

  if (self->view.trace == NULL)
    return;

  gtk_adjustment_configure (self->adjustment, self->view.scroll, 0,
                            MAX (self->view.rows->height, room), WEFT_ROW_HEIGHT, room, room);
  g_clear_object (&self->texture);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  weft_graph_update_actions (self);

  if (weft_view_get_range (&self->view).start != self->announced_range.start
      || weft_view_get_range (&self->view).end != self->announced_range.end)
    {
      self->announced_range = weft_view_get_range (&self->view);
      weft_graph_describe_range (self);
      g_signal_emit (self, range_changed_signal, 0);
    }
}

void
weft_graph_notify_selection (WeftGraph *self)
{
  weft_graph_repaint (self);
  weft_graph_describe_selection (self);
  g_signal_emit (self, selection_changed_signal, 0);
}

static gpointer
prepare_rows (gpointer owner)
{
  WeftGraph *self = owner;

  if (self->trace == NULL)
    return NULL;
  return g_memdup2 (
      &(RowsJob){ weft_trace_ref (self->trace), weft_row_options_copy (self->options) },
      sizeof (RowsJob));
}

static void
make_rows (gpointer data, GCancellable *cancellable)
{
  RowsJob *job = data;

  job->rows = weft_rows_new (job->trace, job->options, &WEFT_FILTER_ALL);
}

static void
apply_rows (gpointer owner, gpointer data, gboolean outdated)
{
  WeftGraph *self = owner;
  RowsJob *job = data;

  if (job->trace != self->view.trace)
    {
      WeftRange range = self->view.zoomed ? self->view.range : WEFT_RANGE_ALL;

      weft_view_reset (&self->view, job->trace, g_steal_pointer (&job->rows));
      weft_view_set_range (&self->view, range);
      weft_graph_notify_selection (self);
      return;
    }

  weft_view_set_rows (&self->view, g_steal_pointer (&job->rows));
  /* Many CPUs would hide what the filter found. */
  if (self->show_matches_when_ready && self->view.rows->threads_y > self->view.height / 2)
    weft_view_set_scroll (&self->view,
                          self->view.rows->threads_y - weft_view_get_fixed_height (&self->view));
  self->show_matches_when_ready = self->show_matches_when_ready && outdated;
  if (self->scroll_when_ready >= 0)
    weft_view_set_scroll (&self->view, self->scroll_when_ready);
  self->scroll_when_ready = outdated ? self->scroll_when_ready : -1;
  if (self->show_chain_when_ready)
    weft_view_reveal_chain (&self->view);
  self->show_chain_when_ready = self->show_chain_when_ready && outdated;
  if (self->reveal_when_ready)
    weft_view_reveal_selection (&self->view);
  self->reveal_when_ready = self->reveal_when_ready && outdated;
  weft_graph_repaint (self);
}

static void
rows_job_free (gpointer data)
{
  RowsJob *job = data;

  g_clear_pointer (&job->rows, weft_rows_free);
  weft_row_options_free (job->options);
  weft_trace_unref (job->trace);
  g_free (job);
}

void
weft_graph_set_trace (WeftGraph *self, WeftTrace *trace, gboolean growing)
{
  if (trace != self->trace)
    {
      /* These name things by their indices in the old trace. */
      g_array_set_size (self->options->pinned, 0);
      g_array_set_size (self->options->chain, 0);
      g_array_set_size (self->options->toggled, 0);
      weft_refresher_stop (&self->rows_refresher);
      weft_set_trace (&self->trace, trace);
      self->next_rows_time = 0;
    }

  if (!growing || g_get_monotonic_time () >= self->next_rows_time)
    {
      self->next_rows_time = g_get_monotonic_time () + ROWS_INTERVAL;
      weft_refresher_queue (&self->rows_refresher);
    }
  weft_graph_repaint (self);
}

void
weft_graph_toggle_pin (WeftGraph *self, WeftTrackId track)
{
  if (self->view.trace != self->trace)
    return;
  track = weft_track_get_pinnable (self->trace, track);
  weft_row_options_toggle_pin (self->options, track);
  weft_refresher_queue (&self->rows_refresher);
  g_signal_emit (self, pin_toggled_signal, 0, &track,
                 weft_row_options_is_pinned (self->options, track));
}

const GArray *
weft_graph_get_pins (WeftGraph *self)
{
  return self->options->pinned;
}

void
weft_graph_add_pins (WeftGraph *self, const WeftTrace *trace, const GArray *tracks)
{
  if (trace != self->trace || tracks->len == 0)
    return;
  for (guint i = 0; i < tracks->len; i++)
    if (!weft_row_options_is_pinned (self->options, g_array_index (tracks, WeftTrackId, i)))
      weft_row_options_toggle_pin (self->options, g_array_index (tracks, WeftTrackId, i));
  weft_refresher_queue (&self->rows_refresher);
}

void
weft_graph_set_place (WeftGraph *self, WeftRange range, int scroll)
{
  weft_view_set_range (&self->view, range);
  self->scroll_when_ready = scroll;
  weft_refresher_queue (&self->rows_refresher);
  weft_graph_repaint (self);
}

void
weft_graph_pin (WeftGraph *self, WeftTrackId track)
{
  if (!weft_row_options_is_pinned (self->options, track))
    weft_graph_toggle_pin (self, track);
  weft_view_set_scroll (&self->view, 0);
}

void
weft_graph_toggle_fold (WeftGraph *self, WeftGroupId group)
{
  weft_row_options_toggle_fold (self->options, group);
  weft_refresher_queue (&self->rows_refresher);
}

void
weft_graph_reveal_selection (WeftGraph *self)
{
  WeftTrackId track = self->view.selection.track;
  gboolean has_track = self->view.selection.kind == WEFT_SELECTION_SPAN
                       || self->view.selection.kind == WEFT_SELECTION_TRACK
                       || self->view.selection.has_track;

  if (has_track && weft_view_get_selected_row (&self->view) == NULL)
    {
      WeftTrackId owner = weft_track_get_pinnable (self->view.trace, track);
      WeftGroupId group = weft_row_options_get_group (self->options, self->view.trace, track);

      self->reveal_when_ready = TRUE;
      if (weft_row_options_is_folded (self->options, group))
        weft_graph_toggle_fold (self, group);
      if (track.type == WEFT_TRACK_LANE && self->options->hide_slices
          && !weft_row_options_is_pinned (self->options, track))
        g_action_group_change_action_state (G_ACTION_GROUP (self->actions), "hide-slices",
                                            g_variant_new_boolean (FALSE));
      if (group != WEFT_GROUP_PINNED && group != WEFT_GROUP_CHAIN && owner.type == WEFT_TRACK_THREAD
          && !weft_thread_matches (self->view.trace, owner.index, self->options->search))
        {
          g_object_set (self, "search", "", NULL);
          weft_graph_notice (self, _ ("The filter was cleared to show this thread"));
        }
    }
  weft_view_reveal_selection (&self->view);
  weft_graph_notify_selection (self);
}

static cairo_surface_t *
take_surface (WeftGraph *self, int width, int height)
{
  cairo_surface_t **surface = self->surfaces;

  while (*surface != NULL && cairo_surface_get_reference_count (*surface) > 1
         && surface < &self->surfaces[WEFT_GRAPH_SURFACES - 1])
    surface++;

  /* Fresh pages would cost more than painting them does. */
  if (*surface != NULL
      && (cairo_surface_get_reference_count (*surface) > 1
          || cairo_image_surface_get_width (*surface) != width
          || cairo_image_surface_get_height (*surface) != height))
    g_clear_pointer (surface, cairo_surface_destroy);
  if (*surface == NULL)
    *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
  return *surface;
}

static GdkTexture *
paint (WeftGraph *self)
{
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  int width = self->view.width * scale, height = self->view.height * scale;
  cairo_surface_t *surface = take_surface (self, width, height);
  gsize stride = (gsize) cairo_image_surface_get_stride (surface);
  g_autoptr (GBytes) pixels = NULL;

  if (cairo_surface_status (surface) != CAIRO_STATUS_SUCCESS)
    return NULL;

  cairo_surface_set_device_scale (surface, scale, scale);
  weft_painter_set_style (self->painter, weft_get_style ());
  weft_painter_set_hovered_row (
      self->painter, self->has_pointer ? weft_view_find_row (&self->view, self->pointer_y) : NULL);
  weft_painter_paint (self->painter, &self->view, surface);

  pixels = g_bytes_new_with_free_func (
      cairo_image_surface_get_data (surface), stride * (gsize) height,
      (GDestroyNotify) cairo_surface_destroy, cairo_surface_reference (surface));
  return gdk_memory_texture_new (width, height, GDK_MEMORY_DEFAULT, pixels, stride);
}

static void
weft_graph_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  WeftGraph *self = WEFT_GRAPH (widget);

  if (self->view.trace == NULL || self->view.width <= 0 || self->view.height <= 0)
    return;

  if (self->texture == NULL)
    self->texture = paint (self);
  if (self->texture != NULL)
    gtk_snapshot_append_texture (
        snapshot, self->texture,
        &GRAPHENE_RECT_INIT (0, 0, (float) self->view.width, (float) self->view.height));
}

static void
weft_graph_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WeftGraph *self = WEFT_GRAPH (widget);

  self->view.width = width;
  self->view.height = height;
  if (self->view.trace != NULL)
    weft_view_set_scroll (&self->view, self->view.scroll);
  weft_graph_repaint (self);
  gtk_popover_present (self->context_menu);
}

static void
weft_graph_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftGraph *self = WEFT_GRAPH (object);

  if (id == PROP_SEARCH)
    g_value_set_string (value, self->options->search != NULL ? self->options->search : "");
  else
    g_value_set_uint (value, self->options->order);
}

static void
weft_graph_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WeftGraph *self = WEFT_GRAPH (object);

  if (id == PROP_SEARCH)
    {
      g_free (self->options->search);
      self->options->search = g_value_dup_string (value);
    }
  else
    self->options->order = g_value_get_uint (value);

  self->view.scroll = 0;
  self->show_matches_when_ready = self->options->search != NULL && *self->options->search != '\0';
  weft_refresher_queue (&self->rows_refresher);
}

static void
row_height_changed_cb (WeftGraph *self)
{
  static const int bar_heights[] = { 12, WEFT_BAR_HEIGHT, 24 };

  self->options->bar_height = bar_heights[g_settings_get_enum (weft_get_settings (), "row-height")];
  weft_refresher_queue (&self->rows_refresher);
}

const char *
weft_graph_get_font_family (WeftGraph *self)
{
  return pango_font_description_get_family (
      pango_context_get_font_description (gtk_widget_get_pango_context (GTK_WIDGET (self))));
}

static void
weft_graph_dispose (GObject *object)
{
  WeftGraph *self = WEFT_GRAPH (object);

  weft_refresher_stop (&self->rows_refresher);
  weft_set_trace (&self->trace, NULL);
  weft_view_clear (&self->view);
  gtk_widget_dispose_template (GTK_WIDGET (self), WEFT_TYPE_GRAPH);

  G_OBJECT_CLASS (weft_graph_parent_class)->dispose (object);
}

static void
weft_graph_finalize (GObject *object)
{
  WeftGraph *self = WEFT_GRAPH (object);

  g_clear_object (&self->texture);
  for (guint i = 0; i < WEFT_GRAPH_SURFACES; i++)
    g_clear_pointer (&self->surfaces[i], cairo_surface_destroy);
  weft_painter_free (self->painter);
  weft_row_options_free (self->options);
  g_object_unref (self->adjustment);
  g_object_unref (self->actions);
  g_free (self->selection_text);
  g_free (self->description);

  G_OBJECT_CLASS (weft_graph_parent_class)->finalize (object);
}

static void
weft_graph_class_init (WeftGraphClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = weft_graph_get_property;
  object_class->set_property = weft_graph_set_property;
  object_class->dispose = weft_graph_dispose;
  object_class->finalize = weft_graph_finalize;
  widget_class->snapshot = weft_graph_snapshot;
  widget_class->size_allocate = weft_graph_size_allocate;
  widget_class->query_tooltip = weft_graph_query_tooltip;

  properties[PROP_SEARCH] =
      g_param_spec_string ("search", NULL, NULL, "", G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
  properties[PROP_ORDER] = g_param_spec_uint ("order", NULL, NULL, 0, WEFT_ROW_ORDER_ID, 0,
                                              G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  selection_changed_signal = g_signal_new ("selection-changed", G_TYPE_FROM_CLASS (klass),
                                           G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  range_changed_signal = g_signal_new ("range-changed", G_TYPE_FROM_CLASS (klass),
                                       G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  notice_signal = g_signal_new ("notice", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, ADW_TYPE_TOAST);
  pin_toggled_signal =
      g_signal_new ("pin-toggled", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_BOOLEAN);

  weft_bind_widget_keys (widget_class, WEFT_KEYS_OF_GRAPH);
  gtk_widget_class_set_css_name (widget_class, "weft-graph");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_widget_class_set_template_from_resource (widget_class, WEFT_RESOURCE_PATH "/weft-graph.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftGraph, context_menu);
}

static void
weft_graph_init (WeftGraph *self)
{
  static const WeftRefresherFuncs rows_funcs = { prepare_rows, make_rows, apply_rows,
                                                 rows_job_free };

  self->options = weft_row_options_new ();
  self->scroll_when_ready = -1;
  self->painter = weft_painter_new (weft_graph_get_font_family (self));
  self->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  weft_refresher_init (&self->rows_refresher, &rows_funcs, self);

  gtk_widget_init_template (GTK_WIDGET (self));
  weft_graph_init_actions (self);
  weft_graph_init_pointer (self);

  g_signal_connect_object (self->adjustment, "value-changed", G_CALLBACK (scrolled_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (weft_graph_repaint), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (weft_get_settings (), "changed::row-height",
                           G_CALLBACK (row_height_changed_cb), self, G_CONNECT_SWAPPED);
  row_height_changed_cb (self);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (weft_graph_repaint), NULL);
}
