/* SPDX-License-Identifier: MIT */

/* The memory of each process, in bytes and under the names that Perfetto gives it. */

#include "domains/counters/weft-counters-domain.h"

#define KB 1024

/* A thread stands in for a process that the trace does not name. */
typedef struct
{
  WeftOwnerType type;
  guint32 id;
} Owner;

typedef struct
{
  GHashTable *owners; /* an Owner by the id of its address space */
} Decoder;

static void
init (gpointer state)
{
  ((Decoder *) state)->owners = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

static void
clear (gpointer state)
{
  g_hash_table_unref (((Decoder *) state)->owners);
}

static void
sample (WeftScope *scope, Owner owner, const char *name, gint64 value)
{
  weft_lane_set_sample (weft_lane_set_get (scope, WEFT_LANE_COUNTER, owner.type, owner.id,
                                           weft_trace_intern (scope->trace, weft_text_of (name))),
                        scope, weft_number_of (value));
}

static gboolean
read_poll (WeftScope *scope, const WeftFieldList *fields)
{
  static const char *const sizes[][2] = {
    { "vm_size_kb", "mem.virt" },        { "vm_rss_kb", "mem.rss" },
    { "rss_anon_kb", "mem.rss.anon" },   { "rss_file_kb", "mem.rss.file" },
    { "rss_shmem_kb", "mem.rss.shmem" }, { "vm_swap_kb", "mem.swap" },
    { "vm_locked_kb", "mem.locked" },    { "vm_hwm_kb", "mem.rss.watermark" },
  };
  gint64 pid = weft_field_list_get_number (fields, "", "pid");
  gint64 adjustment = weft_field_list_get_number (fields, "", "oom_score_adj");
  Owner owner = { WEFT_OWNER_PROCESS };

  if (pid <= 0 || pid > G_MAXINT32)
    return FALSE;

  owner.id = weft_thread_table_ensure_process (&scope->threads, (gint32) pid);
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      gint64 kb = weft_field_list_get_number (fields, "", sizes[i][0]);

      if (kb >= 0 && kb < G_MAXINT64 / KB)
        sample (scope, owner, sizes[i][1], kb * KB);
    }
  if (adjustment != WEFT_UNKNOWN)
    sample (scope, owner, "oom_score_adj", adjustment);
  return TRUE;
}

/* Newer kernels print the member by its name, as `type`. NULL if it is none that is known. */
static const char *
get_member_name (const WeftFieldList *fields)
{
  static const char *const members[][2] = {
    { "MM_FILEPAGES", "mem.rss.file" },
    { "MM_ANONPAGES", "mem.rss.anon" },
    { "MM_SWAPENTS", "mem.swap" },
    { "MM_SHMEMPAGES", "mem.rss.shmem" },
  };
  const WeftField *type = weft_field_list_find (fields, "", "type");
  gint64 member = weft_field_list_get_number (fields, "", "member");

  for (guint i = 0; i < G_N_ELEMENTS (members); i++)
    if (member == i || (type != NULL && weft_text_is (type->text, members[i][0])))
      return members[i][1];
  return NULL;
}

static Owner
get_writer (const WeftScope *scope)
{
  WeftProcessId process;

  if (scope->writer == NULL)
    return (Owner){ WEFT_OWNER_NONE };
  process = weft_trace_get_thread_process (scope->trace, scope->writer->id);
  return process != WEFT_NO_PROCESS ? (Owner){ WEFT_OWNER_PROCESS, process }
                                    : (Owner){ WEFT_OWNER_THREAD, scope->writer->id };
}

/* A thread such as kswapd changes the memory of others. Whose that is, is known only once the
 * owner has changed it too. */
static Owner
find_owner (Decoder *self, const WeftScope *scope, const WeftFieldList *fields)
{
  gint64 space = weft_field_list_get_number (fields, "", "mm_id");
  Owner writer = get_writer (scope);
  const Owner *known;

  if (space == WEFT_UNKNOWN)
    return writer;
  if (weft_field_list_get_number (fields, "", "curr") > 0)
    {
      g_hash_table_insert (self->owners, GSIZE_TO_POINTER (space),
                           g_memdup2 (&writer, sizeof writer));
      return writer;
    }

  /* A process that tears down what was its own has left it, and the id may be used again. */
  known = g_hash_table_lookup (self->owners, GSIZE_TO_POINTER (space));
  if (known != NULL && (known->type != writer.type || known->id != writer.id))
    return *known;
  g_hash_table_remove (self->owners, GSIZE_TO_POINTER (space));
  return (Owner){ WEFT_OWNER_NONE };
}

static gboolean
read_change (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  const char *name = get_member_name (fields);
  gint64 size = weft_get_quantity (fields, "size", "B");
  Owner owner = find_owner (self, scope, fields);

  /* The kernel sums its CPUs' counts late, so a size can be below zero for a moment. */
  if (name != NULL && size >= 0 && owner.type != WEFT_OWNER_NONE)
    sample (scope, owner, name, size);
  return name != NULL && weft_field_list_find (fields, "", "size") != NULL;
}

static void
read_event (gpointer state, WeftScope *scope, const char *name, const WeftFieldList *fields)
{
  if (!(g_str_equal (name, "process_stats") ? read_poll (scope, fields)
                                            : read_change (state, scope, fields)))
    weft_scope_report (scope, WEFT_PROBLEM_UNREADABLE_EVENT, name);
}

const WeftDecoder weft_process_counter_decoder = {
  .state_size = sizeof (Decoder),
  .init = init,
  .clear = clear,
  .events = WEFT_LIST (char, "process_stats", "rss_stat", "rss_stat_throttled"),
  .read_event = read_event,
};
