/* SPDX-License-Identifier: MIT */

/* What the tests share. */

#pragma once

#include "import/loader/weft-loader.h"
#include "query/weft-table-writer.h"

/* Lines of a made-up trace. Times are microseconds after 1 s, in three digits. */
#define LINE(task, cpu, flags, time, event)                                                        \
  task " [00" #cpu "] " flags " 1.000" time ": " event "\n"
#define SWITCH(cpu, time, prev, state, next)                                                       \
  LINE ("t" #prev "-" #prev, cpu, "d..2", time,                                                    \
        "sched_switch: prev_comm=t" #prev " prev_pid=" #prev " prev_prio=120 prev_state=" state    \
        " ==> next_comm=t" #next " next_pid=" #next " next_prio=120")
#define WAKE(event, cpu, flags, time, writer, tid, target)                                         \
  LINE ("t" #writer "-" #writer, cpu, flags, time,                                                 \
        event ": comm=t" #tid " pid=" #tid " prio=120 target_cpu=00" #target)

#define EVENT(time, event) LINE ("t7-7", 0, "....", time, event)
#define MARK(time, text) EVENT (time, "tracing_mark_write: " text)

/* The running test's own folder, in the build folder. It is empty at first. */
const char *weft_test_get_folder (void);
/* Always the same numbers, unless WEFT_TEST_SEED is set. */
GRand *weft_test_rand_new (void);

GFile *weft_test_write (const char *name, WeftText content);
GFile *weft_test_find (const char *name_in_traces);
char *weft_test_read (const char *name_in_traces);
/* Gives the folder into which the archive was unpacked. */
GFile *weft_test_unpack (const char *name_in_traces);

WeftTrace *weft_test_load_file (GFile *file);
WeftTrace *weft_test_load (const char *name_in_traces);
WeftTrace *weft_test_load_text (const char *text);
WeftTrace *weft_test_load_lines (const char *first, ...) G_GNUC_NULL_TERMINATED;
WeftTrace *weft_test_load_demo (void);
void weft_test_assert_refused (WeftText content, const char *part_of_message);

/* The named columns, parted by spaces, of each row, parted by "; ". Times lose their whole
 * seconds and are in microseconds; what is not known is "-". `tid` may be WEFT_UNKNOWN for all. */
char *weft_test_dup_rows (const WeftTrace *trace, const char *table, gint64 tid,
                          const char *columns);
/* Like "lost-events*2@line 3", parted by spaces. */
char *weft_test_dup_problems (const WeftTrace *trace);
/* Every event and every row of every table. */
char *weft_test_dup_history (const WeftTrace *trace);
WeftThreadId weft_test_find_thread (const WeftTrace *trace, gint64 tid);
/* Whether the first run of `tid` on CPU 0 has one colour near the end of its bar's first line. */
gboolean weft_test_is_painted_whole (WeftTrace *trace, gint64 tid);

/* Runs the main loop until `condition` holds, and fails the test if it never does. */
#define weft_wait_until(condition)                                                                 \
  G_STMT_START                                                                                     \
  {                                                                                                \
    gint64 deadline_ = g_get_monotonic_time () + 30 * G_TIME_SPAN_SECOND;                          \
    while (!(condition))                                                                           \
      weft_test_spin (deadline_, G_STRLOC ": " #condition);                                        \
  }                                                                                                \
  G_STMT_END

void weft_test_spin (gint64 deadline, const char *awaited);

#define weft_assert_text(expression, expected)                                                     \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *actual_ = (expression);                                                       \
    g_assert_cmpstr (actual_, ==, expected);                                                       \
  }                                                                                                \
  G_STMT_END

#define weft_assert_rows(trace, table, tid, columns, expected)                                     \
  weft_assert_text (weft_test_dup_rows (trace, table, tid, columns), expected)
#define weft_assert_problems(trace, expected)                                                      \
  weft_assert_text (weft_test_dup_problems (trace), expected)

void weft_assert_same_history (const WeftTrace *a, const WeftTrace *b);

typedef struct
{
  int status;
  char *out;
  char *err;
} WeftOutcome;

/* Runs in the test's folder, with a cache folder "cache" there. `weft` is weft-cli. */
WeftOutcome weft_test_shell (const char *command);
void weft_outcome_clear (WeftOutcome *self);
/* The command must exit with `status`, and its whole output and errors match the globs. */
void weft_assert_command (const char *command, int status, const char *out, const char *err);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftOutcome, weft_outcome_clear)

/* A write past this size of file fails, as on a full disk. */
void weft_test_limit_files (guint64 size);

/* Such a write kills the process instead. */
void weft_test_die_writing (guint64 size);
