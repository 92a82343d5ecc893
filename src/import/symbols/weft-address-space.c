/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-address-space.h"

#define MAX_MAPS_OF_PROCESS (1 << 16)
#define MAX_MAPS (1 << 24)

struct _WeftProcesses
{
  GHashTable *spaces; /* by pid */
  WeftAddressSpace empty;
  guint64 last_version;
  gsize n_maps;
};

#define MAP_AT(space, i) (&g_array_index ((space)->maps, WeftMap, i))

WeftProcesses *
weft_processes_new (void)
{
  WeftProcesses *self = g_new0 (WeftProcesses, 1);

  self->spaces = g_hash_table_new (NULL, NULL);
  self->empty.maps = g_array_new (FALSE, FALSE, sizeof (WeftMap));
  return self;
}

static void
release (WeftProcesses *self, WeftAddressSpace *space)
{
  if (space == NULL || --space->n_users > 0)
    return;
  self->n_maps -= space->maps->len;
  g_array_unref (space->maps);
  g_free (space);
}

void
weft_processes_free (WeftProcesses *self)
{
  GHashTableIter iter;
  gpointer space;

  g_hash_table_iter_init (&iter, self->spaces);
  while (g_hash_table_iter_next (&iter, NULL, &space))
    release (self, space);
  g_hash_table_unref (self->spaces);
  g_array_unref (self->empty.maps);
  g_free (self);
}

/* `space` may be NULL. */
static void
assign (WeftProcesses *self, gint32 pid, WeftAddressSpace *space)
{
  if (space != NULL)
    space->n_users++;
  release (self, g_hash_table_lookup (self->spaces, GINT_TO_POINTER (pid)));
  g_hash_table_insert (self->spaces, GINT_TO_POINTER (pid), space);
}

static WeftAddressSpace *
get_for_change (WeftProcesses *self, gint32 pid)
{
  WeftAddressSpace *space = (WeftAddressSpace *) weft_processes_get (self, pid);

  if (space->n_users != 1)
    {
      GArray *maps = g_array_copy (self->n_maps < MAX_MAPS ? space->maps : self->empty.maps);

      space = g_new0 (WeftAddressSpace, 1);
      space->maps = maps;
      self->n_maps += maps->len;
      assign (self, pid, space);
    }
  space->version = ++self->last_version;
  return space;
}

/* The index of the first map that ends after `address`. */
static guint
search (const WeftAddressSpace *self, guint64 address)
{
  guint low = 0, high = self->maps->len;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (MAP_AT (self, middle)->end <= address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

gboolean
weft_processes_map (WeftProcesses *self, gint32 pid, WeftMap map)
{
  WeftAddressSpace *space = get_for_change (self, pid);
  gboolean has_room = space->maps->len < MAX_MAPS_OF_PROCESS && self->n_maps < MAX_MAPS;
  guint first = search (space, map.start), next = first, n = 0;
  WeftMap pieces[3];

  while (next < space->maps->len && MAP_AT (space, next)->start < map.end)
    next++;

  if (first < next && MAP_AT (space, first)->start < map.start)
    {
      pieces[n] = *MAP_AT (space, first);
      pieces[n++].end = map.start;
    }
  if (has_room)
    pieces[n++] = map;
  if (has_room && first < next && MAP_AT (space, next - 1)->end > map.end)
    {
      pieces[n] = *MAP_AT (space, next - 1);
      pieces[n].offset += map.end - pieces[n].start;
      pieces[n++].start = map.end;
    }

  if (first < next)
    g_array_remove_range (space->maps, first, next - first);
  g_array_insert_vals (space->maps, first, pieces, n);
  self->n_maps = self->n_maps + n - (next - first);
  return has_room;
}

void
weft_processes_fork (WeftProcesses *self, gint32 parent_pid, gint32 child_pid)
{
  assign (self, child_pid, g_hash_table_lookup (self->spaces, GINT_TO_POINTER (parent_pid)));
}

void
weft_processes_exec (WeftProcesses *self, gint32 pid)
{
  assign (self, pid, NULL);
}

const WeftAddressSpace *
weft_processes_get (WeftProcesses *self, gint32 pid)
{
  const WeftAddressSpace *space = g_hash_table_lookup (self->spaces, GINT_TO_POINTER (pid));

  return space != NULL ? space : &self->empty;
}

const WeftMap *
weft_address_space_find (const WeftAddressSpace *self, guint64 address)
{
  guint i = search (self, address);

  return i < self->maps->len && MAP_AT (self, i)->start <= address ? MAP_AT (self, i) : NULL;
}
