-- Checks the Lua module inside LÖVE, against LÖVE's own readback. hosts_test.cpp runs it.
local stillframe = require("stillframe")
local graphics = love.graphics

function love.errorhandler(message)
    io.stderr:write(debug.traceback(message), "\n")
    os.exit(1)
end

local function expect(actual, expected)
    if actual ~= expected then
        error(("expected %s, not %s"):format(tostring(expected), tostring(actual)), 2)
    end
end

local function expect_error(words, action, ...)
    local returned, message = pcall(action, ...)
    if returned or not message:find(words, 1, true) then
        error(("expected an error with '%s', not %s"):format(words, tostring(message)), 2)
    end
end

-- The last shapes are still in LÖVE's batch when this returns.
local function draw_scene()
    graphics.clear(0.2, 0.4, 0.6)
    graphics.setColor(1, 0.4, 0)
    graphics.rectangle("fill", 4, 2, 12, 6)
    graphics.setColor(1, 1, 1)
    graphics.print("Hi", 8, 12)
end

local function loves_screen()
    local picture
    graphics.captureScreenshot(function(data) picture = data end)
    graphics.present()
    return picture
end

local function ours(options)
    local picture
    assert(stillframe.read(function(pixels) picture = pixels:newImageData() end, options))
    stillframe.wait()
    return picture
end

local function expect_same(actual, expected)
    expect(actual:getWidth(), expected:getWidth())
    assert(actual:getString() == expected:getString(), "the pictures differ")
end

local function color_at(picture, x, y)
    local r, g, b = picture:getPixel(x, y)
    return ("%02x%02x%02x"):format(r * 255 + 0.5, g * 255 + 0.5, b * 255 + 0.5)
end

local checks = {}

function checks.the_screen_is_read_and_saved_as_love_sees_it()
    draw_scene()
    local read, path = ours(), nil
    stillframe.screenshot("shot.png", { onSaved = function(written) path = written end })
    local expected = loves_screen()
    expect(color_at(expected, 5, 3), "ff6600")
    expect_same(read, expected)
    stillframe.wait()
    expect(path, love.filesystem.getSaveDirectory() .. "/shot.png")
    expect_same(love.image.newImageData("shot.png"), expected)
end

function checks.canvases_are_read_frozen_and_drawn_the_right_way_up()
    for _, settings in ipairs({ {}, { msaa = 4 }, { format = "rgba16f" }, { dpiscale = 2 } }) do
        local canvas, other = graphics.newCanvas(40, 30, settings), graphics.newCanvas(40, 30, settings)
        local read, still
        canvas:renderTo(function()
            draw_scene()
            read, still = ours({ output = settings.format }), stillframe.freeze()
        end)
        other:renderTo(function() assert(still:draw()) end)
        expect_same(read, canvas:newImageData())
        expect_same(other:newImageData(), canvas:newImageData())
    end
end

function checks.a_still_crosses_between_the_screen_and_a_canvas()
    draw_scene()
    local still = stillframe.freeze()
    local expected = loves_screen()
    expect_same(ours({ still = still }), expected)
    local canvas = graphics.newCanvas(graphics.getDimensions())
    canvas:renderTo(function()
        still:draw()
        still = stillframe.freeze()
    end)
    expect_same(canvas:newImageData(), expected)
    graphics.clear()
    still:draw()
    expect_same(loves_screen(), expected)
end

function checks.loves_state_has_no_effect_and_survives()
    local function picture(interrupt)
        draw_scene()
        graphics.push("all")
        graphics.setScissor(2, 2, 30, 30)
        graphics.setBlendMode("add")
        graphics.setColorMask(true, false, true, true)
        graphics.print("a", 2, 2)
        interrupt()
        graphics.print("text that is cut", 10, 20)
        graphics.pop()
        return loves_screen()
    end
    expect_same(picture(function() stillframe.freeze():draw() ours() end), picture(function() end))
end

