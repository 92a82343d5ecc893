/* SPDX-License-Identifier: MIT */

/* The ftrace text inside a systrace page. Any thread may open one. The caller unrefs the new store,
 * which holds a reference to the page. */

#pragma once

#include "import/input/weft-byte-source.h"

/* What a page's process dump is turned into, each followed by "TID PID NAME". */
#define WEFT_PROCESS_NOTE "# process: "
#define WEFT_THREAD_NOTE "# thread: "
/* What stands for a block of JSON that has events. */
#define WEFT_JSON_NOTE "# weft: JSON events were here"
/* In the header of an export. */
#define WEFT_PARTIAL_NOTE "# weft: the source was read only in part"

gboolean weft_systrace_page_recognize (WeftText head);
/* Every other line becomes empty, so a line keeps its number. */
WeftByteSource *weft_systrace_page_open (WeftByteSource *page, GError **error);
