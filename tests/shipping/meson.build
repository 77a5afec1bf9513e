foreach name : ['abi', 'installed', 'macros', 'wrapped']
  if get_option('b_sanitize') != 'none' or get_option('b_coverage')
    test('shipping-' + name, skip, args: 'an instrumented build is not for shipping')
    continue
  endif
  program_tests += {'shipping-' + name: {
    'command': [python.full_path(), files(name + '.py')],
    'backends': [],
    'env': {'BUILD': meson.project_build_root()},
    'depends': [libimpel_static],
  }}
endforeach
