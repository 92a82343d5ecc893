core_sources += files(
  'weft-address-space.c',
  'weft-debuginfod.c',
  'weft-elf-symbols.c',
  'weft-folder-index.c',
  'weft-inlines.c',
  'weft-kernel-symbols.c',
  'weft-modules.c',
  'weft-program-image.c',
  'weft-stored-files.c',
  'weft-symbol-file.c',
  'weft-symbol-report.c',
  'weft-symbol-search.c',
  'weft-symbol-table.c',
  'weft-symbolizer.c',
  'weft-unwinder.c',
)

symbol_dependencies = [
  dependency('libdw', version: '>= 0.188'),
  dependency('libelf'),
  dependency('gmodule-no-export-2.0', include_type: 'system'),
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h'),
]

symbols_tests = {
  'debuginfod': files('test-debuginfod.c'),
  'symbols': files('test-symbols.c'),
  'unwinder': files('test-unwinder.c'),
}
folder_tests += symbols_tests

# It is built the same way whatever the options, and with no sanitizer.
symbols_test_object = custom_target(
  input: 'test-symbols-program.c',
  output: 'test-symbols-program.o',
  depend_files: 'test-symbols-snapshot.h',
  command: [
    cc.cmd_array(),
    ['-D_GNU_SOURCE', '-O1', '-g', '-fPIE', '-fomit-frame-pointer', '-U_FORTIFY_SOURCE'],
    ['-c', '@INPUT@', '-o', '@OUTPUT@'],
  ],
)
symbols_test_program = custom_target(
  input: symbols_test_object,
  output: 'test-symbols-program',
  command: [
    cc.cmd_array(),
    ['-pie', '-Wl,--build-id=0x0123456789abcdef0123456789abcdef01234567'],
    ['@INPUT@', '-o', '@OUTPUT@'],
  ],
)
