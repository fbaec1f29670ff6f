#include "clients.hpp"

namespace bench {
namespace {

/// A queue that allocates only for more than it was told to expect.
template <class Result>
class Arrivals {
public:
    void expect(std::size_t count) { results_.reserve(count); }
    void push(Result result) { results_.push_back(std::move(result)); }

    /// Valid until the next call.
    Result* next() {
        current_ = {};
        if (taken_ == results_.size()) {
            results_.clear();
            taken_ = 0;
            return nullptr;
        }
        current_ = std::move(results_[taken_++]);
        return &current_;
    }

private:
    std::vector<Result> results_;
    std::size_t taken_ = 0;
    Result current_{};
};

constexpr std::uint32_t usual_arrivals = 8;

sf::Origin origin_of(const Api& api, const Route& route) {
    return route.as_stored ? api.origin() : sf::Origin::top_left;
}

class CppClient final : public Client {
public:
    CppClient(Api& api, const Route& route)
        : route_(route), origin_(origin_of(api, route)), library_(api.attach(route)) {}

    void warm_up(const char* effect, Image& screen) override {
        host::require(library_->gpu().warm_up(
            {.effect = sf::effects::find(effect), .from = sf::Frozen{}, .to = sf::Live{}}, screen.ref()));
    }

    void warm_up_read(Image& source, std::uint32_t count) override {
        host::require(library_->gpu().warm_up_read(source.ref(), request(source, 0), count));
        arrivals_.expect(count + usual_arrivals);
    }

    void record(std::optional<std::uint64_t> frame) override { work_ = &library_->record({.number = frame}); }

    void blend(const char* effect, float progress, Image& from, Image& to, Image& target) override {
        host::require(
            work_->draw({.effect = sf::effects::find(effect), .progress = progress, .from = from.ref(), .to = to.ref()},
                        target.ref()));
    }

    void read(Image& source, std::uint64_t tag) override {
        if (const auto read = work_->read(source.ref(), request(source, tag)); !read) {
            arrivals_.push({.error = read.error(), .tag = tag});
        }
    }

    void save(Image& source, const std::string& path, bool sixteen_bit) override {
        sf::Saver& saver = saver_ ? *saver_ : saver_.emplace();
        host::require(work_->read(source.ref(), saver.to(path, {.sixteen_bit = sixteen_bit})));
    }

    void submitted() override { library_->submitted(); }
    void poll() override { host::require(library_->gpu().poll()); }

    void drain() override {
        host::require(library_->gpu().drain());
        if (saver_) {
            host::require(saver_->wait());
        }
    }

    std::optional<Delivery> next() override {
        const sf::ReadResult* result = arrivals_.next();
        if (result == nullptr) {
            return std::nullopt;
        }
        if (result->outcome != sf::Outcome::done) {
            const bool explained = result->error.code() != sf::ErrorCode::none;
            return Delivery{result->tag, {}, explained ? result->error.message() : sf::name(result->outcome)};
        }
        return Delivery{result->pixels.stamp().frame, {result->pixels.view(), origin_}, nullptr, result->tag};
    }

    Library& library() override { return *library_; }
    sf::Work& work() override { return *work_; }

private:
    sf::ReadRequest request(const Image& source, std::uint64_t tag) {
        return {.output = route_.output,
                .size = route_.half_size ? Size{source.size().width / 2, source.size().height / 2} : Size{},
                .flip = origin_ == sf::Origin::bottom_left,
                .tag = tag,
                .on_done = [this](sf::ReadResult result) { arrivals_.push(std::move(result)); }};
    }

    Route route_;
    sf::Origin origin_;
    Arrivals<sf::ReadResult> arrivals_;
    std::optional<sf::Saver> saver_;
    std::unique_ptr<Library> library_;
    sf::Work* work_ = nullptr;
};

template <class Handle, void (*destroy)(Handle*)>
struct Destroy {
    void operator()(Handle* handle) const { destroy(handle); }
};

template <class Handle, void (*destroy)(Handle*)>
using Held = std::unique_ptr<Handle, Destroy<Handle, destroy>>;

/// Its enumerations have the values of the C++ ones. The pixels that arrive would show it if they did not.
class CClient final : public Client {
public:
    CClient(Api& api, const Route& route) : api_(api), route_(route), origin_(origin_of(api, route)) {
        gpu_.reset(made(api.attach_c({.struct_size = sizeof(stillframe_gpu_options),
                                      .memory_cap = route.memory_cap,
                                      .read_path = static_cast<stillframe_read_path>(route.path)},
                                     error_)));
    }

    void warm_up(const char* effect, Image& screen) override {
        const stillframe_preset_options options{.struct_size = sizeof(options),
                                                .effect_name = effect,
                                                .from = {.kind = STILLFRAME_END_FROZEN},
                                                .to = {.kind = STILLFRAME_END_LIVE}};
        const Held<stillframe_preset, stillframe_preset_destroy> preset(
            made(stillframe_preset_create(&options, &error_)));
        const stillframe_image image = screen.c_description();
        check(stillframe_gpu_warm_up(gpu_.get(), preset.get(), image, image, &error_));
    }

