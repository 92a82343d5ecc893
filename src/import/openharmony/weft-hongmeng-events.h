/* SPDX-License-Identifier: MIT */

/* HongMeng describes its events as Linux does, but with names and functions of its own. */

#pragma once

#include "base/weft-text.h"

/* The text of one event's format in Linux's terms. The caller frees it. */
char *weft_hongmeng_dup_linux_format (WeftText format);
