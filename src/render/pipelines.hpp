#pragma once

#include "render/seam.hpp"

#include <atomic>
#include <deque>
#include <mutex>
#include <variant>

namespace stillframe::render {

/// Makes each pipeline once. Any thread; compiling one does not hold up those who want another.
class Pipelines {
public:
    explicit Pipelines(Backend& backend) : backend_(backend) {}

    /// These block if the pipeline must be compiled.
    Result<const Pipeline*> get(const CompiledEffect& effect, const DrawVariant& variant);
    Result<const Pipeline*> get(const Conversion& conversion);

    bool has(const CompiledEffect& effect, const DrawVariant& variant);

    void close() { entries_.clear(); }

private:
    using Key = std::variant<std::pair<std::uint64_t, DrawVariant>, Conversion>;

    struct Entry {
        Key key;
        std::mutex compiling;
        std::unique_ptr<Pipeline> pipeline;
        std::atomic<bool> ready = false;
    };

    Entry& entry_for(const Key& key);
    template <class... Recipe>
    Result<const Pipeline*> compile_once(const Key& key, const Recipe&... recipe);

    Backend& backend_;
    std::mutex mutex_;
    std::deque<Entry> entries_;
};

} // namespace stillframe::render
