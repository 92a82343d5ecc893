/* SPDX-License-Identifier: MIT */

#include "test-ctf-writer.h"

#include "weft-test.h"

#define TIME_BITS 27
#define EXTENDED 31
#define PADDED_SIZE 64
#define METADATA_PACKET_TEXT 500
#define METADATA_HEADER_SIZE 37

typedef struct
{
  GString *file, *packet;
  guint64 position; /* in bits */
  guint64 first, clock, sequence, n_discarded;
  guint n_events, n_files;
} Stream;

struct _CtfWriter
{
  CtfOptions options;
  char *folder;
  GString *metadata;
  GPtrArray *names;
  Stream streams[CTF_N_CPUS];
};

void
ctf_write_file (const char *folder, const char *name, const char *data, gssize length)
{
  g_autofree char *parent = g_build_filename (weft_test_get_folder (), folder, NULL);
  g_autofree char *path = g_build_filename (folder, name, NULL);

  g_mkdir_with_parents (parent, 0700);
  g_object_unref (weft_test_write (path, length < 0 ? weft_text_of (data)
                                                    : (WeftText){ data, (gsize) length }));
}

static void
put_bits (const CtfWriter *self, Stream *stream, guint64 value, guint bits)
{
  gboolean is_big = self->options.is_big_endian;

  for (guint i = 0; i < bits; i++, stream->position++)
    {
      guint bit = value >> (is_big ? bits - 1 - i : i) & 1, place = stream->position % 8;

      while (stream->packet->len <= stream->position / 8)
        g_string_append_c (stream->packet, 0);
      ((guchar *) stream->packet->str)[stream->position / 8] |= bit << (is_big ? 7 - place : place);
    }
}

static guint
get_alignment (const CtfWriter *self, guint bits)
{
  return bits % 8 != 0 ? 1 : self->options.is_aligned ? bits : 8;
}

static void
align (const CtfWriter *self, Stream *stream, guint bits)
{
  while (stream->position % get_alignment (self, bits) != 0)
    put_bits (self, stream, 0, 1);
}

static void
put (const CtfWriter *self, Stream *stream, guint64 value, guint bits)
{
  align (self, stream, bits);
  put_bits (self, stream, value, bits);
}

/* `more` is the rest of a type's attributes. */
static void
declare_integer (CtfWriter *self, const char *name, guint bits, gboolean is_signed,
                 const char *more)
{
  if (self->options.version == 1)
    g_string_append_printf (self->metadata,
                            "typealias integer { size = %u; align = %u; signed = %d; %s } := %s;\n",
                            bits, get_alignment (self, bits), is_signed, more, name);
  else
    g_string_append_printf (self->metadata,
                            "\x1e{'type':'field-class-alias','name':'%s','field-class':{'type':'"
                            "fixed-length-%s-integer',"
                            "'length':%u,'alignment':%u,'byte-order':'%s-endian','roles':[%s]}}\n",
                            name, is_signed ? "signed" : "unsigned", bits,
                            get_alignment (self, bits),
                            self->options.is_big_endian ? "big" : "little", more);
}

static void
declare_tsdl (CtfWriter *self)
{
  const CtfOptions *options = &self->options;

  g_string_append (self->metadata, "/* CTF 1.8 */\n");
  declare_integer (self, "i", 32, TRUE, "");
  declare_integer (self, "l", 64, FALSE, "");
  declare_integer (self, "unsigned int", 32, FALSE, "");
  declare_integer (self, "letter", 8, FALSE, "encoding = UTF8;");
  declare_integer (self, "u5", 5, FALSE, "");
  declare_integer (self, "t27", TIME_BITS, FALSE, "map = clock.monotonic.value;");
  declare_integer (self, "t64", 64, FALSE, "map = clock.monotonic.value;");
  g_string_append_printf (
      self->metadata,
      "typedef letter c[16]; typealias string := s;\n"
      "trace { major = 1; minor = 8; uuid = '%s'; byte_order = %s;\n"
      "  packet.header := struct { unsigned int magic; unsigned int stream_id; }; };\n"
      "env { hostname = 'box'; domain = '%s'; sysname = 'Linux'; kernel_release = '%s';\n"
      "  tracer_name = 'lttng-%s'; tracer_major = 2; tracer_minor = %u; tracer_patchlevel = %u; "
      "};\n"
      "clock { name = monotonic; uuid = '%s'; freq = 1000000000; offset = %d; };\n"
      "struct header { enum : u5 { compact = 0 ... 30, extended } id;\n"
      "  variant <id> { struct { t27 timestamp; } compact;\n"
      "    struct { unsigned int id; t64 timestamp; } extended; } v; } align(%u);\n"
      "stream { id = 0; event.header := struct header; %s\n"
      "  packet.context := struct { t64 timestamp_begin, timestamp_end; l content_size;\n"
      "    l packet_size; l packet_seq_num; unsigned int events_discarded, cpu_id; }; };\n",
      options->uuid, options->is_big_endian ? "be" : "le",
      options->is_of_program ? "ust" : "kernel", options->release,
      options->is_of_program ? "ust" : "modules", options->minor, options->patchlevel,
      options->clock_uuid, CTF_OFFSET_NS + (int) options->offset_error, get_alignment (self, 32),
      options->has_stacks ? "event.context := struct { l __callstack_kernel_length;"
                            " l _callstack_kernel[__callstack_kernel_length]; };"
                          : "");
}

