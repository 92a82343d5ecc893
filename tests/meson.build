test_environment = environment(
  {
    'G_TEST_SRCDIR': meson.current_source_dir(),
    'G_TEST_BUILDDIR': meson.current_build_dir(),
    'G_DEBUG': 'gc-friendly',
    'G_SLICE': 'always-malloc',
    'LC_ALL': 'C.UTF-8',
    'GIO_USE_VFS': 'local',
    'GSETTINGS_BACKEND': 'memory',
    'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data' / 'schemas',
    'DBUS_SESSION_BUS_ADDRESS': 'disabled:',
    'GDK_BACKEND': 'x11',
    'GDK_DEBUG': 'gl-disable',
    'GSK_RENDERER': 'cairo',
    'GTK_A11Y': 'none',
    'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
    # The suppressions name callers, which the fast unwinder does not find beyond GLib.
    'ASAN_OPTIONS': 'fast_unwind_on_malloc=0:malloc_context_size=8',
    'TSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'races.supp',
    'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
    'XDG_CACHE_HOME': meson.current_build_dir() / 'home',
    'XDG_CONFIG_HOME': meson.current_build_dir() / 'home',
    'XDG_DATA_HOME': meson.current_build_dir() / 'home',
    'WEFT_CLI': weft_cli.full_path(),
    'WEFT_DEMO': data_dir / 'demo.dat',
  },
)

helpers = declare_dependency(
  link_with: static_library(
    'weft-test',
    'weft-answers.c',
    'weft-dat-writer.c',
    'weft-simulator.c',
    'weft-test.c',
    dependencies: core,
  ),
  dependencies: core,
)

core_tests = [
  'base',
  'binary',
  'cache',
  'cases',
'cli',
  'compare',
  'dialects',
  'dtrace',
  'event-formats',
  'events',
  'export',
  'export-safety',
'false-findings',
'faults',
  'graph',
  'input',
  'json',
  'loader',
  'markers',
  'marks',
  'notes',
  'perfetto',
  'released',
'scheduling',
  'sql',
  'summaries',
  'tasks',
  'text',
  'verdicts',
]

foreach name : core_tests
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: helpers),
    depends: weft_cli,
    env: test_environment,
    protocol: 'tap',
    timeout: 600,
  )
endforeach

xvfb_run = find_program('xvfb-run', required: false)
driver = declare_dependency(
  link_with: static_library('weft-driver', 'weft-driver.c', dependencies: [helpers, gtk]),
  dependencies: [helpers, app],
)

foreach name : xvfb_run.found() ? ['window', 'manners', 'questions', 'export-window', 'rough-use'] : []
  test(
    name,
    xvfb_run,
    args: [
      '--auto-servernum',
      '--server-args=-screen 0 1600x1200x24',
      executable('test-' + name, 'test-' + name + '.c', dependencies: driver),
    ],
    env: test_environment,
    is_parallel: false,
    suite: 'window',
    protocol: 'tap',
    timeout: 600,
  )
endforeach

subdir('bench')
subdir('fuzz')
subdir('packaging')
