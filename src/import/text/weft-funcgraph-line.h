/* SPDX-License-Identifier: MIT */

/* The lines that the kernel prints for function_graph, whose columns are options:
 *
 *   660.577958 |   3)   player-329   |  d..2. |   1.671 us    |    scheduler_tick();
 *
 * Returned texts point into the line. Any thread may call these. */

#pragma once

#include "import/text/weft-event-line.h"

/* The tid of a line that has no column for the task: see weft-funcgraph-writers.h. */
#define WEFT_FUNCGRAPH_NO_TASK (-2)

/* "3)  <idle>-0  =>  player-329": from here on, another task writes that CPU's lines. */
typedef struct
{
  guint cpu;
  gint32 from;
  gint32 to;
  WeftText from_comm;
  WeftText to_comm;
} WeftFuncgraphHandover;

/* FALSE unless the line has a time, and is a call or a comment that holds another event. */
gboolean weft_funcgraph_line_parse (WeftText text, WeftEventLine *line);
/* Whether it is such a line but for the time. */
gboolean weft_funcgraph_line_lacks_time (WeftText text);
/* A rule, an arrow around an interrupt, or a count of overruns. */
gboolean weft_funcgraph_line_is_ornament (WeftText text);
gboolean weft_funcgraph_handover_parse (WeftText text, WeftFuncgraphHandover *handover);
