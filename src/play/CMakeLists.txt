stillframe_library(play CORE
    arguments.cpp easing.cpp leg.cpp look.cpp playback.cpp player.cpp presets.cpp run_ending.cpp run_link.cpp
    timeline.cpp)
target_link_libraries(stillframe_play PUBLIC stillframe::base)

file(GLOB built_in_effects CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/effects/*.glsl")
stillframe_embed_effects(stillframe_play NAMESPACE stillframe::effects NAME builtin_effects FILES ${built_in_effects})
