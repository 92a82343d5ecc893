/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-wait-plot.h"

#include "model/weft-time-display.h"

#include <glib/gi18n.h>
#include <math.h>

#define POINT_SIZE 5
#define OPEN_POINT_SIZE 9

struct _WeftWaitPlot
{
  WeftChart parent_instance;

  WeftWaitClusters *clusters; /* a mark's id is the index of its point */
};

G_DEFINE_FINAL_TYPE (WeftWaitPlot, weft_wait_plot, WEFT_TYPE_CHART)

static const WeftWaitCluster *
get_point (WeftWaitPlot *self, guint index)
{
  return &g_array_index (self->clusters->points, WeftWaitCluster, index);
}

void
weft_wait_plot_show (WeftWaitPlot *self, WeftWaitClusters *clusters)
{
  guint worst = 0;

  g_return_if_fail (WEFT_IS_WAIT_PLOT (self));

  g_clear_pointer (&self->clusters, weft_wait_clusters_unref);
  self->clusters = clusters != NULL ? weft_wait_clusters_ref (clusters) : NULL;
  for (guint i = 0; clusters != NULL && i < clusters->points->len; i++)
    if (weft_range_length (get_point (self, i)->longest.range)
        > weft_range_length (get_point (self, worst)->longest.range))
      worst = i;
  weft_chart_reset (WEFT_CHART (self), worst);
}

/* Shapes tell the kinds apart without colour. An open wait points up, since it lasted longer. */
static void
draw_point (const WeftChartCanvas *canvas, WeftCpuWaitKind kind, gboolean is_open, double x,
            double y)
{
  const double half = POINT_SIZE / 2.0;
  cairo_t *cr = canvas->cr;

  weft_set_cairo_color (cr,
                        is_open ? canvas->theme.severities[WEFT_SEVERITY_CRITICAL]
                                : weft_wait_plot_get_color (&canvas->theme, kind),
                        1);
  if (is_open)
    {
      cairo_move_to (cr, x, y - OPEN_POINT_SIZE / 2.0);
      cairo_rel_line_to (cr, OPEN_POINT_SIZE / 2.0, OPEN_POINT_SIZE);
      cairo_rel_line_to (cr, -OPEN_POINT_SIZE, 0);
    }
  else if (kind == WEFT_CPU_WAIT_WAKEUP)
    cairo_rectangle (cr, round (x) - 2, round (y) - 2, POINT_SIZE - 1, POINT_SIZE - 1);
  else
    {
      cairo_rectangle (cr, floor (x) + 0.5 - half, floor (y), POINT_SIZE, 1);
      cairo_rectangle (cr, floor (x), floor (y) + 0.5 - half, 1, POINT_SIZE);
    }
  cairo_fill (cr);
}

static void
draw_legend (WeftWaitPlot *self, const WeftChartCanvas *canvas, double x)
{
  const char *const names[] = { _ ("Wake-up"), _ ("Preemption"), _ ("Unfinished") };
  gboolean is_used[G_N_ELEMENTS (names)] = { FALSE };

  for (guint i = 0; i < self->clusters->points->len; i++)
    {
      const WeftCpuWait *wait = &get_point (self, i)->longest;

      is_used[wait->certainty == WEFT_CPU_WAIT_OPEN ? WEFT_N_CPU_WAIT_KINDS : wait->kind] = TRUE;
    }
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (is_used[i])
      {
        draw_point (canvas, MIN (i, WEFT_CPU_WAIT_PREEMPTION), i == WEFT_N_CPU_WAIT_KINDS,
                    x + POINT_SIZE, canvas->line / 2.0);
        x = canvas->line
            + weft_chart_canvas_write (canvas, names[i], canvas->theme.text,
                                       x + OPEN_POINT_SIZE + WEFT_CHART_GAP, 0, 0);
      }
}

static double
get_y (WeftWaitPlot *self, const graphene_rect_t *plot, gint64 duration)
{
  return plot->origin.y
         + plot->size.height * (1 - weft_bins_locate (&self->clusters->point_scale, duration));
}

/* Returns the area that the labels leave. */
static graphene_rect_t
draw_durations (WeftWaitPlot *self, const WeftChartCanvas *canvas)
{
  WeftClock clock = weft_trace_get_clock (self->clusters->trace);
  int top = canvas->line + POINT_SIZE, left = 0;
  int height = MAX (canvas->height - top - canvas->line - WEFT_CHART_GAP, 1);
  g_autoptr (GArray) ticks =
      weft_bins_list_ticks (&self->clusters->point_scale, (guint) MAX (height / canvas->line, 2));
  const gint64 *tick = (const gint64 *) ticks->data;
  double free_from = G_MAXDOUBLE;
  graphene_rect_t plot;

  for (guint i = 0; i < ticks->len; i++)
    left = MAX (
        left, weft_chart_canvas_measure (canvas, weft_format_exact (tick[i], tick[i], clock).text));
  left += 2 * WEFT_CHART_GAP;
  graphene_rect_init (&plot, (float) left, (float) top,
                      (float) MAX (canvas->width - left - OPEN_POINT_SIZE, 1), (float) height);

  for (guint i = 0; i < ticks->len; i++)
    if (get_y (self, &plot, tick[i]) <= free_from)
      {
        weft_chart_canvas_draw_level (canvas, &plot, get_y (self, &plot, tick[i]),
                                      weft_format_exact (tick[i], tick[i], clock).text);
        free_from = get_y (self, &plot, tick[i]) - canvas->line * 0.75;
      }
  return plot;
}

