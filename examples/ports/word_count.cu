// Counts words: each starts where a letter follows something else.
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/inner_product.h>

__host__ __device__ bool is_letter(char c)
{
    return (c | 32) >= 'a' && (c | 32) <= 'z';
}

struct starts_word {
    __host__ __device__ bool operator()(char left, char c) const
    {
        return !is_letter(left) && is_letter(c);
    }
};

int main()
{
    const char text[] = "One binary, any GPU -- or none at all.";
    const thrust::device_vector<char> letters(text, text + sizeof text);
    const int words = thrust::inner_product(letters.begin(), letters.end() - 1, letters.begin() + 1,
                                            0, cuda::std::plus<int>(), starts_word());
    printf("%d words\n", words + is_letter(text[0]));
}
