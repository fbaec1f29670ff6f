# Compiles each permutation of the packaged shader in SHADERS to OUTPUT/N.spv.
cmake_minimum_required(VERSION 4.4)
file(STRINGS "${SHADERS}/Programs/Chosen.ush" permutations REGEX "STILLFRAME_PROGRAM == ")
list(TRANSFORM permutations REPLACE ".* " "")
# The build looks for 0.spv, so that must not be there after a failure.
list(REVERSE permutations)
file(REMOVE_RECURSE "${OUTPUT}")
file(MAKE_DIRECTORY "${OUTPUT}")
foreach(number IN LISTS permutations)
    execute_process(
        COMMAND "${GLSLANG}" --quiet -D -S frag --target-env vulkan1.1 --source-entrypoint MainPS -e main
                -Od --auto-map-bindings -DSTILLFRAME_PROGRAM=${number} -o "${OUTPUT}/raw.spv" "${SHADERS}/Main.ush"
        COMMAND_ERROR_IS_FATAL ANY)
    # Vulkan needs textures out of function calls. docs/unreal.md says why glslang's own passes are not used.
    execute_process(
        COMMAND "${SPIRV_OPT}" --before-hlsl-legalization --wrap-opkill --eliminate-dead-branches --merge-return
                --inline-entry-points-exhaustive --eliminate-dead-functions --ssa-rewrite
                --eliminate-dead-code-aggressive -o "${OUTPUT}/${number}.spv" "${OUTPUT}/raw.spv"
        COMMAND_ERROR_IS_FATAL ANY)
endforeach()
