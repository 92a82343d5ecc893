/* SPDX-License-Identifier: MIT */

/* Jobs on their way through a GPU's driver. The stages of one job share a ring, a channel and a
 * stamp, and a completion retires every job of its ring and channel up to its own stamp. */

#include "import/decode/weft-lanes.h"

#include <glib/gi18n.h>

/* If one completion retires this many jobs, it says nothing about when each of them ended. */
#define UNRELIABLE_JOBS 100

/* In the order of a job's stages, so that an export has the source of a flow first. */
static const WeftLaneKindInfo prepare_slices = { "gpu-prepare", WEFT_SLICES_ARE_ASYNC };
static const WeftLaneKindInfo queue_slices = { "gpu-queue", WEFT_SLICES_ARE_ASYNC };
static const WeftLaneKindInfo gpu_slices = { "gpu", WEFT_SLICES_ARE_ASYNC, N_ ("GPU Contexts") };
static const WeftLaneKindInfo exec_slices = { "gpu-exec", WEFT_SLICES_ARE_ASYNC,
                                              N_ ("GPU Contexts") };

static const WeftProblemKindInfo unreliable = {
  "unreliable",
  N_ ("The GPU’s driver reported completions too seldom, so those jobs were dropped")
};
static const WeftProblemKindInfo context_changed = {
  "context-changed", N_ ("GPU jobs whose stages name different contexts were dropped")
};
static const WeftProblemKindInfo bad_time = {
  "bad-gpu-time", N_ ("GPU records with impossible times were left out")
};

typedef struct
{
  gint64 time; /* WEFT_UNKNOWN if there was no such stage */
  WeftThreadId thread;
  gint32 pid;
} Stage;

typedef struct
{
  guint64 ring, channel, stamp;
  guint64 context;
} JobKey;

typedef struct
{
  JobKey key;
  gboolean changed_context;
  Stage prepare, queue, last;
} Job;

typedef struct
{
  char text[96];
} Name;

/* What the jobs of one process and context on one engine share. */
typedef struct
{
  JobKey key;
  gint32 pid;
  Name engine, context;
  WeftLaneSet *queue, *gpu; /* NULL until it is filled */
  WeftString prepare_track, prepare_name;
} Route;

typedef struct
{
  GTree *jobs;
  GTree *executions; /* the gint64 start of each that is under way, by its whole key */
  GHashTable *types; /* by context */
  GPtrArray *retired;
  WeftLaneKind prepare_kind, queue_kind, gpu_kind, exec_kind;
  Route routes[128]; /* the latest, by a hash */
} Gpu;

static int
compare_jobs (gconstpointer first, gconstpointer second, gpointer with_context)
{
  const JobKey *a = first, *b = second;

  if (a->ring != b->ring)
    return WEFT_COMPARE (a->ring, b->ring);
  if (a->channel != b->channel)
    return WEFT_COMPARE (a->channel, b->channel);
  return a->stamp != b->stamp || with_context == NULL ? WEFT_COMPARE (a->stamp, b->stamp)
                                                      : WEFT_COMPARE (a->context, b->context);
}

static void
init (gpointer state)
{
  *(Gpu *) state = (Gpu){ g_tree_new_full (compare_jobs, NULL, g_free, NULL),
                          g_tree_new_full (compare_jobs, state, g_free, g_free),
                          g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL),
                          g_ptr_array_new_with_free_func (g_free),
                          weft_lane_kind_of (&prepare_slices),
                          weft_lane_kind_of (&queue_slices),
                          weft_lane_kind_of (&gpu_slices),
                          weft_lane_kind_of (&exec_slices) };
}

static void
clear (gpointer state)
{
  Gpu *self = state;

  g_tree_unref (self->jobs);
  g_tree_unref (self->executions);
  g_hash_table_unref (self->types);
  g_ptr_array_unref (self->retired);
}

static void
note_type (Gpu *self, const WeftGpuRecord *record)
{
  static const char *const types[] = { "UNKNOWN", "GL", "CL", "Media", "Metal" };
  const char *type = types[record->type < G_N_ELEMENTS (types) ? record->type : 0];

  if (g_hash_table_lookup (self->types, &record->context) == type)
    return;

  g_hash_table_insert (self->types, g_memdup2 (&record->context, sizeof record->context),
                       (gpointer) type);
  for (gsize i = 0; i < G_N_ELEMENTS (self->routes); i++)
    self->routes[i].gpu = NULL;
}

