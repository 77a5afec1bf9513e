plugin_sources = files('clash.c', 'host_copy.c', 'library.c', 'plugin.c')
ptx_sources = files('ptx.c')
rtc_sources = files('gpu/rtc.c')
gpu_sources = files(
  'gpu/callback.c', 'gpu/completion.c', 'gpu/device.c', 'gpu/event.c', 'gpu/event_pool.c',
  'gpu/garbage.c', 'gpu/graph.c', 'gpu/kernel.c', 'gpu/memory.c', 'gpu/queue.c',
  'gpu/side_stream.c', 'gpu/user_event.c',
)