#define MEMBER(name, type) "{'name':'" name "','field-class':'" type "'}"
#define STRUCT(members) "{'type':'structure','member-classes':[" members "]}"

static void
declare_json (CtfWriter *self)
{
  const CtfOptions *options = &self->options;

  g_string_append_printf (self->metadata, "\x1e{'type':'preamble','version':2,'uuid':[%d]}\n",
                          options->uuid[0]);
  declare_integer (self, "i", 32, TRUE, "");
  declare_integer (self, "l", 64, FALSE, "");
  declare_integer (self, "magic", 32, FALSE, "'packet-magic-number'");
  declare_integer (self, "class", 32, FALSE, "'data-stream-class-id'");
  declare_integer (self, "id5", 5, FALSE, "'event-record-class-id'");
  declare_integer (self, "id32", 32, FALSE, "'event-record-class-id'");
  declare_integer (self, "t27", TIME_BITS, FALSE, "'default-clock-timestamp'");
  declare_integer (self, "t64", 64, FALSE, "'default-clock-timestamp'");
  declare_integer (self, "end", 64, FALSE, "'packet-end-default-clock-timestamp'");
  declare_integer (self, "content", 64, FALSE, "'packet-content-length'");
  declare_integer (self, "total", 64, FALSE, "'packet-total-length'");
  declare_integer (self, "number", 64, FALSE, "'packet-sequence-number'");
  declare_integer (self, "lost", 32, FALSE, "'discarded-event-record-counter-snapshot'");
  /* clang-format off */
  g_string_append_printf (
      self->metadata,
      "\x1e{'type':'field-class-alias','name':'s','field-class':{'type':'null-terminated-string'}}"
      "\x1e{'type':'field-class-alias','name':'c',"
      "'field-class':{'type':'static-length-string','length':16}}"
      "\x1e{'type':'trace-class','environment':{'hostname':'box','domain':'%s','sysname':'Linux',"
      "'kernel_release':'%s','tracer_name':'lttng-%s','tracer_major':2,'tracer_minor':%u,"
      "'tracer_patchlevel':%u},"
      "'packet-header-field-class':" STRUCT (MEMBER ("a", "magic") "," MEMBER ("b", "class")) "}"
      "\x1e{'type':'clock-class','id':'monotonic','uid':'%s','frequency':1000000000,"
      "'offset-from-origin':{'seconds':0,'cycles':%d}}"
      "\x1e{'type':'data-stream-class','default-clock-class-id':'monotonic',%s"
      "'packet-context-field-class':"
      STRUCT (MEMBER ("a", "t64") "," MEMBER ("b", "end") "," MEMBER ("c", "content") ","
              MEMBER ("d", "total") "," MEMBER ("e", "number") "," MEMBER ("f", "lost") ","
              MEMBER ("cpu_id", "i")) ","
      "'event-record-header-field-class':{'type':'structure','minimum-alignment':%u,"
      "'member-classes':[" MEMBER ("id", "id5") ",{'name':'v','field-class':{'type':'variant',"
      "'selector-field-location':{'path':['id']},'options':["
      "{'selector-field-ranges':[[0,30]],'field-class':" STRUCT (MEMBER ("t", "t27")) "},"
      "{'selector-field-ranges':[[31,31]],'field-class':"
      STRUCT (MEMBER ("id", "id32") "," MEMBER ("t", "t64")) "}]}}]}}\n",
      options->is_of_program ? "ust" : "kernel", options->release,
      options->is_of_program ? "ust" : "modules", options->minor, options->patchlevel,
      options->clock_uuid, CTF_OFFSET_NS + (int) options->offset_error,
      options->has_stacks
          ? "'event-record-common-context-field-class':"
            STRUCT (MEMBER ("_callstack_kernel_length", "l") ",{'name':'callstack_kernel',"
                    "'field-class':{'type':'dynamic-length-array','element-field-class':'l',"
                    "'length-field-location':{'path':['_callstack_kernel_length']}}}") ","
          : "",
      get_alignment (self, 32));
  /* clang-format on */
}

