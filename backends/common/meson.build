plugin_sources = files('clash.c', 'library.c', 'plugin.c')
rtc_sources = files('gpu/rtc.c')
gpu_sources = files(
  'gpu/device.c', 'gpu/event.c', 'gpu/graph.c', 'gpu/kernel.c', 'gpu/memory.c', 'gpu/queue.c',
)
