/* SPDX-License-Identifier: MIT */

/* hitrace's raw output is copies of tracefs' files, so this only says where the pages are. */

#include "base/weft-error.h"
#include "import/binary/weft-binary-reader.h"
#include "import/openharmony/weft-hitrace-sections.h"
#include "import/openharmony/weft-hongmeng-events.h"
#include "import/openharmony/weft-openharmony-formats.h"

#include <glib/gi18n.h>

#define MAGIC "\x49\xdf"
#define KIND_OFFSET 2
#define KIND_HONGMENG 1
/* Its lowest bit is set by a 32-bit hitrace, and the next five count the CPUs. */
#define MACHINE_OFFSET 8
#define HITRACE_PAGE_SIZE 4096
#define MAX_TEXT_SIZE (256 << 20)

/* A page starts with its time and its length. On HongMeng, a byte for its CPU follows. */
#define LENGTH_OFFSET 8
#define HONGMENG_CPU_OFFSET 16

/* Pages of one CPU that lie together. */
typedef struct
{
  guint cpu;
  guint64 offset;
  guint64 size;
} Pages;

typedef struct
{
  WeftRecording *recording;
  guint n_cpus;   /* 0 if the file does not say */
  GArray *pages;  /* of Pages */
  gint64 cut_cpu; /* whose pages end early; WEFT_UNKNOWN for none */
} Opening;

static const WeftFormat hongmeng_format;

static gboolean
recognize (WeftText head)
{
  return head.length >= WEFT_HITRACE_HEADER_SIZE && weft_text_has_prefix (head, MAGIC)
         && (guchar) head.data[KIND_OFFSET] <= KIND_HONGMENG
         && memchr (head.data, '\0', WEFT_HITRACE_HEADER_SIZE) != NULL;
}

static void
set_long_size (WeftKernel *kernel, guint long_size)
{
  kernel->long_size = long_size;
  kernel->commit_offset = LENGTH_OFFSET;
  kernel->data_offset = kernel->is_hongmeng ? HONGMENG_CPU_OFFSET + 1 : LENGTH_OFFSET + long_size;
  kernel->page_size = HITRACE_PAGE_SIZE;
}

/* `header_page` comes last, so a cut file lacks it. The file's header tells only of hitrace, which
 * may have 32 bits on a kernel with 64, so a long among the events' fields is a better sign. */
static void
find_long_size (WeftKernel *kernel, WeftText formats)
{
  const char *field = weft_text_find (formats, "field:unsigned long ip;");
  gint64 size;

  if (field == NULL && (field = weft_text_find (formats, "field:long prev_state;")) == NULL)
    return;
  size = weft_text_number_after (weft_text_between (field, weft_text_end (formats)), "size:");
  if (size == 4 || size == 8)
    set_long_size (kernel, (guint) size);
}

/* The texts follow one another with nothing between them. */
static void
add_formats (WeftKernel *kernel, WeftText rest)
{
  if (!kernel->is_hongmeng)
    find_long_size (kernel, rest);

  while (rest.length > 0)
    {
      const char *next = weft_text_find (rest, "\nname: ");
      WeftText format = next != NULL ? weft_text_between (rest.data, next + 1) : rest;
      g_autofree char *translated =
          kernel->is_hongmeng ? weft_hongmeng_dup_linux_format (format) : NULL;

      weft_kernel_add_format (kernel, translated != NULL ? weft_text_of (translated) : format);
      rest = weft_text_after (rest, format.length);
    }
}

static void
take_text (WeftRecording *recording, const WeftHitraceSection *section, WeftText text)
{
  WeftKernel *kernel = &recording->kernel;
  g_autoptr (GBytes) symbols = NULL;

  switch (section->type)
    {
    case WEFT_HITRACE_FORMATS:
      add_formats (kernel, text);
      break;
    case WEFT_HITRACE_CMDLINES:
      weft_kernel_add_saved_cmdlines (kernel, text);
      break;
    case WEFT_HITRACE_TGIDS:
      weft_kernel_add_saved_tgids (kernel, text);
      break;
    case WEFT_HITRACE_HEADER_PAGE:
      if (!kernel->is_hongmeng && text.length > 0 && !section->is_cut
          && !weft_kernel_set_header_page (kernel, text, NULL))
        weft_recording_report (recording, WEFT_PROBLEM_BAD_METADATA, (gint64) section->offset,
                               NULL);
      break;
    case WEFT_HITRACE_PRINTK:
      weft_kernel_add_printk_formats (kernel, text);
      break;
    case WEFT_HITRACE_KALLSYMS:
      symbols = g_bytes_new (text.data, text.length);
      weft_kernel_set_kallsyms (kernel, symbols);
      break;
    case WEFT_HITRACE_INFO:
      break;
    default:
      weft_recording_report (recording, WEFT_PROBLEM_UNREAD_DATA, (gint64) section->offset,
                             _ ("a section of an unknown type"));
    }
}

static gboolean
read_text (WeftRecording *recording, const WeftHitraceSection *section, GError **error)
{
  gsize size = MIN (section->size, MAX_TEXT_SIZE);
  g_autofree char *text = g_malloc0 (size + 1);

  if (weft_byte_source_read (recording->store, section->offset, text, size, error) < 0)
    return FALSE;
  /* Half a line would give a wrong name or number. */
  while (section->is_cut && size > 0 && text[size - 1] != '\n')
    size--;
  take_text (recording, section, (WeftText){ text, size });
  return TRUE;
}

