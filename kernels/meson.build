library_sources += files('kernels.c')
