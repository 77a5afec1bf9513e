cmake_minimum_required(VERSION 3.16)
project(consumer C)

find_package(impel 1.0 REQUIRED)
foreach(library impel static)
  add_executable(with_${library} kmer_count.c common/example.c common/fasta.c common/lines.c)
  target_link_libraries(with_${library} PRIVATE impel::${library})
endforeach()
