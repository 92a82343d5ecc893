/* SPDX-License-Identifier: MIT */

/* Android's frame timeline, its log and its list of CPUs. Each becomes events that have no CPU. */

#include "import/perfetto/weft-perfetto-private.h"

void
weft_perfetto_take_frame_event (WeftPerfettoReader *self, WeftText message, WeftClockReading time)
{
  WeftProtoField event;

  while (weft_staging_has_room (&self->staging) && weft_proto_take (&message, &event))
    if (event.number <= WEFT_PERFETTO_N_FRAME_EVENTS)
      weft_perfetto_take_kernel_packet (self, WEFT_PERFETTO_FRAME_EVENT (event.number), event.bytes,
                                        time);
  weft_perfetto_report_rest (self, message);
}

/* A line of the events buffer has these in place of a message. */
static void
append_log_argument (GString *text, WeftText argument)
{
  WeftProtoField fields[PB_LOG_ARGUMENT_STRING + 1];
  WeftText name, string;
  float real;

  weft_proto_index (argument, fields, G_N_ELEMENTS (fields));
  name = fields[PB_LOG_ARGUMENT_NAME].bytes;
  string = fields[PB_LOG_ARGUMENT_STRING].bytes;
  real = weft_proto_get_float (&fields[PB_LOG_ARGUMENT_FLOAT]);

  g_string_append (text, text->len > 0 ? " " : "");
  if (name.length > 0)
    g_string_append_c (g_string_append_len (text, name.data, (gssize) name.length), '=');
  if (string.data != NULL)
    g_string_append_len (text, string.data, (gssize) string.length);
  else
    g_string_append (
        text, weft_number_format (fields[PB_LOG_ARGUMENT_FLOAT].number != 0
                                      ? weft_number_of_real (real)
                                      : weft_number_of ((gint64) fields[PB_LOG_ARGUMENT_INT].value))
                  .text);
}

static void
take_log_line (WeftPerfettoReader *self, WeftText line)
{
  WeftClockReading time = { weft_clocks_number (self->clocks, WEFT_CLOCK_REAL_TIME), -1 };
  GString *kept = g_string_truncate (self->buffer, 0);
  g_autoptr (GString) arguments = g_string_new (NULL);
  WeftProtoField field;

  for (const char *start = line.data; weft_proto_take (&line, &field); start = line.data)
    if (field.number == PB_LOG_TIMESTAMP)
      time.time = (gint64) field.value;
    else if (field.number == PB_LOG_ARGUMENT)
      append_log_argument (arguments, field.bytes);
    else
      g_string_append_len (kept, start, line.data - start);
  if (arguments->len > 0)
    weft_proto_put_bytes (kept, PB_LOG_MESSAGE, weft_text_of_string (arguments));

  if (line.length > 0)
    weft_perfetto_report (self, WEFT_PROBLEM_UNREADABLE_EVENT, NULL);
  else
    weft_perfetto_take_kernel_packet (self, WEFT_PERFETTO_LOG_EVENT, weft_text_of_string (kept),
                                      time);
}

void
weft_perfetto_take_log (WeftPerfettoReader *self, WeftText message)
{
  WeftProtoField line;

  while (weft_staging_has_room (&self->staging) && weft_proto_take (&message, &line))
    if (line.number == PB_LOG_PACKET_EVENT)
      take_log_line (self, line.bytes);
  weft_perfetto_report_rest (self, message);
}

static void
take_cpu (WeftPerfettoReader *self, guint number, WeftText cpu, WeftClockReading time)
{
  WeftProtoNumbers speeds = { cpu, PB_CPU_FREQUENCIES };
  GString *event = g_string_truncate (self->buffer, 0);
  WeftProtoField fields[PB_CPU_CAPACITY + 1];
  guint64 top = 0;

  if (!weft_proto_index (cpu, fields, G_N_ELEMENTS (fields)))
    weft_perfetto_report (self, WEFT_PROBLEM_UNREADABLE_EVENT, NULL);
  for (guint64 speed; weft_proto_numbers_next (&speeds, &speed);)
    top = MAX (top, speed);

  /* The fields of the event cpu_info, in their order. */
  weft_proto_put_number (event, 1, number);
  if (top != 0)
    weft_proto_put_number (event, 2, top);
  if (fields[PB_CPU_CAPACITY].value != 0)
    weft_proto_put_number (event, 3, fields[PB_CPU_CAPACITY].value);
  weft_perfetto_take_kernel_packet (self, WEFT_PERFETTO_CPU_EVENT, weft_text_of_string (event),
                                    time);
}

void
weft_perfetto_take_cpu_info (WeftPerfettoReader *self, WeftText message, WeftClockReading time)
{
  WeftProtoField cpu;

  /* It often has no time. It is moved to the start of the trace later. */
  time.time = MAX (time.time, 0);
  for (guint number = 0;
       weft_staging_has_room (&self->staging) && weft_proto_take (&message, &cpu);)
    if (cpu.number == PB_CPU_INFO_CPU && number < WEFT_MAX_CPUS)
      take_cpu (self, number++, cpu.bytes, time);
  weft_perfetto_report_rest (self, message);
}
