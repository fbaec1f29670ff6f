#include "render/pipelines.hpp"

#include <algorithm>

namespace stillframe::render {

Pipelines::Entry& Pipelines::entry_for(const Key& key) {
    const std::lock_guard lock(mutex_);
    if (const auto found = std::ranges::find(entries_, key, &Entry::key); found != entries_.end()) {
        return *found;
    }
    Entry& entry = entries_.emplace_back();
    entry.key = key;
    return entry;
}

template <class... Recipe>
Result<const Pipeline*> Pipelines::compile_once(const Key& key, const Recipe&... recipe) {
    Entry& entry = entry_for(key);
    if (!entry.ready) {
        const std::lock_guard lock(entry.compiling);
        if (!entry.ready) {
            auto pipeline = backend_.make_pipeline(recipe...);
            if (!pipeline) {
                return pipeline.error();
            }
            entry.pipeline = std::move(*pipeline);
            entry.ready = true;
        }
    }
    return entry.pipeline.get();
}

Result<const Pipeline*> Pipelines::get(const CompiledEffect& effect, const DrawVariant& variant) {
    return compile_once(std::pair(effect.hash, variant), effect, variant);
}

Result<const Pipeline*> Pipelines::get(const Conversion& conversion) {
    return compile_once(conversion, conversion);
}

bool Pipelines::has(const CompiledEffect& effect, const DrawVariant& variant) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(entries_, Key(std::pair(effect.hash, variant)), &Entry::key);
    return found != entries_.end() && found->ready;
}

} // namespace stillframe::render
