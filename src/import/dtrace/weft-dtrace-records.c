/* SPDX-License-Identifier: MIT */

#include "import/dtrace/weft-dtrace-records.h"

#include "base/weft-json.h"
#include "model/weft-lane.h"

/* The time between two returns from one of these is a frame. */
static const WeftText frame_calls[] = {
  WEFT_TEXT_INIT ("CGLFlushDrawable"),
  WEFT_TEXT_INIT ("CGLSetCurrentContext"),
  WEFT_TEXT_INIT ("eglSwapBuffers"),
  WEFT_TEXT_INIT ("glutSwapBuffers"),
  WEFT_TEXT_INIT ("glEnd_Exec"),
  WEFT_TEXT_INIT ("IGAccelGLContext::BlitFramebuffer"),
  WEFT_TEXT_INIT ("-[MTLIOAccelCommandBuffer commit]"),
  WEFT_TEXT_INIT ("-[MTLIGAccelCommandBuffer presentDrawable:]"),
};

static gboolean
set_cpu (WeftRecord *record, guint64 cpu)
{
  record->cpu = (guint16) cpu;
  return cpu < WEFT_MAX_CPUS;
}

static gboolean
fill_switch (WeftRecord *record, const WeftDtraceLine *line)
{
  const guint64 *numbers = line->numbers;

  record->kind = WEFT_RECORD_SWITCH;
  record->sched_switch.prev_pid = (gint64) numbers[1];
  record->sched_switch.prev_prio = (gint64) numbers[2];
  record->sched_switch.prev_comm = line->texts[3];
  record->sched_switch.next_pid = (gint64) numbers[4];
  record->sched_switch.next_prio = (gint64) numbers[5];
  record->sched_switch.next_comm = line->texts[6];
  return set_cpu (record, numbers[0]) && MAX (numbers[1], numbers[4]) <= G_MAXINT32;
}

static gboolean
fill_wakeup (WeftRecord *record, const WeftDtraceLine *line)
{
  record->kind = WEFT_RECORD_SIGNAL;
  record->comm = line->texts[2];
  record->task.comm = line->texts[4];
  record->task.process = (gint64) line->numbers[5];
  record->task.pid = (gint64) line->numbers[6];
  record->task.cpu = WEFT_UNKNOWN;
  record->task.primitive = weft_dtrace_get_primitive (line->numbers[7]);
  record->task.address = line->numbers[8];
  return set_cpu (record, line->numbers[3])
         && MAX (line->numbers[5], line->numbers[6]) <= G_MAXINT32;
}

static WeftText
keep_object (WeftStagedPart *part)
{
  g_string_append_c (part->buffer, '}');
  return (WeftText){ g_string_chunk_insert_len (part->texts, part->buffer->str,
                                                (gssize) part->buffer->len),
                     part->buffer->len };
}

/* Values stay as they were printed, so "007" is not 7. */
static WeftText
number_values (WeftStagedPart *part, WeftText values)
{
  if (values.data == NULL)
    return values;

  g_string_truncate (part->buffer, 0);
  for (gint64 i = 0; i == 0 || values.length > 0; i++)
    {
      weft_json_append_key (part->buffer,
                            i < 10 ? (WeftText){ &G_CSET_DIGITS[i], 1 }
                                   : weft_text_of (weft_number_format (weft_number_of (i)).text));
      weft_json_append_string (part->buffer, weft_text_split (&values, '\t'));
    }
  return keep_object (part);
}

static WeftText
name_value (WeftStagedPart *part, WeftText key, WeftText value)
{
  weft_json_append_key (g_string_truncate (part->buffer, 0), key);
  weft_json_append_string (part->buffer, value);
  return keep_object (part);
}

static void
fill_call (WeftDtraceTranslator *self, WeftProgramRecord *call, const WeftDtraceLine *line)
{
  WeftDtraceRole role = line->layout->role;

  call->category = weft_string_set_add (self->strings, &self->cache, line->texts[2]);
  call->name = line->texts[3];
  call->phase = role == WEFT_DTRACE_ENTRY    ? WEFT_PHASE_BEGIN
                : role == WEFT_DTRACE_RETURN ? WEFT_PHASE_RETURN
                                             : WEFT_PHASE_INSTANT;
  call->lane_kind = role == WEFT_DTRACE_INSTANT ? WEFT_LANE_INSTANT : WEFT_LANE_CALL;
  if (role != WEFT_DTRACE_RETURN)
    call->args = number_values (self->batch->scratch, line->texts[4]);

  for (gsize i = 0; role == WEFT_DTRACE_RETURN && i < G_N_ELEMENTS (frame_calls); i++)
    if (weft_text_equal (line->texts[3], frame_calls[i]))
      weft_batch_add_extra (self->batch, WEFT_PHASE_FRAME)->lane_kind = WEFT_LANE_FRAME;
}

