/* SPDX-License-Identifier: MIT */

#include "import/loader/weft-read-options.h"

WeftReadOptions
weft_read_options_copy (const WeftReadOptions *self)
{
  return (WeftReadOptions){ g_strdup (self->encoding), self->batch_size,
                            weft_symbol_options_copy (&self->symbols) };
}

void
weft_read_options_clear (WeftReadOptions *self)
{
  g_free ((char *) g_steal_pointer (&self->encoding));
  weft_symbol_options_clear (&self->symbols);
}

char *
weft_read_options_dup_key (const WeftReadOptions *self)
{
  const char *const *folders = self->symbols.folders;
  GString *key = g_string_new (self->encoding);

  g_string_append_printf (key, " %zu %d", self->batch_size, self->symbols.uses_debuginfod);
  for (; folders != NULL && *folders != NULL; folders++)
    g_string_append_printf (key, " %zu %s", strlen (*folders), *folders);
  return g_string_free (key, FALSE);
}
