/* SPDX-License-Identifier: MIT */

#include "export/weft-conversion.h"

#include "base/weft-cancel.h"
#include "base/weft-error.h"
#include "base/weft-save.h"
#include "export/weft-conversion-private.h"

#include <glib/gi18n.h>

#define FLUSH_SIZE ((gsize) 64 << 10)
#define MAX_PARTS 10000

/* A range is cut into a few more parts than its size requires, since their sizes will vary. */
#define SPARE_PARTS 1.15

/* Bytes for each event. Only the progress report uses it, to guess whether one pass will do. */
#define USUAL_EVENT_SIZE 100

static const WeftExportFormat common_formats[WEFT_N_COMMON_EXPORT_FORMATS] = {
  [WEFT_AS_CHROME_JSON] = { "chrome-json", ".json", N_ ("Chrome JSON"),
                            N_ ("Slices, scheduling and markers, for most viewers"),
                            weft_write_chrome_json, .holds_markers = TRUE },
  [WEFT_AS_PERFETTO] = { "perfetto", ".pftrace", N_ ("Perfetto"), N_ ("Every event, for Perfetto"),
                         weft_write_perfetto, .holds_markers = TRUE, .holds_samples = TRUE },
  [WEFT_AS_FTRACE] = { "ftrace", ".txt", N_ ("Ftrace Text"), N_ ("Plain text, for a bug report"),
                       weft_write_ftrace },
};

guint
weft_count_export_formats (void)
{
  return WEFT_N_COMMON_EXPORT_FORMATS + weft_list_length (weft_registry.export_formats);
}

const WeftExportFormat *
weft_export_format_get (WeftConversionFormat format)
{
  g_assert (format < weft_count_export_formats ());

  return format < WEFT_N_COMMON_EXPORT_FORMATS
             ? &common_formats[format]
             : weft_registry.export_formats[format - WEFT_N_COMMON_EXPORT_FORMATS];
}

char *
weft_dup_export_format_names (void)
{
  GString *names = g_string_new (NULL);

  for (WeftConversionFormat format = 0; format < weft_count_export_formats (); format++)
    g_string_append_printf (names, "%s%s", format > 0 ? ", " : "",
                            weft_export_format_get (format)->name);
  return g_string_free (names, FALSE);
}

