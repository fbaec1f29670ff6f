-- Stillframe in LÖVE: build/bin/stillframe-love examples/love
--
-- It freezes one room, swaps in another behind that picture, and opens an iris onto it. It saves frozen.png,
-- halfway.png and after.png in LÖVE's save directory on the way. Space does it again, and Escape quits.
local stillframe = require("stillframe")

local rooms = { { wall = { 0.2, 0.4, 0.6 }, x = 80 }, { wall = { 0.2, 0.6, 0.2 }, x = 480 } }
local room = 1
local iris = stillframe.newPreset("iris")
local screenshot -- To take in the next frame.

local function change_room()
    stillframe.changeScene(iris, {
        onCovered = function()
            room, screenshot = 3 - room, "frozen.png"
            stillframe.release() -- A longer load would take frames, and release when it is done.
        end,
        thresholds = { 0.5 },
        onThreshold = function() screenshot = "halfway.png" end,
        onFinished = function() screenshot = "after.png" end,
    })
end

function love.load()
    stillframe.warmUp(iris)
    change_room()
end

function love.update(dt)
    stillframe.update(dt)
end

function love.draw()
    love.graphics.clear(rooms[room].wall)
    love.graphics.setColor(1, 0.4, 0)
    love.graphics.rectangle("fill", rooms[room].x, 45, 80, 90)

    stillframe.draw()
    if screenshot then
        stillframe.screenshot(screenshot)
        screenshot = nil
    end
end

function love.keypressed(key)
    if key == "space" and not stillframe.blocksInput() then
        change_room()
    elseif key == "escape" then
        love.event.quit()
    end
end
