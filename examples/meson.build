example_common = static_library('example',
  'common/csr.c', 'common/example.c', 'common/fasta.c', 'common/lines.c', 'common/matrix_market.c',
  c_args: strict_args,
  include_directories: public_include,
)

# Each is NAME: its dependencies beyond Impel.
example_programs = {
  'bfs': [], 'cell_list': [], 'framework': [], 'graph': [], 'group_by': [], 'kmer_count': [],
  'nosync': [], 'spmv': [], 'two_devices': [],
}
mpi = dependency('mpi', language: 'c', required: false, include_type: 'system')
if mpi.found()
  example_programs += {'mpi_sort': [mpi]}
endif

examples = {}
foreach name, dependencies : example_programs
  examples += {name: executable(name, name + '.c',
    c_args: strict_args,
    link_with: example_common,
    dependencies: [impel_dep] + dependencies,
  )}
endforeach
