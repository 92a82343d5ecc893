/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-incident-details.h"

#include "analysis/incidents/weft-incident-words.h"
#include "analysis/weft-rhythm.h"
#include "app/widgets/weft-cause-bar.h"
#include "config.h"
#include "notes/weft-incident-notes.h"

#include <glib/gi18n.h>

#define N_LINK_KINDS (WEFT_LINK_REPEAT + 1)
/* Links of one kind that are shown at first, and that each click on More adds */
#define FIRST_LINKS 4
#define MORE_LINKS 20
#define MOST_LINK_LINES 3
#define LEAST_SHARE 0.02

struct _WeftIncidentDetails
{
  AdwBin parent_instance;

  /* Template */
  GtkGrid *parts;
  GtkLabel *culprit;
  GtkLabel *advice;
  GtkWidget *compare;
  GtkLabel *compare_label;
  GtkLabel *no_normal;
  GtkMenuButton *menu;
  GtkBox *steps;
  GtkBox *effects;
  GtkBox *repeats;

  WeftDocument *document; /* which outlives it */
  guint n_shown[N_LINK_KINDS];
  GtkWidget *more[N_LINK_KINDS];
};

G_DEFINE_FINAL_TYPE (WeftIncidentDetails, weft_incident_details, ADW_TYPE_BIN)

static const WeftTrace *
get_trace (WeftIncidentDetails *self)
{
  return weft_markers_get_trace (weft_document_get_incidents (self->document)->incidents->markers);
}

