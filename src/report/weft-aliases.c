/* SPDX-License-Identifier: MIT */

#include "report/weft-aliases.h"

#include "model/weft-kernel-threads.h"
#include "model/weft-stack.h"
#include "model/weft-trace-private.h"

/* A shorter name says nothing, and is a word of many other texts: "S" is also a state, and a
 * phone's thread "app" is part of the counter "VSYNC-app". */
#define SHORTEST_PROCESS_NAME 2
#define SHORTEST_THREAD_NAME 5
/* A shorter name counts only as a word of its own, and a longer one wherever it stands. The kernel
 * keeps 15 bytes of a name, which may be from its middle. */
#define SHORTEST_DISTINCT_NAME 8
/* For a shorter one "_" is part of the word: "init" does not stand in "__libc_init". */
#define SHORTEST_PART_OF_IDENTIFIER 5
#define N_BEGINNINGS (1 << 16)

typedef struct
{
  WeftText text;
  char *alias;        /* NULL if it is kept */
  gboolean is_a_name; /* and not that of a kind of event or of a kernel function */
} Name;

struct _WeftAliases
{
  GHashTable *names; /* a set of Name */
  GStringChunk *texts;
  GArray *lengths; /* of gint64: those that the names have, rising */
  guint n_replaced;
  guint8 begins_name[N_BEGINNINGS]; /* by its first two bytes */
};

typedef enum
{
  KEEP_AS_WORD,
  KEEP,
  REPLACE_AS_PROCESS,
  REPLACE_AS_THREAD,
} Treatment;

static void
name_free (gpointer name)
{
  g_free (((Name *) name)->alias);
  g_free (name);
}

static guint
get_beginning (const char *text)
{
  return (guint) (guchar) text[0] << 8 | (guchar) text[1];
}

static gboolean
has_letter (const char *name)
{
  for (; *name != '\0'; name++)
    if (g_ascii_isalpha (*name) || (guchar) *name >= 0x80)
      return TRUE;
  return FALSE;
}

/* The first treatment of a name holds. */
static void
add (WeftAliases *self, const char *string, Treatment treatment)
{
  WeftText text = weft_text_of (string != NULL ? string : "");
  gint64 length = (gint64) text.length;
  Name *name = g_hash_table_lookup (self->names, &text);

  if (name != NULL)
    name->is_a_name |= treatment != KEEP_AS_WORD;
  if (name != NULL || text.length < SHORTEST_PROCESS_NAME || !has_letter (text.data))
    return;

  name = g_new0 (Name, 1);
  name->text = (WeftText){ g_string_chunk_insert (self->texts, text.data), text.length };
  name->is_a_name = treatment != KEEP_AS_WORD;
  if (!weft_comm_is_kernels (text.data)
      && (treatment == REPLACE_AS_PROCESS
          || (treatment == REPLACE_AS_THREAD && text.length >= SHORTEST_THREAD_NAME)))
    name->alias = g_strdup_printf (treatment == REPLACE_AS_PROCESS ? "process-%u" : "thread-%u",
                                   ++self->n_replaced);
  g_hash_table_add (self->names, name);

  self->begins_name[get_beginning (text.data)] = TRUE;
  if (!g_array_binary_search (self->lengths, &length, weft_compare_times, NULL))
    g_array_sort (g_array_append_val (self->lengths, length), weft_compare_times);
}

/* An app's other processes are named like "com.example.app:remote", and its logs and paths have
 * only the first part. */
static void
add_with_package (WeftAliases *self, const char *name, Treatment treatment)
{
  g_autofree char *package = name != NULL ? g_strndup (name, strcspn (name, ":")) : NULL;

  add (self, name, treatment);
  if (package != NULL && strchr (package, '.') != NULL)
    add (self, package, treatment);
}

/* A phone names a process by its program's path. */
static void
add_process (WeftAliases *self, const WeftTrace *trace, WeftProcessId process, Treatment treatment)
{
  const char *name = weft_trace_get_process_name (trace, process);

  add_with_package (self, name, treatment);
  if (name != NULL && *name == '/')
    add_with_package (self, strrchr (name, '/') + 1, treatment);
}

