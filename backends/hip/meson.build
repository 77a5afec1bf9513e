hip_args = ['-D__HIP_PLATFORM_AMD__']
if fs.is_file('/opt/rocm/include/hip/hiprtc.h')
  hip_args += ['-isystem', '/opt/rocm/include']
endif
hip_headers = declare_dependency(compile_args: hip_args)

if get_option('hip').disabled()
  left_out += {'hip': '-Dhip=disabled'}
elif not cc.has_header_symbol('hip/hip_runtime_api.h', 'hipMemPoolCreate', args: hip_args,
    required: get_option('hip'))
  left_out += {'hip': 'it needs the headers of HIP 5.2 or later (Debian: libamdhip64-dev)'}
else
  hip_compiler_sources = [files('compiler.c', 'targets.c'),
    embed.process('prelude.cl', preserve_path_from: meson.project_source_root())]
  plugins += {'hip': {
    'sources': [files('driver.c', 'plugin.c'), hip_compiler_sources, plugin_sources, gpu_sources,
      rtc_sources],
    'dependencies': [hip_headers],
  }}
endif