static GtkWidget *
text_label_new (const char *text)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  /* A hyphen would read as part of a long name. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  return g_object_new (GTK_TYPE_LABEL, "label", text, "attributes", attributes, "xalign", 0.0,
                       "hexpand", TRUE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
}

static GtkWidget *
time_label_new (WeftIncidentDetails *self, gint64 time)
{
  return g_object_new (GTK_TYPE_LABEL, "label",
                       weft_format_duration (time, weft_trace_get_clock (get_trace (self))).text,
                       "xalign", 1.0, "yalign", 0.0, "css-classes",
                       (const char *[]){ "numeric", NULL }, NULL);
}

static void
show_parts (WeftIncidentDetails *self, const WeftIncident *incident)
{
  g_autoptr (GArray) parts = weft_incident_list_parts (incident);

  for (guint i = 0; i < parts->len && g_array_index (parts, WeftLostPart, i).share >= LEAST_SHARE;
       i++)
    {
      const WeftLostPart *part = &g_array_index (parts, WeftLostPart, i);
      WeftCauseBar *swatch = g_object_new (WEFT_TYPE_CAUSE_BAR, "valign", GTK_ALIGN_CENTER, NULL);

      weft_cause_bar_show (swatch, &(WeftLostPart){ part->cause, part->time, 1 }, 1);
      gtk_grid_attach (self->parts, GTK_WIDGET (swatch), 0, (int) i + 1, 1, 1);
      gtk_grid_attach (self->parts, text_label_new (weft_delay_cause_get_title (part->cause)), 1,
                       (int) i + 1, 1, 1);
      gtk_grid_attach (self->parts, time_label_new (self, part->time), 2, (int) i + 1, 1, 1);
    }
  gtk_label_set_text (GTK_LABEL (gtk_grid_get_child_at (self->parts, 0, 0)),
                      incident->harm.n_normal > 0 ? _ ("Longer Than Normal")
                                                  : _ ("Where the Time Went"));
  gtk_widget_set_visible (GTK_WIDGET (self->parts), parts->len > 0);
}

static GtkWidget *
link_button_new (WeftIncidentDetails *self, const WeftIncidentLink *link, guint index)
{
  GtkWidget *label = text_label_new (link->text);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", box, "focus-on-click", FALSE, NULL);

  gtk_widget_set_valign (box, GTK_ALIGN_CENTER);
  g_object_set (label, "lines", MOST_LINK_LINES, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_widget_set_tooltip_text (button, link->text);
  gtk_box_append (GTK_BOX (box), label);
  if (link->kind != WEFT_LINK_EFFECT)
    gtk_box_append (GTK_BOX (box), time_label_new (self, link->time));
  gtk_widget_add_css_class (button, "flat");
  gtk_widget_add_css_class (button, "weft-link");
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  link->text, -1);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", index);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "incidents.follow");
  return button;
}

static void
add_links (WeftIncidentDetails *self, WeftLinkKind kind, guint most)
{
  GtkBox *box = (GtkBox *[]){ self->steps, self->effects, self->repeats }[kind];
  const GArray *links = weft_document_get_incident_links (self->document);
  guint first = self->n_shown[kind], n = 0;
  g_autofree char *label = NULL;

  for (guint i = 0; i < links->len; i++)
    {
      const WeftIncidentLink *link = &g_array_index (links, WeftIncidentLink, i);

      if (link->kind != kind || n++ < first || n > first + most)
        continue;
      gtk_box_insert_child_after (box, link_button_new (self, link, i),
                                  gtk_widget_get_prev_sibling (self->more[kind]));
      self->n_shown[kind]++;
    }

  n -= self->n_shown[kind];
  label = g_strdup_printf (ngettext ("%u More", "%u More", n), n);
  gtk_button_set_label (GTK_BUTTON (self->more[kind]), label);
  gtk_widget_set_visible (self->more[kind], n > 0);
  gtk_widget_set_visible (GTK_WIDGET (box), self->n_shown[kind] > 0);
}

static void
more_cb (GtkWidget *widget, const char *action, GVariant *kind)
{
  add_links (WEFT_INCIDENT_DETAILS (widget), MIN (g_variant_get_uint32 (kind), WEFT_LINK_REPEAT),
             MORE_LINKS);
}

static void
show_comparison (WeftIncidentDetails *self, const WeftIncident *incident)
{
  const WeftHarm *harm = &incident->harm;
  const char *lack = weft_incident_explain_no_normal (incident);
  WeftLabel took = weft_format_duration (weft_range_length (harm->normal[0].range),
                                         weft_trace_get_clock (get_trace (self)));
  g_autofree char *label =
      g_strdup_printf (harm->kind == WEFT_HARM_LATE_FRAME ? _ ("Compare With a Normal Frame (%s)")
                       : harm->kind == WEFT_HARM_MISSED_PERIOD && harm->name == NULL
                           ? _ ("Compare With a Normal Cycle (%s)")
                           : _ ("Compare With a Normal One (%s)"),
                       took.text);

  gtk_label_set_text (self->compare_label, label);
  gtk_widget_set_visible (self->compare, harm->n_normal > 0);
  gtk_label_set_text (self->no_normal, lack != NULL ? lack : "");
  gtk_widget_set_visible (GTK_WIDGET (self->no_normal), lack != NULL);
}

static void
add_item (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  /* In a menu, a name's underscore would mark an access key. */
  g_autoptr (GString) text = g_string_new (label);
  g_autoptr (GMenuItem) item = NULL;

  g_string_replace (text, "_", "__", 0);
  item = g_menu_item_new (text->str, NULL);
  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

static void
offer_term (GMenu *menu, WeftTermKind kind, const WeftTrace *trace, guint32 id)
{
  g_autofree char *term = weft_term_new (kind, trace, id);
  g_autofree char *name = term != NULL ? weft_term_dup_subject (term) : NULL;
  g_autofree char *label = NULL;

  if (term == NULL)
    return;
  label = g_strdup_printf (kind == WEFT_FOCUS_PROCESS  ? _ ("Focus on the Process “%s”")
                           : kind == WEFT_FOCUS_THREAD ? _ ("Focus on the Thread “%s”")
                           : kind == WEFT_MUTE_THREAD  ? _ ("Mute the Thread “%s”")
                                                       : _ ("Mute the Cause “%s”"),
                           name);
  add_item (menu, label, "incidents.add-term", g_variant_new_string (term));
}

