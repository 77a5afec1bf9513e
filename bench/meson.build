# Programs that set Impel against its peers. None is built by default: see tools/compare-peers.
# They find the library in the folder above their own, so a build folder can be moved whole.

nvcc = find_program('nvcc', required: false)
ccache = find_program('ccache', required: false)
nvcc_args = ['-arch=' + get_option('peer_arch'), '-std=c++17', '-O3', '-DNDEBUG']

# The toolkit's own CUB has no top-k, find or segmented scan, so the peers need a newer one.
cccl = get_option('peer_cccl')
cub_args = ['-I' + cccl, '-Xcompiler=-fPIC', '-Xfatbin=-compress-all']

# Each entry is NAME: [arguments, sources]. CUB and Thrust compile slowly, hence the many objects.
nvcc_groups = {
  'agreement': [['-I@SOURCE_ROOT@/include'], [
    'agreement/main.cu', 'agreement/elementwise.cu', 'agreement/folding.cu',
    'agreement/ordering.cu', 'agreement/selecting.cu',
  ]],
  'radix': [cub_args, ['cuda/radix.cu']],
  'forms': [cub_args, [
    'cuda/cub_moves.cu', 'cuda/cub_reduce.cu', 'cuda/cub_scan.cu', 'cuda/cub_select.cu',
    'cuda/cub_sort.cu', 'cuda/cub_ranks.cu', 'cuda/cub_segmented_sort.cu',
    'cuda/cub_segmented_sums.cu', 'cuda/cub_segmented_ranks.cu', 'cuda/cub_groups.cu',
    'cuda/cub_half_sums.cu', 'cuda/thrust.cu', 'cuda/tiled.cu',
  ]],
  'host': [cub_args, ['host/with_thrust.cu']],
  'pipelines': [cub_args, ['pipelines/with_cub.cu', 'pipelines/with_thrust.cu']],
}
nvcc_objects = {}
foreach name, group : nvcc.found() ? nvcc_groups : {}
  objects = []
  foreach source : group[1]
    objects += custom_target(
      input: source,
      output: source.underscorify() + '.o',
      depfile: source.underscorify() + '.d',
      command: (ccache.found() ? [ccache] : []) + [
        nvcc, nvcc_args, group[0], '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
      ],
    )
  endforeach
  nvcc_objects += {name: objects}
endforeach

if nvcc.found()
  custom_target(
    input: nvcc_objects['agreement'],
    output: 'thrust-agreement',
    depends: [libimpel] + plugin_targets,
    command: [
      nvcc, nvcc_args, '@INPUT@', '-o', '@OUTPUT@',
      '-L' + meson.project_build_root(), '-limpel', '-Xlinker', '-rpath,$ORIGIN/..:$ORIGIN',
    ],
  )
endif

if not add_languages('cpp', required: false, native: false)
  subdir_done()
endif
cxx = meson.get_compiler('cpp')
peer_settings = {
  'build_by_default': false,
  'override_options': ['cpp_std=c++17', 'optimization=3', 'debug=false'],
}
# What a user's own code gets: Impel's operators, and the plain loops that they are set against.
user_settings = peer_settings + {
  'override_options': ['cpp_std=c++17', 'optimization=2', 'debug=false'],
}

common = static_library('common', 'buffers.cpp', 'options.cpp', 'report.cpp', 'timing.cpp',
  include_directories: public_include,
  kwargs: user_settings,
)
matrix = static_library('matrix',
  'matrix/elements.cpp', 'matrix/families.cpp', 'matrix/grid.cpp', 'matrix/inputs.cpp',
  'matrix/kernels.cpp', 'matrix/matrix.cpp', 'matrix/peer.cpp', 'matrix/row.cpp',
  'matrix/trial.cpp', 'matrix/workers.cpp',
  include_directories: public_include,
  kwargs: user_settings,
)

