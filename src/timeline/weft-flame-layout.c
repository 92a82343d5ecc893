/* SPDX-License-Identifier: MIT */

#include "timeline/weft-flame-layout.h"

#include <math.h>

#define NARROWEST 0.5
#define MOST_ROWS 512
#define SHOWN_CALLERS 2

static int
compare_boxes (gconstpointer first, gconstpointer second)
{
  const WeftFlameBox *a = first, *b = second;

  return a->width != b->width ? WEFT_COMPARE (b->width, a->width) : WEFT_COMPARE (a->node, b->node);
}

static void
add_children (GArray *boxes, const WeftCallTree *tree, WeftFlameBox parent, double scale)
{
  guint first = boxes->len;

  for (guint32 i = weft_call_tree_get_node (tree, parent.node)->first_child; i != 0;
       i = weft_call_tree_get_node (tree, i)->next_sibling)
    {
      WeftFlameBox box = { i, parent.row + 1,
                           .width = weft_call_tree_get_node (tree, i)->weight.total * scale };

      if (box.width >= NARROWEST)
        g_array_append_val (boxes, box);
    }
  qsort (&g_array_index (boxes, WeftFlameBox, first), boxes->len - first, sizeof (WeftFlameBox),
         compare_boxes);
  for (guint i = first; i < boxes->len; i++)
    {
      g_array_index (boxes, WeftFlameBox, i).x = parent.x;
      parent.x += g_array_index (boxes, WeftFlameBox, i).width;
    }
}

GArray *
weft_flame_lay_out (const WeftFlame *flame, guint32 zoomed, double width)
{
  GArray *boxes = g_array_new (FALSE, FALSE, sizeof (WeftFlameBox));
  double total = weft_call_tree_get_node (flame->tree, zoomed)->weight.total;

  for (guint32 node = zoomed;; node = weft_call_tree_get_node (flame->tree, node)->parent)
    {
      g_array_prepend_vals (boxes, &(WeftFlameBox){ node, .width = width }, 1);
      if (node == WEFT_ROOT_NODE || boxes->len > SHOWN_CALLERS)
        break;
    }
  for (guint i = 0; i < boxes->len; i++)
    g_array_index (boxes, WeftFlameBox, i).row = i;

  for (guint i = boxes->len - 1;
       total > 0 && i < boxes->len && g_array_index (boxes, WeftFlameBox, i).row + 1 < MOST_ROWS;
       i++)
    add_children (boxes, flame->tree, g_array_index (boxes, WeftFlameBox, i), width / total);
  return boxes;
}

WeftColor
weft_flame_get_color (const WeftFlame *flame, guint32 index, const WeftTheme *theme)
{
  /* All are light enough for dark text, in either style. */
  static const WeftColor pairs[][2] = {
    [WEFT_FUNCTION_KERNEL] = { 0x99c1f1, 0xb5b8ee },
    [WEFT_FUNCTION_USER] = { 0xffbe6f, 0xf6e27a },
    [WEFT_FUNCTION_JAVA] = { 0x8ff0a4, 0xb9e68a },
    [WEFT_FUNCTION_THREAD] = { 0xdeddda, 0xdeddda },
    [WEFT_FUNCTION_WAKER] = { 0xdcb0e0, 0xdcb0e0 },
    [WEFT_FUNCTION_WAIT] = { 0xf8a98c, 0xf8a98c },
    [WEFT_FUNCTION_NOTE] = { 0xc0bfbc, 0xc0bfbc },
  };
  const WeftCallNode *node = weft_call_tree_get_node (flame->tree, index);
  const WeftFunction *function = weft_call_tree_get_function (flame->tree, node->function);
  double change = node->weight.total - node->baseline.total;
  WeftColor color = weft_color_mix (pairs[function->kind][0], pairs[function->kind][1],
                                    g_str_hash (function->name) * 2654435761U >> 24);

  if (weft_call_tree_has_baseline (flame->tree))
    color = weft_color_mix (
        0xe6e5e3, change > 0 ? 0xff7b63 : 0x78aeed,
        (guint) (256 * fabs (change) / MAX (MAX (node->weight.total, node->baseline.total), 1)));
  return weft_color_mix (color, theme->background, 24);
}
