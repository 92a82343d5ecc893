/* SPDX-License-Identifier: MIT */

/* Lines of a made-up trace from a phone. Times are microseconds after 1 s, in six digits. A slice
 * is two lines, so nested ones are out of order, and the loader sorts them. */

#pragma once

#define THREAD(comm, tid, pid) comm "-" #tid " (" #pid ") "
#define ON_CPU(cpu, thread, time, event) thread "[00" #cpu "] .... 1." time ": " event "\n"
#define ON(thread, time, event) ON_CPU (0, thread, time, event)
#define WRITE(thread, time, text) ON (thread, time, "tracing_mark_write: " text)
#define SLICE(thread, pid, start, end, name)                                                       \
  WRITE (thread, start, "B|" #pid "|" name) WRITE (thread, end, "E|" #pid)

#define APP THREAD ("org.loom.app", 500, 500)
#define RENDER_THREAD THREAD ("RenderThread", 501, 500)
#define SYSTEM THREAD ("system_server", 300, 300)

#define IN_APP(start, end, name) SLICE (APP, 500, start, end, name)
#define IN_RENDER_THREAD(start, end, name) SLICE (RENDER_THREAD, 500, start, end, name)
#define IN_SYSTEM(start, end, name) SLICE (SYSTEM, 300, start, end, name)