CtfWriter *
ctf_writer_new (const char *folder, CtfOptions options)
{
  CtfWriter *self = g_new0 (CtfWriter, 1);

  options.minor = options.minor != 0 ? options.minor : 13;
  options.release = options.release != NULL ? options.release : "6.1.0-9-amd64";
  options.uuid = options.uuid != NULL ? options.uuid : "11111111-1111-4111-8111-111111111111";
  options.clock_uuid =
      options.clock_uuid != NULL ? options.clock_uuid : "22222222-2222-4222-8222-222222222222";
  *self = (CtfWriter){ options, g_strdup (folder), g_string_new (NULL),
                       g_ptr_array_new_with_free_func (g_free) };
  for (guint cpu = 0; cpu < CTF_N_CPUS; cpu++)
    self->streams[cpu] = (Stream){ g_string_new (NULL), g_string_new (NULL) };
  if (options.version == 1)
    declare_tsdl (self);
  else
    declare_json (self);
  return self;
}

static void
put_packet_head (const CtfWriter *self, Stream *stream, guint cpu, guint64 content, guint64 size)
{
  stream->position = 0;
  put (self, stream, 0xc1fc1fc1, 32);
  put (self, stream, 0, 32);
  put (self, stream, stream->first, 64);
  put (self, stream, size > 0 ? stream->clock : 0, 64);
  put (self, stream, content, 64);
  put (self, stream, size, 64);
  put (self, stream, stream->sequence, 64);
  put (self, stream, size > 0 ? stream->n_discarded : 0, 32);
  put (self, stream, cpu, 32);
}

static void
end_file (const CtfWriter *self, Stream *stream, guint cpu)
{
  g_autofree char *name = g_strdup_printf ("channel_%u_%u", cpu, 99 - stream->n_files++);

  ctf_write_file (self->folder, name, stream->file->str, (gssize) stream->file->len);
  g_string_truncate (stream->file, 0);
}

void
ctf_writer_end_packet (CtfWriter *self, guint cpu, guint n_discarded, guint n_packets)
{
  Stream *stream = &self->streams[cpu];

  if (stream->n_events > 0)
    {
      while (stream->packet->len % PADDED_SIZE != 0)
        g_string_append_c (stream->packet, 0);
      stream->n_discarded += n_discarded;
      put_packet_head (self, stream, cpu, stream->position, stream->packet->len * 8);
      g_string_append_len (stream->file, stream->packet->str, (gssize) stream->packet->len);
      g_string_truncate (stream->packet, 0);
      stream->n_events = 0;
      stream->sequence++;
      if (self->options.rotates)
        end_file (self, stream, cpu);
    }
  stream->sequence += n_packets;
}

static guint
declare_event (CtfWriter *self, char **words)
{
  gboolean is_tsdl = self->options.version == 1;
  guint id = self->names->len;

  if (words[1] == NULL)
    return EXTENDED + 100;
  if (g_ptr_array_find_with_equal_func (self->names, words[0], g_str_equal, &id))
    return id;
  g_ptr_array_add (self->names, g_strdup (words[0]));
  g_string_append_printf (self->metadata,
                          is_tsdl
                              ? "event { name = '%s'; id = %u; stream_id = 0; fields := struct {"
                              : "\x1e{'type':'event-record-class','name':'%s','id':%u,"
                                "'payload-field-class':{'type':'structure','member-classes':[",
                          words[0], id);
  for (char **word = words + 1; *word != NULL; word++)
    {
      int length = (int) strcspn (*word + 2, "=");

      if (is_tsdl)
        g_string_append_printf (self->metadata, " %c _%.*s;", **word, length, *word + 2);
      else
        g_string_append_printf (self->metadata, "%s" MEMBER ("%.*s", "%c"),
                                word > words + 1 ? "," : "", length, *word + 2, **word);
    }
  g_string_append (self->metadata, is_tsdl ? " }; };\n" : "]}}\n");
  return id;
}