/* A log has very many jobs, and printf would be much of their cost. */
static inline Name
join_number (const char *word, const char *separator, guint64 number, guint base)
{
  char digits[24], *first = digits + sizeof digits;
  Name name;

  *--first = '\0';
  do
    *--first = "0123456789abcdef"[number % base];
  while ((number /= base) > 0);
  memcpy (stpcpy (stpcpy (name.text, word), separator), first,
          (gsize) (digits + sizeof digits - first));
  return name;
}

/* "Render-1" */
static Name
name_engine (const JobKey *key)
{
  static const char *const rings[] = { "Render", "Media", "Blit", "VEBox" };

  return join_number (key->ring < G_N_ELEMENTS (rings) ? rings[key->ring] : "UNKNOWN", "-",
                      key->channel, 10);
}

/* "GL-7" */
static Name
name_context (const Gpu *self, const JobKey *key)
{
  const char *type = g_hash_table_lookup (self->types, &key->context);

  return key->context != 0 ? join_number (type != NULL ? type : "UNKNOWN", "-", key->context, 10)
                           : (Name){ "System" };
}

static WeftString
intern_joined (WeftScope *scope, const char *first, const char *second)
{
  char text[2 * sizeof (Name)];

  return weft_trace_intern (scope->trace,
                            weft_text_between (text, stpcpy (stpcpy (text, first), second)));
}

/* "GL-7: 1a" */
static WeftSliceLabel
label_job (WeftScope *scope, const Name *name, const JobKey *key)
{
  return (WeftSliceLabel){ weft_trace_intern (
      scope->trace, weft_text_of (join_number (name->text, ": ", key->stamp, 16).text)) };
}

static const Route *
find_route (Gpu *self, WeftScope *scope, const JobKey *key, gint32 pid)
{
  guint64 hash =
      weft_id_add (weft_id_add (key->context ^ (guint64) pid << 32, key->ring), key->channel);
  Route *route = &self->routes[(hash >> 1) % G_N_ELEMENTS (self->routes)];

  if (route->gpu != NULL && route->pid == pid && route->key.context == key->context
      && route->key.ring == key->ring && route->key.channel == key->channel)
    return route;

  *route = (Route){ *key, pid, name_engine (key), name_context (self, key) };
  route->queue = weft_lane_set_get (
      scope, self->queue_kind, WEFT_OWNER_PROCESS,
      pid >= 0 ? weft_thread_table_ensure_process (&scope->threads, pid) : WEFT_NO_PROCESS,
      intern_joined (scope, "Queue ", route->engine.text));
  route->gpu = weft_lane_set_get (scope, self->gpu_kind, WEFT_OWNER_DEVICE, 0,
                                  intern_joined (scope, route->context.text, ""));
  route->prepare_track = intern_joined (scope, "GPU prepare", "");
  route->prepare_name = intern_joined (scope, "Prepare ", route->engine.text);
  return route;
}

static void
add_spans (Gpu *self, WeftScope *scope, const Job *job)
{
  const Stage *queue = job->queue.time != WEFT_UNKNOWN ? &job->queue : &job->last;
  const Route *route = find_route (self, scope, &job->key, queue->pid);
  WeftSlicePoint queued =
      weft_lane_set_add (route->queue, scope, (WeftRange){ queue->time, scope->record->time },
                         label_job (scope, &route->context, &job->key));
  WeftSlicePoint run =
      weft_lane_set_add (route->gpu, scope, (WeftRange){ job->last.time, scope->record->time },
                         label_job (scope, &route->engine, &job->key));

  weft_lanes_add_flow (scope, queued, run);
  if (job->prepare.time != WEFT_UNKNOWN && job->prepare.thread != WEFT_NO_THREAD)
    weft_lanes_add_flow (
        scope,
        weft_lane_set_add (weft_lane_set_get (scope, self->prepare_kind, WEFT_OWNER_THREAD,
                                              job->prepare.thread, route->prepare_track),
                           scope, (WeftRange){ job->prepare.time, job->last.time },
                           (WeftSliceLabel){ route->prepare_name }),
        queued);
}