/* The ticks are round on the clock that the user reads, which may not be the trace's. */
static void
draw_times (WeftWaitPlot *self, const WeftChartCanvas *canvas, const graphene_rect_t *plot)
{
  const WeftTrace *trace = self->clusters->trace;
  WeftRange range = self->clusters->range;
  gint64 origin = weft_trace_get_time_origin (trace);
  WeftBins scale = { 1,
                     FALSE,
                     { range.start - origin, MAX (range.end, range.start + 1) - origin } };
  g_autoptr (GArray) ticks =
      weft_bins_list_ticks (&scale, (guint) plot->size.width / (guint) (5 * canvas->line));
  double free_from = 0;

  weft_chart_canvas_fill (canvas, canvas->theme.dim_text, plot->origin.x,
                          plot->origin.y + plot->size.height, plot->size.width, 1);
  for (guint i = 0; i < ticks->len; i++)
    {
      gint64 tick = g_array_index (ticks, gint64, i);

      weft_chart_canvas_draw_tick (
          canvas, plot, plot->origin.x + plot->size.width * weft_bins_locate (&scale, tick),
          weft_format_exact (tick, WEFT_SECOND, weft_trace_get_clock (trace)).text, &free_from);
    }
}

static void
weft_wait_plot_draw (WeftChart *chart, const WeftChartCanvas *canvas)
{
  WeftWaitPlot *self = WEFT_WAIT_PLOT (chart);
  graphene_rect_t plot;

  if (self->clusters == NULL)
    return;
  if (self->clusters->points->len == 0)
    {
      const char *text = self->clusters->n_unsure > 0
                             ? _ ("None of the waits is exact, so none is drawn")
                             : _ ("No waits to show");

      weft_chart_canvas_write (canvas, text, canvas->theme.dim_text, canvas->width / 2.0,
                               (canvas->height - canvas->line) / 2.0, 0.5);
      return;
    }

  plot = draw_durations (self, canvas);
  draw_times (self, canvas, &plot);
  draw_legend (self, canvas, plot.origin.x);
  for (guint i = 0; i < self->clusters->points->len; i++)
    {
      const WeftCpuWait *wait = &get_point (self, i)->longest;
      double x = plot.origin.x + plot.size.width * weft_wait_clusters_locate (self->clusters, wait);
      double y = get_y (self, &plot, weft_range_length (wait->range));

      draw_point (canvas, wait->kind, wait->certainty == WEFT_CPU_WAIT_OPEN, x, y);
      weft_chart_add_mark (chart, i, x - POINT_SIZE / 2.0, y - POINT_SIZE / 2.0, POINT_SIZE,
                           POINT_SIZE);
    }
}

static char *
weft_wait_plot_describe (WeftChart *chart, guint id)
{
  WeftWaitPlot *self = WEFT_WAIT_PLOT (chart);
  const WeftWaitCluster *point = get_point (self, id);
  g_autofree char *wait = weft_wait_clusters_describe (self->clusters, &point->longest);

  if (point->count == 1)
    return g_steal_pointer (&wait);
  return g_strdup_printf (_ ("%s; the longest of %s at this point"), wait,
                          weft_format_count (point->count).text);
}

static WeftSubject
weft_wait_plot_get_subject (WeftChart *chart, guint id)
{
  return weft_cpu_wait_get_subject (&get_point (WEFT_WAIT_PLOT (chart), id)->longest);
}

static void
weft_wait_plot_finalize (GObject *object)
{
  g_clear_pointer (&WEFT_WAIT_PLOT (object)->clusters, weft_wait_clusters_unref);

  G_OBJECT_CLASS (weft_wait_plot_parent_class)->finalize (object);
}

static void
weft_wait_plot_class_init (WeftWaitPlotClass *klass)
{
  WeftChartClass *chart_class = WEFT_CHART_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weft_wait_plot_finalize;
  chart_class->draw = weft_wait_plot_draw;
  chart_class->describe = weft_wait_plot_describe;
  chart_class->get_subject = weft_wait_plot_get_subject;
}

static void
weft_wait_plot_init (WeftWaitPlot *self)
{
}
