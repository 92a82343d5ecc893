/* SPDX-License-Identifier: MIT */

#include "export/weft-conversion.h"

#include "base/weft-error.h"
#include "base/weft-save.h"
#include "export/weft-output.h"
#include "model/weft-task.h"

#include <glib/gi18n.h>

#define FLUSH_SIZE ((gsize) 64 << 10)
#define MAX_PARTS 10000

/* A range is cut into a few more parts than its size asks for, since they will differ. */
#define SPARE_PARTS 1.15

static const struct
{
  const char *name;
  const char *suffix;
  gboolean (*write) (WeftOutput *out, GError **error);
} formats[WEFT_N_CONVERSIONS] = {
  [WEFT_AS_CHROME_JSON] = { "chrome-json", ".json", weft_write_chrome_json },
  [WEFT_AS_PERFETTO] = { "perfetto", ".pftrace", weft_write_perfetto },
  [WEFT_AS_FTRACE] = { "ftrace", ".txt", weft_write_ftrace },
  [WEFT_AS_FFRT_RECOVERED] = { "ffrt-recovered", "_ffrt_recover.txt", weft_write_recovered },
};

const char *
weft_conversion_format_get_name (WeftConversionFormat format)
{
  return formats[format].name;
}

const char *
weft_conversion_format_get_suffix (WeftConversionFormat format)
{
  return formats[format].suffix;
}

gboolean
weft_conversion_check (const WeftConversion *self, GError **error)
{
  if (self->format == WEFT_AS_FFRT_RECOVERED && !weft_trace_has_tasks (self->trace))
    return weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("The trace has no FFRT marks"));
  return weft_check_overlap (weft_trace_get_range (self->trace), self->filter->range,
                             weft_trace_get_clock (self->trace), error);
}

static void
flush (WeftOutput *self)
{
  if (self->file != NULL)
    fwrite (self->text->str, 1, self->text->len, self->file);
  self->size += self->text->len;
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
         && (self->file == NULL || !ferror (self->file)
             || weft_fail_errno (error, _ ("Cannot write the export")));
}

typedef struct
{
  WeftConversion *conversion;
  WeftRange range;
  WeftRange progress;
  guint64 size;
} Part;

static WeftRange
get_asked (const WeftConversion *self)
{
  return weft_range_intersect (self->filter->range, weft_trace_get_range (self->trace));
}

static gboolean
write_part (FILE *file, gpointer data, GError **error)
{
  Part *part = data;
  WeftConversion *self = part->conversion;
  g_autoptr (GString) text = g_string_new (NULL);
  WeftOutput out = { self, self->trace, self->filter,  get_asked (self), part->range, file,
                     text, 0,           part->progress };
  gboolean written = formats[self->format].write (&out, error);

  flush (&out);
  part->size = out.size;
  return written;
}

gboolean
weft_conversion_write (WeftConversion *self, FILE *out, GError **error)
{
  return weft_conversion_check (self, error)
         && write_part (out, &(Part){ self, get_asked (self), { 0, 1000 } }, error);
}

static WeftRange
share_progress (WeftRange progress, guint64 index, guint64 n)
{
  return (WeftRange){ progress.start + weft_range_length (progress) * (gint64) index / (gint64) n,
                      progress.start
                          + weft_range_length (progress) * (gint64) (index + 1) / (gint64) n };
}

/* Measures the range, and cuts it between its events until each part is small enough. What happens
 * at one time cannot be cut. */
