/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-histogram-view.h"

#include "app/weft-settings.h"
#include "config.h"
#include "timeline/weft-theme.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_SERIES 2
#define GAP 4
#define LEAST_BUCKETS 8
/* From this width of a bucket, in heights of a line, every tick has room for a label. */
#define ROOMY_LINES 1

struct _WeftHistogramView
{
  AdwBin parent_instance;

  /* Template */
  GtkLabel *title;
  GtkDrawingArea *area;

  WeftHistogram histograms[MOST_SERIES];
  guint n_series;
  guint first_bucket, n_buckets; /* those on show */
  WeftClock clock;
  graphene_rect_t plot; /* as it was last drawn */
};

G_DEFINE_FINAL_TYPE (WeftHistogramView, weft_histogram_view, ADW_TYPE_BIN)

static const char *const series_names[MOST_SERIES] = { N_ ("Before"), N_ ("After") };

static char *
dup_bucket_words (WeftHistogramView *self, guint bucket)
{
  GString *words = g_string_new (NULL);
  gint64 start = bucket > 0 ? weft_bucket_get_limit (bucket - 1) : 0;

  if (bucket + 1 < WEFT_N_BUCKETS)
    g_string_printf (words, _ ("From %s to %s"), weft_format_duration (start, self->clock).text,
                     weft_format_duration (weft_bucket_get_limit (bucket), self->clock).text);
  else
    g_string_printf (words, _ ("%s or longer"), weft_format_duration (start, self->clock).text);
  for (guint i = 0; i < MIN (self->n_series, MOST_SERIES); i++)
    g_string_append_printf (words, "\n%s: %s",
                            self->n_series > 1 ? _ (series_names[i]) : _ ("Count"),
                            weft_format_count (self->histograms[i].counts[bucket]).text);
  return g_string_free (words, FALSE);
}

static guint64
get_most (WeftHistogramView *self, guint bucket)
{
  return MAX (self->histograms[0].counts[bucket], self->histograms[1].counts[bucket]);
}

/* Leaves out the empty buckets at both ends, but keeps enough for two labels. */
static void
fit_buckets (WeftHistogramView *self)
{
  guint first = 0, end = WEFT_N_BUCKETS;

  while (end - first > LEAST_BUCKETS && get_most (self, end - 1) == 0)
    end--;
  while (end - first > LEAST_BUCKETS && get_most (self, first) == 0)
    first++;
  self->first_bucket = first;
  self->n_buckets = end - first;
}

void
weft_histogram_view_show (WeftHistogramView *self, const char *title,
                          const WeftHistogram *histograms, guint count, WeftClock clock)
{
  g_autoptr (GString) speech = g_string_new (NULL);

  g_return_if_fail (WEFT_IS_HISTOGRAM_VIEW (self));
  g_return_if_fail (count <= MOST_SERIES);
  g_return_if_fail (count == 0 || histograms != NULL);

  self->n_series = count;
  self->clock = clock;
  for (guint i = 0; i < MOST_SERIES; i++)
    self->histograms[i] = i < count ? histograms[i] : (WeftHistogram){ 0 };
  for (guint bucket = 0; bucket < WEFT_N_BUCKETS; bucket++)
    if (get_most (self, bucket) > 0)
      {
        g_autofree char *words = dup_bucket_words (self, bucket);

        g_string_append_printf (speech, "%s\n", words);
      }

  fit_buckets (self);
  gtk_label_set_text (self->title, title);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->area), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, speech->str, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self->area));
}

/* `align` is the share of the text that lies left of `x`. Returns its width. */
static int
draw_text (cairo_t *cr, PangoLayout *layout, const char *text, double x, double y, double align)
{
  int width;

  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, &width, NULL);
  cairo_move_to (cr, round (x - width * align), round (y));
  pango_cairo_show_layout (cr, layout);
  return width;
}

/* A count of 1 has the height of one power of ten. */
static double
get_level (WeftHistogramView *self, double count, int decades)
{
  return round (self->plot.origin.y
                + self->plot.size.height * (1 - (log10 (count) + 1) / (decades + 1)));
}

static double
get_edge (WeftHistogramView *self, double bucket)
{
  return round (self->plot.origin.x
                + self->plot.size.width * (bucket - self->first_bucket) / self->n_buckets);
}