static void
add_every_name (WeftAliases *self, const WeftTrace *trace, WeftThreadId thread, Treatment treatment)
{
  for (WeftOffset offset = weft_trace_row (trace, threads, WeftThread, thread)->naming;
       offset != 0;)
    {
      const WeftChange *naming = weft_arena_at (&trace->arena, offset);

      add_with_package (self, weft_trace_get_string (trace, naming->value), treatment);
      offset = naming->earlier;
    }
}

/* The names that a thread had before its last are those of whoever started it. */
static void
keep_involved (WeftAliases *self, const WeftTrace *trace, GHashTable *involved)
{
  g_autoptr (GHashTable) processes = g_hash_table_new (NULL, NULL);

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (g_hash_table_contains (involved, GUINT_TO_POINTER (thread))
        && weft_trace_get_thread_process (trace, thread) != WEFT_NO_PROCESS)
      g_hash_table_add (processes,
                        GUINT_TO_POINTER (weft_trace_get_thread_process (trace, thread)));

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    {
      WeftProcessId process = weft_trace_get_thread_process (trace, thread);

      if (!g_hash_table_contains (involved, GUINT_TO_POINTER (thread))
          && !g_hash_table_contains (processes, GUINT_TO_POINTER (process)))
        continue;
      add_with_package (self, weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX), KEEP);
      add_process (self, trace, process, KEEP);
    }
}

/* Aliases are numbered in the trace's order, which says nothing about the names. */
static void
add_the_rest (WeftAliases *self, const WeftTrace *trace, gboolean replaces)
{
  guint n_threads = weft_trace_count_threads (trace);

  for (WeftProcessId process = 0; process < weft_trace_count_processes (trace); process++)
    add_process (self, trace, process, replaces ? REPLACE_AS_PROCESS : KEEP);
  for (WeftThreadId thread = 0; thread < n_threads; thread++)
    {
      WeftProcessId process = weft_trace_get_thread_process (trace, thread);

      if (process == WEFT_NO_PROCESS || weft_trace_get_main_thread (trace, process) == thread)
        add_every_name (self, trace, thread, replaces ? REPLACE_AS_PROCESS : KEEP);
    }
  for (WeftThreadId thread = 0; thread < n_threads; thread++)
    add_every_name (self, trace, thread, replaces ? REPLACE_AS_THREAD : KEEP);
}

/* Anybody can look them up, so "process-7_thread" would give away that process-7 is "worker". */
static void
keep_kernel_functions (WeftAliases *self, const WeftTrace *trace)
{
  g_autofree guint8 *is_seen = g_malloc0 ((gsize) weft_trace_count_frames (trace) + 1);

  for (guint64 i = 0; i < weft_trace_count_stacks (trace); i++)
    for (WeftFrameId frame = weft_trace_get_stack (trace, i)->innermost[WEFT_STACK_KERNEL];
         frame != 0 && !is_seen[frame]; frame = weft_trace_get_frame (trace, frame).caller)
      {
        is_seen[frame] = TRUE;
        add (self, weft_trace_get_frame (trace, frame).name, KEEP_AS_WORD);
      }
}

WeftAliases *
weft_aliases_new_empty (void)
{
  WeftAliases *self = g_atomic_rc_box_new0 (WeftAliases);

  self->names = g_hash_table_new_full (weft_text_key_hash, weft_text_key_equal, name_free, NULL);
  self->texts = g_string_chunk_new (1024);
  self->lengths = g_array_new (FALSE, FALSE, sizeof (gint64));
  return self;
}

WeftAliases *
weft_aliases_new (const WeftTrace *trace, GHashTable *involved, const char *const *kept)
{
  WeftAliases *self;

  g_return_val_if_fail (trace != NULL, NULL);

  self = weft_aliases_new_empty ();

  /* A reader knows events by these. */
  for (guint type = 0; type < weft_trace_count_event_types (trace); type++)
    add (self, weft_trace_get_event_type_name (trace, type), KEEP_AS_WORD);
  keep_kernel_functions (self, trace);
  for (; kept != NULL && *kept != NULL; kept++)
    add (self, *kept, KEEP);
  if (involved != NULL)
    keep_involved (self, trace, involved);
  add_the_rest (self, trace, involved != NULL);
  return self;
}

