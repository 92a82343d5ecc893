/* SPDX-License-Identifier: MIT */

/* The parts and options that both versions of trace.dat have. */

#include "base/weft-error.h"
#include "import/binary/weft-dat-private.h"
#include "model/weft-state.h"

#include <glib/gi18n.h>

#define MAX_BLOB_SIZE (256 << 20)
#define MAX_STRING_LENGTH 4096

WeftDatCursor
weft_dat_cursor_at (const WeftDat *dat, guint64 offset)
{
  return (WeftDatCursor){
    dat->recording->store, dat->recording->kernel.big_endian, NULL, offset, dat->file_size, FALSE
  };
}

static gboolean
has_room (WeftDatCursor *self, guint64 untrusted_size)
{
  self->overrun |=
      self->offset > self->end || untrusted_size > MIN (self->end - self->offset, MAX_BLOB_SIZE);
  return !self->overrun;
}

static gboolean
take (WeftDatCursor *self, char *buffer, gsize size)
{
  if (!has_room (self, size))
    return FALSE;

  if (self->memory != NULL)
    memcpy (buffer, self->memory + self->offset, size);
  else
    self->overrun =
        weft_byte_source_read (self->store, self->offset, buffer, size, NULL) != (gssize) size;
  self->offset += size;
  return !self->overrun;
}

guint64
weft_dat_take_number (WeftDatCursor *self, guint size)
{
  char bytes[8] = { 0 };

  return take (self, bytes, size) ? weft_get_unsigned (bytes, size, self->big_endian) : 0;
}

GBytes *
weft_dat_take_bytes (WeftDatCursor *self, guint64 untrusted_size)
{
  gsize size = has_room (self, untrusted_size) ? untrusted_size : 0;
  char *bytes = g_malloc (size + 1);

  return g_bytes_new_take (bytes, take (self, bytes, size) ? size : 0);
}

GBytes *
weft_dat_take_blob (WeftDatCursor *self, guint length_size)
{
  return weft_dat_take_bytes (self, weft_dat_take_number (self, length_size));
}

char *
weft_dat_take_string (WeftDatCursor *self)
{
  GString *string = g_string_new (NULL);

  for (char c;
       string->len < MAX_STRING_LENGTH && (c = (char) weft_dat_take_number (self, 1)) != '\0';)
    g_string_append_c (string, c);
  return g_string_free (string, FALSE);
}

gboolean
weft_dat_fail_cut (GError **error)
{
  return weft_fail (error, WEFT_ERROR_UNUSABLE,
                    _ ("This trace.dat is cut short or damaged in its header, before any event"));
}

static gboolean
read_headers (WeftKernel *kernel, WeftDatCursor *cursor, GError **error)
{
  g_autofree char *page_name = weft_dat_take_string (cursor);
  g_autoptr (GBytes) page = weft_dat_take_blob (cursor, 8);

  /* `header_event` describes the records, which have been the same on every kernel. */
  g_free (weft_dat_take_string (cursor));
  g_bytes_unref (weft_dat_take_blob (cursor, 8));
  if (cursor->overrun || !g_str_equal (page_name, "header_page"))
    return weft_dat_fail_cut (error);
  return weft_kernel_set_header_page (kernel, weft_text_of_bytes (page), error);
}

static void
read_formats (WeftKernel *kernel, WeftDatCursor *cursor)
{
  for (guint64 n = weft_dat_take_number (cursor, 4); n > 0 && !cursor->overrun; n--)
    {
      g_autoptr (GBytes) format = weft_dat_take_blob (cursor, 8);

      weft_kernel_add_format (kernel, weft_text_of_bytes (format));
    }
}

gboolean
weft_dat_read_part (WeftKernel *kernel, guint id, WeftDatCursor *cursor, GError **error)
{
  g_autoptr (GBytes) text =
      id >= WEFT_DAT_KALLSYMS ? weft_dat_take_blob (cursor, id == WEFT_DAT_CMDLINES ? 8 : 4) : NULL;

  switch (id)
    {
    case WEFT_DAT_HEADERS:
      return read_headers (kernel, cursor, error);
    case WEFT_DAT_FTRACE_FORMATS:
      read_formats (kernel, cursor);
      break;
    case WEFT_DAT_EVENT_FORMATS:
      for (guint64 n_systems = weft_dat_take_number (cursor, 4); n_systems > 0 && !cursor->overrun;
           n_systems--)
        {
          g_free (weft_dat_take_string (cursor));
          read_formats (kernel, cursor);
        }
      break;
    case WEFT_DAT_KALLSYMS:
      weft_kernel_set_kallsyms (kernel, text);
      break;
    case WEFT_DAT_PRINTK:
      weft_kernel_add_printk_formats (kernel, weft_text_of_bytes (text));
      break;
    default:
      weft_kernel_add_saved_cmdlines (kernel, weft_text_of_bytes (text));
    }
  return !cursor->overrun || weft_dat_fail_cut (error);
}

