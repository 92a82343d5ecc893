test(
  'desktop',
  find_program('test-desktop.sh'),
  args: [desktop_file, metainfo_file, mime_file, meson.project_version()],
  env: test_environment,
  protocol: 'tap',
  timeout: 180,
)

test(
  'help',
  find_program('test-help.sh'),
  args: [weft, weft_cli, man_pages, completion_file],
  env: test_environment,
  protocol: 'tap',
  timeout: 180,
)

test('manifest', find_program('test-manifest.sh'), protocol: 'tap')

if gtk[0].get_variable('targets').contains('wayland')
  test(
    'wayland',
    find_program('test-wayland.sh'),
    args: weft,
    depends: compiled_schemas,
    env: test_environment,
    priority: 1,
    suite: 'window',
    protocol: 'tap',
    timeout: 600,
  )
endif
