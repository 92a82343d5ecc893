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

  /* A failure is shown, and the window stays. It also stays if this gives FALSE with no error. */
  gboolean (*save) (WeftForm *self, GError **error);
};

void weft_form_present (WeftForm *self, GtkWidget *parent);
/* Whether Save can be pressed. At first it can. */
void weft_form_set_ready (WeftForm *self, gboolean is_ready);
/* For Enter in a row. */
void weft_form_submit (WeftForm *self);
