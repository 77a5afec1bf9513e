# Each version has a folder to itself, for LD_LIBRARY_PATH.
stand_in = {
  'sources': [files('compiler.c', 'events.c', 'graphs.c', 'runtime.c', 'streams.c'),
    cuda_driver_sources, cuda_compiler_sources,
    embed.process('amdgcn.cl', preserve_path_from: meson.project_source_root()),
    plugin_sources, gpu_sources, rtc_sources],
  'include_directories': source_include,
  'dependencies': system_deps + [cuda_headers, hip_headers],
  'gnu_symbol_visibility': 'hidden',
}
stand_ins = {}
subdir('hip5')
subdir('hip6')
