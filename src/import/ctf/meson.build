core_sources += files(
  'weft-ctf-cursor.c',
  'weft-ctf-dialect.c',
  'weft-ctf-folder.c',
  'weft-ctf-format.c',
  'weft-ctf-json.c',
  'weft-ctf-machine.c',
  'weft-ctf-metadata.c',
  'weft-ctf-program.c',
  'weft-ctf-records.c',
  'weft-ctf-rereader.c',
  'weft-ctf-session.c',
  'weft-ctf-stream.c',
  'weft-ctf-trace.c',
  'weft-tsdl-blocks.c',
  'weft-tsdl-scanner.c',
  'weft-tsdl-types.c',
)
folder_tests += {'ctf': files('test-ctf.c', 'test-ctf-writer.c')}
