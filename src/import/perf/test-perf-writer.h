/* SPDX-License-Identifier: MIT */

/* Writes small perf.data files of one event, cpu-clock. Times are microseconds after 1 s, and every
 * thread is in process 7. */

#pragma once

#include <glib.h>

typedef enum
{
  TEST_PERF_FILE = 0,
  TEST_PERF_PIPE = 1 << 0,
  TEST_PERF_BIG_ENDIAN = 1 << 1,
  TEST_PERF_COMPRESSED = 1 << 2,
} TestPerfForm;

typedef struct
{
  TestPerfForm form;
  GString *records;
} TestPerf;

TestPerf test_perf_begin (TestPerfForm form);
void test_perf_clear (TestPerf *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TestPerf, test_perf_clear)

void test_perf_name (TestPerf *self, guint tid, const char *name);
/* Maps 4 KiB of the file at `start`. */
void test_perf_map (TestPerf *self, guint time, guint64 start, const char *path);
/* The chain is innermost first, and ends with 0. */
void test_perf_sample (TestPerf *self, guint time, guint cpu, guint tid, const guint64 *chain);
void test_perf_fork (TestPerf *self, guint time, guint parent, guint child);
void test_perf_switch (TestPerf *self, guint time, guint cpu, guint tid, guint16 misc);
void test_perf_lose (TestPerf *self, guint time, guint cpu, guint64 count);

GString *test_perf_finish (const TestPerf *self);
