/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-chain-pages.h"

#include "import/binary/weft-dat-profile.h"
#include "record/tracefs/weft-tracefs-protocol.h"

/* The kernel numbers its own events from 1 up. */
#define FIRST_ID 65000
/* A record has a word of type and time, and one of length. So has one that extends the time. */
#define HEADER_SIZE 8

#define FIELD(declaration, offset, size, is_signed)                                                \
  "\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:" #is_signed ";\n"

/* clang-format off */
static const char fields[] =
  FIELD ("unsigned short common_type", 0, 2, 0)
  FIELD ("unsigned char common_flags", 2, 1, 0)
  FIELD ("unsigned char common_preempt_count", 3, 1, 0)
  FIELD ("int common_pid", 4, 4, 1) "\n"
  FIELD ("u32 period", 8, 4, 0)
  FIELD ("u16 kernel_frames", 12, 2, 0)
  FIELD ("u16 user_frames", 14, 2, 0) "\n"
  "print fmt: \"period=%u kernel_frames=%u user_frames=%u\", "
  "REC->period, REC->kernel_frames, REC->user_frames\n";
/* clang-format on */

typedef struct
{
  char *bytes; /* NULL while it is empty */
  gsize used;
  gint64 time; /* of the CPU's last chain */
} Page;

struct _WeftChainPages
{
  WeftCapture *capture;
  guint buffer;
  Page *pages; /* by CPU */
};

WeftChainPages *
weft_chain_pages_new (WeftCapture *capture, guint buffer)
{
  g_autofree char *format = g_strdup_printf (
      "name: %s\nID: %u\nformat:\n%s",
      buffer == WEFT_BUFFER_SAMPLES ? WEFT_DAT_SAMPLE_EVENT : WEFT_DAT_USER_STACK_EVENT,
      FIRST_ID + buffer, fields);

  weft_capture_add_text (capture, "format weft", weft_text_of (format), NULL);
  return g_memdup2 (&(WeftChainPages){ capture, buffer, g_new0 (Page, capture->n_cpus) },
                    sizeof (WeftChainPages));
}

void
weft_chain_pages_free (WeftChainPages *self)
{
  for (guint cpu = 0; cpu < self->capture->n_cpus; cpu++)
    g_free (self->pages[cpu].bytes);
  g_free (self->pages);
  g_free (self);
}

static void
put (const WeftKernel *kernel, Page *page, guint64 number, guint size)
{
  weft_set_unsigned (page->bytes + page->used, number, size, kernel->big_endian);
  page->used += size;
}

static void
put_header (const WeftKernel *kernel, Page *page, guint type, guint64 delta, guint64 word)
{
  delta &= WEFT_RING_LENGTH_MASK;
  put (kernel, page,
       kernel->big_endian ? (guint64) type << WEFT_RING_DELTA_BITS | delta : delta << 5 | type, 4);
  put (kernel, page, word, 4);
}

static void
finish_page (WeftChainPages *self, guint cpu, GError **error)
{
  const WeftKernel *kernel = &self->capture->kernel;
  g_autofree char *bytes = g_steal_pointer (&self->pages[cpu].bytes);

  if (bytes == NULL || *error != NULL)
    return;
  weft_set_unsigned (bytes + kernel->commit_offset, self->pages[cpu].used - kernel->data_offset,
                     kernel->long_size, kernel->big_endian);
  weft_capture_add_pages (self->capture, self->buffer, cpu, (WeftText){ bytes, kernel->page_size },
                          error);
}

void
weft_chain_pages_add (WeftChainPages *self, const WeftChain *chain, GError **error)
{
  const WeftKernel *kernel = &self->capture->kernel;
  guint n_frames = chain->n_kernel + chain->n_user;
  gsize size = WEFT_CHAIN_FRAMES_AT + n_frames * sizeof (guint64);
  Page *page = &self->pages[chain->cpu];
  guint64 delta;

  if (chain->time < page->time || kernel->data_offset + HEADER_SIZE + size > kernel->page_size)
    return;
  if (page->used + (gsize) 2 * HEADER_SIZE + size > kernel->page_size)
    finish_page (self, chain->cpu, error);
  if (page->bytes == NULL)
    {
      *page = (Page){ g_malloc0 (kernel->page_size), kernel->data_offset, chain->time };
      weft_set_unsigned (page->bytes + kernel->timestamp_offset, (guint64) chain->time, 8,
                         kernel->big_endian);
    }

  delta = (guint64) (chain->time - page->time);
  page->time = chain->time;
  if (delta > WEFT_RING_LENGTH_MASK)
    {
      put_header (kernel, page, WEFT_RING_TIME_EXTEND, delta, delta >> WEFT_RING_DELTA_BITS);
      delta = 0;
    }
  put_header (kernel, page, WEFT_RING_LONG_EVENT, delta, size + 4);
  put (kernel, page, FIRST_ID + self->buffer, 2);
  put (kernel, page, 0, 2);
  put (kernel, page, (guint32) chain->tid, 4);
  put (kernel, page, chain->period, 4);
  put (kernel, page, chain->n_kernel, 2);
  put (kernel, page, chain->n_user, 2);
  for (guint i = 0; i < n_frames; i++)
    put (kernel, page, chain->frames[i], 8);
}

void
weft_chain_pages_flush (WeftChainPages *self, GError **error)
{
  for (guint cpu = 0; cpu < self->capture->n_cpus; cpu++)
    finish_page (self, cpu, error);
}
