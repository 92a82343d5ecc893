/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-bar-chart.h"

#include "app/weft-settings.h"
#include "config.h"
#include "document/weft-refresher.h"
#include "model/weft-time-display.h"
#include "timeline/weft-theme.h"

#include <glib/gi18n.h>
#include <math.h>

#define GAP 4
#define WIDEST_BAR 16
#define LOWEST_BAR 2
#define FLAG_SIZE 6
/* The scale starts at a power of ten that is at least this far below the median. */
#define ROOM_BELOW_MEDIAN 5

typedef struct
{
  gint64 time;
  gint64 duration;
  guint64 row;
  gboolean is_late;
} Bar;

typedef struct
{
  const WeftPanePage *page;
  WeftTableModel *model;
  GArray *bars; /* of Bar */
  guint n_late;
  gint64 median, p90, p99, longest;
} Series;

struct _WeftBarChart
{
  AdwBin parent_instance;

  /* Template */
  GtkLabel *summary;
  GtkDrawingArea *area;

  WeftRefresher refresher;
  const WeftPanePage *page;
  WeftTableModel *model;
  Series series; /* it has no bars until they are worked out */

  /* As it was last drawn */
  graphene_rect_t plot;
  guint n_slots;
  double slot_width;
};

G_DEFINE_FINAL_TYPE (WeftBarChart, weft_bar_chart, ADW_TYPE_BIN)

static guint row_activated_signal;

static void
series_clear (Series *self)
{
  g_clear_pointer (&self->model, weft_table_model_unref);
  g_clear_pointer (&self->bars, g_array_unref);
}

static void
series_free (gpointer self)
{
  series_clear (self);
  g_free (self);
}

static gpointer
prepare (gpointer owner)
{
  WeftBarChart *self = owner;

  if (self->model == NULL)
    return NULL;
  return g_memdup2 (&(Series){ self->page, weft_table_model_ref (self->model) }, sizeof (Series));
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Series *series = data;
  const WeftTable *table = &series->model->table;
  const char *late_name = series->page->late_column;
  guint height = weft_table_find_column (table, series->page->bar_column);
  guint late = late_name != NULL ? weft_table_find_column (table, late_name) : 0;
  g_auto (WeftCursor) cursor = { table, series->model->trace };
  g_autofree WeftCell *cells = g_new0 (WeftCell, table->n_columns);
  g_autoptr (GArray) durations = g_array_new (FALSE, FALSE, sizeof (gint64));

  series->bars = g_array_new (FALSE, FALSE, sizeof (Bar));
  for (guint64 row = 0;
       !g_cancellable_is_cancelled (cancellable) && weft_cursor_next (&cursor, cells); row++)
    {
      Bar bar = { cursor.subject.time, cells[height].number, row,
                  late_name != NULL && cells[late].number > 0 };

      if (bar.duration == WEFT_UNKNOWN)
        continue;
      series->n_late += bar.is_late;
      g_array_append_val (series->bars, bar);
      g_array_append_val (durations, bar.duration);
    }
  if (durations->len == 0)
    return;

  g_array_sort (series->bars, weft_compare_times);
  g_array_sort (durations, weft_compare_times);
  series->median = g_array_index (durations, gint64, weft_percentile_index (durations->len, 50));
  series->p90 = g_array_index (durations, gint64, weft_percentile_index (durations->len, 90));
  series->p99 = g_array_index (durations, gint64, weft_percentile_index (durations->len, 99));
  series->longest = g_array_index (durations, gint64, durations->len - 1);
}

static char *
dup_summary (const Series *series)
{
  WeftClock clock = weft_trace_get_clock (series->model->trace);
  GString *text = g_string_new (NULL);
  guint count = series->bars->len;

  g_string_printf (text, "%s: %s", _ (series->page->title), weft_format_count (count).text);
  if (count == 0)
    return g_string_free (text, FALSE);

  if (series->page->late_column != NULL)
    g_string_append_printf (g_string_append (text, " · "), _ ("Late: %s (%.1f %%)"),
                            weft_format_count (series->n_late).text,
                            100.0 * series->n_late / count);
  /* Translators: the 50th, 90th and 99th percentiles of some durations. */
  g_string_append_printf (g_string_append (text, " · "), _ ("P50: %s · P90: %s · P99: %s"),
                          weft_format_duration (series->median, clock).text,
                          weft_format_duration (series->p90, clock).text,
                          weft_format_duration (series->p99, clock).text);
  return g_string_free (text, FALSE);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftBarChart *self = owner;
  g_autofree char *summary = dup_summary (data);

  series_clear (&self->series);
  self->series = *(Series *) data;
  *(Series *) data = (Series){ 0 };
  gtk_label_set_text (self->summary, summary);
  gtk_widget_queue_draw (GTK_WIDGET (self->area));
}

