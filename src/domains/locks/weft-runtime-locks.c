/* SPDX-License-Identifier: MIT */

/* The slices that Android's runtime writes while a thread waits for a lock:
 *
 *   monitor contention with owner NAME (N) at METHOD waiters=K blocking from METHOD
 *   Lock contention on LOCK (owner tid: TID)
 */

#include "analysis/weft-slice-walk.h"
#include "domains/locks/weft-locks-domain.h"

#define MONITOR_PREFIX "monitor contention with owner "
#define LOCK_PREFIX "Lock contention on "
#define OWNER_TID " (owner tid: "
#define MONITOR_LOCK "a monitor lock"
/* Each wait may search its process for a name. No app has as many threads as this. */
#define MOST_THREADS_SEARCHED 2048

static gboolean
is_contention (const char *name, gconstpointer unused)
{
  return g_str_has_prefix (name, MONITOR_PREFIX) || g_str_has_prefix (name, LOCK_PREFIX);
}

/* "void a.b.Foo.bar(int)(Foo.java:12)" gives "a.b.Foo.bar". */
static WeftString
intern_method (WeftTrace *trace, WeftText method)
{
  WeftText name = weft_text_split (&method, '(');

  while (weft_text_find (name, " ") != NULL)
    weft_text_split (&name, ' ');
  return name.length > 0 ? weft_trace_intern (trace, name) : 0;
}

/* The kernel keeps 15 characters of a name, and the runtime may have chosen the last 15. */
static gboolean
has_name (const WeftTrace *trace, WeftThreadId thread, gint64 time, WeftText name)
{
  const char *comm = weft_trace_get_thread_name (trace, thread, time);

  return comm != NULL
         && (weft_text_is (name, comm)
             || (strlen (comm) == WEFT_COMM_SIZE - 1
                 && (weft_text_has_prefix (name, comm) || weft_text_has_suffix (name, comm))));
}

/* By process: a GPtrArray of its WeftLiveThread. */
static GHashTable *
group_threads (const WeftScope *scope)
{
  GHashTable *groups = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < scope->threads.threads->len; i++)
    {
      WeftLiveThread *thread = scope->threads.threads->pdata[i];
      gpointer key = GUINT_TO_POINTER (thread->stored->process);
      GPtrArray *group = g_hash_table_lookup (groups, key);

      if (group == NULL)
        g_hash_table_insert (groups, key, group = g_ptr_array_new ());
      g_ptr_array_add (group, thread);
    }
  return groups;
}

/* `number` is a tid in some versions, and the runtime's own count of threads in others. */
static WeftLiveThread *
find_owner (WeftScope *scope, GHashTable *groups, const WeftSliceRow *row, WeftText name,
            gint64 number)
{
  WeftLiveThread *owner = weft_thread_table_find (&scope->threads, number);
  const GPtrArray *group = g_hash_table_lookup (groups, GUINT_TO_POINTER (row->process));
  guint n_found = 0;

  if (row->process == WEFT_NO_PROCESS)
    return NULL;
  if (weft_text_is (name, "main"))
    return weft_thread_table_find (&scope->threads,
                                   weft_trace_get_pid (scope->trace, row->process));
  if (owner != NULL && owner->stored->process == row->process
      && has_name (scope->trace, owner->id, row->range.start, name))
    return owner;
  if (group == NULL || group->len > MOST_THREADS_SEARCHED)
    return NULL;

  for (guint i = 0; i < group->len; i++)
    {
      WeftLiveThread *thread = group->pdata[i];

      if (thread->id != row->thread && has_name (scope->trace, thread->id, row->range.start, name))
        {
          owner = thread;
          n_found++;
        }
    }
  return n_found == 1 ? owner : NULL;
}

