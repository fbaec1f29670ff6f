function love.conf(t)
    t.identity = "stillframe-bench"
    t.window.title = "Stillframe's benchmark"
    t.modules.audio = false
end
