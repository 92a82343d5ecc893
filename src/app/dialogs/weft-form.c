/* SPDX-License-Identifier: MIT */

#include "app/dialogs/weft-form.h"

#include "config.h"

enum
{
  PROP_0,
  PROP_FIELDS
};

typedef struct
{
  AdwBin *fields;
  GtkLabel *error;
  GtkWidget *save;
} WeftFormPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (WeftForm, weft_form, ADW_TYPE_WINDOW)

void
weft_form_present (WeftForm *self, GtkWidget *parent)
{
  g_return_if_fail (WEFT_IS_FORM (self));
  g_return_if_fail (GTK_IS_WIDGET (parent));

  gtk_window_set_transient_for (GTK_WINDOW (self), GTK_WINDOW (gtk_widget_get_root (parent)));
  gtk_window_present (GTK_WINDOW (self));
}

void
weft_form_set_ready (WeftForm *self, gboolean is_ready)
{
  WeftFormPrivate *priv;

  g_return_if_fail (WEFT_IS_FORM (self));

  priv = weft_form_get_instance_private (self);
  gtk_widget_set_sensitive (priv->save, is_ready);
}

void
weft_form_submit (WeftForm *self)
{
  WeftFormPrivate *priv;
  g_autoptr (GError) error = NULL;

  g_return_if_fail (WEFT_IS_FORM (self));

  priv = weft_form_get_instance_private (self);
  if (WEFT_FORM_GET_CLASS (self)->save (self, &error))
    {
      gtk_window_destroy (GTK_WINDOW (self));
      return;
    }
  if (error == NULL)
    return;
  gtk_label_set_text (priv->error, error->message);
  gtk_widget_set_visible (GTK_WIDGET (priv->error), TRUE);
}

static void
weft_form_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WeftFormPrivate *priv = weft_form_get_instance_private (WEFT_FORM (object));

  adw_bin_set_child (priv->fields, g_value_get_object (value));
}

static void
weft_form_class_init (WeftFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = weft_form_set_property;
  g_object_class_install_property (G_OBJECT_CLASS (klass), PROP_FIELDS,
                                   g_param_spec_object ("fields", NULL, NULL, GTK_TYPE_WIDGET,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  gtk_widget_class_set_template_from_resource (widget_class, WEFT_RESOURCE_PATH "/weft-form.ui");
  gtk_widget_class_bind_template_child_private (widget_class, WeftForm, fields);
  gtk_widget_class_bind_template_child_private (widget_class, WeftForm, error);
  gtk_widget_class_bind_template_child_private (widget_class, WeftForm, save);
  gtk_widget_class_bind_template_callback (widget_class, weft_form_submit);
}

static void
weft_form_init (WeftForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
