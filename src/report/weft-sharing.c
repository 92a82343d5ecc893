/* SPDX-License-Identifier: MIT */

#include "report/weft-sharing.h"

#include "model/weft-description.h"
#include "notes/weft-note-entries.h"

WeftSharing *
weft_sharing_new (const char *title, const WeftView *view, const WeftRowOptions *rows,
                  WeftNotes *notes)
{
  g_return_val_if_fail (title != NULL, NULL);
  g_return_val_if_fail (view != NULL && view->trace != NULL, NULL);
  g_return_val_if_fail (rows != NULL && notes != NULL, NULL);

  return g_memdup2 (&(WeftSharing){ .title = g_strdup (title),
                                    .notes = notes,
                                    .view = weft_view_copy_without_rows (view),
                                    .rows = weft_row_options_copy (rows),
                                    .incidents = g_ptr_array_new (),
                                    .with_notes = TRUE,
                                    .with_system = TRUE },
                    sizeof (WeftSharing));
}

WeftSharing *
weft_sharing_copy (const WeftSharing *self)
{
  WeftSharing *copy = g_memdup2 (self, sizeof *self);

  copy->title = g_strdup (self->title);
  copy->message = g_strdup (self->message);
  copy->notes = weft_notes_copy (self->notes);
  copy->view = weft_view_copy_without_rows (&self->view);
  copy->rows = weft_row_options_copy (self->rows);
  copy->incidents = g_ptr_array_copy (self->incidents, NULL, NULL);
  copy->kept_names = g_strdupv (self->kept_names);
  return copy;
}

void
weft_sharing_free (WeftSharing *self)
{
  g_free (self->title);
  g_free (self->message);
  weft_notes_free (self->notes);
  weft_view_clear (&self->view);
  weft_row_options_free (self->rows);
  g_ptr_array_unref (self->incidents);
  g_strfreev (self->kept_names);
  g_free (self);
}

WeftMarkerOptions *
weft_sharing_dup_notes (const WeftSharing *self)
{
  WeftMarkerOptions *options = weft_marker_options_new ();

  if (self->with_notes)
    weft_notes_add_to_options (self->notes, options);
  return options;
}

GArray *
weft_sharing_list_system_facts (const WeftSharing *self)
{
  GArray *facts = weft_trace_list_system_facts (self->view.trace);

  /* Which binaries the sender has no symbols for is of no use to the reader. */
  for (guint i = facts->len; i-- > 0;)
    if (!self->with_system
        || g_str_has_prefix (g_array_index (facts, WeftSystemFact, i).key, "symbols"))
      g_array_remove_index (facts, i);
  return facts;
}

const char *
weft_shared_format_get_suffix (WeftSharedFormat format)
{
  static const char *const suffixes[WEFT_N_SHARED_FORMATS] = {
    [WEFT_SHARE_HTML] = ".html", [WEFT_SHARE_MARKDOWN] = ".md", [WEFT_SHARE_EXCERPT] = ".weft"
  };

  return suffixes[format];
}
