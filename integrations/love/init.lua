-- Stillframe for LÖVE 11, over LuaJIT's FFI. docs/love.md is the reference.
--
-- C never calls Lua here, since that is fatal inside a call that LuaJIT has compiled. `update` polls instead.
local ffi = require("ffi")
local C = require((...):gsub("%.init$", "") .. ".declarations")

ffi.cdef("void* SDL_GL_GetProcAddress(const char*); void* SDL_GL_GetCurrentContext(void);")
local sdl = ffi.os == "Windows" and ffi.load("SDL2") or ffi.C

local stillframe = { version = ffi.string(C.stillframe_version()) }

-- Errors and options

local failure = ffi.new("stillframe_error")
local none = {}

local function raise(message)
    error("stillframe: " .. message, 0)
end

-- A minimised window and a full memory cap pass, so they give nil and a message. Other failures raise an error.
local function check(code)
    if code == C.STILLFRAME_OK then
        return true
    elseif code == C.STILLFRAME_ERROR_EMPTY or code == C.STILLFRAME_ERROR_MEMORY_CAP then
        return nil, ffi.string(failure.message)
    end
    raise(ffi.string(failure.message))
end

local function made(handle)
    return handle ~= nil and handle or raise(ffi.string(failure.message))
end

local function tagged(name)
    local struct = ffi.typeof("stillframe_" .. name)
    return function()
        return struct(ffi.sizeof(struct))
    end
end

local function constant(prefix, name)
    if name == nil then
        return 0
    end
    local found, value = pcall(function()
        return C[("STILLFRAME_%s_%s"):format(prefix, name):upper()]
    end)
    return found and value or raise(("there is no %s '%s'"):format(prefix, name))
end

-- Gives a function that refuses a table with any other key than these.
local function options_named(names)
    local known = {}
    for name in names:gmatch("%S+") do
        known[name] = true
    end
    return function(options)
        for name in pairs(options or none) do
            if not known[name] then
                raise(("there is no option '%s'; there are: %s"):format(tostring(name), names))
            end
        end
        return options or none
    end
end

-- C takes 0 for the default, so this refuses an option that is 0 once it is in its field.
local function set_positive(struct, field, given, name)
    local value = given[name]
    struct[field] = value or 0
    if value and (struct[field] == 0 or value < 0) then
        raise(("option '%s' is %s, which is too small; leave it out for the default"):format(name, value))
    end
end

local function set_size(size, given)
    set_positive(size, "width", given, "width")
    set_positive(size, "height", given, "height")
end

-- The collector does not see what C structs point to, so this keeps it alive until the call is over.
local pinned = {}

