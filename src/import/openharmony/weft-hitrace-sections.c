/* SPDX-License-Identifier: MIT */

#include "import/openharmony/weft-hitrace-sections.h"

/* A byte for the type, three of padding, and four for the size. */
#define SECTION_HEADER_SIZE 8

typedef struct
{
  WeftByteSource *store;
  guint64 size;
  guint64 offset; /* of the next section */
  GArray *sections;
  guint n_if_unfinished; /* how many are real if the last of those was never finished; or 0 */
} Walk;

static WeftHitraceSection *
get_last (const Walk *self)
{
  return &g_array_index (self->sections, WeftHitraceSection, self->sections->len - 1);
}

/* hitrace fills in a size afterwards, so if it was killed, pages follow a size of 0. The time that
 * they start with can pass for a header, but has no padding, and is not the next CPU's. */
static gboolean
may_be_first_page (const Walk *self, const char *header)
{
  return self->sections->len > 0 && weft_hitrace_section_has_pages (get_last (self))
         && get_last (self)->size == 0 && weft_get_unsigned (header, 4, FALSE) > G_MAXUINT8
         && (guchar) header[0] != get_last (self)->type + 1;
}

static gboolean
walk (Walk *self, GError **error)
{
  char header[SECTION_HEADER_SIZE] = { 0 };

  while (self->offset + sizeof header <= self->size)
    {
      guint64 start = self->offset + sizeof header, size;

      if (weft_byte_source_read (self->store, self->offset, header, sizeof header, error) < 0)
        return FALSE;
      if (self->n_if_unfinished == 0 && may_be_first_page (self, header))
        self->n_if_unfinished = self->sections->len;
      if (header[0] == 0)
        break;

      size = weft_get_unsigned (header + 4, 4, FALSE);
      g_array_append_vals (self->sections,
                           &(WeftHitraceSection){ (guchar) header[0], start,
                                                  MIN (size, self->size - start),
                                                  size > self->size - start },
                           1);
      self->offset = start + size;
    }
  return TRUE;
}

GArray *
weft_hitrace_list_sections (WeftRecording *recording, GError **error)
{
  g_autoptr (GArray) sections = g_array_new (FALSE, FALSE, sizeof (WeftHitraceSection));
  gint64 size = weft_byte_source_measure (recording->store, error);
  Walk self = { recording->store, (guint64) size, WEFT_HITRACE_HEADER_SIZE, sections };

  if (size < 0 || !walk (&self, error))
    return NULL;
  if (self.offset == self.size)
    return g_steal_pointer (&sections);

  if (self.n_if_unfinished > 0)
    {
      g_array_set_size (sections, self.n_if_unfinished);
      get_last (&self)->size = self.size - get_last (&self)->offset;
      get_last (&self)->is_cut = TRUE;
    }
  if (self.n_if_unfinished > 0 || self.offset + SECTION_HEADER_SIZE > self.size)
    weft_recording_report (recording, WEFT_PROBLEM_TRUNCATED, size, NULL);
  else
    weft_recording_report (recording, WEFT_PROBLEM_BAD_METADATA, (gint64) self.offset, NULL);
  return g_steal_pointer (&sections);
}
