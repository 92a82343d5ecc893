/* SPDX-License-Identifier: MIT */

/* The kernel's contention events and futex calls. Neither names an owner, but it is the owner who
 * wakes a waiter as it unlocks. */

#include "analysis/weft-wake-links.h"
#include "domains/locks/weft-locks-domain.h"
#include "import/decode/weft-lanes.h"

#include <inttypes.h>

/* From the kernel's trace/events/lock.h */
enum
{
  FLAG_SPIN = 1,
  FLAG_READ = 2,
  FLAG_WRITE = 4,
  FLAG_RT = 8,
  FLAG_MUTEX = 32,
};

/* From linux/futex.h */
enum
{
  FUTEX_WAIT = 0,

  FUTEX_LOCK_PI = 6,
  FUTEX_UNLOCK_PI = 7,
  FUTEX_WAIT_BITSET = 9,
  FUTEX_LOCK_PI2 = 13,
  FUTEX_OPERATION_MASK = 0x7f,
};

/* What a mutex of glibc, bionic or Rust holds while it has waiters. */
#define CONTENDED 2
/* What glibc's rwlock does. A condition variable's value is even, and a semaphore's is 0. */
#define CONTENDED_RWLOCK 3
#define LOWEST_ADDRESS 0x10000
#define MOST_SPANS_SEARCHED 8

typedef struct
{
  GArray *waits;    /* of WeftLockWait; the range of one that is under way ends at WEFT_UNKNOWN */
  GHashTable *open; /* by a thread and a lock's name: the index of the wait */
  GHashTable *waiters; /* by a futex's address: the index of the last wait for it */
} Decoder;

static void
init (gpointer state)
{
  *(Decoder *) state = (Decoder){ g_array_new (FALSE, FALSE, sizeof (WeftLockWait)),
                                  g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL),
                                  g_hash_table_new (NULL, NULL) };
}

static void
clear (gpointer state)
{
  g_array_unref (((Decoder *) state)->waits);
  g_hash_table_unref (((Decoder *) state)->open);
  g_hash_table_unref (((Decoder *) state)->waiters);
}

static WeftString
intern_address (WeftScope *scope, guint64 address)
{
  char name[24];

  return weft_trace_intern (
      scope->trace,
      (WeftText){ name, (gsize) g_snprintf (name, sizeof name, "0x%" PRIx64, address) });
}

/* `key` tells apart the waits that a thread may have at once. */
static void
begin_wait (Decoder *self, WeftScope *scope, WeftString key, WeftLockKind kind, WeftString name)
{
  guint64 id = (guint64) scope->writer->id << 32 | key;

  g_hash_table_insert (self->open, g_memdup2 (&id, sizeof id), GUINT_TO_POINTER (self->waits->len));
  g_array_append_vals (self->waits,
                       &(WeftLockWait){ { { scope->record->time, WEFT_UNKNOWN },
                                          scope->writer->id,
                                          scope->writer->stored->process },
                                        kind,
                                        WEFT_NO_THREAD,
                                        WEFT_UNKNOWN,
                                        name },
                       1);
}

/* The wait, which is under way no more, or NULL. */
static WeftLockWait *
take_wait (Decoder *self, WeftScope *scope, WeftString key)
{
  guint64 id = (guint64) scope->writer->id << 32 | key;
  gpointer index;

  if (!g_hash_table_lookup_extended (self->open, &id, NULL, &index))
    return NULL;
  g_hash_table_remove (self->open, &id);
  return &g_array_index (self->waits, WeftLockWait, GPOINTER_TO_UINT (index));
}

static void
end_wait (Decoder *self, WeftScope *scope, WeftString key)
{
  WeftLockWait *wait = take_wait (self, scope, key);

  if (wait != NULL)
    wait->row.range.end = scope->record->time;
}

