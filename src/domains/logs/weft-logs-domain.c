/* SPDX-License-Identifier: MIT */

/* The lines of logcat, hilog and printk, as a table and as instants on a row for each level. */

#include "analysis/weft-facts.h"
#include "import/decode/weft-lanes.h"
#include "model/weft-slice-table.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

typedef enum
{
  VERBOSE,
  DEBUG,
  INFO,
  WARNING,
  ERROR,
  FATAL,
  NO_LEVEL,
} Level;

/* Android numbers its levels from here, and so does hilog. */
#define PRIORITY_OF_VERBOSE 2

typedef struct
{
  WeftSliceRow row;
  gint64 pid, tid; /* of a writer that may have no thread in the trace */
  Level level;
  WeftString tag;
  WeftString message;
} Line;

extern const WeftDomain weft_logs_domain;

static const char *const level_names[] = { "verbose", "debug", "info", "warning",
                                           "error",   "fatal", NULL };
static const WeftLaneKindInfo log_slices = {
  "log", WEFT_SLICES_ARE_DERIVED | WEFT_SLICES_ARE_INSTANTS | WEFT_ROWS_START_FOLDED, N_ ("Logs")
};

static WeftText
get_text (const WeftFieldList *fields, const char *name, WeftLabel *buffer)
{
  const WeftField *field = weft_field_list_find (fields, "", name);

  return field != NULL ? weft_field_get_text (field, buffer) : (WeftText){ 0 };
}

/* Older kernels leave the level in the text, as in "<4>". */
static void
read_printk (Line *line, WeftScope *scope)
{
  static const Level levels[] = { FATAL, FATAL, FATAL, ERROR, WARNING, INFO, INFO, DEBUG };
  WeftEvent event = weft_trace_get_event (scope->trace, scope->event);
  g_autofree char *printed = weft_trace_dup_event_text (scope->trace, &event, NULL);
  WeftText text = weft_text_of (printed != NULL ? printed : "");

  weft_text_take (&text, "msg=");
  if (text.length > 2 && text.data[0] == '<' && text.data[1] >= '0' && text.data[1] <= '7'
      && text.data[2] == '>')
    {
      line->level = levels[text.data[1] - '0'];
      weft_text_split (&text, '>');
    }
  line->tid = weft_trace_get_tid (scope->trace, line->row.thread);
  line->pid = weft_trace_get_thread_pid (scope->trace, line->row.thread);
  line->tag = weft_trace_intern (scope->trace, weft_text_of ("kernel"));
  line->message = weft_trace_intern (scope->trace, weft_text_trim (text));
}

static void
read_log (Line *line, WeftScope *scope, const WeftFieldList *fields)
{
  gint64 priority = weft_field_list_get_number (fields, "", "prio");
  WeftLiveThread *thread;
  WeftLabel buffer;

  line->pid = weft_field_list_get_number (fields, "", "pid");
  line->tid = weft_field_list_get_number (fields, "", "tid");
  thread = weft_thread_table_find (&scope->threads, line->tid);
  line->row.thread = thread != NULL ? thread->id : WEFT_NO_THREAD;
  if (priority >= PRIORITY_OF_VERBOSE && priority <= PRIORITY_OF_VERBOSE + FATAL)
    line->level = (Level) (priority - PRIORITY_OF_VERBOSE);
  line->tag = weft_trace_intern (scope->trace, get_text (fields, "tag", &buffer));
  line->message = weft_trace_intern (scope->trace, get_text (fields, "message", &buffer));
}

static void
read_event (gpointer state, WeftScope *scope, const char *name, const WeftFieldList *fields)
{
  Line line = { { { scope->record->time, scope->record->time },
                  scope->writer != NULL ? scope->writer->id : WEFT_NO_THREAD },
                .level = NO_LEVEL };
  const char *row_name;

  if (g_str_equal (name, "console"))
    read_printk (&line, scope);
  else
    read_log (&line, scope, fields);

  row_name = line.level != NO_LEVEL ? level_names[line.level] : name;
  line.row.process = weft_trace_get_thread_process (scope->trace, line.row.thread);
  line.row.slice = weft_lane_set_add (
      weft_lane_set_get (scope, weft_lane_kind_of (&log_slices), WEFT_OWNER_DEVICE, 0,
                         weft_trace_intern (scope->trace, weft_text_of (row_name))),
      scope, line.row.range, (WeftSliceLabel){ line.tag });
  weft_slice_table_append (scope->trace, &weft_logs_domain, &line, sizeof line);
}

static const WeftDecoder decoder = {
  .events = WEFT_LIST (char, "android_log", "hilog", "console"),
  .read_event = read_event,
};

static const WeftTableColumn columns[] = {
  { "time_ns", N_ ("Time"), WEFT_CELL_TIME }, { "pid", NULL, WEFT_CELL_ID },
  { "tid", N_ ("TID"), WEFT_CELL_ID },        { "level", N_ ("Level"), WEFT_CELL_TEXT },
  { "tag", N_ ("Tag"), WEFT_CELL_TEXT },      { "message", N_ ("Message"), WEFT_CELL_TEXT },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const Line *line = weft_cursor_next_slice_row (cursor, &weft_logs_domain);

  if (line == NULL)
    return FALSE;

  (row++)->number = line->row.range.start;
  (row++)->number = line->pid;
  (row++)->number = line->tid;
  (row++)->text = level_names[line->level];
  (row++)->text = weft_trace_get_string (cursor->trace, line->tag);
  row->text = weft_trace_get_string (cursor->trace, line->message);
  return TRUE;
}

static const WeftTable table = {
  "logs", N_ ("The lines of logcat, hilog and printk"), columns, G_N_ELEMENTS (columns), next,
};

static WeftFacts *
facts_of_span (const WeftTrace *trace, const WeftSpan *span)
{
  const Line *line = weft_slice_table_find (trace, &weft_logs_domain, span);
  WeftFacts *facts;

  if (line == NULL)
    return NULL;

  facts = weft_facts_of_lane_span (trace, span);
  if (line->row.thread != WEFT_NO_THREAD)
    weft_facts_take (facts, _ ("Thread"), weft_dup_thread_title (trace, line->row.thread));
  if (line->message != 0)
    weft_facts_take (facts, _ ("Message"),
                     weft_dup_printable (weft_trace_get_string (trace, line->message)));
  return facts;
}

static gboolean
has_lines (const WeftTrace *trace)
{
  return weft_slice_table_count (trace, &weft_logs_domain) > 0;
}

static const WeftPanePage page = {
  &table,
  N_ ("Logs"),
  .level_column = "level",
  .levels = level_names,
  .search_columns = WEFT_LIST (char, "tag", "message"),
};
static const WeftPaneInfo pane = { "logs", N_ ("Logs"), has_lines,
                                   WEFT_LIST (WeftPanePage, &page) };

const WeftDomain weft_logs_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &decoder),
  .data_size = sizeof (WeftSliceTable),
  .lane_kinds = WEFT_LIST (WeftLaneKindInfo, &log_slices),
  .tables = WEFT_LIST (WeftTable, &table),
  .pane = &pane,
  .facts_of_span = facts_of_span,
};
