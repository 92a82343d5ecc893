/* SPDX-License-Identifier: MIT */

#include "base/weft-error.h"
#include "import/binary/weft-binary-formats.h"
#include "import/binary/weft-binary-reader.h"

#include <glib/gi18n.h>

#define MAX_TEXT_SIZE (256 << 20)

/* Members are known by how their paths end, so an archive may have any folder around them. */
typedef enum
{
  ROLE_NONE,
  ROLE_HEADER,
  ROLE_FORMAT,
  ROLE_PAGES,
  ROLE_CMDLINES,
  ROLE_TGIDS,
  ROLE_PRINTK,
  ROLE_KALLSYMS,
  ROLE_CLOCK,
  ROLE_STATS,
  ROLE_LAST_BOOT,
} Role;

static const struct
{
  const char *glob;
  Role role;
} roles[] = {
  { "*/events/header_page", ROLE_HEADER },
  { "*/formats/header_page", ROLE_HEADER },
  { "*/events/*/*/format", ROLE_FORMAT },
  { "*/formats/*/*/format", ROLE_FORMAT },
  { "*/per_cpu/cpu*/trace_pipe_raw", ROLE_PAGES },
  { "*/traces/cpu*", ROLE_PAGES },
  { "*/saved_cmdlines", ROLE_CMDLINES },
  { "*/saved_tgids", ROLE_TGIDS },
  { "*/printk_formats", ROLE_PRINTK },
  { "*/kallsyms", ROLE_KALLSYMS },
  { "*/trace_clock", ROLE_CLOCK },
  { "*/per_cpu/cpu*/stats", ROLE_STATS },
  { "*/last_boot_info", ROLE_LAST_BOOT },
};

/* The N of the last "/cpuN" in the path. Negative if that is not a number. */
static gint64
get_cpu (const char *path)
{
  WeftText rest = weft_text_of (g_strrstr (path, "/cpu") + strlen ("/cpu"));

  return weft_text_to_number (weft_text_split (&rest, '/'));
}

static Role
get_role (const char *path)
{
  for (gsize i = 0; i < G_N_ELEMENTS (roles); i++)
    if (g_pattern_match_simple (roles[i].glob, path))
      return roles[i].role != ROLE_PAGES || get_cpu (path) >= 0 ? roles[i].role : ROLE_NONE;
  return ROLE_NONE;
}

static WeftMemberUse
judge_member (const char *path)
{
  Role role = get_role (path);

  return role == ROLE_NONE    ? WEFT_MEMBER_IGNORED
         : role <= ROLE_PAGES ? WEFT_MEMBER_TELLING
                              : WEFT_MEMBER_WANTED;
}

static gboolean
read_text (WeftRecording *recording, const WeftMember *member, Role role, guint instance,
           GError **error)
{
  gsize size = MIN (member->size, MAX_TEXT_SIZE);
  char *data = g_malloc0 (size + 1);
  g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
  WeftKernel *kernel = &recording->kernel;
  WeftText text = { data, size };

  if (weft_byte_source_read (recording->store, member->offset, data, size, error) < 0)
    return FALSE;

  switch (role)
    {
    case ROLE_HEADER:
      return weft_kernel_set_header_page (kernel, text, error);
    case ROLE_FORMAT:
      weft_kernel_add_format (kernel, text);
      break;
    case ROLE_CMDLINES:
      weft_kernel_add_saved_cmdlines (kernel, text);
      break;
    case ROLE_TGIDS:
      weft_kernel_add_saved_tgids (kernel, text);
      break;
    case ROLE_PRINTK:
      weft_kernel_add_printk_formats (kernel, text);
      break;
    case ROLE_KALLSYMS:
      weft_kernel_set_kallsyms (kernel, bytes);
      break;
    case ROLE_STATS:
      weft_recording_take_stats (recording, get_cpu (member->path), instance, text);
      break;
    case ROLE_LAST_BOOT:
      if (recording->kernels[instance] == kernel)
        recording->kernels[instance] = weft_kernel_new_for_last_boot (kernel, text);
      break;
    default:
      weft_recording_use_clock (recording, text);
    }
  return TRUE;
}

