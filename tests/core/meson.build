compiling_backends = []
foreach name : test_backends
  compiling_backends += name == 'cpu' ? [] : [name]
endforeach

criterion_tests += {
  'policies': {
    'sources': files('graphs.c', 'hooks.c', 'memory.c', 'messages.c', 'promises.c', 'streams.c'),
  },
  'hoarding': {'sources': files('hoarding.c')},
  'process': {
    'sources': files('cancellation.c', 'deadlocks.c', 'float_modes.c'),
    'backends': ['sim'] + test_backends,
  },
  'scaling': {'sources': files('scaling.c'), 'backends': ['cpu']},
  'stack-depth': {'sources': files('stack_depth.c'), 'backends': ['cpu']},
  'driver': {'sources': files('driver.c'), 'backends': []},
  'selection': {'sources': files('selection.c'), 'backends': []},
  'tuning': {'sources': files('tuning.c'), 'backends': ['sim']},
  'native': {'sources': files('native.c'), 'backends': []},
  'limits': {'sources': files('limits.c')},
  'locales': {'sources': files('locales.c', '../backends/offline/calls.c'), 'backends': []},
  'cache': {'sources': files('cache.c'), 'backends': ['sim'] + compiling_backends},
}

wraps = []
foreach name : ['use_worker_queues', 'call_begin', 'call_finish', 'arena_recycle',
                'calloc', 'posix_memalign', 'free', 'open64', 'openat64', 'read', 'write',
                'renameat']
  wraps += '-Wl,--wrap=' + name
endforeach
spied_dep = declare_dependency(
  link_with: shared_library('spied', 'spy.c',
    objects: libimpel.extract_all_objects(recursive: false),
    include_directories: source_include,
    dependencies: system_deps,
    gnu_symbol_visibility: 'hidden',
    link_args: wraps,
  ),
  include_directories: source_include,
  dependencies: [libm] + system_deps,
)
spied = {
  'backends': get_option('builtin_backends') ? ['cpu'] : test_backends,
  'env': {'IMPEL_PLUGIN_PATH': meson.project_build_root()},
}

recorder = executable('recorder', 'recorder.c',
  objects: impel_tool.extract_all_objects(recursive: false),
  dependencies: spied_dep,
)
program_tests += {'recorded-streams': spied + {
  'command': [recorder, 'conform', '--filter', '*/policy/stream', '--filter', '*/policy/allocator'],
  'timeout': 590, # below the rest, so that it starts when `conform` has compiled its kernels
}}

workload = files('workload.c')
sweep = executable('sweep', 'sweep.c', 'attempt.c', workload, dependencies: spied_dep)
stress = executable('stress', 'stress.c', 'footprint.c', workload,
  dependencies: [impel_dep] + system_deps,
)
program_tests += {
  'sweep-warm': spied + {'command': [sweep, 'warm'], 'backends': ['sim'] + spied['backends']},
  'sweep-start': spied + {'command': [sweep, 'start']},
  'sweep-threads': spied + {'command': [sweep, 'threads'], 'backends': ['cpu']},
  'sweep-first-use': spied + {
    'command': [sweep, 'first-use'],
    'backends': ['sim'] + (get_option('builtin_backends') ? [] : compiling_backends),
  },
  'losses': spied + {'command': [executable('losses', 'losses.c', dependencies: spied_dep)]},
  'stress': {'command': [stress]},
  'staging': {
    'command': [executable('staging', 'staging.c', 'slow_link.c',
      dependencies: [impel_dep] + system_deps,
    )],
    'backends': [],
  },
  'cgroups': {
    'command': [executable('cgroups', 'cgroups.c', dependencies: impel_dep)],
    'backends': ['cpu'],
  },
  'folders': {
    'command': [executable('folders', 'folders.c', workload, dependencies: impel_dep)],
    'backends': ['sim'] + test_backends,
  },
}

loader = executable('loader', 'loader.c', dependencies: system_deps)
lifetime = shared_module('lifetime', 'lifetime.c',
  link_with: libimpel,
  include_directories: public_include,
  dependencies: [libm] + system_deps,
)
program_tests += {'reload': {'command': [loader, lifetime, 'use', '100']}}
static_module = shared_module('static-module', 'static_module.c',
  link_with: libimpel_static,
  include_directories: public_include,
)
program_tests += {'reload-static': {
  'command': [loader, static_module, 'sort_a_million', '30', 'stays'],
  'backends': ['cpu'],
  'env': {'IMPEL_CPU_THREADS': '4'},
}}
foreach name : ['free_at_exit', 'exit_with_work_running', 'exit_with_work_held', 'fork_while_busy']
  program_tests += {name.replace('_', '-'): {'command': [loader, lifetime, name], 'timeout': 180}}
endforeach

executable('planted', 'planted.c', dependencies: system_deps, build_by_default: false)
executable('planted-kernel', 'planted_kernel.c', dependencies: [impel_dep] + system_deps)
executable('primitives', 'primitives.c', workload, dependencies: impel_dep)

# clang links the fuzzers, and has its own runtimes for instrumented code.
if get_option('b_sanitize') == 'none' and not get_option('b_coverage')
  parts = static_library('parts',
    objects: libimpel.extract_all_objects(recursive: false),
  )
  foreach name, source : {'selection': 'core/select.c', 'cache': 'kernels/disk_cache.c'}
    program_tests += {'fuzz-' + name: {
      'command': [files('fuzz/run', 'fuzz/@0@.c'.format(name), '../..' / source), parts],
      'backends': [],
    }}
  endforeach
endif
program_tests += {'fuzz-pack': {
  'command': files('fuzz/run', 'fuzz/pack.c', '../../packs/format.c', '../../packs/lz.c'),
  'backends': [],
}}
program_tests += {'fuzz-readers': {
  'command': files('fuzz/run', 'fuzz/readers.c', '../../examples/common/fasta.c',
    '../../examples/common/lines.c', '../../examples/common/matrix_market.c'),
  'backends': [],
}}
