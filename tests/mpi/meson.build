mpirun = find_program('mpirun', required: false)
has_mpi = mpi.found() and mpirun.found()

# Open MPI's settings for a container with few cores. Ranks talk through shared memory alone.
mpi_env = {
  'OMPI_ALLOW_RUN_AS_ROOT': '1',
  'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
  'OMPI_MCA_rmaps_base_oversubscribe': '1',
  'OMPI_MCA_mpi_yield_when_idle': '1',
  'OMPI_MCA_btl': 'self,vader',
  'OMPI_MCA_btl_vader_single_copy_mechanism': 'none',
  'OMPI_MCA_pml': 'ob1',
}
if not has_mpi
  test('mpi', skip, args: 'MPI is not installed')
  subdir_done()
endif

collectives = executable('collectives', 'collectives.c',
  include_directories: source_include,
  dependencies: impel_mpi_dep,
)
foreach ranks : ['1', '2', '3', '4']
  program_tests += {'mpi-' + ranks: {
    'command': [mpirun.full_path(), '-n', ranks, collectives],
    'backends': ranks == '3' ? quick_backends + ['sim'] : ['cpu'],
    'env': mpi_env,
  }}
endforeach
