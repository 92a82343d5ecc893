demo = files('demo.txt.zst')
data_dir = meson.current_source_dir()