static void
draw_axes (WeftHistogramView *self, cairo_t *cr, PangoLayout *layout, const WeftTheme *theme,
           int decades, int line)
{
  double bottom = self->plot.origin.y + self->plot.size.height;
  int step = 1 + (int) ((float) ((decades + 1) * line) / self->plot.size.height);

  for (int decade = 0; decade <= decades; decade += step)
    {
      double y = get_level (self, pow (10, decade), decades);

      weft_set_cairo_color (cr, theme->grid, 1);
      cairo_rectangle (cr, self->plot.origin.x, y, self->plot.size.width, 1);
      cairo_fill (cr);
      weft_set_cairo_color (cr, theme->dim_text, 1);
      draw_text (cr, layout, weft_format_count ((guint64) pow (10, decade)).text,
                 self->plot.origin.x - GAP, y - line / 2.0, 1);
    }

  cairo_rectangle (cr, self->plot.origin.x, bottom, self->plot.size.width, 1);
  cairo_fill (cr);
  for (gint64 time = WEFT_US; time <= weft_bucket_get_limit (WEFT_N_BUCKETS - 2); time *= 10)
    {
      double x = get_edge (self, 1 + log2 ((double) time / WEFT_US));

      if (x < self->plot.origin.x || x > self->plot.origin.x + self->plot.size.width)
        continue;
      cairo_rectangle (cr, x, bottom, 1, GAP);
      cairo_fill (cr);
      if (self->plot.size.width / (float) self->n_buckets > (float) (ROOMY_LINES * line)
          || (int) round (log10 ((double) time)) % 3 == 0)
        draw_text (cr, layout, weft_format_duration (time, self->clock).text, x, bottom + GAP, 0.5);
    }
}

static WeftColor
get_color (WeftHistogramView *self, const WeftTheme *theme, guint series)
{
  return series + 1 == self->n_series ? theme->states[WEFT_STATE_PREEMPTED] : theme->accent;
}

static void
draw_series (WeftHistogramView *self, cairo_t *cr, guint series, int decades)
{
  for (guint bucket = 0; bucket < WEFT_N_BUCKETS; bucket++)
    {
      double count = (double) self->histograms[series].counts[bucket];
      double width =
          floor ((get_edge (self, bucket + 1) - get_edge (self, bucket) - 2) / self->n_series);
      double top = get_level (self, MAX (count, 1), decades);

      if (count > 0)
        cairo_rectangle (cr, get_edge (self, bucket) + 1 + series * width, top, width,
                         self->plot.origin.y + self->plot.size.height - top);
    }
  cairo_fill (cr);
}

static void
draw_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  WeftHistogramView *self = data;
  g_autoptr (PangoLayout) layout = NULL;
  int decades = 1, left, line, top;
  double legend;
  WeftTheme theme;

  if (self->n_series == 0)
    return;
  for (guint bucket = 0; bucket < WEFT_N_BUCKETS; bucket++)
    decades = MAX (decades, (int) ceil (log10 ((double) MAX (get_most (self, bucket), 1))));
  layout = gtk_widget_create_pango_layout (GTK_WIDGET (area),
                                           weft_format_count ((guint64) pow (10, decades)).text);
  pango_layout_get_pixel_size (layout, &left, &line);
  top = self->n_series > 1 ? line + GAP : line / 2;
  graphene_rect_init (&self->plot, (float) (left + GAP), (float) top,
                      (float) MAX (width - left - line, 1),
                      (float) MAX (height - top - line - GAP, 1));

  weft_theme_init (&theme, weft_get_style ());
  draw_axes (self, cr, layout, &theme, decades, line);
  legend = self->plot.origin.x;
  for (guint series = 0; series < MIN (self->n_series, MOST_SERIES); series++)
    {
      weft_set_cairo_color (cr, get_color (self, &theme, series), 1);
      draw_series (self, cr, series, decades);
      if (self->n_series == 1)
        continue;
      cairo_rectangle (cr, legend, GAP / 2.0, line - GAP, line - GAP);
      cairo_fill (cr);
      weft_set_cairo_color (cr, theme.text, 1);
      legend += 2 * line + draw_text (cr, layout, _ (series_names[series]), legend + line, 0, 0);
    }
}

static gboolean
query_tooltip_cb (WeftHistogramView *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  double bucket =
      ((float) x - self->plot.origin.x) * (float) self->n_buckets / MAX (self->plot.size.width, 1);
  g_autofree char *words = NULL;

  if (self->n_series == 0 || bucket < 0 || bucket >= self->n_buckets)
    return FALSE;
  words = dup_bucket_words (self, self->first_bucket + (guint) bucket);
  gtk_tooltip_set_text (tooltip, words);
  return TRUE;
}

static void
weft_histogram_view_class_init (WeftHistogramViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-histogram-view.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftHistogramView, title);
  gtk_widget_class_bind_template_child (widget_class, WeftHistogramView, area);
  gtk_widget_class_bind_template_callback (widget_class, query_tooltip_cb);
}

static void
weft_histogram_view_init (WeftHistogramView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->area, draw_cb, self, NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (gtk_widget_queue_draw), self->area, G_CONNECT_SWAPPED);
}
