/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-incident-scope.h"

static const char *const prefixes[WEFT_N_TERM_KINDS] = {
  [WEFT_FOCUS_PROCESS] = "focus-process:",
  [WEFT_FOCUS_THREAD] = "focus-thread:",
  [WEFT_MUTE_THREAD] = "mute-thread:",
  [WEFT_MUTE_CAUSE] = "mute-cause:",
};

/* What has no name goes by its id. The text is valid UTF-8, as the notes need. */
static char *
dup_name (WeftTermKind kind, const WeftTrace *trace, guint32 id)
{
  gboolean is_process = kind == WEFT_FOCUS_PROCESS;
  const char *name;
  gint64 number;

  if (kind == WEFT_MUTE_CAUSE)
    return g_strdup (weft_delay_cause_get_name (id));
  if (is_process ? id == WEFT_NO_PROCESS : !weft_thread_id_is_real (id))
    return NULL;

  name = is_process ? weft_trace_get_process_name (trace, id)
                    : weft_trace_get_thread_name (trace, id, WEFT_TIME_MAX);
  if (name != NULL && *name != '\0')
    return g_utf8_make_valid (name, -1);
  number = is_process ? weft_trace_get_pid (trace, id) : weft_trace_get_tid (trace, id);
  return number != WEFT_UNKNOWN ? g_strdup_printf ("%" G_GINT64_FORMAT, number) : NULL;
}

char *
weft_term_new (WeftTermKind kind, const WeftTrace *trace, guint32 id)
{
  g_autofree char *name = NULL;

  g_return_val_if_fail (kind < WEFT_N_TERM_KINDS && trace != NULL, NULL);

  name = dup_name (kind, trace, id);
  return name != NULL ? g_strconcat (prefixes[kind], name, NULL) : NULL;
}

WeftTermKind
weft_term_parse (const char *term, const char **name)
{
  g_return_val_if_fail (term != NULL, WEFT_N_TERM_KINDS);

  for (WeftTermKind kind = 0; kind < WEFT_N_TERM_KINDS; kind++)
    if (g_str_has_prefix (term, prefixes[kind]) && g_utf8_validate (term, -1, NULL))
      {
        if (name != NULL)
          *name = term + strlen (prefixes[kind]);
        return kind;
      }
  return WEFT_N_TERM_KINDS;
}

char *
weft_term_dup_subject (const char *term)
{
  const char *name = term;
  WeftTermKind kind;

  g_return_val_if_fail (term != NULL, NULL);

  kind = weft_term_parse (term, &name);
  if (kind == WEFT_MUTE_CAUSE && weft_delay_cause_from_name (name) < WEFT_N_DELAY_CAUSES)
    return g_strdup (weft_delay_cause_get_title (weft_delay_cause_from_name (name)));
  return weft_dup_printable_name (name);
}

gboolean
weft_term_applies (const char *term, const WeftTrace *trace)
{
  const char *sought;
  WeftTermKind kind;
  guint n;

  g_return_val_if_fail (term != NULL && trace != NULL, FALSE);

  if ((kind = weft_term_parse (term, &sought)) == WEFT_N_TERM_KINDS)
    return FALSE;
  n = kind == WEFT_MUTE_CAUSE      ? WEFT_N_DELAY_CAUSES
      : kind == WEFT_FOCUS_PROCESS ? weft_trace_count_processes (trace)
                                   : weft_trace_count_threads (trace);
  for (guint id = 0; id < n; id++)
    {
      g_autofree char *name = dup_name (kind, trace, id);

      if (g_strcmp0 (name, sought) == 0)
        return TRUE;
    }
  return FALSE;
}

typedef struct
{
  const WeftTrace *trace;
  const char *const *terms;
  gboolean uses[WEFT_N_TERM_KINDS];
} Scope;

static gboolean
has_term (const Scope *self, WeftTermKind kind, guint32 id)
{
  g_autofree char *term = self->uses[kind] ? weft_term_new (kind, self->trace, id) : NULL;

  return term != NULL && g_strv_contains (self->terms, term);
}

