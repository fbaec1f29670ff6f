-- The second mode is the more awkward window.
local mode = arg[#arg]

function love.conf(t)
    t.identity = mode
    t.gammacorrect = mode == "gamma"
    t.window.msaa = mode == "gamma" and 4 or 0
    t.window.width, t.window.height, t.window.vsync = 64, 48, 0
    t.modules.audio = false
end
