example_common = static_library('example',
  'common/csr.c', 'common/example.c', 'common/fasta.c', 'common/lines.c', 'common/matrix_market.c',
  c_args: strict_args,
  include_directories: public_include,
)

# Each is NAME: its dependencies beyond Impel.
example_programs = {
  'bfs': [], 'cell_list': [], 'framework': [], 'graph': [], 'group_by': [], 'heat': [],
  'kmer_count': [], 'nosync': [], 'sample_tokens': [], 'spmv': [], 'two_devices': [],
}
if mpi.found()
  example_programs += {'mpi_sort': [impel_mpi_dep]}
endif

examples = {}
foreach name, dependencies : example_programs
  examples += {name: executable(name, name + '.c',
    c_args: strict_args,
    link_with: example_common,
    dependencies: [impel_dep] + dependencies,
  )}
endforeach

# These stand alone, as a user's first programs would.
foreach name : ['run_length', 'summary_statistics', 'word_count']
  examples += {name: executable(name, 'ports' / name + '.c',
    c_args: strict_args,
    dependencies: impel_dep,
  )}
endforeach

if 'cuda' in plugins and nvcc.found()
  examples += {'cuda_runtime': custom_target(
    input: 'cuda_runtime.cu',
    output: 'cuda_runtime',
    depfile: 'cuda_runtime.d',
    depends: libimpel,
    build_by_default: true,
    command: [
      nvcc, '-O2', '-Xcompiler=-Wall,-Wextra', get_option('werror') ? '-Werror=all-warnings' : [],
      '-I@SOURCE_ROOT@/include', '-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@',
      '-L' + meson.project_build_root(), '-limpel',
      '-Xlinker', '-rpath,$ORIGIN/..',
    ],
  )}
endif
