/* SPDX-License-Identifier: MIT */

/* The types of TSDL, and their names. For one thread at a time. A failure is kept in the scanner.
 */

#pragma once

#include "import/ctf/weft-ctf-metadata.h"
#include "import/ctf/weft-tsdl-scanner.h"

typedef struct
{
  WeftTsdlScanner scanner;
  WeftCtfMetadata *metadata;
  guint depth;
  GHashTable *names[WEFT_CTF_MAX_DEPTH]; /* of the types declared at each depth; may be NULL */
} WeftTsdlParser;

/* Around what is in braces, since a type's name holds only there. */
gboolean weft_tsdl_parser_enter (WeftTsdlParser *self);
void weft_tsdl_parser_leave (WeftTsdlParser *self);

/* NULL on failure. */
const WeftCtfType *weft_tsdl_parse_type (WeftTsdlParser *self);
/* Takes a typealias or a typedef. FALSE if neither comes next. */
gboolean weft_tsdl_parse_alias (WeftTsdlParser *self);
