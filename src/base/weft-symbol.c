/* SPDX-License-Identifier: MIT */

#include "base/weft-symbol.h"

#include <stdlib.h>

/* Each back reference can double the result, so a name with very many stays mangled. */
#define LONGEST_MANGLED 1024
#define MAX_BACK_REFERENCES 36

/* From the C++ runtime, which has no C header. */
char *__cxa_demangle (const char *mangled, char *buffer, size_t *length, int *status);

static guint
count_back_references (const char *mangled)
{
  guint n = 0;

  for (const char *p = mangled; (p = strpbrk (p, "ST")) != NULL; p++)
    n += p[1 + strspn (p + 1, G_CSET_DIGITS G_CSET_A_2_Z)] == '_';
  return n;
}

char *
weft_dup_readable_symbol (const char *utf8)
{
  const char *quote = strchr (utf8, '`'), *start = quote != NULL ? quote + 1 : utf8;
  gsize length = g_str_has_prefix (start, "_Z")
                     ? strspn (start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$")
                     : 0;
  g_autofree char *mangled = NULL, *joined = NULL;
  char *readable = NULL;

  if (length > 0 && length <= LONGEST_MANGLED
      && count_back_references (mangled = g_strndup (start, length)) <= MAX_BACK_REFERENCES)
    readable = __cxa_demangle (mangled, NULL, NULL, NULL);
  if (readable == NULL)
    return weft_dup_printable (utf8);

  joined = g_strdup_printf ("%.*s%s%s", (int) (start - utf8), utf8, readable, start + length);
  free (readable);
  return weft_dup_printable (joined);
}