# Impel against itself. The user's operators come from each C compiler that is installed.
user_operators = []
foreach name : ['gcc', 'clang']
  compiler = find_program(name, required: false)
  if compiler.found()
    user_operators += custom_target(
      input: 'own/operators.c',
      output: 'operators-' + name + '.o',
      depfile: 'operators-' + name + '.d',
      command: [
        compiler, '-O2', '-fPIC', '-I@SOURCE_ROOT@/include',
        '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
      ],
    )
  endif
endforeach
foreach name, sources : {
  'own-costs': ['own/costs.cpp', 'own/calls.cpp', user_operators],
  'own-first-use': ['own/first_use.cpp', 'own/calls.cpp'],
  'own-oversize': ['own/oversize.cpp'],
  'own-scaling': ['own/scaling.cpp'],
  'own-matrix': ['own/matrix.cpp'],
}
  executable(name, sources,
    link_with: [matrix, common],
    dependencies: impel_dep,
    kwargs: peer_settings,
  )
endforeach

toolkit = nvcc.found() ? fs.parent(fs.parent(nvcc.full_path())) : ''
if nvcc.found() and cccl != ''
  cuda_runtime = declare_dependency(
    compile_args: ['-isystem', toolkit / 'include'],
    link_args: ['-L' + toolkit / 'lib64', '-lcudart_static', '-lrt'],
    dependencies: system_deps,
  )
  # A library, so that cuda/with_torch.py can load it into the process that has PyTorch.
  shared_module('peers-cuda', 'cuda/entry.cpp', nvcc_objects['forms'], nvcc_objects['radix'],
    name_prefix: '',
    link_with: [matrix, common],
    dependencies: [impel_dep, cuda_runtime],
    kwargs: peer_settings,
  )
  executable('peers-host', 'host/main.cpp', nvcc_objects['host'],
    link_with: common,
    dependencies: [impel_dep, cuda_runtime],
    kwargs: user_settings,
  )
  executable('peers-pipelines',
    'pipelines/inputs.cpp', 'pipelines/main.cpp', 'pipelines/with_impel.cpp',
    nvcc_objects['pipelines'], nvcc_objects['radix'],
    link_with: common,
    dependencies: [impel_dep, cuda_runtime],
    kwargs: user_settings,
  )
endif

opencl_loader = dependency('OpenCL', required: false)
boost = dependency('boost', required: false)
if opencl_loader.found() and boost.found()
  executable('peers-opencl', 'opencl/main.cpp',
    link_with: common,
    dependencies: [impel_dep, opencl_loader, boost] + system_deps,
    kwargs: peer_settings,
  )
endif

# The CPU peers are built for the processor that will run them, as their users would build them.
cpu_args = cxx.get_supported_arguments('-march=' + get_option('peer_cpu')) + ['-DNDEBUG']
loops = static_library('loops', 'cpu/loops.cpp', 'cpu/ordered_loops.cpp',
  cpp_args: cpu_args,
  kwargs: user_settings,
)
cpu_sources = ['cpu/main.cpp']
highway = dependency('libhwy-contrib', required: false)
tbb = dependency('tbb', required: false)
openmp = dependency('openmp', language: 'cpp', required: false)
atomic = cxx.find_library('atomic', required: false)
if highway.found()
  cpu_sources += 'cpu/vqsort.cpp'
endif
if openmp.found()
  cpu_sources += 'cpu/threaded_loops.cpp'
endif
if openmp.found() and atomic.found() and cxx.has_header('ips4o.hpp')
  cpu_sources += 'cpu/ips4o.cpp'
endif
if tbb.found()
  cpu_sources += 'cpu/standard.cpp'
endif
if cccl != '' and tbb.found() and openmp.found()
  cpu_sources += 'cpu/thrust.cpp'
  cpu_args += ['-isystem', cccl, '-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP']
endif
executable('peers-cpu', cpu_sources,
  cpp_args: cpu_args,
  link_whole: loops,
  link_with: [matrix, common],
  dependencies: [
    impel_dep, highway, dependency('libhwy', required: false), tbb, openmp, atomic, system_deps,
  ],
  kwargs: peer_settings,
)
