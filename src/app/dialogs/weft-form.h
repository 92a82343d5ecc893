/* SPDX-License-Identifier: MIT */

/* A modal window with Cancel and Save, whose subclasses put their rows in its "fields".
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include <adwaita.h>

#define WEFT_TYPE_FORM (weft_form_get_type ())
G_DECLARE_DERIVABLE_TYPE (WeftForm, weft_form, WEFT, FORM, AdwWindow)

struct _WeftFormClass
{
  AdwWindowClass parent_class;

  /* A failure is shown, and the window stays. */
  gboolean (*save) (WeftForm *self, GError **error);
};

void weft_form_present (WeftForm *self, GtkWidget *parent);
/* For Enter in a row. */
void weft_form_submit (WeftForm *self);
