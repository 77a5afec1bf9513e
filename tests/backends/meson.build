subdir('fixtures')
on_host = {'backends': [], 'depends': fixtures, 'c_args': ['-DFIXTURE_DIR="@0@"'.format(fixture_dir)]}

criterion_tests += {
  'abi': on_host + {'sources': files('abi.c')},
  'versions': {'sources': [files('versions.c'), builtin_objects], 'backends': [],
    'objects': libimpel.extract_all_objects(recursive: false)},
  'tasks': on_host + {'sources': files('tasks.c')},
  'shapes': {'sources': files('shapes.c'), 'backends': []},
  'plugins': on_host + {'sources': files('plugins.c')},
  'default-device': on_host + {'sources': files('default_device.c')},
  'vendor-library': on_host + {'sources': [files('library.c'), plugin_sources]},
  'gpu-rules': on_host + {'sources': [files('gpu_rules.c'), plugin_sources, gpu_sources]},
  'compound-literals': on_host + {'sources': files('literals.c', '../../backends/cuda/literals.c')},
  'ptx': on_host + {'sources': [files('ptx.c'), ptx_sources, plugin_sources]},
  'simulator': on_host + {'sources': files('simulator.c'),
    'c_args': ['-DSIM_PATH="@0@"'.format(meson.project_build_root() / 'libimpel-sim.so')]},
  'small-devices': {'sources': files('small_devices.c'), 'backends': ['sim']},
  'simulated-kernels': {'sources': files('simulated_kernels.c'), 'backends': ['sim']},
  'no-rows': {'sources': files('no_rows.c'), 'backends': ['sim']},
  'queues': {'sources': files('queues.c')},
}

test('barriers', python, args: files('barriers.py'), suite: 'host')

# One width of sub-group has every type. The other adds the cases whose paths depend on the width.
foreach width, command : {
  '32': conform_native,
  '64': conform_native + some_cases + ['--filter', '*/ties/*', '--filter', 'segmented_*/plain'],
}
  program_tests += {'conform-width' + width: {
    'command': command,
    'backends': ['sim'],
    'env': {'IMPEL_SIM_WIDTH': width, 'IMPEL_SIM_ORDERED': width == '32' ? '1' : '0'},
    'timeout': 3600,
  }}
endforeach

# Each primitive, and large elements, on devices that have little to offer.
each_primitive = []
foreach case : [
  'transform/u32/plain', 'reduce/u32/plain', 'inclusive_scan/u32/plain', 'copy_if/u32/plain',
  'reduce_by_key/u32/plain', 'sort_by_key/u32/plain', 'sort/affine/plain', 'merge/u32/plain',
  'set_union/u32/plain', 'find_if/u32/plain', 'histogram_even/u32/plain',
]
  each_primitive += ['--filter', case]
endforeach
foreach name, limits : {
  'one-item': {'IMPEL_SIM_GROUP_SIZE': '1', 'IMPEL_SIM_GROUPS': '1', 'IMPEL_SIM_F64': '0',
    'IMPEL_DISABLE': 'atomics_64'},
  'little-memory': {'IMPEL_SIM_LOCAL_BYTES': '1024', 'IMPEL_SIM_GROUP_SIZE': '48'},
  'few-registers': {'IMPEL_SIM_LOADED_GROUP_SIZE': '100', 'IMPEL_SIM_GROUPS': '1'},
}
  program_tests += {'conform-' + name: {
    'command': [impel_tool, 'conform', '--filter', '*/bulky/plain'] + each_primitive,
    'backends': ['sim'],
    'env': limits,
  }}
endforeach

program_tests += {'conform-sort': {
  'command': [impel_tool, 'conform', '--filter', 'sort/*'],
  'backends': ['tally'],
}}

# A radix sort needs a work-item for each digit, and whole sub-groups, whatever it is tuned to.
program_tests += {'conform-odd-groups': {
  'command': conform + ['--filter', 'sort/u32/large', '--filter', 'sort_by_key/u32/large'],
  'backends': ['sim'],
  'env': {'IMPEL_TUNE': 'radix_pairs:192:128:4:16:0,radix_keys:300:64:2:16:0'},
}}

program_tests += {'tune': {
  'command': [python.full_path(), files('tune.py'), impel_tool],
  'backends': ['sim'],
}}

cold_exit = executable('cold-exit', 'cold_exit.c', dependencies: impel_dep)
program_tests += {'cold-exit': {
  'command': [cold_exit],
  'env': {'IMPEL_CACHE_MIB': '0', 'POCL_KERNEL_CACHE': '0', 'POCL_WORK_GROUP_SPECIALIZATION': '1'},
}}

if get_option('b_sanitize') != 'none' or get_option('b_coverage')
  test('third-party', skip, args: 'an instrumented build is not for shipping')
else
  program_tests += {'third-party': {
    'command': [python.full_path(), files('third_party.py')],
    'backends': [],
    'env': {
      'BUILD': meson.project_build_root(),
      'PYTHONPATH': ':'.join([meson.project_source_root() / 'tests',
        meson.project_source_root() / 'tests/shipping']),
    },
    'depends': [libimpel_static],
  }}
endif

if 'opencl' in plugins
  criterion_tests += {
    'platforms': on_host + {'sources': files('opencl_platforms.c'), 'backends': ['opencl']},
    'cl-refusals': {'sources': files('opencl_refusals.c'), 'backends': ['opencl']},
  }
endif
if has_opencl_layers
  criterion_tests += {
    'cl-in-order': on_host + {'sources': files('opencl_in_order.c'), 'backends': ['opencl']},
  }
