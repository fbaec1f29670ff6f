include("${PROJECT_SOURCE_DIR}/cmake/Effects.cmake")

if(NOT STILLFRAME_EMBED_EFFECTS)
    stillframe_program(stillframe-embed-effects main.cpp)
    target_link_libraries(stillframe-embed-effects PRIVATE stillframe::compiler)
endif()
