/* SPDX-License-Identifier: MIT */

#include "import/perfetto/weft-clocks.h"

#include "base/weft-number.h"
#include "base/weft-time.h"

#define NO_CLOCK G_MAXUINT32

/* Clocks that are further than this from the target are left as they are. */
#define LONGEST_CHAIN 4

typedef struct
{
  gint64 time;
  gint64 offset;
} Step;

typedef struct
{
  guint32 next;   /* on the way to the target */
  guint distance; /* from it, plus 1; 0 if there is no way */
  GArray *steps;  /* by time; may be NULL */
} Clock;

struct _WeftClocks
{
  GHashTable *numbers; /* plus 1 */
  GArray *clocks;
  GArray *readings; /* each snapshot ends with one of NO_CLOCK */
};

static void
clock_clear (gpointer data)
{
  g_clear_pointer (&((Clock *) data)->steps, g_array_unref);
}

WeftClocks *
weft_clocks_new (void)
{
  WeftClocks self = { g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL),
                      g_array_new (FALSE, TRUE, sizeof (Clock)),
                      g_array_new (FALSE, FALSE, sizeof (WeftClockReading)) };

  g_array_set_clear_func (self.clocks, clock_clear);
  return g_memdup2 (&self, sizeof self);
}

void
weft_clocks_free (WeftClocks *self)
{
  g_hash_table_unref (self->numbers);
  g_array_unref (self->clocks);
  g_array_unref (self->readings);
  g_free (self);
}

guint32
weft_clocks_number (WeftClocks *self, guint64 key)
{
  guint32 number = GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, &key));

  if (number == 0)
    g_hash_table_insert (
        self->numbers, g_memdup2 (&key, sizeof key),
        GUINT_TO_POINTER (number = g_array_set_size (self->clocks, self->clocks->len + 1)->len));
  return number - 1;
}

void
weft_clocks_add_snapshot (WeftClocks *self, const WeftClockReading *readings, guint n)
{
  for (guint i = 0; i < n; i++)
    if (readings[i].time >= 0 && readings[i].time < WEFT_TIME_MAX)
      g_array_append_val (self->readings, readings[i]);
  g_array_append_vals (self->readings, &(WeftClockReading){ NO_CLOCK }, 1);
}

static Clock *
get_clock (const WeftClocks *self, guint32 clock)
{
  return &g_array_index (self->clocks, Clock, clock);
}

/* Links the snapshot's further clocks to one of its clocks at `distance`. */
static void
link_snapshot (WeftClocks *self, const WeftClockReading *readings, guint distance)
{
  for (const WeftClockReading *near = readings; near->clock != NO_CLOCK; near++)
    for (const WeftClockReading *far = readings;
         get_clock (self, near->clock)->distance == distance && far->clock != NO_CLOCK; far++)
      {
        Clock *clock = get_clock (self, far->clock);

        if (clock->distance == 0)
          *clock = (Clock){ near->clock, distance + 1, g_array_new (FALSE, FALSE, sizeof (Step)) };
        if (clock->distance == distance + 1 && clock->next == near->clock)
          g_array_append_vals (clock->steps, &(Step){ far->time, near->time - far->time }, 1);
      }
}

static int
compare_steps (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const Step *) a)->time, ((const Step *) b)->time);
}

void
weft_clocks_set_target (WeftClocks *self, guint32 clock)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (clock < self->clocks->len);

  get_clock (self, clock)->distance = 1;
  for (guint distance = 1; distance <= LONGEST_CHAIN; distance++)
    for (guint i = 0; i < self->readings->len; i++)
      if (i == 0 || g_array_index (self->readings, WeftClockReading, i - 1).clock == NO_CLOCK)
        link_snapshot (self, &g_array_index (self->readings, WeftClockReading, i), distance);

  for (guint i = 0; i < self->clocks->len; i++)
    if (get_clock (self, i)->steps != NULL)
      g_array_sort (get_clock (self, i)->steps, compare_steps);
}

/* By the latest snapshot that is not after the time, or else by the first. */
gboolean
weft_clocks_convert (const WeftClocks *self, guint32 number, gint64 *time)
{
  const Clock *clock = get_clock (self, number);

  for (; clock->distance > 1 && *time >= 0 && *time < WEFT_TIME_MAX;
       clock = get_clock (self, clock->next))
    {
      const Step *step = &g_array_index (clock->steps, Step, 0);

      for (guint n = clock->steps->len; n > 1; n -= n / 2)
        if (step[n / 2].time <= *time)
          step += n / 2;
      *time += step->offset;
    }
  return clock->distance > 0;
}
