#include "render/pipelines.hpp"

#include "render/pixel_centers.hpp"

namespace stillframe::render {

std::shared_ptr<Pipelines::Entry> Pipelines::find(const Key& key, const Effect& owner) {
    for (const auto& entry : entries_) {
        if (entry->key == key) {
            // The same code may have been compiled again.
            entry->owner = owner;
            entry->has_owner = entry->has_owner && owner.use_count() > 0;
            return entry;
        }
    }
    return nullptr;
}

template <class... Recipe>
Result<SharedPipeline> Pipelines::compile_once(const Key& key, const Effect& owner, const Recipe&... recipe) {
    std::unique_lock lock(mutex_);
    auto entry = find(key, owner);
    if (!entry) {
        // Reloading a shader on each save would otherwise pile them up.
        std::erase_if(entries_, [](const auto& old) { return old->has_owner && old->owner.expired(); });
        entry = entries_.emplace_back(std::make_shared<Entry>());
        entry->key = key;
        entry->owner = owner;
        entry->has_owner = owner.use_count() > 0;
    }
    lock.unlock();
    if (!entry->ready) {
        const std::lock_guard compiling(entry->compiling);
        if (!entry->ready) {
            auto pipeline = backend_.make_pipeline(recipe...);
            if (!pipeline) {
                return pipeline.error();
            }
            entry->pipeline = std::move(*pipeline);
            if (owner) {
                entry->pipeline->samples_pixel_centers = spirv::samples_pixel_centers(owner->spirv);
            }
            entry->ready = true;
        }
    }
    return SharedPipeline(entry, entry->pipeline.get());
}

Result<SharedPipeline> Pipelines::get(const Effect& effect, const DrawVariant& variant) {
    return compile_once(std::pair(effect->hash, variant), effect, *effect, variant);
}

Result<SharedPipeline> Pipelines::get(const Conversion& conversion) {
    return compile_once(conversion, nullptr, conversion);
}

bool Pipelines::has(const Effect& effect, const DrawVariant& variant) {
    const std::lock_guard lock(mutex_);
    const auto entry = find(std::pair(effect->hash, variant), effect);
    return entry && entry->ready;
}

} // namespace stillframe::render