/* Text has these numbers in hexadecimal, with or without "0x". */
static guint64
parse_hex (WeftText text)
{
  gint64 number = 0;

  text = weft_text_trim (text);
  weft_text_take (&text, "0x");
  weft_scan_hex (text.data, weft_text_end (text), &number);
  return (guint64) number;
}

/* The field of a binary file, or else what follows `label` in the printed event. */
static guint64
get_number (const WeftFieldList *fields, const char *name, const char *text, const char *label)
{
  const WeftField *field = weft_field_list_find (fields, "", name);
  const char *found = text != NULL ? strstr (text, label) : NULL;

  if (field != NULL && field->text.data == NULL)
    return (guint64) field->number.whole;
  if (found != NULL)
    return parse_hex (weft_text_of (found + strlen (label)));
  return field != NULL ? parse_hex (field->text) : 0;
}

/* NULL if the file has the event's fields as numbers. */
static char *
dup_printed (WeftScope *scope, const WeftFieldList *fields)
{
  WeftEvent event = weft_trace_get_event (scope->trace, scope->event);

  for (guint i = 0; i < fields->fields->len; i++)
    if (g_array_index (fields->fields, WeftField, i).text.data == NULL)
      return NULL;
  return weft_trace_dup_event_text (scope->trace, &event, NULL);
}

static guint64
get_lock_flags (const WeftFieldList *fields, const char *text)
{
  const char *names = text != NULL ? strstr (text, "flags=") : NULL;

  if (names == NULL)
    return get_number (fields, "flags", NULL, NULL);
  if (g_ascii_isdigit (names[strlen ("flags=")]))
    return g_ascii_strtoull (names + strlen ("flags="), NULL, 0);
  return (strstr (names, "SPIN") != NULL ? FLAG_SPIN : 0)
         | (strstr (names, "READ") != NULL ? FLAG_READ : 0)
         | (strstr (names, "WRITE") != NULL ? FLAG_WRITE : 0)
         | (strstr (names, "RT") != NULL ? FLAG_RT : 0)
         | (strstr (names, "MUTEX") != NULL ? FLAG_MUTEX : 0);
}

static WeftLockKind
get_kernel_lock_kind (guint64 flags)
{
  return flags & FLAG_MUTEX  ? WEFT_LOCK_MUTEX
         : flags & FLAG_RT   ? WEFT_LOCK_RTMUTEX
         : flags & FLAG_SPIN ? WEFT_LOCK_SPINLOCK
                             : WEFT_LOCK_RWSEM;
}

static void
read_contention (Decoder *self, WeftScope *scope, gboolean begins, const WeftFieldList *fields)
{
  g_autofree char *text = dup_printed (scope, fields);
  const char *label = text != NULL && g_str_has_prefix (text, "lock_addr=") ? "=" : "";
  WeftString name = intern_address (scope, get_number (fields, "lock_addr", text, label));
  guint64 flags = get_lock_flags (fields, text);
  WeftLockKind kind = get_kernel_lock_kind (flags);
  guint64 id = (guint64) scope->writer->id << 32 | name;

  /* A mutex begins twice: to spin, and then to sleep. A semaphore has no flags, and is no lock. */
  if (!begins)
    end_wait (self, scope, name);
  else if (flags != 0 && (kind != WEFT_LOCK_MUTEX || !g_hash_table_contains (self->open, &id)))
    begin_wait (self, scope, name, kind, name);
}

/* Condition variables, semaphores and barriers wait on futexes too, but are no locks. */
static gboolean
is_lock_wait (guint64 operation, guint32 value)
{
  return (operation == FUTEX_WAIT && value == CONTENDED)
         || (operation == FUTEX_WAIT_BITSET && value == CONTENDED_RWLOCK)
         || operation == FUTEX_LOCK_PI || operation == FUTEX_LOCK_PI2;
}