local function pin(value)
    pinned[#pinned + 1] = value
    return value
end

local function unpin()
    for index = #pinned, 1, -1 do
        pinned[index] = nil
    end
end

-- Objects

local function class(name, destroy)
    local methods = {}
    methods.__index = methods
    function methods.wrap(handle)
        return setmetatable({ handle = ffi.gc(made(handle), destroy) }, methods)
    end
    function methods.unwrap(object)
        return getmetatable(object) == methods and object.handle or raise("expected an unreleased " .. name)
    end
    function methods.release(object)
        if object.handle then
            destroy(ffi.gc(object.handle, nil))
            object.handle = nil
        end
    end
    return methods
end

local Effect = class("Effect", C.stillframe_effect_destroy)
local Preset = class("Preset", C.stillframe_preset_destroy)
local Recorder = class("Recorder", function(handle)
    C.stillframe_recorder_stop(handle) -- Otherwise an offline recording would be thrown away.
    C.stillframe_recorder_destroy(handle)
end)
local Still = class("Still", C.stillframe_still_release)

-- The context

local new_host = tagged("opengl_host")
local gpu, context, saver
local lent = {} -- The pixels that callbacks are looking at.

local function attached()
    if not gpu then
        local host = new_host()
        host.get_proc_address = sdl.SDL_GL_GetProcAddress
        gpu = made(C.stillframe_opengl_attach(host, nil, failure))
        context = sdl.SDL_GL_GetCurrentContext()
    end
    return gpu
end

-- Finishes the reads. If the context is gone, so are its objects, whose names may by now be LÖVE's.
local function detach()
    for pixels in pairs(lent) do
        pixels.data = nil
    end
    if gpu and sdl.SDL_GL_GetCurrentContext() == context then
        C.stillframe_gpu_destroy(gpu)
    end
    gpu = nil
end

local player = ffi.gc(made(C.stillframe_player_create(nil, failure)), C.stillframe_player_destroy)

-- These replace the context, with any frozen frame in it, and LÖVE has no event that comes before that.
for _, name in ipairs({ "setMode", "updateMode", "close" }) do
    local original = love.window[name]
    love.window[name] = function(...) -- luacheck: ignore 122
        C.stillframe_player_force_clear(player)
        detach()
        return original(...)
    end
end

-- Lua finalizes the newest objects first, so this runs while LÖVE still has its window.
stillframe._at_exit = newproxy(true)
getmetatable(stillframe._at_exit).__gc = function()
    detach()
    C.stillframe_saver_destroy(saver)
end

local image = tagged("opengl_image")()

-- Describes the active canvas or the screen, once LÖVE has drawn all that it has batched for it.
local function target()
    love.graphics.flushBatch()
    local canvas, mipmap = love.graphics.getCanvas(), 1
    if type(canvas) == "table" then
        canvas, mipmap = canvas[1][1], canvas[1].mipmap or 1
    end
    if canvas then
        image.size.width, image.size.height = canvas:getPixelDimensions(mipmap)
    else
        image.size.width, image.size.height = love.graphics.getPixelDimensions()
    end
    image.top_row_first = canvas ~= nil
    image.premultiplied = canvas ~= nil
    return image
end

-- Makes one call on a work of its own, and gives its result. Nothing may raise an error in between.
local function on_gpu(call, ...)
    local work = made(C.stillframe_opengl_record(attached(), nil, failure))
    local result = call(work, ...)
    C.stillframe_opengl_submitted(work, nil)
    return result
end

-- Presets

local preset_options = options_named("effect from to seconds ease settings fit color allowsInput sound volume pitch")
local new_preset_options = tagged("preset_options")

local function set_color(color, rgba)
    color.r, color.g, color.b, color.transparency = rgba[1], rgba[2], rgba[3], 1 - (rgba[4] or 1)
end

local function set_end(side, value)
    if getmetatable(value) == Still then
        side.still = Still.unwrap(value)
    elseif type(value) == "table" then
        side.kind = C.STILLFRAME_END_COLOR
        set_color(side.color, value)
    else
        side.kind = constant("end", value)
    end
end

local function set_settings(options, values)
    local count = 0
    for _ in pairs(values or none) do
        count = count + 1
    end
    local settings = count > 0 and pin(ffi.new("stillframe_setting[?]", count)) or nil
    options.settings, options.setting_count = settings, count
    for name, value in pairs(values or none) do
        count = count - 1
        local setting = settings[count]
        setting.name = name
        if getmetatable(value) == Still then
            setting.texture = Still.unwrap(value)
        elseif type(value) == "table" then
            setting.count = #value > 0 and #value or raise(("setting '%s' is an empty list"):format(name))
            for index = 1, math.min(#value, 4) do
                setting.numbers[index - 1] = value[index]
            end
        else
            setting.numbers[0] = value
        end
    end
end

local function set_seconds(options, seconds)
    options.seconds = seconds == 0 and C.STILLFRAME_INSTANT or seconds or 0
    if seconds and seconds < 0 then
        raise(("option 'seconds' is %s, which is negative"):format(seconds))
    end
end

function stillframe.newEffect(filename)
    local source, problem = love.filesystem.read(filename)
    return Effect.wrap(C.stillframe_effect_compile(filename, source or raise(problem), failure))
end

function stillframe.newPreset(description)
    if type(description) == "string" and description:find("%.toml$") then
        local folder = love.filesystem.getRealDirectory(description) or raise("there is no file " .. description)
        return Preset.wrap(C.stillframe_preset_load(folder .. "/" .. description, nil, failure))
    elseif type(description) == "string" then
        return Preset.wrap(C.stillframe_preset_builtin(description, failure))
    end
    local given, options = pin(preset_options(description)), new_preset_options()
    if type(given.effect) == "table" then
        options.effect = Effect.unwrap(given.effect)
    else
        options.effect_name = given.effect
    end
    set_end(options.from, given.from)
    set_end(options.to, given.to)
    set_seconds(options, given.seconds)
    set_settings(options, given.settings)
    set_color(options.color, given.color or { 0, 0, 0 })
    options.ease, options.fit, options.allows_input = given.ease, constant("fit", given.fit), given.allowsInput or false
    options.sound, options.volume = given.sound, given.volume or 0
    set_positive(options, "pitch", given, "pitch")
    local preset = Preset.wrap(C.stillframe_preset_create(options, failure))
    unpin()
    preset.silent = given.volume and options.volume == 0 -- C has no way to ask for a volume of 0.
    return preset
end

function stillframe.warmUp(preset)
    return check(C.stillframe_gpu_warm_up(attached(), Preset.unwrap(preset), target(), nil, failure))
end

-- The player

local step = C.stillframe_player_tick(player, 0)
local runs = {} -- The options of each and whether it is silent, by its number, until it has finished.

local play_options = options_named("seconds reverse invert settings speed hold thresholds "
    .. "onCovered onThreshold onSound onFinished")
local new_play_options = tagged("play_options")

local function starter(start, always_holds)
    return function(preset, description)
        preset = pin(type(preset) == "string" and stillframe.newPreset(preset) or preset)
        local given, options = play_options(description), new_play_options()
        set_seconds(options, given.seconds)
        set_settings(options, given.settings)
        options.reverse, options.invert = given.reverse or false, given.invert or false
        options.hold = given.hold or false
        set_positive(options, "speed", given, "speed")
        if always_holds and given.hold == false then
            raise("option 'hold' cannot be false, since changeScene always holds")
        end
        if given.thresholds then
            options.thresholds = pin(ffi.new("float[?]", #given.thresholds, given.thresholds))
            options.threshold_count = #given.thresholds
        end
        local run = tonumber(start(player, Preset.unwrap(preset), options, failure))
        unpin()
        runs[run] = run ~= 0 and { options = given, silent = preset.silent } or raise(ffi.string(failure.message))
    end
end

stillframe.play = starter(C.stillframe_player_play)
stillframe.changeScene = starter(C.stillframe_player_change_scene, true)

for name, call in pairs({ release = "release", reverse = "reverse", stop = "stop", clear = "force_clear",
                          isPlaying = "playing", isHolding = "holding", blocksInput = "blocks_input" }) do
    local on_player = C["stillframe_player_" .. call]
    stillframe[name] = function()
        return on_player(player)
    end
end

function stillframe.draw()
    if not C.stillframe_step_active(step) then
        return true
    end
    return check(on_gpu(C.stillframe_work_draw, step, target(), failure))
end

-- Stills

local freeze_options = options_named("width height blur dim keepAlpha")
local new_freeze_options = tagged("freeze_options")

function stillframe.freeze(description)
    local given, options = freeze_options(description), new_freeze_options()
    set_size(options.size, given)
    options.blur, options.dim, options.keep_alpha = given.blur or 0, given.dim or 0, given.keepAlpha or false
    local still = on_gpu(C.stillframe_work_freeze, target(), options, failure)
    if still == nil then
        return check(failure.code)
    end
    return Still.wrap(still)
end

function Still:draw(fit)
    return check(on_gpu(C.stillframe_work_draw_still, Still.unwrap(self), target(), constant("fit", fit), failure))
end

-- Reading, saving and recording

local new_request = tagged("read_request")

local function request_of(given)
    local request = new_request()
    set_size(request.size, given)
    return request
end

local function start_read(request, still, handle)
    return check(on_gpu(C.stillframe_work_read, still and Still.unwrap(still) or target(), request, handle, failure))
end

local read_options = options_named("width height output still")
local read_handle = ffi.new("stillframe_read*[1]")
local reads = {} -- Oldest first.

function stillframe.read(callback, description)
    local given = read_options(description)
    local request = request_of(given)
    request.output = constant("output", given.output)
    if type(callback) ~= "function" then
        raise("read takes a function")
    end
    local accepted, problem = start_read(request, given.still, read_handle)
    if accepted then
        reads[#reads + 1] = { handle = ffi.gc(read_handle[0], C.stillframe_read_release), callback = callback }
    end
    return accepted, problem
end

local Pixels = {}
Pixels.__index = Pixels

local image_data_formats = { rgba8 = true, rgba16 = true, rgba16f = true, rgba32f = true, r8 = true, r16 = true,
                             r32f = true }

function Pixels:newImageData()
    if not self.data then
        raise("the pixels are gone, since their callback has returned or the window was replaced")
    elseif not image_data_formats[self.format] then
        raise("LÖVE has no ImageData in " .. self.format)
    end
    local copy = love.image.newImageData(self.width, self.height, self.format)
    ffi.copy(copy:getFFIPointer(), self.data, self.size)
    return copy
end

-- As with LÖVE's own calls, a relative name is in the save directory, which LÖVE makes only on demand.
local save_directory

local function full_path(filename)
    if filename:find("^[/\\]") or filename:find("^%a:") then
        return filename
    end
    if save_directory ~= love.filesystem.getSaveDirectory() then
        save_directory = love.filesystem.getSaveDirectory()
        love.filesystem.createDirectory("")
    end
    return save_directory .. "/" .. filename
end

local screenshot_options = options_named("width height still keepAlpha autoName quality onSaved")
local save_options = tagged("save_options")()
local saves, save_count = {}, 0 -- The callback of each, or true, by its tag.

function stillframe.screenshot(filename, description)
    local given = screenshot_options(description)
    saver = saver or made(C.stillframe_saver_create(nil, failure))
    save_options.keep_alpha, save_options.auto_name = given.keepAlpha or false, given.autoName or false
    set_positive(save_options, "jpeg_quality", given, "quality")
    save_count = save_count + 1
    local request = request_of(given)
    request.saver, request.save_options, request.tag = saver, save_options, save_count
    request.path = pin(full_path(filename))
    local accepted, problem = start_read(request, given.still)
    unpin()
    saves[save_count] = accepted and (given.onSaved or true)
    return accepted, problem
end

local recorder_options = options_named("fps offline")
local new_recorder_options = tagged("recorder_options")

function stillframe.newRecorder(filename, description)
    local given, options = recorder_options(description), new_recorder_options()
    options.offline = given.offline or false
    set_positive(options, "fps", given, "fps")
    return Recorder.wrap(C.stillframe_recorder_start(full_path(filename), options, failure))
end

function Recorder:addFrame()
    local request = new_request()
    request.recorder = Recorder.unwrap(self)
    return start_read(request)
end

function Recorder:finish()
    if gpu then
        check(C.stillframe_gpu_drain(gpu, 0, failure))
    end
    return check(C.stillframe_recorder_finish(Recorder.unwrap(self), failure))
end

-- Polling

local function notify(callback, ...)
    if callback then
        callback(...)
    end
end

local event = tagged("event")()

local function poll_player()
    while C.stillframe_player_poll(player, event, nil) do
        local number, kind = tonumber(event.run), event.type
        local run = runs[number]
        if kind == C.STILLFRAME_EVENT_COVERED then
            notify(run.options.onCovered)
        elseif kind == C.STILLFRAME_EVENT_THRESHOLD then
            notify(run.options.onThreshold, event.progress)
        elseif kind == C.STILLFRAME_EVENT_SOUND_START then
            notify(run.options.onSound, ffi.string(event.sound), run.silent and 0 or event.volume, event.pitch)
        elseif kind == C.STILLFRAME_EVENT_FINISHED then
            runs[number] = nil
            local outcome = ffi.string(C.stillframe_outcome_name(event.outcome))
            notify(run.options.onFinished, outcome, ffi.string(event.message))
        end
    end
end

local result = tagged("read_result")()
local view = tagged("pixel_view")()

local function lend(callback, handle)
    check(C.stillframe_pixels_view(handle, view, failure))
    local pixels = setmetatable({
        data = ffi.cast("const uint8_t*", view.data),
        size = tonumber(view.byte_size),
        width = view.size.width,
        height = view.size.height,
        format = ffi.string(C.stillframe_format_name(view.format)),
    }, Pixels)
    lent[pixels] = true
    local returned, problem = pcall(callback, pixels)
    lent[pixels], pixels.data = nil, nil
    C.stillframe_pixels_release(handle)
    if not returned then
        error(problem, 0)
    end
end

local function poll_reads()
    while reads[1] and C.stillframe_read_outcome(reads[1].handle) ~= C.STILLFRAME_OUTCOME_PENDING do
        local read = table.remove(reads, 1)
        check(C.stillframe_read_take(read.handle, result, failure))
        local problem = result.pixels == nil
            and ffi.string(C.stillframe_outcome_name(result.outcome)) .. ": " .. ffi.string(result.message)
        C.stillframe_read_release(ffi.gc(read.handle, nil))
        if problem then
            read.callback(nil, problem)
        else
            lend(read.callback, result.pixels)
        end
    end
end

local saved = tagged("save_result")()

local function poll_saves()
    while saver and C.stillframe_saver_poll(saver, saved, nil) do
        local tag, done = tonumber(saved.tag), saved.outcome == C.STILLFRAME_OUTCOME_DONE
        local callback = saves[tag]
        saves[tag] = nil
        if callback == true and not done then
            io.stderr:write("stillframe: ", ffi.string(saved.message), "\n")
        elseif callback and callback ~= true then
            callback(done and ffi.string(saved.path) or nil, not done and ffi.string(saved.message) or nil)
        end
    end
end

function stillframe.update(dt)
    step = C.stillframe_player_tick(player, dt)
    if gpu then
        check(C.stillframe_gpu_poll(gpu, failure))
    end
    poll_player()
    poll_reads()
    poll_saves()
end

function stillframe.wait()
    if gpu then
        check(C.stillframe_gpu_drain(gpu, 0, failure))
    end
    if saver then
        C.stillframe_saver_wait(saver, nil) -- Each save reports its own failure below.
    end
    poll_reads()
    poll_saves()
end

return stillframe
