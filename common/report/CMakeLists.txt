add_part(report SOURCES *.cpp PUBLIC cudalab_running PRIVATE nlohmann_json::nlohmann_json utf8proc::utf8proc)
embed_text(cudalab_report base.css page/base.css)

# Running, drawing and profiling whole programs. The first exercise needs none of it.
add_part(programs SOURCES programs/*.cpp ../running/programs/*.cpp PUBLIC cudalab_profile cudalab_report
    PRIVATE cudalab::check cudalab_error_text nlohmann_json::nlohmann_json)
embed_text(cudalab_programs view.html page/view.html)
embed_text(cudalab_programs view.css page/view.css)
embed_text(cudalab_programs toolkit.js page/words.js page/widgets.js page/values.js)
embed_text(cudalab_programs elements.js page/steps.js page/array_panel.js page/details.js
    page/thread_grid.js page/threads.js)
embed_text(cudalab_programs lines.js page/line_steps.js page/lines.js)
embed_text(cudalab_programs views.js page/race.js page/warp.js page/streams.js page/source.js page/speed.js page/page.js)
