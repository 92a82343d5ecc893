/* SPDX-License-Identifier: MIT */

#include "analysis/flame/weft-hot-functions.h"

#include "analysis/weft-stacks.h"
#include "base/weft-symbol.h"
#include "model/weft-off-cpu.h"
#include "model/weft-sample.h"

#include <math.h>

/* With fewer, a function may stand out by chance. */
#define LEAST_SAMPLES 4
#define MOST_NAMES 3
#define ARROW " → "

static double
get_growth (const WeftCallNode *node)
{
  return node->weight.total - node->baseline.total;
}

/* Whether it has more samples than the baseline by two standard deviations. */
static gboolean
is_significant (const WeftCallNode *node)
{
  double excess = (double) node->count * get_growth (node) / node->weight.total;

  return node->count >= LEAST_SAMPLES && excess > 2 * sqrt ((double) node->count - excess);
}

/* The nodes that each hold most of the growth, from the outermost function down. */
static GArray *
list_path (const WeftCallTree *tree)
{
  GArray *path = g_array_new (FALSE, FALSE, sizeof (guint32));
  const WeftCallNode *root = weft_call_tree_get_node (tree, WEFT_ROOT_NODE);
  double half = MAX (get_growth (root), 0) / 2;

  for (guint32 i = half > 0 ? root->first_child : 0; i != 0;)
    {
      const WeftCallNode *node = weft_call_tree_get_node (tree, i);
      const WeftFunction *function = weft_call_tree_get_function (tree, node->function);
      gboolean is_on_path = get_growth (node) > half && is_significant (node);

      if (is_on_path && !weft_function_is_label (function))
        g_array_append_val (path, i);
      i = is_on_path ? node->first_child : node->next_sibling;
    }
  return path;
}

static gboolean
has_any_prefix (const char *text, const char *const *prefixes)
{
  WEFT_FOREACH (prefix, prefixes)
    if (text != NULL && g_str_has_prefix (text, prefix))
      return TRUE;
  return FALSE;
}

/* A language's own library is often inlined into the program. */
static gboolean
is_library_function (const char *name, const char *module)
{
  g_autofree char *readable = weft_dup_readable_symbol (name);

  return has_any_prefix (module, WEFT_LIST (char, "libc.", "libc-", "libpthread", "libstdc++",
                                            "libc++", "ld-linux", "ld-musl", "[vdso]"))
         || has_any_prefix (readable, WEFT_LIST (char, "std::", "__gthread", "__gnu_cxx::"));
}

/* An address, or the way into the kernel that every system call takes. */
static gboolean
tells_nothing (const WeftFunction *function)
{
  return weft_frame_name_is_address (function->name)
         || (function->kind == WEFT_FUNCTION_KERNEL
             && has_any_prefix (function->name,
                                WEFT_LIST (char, "entry_SYSCALL", "do_syscall_", "x64_sys_call",
                                           "el0", "do_el0_", "invoke_syscall")));
}

/* Such are kept only where there is nothing else, and then only the innermost. */
static void
drop_untelling (const WeftCallTree *tree, GArray *path)
{
  guint32 *nodes = (guint32 *) path->data;
  guint n = 0;

  for (guint i = 0; i < path->len; i++)
    if (!tells_nothing (weft_call_tree_get_node_function (tree, nodes[i]))
        || (n == 0 && i + 1 == path->len))
      nodes[n++] = nodes[i];
  g_array_set_size (path, n);
}

/* Of the way into a program or a thread, which every stack has. */
static gboolean
is_entry_function (const char *name)
{
  static const char *const names[] = {
    "_start",
    "main",
    "__libc_start_main",
    "__libc_start_call_main",
    "__libc_init",
    "start_thread",
    "__start_thread",
    "__pthread_start",
    "clone",
    "__clone",
    "clone3",
    "__clone3",
    "kthread",
    "ret_from_fork",
    "ret_from_fork_asm",
    NULL,
  };

  return g_strv_contains (names, name);
}

/* The program's last function on a path that goes on into the kernel at `first`. */
static guint
find_caller_of_kernel (const WeftCallTree *tree, const guint32 *nodes, guint first)
{
  guint caller = first;

  for (guint i = first; i-- > 0;)
    {
      const WeftFunction *function = weft_call_tree_get_node_function (tree, nodes[i]);

      if (function->kind == WEFT_FUNCTION_KERNEL)
        continue;
      if (!is_library_function (function->name, function->module))
        return i;
      caller = caller == first ? i : caller;
    }
  return caller;
}

