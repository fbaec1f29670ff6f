#include "render/pipelines.hpp"

#include "render/pixel_centers.hpp"
#include "render/specialize.hpp"

#include <algorithm>

namespace stillframe::render {

void Pipelines::Entry::add_owner(const Effect& owner) {
    permanent = permanent || owner.use_count() == 0;
    const auto is_it = [&](const auto& known) { return !known.owner_before(owner) && !owner.owner_before(known); };
    if (!permanent && std::ranges::none_of(owners, is_it)) {
        std::erase_if(owners, [](const auto& known) { return known.expired(); });
        owners.emplace_back(owner);
    }
}

bool Pipelines::Entry::abandoned() const {
    return !permanent && std::ranges::all_of(owners, [](const auto& known) { return known.expired(); });
}

std::shared_ptr<Pipelines::Entry> Pipelines::find(const Key& key, const Effect& owner) {
    for (const auto& entry : entries_) {
        if (entry->key == key) {
            entry->add_owner(owner);
            return entry;
        }
    }
    return nullptr;
}

template <class Make>
Result<SharedPipeline> Pipelines::compile_once(const Key& key, const Effect& owner, Make make) {
    std::unique_lock lock(mutex_);
    auto entry = find(key, owner);
    if (!entry) {
        // Reloading a shader on each save would otherwise pile them up.
        std::erase_if(entries_, [](const auto& old) { return old->abandoned(); });
        entry = entries_.emplace_back(std::make_shared<Entry>());
        entry->key = key;
        entry->add_owner(owner);
    }
    lock.unlock();
    if (!entry->ready) {
        const std::lock_guard compiling(entry->compiling);
        if (!entry->ready) {
            auto pipeline = make();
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
    return compile_once(std::pair(effect->hash, variant), effect,
                        [&] { return backend_.make_pipeline(*effect, variant); });
}

Result<SharedPipeline> Pipelines::get_specialized(const Effect& effect, const DrawVariant& variant, const Draw& draw) {
    const std::uint64_t hash = effect->hash ^ spirv::hash_of_constants(draw);
    return compile_once(std::pair(hash, variant), effect, [&] {
        const std::vector<spirv::Word> code = spirv::specialize(effect->spirv, draw);
        CompiledEffect special = *effect;
        special.hash = hash;
        special.spirv = code;
        return backend_.make_pipeline(special, variant);
    });
}

Result<SharedPipeline> Pipelines::get(const Conversion& conversion) {
    return compile_once(conversion, nullptr, [&] { return backend_.make_pipeline(conversion); });
}

bool Pipelines::has(const Effect& effect, const DrawVariant& variant) {
    const std::lock_guard lock(mutex_);
    const auto entry = find(std::pair(effect->hash, variant), effect);
    return entry && entry->ready;
}

} // namespace stillframe::render
