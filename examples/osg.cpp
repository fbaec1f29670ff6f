// Stillframe in an OpenSceneGraph 3.6 viewer, which changes level behind a frozen frame and takes screenshots. Escape
// quits. The player ticks on the main thread, and its steps cross to the draw thread.
#include "common/failure.hpp"

#include <stillframe/opengl.hpp>
#include <stillframe/saver.hpp>

#include <osg/GLExtensions>
#include <osg/Geometry>
#include <osg/MatrixTransform>
#include <osgViewer/Viewer>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>
#include <utility>

namespace {

using host::require; // Throws a call's error. The library itself never throws.

stillframe::opengl::Image screen(const osg::GraphicsContext& context) {
    const osg::GraphicsContext::Traits& window = *context.getTraits();
    return {.size = {static_cast<std::uint32_t>(window.width), static_cast<std::uint32_t>(window.height)}};
}

struct FinishFrame : osg::Camera::DrawCallback {
    /// On the draw thread, once the camera has drawn.
    void operator()(osg::RenderInfo& info) const override {
        auto [step, screenshot] = std::exchange(frames[drawn++ % frames.size()], {});
        const stillframe::opengl::Image image = screen(*info.getState()->getGraphicsContext());
        stillframe::opengl::Work work = gpu.record();
        work.draw(step, image);
        if (screenshot) {
            work.read(image, std::move(*screenshot));
        }
        work.submitted();
    }

    /// However the window closes, this comes after the draw thread has stopped and before the context is destroyed.
    void releaseGLObjects(osg::State* state) const override {
        if (state != nullptr && state->getGraphicsContext()->makeCurrent()) {
            gpu = {}; // Finishes the screenshots that are still on their way.
        }
    }

    mutable stillframe::opengl::Gpu gpu;
    /// Viewer::frame returns only once its frame has begun to draw, so the main thread always has the other slot.
    mutable std::array<std::pair<stillframe::Step, std::optional<stillframe::ReadRequest>>, 2> frames;
    mutable std::size_t drawn = 0;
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
        windows[0]->realize();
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
    osg::GraphicsContext& context = *game.camera.getGraphicsContext();
    const osg::ref_ptr<FinishFrame> finish = new FinishFrame;
    game.camera.setFinalDrawCallback(finish);
    context.makeCurrent(); // The draw thread starts with the first frame.
    const auto loader = [](const char* name) { return osg::getGLExtensionFuncPtr(name); };
    const auto log_error = [](const stillframe::Error& error) { std::cerr << error.message() << '\n'; };
    finish->gpu = require(stillframe::opengl::attach({.get_proc_address = loader}, {.on_error = log_error}));
    require(finish->gpu.warm_up(stillframe::presets::iris(), screen(context)));
    context.releaseContext();
    stillframe::Player player;
    stillframe::Saver saver;

    for (int frame = 0; !game.viewer.done(); ++frame) {
        if (frame == 10) {
            require(player.change_scene(stillframe::presets::iris(), {.on_covered = [&] { game.load_next_level(); }}));
        } else if (frame == 30) {
            player.release(); // The level has loaded.
        }
        auto& [step, screenshot] = finish->frames[frame % finish->frames.size()];
        step = player.tick(1.0 / 60);
        if (frame % 10 == 0 && frame <= 90) {
            screenshot = saver.to(folder / (std::to_string(frame) + ".png"));
        }
        game.draw(frame);
    }
    game.viewer.stopThreading();
    context.close();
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
