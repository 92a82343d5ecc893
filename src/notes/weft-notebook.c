/* SPDX-License-Identifier: MIT */

#include "notes/weft-notebook.h"

#include "base/weft-handover.h"

#include "notes/weft-grown-trace.h"
#include "notes/weft-notes-file.h"

struct _WeftNotebook
{
  GObject parent_instance;

  char *fingerprint;
  GFile *source; /* until the first update takes it */
  WeftNotes *notes;
  GError *error;
  GFileMonitor *monitor;
  GPtrArray *history[2]; /* of arrays of edits: those that undo, and those that redo */

  GArray *unsaved; /* edits that wait for the next update */
  gboolean is_updating;
  gboolean must_update_again;
  gboolean has_unsaved_work;
  GTask *retry; /* returns when no update is left */
};

typedef struct
{
  char *fingerprint;
  GFile *source;
  GArray *edits;
} Update;

G_DEFINE_FINAL_TYPE (WeftNotebook, weft_notebook, G_TYPE_OBJECT)

static guint changed_signal;
static guint n_updating;

static void queue_update (WeftNotebook *self);

static void
update_free (gpointer data)
{
  weft_handover ();
  g_free (((Update *) data)->fingerprint);
  g_clear_object (&((Update *) data)->source);
  g_array_unref (((Update *) data)->edits);
  g_free (data);
}

static void
update_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Update *update = data;
  GError *error = NULL;
  WeftNotes *notes;

  weft_handover ();
  if (update->source != NULL)
    weft_keep_notes_with_file (update->fingerprint, update->source);
  notes = weft_notes_update (update->fingerprint, update->edits, &error);
  weft_handover ();

  if (notes != NULL)
    g_task_return_pointer (task, notes, (GDestroyNotify) weft_notes_free);
  else
    g_task_return_error (task, error);
}

/* A snapshot of everything whose change emits "changed". */
static char *
dup_state (WeftNotebook *self)
{
  g_autofree char *json = self->notes != NULL ? weft_notes_to_string (self->notes) : NULL;

  return g_strconcat (self->error != NULL ? self->error->message : "", json, NULL);
}

static void
finish_retry (gpointer task)
{
  g_task_return_boolean (task, TRUE);
  g_object_unref (task);
}

static void
updated_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (WeftNotebook) self = data;
  Update *update = g_task_get_task_data (G_TASK (result));
  g_autofree char *before = dup_state (self), *after = NULL;
  WeftNotes *notes;

  weft_handover ();
  g_clear_error (&self->error);
  notes = g_task_propagate_pointer (G_TASK (result), &self->error);
  if (notes != NULL)
    {
      weft_notes_apply (notes, self->unsaved);
      g_clear_pointer (&self->notes, weft_notes_free);
      self->notes = notes;
      self->has_unsaved_work = self->has_unsaved_work && self->unsaved->len > 0;
    }
  else
    {
      /* They are tried again with the next edit, or when the file changes. */
      weft_edits_append (update->edits, self->unsaved);
      g_array_unref (self->unsaved);
      self->unsaved = g_array_ref (update->edits);
    }
  if (self->notes == NULL)
    self->notes = weft_notes_new (self->fingerprint);

  self->is_updating = FALSE;
  if (self->must_update_again)
    queue_update (self);
  n_updating--;

  weft_handover ();
  after = dup_state (self);
  if (!g_str_equal (before, after))
    g_signal_emit (self, changed_signal, 0);
  if (!self->is_updating)
    g_clear_pointer (&self->retry, finish_retry);
}

/* The task keeps the notebook alive, so closing a window loses no edit. */
static void
queue_update (WeftNotebook *self)
{
  g_autoptr (GTask) task = NULL;

  self->must_update_again = self->is_updating;
  if (self->is_updating)
    return;

  self->is_updating = TRUE;
  n_updating++;
  task = g_task_new (NULL, NULL, updated_cb, g_object_ref (self));
  g_task_set_source_tag (task, queue_update);
  g_task_set_task_data (task,
                        g_memdup2 (&(Update){ g_strdup (self->fingerprint),
                                              g_steal_pointer (&self->source), self->unsaved },
                                   sizeof (Update)),
                        update_free);
  self->unsaved = weft_edits_new ();
  weft_handover ();
  g_task_run_in_thread (task, update_thread);
}

WeftNotebook *
weft_notebook_new (const char *fingerprint, GFile *source)
{
  WeftNotebook *self;
  g_autoptr (GFile) file = NULL;

  g_return_val_if_fail (fingerprint != NULL, NULL);
  g_return_val_if_fail (source == NULL || G_IS_FILE (source), NULL);

  self = g_object_new (WEFT_TYPE_NOTEBOOK, NULL);
  file = weft_notes_locate (fingerprint);

  self->fingerprint = g_strdup (fingerprint);
  g_set_object (&self->source, source);
  self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (queue_update), self,
                             G_CONNECT_SWAPPED);
  queue_update (self);
  return self;
}

const WeftNotes *
weft_notebook_get_notes (WeftNotebook *self)
{
  g_return_val_if_fail (WEFT_IS_NOTEBOOK (self), NULL);

  return self->notes;
}

const GError *
weft_notebook_get_error (WeftNotebook *self)
{
  g_return_val_if_fail (WEFT_IS_NOTEBOOK (self), NULL);

  return self->error;
}