/* Against a baseline, it is the outermost function that normal work has least of. Else it is the
 * caller of the innermost, or the program's last function if the path goes on into the kernel. */
static guint
choose_first (const WeftCallTree *tree, const GArray *path)
{
  const guint32 *nodes = (const guint32 *) path->data;
  guint first = path->len - MIN (path->len, 2);
  double least = G_MAXDOUBLE;

  for (guint i = 0; weft_call_tree_has_baseline (tree) && i < path->len; i++)
    {
      const WeftCallNode *node = weft_call_tree_get_node (tree, nodes[i]);

      /* One that only grew as its callers did is no news. */
      if (node->baseline.total / node->weight.total < least / 2)
        {
          least = node->baseline.total / node->weight.total;
          first = MIN (i, path->len - MIN (path->len, 2));
        }
    }
  if (least == G_MAXDOUBLE || (first == 0 && least > 0))
    first = path->len - MIN (path->len, 2);

  if (first < path->len
      && weft_call_tree_get_node_function (tree, nodes[path->len - 1])->kind
             == WEFT_FUNCTION_KERNEL)
    first = MIN (first, find_caller_of_kernel (tree, nodes, path->len - 1));
  while (first < path->len
         && is_entry_function (weft_call_tree_get_node_function (tree, nodes[first])->name))
    first++;
  return first;
}

WeftHotFunction
weft_find_hot_function (WeftTrace *trace, const GArray *parts, const GArray *normal)
{
  guint type = weft_trace_get_main_sample_type (trace);
  g_autoptr (WeftFlame) flame = NULL;
  g_autoptr (GArray) path = NULL;
  WeftHotFunction hot = { .has_grown = normal != NULL };
  GString *names;
  guint first;

  if (type == WEFT_MAX_EVENT_TYPES || !weft_sample_type_measures_time (trace, type))
    return hot;
  flame = weft_flame_new (&(WeftFlameSource){ trace, .parts = parts },
                          normal != NULL ? &(WeftFlameSource){ trace, .parts = normal } : NULL,
                          WEFT_FLAME_ON_CPU, NULL, NULL, NULL);
  drop_untelling (flame->tree, path = list_path (flame->tree));
  if ((first = choose_first (flame->tree, path)) >= path->len)
    return hot;

  names = g_string_new (NULL);
  for (guint i = first; i < path->len; i++)
    {
      g_autofree char *name = weft_function_dup_name (
          weft_call_tree_get_node_function (flame->tree, g_array_index (path, guint32, i)));

      if (i < first + MOST_NAMES - 1 || i + 1 == path->len)
        g_string_append (g_string_append (names, i > first ? ARROW : ""), name);
      else if (i == first + MOST_NAMES - 1)
        g_string_append (names, ARROW "…");
    }
  hot.names = g_string_free (names, FALSE);
  hot.lacks_symbols = weft_frame_name_is_address (
      weft_call_tree_get_node_function (flame->tree, g_array_index (path, guint32, first))->name);
  hot.n_samples =
      (guint) weft_call_tree_get_node (flame->tree, g_array_index (path, guint32, first))->count;
  hot.n_all = (guint) weft_call_tree_get_node (flame->tree, WEFT_ROOT_NODE)->count;
  return hot;
}

static const char *
get_last_name (const WeftHotFunction *self)
{
  const char *arrow = g_strrstr (self->names, ARROW);

  return arrow != NULL ? arrow + strlen (ARROW) : self->names;
}

gboolean
weft_hot_functions_differ (const WeftHotFunction *a, const WeftHotFunction *b)
{
  /* With more samples, the names reach further into the same function. */
  return a->names != NULL && b->names != NULL && !a->lacks_symbols && !b->lacks_symbols
         && strstr (a->names, get_last_name (b)) == NULL
         && strstr (b->names, get_last_name (a)) == NULL;
}

/* They only carry out a wait that their caller asked for. */
static gboolean
is_waiting_function (const char *name)
{
  return strstr (name, "schedule") != NULL || strstr (name, "wait_for_common") != NULL
         || strstr (name, "wait_for_completion") != NULL || g_str_has_prefix (name, "bit_wait")
         || strstr (name, "wait_on_bit") != NULL;
}

