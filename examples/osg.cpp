// Stillframe in an OpenSceneGraph 3.6 viewer, which changes level behind a frozen frame and takes screenshots. Escape
// quits. The player ticks on the main thread, and its steps cross to the draw thread, where the Gpu lives and dies.
#include "common/failure.hpp"

#include <stillframe/opengl.hpp>
#include <stillframe/saver.hpp>

#include <osg/GLExtensions>
#include <osg/Geometry>
#include <osg/MatrixTransform>
#include <osgViewer/Viewer>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <iostream>
#include <mutex>

namespace {

using host::require; // Throws a call's error. The library itself never throws.

void log_error(const stillframe::Error& error) {
    std::cerr << error.message() << '\n';
}

/// Owning the thread lets the Gpu die while its context is current, however the viewer ends.
class DrawThread : public osg::GraphicsThread {
public:
    /// On the main thread, once before each frame. The draw thread may be a frame behind.
    void send(const stillframe::Step& step, std::optional<stillframe::ReadRequest> screenshot) {
        const std::lock_guard lock(mutex_);
        frames_.emplace_back(step, std::move(screenshot));
    }

    void run() override {
        context().makeCurrent();
        const auto loader = [](const char* name) { return osg::getGLExtensionFuncPtr(name); };
        auto attached = stillframe::opengl::attach({.get_proc_address = loader}, {.on_error = log_error});
        if (attached) {
            gpu_ = *std::move(attached);
            gpu_.warm_up(stillframe::presets::iris(), screen());
        } else {
            log_error(attached.error()); // The game goes on, with cuts for transitions.
        }
        osg::GraphicsThread::run();
        context().makeCurrent();
        gpu_ = {}; // Finishes the screenshots that are still on their way.
        context().releaseContext();
    }

    /// On this thread, once the camera has drawn.
    void finish_frame() {
        std::unique_lock lock(mutex_);
        auto [step, screenshot] = std::move(frames_.front());
        frames_.pop_front();
        lock.unlock();
        stillframe::opengl::Work work = gpu_.record();
        work.draw(step, screen());
        if (screenshot) {
            work.read(screen(), std::move(*screenshot));
        }
        work.submitted();
    }

private:
    osg::GraphicsContext& context() { return dynamic_cast<osg::GraphicsContext&>(*getParent()); }

    stillframe::opengl::Image screen() {
        const osg::GraphicsContext::Traits& window = *context().getTraits();
        return {.size = {static_cast<std::uint32_t>(window.width), static_cast<std::uint32_t>(window.height)}};
    }

    stillframe::opengl::Gpu gpu_;
    std::mutex mutex_;
    std::deque<std::pair<stillframe::Step, std::optional<stillframe::ReadRequest>>> frames_;
};

struct FinishFrame : osg::Camera::DrawCallback {
    void operator()(osg::RenderInfo& info) const override {
        dynamic_cast<DrawThread&>(*info.getState()->getGraphicsContext()->getGraphicsThread()).finish_frame();
    }
};

osg::ref_ptr<osg::Geometry> rectangle(const osg::Vec3& corner, float width, float height, const osg::Vec4& color) {
    osg::ref_ptr<osg::Geometry> shape = osg::createTexturedQuadGeometry(corner, {width, 0, 0}, {0, height, 0});
    shape->setColorArray(new osg::Vec4Array(1, &color), osg::Array::BIND_OVERALL);
    return shape;
}

struct Game {
    Game() {
        // The viewer would pin its threads to one core each, and the library's workers would inherit that.
        viewer.setUseConfigureAffinity(false);
        viewer.setThreadingModel(osgViewer::Viewer::DrawThreadPerContext);
        viewer.setUpViewInWindow(0, 0, 320, 200);
        osgViewer::Viewer::Windows windows;
        viewer.getWindows(windows);
        if (windows.empty()) {
            throw std::runtime_error("no window could be opened");
        }
        windows[0]->setWindowName("Stillframe in OpenSceneGraph");
        camera.setProjectionMatrixAsOrtho(0, 320, 0, 200, -2, 2);
        camera.setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
        camera.getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
        // Only the depth test, which the viewer turns on once, keeps the wall behind the hero.
        hero->addChild(rectangle({0, 10, 1}, 40, 30, {1, 0.4F, 0, 1}));
        root->addChild(hero);
        root->addChild(rectangle({}, 320, 200, {0.2F, 0.4F, 0.6F, 1}));
        viewer.setSceneData(root);
    }

    void load_next_level() const { root->setChild(1, rectangle({}, 320, 200, {0.2F, 0.6F, 0.2F, 1})); }

    void draw(int frame) {
        hero->setMatrix(osg::Matrix::translate(2 * std::min(frame, 90), 0, 0));
        viewer.frame();
        OpenThreads::Thread::microSleep(16'000);
    }

    osgViewer::Viewer viewer;
    osg::Camera& camera = *viewer.getCamera();
    osg::ref_ptr<osg::Group> root = new osg::Group;
    osg::ref_ptr<osg::MatrixTransform> hero = new osg::MatrixTransform;
};

void play(Game& game, const std::filesystem::path& folder) {
    const osg::ref_ptr<DrawThread> draw_thread = new DrawThread;
    game.camera.getGraphicsContext()->setGraphicsThread(draw_thread);
    game.camera.setFinalDrawCallback(new FinishFrame);
    stillframe::Player player;
    stillframe::Saver saver;

    for (int frame = 0; !game.viewer.done(); ++frame) {
        if (frame == 10) {
            require(player.change_scene(stillframe::presets::iris(), {.on_covered = [&] { game.load_next_level(); }}));
        } else if (frame == 30) {
            player.release(); // The level has loaded.
        }
        std::optional<stillframe::ReadRequest> screenshot;
        if (frame % 10 == 0 && frame <= 90) {
            screenshot = saver.to(folder / (std::to_string(frame) + ".png"));
        }
        draw_thread->send(player.tick(1.0 / 60), std::move(screenshot));
        game.draw(frame);
    }
    game.viewer.stopThreading();
    require(saver.wait());
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: example-osg OUTPUT_FOLDER\n";
        return 2;
    }
    try {
        std::filesystem::create_directories(argv[1]);
        Game game;
        play(game, argv[1]);
        return 0;
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
