bench_programs = [
  executable('bench-paint', 'bench-paint.c', dependencies: helpers),
  executable('bench-open', 'bench-open.c', dependencies: app),
]