/* The innermost name that tells what it waited for, or else the innermost name, or NULL. */
static const char *
find_telling_name (const WeftTrace *trace, WeftFrameId innermost, WeftStackKind kind)
{
  const char *fallback = NULL;

  for (WeftFrameId id = innermost; id != 0; id = weft_trace_get_frame (trace, id).caller)
    {
      WeftFrame frame = weft_trace_get_frame (trace, id);

      if (frame.name == NULL || weft_frame_name_is_address (frame.name))
        continue;
      if (kind == WEFT_STACK_KERNEL ? !is_waiting_function (frame.name)
                                    : !is_library_function (frame.name, frame.module))
        return frame.name;
      fallback = fallback != NULL ? fallback : frame.name;
    }
  return fallback;
}

static const char *
find_kernel_name (const WeftTrace *trace, const WeftFrameId *frames)
{
  return find_telling_name (trace, weft_skip_scheduler_frames (trace, frames[WEFT_STACK_KERNEL]),
                            WEFT_STACK_KERNEL);
}

const char *
weft_span_find_kernel_function (const WeftTrace *trace, const WeftSpan *sleep)
{
  const WeftOffCpu *off = weft_trace_find_off_cpu (trace, sleep->thread, sleep->range.start);

  return off != NULL ? find_kernel_name (trace, off->frames) : NULL;
}

static char *
dup_place (const WeftTrace *trace, const WeftFrameId *frames)
{
  WeftStackKind kind = frames[WEFT_STACK_JAVA] != 0 ? WEFT_STACK_JAVA : WEFT_STACK_USER;
  const char *names[] = {
    find_telling_name (trace, frames[kind], kind),
    find_kernel_name (trace, frames),
  };
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (names[i] != NULL)
      {
        g_autofree char *name = weft_function_dup_name (&(WeftFunction){ names[i] });

        g_string_append (g_string_append (text, text->len > 0 ? ARROW : ""), name);
      }
  return g_string_free (text, text->len == 0);
}

gboolean
weft_blocking_function_is_partial (const char *names)
{
  return names != NULL && strstr (names, ARROW) == NULL;
}

static guint
hash_frames (gconstpointer frames)
{
  return weft_text_hash ((WeftText){ frames, WEFT_N_STACK_KINDS * sizeof (WeftFrameId) });
}

static gboolean
frames_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, WEFT_N_STACK_KINDS * sizeof (WeftFrameId)) == 0;
}

static gint64
add_time (GHashTable *times, gpointer key, gint64 time)
{
  gint64 *sum = g_hash_table_lookup (times, key);

  if (sum == NULL)
    g_hash_table_insert (times, key, sum = g_new0 (gint64, 1));
  return *sum += time;
}

/* Adds each stack's time to `times`, and gives all the time that the thread slept. */
static gint64
sum_sleeps (const WeftTrace *trace, WeftThreadId thread, WeftRange range, GHashTable *times)
{
  WeftTrackView view = weft_trace_view_thread (trace, thread);
  WeftStateSummary sum = weft_state_track_sum (&view, range);

  for (guint64 i = weft_trace_seek_off_cpu (trace, thread, range.start);
       i < weft_trace_count_off_cpu (trace); i++)
    {
      const WeftOffCpu *off = weft_trace_get_off_cpu (trace, i);
      WeftRange sleep = { off->start, off->ready };

      if (off->thread != thread || off->start >= range.end)
        break;
      if (weft_trace_trusts_off_cpu (trace, sleep))
        add_time (times, (gpointer) off->frames,
                  weft_range_length (weft_range_intersect (sleep, range)));
    }
  return sum.time[WEFT_STATE_SLEEPING] + sum.time[WEFT_STATE_BLOCKED] + sum.time[WEFT_STATE_STOPPED]
         + sum.time[WEFT_STATE_UNKNOWN];
}

char *
weft_dup_blocking_function (const WeftTrace *trace, WeftThreadId thread, const GArray *ranges)
{
  g_autoptr (GHashTable) stacks = NULL, places = NULL;
  g_autoptr (GPtrArray) texts = NULL;
  gint64 asleep = 0;
  GHashTableIter iter;
  gpointer frames, time;

  if (weft_trace_count_off_cpu (trace) == 0 || !weft_thread_id_is_real (thread))
    return NULL;

  stacks = g_hash_table_new_full (hash_frames, frames_equal, NULL, g_free);
  places = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  texts = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < ranges->len; i++)
    asleep += sum_sleeps (trace, thread, g_array_index (ranges, WeftRange, i), stacks);

  for (g_hash_table_iter_init (&iter, stacks); g_hash_table_iter_next (&iter, &frames, &time);)
    {
      char *place = dup_place (trace, frames);

      g_ptr_array_add (texts, place);
      if (place != NULL && add_time (places, place, *(gint64 *) time) > asleep / 2)
        return g_strdup (place);
    }
  return NULL;
}
