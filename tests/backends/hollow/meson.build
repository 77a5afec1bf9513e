# It has a folder to itself, for LD_LIBRARY_PATH.
hollow = shared_library('cuda', 'device.c', 'streams.c', soversion: '1', dependencies: system_deps)
