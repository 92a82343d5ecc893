/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-residency-chart.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of the accent colour, in 256ths, for the least value. */
#define PALEST 48
#define DARK_ENOUGH 170

typedef struct
{
  gint64 cpu, value, time;
  WeftSubject subject;
  guint bar;
  gint64 before; /* the time of its bar's earlier parts */
} Part;

struct _WeftResidencyChart
{
  WeftChart parent_instance;

  const WeftResidencyColumns *columns;
  WeftClock clock;
  GArray *parts; /* by CPU and value; a mark's id is the index of its part */
  guint n_bars;
  gint64 longest_bar, least_value, most_value;
};

G_DEFINE_FINAL_TYPE (WeftResidencyChart, weft_residency_chart, WEFT_TYPE_CHART)

static Part *
get_part (WeftResidencyChart *self, guint index)
{
  return &g_array_index (self->parts, Part, index);
}

static int
compare_parts (gconstpointer first, gconstpointer second)
{
  const Part *a = first, *b = second;

  return a->cpu != b->cpu ? WEFT_COMPARE (a->cpu, b->cpu) : WEFT_COMPARE (a->value, b->value);
}

static void
read_parts (WeftResidencyChart *self, const WeftTableModel *model)
{
  g_autofree WeftCell *cells = g_new0 (WeftCell, model->table.n_columns);
  guint cpu = weft_table_find_column (&model->table, "cpu");
  guint value = weft_table_find_column (&model->table, self->columns->value_column);
  guint time = weft_table_find_column (&model->table, self->columns->time_column);

  self->clock = weft_trace_get_clock (model->trace);
  for (guint64 row = 0; row < model->n_rows; row++)
    {
      WeftSubject subject = weft_table_model_get_row (model, row, cells);
      Part part = { cells[cpu].number, cells[value].number, cells[time].number, subject };

      if (part.time > 0)
        g_array_append_val (self->parts, part);
    }
  g_array_sort (self->parts, compare_parts);
}

static void
stack_parts (WeftResidencyChart *self)
{
  self->n_bars = 0;
  self->longest_bar = self->most_value = 0;
  self->least_value = G_MAXINT64;
  for (guint i = 0; i < self->parts->len; i++)
    {
      Part *part = get_part (self, i);

      if (i > 0 && part[-1].cpu == part->cpu)
        part->before = part[-1].before + part[-1].time;
      else
        self->n_bars++;
      part->bar = self->n_bars - 1;
      self->longest_bar = MAX (self->longest_bar, part->before + part->time);
      if (part->value == WEFT_UNKNOWN)
        continue;
      self->least_value = MIN (self->least_value, part->value);
      self->most_value = MAX (self->most_value, part->value);
    }
}

void
weft_residency_chart_show (WeftResidencyChart *self, const WeftResidencyColumns *columns,
                           const WeftTableModel *model)
{
  g_return_if_fail (WEFT_IS_RESIDENCY_CHART (self));
  g_return_if_fail (columns != NULL);

  self->columns = columns;
  g_array_set_size (self->parts, 0);
  if (model != NULL)
    read_parts (self, model);
  stack_parts (self);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ (columns->title), -1);
  weft_chart_reset (WEFT_CHART (self), 0);
}

static char *
dup_label (WeftResidencyChart *self, gint64 value)
{
  return value != WEFT_UNKNOWN ? self->columns->dup_label (value) : g_strdup (_ ("Unknown"));
}

static char *
dup_cpu_label (const Part *part)
{
  return g_strdup_printf (_ ("CPU %u"), (guint) part->cpu);
}

static guint
get_strength (WeftResidencyChart *self, gint64 value)
{
  if (self->most_value == self->least_value)
    return 256;
  return PALEST
         + (guint) ((256 - PALEST) * (value - self->least_value)
                    / (self->most_value - self->least_value));
}

static void
draw_part (WeftResidencyChart *self, const WeftChartCanvas *canvas, const Part *part,
           const graphene_rect_t *box)
{
  const WeftTheme *theme = &canvas->theme;
  guint strength = part->value != WEFT_UNKNOWN ? get_strength (self, part->value) : 0;
  g_autofree char *label = NULL;

  weft_chart_canvas_fill (canvas,
                          strength > 0 ? weft_color_mix (theme->background, theme->accent, strength)
                                       : theme->grid,
                          box->origin.x, box->origin.y,
                          box->size.width - (float) (box->size.width >= 4), box->size.height);
  if (box->size.height < (float) canvas->line * 0.8F || box->size.width < (float) canvas->line)
    return;
  label = dup_label (self, part->value);
  if ((float) (weft_chart_canvas_measure (canvas, label) + WEFT_CHART_GAP) <= box->size.width)
    weft_chart_canvas_write (canvas, label,
                             strength > DARK_ENOUGH ? theme->background : theme->text,
                             box->origin.x + box->size.width / 2,
                             box->origin.y + (box->size.height - (float) canvas->line) / 2, 0.5);
}

