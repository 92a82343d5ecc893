/* SPDX-License-Identifier: MIT */

#include "analysis/weft-thread-pattern.h"

#include "analysis/weft-priority.h"
#include "analysis/weft-search.h"
#include "model/weft-task.h"

#include <glib/gi18n.h>

/* One of the three is set. */
typedef struct
{
  char *word;
  GRegex *regex;
  WeftSchedulingClass scheduling_class;
  gboolean excludes;
} Term;

struct _WeftThreadPattern
{
  GArray *terms;
  gboolean includes_all;
  gboolean has_classes;
  char *mistake;
};

/* A thread or a track, and then its process. */
typedef struct
{
  const char *names[2];
  gint64 ids[2];
  WeftSchedulingClass scheduling_class;
} Candidate;

static void
term_clear (gpointer data)
{
  Term *self = data;

  g_free (self->word);
  g_clear_pointer (&self->regex, g_regex_unref);
}

static gboolean
is_regex (WeftText term)
{
  return term.length > 2 && term.data[0] == '/' && weft_text_has_suffix (term, "/");
}

/* Up to the first comma that is not escaped or within brackets, as that of "{1,2}" is. */
static gsize
measure_regex (WeftText text)
{
  gsize length = 0;

  for (int depth = 0; length < text.length && (depth > 0 || text.data[length] != ','); length++)
    if (text.data[length] == '\\')
      length++;
    else
      depth += weft_letter_is_among (text.data[length], "([{")
               - weft_letter_is_among (text.data[length], ")]}");
  return MIN (length, text.length);
}

/* Kernel threads have slashes in their names, so "/0, kworker/" is two words. */
static WeftText
take_term (WeftText *rest)
{
  gsize length = measure_regex (*rest);
  WeftText regex = weft_text_trim ((WeftText){ rest->data, length });

  if (!is_regex (regex))
    return weft_text_trim (weft_text_split (rest, ','));
  *rest = weft_text_after (*rest, MIN (length + 1, rest->length));
  return regex;
}

/* Each returns the mistake, or NULL. */
static char *
parse_regex (Term *term, WeftText text)
{
  g_autofree char *source = g_strndup (text.data + 1, text.length - 2);
  g_autoptr (GError) error = NULL;

  term->regex = g_regex_new (source, G_REGEX_CASELESS, 0, &error);
  return error != NULL ? g_strdup (error->message) : NULL;
}

static char *
parse_class (Term *term, const char *name)
{
  static const char *const names[] = {
    [WEFT_CLASS_FAIR] = "fair", [WEFT_CLASS_REAL_TIME] = "rt", [WEFT_CLASS_DEADLINE] = "deadline"
  };

  for (guint i = WEFT_CLASS_FAIR; i < G_N_ELEMENTS (names); i++)
    if (g_ascii_strcasecmp (name, names[i]) == 0)
      term->scheduling_class = i;
  return term->scheduling_class == WEFT_CLASS_UNKNOWN
             ? g_strdup (_ ("The classes are class:rt, class:deadline and class:fair"))
             : NULL;
}

static char *
parse_term (Term *term, WeftText text)
{
  g_autofree char *word = g_strndup (text.data, text.length);

  if (is_regex (text))
    return parse_regex (term, text);
  if (g_ascii_strncasecmp (word, "class:", strlen ("class:")) == 0)
    return parse_class (term, g_strchug (word + strlen ("class:")));
  term->word = g_steal_pointer (&word);
  return NULL;
}

static void
add_term (WeftThreadPattern *self, WeftText text, gboolean excludes)
{
  Term term = { .excludes = excludes };
  g_autofree char *mistake = parse_term (&term, text);

  if (mistake == NULL)
    {
      g_array_append_val (self->terms, term);
      self->includes_all &= excludes;
      self->has_classes |= term.scheduling_class != WEFT_CLASS_UNKNOWN;
    }
  else if (self->mistake == NULL)
    self->mistake = g_steal_pointer (&mistake);
}

WeftThreadPattern *
weft_thread_pattern_new (const char *text)
{
  WeftThreadPattern *self = g_new0 (WeftThreadPattern, 1);
  WeftText rest = weft_text_of (text != NULL ? text : "");

  self->terms = g_array_new (FALSE, FALSE, sizeof (Term));
  self->includes_all = TRUE;
  g_array_set_clear_func (self->terms, term_clear);

  while ((rest = weft_text_trim (rest)).length > 0)
    {
      gboolean excludes = weft_text_take (&rest, "!");
      WeftText term = take_term (&rest);

      if (term.length > 0)
        add_term (self, term, excludes);
    }
  return self;
}

void
weft_thread_pattern_free (WeftThreadPattern *self)
{
  g_array_unref (self->terms);
  g_free (self->mistake);
  g_free (self);
}

const char *
weft_thread_pattern_get_mistake (const WeftThreadPattern *self)
{
  return self->mistake;
}

static gboolean
term_matches_name (const Term *self, const char *name)
{
  if (self->regex != NULL)
    return name != NULL && g_regex_match (self->regex, name, 0, NULL);
  return weft_text_matches (name, self->word);
}

static gboolean
term_matches (const Term *self, const Candidate *candidate)
{
  gint64 id = self->word != NULL ? weft_text_to_number (weft_text_of (self->word)) : WEFT_UNKNOWN;

  if (self->scheduling_class != WEFT_CLASS_UNKNOWN)
    return self->scheduling_class == candidate->scheduling_class;
  for (gsize i = 0; i < G_N_ELEMENTS (candidate->names); i++)
    if ((id != WEFT_UNKNOWN && id == candidate->ids[i])
        || term_matches_name (self, candidate->names[i]))
      return TRUE;
  return FALSE;
}

static gboolean
matches (const WeftThreadPattern *self, const Candidate *candidate)
{
  gboolean is_included = self->includes_all;

  for (guint i = 0; i < self->terms->len; i++)
    {
      const Term *term = &g_array_index (self->terms, Term, i);

      if (!term->excludes)
        is_included = is_included || term_matches (term, candidate);
      else if (term_matches (term, candidate))
        return FALSE;
    }
  return is_included;
}

gboolean
weft_thread_pattern_matches (const WeftThreadPattern *self, const WeftTrace *trace,
                             WeftThreadId thread)
{
  return self->terms->len == 0
         || weft_thread_pattern_matches_named (
             self, trace, thread, weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX));
}

gboolean
weft_thread_pattern_matches_named (const WeftThreadPattern *self, const WeftTrace *trace,
                                   WeftThreadId thread, const char *name)
{
  WeftProcessId process = weft_trace_get_thread_process (trace, thread);

  return matches (
      self, &(Candidate){
                { name, weft_trace_get_process_name (trace, process) },
                { weft_trace_get_own_id (trace, thread), weft_trace_get_pid (trace, process) },
                self->has_classes ? weft_thread_find_class (trace, thread) : WEFT_CLASS_UNKNOWN });
}

gboolean
weft_thread_pattern_matches_track (const WeftThreadPattern *self, const WeftTrace *trace,
                                   WeftProcessId process, const char *name)
{
  return matches (self, &(Candidate){ { name, weft_trace_get_process_name (trace, process) },
                                      { WEFT_UNKNOWN, weft_trace_get_pid (trace, process) } });
}
