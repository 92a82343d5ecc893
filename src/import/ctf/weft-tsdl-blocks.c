/* SPDX-License-Identifier: MIT */

/* The top level of TSDL: the blocks trace, env, clock, stream and event. */

#include "base/weft-error.h"
#include "import/ctf/weft-tsdl-types.h"

typedef enum
{
  BLOCK_TRACE,
  BLOCK_ENV,
  BLOCK_CLOCK,
  BLOCK_STREAM,
  BLOCK_EVENT,
  BLOCK_CALLSITE,
  N_BLOCKS,
} BlockKind;

typedef struct
{
  BlockKind kind;
  WeftCtfDeclaration declaration;
  WeftCtfClock clock;
} Block;

static const char *const keywords[N_BLOCKS] = { "trace",  "env",   "clock",
                                                "stream", "event", "callsite" };

static const char *const scope_keys[WEFT_CTF_N_SCOPES] = { "packet.header", "packet.context",
                                                           "event.header",  "event.context",
                                                           "context",       "fields" };

static void
set_value (WeftCtfMetadata *metadata, Block *block, WeftText key, const char *value)
{
  guint64 number = weft_tsdl_parse_number (value);

  if (block->kind == BLOCK_ENV)
    g_array_append_vals (metadata->environment,
                         &(WeftCtfSetting){ weft_ctf_metadata_keep (metadata, key), value }, 1);
  else if (block->kind == BLOCK_TRACE && weft_text_is (key, "byte_order"))
    metadata->is_big_endian = !g_str_equal (value, "le");
  else if (weft_text_is (key, "uuid"))
    *(block->kind == BLOCK_TRACE ? &metadata->uuid : &block->clock.uuid) = value;
  else if (weft_text_is (key, "name"))
    *(block->kind == BLOCK_EVENT ? &block->declaration.name : &block->clock.name) = value;
  else if (weft_text_is (key, "freq"))
    block->clock.frequency = number;
  else if (weft_text_is (key, "offset_s"))
    block->clock.offset_seconds = (gint64) number;
  else if (weft_text_is (key, "offset"))
    block->clock.offset_cycles = (gint64) number;
  else if (weft_text_is (key, "id"))
    block->declaration.id = number;
  else if (weft_text_is (key, "stream_id"))
    {
      block->declaration.stream_id = number;
      block->declaration.has_stream_id = TRUE;
    }
}

static void
parse_entry (WeftTsdlParser *self, Block *block)
{
  g_autoptr (GString) key = g_string_new (NULL), value = g_string_new (NULL);

  weft_tsdl_take_value (&self->scanner, key);
  if (weft_tsdl_take (&self->scanner, ":="))
    {
      const WeftCtfType *type = weft_tsdl_parse_type (self);

      for (WeftCtfScope scope = 0; scope < WEFT_CTF_N_SCOPES; scope++)
        if (g_str_equal (key->str, scope_keys[scope]))
          block->declaration.scopes[scope] = type;
    }
  else if (weft_tsdl_expect (&self->scanner, "=") && weft_tsdl_take_value (&self->scanner, value))
    set_value (self->metadata, block, weft_text_of_string (key),
               weft_ctf_metadata_keep (self->metadata, weft_text_of_string (value)));
  weft_tsdl_expect (&self->scanner, ";");
}

static gboolean
is_at_compound (const WeftTsdlParser *self)
{
  WeftText token = self->scanner.token;

  return weft_text_is (token, "struct") || weft_text_is (token, "enum")
         || weft_text_is (token, "variant");
}

/* FALSE if what comes next declares no type. */
static gboolean
parse_type_declaration (WeftTsdlParser *self)
{
  if (!is_at_compound (self))
    return weft_tsdl_parse_alias (self);
  weft_tsdl_parse_type (self);
  weft_tsdl_expect (&self->scanner, ";");
  return TRUE;
}

static void
parse_block (WeftTsdlParser *self)
{
  Block block = { .clock = { "", .frequency = 1000000000 } };
  WeftCtfMetadata *metadata = self->metadata;

  while (block.kind < N_BLOCKS && !weft_tsdl_take (&self->scanner, keywords[block.kind]))
    block.kind++;
  if (!weft_tsdl_expect (&self->scanner, "{") || !weft_tsdl_parser_enter (self))
    return;
  while (weft_tsdl_has_more (&self->scanner))
    if (!parse_type_declaration (self))
      parse_entry (self, &block);
  weft_tsdl_parser_leave (self);
  if (!weft_tsdl_expect (&self->scanner, ";"))
    return;

  if (block.kind == BLOCK_TRACE)
    metadata->packet_header = block.declaration.scopes[WEFT_CTF_PACKET_HEADER];
  else if (block.kind == BLOCK_CLOCK)
    g_array_append_val (metadata->clocks, block.clock);
  else if (block.kind == BLOCK_STREAM || block.kind == BLOCK_EVENT)
    g_array_append_val (block.kind == BLOCK_STREAM ? metadata->streams : metadata->events,
                        block.declaration);
}

gboolean
weft_ctf_parse_tsdl (WeftCtfMetadata *self, WeftText text, GError **error)
{
  WeftTsdlParser parser = { weft_tsdl_scanner_of (text), self };

  while (parser.scanner.token.length > 0)
    if (!parse_type_declaration (&parser))
      parse_block (&parser);
  g_clear_pointer (&parser.names[0], g_hash_table_unref);

  /* A trace with one class of streams need not declare it. */
  if (self->streams->len == 0 && self->events->len > 0)
    g_array_append_vals (self->streams, &(WeftCtfDeclaration){ 0 }, 1);
  return weft_propagate_if_error (parser.scanner.error, error);
}
