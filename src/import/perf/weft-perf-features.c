/* SPDX-License-Identifier: MIT */

#include "import/perf/weft-perf-features.h"

#include "import/binary/weft-tracing-data.h"
#include "model/weft-state.h"

#include <glib/gi18n.h>

#define LONGEST_FACT 900

gboolean
weft_perf_feature_is_wanted (guint64 number)
{
  return (number >= WEFT_FEATURE_TRACING_DATA && number <= WEFT_FEATURE_EVENT_NAMES)
         || number == WEFT_FEATURE_DIRECTORY || number == WEFT_FEATURE_SIMPLEPERF_FILES
         || number == WEFT_FEATURE_SIMPLEPERF_INFO || number == WEFT_FEATURE_SIMPLEPERF_FILES_2
         || number == WEFT_FEATURE_HIPERF_FILES || number == WEFT_FEATURE_HIPERF_OLD_STACKS
         || number == WEFT_FEATURE_HIPERF_STACKS;
}

void
weft_perf_file_add_feature (WeftPerfFile *self, guint64 number, WeftText content)
{
  GString *feature;

  if (!weft_perf_feature_is_wanted (number) || content.length == 0)
    return;
  if (self->features[number] == NULL)
    self->features[number] = g_string_new (NULL);

  /* A pipe has a record for each build id. */
  feature = self->features[number];
  if (number != WEFT_FEATURE_BUILD_IDS)
    g_string_truncate (feature, 0);
  if (feature->len + content.length <= WEFT_PERF_MAX_PART)
    g_string_append_len (feature, content.data, (gssize) content.length);
}

void
weft_perf_file_set_kallsyms (WeftPerfFile *self, WeftText text)
{
  g_clear_pointer (&self->kallsyms, g_bytes_unref);
  self->kallsyms = g_bytes_new (text.data, text.length);
}

WeftBytes
weft_perf_file_get_feature (const WeftPerfFile *self, guint number)
{
  return (WeftBytes){ self->features[number] != NULL ? weft_text_of_string (self->features[number])
                                                     : weft_text_of (""),
                      self->big_endian };
}

static WeftText
take_string (WeftBytes *bytes)
{
  WeftText padded = weft_bytes_take (bytes, weft_bytes_take_number (bytes, 4));

  return weft_text_split (&padded, '\0');
}

WeftText
weft_perf_file_get_string (const WeftPerfFile *self, guint number)
{
  WeftBytes bytes = weft_perf_file_get_feature (self, number);

  return take_string (&bytes);
}

/* simpleperf's keys and values. Empty if it lacks the key. */
static WeftText
get_info (const WeftPerfFile *self, const char *key)
{
  for (WeftBytes info = weft_perf_file_get_feature (self, WEFT_FEATURE_SIMPLEPERF_INFO);
       info.rest.length > 0;)
    {
      WeftText name = weft_bytes_take_string (&info), value = weft_bytes_take_string (&info);

      if (weft_text_is (name, key))
        return value;
    }
  return weft_text_of ("");
}

gboolean
weft_perf_file_has_thread_files (const WeftPerfFile *self)
{
  WeftBytes version = weft_perf_file_get_feature (self, WEFT_FEATURE_DIRECTORY);

  return weft_bytes_take_number (&version, 8) > 0;
}

guint
weft_perf_file_count_cpus (const WeftPerfFile *self)
{
  WeftBytes bytes = weft_perf_file_get_feature (self, WEFT_FEATURE_CPUS);
  guint64 first = weft_bytes_take_number (&bytes, 4), second = weft_bytes_take_number (&bytes, 4);

  /* Those present and those online, in an order that has changed over the years. */
  return (guint) MIN (MIN (first, second), WEFT_MAX_CPUS);
}

static void
name_events (WeftPerfFile *self)
{
  WeftBytes bytes = weft_perf_file_get_feature (self, WEFT_FEATURE_EVENT_NAMES);
  guint64 n_events = weft_bytes_take_number (&bytes, 4),
          attr_size = weft_bytes_take_number (&bytes, 4);

  for (guint64 i = 0; i < n_events && !bytes.overrun; i++)
    {
      WeftBytes ids = { .big_endian = bytes.big_endian };
      const WeftPerfId *id;
      WeftText name;
      guint64 n_ids;

      weft_bytes_take (&bytes, attr_size);
      n_ids = weft_bytes_take_number (&bytes, 4);
      name = take_string (&bytes);
      ids.rest = weft_bytes_take (&bytes, n_ids * 8);
      id = weft_perf_events_find_id (&self->events, weft_bytes_take_number (&ids, 8));
      weft_perf_event_give_name (id != NULL ? id->event : weft_perf_events_get (&self->events, i),
                                 name);
    }
}