void
weft_bar_chart_set_model (WeftBarChart *self, WeftTableModel *model)
{
  g_return_if_fail (WEFT_IS_BAR_CHART (self));

  /* The old bars have the numbers of the old rows. */
  weft_refresher_stop (&self->refresher);
  series_clear (&self->series);
  self->n_slots = 0;
  g_clear_pointer (&self->model, weft_table_model_unref);
  self->model = model != NULL ? weft_table_model_ref (model) : NULL;
  weft_refresher_queue (&self->refresher);
  if (model != NULL)
    return;
  gtk_label_set_text (self->summary, "");
  gtk_widget_queue_draw (GTK_WIDGET (self->area));
}

/* With more bars than pixels, a slot shows its worst: a late one, and of those the longest. */
static const Bar *
get_bar (WeftBarChart *self, guint64 slot)
{
  const GArray *bars = self->series.bars;
  const Bar *worst = &g_array_index (bars, Bar, slot * bars->len / self->n_slots);
  const Bar *end = &g_array_index (bars, Bar, (slot + 1) * bars->len / self->n_slots);

  for (const Bar *bar = worst + 1; bar < end; bar++)
    if (bar->is_late != worst->is_late ? bar->is_late : bar->duration > worst->duration)
      worst = bar;
  return worst;
}

static const Bar *
find_bar (WeftBarChart *self, double x)
{
  double slot = (x - self->plot.origin.x) / self->slot_width;

  return slot >= 0 && slot < self->n_slots ? get_bar (self, (guint64) slot) : NULL;
}

static double
get_least_power (WeftBarChart *self)
{
  return floor (log10 (MAX ((double) self->series.median / ROOM_BELOW_MEDIAN, 1)));
}

/* The scale is logarithmic, or one stall would flatten all the other bars. */
static double
get_height (WeftBarChart *self, double duration)
{
  double least = get_least_power (self);
  double most = MAX (log10 (MAX ((double) self->series.longest, 1)), least + 1);

  return round (self->plot.size.height * (log10 (MAX (duration, 1)) - least) / (most - least));
}

static void
draw_scale (WeftBarChart *self, cairo_t *cr, PangoLayout *layout, const WeftTheme *theme)
{
  WeftClock clock = weft_trace_get_clock (self->series.model->trace);
  double bottom = self->plot.origin.y + self->plot.size.height, free_from = G_MAXDOUBLE;

  for (int power = (int) get_least_power (self); pow (10, power) < (double) WEFT_TIME_MAX; power++)
    {
      double y = bottom - get_height (self, pow (10, power));
      int width, line;

      if (y < self->plot.origin.y)
        break;
      weft_set_cairo_color (cr, theme->grid, 1);
      cairo_rectangle (cr, self->plot.origin.x, y, self->plot.size.width, 1);
      cairo_fill (cr);

      pango_layout_set_text (layout, weft_format_duration ((gint64) pow (10, power), clock).text,
                             -1);
      pango_layout_get_pixel_size (layout, &width, &line);
      if (y > free_from)
        continue;
      free_from = y - line;
      weft_set_cairo_color (cr, theme->dim_text, 1);
      cairo_move_to (cr, self->plot.origin.x - GAP - (float) width, round (y - line / 2.0));
      pango_cairo_show_layout (cr, layout);
    }
}

/* A late bar also has a triangle over it, for those who cannot tell it by its colour. */
static void
draw_bars (WeftBarChart *self, cairo_t *cr, const WeftTheme *theme)
{
  double bottom = self->plot.origin.y + self->plot.size.height;

  for (guint slot = 0; slot < self->n_slots; slot++)
    {
      const Bar *bar = get_bar (self, slot);
      double x = self->plot.origin.x + floor (slot * self->slot_width);
      double width =
          self->plot.origin.x + floor ((slot + 1) * self->slot_width) - x - (self->slot_width >= 3);
      double height = MAX (get_height (self, (double) bar->duration), LOWEST_BAR);

      weft_set_cairo_color (cr,
                            bar->is_late ? theme->severities[WEFT_SEVERITY_CRITICAL]
                                         : theme->states[WEFT_STATE_RUNNING],
                            1);
      cairo_rectangle (cr, x, bottom - height, width, height);
      if (bar->is_late)
        {
          cairo_move_to (cr, x + (width - FLAG_SIZE) / 2, 0);
          cairo_rel_line_to (cr, FLAG_SIZE, 0);
          cairo_rel_line_to (cr, -FLAG_SIZE / 2.0, FLAG_SIZE - 1);
        }
      cairo_fill (cr);
    }
}

