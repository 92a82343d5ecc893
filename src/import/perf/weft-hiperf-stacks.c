/* SPDX-License-Identifier: MIT */

#include "import/perf/weft-hiperf-stacks.h"

#include "base/weft-number.h"

#include <stdlib.h>

/* A node has an address, its caller's index and a flag. A stack's id has an index and a depth. */
#define ADDRESS_BITS 40
#define INDEX_BITS 23
#define ADDRESS_MASK ((G_GUINT64_CONSTANT (1) << ADDRESS_BITS) - 1)
#define INDEX_MASK ((1U << INDEX_BITS) - 1)

typedef struct
{
  guint64 key; /* the pid and the index */
  guint64 bits;
} Node;

struct _WeftHiperfStacks
{
  GArray *nodes; /* by key */
};

static int
compare_nodes (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const Node *) a)->key, ((const Node *) b)->key);
}

WeftHiperfStacks *
weft_hiperf_stacks_parse (WeftBytes feature)
{
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (Node));

  for (guint64 n_trees = weft_bytes_take_number (&feature, 4); n_trees > 0 && !feature.overrun;
       n_trees--)
    {
      guint64 pid = weft_bytes_take_number (&feature, 4);

      weft_bytes_take (&feature, 4);
      for (guint64 n = weft_bytes_take_number (&feature, 4); n > 0 && !feature.overrun; n--)
        {
          Node node = { pid << 32 | weft_bytes_take_number (&feature, 4) };

          node.bits = weft_bytes_take_number (&feature, 8);
          g_array_append_val (nodes, node);
        }
    }
  if (feature.overrun || feature.rest.length > 0 || nodes->len == 0)
    return NULL;

  g_array_sort (nodes, compare_nodes);
  return g_memdup2 (&(WeftHiperfStacks){ g_steal_pointer (&nodes) }, sizeof (WeftHiperfStacks));
}

void
weft_hiperf_stacks_free (WeftHiperfStacks *self)
{
  g_array_unref (self->nodes);
  g_free (self);
}

gsize
weft_hiperf_stacks_expand (const WeftHiperfStacks *self, gint32 pid, guint64 stack_id,
                           guint64 *addresses, gsize room)
{
  guint64 index = stack_id & INDEX_MASK;
  gsize n = 0;

  while (index != 0 && n < MIN (room, stack_id >> INDEX_BITS))
    {
      const Node *node = bsearch (&(Node){ (guint64) (guint32) pid << 32 | index },
                                  self->nodes->data, self->nodes->len, sizeof *node, compare_nodes);

      if (node == NULL)
        break;
      /* The flag stands for all the upper bits, of the kernel's addresses and of markers. */
      addresses[n++] = (node->bits & ADDRESS_MASK) | (node->bits >> 63 ? ~ADDRESS_MASK : 0);
      index = node->bits >> ADDRESS_BITS & INDEX_MASK;
    }
  return n;
}