/* "name,type,config", in the order of the events. */
static void
name_simpleperf_events (WeftPerfFile *self)
{
  WeftText lines = get_info (self, "event_type_info");

  for (guint i = 0; lines.length > 0; i++)
    {
      WeftText line = weft_text_split (&lines, '\n');

      weft_perf_event_give_name (weft_perf_events_get (&self->events, i),
                                 weft_text_split (&line, ','));
    }
}

void
weft_perf_file_apply_features (WeftPerfFile *self)
{
  WeftText formats = weft_perf_file_get_feature (self, WEFT_FEATURE_TRACING_DATA).rest;
  g_autofree char *release =
      weft_text_dup_utf8 (weft_perf_file_get_string (self, WEFT_FEATURE_RELEASE));
  g_autofree char *uname = g_strconcat ("Linux host ", release, NULL);

  name_events (self);
  name_simpleperf_events (self);

  if (formats.length > 0 && !weft_kernel_read_tracing_data (&self->kernel, formats))
    weft_perf_file_report (self, WEFT_PROBLEM_BAD_METADATA, G_MAXUINT64,
                           _ ("the formats of its tracepoints"));
  self->kernel.big_endian = self->big_endian;
  weft_kernel_set_uname (&self->kernel, weft_text_of (uname));
  if (self->kallsyms != NULL)
    weft_kernel_set_kallsyms (&self->kernel, self->kallsyms);

  self->follows_threads |= self->has_thread_switches
                           || weft_text_is (get_info (self, "system_wide_collection"), "false");
  for (guint i = 0; i < self->events.all->len; i++)
    self->follows_threads |= weft_perf_events_get (&self->events, i)->starts_at_exec;
  self->follows_threads &= !self->has_idle_writer;
}

static void
add_fact (GString *out, const char *key, const char *prefix, WeftText value)
{
  g_autofree char *valid = NULL, *line = NULL;

  if ((value = weft_text_trim (value)).length == 0)
    return;
  valid = weft_text_dup_utf8 ((WeftText){ value.data, MIN (value.length, LONGEST_FACT) });
  line = weft_dup_printable (valid);
  g_string_append_printf (out, "system %s %s%s%s\n", key, prefix, line,
                          value.length > LONGEST_FACT ? "…" : "");
}

static void
describe_command (const WeftPerfFile *self, GString *out)
{
  WeftBytes bytes = weft_perf_file_get_feature (self, WEFT_FEATURE_COMMAND);
  g_autoptr (GString) command = g_string_new (NULL);

  for (guint64 n = weft_bytes_take_number (&bytes, 4); n > 0 && command->len <= LONGEST_FACT + 1;
       n--)
    {
      WeftText word = take_string (&bytes);

      g_string_append_c (g_string_append_len (command, word.data, (gssize) word.length), ' ');
    }
  add_fact (out, "command", "", weft_text_of_string (command));
}

void
weft_perf_file_describe (const WeftPerfFile *self, GString *out)
{
  WeftBytes memory = weft_perf_file_get_feature (self, WEFT_FEATURE_MEMORY);
  guint64 kibibytes = weft_bytes_take_number (&memory, 8);
  g_autofree char *size = g_format_size_full (kibibytes << 10, G_FORMAT_SIZE_IEC_UNITS);

  add_fact (out, "host", "", weft_perf_file_get_string (self, WEFT_FEATURE_HOST));
  add_fact (out, "kernel", "", weft_perf_file_get_string (self, WEFT_FEATURE_RELEASE));
  add_fact (out, "os", "Android ", get_info (self, "android_version"));
  add_fact (out, "device", "", get_info (self, "product_props"));
  add_fact (out, "architecture", "", weft_perf_file_get_string (self, WEFT_FEATURE_ARCHITECTURE));
  add_fact (out, "model", "", weft_perf_file_get_string (self, WEFT_FEATURE_PROCESSOR));
  add_fact (out, "memory", "", weft_text_of (kibibytes > 0 ? size : ""));
  add_fact (out, "recorder", "perf ", weft_perf_file_get_string (self, WEFT_FEATURE_VERSION));
  add_fact (out, "recorder", "simpleperf ", get_info (self, "simpleperf_version"));
  describe_command (self, out);
}