void
weft_dat_apply_option (WeftDat *self, guint id, GBytes *content)
{
  WeftRecording *recording = self->recording;
  WeftBytes bytes = { weft_text_of_bytes (content), recording->kernel.big_endian };
  gboolean understood = TRUE;

  switch (id)
    {
    case WEFT_DAT_DATE:
    case WEFT_DAT_OFFSET:
      understood = weft_time_shift_add_offset (&recording->time_shift, bytes.rest,
                                               id == WEFT_DAT_DATE ? WEFT_US : 1);
      break;
    case WEFT_DAT_TIME_SHIFT:
      understood = weft_time_shift_set_guest (&recording->time_shift, bytes);
      break;
    case WEFT_DAT_TSC:
      understood = weft_time_shift_set_tsc (&recording->time_shift, bytes);
      break;
    case WEFT_DAT_UNAME:
      weft_dat_read_uname (self, bytes.rest);
      break;
    case WEFT_DAT_DESCRIPTION:
      weft_dat_read_description (self, bytes.rest);
      break;
    case WEFT_DAT_PROFILE:
      if (recording->profile == NULL)
        recording->profile = weft_dat_profile_new (
            weft_bytes_take_string (&bytes), self->symbols,
            weft_byte_source_get_cancellable (recording->store), recording->problems);
      break;
    case WEFT_DAT_BUFFER:
      g_ptr_array_add (self->buffers, g_bytes_ref (content));
      break;
    case WEFT_DAT_STATS:
    case WEFT_DAT_LAST_BOOT:
      g_ptr_array_add (id == WEFT_DAT_STATS ? self->stats : self->last_boots,
                       g_bytes_ref (content));
      break;
    case WEFT_DAT_CLOCKS:
      if (self->clocks == NULL)
        self->clocks = g_bytes_ref (content);
      break;
    case WEFT_DAT_CPU_COUNT:
      /* gpuvis' recorder took this id for the text of `saved_tgids`. */
      if (bytes.rest.length == 4)
        recording->n_cpus =
            (guint) MIN (weft_get_unsigned (bytes.rest.data, 4, bytes.big_endian), WEFT_MAX_CPUS);
      else
        weft_kernel_add_saved_tgids (&recording->kernel, bytes.rest);
      break;
    default:
      break;
    }
  if (!understood)
    weft_recording_report (recording, WEFT_PROBLEM_BAD_METADATA, -1,
                           _ ("an option that corrects the times"));
}

/* The number of the instance of this name, or WEFT_MAX_INSTANCES. */
static guint
find_instance (const WeftDat *self, WeftText name)
{
  for (guint i = 0; name.length > 0 && i < self->buffers->len && i + 1 < WEFT_MAX_INSTANCES; i++)
    {
      WeftBytes option = { weft_text_of_bytes (self->buffers->pdata[i]) };

      weft_bytes_take_number (&option, 8);
      if (weft_text_equal (weft_bytes_take_string (&option), name))
        return i + 1;
    }
  return name.length == 0 ? 0 : WEFT_MAX_INSTANCES;
}

/* "CPU: 0" starts a CPU's statistics, and "Buffer: NAME" an instance's. */
static void
apply_stats (WeftDat *self)
{
  guint instance = 0;
  gint64 cpu = WEFT_UNKNOWN;

  for (guint i = 0; i < self->stats->len; i++)
    {
      WeftText option = weft_text_of_bytes (self->stats->pdata[i]);

      for (WeftText rest = weft_text_split (&option, '\0'); rest.length > 0;)
        {
          WeftText line = weft_text_trim (weft_text_split (&rest, '\n'));

          if (weft_text_take (&line, "Buffer:"))
            instance = find_instance (self, weft_text_trim (line));
          else if (weft_text_has_prefix (line, "CPU:"))
            cpu = weft_text_number_after (line, "CPU:");
          else
            weft_recording_take_stats (self->recording, cpu, instance, line);
        }
    }
}

void
weft_dat_apply_buffer_options (WeftDat *self)
{
  WeftRecording *recording = self->recording;

  apply_stats (self);
  for (guint i = 0; i < self->last_boots->len; i++)
    {
      WeftText option = weft_text_of_bytes (self->last_boots->pdata[i]),
               info = weft_text_split (&option, '\0');
      guint instance = find_instance (self, weft_text_split (&info, ':'));

      if (instance < WEFT_MAX_INSTANCES && recording->kernels[instance] == &recording->kernel)
        recording->kernels[instance] = weft_kernel_new_for_last_boot (&recording->kernel, info);
    }
}
