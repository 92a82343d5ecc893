/* SPDX-License-Identifier: MIT */

/* The time that a thread spends freeing or compacting memory before it can allocate. */

#include "import/decode/weft-lanes.h"
#include "model/weft-slice-table.h"

#include <glib/gi18n.h>

typedef struct
{
  GHashTable *open; /* by thread: 1 + the index of its wait */
  GArray *waits;    /* of WeftWait; one that has not ended is empty */
} Decoder;

static const WeftWaitKind reclaim_wait = { "memory", NULL, N_ ("%s was in %s") };
static const WeftLaneKindInfo reclaim_slices = { "memory", WEFT_SLICES_ARE_DERIVED,
                                                 .wait = &reclaim_wait };

static void
init (gpointer state)
{
  *(Decoder *) state =
      (Decoder){ g_hash_table_new (NULL, NULL), g_array_new (FALSE, FALSE, sizeof (WeftWait)) };
}

static void
clear (gpointer state)
{
  g_hash_table_unref (((Decoder *) state)->open);
  g_array_unref (((Decoder *) state)->waits);
}

static void
read_event (gpointer state, WeftScope *scope, const char *name, const WeftFieldList *fields)
{
  Decoder *self = state;
  guint open = GPOINTER_TO_UINT (g_hash_table_lookup (self->open, scope->writer));
  const char *what = strstr (name, "compaction") != NULL ? "compaction"
                     : strstr (name, "memcg") != NULL    ? "cgroup reclaim"
                                                         : "direct reclaim";

  if (scope->writer == NULL)
    return;
  if (g_str_has_suffix (name, "_begin"))
    {
      g_array_append_vals (self->waits,
                           &(WeftWait){ { scope->record->time, scope->record->time },
                                        .thread = scope->writer->id,
                                        WEFT_NO_THREAD,
                                        weft_trace_intern (scope->trace, weft_text_of (what)),
                                        weft_lane_kind_of (&reclaim_slices) },
                           1);
      g_hash_table_insert (self->open, scope->writer, GUINT_TO_POINTER (self->waits->len));
    }
  else if (g_hash_table_remove (self->open, scope->writer))
    g_array_index (self->waits, WeftWait, open - 1).range.end = scope->record->time;
}

static void
finish (gpointer state, WeftScope *scope)
{
  const GArray *waits = ((Decoder *) state)->waits;

  for (guint i = 0; i < waits->len && weft_scope_make_room (scope); i++)
    {
      const WeftWait *wait = &g_array_index (waits, WeftWait, i);

      if (weft_range_length (wait->range) == 0)
        continue;
      weft_scope_add_wait (scope, *wait);
      weft_lane_set_add (
          weft_lane_set_get (scope, wait->kind, WEFT_OWNER_THREAD, wait->thread,
                             weft_trace_intern (scope->trace, weft_text_of ("memory"))),
          scope, wait->range, (WeftSliceLabel){ wait->name });
    }
}

static const WeftDecoder decoder = {
  .state_size = sizeof (Decoder),
  .init = init,
  .clear = clear,
  .events = WEFT_LIST (char, "mm_vmscan_direct_reclaim_begin", "mm_vmscan_direct_reclaim_end",
                       "mm_vmscan_memcg_reclaim_begin", "mm_vmscan_memcg_reclaim_end",
                       "mm_compaction_begin", "mm_compaction_end"),
  .read_event = read_event,
  .finish = finish,
};

const WeftDomain weft_memory_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &decoder),
  .lane_kinds = WEFT_LIST (WeftLaneKindInfo, &reclaim_slices),
};
