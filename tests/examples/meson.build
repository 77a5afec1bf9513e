examples_env = {'EXAMPLES': meson.project_build_root() / 'examples'}
scripts = {
  'kmer_count': python, 'sparse': python, 'queries': python, 'ports': python, 'numerics': python,
}

# Debian's NumPy serves Debian's Python, which may not be the first on the path.
foreach name : ['python3', '/usr/bin/python3']
  candidate = find_program(name, required: false)
  if candidate.found() and run_command(candidate, '-c', 'import numpy', check: false).returncode() == 0
    scripts += {'arrays': candidate}
    break
  endif
endforeach
if 'arrays' not in scripts
  test('example-arrays', skip, args: 'NumPy is not installed')
endif

if has_mpi
  scripts += {'mpi_sort': python}
  examples_env += mpi_env + {'MPIRUN': mpirun.full_path()}
else
  test('example-mpi_sort', skip, args: 'MPI is not installed')
endif

if 'cuda_runtime' in examples
  scripts += {'cuda_runtime': python}
else
  test('example-cuda_runtime', skip, args: 'nvcc is not installed')
endif

example_targets = []
foreach name, target : examples
  example_targets += target
endforeach
foreach name, interpreter : scripts
  # PoCL would spend over a minute compiling the kernels of these two.
  backends = name in ['sparse', 'mpi_sort'] ? quick_backends : test_backends
  program_tests += {'example-' + name: {
    'command': [interpreter.full_path(), files(name + '.py')],
    'backends': name == 'cuda_runtime' ? ['cuda'] : backends,
    'env': examples_env,
    'depends': example_targets,
  }}
endforeach
