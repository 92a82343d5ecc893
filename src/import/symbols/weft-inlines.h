/* SPDX-License-Identifier: MIT */

/* The functions that were inlined at an address, from DWARF. libdw's own lookup walks the whole
 * compilation unit each time, and needs .debug_aranges, which clang leaves out. */

#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

typedef struct _WeftInlines WeftInlines;

/* Borrows `dwarf`. */
WeftInlines *weft_inlines_new (Dwarf *dwarf);
void weft_inlines_free (WeftInlines *self);

/* Appends their names as WeftText, innermost first. They belong to the DWARF. */
void weft_inlines_find (WeftInlines *self, guint64 address, GArray *names);
