program_tests += {'reference': {
  'command': [python.full_path(), files('reference.py')],
  'backends': [],
}}

if get_option('b_sanitize') != 'none'
  test('manual', skip, args: 'the samples are built without the sanitizer that the library needs')
  subdir_done()
endif

manual_env = {'BUILD': meson.project_build_root()}
program_tests += {'manual': {
  'command': [python.full_path(), files('samples.py')],
  'backends': 'cuda' in plugins ? ['cpu', 'cuda'] : ['cpu'],
  'env': manual_env,
}}

if nvcc.found() and get_option('examples')
  program_tests += {'manual-thrust': {
    'command': [python.full_path(), files('thrust.py')],
    'backends': ['cpu'],
    'env': manual_env + {'NVCC': nvcc.full_path()},
    'depends': [examples['run_length'], examples['summary_statistics'], examples['word_count']],
  }}
else
  test('manual-thrust', skip, args: 'it needs the examples, and Thrust from the CUDA toolkit')
endif
