project('consumer', 'c')

executable('kmer_count', 'kmer_count.c', 'common/example.c', 'common/fasta.c', 'common/lines.c',
  dependencies: dependency('impel'),
)
