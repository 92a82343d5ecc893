/* SPDX-License-Identifier: MIT */

/* Keeps the panes' subset in step with the selection and the thread filter. */

#include "document/weft-document-private.h"

WeftSubset *
weft_document_get_subset (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->subset;
}

void
weft_document_choose_thread (WeftDocument *self, WeftThreadId thread)
{
  g_autoptr (WeftSubset) subset = NULL;

  g_return_if_fail (WEFT_IS_DOCUMENT (self));
  g_return_if_fail (self->subset != NULL);

  subset = weft_subset_with_thread (self->subset, thread);
  weft_set_subset (&self->subset, subset);
  g_signal_emit_by_name (self, "subset-changed");
}

static gboolean
is_same_selection (const WeftSelection *a, const WeftSelection *b)
{
  return a->kind == b->kind && a->group == b->group && weft_track_id_equal (a->track, b->track)
         && a->index == b->index && a->range.start == b->range.start && a->range.end == b->range.end
         && a->has_track == b->has_track && a->has_marker == b->has_marker
         && a->is_incident == b->is_incident;
}

void
weft_document_update_subset (WeftDocument *self, WeftSubsetCause cause)
{
  g_autoptr (WeftSubset) subset = NULL;
  gboolean keeps_selection = self->subset != NULL && self->subset->trace == self->view.trace
                             && is_same_selection (&self->view.selection, &self->last_selection);

  if (self->view.trace == NULL || (cause == WEFT_SUBSET_OF_SELECTION && keeps_selection))
    return;

  self->last_selection = self->view.selection;
  subset = weft_subset_new (&self->view, self->rows.options->search, FALSE);
  /* What a pane's row selected did not narrow the subset then, and must not hide the filter now. */
  if (cause == WEFT_SUBSET_OF_FILTER && keeps_selection)
    {
      subset->range = self->subset->range;
      subset->thread = self->subset->thread;
      subset->process = self->subset->process;
      subset->cpu = self->subset->cpu;
    }
  if (cause != WEFT_SUBSET_OF_LOAD && self->subset != NULL
      && weft_subset_equal (subset, self->subset))
    return;
  weft_set_subset (&self->subset, subset);
  g_signal_emit_by_name (self, "subset-changed");
}
