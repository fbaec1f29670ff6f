stillframe_library(render CORE
    backlog.cpp buffer_pool.cpp compositor.cpp context.cpp delivery.cpp draw_plan.cpp gpu.cpp image.cpp pipelines.cpp
    pixel_centers.cpp placement.cpp pump.cpp read.cpp read_plan.cpp reader.cpp resources.cpp scheduler.cpp
    specialize.cpp spirv.cpp still_state.cpp surface_pool.cpp transitions.cpp work.cpp)
target_link_libraries(stillframe_render PUBLIC stillframe::play)
stillframe_embed_effects(stillframe_render NAMESPACE stillframe::render::own_effects NAME own_effects
                         FILES shaders/blur.glsl shaders/show.glsl shaders/shrink.glsl)