function checks.a_run_tells_of_itself_in_order_and_draws_on_a_canvas()
    local log, canvas = {}, graphics.newCanvas(40, 30)
    local function note(...) log[#log + 1] = table.concat({ ... }, ",") end
    local wipe = stillframe.newPreset({ effect = "linear_wipe", from = "frozen", to = "live", seconds = 0.1,
                                        settings = { angle = 90 }, ease = "in_out_sine", sound = "swish" })
    canvas:renderTo(function() stillframe.warmUp(wipe) end)
    stillframe.changeScene(wipe, { thresholds = { 0.25 }, onThreshold = note, onSound = note, onFinished = note,
                                   onCovered = function() note("covered") end })
    wipe:release()
    local function frame(...)
        collectgarbage()
        stillframe.update(0.05)
        graphics.setCanvas(canvas)
        graphics.clear(...)
        assert(stillframe.draw())
        graphics.setCanvas()
        local picture = canvas:newImageData()
        return color_at(picture, 20, 0) .. " over " .. color_at(picture, 20, 29)
    end
    expect(frame(1, 0, 0), "ff0000 over ff0000")
    expect(frame(0, 0, 1), "ff0000 over ff0000")
    expect(stillframe.isHolding(), true)
    stillframe.release()
    expect(frame(0, 0, 1), "ff0000 over 0000ff")
    expect(frame(0, 0, 1), "0000ff over 0000ff")
    expect(table.concat(log, " "), "swish,1,1 covered 0.25 done,")
end

function checks.effects_and_presets_come_from_files()
    love.filesystem.write("flat.glsl", "uniform vec3 tint; uniform bool on; vec4 transition(vec2 uv) {"
        .. "return vec4(on ? tint : vec3(0.0), 1.0); }")
    love.filesystem.write("flat.toml", "version = 1\neffect = 'flat.glsl'\nparameters = {tint = [0, 1, 1], on = true}")
    local made = stillframe.newPreset({ effect = stillframe.newEffect("flat.glsl"), to = { 1, 0, 0 } })
    for preset, color in pairs({ [made] = "ff6600", ["flat.toml"] = "00ffff" }) do
        stillframe.play(preset, { settings = preset == made and { tint = { 1, 0.4, 0 }, on = true } or nil })
        stillframe.update(0.05)
        stillframe.draw()
        expect(color_at(loves_screen(), 9, 9), color)
        stillframe.clear()
    end
end

function checks.zero_never_means_the_default()
    local log = {}
    local function note(...) log[#log + 1] = table.concat({ ... }, ",") end
    for _, volume in ipairs({ 0, 0.5 }) do
        stillframe.play(stillframe.newPreset({ sound = "hush", volume = volume, seconds = 0 }),
                        { onSound = note, onFinished = note })
        stillframe.update(0.01)
        stillframe.draw()
        stillframe.update(0.01)
        stillframe.clear()
    end
    expect(table.concat(log, " "), "hush,0,1 done, hush,0.5,1 done,")

    local function play(options) stillframe.play("iris", options) end
    local function read(options) stillframe.read(print, options) end
    local function screenshot(options) stillframe.screenshot("never.jpg", options) end
    local function record(options) stillframe.newRecorder("never.mp4", options) end
    for call, names in pairs({ [stillframe.newPreset] = "pitch", [play] = "speed", [stillframe.freeze] = "width height",
                               [read] = "width height", [screenshot] = "width height quality", [record] = "fps" }) do
        for name in names:gmatch("%S+") do
            expect_error(("'%s' is 0"):format(name), call, { [name] = 0 })
        end
    end
    expect_error("'quality' is 0.5", screenshot, { quality = 0.5 })
    expect_error("'seconds' is -1", play, { seconds = -1 })
    expect_error("'center' is an empty list", play, { settings = { center = {} } })
    expect_error("always holds", stillframe.changeScene, "iris", { hold = false })
    play({ reverse = false, invert = false, hold = false })
    stillframe.freeze({ blur = 0, dim = 0, keepAlpha = false }):release()
    stillframe.clear()
end

function checks.mistakes_raise_errors_that_name_them()
    expect_error("no option 'secconds'", stillframe.play, "iris", { secconds = 1 })
    expect_error("no built-in preset 'irises'", stillframe.play, "irises")
    expect_error("no end 'dead'", stillframe.newPreset, { from = "dead" })
    expect_error("speed", stillframe.play, "iris", { speed = -1 })
    expect_error("shot.bmp", stillframe.screenshot, "shot.bmp")
    expect_error("no output 'rgba9'", stillframe.read, print, { output = "rgba9" })
    local still = stillframe.freeze()
    expect_error("Preset", stillframe.play, still)
    still:release()
    still:release()
    expect_error("unreleased Still", still.draw, still)

    local kept, problem
    stillframe.read(function(pixels)
        kept = pixels
        error("the game's own")
    end)
    expect_error("the game's own", stillframe.wait)
    expect_error("the pixels are gone", kept.newImageData, kept)
    love.filesystem.write("file", "")
    stillframe.screenshot("file/shot.png", { onSaved = function(path, message) problem = not path and message end })
    stillframe.wait()
    assert(problem:find("file/shot.png"))
end

-- Long enough for LuaJIT to compile the loop, with all objects left to the collector.
function checks.a_hot_loop_gets_every_read_in_order()
    local arrived = 0
    for frame = 1, 255 do
        graphics.clear(frame / 255, 0, 0)
        stillframe.read(function(pixels)
            arrived = arrived + 1
            expect(pixels.data[0], arrived)
        end, { still = stillframe.freeze({ width = 4 }) })
        stillframe.update(0)
        collectgarbage("step")
    end
    stillframe.wait()
    expect(arrived, 255)
end

function checks.a_new_window_finishes_reads_and_ends_stills()
    draw_scene()
    local still, before, ending = stillframe.freeze(), nil, nil
    stillframe.read(function(pixels) before = pixels:newImageData() end)
    stillframe.changeScene("iris", { onFinished = function(outcome) ending = outcome end })
    for _ = 1, 2 do
        stillframe.update(0.05)
        stillframe.draw()
    end
    local expected = loves_screen()
    assert(love.window.setMode(love.window.getMode()))
    stillframe.update(0.05)
    expect_same(before, expected)
    expect_error("still", still.draw, still)
    assert(stillframe.draw())
    stillframe.update(0.05)
    expect(ending, "cancelled")
    draw_scene()
    expect_same(ours(), expected)
    expect_same(loves_screen(), expected)
end

function checks.a_new_window_takes_lent_pixels_away()
    local tried = false
    stillframe.read(function(pixels)
        assert(love.window.setMode(love.window.getMode()))
        expect_error("gone", pixels.newImageData, pixels)
        tried = true
    end)
    stillframe.wait()
    expect(tried, true)
end

function checks.a_recorder_takes_frames()
    if graphics.isGammaCorrect() then
        return -- Once is enough, since ffmpeg is slow to start.
    end
    local recorder = stillframe.newRecorder("clip.mp4", { fps = 25, offline = true })
    for _ = 1, 3 do
        draw_scene()
        assert(recorder:addFrame())
    end
    assert(recorder:finish())
end

local function run_the_manuals_game(path)
    dofile(path)
    love.keypressed("space")
    local frames = 0
    repeat
        love.update(0.05)
        graphics.clear()
        love.draw()
        frames = frames + 1
    until not stillframe.isPlaying() or frames == 100
    expect(frames, 1 + 1 + 32) -- The capture, the hold, and 1.6 seconds.
end

function love.run()
    local names = {}
    for name in pairs(checks) do
        names[#names + 1] = name
    end
    table.sort(names)
    for _, name in ipairs(names) do
        checks[name]()
    end
    run_the_manuals_game(arg[#arg - 1])
    print("all passed")

    graphics.clear(1, 0, 0)
    stillframe.screenshot("last.png")
    if not graphics.isGammaCorrect() then
        assert(stillframe.newRecorder("last.mp4", { fps = 25, offline = true }):addFrame())
    end
    return function() return 0 end
end
