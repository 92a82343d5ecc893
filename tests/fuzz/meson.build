fuzz_targets = declare_dependency(
  link_with: static_library(
    'weft-fuzz',
    '../weft-block-check.c',
    'weft-exercise.c',
    'weft-fuzz-symbols.c',
    'weft-fuzz-targets.c',
    include_directories: '..',
    dependencies: core,
  ),
  dependencies: core,
)

core_programs += executable('test-found', 'test-found.c', dependencies: fuzz_targets)
test(
  'found',
  core_programs[-1],
  suite: 'core',
  env: test_environment,
  protocol: 'tap',
  timeout: 180,
)

foreach name : ['text', 'tasks', 'dat', 'pages', 'ctf', 'dtrace', 'json', 'perfetto', 'perf', 'hitrace', 'profiler', 'packing', 'notes', 'cache', 'blocks', 'symbols']
  # They need clang, and tests/fuzz/run asks for them.
  executable(
    'fuzz-' + name,
    'fuzzer.c',
    c_args: '-DWEFT_FUZZ_TARGET="@0@"'.format(name),
    link_args: '-fsanitize=fuzzer',
    dependencies: fuzz_targets,
    build_by_default: false,
  )
endforeach