static void
put_header (const CtfWriter *self, Stream *stream, guint id, guint64 clock)
{
  gboolean is_compact = id < EXTENDED && (clock - stream->clock) >> TIME_BITS == 0;

  align (self, stream, 32);
  put (self, stream, is_compact ? id : EXTENDED, 5);
  if (!is_compact)
    {
      align (self, stream, 64);
      put (self, stream, id, 32);
    }
  put (self, stream, stream->clock = clock, is_compact ? TIME_BITS : 64);
  for (guint i = 0; self->options.has_stacks && i < 3; i++)
    put (self, stream, (guint64[]){ 2, 0xc0001000, 0xc0002000 }[i], 64);
}

static guint
get_bits (char type)
{
  return type == 'l' ? 64 : type == 'i' ? 32 : 8;
}

void
ctf_writer_add (CtfWriter *self, guint cpu, gint64 time, const char *event)
{
  g_auto (GStrv) words = g_strsplit (event, " ", -1);
  guint64 clock = (guint64) (WEFT_SECOND + time * WEFT_US - CTF_OFFSET_NS);
  Stream *stream = &self->streams[cpu];

  if (stream->n_events++ == 0)
    {
      stream->first = stream->clock = clock;
      put_packet_head (self, stream, cpu, 0, 0);
    }
  put_header (self, stream, declare_event (self, words), clock);
  for (char **word = words + 1; *word != NULL; word++)
    align (self, stream, get_bits (**word));
  for (char **word = words + 1; *word != NULL; word++)
    {
      const char *value = strchr (*word, '=') + 1;
      gsize length = strlen (value);

      if (get_bits (**word) > 8)
        put (self, stream, g_ascii_strtoull (value, NULL, 0), get_bits (**word));
      else
        for (gsize i = 0; i < (**word == 'c' ? 16 : length + 1); i++)
          put (self, stream, i < length ? (guchar) value[i] : 0, 8);
    }
  if (stream->n_events == self->options.packet_events)
    ctf_writer_end_packet (self, cpu, 0, 0);
}

static GString *
pack_metadata (const CtfWriter *self)
{
  Stream out = { .packet = g_string_new (NULL) };

  for (gsize start = 0; start < self->metadata->len; start += METADATA_PACKET_TEXT)
    {
      gsize length = MIN (self->metadata->len - start, METADATA_PACKET_TEXT);

      put_bits (self, &out, 0x75d11d57, 32);
      for (guint i = 0; i < 5; i++)
        put_bits (self, &out, 0, 32);
      put_bits (self, &out, (METADATA_HEADER_SIZE + length) * 8, 32);
      put_bits (self, &out, (METADATA_HEADER_SIZE + length + 1) * 8, 32);
      put_bits (self, &out, 0, 24);
      put_bits (self, &out, self->options.version, 8);
      put_bits (self, &out, self->options.version == 1 ? 8 : 0, 8);
      for (gsize i = 0; i <= length; i++)
        put_bits (self, &out, i < length ? (guchar) self->metadata->str[start + i] : '?', 8);
    }
  return out.packet;
}

void
ctf_writer_finish (CtfWriter *self)
{
  g_autoptr (GString) metadata = NULL;

  g_strdelimit (self->metadata->str, "'", '"');
  metadata = self->options.has_metadata_packets ? pack_metadata (self)
                                                : g_string_new (self->metadata->str);
  ctf_write_file (self->folder, "metadata", metadata->str, (gssize) metadata->len);
  for (guint cpu = 0; cpu < CTF_N_CPUS; cpu++)
    {
      ctf_writer_end_packet (self, cpu, 0, 0);
      end_file (self, &self->streams[cpu], cpu);
      g_string_free (self->streams[cpu].file, TRUE);
      g_string_free (self->streams[cpu].packet, TRUE);
    }
  g_string_free (self->metadata, TRUE);
  g_ptr_array_unref (self->names);
  g_free (self->folder);
  g_free (self);
}
