/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-cause-bar.h"

#include "app/weft-settings.h"

/* Parts wider than this are set apart by a gap. */
#define LEAST_GAPPED_WIDTH 3

struct _WeftCauseBar
{
  GtkWidget parent_instance;

  WeftLostPart parts[WEFT_N_DELAY_CAUSES];
  guint n_parts;
};

G_DEFINE_FINAL_TYPE (WeftCauseBar, weft_cause_bar, GTK_TYPE_WIDGET)

/* A cause has the colour that the graph gives its time, where there is one. */
static WeftColor
get_color (const WeftTheme *theme, WeftDelayCause cause)
{
  switch (cause)
    {
    case WEFT_DELAY_UNKNOWN:
      return theme->states[WEFT_STATE_UNKNOWN];
    case WEFT_DELAY_OWN_WORK:
      return theme->states[WEFT_STATE_RUNNING];
    case WEFT_DELAY_SLEEP:
      return theme->states[WEFT_STATE_STOPPED];
    case WEFT_DELAY_CPU_CONTENTION:
      return theme->states[WEFT_STATE_WOKEN];
    case WEFT_DELAY_PRIORITY_INVERSION:
      return theme->states[WEFT_STATE_PREEMPTED];
    case WEFT_DELAY_IO:
      return theme->states[WEFT_STATE_BLOCKED];
    case WEFT_DELAY_INTERRUPTS:
      return theme->interrupt;
    case WEFT_DELAY_LOCK:
      return theme->softirq;
    case WEFT_DELAY_BINDER:
      return theme->hues[WEFT_HUE_BLUE];
    case WEFT_DELAY_PLACEMENT:
      return weft_color_mix (theme->states[WEFT_STATE_WOKEN], theme->softirq, 128);
    case WEFT_DELAY_SLOW_CORE:
      return weft_color_mix (theme->states[WEFT_STATE_RUNNING], theme->hues[WEFT_HUE_BLUE], 128);
    case WEFT_DELAY_GPU:
      return theme->activity;
    default:
      return weft_theme_get_thread_color (theme, cause);
    }
}

static void
weft_cause_bar_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  const WeftCauseBar *self = WEFT_CAUSE_BAR (widget);
  float width = (float) gtk_widget_get_width (widget), x = 0;
  WeftTheme theme;

  weft_theme_init (&theme, weft_get_style ());
  for (guint i = 0; i < self->n_parts; i++)
    {
      WeftColor color = get_color (&theme, self->parts[i].cause);
      float length = width * (float) self->parts[i].share;
      float gap = i + 1 < self->n_parts && length > LEAST_GAPPED_WIDTH ? 1 : 0;

      gtk_snapshot_append_color (
          snapshot,
          &(GdkRGBA){ (float) (color >> 16 & 0xff) / 255, (float) (color >> 8 & 0xff) / 255,
                      (float) (color & 0xff) / 255, 1 },
          &GRAPHENE_RECT_INIT (x, 0, length - gap, (float) gtk_widget_get_height (widget)));
      x += length;
    }
}

void
weft_cause_bar_show (WeftCauseBar *self, const WeftLostPart *parts, guint n_parts)
{
  g_return_if_fail (WEFT_IS_CAUSE_BAR (self));
  g_return_if_fail (n_parts <= WEFT_N_DELAY_CAUSES);

  for (self->n_parts = 0; self->n_parts < n_parts; self->n_parts++)
    self->parts[self->n_parts] = parts[self->n_parts];
  gtk_widget_set_visible (GTK_WIDGET (self), n_parts > 0);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
weft_cause_bar_class_init (WeftCauseBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->snapshot = weft_cause_bar_snapshot;
  gtk_widget_class_set_css_name (widget_class, "weft-cause-bar");
  /* Labels beside it say the same. */
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
weft_cause_bar_init (WeftCauseBar *self)
{
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}