/* The platform's frames and starts have deadlines that are no inference. */
static void
offer_deadline (GMenu *menu, const WeftHarm *harm, const WeftTrace *trace)
{
  gboolean is_periodic =
      harm->kind == WEFT_HARM_LATE_FRAME || harm->kind == WEFT_HARM_MISSED_PERIOD;
  const char *thread = weft_trace_get_thread_name (trace, harm->work.thread, WEFT_TIME_MAX);
  g_autofree char *slice = NULL, *key = NULL;

  if (harm->name != NULL && (is_periodic || harm->kind == WEFT_HARM_STALL))
    {
      WeftText stem = weft_slice_name_get_stem (weft_text_of (harm->name));

      slice = g_strndup (stem.data, stem.length);
      key = weft_deadline_key_new (WEFT_DEADLINE_OF_SLICE, slice);
    }
  else if (thread != NULL && harm->kind != WEFT_HARM_LATE_FRAME
           && harm->kind != WEFT_HARM_SLOW_STARTUP && harm->kind != WEFT_HARM_SYSTEM)
    key = weft_deadline_key_new (WEFT_DEADLINE_OF_THREAD, thread);

  if (key != NULL)
    add_item (menu, is_periodic ? _ ("Correct the Deadline…") : _ ("Set a Deadline…"),
              "notes.edit-deadline", g_variant_new ("(sx)", key, is_periodic ? harm->allowed : 0));
}

static void
make_menu_cb (GtkMenuButton *button, gpointer data)
{
  WeftIncidentDetails *self = data;
  const WeftIncident *incident = weft_document_get_chosen_incident (self->document);
  const WeftTrace *trace = get_trace (self);
  g_autoptr (GMenu) menu = g_menu_new (), focus = g_menu_new (), mute = g_menu_new ();

  if (gtk_menu_button_get_menu_model (button) != NULL)
    return;
  offer_term (focus, WEFT_FOCUS_PROCESS, trace, incident->harm.process);
  offer_term (focus, WEFT_FOCUS_THREAD, trace, incident->harm.work.thread);
  offer_term (mute, WEFT_MUTE_THREAD, trace, incident->harm.work.thread);
  offer_term (mute, WEFT_MUTE_CAUSE, trace, incident->delay.cause);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (focus));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (mute));
  offer_deadline (menu, &incident->harm, trace);
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

GtkWidget *
weft_incident_details_new (WeftDocument *document)
{
  WeftIncidentDetails *self;
  const WeftIncident *incident;
  g_autofree char *verdict = NULL;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);
  g_return_val_if_fail (weft_document_get_chosen_incident (document) != NULL, NULL);

  self = g_object_new (WEFT_TYPE_INCIDENT_DETAILS, NULL);
  self->document = document;
  incident = weft_document_get_chosen_incident (document);
  verdict = weft_incident_dup_verdict (incident, get_trace (self));

  show_parts (self, incident);
  gtk_label_set_text (self->culprit, verdict);
  gtk_label_set_text (self->advice, weft_incident_get_advice (incident));
  show_comparison (self, incident);
  for (WeftLinkKind kind = 0; kind < N_LINK_KINDS; kind++)
    add_links (self, kind, FIRST_LINKS);
  return GTK_WIDGET (self);
}

static void
weft_incident_details_class_init (WeftIncidentDetailsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_install_action (widget_class, "details.more", "u", more_cb);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-incident-details.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentDetails, parts);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentDetails, culprit);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentDetails, advice);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentDetails, compare);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentDetails, compare_label);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentDetails, no_normal);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentDetails, menu);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentDetails, steps);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentDetails, effects);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentDetails, repeats);
}

static void
weft_incident_details_init (WeftIncidentDetails *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->menu, make_menu_cb, self, NULL);
  self->more[WEFT_LINK_STEP] = gtk_widget_get_last_child (GTK_WIDGET (self->steps));
  self->more[WEFT_LINK_EFFECT] = gtk_widget_get_last_child (GTK_WIDGET (self->effects));
  self->more[WEFT_LINK_REPEAT] = gtk_widget_get_last_child (GTK_WIDGET (self->repeats));
}
