// Compresses a text into its runs: each is a letter and the number of times that it repeats.
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/reduce.h>

int main()
{
    const char text[] = "wwwwwbbbwrrrrrrrrrrrrggbww";
    const thrust::device_vector<char> input(text, text + sizeof text - 1);
    thrust::device_vector<char> letters(input.size());
    thrust::device_vector<int> lengths(input.size());
    const auto ends =
        thrust::reduce_by_key(input.begin(), input.end(), thrust::make_constant_iterator(1),
                              letters.begin(), lengths.begin());
    for (int i = 0; i < ends.first - letters.begin(); i++)
        printf("%c %d\n", char(letters[i]), int(lengths[i]));
}
