/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-severity-icon.h"

void
weft_image_show_severity (GtkImage *image, WeftSeverity severity)
{
  static const char *const looks[WEFT_N_SEVERITIES][2] = {
    [WEFT_SEVERITY_INFO] = { "dialog-information-symbolic", "dim-label" },
    [WEFT_SEVERITY_WARNING] = { "dialog-warning-symbolic", "warning" },
    [WEFT_SEVERITY_CRITICAL] = { "dialog-error-symbolic", "error" },
  };

  g_return_if_fail (GTK_IS_IMAGE (image) && severity < WEFT_N_SEVERITIES);

  gtk_image_set_from_icon_name (image, looks[severity][0]);
  gtk_widget_set_css_classes (GTK_WIDGET (image), (const char *[]){ looks[severity][1], NULL });
  gtk_widget_set_tooltip_text (GTK_WIDGET (image), weft_severity_get_title (severity));
  gtk_accessible_update_property (GTK_ACCESSIBLE (image), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  weft_severity_get_title (severity), -1);
}