static void
add_pages (Opening *self, Pages pages)
{
  Pages *last =
      self->pages->len > 0 ? &g_array_index (self->pages, Pages, self->pages->len - 1) : NULL;

  if (last != NULL && last->cpu == pages.cpu && last->offset + last->size == pages.offset)
    last->size += pages.size;
  else if (pages.size > 0)
    g_array_append_val (self->pages, pages);
}

/* HongMeng has one stream for all CPUs. */
static gboolean
deal_pages (Opening *self, const WeftHitraceSection *section, GError **error)
{
  for (guint64 done = 0; done + HONGMENG_CPU_OFFSET < section->size; done += HITRACE_PAGE_SIZE)
    {
      guint64 offset = section->offset + done;
      char header[HONGMENG_CPU_OFFSET + 1] = { 0 };
      guint cpu;

      if (weft_byte_source_read (self->recording->store, offset, header, sizeof header, error) < 0)
        return FALSE;
      cpu = (guchar) header[HONGMENG_CPU_OFFSET];
      if (self->n_cpus > 0 && cpu >= self->n_cpus)
        weft_recording_report (self->recording, WEFT_PROBLEM_BAD_PAGE, (gint64) offset, NULL);
      else if (weft_get_unsigned (header + LENGTH_OFFSET, 8, FALSE) > 0)
        add_pages (self, (Pages){ cpu, offset, MIN (HITRACE_PAGE_SIZE, section->size - done) });
    }
  return TRUE;
}

static gboolean
read_section (Opening *self, const WeftHitraceSection *section, GError **error)
{
  guint cpu = section->type - WEFT_HITRACE_PAGES;

  if (!weft_hitrace_section_has_pages (section))
    return read_text (self->recording, section, error);
  if (section->is_cut)
    self->cut_cpu = cpu;
  if (self->recording->kernel.is_hongmeng)
    return deal_pages (self, section, error);
  add_pages (self, (Pages){ cpu, section->offset, section->size });
  return TRUE;
}

static int
compare_pages (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const Pages *) a)->cpu, ((const Pages *) b)->cpu);
}

/* A long recording has many sections for each CPU. The sort keeps their order. */
static void
add_streams (Opening *self)
{
  WeftRecording *recording = self->recording;
  WeftStream *stream = NULL;

  g_array_sort (self->pages, compare_pages);
  for (guint i = 0; i < self->pages->len; i++)
    {
      const Pages *pages = &g_array_index (self->pages, Pages, i);

      if (stream == NULL || stream->cpu != pages->cpu)
        stream = weft_recording_add_stream (recording, pages->cpu, 0, recording->kernel.page_size);
      if (stream == NULL)
        return;
      weft_recording_add_pages (recording, pages->offset, pages->size);
    }

  /* The CPUs whose turn would have come after the cut have lost their ends too. */
  for (guint i = 0; self->cut_cpu != WEFT_UNKNOWN && i < recording->streams->len; i++)
    {
      stream = &g_array_index (recording->streams, WeftStream, i);
      stream->is_cut |= stream->cpu >= self->cut_cpu;
    }
}

static WeftReader *
reader_open (const WeftInput *input, const WeftReadOptions *options, GError **error)
{
  g_autoptr (WeftRecording) recording = weft_recording_new (input->store);
  g_autoptr (GArray) sections = weft_hitrace_list_sections (recording, error);
  g_autoptr (GArray) pages = g_array_new (FALSE, FALSE, sizeof (Pages));
  guchar header[WEFT_HITRACE_HEADER_SIZE] = { 0 };
  Opening self = { recording, .pages = pages, .cut_cpu = WEFT_UNKNOWN };
  gboolean is_hongmeng;

  if (sections == NULL || weft_byte_source_read (input->store, 0, header, sizeof header, error) < 0)
    return NULL;

  self.n_cpus = header[MACHINE_OFFSET] >> 1 & 31;
  recording->kernel.is_hongmeng = is_hongmeng = header[KIND_OFFSET] == KIND_HONGMENG;
  set_long_size (&recording->kernel, !is_hongmeng && header[MACHINE_OFFSET] & 1 ? 4 : 8);
  for (guint i = 0; i < sections->len; i++)
    if (!read_section (&self, &g_array_index (sections, WeftHitraceSection, i), error))
      return NULL;
  add_streams (&self);

  return weft_binary_reader_new (is_hongmeng ? &hongmeng_format : &weft_hitrace_format,
                                 g_steal_pointer (&recording), options, error);
}

#define HITRACE_FORMAT                                                                             \
  .name = "hitrace-raw", .rereads_at_once = TRUE, .recognize = recognize, .open = reader_open,     \
  .claim = weft_binary_reader_claim, .start_cpu = weft_binary_reader_start_cpu,                    \
  .read_cpu = weft_binary_reader_read_cpu, .close = weft_binary_reader_close,                      \
  .explain_empty = weft_binary_reader_explain_empty

const WeftFormat weft_hitrace_format = { HITRACE_FORMAT };

/* A trace takes its traits from its reader's format. */
static const WeftFormat hongmeng_format = {
  HITRACE_FORMAT,
  .traits = WEFT_TRAIT_HARMONY_KERNEL | WEFT_TRAIT_HIGH_PRIORITY_IS_URGENT,
};
