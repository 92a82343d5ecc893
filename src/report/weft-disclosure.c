/* SPDX-License-Identifier: MIT */

#include "report/weft-disclosure.h"

#include "model/weft-kernel-threads.h"

#include <glib/gi18n.h>

/* Of one kind. More are not even counted. */
#define MOST_ITEMS 100000
#define ADDRESS_DIGITS 16

typedef struct
{
  GHashTable *set;
  GPtrArray *items; /* in the order in which they came */
  guint n_first;    /* those that are listed before the others */
} Items;

struct _WeftDisclosure
{
  WeftAliases *aliases;
  Items kinds[WEFT_N_DISCLOSURE_KINDS];
};

WeftDisclosure *
weft_disclosure_new (WeftAliases *aliases)
{
  WeftDisclosure *self = g_new0 (WeftDisclosure, 1);

  self->aliases = weft_aliases_ref (aliases);
  for (WeftDisclosureKind kind = 0; kind < WEFT_N_DISCLOSURE_KINDS; kind++)
    self->kinds[kind] = (Items){ g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                                 g_ptr_array_new () };
  return self;
}

void
weft_disclosure_free (WeftDisclosure *self)
{
  for (WeftDisclosureKind kind = 0; kind < WEFT_N_DISCLOSURE_KINDS; kind++)
    {
      g_ptr_array_unref (self->kinds[kind].items);
      g_hash_table_unref (self->kinds[kind].set);
    }
  weft_aliases_unref (self->aliases);
  g_free (self);
}

static void
add_item (Items *self, const char *item, gboolean comes_first)
{
  char *copy;

  if (self->items->len == MOST_ITEMS || g_hash_table_contains (self->set, item))
    return;
  copy = g_strdup (item);
  g_hash_table_add (self->set, copy);
  g_ptr_array_insert (self->items, comes_first ? (int) self->n_first++ : -1, copy);
}

static void
add_part (Items *self, const char *start, gsize length)
{
  g_autofree char *item = g_strndup (start, length);

  add_item (self, item, FALSE);
}

/* The kernel's threads are alike on every machine, so the programs' are listed first. */
static void
add_name_cb (const char *name, gpointer data)
{
  WeftDisclosure *self = data;

  add_item (&self->kinds[WEFT_DISCLOSES_NAMES], name, !weft_comm_is_kernels (name));
}

/* A path begins a word, and has a folder in it. */
static void
find_paths (Items *paths, const char *text)
{
  for (const char *p = strchr (text, '/'); p != NULL; p = strchr (p, '/'))
    {
      gsize length = strcspn (p, " \t\n\"',;|()[]{}<>");

      if ((p == text || !g_ascii_isalnum (p[-1])) && length > 2
          && memchr (p + 2, '/', length - 2) != NULL)
        add_part (paths, p, length);
      p += length;
    }
}

static void
find_addresses (Items *addresses, const char *text)
{
  for (const char *p = strstr (text, "ffff"); p != NULL; p = strstr (p, "ffff"))
    {
      gsize length = strspn (p, G_CSET_DIGITS "abcdef");

      /* One that has hardly another digit is a small negative number. */
      if (length == ADDRESS_DIGITS && strspn (p, "f") < ADDRESS_DIGITS - 4)
        add_part (addresses, p, length);
      p += length;
    }
}

void
weft_disclosure_scan (WeftDisclosure *self, const char *text)
{
  if (text == NULL)
    return;
  weft_aliases_find_kept (self->aliases, weft_text_of (text), add_name_cb, self);
  find_paths (&self->kinds[WEFT_DISCLOSES_PATHS], text);
  find_addresses (&self->kinds[WEFT_DISCLOSES_ADDRESSES], text);
}

void
weft_disclosure_add (WeftDisclosure *self, WeftDisclosureKind kind, const char *item)
{
  if (item == NULL || *item == '\0' || g_hash_table_contains (self->kinds[kind].set, item))
    return;
  add_item (&self->kinds[kind], item, FALSE);
  weft_disclosure_scan (self, item);
}

/* An event may name a thread that the trace has no history of. */
static void
field_cb (const WeftField *field, gpointer data)
{
  WeftDisclosure *self = data;

  if (weft_aliases_miss_name (self->aliases, field))
    {
      g_autofree char *name = weft_text_dup_utf8 (field->text);

      add_name_cb (name, self);
    }
}

char *
weft_disclosure_add_event (WeftDisclosure *self, const WeftTrace *trace, const WeftEvent *event,
                           GError **error)
{
  static const char *const logs[] = { "android_log", "hilog", "console", NULL };
  const char *name = weft_trace_get_event_type_name (trace, event->type);
  g_autofree char *text = weft_trace_dup_event_text (trace, event, error);

  add_item (&self->kinds[WEFT_DISCLOSES_EVENTS], name, FALSE);
  if (text == NULL)
    return NULL;
  if (g_strv_contains (logs, name))
    weft_disclosure_add (self, WEFT_DISCLOSES_LOGS, g_strstrip (text));
  else
    weft_disclosure_scan (self, text);

  /* Where names are replaced, these are too. */
  if (weft_aliases_count (self->aliases) == 0
      && !weft_trace_read_event (
          trace, event,
          &(WeftEventRequest){ .fields = &(WeftFieldVisitor){ field_cb, .data = self } }, error))
    return NULL;
  return g_steal_pointer (&text);
}

guint
weft_disclosure_count (const WeftDisclosure *self, WeftDisclosureKind kind)
{
  return self->kinds[kind].items->len;
}

char *
weft_disclosure_dup_title (const WeftDisclosure *self, WeftDisclosureKind kind)
{
  static const char *const titles[WEFT_N_DISCLOSURE_KINDS] = {
    [WEFT_DISCLOSES_NAMES] = N_ ("Names of processes and threads"),
    [WEFT_DISCLOSES_SYSTEM] = N_ ("The system’s description"),
    [WEFT_DISCLOSES_FILE_NAME] = N_ ("The trace’s file name"),
    [WEFT_DISCLOSES_NOTES] = N_ ("Your own words"),
    [WEFT_DISCLOSES_SLICES] = N_ ("Names of slices, counters and devices"),
    [WEFT_DISCLOSES_EVENTS] = N_ ("Kinds of event, with all their fields"),
    [WEFT_DISCLOSES_LOGS] = N_ ("Log lines"),
    [WEFT_DISCLOSES_PATHS] = N_ ("Paths"),
    [WEFT_DISCLOSES_SYMBOLS] = N_ ("Functions and their binaries"),
    [WEFT_DISCLOSES_ADDRESSES] = N_ ("Kernel addresses"),
  };
  guint n = weft_disclosure_count (self, kind);

  if (n <= 1)
    return g_strdup (_ (titles[kind]));
  return g_strdup_printf (n < MOST_ITEMS ? "%s (%s)" : _ ("%s (%s or more)"), _ (titles[kind]),
                          weft_format_count (n).text);
}

char *
weft_disclosure_dup_items (const WeftDisclosure *self, WeftDisclosureKind kind, guint most,
                           const char *separator)
{
  const GPtrArray *items = self->kinds[kind].items;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MIN (items->len, most); i++)
    {
      g_autofree char *item = weft_dup_printable_name (items->pdata[i]);

      g_string_append_printf (text, "%s%s", i > 0 ? separator : "", item);
    }
  if (items->len > most)
    g_string_append_printf (g_string_append (text, separator),
                            ngettext ("and %s more", "and %s more", items->len - most),
                            weft_format_count (items->len - most).text);
  return g_string_free (text, FALSE);
}
