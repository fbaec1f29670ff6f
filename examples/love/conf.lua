function love.conf(t)
    t.identity = "stillframe-example"
    t.window.title = "Stillframe in LÖVE"
    t.window.width, t.window.height = 640, 360
    t.modules.audio = false
end
