/* SPDX-License-Identifier: MIT */

#include "import/common/weft-chrome-phases.h"

const char *const weft_phase_names[WEFT_N_PHASES] = {
  [WEFT_PHASE_BEGIN] = "begin",         [WEFT_PHASE_END] = "end",
  [WEFT_PHASE_OPEN] = "async_begin",    [WEFT_PHASE_CLOSE] = "async_end",
  [WEFT_PHASE_COMPLETE] = "complete",   [WEFT_PHASE_INSTANT] = "instant",
  [WEFT_PHASE_COUNTER] = "counter",     [WEFT_PHASE_FLOW_START] = "flow_start",
  [WEFT_PHASE_FLOW_STEP] = "flow_step", [WEFT_PHASE_FLOW_END] = "flow_end",
};

static const struct
{
  gboolean is_known;
  WeftPhase phase;
  WeftLaneKind kind;
  WeftOwnerType owner_type;
  enum
  {
    PAIRS_NEVER,
    PAIRS_BY_ID,
    PAIRS_BY_NAME_TOO,
  } pairs;
} letters[G_MAXUINT8 + 1] = {
  ['B'] = { TRUE, WEFT_PHASE_BEGIN },
  ['E'] = { TRUE, WEFT_PHASE_END },
  ['X'] = { TRUE, WEFT_PHASE_COMPLETE },
  ['i'] = { TRUE, WEFT_PHASE_INSTANT, WEFT_LANE_INSTANT },
  ['I'] = { TRUE, WEFT_PHASE_INSTANT, WEFT_LANE_INSTANT },
  ['R'] = { TRUE, WEFT_PHASE_INSTANT, WEFT_LANE_INSTANT },
  ['C'] = { TRUE, WEFT_PHASE_COUNTER, WEFT_LANE_COUNTER, WEFT_OWNER_PROCESS },
  ['b'] = { TRUE, WEFT_PHASE_OPEN, WEFT_LANE_ASYNC, WEFT_OWNER_PROCESS, PAIRS_BY_ID },
  ['e'] = { TRUE, WEFT_PHASE_CLOSE, WEFT_LANE_ASYNC, WEFT_OWNER_PROCESS, PAIRS_BY_ID },
  ['n'] = { TRUE, WEFT_PHASE_INSTANT, WEFT_LANE_INSTANT, WEFT_OWNER_PROCESS },
  ['S'] = { TRUE, WEFT_PHASE_OPEN, WEFT_LANE_ASYNC, WEFT_OWNER_PROCESS, PAIRS_BY_NAME_TOO },
  ['F'] = { TRUE, WEFT_PHASE_CLOSE, WEFT_LANE_ASYNC, WEFT_OWNER_PROCESS, PAIRS_BY_NAME_TOO },
  ['T'] = { TRUE, WEFT_PHASE_INSTANT, WEFT_LANE_INSTANT, WEFT_OWNER_PROCESS },
  ['p'] = { TRUE, WEFT_PHASE_INSTANT, WEFT_LANE_INSTANT, WEFT_OWNER_PROCESS },
  ['s'] = { TRUE, WEFT_PHASE_FLOW_START, .pairs = PAIRS_BY_NAME_TOO },
  ['t'] = { TRUE, WEFT_PHASE_FLOW_STEP, .pairs = PAIRS_BY_NAME_TOO },
  ['f'] = { TRUE, WEFT_PHASE_FLOW_END, .pairs = PAIRS_BY_NAME_TOO },
};

gboolean
weft_chrome_phase_apply (WeftProgramRecord *record, char letter, guint64 id, gboolean is_local)
{
  guchar index = (guchar) letter;

  record->phase = letters[index].phase;
  record->lane_kind = letters[index].kind;
  record->owner_type = letters[index].owner_type;
  record->binding = letter == 'f' ? WEFT_BIND_NEXT : WEFT_BIND_ENCLOSING;
  if (letters[index].pairs != PAIRS_NEVER)
    record->id =
        weft_id_add (weft_id_add (GPOINTER_TO_SIZE (record->category),
                                  is_local ? GPOINTER_TO_SIZE (record->writer->process) : 0),
                     id);
  if (letters[index].pairs == PAIRS_BY_NAME_TOO)
    record->id = weft_id_add_text (record->id, record->name);
  return letters[index].is_known;
}

gboolean
weft_chrome_phase_is_known (char letter)
{
  return letters[(guchar) letter].is_known;
}
