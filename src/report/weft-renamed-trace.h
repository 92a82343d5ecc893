/* SPDX-License-Identifier: MIT */

/* A loaded trace under other names. It has the same threads, lanes and events, with the same ids,
 * but every string and every event's text and fields have the aliases in them. So whatever is
 * drawn, said or exported of it cannot have the names, however that is done.
 *
 * Any thread. No lane can be derived in it. The caller unrefs the result, which holds references to
 * both arguments. */

#pragma once

#include "report/weft-aliases.h"

/* `original` itself, if no name is replaced. */
WeftTrace *weft_trace_new_renamed (WeftTrace *original, WeftAliases *aliases);
