if get_option('opencl').disabled()
  left_out += {'opencl': '-Dopencl=disabled'}
elif not cc.has_header('CL/cl.h', required: get_option('opencl'))
  left_out += {'opencl': 'it needs CL/cl.h (Debian: opencl-c-headers)'}
else
  plugins += {'opencl': {
    'sources': [
      files('callback.c', 'compiler.c', 'device.c', 'driver.c', 'event.c', 'kernel.c',
        'late_compile.c', 'memory.c', 'plugin.c', 'queue.c', 'quirks.c', 'shutdown.c'),
      embed.process('prelude.cl', preserve_path_from: meson.project_source_root()),
      plugin_sources, ptx_sources,
    ],
    'dependencies': [],
  }}
endif