    void warm_up_read(Image& source, std::uint32_t count) override {
        const stillframe_read_request like = request(source, 0);
        check(stillframe_gpu_warm_up_read(gpu_.get(), source.c_description(), &like, count, &error_));
        arrivals_.expect(count + usual_arrivals);
    }

    void record(std::optional<std::uint64_t> frame) override {
        work_.reset(made(api_.record_c(gpu_.get(), {sizeof(stillframe_frame), frame ? &*frame : nullptr}, error_)));
    }

    void blend(const char* effect, float progress, Image& from, Image& to, Image& target) override {
        const stillframe_blend blend{.struct_size = sizeof(blend),
                                     .effect_name = effect,
                                     .from = from.c_description(),
                                     .to = to.c_description(),
                                     .progress = progress};
        check(stillframe_work_draw_blend(work_.get(), &blend, target.c_description(), &error_));
    }

    void read(Image& source, std::uint64_t tag) override {
        const stillframe_read_request wanted = request(source, tag);
        if (stillframe_work_read(work_.get(), source.c_description(), &wanted, nullptr, &error_) != STILLFRAME_OK) {
            arrivals_.push({.failure = stillframe_code_name(error_.code), .tag = tag});
        }
    }

    void save(Image& source, const std::string& path, bool sixteen_bit) override {
        if (saver_ == nullptr) {
            saver_.reset(made(stillframe_saver_create(nullptr, &error_)));
        }
        const stillframe_save_options options{.struct_size = sizeof(options), .sixteen_bit = sixteen_bit};
        const stillframe_read_request wanted{
            .struct_size = sizeof(wanted), .saver = saver_.get(), .path = path.c_str(), .save_options = &options};
        check(stillframe_work_read(work_.get(), source.c_description(), &wanted, nullptr, &error_));
    }

    void submitted() override { check(api_.submitted_c(work_.release(), error_)); }
    void poll() override { check(stillframe_gpu_poll(gpu_.get(), &error_)); }

    void drain() override {
        check(stillframe_gpu_drain(gpu_.get(), 30'000, &error_));
        if (saver_ != nullptr) {
            check(stillframe_saver_wait(saver_.get(), &error_));
        }
    }

    std::optional<Delivery> next() override {
        const Result* result = arrivals_.next();
        if (result == nullptr) {
            return std::nullopt;
        }
        if (result->pixels == nullptr) {
            return Delivery{result->tag, {}, result->failure};
        }
        stillframe_pixel_view view{.struct_size = sizeof(view)};
        check(stillframe_pixels_view(result->pixels.get(), &view, &error_));
        const sf::PixelLayout layout{
            {view.size.width, view.size.height}, static_cast<sf::Format>(view.format), view.pitch};
        const Bytes bytes(static_cast<const std::byte*>(view.data), view.byte_size);
        return Delivery{view.frame, {{layout, bytes}, origin_}, nullptr, result->tag};
    }

    Library& library() override { throw std::logic_error("this is only measured through C++"); }
    sf::Work& work() override { return library().record({}); }

private:
    struct Result {
        Held<stillframe_pixels, stillframe_pixels_release> pixels{};
        const char* failure = nullptr;
        std::uint64_t tag = 0;
    };

    void check(stillframe_code code) const {
        if (code != STILLFRAME_OK) {
            throw std::runtime_error(error_.message);
        }
    }

    template <class Handle>
    Handle* made(Handle* handle) const {
        check(handle != nullptr ? stillframe_code{STILLFRAME_OK} : error_.code);
        return handle;
    }

    static void arrive(void* user, const stillframe_read_result* result) {
        const char* failure = result->pixels == nullptr ? stillframe_outcome_name(result->outcome) : nullptr;
        static_cast<CClient*>(user)->arrivals_.push({decltype(Result::pixels)(result->pixels), failure, result->tag});
    }

    stillframe_read_request request(const Image& source, std::uint64_t tag) {
        return {.struct_size = sizeof(stillframe_read_request),
                .output = static_cast<stillframe_output>(route_.output),
                .size = route_.half_size ? stillframe_size{source.size().width / 2, source.size().height / 2}
                                         : stillframe_size{},
                .flip = origin_ == sf::Origin::bottom_left,
                .tag = tag,
                .on_done = arrive,
                .user = this};
    }

    Api& api_;
    Route route_;
    sf::Origin origin_;
    Arrivals<Result> arrivals_;
    Held<stillframe_saver, stillframe_saver_destroy> saver_;
    Held<stillframe_gpu, stillframe_gpu_destroy> gpu_;
    Held<stillframe_work, stillframe_work_discard> work_;
    stillframe_error error_{};
};

} // namespace

std::unique_ptr<Client> make_client(Api& api, const Route& route) {
    if (route.through_c) {
        return std::make_unique<CClient>(api, route);
    }
    return std::make_unique<CppClient>(api, route);
}

sf::Pixels read_now(Api& api, Library& library, const sf::Source& source, sf::ReadRequest request) {
    api.begin();
    sf::Read read = host::require(library.record({}).read(source, std::move(request)));
    api.submit();
    library.submitted();
    host::require(library.gpu().drain());
    api.wait();
    std::optional<sf::ReadResult> result = read.take();
    if (!result || result->outcome != sf::Outcome::done) {
        throw std::runtime_error("a picture could not be read back for checking");
    }
    return std::move(result->pixels);
}

} // namespace bench
