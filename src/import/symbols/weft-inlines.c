/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-inlines.h"

#include "base/weft-number.h"
#include "base/weft-text.h"

#include <dwarf.h>

#define MAX_DEPTH 128
#define MAX_ENTRIES_OF_UNIT (1 << 24)
#define MAX_RANGES (1 << 23)

typedef struct
{
  Dwarf_Addr start, end;
  Dwarf_Die die;
} Range;

struct _WeftInlines
{
  GArray *units;         /* of Range, in order */
  GHashTable *functions; /* the same for each unit that was hit, by its entry */
};

static void
add_ranges (GArray *ranges, Dwarf_Die *die)
{
  Range range = { .die = *die };
  Dwarf_Addr base;

  /* The linker puts code that it has dropped at 0 or 1. */
  for (ptrdiff_t at = 0; ranges->len < MAX_RANGES
                         && (at = dwarf_ranges (die, at, &base, &range.start, &range.end)) > 0;)
    if (range.start > 1 && range.start < range.end)
      g_array_append_val (ranges, range);
}

static int
compare_ranges (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const Range *) a)->start, ((const Range *) b)->start);
}

static int
compare_with_address (gconstpointer key, gconstpointer item)
{
  Dwarf_Addr address = *(const Dwarf_Addr *) key;
  const Range *range = item;

  return address < range->start ? -1 : address >= range->end;
}

static Range *
find_range (GArray *ranges, Dwarf_Addr address)
{
  if (ranges->len == 0)
    return NULL;
  return bsearch (&address, ranges->data, ranges->len, sizeof (Range), compare_with_address);
}

WeftInlines *
weft_inlines_new (Dwarf *dwarf)
{
  WeftInlines *self = g_new (WeftInlines, 1);
  Dwarf_Die die;
  guint8 type;

  self->units = g_array_new (FALSE, FALSE, sizeof (Range));
  self->functions = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  /* Split units are left out: libdw would open whichever file they name. */
  for (Dwarf_CU *unit = NULL; dwarf_get_units (dwarf, unit, &unit, NULL, &type, &die, NULL) == 0;)
    if (type == DW_UT_compile)
      add_ranges (self->units, &die);
  g_array_sort (self->units, compare_ranges);
  return self;
}

void
weft_inlines_free (WeftInlines *self)
{
  g_array_unref (self->units);
  g_hash_table_unref (self->functions);
  g_free (self);
}

static void
add_functions (GArray *ranges, Dwarf_Die *parent, guint depth, guint *n_entries)
{
  Dwarf_Die die;

  if (depth == MAX_DEPTH || dwarf_child (parent, &die) != 0)
    return;
  do
    {
      int tag = dwarf_tag (&die);

      if (tag == DW_TAG_subprogram)
        add_ranges (ranges, &die);
      if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_enumeration_type)
        add_functions (ranges, &die, depth + 1, n_entries);
    }
  while (++*n_entries < MAX_ENTRIES_OF_UNIT && dwarf_siblingof (&die, &die) == 0);
}

static GArray *
get_functions (WeftInlines *self, Dwarf_Die *unit)
{
  GArray *ranges = g_hash_table_lookup (self->functions, unit->addr);
  guint n_entries = 0;

  if (ranges == NULL)
    {
      ranges = g_array_new (FALSE, FALSE, sizeof (Range));
      add_functions (ranges, unit, 0, &n_entries);
      g_array_sort (ranges, compare_ranges);
      g_hash_table_insert (self->functions, unit->addr, ranges);
    }
  return ranges;
}

/* Only the linkage name has the class and the namespace. */
static const char *
get_name (Dwarf_Die *die)
{
  static const guint kinds[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };
  Dwarf_Attribute attribute;
  const char *name = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (kinds) && name == NULL; i++)
    name = dwarf_formstring (dwarf_attr_integrate (die, kinds[i], &attribute));
  return name;
}

/* Moves `scope` to its child that holds the address. */
static gboolean
enter_scope (Dwarf_Die *scope, Dwarf_Addr address)
{
  if (dwarf_child (scope, scope) != 0)
    return FALSE;
  do
    {
      int tag = dwarf_tag (scope);

      if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block)
          && dwarf_haspc (scope, address) > 0)
        return TRUE;
    }
  while (dwarf_siblingof (scope, scope) == 0);
  return FALSE;
}

void
weft_inlines_find (WeftInlines *self, guint64 address, GArray *names)
{
  Range *unit = find_range (self->units, address);
  Range *function = unit != NULL ? find_range (get_functions (self, &unit->die), address) : NULL;
  guint first = names->len;
  Dwarf_Die scope;

  if (function == NULL)
    return;
  scope = function->die;
  for (guint depth = 0; depth < MAX_DEPTH && enter_scope (&scope, address); depth++)
    {
      const char *name = dwarf_tag (&scope) == DW_TAG_inlined_subroutine ? get_name (&scope) : NULL;

      if (name != NULL && *name != '\0')
        g_array_insert_vals (names, first, (WeftText[]){ weft_text_of (name) }, 1);
    }
}