static gboolean
plan_parts (WeftConversion *self, WeftRange range, WeftRange progress, GArray *ranges,
            GError **error)
{
  guint64 first = weft_trace_count_events_before (self->trace, range.start);
  guint64 n_events = weft_trace_count_events_before (self->trace, range.end + 1) - first, n_parts;
  Part part = { self, range, share_progress (progress, 0, 2) };
  gint64 start = range.start;

  if (ranges->len >= MAX_PARTS)
    return weft_fail (error, WEFT_ERROR_LIMIT, _ ("That size limit would make more than %d files"),
                      MAX_PARTS);
  if (!write_part (NULL, &part, error))
    return FALSE;
  if (part.size <= self->max_size || n_events == 0
      || weft_trace_get_event (self->trace, first).time
             == weft_trace_get_event (self->trace, first + n_events - 1).time)
    return g_array_append_val (ranges, range) != NULL;

  n_parts = MIN ((guint64) (SPARE_PARTS * (double) part.size / (double) self->max_size) + 1,
                 MIN (n_events, MAX_PARTS + 1));
  for (guint64 i = 1; i <= n_parts; i++)
    {
      gint64 last_time = weft_trace_get_event (self->trace, first + n_events - 1).time;
      gint64 end =
          i < n_parts
              ? MIN (weft_trace_get_event (self->trace, first + n_events * i / n_parts - 1).time,
                     last_time - 1)
              : range.end;

      if (end >= start
          && !plan_parts (self, (WeftRange){ start, end },
                          share_progress (share_progress (progress, 1, 2), i - 1, n_parts), ranges,
                          error))
        return FALSE;
      start = MAX (start, end + 1);
    }
  return TRUE;
}

/* "trace.json" gives "trace-3.json", or while it is written ".trace-3.json.part". */
static GFile *
name_part (GFile *file, guint index, gboolean is_draft)
{
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *whole = g_file_get_basename (file);
  const char *dot = strrchr (whole + 1, '.'), *suffix = dot != NULL ? dot : "";
  g_autofree char *name = g_strdup_printf ("%s%.*s-%u%s%s", is_draft ? "." : "",
                                           (int) (strlen (whole) - strlen (suffix)), whole, index,
                                           suffix, is_draft ? ".part" : "");

  return g_file_get_child (folder, name);
}

static gboolean
save_parts (WeftConversion *self, GFile *file, GFile *input, const GArray *ranges, GPtrArray *saved,
            GError **error)
{
  g_autoptr (GPtrArray) drafts = g_ptr_array_new_with_free_func (g_object_unref);
  gboolean ok = TRUE;

  for (guint i = 0; ok && i < ranges->len; i++)
    {
      g_ptr_array_add (saved, name_part (file, i, FALSE));
      g_ptr_array_add (drafts, name_part (file, i, TRUE));
      ok = weft_check_not_input (saved->pdata[i], input, error)
           && weft_save (drafts->pdata[i], write_part,
                         &(Part){ self, g_array_index (ranges, WeftRange, i),
                                  share_progress ((WeftRange){ 500, 1000 }, i, ranges->len) },
                         self->cancellable, error);
    }

  for (guint i = 0; i < drafts->len; i++)
    if (!ok
        || !(ok = g_file_move (drafts->pdata[i], saved->pdata[i], G_FILE_COPY_OVERWRITE, NULL, NULL,
                               NULL, error)))
      g_file_delete (drafts->pdata[i], NULL, NULL);
  return ok;
}

GPtrArray *
weft_conversion_save (WeftConversion *self, GFile *file, GFile *input, GError **error)
{
  g_autoptr (GPtrArray) saved = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (WeftRange));
  gboolean may_split =
      self->format == WEFT_AS_CHROME_JSON && self->max_size > 0
      && g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL) <= G_FILE_TYPE_REGULAR;

  if (!weft_conversion_check (self, error) || !weft_check_not_input (file, input, error)
      || (may_split && !plan_parts (self, get_asked (self), (WeftRange){ 0, 500 }, ranges, error)))
    return NULL;

  if (ranges->len > 1)
    return save_parts (self, file, input, ranges, saved, error) ? g_steal_pointer (&saved) : NULL;

  g_ptr_array_add (saved, g_object_ref (file));
  return weft_save (file, write_part,
                    &(Part){ self, get_asked (self), { may_split ? 500 : 0, 1000 } },
                    self->cancellable, error)
             ? g_steal_pointer (&saved)
             : NULL;
}
