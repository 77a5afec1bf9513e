pack_sources = files('format.c', 'lz.c')
library_sources += pack_sources
