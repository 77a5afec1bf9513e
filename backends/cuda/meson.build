cuda_roots = ['/usr/local/cuda', '/opt/cuda']
nvcc = find_program('nvcc', required: false)
if nvcc.found()
  cuda_roots = [fs.parent(fs.parent(nvcc.full_path()))] + cuda_roots
endif

cuda_args = []
cuda_library_dirs = []
foreach root : cuda_roots
  if cuda_args.length() == 0 and root != '/usr' and fs.is_file(root / 'include/nvrtc.h')
    cuda_args = ['-isystem', root / 'include']
    cuda_library_dirs = [root / 'lib64', root / 'lib']
  endif
endforeach
cuda_headers = declare_dependency(compile_args: cuda_args)

if get_option('cuda').disabled()
  left_out += {'cuda': '-Dcuda=disabled'}
elif not (cc.has_header('nvrtc.h', args: cuda_args, required: get_option('cuda'))
    and cc.has_header_symbol('cuda.h', 'CUDA_ERROR_MPS_CLIENT_TERMINATED', args: cuda_args,
      required: get_option('cuda')))
  left_out += {'cuda': 'it needs cuda.h and nvrtc.h, from CUDA 12 or later'}
else
  cuda_compiler_sources = [files('compiler.c', 'literals.c', 'targets.c'), ptx_sources,
    embed.process('prelude.cl', preserve_path_from: meson.project_source_root())]
  cuda_driver_sources = files('driver.c')
  plugins += {'cuda': {
    'sources': [files('plugin.c'), cuda_driver_sources, cuda_compiler_sources, plugin_sources,
      gpu_sources, rtc_sources],
    'dependencies': [cuda_headers],
  }}
endif