else
  test('cl-in-order', skip, args: 'the OpenCL plugin or CL/cl_layer.h is missing')
endif
opencl_loader = dependency('OpenCL', required: false)
if 'opencl' in plugins and opencl_loader.found()
  criterion_tests += {'cl-interop': {
    'sources': files('opencl_interop.c'), 'backends': ['opencl'], 'dependencies': [opencl_loader],
  }}
else
  test('cl-interop', skip, args: 'the OpenCL plugin or the loader to link with is missing')
endif

# Other OpenCL drivers, with their default settings. These download the driver, so they run under
# tools/test and not under a plain `meson test`.
foreach name, command : {
  'conform-pocl7': ['pocl-7.1', impel_tool, 'conform', '--filter', '*/group_by', '--filter',
    'fill/policy/*'] + each_primitive,
  'cold-exit-intel': ['intel', cold_exit],
  'stress-intel': ['intel', stress],
}
  if 'opencl' in plugins
    test(name, find_program('../../tools/with-opencl'),
      args: command,
      env: {'IMPEL_CACHE_MIB': '0', 'POCL_CACHE_DIR': test_env['POCL_CACHE_DIR'] + '7'},
      depends: plugin_targets,
      suite: 'drivers',
      timeout: 600,
    )
  else
    test(name, skip, args: 'the OpenCL plugin is left out')
  endif
endforeach

if 'cuda' in plugins
  criterion_tests += {'nvrtc-versions': on_host + {
    'sources': [files('nvrtc_versions.c'), cuda_compiler_sources, plugin_sources, rtc_sources],
    'dependencies': [cuda_headers],
  }}
else
  test('nvrtc-versions', skip, args: 'the CUDA plugin is left out')
endif

cudart = cc.find_library('cudart', dirs: cuda_library_dirs, required: false)
if 'cuda' in plugins and cudart.found()
  criterion_tests += {'cudart-interop': {
    'sources': files('cuda_interop.c'), 'backends': ['cuda'], 'dependencies': [cuda_headers, cudart],
  }}
else
  test('cudart-interop', skip, args: 'the CUDA plugin or the CUDA runtime is missing')
endif

if 'hip' in plugins
  criterion_tests += {'hip-runtime': on_host + {'sources': files('hip_runtime.c')}}
else
  test('hip-runtime', skip, args: 'the HIP plugin is left out')
endif

# The CUDA plugin's host code without a card.
if 'cuda' in plugins
  subdir('hollow')
  hollow_dir = fs.parent(hollow.full_path())
  criterion_tests += {'clusters-hollow': {
    'sources': files('cuda_clusters.c'),
    'backends': ['cuda'],
    'env': {'LD_LIBRARY_PATH': hollow_dir},
    'depends': [hollow],
  }}
else
  test('clusters-hollow', skip, args: 'the CUDA plugin is left out')
endif

# The HIP plugin on an AMD card; and over the stand-in, on an NVIDIA card and on the hollow one.
if 'hip' in plugins and criterion.found()
  hip_rules = [
    executable('test-hip-rules', 'hip_rules.c', dependencies: [impel_dep, criterion] + system_deps),
    '--jobs=1', '--verbose',
  ]
  program_tests += {'rules': {'command': hip_rules, 'backends': ['hip']}}
endif
if 'hip' in plugins and 'cuda' in plugins and criterion.found()
  subdir('stand-in')
  foreach version, stand_in_library : stand_ins
    stand_in_dir = fs.parent(stand_in_library.full_path())
    over_stand_in = {
      'backends': ['hip'],
      'env': {'LD_LIBRARY_PATH': stand_in_dir},
      'depends': [stand_in_library],
    }
    program_tests += {
      'conform-stand-in-' + version:
        over_stand_in + {'command': [impel_tool, 'conform'], 'timeout': 1800},
      'rules-stand-in-' + version: over_stand_in + {'command': hip_rules},
      'rules-hollow-' + version: over_stand_in + {
        'command': hip_rules,
        'env': {'LD_LIBRARY_PATH': stand_in_dir + ':' + hollow_dir},
        'depends': [stand_in_library, hollow],
      },
    }
  endforeach
else
  test('rules-hollow', skip, args: 'it needs Criterion, and the CUDA and HIP plugins')
endif

# Every primitive and path through the vendors' compilers, without a card.
foreach vendor, targets : {'cuda': ['sm_90'], 'hip': ['gfx90a', 'gfx1030']}
  if vendor not in plugins
    test('compile-' + vendor, skip, args: 'the @0@ plugin is left out'.format(vendor))
    continue
  endif
  compiler = executable('compile-' + vendor,
    files('offline/calls.c', 'offline/main.c', 'offline' / vendor + '.c'),
    get_variable(vendor + '_compiler_sources'), plugin_sources, rtc_sources,
    include_directories: source_include,
    dependencies: [impel_dep] + system_deps + plugins[vendor]['dependencies'],
  )
  foreach target : targets
    # The baseline kernels use no sub-groups, which is where a vendor's targets differ.
    baseline = target == targets[-1] ? {'-baseline': 'subgroups,look_back'} : {}
    foreach path, disabled : {'': ''} + baseline
      # On a vendor's second target, the scans stand for the rest: they shuffle and look back.
      calls = path == '' and target != targets[0] ? ['scan'] : []
      program_tests += {'compile-' + target + path: {
        'command': [compiler, target, calls], 'backends': [], 'env': {'IMPEL_DISABLE': disabled},
      }}
    endforeach
  endforeach
endforeach