static void
make_edits (WeftNotebook *self, const GArray *edits)
{
  if (edits->len == 0)
    return;
  for (guint i = 0; i < edits->len; i++)
    self->has_unsaved_work |=
        weft_section_is_written_by_hand (g_array_index (edits, WeftEdit, i).section);
  weft_notes_apply (self->notes, edits);
  weft_edits_append (self->unsaved, edits);
  queue_update (self);
  g_signal_emit (self, changed_signal, 0);
}

static void
remember (WeftNotebook *self, const GArray *edits)
{
  if (edits->len == 0)
    return;
  g_ptr_array_add (self->history[FALSE], weft_edits_reverse (edits));
  g_ptr_array_set_size (self->history[TRUE], 0);
}

void
weft_notebook_put (WeftNotebook *self, WeftSection section, const char *key, JsonObject *entry)
{
  g_autoptr (GArray) edits = weft_edits_new ();

  g_return_if_fail (WEFT_IS_NOTEBOOK (self));
  g_return_if_fail (section < WEFT_N_SECTIONS);
  g_return_if_fail (key != NULL);

  weft_notes_plan (self->notes, section, key, entry, edits);
  if (weft_section_is_written_by_hand (section))
    remember (self, edits);
  make_edits (self, edits);
}

void
weft_notebook_replace (WeftNotebook *self, WeftSection section, const char *key,
                       const char *original, JsonObject *entry)
{
  g_autoptr (GArray) edits = weft_edits_new ();

  g_return_if_fail (WEFT_IS_NOTEBOOK (self));
  g_return_if_fail (self->notes != NULL);
  g_return_if_fail (section < WEFT_N_SECTIONS);
  g_return_if_fail (key != NULL);

  weft_notes_plan (self->notes, section, key, entry, edits);
  if (edits->len > 0)
    {
      g_free (g_array_index (edits, WeftEdit, 0).before);
      g_array_index (edits, WeftEdit, 0).before = g_strdup (original);
    }
  remember (self, edits);
  make_edits (self, edits);
}

gboolean
weft_notebook_import (WeftNotebook *self, const WeftNotes *other)
{
  g_autoptr (GArray) edits = weft_edits_new ();

  g_return_val_if_fail (WEFT_IS_NOTEBOOK (self), FALSE);
  g_return_val_if_fail (self->notes != NULL, FALSE);
  g_return_val_if_fail (other != NULL, FALSE);

  weft_notes_plan_import (self->notes, other, edits);
  remember (self, edits);
  make_edits (self, edits);
  return edits->len > 0;
}

void
weft_notebook_start_from (WeftNotebook *self, const WeftNotes *included)
{
  g_return_if_fail (WEFT_IS_NOTEBOOK (self));

  weft_notebook_import (self, included);
  g_ptr_array_set_size (self->history[FALSE], 0);
  self->has_unsaved_work = FALSE;
}

gboolean
weft_notebook_has_unsaved_work (WeftNotebook *self)
{
  g_return_val_if_fail (WEFT_IS_NOTEBOOK (self), FALSE);

  return self->has_unsaved_work && self->error != NULL;
}

gboolean
weft_notebook_retry (WeftNotebook *self, GAsyncReadyCallback callback, gpointer data)
{
  g_return_val_if_fail (WEFT_IS_NOTEBOOK (self), FALSE);

  if (self->retry != NULL)
    return FALSE;
  self->retry = g_task_new (self, NULL, callback, data);
  queue_update (self);
  return TRUE;
}

void
weft_notebook_dismiss_unsaved (WeftNotebook *self)
{
  g_return_if_fail (WEFT_IS_NOTEBOOK (self));

  self->has_unsaved_work = FALSE;
  queue_update (self);
}

gboolean
weft_notebook_can_undo (WeftNotebook *self, gboolean redo)
{
  g_return_val_if_fail (WEFT_IS_NOTEBOOK (self), FALSE);

  return self->history[redo]->len > 0;
}

void
weft_notebook_undo (WeftNotebook *self, gboolean redo)
{
  g_autoptr (GArray) edits = NULL;

  g_return_if_fail (WEFT_IS_NOTEBOOK (self));
  g_return_if_fail (weft_notebook_can_undo (self, redo));

  edits = g_ptr_array_steal_index (self->history[redo], self->history[redo]->len - 1);
  g_ptr_array_add (self->history[!redo], weft_edits_reverse (edits));
  make_edits (self, edits);
}

void
weft_notebooks_flush (void)
{
  while (n_updating > 0)
    g_main_context_iteration (NULL, TRUE);
}

static void
weft_notebook_finalize (GObject *object)
{
  WeftNotebook *self = WEFT_NOTEBOOK (object);

  g_free (self->fingerprint);
  g_clear_pointer (&self->notes, weft_notes_free);
  g_clear_error (&self->error);
  g_clear_object (&self->monitor);
  g_ptr_array_unref (self->history[FALSE]);
  g_ptr_array_unref (self->history[TRUE]);
  g_array_unref (self->unsaved);

  G_OBJECT_CLASS (weft_notebook_parent_class)->finalize (object);
}

static void
weft_notebook_class_init (WeftNotebookClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_notebook_finalize;
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_notebook_init (WeftNotebook *self)
{
  self->history[FALSE] = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->history[TRUE] = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->unsaved = weft_edits_new ();
}