static void
draw_heading (WeftResidencyChart *self, const WeftChartCanvas *canvas)
{
  double x = weft_chart_canvas_write (canvas, _ (self->columns->title), canvas->theme.text,
                                      WEFT_CHART_GAP, 0, 0);
  const gint64 ends[] = { self->least_value, self->most_value };

  for (gsize i = 0; i < G_N_ELEMENTS (ends) && ends[0] < ends[1]; i++)
    {
      g_autofree char *label = dup_label (self, ends[i]);

      x += 2 * WEFT_CHART_GAP;
      weft_chart_canvas_fill (canvas,
                              weft_color_mix (canvas->theme.background, canvas->theme.accent,
                                              get_strength (self, ends[i])),
                              x, WEFT_CHART_GAP, 2 * WEFT_CHART_GAP,
                              canvas->line - 2 * WEFT_CHART_GAP);
      x = weft_chart_canvas_write (canvas, label, canvas->theme.dim_text, x + 3 * WEFT_CHART_GAP, 0,
                                   0);
    }
}

static void
weft_residency_chart_draw (WeftChart *chart, const WeftChartCanvas *canvas)
{
  WeftResidencyChart *self = WEFT_RESIDENCY_CHART (chart);
  double top = canvas->line + WEFT_CHART_GAP, free_from = 0, left, pitch, scale;
  g_autofree char *widest = NULL;

  if (self->parts->len == 0)
    return;

  widest = dup_cpu_label (get_part (self, self->parts->len - 1));
  left = weft_chart_canvas_measure (canvas, widest) + 2 * WEFT_CHART_GAP;
  pitch = MIN (MAX (canvas->height - top, 1) / self->n_bars, 1.5 * canvas->line);
  scale = MAX (canvas->width - left - WEFT_CHART_GAP, 1) / (double) self->longest_bar;
  draw_heading (self, canvas);
  for (guint i = 0; i < self->parts->len; i++)
    {
      const Part *part = get_part (self, i);
      double x = round (left + scale * (double) part->before), y = round (top + pitch * part->bar);
      double width = round (left + scale * (double) (part->before + part->time)) - x;
      double height = MAX (round (top + pitch * (part->bar + 1)) - y - (pitch >= 4), 1);

      if (part->before == 0 && y >= free_from)
        {
          g_autofree char *label = dup_cpu_label (part);

          weft_chart_canvas_write (canvas, label, canvas->theme.dim_text, WEFT_CHART_GAP,
                                   y + (height - canvas->line) / 2, 0);
          free_from = y + canvas->line * 0.75;
        }
      if (width <= 0)
        continue;
      draw_part (self, canvas, part,
                 &GRAPHENE_RECT_INIT ((float) x, (float) y, (float) width, (float) height));
      weft_chart_add_mark (chart, i, x, y, width, height);
    }
}

static char *
weft_residency_chart_describe (WeftChart *chart, guint id)
{
  WeftResidencyChart *self = WEFT_RESIDENCY_CHART (chart);
  const Part *part = get_part (self, id);
  g_autofree char *cpu = dup_cpu_label (part), *label = dup_label (self, part->value);

  return g_strjoin (" · ", cpu, label, weft_format_duration (part->time, self->clock).text, NULL);
}

static WeftSubject
weft_residency_chart_get_subject (WeftChart *chart, guint id)
{
  return get_part (WEFT_RESIDENCY_CHART (chart), id)->subject;
}

static void
weft_residency_chart_finalize (GObject *object)
{
  g_array_unref (WEFT_RESIDENCY_CHART (object)->parts);

  G_OBJECT_CLASS (weft_residency_chart_parent_class)->finalize (object);
}

static void
weft_residency_chart_class_init (WeftResidencyChartClass *klass)
{
  WeftChartClass *chart_class = WEFT_CHART_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weft_residency_chart_finalize;
  chart_class->draw = weft_residency_chart_draw;
  chart_class->describe = weft_residency_chart_describe;
  chart_class->get_subject = weft_residency_chart_get_subject;
}

static void
weft_residency_chart_init (WeftResidencyChart *self)
{
  self->parts = g_array_new (FALSE, FALSE, sizeof (Part));
}
