// The kernel of scan.cl and of scan_in_runs.cl, which each define `scan_shared` and scan_tile.

KERNEL(scan_tiles)
{
    SHARED(scan_shared, shared);
    PARAMS(p);
    const u32 tile = chain_tile(p, &shared->chain);
    const tile_span span = span_of(p, tile, length_of(p));
    if (span.count > 0)
        scan_tile(p, shared, tile, span);
    end_tile();
}