WeftAliases *
weft_aliases_ref (WeftAliases *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
aliases_clear (gpointer data)
{
  WeftAliases *self = data;

  g_hash_table_unref (self->names);
  g_string_chunk_free (self->texts);
  g_array_unref (self->lengths);
}

void
weft_aliases_unref (WeftAliases *self)
{
  g_atomic_rc_box_release_full (self, aliases_clear);
}

guint
weft_aliases_count (const WeftAliases *self)
{
  return self->n_replaced;
}

gboolean
weft_aliases_miss_name (const WeftAliases *self, const WeftField *field)
{
  return weft_text_has_suffix (field->name, "comm") && field->text.length >= SHORTEST_PROCESS_NAME
         && field->number.type == WEFT_NUMBER_NONE
         && !g_hash_table_contains (self->names, &field->text)
         && !weft_text_is (field->text, "swapper")
         && !weft_text_has_prefix (field->text, "swapper/") && field->text.data[0] != '<';
}

/* `index` may be past either end. */
static gboolean
continues_word (WeftText text, gsize index, gsize name_length)
{
  return index < text.length
         && (g_ascii_isalnum (text.data[index])
             || (text.data[index] == '_' && name_length < SHORTEST_PART_OF_IDENTIFIER));
}

/* The longest name that stands at `at`, or NULL. */
static const Name *
match (const WeftAliases *self, WeftText text, gsize at)
{
  if (text.length - at < SHORTEST_PROCESS_NAME
      || !self->begins_name[get_beginning (text.data + at)])
    return NULL;

  for (guint i = self->lengths->len; i-- > 0;)
    {
      gsize length = (gsize) g_array_index (self->lengths, gint64, i);
      gboolean is_word =
          !continues_word (text, at - 1, length) && !continues_word (text, at + length, length);
      const Name *name;

      if (length <= text.length - at && (is_word || length >= SHORTEST_DISTINCT_NAME)
          && (name = g_hash_table_lookup (self->names, &(WeftText){ text.data + at, length }))
                 != NULL)
        return name;
    }
  return NULL;
}

/* Moves `at` to where the next name stands. */
static const Name *
find (const WeftAliases *self, WeftText text, gsize *at)
{
  for (; *at < text.length; (*at)++)
    {
      const Name *name = match (self, text, *at);

      if (name != NULL)
        return name;
    }
  return NULL;
}

/* The kernel cuts a name after 15 bytes, and a path or a binary's name has the rest. */
static gsize
measure_name (const Name *name, WeftText text, gsize at)
{
  gsize end = at + name->text.length;

  while (name->alias != NULL && name->text.length == WEFT_COMM_SIZE - 1 && end < text.length
         && (g_ascii_isalnum (text.data[end]) || text.data[end] == '_'
             || ((text.data[end] == '.' || text.data[end] == '-') && end + 1 < text.length
                 && g_ascii_isalpha (text.data[end + 1]))))
    end++;
  return end - at;
}

gboolean
weft_aliases_append (const WeftAliases *self, WeftText text, GString *out)
{
  gsize at = 0, copied = 0;

  for (const Name *name; self->n_replaced > 0 && (name = find (self, text, &at)) != NULL;
       at += measure_name (name, text, at))
    if (name->alias != NULL)
      {
        g_string_append (g_string_append_len (out, text.data + copied, (gssize) (at - copied)),
                         name->alias);
        copied = at + measure_name (name, text, at);
      }
  g_string_append_len (out, text.data + copied, (gssize) (text.length - copied));
  return copied > 0;
}

char *
weft_aliases_dup_text (const WeftAliases *self, const char *text)
{
  GString *out;

  if (text == NULL)
    return NULL;
  out = g_string_new (NULL);
  weft_aliases_append (self, weft_text_of (text), out);
  return g_string_free (out, FALSE);
}

void
weft_aliases_find_kept (const WeftAliases *self, WeftText text,
                        void (*func) (const char *name, gpointer data), gpointer data)
{
  gsize at = 0;

  for (const Name *name; (name = find (self, text, &at)) != NULL; at += name->text.length)
    if (name->alias == NULL && name->is_a_name)
      func (name->text.data, data);
}
