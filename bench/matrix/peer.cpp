// The list of the peers that were linked into this program.
#include "peer.h"

namespace
{

struct Entry {
    std::string family;
    std::string type;
    std::function<void(Job &)> offer;
};

// A function's static, since other files add to it while their own statics are made.
std::vector<Entry> &entries()
{
    static std::vector<Entry> all;
    return all;
}

} // namespace

void Peer::enter(const std::string &family, const std::string &type,
                 std::function<void(Job &)> offer)
{
    entries().push_back({family, type, std::move(offer)});
}

void Peer::collect_forms(Job &job)
{
    for (const Entry &entry : entries())
        if (entry.family.empty() || (entry.family == job.row.family && entry.type == job.row.type))
            entry.offer(job);
}
