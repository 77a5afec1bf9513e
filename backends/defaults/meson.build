library_sources += files('deadlock.c', 'host_memory.c', 'worker.c')