static void
draw_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  WeftBarChart *self = data;
  g_autoptr (PangoLayout) layout = NULL;
  WeftTheme theme;
  int left, line;

  if (self->series.bars == NULL || self->series.bars->len == 0)
    return;

  layout = gtk_widget_create_pango_layout (
      GTK_WIDGET (area),
      weft_format_duration (100 * WEFT_MS, weft_trace_get_clock (self->series.model->trace)).text);
  pango_layout_get_pixel_size (layout, &left, &line);
  graphene_rect_init (&self->plot, (float) (left + 2 * GAP), FLAG_SIZE + 1,
                      (float) MAX (width - left - 3 * GAP, 1),
                      (float) MAX (height - FLAG_SIZE - 1 - line / 2, 1));
  self->n_slots = MIN (self->series.bars->len, (guint) self->plot.size.width);
  self->slot_width = MIN ((double) self->plot.size.width / self->n_slots, WIDEST_BAR);

  weft_theme_init (&theme, weft_get_style ());
  draw_scale (self, cr, layout, &theme);
  draw_bars (self, cr, &theme);
}

static gboolean
query_tooltip_cb (WeftBarChart *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const Bar *bar = find_bar (self, x);
  const WeftTableModel *model = self->series.model;
  g_autoptr (GString) text = NULL;
  g_autofree WeftCell *cells = NULL;

  if (bar == NULL)
    return FALSE;

  text = g_string_new (NULL);
  cells = g_new0 (WeftCell, model->table.n_columns);
  weft_table_model_get_row (model, bar->row, cells);
  for (guint i = 0; i < model->table.n_columns; i++)
    {
      const WeftTableColumn *column = &model->table.columns[i];
      g_autofree char *value = weft_shorten (
          weft_table_format_cell (&model->table, cells, i, model->trace), WEFT_LONGEST_LINE);

      if (column->title != NULL && weft_cell_is_known (cells[i], column->type))
        g_string_append_printf (text, "%s%s: %s", text->len > 0 ? "\n" : "", _ (column->title),
                                value);
    }
  gtk_tooltip_set_text (tooltip, text->str);
  return TRUE;
}

static void
released_cb (WeftBarChart *self, int n_presses, double x, double y)
{
  const Bar *bar = find_bar (self, x);

  if (bar != NULL)
    g_signal_emit (self, row_activated_signal, 0, bar->row);
}

WeftBarChart *
weft_bar_chart_new (const WeftPanePage *page)
{
  WeftBarChart *self;

  g_return_val_if_fail (page != NULL && page->bar_column != NULL, NULL);

  self = g_object_new (WEFT_TYPE_BAR_CHART, NULL);
  self->page = page;
  return self;
}

static void
weft_bar_chart_dispose (GObject *object)
{
  WeftBarChart *self = WEFT_BAR_CHART (object);

  weft_refresher_stop (&self->refresher);
  series_clear (&self->series);
  self->n_slots = 0;
  g_clear_pointer (&self->model, weft_table_model_unref);

  G_OBJECT_CLASS (weft_bar_chart_parent_class)->dispose (object);
}

static void
weft_bar_chart_class_init (WeftBarChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_bar_chart_dispose;

  row_activated_signal =
      g_signal_new ("row-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 1, G_TYPE_UINT64);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-bar-chart.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftBarChart, summary);
  gtk_widget_class_bind_template_child (widget_class, WeftBarChart, area);
  gtk_widget_class_bind_template_callback (widget_class, query_tooltip_cb);
  gtk_widget_class_bind_template_callback (widget_class, released_cb);
}

static void
weft_bar_chart_init (WeftBarChart *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, series_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  self->slot_width = 1;
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->area, draw_cb, self, NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (gtk_widget_queue_draw), self->area, G_CONNECT_SWAPPED);
}