/* The folder of the buffer that a member belongs to. */
static char *
dup_buffer_folder (const WeftMember *member)
{
  Role role = get_role (member->path);
  guint depth = role == ROLE_CLOCK || role == ROLE_LAST_BOOT                               ? 1
                : role == ROLE_STATS || g_str_has_suffix (member->path, "/trace_pipe_raw") ? 3
                                                                                           : 2;
  char *folder = g_strdup (member->path);

  while (depth-- > 0)
    *strrchr (folder, '/') = '\0';
  return folder;
}

static gboolean
find_buffer (GPtrArray *folders, const WeftMember *member, guint *instance)
{
  g_autofree char *folder = dup_buffer_folder (member);

  return g_ptr_array_find_with_equal_func (folders, folder, g_str_equal, instance);
}

/* Each folder with pages of its own is an instance. */
static GPtrArray *
list_buffers (const GArray *members)
{
  GPtrArray *folders = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < members->len && folders->len <= WEFT_MAX_INSTANCES; i++)
    {
      const WeftMember *member = &g_array_index (members, WeftMember, i);

      if (get_role (member->path) == ROLE_PAGES && member->size > 0
          && !find_buffer (folders, member, NULL))
        g_ptr_array_add (folders, dup_buffer_folder (member));
    }
  return folders;
}

static WeftReader *
reader_open (const WeftInput *input, const WeftReadOptions *options, GError **error)
{
  g_autoptr (WeftRecording) recording = weft_recording_new (input->store);
  g_autoptr (GPtrArray) folders = list_buffers (input->members);
  const WeftMember *members = (const WeftMember *) input->members->data;
  guint page_sizes[WEFT_MAX_INSTANCES + 1] = { 0 }, instance;

  /* Each buffer has its own clock and size of pages. */
  for (guint i = 0; i < input->members->len; i++)
    {
      Role role = get_role (members[i].path);

      if (role == ROLE_PAGES || role >= ROLE_STATS
          || (role == ROLE_CLOCK && !find_buffer (folders, &members[i], NULL)))
        continue;
      if (!read_text (recording, &members[i], role, 0, error))
        return NULL;
      if (role == ROLE_HEADER && find_buffer (folders, &members[i], &instance))
        page_sizes[instance] = recording->kernel.page_size;
    }

  if (recording->kernel.page_size == 0)
    {
      weft_fail (error, WEFT_ERROR_UNUSABLE,
                 _ ("The pages cannot be read without tracefs' file “events/header_page”"));
      return NULL;
    }

  for (guint i = 0; i < input->members->len; i++)
    if (get_role (members[i].path) == ROLE_PAGES && find_buffer (folders, &members[i], &instance)
        && weft_recording_add_stream (recording, (guint64) get_cpu (members[i].path), instance,
                                      page_sizes[instance] != 0 ? page_sizes[instance]
                                                                : recording->kernel.page_size)
               != NULL)
      weft_recording_add_pages (recording, members[i].offset, members[i].size);

  /* These need the streams and the symbols. */
  for (guint i = 0; i < input->members->len; i++)
    if (get_role (members[i].path) >= ROLE_STATS && find_buffer (folders, &members[i], &instance)
        && instance < WEFT_MAX_INSTANCES
        && !read_text (recording, &members[i], get_role (members[i].path), instance, error))
      return NULL;

  if (folders->len > 0)
    return weft_binary_reader_new (&weft_pages_format, g_steal_pointer (&recording), options,
                                   error);
  weft_fail (
      error, WEFT_ERROR_UNUSABLE,
      _ ("There are format files, but no pages in “per_cpu/cpuN/trace_pipe_raw” or “traces/cpuN”"));
  return NULL;
}

const WeftFormat weft_pages_format = {
  .name = "ftrace-pages",
  .judge_member = judge_member,
  .rereads_at_once = TRUE,
  .open = reader_open,
  .claim = weft_binary_reader_claim,
  .start_cpu = weft_binary_reader_start_cpu,
  .read_cpu = weft_binary_reader_read_cpu,
  .close = weft_binary_reader_close,
  .explain_empty = weft_binary_reader_explain_empty,
};