static void
read_futex_call (Decoder *self, WeftScope *scope, const guint64 arguments[3])
{
  guint64 operation = arguments[1] & FUTEX_OPERATION_MASK;
  gpointer address = GSIZE_TO_POINTER (arguments[0]), index;

  take_wait (self, scope, 0);
  if (arguments[0] < LOWEST_ADDRESS || arguments[0] % sizeof (guint32) != 0)
    return;

  if (is_lock_wait (operation, (guint32) arguments[2]))
    {
      g_hash_table_insert (self->waiters, address, GUINT_TO_POINTER (self->waits->len));
      begin_wait (self, scope, 0, WEFT_LOCK_FUTEX, intern_address (scope, arguments[0]));
    }
  /* The waiter for such a lock may spin, and then nobody has to wake it. */
  else if (operation == FUTEX_UNLOCK_PI
           && g_hash_table_lookup_extended (self->waiters, address, NULL, &index))
    {
      WeftLockWait *wait = &g_array_index (self->waits, WeftLockWait, GPOINTER_TO_UINT (index));

      if (wait->row.range.end == WEFT_UNKNOWN
          && wait->row.process == scope->writer->stored->process)
        wait->owner = scope->writer->id;
    }
}

/* trace-cmd's plugin prints a name, such as "FUTEX_WAIT|FUTEX_PRIVATE_FLAG". */
static guint64
get_futex_operation (const WeftFieldList *fields, const char *text)
{
  const WeftField *field = weft_field_list_find (fields, "", "op");
  WeftText flags = field != NULL ? field->text : (WeftText){ 0 }, name;

  if (flags.data == NULL || !weft_text_take (&flags, "FUTEX_"))
    return get_number (fields, "op", text, "op:");
  name = weft_text_split (&flags, '|');
  return weft_text_is (name, "WAIT")              ? FUTEX_WAIT
         : weft_text_is (name, "WAIT_BITSET")     ? FUTEX_WAIT_BITSET
         : weft_text_is (name, "UNLOCK_PI")       ? FUTEX_UNLOCK_PI
         : weft_text_has_prefix (name, "LOCK_PI") ? FUTEX_LOCK_PI
                                                  : FUTEX_OPERATION_MASK;
}

/* A trace does not say its architecture. The calls that have these numbers elsewhere take no
 * address first, or no such operation second. */
static void
read_system_call (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  enum
  {
    ARM64_FUTEX = 98,
    X86_64_FUTEX = 202,
    ARM_FUTEX = 240,
  };
  g_autofree char *text = dup_printed (scope, fields);
  WeftText rest = weft_text_of (text != NULL ? text : "");
  gint64 id = weft_text_take (&rest, "NR ")
                  ? weft_text_to_number (weft_text_trim (weft_text_split (&rest, '(')))
                  : weft_field_list_get_number (fields, "", "id");
  guint64 arguments[3];

  if (id != ARM64_FUTEX && id != X86_64_FUTEX && id != ARM_FUTEX)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (arguments); i++)
    arguments[i] =
        text != NULL && g_str_has_prefix (text, "NR ")
            ? parse_hex (weft_text_split (&rest, ','))
            : get_number (fields, (const char *[]){ "args0", "args1", "args2" }[i], NULL, NULL);
  read_futex_call (self, scope, arguments);
}

static void
read_event (gpointer state, WeftScope *scope, const char *name, const WeftFieldList *fields)
{
  g_autofree char *text = NULL;

  if (scope->writer == NULL)
    return;
  if (g_str_has_prefix (name, "contention_"))
    read_contention (state, scope, g_str_has_suffix (name, "begin"), fields);
  else if (g_str_has_prefix (name, "sys_exit"))
    end_wait (state, scope, 0);
  else if (g_str_equal (name, "sys_enter"))
    read_system_call (state, scope, fields);
  else
    {
      text = dup_printed (scope, fields);
      read_futex_call (state, scope,
                       (guint64[]){ get_number (fields, "uaddr", text, "uaddr:"),
                                    get_futex_operation (fields, text),
                                    get_number (fields, "val", text, "val:") });
    }
}