static void
set_owner (WeftLockWait *wait, const WeftLiveThread *owner, gint64 tid)
{
  wait->owner = owner != NULL ? owner->id : WEFT_NO_THREAD;
  wait->owner_tid = owner != NULL ? owner->stored->tid : tid > 0 ? tid : WEFT_UNKNOWN;
}

static void
parse_monitor (WeftScope *scope, GHashTable *groups, WeftLockWait *wait, const char *text)
{
  const char *end = text + strlen (text), *from = strstr (text, " blocking from ");
  const char *at = strstr (text, ") at "), *waiters = strstr (text, ") waiters=");
  const char *number_end = at != NULL && (from == NULL || at < from) ? at : waiters;
  const char *number = number_end != NULL ? g_strrstr_len (text, number_end - text, " (") : NULL;

  if (number != NULL)
    set_owner (wait,
               find_owner (scope, groups, &wait->row, weft_text_between (text, number),
                           weft_text_to_number (weft_text_between (number + 2, number_end))),
               0);
  if (from != NULL)
    wait->waiter_method =
        intern_method (scope->trace, weft_text_between (from + strlen (" blocking from "), end));
  wait->name = at != NULL && at == number_end
                   ? intern_method (scope->trace, weft_text_between (at + strlen (") at "), end))
                   : wait->waiter_method;
}

static void
parse_lock (WeftScope *scope, WeftLockWait *wait, const char *text)
{
  const char *owner = strstr (text, OWNER_TID);
  WeftText name = owner != NULL ? weft_text_between (text, owner) : weft_text_of (text);
  WeftText rest = weft_text_of (owner != NULL ? owner + strlen (OWNER_TID) : "");
  gint64 tid = weft_text_to_number (weft_text_split (&rest, ')'));

  set_owner (wait, weft_thread_table_find (&scope->threads, tid), tid <= G_MAXINT32 ? tid : 0);
  if (weft_text_is (name, MONITOR_LOCK))
    return;
  wait->kind = WEFT_LOCK_MUTEX;
  wait->name = weft_trace_intern (scope->trace, name);
}

void
weft_find_runtime_lock_waits (WeftScope *scope, GArray *waits)
{
  g_autoptr (GArray) slices = weft_trace_list_slices (scope->trace, is_contention);
  /* By thread, 1 + the index of its last wait for a monitor. */
  g_autoptr (GHashTable) monitors = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) groups = slices->len > 0 ? group_threads (scope) : NULL;

  for (guint i = 0; i < slices->len && weft_scope_make_room (scope); i++)
    {
      const WeftNamedSlice *slice = &g_array_index (slices, WeftNamedSlice, i);
      gpointer key = GUINT_TO_POINTER (slice->row.thread);
      guint last = GPOINTER_TO_UINT (g_hash_table_lookup (monitors, key));
      WeftLockWait *outer = last > 0 ? &g_array_index (waits, WeftLockWait, last - 1) : NULL;
      WeftLockWait wait = { slice->row, WEFT_LOCK_MONITOR, WEFT_NO_THREAD, WEFT_UNKNOWN };

      if (slice->row.thread == WEFT_NO_THREAD)
        continue;
      if (g_str_has_prefix (slice->name, MONITOR_PREFIX))
        {
          parse_monitor (scope, groups, &wait, slice->name + strlen (MONITOR_PREFIX));
          g_hash_table_insert (monitors, key, GUINT_TO_POINTER (waits->len + 1));
          g_array_append_val (waits, wait);
          continue;
        }

      /* Inside a monitor's slice it is the same wait, and has the owner's real tid. */
      parse_lock (scope, &wait, slice->name + strlen (LOCK_PREFIX));
      if (wait.kind != WEFT_LOCK_MONITOR || outer == NULL
          || outer->row.range.end < wait.row.range.end)
        g_array_append_val (waits, wait);
      else if (wait.owner_tid != WEFT_UNKNOWN)
        {
          outer->owner = wait.owner;
          outer->owner_tid = wait.owner_tid;
        }
    }
}
