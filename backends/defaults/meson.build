library_sources += files('host_memory.c', 'worker.c')
