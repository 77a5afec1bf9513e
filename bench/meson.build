# Programs that set Impel against its peers. None is built by default: see tools/compare-peers.
# They find the library in the folder above their own, so a build folder can be moved whole.

# Each entry is NAME: sources. Objects are built one by one, since CUB and Thrust compile slowly.
nvcc_programs = {
  'peers-cuda': [
    'report.cpp', 'cuda/main.cpp', 'cuda/rows.cpp', 'cuda/inputs.cu',
    'cuda/cub_linear.cu', 'cuda/cub_others.cu', 'cuda/cub_sort.cu',
    'cuda/thrust_linear.cu', 'cuda/thrust_others.cu', 'cuda/thrust_sort.cu',
    'cuda/pipelines/inputs.cpp', 'cuda/pipelines/measure.cpp',
    'cuda/pipelines/with_impel.cpp', 'cuda/pipelines/with_thrust.cu',
  ],
  'thrust-agreement': [
    'agreement/main.cu', 'agreement/elementwise.cu', 'agreement/folding.cu',
    'agreement/ordering.cu', 'agreement/selecting.cu',
  ],
}

nvcc = find_program('nvcc', required: false)
ccache = find_program('ccache', required: false)
nvcc_args = ['-arch=' + get_option('peer_arch'), '-std=c++17', '-O3', '-DNDEBUG']

foreach name, sources : nvcc.found() ? nvcc_programs : {}
  objects = []
  foreach source : sources
    objects += custom_target(
      input: source,
      output: source.underscorify() + '.o',
      depfile: source.underscorify() + '.d',
      command: (ccache.found() ? [ccache] : []) + [
        nvcc, nvcc_args, '-I@SOURCE_ROOT@/include',
        '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
      ],
    )
  endforeach
  custom_target(
    input: objects,
    output: name,
    depends: [libimpel] + plugin_targets,
    command: [
      nvcc, nvcc_args, '@INPUT@', '-o', '@OUTPUT@',
      '-L' + meson.project_build_root(), '-limpel', '-Xlinker', '-rpath,$ORIGIN/..:$ORIGIN',
    ],
  )
endforeach

if not add_languages('cpp', required: false, native: false)
  subdir_done()
endif
cxx = meson.get_compiler('cpp')
peer_settings = {
  'build_by_default': false,
  'override_options': ['cpp_std=c++17', 'optimization=3', 'debug=false'],
}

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
own_parts = static_library('own', 'report.cpp', 'own/buffers.cpp', 'own/calls.cpp',
  include_directories: public_include,
  kwargs: peer_settings,
)
foreach name, sources : {
  'own-costs': ['own/costs.cpp', user_operators],
  'own-first-use': ['own/first_use.cpp'],
  'own-scaling': ['own/scaling.cpp'],
}
  executable(name, sources, link_with: own_parts, dependencies: impel_dep, kwargs: peer_settings)
endforeach

opencl_loader = dependency('OpenCL', required: false)
boost = dependency('boost', required: false)
if opencl_loader.found() and boost.found()
  executable('peers-opencl', 'report.cpp', 'opencl/main.cpp',
    dependencies: [impel_dep, opencl_loader, boost] + system_deps,
    kwargs: peer_settings,
  )
endif

# The CPU peers are built for the processor that will run them, as their users would build them.
cpu_sources = ['report.cpp', 'cpu/main.cpp']
cpu_args = cxx.get_supported_arguments('-march=' + get_option('peer_cpu')) + ['-DNDEBUG']
highway = dependency('libhwy-contrib', required: false)
tbb = dependency('tbb', required: false)
openmp = dependency('openmp', language: 'cpp', required: false)
if highway.found()
  cpu_sources += 'cpu/vqsort.cpp'
endif
if tbb.found()
  cpu_sources += 'cpu/standard.cpp'
endif
if nvcc.found() and tbb.found() and openmp.found()
  toolkit = fs.parent(fs.parent(nvcc.full_path()))
  cpu_sources += 'cpu/thrust.cpp'
  cpu_args += [
    '-isystem', toolkit / 'include/cccl', '-isystem', toolkit / 'include',
    '-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP',
  ]
endif
executable('peers-cpu', cpu_sources,
  cpp_args: cpu_args,
  dependencies: [impel_dep, highway, dependency('libhwy', required: false), tbb, openmp] + system_deps,
  kwargs: peer_settings,
)
