core_sources = files(
  'analysis/weft-facts.c',
  'analysis/weft-filter.c',
  'analysis/weft-statistics.c',
  'analysis/weft-wake-links.c',
  'base/weft-arena.c',
  'base/weft-column.c',
  'base/weft-error.c',
  'base/weft-heap.c',
  'base/weft-program.c',
  'base/weft-string-pool.c',
  'base/weft-text.c',
  'base/weft-time.c',
  'decoders/weft-decoding.c',
  'decoders/weft-irq-decoder.c',
  'decoders/weft-switch-decoder.c',
  'decoders/weft-task-decoder.c',
  'decoders/weft-thread-table.c',
  'decoders/weft-wakeup-decoder.c',
  'formats/input/weft-archive.c',
  'formats/input/weft-filter.c',
  'formats/input/weft-store.c',
  'formats/text/weft-chunk.c',
  'formats/text/weft-line.c',
  'formats/text/weft-payload.c',
  'formats/text/weft-refusal.c',
  'formats/text/weft-text-format.c',
  'formats/text/weft-text-types.c',
  'formats/weft-batch.c',
  'formats/weft-input.c',
  'graph/weft-bar.c',
  'graph/weft-canvas.c',
  'graph/weft-label-cache.c',
  'graph/weft-navigation.c',
  'graph/weft-paint-frame.c',
  'graph/weft-paint-rows.c',
  'graph/weft-paint-selection.c',
  'graph/weft-painter.c',
  'graph/weft-picture.c',
  'graph/weft-row-options.c',
  'graph/weft-rows.c',
  'graph/weft-ruler.c',
  'graph/weft-theme.c',
  'graph/weft-view.c',
  'loader/weft-loader.c',
  'loader/weft-pipeline.c',
  'loader/weft-sorter.c',
  'model/weft-problem.c',
  'model/weft-record.c',
  'model/weft-span.c',
  'model/weft-state.c',
  'model/weft-trace-build.c',
  'model/weft-trace.c',
  'model/weft-track.c',
  'tables/weft-runs-table.c',
  'tables/weft-states-table.c',
  'tables/weft-table-rows.c',
  'tables/weft-table-writer.c',
  'tables/weft-table.c',
  'tables/weft-threads-table.c',
  'tables/weft-wakeups-table.c',
)

core_dependencies = [
  dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('pangocairo', include_type: 'system'),
  dependency('libarchive'),
  dependency('liblzma'),
  dependency('libzstd'),
  dependency('zlib'),
  dependency('threads'),
  cc.find_library('m', required: false),
]

# Everything but the two programs. It is built without GTK's headers, so none of it can use them.
core = declare_dependency(
  link_with: static_library(
    'weft-core',
    core_sources,
    include_directories: includes,
    dependencies: core_dependencies,
  ),
  include_directories: includes,
  dependencies: core_dependencies,
)

weft_cli = executable(
  'weft-cli',
  'cli/main.c',
  'cli/weft-info-command.c',
  'cli/weft-render-command.c',
  'cli/weft-request.c',
  dependencies: core,
  install: true,
)

app_sources = files(
  'app/weft-application.c',
  'app/weft-compat.c',
  'app/weft-details-pane.c',
  'app/weft-document.c',
  'app/weft-graph-actions.c',
  'app/weft-graph-pointer.c',
  'app/weft-graph.c',
  'app/weft-lazy-list.c',
  'app/weft-page.c',
  'app/weft-problems-button.c',
  'app/weft-refresher.c',
  'app/weft-table-view.c',
  'app/weft-welcome.c',
  'app/weft-window.c',
)

gtk = [
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
]

# A library, so that tests can make the real window. It is linked whole to keep the resources.
app = declare_dependency(
  link_whole: static_library('weft-app', app_sources, resources, dependencies: [core, gtk]),
  dependencies: [core, gtk],
)

weft = executable('weft', 'app/main.c', dependencies: app, install: true)
