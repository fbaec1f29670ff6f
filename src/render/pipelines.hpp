#pragma once

#include "render/seam.hpp"

#include <atomic>
#include <mutex>
#include <variant>
#include <vector>

namespace stillframe::render {

/// A batch that draws with a pipeline holds it, since its effect may be gone before the GPU has finished.
using SharedPipeline = std::shared_ptr<const Pipeline>;

/// Makes each pipeline once, and keeps it for as long as any effect that has asked for it lives.
/// Any thread; compiling one does not hold up those who want another.
class Pipelines {
public:
    explicit Pipelines(Backend& backend) : backend_(backend) {}

    /// These block if the pipeline must be compiled.
    Result<SharedPipeline> get(const Effect& effect, const DrawVariant& variant);
    /// With the uniforms of `draw`, but for progress, as constants.
    Result<SharedPipeline> get_specialized(const Effect& effect, const DrawVariant& variant, const Draw& draw);
    Result<SharedPipeline> get(const Conversion& conversion);

    bool has(const Effect& effect, const DrawVariant& variant);

    void close() { entries_.clear(); }

private:
    using Key = std::variant<std::pair<std::uint64_t, DrawVariant>, Conversion>;

    struct Entry {
        void add_owner(const Effect& owner);
        bool abandoned() const;

        Key key;
        /// Built-in effects and conversions have no owner, and stay for good.
        bool permanent = false;
        /// The same code may have been compiled more than once.
        std::vector<std::weak_ptr<const void>> owners;
        std::mutex compiling;
        std::unique_ptr<Pipeline> pipeline;
        std::atomic<bool> ready = false;
    };

    std::shared_ptr<Entry> find(const Key& key, const Effect& owner);
    template <class Make>
    Result<SharedPipeline> compile_once(const Key& key, const Effect& owner, Make make);

    Backend& backend_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<Entry>> entries_;
};

} // namespace stillframe::render
