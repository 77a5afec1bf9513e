// Measuring in a fresh process, for what a process settles only once.
#ifndef BENCH_CHILD_H
#define BENCH_CHILD_H

#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

// Gives the list of plain values that `work` makes in a child with more `environment`. The parent
// must not have used Impel.
template <class Work>
auto in_child(const std::map<std::string, std::string> &environment, Work work)
{
    using List = decltype(work());
    constexpr size_t item_bytes = sizeof(typename List::value_type);
    FILE *file = tmpfile();
    const pid_t child = file && fflush(stdout) == 0 ? fork() : -1;
    if (child == 0) {
        try {
            for (const auto &[name, value] : environment)
                setenv(name.c_str(), value.c_str(), 1);
            const List made = work();
            _exit(fwrite(made.data(), item_bytes, made.size(), file) != made.size() ||
                  fflush(file) != 0);
        } catch (const std::exception &error) {
            fprintf(stderr, "%s\n", error.what());
            _exit(1);
        }
    }
    int status = 1;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        throw std::runtime_error("the child process failed");
    rewind(file);
    List list;
    for (typename List::value_type item; fread(&item, item_bytes, 1, file) == 1;)
        list.push_back(item);
    fclose(file);
    return list;
}

#endif