static void
complete (Gpu *self, WeftScope *scope, JobKey key)
{
  for (GTreeNode *node;
       (node = g_tree_lower_bound (self->jobs, &(JobKey){ key.ring, key.channel })) != NULL
       && compare_jobs (g_tree_node_key (node), &key, NULL) <= 0;)
    {
      g_ptr_array_add (self->retired, g_tree_node_key (node));
      g_tree_steal (self->jobs, g_tree_node_key (node));
    }

  if (self->retired->len >= UNRELIABLE_JOBS)
    weft_scope_report (scope, weft_problem_kind_of (&unreliable), NULL);
  for (guint i = 0; i < self->retired->len && self->retired->len < UNRELIABLE_JOBS; i++)
    if (((const Job *) self->retired->pdata[i])->changed_context)
      weft_scope_report (scope, weft_problem_kind_of (&context_changed), NULL);
    else
      add_spans (self, scope, self->retired->pdata[i]);
  g_ptr_array_set_size (self->retired, 0);
}

static void
add_stage (Gpu *self, WeftScope *scope, JobKey key, WeftGpuRole role)
{
  Stage stage = { scope->record->time, scope->writer != NULL ? scope->writer->id : WEFT_NO_THREAD,
                  scope->record->pid };
  Job *job = g_tree_lookup (self->jobs, &key);

  if (job == NULL)
    {
      job = g_memdup2 (&(Job){ key, .prepare.time = WEFT_UNKNOWN, .queue.time = WEFT_UNKNOWN },
                       sizeof *job);
      g_tree_insert (self->jobs, job, job);
    }
  job->changed_context |= key.context != job->key.context;
  job->last = stage;
  if (role == WEFT_GPU_PREPARE && job->prepare.time == WEFT_UNKNOWN)
    job->prepare = stage;
  if (role == WEFT_GPU_QUEUE && job->queue.time == WEFT_UNKNOWN)
    job->queue = stage;
}

/* The timestamp in the record is of a past event, so it cannot be far ahead of the record's own. */
static void
execute (Gpu *self, WeftScope *scope, JobKey key, const WeftGpuRecord *record)
{
  const gint64 *start =
      record->role == WEFT_GPU_END_EXECUTION ? g_tree_lookup (self->executions, &key) : NULL;
  gint64 time = (gint64) record->inner_time;
  Name engine, context;

  if (time <= 0 || time > MIN (scope->record->time + WEFT_SECOND, WEFT_TIME_MAX)
      || (start != NULL && time < *start))
    weft_scope_report (scope, weft_problem_kind_of (&bad_time), NULL);
  else if (record->role == WEFT_GPU_BEGIN_EXECUTION)
    g_tree_insert (self->executions, g_memdup2 (&key, sizeof key), g_memdup2 (&time, sizeof time));
  else if (start == NULL)
    weft_scope_report (scope, WEFT_PROBLEM_ORPHAN, NULL);
  else
    {
      engine = name_engine (&key);
      context = name_context (self, &key);
      weft_lane_set_add (weft_lane_set_get (scope, self->exec_kind, WEFT_OWNER_DEVICE, 0,
                                            intern_joined (scope, context.text, " execution")),
                         scope, (WeftRange){ *start, time }, label_job (scope, &engine, &key));
      g_tree_remove (self->executions, &key);
    }
}

static void
on_record (gpointer state, WeftScope *scope)
{
  const WeftGpuRecord *record = &scope->record->gpu;
  JobKey key = { record->ring, record->channel, record->stamp, record->context };

  if (record->has_type)
    note_type (state, record);
  if (record->role <= WEFT_GPU_STAGE)
    add_stage (state, scope, key, record->role);
  else if (record->role == WEFT_GPU_COMPLETE)
    complete (state, scope, key);
  else if (record->role != WEFT_GPU_CONTEXT)
    execute (state, scope, key, record);
}

static const WeftDecoder decoder = {
  .state_size = sizeof (Gpu),
  .init = init,
  .clear = clear,
  .handlers = { [WEFT_RECORD_GPU] = on_record },
};

const WeftDomain weft_gpu_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &decoder),
  .lane_kinds =
      WEFT_LIST (WeftLaneKindInfo, &prepare_slices, &queue_slices, &gpu_slices, &exec_slices),
  .problem_kinds = WEFT_LIST (WeftProblemKindInfo, &unreliable, &context_changed, &bad_time),
};
