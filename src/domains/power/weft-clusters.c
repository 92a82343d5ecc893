/* SPDX-License-Identifier: MIT */

/* Groups CPUs by their capacities, else by their declared top speeds, else by the speeds that they
 * were seen to take. */

#include "domains/power/weft-power-domain.h"

/* Enough to meet every step of a cluster's table of speeds. */
#define MOST_SAMPLES 100000
/* Hardware that picks any speed has no table to compare. */
#define MOST_SPEEDS 128
/* A cluster that was never busy looks slower than it is, so closer tops tell nothing. */
#define LEAST_RATIO_OF_TOPS 1.1

typedef struct
{
  gint64 rank;        /* its capacity or its top speed */
  GHashTable *speeds; /* a set, in kHz; NULL if the rank is declared */
  guint n_cpus;
} Cluster;

static void
clear_cluster (gpointer data)
{
  g_clear_pointer (&((Cluster *) data)->speeds, g_hash_table_unref);
}

static GHashTable *
list_speeds (const WeftTrace *trace, WeftCpuInfo *cpu)
{
  GHashTable *speeds = g_hash_table_new (NULL, NULL);
  WeftTrackView view = weft_trace_view_lane (trace, cpu->frequency);

  for (guint64 i = 0; i < view.length; i += view.length / MOST_SAMPLES + 1)
    {
      double khz = weft_counter_value (weft_track_view_item (&view, i).value);

      if (khz > 0 && khz < G_MAXINT32 && g_hash_table_size (speeds) <= MOST_SPEEDS)
        g_hash_table_add (speeds, GUINT_TO_POINTER ((guint) khz));
    }
  return speeds;
}

static guint
count_common (GHashTable *a, GHashTable *b)
{
  GHashTableIter iter;
  gpointer speed;
  guint n = 0;

  for (g_hash_table_iter_init (&iter, a); g_hash_table_iter_next (&iter, &speed, NULL);)
    n += g_hash_table_contains (b, speed);
  return n;
}

/* The trace may start between two CPUs' reports of one change, so one speed may differ. */
static gboolean
are_alike (const Cluster *a, const Cluster *b)
{
  guint common;

  if (a->speeds == NULL)
    return a->rank == b->rank;
  common = count_common (a->speeds, b->speeds);
  return g_hash_table_size (a->speeds) + g_hash_table_size (b->speeds) - 2 * common <= (common > 2);
}

/* Takes `own`. */
static guint
join_cluster (GArray *clusters, Cluster own)
{
  guint i = 0;

  while (i < clusters->len && !are_alike (&g_array_index (clusters, Cluster, i), &own))
    i++;
  if (i == clusters->len)
    g_array_append_val (clusters, own);
  else
    clear_cluster (&own);
  g_array_index (clusters, Cluster, i).rank =
      MAX (g_array_index (clusters, Cluster, i).rank, own.rank);
  g_array_index (clusters, Cluster, i).n_cpus++;
  return i;
}

/* Whether the speeds that were seen show different kinds of core. Those are numbered from the
 * slowest, and have tables of their own; like cores that were loaded unevenly share one table. */
static gboolean
speeds_tell_classes (const GArray *clusters)
{
  gboolean has_group = FALSE;

  for (guint i = 0; i < clusters->len; i++)
    {
      const Cluster *cluster = &g_array_index (clusters, Cluster, i);

      has_group |= cluster->n_cpus > 1;
      if (g_hash_table_size (cluster->speeds) > MOST_SPEEDS
          || (i > 0
              && (cluster->rank <= cluster[-1].rank
                  || count_common (cluster[-1].speeds, cluster->speeds)
                         == MIN (g_hash_table_size (cluster[-1].speeds),
                                 g_hash_table_size (cluster->speeds)))))
        return FALSE;
    }
  return has_group && clusters->len > 1
         && (double) g_array_index (clusters, Cluster, 1).rank
                >= LEAST_RATIO_OF_TOPS * (double) g_array_index (clusters, Cluster, 0).rank;
}

/* Some processors let their best cores run a little faster than the others, which are no less big.
 */
static gboolean
declared_tops_tell_classes (const GArray *clusters)
{
  gint64 least = G_MAXINT64, most = 0;

  for (guint i = 0; i < clusters->len; i++)
    {
      least = MIN (least, g_array_index (clusters, Cluster, i).rank);
      most = MAX (most, g_array_index (clusters, Cluster, i).rank);
    }
  return (double) most >= LEAST_RATIO_OF_TOPS * (double) least;
}

static WeftCpuClass
get_class (const GArray *clusters, gint64 rank)
{
  gboolean has_slower = FALSE, has_faster = FALSE;

  for (guint i = 0; i < clusters->len; i++)
    {
      has_slower |= g_array_index (clusters, Cluster, i).rank < rank;
      has_faster |= g_array_index (clusters, Cluster, i).rank > rank;
    }
  return has_slower   ? (has_faster ? WEFT_CPU_CLASS_MIDDLE : WEFT_CPU_CLASS_BIG)
         : has_faster ? WEFT_CPU_CLASS_LITTLE
                      : WEFT_CPU_CLASS_NONE;
}

void
weft_find_clusters (const WeftTrace *trace, GArray *cpus, gboolean declared_max)
{
  g_autoptr (GArray) clusters = g_array_new (FALSE, FALSE, sizeof (Cluster));
  WeftCpuInfo *first = (WeftCpuInfo *) cpus->data, *end = first + cpus->len;
  gboolean has_capacities = TRUE, has_classes;

  g_array_set_clear_func (clusters, clear_cluster);
  for (const WeftCpuInfo *cpu = first; cpu < end; cpu++)
    has_capacities &= cpu->capacity > 0;

  for (WeftCpuInfo *cpu = first; cpu < end; cpu++)
    if (has_capacities || (declared_max && cpu->max_khz > 0))
      cpu->cluster =
          join_cluster (clusters, (Cluster){ has_capacities ? cpu->capacity : cpu->max_khz });
    else if (!declared_max && cpu->frequency != WEFT_NO_LANE && cpu->max_khz > 0)
      cpu->cluster = join_cluster (clusters, (Cluster){ cpu->max_khz, list_speeds (trace, cpu) });

  has_classes =
      has_capacities
      || (declared_max ? declared_tops_tell_classes (clusters) : speeds_tell_classes (clusters));
  for (WeftCpuInfo *cpu = first; cpu < end; cpu++)
    {
      gint64 rank =
          cpu->cluster != WEFT_UNKNOWN ? g_array_index (clusters, Cluster, cpu->cluster).rank : 0;

      if (rank > 0 && !has_capacities)
        cpu->max_khz = rank;
      if (rank > 0 && has_classes)
        cpu->cpu_class = get_class (clusters, rank);
    }
}
