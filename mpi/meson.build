# The optional library for MPI. It uses only Impel's public API.
libimpel_mpi = library('impel-mpi', 'cuts.c', 'ranks.c', 'runs.c', 'sort.c', 'team.c', 'totals.c',
  c_args: strict_args,
  dependencies: [impel_dep, mpi],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
impel_mpi_dep = declare_dependency(
  link_with: libimpel_mpi,
  include_directories: '.',
  dependencies: [impel_dep, mpi],
)
meson.override_dependency('impel-mpi', impel_mpi_dep)
install_headers('impel-mpi.h')

# The program's own mpicc adds the flags of MPI.
import('pkgconfig').generate(
  name: 'impel-mpi',
  description: 'Impel\'s algorithms over the ranks of an MPI communicator',
  libraries: ['-L${libdir}', '-limpel-mpi'],
  requires: 'impel',
)
