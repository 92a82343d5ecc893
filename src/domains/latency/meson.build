domain_sources += files('weft-latency-domain.c', 'weft-noise-split.c')
folder_tests += {'latency': files('test-latency.c')}
