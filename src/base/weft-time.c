/* SPDX-License-Identifier: MIT */

#include "base/weft-time.h"

#include "base/weft-digits.h"
#include "base/weft-error.h"
#include "base/weft-text.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <stdio.h>

typedef struct
{
  const char *symbol;
  gint64 size;
} Unit;

/* Largest first. Of two spellings, the first is printed. */
static const Unit units[] = {
  { "h", WEFT_HOUR }, { "min", WEFT_MINUTE }, { "s", WEFT_SECOND }, { "ms", WEFT_MS },
  { "µs", WEFT_US },  { "μs", WEFT_US },      { "us", WEFT_US },    { "ns", 1 },
  { "ticks", 1 },
};

static const Unit *
unit_for (gint64 scale)
{
  const Unit *unit = units;

  while (unit->size > MAX (scale, 1))
    unit++;
  return unit;
}

G_GNUC_PRINTF (1, 2) static WeftLabel label_printf (const char *format, ...)
{
  WeftLabel label;
  va_list arguments;

  va_start (arguments, format);
  g_vsnprintf (label.text, sizeof label.text, format, arguments);
  va_end (arguments);
  return label;
}

WeftLabel
weft_format_count (guint64 count)
{
  g_autofree char *grouped = weft_dup_grouped_digits (label_printf ("%" PRIu64, count).text);

  return label_printf ("%s", grouped);
}

static WeftLabel
format_ticks (gint64 ticks)
{
  return label_printf (ngettext ("%s tick", "%s ticks", (gulong) ticks),
                       weft_format_count ((guint64) ticks).text);
}

/* `unit` is a power of ten. */
static WeftLabel
format_decimal (gint64 value, const Unit *unit, gsize least_decimals)
{
  /* Adding the unit preserves the leading zeros; the extra first digit is then skipped. */
  WeftLabel fraction = label_printf ("%" PRId64, value % unit->size + unit->size);
  char *decimals = fraction.text + 1;

  for (gsize n = strlen (decimals); n > least_decimals && decimals[n - 1] == '0'; n--)
    decimals[n - 1] = '\0';
  return label_printf ("%" PRId64 "%s%s %s", value / unit->size, *decimals != '\0' ? "." : "",
                       decimals, unit->symbol);
}

static WeftLabel
format_sexagesimal (gint64 duration)
{
  const Unit *large = unit_for (duration);
  const Unit *small = large + 1;
  gint64 rest = duration % large->size / small->size;

  if (rest == 0)
    return label_printf ("%" PRId64 " %s", duration / large->size, large->symbol);
  return label_printf ("%" PRId64 " %s %" PRId64 " %s", duration / large->size, large->symbol, rest,
                       small->symbol);
}

WeftLabel
weft_format_duration (gint64 duration, WeftClock clock)
{
  gint64 precision = 1;
  gsize decimals = 0;
  const Unit *unit;

  if (clock == WEFT_CLOCK_TICKS)
    return format_ticks (duration);
  if (duration >= 2 * WEFT_MINUTE)
    return format_sexagesimal (duration);

  while (duration / precision >= 1000)
    precision *= 10;
  duration = (duration + precision / 2) / precision * precision;
  unit = unit_for (MIN (duration, WEFT_SECOND));
  for (gint64 limit = 100; limit > 1 && duration / unit->size < limit; limit /= 10)
    decimals++;
  return format_decimal (duration, unit, decimals);
}

WeftLabel
weft_format_exact (gint64 duration, gint64 scale, WeftClock clock)
{
  if (clock == WEFT_CLOCK_TICKS)
    return format_ticks (duration);
  if (scale >= WEFT_MINUTE && duration >= WEFT_MINUTE && duration % WEFT_MINUTE == 0)
    return format_sexagesimal (duration);
  return format_decimal (duration, unit_for (MIN (scale, WEFT_SECOND)), 0);
}

WeftLabel
weft_format_time (gint64 time, WeftClock clock)
{
  if (clock == WEFT_CLOCK_TICKS)
    return label_printf ("%" PRId64, time);
  return format_decimal (time, unit_for (WEFT_SECOND), time % WEFT_US == 0 ? 6 : 9);
}

gboolean
weft_check_overlap (WeftRange trace, WeftRange asked, WeftClock clock, GError **error)
{
  g_return_val_if_fail (trace.start <= trace.end, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return weft_range_overlaps (trace, asked)
         || weft_fail (
             error, WEFT_ERROR_USAGE, _ ("%s is not in the trace, which lasts from %s to %s"),
             weft_format_exact (asked.start > trace.start ? asked.start : asked.end,
                                asked.start > trace.start ? WEFT_SECOND : asked.end, clock)
                 .text,
             weft_format_time (trace.start, clock).text, weft_format_time (trace.end, clock).text);
}

/* 0 if `symbol` is no unit. */
static gint64
unit_size (WeftText symbol, gboolean has_point)
{
  if (symbol.length == 0)
    return has_point ? WEFT_SECOND : 1;
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (weft_text_is (symbol, units[i].symbol))
      return units[i].size;
  return 0;
}

gboolean
weft_parse_time (const char *text, gint64 origin, WeftClock clock, gint64 *time, GError **error)
{
  WeftText rest;
  WeftText decimals = { "", 0 };
  gint64 base;
  gint64 whole, size = 0;
  const char *p;

  g_return_val_if_fail (text != NULL, FALSE);
  g_return_val_if_fail (time != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  rest = weft_text_trim (weft_text_of (text));
  base = weft_text_take (&rest, "+") ? origin : 0;
  /* A time copied from ftrace text ends with a colon. */
  rest.length -= weft_text_has_suffix (rest, ":");
  p = weft_scan_digits (rest.data, weft_text_end (rest), &whole);
  if (p != NULL)
    {
      if (*p == '.')
        {
          decimals = (WeftText){ p + 1, strspn (p + 1, "0123456789") };
          p = weft_text_end (decimals);
        }
      size = unit_size (weft_text_trim (weft_text_between (p, weft_text_end (rest))),
                        decimals.length > 0);
    }

  if (size == 0)
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("“%s” is not a time. Write 3466292000, 3.466292s or +20ms"), text);
  if (clock == WEFT_CLOCK_TICKS && size != 1)
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("This trace counts ticks, so “%s” must be a whole number"), text);
  if (whole >= (WEFT_TIME_MAX - base) / size)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("The time “%s” is too large"), text);

  *time = base + whole * size;
  for (gsize i = 0; i < decimals.length; i++)
    {
      size /= 10;
      *time += (decimals.data[i] - '0') * size;
    }
  return TRUE;
}

gboolean
weft_parse_duration (const char *text, WeftClock clock, gint64 *duration, GError **error)
{
  WeftText rest;

  g_return_val_if_fail (text != NULL, FALSE);
  g_return_val_if_fail (duration != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  rest = weft_text_trim (weft_text_of (text));
  /* "16.7" would be seconds, which nobody means. */
  if (rest.length == 0 || !weft_is_digit (rest.data[0])
      || (weft_is_digit (rest.data[rest.length - 1]) && strchr (text, '.') != NULL)
      || !weft_parse_time (text, 0, WEFT_CLOCK_NANOSECONDS, duration, NULL))
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("“%s” is not a duration. Write 5ms, 200us or 16.667ms"), text);
  return weft_parse_time (text, 0, clock, duration, error);
}
