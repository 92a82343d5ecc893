executable('bench-paint', 'bench-paint.c', dependencies: helpers)
executable('bench-markers', 'bench-markers.c', dependencies: core)
executable('bench-flame', 'bench-flame.c', dependencies: core)
executable('bench-stages', 'bench-stages.c', dependencies: core)
executable('bench-sql', 'bench-sql.c', dependencies: core)
executable('bench-cancel', 'bench-cancel.c', dependencies: core)
executable('bench-open', 'bench-open.c', dependencies: app)

kshark = dependency('libkshark', required: false, include_type: 'system')
if kshark.found()
  executable('bench-kshark', 'bench-kshark.c', dependencies: kshark)
endif
