-- Times a screenshot and a read on the frame thread, beside LÖVE's own. Linux only.
--
--     build/bin/stillframe-love bench/love [SAMPLES]
local ffi = require("ffi")
local stillframe = require("stillframe")

ffi.cdef([[
    typedef struct { long seconds, nanoseconds; } bench_time;
    int clock_gettime(int clock, bench_time* time);
    void* SDL_GL_GetProcAddress(const char* name);
]])

local sizes = { { 64, 64 }, { 1366, 768 }, { 3840, 2160 } }
local warm_up_samples = 3
local clocks = { wall = 1, cpu = 3 } -- CLOCK_MONOTONIC and CLOCK_THREAD_CPUTIME_ID
local time = ffi.new("bench_time")

local function milliseconds(clock)
    ffi.C.clock_gettime(clock, time)
    return tonumber(time.seconds) * 1e3 + tonumber(time.nanoseconds) / 1e6
end

-- Each asks for a picture of the screen, and sees to it that `done` is called with it. LÖVE captures while it presents.
local methods = {
    { "an empty frame", function(done) done(true) end },
    { "love captureScreenshot, to a PNG", function(done)
        love.graphics.captureScreenshot("love.png")
        done(true)
    end },
    { "stillframe.screenshot, to a PNG", function(done) stillframe.screenshot("ours.png", { onSaved = done }) end },
    { "love captureScreenshot, to memory", function(done) love.graphics.captureScreenshot(done) end },
    { "stillframe.read, to memory", function(done) stillframe.read(done) end },
}

local function finish_gpu()
    ffi.cast("void (*)(void)", ffi.C.SDL_GL_GetProcAddress("glFinish"))()
end

-- Gradients under some detail, so that a PNG encoder has work to do.
local scene = love.graphics.newShader([[
    vec4 effect(vec4 color, Image image, vec2 uv, vec2 at) {
        vec2 across = at / love_ScreenSize.xy;
        return vec4(across, 0.5 + 0.25 * sin(at.x / 7.0) * sin(at.y / 5.0 + 20.0 * across.x), 1.0);
    }
]])

local function draw_scene()
    love.event.pump()
    love.graphics.setShader(scene)
    love.graphics.rectangle("fill", 0, 0, love.graphics.getDimensions())
    love.graphics.setShader()
    finish_gpu()
end

-- The time in the request, in presenting that frame, and in each update until the result is there.
local function sample(request)
    local spent, ended = { wall = 0, cpu = 0 }, false
    local function timed(action)
        local wall, cpu = milliseconds(clocks.wall), milliseconds(clocks.cpu)
        action()
        spent.cpu = spent.cpu + milliseconds(clocks.cpu) - cpu
        spent.wall = spent.wall + milliseconds(clocks.wall) - wall
    end
    local function done(result, problem)
        ended = assert(result, problem)
    end
    draw_scene()
    timed(function()
        request(done)
        love.graphics.present()
    end)
    repeat
        love.timer.sleep(1 / 60)
        timed(function() stillframe.update(1 / 60) end)
    until ended
    return spent
end

local function median(values)
    table.sort(values)
    return values[math.ceil(#values / 2)]
end

local function measure(request, samples)
    local wall, cpu = {}, {}
    for index = 1 - warm_up_samples, samples do
        local spent = sample(request)
        collectgarbage()
        if index > 0 then
            wall[index], cpu[index] = spent.wall, spent.cpu
        end
    end
    return median(wall), median(cpu)
end

function love.errorhandler(message)
    io.stderr:write(message, "\n")
    os.exit(1)
end

function love.load(arguments)
    local samples = assert(tonumber(arguments[1] or 9), "SAMPLES must be a number")
    print(("LÖVE %d.%d.%d"):format(love.getVersion()), love.graphics.getRendererInfo())
    print(("Milliseconds on the frame thread, presenting included: medians of %d"):format(samples))
    print(("%-10s %-34s %9s %9s"):format("size", "method", "wall", "cpu"))
    for _, size in ipairs(sizes) do
        assert(love.window.setMode(size[1], size[2], { vsync = 0, borderless = true }))
        local actual = ("%dx%d"):format(love.graphics.getPixelDimensions())
        for _, method in ipairs(methods) do
            print(("%-10s %-34s %9.3f %9.3f"):format(actual, method[1], measure(method[2], samples)))
        end
    end
    love.filesystem.remove("love.png")
    love.filesystem.remove("ours.png")
    love.event.quit()
end
