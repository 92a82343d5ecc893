/* SPDX-License-Identifier: MIT */

#include "report/weft-renamed-incident.h"

#include "report/weft-renamed-trace.h"

WeftRenaming
weft_renaming_new (WeftTrace *original, WeftAliases *aliases)
{
  return (WeftRenaming){ aliases, weft_trace_new_renamed (original, aliases),
                         g_ptr_array_new_with_free_func (g_free),
                         g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref),
                         g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref) };
}

void
weft_renaming_clear (WeftRenaming *self)
{
  g_clear_pointer (&self->lists, g_ptr_array_unref);
  g_clear_pointer (&self->arrays, g_ptr_array_unref);
  g_clear_pointer (&self->blocks, g_ptr_array_unref);
  g_clear_pointer (&self->trace, weft_trace_unref);
  g_clear_pointer (&self->aliases, weft_aliases_unref);
}

static gpointer
keep (GPtrArray *owner, gpointer data)
{
  g_ptr_array_add (owner, data);
  return data;
}

static char *
copy_text (WeftRenaming *self, const char *text)
{
  return keep (self->blocks, weft_aliases_dup_text (self->aliases, text));
}

static const WeftWaitLink *
copy_waits (WeftRenaming *self, const WeftWaitLink *wait)
{
  const WeftWaitLink *first = NULL, **place = &first;

  for (; wait != NULL; wait = wait->outer)
    {
      WeftWaitLink *copy = keep (self->blocks, g_memdup2 (wait, sizeof *wait));

      copy->name = copy_text (self, wait->name);
      *place = copy;
      place = &copy->outer;
    }
  return first;
}

/* Its steps are not put into words, and are left out. */
WeftWhy *
weft_renaming_copy_why (WeftRenaming *self, const WeftWhy *why)
{
  WeftWhy copy;

  if (why == NULL)
    return NULL;

  copy = (WeftWhy){ .trace = self->trace,
                    .thread = why->thread,
                    .range = why->range,
                    .shares = keep (self->arrays, g_array_copy (why->shares)),
                    .blocked_in = copy_text (self, why->blocked_in) };
  for (guint i = 0; i < copy.shares->len; i++)
    {
      WeftShare *share = &g_array_index (copy.shares, WeftShare, i);

      share->slice = copy_text (self, share->slice);
      share->function = copy_text (self, share->function);
      share->reason.detail = copy_text (self, share->reason.detail);
      share->reason.wait = copy_waits (self, share->reason.wait);
    }
  return keep (self->blocks, g_memdup2 (&copy, sizeof copy));
}

static WeftIncident *
copy_alone (WeftRenaming *self, const WeftIncident *incident)
{
  WeftIncident *copy = keep (self->blocks, g_memdup2 (incident, sizeof *incident));

  copy->harm.name = copy_text (self, incident->harm.name);
  copy->harm.known_delay.name = copy_text (self, incident->harm.known_delay.name);
  copy->delay.name = copy_text (self, incident->delay.name);
  copy->slice = copy_text (self, incident->slice);
  copy->hot.names = copy_text (self, incident->hot.names);
  copy->blocked_in = copy_text (self, incident->blocked_in);
  copy->waited_in = copy_text (self, incident->waited_in);
  copy->why = NULL;
  copy->repeats = copy->effects = NULL;
  return copy;
}

static GPtrArray *
copy_others (WeftRenaming *self, const GPtrArray *others)
{
  GPtrArray *copies = keep (self->lists, g_ptr_array_new ());

  for (guint i = 0; i < others->len; i++)
    g_ptr_array_add (copies, copy_alone (self, others->pdata[i]));
  return copies;
}

WeftIncident *
weft_renaming_copy_incident (WeftRenaming *self, const WeftIncident *incident)
{
  WeftIncident *copy;

  if (incident == NULL)
    return NULL;
  copy = copy_alone (self, incident);
  copy->why = weft_renaming_copy_why (self, incident->why);
  copy->repeats = copy_others (self, incident->repeats);
  copy->effects = copy_others (self, incident->effects);
  return copy;
}