static gboolean
fill_interrupt (WeftDtraceTranslator *self, WeftRecord *record, const WeftDtraceLine *line)
{
  record->comm = line->texts[2];
  record->program = (WeftProgramRecord){
    .name = line->texts[5],
    .category = weft_string_set_add (self->strings, &self->cache, line->texts[4]),
    .id = weft_id_add_text (
        weft_id_add_text (weft_id_add (WEFT_LANE_INTERRUPT, line->numbers[3]), line->texts[4]),
        line->texts[5]),
    .phase = line->layout->role == WEFT_DTRACE_INTERRUPT ? WEFT_PHASE_OPEN : WEFT_PHASE_CLOSE,
    .lane_kind = WEFT_LANE_INTERRUPT,
    .owner_type = WEFT_OWNER_CPU,
    .owner_cpu = (guint16) line->numbers[3]
  };
  return set_cpu (record, line->numbers[3]);
}

static void
fill_file (WeftRecord *record, const WeftDtraceLine *line)
{
  WeftText path = line->texts[3];

  /* It stands for the part of the path that DTrace could not find. */
  weft_text_take (&path, "?\?/");
  record->program = (WeftProgramRecord){
    .name = path,
    .track = "Open files",
    .id = weft_id_add_text (weft_id_add (WEFT_LANE_FILE, line->numbers[0]), path),
    .phase = weft_text_is (line->texts[2], "open") ? WEFT_PHASE_OPEN : WEFT_PHASE_CLOSE,
    .lane_kind = WEFT_LANE_FILE,
    .owner_type = WEFT_OWNER_PROCESS
  };
}

static void
fill_gpu (WeftRecord *record, const WeftDtraceLine *line)
{
  guint64 type = weft_dtrace_line_get_number (line, "type");

  record->kind = WEFT_RECORD_GPU;
  record->gpu = (WeftGpuRecord){ weft_dtrace_line_get_number (line, "context"),
                                 type,
                                 weft_dtrace_line_get_number (line, "ring"),
                                 weft_dtrace_line_get_number (line, "channel"),
                                 weft_dtrace_line_get_number (line, "stamp"),
                                 weft_dtrace_line_get_number (line, "gpu_time"),
                                 type != 0,
                                 line->layout->gpu_role };
}

static gboolean
fill_of_thread (WeftDtraceTranslator *self, WeftRecord *record, const WeftDtraceLine *line)
{
  record->kind = WEFT_RECORD_PROGRAM;
  switch (line->layout->role)
    {
    case WEFT_DTRACE_WAKEUP:
      return fill_wakeup (record, line);
    case WEFT_DTRACE_INTERRUPT:
    case WEFT_DTRACE_INTERRUPT_RETURN:
      return fill_interrupt (self, record, line);
    case WEFT_DTRACE_ARGUMENT:
      record->program = (WeftProgramRecord){ .args = name_value (self->batch->scratch,
                                                                 line->texts[2], line->texts[3]),
                                             .phase = WEFT_PHASE_ARGUMENTS };
      break;
    case WEFT_DTRACE_ARGUMENTS:
      record->program =
          (WeftProgramRecord){ .args = number_values (self->batch->scratch, line->texts[2]),
                               .phase = WEFT_PHASE_ARGUMENTS };
      break;
    case WEFT_DTRACE_FILE:
      fill_file (record, line);
      break;
    case WEFT_DTRACE_STACK:
      record->kind = WEFT_RECORD_STACK;
      break;
    case WEFT_DTRACE_SAMPLE:
      record->kind = WEFT_RECORD_SAMPLE;
      record->comm = line->texts[2];
      record->sample.period = (gint64) line->numbers[4];
      return set_cpu (record, line->numbers[3]);
    case WEFT_DTRACE_FLIP:
      record->program = (WeftProgramRecord){ .phase = WEFT_PHASE_VSYNC };
      break;
    case WEFT_DTRACE_GPU:
      fill_gpu (record, line);
      break;
    default:
      record->program = (WeftProgramRecord){ 0 };
      fill_call (self, &record->program, line);
    }
  return TRUE;
}

gboolean
weft_dtrace_translate (WeftDtraceTranslator *self, const WeftDtraceLine *line)
{
  WeftRecord *record = &self->batch->records[self->batch->n_records - 1];

  if (line->layout->role == WEFT_DTRACE_OFF)
    return fill_switch (record, line);
  if (MAX (line->numbers[0], line->numbers[1]) > G_MAXINT32)
    return FALSE;

  record->pid = (gint32) line->numbers[0];
  record->tid = (gint32) line->numbers[1];
  return fill_of_thread (self, record, line);
}
