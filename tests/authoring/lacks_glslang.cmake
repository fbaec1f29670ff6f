# Fails unless GAME runs and has nothing of glslang, linked or loaded. CONTROL has it, which shows that it can be seen.
execute_process(COMMAND "${GAME}" COMMAND_ERROR_IS_FATAL ANY)
file(STRINGS "${CONTROL}" in_control REGEX "glslang" LIMIT_COUNT 1)
file(STRINGS "${GAME}" in_game REGEX "glslang" LIMIT_COUNT 1)
if(NOT in_control OR in_game)
    message(FATAL_ERROR "of glslang, the game has '${in_game}' and the control has '${in_control}'")
endif()
