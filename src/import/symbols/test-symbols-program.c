/* SPDX-License-Identifier: MIT */

/* What the tests look up. It prints where some of its calls return to, as offsets in its
 * file. With an argument it writes a Snapshot of its stack in their place. */

#include "test-symbols-snapshot.h"

#include <stdio.h>
#include <ucontext.h>

#define KEPT __attribute__ ((noinline, used)) static
#define INLINED __attribute__ ((always_inline)) static inline

extern const char __executable_start[];
static const char *stack_end;

KEPT void
report (const char *name)
{
  printf ("%s %td\n", name, (const char *) __builtin_return_address (0) - __executable_start);
}

INLINED void
inner (void)
{
  report ("inlined");
}

INLINED void
middle (void)
{
  inner ();
}

KEPT void
outer (void)
{
  report ("plain");
  middle ();
}

KEPT void method (void) __asm__("_ZN3app5Shape4drawEi");
KEPT void rust_function (void) __asm__("_RNvNtCs1234_5paint5tiles5blend");

KEPT void
method (void)
{
  report ("method");
}

KEPT void
rust_function (void)
{
  report ("rust");
}

KEPT void
take_snapshot (void)
{
#ifdef __x86_64__
  static Snapshot snapshot;
  static ucontext_t context;
  const greg_t *registers = context.uc_mcontext.gregs;

  getcontext (&context);
  snapshot = (Snapshot){ (uintptr_t) __executable_start,
                         { registers[REG_RBP], registers[REG_RSP], registers[REG_RIP] } };
  fwrite (&snapshot, sizeof snapshot, 1, stdout);
  fwrite ((const char *) registers[REG_RSP], 1, stack_end - (const char *) registers[REG_RSP],
          stdout);
#endif
}

/* Its frame has no fixed size, and is aligned, which takes an expression to undo. */
KEPT void
descend (int depth)
{
  volatile char aligned[64] __attribute__ ((aligned (64)));
  volatile char *some = __builtin_alloca (depth + 1);

  aligned[0] = *some = 0;
  if (depth > 0)
    descend (depth - 1);
  else
    take_snapshot ();
}

int
main (int argc, char **argv)
{
  stack_end = (const char *) argv;
  if (argc > 1)
    descend (argc);
  else
    {
      outer ();
      method ();
      rust_function ();
    }
  return 0;
}
