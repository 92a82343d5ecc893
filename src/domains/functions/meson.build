domain_sources += files(
  'weft-function-stack.c',
  'weft-functions-domain.c',
)
folder_tests += {'functions': files('test-functions.c')}
