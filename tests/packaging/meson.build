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
