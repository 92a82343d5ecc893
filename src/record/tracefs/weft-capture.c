/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-capture.h"

#include "record/tracefs/weft-tracefs-protocol.h"

/* All of a kernel's formats take a few megabytes. */
#define MOST_FORMAT_BYTES ((gsize) 64 << 20)
#define LEAST_FORMAT_BYTES 256

static void
free_string (gpointer string)
{
  g_string_free (string, TRUE);
}

WeftCapture *
weft_capture_new (void)
{
  WeftCapture *self = g_new0 (WeftCapture, 1);

  self->texts = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_string);
  self->formats =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  self->pages = WEFT_PAGE_STORE_INIT;
  return self;
}

void
weft_capture_free (WeftCapture *self)
{
  g_hash_table_unref (self->texts);
  g_hash_table_unref (self->formats);
  g_clear_pointer (&self->symbols, weft_used_symbols_free);
  weft_page_store_clear (&self->pages);
  g_free (self);
}

static void
add_format (WeftCapture *self, const char *system, WeftText text)
{
  GPtrArray *formats = g_hash_table_lookup (self->formats, system);

  self->format_bytes += MAX (text.length + strlen (system), LEAST_FORMAT_BYTES);
  if (self->format_bytes > MOST_FORMAT_BYTES || text.length == 0)
    return;
  if (formats == NULL)
    g_hash_table_insert (self->formats, g_strdup (system),
                         formats = g_ptr_array_new_with_free_func (g_free));

  g_ptr_array_add (formats, g_strndup (text.data, text.length));
}

gboolean
weft_capture_add_text (WeftCapture *self, const char *name, WeftText text, GError **error)
{
  static const char *const kept[] = { "header_page",    "header_event",   "trace_clock",
                                      "printk_formats", "saved_cmdlines", "saved_tgids",
                                      "description" };

  g_return_val_if_fail (self != NULL && name != NULL, FALSE);

  if (g_str_has_prefix (name, "format "))
    add_format (self, name + strlen ("format "), text);
  if (g_str_equal (name, "kallsyms") && self->symbols == NULL)
    self->symbols = weft_used_symbols_new (text);
  for (gsize i = 0; i < G_N_ELEMENTS (kept); i++)
    if (g_str_equal (name, kept[i]))
      g_hash_table_insert (self->texts, (gpointer) kept[i],
                           g_string_new_len (text.data, (gssize) text.length));
  return !g_str_equal (name, "header_page") || self->kernel.page_size != 0
         || weft_kernel_set_header_page (&self->kernel, text, error);
}

gboolean
weft_capture_add_pages (WeftCapture *self, guint buffer, guint cpu, WeftText pages, GError **error)
{
  gint64 end = 0;

  g_return_val_if_fail (buffer < WEFT_N_BUFFERS && cpu < self->n_cpus, FALSE);
  g_return_val_if_fail (self->kernel.page_size > 0 && pages.length >= self->kernel.page_size,
                        FALSE);

  if (self->pages.fd < 0)
    end = weft_capture_get_page_end (self, weft_text_end (pages) - self->kernel.page_size);
  if (!weft_page_store_add (&self->pages, buffer, cpu, pages, end, error))
    return FALSE;
  if (self->symbols != NULL)
    weft_used_symbols_scan (self->symbols, pages, self->kernel.long_size, self->kernel.big_endian);
  self->latest = MAX (self->latest, end);
  return TRUE;
}

WeftText
weft_capture_get_text (const WeftCapture *self, const char *name)
{
  const GString *text = g_hash_table_lookup (self->texts, name);

  return text != NULL ? weft_text_of_string (text) : weft_text_of ("");
}

WeftEventFormat *
weft_capture_parse_format (const WeftCapture *self, const char *system, const char *event)
{
  const GPtrArray *formats = g_hash_table_lookup (self->formats, system);
  g_autofree char *start = g_strdup_printf ("name: %s\n", event);

  for (guint i = 0; formats != NULL && i < formats->len; i++)
    if (g_str_has_prefix (formats->pdata[i], start))
      return weft_event_format_parse (weft_text_of (formats->pdata[i]), self->kernel.long_size);
  return NULL;
}

WeftRingPage
weft_capture_open_page (const WeftCapture *self, const char *page)
{
  const WeftKernel *kernel = &self->kernel;
  guint64 length =
      weft_get_unsigned (page + kernel->commit_offset, kernel->long_size, kernel->big_endian)
      & WEFT_RING_LENGTH_MASK;

  return weft_ring_page_of (
      kernel,
      (WeftText){ page + kernel->data_offset,
                  MIN (length, kernel->page_size - kernel->data_offset) },
      weft_get_unsigned (page + kernel->timestamp_offset, 8, kernel->big_endian));
}

gint64
weft_capture_get_page_end (const WeftCapture *self, const char *page)
{
  WeftRingPage walk = weft_capture_open_page (self, page);

  while (weft_ring_page_step (&walk) == WEFT_RING_EVENT)
    continue;
  return (gint64) (walk.time & G_MAXINT64);
}