static gboolean
has_focus_on (const Scope *self, WeftProcessId process, WeftThreadId thread)
{
  return (!self->uses[WEFT_FOCUS_PROCESS] || has_term (self, WEFT_FOCUS_PROCESS, process))
         && (!self->uses[WEFT_FOCUS_THREAD] || has_term (self, WEFT_FOCUS_THREAD, thread));
}

/* A story is also that of the thread that was held up in it, and of the others that it touched. */
static gboolean
is_in_focus (const Scope *self, const WeftIncident *incident)
{
  const GPtrArray *others[] = { incident->repeats, incident->effects };
  WeftThreadId held = incident->delay.thread;

  if (has_focus_on (self, incident->harm.process, incident->harm.work.thread)
      || (self->uses[WEFT_FOCUS_THREAD]
          && has_focus_on (self, weft_trace_get_thread_process (self->trace, held), held)))
    return TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    for (guint j = 0; j < others[i]->len; j++)
      if (is_in_focus (self, others[i]->pdata[j]))
        return TRUE;
  return FALSE;
}

static gboolean
is_wanted (const Scope *self, const WeftIncident *incident)
{
  return !has_term (self, WEFT_MUTE_THREAD, incident->harm.work.thread)
         && !has_term (self, WEFT_MUTE_CAUSE, incident->delay.cause)
         && is_in_focus (self, incident);
}

/* Muting a thread must not hide the deadline that another missed in the same story. */
static WeftIncident *
find_stand_in (const Scope *self, const WeftIncident *hidden)
{
  if (!has_term (self, WEFT_MUTE_THREAD, hidden->harm.work.thread))
    return NULL;
  for (guint i = 0; i < hidden->effects->len; i++)
    {
      WeftIncident *effect = hidden->effects->pdata[i];

      if (effect->harm.kind != WEFT_HARM_STALL && effect->harm.kind != WEFT_HARM_SYSTEM
          && is_wanted (self, effect))
        return effect;
    }
  return NULL;
}

WeftScopedIncidents *
weft_scoped_incidents_new (WeftIncidents *incidents, const char *const *terms)
{
  WeftScopedIncidents *self;
  Scope scope;

  g_return_val_if_fail (incidents != NULL && terms != NULL, NULL);

  scope = (Scope){ weft_markers_get_trace (incidents->markers), terms };
  WEFT_FOREACH (term, terms)
    {
      WeftTermKind kind = weft_term_parse (term, NULL);

      if (kind < WEFT_N_TERM_KINDS && !scope.uses[kind])
        scope.uses[kind] = weft_term_applies (term, scope.trace);
    }

  self = g_atomic_rc_box_new (WeftScopedIncidents);
  *self = (WeftScopedIncidents){ weft_incidents_ref (incidents), g_ptr_array_new () };
  for (guint i = 0; i < incidents->entries->len; i++)
    {
      WeftIncident *entry = incidents->entries->pdata[i];

      if (!is_wanted (&scope, entry))
        {
          self->n_hidden++;
          entry = find_stand_in (&scope, entry);
        }
      if (entry != NULL)
        g_ptr_array_add (self->entries, entry);
    }
  return self;
}

WeftScopedIncidents *
weft_scoped_incidents_ref (WeftScopedIncidents *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftScopedIncidents *self = data;

  g_ptr_array_unref (self->entries);
  weft_incidents_unref (self->incidents);
}

void
weft_scoped_incidents_unref (WeftScopedIncidents *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
weft_scoped_incidents_group (WeftScopedIncidents *self)
{
  g_autoptr (GPtrArray) ranked = NULL;

  g_return_if_fail (self != NULL);

  ranked = self->entries;
  self->entries = g_ptr_array_sized_new (ranked->len);
  for (guint i = 0; i < ranked->len; i++)
    {
      const WeftIncident *worst = ranked->pdata[i];

      for (guint j = i; worst != NULL && j < ranked->len; j++)
        if (ranked->pdata[j] != NULL
            && ((const WeftIncident *) ranked->pdata[j])->harm.process == worst->harm.process)
          g_ptr_array_add (self->entries, g_steal_pointer (&ranked->pdata[j]));
    }
}
