# Programs that set Impel against its peers. None is built by default: see tools/compare-peers.
# They find the library in the folder above their own, so a build folder can be moved whole.

# Each entry is NAME: sources. Objects are built one by one, since CUB and Thrust compile slowly.
nvcc_programs = {
  'peers-cuda': [
    'report.cpp', 'cuda/main.cpp', 'cuda/rows.cpp', 'cuda/inputs.cu',
    'cuda/cub_linear.cu', 'cuda/cub_others.cu', 'cuda/cub_sort.cu',
    'cuda/thrust_linear.cu', 'cuda/thrust_others.cu', 'cuda/thrust_sort.cu',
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
