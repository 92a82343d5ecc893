/* SPDX-License-Identifier: MIT */

/* The kernel's own threads, known by their names. Each takes NULL for a thread with no name. Any
 * thread may call these. */

#pragma once

#include <glib.h>

/* Followed by the number of its CPU. */
#define WEFT_HARMONY_IDLE "tppmgr-idle-"
#define WEFT_NUTTX_IDLE "Idle_Task"

/* ksoftirqd, and on PREEMPT_RT ktimers and the interrupt threads. */
gboolean weft_comm_serves_softirqs (const char *comm);
/* A driver's thread on the Harmony kernel, which only interrupts wake. */
gboolean weft_comm_is_harmony_irq_thread (const char *comm);
/* A thread of the stop class, which preempts every other. */
gboolean weft_comm_is_stopper (const char *comm);
/* A thread that sleeps until the kernel has work for it, so that its sleep delays nobody. */
gboolean weft_comm_waits_for_work (const char *comm);
/* Any of those, or another of the kernel's daemons. Its waits are harm only through others'. */
gboolean weft_comm_is_housekeeper (const char *comm);
/* One of those, or an idle thread. */
gboolean weft_comm_is_kernels (const char *comm);
/* A program that records traces. */
gboolean weft_comm_is_recorder (const char *comm);
