/* SPDX-License-Identifier: MIT */

#include "model/weft-domain.h"

WeftRegistry weft_registry;

guint
weft_list_length (gconstpointer list)
{
  const gconstpointer *items = list;
  guint length = 0;

  while (items != NULL && items[length] != NULL)
    length++;
  return length;
}

guint
weft_list_find (gconstpointer list, gconstpointer item)
{
  const gconstpointer *items = list;
  guint index = 0;

  for (; items[index] != item; index++)
    g_assert (items[index] != NULL);
  return index;
}

/* Joins the list that each domain has at this offset. */
static gconstpointer
join (glong offset)
{
  GArray *all = g_array_new (TRUE, FALSE, sizeof (gconstpointer));

  WEFT_FOREACH (domain, weft_domains)
    {
      gconstpointer list = G_STRUCT_MEMBER (gconstpointer, domain, offset);

      g_array_append_vals (all, list, weft_list_length (list));
    }
  return g_array_free (all, FALSE);
}

#define JOIN(member) .member = join (G_STRUCT_OFFSET (WeftDomain, member))

__attribute__ ((constructor)) static void
fill_registry (void)
{
  weft_registry = (WeftRegistry){ JOIN (decoders),     JOIN (lane_kinds), JOIN (problem_kinds),
                                  JOIN (marker_kinds), JOIN (tables),     JOIN (export_formats) };
}
