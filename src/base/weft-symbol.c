/* SPDX-License-Identifier: MIT */

#include "base/weft-symbol.h"

/* Or libiberty declares a basename() that is not glibc's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>

/* Each back reference can double the result, so a name with very many stays mangled. */
#define LONGEST_MANGLED 1024
#define MAX_BACK_REFERENCES 36
#define LONGEST_DEMANGLED (1 << 14)

typedef int (*Demangler) (const char *mangled, int options, demangle_callbackref append,
                          void *data);

typedef struct
{
  GString *text;
  jmp_buf too_long;
} Output;

static void
append (const char *piece, size_t length, void *data)
{
  Output *output = data;

  if (output->text->len + length > LONGEST_DEMANGLED)
    longjmp (output->too_long, 1);
  g_string_append_len (output->text, piece, (gssize) length);
}

/* libiberty cannot be told to stop, but its demanglers keep their state on the stack. */
static gboolean
run (Demangler demangler, const char *mangled, int options, GString *text)
{
  Output output = { g_string_truncate (text, 0) };

  if (setjmp (output.too_long) != 0)
    return FALSE;
  return demangler (mangled, options, append, &output) != 0;
}

/* How much of a C++ name is within the limits. */
static gsize
measure_safe_part (const char *mangled)
{
  guint n = 0;

  for (const char *p = mangled; (p = strpbrk (p, "ST")) != NULL; p++)
    if (p[1 + strspn (p + 1, G_CSET_DIGITS G_CSET_A_2_Z)] == '_' && ++n > MAX_BACK_REFERENCES)
      return MIN ((gsize) (p - mangled), LONGEST_MANGLED);
  return strnlen (mangled, LONGEST_MANGLED);
}

/* NULL if it is not mangled, or cannot be read. */
static char *
demangle (WeftText symbol, int options)
{
  g_autofree char *mangled = NULL;
  g_autoptr (GString) text = NULL;
  gsize safe_length;

  if (!weft_text_has_prefix (symbol, "_Z") && !weft_text_has_prefix (symbol, "_R"))
    return NULL;
  mangled = g_strndup (symbol.data, MIN (symbol.length, LONGEST_DEMANGLED));
  text = g_string_new (NULL);

  /* Rust's older names are valid C++ too, so it goes first. */
  if (run (rust_demangle_callback, mangled, 0, text))
    return g_string_free (g_steal_pointer (&text), FALSE);

  /* Most back references are in the parameters, which a bare name does not need. */
  safe_length = measure_safe_part (mangled);
  if (safe_length < symbol.length && (options & DMGL_PARAMS) != 0)
    return NULL;
  mangled[safe_length] = '\0';
  if (run (cplus_demangle_v3_callback, mangled, options, text))
    return g_string_free (g_steal_pointer (&text), FALSE);
  return NULL;
}

char *
weft_dup_readable_symbol (const char *utf8)
{
  const char *quote = strchr (utf8, '`'), *start = quote != NULL ? quote + 1 : utf8;
  gsize length = strspn (start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$");
  g_autofree char *readable = demangle ((WeftText){ start, length }, DMGL_PARAMS | DMGL_ANSI);
  g_autofree char *joined = NULL;

  if (readable == NULL)
    return weft_dup_printable (utf8);
  joined = g_strdup_printf ("%.*s%s%s", (int) (start - utf8), utf8, readable, start + length);
  return weft_dup_printable (joined);
}

/* "Shape::draw(int) const" becomes "Shape::draw". A remark such as "run (main.js)" stays. */
static WeftText
drop_parameters (WeftText name)
{
  static const char *const qualifiers[] = { " &&", " &", " volatile", " const" };
  WeftText rest = name;
  gsize depth = 0;

  for (guint i = 0; i < G_N_ELEMENTS (qualifiers); i++)
    if (weft_text_has_suffix (rest, qualifiers[i]))
      rest.length -= strlen (qualifiers[i]);
  if (!weft_text_has_suffix (rest, ")"))
    return name;

  do
    {
      char c = rest.data[--rest.length];

      depth += (c == ')') - (c == '(');
    }
  while (depth > 0 && rest.length > 0);

  if (rest.length == 0 || weft_text_has_suffix (rest, " ") || weft_text_is (rest, "operator")
      || weft_text_has_suffix (rest, "::operator"))
    return name;
  return rest;
}

char *
weft_dup_bare_symbol (WeftText symbol)
{
  const char *at = weft_text_find (symbol, "@");
  WeftText name = at != NULL ? weft_text_between (symbol.data, at) : symbol;
  WeftText suffix = weft_text_after (symbol, name.length);
  g_autofree char *demangled = demangle (name, DMGL_ANSI);
  g_autofree char *joined = NULL;

  if (demangled != NULL)
    {
      joined = g_strconcat (demangled, weft_text_is (suffix, "@plt") ? "@plt" : "", NULL);
      return weft_text_dup_utf8 (weft_text_of (joined));
    }
  /* In the names that a JIT makes up, a single @ may mean anything. */
  if (name.length > 0
      && (weft_text_has_prefix (suffix, "@@") || weft_text_has_prefix (suffix, "@GLIBC")))
    return weft_text_dup_utf8 (name);
  return weft_text_dup_utf8 (drop_parameters (symbol));
}