gboolean
weft_conversion_check (const WeftConversion *self, GError **error)
{
  const WeftExportFormat *format;
  const char *obstacle;

  g_return_val_if_fail (self != NULL && self->trace != NULL && self->filter != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  format = weft_export_format_get (self->format);
  obstacle =
      format->get_unsupported_reason != NULL ? format->get_unsupported_reason (self->trace) : NULL;

  if (obstacle != NULL)
    return weft_fail (error, WEFT_ERROR_UNUSABLE, "%s", obstacle);
  return weft_check_overlap (weft_trace_get_range (self->trace), self->filter->range,
                             weft_trace_get_clock (self->trace), error)
         && weft_filter_check_rows (self->filter, self->trace, error);
}

static void
flush (WeftOutput *self)
{
  self->size += self->text->len;
  if (self->size <= self->max_size)
    fwrite (self->text->str, 1, self->text->len, self->file);
  g_string_truncate (self->text, 0);
}

gboolean
weft_output_advance (WeftOutput *self, gint64 time, GError **error)
{
  double done = (double) (CLAMP (time, self->range.start, self->range.end) - self->range.start)
                / (double) MAX (weft_range_length (self->range), 1);

  if (self->text->len >= FLUSH_SIZE)
    flush (self);
  atomic_store_explicit (&self->conversion->permille,
                         (int) self->progress.start
                             + (int) (done * (double) weft_range_length (self->progress)),
                         memory_order_relaxed);
  return !g_cancellable_set_error_if_cancelled (self->conversion->cancellable, error)
         && (!ferror (self->file) || weft_fail_errno (error, _ ("Cannot write the export")));
}

typedef struct
{
  WeftConversion *conversion;
  WeftRange range;
  WeftRange progress;
  guint64 max_size;
  guint64 size; /* that it turned out to have */
} Part;

static Part
get_whole (WeftConversion *self)
{
  return (Part){ self,
                 weft_range_intersect (self->filter->range, weft_trace_get_range (self->trace)),
                 { 0, 1000 },
                 G_MAXUINT64 };
}

static gboolean
write_part (FILE *file, gpointer data, GError **error)
{
  Part *part = data;
  WeftConversion *self = part->conversion;
  g_autoptr (GString) text = g_string_new (NULL);
  WeftOutput out = { self, self->trace, self->filter,   part->range,   file,
                     text, 0,           part->max_size, part->progress };
  gboolean written = weft_export_format_get (self->format)->write (&out, error);

  flush (&out);
  part->size = out.size;
  return written;
}

gboolean
weft_conversion_write (WeftConversion *self, FILE *out, GError **error)
{
  Part whole;
  WEFT_CANCEL_SCOPE (self->cancellable);

  g_return_val_if_fail (out != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  whole = get_whole (self);
  return weft_conversion_check (self, error) && write_part (out, &whole, error);
}

static WeftRange
share_progress (WeftRange progress, guint64 index, guint64 n)
{
  return (WeftRange){ progress.start + weft_range_length (progress) * (gint64) index / (gint64) n,
                      progress.start
                          + weft_range_length (progress) * (gint64) (index + 1) / (gint64) n };
}

/* Writes the range to one temporary file. If that is too large, its size decides how many parts
 * the range is split into. Each part starts at an event, and events with the same time stay
 * together. */
static gboolean
write_drafts (WeftConversion *self, GFile *file, WeftRange range, WeftRange progress,
              GPtrArray *drafts, GError **error)
{
  guint64 first = weft_trace_count_events_before (self->trace, range.start);
  guint64 n_events = weft_trace_count_events_before (self->trace, range.end + 1) - first, n_parts;
  gint64 earliest = n_events > 0 ? weft_trace_get_event (self->trace, first).time : range.end;
  guint64 second = weft_trace_count_events_before (self->trace, earliest + 1);
  Part part = { self, range,
                n_events * USUAL_EVENT_SIZE <= self->max_size ? progress
                                                              : share_progress (progress, 0, 2),
                second < first + n_events ? self->max_size : G_MAXUINT64 };
  g_autoptr (WeftDraft) draft =
      weft_draft_write (file, write_part, &part, self->cancellable, error);

  if (draft == NULL)
    return FALSE;
  if (drafts->len + part.size / part.max_size >= MAX_PARTS)
    return weft_fail (error, WEFT_ERROR_LIMIT, _ ("That size limit would make more than %d files"),
                      MAX_PARTS);
  if (part.size <= part.max_size)
    {
      g_ptr_array_add (drafts, g_steal_pointer (&draft));
      return TRUE;
    }

  g_clear_pointer (&draft, weft_draft_free);
  progress.start = part.progress.end;
  n_parts = (guint64) (SPARE_PARTS * (double) part.size / (double) self->max_size) + 1;
  for (guint64 i = 1; i <= n_parts; i++)
    {
      guint64 next = MAX (first + n_events * i / n_parts, second);
      gint64 end = i < n_parts ? weft_trace_get_event (self->trace, next).time - 1 : range.end;

      if (end >= range.start
          && !write_drafts (self, file, (WeftRange){ range.start, end },
                            share_progress (progress, i - 1, n_parts), drafts, error))
        return FALSE;
      range.start = end + 1;
    }
  return TRUE;
}

/* "trace.json" gives "trace-3.json". */
static GFile *
name_part (GFile *file, guint index)
{
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *whole = g_file_get_basename (file);
  const char *dot = strrchr (whole + 1, '.'), *suffix = dot != NULL ? dot : "";
  g_autofree char *name =
      g_strdup_printf ("%.*s-%u%s", (int) (strlen (whole) - strlen (suffix)), whole, index, suffix);

  return g_file_get_child (folder, name);
}

char *
weft_find_numbered_part (GFile *file)
{
  g_autoptr (GFile) folder = g_file_get_parent (file), first = name_part (file, 0);
  g_autoptr (GFileEnumerator) children = g_file_enumerate_children (
      folder, G_FILE_ATTRIBUTE_STANDARD_NAME, G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, NULL, NULL);
  g_autofree char *whole = g_file_get_basename (file), *model = g_file_get_basename (first);
  const char *dot = strrchr (whole + 1, '.');
  gsize n_before = (dot != NULL ? (gsize) (dot - whole) : strlen (whole)) + strlen ("-");
  GFileInfo *info;

  while (children != NULL && g_file_enumerator_iterate (children, &info, NULL, NULL, NULL)
         && info != NULL)
    {
      const char *name = g_file_info_get_name (info);
      gsize n_digits =
          strncmp (name, model, n_before) == 0 ? strspn (name + n_before, G_CSET_DIGITS) : 0;

      if (n_digits > 0 && g_str_equal (name + n_before + n_digits, dot != NULL ? dot : "")
          && g_ascii_strtoull (name + n_before, NULL, 10) < MAX_PARTS)
        return g_filename_display_name (name);
    }
  return NULL;
}

/* The user did not choose the parts' names, so none may overwrite a file. Also, a part left from
 * an earlier export would be mistaken for a new one. */
static gboolean
check_no_parts (GFile *file, GError **error)
{
  g_autofree char *part = weft_find_numbered_part (file);

  return part == NULL
         || weft_fail (error, WEFT_ERROR_UNUSABLE,
                       _ ("The export is over the size limit and would be split into numbered "
                          "files, but “%s” is there already. Choose another name or a larger "
                          "limit, or delete those files"),
                       part);
}

static gboolean
save_within_limit (WeftConversion *self, GFile *file, GPtrArray *saved, GError **error)
{
  g_autoptr (GPtrArray) drafts = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_draft_free);
  Part whole = get_whole (self);
  gboolean ok = weft_check_replaceable (file, error)
                && write_drafts (self, file, whole.range, whole.progress, drafts, error)
                && (drafts->len == 1 || check_no_parts (file, error));

  for (guint i = 0; ok && i < drafts->len; i++)
    {
      g_ptr_array_add (saved, drafts->len > 1 ? name_part (file, i) : g_object_ref (file));
      ok = weft_draft_publish (drafts->pdata[i], saved->pdata[i], error);
    }
  return ok;
}

GPtrArray *
weft_conversion_save (WeftConversion *self, GFile *file, GFile *input, GError **error)
{
  g_autoptr (GPtrArray) saved = g_ptr_array_new_with_free_func (g_object_unref);
  Part whole;
  WEFT_CANCEL_SCOPE (self->cancellable);

  g_return_val_if_fail (G_IS_FILE (file), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  whole = get_whole (self);
  if (!weft_conversion_check (self, error) || !weft_check_not_input (file, input, error))
    return NULL;
  if (self->format == WEFT_AS_CHROME_JSON && self->max_size > 0 && !weft_file_is_stream (file)
      && !weft_file_is_in_document_portal (file))
    return save_within_limit (self, file, saved, error) ? g_steal_pointer (&saved) : NULL;

  g_ptr_array_add (saved, g_object_ref (file));
  return weft_save (file, write_part, &whole, self->cancellable, error) ? g_steal_pointer (&saved)
                                                                        : NULL;
}
