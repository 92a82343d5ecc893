/* SPDX-License-Identifier: MIT */

/* Made-up traces with only the tracers' own events, as rtla records them. */

#include "analysis/weft-why-words.h"
#include "weft-script.h"
#include "weft-test.h"

#define PERIOD 1000
#define DUE (50 * PERIOD)

enum
{
  TRACER = 1,
  DRIVER,
};

#define write_as(script, tid, ...)                                                                 \
  ((script)->running[0] = (tid), weft_script_write (script, 0, __VA_ARGS__))

static void
sample (WeftScript *script, int due, int interrupted, int irq, int thread)
{
  write_as (script, interrupted, due + irq, "#%d context irq timer_latency %d ns", due / PERIOD,
            irq * 1000);
  write_as (script, interrupted, due + thread - 1, "thread_noise: a:1 start 1.0 duration 900 ns");
  write_as (script, TRACER, due + thread, "#%d context thread timer_latency %d ns", due / PERIOD,
            thread * 1000);
}

static WeftScript *
begin_timerlat (void)
{
  WeftScript *script = weft_script_new ();

  weft_script_name (script, TRACER, "timerlat/0", 4);
  weft_script_name (script, DRIVER, "flash", 120);
  for (int due = PERIOD; due < DUE; due += PERIOD)
    sample (script, due, 0, 2, 8);
  return script;
}

static void
test_a_late_interrupt_blames_who_ran (void)
{
  g_autoptr (WeftScript) busy = begin_timerlat (), idle = begin_timerlat ();

  sample (busy, DUE, DRIVER, 3000, 3006);
  weft_script_assert_incidents (busy, "latency-spike critical timerlat/0 preemption-off flash 1",
                                "*flash kept interrupts off on CPU 0 for 3.00 ms*");
  sample (idle, DUE, 0, 400, 406);
  weft_script_assert_incidents (idle, "latency-spike warning timerlat/0 idle-exit - 1", NULL);
}

static void
test_the_parts_sum_to_the_spike (void)
{
  g_autoptr (WeftScript) script = begin_timerlat ();
  g_autoptr (WeftIncidents) incidents = NULL;
  g_autoptr (WeftTrace) trace = NULL;
  const WeftIncident *spike;

  write_as (script, DRIVER, DUE + 100, "#50 context irq timer_latency 100000 ns");
  write_as (script, DRIVER, DUE + 400, "irq_noise: can0:24 start 1.050200000 duration 200000 ns");
  write_as (script, DRIVER, DUE + 900,
            "thread_noise: flash:2 start 1.050100000 duration 600000 ns");
  write_as (script, TRACER, DUE + 900, "#50 context thread timer_latency 900000 ns");
  trace = weft_script_load (script);
  incidents = weft_test_find_incidents (trace);
  spike = incidents->entries->pdata[0];

  g_assert_true (spike->harm.stopped_trace);
  g_assert_cmpint (spike->lost[WEFT_DELAY_PREEMPTION_OFF], ==, 100 * WEFT_US);
  g_assert_cmpint (spike->lost[WEFT_DELAY_INTERRUPTS], ==, 200 * WEFT_US);
  g_assert_cmpint (spike->lost[WEFT_DELAY_CPU_CONTENTION], ==, 600 * WEFT_US);
}

static void
test_why_covers_the_late_timer (void)
{
  g_autoptr (WeftScript) script = begin_timerlat ();
  g_autoptr (WeftIncidents) incidents = NULL;
  g_autoptr (WeftTrace) trace = NULL;
  const WeftIncident *spike;

  weft_script_switch (script, 0, DUE - 100, "R", DRIVER);
  write_as (script, DRIVER, DUE + 3000, "#50 context irq timer_latency 3000000 ns");
  weft_script_wake (script, 0, DUE + 3001, TRACER);
  weft_script_switch (script, 0, DUE + 3005, "R", TRACER);
  write_as (script, TRACER, DUE + 3006, "#50 context thread timer_latency 3006000 ns");
  trace = weft_script_load (script);
  incidents = weft_test_find_incidents (trace);
  spike = incidents->entries->pdata[0];

  g_assert_cmpint (weft_range_length (spike->why->range), ==, 3006 * WEFT_US);
  weft_assert_text (weft_why_dup_verdict (spike->why),
                    "for 99 % of it, the timer of timerlat/0 was due while flash held CPU 0");
}

static void
test_steady_latency_is_no_incident (void)
{
  g_autoptr (WeftScript) script = begin_timerlat ();

  weft_script_assert_incidents (script, "", NULL);
}

static void
test_a_gap_of_osnoise (void)
{
  g_autoptr (WeftScript) script = weft_script_new ();

  weft_script_name (script, TRACER, "osnoise/0", 120);
  weft_script_name (script, DRIVER, "flash", 120);
  for (int time = PERIOD; time < DUE; time += PERIOD)
    write_as (script, TRACER, time, "sample_threshold: start 1.0 duration 5000 ns interference 1");
  write_as (script, DRIVER, DUE + 2000, "thread_noise: flash:2 start 1.05 duration 2000000 ns");
  write_as (script, TRACER, DUE + 2001,
            "sample_threshold: start 1.05 duration 2001000 ns interference 1");
  weft_script_assert_incidents (script, "latency-spike critical osnoise/0 cpu-contention flash 1",
                                "osnoise/0 lost CPU 0 for 2.00 ms: *");
}

static void
test_hwlat_blames_the_hardware (void)
{
  g_autoptr (WeftScript) script = weft_script_new ();

  weft_script_name (script, TRACER, "hwlatd", 120);
  write_as (script, TRACER, DUE,
            "#1     inner/outer(us):  230/12    ts:1700000000.000000001 count:2");
  weft_script_assert_incidents (script, "latency-spike warning hwlatd unknown - 1",
                                "hwlatd lost CPU 0 for 230 µs: the hardware or the firmware*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/latency/a-late-interrupt-blames-who-ran",
                   test_a_late_interrupt_blames_who_ran);
  g_test_add_func ("/latency/the-parts-sum-to-the-spike", test_the_parts_sum_to_the_spike);
  g_test_add_func ("/latency/steady-latency-is-no-incident", test_steady_latency_is_no_incident);
  g_test_add_func ("/latency/a-gap-of-osnoise", test_a_gap_of_osnoise);
  g_test_add_func ("/latency/why-covers-the-late-timer", test_why_covers_the_late_timer);
  g_test_add_func ("/latency/hwlat-blames-the-hardware", test_hwlat_blames_the_hardware);

  return g_test_run ();
}
