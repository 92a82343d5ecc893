test_variables = {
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
  # GTK 4.16 moved this from the first variable to the second.
  'GDK_DEBUG': 'gl-disable',
  'GDK_DISABLE': 'gl,vulkan',
  'GSK_RENDERER': 'cairo',
  'GTK_A11Y': 'none',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  'TSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'races.supp',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'WEFT_CLI': weft_cli.full_path(),
  'WEFT_DEMO': data_dir / 'demo.dat',
}

home = meson.current_build_dir() / 'home'
test_environment = test_variables + {'XDG_CACHE_HOME': home, 'XDG_CONFIG_HOME': home, 'XDG_DATA_HOME': home}

core_tests = [
  'base',
  'binary',
  'cache',
  'cases',
  'cli',
  'compare',
  'description',
  'dialects',
  'document',
  'dtrace',
  'event-formats',
  'events',
  'export',
  'export-safety',
  'false-findings',
  'faults',
  'flame',
  'graph',
  'incident-scope',
  'incidents',
  'input',
  'json',
  'loader',
  'markers',
  'marks',
  'notes',
  'openharmony',
  'perfetto',
  'perfetto-android',
  'perfetto-samples',
  'record-devices',
  'record',
  'released',
  'rows',
  'scheduling',
  'share',
  'sql',
  'store',
  'summaries',
  'text',
  'verdicts',
  'waits',
]

helper_sources = [
  'weft-answers.c',
  'weft-block-check.c',
  'weft-dat-writer.c',
  'weft-dtrace-log.c',
  'weft-packets.c',
  'weft-profile-script.c',
  'weft-script.c',
  'weft-simulator.c',
  'weft-test-program.c',
  'weft-test.c',
]
test_sources = folder_tests
foreach name : core_tests
  test_sources += {name: files('test-' + name + '.c')}
endforeach
core_test_sources = []
foreach name, source : test_sources
  core_test_sources += source
endforeach

# A precompiled header belongs to one target, so the programs take their objects from this one.
objects = static_library(
  'weft-tests',
  helper_sources,
  core_test_sources,
  c_pch: '../src/pch/weft-core-pch.h',
  dependencies: core,
  build_by_default: false,
)
helpers = declare_dependency(
  link_with: static_library('weft-test', objects: objects.extract_objects(helper_sources)),
  dependencies: core,
)

core_programs = [weft_cli]
foreach name, source : test_sources
  core_programs += executable(
    'test-' + name,
    objects: objects.extract_objects(source),
    link_depends: name in symbols_tests ? symbols_test_program : [],
    dependencies: helpers,
  )
  test(
    name,
    core_programs[-1],
    suite: 'core',
    depends: weft_cli,
    env: test_environment,
    protocol: 'tap',
    timeout: 600,
  )
endforeach

xvfb_run = find_program('xvfb-run', required: false)
display = get_option('b_sanitize') == 'none' ? 100 : 200
driver = declare_dependency(
  link_with: static_library('weft-driver', 'weft-driver.c', dependencies: [helpers, gtk]),
  dependencies: [helpers, app],
)

window_tests = [
  'window',
  'manners',
  'questions',
  'export-window',
  'share-window',
  'rough-use',
  'incident-window',
  'flame-window',
  'waits-window',
  'record-window',
]
foreach name : xvfb_run.found() ? window_tests : []
  # They run side by side, and each clears its notes and its recent files.
  own = home + '-' + name
  display += 10
  test(
    name,
    xvfb_run,
    args: [
      '--auto-servernum',
      # Two that look for a free number at once would find the same one.
      '--server-num=@0@'.format(display),
      '--server-args=-screen 0 1600x1200x24',
      executable('test-' + name, 'test-' + name + '.c', dependencies: driver),
    ],
    env: test_variables + {'XDG_CACHE_HOME': own, 'XDG_CONFIG_HOME': own, 'XDG_DATA_HOME': own},
    # They mostly wait, so they start first and the others fill the gaps.
    priority: 1,
    suite: 'window',
    protocol: 'tap',
    timeout: 600,
  )
endforeach

# It traces the kernel, so it is in no suite.
executable('test-record-button', 'guest/test-record-button.c', dependencies: driver)

subdir('bench')
subdir('fuzz')
subdir('packaging')

# All that the suite `core` needs, which is nothing of GTK.
alias_target('core-tests', core_programs, compiled_schemas)

# For the tests in tests/guest.
executable('plant-stall', 'guest/plant-stall.c', dependencies: dependency('threads'))
executable('plant-work', 'guest/plant-work.c', c_args: ['-O0', '-fno-omit-frame-pointer'])
