/* SPDX-License-Identifier: MIT */

/* The maps of each process, as they are at one moment. */

#pragma once

#include <glib.h>

typedef struct _WeftModule WeftModule;

typedef struct
{
  guint64 start, end, offset;
  WeftModule *module;
  gboolean is_absolute; /* its stored symbols have the addresses that they ran at */
} WeftMap;

/* A child shares its parent's until either changes. */
typedef struct
{
  guint64 version; /* no other maps ever have the same one */
  GArray *maps;    /* of WeftMap, in order and apart */
  guint n_users;
} WeftAddressSpace;

typedef struct _WeftProcesses WeftProcesses;

WeftProcesses *weft_processes_new (void);
void weft_processes_free (WeftProcesses *self);

/* Replaces what it overlaps. FALSE if there are too many maps; the process then has none there. */
gboolean weft_processes_map (WeftProcesses *self, gint32 pid, WeftMap map);
void weft_processes_fork (WeftProcesses *self, gint32 parent_pid, gint32 child_pid);
void weft_processes_exec (WeftProcesses *self, gint32 pid);
/* Never NULL. Valid until the next change. */
const WeftAddressSpace *weft_processes_get (WeftProcesses *self, gint32 pid);

const WeftMap *weft_address_space_find (const WeftAddressSpace *self, guint64 address);
