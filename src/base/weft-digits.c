/* SPDX-License-Identifier: MIT */

#include "base/weft-digits.h"

#include <langinfo.h>

#define NARROW_SPACE "\xe2\x80\xaf"

static _Atomic gboolean always_groups;

void
weft_always_group_digits (void)
{
  always_groups = TRUE;
}

static const char *
get_separator (gboolean has_fraction)
{
  const char *own = nl_langinfo (THOUSEP);

  if (*own == '\0' && always_groups)
    return *nl_langinfo (RADIXCHAR) == '.' ? "," : NARROW_SPACE;
  return has_fraction && *own == '.' ? NARROW_SPACE : own;
}

char *
weft_dup_grouped_digits (const char *number)
{
  gsize start = strspn (number, "+-"), end = start + strspn (number + start, G_CSET_DIGITS);
  const char *separator = get_separator (number[end] == '.');
  GString *grouped = g_string_new (NULL);

  for (gsize i = 0; number[i] != '\0'; i++)
    {
      if (i > start && i < end && (end - i) % 3 == 0)
        g_string_append (grouped, separator);
      g_string_append_c (grouped, number[i]);
    }
  return g_string_free (grouped, FALSE);
}
