/* SPDX-License-Identifier: MIT */

/* Precompiled, since reading these takes longer than compiling most files. */

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