/* Without sys_exit, a futex call ends as its thread runs again after the sleep in it. */
static gint64
find_end_of_sleep (const WeftTrace *trace, const WeftSliceRow *row)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, row->thread };
  WeftSpan run, sleep, next;

  if (!weft_span_find (trace, track, row->range.start, &run)
      || run.range.end - row->range.start > WEFT_MS
      || !weft_span_get (trace, track, run.index + 1, &sleep) || sleep.state != WEFT_STATE_SLEEPING)
    return WEFT_UNKNOWN;
  return weft_span_find_woken (trace, &sleep, &next) ? next.range.end : sleep.range.end;
}

static WeftThreadId
find_last_waker (const WeftTrace *trace, const WeftSliceRow *row)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, row->thread };
  WeftSpan span;
  gboolean found = weft_span_find (trace, track, row->range.end, &span);

  for (guint n = 0; found && n < MOST_SPANS_SEARCHED && span.range.start >= row->range.start; n++)
    {
      if (span.has_wakeup)
        return weft_span_get_wakeup (trace, &span).waker;
      found = weft_span_get (trace, track, span.index - 1, &span);
    }
  return WEFT_NO_THREAD;
}

static void
complete_waits (WeftTrace *trace, GArray *waits)
{
  gboolean has_exits =
      weft_trace_has_event (trace, "sys_exit") || weft_trace_has_event (trace, "sys_exit_futex");

  for (guint i = 0; i < waits->len; i++)
    {
      WeftLockWait *wait = &g_array_index (waits, WeftLockWait, i);

      if (wait->kind == WEFT_LOCK_FUTEX && !has_exits)
        wait->row.range.end = find_end_of_sleep (trace, &wait->row);
      if (wait->row.range.end == WEFT_UNKNOWN)
        continue;
      if (wait->owner == WEFT_NO_THREAD)
        wait->owner = find_last_waker (trace, &wait->row);
      wait->owner_tid = weft_trace_get_tid (trace, wait->owner);
    }
}

static WeftString
intern_title (WeftTrace *trace, const WeftLockWait *wait)
{
  g_autofree char *title = g_strjoin (" ", weft_lock_kind_get_name (wait->kind),
                                      weft_trace_get_string (trace, wait->name), NULL);

  return weft_trace_intern (trace, weft_text_of (title));
}

static void
finish (gpointer state, WeftScope *scope)
{
  GArray *waits = ((Decoder *) state)->waits;
  WeftLaneKind kind = weft_lane_kind_of (&weft_lock_slices);

  complete_waits (scope->trace, waits);
  weft_find_runtime_lock_waits (scope, waits);
  g_array_sort (waits, weft_slice_row_compare);
  for (guint i = 0; i < waits->len && weft_scope_make_room (scope); i++)
    {
      WeftLockWait *wait = &g_array_index (waits, WeftLockWait, i);
      WeftString title;

      if (wait->row.range.end == WEFT_UNKNOWN)
        continue;
      title = intern_title (scope->trace, wait);
      wait->row.slice = weft_lane_set_add (
          weft_lane_set_get (scope, kind, WEFT_OWNER_THREAD, wait->row.thread,
                             weft_trace_intern (scope->trace, weft_text_of ("locks"))),
          scope, wait->row.range, (WeftSliceLabel){ title });
      weft_slice_table_append (scope->trace, &weft_locks_domain, wait, sizeof *wait);
      if (wait->kind != WEFT_LOCK_SPINLOCK)
        weft_scope_add_wait (
            scope, (WeftWait){ wait->row.range, 0, wait->row.thread, wait->owner, title, kind });
    }
}

const WeftDecoder weft_lock_decoder = {
  .state_size = sizeof (Decoder),
  .init = init,
  .clear = clear,
  .events = WEFT_LIST (char, "contention_begin", "contention_end", "sys_enter_futex",
                       "sys_exit_futex", "sys_enter", "sys_exit"),
  .read_event = read_event,
  .finish = finish,
};
