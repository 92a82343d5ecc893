/* SPDX-License-Identifier: MIT */

/* Precompiled, since reading these takes longer than compiling any file. */

#include <adwaita.h>
#include <glib/gi18n.h>
#include <json-glib/json-glib.h>
#include <stdatomic.h>
