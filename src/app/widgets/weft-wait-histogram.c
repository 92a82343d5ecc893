/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-wait-histogram.h"

#include "app/widgets/weft-wait-plot.h"

#include <glib/gi18n.h>
#include <math.h>

/* A count of 1 is as high as this many powers of ten. */
#define HEIGHT_OF_ONE 0.5

struct _WeftWaitHistogram
{
  WeftChart parent_instance;

  WeftWaitClusters *clusters;
  guint64 most;
  guint kinds; /* a bit for each that has bars */
};

G_DEFINE_FINAL_TYPE (WeftWaitHistogram, weft_wait_histogram, WEFT_TYPE_CHART)

static guint
count_bars (WeftWaitHistogram *self)
{
  return self->clusters != NULL ? self->clusters->bins.n * WEFT_N_CPU_WAIT_KINDS : 0;
}

static const WeftWaitCluster *
get_bar (WeftWaitHistogram *self, guint id)
{
  return &self->clusters->bars[id / WEFT_N_CPU_WAIT_KINDS][id % WEFT_N_CPU_WAIT_KINDS];
}

void
weft_wait_histogram_show (WeftWaitHistogram *self, WeftWaitClusters *clusters)
{
  guint last = 0;

  g_return_if_fail (WEFT_IS_WAIT_HISTOGRAM (self));

  g_clear_pointer (&self->clusters, weft_wait_clusters_unref);
  self->clusters = clusters != NULL ? weft_wait_clusters_ref (clusters) : NULL;
  self->most = self->kinds = 0;
  for (guint id = 0; id < count_bars (self); id++)
    if (get_bar (self, id)->count > 0)
      {
        self->most = MAX (self->most, get_bar (self, id)->count);
        self->kinds |= 1U << get_bar (self, id)->longest.kind;
        last = id;
      }
  weft_chart_reset (WEFT_CHART (self), last);
}

static double
get_y (WeftWaitHistogram *self, const graphene_rect_t *plot, guint64 count)
{
  double share = (log10 ((double) count) + HEIGHT_OF_ONE)
                 / (log10 ((double) MAX (self->most, 10)) + HEIGHT_OF_ONE);

  return round (plot->origin.y + plot->size.height * (1 - share));
}

static WeftLabel
format_edge (WeftWaitHistogram *self, gint64 edge)
{
  return weft_format_exact (edge, edge, weft_trace_get_clock (self->clusters->trace));
}

static void
draw_axes (WeftWaitHistogram *self, const WeftChartCanvas *canvas, const graphene_rect_t *plot)
{
  const WeftBins *bins = &self->clusters->bins;
  g_autoptr (GArray) ticks =
      weft_bins_list_ticks (bins, (guint) plot->size.width / (guint) (3 * canvas->line));
  double free_above = G_MAXDOUBLE, free_from = 0;

  for (guint64 count = 1; count <= MAX (self->most, 10); count *= 10)
    if (get_y (self, plot, count) <= free_above)
      {
        weft_chart_canvas_draw_level (canvas, plot, get_y (self, plot, count),
                                      weft_format_count (count).text);
        free_above = get_y (self, plot, count) - canvas->line * 0.75;
      }

  weft_chart_canvas_fill (canvas, canvas->theme.dim_text, plot->origin.x,
                          plot->origin.y + plot->size.height, plot->size.width, 1);
  for (guint i = 0; i < ticks->len; i++)
    {
      gint64 tick = g_array_index (ticks, gint64, i);

      weft_chart_canvas_draw_tick (
          canvas, plot, plot->origin.x + plot->size.width * weft_bins_locate (bins, tick),
          format_edge (self, tick).text, &free_from);
    }
}

/* Where a bin has both kinds, they share its width. */
static void
draw_bar (WeftWaitHistogram *self, const WeftChartCanvas *canvas, const graphene_rect_t *plot,
          guint id)
{
  const WeftWaitCluster *bar = get_bar (self, id);
  guint bin = id / WEFT_N_CPU_WAIT_KINDS;
  double step = (double) plot->size.width / self->clusters->bins.n;
  double left = round (plot->origin.x + step * bin);
  double right = round (plot->origin.x + step * (bin + 1)) - MIN (floor (step / 5), 3);
  double top = get_y (self, plot, bar->count), bottom = plot->origin.y + plot->size.height;

  if (self->kinds != 1U << bar->longest.kind && bar->longest.kind == WEFT_CPU_WAIT_WAKEUP)
    right = round ((left + right) / 2);
  else if (self->kinds != 1U << bar->longest.kind)
    left = round ((left + right) / 2);
  weft_chart_canvas_fill (canvas, weft_wait_plot_get_color (&canvas->theme, bar->longest.kind),
                          left, top, MAX (right - left, 1), bottom - top);
  weft_chart_add_mark (WEFT_CHART (self), id, left, top, MAX (right - left, 1), bottom - top);
}

static void
weft_wait_histogram_draw (WeftChart *chart, const WeftChartCanvas *canvas)
{
  WeftWaitHistogram *self = WEFT_WAIT_HISTOGRAM (chart);
  int left = weft_chart_canvas_measure (canvas, weft_format_count (MAX (self->most, 10)).text)
             + 2 * WEFT_CHART_GAP;
  int top = canvas->line + WEFT_CHART_GAP + 1;
  graphene_rect_t plot;

  if (self->most == 0)
    return;

  graphene_rect_init (&plot, (float) left, (float) top,
                      (float) MAX (canvas->width - left - 2 * WEFT_CHART_GAP, 1),
                      (float) MAX (canvas->height - top - canvas->line - WEFT_CHART_GAP, 1));
  weft_chart_canvas_write (canvas, _ ("Waits of each length"), canvas->theme.text, left, 0, 0);
  draw_axes (self, canvas, &plot);
  for (guint id = 0; id < count_bars (self); id++)
    if (get_bar (self, id)->count > 0)
      draw_bar (self, canvas, &plot, id);
}

static char *
weft_wait_histogram_describe (WeftChart *chart, guint id)
{
  WeftWaitHistogram *self = WEFT_WAIT_HISTOGRAM (chart);
  const WeftWaitCluster *bar = get_bar (self, id);
  const gint64 *edges = &self->clusters->bins.edges[id / WEFT_N_CPU_WAIT_KINDS];
  g_autofree char *wait = weft_wait_clusters_describe (self->clusters, &bar->longest);

  return g_strdup_printf (
      ngettext ("%s wait from %s to %s: %s", "%s waits from %s to %s. The longest: %s", bar->count),
      weft_format_count (bar->count).text, format_edge (self, edges[0]).text,
      format_edge (self, edges[1]).text, wait);
}

static WeftSubject
weft_wait_histogram_get_subject (WeftChart *chart, guint id)
{
  return weft_cpu_wait_get_subject (&get_bar (WEFT_WAIT_HISTOGRAM (chart), id)->longest);
}

static void
weft_wait_histogram_finalize (GObject *object)
{
  g_clear_pointer (&WEFT_WAIT_HISTOGRAM (object)->clusters, weft_wait_clusters_unref);

  G_OBJECT_CLASS (weft_wait_histogram_parent_class)->finalize (object);
}

static void
weft_wait_histogram_class_init (WeftWaitHistogramClass *klass)
{
  WeftChartClass *chart_class = WEFT_CHART_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weft_wait_histogram_finalize;
  chart_class->draw = weft_wait_histogram_draw;
  chart_class->describe = weft_wait_histogram_describe;
  chart_class->get_subject = weft_wait_histogram_get_subject;
}

static void
weft_wait_histogram_init (WeftWaitHistogram *self)
{
}
